/* The kernel's vectors, its losses, and its step on sparse rows. It is compiled once for each
 * instruction set. */
#ifndef PB_KERNEL_SPARSE_H
#define PB_KERNEL_SPARSE_H

#include <math.h>

#include "property_tests/experiments/lanes.h"

#ifdef __FMA__
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef double vector __attribute__((vector_size(32), aligned(8), may_alias));
typedef int64_t bits __attribute__((vector_size(32)));

/* A `vector` has a lane for each step size. Sums over coordinates use the widest register. */
#ifdef __AVX512F__
typedef double wide __attribute__((vector_size(64), aligned(8), may_alias));
#define spread _mm512_set1_pd
#define wide_madd _mm512_fmadd_pd
#else
typedef vector wide;
#define spread all
#define wide_madd madd
#endif

enum {
    VECTORS = PB_LANES / PB_STEP_SIZES,
    WIDTH = sizeof(wide) / sizeof(double),
    WIDES = PB_LANES / WIDTH,
    LINE = 8 /* doubles in a cache line */
};

#define AHEAD ((size_t)6) /* steps by which the fetch of a row runs ahead */

/* One number for each run. */
typedef union {
    vector vector[VECTORS];
    wide wide[WIDES];
} each;

INLINE vector all(double x)
{
    return (vector){x, x, x, x};
}

/* a b + c */
INLINE vector madd(vector a, vector b, vector c)
{
#ifdef __FMA__
    return _mm256_fmadd_pd(a, b, c);
#else
    return a * b + c;
#endif
}

INLINE vector choose(bits condition, vector yes, vector no)
{
    return (vector)((condition & (bits)yes) | (~condition & (bits)no));
}

/* exp(x) for -700 <= x <= 0, to a few ulps: x = k ln 2 + r with |r| <= ln(2)/2, and Taylor's series
 * to r^13 leaves less than 1e-17. Estrin's scheme keeps the chain of dependent steps short. */
INLINE vector exponential(vector x)
{
    const vector shifted = madd(x, all(M_LOG2E), all(0x1.8p52)), k = shifted - 0x1.8p52;
    const vector r = madd(k, all(-0x1.a39ef35793c76p-33), madd(k, all(-0x1.62e42feep-1), x));
    const vector r2 = r * r, r4 = r2 * r2;
    const vector low = madd(madd(r, all(1. / 6), all(1. / 2)), r2, r + 1);
    const vector middle =
        madd(madd(r, all(1. / 5040), all(1. / 720)), r2, madd(r, all(1. / 120), all(1. / 24)));
    const vector high = madd(madd(r, all(1. / 39916800), all(1. / 3628800)), r2,
                             madd(r, all(1. / 362880), all(1. / 40320)));
    const vector top = madd(r, all(1. / 6227020800), all(1. / 479001600));
    const vector series = madd(madd(top, r4, high), r4 * r4, madd(middle, r4, low));
    return series * (vector)((((bits)shifted + 1023) & 0x7ff) << 52);
}

/* The logistic loss is max(-u, 0) + ln(1 + exp(-|u|)). The logarithms are summed as a product,
 * whose factors are at most 2. */
typedef struct {
    vector sum, product;
    size_t factors;
} loss_total;

INLINE void settle(loss_total *total, pb_lanes *lanes)
{
    for (size_t k = 0; k < PB_STEP_SIZES; k++)
        lanes->losses[k] += total->sum[k] + log(total->product[k]);
    *total = (loss_total){.product = all(1)};
}

/* Turns each margin u into -h g'(u), the multiple of x - x' that the step adds. */
INLINE void weigh(vector u[VECTORS], pb_lanes *lanes, loss_total *total)
{
    const vector h = *(const vector *)lanes->h;
    UNROLLED for (size_t twin = 0; twin < 2; twin++)
    {
        const bits below = u[twin] < 0;
        const vector down = choose(below, u[twin], -u[twin]);
        const vector e = exponential(choose(down < -700, all(-700), down));
        if (twin == 0) {
            total->sum -= choose(below, u[0], all(0));
            total->product *= 1 + e;
        }
        u[twin] = h * choose(below, all(1), e) / (1 + e);
        u[2 + twin] = choose(u[2 + twin] < 1, h, all(0));
    }
    if (++total->factors == 1000)
        settle(total, lanes);
}

INLINE each score_row(const each *w, const pb_point *z)
{
    each u = {0};
    for (size_t k = 0; k < z->count; k++) {
        const wide x = spread(z->value[k]), *at = w[pb_coordinate(z, k)].wide;
        UNROLLED for (size_t v = 0; v < WIDES; v++) u.wide[v] = wide_madd(x, at[v], u.wide[v]);
    }
    return u;
}

INLINE void add_row(each *w, each c, pb_point z)
{
    for (size_t k = 0; k < z.count; k++) {
        const wide x = spread(z.value[k]);
        wide *at = w[pb_coordinate(&z, k)].wide;
        UNROLLED for (size_t v = 0; v < WIDES; v++) at[v] = wide_madd(x, c.wide[v], at[v]);
    }
}

/* `twins` has bit k set if twin k takes the step. */
INLINE void sparse_step(pb_lanes *lanes, pb_active_pair pair, loss_total *total, unsigned twins)
{
    each *w = (each *)lanes->w, c = score_row(w, pair.positive),
         minus = score_row(w, pair.negative);
    UNROLLED for (size_t v = 0; v < WIDES; v++) c.wide[v] -= minus.wide[v];
    weigh(c.vector, lanes, total);
    UNROLLED for (size_t v = 0; v < VECTORS; v++) c.vector[v] =
        twins >> v % 2 & 1U ? c.vector[v] : all(0);
    UNROLLED for (size_t v = 0; v < WIDES; v++) minus.wide[v] = -c.wide[v];
    add_row(w, c, *pair.positive);
    add_row(w, minus, *pair.negative);
}

static void lone_step(pb_lanes *lanes, pb_active_pair pair, size_t twin)
{
    loss_total total = {.product = all(1)};
    sparse_step(lanes, pair, &total, 1U << twin);
    if (twin == 0)
        settle(&total, lanes);
}

INLINE void fetch_row(const pb_point *z)
{
    for (size_t k = 0; k < z->count + LINE; k += LINE) {
        const size_t at = k < z->count ? k : z->count;
        __builtin_prefetch(z->value + at);
        if (z->index)
            __builtin_prefetch(z->index + at);
    }
}

static void sparse_steps(pb_lanes *lanes, const pb_active_pair *pairs, size_t count)
{
    loss_total total = {.product = all(1)};
    for (size_t t = 0; t < count; t++) {
        if (t + 2 * AHEAD < count) {
            __builtin_prefetch(pairs[t + 2 * AHEAD].positive);
            __builtin_prefetch(pairs[t + 2 * AHEAD].negative);
            fetch_row(pairs[t + AHEAD].positive);
            fetch_row(pairs[t + AHEAD].negative);
        }
        sparse_step(lanes, pairs[t], &total, 3);
    }
    settle(&total, lanes);
}

#endif
