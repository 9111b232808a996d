/* The requests of the protocol, and the shapes of their replies. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/audit/audit.h"
#include "property_tests/cases/memory.h"

size_t pb_draw_seed(pb_source *source)
{
    return pb_pick(source, (size_t)1 << 31);
}

/* JSON has no infinity, but Python and C print one. It is a wrong number rather than a broken
 * reply, so it becomes the largest number that fits in its place. */
static json_t *parse(const char *reply, json_error_t *fault)
{
    char *text = pb_require_memory(strdup(reply));
    bool quoted = false;
    for (char *p = text; *p; p += 1 + (*p == '\\' && p[1])) {
        quoted ^= *p == '"';
        if (!quoted && strncmp(p, "Infinity", 8) == 0)
            memcpy(p, (const char[]){'1', '.', '7', '9', 'e', '3', '0', '8'}, 8);
        else if (!quoted && strncasecmp(p, "inf", 3) == 0)
            memcpy(p, (const char[]){'9', 'e', '9'}, 3);
    }
    json_t *value = json_loads(text, JSON_DECODE_INT_AS_REAL, fault);
    free(text);
    return value;
}

/* Takes over the request. */
static bool ask(pb_audit *a, json_t *request)
{
    if (!pb_is_open(a)) {
        json_decref(request);
        return false;
    }
    pb_text line;
    pb_error error;
    json_error_t fault = {0};
    FILE *text = pb_text_stream(&line);
    json_decref(a->request), json_decref(a->reply);
    a->request = request, a->reply = NULL;
    a->requests++;
    pb_json_write_line(text, request);
    fputc('\n', text);
    fclose(text);
    if (pb_channel_ask(a->channel, line.bytes, &error) != PB_OK)
        pb_break_off(a, "%s", error.message);
    free(line.bytes);
    a->reply = a->broken ? NULL : parse(a->channel->reply, &fault);
    if (!a->reply && a->channel->reply[0] == '{' && strcasestr(a->channel->reply, "nan"))
        pb_break_off(a, "the reply holds NaN");
    else if (!json_is_object(a->reply))
        pb_break_off(a,
                     "the reply is not one JSON object on one line (%s). Only replies may go to "
                     "standard output",
                     a->reply ? "it is a list" : fault.text);
    else if (json_object_get(a->reply, "error") &&
             !json_is_null(json_object_get(a->reply, "error")))
        pb_break_off(a, "the subject replied with an error: %.300s",
                     pb_json_get_text(a->reply, "error"));
    return !a->broken;
}

static bool is_list(const json_t *list, bool (*is_item)(const json_t *))
{
    size_t k;
    const json_t *item;
    json_array_foreach (list, k, item)
        if (!is_item(item))
            return false;
    return json_is_array(list);
}

static bool is_number(const json_t *x)
{
    return json_is_number(x);
}

static bool is_whole(const json_t *x)
{
    return json_is_number(x) && json_number_value(x) == floor(json_number_value(x));
}

static bool is_pair(const json_t *x)
{
    return json_array_size(x) == 2 && is_list(x, is_whole);
}

static bool read_vector(pb_audit *a, double *to, const char *key, size_t length)
{
    const json_t *list = json_object_get(a->reply, key);
    if (json_array_size(list) != length || !is_list(list, is_number))
        pb_break_off(a, "the reply has the wrong shape: \"%s\" must be a list of %zu number%s", key,
                     length, length == 1 ? "" : "s");
    for (size_t k = 0; k < length; k++)
        to[k] = pb_json_get_at(a->reply, key, k);
    return !a->broken;
}

bool pb_ask_hello(pb_audit *a)
{
    static const char *const lists[] = {"ops", "tasks", "losses", "policies"};
    if (!ask(a, json_pack("{ss}", "op", "hello")))
        return false;
    if (pb_json_get_number(a->reply, "protocol") != 1)
        pb_break_off(a, "the reply to hello must hold \"protocol\": 1");
    for (size_t k = 0; k < PB_LENGTH(lists); k++)
        if (json_object_get(a->reply, lists[k]) && !pb_json_has_texts(a->reply, lists[k]))
            pb_break_off(a, "the reply has the wrong shape: \"%s\" must be a list of words",
                         lists[k]);
    a->hello = a->broken ? NULL : json_incref(a->reply);
    return !a->broken;
}

static json_t *label(double y)
{
    return y == floor(y) ? json_integer((json_int_t)y) : pb_json_number(y);
}

static json_t *dense(const pb_point *z, size_t d)
{
    json_t *x = json_array();
    for (size_t k = 0, next = 0; k < d; k++)
        json_array_append_new(
            x,
            pb_json_number(next < z->count && pb_coordinate(z, next) == k ? z->value[next++] : 0));
    return x;
}

static json_t *request_for(const char *op, const pb_model *model)
{
    return json_pack("{ss ss ss}", "op", op, "task", model->task->name, "loss", model->g->name);
}

bool pb_ask_loss(pb_audit *a, double *value_then_gradient, const pb_model *model, const double *w,
                 const pb_point z[2])
{
    json_t *request = request_for("loss", model);
    json_object_update_new(request, json_pack("{so so so so so}", "w",
                                              pb_json_numbers(w, pb_dimension(model)), "x",
                                              dense(&z[0], model->d), "y", label(z[0].y), "x2",
                                              dense(&z[1], model->d), "y2", label(z[1].y)));
    if (!ask(a, request))
        return false;
    *value_then_gradient = pb_json_get_number(a->reply, "value");
    if (isnan(*value_then_gradient))
        pb_break_off(a, "the reply has the wrong shape: \"value\" must be a number");
    return read_vector(a, value_then_gradient + 1, "gradient", pb_dimension(model));
}

bool pb_ask_train(pb_audit *a, double *result, const pb_sgd *sgd, size_t seed)
{
    const size_t dimension = pb_dimension(&sgd->model);
    json_t *request = request_for("train", &sgd->model);
    for (size_t i = 0; i < sgd->S.n; i++) {
        pb_json_append(request, "x", dense(&sgd->S.z[i], sgd->S.d));
        pb_json_append(request, "y", label(sgd->S.z[i].y));
    }
    for (size_t t = 1; t <= sgd->updates; t++)
        pb_json_append(request, "eta", pb_json_number(pb_step_size(&sgd->schedule, t)));
    pb_json_put(request, "seed", pb_json_count(seed));
    for (size_t k = 0; k < 2 * dimension; k++)
        result[k] = NAN;
    if (!ask(a, request) || !read_vector(a, result, "w", dimension))
        return false;
    const json_t *average = json_object_get(a->reply, "average");
    if (!average || json_is_null(average))
        return true;
    a->gives_average = true;
    return read_vector(a, result + dimension, "average", dimension);
}

bool pb_ask_pairs(pb_audit *a, size_t n, size_t count)
{
    if (!ask(a, json_pack("{ss so so so}", "op", "pairs", "n", pb_json_count(n), "count",
                          pb_json_count(count), "seed", pb_json_count(pb_draw_seed(&a->source)))))
        return false;
    const json_t *pairs = json_object_get(a->reply, "pairs");
    if (json_array_size(pairs) != count || !is_list(pairs, is_pair))
        pb_break_off(
            a,
            "the reply has the wrong shape: \"pairs\" must be a list of %zu pairs of whole numbers",
            count);
    return !a->broken;
}

bool pb_ask_buffer(pb_audit *a, const char *policy, size_t size, size_t offered)
{
    if (!ask(a, json_pack("{ss ss so so so}", "op", "buffer", "policy", policy, "size",
                          pb_json_count(size), "offered", pb_json_count(offered), "seed",
                          pb_json_count(pb_draw_seed(&a->source)))))
        return false;
    size_t k;
    const json_t *slots = json_object_get(a->reply, "slots"), *slot;
    bool legal = json_is_array(slots);
    json_array_foreach (slots, k, slot)
        legal = legal && (is_whole(slot) || json_is_null(slot));
    if (!legal)
        pb_break_off(a, "the reply has the wrong shape: \"slots\" must be a list of whole numbers");
    return !a->broken;
}
