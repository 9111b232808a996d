/* What the files of the certifier share. */
#ifndef PB_BALLS_H
#define PB_BALLS_H

#include "property_tests/certify/certify.h"
#include "theorems/language/run/ball_arithmetic.h"

enum {
    PB_BITS = 256
};

/* The quantities of a case as balls. One that is not known is indeterminate, and so is every
 * formula that uses it. */
typedef struct {
    const pb_question *q;
    const pb_case *c;
    size_t line;
    arb_ptr value; /* [PB_MAX_SYMBOLS], and then one for names that the measure lacks */
    bool proved, undecided, outside; /* at some point: lhs > rhs; neither; a hypothesis fails */
    double lhs, rhs;                 /* where lhs - rhs is largest */
} pb_appraisal;

arb_ptr pb_ball_named(pb_appraisal *a, const char *name);

/* Tries the line on the quantities as they stand. */
void pb_appraise(pb_appraisal *a);

/* ---- ball_loss.c: f(w) = g(offset + <w, p>) + (sigma/2)|w|^2 on one pair ---- */

typedef struct {
    const char *g;
    double sigma, offset;
    bool active;
    slong length;
    arb_ptr p;
} pb_ball_pair;

typedef struct {
    const pb_entry *points;
    size_t i;
} pb_row;

/* For a task or a surrogate that has no definition here, p is indeterminate. */
pb_ball_pair pb_ball_pair_of(const pb_case *c, pb_row z, pb_row z2);
void pb_ball_pair_clear(pb_ball_pair *pair);

void pb_ball_slope(arb_t slope, const char *g, const arb_t u);
void pb_ball_loss(arb_t f, arb_ptr gradient, const pb_ball_pair *pair, arb_srcptr w);
void pb_ball_distance(arb_t r, arb_srcptr x, arb_srcptr y, slong length);  /* y may be NULL */
arb_ptr pb_ball_weights(const pb_case *c, const char *name, slong length); /* 0 if left out */

/* Raises kappa2 to the largest |p|^2 over the pairs of one row of S and one of T. */
void pb_ball_kappa2(arb_t kappa2, const pb_case *c, const char *S, const char *T);

/* Puts the constants on |w| <= R, or on the whole space if R is NULL. */
void pb_ball_constants(pb_appraisal *a, const arb_t kappa2, arb_srcptr R);

/* ---- a reading of each measure that has one ---- */

void pb_read_loss(pb_appraisal *a);
void pb_read_step(pb_appraisal *a);
void pb_read_twin_steps(pb_appraisal *a);
void pb_read_chaos(pb_appraisal *a);

#endif
