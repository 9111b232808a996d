/* Online-to-batch conversion: how a learner's risks compare with its losses on an independent
 * stream. The learner is OLP, or MEMO's own. All means are over the steps t = 2..n. */
#ifndef PB_CONVERSION_H
#define PB_CONVERSION_H

#include "theorems/claim.h"

/* Tails, for the losses A_t on all pairs and F_t on the buffer. */
extern const pb_measure pb_measure_all_pairs_conversion, pb_measure_buffer_conversion;

/* Expectations, for OLP-SC with unbounded memory and with a buffer. */
extern const pb_measure pb_measure_strong_conversion, pb_measure_strong_buffer_conversion;

#endif
