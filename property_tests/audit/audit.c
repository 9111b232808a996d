#include "property_tests/audit/audit.h"

#include <fnmatch.h>
#include <omp.h>
#include <stdarg.h>
#include <string.h>

#include "property_tests/run/attempt.h"
#include "theorems/registry.h"

/* An audit makes fewer than 50,000 tests of frequencies and ranks, which have half of its budget.
 */
#define LEVEL (PB_FALSE_ALARM / 2 / 50000)
#define LEVEL_OF_A_GUESS 1e-7

enum {
    LONGEST_REPLY_SHOWN = 400
};

/* ---- the check in hand ---- */

bool pb_is_open(const pb_audit *a)
{
    return !a->broken && !pb_interruption() && pb_json_is(a->check, "verdict", "holds");
}

const char *pb_check_in_hand(const pb_audit *a)
{
    return pb_json_get_text(a->check, "id");
}

static void time_check(pb_audit *a)
{
    const double now = omp_get_wtime();
    if (a->check)
        pb_json_put(a->times, pb_check_in_hand(a), json_real(now - a->began));
    a->began = now;
}

static json_t *new_check(const char *id, const char *shows)
{
    return json_pack("{so ss sb so}", "id", pb_json_text(id), "verdict", "holds", "ok", true,
                     "message", pb_json_text(shows));
}

void pb_begin_check(pb_audit *a, const char *id, const char *shows)
{
    time_check(a);
    a->check = new_check(id, shows);
    a->replayed = json_object_get(a->asked.failures, id);
    a->seeds = 0;
    a->source = pb_source_sampling(pb_subkey(a->asked.seed, id, 0), 0);
    json_array_append_new(a->checks, a->check);
}

json_t *pb_step_aside(pb_audit *a)
{
    json_t *check = a->check;
    a->check = new_check(pb_check_in_hand(a), "");
    a->aside = true;
    return check;
}

bool pb_step_back(pb_audit *a, json_t *check)
{
    const bool held = pb_is_open(a);
    json_decref(a->check);
    a->check = check;
    a->aside = false;
    return held;
}

double pb_level(const pb_audit *a)
{
    return a->aside ? LEVEL_OF_A_GUESS : LEVEL;
}

static void put_message(pb_audit *a, const char *format, va_list arguments)
{
    char message[2048];
    vsnprintf(message, sizeof message, format, arguments);
    pb_json_put(a->check, "message", pb_json_text(message));
}

static void end_check(pb_audit *a, const char *verdict, const char *format, va_list arguments)
{
    char reply[LONGEST_REPLY_SHOWN + 4];
    const bool long_reply = strlen(a->channel->reply) > LONGEST_REPLY_SHOWN;
    put_message(a, format, arguments);
    snprintf(reply, sizeof reply, "%.*s%s", LONGEST_REPLY_SHOWN, a->channel->reply,
             long_reply ? "..." : "");
    json_object_update_new(a->check, json_pack("{ss sb so so si}", "verdict", verdict, "ok", false,
                                               "request", json_copy(a->request), "reply",
                                               pb_json_text(reply), "runs", 1));
}

void pb_accuse(pb_audit *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (pb_is_open(a))
        end_check(a, "violated", format, arguments);
    va_end(arguments);
}

void pb_break_off(pb_audit *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (pb_is_open(a)) {
        end_check(a, "error", format, arguments);
        pb_json_put(a->check, "stderr", pb_json_text(a->channel->last_words));
        a->broken = true;
    }
    va_end(arguments);
}

void pb_reject(pb_audit *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (pb_is_open(a))
        end_check(a, "inapplicable", format, arguments);
    va_end(arguments);
}

void pb_pass_over(pb_audit *a, const char *verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (pb_json_is(a->check, "verdict", "holds")) {
        pb_json_put(a->check, "verdict", pb_json_text(verdict));
        put_message(a, format, arguments);
    }
    va_end(arguments);
}

void pb_reword(pb_audit *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put_message(a, format, arguments);
    va_end(arguments);
}

/* ---- what is asked, listed and found ---- */

bool pb_subject_lists(const pb_audit *a, const char *key, const char *word)
{
    size_t k;
    const json_t *item;
    json_array_foreach (json_object_get(a->hello, key), k, item)
        if (json_is_string(item) && strcmp(json_string_value(item), word) == 0)
            return true;
    return false;
}

size_t pb_at_effort(const pb_audit *a, size_t requests)
{
    return a->asked.effort == PB_QUICK      ? (requests + 3) / 4
           : a->asked.effort == PB_THOROUGH ? 4 * requests
                                            : requests;
}

const char *pb_check_so_far(const pb_audit *a, const char *pattern, const char *verdict)
{
    size_t k;
    const json_t *check;
    json_array_foreach (a->checks, k, check)
        if (fnmatch(pattern, pb_json_get_text(check, "id"), FNM_EXTMATCH) == 0 &&
            pb_json_is(check, "verdict", verdict))
            return pb_json_get_text(check, "id");
    return NULL;
}

static bool is_among(const json_t *patterns, const char *id)
{
    size_t k;
    const json_t *pattern;
    json_array_foreach (patterns, k, pattern)
        if (fnmatch(json_string_value(pattern), id, 0) == 0)
            return true;
    return false;
}

static bool is_green(const pb_audit *a)
{
    size_t k;
    const json_t *check;
    json_array_foreach (a->checks, k, check)
        if (!pb_json_get_flag(check, "ok"))
            return false;
    return true;
}

/* ---- one check after another ---- */

static void skip_if_cut_short(pb_audit *a)
{
    if (pb_interruption())
        pb_pass_over(a, "skipped", "the audit was interrupted");
    else if (a->broken)
        pb_pass_over(a, "skipped", "the subject broke the protocol");
}

static void skip_unless_due(pb_audit *a, const pb_audit_check *check)
{
    const pb_audit_settings *asked = &a->asked;
    const char *violated = check->rests_on ? pb_check_so_far(a, check->rests_on, "violated") : NULL;
    const bool has_a_model = strstr("loss train online", check->op);
    if (a->hello && !pb_subject_lists(a, "ops", check->op))
        pb_pass_over(a, "skipped", "the subject does not list `%s`", check->op);
    else if (asked->only && !is_among(asked->only, check->id))
        pb_pass_over(a, "skipped", "--only does not name it");
    else if (is_among(asked->skip, check->id))
        pb_pass_over(a, "skipped", "--skip names it");
    else if (asked->failures && !a->replayed)
        pb_pass_over(a, "skipped", "it did not fail in the result that is replayed");
    else if (asked->fail_fast && !is_green(a))
        pb_pass_over(a, "skipped", "an earlier check failed, under --fail-fast");
    else if (violated)
        pb_pass_over(a, "skipped", "it rests on %s, which is violated", violated);
    skip_if_cut_short(a);
    if (a->undeclared)
        pb_pass_over(a, "skipped", "the declaration could not be read");
    else if (has_a_model && a->problems == 0)
        pb_pass_over(a, "skipped", "the subject lists no task and loss that pairbound knows");
}

static void hold_to_expectation(pb_audit *a)
{
    if (!is_among(a->asked.expected, pb_check_in_hand(a)))
        return;
    pb_json_put(a->check, "expected", json_string("violated"));
    if (pb_json_is(a->check, "verdict", "violated")) {
        pb_json_put(a->check, "ok", json_true());
        pb_reword(a, "as expected: %s", pb_json_get_text(a->check, "message"));
    } else if (pb_json_is(a->check, "verdict", "holds")) {
        pb_json_put(a->check, "ok", json_false());
        pb_reword(a, "it was expected to be violated, but holds: take it out of --expect");
    }
}

static void run_check(pb_audit *a, const pb_audit_check *check)
{
    pb_begin_check(a, check->id, check->shows ? check->shows : pb_claim_named(check->id)->title);
    skip_unless_due(a, check);
    if (pb_is_open(a))
        check->run(a);
    skip_if_cut_short(a);
    if (check->run == pb_check_theorem && pb_subject_lists(a, "ops", "train") && a->problems > 0)
        pb_list_theorem(a);
    hold_to_expectation(a);
}

json_t *pb_run_audit(pb_audit *a)
{
    a->checks = json_array();
    a->theory = json_array();
    pb_audit_hello(a);
    skip_if_cut_short(a);
    const bool lists_nothing = a->hello && json_array_size(json_object_get(a->hello, "ops")) == 0;
    for (size_t k = 0; pb_audit_check_at(k) && !lists_nothing; k++)
        run_check(a, pb_audit_check_at(k));
    for (const pb_claim *const *claim = a->asked.claims; *claim; claim++)
        run_check(a,
                  &(pb_audit_check){(*claim)->id, "train", NULL, pb_check_claim, (*claim)->title});
    time_check(a);
    const bool tried = a->requests > 1 || a->asked.failures,
               ok = tried && is_green(a) && !a->broken && !pb_interruption();
    json_t *result = json_pack("{sb so so so sb sb so so}", "ok", ok, "subject",
                               pb_json_text(pb_json_get_text(a->hello, "name")), "variant",
                               pb_variant_json(&a->declared), "requests",
                               pb_json_count(a->requests), "broken", a->broken, "interrupted",
                               pb_interruption() != 0, "checks", a->checks, "theory", a->theory);
    pb_claim_file_clear(&a->margins);
    json_decref(a->hello);
    json_decref(a->request);
    json_decref(a->reply);
    return result;
}
