/* Step sizes eta_t, for t = 1, 2, ... */
#ifndef PB_SCHEDULE_H
#define PB_SCHEDULE_H

#include <stddef.h>

typedef enum {
    PB_STEPS_CONSTANT,        /* eta */
    PB_STEPS_SQRT,            /* eta/sqrt(t) */
    PB_STEPS_STRONGLY_CONVEX, /* 2 eta/(t + 1), for eta = 1/sigma */
    PB_STEPS_PL,              /* eta (2t + 1)/(2 (t + 1)^2), for eta = 1/beta */
    PB_STEPS_LISTED           /* eta list[t - 1] */
} pb_decay;

typedef struct {
    pb_decay decay;
    double eta;
    const double *list;
} pb_schedule;

/* The names of all decays but the last, in order, and then NULL. */
extern const char *const pb_decay_names[];

double pb_step_size(const pb_schedule *schedule, size_t t);

#endif
