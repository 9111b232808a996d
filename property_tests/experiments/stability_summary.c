/* Curves, bounds and findings, from the repetitions of the stability experiment. */
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/cases/memory.h"
#include "property_tests/experiments/common.h"
#include "property_tests/experiments/stability.h"

#define FINDING_LEVEL 0.01

enum {
    RECORD = PB_CURVES + PB_STEP_SIZES
};

json_t *pb_repetition_to_json(const pb_pass_record *records, size_t passes)
{
    json_t *numbers = json_array();
    for (const pb_pass_record *record = records; record < records + passes; record++)
        for (size_t k = 0; k < RECORD; k++)
            json_array_append_new(numbers,
                                  pb_json_number(k < PB_CURVES ? record->distance[k]
                                                               : record->losses[k - PB_CURVES]));
    return json_pack("{so}", "records", numbers);
}

bool pb_is_stability_repetition(const json_t *repetition, size_t passes)
{
    return passes > 0 && passes <= PB_MOST_PASSES &&
           pb_json_has_numbers(repetition, "records", passes * RECORD);
}

typedef struct {
    size_t passes, count;
    double *x; /* [passes x RECORD] series of `count` repetitions, and one more as room */
    double n, kappa;
} results;

static double *series(const results *r, size_t pass, size_t k)
{
    return r->x + (pass * RECORD + k) * r->count;
}

/* The theorems bound the mean square, so their roots stand beside the root mean square. */
static json_t *curve_of(const results *r, size_t curve)
{
    const size_t size = curve % PB_STEP_SIZES;
    const double n = r->n, h = pb_stability_etas[size] / sqrt((double)r->passes * n),
                 L = r->kappa * r->kappa / 4;
    json_t *object = json_pack("{ss sf}", "loss", pb_stability_losses[curve / PB_STEP_SIZES], "eta",
                               pb_stability_etas[size]);
    for (size_t pass = 0; pass < r->passes; pass++) {
        const double *x = series(r, pass, curve), t = (double)(pass + 1) * n;
        const double losses = pb_spread_of(series(r, pass, PB_CURVES + size), r->count).mean;
        const pb_spread distance = pb_spread_of(x, r->count);
        pb_json_append(object, "passes", pb_json_count(pass + 1));
        pb_json_append(object, "mean", pb_json_number(distance.mean));
        pb_json_append(object, "sd", pb_json_number(distance.sd));
        pb_json_append(object, "rms",
                       pb_json_number(sqrt(pb_dot(x, x, r->count) / (double)r->count)));
        pb_json_append(object, "theorem3",
                       pb_json_number(curve < PB_STEP_SIZES && h * L <= 2
                                          ? h * sqrt(16 * M_E * L * (1 + 2 * t / n) / n * losses)
                                          : NAN));
        pb_json_append(object, "theorem6",
                       pb_json_number(h * r->kappa * sqrt(4 * M_E * t * (1 + 4 * t / (n * n)))));
    }
    return object;
}

/* ---- findings ---- */

/* A finding says that every one of some paired differences has a positive mean. */
typedef struct {
    size_t comparisons, agree;
    double worst_for, best_against; /* one-sided p-values of Student's t */
} finding;

static void compare(finding *f, const results *r, const double *larger, const double *smaller)
{
    double *difference = series(r, r->passes, 0);
    pb_copy(difference, larger, r->count);
    pb_axpy(difference, -1, smaller, r->count);
    const pb_spread s = pb_spread_of(difference, r->count);
    const double t = s.mean / s.error,
                 p = isfinite(t) ? gsl_cdf_tdist_Q(t, (double)r->count - 1) : 0.5;
    f->comparisons++;
    f->agree += s.mean > 0;
    f->worst_for = fmax(f->worst_for, p);
    f->best_against = fmin(f->best_against, 1 - p);
}

/* It holds if each comparison does, which needs no correction. It fails if any one is reversed,
 * with Bonferroni's. */
static json_t *finding_to_json(const char *name, finding f)
{
    const double against = fmin(f.best_against * (double)f.comparisons, 1);
    const bool holds = f.comparisons > 0 && f.worst_for <= FINDING_LEVEL,
               fails = f.comparisons > 0 && against <= FINDING_LEVEL;
    return json_pack("{ss ss so so so}", "finding", name, "verdict",
                     holds   ? "holds"
                     : fails ? "fails"
                             : "inconclusive",
                     "confidence",
                     pb_json_number(f.comparisons == 0 ? NAN : 1 - (fails ? against : f.worst_for)),
                     "comparisons", pb_json_count(f.comparisons), "agree", pb_json_count(f.agree));
}

static json_t *findings_of(const results *r)
{
    finding with_t = {.best_against = 1}, with_eta = with_t, by_loss = with_t;
    for (size_t pass = 0; pass < r->passes; pass++)
        for (size_t curve = 0; curve < PB_CURVES; curve++) {
            if (pass > 0)
                compare(&with_t, r, series(r, pass, curve), series(r, pass - 1, curve));
            if (curve % PB_STEP_SIZES > 0)
                compare(&with_eta, r, series(r, pass, curve), series(r, pass, curve - 1));
            if (curve >= PB_STEP_SIZES)
                compare(&by_loss, r, series(r, pass, curve),
                        series(r, pass, curve - PB_STEP_SIZES));
        }
    return json_pack("[ooo]", finding_to_json("grows with t", with_t),
                     finding_to_json("grows with eta", with_eta),
                     finding_to_json("logistic below hinge", by_loss));
}

void pb_summarise_stability(json_t *description, const json_t *repetitions, size_t passes)
{
    results r = {passes, .n = (double)pb_training_rows(pb_json_get_count(description, "rows")),
                 .kappa = pb_json_get_number(description, "kappa")};
    size_t k, done = 0;
    const json_t *repetition;
    json_array_foreach (repetitions, k, repetition)
        r.count += json_is_object(repetition);
    r.x = r.count > 0 ? pb_require_memory(calloc((passes * RECORD + 1) * r.count, sizeof *r.x))
                      : NULL;
    json_array_foreach (r.x ? repetitions : NULL, k, repetition) {
        for (size_t at = 0; json_is_object(repetition) && at < passes * RECORD; at++)
            series(&r, 0, at)[done] = pb_json_get_at(repetition, "records", at);
        done += json_is_object(repetition);
    }
    json_t *curves = json_array();
    for (size_t curve = 0; r.x && curve < PB_CURVES; curve++)
        json_array_append_new(curves, curve_of(&r, curve));
    pb_json_put(description, "repetitions", pb_json_count(r.count));
    pb_json_put(description, "curves", curves);
    pb_json_put(description, "findings", r.x ? findings_of(&r) : json_array());
    free(r.x);
}
