/* `loss`: the value and the gradient, against the definition and against each other. */
#include <math.h>

#include "core/numeric/vector.h"
#include "property_tests/audit/audit.h"
#include "theorems/reference/definition.h"

enum {
    MOST_FEATURES = 9,
    MOST_WEIGHTS = MOST_FEATURES * MOST_FEATURES
};

typedef struct {
    pb_model model;
    size_t length;
    double x[2][MOST_FEATURES], w[MOST_WEIGHTS];
    pb_point z[2];
    double given[1 + MOST_WEIGHTS]; /* the value, then the gradient */
} probe;

typedef struct {
    double value, margin, from_kink, gradient[MOST_WEIGHTS];
} reference;

static reference define_at(const probe *p, const double *w)
{
    long double exact[MOST_WEIGHTS], gradient[MOST_WEIGHTS];
    for (size_t k = 0; k < p->length; k++)
        exact[k] = w[k];
    const pb_defined f = pb_define(gradient, &p->model, exact, &p->z[0], &p->z[1]);
    reference r = {(double)f.value, (double)f.margin, .from_kink = f.from_kink};
    for (size_t k = 0; k < p->length; k++)
        r.gradient[k] = (double)gradient[k];
    return r;
}

/* The margin is affine in w. This is its gradient, or 0 on a pair that has none. */
static void find_direction(double *direction, const probe *p)
{
    double w[MOST_WEIGHTS] = {0};
    const double at_zero = define_at(p, w).margin;
    for (size_t k = 0; k < p->length; w[k++] = 0) {
        w[k] = 1;
        direction[k] = define_at(p, w).margin - at_zero;
    }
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
    p->w[0] =
        direction[0] != 0 ? (float)((margin - define_at(p, p->w).margin) / direction[0]) : margin;
}

/* At the kink the subgradients are the multiples 0 to 1 of minus the direction. */
static void allow_any_subgradient(reference *r, const probe *p)
{
    double direction[MOST_WEIGHTS];
    find_direction(direction, p);
    const double share =
        -pb_dot(p->given + 1, direction, p->length) / pb_dot(direction, direction, p->length);
    for (size_t k = 0; k < p->length; k++)
        r->gradient[k] = -fmin(fmax(share, 0), 1) * direction[k];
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
    if (fabs(p->given[0]) >= 9e9 && fabs(r.value) < 1e9)
        pb_accuse(a, "the value overflows at a large margin: the definition gives %.9g %s", r.value,
                  where);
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

/* From the simplest request on, so that the first failure is the smallest. */
static void sweep(pb_audit *a, const double *margins, size_t count,
                  void (*compare)(pb_audit *, probe *))
{
    static const double labels[][2] = {{1, -1}, {-1, 1}, {1, 1}, {-1, -1}, {3, 1}, {0, 2}};
    static const size_t features[] = {1, 2, 5, MOST_FEATURES};
    for (size_t f = 0; f < PB_LENGTH(features); f++)
        for (const pb_model *model = a->problem; model < a->problem + a->problems; model++)
            for (size_t k = 0;
                 k < (model->task->binary ? 4 : PB_LENGTH(labels)) * count && pb_is_open(a); k++) {
                probe p = {.model = {model->task, model->g, .d = features[f]}};
                set_up(&p, &a->source, labels[k / count], margins[k % count]);
                if (fabs(define_at(&p, p.w).value) < 1e9) /* exp(800) is beyond any subject */
                    compare(a, &p);
            }
}

void pb_audit_losses(pb_audit *a)
{
    static const double ordinary[] = {0, 0.5, -0.5, 2, -2, 1, -1, 0.96875, 1.03125, 5, -5};
    static const double large[] = {20, -20, 50, -50, 200, -200, 800, -800, 20000, -20000};
    if (pb_begin_check(a, "loss.definition",
                       "the value and the gradient are those of the definition"))
        sweep(a, ordinary, PB_LENGTH(ordinary), compare_with_definition);
    if (pb_begin_check(a, "loss.difference",
                       "the gradient matches finite differences of the value"))
        sweep(a, ordinary, 5, compare_with_itself);
    if (!a->accused && pb_begin_check(a, "loss.large", "they stay right at margins of up to 20000"))
        sweep(a, large, PB_LENGTH(large), compare_with_definition);
    pb_audit_claim(a, "lei.b1", NULL);
    pb_audit_claim(a, "lei.e1", NULL);
}
