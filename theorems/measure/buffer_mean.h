/* How far the mean over a buffer strays from the mean over the whole past, on a fixed stream. */
#ifndef PB_BUFFER_MEAN_H
#define PB_BUFFER_MEAN_H

#include "theorems/measure/slots.h"

extern const pb_measure pb_measure_buffer_moments;   /* for one hypothesis */
extern const pb_measure pb_measure_buffer_deviation; /* for the worst in a ball */

#endif
