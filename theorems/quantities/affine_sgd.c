#include "theorems/quantities/affine_sgd.h"

#include <math.h>

bool pb_is_affine(const pb_model *model)
{
    return model->g->quadratic && pb_dimension(model) == 1;
}

/* The means of a and b, and their covariances. */
typedef struct {
    double a, b;
    double aa, ab, bb;
} gradient_law;

/* West's update, in which nothing cancels. */
static gradient_law law_of(const pb_subject *subject, const pb_objective *F_S)
{
    const size_t n = F_S->S.n;
    gradient_law law = {0};
    double total = 0;
    for (size_t ij = 0; ij < n * n; ij++) {
        const pb_point *z = &F_S->S.z[ij / n], *z2 = &F_S->S.z[ij % n];
        const double mass = pb_pair_mass(F_S, ij / n, ij % n);
        if (mass <= 0)
            continue;
        double at_0, at_1;
        pb_subject_loss(subject, &at_0, &F_S->model, &(double){0}, z, z2);
        pb_subject_loss(subject, &at_1, &F_S->model, &(double){1}, z, z2);
        total += mass;
        const double share = mass / total, a = at_1 - at_0 - law.a, b = at_0 - law.b;
        law = (gradient_law){
            law.a + share * a, law.b + share * b, (1 - share) * (law.aa + share * a * a),
            (1 - share) * (law.ab + share * a * b), (1 - share) * (law.bb + share * b * b)};
    }
    return law;
}

pb_spread pb_affine_average(const pb_subject *subject, const pb_objective *F_S,
                            const pb_schedule *schedule, size_t T)
{
    const gradient_law law = law_of(subject, F_S);
    pb_spread w = {0}, sum = {0};
    double covariance = 0; /* of w and the sum */
    for (size_t t = 2; t <= T; t++) {
        const double eta = pb_step_size(schedule, t - 1), keep = 1 - eta * law.a,
                     weight = (double)t;
        const double noise = (law.aa * w.mean + 2 * law.ab) * w.mean + law.bb;
        w.variance = (keep * keep + eta * eta * law.aa) * w.variance + eta * eta * noise;
        w.mean = keep * w.mean - eta * law.b;
        covariance *= keep;
        sum.mean += weight * w.mean;
        sum.variance += weight * (2 * covariance + weight * w.variance);
        covariance += weight * w.variance;
    }
    const double total = (double)T * (double)(T + 1) / 2;
    return (pb_spread){sum.mean / total, fmax(sum.variance, 0) / (total * total)};
}
