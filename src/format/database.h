/* Writes to a SQLite file in one transaction. The first failure sticks and later calls do nothing,
 * so a writer binds and runs freely and checks once, at wp_database_close. */
#ifndef WP_FORMAT_DATABASE_H
#define WP_FORMAT_DATABASE_H

#include "base/error.h"
#include "base/vec.h"

typedef struct {
    const char *path;
    struct sqlite3 *handle;
    struct sqlite3_stmt *statement; /* the one that values are bound to */
    int bound;
    WP_VEC(struct sqlite3_stmt *) prepared;
    bool is_new;
    wp_status status;
    wp_error fault;
} wp_database;

/* Makes the file if need be, and waits for its other writers. It must be closed in any case. */
void wp_database_open(wp_database *db, const char *path);

/* Commits if `so_far` is WP_OK and nothing failed. Otherwise the file is left as it was. */
wp_status wp_database_close(wp_database *db, wp_status so_far, wp_error *err);

void wp_database_script(wp_database *db, const char *sql);

/* Starts a statement, which is prepared only the first time. Its values follow in order; NULL and
 * missing ones are NULL, and bytes that are not UTF-8 become U+FFFD. */
void wp_database_begin(wp_database *db, const char *sql);
void wp_database_text(wp_database *db, const char *text);
void wp_database_number(wp_database *db, double value);
void wp_database_integer(wp_database *db, int64_t value);

/* Runs it. Returns the first column of its first row or, if it gives none, 0. */
int64_t wp_database_run(wp_database *db);
int64_t wp_database_last_id(const wp_database *db);

#endif
