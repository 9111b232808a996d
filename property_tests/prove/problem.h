/* A problem is a goal with all that the class of losses says about its unknowns, and nothing else:
 *
 *     lhs <= bound rhs, for all scalars and all Gram matrices that meet the constraints. */
#ifndef PB_PROVE_PROBLEM_H
#define PB_PROVE_PROBLEM_H

#include "property_tests/prove/goal.h"

enum {
    PB_MOST_VECTORS = 96,
    PB_MOST_CONSTRAINTS = 2000
};

typedef struct {
    size_t query; /* of the model */
    size_t loss;  /* counted from 1 among the problem's */
    bool floats;  /* a constant may be added to its loss, and nothing changes */
} pb_problem_point;

/* Its own vectors and scalars count from 1. Constraint 0 is 1 >= 0. */
typedef struct {
    size_t vectors, scalars, constraints, points;
    pb_constraint *constraint;
    const pb_form *lhs, *rhs;
    const pb_form *scale; /* a constant right side is 1 here, and was this; else it is 1 */
    pb_problem_point *point;
    uint32_t *own_vector,
        *own_scalar; /* the number here of each of the model's; 0 if it has none */
} pb_gram_problem;

/* It may add to the model. Returns why there is no problem, or NULL. */
const pb_symbolic *pb_pose_goal(pb_gram_problem *p, pb_gram_model *model, const pb_goal *goal);

/* A text that two problems share only if they are the same. Free it. */
char *pb_key_of_problem(const pb_gram_problem *p);

/* ---- relevance.c ---- */

/* A drawn loss and its mean, asked at one point that was known before the draw. */
typedef struct {
    size_t drawn, mean; /* queries */
    size_t from;        /* the depth of the draw */
    bool of_gradients;
} pb_link;

/* What a goal depends on. To leave out the rest can only weaken what is assumed. */
typedef struct {
    bool *vector, *scalar, *query, *loss;
    size_t *family; /* of each loss: 1 + its mean, if they are linked */
    pb_link *link;
    size_t links, queries;
    bool changed;
} pb_relevant;

enum {
    PB_MOST_POINTS = 200,
    PB_ROOM_FOR_MORE = 4 * PB_MOST_POINTS /* in those tables, than the model had */
};

/* False if it is more than PB_MOST_POINTS. */
bool pb_find_relevant(pb_relevant *live, pb_gram_model *model, const pb_goal *goal);
void pb_make_relevant(pb_relevant *live, const pb_gram_model *model, size_t query);

#endif
