/* kappa on borrowed rows, which have too many pairs to try each in every case. */
#ifndef PB_QUANTITIES_KAPPA_H
#define PB_QUANTITIES_KAPPA_H

#include "theorems/borrowed.h"
#include "theorems/lab.h"

typedef struct {
    double value;
    pb_pair widest; /* the points that give it, unless it is a bound */
    bool is_bound;
} pb_found_kappa;

/* An upper bound on kappa for any of the lender's rows, on a pairwise task of the core. */
double pb_kappa_bound(const pb_lender *lender, const pb_task *task);

/* Of the borrowed rows S. It is that bound, which the engine is told, unless the case has raised an
 * alarm. If `sets` is not NULL, only rows whose words there share a bit make a pair. */
pb_found_kappa pb_borrowed_kappa(pb_lab *lab, const pb_task *task, const pb_sample *S,
                                 const uint32_t *sets);

#endif
