#include "core/model/margins.h"

#include <float.h>
#include <math.h>

enum {
    DEGREE = 20,
    POINTS = DEGREE + 1,
    VANISHING = 4,   /* so many of the last coefficients must be mere rounding */
    FEW_PAIRS = 256, /* are summed sooner than a polynomial is fitted */
    FEW_ROWS = 64
};

#define TOLERANCE (64 * DBL_EPSILON)

/* cos(pi k/DEGREE), over one period. */
typedef struct {
    double at[2 * DEGREE];
} cosines;

typedef struct {
    pb_scores high, low;
} block;

static const pb_scored *last(pb_scores list)
{
    return &list.row[list.n - 1];
}

static double width(pb_scores list)
{
    return pb_lead(last(list), list.row);
}

/* ---- g on an interval ---- */

/* Of t in [-1, 1], which runs over the margins of a block. */
typedef struct {
    double coefficient[POINTS];
    size_t terms;
    double error;
    double size; /* an error of eps times this does no harm */
} polynomial;

/* The coefficient of T_k in the polynomial that takes value[j] at t = cos(pi j/DEGREE). */
static double chebyshev_coefficient(const double *value, size_t k, const cosines *cosine)
{
    double sum = (value[0] + (k % 2 ? -value[DEGREE] : value[DEGREE])) / 2;
    for (size_t j = 1; j < DEGREE; j++)
        sum += value[j] * cosine->at[j * k % PB_LENGTH(cosine->at)];
    return sum * (k % DEGREE ? 2 : 1) / DEGREE;
}

/* From Chebyshev's basis to powers of t, by T_k = 2 t T_{k-1} - T_{k-2} and T_1 = t T_0. */
static void to_powers(double *c, size_t terms)
{
    for (size_t least = 2; least < terms; least++)
        for (size_t k = terms; k-- > least;) {
            c[k - 2] -= c[k];
            c[k] *= 2;
        }
}

/* False if g is no polynomial of low degree on the margins from `least` to `most`. */
static bool fit(polynomial *p, const pb_margin_sum *sum, double least, double most,
                const cosines *cosine)
{
    double value[POINTS], largest = 0;
    for (size_t j = 0; j < POINTS; j++) {
        value[j] = sum->g->value(least + (most - least) * (1 + cosine->at[j]) / 2);
        largest = value[j] > largest ? value[j] : largest;
    }
    /* The rounding of a margin u moves g by eps |u g'|. Each pair may also have its share of the
     * rounding of the total so far, which spares the blocks where g is tiny. */
    const double slope = most > least ? fabs(value[0] - value[DEGREE]) / (most - least) : 0;
    *p = (polynomial){.size = slope * fmax(fmax(least, -most), 0) + sum->total.sum / sum->pairs +
                              DBL_MIN / DBL_EPSILON};
    for (size_t k = POINTS; k-- > 0;) {
        const double c = chebyshev_coefficient(value, k, cosine);
        if (p->terms == 0 && fabs(c) <= 4 * DBL_EPSILON * (largest + p->size))
            p->error += fabs(c);
        else if (k + VANISHING > DEGREE)
            return false;
        else
            p->coefficient[k] = c, p->terms++;
    }
    to_powers(p->coefficient, p->terms);
    for (size_t k = 0; k < p->terms; k++)
        p->error += DBL_EPSILON * fabs(p->coefficient[k]);
    return isfinite(p->error);
}

/* ---- the mean of a polynomial over a block ---- */

/* The sums of t^k for k < terms, where t = rate (s - s_first - half). */
typedef struct {
    const pb_scored *first;
    double half, rate;
    size_t terms;
} powers;

/* By halves, so that rounding grows only as log n. */
static void sum_powers(double *sum, pb_scores list, const powers *of)
{
    if (list.n > FEW_ROWS) {
        double upper[POINTS];
        sum_powers(sum, (pb_scores){list.row, list.n / 2}, of);
        sum_powers(upper, (pb_scores){list.row + list.n / 2, list.n - list.n / 2}, of);
        pb_axpy(sum, 1, upper, of->terms);
        return;
    }
    pb_zero(sum, of->terms);
    for (const pb_scored *z = list.row; z <= last(list); z++) {
        const double t = of->rate * (pb_lead(z, of->first) - of->half);
        double power = 1;
        for (size_t k = 0; k < of->terms; k++, power *= t)
            sum[k] += power;
    }
}

/* A pair has t = a + b, with a from its high row and b from its low one, and |a| + |b| <= 1. So the
 * binomial expansion of t^k cancels nothing large. */
static double sum_over_block(const polynomial *p, block B)
{
    const double high = width(B.high), low = width(B.low);
    const double rate = p->terms > 1 ? 2 / (high + low) : 0;
    double a[POINTS], b[POINTS], sum = 0;
    sum_powers(a, B.high, &(powers){B.high.row, high / 2, rate, p->terms});
    sum_powers(b, B.low, &(powers){B.low.row, low / 2, -rate, p->terms});
    for (size_t k = 0; k < p->terms; k++) {
        double binomial = 1, moment = 0;
        for (size_t j = 0; j <= k; j++) {
            moment += binomial * a[j] * b[k - j];
            binomial = binomial * (double)(k - j) / (double)(j + 1);
        }
        sum += p->coefficient[k] * moment;
    }
    return sum;
}

/* ---- blocks ---- */

static void add_pair_by_pair(pb_margin_sum *sum, block B)
{
    double part = 0;
    for (const pb_scored *z = B.high.row; z <= last(B.high); z++)
        for (const pb_scored *z2 = B.low.row; z2 <= last(B.low); z2++)
            part += sum->g->value(sum->scale * pb_lead(z, z2));
    pb_sum_add(&sum->total, part);
}

/* False, with nothing added, if that would not be exact up to rounding. */
static bool add_by_polynomial(pb_margin_sum *sum, block B, const cosines *cosine)
{
    polynomial p;
    if (!fit(&p, sum, sum->scale * pb_lead(B.high.row, last(B.low)),
             sum->scale * pb_lead(last(B.high), B.low.row), cosine))
        return false;
    const double part = sum_over_block(&p, B), mean = part / (double)(B.high.n * B.low.n);
    if (!(p.error <= TOLERANCE * (mean + p.size)))
        return false;
    pb_sum_add(&sum->total, part);
    return true;
}

/* The wider list is halved. The smaller margins go first, since their losses are the larger. */
static void add_block(pb_margin_sum *sum, block B, const cosines *cosine)
{
    if (!isfinite(sum->total.sum))
        return;
    if (B.high.n * B.low.n <= FEW_PAIRS) {
        add_pair_by_pair(sum, B);
    } else if (!add_by_polynomial(sum, B, cosine)) {
        const bool high = B.low.n == 1 || width(B.high) > width(B.low);
        const pb_scores list = high ? B.high : B.low, lower = {list.row, list.n / 2},
                        upper = {list.row + lower.n, list.n - lower.n};
        add_block(sum, high ? (block){lower, B.low} : (block){B.high, upper}, cosine);
        add_block(sum, high ? (block){upper, B.low} : (block){B.high, lower}, cosine);
    }
}

static bool all_finite(pb_scores list)
{
    for (const pb_scored *z = list.row; z <= last(list); z++)
        if (!isfinite(z->score))
            return false;
    return true;
}

void pb_add_margins(pb_margin_sum *sum, pb_scores high, pb_scores low)
{
    cosines cosine = {0};
    for (size_t k = 0; high.n * low.n > FEW_PAIRS && k < PB_LENGTH(cosine.at); k++)
        cosine.at[k] = cos(M_PI * (double)k / DEGREE);
    if (all_finite(high) && all_finite(low))
        add_block(sum, (block){high, low}, &cosine);
    else
        pb_sum_add(&sum->total, NAN);
}
