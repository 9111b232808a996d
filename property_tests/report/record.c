/* What a claim states. */
#include "property_tests/report/record.h"

#include <string.h>

#include "theorems/language/run/measure.h"

json_t *pb_claim_summary(const pb_claim *claim)
{
    static const char *const kinds[] = {"pointwise", "expectation", "tail", "rate", "law"};
    static const char *const provenances[] = {"printed", "reconstructed", "derived"};
    return json_pack("{so so ss ss ss}", "id", pb_json_text(claim->id), "title",
                     pb_json_text(claim->title), "kind", kinds[claim->kind], "expected",
                     pb_verdict_name(pb_expected_verdict(claim)), "provenance",
                     provenances[claim->provenance]);
}

const char *pb_kind_of_erratum(const json_t *summary)
{
    return pb_json_is(summary, "provenance", "printed") ? "a printed slip" : "a reading of ours";
}

const char *pb_control_kind(const pb_control *control)
{
    return control->subject ? "code" : control->waive ? "hypothesis" : "formula";
}

static json_t *append_named(json_t *array, const char *name)
{
    json_t *object = json_object();
    pb_json_put_if_given(object, "name", name);
    json_array_append_new(array, object);
    return object;
}

static json_t *put_array(json_t *object, const char *key)
{
    pb_json_put(object, key, json_array());
    return json_object_get(object, key);
}

static void put_statement(json_t *record, const pb_claim *claim)
{
    const pb_text_claim *text = pb_text_of(claim->measure);
    json_t *hypotheses = put_array(record, "hypotheses"), *lines = put_array(record, "lines");
    for (const pb_hypothesis *h = claim->hypotheses; h->name; h++)
        pb_json_put_if_given(append_named(hypotheses, h->name), "formula", h->formula);
    for (const pb_line *line = claim->lines; line->lhs; line++) {
        json_t *object = append_named(lines, pb_line_name(line));
        const pb_line_form form = text ? text->form[line - claim->lines] : (pb_line_form){0};
        pb_json_put_if_given(object, "lhs", line->lhs);
        pb_json_put_if_given(object, "relation",
                             line->identity  ? "="
                             : form.reversed ? ">="
                                             : "<=");
        if (form.exists)
            pb_json_put(object, "exists", json_true());
        pb_json_put_if_given(object, "rhs", line->rhs);
        pb_json_put_if_given(object, "when", line->when);
        pb_json_put_if_given(object, "degenerate", line->degenerate);
        pb_json_put_if_given(object, "trivial", line->trivial);
    }
}

static void put_measure(json_t *record, const pb_measure *measure)
{
    json_t *keys = put_array(record, "keys"), *quantities = put_array(record, "quantities");
    for (const pb_field *field = measure->fields; field->name; field++)
        pb_json_put_if_given(append_named(keys, field->name), "meaning", field->meaning);
    for (const pb_quantity *quantity = measure->quantities; quantity->name; quantity++)
        pb_json_put_if_given(append_named(quantities, quantity->name), "meaning",
                             quantity->meaning);
}

static void put_trials(json_t *record, const pb_claim *claim)
{
    json_t *instances = put_array(record, "instances"), *controls = put_array(record, "controls");
    for (const pb_instance *const *instance = claim->instances; *instance; instance++)
        pb_json_put_if_given(append_named(instances, (*instance)->name), "effort",
                             pb_effort_names[(*instance)->effort]);
    for (const pb_control *control = claim->controls; control->name; control++) {
        json_t *object = append_named(controls, control->name);
        pb_json_put_if_given(object, "on", control->on->name);
        pb_json_put_if_given(object, "effort", pb_effort_names[control->on->effort]);
        pb_json_put_if_given(object, "fault",
                             control->subject ? "code"
                             : control->waive ? "hypothesis"
                                              : "bound");
    }
}

/* The claim as it is written, after the defs and settings that it uses. */
static void put_text(json_t *record, const pb_text_claim *text)
{
    for (size_t k = 0; k < text->sources; k++) {
        const pb_place place = text->source[k]->place;
        const char *bytes = place.text->bytes;
        const size_t length = place.end + strcspn(bytes + place.end, "\n") - place.start;
        pb_json_put(record, "text",
                    json_sprintf("%s%s%.*s\n", pb_json_get_text(record, "text"), k ? "\n" : "",
                                 (int)length, bytes + place.start));
    }
}

json_t *pb_claim_record(const pb_claim *claim)
{
    json_t *record = pb_claim_summary(claim);
    pb_json_put_if_given(record, "source", claim->source);
    pb_json_put_if_given(record, "statement", claim->statement);
    pb_json_put_if_given(record, "erratum", claim->erratum);
    pb_json_put_if_given(record, "repair", claim->repair);
    pb_json_put_if_given(record, "powerless", claim->powerless);
    put_statement(record, claim);
    put_measure(record, claim->measure);
    put_trials(record, claim);
    if (pb_text_of(claim->measure))
        put_text(record, pb_text_of(claim->measure));
    return record;
}
