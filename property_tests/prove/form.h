/* Sparse linear combinations with exact rational coefficients, and the memory that holds them.
 *
 * A vector is a combination of basis vectors b_1, b_2, ..., and has the terms (i, 0). A number is a
 * combination of 1, of scalars s_1, s_2, ... and of the Gram entries <b_i, b_j>, with the terms
 * (0, 0), (0, j) and (i, j) for i <= j. A form never changes, and NULL is 0. */
#ifndef PB_FORM_H
#define PB_FORM_H

#include <flint/fmpq.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Zero it to start. A copy of it marks a point to which it can be released. */
typedef struct {
    struct pb_block *latest;
    size_t bytes;
} pb_pool;

void *pb_take(pb_pool *pool, size_t count, size_t size)
    __attribute__((returns_nonnull)); /* zeroed */
void *pb_take_with(pb_pool *pool, size_t size, void (*clear)(void *))
    __attribute__((returns_nonnull));
char *pb_take_text(pb_pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));
void *pb_take_more(pb_pool *pool, const void *list, size_t count, size_t size)
    __attribute__((returns_nonnull));
void pb_release(pb_pool *pool, pb_pool mark);

/* Adds an item to a list that has moved whenever its count was a power of two. */
#define PB_PUSH(pool, list, count, ...)                                                            \
    ((list) = pb_take_more(pool, list, count, sizeof(__typeof__(*(list)))),                        \
     (list)[count] = __VA_ARGS__, (count)++)

typedef struct {
    uint32_t i, j;
    fmpq c;
} pb_term;

typedef struct {
    size_t count;
    pb_term term[]; /* in order of (i, j), and none is 0 */
} pb_form;

static inline const pb_term *pb_first_term(const pb_form *a)
{
    return a ? a->term : NULL;
}

static inline const pb_term *pb_past_terms(const pb_form *a)
{
    return a ? a->term + a->count : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PB_EACH_TERM(t, form)                                                                      \
    for (const pb_term *t = pb_first_term(form), *t##_end = pb_past_terms(form);                   \
         t && t != t##_end; t++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* To make a form, append its terms in any order, set each from 0, and finish it. */
pb_form *pb_form_with_room(pb_pool *pool, size_t terms);
fmpq *pb_append_term(pb_form *a, size_t i, size_t j);
const pb_form *pb_finish_form(pb_form *a);

const pb_form *pb_unit(pb_pool *pool, size_t i, size_t j);

/* ---- constants ---- */

const pb_form *pb_rational(pb_pool *pool, const fmpq *c);
const pb_form *pb_fraction(pb_pool *pool, long p, unsigned long q);
const pb_form *pb_exactly(pb_pool *pool, double x);

/* The first convergent of its continued fraction that is within the tolerance. */
const pb_form *pb_fraction_near(pb_pool *pool, double x, double tolerance);

bool pb_is_constant(const pb_form *a);
const fmpq *pb_constant_term(const pb_form *a);
double pb_approximately(const pb_form *a);        /* its constant term */
int pb_order(const pb_form *a, const pb_form *b); /* of two constants: below, at or above 0 */

/* ---- arithmetic; c is a constant ---- */

const pb_form *pb_add_multiple(pb_pool *pool, const pb_form *a, const pb_form *c, const pb_form *b);
const pb_form *pb_plus(pb_pool *pool, const pb_form *a, const pb_form *b);
const pb_form *pb_less(pb_pool *pool, const pb_form *a, const pb_form *b);
const pb_form *pb_multiple(pb_pool *pool, const pb_form *c, const pb_form *a);
const pb_form *pb_over(pb_pool *pool, const pb_form *a, const pb_form *c);
const pb_form *pb_inner(pb_pool *pool, const pb_form *u, const pb_form *v);
int pb_sign_of_term(const pb_form *a, size_t i, size_t j);
bool pb_same_form(const pb_form *a, const pb_form *b);

/* With each i and j replaced by its entry in the table of vectors, or of scalars. Entry 0 is 0. */
const pb_form *pb_renumbered(pb_pool *pool, const pb_form *a, const uint32_t *vector,
                             const uint32_t *scalar);

const char *pb_spell_fraction(pb_pool *pool, const pb_form *constant);
bool pb_read_fraction(pb_pool *pool, const pb_form **c, const char *text); /* which may be NULL */
void pb_write_form(FILE *file, const pb_form *a); /* so that equal texts mean equal forms */

#endif
