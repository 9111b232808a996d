#include "property_tests/audit/variant.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

const char *const pb_sampling_names[] = {"uniform", "with-diagonal", "stratified", "epochs",
                                         "previous"};

const pb_variant pb_plain_sgd = {.batch = 1, .margin = 1, .radius = INFINITY};

static const struct number {
    const char *key, *legal;
    size_t offset;
    double least, most;
} numbers[] = {
    {"margin", "a number from 1e-6 to 1e6", offsetof(pb_variant, margin), 1e-6, 1e6},
    {"batch", "a whole number from 1 to 4096", offsetof(pb_variant, batch), 1, PB_MOST_BATCH},
    {"ridge", "a number from 0 to 1e9", offsetof(pb_variant, ridge), 0, 1e9},
    {"momentum", "a number from 0 to below 1", offsetof(pb_variant, momentum), 0, 1 - 1e-9},
    {"radius", "a number from 1e-9 up", offsetof(pb_variant, radius), 1e-9, INFINITY}};

static double number_in(const pb_variant *variant, const struct number *number)
{
    return *(const double *)((const char *)variant + number->offset);
}

bool pb_has_binary_labels(const pb_variant *variant)
{
    return variant->binary || variant->sampling == PB_STRATIFIED;
}

bool pb_has_margin(const pb_surrogate *g)
{
    return strcmp(g->name, "hinge") == 0 || strcmp(g->name, "squared") == 0 ||
           strcmp(g->name, "squared-hinge") == 0;
}

/* ---- steps ---- */

typedef struct {
    pb_reading *reading;
    const char *text;
    pb_scope scope;
    const pb_formula *formula;
} parsing;

static void parse(void *context)
{
    parsing *p = context;
    const char *text = pb_keep_text(p->reading, "%s", p->text);
    p->formula = pb_formula_of(p->reading, pb_formula_syntax(p->reading, text), &p->scope);
}

pb_status pb_steps_formula(const pb_formula **formula, pb_reading *reading,
                           const pb_variant *variant, pb_error *error)
{
    parsing p = {reading, variant->steps, {{"eta", "t", "T", "n", "c"}, variant->c != 0 ? 5 : 4}};
    const pb_status status = *p.text ? pb_reading_try(reading, parse, &p, error) : PB_OK;
    if (status == PB_BAD_INPUT)
        pb_list_names(error, &p.scope);
    *formula = p.formula;
    return status == PB_OK ? PB_OK : pb_fail_within(error, status, "\"steps\"");
}

double pb_step_by(const pb_formula *formula, pb_step_terms x)
{
    return formula ? pb_formula_value(formula, (const double[]){x.eta, x.t, x.T, x.n, x.c}) : x.eta;
}

/* ---- reading and writing ---- */

static pb_status read_steps(pb_variant *variant, const json_t *value, pb_error *error)
{
    pb_reading reading = {0};
    const pb_formula *formula = NULL;
    if (json_is_number(value))
        snprintf(variant->steps, sizeof variant->steps, "%.15g", json_number_value(value));
    else if (json_string_length(value) > 0 && json_string_length(value) <= 200)
        snprintf(variant->steps, sizeof variant->steps, "%s", json_string_value(value));
    else
        return pb_fail(error, PB_BAD_INPUT,
                       "\"steps\" must be a formula of at most 200 characters");
    pb_status status = pb_steps_formula(&formula, &reading, variant, error);
    const double first =
        status == PB_OK ? pb_step_by(formula, (pb_step_terms){0.5, 1, 100, 10}) : 0;
    if (!(first >= 0 && first < INFINITY))
        status = pb_fail(error, PB_BAD_INPUT,
                         "\"steps\" gives %g for the first step, which has t = 1", first);
    pb_reading_clear(&reading);
    return status;
}

static pb_status read_sampling(pb_variant *variant, const char *word, pb_error *error)
{
    pb_fail(error, PB_BAD_INPUT, "\"sampling\" must be one of:");
    for (variant->sampling = 0; variant->sampling < PB_SAMPLINGS; variant->sampling++) {
        if (strcmp(word, pb_sampling_names[variant->sampling]) == 0)
            return PB_OK;
        pb_error_list(error, pb_sampling_names[variant->sampling]);
    }
    return PB_BAD_INPUT;
}

static pb_status read_key(pb_variant *variant, const json_t *declared, const char *key,
                          pb_error *error)
{
    if (strcmp(key, "steps") == 0)
        return read_steps(variant, json_object_get(declared, key), error);
    if (strcmp(key, "sampling") == 0)
        return read_sampling(variant, pb_json_get_text(declared, key), error);
    if (strcmp(key, "last_batch") == 0) {
        variant->short_last =
            pb_json_is(declared, key, "short") && pb_json_is(declared, "sampling", "epochs");
        return variant->short_last
                   ? PB_OK
                   : pb_fail(error, PB_BAD_INPUT,
                             "\"last_batch\" must be \"short\", with the sampling \"epochs\"");
    }
    if (strcmp(key, "labels") == 0) {
        variant->binary = pb_json_is(declared, key, "binary");
        return variant->binary ? PB_OK
                               : pb_fail(error, PB_BAD_INPUT, "\"labels\" must be \"binary\"");
    }
    pb_fail(error, PB_BAD_INPUT,
            "\"%.100s\" is unknown. For other algorithms there is --as. The keys:", key);
    pb_error_list(error, "labels, steps, sampling, last_batch");
    for (const struct number *n = numbers; n < numbers + PB_LENGTH(numbers); n++) {
        const double x = pb_json_get_number(declared, key);
        pb_error_list(error, n->key);
        if (strcmp(key, n->key) != 0)
            continue;
        *(double *)((char *)variant + n->offset) = x;
        return x >= n->least && x <= n->most && variant->batch == floor(variant->batch)
                   ? PB_OK
                   : pb_fail(error, PB_BAD_INPUT, "\"%s\" must be %s", key, n->legal);
    }
    return PB_BAD_INPUT;
}

pb_status pb_variant_read(pb_variant *variant, const json_t *declared, pb_error *error)
{
    const char *key;
    json_t *value;
    *variant = pb_plain_sgd;
    if (declared && !json_is_null(declared) && !json_is_object(declared))
        return pb_fail(error, PB_BAD_INPUT,
                       "\"variant\" must be an object, such as {\"batch\": 4}");
    json_object_foreach ((json_t *)declared, key, value)
        if (!json_is_null(value) && read_key(variant, declared, key, error) != PB_OK) {
            *variant = pb_plain_sgd;
            return pb_fail_within(error, PB_BAD_INPUT, "in \"variant\"");
        }
    return PB_OK;
}

json_t *pb_variant_json(const pb_variant *variant)
{
    json_t *declared = json_object();
    pb_json_put_if_given(declared, "labels", variant->binary ? "binary" : NULL);
    for (const struct number *n = numbers; n < numbers + PB_LENGTH(numbers); n++) {
        const double x = number_in(variant, n);
        if (x != number_in(&pb_plain_sgd, n))
            pb_json_put(declared, n->key,
                        x == floor(x) && x < 1e9 ? pb_json_count((size_t)x) : pb_json_number(x));
    }
    pb_json_put_if_given(declared, "steps", *variant->steps ? variant->steps : NULL);
    pb_json_put_if_given(declared, "sampling",
                         variant->sampling ? pb_sampling_names[variant->sampling] : NULL);
    pb_json_put_if_given(declared, "last_batch", variant->short_last ? "short" : NULL);
    return declared;
}
