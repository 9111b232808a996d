#include "theorems/reference/ball_definition.h"

#include <math.h>
#include <string.h>

/* A decimal of 15 digits is m/10^k for a whole m below 10^15, and that quotient is one exact
 * division of doubles while k <= 22. */
void pb_ball_of(arb_t x, double number, slong bits)
{
    const double places = fmin(14 - floor(log10(fabs(number))), 22), power = pow(10, places);
    const double m = round(number * power);
    arb_set_d(x, number);
    if (number == floor(number) || !(places > 0) || m / power != number)
        return;
    arb_t ten;
    arb_init(ten);
    arb_set_d(ten, power);
    arb_set_d(x, m);
    arb_div(x, x, ten, bits);
    arb_clear(ten);
}

int pb_ball_compare(const arb_t a, const arb_t b, slong bits)
{
    if (arb_lt(a, b) || arb_gt(a, b) || arb_eq(a, b))
        return arb_lt(a, b) ? -1 : arb_gt(a, b);
    mag_t size, spread;
    mag_init(size), mag_init(spread);
    arb_get_mag(size, a);
    mag_add_ui(size, size, arb_contains_zero(a) && arb_contains_zero(b));
    mag_mul_2exp_si(size, size, -bits / 2);
    mag_add(spread, arb_radref(a), arb_radref(b));
    const bool tie =
        bits > PB_COARSE_BITS && arb_is_finite(a) && arb_is_finite(b) && mag_cmp(spread, size) <= 0;
    mag_clear(size), mag_clear(spread);
    return tie ? 0 : PB_UNORDERED;
}

/* ---- surrogates: each writes g and g' ---- */

/* r = max(0, 1 - u) */
static void shortfall(arb_t r, const arb_t u, slong bits)
{
    arb_t zero;
    arb_init(zero);
    arb_sub_si(r, u, 1, bits);
    arb_neg(r, r);
    arb_max(r, r, zero, bits);
    arb_clear(zero);
}

static void sigmoid(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    arb_exp(g, u, bits);
    arb_add_si(g, g, 1, bits);
    arb_inv(g, g, bits);
    arb_sub_si(slope, g, 1, bits);
    arb_mul(slope, slope, g, bits);
}

static void logistic(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    sigmoid(slope, g, u, bits);
    arb_neg(slope, slope);
    arb_neg(g, u);
    arb_exp(g, g, bits);
    arb_log1p(g, g, bits);
}

static void hinge(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    arb_one(slope);
    const int order = pb_ball_compare(u, slope, bits);
    shortfall(g, u, bits);
    arb_set_d(slope, order == PB_UNORDERED ? -0.5 : order < 0 ? -1 : 0);
    if (order == PB_UNORDERED)
        arb_add_error_2exp_si(slope, -1);
}

static void squared(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    arb_sub_si(slope, u, 1, bits);
    arb_sqr(g, slope, bits);
    arb_mul_2exp_si(slope, slope, 1);
}

static void squared_hinge(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    shortfall(slope, u, bits);
    arb_sqr(g, slope, bits);
    arb_mul_si(slope, slope, -2, bits);
}

/* With s = min(r, 1), it is s (r - s/2). */
static void huber(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    shortfall(g, u, bits);
    arb_one(slope);
    arb_min(slope, slope, g, bits);
    arb_mul_2exp_si(g, g, 1);
    arb_sub(g, g, slope, bits);
    arb_mul(g, g, slope, bits);
    arb_mul_2exp_si(g, g, -1);
    arb_neg(slope, slope);
}

static void exponential(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    arb_neg(g, u);
    arb_exp(g, g, bits);
    arb_neg(slope, g);
}

static void half_square(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    arb_set(slope, u);
    arb_sqr(g, u, bits);
    arb_mul_2exp_si(g, g, -1);
}

static void versine(arb_t g, arb_t slope, const arb_t u, slong bits)
{
    arb_sin_cos(slope, g, u, bits);
    arb_sub_si(g, g, 1, bits);
    arb_neg(g, g);
}

bool pb_ball_surrogate(arb_t value, arb_t slope, const char *name, const arb_t u, slong bits)
{
    static const struct {
        const char *name;
        void (*at)(arb_t g, arb_t slope, const arb_t u, slong bits);
    } surrogates[] = {{"logistic", logistic},
                      {"hinge", hinge},
                      {"squared", squared},
                      {"exponential", exponential},
                      {"sigmoid", sigmoid},
                      {"huber", huber},
                      {"squared-hinge", squared_hinge},
                      {"half-square", half_square},
                      {"versine", versine}};
    for (size_t k = 0; k < PB_LENGTH(surrogates); k++)
        if (strcmp(surrogates[k].name, name) == 0) {
            surrogates[k].at(value, slope, u, bits);
            return true;
        }
    return false;
}

/* ---- tasks ---- */

static bool is(const pb_model *model, const char *task)
{
    return strcmp(model->task->name, task) == 0;
}

static void add_point(arb_ptr x, int sign, const pb_point *z, slong bits)
{
    arb_t value;
    arb_init(value);
    for (size_t k = 0; k < z->count; k++) {
        pb_ball_of(value, sign * z->value[k], bits);
        arb_add(x + pb_coordinate(z, k), x + pb_coordinate(z, k), value, bits);
    }
    arb_clear(value);
}

/* phi(x, x'): the difference, its outer square, or three Gaussian kernels of its length. */
static void write_features(arb_ptr phi, const pb_model *model, const pb_point *z,
                           const pb_point *z2, slong bits)
{
    const slong d = (slong)model->d;
    const bool linear = !is(model, "metric") && !is(model, "mkl");
    arb_ptr dx = linear ? phi : _arb_vec_init(d);
    _arb_vec_zero(dx, d);
    add_point(dx, 1, z, bits);
    if (!is(model, "pointwise"))
        add_point(dx, -1, z2, bits);
    for (slong k = 0; is(model, "metric") && k < d; k++)
        _arb_vec_scalar_mul(phi + k * d, dx, d, dx + k, bits);
    for (slong k = 0; is(model, "mkl") && k < 3; k++) {
        arb_dot(phi + k, NULL, 1, dx, 1, dx, 1, d, bits);
        arb_mul_2exp_si(phi + k, phi + k, 2 * k - 2);
        arb_exp(phi + k, phi + k, bits);
    }
    if (!linear)
        _arb_vec_clear(dx, d);
}

/* A test problem has one weight, and its own record says what a pair's offset is. */
pb_ball_pairing pb_ball_pair_features(arb_t offset, arb_ptr p, const pb_model *model,
                                      const pb_point *z, const pb_point *z2, slong bits)
{
    const double y = z->y, y2 = z2->y;
    const double sign = is(model, "auc")          ? y > y2
                        : is(model, "ranking")    ? (y > y2) - (y < y2)
                        : is(model, "pointwise")  ? y
                        : is(model, "metric")     ? -y * y2
                        : is(model, "auc-signed") ? y - y2
                        : is(model, "mkl")        ? y * y2
                                                  : NAN;
    if (isnan(sign)) {
        pb_ball_of(offset, model->task->pairing(z, z2).offset, bits);
        arb_one(p);
        return (pb_ball_pairing){is(model, "mean") || is(model, "cos"), true};
    }
    const slong length =
        is(model, "mkl") ? 3 : (slong)(model->d * (is(model, "metric") ? model->d : 1));
    write_features(p, model, z, z2, bits);
    arb_set_d(offset, sign);
    _arb_vec_scalar_mul(p, p, length, offset, bits);
    arb_set_d(offset, is(model, "metric") ? y * y2 : 0);
    return (pb_ball_pairing){true, !is(model, "auc") || y > y2};
}
