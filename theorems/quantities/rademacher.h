/* Rademacher averages of the scores <h, phi(x, x')> over a hypothesis set, with one head x, m tails
 * x_i and uniform signs, and no absolute value:
 *
 *     Rc_m = E_eps sup_h (1/m) sum_i eps_i <h, phi(x, x_i)>,     R_m = E Rc_m.
 *
 * The supremum is the set's support function, so it is exact. */
#ifndef PB_RADEMACHER_H
#define PB_RADEMACHER_H

#include "core/numeric/set.h"
#include "theorems/quantities/inputs.h"

/* A set with its work space. The case is inapplicable if pb_set_check refuses it, or if W is beyond
 * double precision. */
pb_set pb_set_in(pb_lab *lab, const pb_shape *shape, size_t dimension, pb_size size);

/* Of one call of pb_support, in rough nanoseconds. */
double pb_support_cost(const pb_set *H);

/* The scores of a bounded set H, on points of R^d. */
typedef struct {
    pb_set H;
    const pb_feature_map *phi;
    size_t d;
} pb_score_class;

/* Puts Rc_m, as the quantity `name`. */
void pb_put_conditional_rademacher(pb_lab *lab, const char *name, const pb_score_class *scores,
                                   const pb_point *head, const pb_sample *tails);

/* Puts R_m, for a head and tails that are drawn independently from P. */
void pb_put_rademacher(pb_lab *lab, const char *name, const pb_score_class *scores,
                       const pb_population *P, size_t m);

/* K(d) = min over whole k >= 1 of (d (2k - 1)!!)^(1/(2k)). By Khintchine's inequality, it bounds
 * the expected maximum of d signed sums whose variances are at most 1. */
double pb_khintchine(double d);

#endif
