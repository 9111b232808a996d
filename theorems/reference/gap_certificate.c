#include "theorems/reference/gap_certificate.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/reference/definition.h"

static double defined_value(pb_lab *lab, const pb_objective *H, const double *w)
{
    const size_t dimension = pb_dimension(&H->model), n = H->S.n;
    long double *v = pb_allocate(lab, 2 * dimension, sizeof *v), away2 = 0, sum = 0, total = 0;
    for (size_t k = 0; k < dimension; k++) {
        v[k] = w[k];
        away2 += (v[k] - H->centre[k]) * (v[k] - H->centre[k]);
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            const long double first = H->mass ? H->mass[i] : 1, second = H->mass ? H->mass[j] : 1;
            const long double ways =
                i != j || H->independent ? first * second : first * (first - 1);
            sum += ways * pb_define(v + dimension, &H->model, v, &H->S.z[i], &H->S.z[j]).value;
            total += ways;
        }
    return (double)(sum / total + H->lambda * away2 / 2);
}

pb_interval pb_certificate_shortfall(pb_lab *lab, pb_minimiser *minimiser)
{
    const pb_objective *H = &minimiser->H;
    if (!pb_is_defined(&H->model))
        return pb_about(0, 0);
    pb_spend(lab, 2 * minimiser->cost + 8 * (double)(H->S.n * H->S.n) * pb_step_cost(&H->model));
    const pb_minimum best = pb_minimise(minimiser);
    const double value = defined_value(lab, H, best.w);
    pb_interval worst = pb_about(fabs(best.value.value - value), 2 * best.value.rounding);
    for (size_t passes = 1; passes <= 27; passes *= 3) {
        pb_copy(minimiser->w, H->centre, pb_dimension(&H->model));
        const pb_erm_result early =
            pb_erm_run(minimiser->w, H, (pb_erm_limits){0, passes}, minimiser->work);
        worst = pb_about(
            fmax(worst.value, early.value - early.gap - value),
            fmax(worst.rounding, 4 * pb_objective_near(minimiser, minimiser->w, 0).rounding));
    }
    return worst;
}
