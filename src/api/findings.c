/* The public diagnosis. In each record the public part comes first, so that a pointer to it leads
 * to the rest. */
#include <math.h>
#include <string.h>

#include "api/api.h"
#include "view/diagnosis.h"

typedef struct {
    waveprof_finding finding;
    const wp_finding *inner;
} finding_record;

typedef struct {
    waveprof_verdict verdict;
    const finding_record *findings;
    size_t finding_count;
} verdict_record;

struct waveprof_diagnosis {
    wp_diagnosis *inner;
    verdict_record *verdicts;
    wp_arena arena;
};

static bool keep_findings(wp_arena *arena, const wp_verdict *from, verdict_record *to)
{
    finding_record *records = wp_arena_alloc(arena, from->finding_count, sizeof *records);
    for (size_t i = 0; records && i < from->finding_count; i++) {
        const wp_finding *f = &from->findings[i];
        waveprof_finding finding = { f->rule->key,
                                     f->rule->title,
                                     wp_finding_text(arena, f, false, NULL),
                                     wp_finding_text(arena, f, true, NULL),
                                     f->bound,
                                     f->saved_ns,
                                     wp_finding_doubt(f) };
        if (!finding.finding || !finding.advice)
            return false;
        records[i] = (finding_record){ finding, f };
    }
    to->findings = records;
    to->finding_count = from->finding_count;
    return records;
}

static bool keep_notices(wp_arena *arena, const wp_diagnosis *diagnosis, const wp_verdict *from,
                         waveprof_verdict *to)
{
    size_t count = diagnosis->notices.list.n + from->caveat_count + from->unjudged_count, n = 0;
    waveprof_notice *notices = wp_arena_alloc(arena, count, sizeof *notices);
    if (!notices)
        return false;
    for (; n < diagnosis->notices.list.n; n++)
        notices[n] = (waveprof_notice){ diagnosis->notices.list.at[n].code,
                                        diagnosis->notices.list.at[n].message };
    for (const wp_finding *c = from->caveats; c < from->caveats + from->caveat_count; c++)
        notices[n++] = (waveprof_notice){ c->rule->key, wp_finding_text(arena, c, false, NULL) };
    for (const wp_unjudged *u = from->unjudged; u < from->unjudged + from->unjudged_count; u++) {
        const char *reason = wp_unjudged_reason(arena, u);
        notices[n++] = (waveprof_notice){
            "not-evaluated", reason ? wp_arena_printf(arena, "%s: %s", u->rule->key, reason) : NULL
        };
    }
    to->notices = notices;
    to->notice_count = count;
    while (n > 0 && notices[n - 1].message)
        n--;
    return n == 0;
}

static wp_status diagnose(waveprof_diagnosis *d, const waveprof_selection *selection, wp_error *err)
{
    const wp_selected_run *subject = &selection->subject;
    WP_TRY(wp_diagnose(&subject->selection, subject->arch, (wp_diagnosis_options){ 0 }, &d->inner,
                       err));
    bool ok = (d->verdicts = wp_arena_alloc(&d->arena, d->inner->count, sizeof *d->verdicts));
    for (size_t i = 0; ok && i < d->inner->count; i++) {
        const wp_verdict *from = &d->inner->verdicts[i];
        verdict_record *to = &d->verdicts[i];
        to->verdict = (waveprof_verdict){ .kernel = &selection->kernels[i],
                                          .limiter = wp_limiter_key(from->main.limiter),
                                          .compute_percent = from->main.compute.percent,
                                          .memory_percent = from->main.memory.percent,
                                          .compute_is_floor = from->main.compute.is_floor,
                                          .memory_is_floor = from->main.memory.is_floor };
        ok = keep_findings(&d->arena, from, to) &&
             keep_notices(&d->arena, d->inner, from, &to->verdict);
    }
    return ok ? WP_OK : wp_fail_memory(err);
}

waveprof_status waveprof_diagnose(const waveprof_selection *selection, waveprof_diagnosis **out,
                                  waveprof_error *err)
{
    wp_error inner;
    waveprof_diagnosis *diagnosis = calloc(1, sizeof *diagnosis);
    wp_status status = diagnosis ? diagnose(diagnosis, selection, &inner) : wp_fail_memory(&inner);
    if (status != WP_OK)
        waveprof_diagnosis_free(diagnosis);
    *out = status == WP_OK ? diagnosis : NULL;
    return wp_api_return(status, &inner, err);
}

void waveprof_diagnosis_free(waveprof_diagnosis *diagnosis)
{
    if (!diagnosis)
        return;
    wp_diagnosis_free(diagnosis->inner);
    wp_arena_free(&diagnosis->arena);
    free(diagnosis);
}

const waveprof_verdict *waveprof_diagnosis_verdict(const waveprof_diagnosis *diagnosis,
                                                   size_t index)
{
    return index < diagnosis->inner->count ? &diagnosis->verdicts[index].verdict : NULL;
}

const waveprof_finding *waveprof_verdict_finding(const waveprof_verdict *verdict, size_t index)
{
    const verdict_record *record = (const verdict_record *)verdict;
    return index < record->finding_count ? &record->findings[index].finding : NULL;
}

double waveprof_finding_evidence(const waveprof_finding *finding, const char *name)
{
    const wp_finding *inner = ((const finding_record *)finding)->inner;
    for (size_t i = 0; i < inner->rule->evidence_count; i++)
        if (strcmp(inner->rule->evidence[i].name, name) == 0)
            return inner->evidence[i];
    return NAN;
}
