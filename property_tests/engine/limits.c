#include "property_tests/engine/limits.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

enum {
    BETS = 32,
    HALVINGS = 50
};

/* Let X >= 0 have mean m, and xi = X/m - 1. For a bet 0 < lam < 1 the product of the 1 + lam xi
 * has mean 1, so by Markov it passes BETS/level with probability at most level/BETS. It falls as m
 * grows, and ln(1 + lam xi) >= lam xi - psi xi^2 with psi = -lam - ln(1 - lam) (Fan, Grama and
 * Liu). So with v = mean/m - 1 and r2 = variance/mean^2, an m and all below it are refuted if
 *
 *     lam v - psi (v^2 + r2 (1 + v)^2) >= ln(BETS/level)/n.
 *
 * The limit comes from the least such v over a geometric grid of bets. */
double pb_mean_lower(pb_moments sample, double low, double level)
{
    const double mean = sample.mean - low;
    if (!(mean > 0) || isinf(low))
        return low;
    const double r2 = sample.variance / mean / mean, cost = log(BETS / level) / sample.n;
    double v = INFINITY, lam = 0.9;
    for (int bet = 0; bet < BETS; bet++) {
        const double psi = -lam - log1p(-lam);
        const double a = psi * (1 + r2), b = lam - 2 * psi * r2, c = psi * r2 + cost;
        if (b > 0 && b * b >= 4 * a * c)
            v = fmin(v, 2 * c / (b + sqrt(b * b - 4 * a * c)));
        lam *= M_SQRT1_2;
    }
    return isinf(v) ? low : sample.mean - mean * v / (1 + v);
}

double pb_mean_upper(pb_moments sample, double high, double level)
{
    sample.mean = -sample.mean;
    return -pb_mean_lower(sample, -high, level);
}

/* GSL's value is NaN close to the mean once n is in the millions. The tail is near 1/2 there. */
double pb_binomial_tail(size_t k, size_t n, double p)
{
    if (k == 0 || k > n)
        return k == 0;
    const double tail = gsl_cdf_beta_P(p, (double)k, (double)(n - k + 1));
    return isnan(tail) ? 0.5 : tail;
}

/* By bisection, since GSL's inverse of the beta function fails or hangs at ordinary arguments. */
double pb_probability_lower(size_t k, size_t n, double level)
{
    double low = 0, high = (double)k / (double)n;
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double p = (low + high) / 2;
        *(pb_binomial_tail(k, n, p) <= level ? &low : &high) = p;
    }
    return low;
}

/* The k-th largest is below the quantile only if n - k + 1 draws are, and each is with probability
 * at most 1 - delta. */
size_t pb_quantile_rank(size_t n, double delta, double level)
{
    size_t low = 0, high = n + 1;
    while (high - low > 1) {
        const size_t k = (low + high) / 2;
        *(pb_binomial_tail(n - k + 1, n, 1 - delta) <= level ? &low : &high) = k;
    }
    return low;
}
