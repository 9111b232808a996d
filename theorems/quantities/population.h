/* Samples from a finite population, and exact risks. */
#ifndef PB_POPULATION_H
#define PB_POPULATION_H

#include "theorems/quantities/constants.h"

/* Room for a sample of n atoms. */
typedef struct {
    pb_population population;
    pb_sample S; /* the latest draw; its points are z */
    pb_point *z;
    size_t *counts; /* how often it holds each atom */
} pb_sampler;

pb_sampler pb_sampler_for(pb_lab *lab, const pb_population *population, size_t n);

/* Both draw n atoms independently. With the second a walk visits each multiset once, in sorted
 * order, so use it only for what does not depend on the order of S, as anything that picks rows
 * uniformly. */
void pb_draw_in_order(pb_sampler *sampler, pb_source *source);
void pb_draw_multiset(pb_sampler *sampler, pb_source *source);

pb_point pb_draw_atom(const pb_population *population, pb_source *source);

double pb_atom_probability(const pb_population *population, size_t a);

/* F(w), over two independent atoms, which may be the same one. `gradient` may be NULL. */
double pb_population_risk(double *gradient, const pb_model *model, const double *w,
                          const pb_population *population);

/* F_S(w). */
double pb_sample_risk(pb_lab *lab, const pb_model *model, const double *w, const pb_sample *S);

#endif
