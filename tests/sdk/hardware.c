#include "hardware.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

static const double CYCLES_PER_NS = 2, ACTIVE_SHARE = 0.8;

static const struct {
    const char *prefix;
    unsigned slots;
} blocks[] = { { "SQ", 8 },   { "TA_", 2 },  { "TD_", 2 },  { "TCP_", 4 }, { "TCC_", 4 },
               { "SPI_", 6 }, { "CPC_", 2 }, { "CPF_", 2 }, { "GRBM_", 2 } };

/* For each CU and active cycle. tests/cli/monitor.sh works out the fields from these. */
static const struct {
    const char *name;
    double rate;
} rates[] = {
    { "SQ_BUSY_CU_CYCLES", 0.5 },
    { "SQ_WAVE_CYCLES", 2 },
    { "SQ_LEVEL_WAVES_ACCUM", 8 },
    { "SQ_WAVES", 0.001 },
    { "SQ_ACTIVE_INST_VALU", 0.3 },
    { "SQ_VALU_MFMA_BUSY_CYCLES", 1.6 },
    { "SQ_INSTS_VALU_MFMA_MOPS_F16", 0.5 },
    { "SQ_INSTS_VALU_MFMA_MOPS_BF16", 0.5 },
    { "SQ_INSTS_VALU_FMA_F32", 0.125 },
    { "SQ_INSTS_VALU_INT32", 0.05 },
    { "TCC_HIT", 0.03 },
    { "TCC_MISS", 0.01 },
    { "TCC_EA0_RDREQ", 0.03125 },
    { "TCC_EA_RDREQ", 0.03125 },
    { "TCC_EA0_RDREQ_64B", 0.03125 },
    { "TCC_EA0_WRREQ", 0.03125 },
    { "TCC_EA_WRREQ", 0.03125 },
    { "CPC_CPC_STAT_BUSY", 0.001 },
    { "CPC_CPC_STAT_IDLE", 0.003 },
};

static wp_catalog *catalog;

const wp_topology *hardware_topology(void)
{
    static wp_topology topology;
    wp_error err;
    if (!catalog && (wp_catalog_open(NULL, &catalog, &err) != WP_OK ||
                     wp_topology_read(getenv("STANDIN_SYSFS"), catalog, &topology, &err) != WP_OK))
        abort();
    return &topology;
}

const wp_arch *hardware_arch(const wp_device *gpu)
{
    const wp_arch *arch;
    wp_error err;
    if (wp_catalog_arch(catalog, gpu->arch, &arch, &err) != WP_OK)
        abort();
    return arch;
}

static size_t registers_in(const char *prefix, const wp_counter *const *counters, size_t count,
                           bool with_levels)
{
    wp_names used = { 0 };
    for (const wp_counter *const *c = counters; c < counters + count; c++) {
        for (size_t r = 0; r < (*c)->register_count; r++) {
            if (!wp_text_starts((*c)->registers[r]->name, prefix))
                continue;
            if ((*c)->accumulates && r == 0)
                wp_names_add(&used, (*c)->name);
            if (!(*c)->accumulates || r > 0 || with_levels)
                wp_names_add(&used, (*c)->registers[r]->name);
        }
    }
    size_t registers = wp_names_count(&used);
    wp_names_free(&used);
    return registers;
}

bool hardware_fits(const wp_counter *const *counters, size_t count, bool *fatal)
{
    for (size_t b = 0; b < WP_COUNT(blocks); b++) {
        if (registers_in(blocks[b].prefix, counters, count, false) > blocks[b].slots)
            return false;
        *fatal |= registers_in(blocks[b].prefix, counters, count, true) > blocks[b].slots;
    }
    return true;
}

size_t hardware_instances(const wp_device *gpu, const wp_counter *counter)
{
    if (!counter->block && !counter->accumulates)
        return 1;
    if (hardware_has_fault("many", gpu->kfd_gpu_id))
        return 4096;
    return wp_text_starts(counter->name, "SQ")     ? gpu->shader_engines
           : wp_text_starts(counter->name, "TCC_") ? gpu->l2_channels
                                                   : gpu->xcds;
}

double hardware_rate(const wp_device *gpu, const wp_counter *counter)
{
    const char *name =
        wp_text_ends(counter->name, "_sum") ? counter->registers[0]->name : counter->name;
    if (strcmp(name, "GRBM_COUNT") == 0)
        return CYCLES_PER_NS * gpu->xcds;
    if (strcmp(name, "GRBM_GUI_ACTIVE") == 0)
        return CYCLES_PER_NS * ACTIVE_SHARE * gpu->xcds;
    double rate = 0;
    for (size_t i = 0; i < WP_COUNT(rates); i++)
        rate = strcmp(rates[i].name, name) == 0 ? rates[i].rate : rate;
    /* One rate tells the GPUs apart: the scalar unit is busy for the KFD id's last two digits. */
    if (strcmp(name, "SQ_ACTIVE_INST_SCA") == 0)
        rate = gpu->kfd_gpu_id % 100 / 100.0;
    return rate * gpu->cus * CYCLES_PER_NS * ACTIVE_SHARE;
}

bool hardware_has_fault(const char *fault, unsigned kfd_id)
{
    const char *path = getenv("STANDIN_FAULT");
    int fd = path ? open(path, O_RDONLY) : -1;
    if (fd < 0)
        return false;
    char text[64] = "", alone[64], with_id[64];
    ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    snprintf(alone, sizeof alone, "%s\n", fault);
    snprintf(with_id, sizeof with_id, "%s %u\n", fault, kfd_id);
    return length > 0 && (strcmp(text, alone) == 0 || strcmp(text, with_id) == 0);
}
