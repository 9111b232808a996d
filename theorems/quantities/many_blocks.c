#include "theorems/quantities/many_blocks.h"

#include <math.h>

#include "core/numeric/vector.h"

pb_many_blocks pb_many_blocks_of(pb_lab *lab, const pb_model *model, const pb_sample *S,
                                 const pb_pair *pairs, size_t count, double R)
{
    const size_t dimension = pb_dimension(model);
    const double pass = (double)count * pb_step_cost_on(model, S) + 2 * (double)dimension;
    pb_spend(lab, pass);
    pb_many_blocks b = {*model,
                        *S,
                        pairs,
                        count,
                        R,
                        pb_vector(lab, count),
                        .w = pb_vector(lab, dimension),
                        pb_vector(lab, dimension),
                        3 * pass};
    for (size_t k = 0; k < count; k++) {
        const pb_point *z = &S->z[pairs[k].i], *z2 = &S->z[pairs[k].j];
        const pb_pairing pairing = model->task->pairing(z, z2);
        const double length = b.length[k] =
            pairing.active ? fabs(pairing.sign) * model->task->phi->norm(z, z2) : 0;
        const double margin = fabs(pairing.offset) + R * length,
                     bend = model->g->curvature_bound(margin) * length * length;
        b.size += model->g->slope_bound(margin) * length;
        b.bend += bend;
        b.own += pow(fmax(fabs(model->g->slope(pairing.offset)) * length - bend * R, 0), 2);
    }
    return b;
}

/* Leaves sum_k e_k g_k(w) in b->sum, and returns sum_k |g_k(w)|^2. */
static double add_gradients(const pb_many_blocks *b, const double *sign)
{
    const pb_task *task = b->model.task;
    double own = 0;
    pb_zero(b->sum, pb_dimension(&b->model));
    for (size_t k = 0; k < b->count; k++) {
        const pb_point *z = &b->S.z[b->pair[k].i], *z2 = &b->S.z[b->pair[k].j];
        if (b->length[k] == 0)
            continue;
        const pb_pairing pairing = task->pairing(z, z2);
        const double slope = b->model.g->slope(
            pairing.offset + pairing.sign * task->phi->score(b->w, b->S.d, z, z2));
        task->phi->add(b->sum, b->S.d, sign[k] * slope * pairing.sign, z, z2);
        own += pow(slope * b->length[k], 2);
    }
    return own;
}

/* Twice the chaos is |sum e_k g_k|^2 - sum |g_k|^2. The three points are the centre, and the ends
 * of the diameter along the sum there. */
pb_signed_suprema pb_suprema_of_many(const pb_many_blocks *b, const double *sign)
{
    const size_t dimension = pb_dimension(&b->model);
    pb_zero(b->w, dimension);
    const double own = add_gradients(b, sign), centre = pb_norm(b->sum, dimension);
    double norm = centre, chaos = centre * centre - own;
    pb_copy(b->w, b->sum, dimension);
    for (size_t end = 0; end < 2 && centre > 0; end++) {
        pb_scale(b->w, end == 0 ? b->R / centre : -1, dimension);
        const double own_there = add_gradients(b, sign), there = pb_norm(b->sum, dimension);
        norm = fmax(norm, there);
        chaos = fmax(chaos, there * there - own_there);
    }
    const double most = fmax(norm, fmin(centre + b->bend * b->R, b->size));
    const double rounding =
        pb_rounding(b->size + b->bend * b->R, 256 + 16 * (double)(b->count + dimension));
    return (pb_signed_suprema){
        pb_between(norm, norm, most, rounding),
        pb_times(0.5, pb_between(chaos, chaos, fmax(chaos, most * most - b->own),
                                 2 * (norm + b->size / sqrt((double)b->count)) * rounding))};
}
