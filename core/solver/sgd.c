#include "core/solver/sgd.h"

#include "core/numeric/vector.h"
#include "core/solver/lazy.h"

pb_pair pb_draw_pair(pb_source *source, const pb_sample *S)
{
    const size_t i = pb_pick(source, S->n), other = pb_pick(source, S->n - 1);
    return (pb_pair){i, other < i ? other : other + 1};
}

/* A weighted mean of the iterates, kept as a running sum. */
typedef struct {
    double *sum;
    double weight;
    size_t dimension;
} average;

static average average_start(double *sum, size_t dimension)
{
    const average mean = {.sum = sum, .dimension = sum ? dimension : 0};
    pb_zero(mean.sum, mean.dimension);
    return mean;
}

static void average_add(average *mean, double weight, const double *w)
{
    pb_axpy(mean->sum, weight, w, mean->dimension);
    mean->weight += weight;
}

/* With no weight at all nothing has moved, and the mean is w. */
static void average_finish(const average *mean, const double *w)
{
    if (mean->weight == 0)
        pb_copy(mean->sum, w, mean->dimension);
    else
        pb_scale(mean->sum, 1 / mean->weight, mean->dimension);
}

static pb_pair next_pair(const pb_sgd *sgd, size_t t, pb_source *source)
{
    if (sgd->pairs)
        return sgd->pairs[t - 1];
    return sgd->draw ? sgd->draw(source, &sgd->S) : pb_draw_pair(source, &sgd->S);
}

static bool confine(double *w, const pb_set *H)
{
    pb_error error;
    return !H || pb_project(w, H, &error) == PB_OK;
}

/* Without a ridge, a set or an average, the plain step costs the rows' entries already. */
static bool can_be_lazy(const pb_iterates *out, const pb_sgd *sgd)
{
    return !sgd->observe &&
           (sgd->model.sigma != 0 || sgd->within || out->step_average || out->index_average) &&
           pb_lazy_suits_sample(&sgd->model, sgd->within, &sgd->S);
}

/* The loop of pb_sgd_run, for sparse rows. It closes w. */
static bool run_lazily(pb_lazy *w, average *by_step, average *by_index, const pb_sgd *sgd,
                       pb_source *source)
{
    pb_error error;
    bool confined = true;
    for (size_t t = 1; confined && t <= sgd->updates; t++) {
        const pb_pair pair = next_pair(sgd, t, source);
        const pb_point *z = &sgd->S.z[pair.i], *z2 = &sgd->S.z[pair.j];
        const double eta = pb_step_size(&sgd->schedule, t),
                     slope = pb_lazy_slope(w, z, z2, 0, NULL);
        pb_lazy_tally(w, 0, eta), by_step->weight += eta;
        pb_lazy_tally(w, 1, (double)t), by_index->weight += (double)t;
        pb_lazy_shrink(w, eta * sgd->model.sigma);
        pb_lazy_add(w, -eta * slope, z, z2);
        confined = !sgd->within || pb_lazy_project(w, sgd->within, &error) == PB_OK;
    }
    pb_lazy_close(w);
    return confined;
}

bool pb_sgd_run(const pb_iterates *out, const pb_sgd *sgd, pb_source *source)
{
    const size_t dimension = pb_dimension(&sgd->model);
    average by_step = average_start(out->step_average, dimension);
    average by_index = average_start(out->index_average, dimension);
    double *w = out->last;
    if (sgd->start)
        pb_copy(w, sgd->start, dimension);
    else
        pb_zero(w, dimension);
    bool confined = confine(w, sgd->within);
    pb_lazy lazy = {sgd->model, w, {by_step.sum, by_index.sum}};
    const bool sparse = confined && can_be_lazy(out, sgd) && pb_lazy_open(&lazy);
    if (sparse)
        confined = run_lazily(&lazy, &by_step, &by_index, sgd, source);
    for (size_t t = 1; !sparse && confined && t <= sgd->updates; t++) {
        const pb_pair pair = next_pair(sgd, t, source);
        const double eta = pb_step_size(&sgd->schedule, t);
        if (sgd->observe)
            sgd->observe(sgd->context, t, w, pair);
        average_add(&by_step, eta, w);
        average_add(&by_index, (double)t, w);
        pb_add_gradient(w, -eta, &sgd->model, w, &sgd->S.z[pair.i], &sgd->S.z[pair.j]);
        confined = confine(w, sgd->within);
    }
    average_finish(&by_step, w);
    average_finish(&by_index, w);
    return confined;
}
