#include "theorems/quantities/gradients.h"

#include <gsl/gsl_linalg.h>
#include <math.h>

#include "core/numeric/vector.h"

double pb_free_weights(const pb_model *model)
{
    const double dimension = (double)pb_dimension(model);
    return model->task->phi == &pb_outer_map ? (dimension + (double)model->d) / 2 : dimension;
}

void pb_require_moderate_ball(pb_lab *lab, pb_constants k, double R)
{
    if (k.L * R + k.b_prime > 1e50 || R > 1e50 || (R > 0 && R < 1e-50))
        pb_inapplicable(lab, "the ball is beyond double precision: M must be at most 1e50, and R "
                             "must be 0 or lie within 1e-50 and 1e50");
}

pb_constants pb_admit_ball(pb_lab *lab, const pb_model *model, const pb_sample *S, double R)
{
    const pb_constants k = pb_put_constants(lab, model, pb_kappa_of(lab, model, S), R);
    const double M = k.L * R + k.b_prime;
    const double operations = (16 + 2 * (double)S->d) * (1 + fmin(R * k.kappa, 750));
    pb_put_interval(lab, "M", pb_about(M, pb_rounding(M, operations)));
    pb_put_exact(lab, "d", pb_free_weights(model));
    pb_admit(lab);
    pb_require_moderate_ball(lab, k, R);
    return k;
}

static bool equal(const double *p, const double *q, size_t dimension)
{
    size_t a = 0;
    while (a < dimension && p[a] == q[a])
        a++;
    return a == dimension;
}

/* The group of the feature just written after the last group's, which may open a new one. */
static size_t join_group(pb_gradients *G, double offset)
{
    const size_t dimension = G->dimension;
    const double *p = G->features + G->groups * dimension;
    if (pb_norm(p, dimension) == 0)
        return PB_NO_GRADIENT;
    size_t k = 0;
    while (k < G->groups &&
           !(G->offset[k] == offset && equal(G->features + k * dimension, p, dimension)))
        k++;
    if (k == G->groups)
        G->offset[G->groups++] = offset;
    G->copies[k]++;
    return k;
}

/* QR with column pivoting: the columns of the triangle are the features' coordinates. */
static void reduce_to_span(pb_lab *lab, pb_gradients *G)
{
    const size_t groups = G->groups, dimension = G->dimension;
    const size_t most = groups < dimension ? groups : dimension;
    pb_spend(lab, 4 * (double)(dimension * groups * most));
    double *A = pb_vector(lab, dimension * groups);
    for (size_t k = 0; k < groups; k++)
        for (size_t a = 0; a < dimension; a++)
            A[a * groups + k] = G->features[k * dimension + a];
    gsl_matrix_view matrix = gsl_matrix_view_array(A, dimension, groups);
    gsl_vector_view tau = gsl_vector_view_array(pb_vector(lab, most), most);
    gsl_vector_view norms = gsl_vector_view_array(pb_vector(lab, groups), groups);
    G->pivot = pb_allocate(lab, groups, sizeof *G->pivot);
    gsl_permutation order = {groups, G->pivot};
    int parity = 0;
    gsl_linalg_QRPT_decomp(&matrix.matrix, &tau.vector, &order, &parity, &norms.vector);

    while (G->rank < most && fabs(A[G->rank * (groups + 1)]) > 1e-14 * fabs(A[0]))
        G->rank++;
    G->p = pb_vector(lab, groups * G->rank);
    for (size_t column = 0; column < groups; column++)
        for (size_t a = 0; a <= column && a < G->rank; a++)
            G->p[G->pivot[column] * G->rank + a] = A[a * groups + column];
}

pb_gradients pb_gradients_of(pb_lab *lab, const pb_model *model, const pb_sample *S,
                             const pb_pair *pairs, size_t count, double R)
{
    const size_t dimension = pb_dimension(model);
    pb_spend(lab, (double)count * ((double)count + 3 * (double)dimension));
    pb_gradients G = {.g = model->g, .R = R, .dimension = dimension};
    G.offset = pb_vector(lab, count);
    G.group = pb_allocate(lab, count, sizeof *G.group);
    G.copies = pb_allocate(lab, count, sizeof *G.copies);
    G.features = pb_vector(lab, count * dimension);
    for (size_t k = 0; k < count; k++) {
        const pb_point *z = &S->z[pairs[k].i], *z2 = &S->z[pairs[k].j];
        const pb_pairing pairing = model->task->pairing(z, z2);
        double *p = G.features + G.groups * dimension;
        pb_zero(p, dimension);
        if (pairing.active)
            model->task->phi->add(p, model->d, pairing.sign, z, z2);
        G.group[k] = join_group(&G, pairing.offset);
    }
    if (G.groups > 0)
        reduce_to_span(lab, &G);
    return G;
}
