/* The slope of a quantity against a size, on logarithmic axes. Its limits are a normal
 * approximation by the delta method, with the rungs independent. */
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdio.h>

#include "property_tests/engine/evaluation.h"

typedef struct {
    double slope, error;
} fit;

/* Least squares: the slope is sum_k a_k ln(value_k), for a_k = (x_k - mean x)/sum (x - mean x)^2.
 */
static fit fit_slope(const pb_outcome *outcome, size_t symbol)
{
    const pb_ladder_rung *end = outcome->rung + outcome->rungs;
    double count = 0, mean = 0, spread = 0, slope = 0, variance = 0;
    for (const pb_ladder_rung *r = outcome->rung; r < end; r++)
        if (r->slope == symbol)
            mean += (log(r->size) - mean) / ++count;
    for (const pb_ladder_rung *r = outcome->rung; r < end; r++) {
        if (r->slope != symbol)
            continue;
        if (!(r->value > 3 * r->error)) /* too near 0 for its logarithm to mean anything */
            return (fit){0, INFINITY};
        const double x = log(r->size) - mean;
        spread += x * x;
        slope += x * log(r->value);
        variance += pow(x * r->error / r->value, 2);
    }
    return spread > 0 ? (fit){slope / spread, sqrt(variance) / spread} : (fit){0, INFINITY};
}

void pb_serve_rung(pb_lab *lab, const char *slope, double size, const char *of)
{
    pb_evaluation *state = pb_evaluation_of(lab);
    pb_outcome *outcome = state->outcome;
    const size_t symbol = pb_symbol_named(state, slope), source = pb_symbol_named(state, of);
    if (outcome->rungs == PB_MAX_RUNGS)
        pb_give_up(lab, "the ladder has more rungs than the limit of 32");
    if (!isfinite(state->value[source]))
        pb_give_up(lab, "a rung of the ladder is NaN or infinite");
    const pb_range seen = state->range[PB_SEEN][source];
    outcome->rung[outcome->rungs++] =
        (pb_ladder_rung){symbol, size, state->value[source], (seen.hi - seen.lo) / 2};

    const fit line = fit_slope(outcome, symbol);
    snprintf(outcome->reason, sizeof outcome->reason, "%s",
             isinf(line.error) ? "a rung of the ladder is too near 0 for a slope" : "");
    const double likely = gsl_cdf_ugaussian_Qinv(PB_LIKELY_LEVEL),
                 sure = gsl_cdf_ugaussian_Qinv(pb_next_level(state));
    const double z[PB_LAYERS] = {[PB_SEEN] = 1, likely, 4, likely, sure, sure};
    pb_range limits[PB_LAYERS];
    for (size_t layer = PB_SEEN; layer < PB_LAYERS; layer++)
        limits[layer] =
            (pb_range){line.slope - z[layer] * line.error, line.slope + z[layer] * line.error};
    pb_put_sampled(state, slope, pb_about(line.slope, pb_rounding(1, 256)), limits);
    outcome->approximate = outcome->approximate || outcome->sampled;
}
