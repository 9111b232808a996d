#include "core/solver/schedule.h"

#include <math.h>

const char *const pb_decay_names[] = {"constant", "sqrt", "strongly-convex", "pl", NULL};

double pb_step_size(const pb_schedule *schedule, size_t t)
{
    const double eta = schedule->eta, time = (double)t;
    switch (schedule->decay) {
    case PB_STEPS_SQRT:
        return eta / sqrt(time);
    case PB_STEPS_STRONGLY_CONVEX:
        return 2 * eta / (time + 1);
    case PB_STEPS_PL:
        return eta * (2 * time + 1) / (2 * (time + 1) * (time + 1));
    case PB_STEPS_LISTED:
        return eta * schedule->list[t - 1];
    default:
        return eta;
    }
}
