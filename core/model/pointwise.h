/* f(w; z) = g(y <w, x>), as a task that reads only the first example of a pair. */
#ifndef PB_POINTWISE_H
#define PB_POINTWISE_H

#include "core/model/task.h"

extern const pb_task pb_pointwise_task;

#endif
