/* The child's side of monitor/sampler.h. Private to this folder. */
#ifndef WP_MONITOR_WORKER_H
#define WP_MONITOR_WORKER_H

#include "monitor/sampler.h"

/* Serves rounds until the parent closes its end of the socket. All signals come in blocked. */
_Noreturn void wp_worker_run(const wp_sampler *sampler, int socket, pid_t parent);

#endif
