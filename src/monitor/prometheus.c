#include "monitor/prometheus.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "base/version.h"

/* A label's value escapes quotes, and a line of help does not. */
static void write_escaped(wp_out *out, const char *text, bool quoted)
{
    wp_out visible = { 0 };
    wp_text_write_visible(&visible, text);
    if (!wp_out_text(&visible))
        wp_out_fail(out, ENOMEM);
    for (size_t i = 0; !visible.error && i < visible.length; i++) {
        if (visible.text[i] == '\\' || (quoted && visible.text[i] == '"'))
            wp_out_putc(out, '\\');
        wp_out_putc(out, visible.text[i]);
    }
    wp_out_free(&visible);
}

static void write_family(wp_out *out, const char *name, const char *type, const char *help)
{
    wp_out_printf(out, "# HELP %s ", name);
    write_escaped(out, help, false);
    wp_out_printf(out, "\n# TYPE %s %s\n", name, type);
}

/* Leaves the braces open for more labels. */
static void begin_sample(wp_out *out, const char *name, const wp_device *device)
{
    wp_out_printf(out, "%s{gpu=\"%d\",kfd_id=\"%u\",pci=\"%s\",partition=\"%u\",model=\"", name,
                  device->hip_index, device->kfd_gpu_id, device->pci_address, device->partition);
    write_escaped(out, device->name, true);
    wp_out_putc(out, '"');
}

static void end_sample(wp_out *out, double value)
{
    wp_out_puts(out, "} ");
    wp_out_number(out, value);
    wp_out_putc(out, '\n');
}

/* 57 * 0.01 is not the number nearest to 0.57, but 57 / 100 is. */
static double scaled(double value, double scale)
{
    return scale < 1 ? value / (1 / scale) : value * scale;
}

static void write_field(const wp_monitor *m, size_t index, wp_out *out)
{
    const wp_field *field = &m->fields.list.at[index];
    size_t samples = 0;
    for (const wp_watched *gpu = m->gpus; gpu < m->gpus + m->gpu_count; gpu++) {
        if (isnan(gpu->values[index]))
            continue;
        if (samples++ == 0)
            write_family(out, field->exported, "gauge", field->about);
        begin_sample(out, field->exported, gpu->device);
        end_sample(out, scaled(gpu->values[index], field->scale));
    }
}

static void write_rdc_field(const wp_monitor *m, size_t index, const wp_rdc_field *rdc, wp_out *out)
{
    char name[128] = "";
    for (size_t i = 0; rdc->label[i] && i + 1 < sizeof name; i++)
        name[i] = (char)(isalnum((unsigned char)rdc->label[i]) ? tolower(rdc->label[i]) : '_');
    size_t samples = 0;
    for (const wp_watched *gpu = m->gpus; gpu < m->gpus + m->gpu_count; gpu++) {
        if (isnan(gpu->values[index]))
            continue;
        if (samples++ == 0)
            write_family(out, name, "gauge", m->fields.list.at[index].about);
        wp_out_printf(out, "%s{gpu_index=\"%u\"", name, gpu->device->pci_index);
        end_sample(out, scaled(gpu->values[index], rdc->scale) *
                            (rdc->every_xcd ? gpu->device->xcds : 1));
    }
}

static void write_gpus(const wp_monitor *m, wp_out *out)
{
    const wp_watched *end = m->gpus + m->gpu_count;
    write_family(out, "waveprof_gpu_info", "gauge", "A GPU or partition that is being watched.");
    for (const wp_watched *gpu = m->gpus; gpu < end; gpu++) {
        begin_sample(out, "waveprof_gpu_info", gpu->device);
        wp_out_printf(out, ",arch=\"%s\",package=\"%u\",gpu_index=\"%u\"", gpu->device->arch,
                      gpu->device->package, gpu->device->pci_index);
        end_sample(out, 1);
    }
    write_family(out, "waveprof_counting_up", "gauge",
                 "Whether the last round had the GPU's hardware counters.");
    for (const wp_watched *gpu = m->gpus; gpu < end; gpu++) {
        begin_sample(out, "waveprof_counting_up", gpu->device);
        end_sample(out, gpu->counted);
    }
    write_family(out, "waveprof_errors_total", "counter", "Times that values were withheld.");
    for (const wp_watched *gpu = m->gpus; gpu < end; gpu++) {
        for (wp_fault fault = 0; fault < WP_FAULTS; fault++) {
            begin_sample(out, "waveprof_errors_total", gpu->device);
            wp_out_printf(out, ",kind=\"%s\"", wp_fault_names[fault]);
            end_sample(out, (double)gpu->faults[fault]);
        }
    }
}

static void write_self(const wp_monitor *m, wp_out *out)
{
    const struct {
        const char *name, *help;
        double value;
    } figures[] = {
        { "waveprof_counting_paused", "Whether a signal has paused counting.", m->paused },
        { "waveprof_hardware_profiles", "Sets of counters that a round counts in turn.",
          (double)m->profile_count },
        { "waveprof_round_timestamp_seconds", "When the last round ended.", m->time_s },
        { "waveprof_rounds_total", "Rounds of sampling.", (double)m->rounds },
        { "waveprof_sampler_reads_total", "Calls to rocprofiler-sdk that read counters.",
          (double)m->sampler.state->reads },
        { "waveprof_sampler_cpu_seconds_total",
          "CPU time of the process that runs rocprofiler-sdk.", m->sampler.state->cpu_s },
    };
    for (size_t i = 0; i < WP_COUNT(figures); i++) {
        const char *name = figures[i].name;
        write_family(out, name, wp_text_ends(name, "_total") ? "counter" : "gauge",
                     figures[i].help);
        wp_out_printf(out, "%s ", name);
        wp_out_number(out, figures[i].value);
        wp_out_putc(out, '\n');
    }
    write_family(out, "waveprof_build_info", "gauge", "The versions of the program and its names.");
    wp_out_printf(out, "waveprof_build_info{version=\"%s\",schema=\"1\"} 1\n", wp_version_text);
}

void wp_prometheus_write(const wp_monitor *m, wp_export_names names, wp_out *out)
{
    for (size_t i = 0; i < m->fields.list.n; i++) {
        bool written = false;
        for (size_t r = 0; names == WP_NAMES_RDC && r < m->fields.rdc.n; r++) {
            if (strcmp(m->fields.rdc.at[r].key, m->fields.list.at[i].key) == 0) {
                write_rdc_field(m, i, &m->fields.rdc.at[r], out);
                written = true;
            }
        }
        if (!written)
            write_field(m, i, out);
    }
    write_gpus(m, out);
    write_self(m, out);
}
