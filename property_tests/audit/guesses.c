/* The variants near a given one. */
#include <math.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "property_tests/audit/diagnosis.h"

#define WORK_OF_A_FIT 1e8

enum {
    MOST_PATHS = 48,
    TRIALS = 256,
    GRID = 48,
    HALVINGS = 44,
    MOST_VALUES = 64
};

typedef struct {
    pb_audit *a;
    pb_query *q;
    size_t witness; /* as it was at first: each guess that fails on q leaves its own */
    pb_hearing *hear;
    void *context;
    bool over;
} guessing;

static void offer(guessing *g, const pb_variant *guess)
{
    g->over = g->over || g->a->broken || pb_interruption() || g->hear(g->context, guess);
}

/* ---- fitting a number ---- */

typedef struct {
    size_t offset; /* in a variant */
    double low, high;
    bool stairs; /* the result jumps with the number, which is therefore known only roughly */
} unknown;

typedef struct {
    guessing *g;
    unknown number;
    pb_reference reference;
    pb_runner *runner;
    double *reply, *result;
    double offered[MOST_VALUES];
    size_t values;
} fitting;

static void set_number(fitting *f, double x)
{
    *(double *)((char *)&f->reference.variant + f->number.offset) = x;
    pb_reload(f->runner);
}

/* How far the run on those draws overshoots the reply; NaN if it has no result. */
static double excess(fitting *f, double x, size_t trial)
{
    const size_t length = pb_result_length(f->runner->query);
    pb_source source = pb_source_sampling(1, trial);
    set_number(f, x);
    return pb_run_reference(f->runner, f->result, &source)
               ? pb_dot(f->result, f->reply, length) - pb_dot(f->reply, f->reply, length)
               : NAN;
}

static bool explains(fitting *f, double x, size_t trial)
{
    f->runner->scale = 0;
    return !isnan(excess(f, x, trial)) &&
           pb_largest_gap(f->result, f->reply, pb_result_length(f->runner->query), INFINITY) <=
               2 * f->reference.tolerance * f->runner->scale + f->reference.floor;
}

/* A formula is offered with the number written in place of its c. */
static void offer_number(fitting *f, const char *digits)
{
    pb_variant guess = f->reference.variant;
    char *c = f->number.offset == offsetof(pb_variant, c) ? strchr(guess.steps, 'c') : NULL;
    while (c && c[1] >= 'a' && c[1] <= 'z')
        c = strchr(c + 1, 'c');
    if (c)
        snprintf(c, sizeof guess.steps - (size_t)(c - guess.steps), "%s%s", digits,
                 f->reference.variant.steps + (c - guess.steps) + 1);
    offer(f->g, &guess);
}

/* People choose round numbers, so the roundest that explain the reply come first. */
static void offer_roundings(fitting *f, double root, size_t trial)
{
    for (int digits = 1, offers = 0; digits <= 8 && offers < 3 && f->values < MOST_VALUES;
         digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, root);
        const double x = strtod(text, NULL);
        size_t k = 0;
        while (k < f->values && f->offered[k] != x)
            k++;
        if ((!explains(f, x, trial) && !f->number.stairs) || x > f->number.high)
            continue;
        offers++;
        snprintf(text, sizeof text, "%.8g", x);
        if (k == f->values) {
            f->offered[f->values++] = x;
            offer_number(f, text);
        }
    }
}

static void fit_on_path(fitting *f, size_t trial)
{
    const double ratio = pow(f->number.high / f->number.low, 1.0 / GRID);
    double before = NAN;
    for (int k = 0; k <= GRID && !f->g->over; k++) {
        double high = f->number.low * pow(ratio, k), low = high / ratio;
        const double now = excess(f, high, trial);
        const bool crosses = !isnan(before) && !isnan(now) && (before < 0) != (now < 0);
        for (size_t halving = 0; crosses && halving < HALVINGS; halving++)
            *((excess(f, (low + high) / 2, trial) < 0) == (now < 0) ? &high : &low) =
                (low + high) / 2;
        if (crosses && (f->number.stairs || explains(f, high, trial)))
            offer_roundings(f, high, trial);
        before = now;
    }
}

/* The subject's draws are unknown, so the number is solved for on each of some distinct paths. */
static void fit_on_paths(fitting *f)
{
    double seen[MOST_PATHS];
    const double usual = fmin(sqrt(f->number.low * f->number.high) * 100, f->number.high / 3);
    size_t paths = 0;
    for (size_t trial = 0;
         trial < TRIALS && paths < (f->number.stairs ? 2 : MOST_PATHS) && !f->g->over; trial++) {
        size_t k = 0;
        seen[paths] = excess(f, usual, trial);
        if (f->runner->work * (double)(trial + (paths + 1) * (GRID + HALVINGS)) >
            WORK_OF_A_FIT * (f->number.stairs ? 10 : 1))
            return;
        while (k < paths && fabs(seen[k] - seen[paths]) > 1e-12 * fabs(seen[k]))
            k++;
        if (k == paths && !isnan(seen[paths])) {
            paths++;
            fit_on_path(f, trial);
        }
    }
}

static void fit(guessing *g, const pb_variant *variant, unknown number, const pb_query *q)
{
    const size_t length = pb_result_length(q);
    fitting f = {g, number};
    if (g->over || q->replies == 0)
        return;
    json_t *check = pb_step_aside(g->a);
    pb_open_reference(g->a, &f.reference, variant, false);
    if (!pb_step_back(g->a, check))
        return;
    f.runner = pb_new_runner(&f.reference, q);
    f.reply = pb_require_memory(calloc(2 * length, sizeof *f.reply));
    f.result = f.reply + length;
    pb_copy(f.reply, q->reply + (q == g->q ? g->witness : 0) * length, length);
    fit_on_paths(&f);
    free(f.reply);
    pb_free_runner(f.runner);
    pb_close_reference(&f.reference);
}

/* ---- the keys ---- */

/* Only where w comes to rest tells the margin of the hinge. */
static void fit_margin_of_hinge(guessing *g, const pb_variant *near)
{
    static const double travel[] = {1.1, 8.3, 110};
    pb_reference reference;
    for (size_t k = 0; k < PB_LENGTH(travel) && !g->over; k++) {
        pb_posed posed = {0};
        json_t *check = pb_step_aside(g->a);
        const bool open = pb_open_reference(g->a, &reference, near, false);
        if (open)
            posed = pb_pose(&(pb_posing){&reference, &g->q->model, near->batch, 3e5},
                            &(pb_design){"+-", 1, 0, 2000, 1, travel[k] / near->margin,
                                         .pace = PB_EVEN, .roomy = true},
                            &g->a->source);
        if (posed.query)
            pb_reply_to(g->a, posed.query, 0);
        if (pb_step_back(g->a, check) && posed.query)
            fit(g, near, (unknown){offsetof(pb_variant, margin), 1e-4, 1e3, true}, posed.query);
        pb_clear_posed(&posed);
        if (open)
            pb_close_reference(&reference);
    }
}

static void guess_keys(guessing *g, const pb_variant *near)
{
    static const double large_batches[] = {80, 96, 100, 128, 200, 250, 256, 500, 512, 1000, 1024};
    pb_variant v = *near;
    v.binary = true;
    if (pb_has_graded_labels(g->q))
        offer(g, &v);
    v = *near, v.short_last = !v.short_last;
    if (v.sampling == PB_EPOCHS && v.batch > 1)
        offer(g, &v);
    for (v = *near, v.short_last = false, v.sampling = 0; v.sampling < PB_SAMPLINGS; v.sampling++)
        offer(g, &v);
    v = *near, v.momentum = 0, offer(g, &v);
    v = *near, v.ridge = 0, offer(g, &v);
    v = *near, v.radius = INFINITY, offer(g, &v);
    v = *near, v.margin = 1, offer(g, &v);
    v = *near, *v.steps = 0, offer(g, &v);
    fit(g, near, (unknown){offsetof(pb_variant, momentum), 1e-6, 1 - 1e-6}, g->q);
    fit(g, near, (unknown){offsetof(pb_variant, ridge), 1e-13, 1e5}, g->q);
    fit(g, near, (unknown){offsetof(pb_variant, radius), 1e-7, 1e7}, g->q);
    if (pb_has_margin(g->q->model.g) && strcmp(g->q->model.g->name, "hinge") != 0)
        fit(g, near, (unknown){offsetof(pb_variant, margin), 1e-4, 1e4}, g->q);
    v = *near;
    for (size_t k = 0; k < 64 + PB_LENGTH(large_batches); k++) {
        v.batch = k < 64 ? (double)k + 1 : large_batches[k - 64];
        offer(g, &v);
    }
}

static void guess_steps(guessing *g, const pb_variant *near)
{
    static const char *const whole[] = {"eta/sqrt(t)", "eta/t", "2*eta/(t + 1)"};
    static const char *const with_a_number[] = {"c*eta",
                                                "c",
                                                "eta/t^c",
                                                "eta/(1 + c*t)",
                                                "eta/(1 + c*(t - 1))",
                                                "eta/(t + c)",
                                                "eta/sqrt(t + c)",
                                                "eta*c^(t - 1)",
                                                "eta*c^t",
                                                "c/t",
                                                "c/sqrt(t)",
                                                "c*eta/sqrt(t)",
                                                "c*eta/t",
                                                "eta/sqrt(1 + c*t)",
                                                "eta*min(1, t/c)"};
    pb_variant v = *near;
    for (size_t k = 0; k < PB_LENGTH(whole); k++) {
        snprintf(v.steps, sizeof v.steps, "%s", whole[k]);
        offer(g, &v);
    }
    v.c = 1;
    for (size_t k = 0; k < PB_LENGTH(with_a_number) + (*near->steps != 0); k++) {
        if (k < PB_LENGTH(with_a_number))
            snprintf(v.steps, sizeof v.steps, "%s", with_a_number[k]);
        else
            snprintf(v.steps, sizeof v.steps, "c*(%.240s)", near->steps);
        fit(g, &v, (unknown){offsetof(pb_variant, c), 1e-7, 1e5}, g->q);
    }
}

/* ---- slips ---- */

typedef enum {
    ANY_RUN,
    MOMENTUM,
    RIDGE_AND_MOMENTUM,
    RADIUS,
    BATCH,
    SCHEDULE,
    EPOCHS,
    BATCHED_EPOCHS,
    AVERAGE
} feature;

static const struct {
    feature of;
    pb_slip slip;
} slips[] = {
    {BATCH, {"the gradients of a batch are summed, where their mean is due", "summed=1"}},
    {MOMENTUM, {"the momentum has Nesterov's form", "nesterov=1"}},
    {MOMENTUM, {"the step size is inside the velocity: v = beta v + eta g", "step_in_velocity=1"}},
    {MOMENTUM, {"the momentum has a dampening of", "dampening=c"}},
    {RIDGE_AND_MOMENTUM,
     {"the weight decay is decoupled: it does not pass through the momentum", "decoupled=1"}},
    {RADIUS, {"w is projected before each step, and not after it", "projects_first=1"}},
    {RADIUS, {"w is projected only at the end", "projects_at_end=1"}},
    {SCHEDULE, {"the schedule is off by one: step t has the size of step t + 1", .lead = 1}},
    {SCHEDULE, {"the schedule is off by one: step t has the size of step t - 1", .lead = -1}},
    {EPOCHS,
     {"the pairs are shuffled once, and not afresh for each epoch",
      .batches = "in_batches(one_order(S, batch*len(eta)), batch)"}},
    {BATCHED_EPOCHS,
     {"the last pairs of an epoch are dropped when they do not fill a batch",
      .batches = "within_epochs(S, len(eta), batch, dropped=1)"}},
    {ANY_RUN, {"steps have the wrong sign", "uphill=1"}},
    {ANY_RUN, {"the step never decays: every step has the first one's size", "first_step=1"}},
    {ANY_RUN, {"each step has the previous step's size", "previous_step=1"}},
    {AVERAGE,
     {"the average has uniform weights, where those of the steps are due", "unweighted=1"}},
    {AVERAGE, {"the average is a sum: it is not divided by the sum of the steps", "undivided=1"}},
    {AVERAGE, {"the average runs over w_2..w_{t+1}, where w_1..w_t are due", "shifted=1"}},
    {AVERAGE, {"the average stays 0: its running sum is never updated", "unsummed=1"}},
};

static void guess_slips(guessing *g, const pb_variant *near)
{
    const bool has[] = {true,
                        near->momentum > 0,
                        near->momentum > 0 && near->ridge > 0,
                        isfinite(near->radius),
                        near->batch > 1,
                        *near->steps != 0,
                        near->sampling == PB_EPOCHS,
                        near->sampling == PB_EPOCHS && near->batch > 1,
                        true};
    pb_variant v = *near;
    for (size_t k = 0; k < PB_LENGTH(slips); k++) {
        v.slip = &slips[k].slip;
        if (!has[slips[k].of] || (slips[k].of == AVERAGE) != g->q->average)
            continue;
        if (v.slip->argument && strstr(v.slip->argument, "=c"))
            fit(g, &v, (unknown){offsetof(pb_variant, c), 1e-6, 1}, g->q);
        else
            offer(g, &v);
    }
}

void pb_guess(pb_audit *a, const pb_variant *near, pb_query *q, pb_hearing *hear, void *context)
{
    guessing g = {a, q, q->witness, hear, context};
    if (!near->slip)
        guess_slips(&g, near);
    if (q->average)
        return;
    guess_keys(&g, near);
    if (!near->slip)
        guess_steps(&g, near);
    if (strcmp(q->model.g->name, "hinge") == 0)
        fit_margin_of_hinge(&g, near);
}
