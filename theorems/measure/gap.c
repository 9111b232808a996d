#include "theorems/measure/gap.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/sample_order.h"

typedef enum {
    LAST,
    AVERAGE
} output;

static const char *const output_names[] = {[LAST] = "w_{t+1}", [AVERAGE] = "average", NULL};

typedef struct {
    pb_learning run;
    pb_run_bounds bounds;
    double *average; /* NULL if A is the last iterate */
    double *on_S;    /* A(S), kept while A runs on a neighbour */
    pb_interval sum; /* of the gaps of the iterates so far */
} gaps;

/* clang-format off */
#define SGD_FIELDS(atoms, examples, steps) \
    PB_TASK_FIELD, PB_LOSS_FIELD, PB_RIDGE_FIELD, PB_POPULATION_FIELD(2, atoms), \
    PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 3, examples), \
    PB_SIZED_FIELD(PB_COUNT, "t", "the number of updates", 1, 2, steps), PB_STEPS_FIELD, \
    {.name = "output", .meaning = "A(S): the last iterate, or the step-weighted average", \
     .type = PB_WORD, .words = output_names}
#define GAP_QUANTITIES PB_RUN_QUANTITIES, {"gap", "E[F(A(S)) - F_S(A(S))]"}
/* clang-format on */

static gaps admit_gaps(pb_lab *lab, output A)
{
    gaps g = {.run = pb_learning_of(lab, pb_count(lab, "n"), pb_case_steps(lab->c))};
    const pb_model *model = &g.run.sgd.model;
    g.average = A == AVERAGE ? pb_vector(lab, pb_dimension(model)) : NULL;
    g.on_S = pb_vector(lab, pb_dimension(model));
    g.bounds = pb_put_run_bounds(lab, &g.run.sgd, g.run.kappa);
    pb_admit(lab);
    return g;
}

static const double *run_A(const gaps *g, pb_source *source)
{
    pb_learning_run(&g->run, g->average, source);
    return g->average ? g->average : g->run.last;
}

static double gap_cost(const gaps *g)
{
    return pb_true_risk_cost(&g->run) + pb_training_risk_cost(&g->run);
}

static void draw_gap(void *context, pb_source *source, pb_interval *out)
{
    gaps *g = context;
    pb_draw_sample(g->run.lab->subject, &g->run.sampler, source);
    const double *w = run_A(g, source);
    out[1] = pb_training_risk(&g->run, w);
    out[0] = pb_minus(pb_true_risk(&g->run, w), out[1]);
}

static pb_output mean_difference(const gaps *g, const char *name)
{
    return pb_mean_of(name, -g->bounds.B, g->bounds.B);
}

static void estimate_gap(gaps *g)
{
    pb_estimate(g->run.lab,
                &(pb_trial){draw_gap,
                            g,
                            pb_learning_cost(&g->run) + gap_cost(g),
                            {mean_difference(g, "gap"), pb_mean_of("EFS", 0, g->bounds.B)}});
}

/* Puts fresh examples at `count` positions, and runs A before and after with the same pairs. The
 * first result is left in on_S. */
static const double *run_replaced(gaps *g, const size_t *position, size_t count, pb_source *source)
{
    pb_sampler *sampler = &g->run.sampler;
    const uint64_t mark = pb_mark(source);
    pb_copy(g->on_S, run_A(g, source), pb_dimension(&g->run.sgd.model));
    for (size_t k = 0; k < count; k++)
        sampler->z[position[k]] = pb_draw_atom(&sampler->population, source);
    pb_rewind(source, mark);
    return run_A(g, source);
}

/* ---- the stability of the loss ---- */

static pb_interval loss_change(gaps *g, size_t replaced, pb_source *source)
{
    const pb_model *model = &g->run.sgd.model;
    pb_draw_sample(g->run.lab->subject, &g->run.sampler, source);
    const pb_pair pair = pb_draw_pair(source, &g->run.sgd.S);
    const pb_point z = g->run.sgd.S.z[pair.i], z2 = g->run.sgd.S.z[pair.j];
    const double *w = run_replaced(g, (const size_t[]){pair.i, pair.j}, replaced, source);
    const double R = fmax(pb_norm(w, pb_dimension(model)), pb_norm(g->on_S, pb_dimension(model)));
    return pb_about(pb_loss(model, w, &z, &z2) - pb_loss(model, g->on_S, &z, &z2),
                    2 * pb_loss_rounding(model, g->run.kappa, R));
}

static void replace_both(void *context, pb_source *source, pb_interval *out)
{
    out[0] = loss_change(context, 2, source);
}

static void replace_first(void *context, pb_source *source, pb_interval *out)
{
    out[0] = loss_change(context, 1, source);
}

static void measure_loss_stability(pb_lab *lab)
{
    gaps g = admit_gaps(lab, (output)pb_choice(lab, "output"));
    const double cost = 2 * pb_learning_cost(&g.run) + 2 * pb_step_cost(&g.run.sgd.model);
    estimate_gap(&g);
    pb_estimate(lab, &(pb_trial){replace_both, &g, cost, {mean_difference(&g, "eps")}});
    if (pb_needs(lab, "eps_i"))
        pb_estimate(lab, &(pb_trial){replace_first, &g, cost, {mean_difference(&g, "eps_i")}});
}

/* An identity is decided only by enumeration, so these cases stay small. */
const pb_measure pb_measure_loss_stability = {
    .name = "loss stability",
    .fields = {SGD_FIELDS(3, 0, 0)},
    .quantities = {GAP_QUANTITIES,
                   {"EFS", "E F_S(A(S))"},
                   {"eps", "the mean over i != j of E[f(A(S_ij); z_i, z_j) - f(A(S); z_i, z_j)], "
                           "where S_ij has z_i and z_j drawn afresh"},
                   {"eps_i", "the mean over i != j of E[f(A(S_i); z_i, z_j) - f(A(S); z_i, z_j)]"}},
    .run = measure_loss_stability,
};

/* ---- the stability of the argument ---- */

static void displacement(void *context, pb_source *source, pb_interval *out)
{
    gaps *g = context;
    const size_t dimension = pb_dimension(&g->run.sgd.model);
    pb_draw_sample(g->run.lab->subject, &g->run.sampler, source);
    const size_t i = pb_pick(source, g->run.sgd.S.n);
    const double r = pb_distance(run_replaced(g, &i, 1, source), g->on_S, dimension);
    out[0] = pb_squared(pb_about(r, pb_rounding(r, (double)dimension)));
}

static void measure_argument_stability(pb_lab *lab)
{
    gaps g = admit_gaps(lab, (output)pb_choice(lab, "output"));
    const pb_output eps2 = pb_mean_of("eps2", 0, 4 * g.bounds.R * g.bounds.R);
    estimate_gap(&g);
    pb_estimate(lab, &(pb_trial){displacement, &g, 2 * pb_learning_cost(&g.run), {eps2}});
}

const pb_measure pb_measure_argument_stability = {
    .name = "argument stability",
    .fields = {SGD_FIELDS(8, 6, 8), PB_GAMMA_FIELD},
    .quantities = {GAP_QUANTITIES,
                   {"EFS", "E F_S(A(S))"},
                   {"eps2", "(1/n) sum_i E |A(S) - A(S_i)|^2, where S_i has z_i drawn afresh"}},
    .run = measure_argument_stability,
};

/* ---- the gaps of the iterates ---- */

static pb_interval gap_at(const gaps *g, const double *w)
{
    return pb_minus(pb_true_risk(&g->run, w), pb_training_risk(&g->run, w));
}

static void add_gap(void *context, size_t t, const double *w, pb_pair pair)
{
    (void)pair;
    gaps *g = context;
    const pb_interval gap = gap_at(g, w), before = t > 1 ? g->sum : pb_about(0, 0);
    const double sum = before.value + gap.value;
    g->sum = pb_about(sum, before.rounding + gap.rounding + pb_rounding(sum, 1));
}

static void draw_iterate_gaps(void *context, pb_source *source, pb_interval *out)
{
    gaps *g = context;
    const double T = (double)g->run.sgd.updates;
    pb_draw_sample(g->run.lab->subject, &g->run.sampler, source);
    out[0] = gap_at(g, run_A(g, source));
    out[1] = pb_about(g->sum.value / T, g->sum.rounding / T);
}

static void measure_iterate_gaps(pb_lab *lab)
{
    gaps g = admit_gaps(lab, AVERAGE);
    g.run.sgd.observe = add_gap;
    g.run.sgd.context = &g;
    const double cost = pb_learning_cost(&g.run) + (double)(g.run.sgd.updates + 1) * gap_cost(&g);
    pb_estimate(lab, &(pb_trial){draw_iterate_gaps,
                                 &g,
                                 cost,
                                 {mean_difference(&g, "gap"), mean_difference(&g, "mean_gap")}});
}

const pb_measure pb_measure_iterate_gaps = {
    .name = "gaps of the iterates",
    .fields = {PB_TASK_FIELD, PB_LOSS_FIELD, PB_POPULATION_FIELD(2, 3),
               PB_SIZED_FIELD(PB_COUNT, "n", "the size of S", 2, 3, 0),
               PB_SIZED_FIELD(PB_COUNT, "T", "A(S) is the mean of w_1..w_T", 1, 2, 3),
               PB_CONSTANT_STEP_FIELD},
    .quantities = {GAP_QUANTITIES, {"mean_gap", "the mean over t <= T of E[F(w_t) - F_S(w_t)]"}},
    .run = measure_iterate_gaps,
};
