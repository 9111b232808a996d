/* How far the numbers of a path can be trusted, with no allowance written by the author.
 *
 * Intervals explode through a long run, and balls cost a hundred times a double. So a path that
 * matters is run again with every operation rounded towards 0, and the difference sizes the
 * allowance. That is no proof, so before any alarm the path is run in balls, at rising precision.
 */
#ifndef PB_SECOND_READING_H
#define PB_SECOND_READING_H

#include "theorems/language/run/machine.h"
#include "theorems/services.h"

typedef struct {
    pb_machine machine;
    bool ready; /* its setup has run, on this rung and at this precision */
} pb_other_reading;

/* Set the first three members, and zero the rest. */
typedef struct {
    pb_lab *lab;
    pb_terms terms;
    pb_machine *first; /* in doubles */
    pb_other_reading directed, fine, coarse;
    double spent_on_balls;
    double
        narrow; /* a width for which more bits have not helped, so that no later path tries them */
    bool past_an_edge; /* a hypothesis that doubles meet fails in balls */
} pb_second_reading;

typedef struct {
    const pb_seen *seen;
    size_t length;
} pb_trace;

/* The trace that the first machine has just made, with the error of each number. `source` is that
 * of its body, or NULL if only the setup has run. For faulty or outside code, the errors are only
 * in proportion to the numbers. */
pb_trace pb_read_again(pb_second_reading *second, const pb_source *source);

bool pb_can_afford_balls(const pb_second_reading *second);

/* Whether the path also makes NaN in balls, so that rounding is not to blame. */
bool pb_is_nan_in_balls(pb_second_reading *second, const pb_source *source);

void pb_forget_setups(pb_second_reading *second);
void pb_second_reading_clear(pb_second_reading *second);

#endif
