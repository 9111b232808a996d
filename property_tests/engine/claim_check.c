#include "property_tests/engine/claim_check.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "property_tests/cases/json.h"
#include "property_tests/engine/question.h"
#include "theorems/language/compile/claim_file.h"

enum {
    MOST_WORDS = 1024
};

/* Keeps the first fault. A check that follows pointers runs only if none was found before it. */
typedef struct {
    pb_status status;
    pb_error *error;
} findings;

__attribute__((format(printf, 3, 4))) static void need(findings *f, bool holds, const char *format,
                                                       ...)
{
    if (holds || f->status != PB_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(f->error->message, sizeof f->error->message, format, arguments);
    va_end(arguments);
    f->status = PB_BAD_INPUT;
}

/* ---- lists and names ---- */

/* A list ends at the first entry without its key, so anything from there on would be dropped. The
 * array has one place more than its limit. */
static void check_list(findings *f, const void *array, size_t bytes, size_t size, size_t key_offset,
                       const char *what, const char *key)
{
    const unsigned char *entry = array, *end = entry + bytes;
    const void *const none = NULL;
    while (entry < end && memcmp(entry + key_offset, (const void *)&none, sizeof none) != 0)
        entry += size;
    need(f, entry < end, "it has more than the limit of %zu %s", bytes / size - 1, what);
    while (entry < end && *entry == 0)
        entry++;
    need(f, entry == end, "one of its %s lacks its %s", what, key);
}

#define CHECK_LIST(f, array, type, key, what)                                                      \
    check_list(f, array, sizeof(array), sizeof(type), offsetof(type, key), what, "." #key)

/* Names are the keys of JSON objects, and are looked up. */
typedef struct {
    const char *name[PB_MAX_FIELDS + PB_MAX_QUANTITIES];
    size_t count;
} names;

static void add_name(findings *f, names *seen, const char *name, const char *what)
{
    json_t *text = json_string(name);
    need(f, text, "the name of the %s '%.100s' is not UTF-8", what, name);
    json_decref(text);
    for (size_t k = 0; k < seen->count; k++)
        need(f, strcmp(seen->name[k], name) != 0, "the name of the %s '%.100s' is used twice", what,
             name);
    seen->name[seen->count++] = name;
}

static void check_fits_a_case(findings *f, const char *word)
{
    need(f, !word || (*word && strlen(word) < PB_NAME_SIZE),
         "'%.100s' must have from 1 to %d bytes, to stand in a case", word, PB_NAME_SIZE - 1);
}

/* ---- the measure ---- */

static void check_words(findings *f, const pb_field *field)
{
    size_t count = 0;
    const bool listed = field->type != PB_WORD || field->words || field->word_at;
    for (; listed && count <= MOST_WORDS && pb_field_word(field, count); count++)
        check_fits_a_case(f, pb_field_word(field, count));
    need(f, count > 0 && count <= MOST_WORDS,
         "the field '%s' needs from 1 to %d .words, and then NULL", field->name, MOST_WORDS);
}

static void check_ranges(findings *f, const pb_field *field)
{
    const double largest =
        fmax((double)field->least, fmax((double)field->most, (double)field->large));
    need(f, field->most == 0 || field->least <= field->most,
         "the field '%s' has .least above .most", field->name);
    need(f, largest <= PB_MAX_COUNT, "the field '%s' has a size past the limit of %.0f",
         field->name, PB_MAX_COUNT);
    need(f, largest <= 1 || (field->type != PB_POINT && field->type != PB_NEIGHBOUR),
         "the field '%s' has a type that takes no .least, .most or .large", field->name);
    need(f, isfinite(field->from) && isfinite(field->to) && field->from <= field->to,
         "the field '%s' needs finite .from <= .to", field->name);
}

static void check_field(findings *f, const pb_field *fields, const pb_field *field)
{
    check_fits_a_case(f, field->name);
    need(f, (unsigned)field->type <= PB_POPULATION, "the field '%s' has the unknown .type %d",
         field->name, (int)field->type);
    need(f, (unsigned)field->domain <= PB_PROBABILITY, "the field '%s' has the unknown .domain %d",
         field->name, (int)field->domain);
    need(f,
         field->type != PB_NEIGHBOUR ||
             (field > fields && pb_is_points(field - 1) && !field[-1].optional),
         "the neighbour '%s' must come right after a sample that is not optional", field->name);
    if (pb_is_word(field))
        check_words(f, field);
    check_ranges(f, field);
}

static void check_measure(findings *f, const pb_measure *measure)
{
    CHECK_LIST(f, measure->fields, pb_field, name, "fields");
    CHECK_LIST(f, measure->quantities, pb_quantity, name, "quantities");
    names keys = {0}, symbols = {0};
    for (const pb_field *field = measure->fields; f->status == PB_OK && field->name; field++) {
        check_field(f, measure->fields, field);
        add_name(f, &keys, field->name, "field");
        if (pb_is_number(field))
            add_name(f, &symbols, field->name, "field");
    }
    for (const pb_quantity *q = measure->quantities; f->status == PB_OK && q->name; q++)
        add_name(f, &symbols, q->name, "quantity");
}

/* ---- the claim ---- */

static void check_statement(findings *f, const pb_claim *claim)
{
    need(f, (unsigned)claim->kind <= PB_LAW, "it has the unknown .kind %d", (int)claim->kind);
    need(f, (unsigned)claim->provenance <= PB_DERIVED, "it has the unknown .provenance %d",
         (int)claim->provenance);
    CHECK_LIST(f, claim->hypotheses, pb_hypothesis, name, "hypotheses");
    CHECK_LIST(f, claim->lines, pb_line, lhs, "lines");
    names hypotheses = {0}, lines = {0};
    for (const pb_hypothesis *h = claim->hypotheses; f->status == PB_OK && h->name; h++) {
        add_name(f, &hypotheses, h->name, "hypothesis");
        need(f, h->formula, "the hypothesis '%.100s' lacks its .formula", h->name);
    }
    for (const pb_line *line = claim->lines; f->status == PB_OK && line->lhs; line++)
        add_name(f, &lines, pb_line_name(line), "line");
}

static void check_instance(findings *f, const pb_instance *instance)
{
    need(f, (unsigned)instance->effort <= PB_THOROUGH, "an instance has the unknown .effort %d",
         (int)instance->effort);
    check_fits_a_case(f, instance->task);
    check_fits_a_case(f, instance->loss);
    bool ended = false;
    for (const pb_setting *s = instance->with; s < instance->with + PB_LENGTH(instance->with);
         s++) {
        ended = ended || !s->name;
        need(f, !ended || (!s->name && s->value == 0), "a setting of an instance lacks its .name");
        check_fits_a_case(f, s->name);
    }
}

static void check_trials(findings *f, const pb_claim *claim)
{
    check_list(f, (const void *)claim->instances, sizeof claim->instances, sizeof(void *), 0,
               "instances", "address");
    CHECK_LIST(f, claim->controls, pb_control, name, "controls");
    for (const pb_instance *const *i = claim->instances; f->status == PB_OK && *i; i++)
        check_instance(f, *i);
    for (const pb_control *control = claim->controls; f->status == PB_OK && control->name;
         control++) {
        need(f, control->on, "it has a control without an instance: '%.100s'", control->name);
        if (control->on)
            check_instance(f, control->on);
    }
}

static pb_status check_formulas(const pb_claim *claim, const pb_control *change, pb_error *error)
{
    pb_question q;
    const pb_status status = pb_question_init(&q, claim, change, error);
    if (status == PB_OK)
        pb_question_clear(&q);
    return status != PB_OK && change ? pb_fail_within(error, status, change->name) : status;
}

pb_status pb_claim_check(const pb_claim *claim, pb_error *error)
{
    if (pb_check_id(claim->id, error) != PB_OK)
        return PB_BAD_INPUT;
    if (!claim->title || !claim->measure || !claim->measure->run || !claim->lines->lhs)
        return pb_fail(error, PB_BAD_INPUT,
                       "%s: it lacks a title, a measure with its .run, or a line", claim->id);
    findings f = {PB_OK, error};
    check_measure(&f, claim->measure);
    check_statement(&f, claim);
    check_trials(&f, claim);
    if (f.status != PB_OK)
        return pb_fail_within(error, f.status, claim->id);
    pb_status status = check_formulas(claim, NULL, error);
    for (const pb_control *control = claim->controls; status == PB_OK && control->name; control++)
        status = check_formulas(claim, control, error);
    return status;
}
