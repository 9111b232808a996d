/* The sum of g(scale (s - s')) over all s of one sorted list and s' of another, in about n log n.
 *
 * The margins of a block of pairs fill an interval. If g is a polynomial there, up to rounding,
 * then the block's sum follows from the power sums of its two lists. If not, the block is halved.
 * So a kink needs no case of its own: the blocks around it end up small, and are summed pair by
 * pair.
 *
 * g is read at Chebyshev's points, both ends included. It must be convex or monotone, since a
 * narrow bump could hide between two of them. */
#ifndef PB_MARGINS_H
#define PB_MARGINS_H

#include "core/model/scores.h"
#include "core/model/surrogate.h"
#include "core/numeric/vector.h"

typedef struct {
    const pb_surrogate *g;
    double scale; /* above 0 */
    double pairs; /* at most so many will be added in all */
    pb_sum total; /* NaN if a score is not finite */
} pb_margin_sum;

/* Its error is about 1e-14 of the total, beside what the rounding of each margin causes. */
void pb_add_margins(pb_margin_sum *sum, pb_scores high, pb_scores low);

#endif
