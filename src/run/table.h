/* Counter values: named columns, and rows in the order in which they were read. Rows are kept in
 * blocks, each column of a block in the narrowest type that holds it exactly. Blocks that the
 * memory budget has no room for go to an unlinked scratch file. NaN is a missing value. */
#ifndef WP_RUN_TABLE_H
#define WP_RUN_TABLE_H

#include "base/context.h"
#include "base/names.h"

typedef struct wp_table wp_table;

/* NULL when memory runs out. */
wp_table *wp_table_new(wp_context *context);
void wp_table_free(wp_table *table);

/* Returns the column's number, old or new; WP_NONE when memory runs out. Rows that are already in
 * the table have no value in a new column. */
uint32_t wp_table_add_column(wp_table *table, const char *name);

/* Appends `rows` rows, as one block: cells[column * rows + row], for every column. */
wp_status wp_table_append(wp_table *table, const double *cells, size_t rows, wp_error *err);

/* Moves the rows of `from` to the end of `table`, matching columns by name. Frees `from`. */
wp_status wp_table_absorb(wp_table *table, wp_table *from, wp_error *err);

/* The rest only read, and are safe from any thread. */
const wp_names *wp_table_columns(const wp_table *table);
size_t wp_table_rows(const wp_table *table);

/* Whether any row lacks a value in the column. */
bool wp_table_has_gaps(const wp_table *table, uint32_t column);

/* out[i] = the value in row first + i. */
wp_status wp_table_read(const wp_table *table, uint32_t column, size_t first, size_t count,
                        double *out, wp_error *err);

/* out[i] = the value in rows[i], or missing where that is WP_NONE. Any order is right; rows that
 * mostly rise are fast. */
wp_status wp_table_gather(const wp_table *table, uint32_t column, const uint32_t *rows,
                          size_t count, double *out, wp_error *err);

#endif
