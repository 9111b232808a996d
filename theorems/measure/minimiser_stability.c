#include "theorems/measure/minimiser_stability.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/minimiser.h"

/* S, and the point that S' has in its place. */
static pb_sample union_of(pb_lab *lab, const pb_sample *S, const pb_sample *S2)
{
    const size_t position =
        pb_entry_difference(pb_case_find(lab->c, "dataset"), pb_case_find(lab->c, "dataset2"), 0);
    pb_point *z = pb_allocate(lab, S->n + 1, sizeof *z);
    for (size_t i = 0; i < S->n; i++)
        z[i] = S->z[i];
    z[S->n] = S2->z[position < S->n ? position : 0];
    return (pb_sample){z, S->n + 1, S->d};
}

/* What is known of x, a function of both minimisers that is Lipschitz in each. */
static pb_interval blurred(double x, double lipschitz, const pb_minimum A[2], double rounding)
{
    const double blur = lipschitz * (A[0].rounding + A[1].rounding);
    const double error = fmax(lipschitz * (A[0].distance + A[1].distance) - blur, 0);
    return pb_between(x, fmax(x - error, 0), x + error, blur + rounding);
}

static void put_changes(pb_lab *lab, const pb_model *f, const pb_sample *points,
                        const pb_minimum A[2])
{
    const pb_model l = {f->task, f->g, 0, f->d};
    const size_t dimension = pb_dimension(f);
    const double ridge = pb_ridge(f, A[0].w) - pb_ridge(f, A[1].w);
    double l_change = 0, f_change = 0;
    for (const pb_point *z = points->z; z < points->z + points->n; z++)
        for (const pb_point *z2 = points->z; z2 < points->z + points->n; z2++) {
            const double change = pb_loss(&l, A[0].w, z, z2) - pb_loss(&l, A[1].w, z, z2);
            l_change = fmax(l_change, fabs(change));
            f_change = fmax(f_change, fabs(change + ridge));
        }
    const double G = pb_get(lab, "G"), R = fmax(pb_norm(A[0].w, dimension) + A[0].distance,
                                                pb_norm(A[1].w, dimension) + A[1].distance);
    const double rounding = 2 * pb_loss_rounding(f, pb_get(lab, "kappa"), R);
    pb_put_interval(lab, "l_change", blurred(l_change, G, A, rounding));
    pb_put_interval(lab, "f_change", blurred(f_change, G + f->sigma * R, A, rounding));
    pb_put_interval(
        lab, "distance",
        blurred(pb_distance(A[0].w, A[1].w, dimension), 1, A, pb_rounding(R, (double)dimension)));
}

static void measure(pb_lab *lab)
{
    const pb_model f = pb_model_of(lab), l = {f.task, f.g, 0, f.d};
    const pb_sample S = pb_points(lab, "dataset"), S2 = pb_points(lab, "dataset2");
    const pb_sample points = union_of(lab, &S, &S2);
    const double kappa = pb_kappa_of(lab, &f, &points);
    pb_put_constants(lab, &l, kappa, INFINITY);
    pb_put_exact(lab, "n", (double)S.n);
    pb_admit(lab);

    const pb_objective F_S = pb_sample_objective(&f, &S), F_S2 = pb_sample_objective(&f, &S2);
    const pb_minimum A[2] = {pb_minimum_of(lab, &F_S, kappa), pb_minimum_of(lab, &F_S2, kappa)};
    pb_spend(lab, 2 * (double)(points.n * points.n) * pb_step_cost(&f));
    put_changes(lab, &f, &points, A);
}

const pb_measure pb_measure_minimiser_stability = {
    .name = "stability of the minimiser",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               {.name = "sigma",
                .meaning = "the ridge: every pair pays (sigma/2)|w|^2",
                .type = PB_REAL,
                .domain = PB_POSITIVE,
                .from = 0.02,
                .to = 4,
                .kappa_power = 2},
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 4, 24),
               {.name = "dataset2",
                .meaning = "S', which differs from S in one position",
                .type = PB_NEIGHBOUR}},
    .quantities = {PB_CONSTANTS,
                   {"n", "the size of S"},
                   {"distance", "|A(S) - A(S')|, where A(S) = argmin F_S"},
                   {"f_change",
                    "the largest |f(A(S); z, z') - f(A(S'); z, z')| over the points of both"},
                   {"l_change", "the largest |l(A(S); z, z') - l(A(S'); z, z')| over the points of "
                                "both, where l is the loss without its ridge, to which G refers"}},
    .run = measure,
};
