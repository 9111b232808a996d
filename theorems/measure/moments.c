#include "theorems/measure/moments.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/inputs.h"

#define FAR_TAILS 1e-30 /* see pb_binomial */
#define GRID_RATIO 1.005

pb_interval pb_moment_term(pb_interval x, double p, double largest)
{
    const double value = pow(fabs(x.value), p), most = pow(fabs(x.value) + x.rounding, p);
    return pb_between(value, value, value + FAR_TAILS * pow(largest, p),
                      most - value + pb_rounding(most, p));
}

/* ---- a weakly dependent sum ---- */

typedef struct {
    size_t n;
    double prob, a, b, c, p, largest;
} dependent_sum;

static void sum_of_terms(void *context, pb_source *source, pb_interval *out)
{
    const dependent_sum *h = context;
    const double n = (double)h->n, heads = (double)pb_binomial(source, h->n, h->prob);
    const double sum = heads - n * h->prob,
                 squares = heads * pow(1 - h->prob, 2) + (n - heads) * pow(h->prob, 2);
    const double total = h->a * sum + h->b * (sum * sum - squares) + n * h->c;
    out[0] = pb_moment_term(pb_about(total, pb_rounding(h->largest, 16)), h->p, h->largest);
}

static void measure_dependent_sum(pb_lab *lab)
{
    dependent_sum h = {pb_count(lab, "n"), pb_get(lab, "prob"), pb_get(lab, "a"),
                       pb_get(lab, "b"),   pb_get(lab, "c"),    .p = pb_get(lab, "p")};
    /* |z_i| <= z_max, and a change of z_j moves it by 1. */
    const double n = (double)h.n, z_max = fmax(h.prob, 1 - h.prob);
    const double M = fabs(h.a) * z_max + fabs(h.c), beta = fabs(h.b) * z_max;
    h.largest = n * (M + n * beta);
    pb_put(lab, "M", M);
    pb_put(lab, "beta", beta);
    pb_put(lab, "largest", h.largest);
    pb_admit(lab);

    const pb_output moment = pb_mean_of("moment", 0, pow(h.largest, h.p));
    pb_estimate(lab, &(pb_trial){sum_of_terms, &h, 250, {moment}});
}

const pb_measure pb_measure_dependent_sum = {
    .name = "dependent sum",
    .fields = {PB_SIZED_FIELD(PB_COUNT, "n", "the number of terms", 1, 8, 500),
               PB_ORDER_FIELD,
               {.name = "prob",
                .meaning = "z_i is 1 - prob with this probability, and else -prob",
                .type = PB_REAL,
                .domain = PB_PROBABILITY,
                .from = 0.02,
                .to = 0.98},
               {.name = "a",
                .meaning = "in h_i = z_i (a + b sum_{j != i} z_j) + c",
                .type = PB_REAL,
                .from = -1,
                .to = 1},
               PB_COEFFICIENT_FIELD("b",
                                    "the weight in h_i of the other variables (0 if left out)"),
               PB_COEFFICIENT_FIELD("c", "the mean of h_i (0 if left out)")},
    .quantities = {{"M", "the largest |E[h_i | z_i]|"},
                   {"beta", "the most that a change of z_j, j != i, moves h_i"},
                   {"largest", "a bound on |sum_i h_i|"},
                   {"moment", "E |sum_i h_i|^p"}},
    .run = measure_dependent_sum,
};

/* ---- from moments to tails ---- */

typedef struct {
    const double *x;
    double *probability;
    size_t atoms;
    double largest; /* |x|, over the atoms that can occur */
} finite_law;

static finite_law finite_law_of(pb_lab *lab)
{
    finite_law law = {pb_numbers(lab, "x"), .atoms = pb_length(lab, "x")};
    law.probability = pb_vector(lab, law.atoms);
    double total = 0;
    for (size_t k = 0; k < law.atoms; k++)
        total += law.probability[k] = pow(pb_get(lab, "odds"), (double)k);
    pb_scale(law.probability, 1 / total, law.atoms);
    for (size_t k = 0; k < law.atoms && law.probability[k] > 0; k++)
        law.largest = fmax(law.largest, fabs(law.x[k]));
    return law;
}

/* |X|_p/largest, which cannot overflow. */
static double relative_norm(const finite_law *law, double p)
{
    double moment = 0;
    for (size_t k = 0; k < law->atoms && law->probability[k] > 0; k++)
        moment += law->probability[k] * pow(fabs(law->x[k]) / law->largest, p);
    return pow(moment, 1 / p);
}

/* A c with |X|_p <= c (share sqrt(p) + (1 - share) p) for every real p >= 2. Both sides grow with
 * p, so between two grid points the left is taken at the later and the right at the earlier. The
 * grid ends where the right side passes the largest |x|. */
static double growth_constant(pb_lab *lab, const finite_law *law, double share)
{
    double c = 0, p = 2, shape = share * sqrt(p) + (1 - share) * p;
    while (law->largest > 0 && c * shape < 1) {
        pb_spend(lab, 30 * (double)(law->atoms + 1));
        p *= GRID_RATIO;
        c = fmax(c, relative_norm(law, p) / shape);
        shape = share * sqrt(p) + (1 - share) * p;
    }
    return c * law->largest;
}

static void draw_magnitude(void *context, pb_source *source, pb_interval *out)
{
    const finite_law *law = context;
    out[0] = pb_about(fabs(law->x[pb_pick_weighted(source, law->probability, law->atoms)]), 0);
}

static void measure_moment_growth(pb_lab *lab)
{
    finite_law law = finite_law_of(lab);
    const double share = pb_get(lab, "share"), c = growth_constant(lab, &law, share);
    pb_put(lab, "a", share * c);
    pb_put(lab, "b", (1 - share) * c);
    pb_put_exact(lab, "largest", law.largest);
    pb_admit(lab);

    const pb_output quantile = pb_quantile_of("X", pb_get(lab, "delta"));
    pb_estimate(lab, &(pb_trial){draw_magnitude, &law, 20 + 2 * (double)law.atoms, {quantile}});
}

const pb_measure pb_measure_moment_growth = {
    .name = "moment growth",
    .fields = {{.name = "x",
                .meaning = "the values of X",
                .type = PB_VECTOR,
                .least = 1,
                .most = 3,
                .large = 12,
                .from = -1,
                .to = 1},
               {.name = "odds",
                .meaning = "the probability of each value over that of the one before",
                .type = PB_REAL,
                .domain = PB_PROBABILITY,
                .from = 0.01,
                .to = 0.99},
               {.name = "share",
                .meaning = "a/(a + b) (0 if left out)",
                .type = PB_REAL,
                .domain = PB_PROBABILITY,
                .optional = true,
                .from = 0.1,
                .to = 0.99},
               PB_SMALL_DELTA_FIELD},
    .quantities = {{"a", "a in |X|_p <= a sqrt(p) + b p for every real p >= 2, within 0.5% of the "
                         "least with the given a/(a + b)"},
                   {"b", "b in |X|_p <= a sqrt(p) + b p for every real p >= 2, within 0.5% of the "
                         "least with the given a/(a + b)"},
                   {"largest", "the largest |X|"},
                   {"X", "the (1 - delta)-quantile of |X|"}},
    .run = measure_moment_growth,
};
