#include "core/solver/erm.h"

#include <float.h>
#include <math.h>

#include "core/numeric/vector.h"

enum {
    MEMORY = 24 /* steps that L-BFGS remembers */
};

static const double WIDEST = 0.5, NARROWING = 0.1;

typedef struct {
    double *w, *gradient;
    pb_minorant at;
} iterate;

typedef struct {
    const pb_objective *H;
    pb_erm_limits limits;
    size_t dimension, passes;
    double width, convexity;
    iterate now, next;
    double *direction, *work;
    double *wider;     /* where the run stood when it last narrowed the kink */
    double *s, *y;     /* rings of MEMORY changes in w, and in the gradient */
    size_t remembered; /* ever, so the ring holds the latest */
} descent;

size_t pb_erm_room(const pb_objective *H)
{
    return (2 * MEMORY + 5) * pb_dimension(&H->model) + pb_objective_room(H);
}

static void evaluate(descent *run, iterate *x)
{
    x->at = pb_objective_at(x->gradient, run->H, x->w, run->width, run->work);
    run->passes++;
}

static size_t kept(const descent *run)
{
    return run->remembered < MEMORY ? run->remembered : MEMORY;
}

/* The two-loop recursion. With nothing remembered, Polyak's step towards the value 0. */
static void choose_direction(descent *run)
{
    const size_t D = run->dimension;
    double *p = run->direction, a[MEMORY], sy[MEMORY];
    pb_copy(p, run->now.gradient, D);
    double scale = fmin(run->now.at.value / pb_dot(p, p, D), 1 / run->convexity);
    for (size_t age = 0; age < kept(run); age++) {
        const size_t at = (run->remembered - 1 - age) % MEMORY * D;
        sy[age] = pb_dot(run->s + at, run->y + at, D);
        a[age] = pb_dot(run->s + at, p, D) / sy[age];
        pb_axpy(p, -a[age], run->y + at, D);
        if (age == 0)
            scale = sy[0] / pb_dot(run->y + at, run->y + at, D);
    }
    pb_scale(p, scale, D);
    for (size_t age = kept(run); age-- > 0;) {
        const size_t at = (run->remembered - 1 - age) % MEMORY * D;
        pb_axpy(p, a[age] - pb_dot(run->y + at, p, D) / sy[age], run->s + at, D);
    }
    pb_scale(p, -1, D);
}

/* Finds a step along the direction at which the slope has halved, and leaves it in `next`. Slopes
 * guide it because they stay accurate long after differences of values have drowned in rounding. */
static bool search_line(descent *run)
{
    const size_t D = run->dimension;
    const double start = pb_dot(run->now.gradient, run->direction, D);
    const double ceiling = run->now.at.value * (1 + 64 * DBL_EPSILON) + run->width;
    const double length = pb_norm(run->direction, D);
    double t = 1, low = 0, high = INFINITY, slope_low = start, slope_high = NAN;
    while (run->passes < run->limits.passes) {
        pb_copy(run->next.w, run->now.w, D);
        pb_axpy(run->next.w, t, run->direction, D);
        if (!((t - low) * length > DBL_EPSILON * pb_norm(run->next.w, D)))
            return false;
        evaluate(run, &run->next);
        const double slope = pb_dot(run->next.gradient, run->direction, D);
        const bool downhill = run->next.at.value <= ceiling;
        if (downhill && fabs(slope) <= -start / 2)
            return true;
        if (downhill && slope < 0)
            low = t, slope_low = slope;
        else
            high = t, slope_high = slope;
        const double secant = fmin(fmax(slope_low / (slope_low - slope_high), 0.1), 0.7);
        t = isinf(high) ? 4 * t : low + (high - low) * secant;
    }
    return false;
}

static void advance(descent *run)
{
    const size_t D = run->dimension, at = run->remembered++ % MEMORY * D;
    for (size_t k = 0; k < D; k++) {
        run->s[at + k] = run->next.w[k] - run->now.w[k];
        run->y[at + k] = run->next.gradient[k] - run->now.gradient[k];
    }
    pb_copy(run->now.w, run->next.w, D);
    pb_copy(run->now.gradient, run->next.gradient, D);
    run->now.at = run->next.at;
}

/* The share of the gap that the gradient causes. Without strong convexity it is only a guess. */
static double residual(const descent *run)
{
    const double gradient = pb_norm(run->now.gradient, run->dimension);
    if (run->convexity > 0)
        return gradient * gradient / (2 * run->convexity);
    return gradient * pb_norm(run->now.w, run->dimension);
}

/* Once the pairs on the kink have settled, the minimiser is affine in the width, and the curvature
 * across the kink is inverse to it. The iterate and the memory follow both. */
static void narrow(descent *run)
{
    for (size_t k = 0; k < run->dimension; k++) {
        const double w = run->now.w[k];
        if (run->width < WIDEST)
            run->now.w[k] += NARROWING * (w - run->wider[k]);
        run->wider[k] = w;
    }
    run->width *= NARROWING;
    pb_scale(run->s, NARROWING, kept(run) * run->dimension);
    evaluate(run, &run->now);
}

/* False when not even a step along the gradient makes progress. */
static bool improve(descent *run)
{
    if (100 * residual(run) < run->now.at.slack) {
        narrow(run);
        return true;
    }
    choose_direction(run);
    if (search_line(run)) {
        advance(run);
        return true;
    }
    const bool can_forget = run->remembered > 0;
    run->remembered = 0;
    return can_forget;
}

static void descend(descent *run)
{
    evaluate(run, &run->now);
    const double target = run->limits.tolerance * run->now.at.value;
    while (run->passes < run->limits.passes && improve(run))
        if (fmin(run->now.at.slack + residual(run), run->now.at.value) <= target)
            return;
}

pb_erm_result pb_erm_run(double *w, const pb_objective *H, pb_erm_limits limits, double *work)
{
    const size_t D = pb_dimension(&H->model);
    descent run = {
        .H = H,
        .limits = limits,
        .dimension = D,
        .width = isinf(H->model.g->curvature_bound(0)) ? WIDEST : 0,
        .convexity = H->model.sigma + H->lambda,
        .now = {.w = w, .gradient = work},
        .next = {.w = work + D, .gradient = work + 2 * D},
        .direction = work + 3 * D,
        .s = work + 4 * D,
        .y = work + (4 + MEMORY) * D,
        .wider = work + (4 + 2 * MEMORY) * D,
        .work = work + (5 + 2 * MEMORY) * D,
    };
    descend(&run);
    const pb_minorant at = run.now.at;
    const bool certified = H->model.g->convex && run.convexity > 0;
    return (pb_erm_result){
        .value = at.value,
        .gap = certified ? fmin(at.slack + residual(&run), at.value) : at.value,
        .gradient = pb_norm(run.now.gradient, D),
        .slack = at.slack,
        .width = run.width,
        .passes = run.passes,
    };
}
