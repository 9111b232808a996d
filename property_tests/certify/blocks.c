/* The Rademacher and Gaussian averages of block gradients. A supremum is bounded
 * below at a few points of the ball, and above by the triangle inequality; for one block the two
 * agree. */
#include <string.h>

#include "property_tests/certify/balls.h"

enum {
    MOST_BLOCKS = 8
};

typedef struct {
    size_t m;
    pb_ball_pair pair[MOST_BLOCKS];
    arb_ptr R, S;     /* S[i] = sup |g_i(w)| */
    arb_ptr gradient; /* [(2m + 1) x m x length], at w = 0 and w = +-R p_i/|p_i| */
    slong length;
} blocks;

/* The margin ranges over offset +- R |p|. A convex g has its steepest slope at an end, and the
 * sigmoid at the margin nearest 0. */
static void largest_gradient(arb_t S, const pb_ball_pair *pair, const arb_t R)
{
    arb_ptr v = _arb_vec_init(4), norm = v, low = v + 1, high = v + 2, zero = v + 3;
    pb_ball_distance(norm, pair->p, NULL, pair->length);
    arb_set_d(low, pair->offset), arb_set_d(high, pair->offset);
    arb_submul(low, R, norm, PB_BITS), arb_addmul(high, R, norm, PB_BITS);
    if (pair->g && strcmp(pair->g, "sigmoid") == 0) {
        arb_max(low, low, zero, PB_BITS);
        arb_min(low, low, high, PB_BITS);
    }
    pb_ball_slope(low, pair->g, low), pb_ball_slope(high, pair->g, high);
    arb_abs(low, low), arb_abs(high, high);
    arb_max(S, low, high, PB_BITS);
    arb_mul(S, S, norm, PB_BITS);
    _arb_vec_clear(v, 4);
}

static slong room_of(const blocks *b)
{
    return MOST_BLOCKS + (slong)((2 * b->m + 1) * b->m) * b->length;
}

static arb_ptr gradient_at(const blocks *b, size_t point, size_t i)
{
    return b->gradient + (slong)(point * b->m + i) * b->length;
}

static void take_gradients(const blocks *b)
{
    arb_ptr w = _arb_vec_init(b->length + 1), scale = w + b->length;
    for (size_t point = 0; point <= 2 * b->m; point++) {
        const pb_ball_pair *along = &b->pair[point / 2 < b->m ? point / 2 : 0];
        pb_ball_distance(scale, along->p, NULL, b->length);
        if (arb_is_positive(scale))
            arb_div(scale, b->R, scale, PB_BITS);
        arb_mul_si(scale, scale, point == 2 * b->m ? 0 : point % 2 ? -1 : 1, PB_BITS);
        _arb_vec_scalar_mul(w, along->p, b->length, scale, PB_BITS);
        for (size_t i = 0; i < b->m; i++)
            pb_ball_loss(scale, gradient_at(b, point, i), &b->pair[i], w);
    }
    _arb_vec_clear(w, b->length + 1);
}

static void rademacher_from_below(arb_t mean, const blocks *b)
{
    arb_ptr sum = _arb_vec_init(b->length + 2), norm = sum + b->length, best = norm + 1;
    arb_zero(mean);
    for (size_t signs = 0; signs < (size_t)1 << b->m; signs++) {
        arb_zero(best);
        for (size_t point = 0; point <= 2 * b->m; point++) {
            _arb_vec_zero(sum, b->length);
            for (size_t i = 0; i < b->m; i++)
                (signs >> i & 1U ? _arb_vec_add : _arb_vec_sub)(sum, sum, gradient_at(b, point, i),
                                                                b->length, PB_BITS);
            pb_ball_distance(norm, sum, NULL, b->length);
            arb_max(best, best, norm, PB_BITS);
        }
        arb_add(mean, mean, best, PB_BITS);
    }
    arb_mul_2exp_si(mean, mean, -(slong)b->m);
    _arb_vec_clear(sum, b->length + 2);
}

/* max_i S_i <= Rad <= sum_i S_i, and the same for Gauss times E|c| = sqrt(2/pi). */
static void put_averages(pb_appraisal *a, const blocks *b)
{
    arb_ptr v = _arb_vec_init(3), largest = v, total = v + 1, factor = v + 2;
    arb_ptr Rad = pb_ball_named(a, "Rad"), Gauss = pb_ball_named(a, "Gauss");
    for (size_t i = 0; i < b->m; i++) {
        largest_gradient(b->S + i, &b->pair[i], b->R);
        arb_max(largest, largest, b->S + i, PB_BITS);
        arb_add(total, total, b->S + i, PB_BITS);
    }
    take_gradients(b);
    rademacher_from_below(Rad, b);
    arb_max(Rad, Rad, largest, PB_BITS);
    arb_union(Rad, Rad, total, PB_BITS);
    arb_const_pi(factor, PB_BITS);
    arb_mul_2exp_si(factor, factor, -1);
    arb_rsqrt(factor, factor, PB_BITS);
    arb_union(Gauss, largest, total, PB_BITS);
    arb_mul(Gauss, Gauss, factor, PB_BITS);
    _arb_vec_clear(v, 3);
}

/* Phi counts |phi|^2 on every block, active or not: that is the p of a positive and a negative. */
static void put_Phi(pb_appraisal *a, const pb_entry *S, const blocks *b)
{
    arb_ptr Phi = pb_ball_named(a, "Phi"), norm = _arb_vec_init(1);
    pb_case relabelled = {0};
    pb_case_copy(&relabelled, a->c);
    const pb_entry *points = pb_case_find(&relabelled, S->name);
    arb_zero(Phi);
    for (size_t i = 0; points && i < b->m; i++) {
        pb_ball_distance(norm, b->pair[i].p, NULL, b->length);
        if (arb_is_zero(norm)) {
            pb_case_set_word(&relabelled, "task", "ranking");
            *pb_entry_label(points, i) = 1, *pb_entry_label(points, i + b->m) = -1;
            pb_ball_pair pair =
                pb_ball_pair_of(&relabelled, (pb_row){points, i}, (pb_row){points, i + b->m});
            pb_ball_distance(norm, pair.p, NULL, pair.length);
            pb_ball_pair_clear(&pair);
        }
        arb_hypot(Phi, Phi, norm, PB_BITS);
    }
    if (relabelled.failed)
        arb_indeterminate(Phi);
    pb_case_clear(&relabelled);
    _arb_vec_clear(norm, 1);
}

/* False if there are too many blocks. Otherwise puts n, m and the constants on the ball of radius
 * R. */
static bool open_blocks(blocks *b, pb_appraisal *a)
{
    const pb_entry *S = pb_case_find(a->c, "dataset");
    *b = (blocks){.m = S->rows / 2, .R = pb_ball_named(a, "R")};
    a->undecided = b->m > MOST_BLOCKS;
    if (a->undecided)
        return false;
    for (size_t i = 0; i < b->m; i++)
        b->pair[i] = pb_ball_pair_of(a->c, (pb_row){S, i}, (pb_row){S, i + b->m});
    b->length = b->pair->length;
    b->S = _arb_vec_init(room_of(b));
    b->gradient = b->S + MOST_BLOCKS;
    arb_ptr kappa2 = _arb_vec_init(1), M = pb_ball_named(a, "M");
    pb_ball_kappa2(kappa2, a->c, "dataset", "dataset");
    pb_ball_constants(a, kappa2, b->R);
    _arb_vec_clear(kappa2, 1);
    arb_set(M, pb_ball_named(a, "b_prime"));
    arb_addmul(M, pb_ball_named(a, "L"), b->R, PB_BITS);
    arb_set_ui(pb_ball_named(a, "n"), S->rows);
    arb_set_ui(pb_ball_named(a, "m"), b->m);
    return true;
}

static void close_blocks(blocks *b)
{
    _arb_vec_clear(b->S, room_of(b));
    for (size_t i = 0; i < b->m; i++)
        pb_ball_pair_clear(&b->pair[i]);
}

void pb_read_chaos(pb_appraisal *a)
{
    blocks b;
    if (!open_blocks(&b, a))
        return;
    put_Phi(a, pb_case_find(a->c, "dataset"), &b);
    put_averages(a, &b);
    pb_appraise(a);
    close_blocks(&b);
}
