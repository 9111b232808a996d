/* `train --solver localized` */
#include <math.h>
#include <stdlib.h>

#include "core/numeric/pages.h"
#include "core/solver/localized.h"
#include "property_tests/cli/train.h"

#define REACH 32

/* The analysis takes gamma of order |w*|/(G sqrt n). With kappa^2 the mean of |phi|^2, G is of
 * order kappa and a useful w of order 1/kappa. */
static double usual_gamma(const pb_training *t)
{
    const double n = (double)t->S.n, kappa2 = pb_training_spread(t);
    /* The first step, gamma n/8, must not overshoot where the slope grows with the margin. */
    const double curvature =
        (isinf(t->model.g->slope_bound(INFINITY)) ? 4 * kappa2 : 0) + t->model.sigma;
    return kappa2 > 0 ? fmin(REACH / (kappa2 * sqrt(n)), 8 / (n * curvature)) : 1 / n;
}

static void run(pb_training *t)
{
    pb_training_load(t);
    if (t->S.n < 3)
        pb_refuse("%s: --solver localized needs at least 3 rows", t->path);
    pb_training_shuffle(t);
    const double gamma =
        pb_flag_given(t->args, "gamma") ? pb_training_positive(t, "gamma", 1) : usual_gamma(t);
    double *work = pb_require_memory(pb_long_vector(3 * pb_dimension(&t->model)));
    pb_localization_run(t->w, &(pb_localization){t->model, t->S, gamma}, &t->source, work);
    free(work);
    pb_json_put(t->document, "stages", pb_json_count(pb_stages(t->S.n)));
    pb_json_put(t->document, "gamma", pb_json_number(gamma));
}

const pb_solver pb_localized_solver = {"localized", "auc", "logistic", " gamma ", run};
