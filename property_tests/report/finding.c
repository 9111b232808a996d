/* What was found about a claim. */
#include <math.h>

#include "property_tests/report/record.h"
#include "property_tests/run/replay.h"

enum {
    MOST_POINTS = 80
}; /* of each origin, for a plot */

static json_t *ladder_to_json(const pb_outcome *outcome, const pb_scope *scope)
{
    json_t *ladder = json_array();
    for (const pb_ladder_rung *r = outcome->rung; r < outcome->rung + outcome->rungs; r++)
        json_array_append_new(ladder,
                              json_pack("{ss so so so}", "slope", scope->name[r->slope], "size",
                                        pb_json_number(r->size), "value", pb_json_number(r->value),
                                        "error", pb_json_number(r->error)));
    return ladder;
}

json_t *pb_line_to_json(const pb_attempt *attempt, const pb_question *q, size_t line)
{
    const pb_outcome *outcome = &attempt->outcome;
    const pb_line_outcome *at = &outcome->line[line];
    const pb_parsed_line *written = &q->line[line];
    const pb_range limits = written->reversed ? at->rhs_range : at->lhs_range;
    json_t *object = json_pack(
        "{ss ss so so so so so ss}", "line", pb_line_name(written->line), "method",
        outcome->sampled ? "sampled" : "exact", "runs", pb_json_count(outcome->runs), "lhs",
        pb_json_number(written->reversed ? at->rhs : at->lhs), "rhs",
        pb_json_number(written->reversed ? at->lhs : at->rhs), "lhs_formula",
        pb_json_text(written->left), "rhs_formula", pb_json_text(written->right), "relation",
        written->identity   ? "="
        : written->reversed ? ">="
                            : "<=");
    if (at->statistical)
        pb_json_put(object, "lhs_limits",
                    pb_json_numbers((const double[]){limits.lo, limits.hi}, 2));
    if (at->normal && at->verdict == PB_HOLDS)
        pb_json_put(object, "normal_limit", json_true());
    if (!isnan(at->probability)) {
        pb_json_put(object, "probability", pb_json_number(at->probability));
        pb_json_put(object, "delta", pb_json_number(at->delta));
    }
    if (outcome->rungs > 0)
        pb_json_put(object, "ladder", ladder_to_json(outcome, &q->scope));
    json_t *quantities = json_object();
    for (size_t k = 0; k < q->scope.count && at->verdict != PB_INAPPLICABLE; k++)
        if (isfinite(at->values[k]))
            pb_json_put(quantities, q->scope.name[k], pb_json_number(at->values[k]));
    pb_json_put(object, "quantities", quantities);
    return object;
}

json_t *pb_certificate_to_json(pb_certificate certificate)
{
    return json_boolean(certificate.ruling == PB_CERTIFIED);
}

static json_t *attempt_to_json(const pb_finding *f, const pb_attempt *attempt, size_t line)
{
    json_t *object = json_pack("{ss so}", "origin", pb_origin_names[attempt->origin], "name",
                               pb_json_text(attempt->name));
    json_object_update_new(object, pb_line_to_json(attempt, f->question, line));
    pb_json_put(object, "shrunk", json_boolean(attempt->shrunk));
    return object;
}

static json_t *controls_to_json(const pb_finding *f)
{
    json_t *each = json_array();
    const pb_control *planted = f->question->claim->controls;
    for (size_t k = 0; k < f->attempts; k++) {
        const pb_attempt *a = f->attempt[k];
        if (a->origin != PB_FROM_CONTROL)
            continue;
        const pb_line_outcome *line = &a->outcome.line[pb_leading_line(&a->outcome)];
        json_t *control = json_pack("{so ss ss}", "name", pb_json_text(a->name), "kind",
                                    pb_control_kind(planted++), "result",
                                    a->skipped  ? "skipped"
                                    : a->caught ? "caught"
                                                : "missed");
        if (*a->outcome.reason && a->outcome.verdict != PB_VIOLATED)
            pb_json_put(control, "reason", pb_json_text(a->outcome.reason));
        else if (!a->skipped)
            json_object_update_new(control, json_pack("{so so}", "lhs", pb_json_number(line->lhs),
                                                      "rhs", pb_json_number(line->rhs)));
        json_array_append_new(each, control);
    }
    return json_pack("{so so so so}", "run", pb_json_count(f->controls.run), "caught",
                     pb_json_count(f->controls.caught), "skipped",
                     pb_json_count(f->controls.skipped), "each", each);
}

/* The first case that shows a line with `exists`. */
static pb_record lower_bound_shown(const pb_finding *f)
{
    for (size_t j = 0; j < f->attempts; j++)
        for (size_t k = 0; k < f->attempt[j]->outcome.lines; k++) {
            const pb_line_outcome *line = &f->attempt[j]->outcome.line[k];
            if (f->attempt[j]->origin != PB_FROM_CONTROL && f->question->line[k].exists &&
                line->verdict == PB_HOLDS && !line->degenerate)
                return (pb_record){f->attempt[j], k};
        }
    return (pb_record){0};
}

static void put_tightness(json_t *object, const pb_finding *f)
{
    json_t *by_origin = json_object(), *by_line = json_object();
    for (size_t origin = 0; origin < PB_FROM_CONTROL; origin++)
        pb_json_put(by_origin, pb_origin_names[origin],
                    pb_json_number(pb_record_ratio(f->tightest_of[origin])));
    for (size_t line = 0; line < f->question->lines; line++)
        pb_json_put(by_line, pb_line_name(f->question->line[line].line),
                    pb_json_number(pb_record_ratio(f->tightest_on[line])));
    pb_json_put(object, "tightness_by_origin", by_origin);
    pb_json_put(object, "tightness_by_line", by_line);
    pb_json_put(object, "tightness_nonvacuous",
                pb_json_number(pb_record_ratio(f->tightest_nonvacuous)));
    pb_record best = f->tightest;
    if (!best.attempt && f->question->claim->kind == PB_RATE && f->attempts > 0 &&
        f->attempt[0]->origin == PB_FROM_INSTANCE &&
        f->attempt[0]->outcome.verdict != PB_INAPPLICABLE)
        best = (pb_record){f->attempt[0], pb_leading_line(&f->attempt[0]->outcome)};
    const bool example = !best.attempt && (best = lower_bound_shown(f)).attempt;
    pb_json_put(object, "vacuous",
                json_boolean(best.attempt && best.attempt->outcome.line[best.line].vacuous));
    json_t *tightest = best.attempt ? attempt_to_json(f, best.attempt, best.line) : json_null();
    if (best.attempt && (example || f->plan->mode >= PB_SEARCH))
        pb_json_put(tightest, "file",
                    pb_witness_file(best.attempt, f->question->claim, &f->plan->conjecture));
    pb_json_put(object, "tightest", tightest);
}

static json_t *rough(double x)
{
    const double unit = x == 0 ? 1 : pow(10, 3 - floor(log10(fabs(x))));
    return pb_json_number(round(x * unit) / unit);
}

/* For each origin, [measured, allowed] of its first cases: the sides, or for a tail the probability
 * and delta. A sampled distance between laws is never 0, so its lower limit stands for it. */
static json_t *points_to_json(const pb_finding *f)
{
    json_t *points = json_object();
    for (size_t k = 0; k < f->attempts; k++) {
        const pb_attempt *a = f->attempt[k];
        const pb_line_outcome *line = &a->outcome.line[pb_tightest_line(&a->outcome)];
        const char *origin = pb_origin_names[a->origin];
        const bool tail = f->question->claim->kind == PB_TAIL && !isnan(line->probability);
        const double left = f->question->claim->kind == PB_LAW && line->statistical
                                ? fmax(line->lhs_range.lo, 0)
                                : line->lhs;
        if (line->verdict == PB_INAPPLICABLE || line->verdict == PB_ERROR ||
            json_array_size(json_object_get(points, origin)) == MOST_POINTS)
            continue;
        pb_json_append(points, origin, rough(tail ? line->probability : left));
        pb_json_append(points, origin, rough(tail ? line->delta : line->rhs));
    }
    return points;
}

static json_t *culprit_to_json(const pb_finding *f)
{
    if (!f->culprit)
        return json_null();
    json_t *object = attempt_to_json(f, f->culprit, pb_leading_line(&f->culprit->outcome));
    pb_json_put(
        object, "certified",
        pb_certificate_to_json(f->verdict == PB_VIOLATED ? f->certificate : (pb_certificate){0}));
    if (f->culprit->c.count > 0)
        pb_json_put(object, "file",
                    pb_witness_file(f->culprit, f->question->claim, &f->plan->conjecture));
    return object;
}

static void put_coverage(json_t *object, const pb_finding *f)
{
    const pb_coverage *all = &f->all;
    json_t *sizes = json_object(), *rising = json_array(), *lines = json_array();
    for (size_t k = 0; k < all->least.count; k++) {
        if (isnan(all->least.value[k]))
            continue;
        pb_json_put(sizes, all->least.name[k],
                    json_pack("[oo]", pb_json_count((size_t)all->least.value[k]),
                              pb_json_count((size_t)all->most.value[k])));
        if (f->rising >> k & 1U && f->verdict != PB_VIOLATED)
            json_array_append_new(rising, pb_json_text(all->least.name[k]));
    }
    for (size_t k = 0; k < f->question->lines && f->verdict == PB_HOLDS; k++)
        if (!(all->lines >> k & 1U))
            json_array_append_new(lines, pb_json_text(pb_line_name(f->question->line[k].line)));
    pb_json_put(object, "sizes", sizes);
    pb_json_put(object, "rising", rising);
    pb_json_put(object, "probes", pb_json_count(f->probes.cases));
    pb_json_put(object, "undecided", pb_json_count(all->undecided - f->probes.undecided));
    pb_json_put(object, "undecided_probes", pb_json_count(f->probes.undecided));
    pb_json_put(object, "undecided_lines", lines);
    pb_json_put(object, "degenerate", pb_json_count(all->degenerate));
    pb_json_put(object, "by_normal_limit", pb_json_count(all->normal));
    pb_json_put(object, "overflowed", pb_json_count(all->overflowed));
    pb_json_put_if_given(object, "first_overflow", all->overflowed ? all->overflow : NULL);
}

/* As it was estimated, and not less any error. NaN where the line has none. */
static double estimated_ratio(const pb_line_outcome *line)
{
    const double ratio = isnan(line->ratio) ? NAN : line->lhs / line->rhs;
    return line->verdict == PB_VIOLATED || isnan(ratio) ? ratio : fmin(fmax(ratio, 0), 1);
}

static json_t *reach_to_json(const pb_finding *f, const pb_attempt *a)
{
    const pb_outcome *outcome = &a->outcome;
    const pb_sizes sizes = pb_sizes_tried(f->question, &a->c, outcome);
    const size_t line = pb_tightest_line(outcome);
    const bool decided = pb_is_decided(outcome);
    json_t *of_sizes = json_object(),
           *object = json_pack("{so so so sb sb ss sb}", "data", pb_json_text(a->reach.table->name),
                               "rows_of_file", pb_json_count(a->reach.table->data.n), "rows",
                               pb_json_count(a->reach.rows), "full_size",
                               a->reach.size == a->reach.wanted, "too_large", a->reach.too_large,
                               "verdict", pb_verdict_name(outcome->verdict), "decided", decided);
    pb_json_put(object, "rows_of_a_pass", pb_json_count(a->reach.pass));
    for (size_t k = 0; k < sizes.count && a->others.cases == 0; k++)
        if (sizes.value[k] >= 0)
            pb_json_put(of_sizes, sizes.name[k], pb_json_count((size_t)sizes.value[k]));
    pb_json_put(object, "sizes", of_sizes);
    pb_json_put_if_given(object, "reason", *outcome->reason ? outcome->reason : NULL);
    if (!decided)
        return object;
    pb_json_put_if_given(object, "task",
                         pb_case_find(&a->c, "task") ? pb_case_word(&a->c, "task") : NULL);
    pb_json_put_if_given(object, "loss",
                         pb_case_find(&a->c, "loss") ? pb_case_word(&a->c, "loss") : NULL);
    pb_json_put(object, "ratio", pb_json_number(estimated_ratio(&outcome->line[line])));
    pb_json_put(object, "kappa_is_a_bound", json_boolean(outcome->noted[PB_KAPPA_IS_A_BOUND]));
    json_object_update_new(object, pb_line_to_json(a, f->question, line));
    return object;
}

/* Of several tables, the ratio is that of the one with the most rows. */
static void put_reach(json_t *object, const pb_finding *f)
{
    json_t *each = json_array();
    double ratio = NAN;
    size_t rows = 0;
    for (size_t k = 0; k < f->attempts; k++) {
        const pb_reach *reach = &f->attempt[k]->reach;
        if (!reach->table)
            continue;
        json_t *one = reach_to_json(f, f->attempt[k]);
        if (reach->size == reach->wanted && reach->wanted >= rows &&
            pb_json_get_flag(one, "decided")) {
            ratio = fmax(reach->wanted > rows ? NAN : ratio, pb_json_get_number(one, "ratio"));
            rows = reach->wanted;
        }
        json_array_append_new(each, one);
    }
    pb_json_put(object, "data_rows", pb_json_count(f->data_rows));
    pb_json_put(object, "full_size_ratio", pb_json_number(ratio));
    pb_json_put(object, "whole_files", each);
}

static void put_goldens(json_t *object, const pb_finding *f)
{
    const size_t count = pb_agenda_for(f->question, f->plan).of[PB_FROM_GOLDEN];
    size_t own = 0;
    for (size_t k = 0; k < count; k++)
        own += pb_is_own_golden(pb_golden_case(f->question->claim->id, k));
    pb_json_put(object, "goldens", pb_json_count(count));
    pb_json_put(object, "own_goldens", pb_json_count(own));
}

json_t *pb_finding_to_json(const pb_finding *f)
{
    const pb_claim *claim = f->question->claim;
    bool approximate = f->verdict == PB_HOLDS && f->all.normal == f->all.decided;
    for (size_t k = 0; k < f->attempts; k++)
        approximate = approximate || f->attempt[k]->outcome.approximate;
    json_t *object = json_pack(
        "{so ss ss sb so so so sn}", "id", pb_json_text(claim->id), "verdict",
        pb_verdict_name(f->verdict), "expected", pb_verdict_name(f->expected), "ok", f->ok, "cases",
        pb_json_count(f->all.cases), "tightness", pb_json_number(pb_record_ratio(f->tightest)),
        "controls", controls_to_json(f), "witness");
    pb_json_put(object, "reason", pb_json_text(*f->reason.message ? f->reason.message : NULL));
    put_coverage(object, f);
    put_reach(object, f);
    pb_json_put(object, "instances_skipped", pb_json_count(f->skipped));
    put_goldens(object, f);
    pb_json_put(object, "powerless", json_boolean(!claim->controls->name && !claim->erratum));
    pb_json_put(object, "approximate", json_boolean(approximate));
    put_tightness(object, f);
    pb_json_put(object, "counterexample", culprit_to_json(f));
    pb_json_put(object, "points", points_to_json(f));
    pb_json_put(object, "record", pb_claim_record(claim));
    return object;
}
