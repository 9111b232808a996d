/* A goal is a line made linear: if every goal of a sighting holds, so does the line there. */
#ifndef PB_GOAL_H
#define PB_GOAL_H

#include "property_tests/prove/model.h"

/* form >= 0, or form = 0 */
typedef struct {
    const pb_form *form;
    const char *name, *statement;
    bool equality;
    bool across_steps; /* it compares two points of a loss that are of different steps */
    bool far;          /* and of steps that are not neighbours */
} pb_constraint;

/* lhs <= rhs, wherever the premises hold. */
typedef struct {
    const pb_sighting *sighting;
    const pb_form *lhs, *rhs;
    const pb_constraint *premise;
    size_t premises;
    bool squared; /* both sides were */
    bool moved;   /* a norm was taken from both, so the line's own ratio may still come near 1 */
    bool lhs_nonnegative, rhs_nonnegative;
} pb_goal;

/* `model` is a copy with the goal's own unknowns. It returns why it cannot go on, or NULL. */
typedef const pb_symbolic *pb_goal_visitor(void *context, pb_gram_model *model,
                                           const pb_goal *goal);

/* Visits each goal, and returns the first reason to stop. An identity has goals in both directions.
 */
const pb_symbolic *pb_each_goal(const pb_gram_model *model, const pb_sighting *sighting,
                                pb_goal_visitor *visit, void *context);

#endif
