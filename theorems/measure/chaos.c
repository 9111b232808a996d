#include "theorems/measure/chaos.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/supremum.h"

typedef struct {
    pb_gradients G;
    pb_supremum *sup;
    double *c;
    double m;
} blocks;

/* The signs of a group matter only through their sum. Both suprema are even, so one sign is fixed.
 */
static void draw_signs(blocks *b, pb_source *source)
{
    for (size_t k = 0; k < b->G.groups; k++) {
        const size_t copies = b->G.copies[k];
        if (copies == 1)
            b->c[k] = k == 0 ? 1 : pb_sign(source);
        else
            b->c[k] = 2 * (double)pb_binomial(source, copies, 0.5) - (double)copies;
    }
}

static void rademacher(void *context, pb_source *source, pb_interval *out)
{
    blocks *b = context;
    draw_signs(b, source);
    out[0] = pb_sup_norm(b->sup, b->c);
}

static void chaos(void *context, pb_source *source, pb_interval *out)
{
    blocks *b = context;
    draw_signs(b, source);
    out[0] = pb_times(1 / b->m, pb_sup_chaos(b->sup, b->c));
}

/* E |N| for a standard normal vector N in R^k. */
static double mean_normal_length(size_t k)
{
    return k == 0 ? 0 : M_SQRT2 * gsl_sf_poch((double)k / 2, 0.5);
}

/* The supremum is homogeneous, and a normal vector's length is independent of its direction. So
 * only the direction is drawn, which makes the variable bounded, and for one group constant. */
static void gaussian(void *context, pb_source *source, pb_interval *out)
{
    blocks *b = context;
    const size_t groups = b->G.groups;
    for (size_t k = 0; k < groups; k++)
        b->c[k] = groups == 1 ? 1 : pb_normal(source);
    const double length = pb_norm(b->c, groups);
    for (size_t k = 0; k < groups; k++)
        b->c[k] *= sqrt((double)b->G.copies[k]) / length;
    out[0] = pb_times(mean_normal_length(groups), pb_sup_norm(b->sup, b->c));
}

static pb_pair *pair_up(pb_lab *lab, const pb_model *model, const pb_sample *S)
{
    const size_t m = S->n / 2;
    pb_pair *pairs = pb_allocate(lab, m, sizeof *pairs);
    double Phi2 = 0;
    for (size_t i = 0; i < m; i++) {
        const pb_point *z = &S->z[i], *z2 = &S->z[i + m];
        pairs[i] = (pb_pair){i, i + m};
        Phi2 +=
            pow(fmax(1, fabs(model->task->pairing(z, z2).sign)) * model->task->phi->norm(z, z2), 2);
    }
    pb_put_interval(lab, "Phi",
                    pb_about(sqrt(Phi2), pb_rounding(sqrt(Phi2), (double)(m + 2 * S->d))));
    pb_put_exact(lab, "n", (double)S->n);
    pb_put_exact(lab, "m", (double)m);
    return pairs;
}

static void measure(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    const pb_sample S = pb_points(lab, "dataset");
    const double R = pb_get(lab, "R");
    const pb_constants k = pb_put_constants(lab, &model, pb_kappa_of(lab, &model, &S), R);
    const double M = k.L * R + k.b_prime, dimension = (double)pb_dimension(&model);
    pb_put_interval(lab, "M",
                    pb_about(M, pb_rounding(M, (16 + 2 * (double)S.d) * (1 + R * k.kappa))));
    pb_put_exact(lab, "d",
                 model.task->phi == &pb_outer_map ? (dimension + (double)S.d) / 2 : dimension);
    const pb_pair *pairs = pair_up(lab, &model, &S);
    pb_admit(lab);

    const double m = pb_get(lab, "m");
    blocks b = {.G = pb_gradients_of(lab, &model, &S, pairs, S.n / 2, R), .m = m};
    b.sup = pb_supremum_of(lab, &b.G);
    b.c = pb_vector(lab, b.G.groups);
    const double cost = pb_supremum_cost(b.sup), G2 = k.G * k.G;
    const pb_trial trials[] = {
        {rademacher, &b, cost, {pb_mean_of("Rad", 0, m * k.G)}},
        {chaos, &b, cost, {pb_mean_of("U", -G2 / 2, (m - 1) * G2 / 2)}},
        {gaussian,
         &b,
         cost,
         {pb_mean_of("Gauss", 0, mean_normal_length(b.G.groups) * sqrt(m) * k.G)}},
    };
    for (const pb_trial *trial = trials; trial < trials + PB_LENGTH(trials); trial++)
        if (pb_needs(lab, trial->outputs->name))
            pb_estimate(lab, trial);
}

const pb_measure pb_measure_chaos = {
    .name = "chaos",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 6, 24), PB_RADIUS_FIELD},
    .quantities = {PB_CONSTANTS,
                   {"n", "the size of S"},
                   {"m", "the number of blocks (z_i, z_{i+m}), floor(n/2)"},
                   {"d", "the dimension of w; for a metric, of the symmetric matrices"},
                   {"M", "L R + b_prime, with L taken on the ball"},
                   {"Phi", "the root of the sum of |phi|^2 over the blocks"},
                   {"Rad", "E sup_w |sum_i e_i g_i(w)|, for signs e_i and block gradients g_i"},
                   {"U", "the chaos (1/m) E sup_w sum_{i<j} e_i e_j <g_i(w), g_j(w)>"},
                   {"Gauss", "Rad with standard normals in place of the signs"}},
    .run = measure,
};
