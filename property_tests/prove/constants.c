/* Arithmetic on constants: in fractions where the result is one, and else in balls. */
#include <math.h>

#include "property_tests/prove/symbolic.h"

enum {
    BITS = 256,
    MOST_BITS = 20000 /* of a power that is kept exact */
};

static void clear_ball(void *x)
{
    arb_clear(x);
}

static arb_ptr new_ball(pb_algebra *A)
{
    arb_ptr x = pb_take_with(A->pool, sizeof *x, clear_ball);
    arb_init(x);
    return x;
}

static arb_ptr ball_of(pb_algebra *A, const pb_symbolic *x)
{
    arb_ptr ball = x->ball ? x->ball : new_ball(A);
    if (!x->ball)
        arb_set_fmpq(ball, pb_constant_term(x->form), BITS);
    return ball;
}

static const pb_symbolic *from_ball(pb_algebra *A, arb_ptr x, const pb_form *square)
{
    const double middle = arf_get_d(arb_midref(x), ARF_RND_NEAR);
    if (isnan(middle) || mag_is_inf(arb_radref(x)) || (isinf(middle) && !arf_is_inf(arb_midref(x))))
        return pb_unknown(A, "the number is undefined, or beyond double precision");
    if (isfinite(middle) && arb_is_exact(x) && arf_cmp_d(arb_midref(x), middle) == 0)
        return pb_linear(A, pb_exactly(A->pool, middle));
    return pb_symbolic_of(A,
                          (pb_symbolic){PB_IRRATIONAL, square, arb_is_nonnegative(x), .ball = x});
}

/* A decimal of 15 digits is m/10^k for a whole m below 10^15. */
const pb_symbolic *pb_as_written(pb_algebra *A, double x)
{
    if (!isfinite(x)) {
        arb_ptr ball = new_ball(A);
        arb_set_d(ball, x);
        return from_ball(A, ball, NULL);
    }
    const double places = fmin(14 - floor(log10(fabs(x))), 22), power = pow(10, places),
                 m = round(x * power);
    const bool decimal = x != floor(x) && places > 0 && m / power == x;
    return pb_linear(A, decimal
                            ? pb_over(A->pool, pb_exactly(A->pool, m), pb_exactly(A->pool, power))
                            : pb_exactly(A->pool, x));
}

const pb_form *pb_end_of(pb_algebra *A, const pb_symbolic *irrational, bool upper)
{
    arf_ptr end = arb_midref(new_ball(A));
    (upper ? arb_get_ubound_arf : arb_get_lbound_arf)(end, irrational->ball, BITS);
    return pb_exactly(A->pool, arf_get_d(end, upper ? ARF_RND_CEIL : ARF_RND_FLOOR));
}

static bool has_exact_power(fmpq_t z, const fmpq_t x, const fmpq_t y)
{
    const bool half = fmpz_equal_ui(fmpq_denref(y), 2);
    if ((!half && !fmpz_is_one(fmpq_denref(y))) || (fmpq_is_zero(x) && fmpq_sgn(y) < 0) ||
        fabs(fmpq_get_d(y)) * (double)(fmpq_height_bits(x) + 1) > MOST_BITS ||
        (half && !(fmpz_is_square(fmpq_numref(x)) && fmpz_is_square(fmpq_denref(x)))))
        return false;
    fmpq_set(z, x);
    if (half) {
        fmpz_sqrt(fmpq_numref(z), fmpq_numref(x));
        fmpz_sqrt(fmpq_denref(z), fmpq_denref(x));
    }
    fmpq_pow_si(z, z, fmpz_get_si(fmpq_numref(y)));
    return true;
}

static void round_to_whole(fmpq_t z, const fmpq_t x, pb_operation how)
{
    (how == PB_CEIL       ? fmpz_cdiv_q
     : how == PB_TRUNCATE ? fmpz_tdiv_q
                          : fmpz_fdiv_q)(fmpq_numref(z), fmpq_numref(x), fmpq_denref(x));
    fmpz_one(fmpq_denref(z));
}

static bool has_exact_result(fmpq_t z, pb_operation operation, const fmpq_t x, const fmpq_t y)
{
    /* clang-format off */
    switch (operation) {
    case PB_NEGATE:   fmpq_neg(z, x); return true;
    case PB_ABS:      fmpq_abs(z, x); return true;
    case PB_ADD:      fmpq_add(z, x, y); return true;
    case PB_SUBTRACT: fmpq_sub(z, x, y); return true;
    case PB_MULTIPLY: fmpq_mul(z, x, y); return true;
    case PB_SQRT:     return has_exact_power(z, x, &(fmpq){1, 2});
    case PB_POWER:    return has_exact_power(z, x, y);
    case PB_MIN:      fmpq_set(z, fmpq_cmp(x, y) < 0 ? x : y); return true;
    case PB_MAX:      fmpq_set(z, fmpq_cmp(x, y) > 0 ? x : y); return true;
    case PB_FLOOR: case PB_CEIL: case PB_TRUNCATE:
        round_to_whole(z, x, operation);
        return true;
    default:          break;
    }
    /* clang-format on */
    if (pb_is_comparison(operation)) {
        fmpq_set_si(z, (long)pb_apply(operation, fmpq_cmp(x, y), 0), 1);
        return true;
    }
    if (operation < PB_DIVIDE || operation > PB_MODULO || fmpq_is_zero(y))
        return false;
    fmpq_div(z, x, y);
    if (operation != PB_DIVIDE)
        round_to_whole(z, z, PB_FLOOR);
    if (operation == PB_MODULO) {
        fmpq_mul(z, z, y);
        fmpq_sub(z, x, z);
    }
    return true;
}

const pb_symbolic *pb_apply_to_constants(pb_algebra *A, pb_operation operation,
                                         const pb_symbolic *a, const pb_symbolic *b)
{
    fmpq_t z;
    fmpq_init(z);
    const bool exact =
        pb_is_exact(a) && pb_is_exact(b) &&
        has_exact_result(z, operation, pb_constant_term(a->form), pb_constant_term(b->form));
    const pb_symbolic *result = exact ? pb_linear(A, pb_rational(A->pool, z)) : NULL;
    fmpq_clear(z);
    if (result)
        return result;
    const double x = pb_middle_of(a), y = pb_middle_of(b);
    if ((operation == PB_MIN || operation == PB_MAX) && fabs(x - y) > 1e-9 * fmin(fabs(x), fabs(y)))
        return (x < y) == (operation == PB_MIN) ? a : b;
    arb_ptr ball = new_ball(A);
    pb_ball_apply(ball, operation, ball_of(A, a), ball_of(A, b), BITS);
    return from_ball(A, ball, operation == PB_SQRT && pb_is_exact(a) ? a->form : NULL);
}
