/* The quantiles of a U-statistic on two atoms, from the law of the count of the first. */
#include <math.h>

#include "property_tests/certify/balls.h"

enum {
    MOST_DRAWS = 400
};

typedef struct {
    ulong n;
    arb_ptr deviation, mass; /* [n + 1], by the count */
} law;

/* The (1 - delta)-quantile is the largest x with P(X >= x) > delta. */
static void quantile(arb_t result, const law *X, const arb_t delta)
{
    arb_ptr v = _arb_vec_init(4), surely = v, maybe = v + 1, low = v + 2, high = v + 3;
    arb_neg_inf(low), arb_neg_inf(high);
    for (ulong k = 0; k <= X->n; k++) {
        arb_zero(surely), arb_zero(maybe);
        for (ulong other = 0; other <= X->n; other++) {
            if (other == k || arb_ge(X->deviation + other, X->deviation + k))
                arb_add(surely, surely, X->mass + other, PB_BITS);
            if (!arb_lt(X->deviation + other, X->deviation + k))
                arb_add(maybe, maybe, X->mass + other, PB_BITS);
        }
        if (arb_gt(surely, delta) && arb_gt(X->deviation + k, low))
            arb_set(low, X->deviation + k);
        if (!arb_le(maybe, delta))
            arb_is_finite(high) ? arb_max(high, high, X->deviation + k, PB_BITS)
                                : arb_set(high, X->deviation + k);
    }
    arb_union(result, low, high, PB_BITS);
    _arb_vec_clear(v, 4);
}

/* `q` is the kernel less its mean, and `odds` holds p and 1 - p. */
static void fill(const law *X, arb_srcptr q, arb_srcptr odds)
{
    arb_ptr power = _arb_vec_init(1);
    for (ulong a = 0; a <= X->n; a++) {
        const ulong b = X->n - a, pairs[] = {a * a - a, a * b, a * b, b * b - b};
        for (size_t k = 0; k < 4; k++)
            arb_addmul_ui(X->deviation + a, q + k, pairs[k], PB_BITS);
        arb_div_ui(X->deviation + a, X->deviation + a, X->n * (X->n - 1), PB_BITS);
        arb_bin_uiui(X->mass + a, X->n, a, PB_BITS);
        for (size_t k = 0; k < 2; k++) {
            arb_pow_ui(power, odds + k, k == 0 ? a : b, PB_BITS);
            arb_mul(X->mass + a, X->mass + a, power, PB_BITS);
        }
    }
    _arb_vec_clear(power, 1);
}

static void put_law(pb_appraisal *a, const law *X)
{
    const pb_entry *given = pb_case_find(a->c, "q");
    const double *values = given ? given->value : (const double[]){1, -1, -1, 1};
    arb_ptr q = _arb_vec_init(11), weight = q + 4, odds = weight + 4, mean = odds + 2;
    double B = 0;
    arb_set_d(odds, pb_case_find(a->c, "prob") ? pb_case_number(a->c, "prob") : 0.5);
    arb_one(odds + 1), arb_sub(odds + 1, odds + 1, odds, PB_BITS);
    for (size_t k = 0; k < 4; k++) {
        arb_set_d(q + k, values[k]);
        arb_mul(weight + k, odds + k / 2, odds + k % 2, PB_BITS);
        arb_addmul(mean, weight + k, q + k, PB_BITS);
        B = fmax(B, fabs(values[k]));
    }
    for (size_t k = 0; k < 4; k++) {
        arb_sub(q + k, q + k, mean, PB_BITS);
        arb_mul(weight + k, weight + k, q + k, PB_BITS);
    }
    arb_dot(pb_ball_named(a, "var"), NULL, 0, weight, 1, q, 1, 4, PB_BITS);
    arb_set_d(pb_ball_named(a, "B"), B);
    arb_set(pb_ball_named(a, "prob"), odds);
    arb_set_ui(pb_ball_named(a, "m"), X->n / 2);
    fill(X, q, odds);
    _arb_vec_clear(q, 11);
}

void pb_read_u_statistic(pb_appraisal *a)
{
    const ulong n = (ulong)pb_case_number(a->c, "n");
    const slong atoms = (slong)n + 1;
    if (n > MOST_DRAWS) {
        a->undecided = true;
        return;
    }
    const law X = {n, _arb_vec_init(atoms), _arb_vec_init(atoms)};
    put_law(a, &X);
    quantile(pb_ball_named(a, "above"), &X, pb_ball_named(a, "delta"));
    _arb_vec_neg(X.deviation, X.deviation, atoms);
    quantile(pb_ball_named(a, "below"), &X, pb_ball_named(a, "delta"));
    for (ulong k = 0; k <= n; k++)
        arb_abs(X.deviation + k, X.deviation + k);
    quantile(pb_ball_named(a, "apart"), &X, pb_ball_named(a, "delta"));
    pb_appraise(a);
    _arb_vec_clear(X.deviation, atoms), _arb_vec_clear(X.mass, atoms);
}
