/* The requests of the protocol, and the shapes of their replies. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/audit/audit.h"
#include "property_tests/cases/memory.h"

#define STEPS_IN_TIME 500 /* a run has the time limit anew for so many steps */

size_t pb_draw_seed(pb_source *source)
{
    return pb_pick(source, (size_t)1 << 31);
}

size_t pb_next_seed(pb_audit *a)
{
    return a->seeds++ == 0 && a->replayed
               ? pb_json_get_count(json_object_get(a->replayed, "request"), "seed")
               : pb_draw_seed(&a->source);
}

/* ---- one exchange ---- */

/* JSON has no NaN and no infinity, but Python and C print them. They are wrong numbers rather than
 * a broken reply, so each is put in a string. */
static void quote_wrong_numbers(FILE *text, const char *reply)
{
    bool quoted = false;
    for (const char *p = reply; *p;) {
        char *end = NULL;
        const double x = quoted || isspace((unsigned char)*p) ? 0 : strtod(p, &end);
        const size_t length = end > p ? (size_t)(end - p) : 1 + (size_t)(*p == '\\' && p[1]);
        if (isfinite(x))
            fwrite(p, 1, length, text);
        else
            fputs(isnan(x) ? "\"nan\"" : x > 0 ? "\"inf\"" : "\"-inf\"", text);
        quoted ^= *p == '"';
        p += length;
    }
}

static json_t *parse(const char *reply, json_error_t *fault)
{
    pb_text text;
    json_t *value = json_loads(reply, JSON_DECODE_INT_AS_REAL, fault);
    if (value)
        return value;
    FILE *stream = pb_text_stream(&text);
    quote_wrong_numbers(stream, reply);
    fclose(stream);
    value = json_loads(text.bytes, JSON_DECODE_INT_AS_REAL, fault);
    free(text.bytes);
    return value;
}

static bool is_wrong_number(const json_t *x)
{
    const char *word = json_is_string(x) ? json_string_value(x) : "";
    return strcmp(word, "nan") == 0 || strcmp(word + (*word == '-'), "inf") == 0;
}

double pb_number_of_reply(const json_t *x)
{
    return json_is_number(x)    ? json_number_value(x)
           : is_wrong_number(x) ? strtod(json_string_value(x), NULL)
                                : NAN;
}

static void send_request(pb_audit *a, const char *line)
{
    pb_text text = {0};
    pb_error error;
    if (!line) {
        FILE *stream = pb_text_stream(&text);
        pb_json_write_line(stream, a->request);
        fputc('\n', stream);
        fclose(stream);
    }
    const double steps = (double)json_array_size(json_object_get(a->request, "eta"));
    a->channel->seconds =
        a->hello ? a->asked.seconds * fmax(ceil(steps / STEPS_IN_TIME), 1) : a->asked.hello_seconds;
    a->channel->advice = a->hello ? "If it is only slow, raise --timeout"
                                  : "Does it end each reply with a newline, and flush it? If it is "
                                    "only slow to start, raise --hello-timeout";
    if (pb_channel_ask(a->channel, line ? line : text.bytes, &error) != PB_OK)
        pb_break_off(a, "%s", error.message);
    free(text.bytes);
}

/* A subject that could not keep its imports from printing says so at the start of its hello. */
static json_t *read_reply(pb_audit *a, json_error_t *fault)
{
    json_t *reply = parse(a->channel->reply, fault);
    if (a->hello || json_is_object(reply))
        return reply;
    a->channel->seconds = a->asked.seconds;
    if (!pb_channel_skip_to(a->channel, "{\"preamble\": true,", "\"protocol\""))
        return reply;
    json_decref(reply);
    return parse(a->channel->reply, fault);
}

bool pb_ask(pb_audit *a, json_t *request, const char *line)
{
    if (!pb_is_open(a)) {
        json_decref(request);
        return false;
    }
    json_error_t fault = {0};
    json_decref(a->request), json_decref(a->reply);
    a->request = request;
    a->requests++;
    send_request(a, line);
    a->reply = pb_is_open(a) ? read_reply(a, &fault) : NULL;
    if (!json_is_object(a->reply))
        pb_break_off(a,
                     "the reply is not one JSON object on one line (%s). Only replies may go to "
                     "standard output",
                     a->reply ? "it is a list" : fault.text);
    else if (json_object_get(a->reply, "error") &&
             !json_is_null(json_object_get(a->reply, "error")))
        pb_break_off(a, "the subject replied with an error: %.300s",
                     pb_json_get_text(a->reply, "error"));
    return pb_is_open(a);
}

bool pb_is_repeatable(pb_audit *a, const char *key)
{
    json_t *first = json_incref(json_object_get(a->reply, key));
    const bool differs = pb_ask(a, json_incref(a->request), NULL) &&
                         !json_equal(first, json_object_get(a->reply, key));
    json_decref(first);
    return !differs;
}

/* ---- shapes ---- */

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
    return json_is_number(x) || is_wrong_number(x);
}

bool pb_is_whole_or_wrong(const json_t *x)
{
    return is_number(x) && json_number_value(x) == floor(json_number_value(x));
}

bool pb_has_table(pb_audit *a, const char *key, size_t count, size_t each)
{
    size_t k;
    const json_t *table = json_object_get(a->reply, key), *row;
    bool legal = json_array_size(table) == count;
    json_array_foreach (table, k, row)
        legal = legal && (each == 0 || json_array_size(row) == each) &&
                is_list(row, pb_is_whole_or_wrong);
    if (!legal)
        pb_break_off(
            a, "the reply has the wrong shape: \"%s\" must be a list of %zu %s of whole numbers",
            key, count, each == 2 ? "pairs" : "lists");
    return pb_is_open(a);
}

static bool read_vector(pb_audit *a, double *to, const char *key, size_t length)
{
    const json_t *list = json_object_get(a->reply, key);
    if (json_array_size(list) != length || !is_list(list, is_number))
        pb_break_off(a, "the reply has the wrong shape: \"%s\" must be a list of %zu number%s", key,
                     length, length == 1 ? "" : "s");
    for (size_t k = 0; k < length; k++)
        to[k] = pb_number_of_reply(json_array_get(list, k));
    return pb_is_open(a);
}

/* ---- requests ---- */

bool pb_ask_hello(pb_audit *a)
{
    static const char *const lists[] = {"ops", "tasks", "losses", "policies"};
    if (!pb_ask(a, json_pack("{ss}", "op", "hello"), NULL))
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
    if (!pb_ask(a, request, NULL))
        return false;
    *value_then_gradient = pb_number_of_reply(json_object_get(a->reply, "value"));
    if (!is_number(json_object_get(a->reply, "value")))
        pb_break_off(a, "the reply has the wrong shape: \"value\" must be a number");
    return read_vector(a, value_then_gradient + 1, "gradient", pb_dimension(model));
}

json_t *pb_run_request(const char *op, const pb_model *model, const pb_sample *S, const double *eta,
                       size_t steps)
{
    json_t *request = request_for(op, model);
    for (size_t i = 0; i < S->n; i++) {
        pb_json_append(request, "x", dense(&S->z[i], S->d));
        pb_json_append(request, "y", label(S->z[i].y));
    }
    pb_json_put(request, "eta", pb_json_numbers(eta, steps));
    return request;
}

bool pb_read_run(pb_audit *a, double *w, double *average, size_t dimension)
{
    const json_t *given = json_object_get(a->reply, "average");
    const bool has_average = given && !json_is_null(given);
    a->gives_average |= has_average && pb_json_is(a->request, "op", "train");
    for (size_t k = 0; average && k < dimension; k++)
        average[k] = NAN;
    return read_vector(a, w, "w", dimension) &&
           (!average || !has_average || read_vector(a, average, "average", dimension));
}

const pb_model *pb_replayed_problem(pb_audit *a, const json_t *request)
{
    for (const pb_model *model = a->problem; model < a->problem + a->problems; model++)
        if (pb_json_is(request, "task", model->task->name) &&
            pb_json_is(request, "loss", model->g->name))
            return model;
    pb_reject(a, "the request to replay is about a task or a loss that the subject does not list");
    return NULL;
}
