/* One metric explained: what it means, how it is defined on each GPU and, given a run, how its
 * value comes about. */
#ifndef WP_VIEW_EXPLAIN_H
#define WP_VIEW_EXPLAIN_H

#include "format/json_writer.h"
#include "insight/working.h"
#include "view/document.h"
#include "view/report.h"

typedef struct {
    wp_question question;
    const char *name, *text; /* of a formula that is no metric */
    const char *id;          /* or NULL for the metric's first */
    const wp_arch *arch;     /* the question's */
    wp_normal normal;

    /* The GPUs to compare it with, which may be none. */
    const wp_arch *const *others;
    size_t other_count;

    const wp_selection *selection; /* or NULL */
} wp_explanation;

wp_status wp_explanation_write(const wp_explanation *explanation, wp_document *document,
                               wp_error *err);

/* An object, as an element of an array. */
wp_status wp_explanation_write_json(const wp_explanation *explanation, wp_json *json,
                                    wp_error *err);

/* Explains each row of a report that has its counters, into the document or else the array. */
wp_status wp_report_explain(const wp_report *report, wp_document *document, wp_json *json,
                            wp_error *err);

/* working.c. The formula with numbers in place of names; the caller frees the text. */
void wp_working_write_arithmetic(const wp_working *working, const wp_figure_style *figures,
                                 wp_out *text);
void wp_working_write(const wp_working *working, const char *unit, wp_document *document);
void wp_working_write_json(const wp_working *working, wp_json *json);

#endif
