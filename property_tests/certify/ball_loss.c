/* The tasks, the surrogates and their constants, from their definitions, in balls. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/certify/balls.h"

/* In u; the bounds are on |u| <= r, where u stands for r, and then on the whole line. */
static const struct surrogate {
    const char *name, *value, *slope, *slope_bound, *curvature_bound, *any_slope, *any_curvature,
        *convex;
} surrogates[] = {
    {"logistic", "ln(1 + exp(-u))", "-1/(1 + exp(u))", "1/(1 + exp(-u))", "1/4", "1", "1/4", "1"},
    {"hinge", "max(0, 1 - u)", "-(u < 1)", "1", "inf", "1", "inf", "1"},
    {"squared", "(1 - u)*(1 - u)", "2*(u - 1)", "2*(1 + u)", "2", "inf", "2", "1"},
    {"exponential", "exp(-u)", "-exp(-u)", "exp(u)", "exp(u)", "inf", "inf", "1"},
    {"sigmoid", "1/(1 + exp(u))", "-1/(2 + exp(u) + exp(-u))", "1/4", "1/sqrt(108)", "1/4",
     "1/sqrt(108)", "0"},
    {"huber", "max(0, 1 - max(u, 0))*max(0, 1 - max(u, 0))/2 + max(0, -u)",
     "max(-1, min(0, u - 1))", "1", "1", "1", "1", "1"},
    {"squared-hinge", "max(0, 1 - u)*max(0, 1 - u)", "2*min(0, u - 1)", "2*(1 + u)", "2", "inf",
     "2", "1"},
};

static const struct surrogate *surrogate_named(const char *name)
{
    static const struct surrogate unknown = {0};
    for (size_t k = 0; k < PB_LENGTH(surrogates); k++)
        if (strcmp(surrogates[k].name, name) == 0)
            return &surrogates[k];
    return &unknown;
}

typedef struct {
    pb_reading reading;
    const char *text;
    const pb_formula *formula;
} function;

static void parse_function(void *context)
{
    function *f = context;
    f->formula = pb_formula_of(&f->reading, pb_formula_syntax(&f->reading, f->text),
                               &(pb_scope){{"u"}, .count = 1});
}

static void function_of(arb_t result, const char *text, const arb_t u)
{
    function f = {.text = text};
    pb_error error;
    if (text && pb_reading_try(&f.reading, parse_function, &f, &error) == PB_OK)
        pb_ball_formula(result, f.formula, u, PB_BITS);
    else
        arb_indeterminate(result);
    pb_reading_clear(&f.reading);
}

void pb_ball_slope(arb_t slope, const char *g, const arb_t u)
{
    function_of(slope, surrogate_named(g)->slope, u);
}

/* ---- pairs ---- */

static bool is_task(const pb_case *c, const char *name)
{
    return strcmp(pb_case_find(c, "task") ? pb_case_word(c, "task") : "auc", name) == 0;
}

static arb_ptr difference(pb_row z, pb_row z2, slong d)
{
    arb_ptr dx = _arb_vec_init(d + 1);
    for (slong k = 0; k < d; k++) {
        arb_set_d(dx + k, pb_entry_row(z.points, z.i)[k]);
        arb_set_d(dx + d, pb_entry_row(z2.points, z2.i)[k]);
        arb_sub(dx + k, dx + k, dx + d, PB_BITS);
    }
    return dx;
}

pb_ball_pair pb_ball_pair_of(const pb_case *c, pb_row z, pb_row z2)
{
    const slong d = (slong)pb_entry_features(z.points);
    const double y = *pb_entry_label(z.points, z.i), y2 = *pb_entry_label(z2.points, z2.i);
    const bool metric = is_task(c, "metric");
    const double order = (y > y2) - (y < y2);
    const double sign = metric                     ? -y * y2
                        : is_task(c, "auc")        ? y > y2
                        : is_task(c, "ranking")    ? order
                        : is_task(c, "auc-signed") ? y - y2
                                                   : NAN;
    const pb_ball_pair pair = {
        pb_case_word(c, "loss"), pb_case_find(c, "sigma") ? pb_case_number(c, "sigma") : 0,
        metric ? y * y2 : 0,     !is_task(c, "auc") || y > y2,
        metric ? d * d : d,      _arb_vec_init(metric ? d * d : d)};
    arb_ptr dx = difference(z, z2, d);
    for (slong k = 0; k < pair.length; k++) {
        arb_set_d(pair.p + k, sign);
        arb_mul(pair.p + k, pair.p + k, dx + k % d, PB_BITS);
        if (metric)
            arb_mul(pair.p + k, pair.p + k, dx + k / d, PB_BITS);
    }
    _arb_vec_clear(dx, d + 1);
    return pair;
}

void pb_ball_pair_clear(pb_ball_pair *pair)
{
    _arb_vec_clear(pair->p, pair->length);
}

void pb_ball_loss(arb_t f, arb_ptr gradient, const pb_ball_pair *pair, arb_srcptr w)
{
    arb_t u, slope, sigma;
    arb_init(u), arb_init(slope), arb_init(sigma);
    arb_set_d(u, pair->offset);
    arb_dot(u, u, 0, w, 1, pair->p, 1, pair->length, PB_BITS);
    arb_zero(f);
    if (pair->active) {
        function_of(f, surrogate_named(pair->g)->value, u);
        pb_ball_slope(slope, pair->g, u);
    }
    arb_set_d(sigma, pair->sigma);
    _arb_vec_scalar_mul(gradient, w, pair->length, sigma, PB_BITS);
    arb_dot(u, NULL, 0, w, 1, gradient, 1, pair->length, PB_BITS);
    arb_mul_2exp_si(u, u, -1);
    arb_add(f, f, u, PB_BITS);
    _arb_vec_scalar_addmul(gradient, pair->p, pair->length, slope, PB_BITS);
    arb_clear(u), arb_clear(slope), arb_clear(sigma);
}

void pb_ball_distance(arb_t r, arb_srcptr x, arb_srcptr y, slong length)
{
    arb_ptr gap = _arb_vec_init(length);
    if (y)
        _arb_vec_sub(gap, x, y, length, PB_BITS);
    arb_dot(r, NULL, 0, y ? gap : x, 1, y ? gap : x, 1, length, PB_BITS);
    if (arb_is_finite(r))
        arb_sqrtpos(r, r, PB_BITS);
    _arb_vec_clear(gap, length);
}

arb_ptr pb_ball_weights(const pb_case *c, const char *name, slong length)
{
    const pb_entry *entry = pb_case_find(c, name);
    arb_ptr w = _arb_vec_init(length);
    for (slong k = 0; entry && k < length && k < (slong)entry->rows; k++)
        arb_set_d(w + k, entry->value[k]);
    return w;
}

/* ---- constants ---- */

void pb_ball_kappa2(arb_t kappa2, const pb_case *c, const char *S, const char *T)
{
    const pb_entry *first = pb_case_find(c, S), *second = pb_case_find(c, T);
    arb_t norm2;
    arb_init(norm2);
    for (size_t i = 0; i < first->rows; i++)
        for (size_t j = 0; j < second->rows; j++) {
            pb_ball_pair pair = pb_ball_pair_of(c, (pb_row){first, i}, (pb_row){second, j});
            arb_dot(norm2, NULL, 0, pair.p, 1, pair.p, 1, pair.length, PB_BITS);
            arb_max(kappa2, kappa2, norm2, PB_BITS);
            pb_ball_pair_clear(&pair);
        }
    arb_clear(norm2);
}

/* x y, where 0 times infinity is 0: the bound on a term that is absent. */
static void times(arb_t z, const arb_t x, const arb_t y)
{
    if (arb_is_zero(x) || arb_is_zero(y))
        arb_zero(z);
    else
        arb_mul(z, x, y, PB_BITS);
}

static void put_at_zero(pb_appraisal *a, const struct surrogate *g, const arb_t c)
{
    arb_t u, other;
    arb_init(u), arb_init(other);
    arb_ptr b_psi = pb_ball_named(a, "b_psi");
    arb_neg(u, c);
    function_of(pb_ball_named(a, "b"), g->value, u);
    function_of(b_psi, g->slope, u);
    function_of(other, g->slope, c);
    arb_abs(b_psi, b_psi), arb_abs(other, other);
    arb_max(b_psi, b_psi, other, PB_BITS);
    times(pb_ball_named(a, "b_prime"), b_psi, pb_ball_named(a, "kappa"));
    arb_clear(u), arb_clear(other);
}

void pb_ball_constants(pb_appraisal *a, const arb_t kappa2, arb_srcptr R)
{
    const struct surrogate *g = surrogate_named(pb_case_word(a->c, "loss"));
    arb_ptr kappa = pb_ball_named(a, "kappa"), G = pb_ball_named(a, "G"), L = pb_ball_named(a, "L"),
            L_psi = pb_ball_named(a, "L_psi");
    arb_t r, sigma;
    arb_init(r), arb_init(sigma);
    arb_set_d(sigma, pb_case_find(a->c, "sigma") ? pb_case_number(a->c, "sigma") : 0);
    arb_sqrt(kappa, kappa2, PB_BITS);
    arb_set_si(r, is_task(a->c, "metric"));
    put_at_zero(a, g, r);
    if (R)
        arb_addmul(r, R, kappa, PB_BITS);
    const bool bounded = R || arb_is_zero(kappa);
    function_of(pb_ball_named(a, "convex"), g->convex, r);
    function_of(L_psi, bounded ? g->curvature_bound : g->any_curvature, r);
    function_of(G, bounded ? g->slope_bound : g->any_slope, r);
    times(G, G, kappa);
    if (R)
        arb_addmul(G, sigma, R, PB_BITS);
    else if (!arb_is_zero(sigma))
        arb_pos_inf(G);
    arb_set(L, L_psi);
    if (arb_is_finite(L_psi)) {
        arb_mul(L, L_psi, kappa2, PB_BITS);
        arb_add(L, L, sigma, PB_BITS);
    }
    arb_clear(r), arb_clear(sigma);
}
