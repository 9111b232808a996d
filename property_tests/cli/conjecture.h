/* The flags that ask something else of a claim than it states. */
#ifndef PB_CLI_CONJECTURE_H
#define PB_CLI_CONJECTURE_H

#include "property_tests/cases/conjecture.h"
#include "property_tests/cli/arguments.h"

extern const pb_flag pb_conjecture_flags[];

pb_conjecture pb_flag_conjecture(const pb_arguments *args);

/* --seconds, as work in rough nanoseconds; 0 if it is absent. */
double pb_flag_work(const pb_arguments *args);

#endif
