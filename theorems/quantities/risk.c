#include "theorems/quantities/risk.h"

#include <math.h>

#include "core/model/general_loss.h"
#include "core/model/risk.h"
#include "core/numeric/vector.h"
#include "theorems/losses.h"
#include "theorems/quantities/minimiser.h"

enum {
    FEW_ROWS = 8,  /* up to which pairs are taken one by one */
    MANY_ROWS = 96 /* from which sorting the scores pays */
};

typedef enum {
    BY_ROWS,
    BY_PAIRS,
    BY_ONE_PASS,
    BY_SORTING
} route;

static route route_for(const pb_objective *H, bool with_gradient)
{
    if (H->model.task == &pb_pointwise_task)
        return BY_ROWS;
    if (H->S.n <= FEW_ROWS || pb_as_general(H->model.g))
        return BY_PAIRS;
    return !with_gradient && !H->mass && H->S.n >= MANY_ROWS && pb_risk_is_cheap(&H->model, &H->S)
               ? BY_SORTING
               : BY_ONE_PASS;
}

static double term_by_term(double *gradient, const pb_objective *H, const double *w, bool rows)
{
    const pb_model bare = {H->model.task, H->model.g, .d = H->model.d};
    const size_t dimension = pb_dimension(&bare);
    double total = 0;
    pb_sum risk = {0};
    pb_zero(gradient, gradient ? dimension : 0);
    for (size_t i = 0; i < H->S.n; i++)
        for (size_t j = rows ? i : 0; j < (rows ? i + 1 : H->S.n); j++) {
            const double mass = rows ? pb_row_mass(H, i) : pb_pair_mass(H, i, j);
            if (mass == 0)
                continue;
            total += mass;
            if (gradient)
                pb_add_gradient(gradient, mass, &bare, w, &H->S.z[i], &H->S.z[j]);
            else
                pb_sum_add(&risk, mass * pb_loss(&bare, w, &H->S.z[i], &H->S.z[j]));
        }
    pb_scale(gradient, 1 / total, gradient ? dimension : 0);
    pb_axpy(gradient, H->model.sigma, w, gradient ? dimension : 0);
    return pb_sum_total(&risk) / total + pb_ridge(&H->model, w);
}

/* Of n^2 independent pairs, n pair a row with itself. */
static double by_sorting(const pb_objective *H, const double *w)
{
    const double n = (double)H->S.n;
    double risk = 0, own = 0;
    pb_error error;
    if (pb_empirical_risk(&risk, &H->model, w, &H->S, &error) != PB_OK)
        return NAN;
    const pb_model bare = {H->model.task, H->model.g, .d = H->model.d};
    for (const pb_point *z = H->S.z; H->independent && z < H->S.z + H->S.n; z++)
        own += pb_loss(&bare, w, z, z) / n;
    return H->independent ? ((n - 1) * risk + own + pb_ridge(&H->model, w)) / n : risk;
}

double pb_risk_of(double *gradient, const pb_objective *H, const double *w, double *work)
{
    const route way = route_for(H, gradient);
    pb_objective plain = *H;
    plain.lambda = 0;
    if (way == BY_ONE_PASS)
        return pb_objective_at(gradient ? gradient : work + pb_objective_room(H), &plain, w, 0,
                               work)
            .value;
    return way == BY_SORTING ? by_sorting(H, w) : term_by_term(gradient, H, w, way == BY_ROWS);
}

size_t pb_risk_room(const pb_objective *H)
{
    return pb_objective_room(H) + pb_dimension(&H->model);
}

double pb_risk_cost(const pb_objective *H, bool with_gradient)
{
    const double n = (double)H->S.n, step = pb_step_cost_on(&H->model, &H->S);
    const double cost[] = {[BY_ROWS] = n * step,
                           [BY_PAIRS] = n * n * step * (with_gradient ? 1 : 0.6),
                           [BY_ONE_PASS] = pb_pass_cost(H),
                           [BY_SORTING] = n * (2 * step + 40 * log2(n))};
    return 20 + cost[route_for(H, with_gradient)];
}
