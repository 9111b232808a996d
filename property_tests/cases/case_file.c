#include "property_tests/cases/case_file.h"

#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/loan.h"
#include "property_tests/cases/row_numbers.h"
#include "property_tests/cases/worst_case.h"
#include "theorems/catalogue/built_in.h"
#include "theorems/language/run/measure.h"
#include "theorems/language/run/surrogate.h"
#include "theorems/losses.h"
#include "theorems/registry.h"

/* ---- writing ---- */

static json_t *point_to_json(const pb_entry *points, size_t i, bool with_prob)
{
    json_t *point = json_object();
    pb_json_put(point, "x", pb_json_numbers(pb_entry_row(points, i), pb_entry_features(points)));
    pb_json_put(point, "y", pb_json_number(*pb_entry_label(points, i)));
    if (with_prob)
        pb_json_put(point, "prob", pb_json_number(*pb_entry_prob(points, i)));
    return point;
}

static json_t *entry_to_json(const pb_entry *entry, const pb_field *field)
{
    if (pb_is_word(field))
        return pb_json_text(entry->word);
    if (field->type == PB_COUNT)
        return pb_json_count((size_t)entry->value[0]);
    if (!pb_is_points(field))
        return pb_is_number(field) && entry->rows == 1 ? pb_json_number(entry->value[0])
                                                       : pb_json_numbers(entry->value, entry->rows);
    if (pb_entry_lender(entry))
        return pb_rows_to_json(entry);
    if (field->type == PB_POINT)
        return point_to_json(entry, 0, false);
    json_t *points = json_array();
    for (size_t i = 0; i < entry->rows; i++)
        json_array_append_new(points, point_to_json(entry, i, field->type == PB_POPULATION));
    return points;
}

json_t *pb_case_to_json(const pb_case *c, const pb_field *fields)
{
    json_t *object = json_object();
    for (const pb_field *field = fields; field->name; field++)
        if (pb_case_find(c, field->name))
            pb_json_put(object, field->name, entry_to_json(pb_case_find(c, field->name), field));
    return object;
}

void pb_put_texts(json_t *document, const pb_claim *claim, const pb_case *c)
{
    const pb_text_claim *text = pb_is_built_in(claim) ? NULL : pb_text_of(claim->measure);
    const pb_surrogate *g = pb_loss_named(pb_case_word(c, "loss"));
    const pb_script *of_loss =
        pb_is_added_loss(g) ? pb_text_of_surrogate(g)->syntax->place.text : NULL;
    if (of_loss && !(text && text->script == of_loss))
        pb_json_put(document, "loss_text", pb_json_text(of_loss->bytes));
    if (text)
        pb_json_put(document, "text", pb_json_text(text->script->bytes));
}

/* ---- reading ---- */

static bool read_numbers(double *to, const json_t *array)
{
    for (size_t k = 0; k < json_array_size(array); k++) {
        if (!json_is_number(json_array_get(array, k)))
            return false;
        to[k] = json_number_value(json_array_get(array, k));
    }
    return json_is_array(array);
}

static bool is_point(const json_t *point, size_t d, bool with_prob)
{
    return json_array_size(json_object_get(point, "x")) == d &&
           json_is_number(json_object_get(point, "y")) &&
           (!with_prob || json_is_number(json_object_get(point, "prob"))) &&
           json_object_size(point) == (with_prob ? 3 : 2);
}

static pb_status read_points(pb_case *c, const pb_field *field, const json_t *value,
                             pb_error *error)
{
    const bool one = field->type == PB_POINT, with_prob = field->type == PB_POPULATION;
    const size_t rows = one ? 1 : json_array_size(value);
    if (rows == 0)
        return pb_fail(error, PB_BAD_INPUT, "must be a list of points");
    const size_t d = json_array_size(json_object_get(one ? value : json_array_get(value, 0), "x"));
    for (size_t i = 0; i < rows; i++) {
        const json_t *point = one ? value : json_array_get(value, i);
        const pb_entry *points =
            is_point(point, d, with_prob) ? pb_case_shape(c, field->name, i + 1, d + 2) : NULL;
        if (c->failed)
            return pb_out_of_memory(error);
        if (!points || !read_numbers(pb_entry_row(points, i), json_object_get(point, "x")))
            return pb_fail(error, PB_BAD_INPUT,
                           "point %zu must be {\"x\": [%zu numbers], \"y\": a number%s}", i, d,
                           with_prob ? ", \"prob\": a number" : "");
        *pb_entry_label(points, i) = pb_json_get_number(point, "y");
        *pb_entry_prob(points, i) = with_prob ? pb_json_get_number(point, "prob") : 0;
    }
    return PB_OK;
}

static pb_status read_field(pb_case *c, const pb_field *field, const json_t *value, pb_error *error)
{
    if (pb_is_points(field))
        return read_points(c, field, value, error);
    if (pb_is_word(field)) {
        if (!json_is_string(value))
            return pb_fail(error, PB_BAD_INPUT, "must be a word in quotes");
        pb_case_set_word(c, field->name, json_string_value(value));
        return PB_OK;
    }
    if (json_is_number(value)) {
        pb_case_set(c, field->name, json_number_value(value));
        return PB_OK;
    }
    if (field->type == PB_COUNT || field->type == PB_REAL)
        return pb_fail(error, PB_BAD_INPUT, "must be a number");
    const pb_entry *vector = pb_case_shape(c, field->name, json_array_size(value), 1);
    if (!vector)
        return pb_out_of_memory(error);
    return read_numbers(vector->value, value)
               ? PB_OK
               : pb_fail(error, PB_BAD_INPUT, "must be a list of numbers");
}

/* Constants are computed, never read, but a file may carry them for its readers. */
static bool is_computed(const pb_measure *measure, const char *key)
{
    for (const pb_quantity *quantity = measure->quantities; quantity->name; quantity++)
        if (strcmp(quantity->name, key) == 0)
            return true;
    return strcmp(key, "G2") == 0;
}

/* A list of lists, such as the samples of several stages, is read as one list. */
static json_t *flatten(json_t *value, json_t *into)
{
    size_t k;
    json_t *item;
    if (!json_is_array(value))
        json_array_append(into, value);
    json_array_foreach (value, k, item)
        flatten(item, into);
    return into;
}

/* After the task, which says how the labels are read. */
static pb_status borrow_points(pb_case_file *file, const json_t *object, pb_error *error)
{
    const pb_measure *measure = file->claim->measure;
    const pb_lender *lender =
        pb_table_lender(file->table, pb_case_model(&file->c, measure->fields).task);
    if (!pb_can_borrow(measure) || pb_problem_named(pb_case_word(&file->c, "task")))
        return pb_fail(error, PB_BAD_INPUT,
                       "this claim takes its points written out, and not as rows of a file");
    for (const pb_field *field = measure->fields; field->name; field++)
        if (pb_is_points(field) &&
            pb_rows_from_json(&file->c, field, lender, json_object_get(object, field->name),
                              error) != PB_OK)
            return pb_fail_within(error, file->c.failed ? PB_FAILED : PB_BAD_INPUT, field->name);
    return PB_OK;
}

static pb_status read_case(pb_case_file *file, json_t *object, pb_error *error)
{
    const pb_measure *measure = file->claim->measure;
    pb_case *c = &file->c;
    const char *key;
    json_t *value;
    if (!json_is_object(object))
        return pb_fail(error, PB_BAD_INPUT, "the key \"case\" must hold an object");
    json_object_foreach (object, key, value) {
        const pb_field *field = pb_field_named(measure->fields, key);
        if (!field && !is_computed(measure, key)) {
            pb_fail(error, PB_BAD_INPUT,
                    "'%.100s' is not a key of this claim's cases. Its keys:", key);
            for (field = measure->fields; field->name; field++)
                pb_error_list(error, field->name);
            return PB_BAD_INPUT;
        }
        if (field && file->table && pb_is_points(field))
            continue;
        json_t *flat = json_is_array(value) ? flatten(value, json_array()) : json_incref(value);
        const pb_status status = field ? read_field(c, field, flat, error) : PB_OK;
        json_decref(flat);
        if (status != PB_OK)
            return pb_fail_within(error, status, key);
    }
    const pb_status status = file->table ? borrow_points(file, object, error) : PB_OK;
    return status == PB_OK ? pb_case_check(c, measure->fields, error) : status;
}

static pb_status read_text(pb_claim_file **to, const json_t *document, const char *key,
                           pb_error *error)
{
    const json_t *text = json_object_get(document, key);
    if (!text)
        return PB_OK;
    if (!json_is_string(text) || json_string_length(text) > PB_MAX_TEXT_SIZE)
        return pb_fail(error, PB_BAD_INPUT, "the key \"%s\" must hold a text of at most 1 MiB",
                       key);
    *to = malloc(sizeof **to);
    return *to ? pb_claim_file_read(
                     *to, (pb_script){key, json_string_value(text), json_string_length(text)},
                     error)
               : pb_out_of_memory(error);
}

/* What the user has loaded comes first, then what the file carries, and last what is built in. */
static pb_status find_claim(pb_case_file *file, pb_claim_finder *find, pb_error *error)
{
    const char *id = pb_json_get_text(file->document, "claim"),
               *loss = pb_json_get_text(json_object_get(file->document, "case"), "loss");
    pb_status status = PB_OK;
    if (!pb_is_added_loss(pb_loss_named(loss)))
        status = read_text(&file->carried[0], file->document, "loss_text", error);
    file->claim = find(id);
    if (status == PB_OK && (!file->claim || pb_is_built_in(file->claim)))
        status = read_text(&file->carried[1], file->document, "text", error);
    for (size_t k = 0; status == PB_OK && file->carried[1] && k < file->carried[1]->claims; k++)
        if (strcmp(file->carried[1]->claim[k]->id, id) == 0)
            file->claim = file->carried[1]->claim[k];
    return status != PB_OK || file->claim
               ? status
               : pb_fail(error, PB_BAD_INPUT,
                         "no claim has the id '%.100s'; if it is yours, give --claims FILE", id);
}

static pb_status read_worst_case(pb_case_file *file, pb_error *error)
{
    const json_t *object = json_object_get(file->document, "worst_case");
    if (pb_json_is(json_object_get(file->document, "case"), "loss", PB_WORST_CASE) !=
            (object != NULL) ||
        (object && !pb_text_of(file->claim->measure)))
        return pb_fail(error, PB_BAD_INPUT,
                       "the loss " PB_WORST_CASE
                       " and the key \"worst_case\" go together, for a claim in text");
    const pb_status status = object ? pb_read_worst_case(&file->worst, object, error) : PB_OK;
    return status == PB_OK ? PB_OK : pb_fail_within(error, status, "worst_case");
}

static pb_status read_document(pb_case_file *file, pb_claim_finder *find, pb_table_opener *open,
                               pb_error *error)
{
    const json_t *document = file->document;
    if (pb_json_get_number(document, "format") != PB_FORMAT)
        return pb_fail(error, PB_BAD_INPUT,
                       "not a case file that this version reads: it needs \"format\": %d",
                       PB_FORMAT);
    pb_status status = find_claim(file, find, error);
    if (status != PB_OK || (status = read_worst_case(file, error)) != PB_OK)
        return status;
    if (pb_get_conjecture(&file->conjecture, document, error) != PB_OK)
        return PB_BAD_INPUT;
    if (open && json_is_object(json_object_get(document, "data")))
        file->table = open(json_object_get(document, "data"));
    return read_case(file, json_object_get(document, "case"), error);
}

pb_status pb_case_file_parse(pb_case_file *file, const char *text, size_t size,
                             pb_claim_finder *find, pb_error *error)
{
    return pb_case_file_parse_on_data(file, text, size, find, NULL, error);
}

pb_status pb_case_file_parse_on_data(pb_case_file *file, const char *text, size_t size,
                                     pb_claim_finder *find, pb_table_opener *open, pb_error *error)
{
    json_error_t fault;
    const size_t flags =
        JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL; /* so 1e20 may be spelt out */
    *file = (pb_case_file){.document = json_loadb(text, size, flags, &fault)};
    if (!file->document)
        return pb_fail(error, PB_BAD_INPUT, "line %d: not valid JSON: %s", fault.line, fault.text);
    const pb_status status = read_document(file, find, open, error);
    if (status != PB_OK)
        pb_case_file_clear(file);
    return status;
}

void pb_case_file_clear(pb_case_file *file)
{
    json_decref(file->document);
    pb_case_clear(&file->c);
    pb_free_worst_case(file->worst);
    for (size_t k = PB_LENGTH(file->carried); k-- > 0; free(file->carried[k]))
        if (file->carried[k])
            pb_claim_file_clear(file->carried[k]);
    *file = (pb_case_file){0};
}
