#include "property_tests/engine/question.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(PB_MAX_FIELDS + PB_MAX_QUANTITIES <= PB_MAX_SYMBOLS, "every name has a symbol");

pb_scope pb_measure_scope(const pb_measure *measure)
{
    pb_scope scope = {0};
    for (const pb_field *field = measure->fields; field->name; field++)
        if (pb_is_number(field))
            scope.name[scope.count++] = field->name;
    for (const pb_quantity *quantity = measure->quantities; quantity->name; quantity++)
        scope.name[scope.count++] = quantity->name;
    return scope;
}

const char *pb_line_name(const pb_line *line)
{
    return line->name ? line->name : "bound";
}

static pb_status parse(pb_question *q, pb_formula **formula, const char *text,
                       const pb_scope *scope, pb_error *error)
{
    const pb_status status = text ? pb_formula_parse(formula, text, scope, error) : PB_OK;
    q->uses |= *formula ? (*formula)->uses : 0;
    return status;
}

static pb_status parse_line(pb_question *q, const pb_line *line, const pb_control *change,
                            pb_error *error)
{
    pb_parsed_line *parsed = &q->line[q->lines++];
    pb_scope scope = q->scope;
    scope.lhs = line->lhs;
    scope.rhs = line->rhs;
    parsed->line = line;
    const char *text[] = {change->lhs ? change->lhs : line->lhs,
                          change->rhs ? change->rhs : line->rhs, line->when, line->degenerate,
                          line->trivial};
    pb_formula **formula[] = {&parsed->lhs, &parsed->rhs, &parsed->when, &parsed->degenerate,
                              &parsed->trivial};
    pb_status status =
        line->lhs && line->rhs ? PB_OK : pb_fail(error, PB_BAD_INPUT, "a line lacks a side");
    for (size_t k = 0; k < PB_LENGTH(text) && status == PB_OK; k++)
        status = parse(q, formula[k], text[k], &scope, error);
    return status;
}

static pb_status parse_lines(pb_question *q, const pb_control *change, pb_error *error)
{
    pb_status status = PB_OK;
    for (const pb_line *line = q->claim->lines; line->lhs && status == PB_OK; line++)
        if (!change->line || strcmp(change->line, pb_line_name(line)) == 0)
            status = parse_line(q, line, change, error);
    if (q->lines > 0)
        return status;
    pb_fail(error, PB_BAD_INPUT,
            "no line is named '%s'. Its lines:", change->line ? change->line : "");
    for (const pb_line *line = q->claim->lines; line->lhs; line++)
        pb_error_list(error, pb_line_name(line));
    return PB_BAD_INPUT;
}

static pb_status parse_hypotheses(pb_question *q, const char *waive, pb_error *error)
{
    pb_status status = PB_OK;
    bool waived = false;
    for (size_t k = 0; q->claim->hypotheses[k].name && status == PB_OK; k++) {
        const pb_hypothesis *h = &q->claim->hypotheses[k];
        if (waive && strcmp(waive, h->name) == 0)
            waived = true;
        else
            status = parse(q, &q->hypothesis[k], h->formula, &q->scope, error);
    }
    return status == PB_OK && waive && !waived
               ? pb_fail(error, PB_BAD_INPUT, "no hypothesis is named '%s'", waive)
               : status;
}

pb_status pb_question_init(pb_question *q, const pb_claim *claim, const pb_control *change,
                           pb_error *error)
{
    static const pb_control nothing = {0};
    change = change ? change : &nothing;
    *q = (pb_question){claim, change->subject ? change->subject : &pb_core_subject,
                       .scope = pb_measure_scope(claim->measure)};
    pb_status status = parse_hypotheses(q, change->waive, error);
    if (status == PB_OK)
        status = parse_lines(q, change, error);
    if (status == PB_OK)
        return PB_OK;
    pb_question_clear(q);
    return pb_fail_within(error, status, claim->id);
}

void pb_question_clear(pb_question *q)
{
    for (size_t k = 0; k < PB_MAX_HYPOTHESES; k++)
        free(q->hypothesis[k]);
    for (pb_parsed_line *line = q->line; line < q->line + q->lines; line++) {
        free(line->lhs);
        free(line->rhs);
        free(line->when);
        free(line->degenerate);
        free(line->trivial);
    }
    *q = (pb_question){0};
}
