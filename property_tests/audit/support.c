#include "property_tests/audit/support.h"

#include <math.h>
#include <stdlib.h>

#include "property_tests/cases/memory.h"
#include "theorems/reference/definition.h"

#define NEAR_THE_KINK 0.01

static double *vector_of(const pb_results *results, size_t sequence, size_t k)
{
    return results->result + (sequence * (1 + PB_AVERAGES) + k) * results->dimension;
}

const double *pb_last_of(const pb_results *results, size_t sequence)
{
    return vector_of(results, sequence, 0);
}

const double *pb_average_of(const pb_results *results, size_t sequence, pb_averaging averaging)
{
    return vector_of(results, sequence, 1 + (size_t)averaging);
}

pb_pair pb_first_pair(size_t sequence, size_t n)
{
    const size_t i = sequence % n;
    return (pb_pair){i, (i + 1 + sequence / n % (n - 1)) % n};
}

typedef struct {
    const pb_sgd *sgd;
    pb_mistake mistake;
    size_t pairs; /* that a step draws from */
    double least; /* step that matters */
    long double *w, *gradient;
} definition;

static void add(double *sum, double weight, const long double *w, size_t dimension)
{
    for (size_t k = 0; k < dimension; k++)
        sum[k] += weight * (double)w[k];
}

static void take_step(pb_results *results, const definition *def, size_t t, size_t sequence)
{
    const pb_sgd *sgd = def->sgd;
    const size_t n = sgd->S.n, when = def->mistake == PB_FIRST_STEP
                                          ? 1
                                          : t - (def->mistake == PB_PREVIOUS_STEP && t > 1);
    const pb_pair pair = def->mistake == PB_EQUAL_ROWS ? (pb_pair){sequence % n, sequence / n % n}
                                                       : pb_first_pair(sequence, n);
    const pb_defined f =
        pb_define(def->gradient, &sgd->model, def->w, &sgd->S.z[pair.i], &sgd->S.z[pair.j]);
    results->delicate =
        results->delicate || f.from_kink < NEAR_THE_KINK || (f.margin < -4 && f.value > 50);
    for (size_t k = 0; k < results->dimension; k++) {
        def->w[k] -= pb_step_size(&sgd->schedule, when) * def->gradient[k];
        results->scale = fmax(results->scale, fabs((double)def->w[k]));
    }
}

static void follow(pb_results *results, const definition *def, size_t sequence)
{
    const size_t dimension = results->dimension, updates = def->sgd->updates;
    double sum_eta = 0;
    for (size_t t = 1; t <= updates; t++)
        sum_eta += pb_step_size(&def->sgd->schedule, t);
    for (size_t k = 0; k < dimension; k++)
        def->w[k] = 0;
    for (size_t t = 1, rest = sequence; t <= updates; t++) {
        const double eta = pb_step_size(&def->sgd->schedule, t);
        add(vector_of(results, sequence, 1 + PB_STEP_WEIGHTED), eta / sum_eta, def->w, dimension);
        add(vector_of(results, sequence, 1 + PB_UNIFORM), 1 / (double)updates, def->w, dimension);
        add(vector_of(results, sequence, 1 + PB_UNDIVIDED), eta, def->w, dimension);
        if (eta > def->least) {
            take_step(results, def, t, rest);
            rest /= def->pairs;
        }
        add(vector_of(results, sequence, 1 + PB_SHIFTED), eta / sum_eta, def->w, dimension);
    }
    add(vector_of(results, sequence, 0), 1, def->w, dimension);
}

pb_results pb_results_of(const pb_sgd *sgd, pb_mistake mistake)
{
    const size_t n = sgd->S.n;
    pb_results results = {1, .dimension = pb_dimension(&sgd->model)};
    definition def = {sgd, mistake, .pairs = mistake == PB_EQUAL_ROWS ? n * n : n * (n - 1)};
    for (size_t t = 1; t <= sgd->updates; t++)
        def.least = fmax(def.least, PB_NEGLIGIBLE * pb_step_size(&sgd->schedule, t));
    for (size_t t = 1; t <= sgd->updates; t++)
        results.sequences *= pb_step_size(&sgd->schedule, t) > def.least ? def.pairs : 1;
    def.w = pb_require_memory(calloc(2 * results.dimension, sizeof *def.w));
    def.gradient = def.w + results.dimension;
    results.result = pb_require_memory(
        calloc(results.sequences * (1 + PB_AVERAGES) * results.dimension, sizeof(double)));
    for (size_t sequence = 0; sequence < results.sequences; sequence++)
        follow(&results, &def, sequence);
    free(def.w);
    return results;
}

bool pb_is_near(const pb_results *results, const double *x, const double *y, double tolerance)
{
    for (size_t k = 0; k < results->dimension; k++)
        if (!(fabs(x[k] - y[k]) <= tolerance * results->scale))
            return false;
    return true;
}

size_t pb_find_sequence(const pb_results *results, const double *w, double tolerance, size_t from)
{
    while (from < results->sequences &&
           !pb_is_near(results, pb_last_of(results, from), w, tolerance))
        from++;
    return from;
}
