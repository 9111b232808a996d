#include "theorems/measure/chaos.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/borrowed.h"
#include "theorems/quantities/many_blocks.h"
#include "theorems/quantities/supremum.h"

typedef struct {
    pb_gradients G;
    pb_supremum *sup;
    double *c;
    double m, mean_length;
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

/* The suprema are even and homogeneous, and a normal vector's length is independent of its
 * direction. So only the direction is drawn, and given the mean length. That makes the variables
 * bounded, and for one group constant. */
static void draw_normals(blocks *b, pb_source *source)
{
    const size_t groups = b->G.groups;
    for (size_t k = 0; k < groups; k++)
        b->c[k] = groups == 1 ? 1 : pb_normal(source);
    const double length = pb_norm(b->c, groups);
    for (size_t k = 0; k < groups; k++)
        b->c[k] *= sqrt((double)b->G.copies[k]) * b->mean_length / length;
}

/* The coefficients are symmetric, so for the slopes E sup is half of E (sup - inf). */
static void gaussian(void *context, pb_source *source, pb_interval *out)
{
    blocks *b = context;
    draw_normals(b, source);
    out[0] = pb_sup_norm(b->sup, b->c);
    out[1] = pb_times(0.5, pb_swing_of_slopes(b->sup, b->c));
    out[2] = pb_norm_of_features(b->sup, b->c);
}

typedef struct {
    pb_many_blocks blocks;
    double *sign;
} borrowed_blocks;

static void signs_on_borrowed(void *context, pb_source *source, pb_interval *out)
{
    const borrowed_blocks *b = context;
    for (size_t k = 0; k < b->blocks.count; k++)
        b->sign[k] = pb_sign(source);
    const pb_signed_suprema sup = pb_suprema_of_many(&b->blocks, b->sign);
    out[0] = sup.norm;
    out[1] = pb_times(1 / (double)b->blocks.count, sup.chaos);
}

static void put_root(pb_lab *lab, const char *name, double sum, size_t operations)
{
    pb_put_interval(lab, name, pb_about(sqrt(sum), pb_rounding(sqrt(sum), (double)operations)));
}

static pb_pair *pair_up(pb_lab *lab, const pb_model *model, const pb_sample *S)
{
    const size_t m = S->n / 2;
    pb_pair *pairs = pb_allocate(lab, m, sizeof *pairs);
    double squares = 0, fourth_powers = 0;
    for (size_t i = 0; i < m; i++) {
        const pb_point *z = &S->z[i], *z2 = &S->z[i + m];
        const double length =
            fmax(1, fabs(model->task->pairing(z, z2).sign)) * model->task->phi->norm(z, z2);
        pairs[i] = (pb_pair){i, i + m};
        squares += pow(length, 2);
        fourth_powers += pow(length, 4);
    }
    put_root(lab, "Phi", squares, m + 2 * S->d);
    put_root(lab, "Phi_4", fourth_powers, m + 4 * S->d);
    pb_put_exact(lab, "n", (double)S->n);
    pb_put_exact(lab, "m", (double)m);
    return pairs;
}

static void measure(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    const pb_sample S = pb_points(lab, "dataset");
    const pb_pair *pairs = pair_up(lab, &model, &S);
    const double R = pb_get(lab, "R"), m = pb_get(lab, "m");
    const pb_constants k = pb_admit_ball(lab, &model, &S, R);
    const double G2 = k.G * k.G;
    const pb_output Rad = pb_mean_of("Rad", 0, m * k.G),
                    U = pb_mean_of("U", -G2 / 2, (m - 1) * G2 / 2);
    if (pb_case_lender(lab->c) && !pb_needs(lab, "Gauss") && !pb_needs(lab, "Gauss_psi") &&
        !pb_needs(lab, "Gauss_phi")) {
        borrowed_blocks many = {pb_many_blocks_of(lab, &model, &S, pairs, S.n / 2, R),
                                pb_vector(lab, S.n / 2)};
        pb_estimate_if_needed(lab,
                              &(pb_trial){signs_on_borrowed, &many, many.blocks.cost, {Rad, U}});
        return;
    }

    blocks b = {.G = pb_gradients_of(lab, &model, &S, pairs, S.n / 2, R), .m = m};
    b.sup = pb_supremum_of(lab, &b.G);
    b.c = pb_vector(lab, b.G.groups);
    b.mean_length = mean_normal_length(b.G.groups);
    const double cost = pb_supremum_cost(b.sup);
    const double total = b.mean_length * sqrt(m); /* bounds sum |c_k|, by Cauchy-Schwarz */
    const pb_trial trials[] = {{rademacher, &b, cost, {Rad}},
                               {chaos, &b, cost, {U}},
                               {gaussian,
                                &b,
                                1.5 * cost,
                                {pb_mean_of("Gauss", 0, total * k.G),
                                 pb_mean_of("Gauss_psi", 0, total * k.L_psi * R * k.kappa),
                                 pb_mean_of("Gauss_phi", 0, total * k.kappa)}}};
    for (const pb_trial *trial = trials; trial < trials + PB_LENGTH(trials); trial++)
        pb_estimate_if_needed(lab, trial);
}

const pb_measure pb_measure_chaos = {
    .name = "chaos",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 6, 24), PB_RADIUS_FIELD},
    .quantities = {PB_CONSTANTS,
                   {"n", "the size of S"},
                   {"m", "the number of blocks (z_i, z_{i+m}), floor(n/2)"},
                   PB_BALL_QUANTITIES,
                   {"Phi", "the root of the sum of |phi_i|^2 over the blocks (z_i, z_{i+m})"},
                   {"Rad", "E sup_w |sum_i e_i g_i(w)|, for signs e_i and block gradients g_i"},
                   {"U", "the chaos (1/m) E sup_w sum_{i<j} e_i e_j <g_i(w), g_j(w)>, for signs "
                         "e_i and block gradients g_i"},
                   {"Gauss", "E sup_w |sum_i c_i g_i(w)|, for normal c_i and block gradients g_i"},
                   {"Phi_4", "the root of the sum of |phi_i|^4 over the blocks (z_i, z_{i+m})"},
                   {"Gauss_psi", "E sup_w sum_i c_i psi'(<w, phi_i>), for standard normals c_i"},
                   {"Gauss_phi",
                    "E |sum_i c_i phi_i| over the blocks with a gradient, for normal c_i"}},
    .run = measure,
};
