#include "theorems/measure/deviation.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/atom_pairs.h"
#include "theorems/quantities/population.h"
#include "theorems/quantities/supremum.h"

#define COST_OF_A_COUNT 120

typedef struct {
    pb_atom_pairs pairs;
    pb_supremum *sup;
    size_t n;
    double G;
    double *c; /* [groups] */
} samples;

static samples samples_of(pb_lab *lab, const pb_population *population, size_t n)
{
    const pb_model model = pb_model_of(lab);
    const double R = pb_get(lab, "R");
    samples s = {.n = n, .G = pb_admit_ball(lab, &model, &population->atoms, R).G};
    s.pairs = pb_atom_pairs_of(lab, &model, population, R);
    s.sup = pb_supremum_of(lab, &s.pairs.G);
    s.c = pb_vector(lab, s.pairs.G.groups);
    return s;
}

/* sup_w |grad F_S(w) - sum_k weight_k g_k(w)|, for the sample S with these counts. */
static pb_interval distance_from(samples *s, const size_t *counts, const double *weight)
{
    pb_weigh_sample(s->c, &s->pairs, counts, s->n);
    pb_axpy(s->c, -1, weight, s->pairs.G.groups);
    pb_interval distance = pb_sup_norm(s->sup, s->c);
    distance.rounding += s->pairs.error * s->G;
    return distance;
}

/* ---- over random samples ---- */

/* The m blocks of S are independent pairs. Each, with its sign, is of one kind: 2k or 2k + 1 if it
 * is of group k, and the last if it has no gradient. */
typedef struct {
    samples s;
    size_t m, kinds;
    double *kind_probability;
    size_t *counts; /* of the atoms, or of the kinds */
} draws;

static draws draws_of(pb_lab *lab, const pb_population *population, size_t n)
{
    draws d = {.s = samples_of(lab, population, n), .m = n / 2};
    const pb_atom_pairs *pairs = &d.s.pairs;
    const size_t atoms = population->atoms.n;
    d.kinds = 2 * pairs->G.groups + 1;
    d.kind_probability = pb_vector(lab, d.kinds);
    d.counts = pb_allocate(lab, d.kinds + atoms, sizeof *d.counts);
    for (size_t kind = 0; kind + 1 < d.kinds; kind++)
        d.kind_probability[kind] = pairs->weight[kind / 2] / 2;
    for (size_t k = 0; k < atoms * atoms; k++)
        if (pairs->G.group[k] == PB_NO_GRADIENT)
            d.kind_probability[d.kinds - 1] += pb_atom_probability(population, k / atoms) *
                                               pb_atom_probability(population, k % atoms);
    return d;
}

static void deviation(void *context, pb_source *source, pb_interval *out)
{
    draws *d = context;
    const pb_population *population = &d->s.pairs.population;
    pb_counts(source, d->counts, d->s.n, population->probability, population->atoms.n);
    out[0] = distance_from(&d->s, d->counts, d->s.pairs.weight);
}

static void draw_signed_blocks(draws *d, pb_source *source)
{
    pb_counts(source, d->counts, d->m, d->kind_probability, d->kinds);
    for (size_t k = 0; k < d->s.pairs.G.groups; k++) {
        const size_t plus = d->counts[2 * k], minus = d->counts[2 * k + 1];
        d->s.c[k] = (double)plus - (double)minus;
        d->s.pairs.G.copies[k] = plus + minus;
    }
}

static void rademacher(void *context, pb_source *source, pb_interval *out)
{
    draws *d = context;
    draw_signed_blocks(d, source);
    out[0] = pb_sup_norm(d->s.sup, d->s.c);
}

static void chaos(void *context, pb_source *source, pb_interval *out)
{
    draws *d = context;
    draw_signed_blocks(d, source);
    out[0] = pb_times(1 / (double)d->m, pb_sup_chaos(d->s.sup, d->s.c));
}

static void measure_random(pb_lab *lab)
{
    const pb_population population = pb_population_of(lab, "population");
    const double m = floor(pb_get(lab, "n") / 2), atoms = (double)population.atoms.n;
    pb_put_exact(lab, "m", m);
    draws d = draws_of(lab, &population, pb_count(lab, "n"));

    const double G = d.s.G, kinds = (double)d.kinds, supremum = pb_supremum_cost(d.s.sup);
    const double of_sample = supremum + atoms * (COST_OF_A_COUNT + 3 * atoms),
                 of_blocks = supremum + kinds * (COST_OF_A_COUNT + kinds);
    if (pb_numbers(lab, "delta"))
        pb_estimate(
            lab,
            &(pb_trial){deviation, &d, of_sample, {pb_quantile_of("Dev", pb_get(lab, "delta"))}});
    const pb_trial means[] = {
        {deviation, &d, of_sample, {pb_mean_of("E_Dev", 0, 2 * G)}},
        {rademacher, &d, of_blocks, {pb_mean_of("E_Rad", 0, m * G)}},
        {chaos, &d, of_blocks, {pb_mean_of("E_U", -G * G / 2, (m - 1) * G * G / 2)}}};
    for (const pb_trial *trial = means; trial < means + PB_LENGTH(means); trial++)
        pb_estimate_if_needed(lab, trial);
}

/* clang-format off */
#define POPULATION(most, large) \
    PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 2, most, large)
#define MEANS \
    PB_CONSTANTS, PB_BALL_QUANTITIES, \
    {"m", "the number of blocks (z_i, z_{i+m}), floor(n/2)"}, \
    {"E_Dev", "the mean over S of sup_w |grad F(w) - grad F_S(w)|"}, \
    {"E_Rad", "E sup_w |sum_i e_i g_i(w)|, over S and signs e_i, for block gradients g_i"}, \
    {"E_U", "the chaos (1/m) E sup_w sum_{i<j} e_i e_j <g_i(w), g_j(w)>, over S and signs e_i, " \
            "for block gradients g_i"}
/* clang-format on */

const pb_measure pb_measure_mean_deviation = {
    .name = "mean deviation",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, POPULATION(3, 4),
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 4, 9), PB_RADIUS_FIELD},
    .quantities = {MEANS},
    .run = measure_random,
};

const pb_measure pb_measure_deviation = {
    .name = "deviation",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, POPULATION(3, 5),
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 5, 256), PB_RADIUS_FIELD,
               PB_LARGE_DELTA_FIELD},
    .quantities = {MEANS, {"Dev", "the (1 - delta)-quantile of sup_w |grad F(w) - grad F_S(w)|"}},
    .run = measure_random,
};

/* ---- on two neighbours ---- */

/* The points of S, then the one that S' has instead of point i, then the population's atoms. Only
 * the last have any probability. */
static pb_population gather(pb_lab *lab, const pb_sample *S, size_t i)
{
    const pb_population law = pb_population_of(lab, "population");
    const size_t n = S->n, atoms = n + 1 + law.atoms.n;
    pb_point *z = pb_allocate(lab, atoms, sizeof *z);
    double *probability = pb_vector(lab, atoms);
    for (size_t a = 0; a < n; a++)
        z[a] = S->z[a];
    z[n] = pb_points(lab, "dataset2").z[i];
    for (size_t a = 0; a < law.atoms.n; a++) {
        z[n + 1 + a] = law.atoms.z[a];
        probability[n + 1 + a] = pb_atom_probability(&law, a);
    }
    return (pb_population){{z, atoms, S->d}, probability};
}

static void measure_neighbours(pb_lab *lab)
{
    const pb_sample S = pb_points(lab, "dataset");
    /* If they do not differ at all, any position will do. */
    const size_t i =
        pb_entry_difference(pb_case_find(lab->c, "dataset"), pb_case_find(lab->c, "dataset2"), 0) %
        S.n;
    const pb_population all = gather(lab, &S, i);
    pb_put_exact(lab, "n", (double)S.n);
    pb_put_exact(lab, "quadratic", pb_model_of(lab).g->quadratic);
    samples s = samples_of(lab, &all, S.n);
    pb_spend(lab, 3 * pb_supremum_cost(s.sup));

    size_t *counts = pb_allocate(lab, all.atoms.n, sizeof *counts);
    double *weight_in_S = pb_vector(lab, s.pairs.G.groups);
    for (size_t a = 0; a < S.n; a++)
        counts[a] = 1;
    pb_weigh_sample(weight_in_S, &s.pairs, counts, S.n);
    pb_put_interval(lab, "Dev", distance_from(&s, counts, s.pairs.weight));
    counts[i] = 0;
    counts[S.n] = 1;
    pb_put_interval(lab, "Dev2", distance_from(&s, counts, s.pairs.weight));
    pb_put_interval(lab, "change", distance_from(&s, counts, weight_in_S));
}

const pb_measure pb_measure_deviation_change = {
    .name = "change of deviation",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 4, 8),
               {.name = "dataset2",
                .meaning = "S', which differs from S in one point",
                .type = PB_NEIGHBOUR},
               POPULATION(2, 3),
               PB_RADIUS_FIELD},
    .quantities = {PB_CONSTANTS,
                   PB_BALL_QUANTITIES,
                   {"n", "the size of S"},
                   {"quadratic", "1 if the loss is quadratic, so that the suprema are exact"},
                   {"Dev", "sup_w |grad F(w) - grad F_S(w)|"},
                   {"Dev2", "sup_w |grad F(w) - grad F_S'(w)|"},
                   {"change", "sup_w |grad F_S(w) - grad F_S'(w)|"}},
    .run = measure_neighbours,
};
