/* On a finite population, grad F and every grad F_S are weighted sums of the same few gradients:
 * those of the ordered pairs of atoms. A sample matters only through its counts. */
#ifndef PB_ATOM_PAIRS_H
#define PB_ATOM_PAIRS_H

#include "theorems/quantities/gradients.h"

typedef struct {
    pb_population population;
    pb_gradients G; /* pair a atoms + b is (z_a, z_b) */
    double *weight; /* [groups] in grad F */
    double error;   /* bounds the summed errors of the weights in grad F and a grad F_S */
} pb_atom_pairs;

pb_atom_pairs pb_atom_pairs_of(pb_lab *lab, const pb_model *model, const pb_population *population,
                               double R);

/* The weights of the groups in grad F_S, for n >= 2 points with these counts of the atoms. */
void pb_weigh_sample(double *weight, const pb_atom_pairs *pairs, const size_t *counts, size_t n);

#endif
