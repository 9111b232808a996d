#include "property_tests/report/baseline.h"

#include <math.h>
#include <string.h>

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

void pb_compare_with_baseline(json_t *claim, const json_t *before, bool same_seed)
{
    json_t *lost = json_array();
    const char *verdict = pb_json_get_text(before, "verdict");
    const bool held = strcmp(verdict, "holds") == 0;
    if ((held || strcmp(verdict, "violated") == 0) && pb_json_get_flag(before, "ok") &&
        strcmp(verdict, pb_json_get_text(claim, "verdict")) != 0)
        json_array_append_new(lost, json_sprintf("the baseline's verdict was %s", verdict));
    find_lost_controls(lost, json_object_get(claim, "controls"),
                       json_object_get(before, "controls"));
    const double tightness = pb_json_get_number(claim, "tightness"),
                 owed = owed_tightness(before, same_seed);
    if (held && owed > 0 && !(tightness >= PB_KEPT_TIGHTNESS * owed))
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
