#include "core/solver/lazy.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/pages.h"
#include "core/numeric/vector.h"

#define LEAST_SCALE 0x1p-400

enum {
    LEAST_DIMENSION = 256,
    SPARSITY = 4 /* w is at least so many times as long as phi has entries */
};

/* v[index] grew by `value`; or, in a tally, sum[index] is owed `value` times v. */
struct pb_note {
    double value;
    uint32_t index;
    bool tally;
};

static bool is_matrix(const pb_model *model)
{
    return model->task->phi == &pb_outer_map;
}

bool pb_lazy_suits(const pb_model *model, const pb_set *H, double entries)
{
    const size_t dimension = pb_dimension(model);
    const bool only_scales = !H || H->shape->body == &pb_whole_space ||
                             (H->shape->body == &pb_l2_ball && H->shape->view <= PB_OF_ENTRIES);
    return dimension >= LEAST_DIMENSION && dimension <= PB_MAX_WEIGHTS && only_scales &&
           (is_matrix(model) || model->task->phi == &pb_difference_map) &&
           SPARSITY * pow(2 * entries, is_matrix(model) ? 2 : 1) <= (double)dimension;
}

bool pb_lazy_suits_sample(const pb_model *model, const pb_set *H, const pb_sample *S)
{
    if (pb_dimension(model) < LEAST_DIMENSION)
        return false;
    size_t entries = 0;
    for (size_t i = 0; i < S->n; i++)
        entries += S->z[i].count;
    return pb_lazy_suits(model, H, (double)entries / (double)S->n);
}

/* ---- settling ---- */

/* The notes start with v itself. Enough may follow to pay for the next pass over v. */
static void begin(pb_lazy *w)
{
    const size_t dimension = pb_dimension(&w->model);
    w->scale = 1;
    w->norm2 = pb_dot(w->v, w->v, dimension);
    w->notes = 0;
    for (uint32_t k = 0; w->note && k < dimension; k++) {
        w->note[w->notes] = (struct pb_note){w->v[k], k};
        w->notes += w->v[k] != 0;
    }
    w->most_notes = w->notes + dimension;
}

/* From the last note to the first, so that what each is owed is a sum, and never a difference. */
static void settle(pb_lazy *w)
{
    for (size_t which = 0; which < PB_LAZY_SUMS; which++) {
        double owed = 0, *sum = w->sum[which];
        for (size_t k = w->notes; sum && k-- > 0;)
            if (!w->note[k].tally)
                sum[w->note[k].index] += owed * w->note[k].value;
            else if (w->note[k].index == which)
                owed += w->note[k].value;
    }
    pb_scale(w->v, w->scale, pb_dimension(&w->model));
}

static void renew(pb_lazy *w)
{
    settle(w);
    begin(w);
}

bool pb_lazy_open(pb_lazy *w)
{
    const bool sums = w->sum[0] || w->sum[1];
    const size_t bytes = 2 * pb_dimension(&w->model) * sizeof *w->note;
    w->note = sums ? pb_on_large_pages(malloc(bytes), bytes) : NULL;
    if (sums && !w->note)
        return false;
    begin(w);
    return true;
}

void pb_lazy_close(pb_lazy *w)
{
    if (w->v)
        settle(w);
    free(w->note);
    *w = (pb_lazy){0};
}

/* ---- steps ---- */

static inline void add_note(pb_lazy *w, struct pb_note note)
{
    w->note[w->notes++] = note;
    if (w->notes == w->most_notes)
        renew(w);
}

static inline void add_entry(pb_lazy *w, size_t k, double change)
{
    const double before = w->v[k], step = change / w->scale, after = w->v[k] = before + step;
    w->norm2 += (after - before) * (after + before);
    if (w->note)
        add_note(w, (struct pb_note){step, (uint32_t)k});
}

static void set_scale(pb_lazy *w, double scale)
{
    w->scale = scale;
    if (fabs(scale) < LEAST_SCALE || fabs(scale) > 1 / LEAST_SCALE)
        renew(w);
}

double pb_lazy_slope(const pb_lazy *w, const pb_point *z, const pb_point *z2, double share,
                     const double *u)
{
    const pb_task *task = w->model.task;
    const pb_pairing pairing = task->pairing(z, z2);
    if (!pairing.active || pairing.sign == 0)
        return 0;
    double score = w->scale * task->phi->score(w->v, w->model.d, z, z2);
    if (u)
        score += share * task->phi->score(u, w->model.d, z, z2);
    return w->model.g->slope(pairing.offset + pairing.sign * score) * pairing.sign;
}

void pb_lazy_shrink(pb_lazy *w, double a)
{
    set_scale(w, w->scale - a * w->scale);
}

static void add_difference(pb_lazy *w, size_t first, double a, const pb_point *z,
                           const pb_point *z2)
{
    for (pb_difference dx = {.z = z, .z2 = z2}; pb_difference_next(&dx);)
        add_entry(w, first + dx.coordinate, a * dx.value);
}

void pb_lazy_add(pb_lazy *w, double a, const pb_point *z, const pb_point *z2)
{
    if (a == 0)
        return;
    if (!is_matrix(&w->model))
        add_difference(w, 0, a, z, z2);
    else
        for (pb_difference dx = {.z = z, .z2 = z2}; pb_difference_next(&dx);)
            add_difference(w, dx.coordinate * w->model.d, a * dx.value, z, z2);
}

void pb_lazy_tally(pb_lazy *w, size_t which, double weight)
{
    if (w->sum[which])
        add_note(w, (struct pb_note){weight * w->scale, (uint32_t)which, .tally = true});
}

static void take_row(pb_lazy *w, double a, double b, double *g, size_t first, const pb_point *z)
{
    for (size_t k = 0; k < z->count; k++) {
        const size_t at = first + pb_coordinate(z, k);
        if (g[at] != 0)
            add_entry(w, at, a * (b * g[at]));
        g[at] = 0;
    }
}

void pb_lazy_take(pb_lazy *w, double a, double b, double *g, const pb_point *z, const pb_point *z2)
{
    const bool matrix = is_matrix(&w->model);
    pb_difference dx = {.z = z, .z2 = z2};
    for (bool more = !matrix || pb_difference_next(&dx); more;
         more = matrix && pb_difference_next(&dx)) {
        take_row(w, a, b, g, dx.coordinate * w->model.d, z);
        take_row(w, a, b, g, dx.coordinate * w->model.d, z2);
    }
}

pb_status pb_lazy_project(pb_lazy *w, const pb_set *H, pb_error *error)
{
    if (!isfinite(w->norm2)) /* |v|^2 may overflow where |w|^2 does not */
        renew(w);
    if (!isfinite(w->norm2))
        return pb_project(w->v, H, error);
    const double norm = fabs(w->scale) * sqrt(w->norm2);
    if (H->shape->body == &pb_l2_ball && norm > H->size.W)
        set_scale(w, w->scale * (H->size.W / norm));
    return PB_OK;
}
