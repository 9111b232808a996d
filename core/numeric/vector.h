/* Dense vector kernels. Sums run in a fixed order, so the bits do not depend on the compiler. */
#ifndef PB_VECTOR_H
#define PB_VECTOR_H

#include <stddef.h>

double pb_dot(const double *x, const double *y, size_t d);
double pb_norm(const double *x, size_t d);
double pb_distance(const double *x, const double *y, size_t d);

void pb_axpy(double *y, double a, const double *x, size_t d); /* y += a x */
void pb_scale(double *x, double a, size_t d);
void pb_zero(double *x, size_t d);
void pb_copy(double *to, const double *from, size_t d);

/* The qsort order of doubles, smallest first. */
int pb_ascending(const void *a, const void *b);

/* Sorts x, moves its distinct values to the front and returns their number. */
size_t pb_sort_distinct(double *x, size_t n);

/* A compensated sum (Neumaier): its error does not grow with the number of terms. */
typedef struct {
    double sum, lost;
} pb_sum;

void pb_sum_add(pb_sum *sum, double term);
double pb_sum_total(const pb_sum *sum);

#endif
