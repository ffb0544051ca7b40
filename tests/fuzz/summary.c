/* Summary files. Their checksums would stop nearly every mutation, so the input is the sections'
 * contents, with 0xfe 0xfd between them, and is packed here. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "format/packed.h"
#include "ingest/summary.h"
#include "insight/diagnosis.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static wp_status write_file(const char *path, const uint8_t *data, size_t size, wp_error *err)
{
    wp_out file, section = { 0 };
    WP_TRY(wp_out_open_file(&file, path, err));
    wp_out_printf(&file, WP_SUMMARY_MAGIC "%d\n", WP_SUMMARY_VERSION);
    for (const uint8_t *end = data + size, *cut; data < end; data = cut ? cut + 2 : end) {
        cut = memmem(data, (size_t)(end - data), "\xfe\xfd", 2);
        wp_out_write(&section, data, (size_t)((cut ? cut : end) - data));
        wp_packed_end(&section, &file);
    }
    return wp_out_close(&file, WP_OK, err);
}

static void use(wp_catalog *catalog, const wp_run *run)
{
    wp_error err;
    wp_selection selection;
    wp_diagnosis *diagnosis = NULL;
    const wp_arch *arch;
    if (wp_catalog_arch(catalog, "gfx90a", &arch, &err) != WP_OK ||
        wp_run_select(run, NULL, &selection, &err) != WP_OK)
        abort();
    wp_diagnose(&selection, arch, (wp_diagnosis_options){ 0 }, &diagnosis, &err);
    wp_diagnosis_free(diagnosis);
    wp_selection_free(&selection);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[4096];
    wp_error err;
    wp_context context;
    wp_catalog *catalog;
    wp_source *source = NULL;
    wp_run *run = NULL;
    snprintf(path, sizeof path, "%s/waveprof-fuzz-%d" WP_SUMMARY_ENDING, wp_temporary_folder(),
             getpid());
    wp_context_init(&context, 1, 256 << 20);
    if (write_file(path, data, size, &err) != WP_OK ||
        wp_catalog_open(NULL, &catalog, &err) != WP_OK)
        abort();
    if (wp_source_open(&context, catalog, path, NULL, &source, &err) == WP_OK &&
        wp_source_read(source, 0, NULL, &run, &err) == WP_OK)
        use(catalog, run);
    wp_run_free(run);
    wp_source_free(source);
    wp_catalog_free(catalog);
    unlink(path);
    return 0;
}
