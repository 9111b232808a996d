#include "theorems/language/run/natives.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/instances/cos.h"
#include "theorems/quantities/affine_sgd.h"
#include "theorems/quantities/gradients.h"
#include "theorems/quantities/kept.h"
#include "theorems/quantities/risk.h"
#include "theorems/quantities/run_bounds.h"
#include "theorems/reference/buffer_law.h"
#include "theorems/reference/gap_certificate.h"
#include "theorems/registry.h"

enum {
    FEW_ROWS = 128 /* whose pairs are soon summed */
};

static void give(pb_native_call *call, const double *result, size_t length)
{
    pb_copy(call->result, result, call->length = length);
}

static void *work_space(pb_examples *ex, size_t bytes)
{
    if (bytes > ex->room)
        ex->work = pb_allocate(ex->lab, ex->room = 2 * bytes, 1);
    return ex->work;
}

/* One minimiser serves every objective of the case. Only a test problem counts as strongly
 * convex without a ridge. */
static pb_minimiser *minimiser_for(pb_examples *ex, const pb_objective *H)
{
    pb_minimiser *minimiser = &ex->minimiser;
    if (!minimiser->w) {
        const pb_objective on_all = {ex->model, .S = ex->points};
        *minimiser = pb_minimiser_for(ex->lab, &on_all, ex->constants.kappa);
        minimiser->curvature *= pb_problem_named(ex->model.task->name) != NULL;
    }
    minimiser->work = work_space(ex, pb_erm_room(H) * sizeof(double));
    minimiser->H = *H;
    return minimiser;
}

/* A witness of `prove` lists its minimisers. One will do where the gradient is 0, up to rounding.
 */
static void listed_argmin(pb_native_call *call, const pb_objective *H)
{
    pb_examples *ex = call->examples;
    const size_t d = ex->dimension;
    double *gradient = work_space(ex, (2 * d + pb_risk_room(H)) * sizeof *gradient),
           *gap = gradient + d, steepest = 0;
    for (const pb_planes *loss = ex->worst->loss; loss < ex->worst->loss + ex->worst->losses;
         loss++)
        for (size_t k = 0; k < loss->planes; k++)
            steepest = fmax(steepest, pb_norm(loss->plane + k * (1 + d) + 1, d));
    for (const double *w = ex->worst->minimiser;
         w < ex->worst->minimiser + ex->worst->minimisers * d; w += d) {
        pb_copy(gap, w, d);
        pb_axpy(gap, -1, H->centre, H->centre ? d : 0);
        const double least = pb_risk_of(NULL, H, w, gap + d) + H->lambda / 2 * pb_dot(gap, gap, d);
        pb_risk_of(gradient, H, w, gap + d);
        pb_axpy(gradient, H->lambda, gap, d);
        if (pb_norm(gradient, d) <= 1e-12 * (steepest + H->model.sigma * pb_norm(w, d))) {
            give(call, w, d);
            call->minimum = pb_between(least, least, least, 0);
            return;
        }
    }
    call->inapplicable = "none of the minimisers that the file lists is this one";
}

void pb_native_argmin(pb_native_call *call)
{
    pb_examples *ex = call->examples;
    pb_objective H = call->argument[0].H;
    H.lambda = call->argument[1].number;
    H.centre = call->argument[2].list;
    call->work = pb_minimiser_cost(&H);
    if (!ex->model.g->convex || !(H.lambda >= 0) ||
        (H.centre && call->argument[2].length != ex->dimension))
        call->inapplicable = "argmin needs a convex loss, a lambda >= 0, and a centre as long as w";
    else if (ex->worst)
        listed_argmin(call, &H);
    else if (ex->model.sigma + H.lambda == 0 &&
             (!pb_problem_named(ex->model.task->name) || minimiser_for(ex, &H)->curvature == 0))
        call->inapplicable = "argmin needs a ridge above 0";
    if (call->inapplicable || ex->worst || call->work > call->most_work)
        return;
    const pb_minimum minimum = pb_minimise(minimiser_for(ex, &H));
    give(call, minimum.w, ex->dimension);
    call->radius = minimum.distance;
    call->minimum = minimum.value;
}

/* On the population, and on a sample with uneven counts of its atoms. */
static void argmin_overclaim(pb_native_call *call)
{
    pb_examples *ex = call->examples;
    pb_native_argmin(call);
    double worst = 0;
    for (int on_sample = 0; on_sample < 2 && !call->inapplicable && call->work <= call->most_work;
         on_sample++) {
        pb_minimiser *minimiser = &ex->minimiser;
        if (on_sample) {
            for (size_t a = 0; a < minimiser->H.S.n; a++)
                minimiser->mass[a] = (double)((a + 2) % 4);
            minimiser->H.mass = minimiser->mass;
            minimiser->H.independent = false;
        }
        const pb_interval shortfall = pb_certificate_shortfall(ex->lab, minimiser);
        worst = fmax(worst, shortfall.value - shortfall.rounding);
    }
    give(call, &worst, 1);
    call->radius = 0;
}

static void strong_convexity(pb_native_call *call)
{
    pb_examples *ex = call->examples;
    give(call, &(double){ex->model.sigma + minimiser_for(ex, &call->argument[0].H)->curvature}, 1);
}

/* On the sample and the gamma of the call; NULL if it is not to run. */
static const pb_localizer *localizer_for(pb_native_call *call)
{
    pb_examples *ex = call->examples;
    const pb_sample *S = &call->argument[0].H.S;
    call->work = pb_localizer_cost(&ex->model, S->n);
    if (call->inapplicable || call->work > call->most_work)
        return NULL;
    ex->localizer = ex->localizer ? ex->localizer : pb_localizer_for(ex->lab, &ex->model, S);
    ex->localizer->run.S = *S;
    ex->localizer->run.gamma = call->argument[1].number;
    call->length = ex->dimension;
    return ex->localizer;
}

static void stage(pb_native_call *call)
{
    if (call->argument[0].H.S.n < 2 || call->argument[2].length != call->examples->dimension)
        call->inapplicable = "a stage needs two examples, and a centre as long as w";
    const pb_localizer *A = localizer_for(call);
    if (!A)
        return;
    pb_copy(call->result, call->argument[2].list, call->length);
    pb_stage_run(call->result, &A->run, call->source, A->work);
}

static void localize(pb_native_call *call)
{
    const pb_localizer *A = localizer_for(call);
    if (A)
        pb_localization_run(call->result, &A->run, call->source, A->work);
}

static void buffer(pb_native_call *call)
{
    pb_lab *lab = call->examples->lab;
    const double s = call->argument[1].number, offered = call->argument[2].number;
    if (!(s >= 1 && offered >= 1 && fmax(s, offered) <= PB_MAX_COUNT) || s != floor(s) ||
        offered != floor(offered)) {
        call->inapplicable = "a buffer needs whole numbers of slots and items, from 1 to 1e8";
        return;
    }
    const size_t room = (size_t)fmin(s, offered);
    pb_kept kept = pb_kept_for(
        lab->subject, pb_policy_named(pb_lawful_policies[(size_t)call->argument[0].number]),
        (size_t)s, (size_t)offered);
    if ((call->work = kept.cost) > call->most_work)
        return;
    call->result = work_space(call->examples, room * (sizeof(double) + sizeof(size_t)));
    kept.buffer.slot = (void *)(call->result + room);
    if (!pb_draw_buffer(&kept, call->source))
        pb_give_up(lab, "the buffer is empty, or holds an item that was never offered");
    for (call->length = 0; call->length < kept.buffer.filled; call->length++)
        call->result[call->length] = (double)kept.buffer.slot[call->length];
}

static void between(pb_native_call *call)
{
    give(call, &call->argument[0].number, 1);
    call->above = fmax(call->argument[1].number - call->argument[0].number, 0);
}

static void phi(pb_native_call *call)
{
    const pb_examples *ex = call->examples;
    pb_zero(call->result, call->length = ex->dimension);
    ex->model.task->phi->add(call->result, ex->model.d, 1, call->argument[0].z,
                             call->argument[1].z);
    call->work = 2 * (double)ex->dimension;
}

static void label_factor(pb_native_call *call)
{
    const pb_pairing pairing =
        call->examples->model.task->pairing(call->argument[0].z, call->argument[1].z);
    *call->result = pairing.active ? pairing.sign : 0;
}

static void is_quadratic(pb_native_call *call)
{
    *call->result = call->examples->model.g->quadratic;
}

static void free_weights(pb_native_call *call)
{
    give(call, &(double){pb_free_weights(&call->examples->model)}, 1);
}

/* Its result is some vector, and so needs no certificate, and only a few rows of many. A few passes
 * do only with a ridge. */
static void rough_argmin(pb_native_call *call)
{
    enum {
        PASSES = 12
    };
    pb_objective H = call->argument[0].H;
    pb_point z[FEW_ROWS];
    double mass[FEW_ROWS];
    if (H.S.n > FEW_ROWS) {
        for (size_t i = 0; i < FEW_ROWS; i++) {
            z[i] = H.S.z[i * H.S.n / FEW_ROWS];
            mass[i] = pb_row_mass(&H, i * H.S.n / FEW_ROWS);
        }
        H = (pb_objective){H.model, {z, FEW_ROWS, H.S.d}, mass, H.independent};
    }
    H.lambda = call->argument[1].number;
    call->work = PASSES * (pb_pass_cost(&H) + 500);
    if (!(H.lambda >= 0))
        call->inapplicable = "rough_argmin needs a lambda >= 0";
    if (call->inapplicable || call->work > call->most_work)
        return;
    pb_minimiser minimiser = *minimiser_for(call->examples, &H);
    minimiser.limits.passes = PASSES;
    const pb_minimum found = H.lambda > 0 ? pb_minimise(&minimiser)
                                          : pb_minimum_of(call->examples->lab, &H, minimiser.kappa);
    give(call, found.w, call->examples->dimension);
}

static pb_interval least_of_cos(pb_minimiser *risk)
{
    return pb_cos_minimum(pb_objective_near(risk, &(double){0}, 0),
                          pb_objective_near(risk, &(double){M_PI_2}, 0));
}

/* A gap that is not small against the loss at 0 leaves the case undecided. */
static void least_risk(pb_native_call *call)
{
    pb_examples *ex = call->examples;
    const pb_objective *H = &call->argument[0].H;
    if (!ex->model.g->convex && !pb_is_cos(&ex->model)) {
        call->inapplicable = "least_risk needs a convex loss, or the test problem COS";
        return;
    }
    const pb_interval least = pb_is_cos(&ex->model)
                                  ? least_of_cos(minimiser_for(ex, H))
                                  : pb_minimum_of(ex->lab, H, ex->constants.kappa).value;
    give(call, &least.value, 1);
    call->radius = least.value - least.lo;
    if (!(call->radius <= 1e-6 * ex->constants.b))
        call->undecided = "the least risk could not be certified";
}

static void gradient_dominance(pb_native_call *call)
{
    const pb_model *model = &call->examples->model;
    give(call, &(double){pb_is_cos(model) ? PB_COS_BETA : model->g->convex ? model->sigma : 0}, 1);
}

/* |grad F(0)|, or where the pairs are too many to sum, a bound on it. */
static void slope_at_zero(pb_native_call *call)
{
    pb_examples *ex = call->examples;
    const pb_objective *H = &call->argument[0].H;
    if (H->S.n > FEW_ROWS) {
        give(call, &ex->constants.b_prime, 1);
        return;
    }
    call->work = pb_risk_cost(H, true);
    double *zero = work_space(ex, (ex->dimension + pb_risk_room(H)) * sizeof *zero);
    pb_zero(zero, ex->dimension);
    pb_risk_of(call->result, H, zero, zero + ex->dimension);
    give(call, &(double){pb_norm(call->result, ex->dimension)}, 1);
}

static void constants_within(pb_native_call *call)
{
    const pb_constants k = pb_problem_constants(&call->examples->model, call->argument[0].number,
                                                call->argument[1].number);
    give(call, (const double[]){k.G, k.L, k.B, k.b, k.b_prime, k.L_psi, k.b_psi}, 7);
}

static void G_without_ridge(pb_native_call *call)
{
    pb_model model = call->examples->model;
    model.sigma = 0;
    give(call, &(double){pb_problem_constants(&model, call->examples->constants.kappa, INFINITY).G},
         1);
}

/* The run that a number of updates and its steps describe. */
static pb_sgd run_of(const pb_native_call *call, const pb_native_argument *T)
{
    const pb_native_argument *eta = T + 1;
    return (pb_sgd){call->examples->model,
                    .schedule = {eta->list ? PB_STEPS_LISTED : PB_STEPS_CONSTANT,
                                 eta->list ? 1 : eta->number, eta->list},
                    (size_t)fmax(fmin(T->number, eta->list ? (double)eta->length : 1e15), 0)};
}

static void affine_average(pb_native_call *call)
{
    const pb_sgd sgd = run_of(call, &call->argument[1]);
    pb_objective H = call->argument[0].H;
    H.model.sigma += call->argument[3].number;
    call->work = 4 * pb_pass_cost(&H) + 7 * (double)sgd.updates;
    if (!pb_is_affine(&H.model))
        call->inapplicable = "exact moments need a quadratic loss and a single weight";
    if (call->inapplicable || call->work > call->most_work)
        return;
    const pb_spread w =
        pb_affine_average(call->examples->lab->subject, &H, &sgd.schedule, sgd.updates + 1);
    give(call, (const double[]){w.mean, sqrt(w.variance)}, 2);
}

static void run_bounds(pb_native_call *call)
{
    const pb_sgd sgd = run_of(call, call->argument);
    const pb_run_bounds run =
        pb_run_bounds_of(call->examples->lab, &sgd, call->examples->constants.kappa);
    if (call->examples->worst) {
        give(call,
             (const double[]){INFINITY, call->examples->constants.G, INFINITY, INFINITY,
                              run.sum_eta, run.sum_eta2},
             6);
        return;
    }
    if (fmax(run.R, run.sum_eta) >= PB_BEYOND_REACH)
        call->undecided = "the run may overflow: its steps or its iterates can pass 1e100";
    give(call, (const double[]){run.R, run.G, run.B, run.R_average, run.sum_eta, run.sum_eta2}, 6);
}

/* clang-format off */
static const pb_native natives[] = {
    {"rough_argmin", "rough_argmin(S, lambda) or rough_argmin(D, lambda)", "Xn", {PB_OF_VECTORS},
     rough_argmin},
    {"least_risk", "least_risk(S) or least_risk(D)", "X", {PB_OF_NUMBERS}, least_risk},
    {"gradient_dominance", "gradient_dominance()", "", {PB_OF_NUMBERS}, gradient_dominance},
    {"G_without_ridge", "G_without_ridge()", "", {PB_OF_NUMBERS}, G_without_ridge},
    {"affine_average", "mean, deviation = affine_average(S, T, eta, lambda)", "Snhn",
     {PB_OF_NUMBERS, 1}, affine_average, .uncertified = true},
    {"localize", "localize(S, gamma)", "Sn", {PB_OF_VECTORS}, localize, .draws = true, .uncertified = true},
    {"_slope_at_zero", "_slope_at_zero(S) or _slope_at_zero(D)", "X", {PB_OF_NUMBERS}, slope_at_zero},
    {"constants_within", "G, L, B, b, b_prime, L_psi, b_psi = constants_within(kappa, R)", "nn",
     {PB_OF_NUMBERS, 1}, constants_within},
    {"run_bounds", "R_run, G_run, B_run, R_average, sum_eta, sum_eta2 = run_bounds(T, eta)", "nh",
     {PB_OF_NUMBERS, 1}, run_bounds},
    {"argmin_overclaim", "argmin_overclaim(D, lambda, centre)", "Dnv", {PB_OF_NUMBERS}, argmin_overclaim},
    {"strong_convexity", "strong_convexity(S) or strong_convexity(D)", "X", {PB_OF_NUMBERS}, strong_convexity},
    {"stage", "stage(S, gamma, centre)", "Snv", {PB_OF_VECTORS}, stage, .draws = true, .uncertified = true},
    {"buffer", "buffer(policy, s, offered)", "pnn", {PB_OF_NUMBERS, 1}, buffer, .draws = true, .without_loss = true},
    {"between", "between(low, high)", "nn", {PB_OF_NUMBERS}, between, .two_ended = true, .without_loss = true},
    {"sup_deviation", "sup_deviation(S, D, R)", "MMn", {PB_OF_NUMBERS}, pb_native_sup_deviation, .two_ended = true, .uncertified = true},
    {"sup_signed_sum", "sup_signed_sum(S, signs, R)", "rvn", {PB_OF_NUMBERS}, pb_native_sup_signed_sum, .two_ended = true, .uncertified = true},
    {"sup_chaos", "sup_chaos(S, signs, R)", "rvn", {PB_OF_NUMBERS}, pb_native_sup_chaos, .two_ended = true, .uncertified = true},
    {"phi", "phi(z, z2)", "zz", {PB_OF_VECTORS}, phi},
    {"label_factor", "label_factor(z, z2)", "zz", {PB_OF_NUMBERS}, label_factor},
    {"is_quadratic", "is_quadratic()", "", {PB_OF_NUMBERS}, is_quadratic},
    {"free_weights", "free_weights()", "", {PB_OF_NUMBERS}, free_weights},
};
/* clang-format on */

const pb_native *pb_native_at(size_t k)
{
    return k < PB_LENGTH(natives) ? &natives[k] : NULL;
}

char pb_letter_of(const pb_instruction *at, size_t k)
{
    const bool native = at->code == PB_DO_NATIVE || at->code == PB_DO_NATIVE_DRAW;
    return (char)(native && at->in[k] ? natives[at->target].letters[k] : 0);
}
