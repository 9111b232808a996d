/* Algorithm 2 written out again, in long double. It takes nothing from the core but its sampler. */
#ifndef PB_LOCALIZATION_DEFINITION_H
#define PB_LOCALIZATION_DEFINITION_H

#include "core/solver/localized.h"
#include "theorems/reference/definition.h"

typedef struct {
    double error;       /* bounds the rounding of the solver's v; infinite after a doubtful kink */
    size_t rows, steps; /* that were used */
    size_t equal_rows;  /* the pairs with i = j */
} pb_defined_run;

size_t pb_define_stages(size_t n);
size_t pb_define_stage_size(size_t n, size_t i);

/* For dense points. `v` has room for four vectors, and the first receives v_k. */
pb_defined_run pb_define_localization(long double *v, const pb_localization *run, double kappa,
                                      pb_source *source);

#endif
