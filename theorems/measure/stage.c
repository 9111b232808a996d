#include "theorems/measure/stage.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/measure/gap_certificate.h"

void pb_count_gradients(void *localizer, double *gradient, const double *w, const pb_point *z,
                        const pb_point *z2)
{
    pb_localizer *A = localizer;
    A->gradients++;
    pb_subject_loss(A->subject, gradient, &A->run.model, w, z, z2);
}

pb_localizer *pb_localizer_for(pb_lab *lab, const pb_model *model, const pb_sample *S)
{
    pb_localizer *A = pb_allocate(lab, 1, sizeof *A);
    A->run =
        (pb_localization){*model, *S, .draw = lab->subject->draw,
                          .gradient = lab->subject->loss ? pb_count_gradients : NULL, .context = A};
    A->subject = lab->subject;
    A->v = pb_vector(lab, pb_dimension(model));
    A->work = pb_vector(lab, 3 * pb_dimension(model));
    return A;
}

double pb_localizer_cost(const pb_model *model, size_t n)
{
    return (double)n * (pb_step_cost(model) + 3 * (double)pb_dimension(model));
}

/* Adds the proximal term to a risk, puts the constants and checks the hypotheses. Returns kappa. */
static double admit_stage(pb_lab *lab, pb_objective *H, size_t n)
{
    const size_t dimension = pb_dimension(&H->model);
    H->lambda = 2 / (pb_get(lab, "gamma") * (double)n);
    H->centre = pb_numbers(lab, "w") ? pb_numbers(lab, "w") : pb_vector(lab, dimension);
    const double kappa = pb_kappa_of(lab, &H->model, &H->S);
    pb_put_constants(lab, &H->model, kappa, INFINITY);
    pb_put(lab, "centre", pb_norm(H->centre, dimension));
    pb_admit(lab);
    return kappa;
}

/* clang-format off */
#define STAGE_FIELDS \
    PB_STAGE_GAMMA_FIELD("the stage's gamma_i", 4), \
    PB_WEIGHTS_FIELD("w", "the centre v_{i-1} (0 if left out)", true)
#define STAGE_CONSTANTS PB_CONSTANTS, {"centre", "|w|"}
/* clang-format on */

/* ---- accuracy ---- */

typedef struct {
    pb_localizer *A;
    const double *centre;
    pb_minimum minimum;
    double rounding; /* of the stage's result */
} accuracy;

static void run_stage(void *context, pb_source *source, pb_interval *out)
{
    const accuracy *a = context;
    const size_t dimension = pb_dimension(&a->A->run.model);
    pb_copy(a->A->v, a->centre, dimension);
    pb_stage_run(a->A->v, &a->A->run, source, a->A->work);
    const double miss = pb_distance(a->A->v, a->minimum.w, dimension), error = a->minimum.distance;
    out[0] = pb_squared(pb_between(miss, fmax(miss - error, 0), miss + error, a->rounding));
}

static void measure_accuracy(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    const pb_sample S = pb_points(lab, "dataset");
    pb_objective H = pb_sample_objective(&model, &S);
    pb_put_exact(lab, "n", (double)S.n);
    const double kappa = admit_stage(lab, &H, S.n);
    /* The iterates stay within G/lambda of the centre. */
    const double R = pb_get(lab, "centre") + pb_get(lab, "G") / H.lambda;
    accuracy a = {pb_localizer_for(lab, &model, &S), H.centre, pb_minimum_of(lab, &H, kappa),
                  2 * (double)S.n * pb_step_rounding(&model, kappa, R, 1 / H.lambda)};
    a.A->run.gamma = pb_get(lab, "gamma");
    pb_estimate(lab, &(pb_trial){.run = run_stage,
                                 .context = &a,
                                 .cost = 60 + pb_localizer_cost(&model, S.n),
                                 .outputs = {pb_quantile_of("miss2", pb_get(lab, "delta"))}});
}

const pb_measure pb_measure_stage_accuracy = {
    .name = "accuracy of a stage",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD,
               PB_SIZED_FIELD(PB_POINTS, "dataset", "the stage's sample", 2, 3, 24), STAGE_FIELDS,
               PB_DELTA_FIELD},
    .quantities = {STAGE_CONSTANTS,
                   {"n", "the size of the sample"},
                   {"miss2", "the (1 - delta)-quantile of |v - argmin H|^2, for the stage's result "
                             "v and H = F_S + |. - w|^2/(gamma n)"}},
    .run = measure_accuracy,
};

/* ---- the risk of the exact minimiser ---- */

typedef struct {
    pb_minimiser on_population, on_S;
    pb_interval minimum; /* on the population */
    size_t n, *counts;
} generalization;

static void minimise_sample(void *context, pb_source *source, pb_interval *out)
{
    generalization *g = context;
    const pb_objective *H = &g->on_population.H;
    pb_counts(source, g->counts, g->n, H->mass, H->S.n);
    pb_minimiser_set_counts(&g->on_S, g->counts);
    const pb_minimum v = pb_minimise(&g->on_S);
    out[0] = pb_suboptimality(pb_objective_near(&g->on_population, v.w, v.distance), g->minimum);
}

static generalization generalization_of(pb_lab *lab)
{
    const pb_model model = pb_model_of(lab);
    const pb_population population = pb_population_of(lab, "population");
    const size_t n = pb_count(lab, "n");
    pb_objective H = pb_population_objective(&model, &population);
    const double kappa = admit_stage(lab, &H, n);
    generalization g = {pb_minimiser_for(lab, &H, kappa), pb_minimiser_for(lab, &H, kappa),
                        pb_minimum_of(lab, &H, kappa).value, n,
                        pb_allocate(lab, H.S.n, sizeof(size_t))};
    pb_put_interval(lab, "at_centre",
                    pb_suboptimality(pb_objective_near(&g.on_population, H.centre, 0), g.minimum));
    return g;
}

static void estimate_excess(pb_lab *lab, generalization *g, pb_output excess)
{
    const double cost = g->on_S.cost + pb_pass_cost(&g->on_S.H) + 150 * (double)g->on_S.H.S.n;
    pb_estimate(lab, &(pb_trial){minimise_sample, g, cost, {excess}});
}

static void measure_risk(pb_lab *lab)
{
    generalization g = generalization_of(lab);
    /* At the sample's minimiser |grad H| <= 2G, so H is within (2G)^2/(2 lambda) of its minimum. */
    const double G = pb_get(lab, "G");
    estimate_excess(lab, &g, pb_mean_of("excess", 0, 2 * G * G / g.on_S.H.lambda));

    for (size_t a = 0; a < g.on_S.H.S.n; a++)
        g.counts[a] = (a + 2) % 4;
    pb_minimiser_set_counts(&g.on_S, g.counts);
    const pb_interval on_population = pb_certificate_shortfall(lab, &g.on_population),
                      on_S = pb_certificate_shortfall(lab, &g.on_S);
    pb_put_interval(lab, "overclaim",
                    pb_about(fmax(on_population.value, on_S.value),
                             fmax(on_population.rounding, on_S.rounding)));
}

static void measure_tail(pb_lab *lab)
{
    generalization g = generalization_of(lab);
    pb_put_exact(lab, "m", floor((double)g.n / 2));
    pb_put_exact(lab, "c_n", ceil(log2((double)g.n / 2)));
    estimate_excess(lab, &g, pb_quantile_of("excess", pb_get(lab, "delta")));
}

/* clang-format off */
#define RISK_FIELDS \
    PB_TASK_FIELD, PB_LOSS_FIELD, \
    PB_SIZED_FIELD(PB_POPULATION, "population", "the law of an example", 2, 3, 8), \
    PB_SIZED_FIELD(PB_COUNT, "n", "the size of the stage's sample", 2, 4, 16), STAGE_FIELDS
#define H_AND_V "where H = F + |. - w|^2/(gamma n) and v minimises H with F_S for F"
#define AT_CENTRE {"at_centre", "H(w) - min H, where H = F + |. - w|^2/(gamma n)"}
/* clang-format on */

const pb_measure pb_measure_stage_risk = {
    .name = "risk of a stage",
    .fields = {RISK_FIELDS},
    .quantities = {STAGE_CONSTANTS,
                   AT_CENTRE,
                   {"excess", "E H(v) - min H, " H_AND_V},
                   {"overclaim",
                    "how far the solver's interval for a minimum contradicts the definition"}},
    .run = measure_risk,
};

const pb_measure pb_measure_stage_tail = {
    .name = "tail of a stage's risk",
    .fields = {RISK_FIELDS, PB_DELTA_FIELD},
    .quantities = {STAGE_CONSTANTS,
                   AT_CENTRE,
                   {"m", "floor(n/2)"},
                   {"c_n", "ceil(log2(n/2))"},
                   {"excess", "the (1 - delta)-quantile of H(v) - min H, " H_AND_V}},
    .run = measure_tail,
};
