/* `loss`: the value and the gradient, against the definition and against each other. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "property_tests/audit/audit.h"
#include "theorems/losses.h"
#include "theorems/reference/definition.h"

enum {
    MOST_FEATURES = 9,
    MOST_WEIGHTS = MOST_FEATURES * MOST_FEATURES
};

typedef struct {
    pb_model model;
    double shift; /* of the margin, in a guess that differs from the declaration */
    size_t length;
    double x[2][MOST_FEATURES], w[MOST_WEIGHTS];
    pb_point z[2];
    double given[1 + MOST_WEIGHTS]; /* the value, then the gradient */
} probe;

typedef struct {
    double value, margin, from_kink, gradient[MOST_WEIGHTS];
} reference;

static pb_defined define_as(const probe *p, const pb_surrogate *g, const double *w,
                            long double *gradient)
{
    const pb_model model = {p->model.task, g, .d = p->model.d};
    long double exact[MOST_WEIGHTS];
    for (size_t k = 0; k < p->length; k++)
        exact[k] = w[k];
    return pb_define(gradient, &model, exact, &p->z[0], &p->z[1]);
}

static double margin_at(const probe *p, const double *w)
{
    long double gradient[MOST_WEIGHTS];
    return (double)define_as(p, pb_surrogate_at(0), w, gradient).margin;
}

/* The margin is affine in w. This is its gradient, or 0 on a pair that has none. */
static void find_direction(double *direction, const probe *p)
{
    double w[MOST_WEIGHTS] = {0};
    const double at_zero = margin_at(p, w);
    for (size_t k = 0; k < p->length; w[k++] = 0) {
        w[k] = 1;
        direction[k] = margin_at(p, w) - at_zero;
    }
}

/* A loss that is written as text is its own definition. A kink is a jump of its slope. */
static reference follow_text(const probe *p, const double *w)
{
    const pb_surrogate *g = p->model.g;
    const double margin = margin_at(p, w), u = margin + p->shift, h = 1e-3 * (1 + fabs(u));
    reference r = {.margin = margin, .from_kink = INFINITY};
    if (!p->model.task->pairing(&p->z[0], &p->z[1]).active)
        return r;
    r.value = g->value(u);
    find_direction(r.gradient, p);
    pb_scale(r.gradient, g->slope(u), p->length);
    if (isinf(g->curvature_bound(INFINITY)) && fabs(g->slope(u + h) - g->slope(u - h)) > 0.01)
        r.from_kink = 0;
    return r;
}

static reference define_at(const probe *p, const double *w)
{
    long double gradient[MOST_WEIGHTS];
    if (pb_is_added_loss(p->model.g) || p->shift != 0)
        return follow_text(p, w);
    const pb_defined f = define_as(p, p->model.g, w, gradient);
    reference r = {(double)f.value, (double)f.margin, .from_kink = f.from_kink};
    for (size_t k = 0; k < p->length; k++)
        r.gradient[k] = (double)gradient[k];
    return r;
}

/* One feature has x = 1 and x' = 0. More are multiples of 1/8, which single precision holds. */
static void set_up(probe *p, pb_source *source, const double y[2], double margin)
{
    double direction[MOST_WEIGHTS] = {0};
    const size_t d = p->model.d;
    p->length = pb_dimension(&p->model);
    for (size_t side = 0; side < 2; side++) {
        for (size_t k = 0; k < d; k++)
            p->x[side][k] = k == 0 ? (double)(1 - side) : ((double)pb_pick(source, 17) - 8) / 8;
        p->z[side] = (pb_point){p->x[side], NULL, d, y[side]};
    }
    for (size_t k = 0; k < p->length; k++)
        p->w[k] = k == 0 ? 0 : ((double)pb_pick(source, 17) - 8) / 8;
    find_direction(direction, p);
    p->w[0] = direction[0] != 0 ? (float)((margin - margin_at(p, p->w)) / direction[0]) : margin;
}

/* At a kink the subgradients are the direction times any slope between those on its two sides. */
static void allow_any_subgradient(reference *r, const probe *p)
{
    const double u = r->margin + p->shift, h = 2e-3 * (1 + fabs(u)),
                 left = p->model.g->slope(u - h), right = p->model.g->slope(u + h);
    find_direction(r->gradient, p);
    const double slope =
        pb_dot(p->given + 1, r->gradient, p->length) / pb_dot(r->gradient, r->gradient, p->length);
    pb_scale(r->gradient, fmin(fmax(slope, fmin(left, right)), fmax(left, right)), p->length);
}

static void accuse_gradient(pb_audit *a, const probe *p, const reference *r, const char *where)
{
    const double size2 = pb_dot(r->gradient, r->gradient, p->length),
                 ratio = pb_dot(p->given + 1, r->gradient, p->length) / size2;
    double rest[MOST_WEIGHTS];
    pb_copy(rest, p->given + 1, p->length);
    pb_axpy(rest, -ratio, r->gradient, p->length);
    if (size2 == 0)
        pb_accuse(a, "the gradient is not 0 %s, where the definition's is", where);
    else if (!(pb_norm(rest, p->length) <= 1e-3 * fabs(ratio) * sqrt(size2) + 1e-300))
        pb_accuse(a, "the gradient points in another direction than the definition's %s", where);
    else
        pb_accuse(a, "the gradient %s %.6g times the definition's %s",
                  ratio < 0 ? "has the wrong sign: it is" : "is", ratio, where);
}

static void accuse_overflow(pb_audit *a, const probe *p, const reference *r, const char *where)
{
    const bool value = !isfinite(p->given[0]);
    const double given = value ? p->given[0] : pb_dot(p->given + 1, p->given + 1, p->length);
    pb_accuse(a, "the %s %s at margin %.6g: it is %s, where the definition gives %.9g %s",
              value ? "value" : "gradient", fabs(r->margin) > 10 ? "overflows" : "is undefined",
              r->margin, isnan(given) ? "NaN" : "infinite",
              value ? r->value : pb_norm(r->gradient, p->length), where);
}

static void compare_with_definition(pb_audit *a, probe *p)
{
    reference r = define_at(p, p->w);
    char where[200];
    const double reach = a->tolerance * (1 + fabs(r.margin) + pb_norm(p->w, p->length));
    if (!pb_ask_loss(a, p->given, &p->model, p->w, p->z))
        return;
    snprintf(where, sizeof where, "(%s, %s, labels %g and %g, margin %.6g)", p->model.task->name,
             p->model.g->name, p->z[0].y, p->z[1].y, r.margin);
    if (r.from_kink <= reach)
        allow_any_subgradient(&r, p);
    if (!isfinite(p->given[0]) || !isfinite(pb_norm(p->given + 1, p->length)))
        accuse_overflow(a, p, &r, where);
    else if (!(fabs(p->given[0] - r.value) <= reach * (1 + fabs(r.value))))
        pb_accuse(a, "the value is %.9g, where the definition gives %.9g %s", p->given[0], r.value,
                  where);
    else if (!(pb_distance(p->given + 1, r.gradient, p->length) <=
               reach * (1 + pb_norm(r.gradient, p->length))))
        accuse_gradient(a, p, &r, where);
}

/* A central difference along w[0]. Its error is rounding over h, plus what the definition's own
 * quotient errs by, which is of order h where the second derivative jumps. */
static void compare_with_itself(pb_audit *a, probe *p)
{
    const double h = 1.0 / 64, w0 = p->w[0];
    const reference r = define_at(p, p->w);
    double ends[2][1 + MOST_WEIGHTS], defined[2];
    if (r.from_kink < 8 * h)
        return;
    for (size_t side = 0; side < 2; side++) {
        p->w[0] = w0 + (side ? h : -h);
        defined[side] = define_at(p, p->w).value;
        if (!pb_ask_loss(a, ends[side], &p->model, p->w, p->z))
            return;
    }
    p->w[0] = w0;
    const double quotient = (ends[1][0] - ends[0][0]) / (2 * h);
    const double truncation = fabs((defined[1] - defined[0]) / (2 * h) - r.gradient[0]);
    if (pb_ask_loss(a, p->given, &p->model, p->w, p->z) &&
        !(fabs(quotient - p->given[1]) <=
          truncation + 2e-3 * (1 + fabs(p->given[0]) + fabs(quotient))))
        pb_accuse(a,
                  "the gradient is that of another function than the value: along w[0] it is %.6g, "
                  "but the value changes at the rate %.6g (%s, %s)",
                  p->given[1], quotient, p->model.task->name, p->model.g->name);
}

/* ---- the checks ---- */

typedef struct {
    const double *margins; /* about the declared one */
    size_t count;
    void (*compare)(pb_audit *, probe *);
    double shift;
} sweep;

static void replay(pb_audit *a, const sweep *s)
{
    const json_t *request = json_object_get(a->replayed, "request");
    const pb_model *model = pb_replayed_problem(a, request);
    const size_t d = json_array_size(json_object_get(request, "x"));
    if (!model || d == 0 || d > MOST_FEATURES) {
        pb_reject(a, "the request to replay is not one that this check sends");
        return;
    }
    probe p = {.model = {model->task, model->g, .d = d}};
    p.length = pb_dimension(&p.model);
    for (size_t k = 0; k < p.length; k++)
        p.w[k] = pb_json_get_at(request, "w", k);
    for (size_t side = 0; side < 2; side++) {
        for (size_t k = 0; k < d; k++)
            p.x[side][k] = pb_json_get_at(request, side ? "x2" : "x", k);
        p.z[side] = (pb_point){p.x[side], NULL, d, pb_json_get_number(request, side ? "y2" : "y")};
    }
    s->compare(a, &p);
}

/* From the simplest request on, so that the first failure is the smallest. */
static void run_sweep(pb_audit *a, const sweep *s)
{
    static const double labels[][2] = {{1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {3, 1}, {0, 2}};
    static const size_t features[] = {1, 2, 5, MOST_FEATURES};
    if (a->replayed)
        replay(a, s);
    for (size_t f = 0; f < PB_LENGTH(features) && !a->replayed; f++)
        for (const pb_model *model = a->problem; model < a->problem + a->problems; model++) {
            const bool binary = model->task->binary || pb_has_binary_labels(&a->declared),
                       shifted = pb_has_margin(model->g);
            for (size_t k = 0; k < (binary ? 4 : PB_LENGTH(labels)) * s->count && pb_is_open(a);
                 k++) {
                probe p = {{model->task, model->g, .d = features[f]}, shifted ? s->shift : 0};
                const double margin = s->margins[k % s->count],
                             unit = a->declared.margin - s->shift;
                set_up(&p, &a->source, labels[k / s->count],
                       shifted && fabs(margin) < 10 ? margin * unit : margin);
                if (fabs(define_at(&p, p.w).value) < 1e9) /* exp(800) is beyond any subject */
                    s->compare(a, &p);
            }
        }
}

static const double ordinary[] = {0, 0.5, -0.5, 2, -2, 1, -1, 0.96875, 1.03125, 5, -5};

/* The first request of a problem is at the margin 0, where the value is m or its square. */
static void try_another_margin(pb_audit *a)
{
    const pb_model *model = pb_replayed_problem(a, a->request);
    const double value = pb_json_get_number(a->reply, "value");
    if (!pb_has_margin(model->g) || !(value > 0))
        return;
    char m[32];
    snprintf(m, sizeof m, "%.6g", strcmp(model->g->name, "hinge") == 0 ? value : sqrt(value));
    const double shift = a->declared.margin - strtod(m, NULL);
    json_t *check = pb_step_aside(a);
    run_sweep(a, &(sweep){ordinary, PB_LENGTH(ordinary), compare_with_definition, shift});
    if (pb_step_back(a, check))
        pb_reword(a, "%s. This is the loss with margin %s; declare it so",
                  pb_json_get_text(check, "message"), m);
}

static void try_binary_labels(pb_audit *a)
{
    json_t *check = pb_step_aside(a);
    a->declared.binary = true;
    run_sweep(a, &(sweep){ordinary, PB_LENGTH(ordinary), compare_with_definition});
    a->declared.binary = false;
    if (pb_step_back(a, check))
        pb_reword(a,
                  "%s. The loss is right for the labels +1 and -1; if it takes no others, declare "
                  "\"labels\": \"binary\"",
                  pb_json_get_text(check, "message"));
}

void pb_check_loss_definition(pb_audit *a)
{
    run_sweep(a, &(sweep){ordinary, PB_LENGTH(ordinary), compare_with_definition});
    if (!pb_json_is(a->check, "verdict", "violated") || a->replayed)
        return;
    if (fabs(pb_json_get_number(a->request, "y")) == 1)
        try_another_margin(a);
    else
        try_binary_labels(a);
}

void pb_check_loss_difference(pb_audit *a)
{
    run_sweep(a, &(sweep){ordinary, 5, compare_with_itself});
}

void pb_check_large_margins(pb_audit *a)
{
    static const double large[] = {20, -20, 50, -50, 200, -200, 800, -800, 20000, -20000};
    run_sweep(a, &(sweep){large, PB_LENGTH(large), compare_with_definition});
}
