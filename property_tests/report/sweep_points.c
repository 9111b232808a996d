/* What was measured at the points of a sweep, and the slopes through them. */
#include <math.h>

#include "property_tests/cases/edit.h"
#include "property_tests/report/sweep.h"
#include "property_tests/run/replay.h"

#define MOST_NUMBERS 1e6 /* in a witness */

static json_t *whole_if_possible(double x)
{
    return x == floor(x) && x >= 0 && x < 1e15 ? pb_json_count((size_t)x) : pb_json_number(x);
}

static json_t *reason_of(const pb_swept *swept)
{
    const pb_outcome *outcome = &swept->attempt.outcome;
    if (!swept->resolved && !isnan(swept->lhs.value) && outcome->verdict < PB_ERROR)
        return json_sprintf("%zu runs were all that the budget allowed, and %s", outcome->runs,
                            swept->lhs.value == 0
                                ? "each gave 0, so a rare event may have been missed"
                                : "they leave a side uncertain by more than half its size");
    return pb_json_text(*outcome->reason ? outcome->reason : NULL);
}

json_t *pb_point_to_json(const pb_swept *swept, const pb_assignments *point, const pb_question *q,
                         const pb_conjecture *conjecture)
{
    const pb_outcome *outcome = &swept->attempt.outcome;
    const pb_setting sides[] = {{"lhs", swept->lhs.value},     {"lhs_low", swept->lhs.low},
                                {"lhs_high", swept->lhs.high}, {"rhs", swept->rhs.value},
                                {"rhs_low", swept->rhs.low},   {"rhs_high", swept->rhs.high}};
    const bool measured = !isnan(swept->lhs.value);
    json_t *set = json_object();
    for (const pb_assignment *a = point->of; a < point->of + point->count; a++)
        pb_json_put(set, a->name, whole_if_possible(a->value));
    json_t *object =
        json_pack("{so ss so}", "set", set, "verdict", pb_verdict_name(outcome->verdict), "method",
                  pb_json_text(!measured          ? NULL
                               : outcome->sampled ? "sampled"
                                                  : "exact"));
    for (size_t k = 0; k < PB_LENGTH(sides); k++)
        pb_json_put(object, sides[k].name, pb_json_number(sides[k].value));
    pb_json_put(object, "runs", pb_json_count(outcome->runs));
    pb_json_put(object, "resolved", json_boolean(swept->resolved));
    pb_json_put(object, "normal_limit", json_boolean(swept->lhs.normal || swept->rhs.normal));
    pb_json_put(object, "worst_path",
                json_boolean(measured && outcome->sampled && !outcome->line->statistical));
    pb_json_put(object, "kappa_is_a_bound", json_boolean(outcome->noted[PB_KAPPA_IS_A_BOUND]));
    pb_json_put(object, "reason", reason_of(swept));
    if (outcome->verdict == PB_VIOLATED && pb_case_size(&swept->witness.c) <= MOST_NUMBERS)
        pb_json_put(object, "file", pb_witness_file(&swept->witness, q->claim, conjecture));
    return object;
}

/* ---- slopes ---- */

static const json_t *varied_names(const json_t *document)
{
    return json_object_get(json_object_get(document, "settings"), "varied");
}

const char *pb_swept_name(const json_t *document)
{
    const char *name = json_string_value(json_array_get(varied_names(document), 0));
    return name ? name : "";
}

bool pb_is_on_curve(const json_t *point, const json_t *curve)
{
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(curve, "set"), name, value)
        if (!json_equal(value, json_object_get(json_object_get(point, "set"), name)))
            return false;
    return true;
}

static json_t *curve_through(const json_t *point, const json_t *document)
{
    json_t *set = json_object();
    for (size_t k = 1; k < json_array_size(varied_names(document)); k++) {
        const char *name = json_string_value(json_array_get(varied_names(document), k));
        json_object_set(set, name, json_object_get(json_object_get(point, "set"), name));
    }
    return json_pack("{so}", "set", set);
}

/* The sums of least squares, about the means. */
typedef struct {
    double xx, xy;
} squares;

/* Of the logarithms, over the points at which both numbers are positive. */
static squares squares_of(const json_t *document, const json_t *curve, const char *side)
{
    size_t k;
    const json_t *point;
    squares s = {0};
    double count = 0, mean_x = 0, mean_y = 0;
    json_array_foreach (json_object_get(document, "points"), k, point) {
        const double x = log(pb_json_get_number(json_object_get(point, "set"),
                                                pb_swept_name(document))),
                     y = log(pb_json_get_number(point, side)), dx = x - mean_x;
        if (!isfinite(x) || !isfinite(y) || !pb_is_on_curve(point, curve))
            continue;
        mean_x += dx / ++count;
        mean_y += (y - mean_y) / count;
        s.xx += dx * (x - mean_x);
        s.xy += dx * (y - mean_y);
    }
    return s;
}

void pb_put_slopes(json_t *document)
{
    static const char *const sides[] = {"lhs", "rhs"};
    json_t *curves = json_array(), *slope = json_object(), *item;
    size_t k;
    json_array_foreach (json_object_get(document, "points"), k, item) {
        size_t at = 0;
        while (at < json_array_size(curves) && !pb_is_on_curve(item, json_array_get(curves, at)))
            at++;
        if (at == json_array_size(curves)) {
            json_array_append_new(curves, curve_through(item, document));
            pb_json_put(json_array_get(curves, at), "slope", json_object());
        }
    }
    for (size_t side = 0; side < 2; side++) {
        squares all = {0};
        json_array_foreach (curves, k, item) {
            const squares s = squares_of(document, item, sides[side]);
            pb_json_put(json_object_get(item, "slope"), sides[side], pb_json_number(s.xy / s.xx));
            all = (squares){all.xx + s.xx, all.xy + s.xy};
        }
        pb_json_put(slope, sides[side], pb_json_number(all.xy / all.xx));
    }
    pb_json_put(document, "slope", slope);
    pb_json_put(document, "curves", curves);
}
