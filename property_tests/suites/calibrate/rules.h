/* Synthetic claims that sit exactly on their bound, or over it by a known excess. They go through
 * the engine's own decisions, with all their looks. */
#ifndef PB_RULES_H
#define PB_RULES_H

#include "theorems/claim.h"

typedef struct {
    const char *rule, *variable;
    const char *lhs, *rhs;
    bool approximate; /* outside the promise of the false-alarm budget */
} pb_scenario;

const pb_scenario *pb_scenario_at(size_t k); /* NULL past the last */

typedef struct {
    size_t scenario;
    double
        excess; /* relative for a mean, a tail or an outcome's probability; absolute for a slope */
    double level;
    size_t repetitions;
} pb_drill;

enum {
    PB_DRILL_RUNS = 1000
}; /* of the first look */

/* How many of the repetitions end as `violated`. */
size_t pb_count_alarms(const pb_drill *drill);

#endif
