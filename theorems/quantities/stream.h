/* A stream z_1..z_n over a few points, and the subject's online learner on it. */
#ifndef PB_STREAM_H
#define PB_STREAM_H

#include "theorems/quantities/inputs.h"

/* clang-format off */
#define PB_STREAM_FIELDS \
    PB_SIZED_FIELD(PB_POINTS, "stream", "the examples, in order", 2, 6, 12), \
    {.name = "repeats", .type = PB_VECTOR, .domain = PB_POSITIVE, .optional = true, \
     .meaning = "how often the first two examples are played, then the next two, and so on; " \
                "rounded up, and once where the list has ended", \
     .most = 3, .from = 0.5, .to = 6}
/* clang-format on */

typedef struct {
    pb_sample atoms;
    size_t *atom; /* [n]: z_t is atoms.z[atom[t - 1]] */
    size_t n;
} pb_stream;

pb_stream pb_stream_of(pb_lab *lab); /* from the fields above */
pb_stream pb_blank_stream(pb_lab *lab, const pb_sample *atoms, size_t n);

/* The learner belongs to the lab. A failure of any of these three is an error of the case. */
pb_learner *pb_learner_for(pb_lab *lab, const pb_online *online);
void pb_start_stream(pb_lab *lab, pb_learner *learner);
void pb_feed(pb_lab *lab, pb_learner *learner, const pb_point *z, pb_source *source);

/* Ends the case unless x lies within 1e-50 and 1e50, where no product of a few overflows. */
void pb_require_moderate(pb_lab *lab, double x);

#endif
