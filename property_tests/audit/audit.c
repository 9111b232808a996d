#include "property_tests/audit/audit.h"

#include <omp.h>
#include <stdarg.h>
#include <string.h>

enum {
    LONGEST_REPLY_SHOWN = 400
};

bool pb_is_open(const pb_audit *a)
{
    return !a->broken && pb_json_is(a->check, "verdict", "holds");
}

static void time_check(pb_audit *a)
{
    const double now = omp_get_wtime();
    if (a->check)
        pb_json_put(a->times, pb_json_get_text(a->check, "id"), json_real(now - a->began));
    a->began = now;
}

bool pb_begin_check(pb_audit *a, const char *id, const char *message)
{
    if (a->broken || (a->accused && a->fail_fast))
        return false;
    time_check(a);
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

void pb_reject(pb_audit *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    end_check(a, "inapplicable", format, arguments);
    va_end(arguments);
    a->rejected = true;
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

static const struct {
    const char *op;
    void (*audit)(pb_audit *a);
    bool needs_problems;
} parts[] = {{"loss", pb_audit_losses, true},
             {"pairs", pb_audit_pairs, false},
             {"train", pb_audit_training, true},
             {"buffer", pb_audit_buffers, false}};

json_t *pb_run_audit(pb_audit *a)
{
    a->checks = json_array();
    pb_audit_hello(a);
    const size_t before = a->requests;
    for (size_t k = 0; k < PB_LENGTH(parts); k++)
        if (pb_subject_lists(a, "ops", parts[k].op) &&
            (a->problems > 0 || !parts[k].needs_problems))
            parts[k].audit(a);
    time_check(a);
    const bool ok = a->requests > before && !a->accused && !a->broken && !a->rejected;
    json_t *result = json_pack("{sb so so so}", "ok", ok, "subject",
                               pb_json_text(pb_json_get_text(a->hello, "name")), "requests",
                               pb_json_count(a->requests), "checks", a->checks);
    json_decref(a->hello);
    json_decref(a->request);
    json_decref(a->reply);
    return result;
}
