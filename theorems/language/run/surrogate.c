#include "theorems/language/run/surrogate.h"

#include <math.h>
#include <string.h>

#include "theorems/losses.h"

#define SLACK 1e-7 /* relative, for rounding in the differences */
#define REACH 700  /* of the margins that are tried; exp overflows beyond it */

enum {
    STEPS = 4096, /* on either side of 0 */
    HALVINGS = 44
};

/* ---- as a record of the core's ---- */

static const pb_text_surrogate *in_slot(size_t slot)
{
    return (const pb_text_surrogate *)pb_added_loss[slot];
}

/* On |u| <= r a convex g is steepest at an end, and |g'(u)| <= |g'(0)| + r max |g''|. */
static double slope_bound(const pb_text_surrogate *g, double r)
{
    if (isinf(r) || isfinite(g->slope))
        return g->slope;
    const double at_ends = fmax(fabs(pb_surrogate_at_margin(&g->program, -r).slope),
                                fabs(pb_surrogate_at_margin(&g->program, r).slope));
    return g->convex && !isnan(at_ends) ? at_ends
                                        : fabs(pb_surrogate_at_margin(&g->program, 0).slope) +
                                              (r > 0 ? r * g->curvature : 0);
}

/* clang-format off */
#define EACH_SLOT(DO) \
    DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) \
    DO(15) DO(16) DO(17) DO(18) DO(19) DO(20) DO(21) DO(22) DO(23) DO(24) DO(25) DO(26) DO(27) \
    DO(28) DO(29) DO(30) DO(31)
#define FUNCTIONS(k) \
    static double value_##k(double u) { return pb_surrogate_at_margin(&in_slot(k)->program, u).value; } \
    static double slope_##k(double u) { return pb_surrogate_at_margin(&in_slot(k)->program, u).slope; } \
    static double slope_bound_##k(double r) { return slope_bound(in_slot(k), r); } \
    static double curvature_##k(double r) { (void)r; return in_slot(k)->curvature; }
#define RECORD(k) {NULL, "written as text", value_##k, slope_##k, slope_bound_##k, curvature_##k},

EACH_SLOT(FUNCTIONS)
static const pb_surrogate records[PB_MAX_ADDED_LOSSES] = {EACH_SLOT(RECORD)};
/* clang-format on */

const pb_text_surrogate *pb_text_of_surrogate(const pb_surrogate *g)
{
    for (size_t slot = 0; slot < PB_MAX_ADDED_LOSSES; slot++)
        if (g && pb_added_loss[slot] == g)
            return in_slot(slot);
    return NULL;
}

void pb_unload_surrogate(const pb_surrogate *g)
{
    for (size_t slot = 0; slot < PB_MAX_ADDED_LOSSES; slot++)
        pb_added_loss[slot] = pb_added_loss[slot] == g ? NULL : pb_added_loss[slot];
}

/* ---- what it declares ---- */

typedef struct {
    pb_reading *r;
    const pb_text_surrogate *g;
} trial;

typedef struct {
    double u;
    pb_dual g;
} point;

/* Far out, a formula such as ln(1 + exp(-u)) may overflow; that is left to the cases that get
 * there. */
static point point_at(const trial *t, double u)
{
    const point p = {u, pb_surrogate_at_margin(&t->g->program, u)};
    if (fabs(u) < 20 && (isnan(p.g.value) || isnan(p.g.slope)))
        pb_fault_at(t->r, t->g->syntax->place, "at u = %.9g the surrogate's %s is NaN", u,
                    isnan(p.g.value) ? "value" : "derivative");
    if (p.g.value < -1e-13 * (1 + fabs(u)))
        pb_fault_at(t->r, t->g->syntax->place,
                    "a loss is never negative, but at u = %.9g this one is %.9g", u, p.g.value);
    return p;
}

static _Noreturn void refute(const trial *t, size_t property, point a, point b, const char *what,
                             double x)
{
    pb_fault_at(t->r, t->g->declared[property]->place, "this is false near u = %.9g: %s %.6g",
                (a.u + b.u) / 2, what, x);
}

/* Between two points the mean of g' is the difference quotient, which also shows a jump of g. */
static void try_between(const trial *t, point a, point b)
{
    const pb_text_surrogate *g = t->g;
    const double h = b.u - a.u, quotient = (b.g.value - a.g.value) / h,
                 turn = b.g.slope - a.g.slope;
    const double steepest = fmax(fabs(a.g.slope), fabs(b.g.slope)),
                 blur = 1e-14 * (1 + fabs(a.u)) * (1 + steepest), /* of a slope */
        noise = 1e-14 * (1 + fabs(a.g.value) + fabs(a.u) * (1 + steepest)) / h + SLACK * steepest;
    if (steepest > g->slope * (1 + SLACK) || fabs(quotient) > g->slope + noise)
        refute(t, 1, a, b, "the slope there is",
               steepest > g->slope * (1 + SLACK) ? steepest : fabs(quotient));
    if (fabs(turn) > g->curvature * h * (1 + SLACK) + blur ||
        fabs(quotient - a.g.slope) > g->curvature * h + noise)
        refute(t, 2, a, b, "the slope changes at the rate",
               fmax(fabs(turn), fabs(quotient - a.g.slope)) / h);
    if (g->convex && (turn < -blur || quotient < a.g.slope - noise || quotient > b.g.slope + noise))
        refute(t, 0, a, b, "the slope falls, by",
               fmax(-turn, fmax(a.g.slope - quotient, quotient - b.g.slope)));
}

static double roughness(point a, point b)
{
    return fabs(b.g.slope - a.g.slope) +
           fabs((b.g.value - a.g.value) / (b.u - a.u) - (a.g.slope + b.g.slope) / 2);
}

/* A kink or a jump keeps its roughness when the interval is halved, and a smooth piece loses half.
 */
static void close_in(const trial *t, point a, point b)
{
    for (size_t halving = 0; halving < HALVINGS && isfinite(roughness(a, b)); halving++) {
        try_between(t, a, b);
        const point middle = point_at(t, (a.u + b.u) / 2);
        const double before = roughness(a, b), left = roughness(a, middle),
                     right = roughness(middle, b);
        if (b.u - a.u < 1e-9 * (1 + fabs(a.u)) || before == 0 ||
            (halving > 1 && fmax(left, right) < 0.51 * before))
            return;
        *(left > right ? &b : &a) = middle;
    }
}

static void try_declarations(const trial *t)
{
    const double spread = asinh(REACH) / STEPS;
    for (int side = -1; side <= 1; side += 2)
        for (int k = 0; k < STEPS; k++) {
            const double near = side * sinh(spread * k), far = side * sinh(spread * (k + 1));
            close_in(t, point_at(t, fmin(near, far)), point_at(t, fmax(near, far)));
        }
}

const pb_surrogate *pb_load_surrogate(pb_reading *r, pb_text_surrogate *g)
{
    size_t slot = 0;
    for (; slot < PB_MAX_ADDED_LOSSES && pb_added_loss[slot]; slot++)
        if (strcmp(pb_added_loss[slot]->name, g->syntax->name) == 0)
            pb_fault_at(r, g->syntax->place, "another file has a surrogate of this name");
    if (slot == PB_MAX_ADDED_LOSSES || g->program.registers > PB_MAX_SURROGATE_REGISTERS)
        pb_fault_at(r, g->syntax->place,
                    "there may be %d surrogates, each of at most %d operations",
                    PB_MAX_ADDED_LOSSES, PB_MAX_SURROGATE_REGISTERS / 2);
    try_declarations(&(trial){r, g});
    g->surrogate = records[slot];
    g->surrogate.name = g->syntax->name;
    g->surrogate.convex = g->convex;
    return pb_added_loss[slot] = &g->surrogate;
}
