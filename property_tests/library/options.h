#ifndef PB_LIBRARY_OPTIONS_H
#define PB_LIBRARY_OPTIONS_H

#include "property_tests/run/plan.h"

/* The plan for the options of pb_try (theorems/trial.h). It points into them, and has no tables. */
pb_status pb_read_options(pb_plan *plan, const char *const *options, pb_error *error);

#endif
