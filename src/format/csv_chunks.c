#include "format/csv_chunks.h"

#include "base/parallel.h"

typedef struct {
    const wp_csv_dialect *dialect;
    const wp_csv_job *job;
    wp_context *context;
    wp_notices *notices;
    size_t chunks;
    atomic_size_t next_chunk;

    pthread_mutex_t lock;
    pthread_cond_t turn_ended;
    size_t turn; /* the chunk that may commit */
    bool failed;

    /* These belong to whoever has the turn: where the committed records end. */
    uint64_t offset, line;
} chunk_reader;

static wp_status read_in_order(wp_csv_cursor *cursor, wp_context *context, const wp_csv_job *job,
                               wp_notices *notices, wp_error *err)
{
    uint64_t done = 0;
    while (!wp_csv_cursor_finished(cursor)) {
        cursor->stop = wp_csv_cursor_offset(cursor) + job->chunk_bytes;
        WP_TRY(wp_context_check(context, err));
        WP_TRY(job->parse(job->argument, 0, cursor, err));
        if (job->commit)
            WP_TRY(job->commit(job->argument, 0, err));
        uint64_t now = wp_stream_progress(&cursor->stream, wp_csv_cursor_offset(cursor));
        wp_context_advance(context, now - done);
        done = now;
    }
    wp_context_advance(context, cursor->stream.file_bytes - done);
    return wp_csv_cursor_report(cursor, notices, err);
}

/* False if the reading has failed instead. */
static bool wait_for_turn(chunk_reader *reader, size_t chunk)
{
    pthread_mutex_lock(&reader->lock);
    while (reader->turn != chunk && !reader->failed)
        pthread_cond_wait(&reader->turn_ended, &reader->lock);
    bool mine = !reader->failed;
    pthread_mutex_unlock(&reader->lock);
    return mine;
}

static void end_turn(chunk_reader *reader, wp_status status)
{
    pthread_mutex_lock(&reader->lock);
    reader->turn++;
    reader->failed = status != WP_OK;
    pthread_cond_broadcast(&reader->turn_ended);
    pthread_mutex_unlock(&reader->lock);
}

/* Parses a chunk ahead of its turn, counting lines from 0. `*start` is the guess. */
static wp_status parse_ahead(const chunk_reader *reader, size_t chunk, size_t worker,
                             wp_csv_cursor *cursor, uint64_t *start, wp_error *err)
{
    const wp_csv_job *job = reader->job;
    uint64_t first = reader->dialect->body_offset + (uint64_t)chunk * job->chunk_bytes;
    cursor->stop = chunk + 1 < reader->chunks ? first + job->chunk_bytes : UINT64_MAX;
    wp_csv_cursor_seek(cursor, first - 1, 0);
    WP_TRY(wp_csv_cursor_skip_line(cursor, err));
    *start = wp_csv_cursor_offset(cursor);
    return job->parse(job->argument, worker, cursor, err);
}

static wp_status take_turn(chunk_reader *reader, size_t worker, wp_csv_cursor *cursor, bool parsed,
                           wp_error *err)
{
    const wp_csv_job *job = reader->job;
    WP_TRY(wp_context_check(reader->context, err));
    if (parsed) {
        cursor->line += reader->line;
        cursor->ending_line += reader->line;
    } else {
        wp_csv_cursor_seek(cursor, reader->offset, reader->line);
        WP_TRY(job->parse(job->argument, worker, cursor, err));
    }
    reader->offset = wp_csv_cursor_offset(cursor);
    reader->line = cursor->line;
    WP_TRY(job->commit(job->argument, worker, err));
    return wp_csv_cursor_report(cursor, reader->notices, err);
}

/* A task is a worker's whole life, not one chunk: a chunk that was claimed must have its turn, or
 * the workers after it would wait for ever. */
static wp_status work(void *argument, size_t task, size_t worker, wp_error *err)
{
    (void)task;
    chunk_reader *reader = argument;
    wp_csv_cursor cursor;
    wp_status status = wp_csv_cursor_open(&cursor, reader->dialect, reader->context, err);
    while (status == WP_OK) {
        size_t chunk = reader->next_chunk++;
        if (chunk >= reader->chunks)
            break;
        uint64_t start = 0;
        wp_status ahead = parse_ahead(reader, chunk, worker, &cursor, &start, err);
        if (!wait_for_turn(reader, chunk))
            break;
        status = take_turn(reader, worker, &cursor, ahead == WP_OK && start == reader->offset, err);
        end_turn(reader, status);
        if (chunk + 1 < reader->chunks)
            wp_context_advance(reader->context, reader->job->chunk_bytes);
    }
    wp_csv_cursor_close(&cursor);
    return status;
}

wp_status wp_csv_read_chunks(wp_csv_file *file, wp_context *context, const wp_csv_job *job,
                             wp_notices *notices, wp_error *err)
{
    const wp_stream *stream = &file->cursor.stream;
    uint64_t body_offset = file->dialect.body_offset;
    if (job->workers == 1 || stream->gzip || stream->file_bytes <= body_offset + job->chunk_bytes)
        return read_in_order(&file->cursor, context, job, notices, err);
    chunk_reader reader = {
        .dialect = &file->dialect,
        .job = job,
        .context = context,
        .notices = notices,
        .chunks = (stream->file_bytes - body_offset - 1) / job->chunk_bytes + 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_ended = PTHREAD_COND_INITIALIZER,
        .offset = body_offset,
        .line = file->dialect.body_line,
    };
    size_t workers = wp_min(job->workers, reader.chunks);
    WP_TRY(wp_parallel(context, workers, workers, work, &reader, err));
    wp_context_advance(context, stream->file_bytes - (reader.chunks - 1) * job->chunk_bytes);
    return WP_OK;
}
