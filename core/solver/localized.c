#include "core/solver/localized.h"

#include "core/numeric/vector.h"
#include "core/solver/lazy.h"

size_t pb_stages(size_t n)
{
    size_t k = 0;
    while (pb_stage_size(n, 2 * k) > 1)
        k++;
    return k;
}

size_t pb_stage_size(size_t n, size_t i)
{
    return ((n - 1) >> i) + 1;
}

static pb_pair next_pair(const pb_localization *stage, size_t t, pb_source *source)
{
    if (stage->pairs)
        return stage->pairs[t - 1];
    return stage->draw ? stage->draw(source, &stage->S) : pb_draw_pair(source, &stage->S);
}

static void find_gradient(double *gradient, const pb_localization *stage, const double *u,
                          pb_pair pair)
{
    const pb_point *z = &stage->S.z[pair.i], *z2 = &stage->S.z[pair.j];
    if (stage->gradient)
        stage->gradient(stage->context, gradient, u, z, z2);
    else {
        pb_zero(gradient, pb_dimension(&stage->model));
        pb_add_gradient(gradient, 1, &stage->model, u, z, z2);
    }
}

/* The same steps for sparse rows, on u = share centre + y. Only y meets the rows, and both shrink.
 * False, with v as it was, when out of memory. */
static bool run_lazily(double *v, const pb_localization *stage, pb_source *source, double *work)
{
    const size_t dimension = pb_dimension(&stage->model), T = stage->S.n;
    const double reach = stage->gamma * (double)T, ridge = reach * stage->model.sigma;
    pb_lazy y = {stage->model, work, {work + dimension}};
    pb_zero(work, 2 * dimension);
    if (!pb_lazy_open(&y))
        return false;
    double share = 1, shares = 1;
    for (size_t t = 1; t < T; t++) {
        const pb_pair pair = next_pair(stage, t, source);
        const pb_point *z = &stage->S.z[pair.i], *z2 = &stage->S.z[pair.j];
        const double next = (double)(t + 1), slope = pb_lazy_slope(&y, z, z2, share, v);
        if (t > 1) /* until then y is 0 */
            pb_lazy_shrink(&y, (ridge + 2) / next);
        pb_lazy_add(&y, -reach * slope / next, z, z2);
        pb_lazy_tally(&y, 0, next);
        share -= (ridge * share + 2 * (share - 1)) / next;
        shares += next * share;
    }
    pb_lazy_close(&y);
    const double weight = (double)T * (double)(T + 1) / 2;
    pb_scale(v, shares / weight, dimension);
    pb_axpy(v, 1 / weight, work + dimension, dimension);
    return true;
}

void pb_stage_run(double *v, const pb_localization *stage, pb_source *source, double *work)
{
    if (!stage->gradient && pb_lazy_suits_sample(&stage->model, NULL, &stage->S) &&
        run_lazily(v, stage, source, work))
        return;
    const size_t dimension = pb_dimension(&stage->model), T = stage->S.n;
    const double reach = stage->gamma * (double)T;
    double *centre = work, *u = centre + dimension, *gradient = u + dimension;
    pb_copy(centre, v, dimension);
    pb_copy(u, v, dimension);
    for (size_t t = 1; t < T; t++) {
        find_gradient(gradient, stage, u, next_pair(stage, t, source));
        for (size_t k = 0; k < dimension; k++) {
            u[k] -= (reach * gradient[k] + 2 * (u[k] - centre[k])) / (double)(t + 1);
            v[k] += 2 * (u[k] - v[k]) / (double)(t + 2); /* u_{t+1} has 2/(t + 2) of the weight */
        }
    }
}

void pb_localization_run(double *v, const pb_localization *whole, pb_source *source, double *work)
{
    pb_localization stage = *whole;
    pb_zero(v, pb_dimension(&whole->model));
    for (size_t i = 1; i <= pb_stages(whole->S.n); i++) {
        stage.S.n = pb_stage_size(whole->S.n, i);
        stage.gamma /= 2;
        pb_stage_run(v, &stage, source, work);
        stage.S.z += stage.S.n;
        if (stage.pairs)
            stage.pairs += stage.S.n - 1;
    }
}
