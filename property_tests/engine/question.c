#include "property_tests/engine/question.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "theorems/language/run/measure.h"
#include "theorems/quantities/constants.h"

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

typedef struct {
    pb_question *q;
    const pb_conjecture *asked;
    const char *left; /* a control's wrong left side */
    pb_scope scope;
} asking;

static const pb_formula *formula_of(asking *a, const pb_syntax *expression)
{
    const pb_formula *formula = pb_formula_of(&a->q->reading, expression, &a->scope);
    a->q->uses |= formula->uses;
    return formula;
}

static const pb_formula *parse(asking *a, const char *text)
{
    return text ? formula_of(a, pb_formula_syntax(&a->q->reading, text)) : NULL;
}

/* ---- lines ---- */

static bool is_truth(const pb_syntax *e)
{
    return e->kind == PB_A_CHAIN ||
           (e->kind == PB_AN_OPERATION &&
            (e->operation == PB_NOT || (e->operation >= PB_LESS && e->operation <= PB_OR)));
}

/* A bound is a right side, or else a whole inequality. Read as a number, that would be 0 or 1. */
static void take_bound(pb_reading *r, pb_parsed_line *line, const char *bound)
{
    const pb_syntax *e = pb_formula_syntax(r, bound);
    line->right = bound;
    if (!is_truth(e))
        return;
    if (e->kind == PB_A_CHAIN || e->operation < PB_LESS || e->operation > PB_EQUAL)
        pb_fault_at(r, e->place,
                    "a bound is a right side, such as 2*rhs, or one inequality, such as "
                    "lhs <= 2*rhs. A hypothesis goes under --assume");
    const bool reversed = e->operation == PB_GREATER || e->operation == PB_AT_LEAST;
    const bool turned = strcmp(pb_spell(r, e->child[1]), "lhs") == 0; /* 2*rhs >= lhs */
    line->left = pb_spell(r, e->child[turned]);
    line->right = pb_spell(r, e->child[!turned]);
    line->left = strcmp(line->left, "lhs") == 0 ? line->line->lhs : line->left;
    line->identity = e->operation == PB_EQUAL;
    line->reversed = reversed != turned && !line->identity;
}

static void parse_line(asking *a, const pb_line *line)
{
    pb_parsed_line *parsed = &a->q->line[a->q->lines++];
    const pb_line_form form =
        a->q->text ? a->q->text->form[line - a->q->claim->lines] : (pb_line_form){0};
    *parsed = (pb_parsed_line){line,
                               .left = a->left ? a->left : line->lhs,
                               .right = line->rhs,
                               .identity = line->identity,
                               .reversed = form.reversed,
                               .exists = form.exists,
                               .strict = form.strict};
    a->scope.lhs = line->lhs;
    a->scope.rhs = line->rhs;
    if (a->asked->bound)
        take_bound(&a->q->reading, parsed, a->asked->bound);
    parsed->reversed = parsed->reversed != parsed->exists;
    const pb_formula *left = parse(a, parsed->left), *right = parse(a, parsed->right);
    parsed->lhs = parsed->reversed ? right : left;
    parsed->rhs = parsed->reversed ? left : right;
    parsed->when = parse(a, line->when);
    parsed->degenerate = parse(a, line->degenerate);
    if (parsed->degenerate && parsed->degenerate->uses == 0) {
        parsed->without_ratio = pb_formula_value(parsed->degenerate, NULL) != 0;
        parsed->degenerate = NULL;
    }
    if (strcmp(parsed->left, line->lhs) == 0 && !parsed->reversed)
        parsed->trivial = parse(a, line->trivial);
}

/* ---- hypotheses ---- */

static int folded(char c)
{
    return c == '_' || c == '-' ? ' ' : tolower((unsigned char)c);
}

/* "small steps" may be typed small_steps. */
static bool is_same_name(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b))
        a++, b++;
    return !*a && !*b;
}

static bool is_listed(const char *const *list, const char *name)
{
    while (*list && !is_same_name(*list, name))
        list++;
    return *list;
}

static void add_condition(asking *a, const char *name, const char *text, bool waived)
{
    a->q->condition[a->q->conditions++] =
        (pb_condition){name, text, waived ? NULL : parse(a, text)};
}

/* A range on a name that formulas know is one more hypothesis. */
static void parse_formulas(void *context)
{
    asking *a = context;
    pb_question *q = a->q;
    for (const pb_hypothesis *h = q->claim->hypotheses; h->name; h++)
        add_condition(a, h->name, h->formula, is_listed(a->asked->waive, h->name));
    for (const char *const *text = a->asked->assume; *text; text++)
        add_condition(a, "--assume", *text, false);
    for (const pb_named_range *r = q->ranges.range; r < q->ranges.range + q->ranges.count; r++)
        if (pb_scope_find(&q->scope, r->name) < q->scope.count)
            add_condition(a, "--range",
                          pb_keep_text(&q->reading, "%.15g <= %s <= %.15g", r->lo, r->name, r->hi),
                          false);
    for (const pb_line *line = q->claim->lines; line->lhs; line++)
        if (!a->asked->line || strcmp(a->asked->line, pb_line_name(line)) == 0)
            parse_line(a, line);
}

static pb_status check_waivers(const pb_claim *claim, const char *const *waive, pb_error *error)
{
    const char *names[PB_MAX_HYPOTHESES + 1] = {0};
    for (size_t k = 0; claim->hypotheses[k].name; k++)
        names[k] = claim->hypotheses[k].name;
    while (*waive && is_listed(names, *waive))
        waive++;
    if (!*waive)
        return PB_OK;
    pb_fail(error, PB_BAD_INPUT, "no hypothesis is named '%.100s'. %s", *waive,
            *names ? "Its hypotheses:" : "It has none");
    for (const char **name = names; *name; name++)
        pb_error_list(error, *name);
    return PB_BAD_INPUT;
}

static pb_status refuse_line(const pb_claim *claim, const char *name, pb_error *error)
{
    pb_fail(error, PB_BAD_INPUT, "no line is named '%.100s'. Its lines:", name ? name : "");
    for (const pb_line *line = claim->lines; line->lhs; line++)
        pb_error_list(error, pb_line_name(line));
    return PB_BAD_INPUT;
}

/* Another quantity may have that name, so it is known by its meaning. */
static size_t symbol_of_kappa(const pb_measure *measure, const pb_scope *scope)
{
    const pb_quantity *quantity = measure->quantities;
    while (quantity->name && !(quantity->meaning && strcmp(quantity->meaning, PB_KAPPA) == 0))
        quantity++;
    return quantity->name ? pb_scope_find(scope, quantity->name) : scope->count;
}

static pb_status ask(pb_question *q, const pb_claim *claim, asking a, pb_error *error)
{
    for (const pb_line *line = claim->lines; line->lhs; line++)
        if (!line->rhs)
            return pb_fail(error, PB_BAD_INPUT, "%s: a line lacks a side", claim->id);
    *q = (pb_question){claim, pb_text_of(claim->measure), &pb_core_subject,
                       .scope = pb_measure_scope(claim->measure)};
    a.scope = q->scope;
    q->kappa = symbol_of_kappa(claim->measure, &q->scope);
    pb_status status = check_waivers(claim, a.asked->waive, error);
    for (const char *const *range = a.asked->range; *range && status == PB_OK; range++)
        status = pb_add_range(&q->ranges, *range, claim->measure->fields, error);
    if (status == PB_OK &&
        (status = pb_reading_try(&q->reading, parse_formulas, &a, error)) == PB_BAD_INPUT)
        pb_list_names(error, &a.scope);
    if (status == PB_OK && q->lines == 0)
        status = refuse_line(claim, a.asked->line, error);
    if (status == PB_OK)
        return PB_OK;
    pb_question_clear(q);
    return pb_fail_within(error, status, claim->id);
}

pb_status pb_question_ask(pb_question *q, const pb_claim *claim, const pb_conjecture *conjecture,
                          pb_error *error)
{
    return ask(q, claim, (asking){q, .asked = conjecture}, error);
}

pb_status pb_question_init(pb_question *q, const pb_claim *claim, const pb_control *control,
                           pb_error *error)
{
    control = control ? control : &(const pb_control){0};
    const pb_conjecture change = {control->line, control->rhs, .waive = {control->waive}};
    const pb_status status = ask(q, claim, (asking){q, &change, .left = control->lhs}, error);
    if (status == PB_OK && control->subject)
        q->subject = control->subject;
    return status;
}

void pb_question_clear(pb_question *q)
{
    pb_reading_clear(&q->reading);
    *q = (pb_question){0};
}
