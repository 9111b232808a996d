#include "property_tests/audit/audit.h"

#include <stdarg.h>
#include <string.h>

#include "theorems/reference/definition.h"

enum {
    LONGEST_REPLY_SHOWN = 400
};

bool pb_is_open(const pb_audit *a)
{
    return !a->broken && pb_json_is(a->check, "verdict", "holds");
}

bool pb_begin_check(pb_audit *a, const char *id, const char *message)
{
    if (a->broken || (a->accused && a->fail_fast))
        return false;
    a->check = json_pack("{so ss sb so}", "id", pb_json_text(id), "verdict", "holds", "ok", true,
                         "message", pb_json_text(message));
    a->source = pb_source_sampling(pb_subkey(a->seed, id, 0), 0);
    json_array_append_new(a->checks, a->check);
    return true;
}

static void end_check(pb_audit *a, const char *verdict, const char *format, va_list arguments)
{
    char message[2048], reply[LONGEST_REPLY_SHOWN + 4];
    const bool long_reply = strlen(a->channel->reply) > LONGEST_REPLY_SHOWN;
    vsnprintf(message, sizeof message, format, arguments);
    snprintf(reply, sizeof reply, "%.*s%s", LONGEST_REPLY_SHOWN, a->channel->reply,
             long_reply ? "..." : "");
    json_object_update_new(a->check, json_pack("{ss sb so sO so}", "verdict", verdict, "ok", false,
                                               "message", pb_json_text(message), "request",
                                               a->request, "reply", pb_json_text(reply)));
}

void pb_accuse(pb_audit *a, const char *format, ...)
{
    if (!pb_is_open(a))
        return;
    va_list arguments;
    va_start(arguments, format);
    end_check(a, "violated", format, arguments);
    va_end(arguments);
    a->accused = true;
}

void pb_break_off(pb_audit *a, const char *format, ...)
{
    if (pb_is_open(a)) {
        va_list arguments;
        va_start(arguments, format);
        end_check(a, "error", format, arguments);
        va_end(arguments);
        pb_json_put(a->check, "stderr", pb_json_text(a->channel->last_words));
    }
    a->broken = true;
}

void pb_pass_over(pb_audit *a, const char *reason)
{
    if (pb_is_open(a))
        json_object_update_new(a->check, json_pack("{ss so}", "verdict", "inapplicable", "message",
                                                   pb_json_text(reason)));
}

bool pb_subject_lists(const pb_audit *a, const char *key, const char *word)
{
    size_t k;
    const json_t *item;
    json_array_foreach (json_object_get(a->hello, key), k, item)
        if (json_is_string(item) && strcmp(json_string_value(item), word) == 0)
            return true;
    return false;
}

static void find_problems(pb_audit *a)
{
    for (size_t task = 0; pb_task_at(task); task++)
        for (size_t loss = 0; pb_surrogate_at(loss) && a->problems < PB_MOST_PROBLEMS; loss++) {
            const pb_model model = {pb_task_at(task), pb_surrogate_at(loss), .d = 1};
            if (pb_subject_lists(a, "tasks", model.task->name) &&
                pb_subject_lists(a, "losses", model.g->name) && pb_is_defined(&model))
                a->problem[a->problems++] = model;
        }
}

static const struct {
    const char *op;
    void (*audit)(pb_audit *a);
    bool needs_problems;
} parts[] = {{"loss", pb_audit_losses, true},
             {"pairs", pb_audit_pairs, false},
             {"train", pb_audit_training, true},
             {"buffer", pb_audit_buffers, false}};

static bool is_known(const char *key, const char *word)
{
    bool known = strcmp(key, "tasks") == 0    ? pb_task_named(word) != NULL
                 : strcmp(key, "losses") == 0 ? pb_surrogate_named(word) != NULL
                                              : strcmp(word, "hello") == 0;
    for (size_t k = 0; k < PB_LENGTH(parts); k++)
        known = known || (strcmp(key, "ops") == 0 && strcmp(parts[k].op, word) == 0);
    return known;
}

/* Nothing that the subject lists is passed over in silence. */
static void note_unknown(pb_audit *a, const char *key)
{
    size_t k;
    const json_t *item;
    json_array_foreach (json_object_get(a->hello, key), k, item) {
        pb_error note;
        pb_fail(&note, PB_OK, "'%.100s' in \"%s\" is unknown to pairbound, and was not tried",
                json_string_value(item), key);
        if (!is_known(key, json_string_value(item)) && pb_begin_check(a, "hello.unknown", ""))
            pb_pass_over(a, note.message);
    }
}

json_t *pb_run_audit(pb_audit *a)
{
    a->checks = json_array();
    pb_begin_check(a, "hello", "the subject speaks protocol 1");
    if (pb_ask_hello(a)) {
        a->single = pb_json_is(a->hello, "precision", "single");
        a->tolerance = a->single ? 1e-4 : 1e-9;
        find_problems(a);
        note_unknown(a, "ops"), note_unknown(a, "tasks"), note_unknown(a, "losses");
    }
    for (size_t k = 0; k < PB_LENGTH(parts); k++) {
        if (!pb_subject_lists(a, "ops", parts[k].op))
            continue;
        if (a->problems > 0 || !parts[k].needs_problems)
            parts[k].audit(a);
        else if (pb_begin_check(a, parts[k].op, ""))
            pb_pass_over(a, "hello lists no task and loss that pairbound knows");
    }
    json_t *result = json_pack("{sb so so so}", "ok", !a->accused && !a->broken, "subject",
                               pb_json_text(pb_json_get_text(a->hello, "name")), "requests",
                               pb_json_count(a->requests), "checks", a->checks);
    json_decref(a->hello);
    json_decref(a->request);
    json_decref(a->reply);
    return result;
}
