#include "eval/pool.h"

#include <math.h>
#include <string.h>

#include "eval/sources.h"

enum { BLOCK_ROWS = 1024, TALLY_CACHE_BYTES = 4 << 20 };

bool wp_cells_build(wp_cells *cells, const wp_tape_rows *rows, const uint8_t *faults)
{
    wp_names keys = { 0 };
    bool ok = (cells->of_row = wp_calloc(rows->count, sizeof *cells->of_row));
    for (size_t i = 0; ok && i < rows->count; i++) {
        uint32_t dispatch = rows->dispatches[i], group = rows->groups ? rows->groups[i] : 0;
        uint32_t key[] = { group, rows->run->dispatches.at[dispatch].shape, faults[dispatch] };
        uint32_t cell = cells->of_row[i] = wp_names_add_bytes(&keys, key, sizeof key);
        ok = cell != WP_NONE &&
             (cell < cells->list.n || WP_PUSH(cells->list, (wp_cell_size){ group, 0 }));
        if (ok)
            cells->list.at[cell].size++;
    }
    wp_names_free(&keys);
    return ok;
}

void wp_cells_free(wp_cells *cells)
{
    free(cells->of_row);
    free(cells->list.at);
    *cells = (wp_cells){ 0 };
}

typedef struct {
    double sum;
    uint32_t count;
} tally;

typedef struct {
    const wp_steps *steps;
    const wp_tape_rows *rows;
    const wp_cells *cells;
    WP_VEC(const wp_step *) means;
    tally *tallies;   /* for each cell, of the input in hand; of every input if `keeps_tallies` */
    uint32_t *fewest; /* for each cell, the dispatches that have its scarcest input */
    double *covered, *measured; /* for each group */
    bool keeps_tallies;
} pooler;

static tally *tallies_of(const pooler *p, size_t mean)
{
    return p->tallies + (p->keeps_tallies ? mean * p->cells->list.n : 0);
}

static wp_status count_input(const pooler *p, size_t mean, wp_error *err)
{
    const wp_tape_rows *rows = p->rows;
    const wp_step *input = wp_step_at(p->steps, p->means.at[mean]->is.arg[1]);
    tally *tallies = tallies_of(p, mean);
    memset(tallies, 0, p->cells->list.n * sizeof *tallies);
    for (size_t first = 0; first < rows->count; first += BLOCK_ROWS) {
        double values[BLOCK_ROWS];
        size_t count = wp_min(rows->count - first, BLOCK_ROWS);
        WP_TRY(wp_input_read(rows->run, &input->is, rows->dispatches + first, count, values, err));
        for (size_t i = 0; i < count; i++) {
            if (!isnan(values[i])) {
                tallies[p->cells->of_row[first + i]].sum += values[i];
                tallies[p->cells->of_row[first + i]].count++;
            }
        }
    }
    return wp_context_check(rows->run->context, err);
}

static wp_status find_coverage(pooler *p, wp_error *err)
{
    const wp_cell_size *cells = p->cells->list.at;
    for (size_t c = 0; c < p->cells->list.n; c++)
        p->fewest[c] = cells[c].size;
    for (size_t m = 0; m < p->means.n; m++) {
        WP_TRY(count_input(p, m, err));
        for (size_t c = 0; c < p->cells->list.n; c++)
            p->fewest[c] = (uint32_t)wp_min(p->fewest[c], tallies_of(p, m)[c].count);
    }
    for (size_t c = 0; c < p->cells->list.n; c++) {
        p->covered[cells[c].group] += p->fewest[c] ? cells[c].size : 0;
        p->measured[cells[c].group] += p->fewest[c];
    }
    return WP_OK;
}

static wp_status find_mean(const pooler *p, size_t mean, double *of_group, wp_error *err)
{
    if (!p->keeps_tallies)
        WP_TRY(count_input(p, mean, err));
    const tally *tallies = tallies_of(p, mean);
    memset(of_group, 0, p->rows->group_count * sizeof *of_group);
    for (size_t c = 0; c < p->cells->list.n; c++) {
        wp_cell_size cell = p->cells->list.at[c];
        if (p->fewest[c])
            of_group[cell.group] += tallies[c].sum * ((double)cell.size / tallies[c].count);
    }
    for (size_t g = 0; g < p->rows->group_count; g++)
        of_group[g] = p->covered[g] ? of_group[g] / p->covered[g] : NAN;
    return WP_OK;
}

static wp_status pool(pooler *p, uint32_t first_reduction, double *scalars, wp_error *err)
{
    size_t groups = p->rows->group_count;
    WP_TRY(find_coverage(p, err));
    for (size_t m = 0; m < p->means.n; m++)
        WP_TRY(find_mean(p, m, scalars + p->means.at[m]->slot * groups, err));
    for (uint32_t r = first_reduction; r; r = wp_step_at(p->steps, r)->next_reduction) {
        const wp_step *step = wp_step_at(p->steps, r);
        if (step->is.kind == WP_STEP_COVERED || step->is.kind == WP_STEP_MEASURED)
            memcpy(scalars + step->slot * groups,
                   step->is.kind == WP_STEP_COVERED ? p->covered : p->measured,
                   groups * sizeof *scalars);
    }
    return WP_OK;
}

wp_status wp_pool(const wp_steps *steps, uint32_t series, const wp_tape_rows *rows,
                  const wp_cells *cells, double *scalars, wp_error *err)
{
    pooler p = { .steps = steps, .rows = rows, .cells = cells };
    uint32_t first_reduction = wp_step_at(steps, series)->first_reduction;
    bool ok = true;
    for (uint32_t r = first_reduction; ok && r; r = wp_step_at(steps, r)->next_reduction)
        if (wp_step_at(steps, r)->is.kind == WP_STEP_POOLED_MEAN)
            ok = WP_PUSH(p.means, wp_step_at(steps, r));
    /* With very many cells and inputs, reading each input twice is better than keeping them all. */
    p.keeps_tallies = p.means.n * cells->list.n * sizeof(tally) <= TALLY_CACHE_BYTES;
    p.tallies = wp_calloc(cells->list.n * (p.keeps_tallies ? p.means.n : 1), sizeof(tally));
    p.fewest = wp_calloc(cells->list.n, sizeof *p.fewest);
    p.covered = wp_calloc(rows->group_count, sizeof *p.covered);
    p.measured = wp_calloc(rows->group_count, sizeof *p.measured);
    ok = ok && p.tallies && p.fewest && p.covered && p.measured;
    wp_status status = ok ? pool(&p, first_reduction, scalars, err) : wp_fail_memory(err);
    free(p.means.at);
    free(p.tallies);
    free(p.fewest);
    free(p.covered);
    free(p.measured);
    return status;
}
