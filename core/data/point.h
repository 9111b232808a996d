/* Examples z = (x, y), dense or sparse, and the differences x - x' that pairwise losses see. */
#ifndef PB_POINT_H
#define PB_POINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A view: it owns nothing. */
typedef struct {
    const double *value;   /* [count] */
    const uint32_t *index; /* [count], increasing, from 0; NULL for coordinates 0..count-1 */
    size_t count;
    double y;
} pb_point;

/* S = (z_1..z_n) in R^d. Also a view. */
typedef struct {
    const pb_point *z;
    size_t n, d;
} pb_sample;

/* Two positions in a sample. */
typedef struct {
    size_t i, j;
} pb_pair;

/* The coordinate of entry k. */
static inline size_t pb_coordinate(const pb_point *z, size_t k)
{
    return z->index ? z->index[k] : k;
}

double pb_point_dot(const double *w, const pb_point *z);   /* <w, x> */
void pb_point_add(double *w, double a, const pb_point *z); /* w += a x */

/* These subtract before they multiply, so their error scales with |x - x'| and not with |x|. */
double pb_difference_dot(const double *w, const pb_point *z, const pb_point *z2);
void pb_difference_add(double *w, double a, const pb_point *z, const pb_point *z2);
double pb_difference_squared(const pb_point *z, const pb_point *z2);

/* A cursor over the entries of x - x'. Start with {.z = z, .z2 = z2}. */
typedef struct {
    const pb_point *z, *z2;
    size_t next, next2;
    size_t coordinate; /* of the current entry */
    double value;
} pb_difference;

bool pb_difference_next(pb_difference *dx);

#endif
