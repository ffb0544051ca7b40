/* A job whose members differ in their device facts is several runs, which are its shares. */
#ifndef WP_INSIGHT_JOB_H
#define WP_INSIGHT_JOB_H

#include "catalog/catalog.h"
#include "run/select.h"

typedef struct {
    const wp_selection *selection;
    const wp_arch *arch;
} wp_job_share;

/* Borrowed. It may be empty where one run is the whole job. */
typedef struct {
    const wp_job_share *at;
    size_t n;
} wp_job;

#endif
