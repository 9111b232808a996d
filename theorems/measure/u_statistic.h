/* U-statistics of order 2, for a kernel on two atoms. All depends on how many of the n draws are
 * the first atom, so moments and tails are exact for n in the thousands. */
#ifndef PB_U_STATISTIC_H
#define PB_U_STATISTIC_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_u_statistic; /* the tails of U - E q */

/* clang-format off */
#define PB_KERNEL_FIELDS \
    PB_SIZED_FIELD(PB_COUNT, "n", "the number of draws of z = +1 or -1", 2, 8, 500), \
    {.name = "prob", .meaning = "P(z = +1) (1/2 if left out)", .type = PB_REAL, \
     .domain = PB_PROBABILITY, .optional = true, .from = 0.02, .to = 0.98}, \
    {.name = "q", .meaning = "the kernel at (+,+), (+,-), (-,+) and (-,-) (z z' if left out)", \
     .type = PB_VECTOR, .optional = true, .least = 4, .most = 4, .from = -1, .to = 1}
/* clang-format on */

typedef struct {
    const double *q; /* q(+,+), q(+,-), q(-,+), q(-,-) */
    size_t n;
    double prob;
    double mean, variance, largest; /* of q, q and |q| */
    double rounding;                /* of a mean of q */
} pb_sign_kernel;

/* From PB_KERNEL_FIELDS. It puts prob, which may have been left out. */
pb_sign_kernel pb_sign_kernel_of(pb_lab *lab);

/* U - E q, where U is the mean of q over the ordered pairs of n draws, `plus` of which are +1. */
double pb_u_deviation(const pb_sign_kernel *k, size_t plus);

#endif
