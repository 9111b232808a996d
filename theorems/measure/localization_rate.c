#include "theorems/measure/localization_rate.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/localizer.h"
#include "theorems/quantities/minimiser.h"
#include "theorems/quantities/population.h"

typedef struct {
    pb_population population;
    pb_minimiser F;
    pb_minimum best;
    pb_localizer *A;
    pb_point *z;
} ladder;

/* The stages take the rows in order, so the sample is drawn in order too. */
static void learn(void *context, pb_source *source, pb_interval *out)
{
    ladder *l = context;
    for (size_t i = 0; i < l->A->run.S.n; i++)
        l->z[i] = pb_draw_atom(&l->population, source);
    pb_localization_run(l->A->v, &l->A->run, source, l->A->work);
    out[0] = out[1] = pb_suboptimality(pb_objective_near(&l->F, l->A->v, 0), l->best.value);
}

/* Each stage adds the bound Q of lei.f4, and the squared distance from its centre to the point that
 * it is compared with: w* at first, and then the last minimiser, which lei.f2 puts within rho. */
static double explicit_bound(const pb_localization *run, double G, double norm, double delta)
{
    const size_t k = pb_stages(run->S.n);
    const double share = delta / (2 * (double)k), ln = log(2 / share);
    double bound = 0, rho = norm * norm;
    for (size_t i = 1; i <= k; i++) {
        const double n = (double)pb_stage_size(run->S.n, i), m = floor(n / 2);
        const double gamma = ldexp(run->gamma, -(int)i), c_n = ceil(log2(n / 2));
        const double Q = G * G * gamma *
                         (8 * M_E * (1 + 48 * M_SQRT2 * c_n) * (1 + ln) +
                          4 * sqrt(n) * ln / (3 * m) + sqrt(8 * n * ln / m));
        bound += Q + rho / (gamma * n);
        rho = 8 * pow(G * gamma * n, 2) * (1 + 2 * log(1 / share)) / (n + 1);
    }
    return bound + G * sqrt(rho);
}

static void climb_rung(pb_lab *lab, ladder *l, size_t n)
{
    const pb_model *model = &l->F.H.model;
    const double norm = pb_norm(l->best.w, pb_dimension(model)), delta = pb_get(lab, "delta");
    const double G = pb_get(lab, "G");
    l->z = pb_allocate(lab, n, sizeof *l->z);
    l->A = pb_localizer_for(lab, model, &(pb_sample){l->z, n, model->d});
    l->A->run.gamma = norm / sqrt((double)n);
    pb_estimate(
        lab,
        &(pb_trial){.run = learn,
                    .context = l,
                    .cost = 15 * (double)n + pb_localizer_cost(model, n) + pb_pass_cost(&l->F.H),
                    .outputs = {pb_normal_mean_of("excess"), pb_quantile_of("tail", delta)}});
    pb_rung(lab, "slope", (double)n, "excess");
    pb_put(lab, "bound",
           explicit_bound(&l->A->run, G, norm, delta) + l->best.value.hi - l->best.value.lo);
    /* Stage i moves w by at most G gamma_i n_i/2. */
    pb_put(lab, "B", pb_problem_constants(model, l->F.kappa, G * l->A->run.gamma * (double)n).B);
}

static void measure(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    ladder l = {.population = pb_population_of(lab, "population")};
    const double kappa = pb_kappa_of(lab, &model, &l.population.atoms);
    pb_put_constants(lab, &model, kappa, INFINITY);
    pb_admit(lab);
    if (pb_get(lab, "n") * pow(4, pb_get(lab, "rungs") - 1) > 5e6)
        pb_inapplicable(lab, "the last rung has more examples than the limit of 5e6");

    const pb_objective F = pb_population_objective(&model, &l.population);
    l.F = pb_minimiser_for(lab, &F, kappa);
    l.best = pb_minimum_of(lab, &F, kappa);
    if (pb_norm(l.best.w, pb_dimension(&model)) == 0)
        pb_inapplicable(lab, "w* is 0, and so is gamma");
    for (size_t rung = 0; rung < pb_count(lab, "rungs"); rung++)
        climb_rung(lab, &l, pb_count(lab, "n") << 2 * rung);
}

const pb_measure pb_measure_localization_rate = {
    .name = "rate of localization",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD,
               PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 2, 40, 0),
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S on the first rung", 3, 256, 0),
               PB_SIZED_FIELD(PB_COUNT, "rungs", "the number of sizes: n, 4n, 16n, ...", 2, 3, 0),
               PB_DELTA_FIELD},
    .quantities = {PB_CONSTANTS,
                   {"excess", "E F(v_k) - min F on the last rung"},
                   {"slope", "the slope of ln(E F(v_k) - min F) against ln n"},
                   {"tail", "the (1 - delta)-quantile of F(v_k) - min F on the last rung"},
                   {"bound",
                    "the sum over the last rung's stages of the bounds of lei.f2 and lei.f4"}},
    .run = measure,
};
