/* Prints what limits each kernel of a run, and the run's L2 hit rate.
 *
 *     cc limiters.c $(pkg-config --cflags --libs waveprof) -o limiters
 */
#include <math.h>
#include <stdio.h>
#include <waveprof/waveprof.h>

static void print_verdicts(const waveprof_diagnosis *diagnosis)
{
    const waveprof_verdict *verdict;
    for (size_t i = 0; (verdict = waveprof_diagnosis_verdict(diagnosis, i)); i++) {
        const waveprof_finding *first = waveprof_verdict_finding(verdict, 0);
        printf("%s: %s; %s\n", verdict->kernel->name, verdict->limiter,
               first ? first->title : "no finding");
    }
}

static void print_metric(const waveprof_metric *metric)
{
    if (!isnan(metric->value))
        printf("%s: %.2f %s\n", metric->name, metric->value, metric->unit);
    for (size_t i = 0; i < metric->notice_count; i++)
        printf("%s: %s\n", metric->name, metric->notices[i].message);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s RUN\n", argv[0]);
        return 2;
    }
    const char *const metrics[] = { "l2.hit_rate", NULL };
    waveprof_open_options opening = { .size = sizeof opening, .metrics = metrics };
    waveprof_evaluate_options evaluating = { .size = sizeof evaluating, .metrics = metrics };
    waveprof_error err;
    waveprof_run *run;
    waveprof_selection *all = NULL;
    waveprof_diagnosis *diagnosis = NULL;
    waveprof_result *result = NULL;
    int failed = waveprof_open(argv[1], &opening, &run, &err) ||
                 waveprof_select(run, NULL, &all, &err) ||
                 waveprof_diagnose(all, &diagnosis, &err) ||
                 waveprof_evaluate(all, &evaluating, &result, &err);
    if (failed) {
        fprintf(stderr, "%s\n", err.message);
    } else {
        const waveprof_notice *notice;
        for (size_t i = 0; (notice = waveprof_run_notice(run, i)); i++)
            printf("note: %s\n", notice->message);
        print_verdicts(diagnosis);
        print_metric(waveprof_result_find(result, metrics[0]));
    }
    waveprof_result_free(result);
    waveprof_diagnosis_free(diagnosis);
    waveprof_selection_free(all);
    waveprof_run_free(run);
    return failed;
}
