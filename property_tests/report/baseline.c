#include "property_tests/report/baseline.h"

#include <math.h>
#include <string.h>

#include "property_tests/engine/evaluate.h"

bool pb_is_claim_result(const json_t *claim)
{
    bool has_verdict = false;
    for (pb_verdict verdict = PB_INAPPLICABLE; verdict <= PB_VIOLATED; verdict++)
        has_verdict = has_verdict || pb_json_is(claim, "verdict", pb_verdict_name(verdict));
    const json_t *tightness = json_object_get(claim, "tightness");
    return has_verdict && *pb_json_get_text(claim, "id") &&
           json_is_boolean(json_object_get(claim, "ok")) &&
           (json_is_number(tightness) || json_is_null(tightness)) &&
           pb_json_get_number(json_object_get(claim, "controls"), "caught") >= 0;
}

static bool is_decided(const json_t *claim)
{
    return pb_json_is(claim, "verdict", "holds") || pb_json_is(claim, "verdict", "violated");
}

pb_status pb_check_baseline(const json_t *baseline, pb_error *error)
{
    size_t k, owing = 0;
    const json_t *claim;
    json_array_foreach (json_object_get(baseline, "claims"), k, claim) {
        if (!pb_is_claim_result(claim))
            return pb_fail(error, PB_BAD_INPUT,
                           "not a result of `verify`: its claim %zu lacks a valid \"id\", "
                           "\"verdict\", \"ok\", \"tightness\" or \"controls\"",
                           k + 1);
        owing += is_decided(claim) ||
                 pb_json_get_count(json_object_get(claim, "controls"), "caught") > 0;
    }
    if (k == 0)
        return pb_fail(error, PB_BAD_INPUT, "not a result of `verify`: it has no claims");
    return owing > 0 ? PB_OK
                     : pb_fail(error, PB_BAD_INPUT,
                               "no claim was decided there, so there is nothing to compare with");
}

const json_t *pb_claim_in(const json_t *baseline, const char *id)
{
    size_t k;
    const json_t *claim;
    json_array_foreach (json_object_get(baseline, "claims"), k, claim)
        if (pb_json_is(claim, "id", id))
            return claim;
    return NULL;
}

bool pb_owes_tightness(const json_t *baseline)
{
    const char *version = pb_json_get_text(json_object_get(baseline, "settings"), "version");
    return !*version || strverscmp(version, PB_TIGHTNESS_SINCE) >= 0;
}

static bool is_caught(const json_t *controls, const char *name)
{
    size_t k;
    const json_t *control;
    json_array_foreach (json_object_get(controls, "each"), k, control)
        if (pb_json_is(control, "name", name) && pb_json_is(control, "result", "caught"))
            return true;
    return false;
}

static void find_lost_controls(json_t *lost, const json_t *now, const json_t *before)
{
    const size_t already = json_array_size(lost);
    size_t k;
    const json_t *control;
    json_array_foreach (json_object_get(before, "each"), k, control) {
        const char *name = pb_json_get_text(control, "name");
        if (is_caught(before, name) && !is_caught(now, name))
            json_array_append_new(
                lost, json_sprintf("the control \"%s\" was caught in the baseline, and is not now",
                                   name));
    }
    if (json_array_size(lost) == already &&
        pb_json_get_count(now, "caught") < pb_json_get_count(before, "caught"))
        json_array_append_new(lost,
                              json_sprintf("%zu controls are caught, against %zu in the baseline",
                                           pb_json_get_count(now, "caught"),
                                           pb_json_get_count(before, "caught")));
}

/* What a search or a random case reaches depends on the seed, so under another seed only the named
 * instances' figure is owed. */
static double owed_tightness(const json_t *before, bool same_seed)
{
    const json_t *by_origin = json_object_get(before, "tightness_by_origin");
    const double all = pb_json_get_number(before, "tightness");
    const bool lucky = all == pb_json_get_number(by_origin, "search") ||
                       all == pb_json_get_number(by_origin, "random") ||
                       all == pb_json_get_number(by_origin, "data");
    return same_seed || !lucky ? all : pb_json_get_number(by_origin, "instance");
}

void pb_compare_with_baseline(json_t *claim, const json_t *baseline, const char *seed)
{
    const json_t *before = pb_claim_in(baseline, pb_json_get_text(claim, "id"));
    if (!before)
        return;
    json_t *lost = json_array();
    const char *verdict = pb_json_get_text(before, "verdict");
    const bool held = strcmp(verdict, "holds") == 0;
    if (is_decided(before) && pb_json_get_flag(before, "ok") &&
        strcmp(verdict, pb_json_get_text(claim, "verdict")) != 0)
        json_array_append_new(lost, json_sprintf("the baseline's verdict was %s", verdict));
    find_lost_controls(lost, json_object_get(claim, "controls"),
                       json_object_get(before, "controls"));
    const double tightness = pb_json_get_number(claim, "tightness"),
                 owed = owed_tightness(before, pb_json_is(baseline, "seed", seed));
    if (held && pb_owes_tightness(baseline) && owed > 0 && !(tightness >= PB_KEPT_TIGHTNESS * owed))
        json_array_append_new(lost,
                              json_sprintf("the tightness is %.4g, against %.4g in the baseline",
                                           isnan(tightness) ? 0 : tightness, owed));
    if (json_array_size(lost) > 0) {
        pb_json_put(claim, "ok", json_false());
        json_object_set(claim, "lost", lost);
    }
    json_decref(lost);
}

json_t *pb_vanished_claim(const char *id)
{
    return json_pack("{ss ss ss sb si sn s{si si} sn ss s[s] s{}}", "id", id, "verdict",
                     "inapplicable", "expected", "holds", "ok", false, "cases", 0, "tightness",
                     "controls", "run", 0, "caught", 0, "witness", "reason", "no such claim",
                     "lost", "the baseline has this claim, and this build has not", "record");
}
