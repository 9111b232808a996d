/* Closed convex sets of vectors, from which set.h builds the hypothesis sets. */
#ifndef PB_BODY_H
#define PB_BODY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double W; /* the radius */
    double q; /* the exponent of the q-norm ball, from 1 to infinity; no other body reads it */
} pb_size;

/* For finite v in R^d, d >= 1. */
typedef struct {
    void (*project)(double *v, size_t d, pb_size size);
    double (*support)(const double *v, size_t d, pb_size size);
    double (*diameter)(size_t d, pb_size size);
    bool reads_q;
} pb_body;

extern const pb_body pb_whole_space, pb_orthant, pb_simplex;
extern const pb_body pb_l1_ball, pb_l2_ball, pb_lq_ball, pb_cube;
extern const pb_body pb_l1_corner, pb_l2_corner; /* the ball's part in the orthant */

/* |x|_p, for p from 1 to infinity. */
double pb_p_norm(const double *x, size_t d, double p);

/* The p with 1/p + 1/q = 1. */
double pb_conjugate(double q);

#endif
