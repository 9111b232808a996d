#include "theorems/reference/run_support.h"

#include <math.h>

#include "theorems/reference/solver_definition.h"

/* Distances between results, as shares of the scale. Atoms are either the same or apart, so a
 * result within MATCH of one, which rounding cannot exceed, is within MATCH of no other. */
#define SAME 1e-12
#define MATCH 1e-10
#define APART 1e-9
/* Underflow errs by 5e-324 times a step of up to 1e100, which is far below MATCH at this scale. */
#define LEAST_SCALE 1e-200

/* The run whose pairs are the digits of `sequence`. `state` has room for four vectors. Returns the
 * largest entry that was projected. */
static double define_run(pb_lab *lab, double *result, const pb_sgd *sgd, size_t sequence,
                         long double *state)
{
    const size_t n = sgd->S.n, dimension = pb_dimension(&sgd->model);
    long double *w = state, *by_step = w + dimension, *by_index = by_step + dimension;
    long double *gradient = by_index + dimension, sum_eta = 0, sum_index = 0;
    for (size_t k = 0; k < 3 * dimension; k++)
        state[k] = 0;
    double size = pb_confine(w, sgd->within, result);
    for (size_t t = 1; t <= sgd->updates; t++, sequence /= n * (n - 1)) {
        const size_t i = sequence % n, j = (i + 1 + sequence / n % (n - 1)) % n;
        const long double eta = pb_define_step_size(&sgd->schedule, t);
        const pb_defined f = pb_define(gradient, &sgd->model, w, &sgd->S.z[i], &sgd->S.z[j]);
        const bool exactly_on_kink = f.from_kink == 0 && !sgd->within;
        if (fabsl(f.margin) > 20 || (f.from_kink < APART && !exactly_on_kink))
            pb_inapplicable(
                lab,
                "a margin is so large, or so near the kink, that rounding could change the run");
        sum_eta += eta;
        sum_index += t;
        for (size_t k = 0; k < dimension; k++) {
            by_step[k] += eta * w[k];
            by_index[k] += t * w[k];
            w[k] -= eta * gradient[k];
        }
        size = fmax(size, pb_confine(w, sgd->within, result));
    }
    if (isnan(w[0]))
        pb_give_up(lab, "an iterate of the definition has overflowed");
    for (size_t k = 0; k < dimension; k++) {
        result[k] = (double)w[k];
        result[dimension + k] = (double)(by_step[k] / sum_eta);
        result[2 * dimension + k] = (double)(by_index[k] / sum_index);
    }
    return size;
}

static size_t find_within(const pb_run_support *support, const double *result, double share)
{
    for (size_t a = 0; a < support->atoms; a++) {
        const double *atom = support->result + a * support->length;
        size_t k = 0;
        while (k < support->length && fabs(atom[k] - result[k]) <= share * support->scale)
            k++;
        if (k == support->length)
            return a;
    }
    return support->atoms;
}

size_t pb_run_support_find(const pb_run_support *support, const double *result)
{
    return find_within(support, result, MATCH);
}

static void add_result(pb_lab *lab, pb_run_support *support, const double *result,
                       double probability)
{
    const size_t a = find_within(support, result, APART);
    if (a < support->atoms && find_within(support, result, SAME) != a)
        pb_inapplicable(lab, "two results of the run are too close to tell apart");
    if (a == support->atoms) {
        for (size_t k = 0; k < support->length; k++)
            support->result[a * support->length + k] = result[k];
        support->atoms++;
    }
    support->probability[a] += probability;
}

pb_run_support pb_run_support_of(pb_lab *lab, const pb_sgd *sgd)
{
    const size_t dimension = pb_dimension(&sgd->model), n = sgd->S.n;
    const size_t sequences = (size_t)pow((double)(n * (n - 1)), (double)sgd->updates);
    pb_run_support support = {.length = 3 * dimension, .probability = pb_vector(lab, sequences)};
    support.result = pb_vector(lab, sequences * support.length);
    long double *state = pb_allocate(lab, 4 * dimension, sizeof *state);
    pb_spend(lab, (double)(sequences * sgd->updates) *
                      (500 + 20 * (double)dimension + 8 * (double)sgd->model.d));
    for (size_t s = 0; s < sequences; s++)
        support.scale = fmax(support.scale,
                             define_run(lab, support.result + s * support.length, sgd, s, state));
    for (size_t k = 0; k < sequences * support.length; k++)
        support.scale = fmax(support.scale, fabs(support.result[k]));
    if (support.scale > 0 && support.scale < LEAST_SCALE)
        pb_inapplicable(lab, "the iterates are so small that underflow could change the run");
    support.scale = fmax(support.scale, LEAST_SCALE);
    for (size_t s = 0; s < sequences; s++)
        add_result(lab, &support, support.result + s * support.length, 1 / (double)sequences);
    return support;
}
