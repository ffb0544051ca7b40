/* Whether this process is one rank of a parallel job, from the variables that launchers set. */
#ifndef WP_COLLECT_RANK_H
#define WP_COLLECT_RANK_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *variable; /* that gave the rank; NULL outside a launcher */
    uint64_t rank;
    uint64_t size; /* 0 if the launcher does not say */
} wp_rank;

/* A Slurm batch script is outside a launcher, and so is the only task of `srun -n 1`: both may
 * start the application as often as they like. */
wp_rank wp_rank_detect(void);

/* Whether the program is one of the usual launchers, such as mpirun. */
bool wp_rank_is_launcher(const char *program);

#endif
