/* What a register holds when a claim is read for every loss of a class at once, and its arithmetic.
 *
 * Whatever cannot be modelled becomes an unknown value that remembers why. That does no harm until
 * it steers the program or reaches a side of a line. */
#ifndef PB_SYMBOLIC_H
#define PB_SYMBOLIC_H

#include "property_tests/prove/form.h"
#include "theorems/language/run/ball_arithmetic.h"

/* A row of the sample, a given example, or one that is drawn. */
typedef struct {
    size_t id;
    size_t draw, side; /* of a merged draw, counted from 1; which of its rows */
} pb_abstract_example;

typedef enum {
    PB_LINEAR,     /* `form`: a number, which may be a constant */
    PB_IRRATIONAL, /* `ball`, which may be infinite; `form` is its square, if that is rational */
    PB_ROW_NUMBER, /* of `example` */
    PB_AN_EXAMPLE,
    PB_UNKNOWN,
    /* Each of these is the one item of a list, and stands for all of it. */
    PB_WHOLE_VECTOR, /* `form` */
    PB_WHOLE_SAMPLE, /* `example` is its row that a neighbour replaces */
    PB_WHOLE_UNKNOWN
} pb_symbolic_kind;

typedef struct {
    pb_symbolic_kind kind;
    const pb_form *form;
    bool nonnegative;
    const pb_form *length_of, *square_of; /* it is |v|, or |v|^2 */
    arb_ptr ball;
    pb_abstract_example example;
    const char *cause; /* why it is unknown */
    const pb_syntax *at;
    bool merged; /* it would be known if draws were told apart more finely */
    bool is_n;   /* it is the size of the sample, which is not set */
} pb_symbolic;

typedef enum {
    PB_A_LOSS_VALUE,
    PB_A_FREE_NUMBER,
    PB_A_NORM,     /* |a| */
    PB_A_ROOT,     /* sqrt(a) */
    PB_A_LEAST,    /* min(a, b) */
    PB_A_GREATEST, /* max(a, b) */
    PB_A_MULTIPLE, /* c a, for an irrational c from b to `high` */
    PB_AN_ORDER    /* 1 if the replaced row is the first of the pair that hits it, and else 0 */
} pb_scalar_kind;

typedef struct {
    pb_scalar_kind kind;
    const pb_form *a, *b, *high;
    bool nonnegative; /* a is */
    bool random;
    bool averaged; /* over draws that were merged, so only Jensen's inequality is known of it */
} pb_scalar;

typedef struct {
    pb_pool *pool;
    pb_scalar *scalar; /* from 1 */
    size_t scalars;
    const pb_symbolic **step; /* the irrational factors of vectors, which were rounded */
    size_t steps;
    const pb_syntax *at; /* what is being read */
    bool random;         /* whether a draw may come before it */
} pb_algebra;

const pb_symbolic *pb_symbolic_of(pb_algebra *A, pb_symbolic value);
const pb_symbolic *pb_linear(pb_algebra *A, const pb_form *form);
const pb_symbolic *pb_as_written(pb_algebra *A,
                                 double x); /* a decimal is the fraction that it spells */
const pb_symbolic *pb_unknown(pb_algebra *A, const char *cause);
const pb_symbolic *pb_merged_away(pb_algebra *A);

bool pb_is_exact(const pb_symbolic *x);    /* a rational constant */
bool pb_is_known(const pb_symbolic *x);    /* any constant */
double pb_middle_of(const pb_symbolic *x); /* NaN unless it is known */

/* The unknown that x is, or makes where a number is wanted; NULL if it is a number. */
const pb_symbolic *pb_why_no_number(pb_algebra *A, const pb_symbolic *x);

/* Of a number. An irrational constant becomes a scalar. */
const pb_form *pb_form_of(pb_algebra *A, const pb_symbolic *x);

/* A known, finite factor of a vector as a fraction, to 12 digits if it is irrational. */
const pb_form *pb_step_of(pb_algebra *A, const pb_symbolic *x);

const pb_form *pb_new_scalar(pb_algebra *A, pb_scalar scalar);
const pb_symbolic *pb_norm_of(pb_algebra *A, const pb_form *v);

/* The square of a constant that is not negative, or of a positive multiple of one root. Unless
 * `roughly`, a root that is averaged has none. */
bool pb_square_of(pb_algebra *A, const pb_form **square, const pb_form *a, bool roughly);

const pb_symbolic *pb_symbolic_apply(pb_algebra *A, pb_operation operation, const pb_symbolic *a,
                                     const pb_symbolic *b);
bool pb_depends_on_order(const pb_algebra *A, const pb_form *a);
const pb_form *pb_averaged(pb_algebra *A, const pb_form *a);

/* The value of each node. A symbol that is NULL is unknown. */
const pb_symbolic **pb_symbolic_formula(pb_algebra *A, const pb_formula *formula,
                                        const pb_symbolic *const *symbol);

/* ---- constants.c ---- */

const pb_symbolic *pb_apply_to_constants(pb_algebra *A, pb_operation operation,
                                         const pb_symbolic *a, const pb_symbolic *b);
const pb_form *pb_end_of(pb_algebra *A, const pb_symbolic *irrational, bool upper);

#endif
