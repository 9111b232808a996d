/* COS at a point w: its losses, its steps and its risk, beside the constants that it declares. */
#ifndef PB_COS_PROBLEM_H
#define PB_COS_PROBLEM_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_cos_problem;

#endif
