/* `train --solver erm` */
#include <math.h>
#include <stdlib.h>

#include "core/solver/erm.h"
#include "property_tests/cli/train.h"

/* A gap can be certified only with some strong convexity. This much is added unless --ridge is
 * given. It counts in `objective`, and not in `risk`, which stays comparable with other solvers'.
 */
#define USUAL_LAMBDA 1e-4
#define SLOW_PASS 1e8 /* pairs */

static void put_result(const pb_training *t, const pb_objective *H, const pb_erm_result *result,
                       double wanted)
{
    const bool certified = H->model.g->convex && H->model.sigma + H->lambda > 0;
    if (!certified)
        pb_notice("no gap is certified: that needs a convex loss and a ridge above 0");
    else if (result->gap > wanted)
        pb_notice(
            "stopped after %zu passes at a gap of %.3g, short of the tolerance. More --passes, "
            "a larger --ridge or --scale standardize may close it",
            result->passes, result->gap);
    pb_json_put(t->document, "lambda", pb_json_number(H->lambda));
    pb_json_put(t->document, "passes", pb_json_count(result->passes));
    pb_json_put(t->document, "objective", pb_json_number(result->value));
    pb_json_put(t->document, "gap", pb_json_number(certified ? result->gap : NAN));
}

static void run(pb_training *t)
{
    const pb_erm_limits limits = {pb_flag_number(t->args, "tolerance", 1e-8),
                                  pb_flag_count(t->args, "passes", 1000, 1, 1000000)};
    pb_training_load(t);
    const pb_objective H = {t->model, t->S,
                            .lambda = pb_flag_given(t->args, "ridge") ? 0 : USUAL_LAMBDA};
    if (pb_total_pair_mass(&H) > SLOW_PASS)
        pb_notice("each pass visits %.2g pairs, so this may be slow; --passes limits their number",
                  pb_total_pair_mass(&H));
    double *work = pb_require_memory(calloc(pb_erm_room(&H), sizeof *work));
    const double start = pb_objective_at(work, &H, t->w, 0, work + pb_dimension(&t->model)).value;
    const pb_erm_result result = pb_erm_run(t->w, &H, limits, work);
    free(work);
    if (!isfinite(result.value) || !isfinite(result.gradient))
        pb_training_overflowed(t, "the gradient");
    put_result(t, &H, &result, limits.tolerance * start);
}

const pb_solver pb_erm_solver = {"erm", "auc", "logistic", " passes tolerance ", run};
