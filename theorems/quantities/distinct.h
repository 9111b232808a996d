/* A large case mostly repeats a few rows, and sums over pairs need each only once. */
#ifndef PB_DISTINCT_H
#define PB_DISTINCT_H

#include "theorems/lab.h"

/* The rows of S without repeats, in the order of their first appearance. If `kind` is not NULL,
 * kind[i] is where row i stands among them. */
pb_sample pb_distinct_rows(pb_lab *lab, const pb_sample *S, size_t *kind);

#endif
