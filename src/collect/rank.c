#include "collect/rank.h"

#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/text.h"
#include "base/vec.h"

/* An MPI library's own variables come first: under mpirun in a Slurm job, SLURM_PROCID numbers the
 * library's daemons, one on each node. */
static const struct {
    const char *rank, *size, *other_size;
    bool is_mpi; /* even a job of one rank may call MPI_Init only once */
} launchers[] = {
    { "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", NULL, true },
    { "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", NULL, true },
    { "PMI_RANK", "PMI_SIZE", NULL, false },
    { "PALS_RANKID", NULL, NULL, true },
    { "FLUX_TASK_RANK", "FLUX_JOB_SIZE", NULL, false },
    { "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_NTASKS", false },
    { "PMIX_RANK", NULL, NULL, true },
};

/* Slurm numbers the steps that are not srun's, such as salloc's shell, from here up. */
#define FIRST_SPECIAL_STEP UINT64_C(0xfffffff0)

static bool read_number(const char *variable, uint64_t *out)
{
    const char *text = variable ? getenv(variable) : NULL;
    return text && wp_number_parse_u64(text, strlen(text), out);
}

/* A job's script has SLURM_PROCID=0 and the job's SLURM_NTASKS too, though it runs once. */
static bool is_slurm_script(void)
{
    uint64_t step;
    return read_number("SLURM_STEP_ID", &step) ? step >= FIRST_SPECIAL_STEP
                                               : getenv("SLURM_JOB_ID") != NULL;
}

wp_rank wp_rank_detect(void)
{
    for (size_t i = 0; i < WP_COUNT(launchers); i++) {
        wp_rank found = { .variable = launchers[i].rank };
        if (!read_number(found.variable, &found.rank))
            continue;
        if (!read_number(launchers[i].size, &found.size))
            read_number(launchers[i].other_size, &found.size);
        bool is_script = wp_text_starts(found.variable, "SLURM_") && is_slurm_script();
        if (found.rank == 0 && !launchers[i].is_mpi && (found.size == 1 || is_script))
            break;
        return found;
    }
    return (wp_rank){ 0 };
}

bool wp_rank_is_launcher(const char *program)
{
    static const char *const names[] = { "mpirun", "mpiexec", "orterun", "prterun",
                                         "srun",   "aprun",   "jsrun" };
    const char *name = wp_path_name(program);
    size_t length = strcspn(name, "."); /* as in mpiexec.hydra */
    for (size_t i = 0; i < WP_COUNT(names); i++)
        if (strlen(names[i]) == length && strncmp(name, names[i], length) == 0)
            return true;
    return false;
}
