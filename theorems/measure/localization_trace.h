/* Iterative localization against its definition, on every path. */
#ifndef PB_LOCALIZATION_TRACE_H
#define PB_LOCALIZATION_TRACE_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_localization_trace;

#endif
