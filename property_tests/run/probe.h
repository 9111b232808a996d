/* A probe is one evaluation of a pattern, on a search's small budget. */
#ifndef PB_PROBE_H
#define PB_PROBE_H

#include "property_tests/cases/scales.h"
#include "property_tests/run/attempt.h"

typedef struct {
    const pb_question *q;
    pb_scales scales;
    pb_budget budget;
    pb_source source; /* of the moves */
    pb_case c;        /* the latest probe */
    pb_outcome outcome;
    double spent;
    pb_coverage coverage;
    size_t remedy; /* the scale that last brought a case inside the hypotheses */
} pb_prober;

/* False if the case is illegal, too large or inapplicable. */
bool pb_probe(pb_prober *prober, const pb_pattern *p);

/* If the latest probe may be over its bound, gives it the further looks that any case has. Each has
 * the probe's level. */
void pb_pursue(pb_prober *prober);

/* After a probe that failed a hypothesis: changes one scale or more until the pattern lies just
 * inside them all, if it can. With `keep_points` it leaves the coordinates alone. */
bool pb_meet_hypotheses(pb_prober *prober, pb_pattern *p, bool keep_points);

#endif
