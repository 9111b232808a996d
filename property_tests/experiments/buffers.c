#include "property_tests/experiments/buffers.h"

#include <math.h>
#include <stdlib.h>

#include "core/data/columns.h"
#include "core/data/prepare.h"
#include "core/model/risk.h"
#include "core/numeric/vector.h"
#include "core/solver/online.h"
#include "property_tests/cases/memory.h"
#include "property_tests/experiments/common.h"

#define MOST_ENTRIES 2e8 /* of a dense copy, which each thread makes */
#define RADIUS 100

enum {
    SIZES = 7,
    GRID = 15,
    METHODS = 3,
    BASELINE = 1
};

static const struct method {
    const char *name, *policy;
    pb_algorithm algorithm;
    int least_power; /* the grid of eta is 2 to this power and the next 14 */
} methods[METHODS] = {
    {"OLP + RS-x", "rsx", PB_OLP, -4},
    [BASELINE] = {"OAM_gra + RS", "rs", PB_OAM, -10},
    {"OLP + FIFO", "fifo", PB_OLP, -4},
};

static size_t buffer_size(size_t k)
{
    return (size_t)2 << k;
}

pb_status pb_buffers_check(const pb_sample *data, bool standardize, pb_error *error)
{
    size_t positives = 0;
    for (size_t i = 0; i < data->n; i++)
        positives += data->z[i].y > 0;
    if (positives < 2 || data->n - positives < 2)
        return pb_fail(
            error, PB_BAD_INPUT,
            "the experiment needs two rows of each class: one to learn from and one to test on");
    if (standardize && (double)data->n * (double)data->d > MOST_ENTRIES)
        return pb_fail(error, PB_BAD_INPUT,
                       "%zu standardized rows of %zu features are past the limit of %g entries; "
                       "--scale unit keeps them sparse",
                       data->n, data->d, MOST_ENTRIES);
    return pb_model_check(&(pb_model){pb_task_named("auc-signed"), .d = data->d}, error);
}

typedef struct {
    pb_sample stream, test;
    double *w;
    pb_source source; /* every run starts from a copy */
} split;

/* Columns by the mean and the deviation of the stream alone, then rows to norm 1. */
static pb_status standardize_rows(pb_point *z, double *x, const split *s, pb_error *error)
{
    const size_t rows = s->stream.n + s->test.n, d = s->stream.d;
    for (size_t i = 0; i < rows; i++) {
        pb_point_add(x + i * d, 1, &z[i]);
        z[i] = (pb_point){x + i * d, NULL, d, z[i].y};
    }
    pb_standardizer *column = pb_standardizers(&s->stream);
    if (!column)
        return pb_out_of_memory(error);
    for (size_t i = 0; i < rows; i++) {
        pb_standardize(x + i * d, column, d);
        pb_normalize(x + i * d, d);
    }
    free(column);
    return PB_OK;
}

static pb_status learn(const split *s, const struct method *method, size_t size, double eta,
                       pb_error *error)
{
    const pb_online online = {
        .algorithm = method->algorithm,
        .model = {pb_task_named("auc-signed"), pb_surrogate_named("hinge"), .d = s->stream.d},
        .H = {.shape = pb_shape_named("l2"), .size = {.W = RADIUS}},
        .eta = eta,
        .policy = pb_policy_named(method->policy),
        .s = method->algorithm == PB_OAM ? size / 2 : size,
    };
    pb_source source = s->source;
    pb_learner learner;
    pb_status status = pb_learner_open(&learner, &online, error);
    for (size_t t = 0; t < s->stream.n && status == PB_OK; t++)
        status = pb_learn(&learner, &s->stream.z[t], &source, error);
    if (status == PB_OK)
        pb_learner_average(s->w, &learner);
    pb_learner_close(&learner);
    return status;
}

/* The test AUC at the eta with the best AUC on the stream, the smallest on a tie. */
static pb_status tune(double *auc, const split *s, const struct method *method, size_t size,
                      pb_error *error)
{
    pb_status status = PB_OK;
    double best = -1;
    for (int k = 0; k < GRID && status == PB_OK; k++) {
        double fit = NAN;
        status = learn(s, method, size, ldexp(1, method->least_power + k), error);
        if (status == PB_OK)
            status = pb_auc(&fit, s->w, &s->stream, error);
        if (status == PB_OK && fit > best) {
            best = fit;
            status = pb_auc(auc, s->w, &s->test, error);
        }
    }
    return status;
}

pb_status pb_buffers_repeat(json_t **result, const pb_sample *data, bool standardize,
                            pb_source *source, pb_error *error)
{
    const size_t n = data->n * 3 / 5, d = data->d;
    pb_point *z = pb_shuffled_rows(data, source);
    double *w = z ? calloc(d + (standardize ? data->n * d : 0), sizeof *w) : NULL,
           auc[METHODS * SIZES];
    pb_status status = w ? PB_OK : pb_out_of_memory(error);
    const split s = {{z, n, d}, {w ? z + n : NULL, data->n - n, d}, w, *source};
    if (w && standardize)
        status = standardize_rows(z, w + d, &s, error);
    for (size_t k = 0; k < PB_LENGTH(auc); k++) {
        auc[k] = NAN;
        if (status == PB_OK)
            status = tune(&auc[k], &s, &methods[k / SIZES], buffer_size(k % SIZES), error);
    }
    *result =
        status == PB_OK ? json_pack("{so}", "auc", pb_json_numbers(auc, PB_LENGTH(auc))) : NULL;
    free(w);
    free(z);
    return status;
}

bool pb_is_buffers_repetition(const json_t *repetition)
{
    return pb_json_has_numbers(repetition, "auc", (size_t)METHODS * SIZES);
}

/* ---- over the repetitions ---- */

static const json_t *auc_in(const json_t *repetition, size_t method, size_t size)
{
    return json_array_get(json_object_get(repetition, "auc"), method * SIZES + size);
}

/* A split that leaves one class out of the stream or the test set has no AUC, and does not count.
 */
static json_t *curve_of(const json_t *repetitions, size_t method, double *x, size_t *count)
{
    json_t *curve = json_pack("{ss}", "method", methods[method].name);
    double *lead = x + json_array_size(repetitions);
    for (size_t size = 0; size < SIZES; size++) {
        size_t k;
        const json_t *repetition;
        *count = 0;
        json_array_foreach (repetitions, k, repetition)
            if (json_is_number(auc_in(repetition, method, size))) {
                x[*count] = json_number_value(auc_in(repetition, method, size));
                lead[*count] = x[*count] - json_number_value(auc_in(repetition, BASELINE, size));
                ++*count;
            }
        const pb_spread auc = pb_spread_of(x, *count), paired = pb_spread_of(lead, *count);
        pb_json_append(curve, "sizes", pb_json_count(buffer_size(size)));
        pb_json_append(curve, "mean", pb_json_number(auc.mean));
        pb_json_append(curve, "se", pb_json_number(auc.error));
        pb_json_append(curve, "lead_over_oam", pb_json_number(paired.mean));
        pb_json_append(curve, "lead_se", pb_json_number(paired.error));
    }
    return curve;
}

void pb_summarise_buffers(json_t *description, const json_t *repetitions)
{
    json_t *curves = json_array();
    double *x = pb_require_memory(calloc(2 * json_array_size(repetitions) + 1, sizeof *x));
    size_t count = 0;
    for (size_t method = 0; method < METHODS; method++)
        json_array_append_new(curves, curve_of(repetitions, method, x, &count));
    pb_json_put(description, "repetitions", pb_json_count(count));
    pb_json_put(description, "curves", curves);
    free(x);
}
