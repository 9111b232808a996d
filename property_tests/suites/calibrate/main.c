/* `make calibrate`: prints a Markdown table, and fails if a finite-sample rule is over its level.
 */
#include <gsl/gsl_errno.h>
#include <math.h>
#include <stdio.h>

#include "property_tests/engine/limits.h"
#include "property_tests/run/plan.h"
#include "property_tests/suites/calibrate/rules.h"

#define RAISED_LEVEL 0.05
#define USUAL_LEVEL (PB_FALSE_ALARM / PB_CLAIM_SHARES / 300) /* of a case under `verify` */

enum {
    REPETITIONS = 10000,
    POWER_REPETITIONS = 10,
    POWER_ALARMS = 9
};

/* Down a ladder of factors sqrt(2), for as long as the excess is caught as a control is. */
static double smallest_excess(size_t scenario)
{
    pb_drill drill = {scenario, 4, USUAL_LEVEL, POWER_REPETITIONS};
    double caught = NAN;
    while (pb_count_alarms(&drill) >= POWER_ALARMS) {
        caught = drill.excess;
        drill.excess *= M_SQRT1_2;
    }
    return caught;
}

int main(void)
{
    bool ok = true;
    gsl_set_error_handler_off();
    printf("| rule | variable | false alarms in %d, at level %g | 99.9%% lower limit | smallest "
           "excess caught |\n|---|---|--:|--:|--:|\n",
           REPETITIONS, RAISED_LEVEL);
    for (size_t k = 0; pb_scenario_at(k); k++) {
        const pb_scenario *scenario = pb_scenario_at(k);
        const size_t alarms = pb_count_alarms(&(pb_drill){k, 0, RAISED_LEVEL, REPETITIONS});
        const double lower = pb_probability_lower(alarms, REPETITIONS, 0.001);
        printf("| %s%s | %s | %zu | %.4f | %.2g |\n", scenario->rule,
               scenario->approximate ? " (approximate)" : "", scenario->variable, alarms, lower,
               smallest_excess(k));
        fflush(stdout);
        ok = ok && (scenario->approximate || lower <= RAISED_LEVEL);
    }
    puts(ok ? "\nNo finite-sample rule is over its level."
            : "\nA finite-sample rule is over its level.");
    return !ok;
}
