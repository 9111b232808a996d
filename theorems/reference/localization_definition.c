#include "theorems/reference/localization_definition.h"

#include <math.h>

#include "theorems/quantities/constants.h"

typedef struct {
    const pb_localization *run;
    double kappa;
    long double *v, *u, *sum, *gradient;
    pb_defined_run so_far;
} reference;

size_t pb_define_stages(size_t n)
{
    return (size_t)ceil(log2((double)n) / 2);
}

size_t pb_define_stage_size(size_t n, size_t i)
{
    return (size_t)ceil(ldexp((double)n, -(int)i));
}

static double norm_of(const long double *x, size_t dimension)
{
    long double sum = 0;
    for (size_t k = 0; k < dimension; k++)
        sum += x[k] * x[k];
    return (double)sqrtl(sum);
}

/* The bound on the error of u after a step of size eta, the pull of the centre aside. */
static double error_after(const reference *r, double error, double eta, pb_defined f)
{
    const pb_model *model = &r->run->model;
    const size_t dimension = pb_dimension(model);
    const double R = norm_of(r->u, dimension) + norm_of(r->v, dimension) + error;
    const double L = pb_constants_on(model, r->kappa, R).L;
    /* At w = 0 a margin is exact, even on the kink. */
    if (R > 0 && f.from_kink <= r->kappa * error + pb_loss_rounding(model, r->kappa, R))
        return INFINITY;
    return error * (1 + eta * (isfinite(model->g->curvature_bound(0)) ? L : model->sigma)) +
           4 * pb_step_rounding(model, r->kappa, R, eta);
}

static void define_stage(reference *r, size_t i, pb_source *source)
{
    const pb_localization *run = r->run;
    pb_defined_run *done = &r->so_far;
    const size_t dimension = pb_dimension(&run->model), n = pb_define_stage_size(run->S.n, i);
    const pb_sample S = {run->S.z + done->rows, n, run->S.d};
    const long double gamma = ldexpl(run->gamma, -(int)i);
    for (size_t k = 0; k < dimension; k++)
        r->sum[k] = r->u[k] = r->v[k];
    for (size_t t = 1; t < n; t++, done->steps++) {
        const pb_pair pair = run->pairs ? run->pairs[done->steps]
                                        : (run->draw ? run->draw : pb_draw_pair)(source, &S);
        const pb_defined f = pb_define(r->gradient, &run->model, r->u, &S.z[pair.i], &S.z[pair.j]);
        const long double eta = gamma * n / (t + 1);
        done->equal_rows += pair.i == pair.j;
        done->error = error_after(r, done->error, (double)eta, f);
        for (size_t k = 0; k < dimension; k++) {
            r->u[k] -= eta * (r->gradient[k] + 2 * (r->u[k] - r->v[k]) / (gamma * n));
            r->sum[k] += (t + 1) * r->u[k];
        }
    }
    for (size_t k = 0; k < dimension; k++)
        r->v[k] = r->sum[k] / (n * (n + 1.0L) / 2);
    done->rows += n;
}

pb_defined_run pb_define_localization(long double *v, const pb_localization *run, double kappa,
                                      pb_source *source)
{
    const size_t dimension = pb_dimension(&run->model);
    reference r = {run, kappa, v, v + dimension, v + 2 * dimension, .gradient = v + 3 * dimension};
    for (size_t k = 0; k < dimension; k++)
        v[k] = 0;
    for (size_t i = 1; i <= pb_define_stages(run->S.n); i++)
        define_stage(&r, i, source);
    return r.so_far;
}
