/* One-sided confidence limits. Each fails with probability at most `level`, at every sample size.
 */
#ifndef PB_LIMITS_H
#define PB_LIMITS_H

#include <stddef.h>

/* Of a sample of n: its mean, and its variance with divisor n. */
typedef struct {
    double n, mean, variance;
} pb_moments;

/* A lower limit on the mean of a variable that is at least `low`. It needs no upper bound. */
double pb_mean_lower(pb_moments sample, double low, double level);
double pb_mean_upper(pb_moments sample, double high, double level);

/* The Clopper-Pearson lower limit on a probability, from k successes in n. */
double pb_probability_lower(size_t k, size_t n, double level);

/* P(Binomial(n, p) >= k). */
double pb_binomial_tail(size_t k, size_t n, double p);

/* The largest k such that the k-th largest of n draws is an upper limit on the (1 -
 * delta)-quantile; 0 if there is none. With 1 - delta for delta, the k-th smallest is a lower
 * limit. */
size_t pb_quantile_rank(size_t n, double delta, double level);

#endif
