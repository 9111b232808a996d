/* `instance` and `control`: named cases, and the faults that the claim must catch on them. */
#include <math.h>
#include <string.h>

#include "theorems/instances/named.h"
#include "theorems/language/compile/compiler.h"
#include "theorems/language/run/measure.h"

enum {
    MOST_ITEMS = 1000000
};

double pb_literal_number(pb_compiler *c, const pb_syntax *e)
{
    return pb_formula_value(pb_formula_of(c->r, e, &(pb_scope){0}), NULL);
}

const char *pb_literal_word(pb_compiler *c, const pb_syntax *e)
{
    if (e->kind == PB_A_STRING || e->kind == PB_A_NAME)
        return e->name;
    if (e->operation != PB_SUBTRACT || e->children != 2) /* as squared-hinge is read */
        pb_fault_in(c, e, "expected text in quotes");
    return pb_keep_text(c->r, "%s-%s", pb_literal_word(c, e->child[0]),
                        pb_literal_word(c, e->child[1]));
}

/* ---- the keys of an instance ---- */

/* A point is (x, y), or (x, y, probability), where x is a number or a list. */
static void read_point(pb_compiler *c, pb_entry *points, size_t i, const pb_syntax *point)
{
    const pb_syntax *x =
        point->kind == PB_A_TUPLE && point->children / 2 == 1 ? point->child[0] : NULL;
    const size_t d = !x ? 0 : x->kind == PB_A_LIST ? x->children : 1;
    if (i == 0) {
        points->columns = d + 2;
        points->value = pb_keep(c->r, points->rows, points->columns * sizeof(double));
    }
    if (d == 0 || d + 2 != points->columns)
        pb_fault_in(c, point,
                    "expected ([x1, x2, ...], y), with a probability too in a population, and as "
                    "many features as the first");
    for (size_t k = 0; k < d; k++)
        pb_entry_row(points, i)[k] = pb_literal_number(c, x->kind == PB_A_LIST ? x->child[k] : x);
    *pb_entry_label(points, i) = pb_literal_number(c, point->child[1]);
    *pb_entry_prob(points, i) = point->children > 2 ? pb_literal_number(c, point->child[2]) : 0;
}

static bool is_list(const pb_syntax *e)
{
    return e->kind == PB_A_LIST ||
           (e->kind == PB_AN_OPERATION && (e->operation == PB_ADD || e->operation == PB_MULTIPLY) &&
            is_list(e->child[0]));
}

/* Lists are joined by + and repeated by *. Anything else is one item. */
static void write_out(pb_compiler *c, pb_syntax *items, const pb_syntax *e)
{
    if (++c->steps > MOST_ITEMS)
        pb_fault_in(c, e, "written out, the instances are past the limit of %d items", MOST_ITEMS);
    if (!is_list(e)) {
        pb_add_child(c->r, items, e);
    } else if (e->kind == PB_A_LIST) {
        for (size_t k = 0; k < e->children; k++, c->steps++)
            pb_add_child(c->r, items, e->child[k]);
    } else if (e->operation == PB_ADD) {
        write_out(c, items, e->child[0]);
        write_out(c, items, e->child[1]);
    } else {
        const double copies = pb_literal_number(c, e->child[1]);
        if (!(copies >= 0 && copies == floor(copies)))
            pb_fault_in(c, e->child[1], "a list is repeated a whole number of times");
        for (size_t k = 0; (double)k < copies; k++)
            write_out(c, items, e->child[0]);
    }
}

static void read_entry(pb_compiler *c, pb_entry *entry, const pb_field *field,
                       const pb_syntax *value)
{
    if (pb_is_word(field)) {
        strncpy(entry->word, pb_literal_word(c, value), sizeof entry->word - 1);
        return;
    }
    pb_syntax *items = pb_new_syntax(c->r, PB_A_LIST, value->place);
    write_out(c, items, value);
    *entry = (pb_entry){.rows = items->children, .columns = 1};
    if (entry->rows == 0)
        pb_fault_in(c, value, "the list is empty");
    entry->value = pb_keep(c->r, entry->rows, sizeof(double));
    for (size_t i = 0; i < entry->rows; i++)
        if (pb_is_points(field))
            read_point(c, entry, i, items->child[i]);
        else
            entry->value[i] = pb_literal_number(c, items->child[i]);
}

static void read_key(pb_compiler *c, pb_text_instance *made, const pb_syntax *key)
{
    pb_instance *instance = &made->instance;
    const pb_field *field =
        key->kind == PB_A_KEYWORD ? pb_field_named(c->text->measure.fields, key->name) : NULL;
    if (key->kind != PB_A_KEYWORD)
        pb_fault_in(c, key, "expected KEY=VALUE");
    const pb_syntax *value = key->child[0];
    size_t with = 0;
    while (with < PB_LENGTH(instance->with) && instance->with[with].name)
        with++;
    if (field) {
        pb_entry *entry = &made->entry[made->entries++];
        read_entry(c, entry, field, value);
        strncpy(entry->name, field->name, sizeof entry->name - 1);
    }
    if (!field && strcmp(key->name, "trials") == 0)
        instance->trials = (size_t)fmin(fmax(pb_literal_number(c, value), 0), 1e7);
    else if (!field && strcmp(key->name, "sampled") == 0)
        instance->sampled = pb_literal_number(c, value) != 0;
    else if (!field && strcmp(key->name, "effort") == 0)
        instance->effort = (pb_effort)pb_choice_among(
            c, value, (const char *const[]){"quick", "standard", "thorough", NULL});
    else if (!field && !made->shape)
        pb_fault_in(c, key, "the claim has no key '%s'", key->name);
    else if ((!field || pb_is_number(field)) && !is_list(value) && with < PB_LENGTH(instance->with))
        instance->with[with] =
            (pb_setting){key->name, pb_literal_number(c, value)}; /* for the shape */
}

size_t pb_choice_among(pb_compiler *c, const pb_syntax *e, const char *const *words)
{
    pb_error all = {"expected one of:"};
    for (size_t k = 0; words[k]; k++) {
        if (strcmp(words[k], pb_literal_word(c, e)) == 0)
            return k;
        pb_error_list(&all, words[k]);
    }
    pb_fault_in(c, e, "%s", all.message);
}

/* ---- instances ---- */

static const pb_syntax *instance_in(const pb_syntax *block, const char *name)
{
    for (size_t k = 0; k < block->children; k++)
        if (block->child[k]->kind == PB_AN_INSTANCE && block->child[k]->children > 0 &&
            strcmp(block->child[k]->name, name) == 0)
            return block->child[k];
    return NULL;
}

static void (*shape_named(pb_compiler *c, const pb_syntax *call))(pb_case *)
{
    pb_suggestion suggestion = {.typed = call->name};
    for (size_t k = 0; pb_named_case_at(k); k++) {
        if (strcmp(pb_named_case_at(k)->name, call->name) == 0)
            return pb_named_case_at(k)->build;
        pb_suggest(&suggestion, pb_named_case_at(k)->name);
    }
    if (strcmp(call->name, "case") != 0)
        pb_fault_in(c, call, "'%s' is no named case, nor `case`%s", call->name,
                    pb_did_you_mean(c->r, &suggestion));
    return NULL;
}

static const pb_instance *instance_for(pb_compiler *c, const pb_syntax *block, const pb_syntax *use)
{
    const pb_syntax *s = instance_in(block, use->name);
    s = s ? s : instance_in(c->file, use->name);
    if (!s)
        pb_fault_in(c, use, "no instance is named '%s'", use->name);
    const pb_syntax *call = s->child[0];
    if (call->kind != PB_A_CALL)
        pb_fault_in(c, call, "write case(KEY=VALUE, ...), or a named case such as FLIP(n=4, ...)");
    pb_text_instance *made = pb_keep(c->r, 1, sizeof *made);
    *made = (pb_text_instance){{s->title, .build = pb_build_from_text},
                               shape_named(c, call),
                               .entry = pb_keep(c->r, call->children + 1, sizeof(pb_entry))};
    for (size_t k = 0; k < call->children; k++)
        read_key(c, made, call->child[k]);
    return &made->instance;
}

/* ---- controls ---- */

static const pb_subject *subject_named(pb_compiler *c, const pb_syntax *e)
{
    pb_error all = {"no faulty code has this name. There are:"};
    for (size_t k = 0; pb_named_subject_at(k); k++) {
        if (strcmp(pb_named_subject_at(k)->name, pb_literal_word(c, e)) == 0)
            return pb_named_subject_at(k)->subject;
        pb_error_list(&all, pb_named_subject_at(k)->name);
    }
    pb_fault_in(c, e, "%s", all.message);
}

static const char *line_named(pb_compiler *c, const pb_syntax *e)
{
    const char *names[PB_MAX_LINES + 1] = {0};
    for (size_t k = 0; k < c->lines; k++)
        names[k] = c->text->claim.lines[k].name ? c->text->claim.lines[k].name : "bound";
    return names[pb_choice_among(c, e, names)];
}

static const char *hypothesis_named(pb_compiler *c, const pb_syntax *e)
{
    const char *names[PB_MAX_HYPOTHESES + 1] = {0};
    for (size_t k = 0; k < c->hypotheses; k++)
        names[k] = c->text->claim.hypotheses[k].name;
    return names[pb_choice_among(c, e, names)];
}

static const char *side_of(pb_compiler *c, const pb_syntax *e)
{
    pb_scope scope = *pb_symbols_of(c);
    scope.lhs = scope.rhs = "1";
    pb_formula_of(c->r, e, &scope);
    return pb_spell(c->r, e);
}

static pb_control control_for(pb_compiler *c, const pb_syntax *block, const pb_syntax *s)
{
    static const char *const options[] = {"code", "lhs", "rhs", "waive", "line", NULL};
    pb_control control = {s->title, .on = instance_for(c, block, s)};
    for (size_t k = 0; k < s->children; k++) {
        const pb_syntax *option = s->child[k];
        if (option->kind != PB_A_KEYWORD)
            pb_fault_in(c, option, "expected rhs=FORMULA, code=NAME or waive=HYPOTHESIS");
        const size_t which = pb_choice_among(
            c, &(pb_syntax){PB_A_NAME, option->place, .name = option->name}, options);
        if (which == 0)
            control.subject = subject_named(c, option->child[0]);
        else if (which <= 2)
            *(which == 1 ? &control.lhs : &control.rhs) = side_of(c, option->child[0]);
        else if (which == 3)
            control.waive = hypothesis_named(c, option->child[0]);
        else
            control.line = line_named(c, option->child[0]);
    }
    return control;
}

void pb_declare_trials(pb_compiler *c, const pb_syntax *block)
{
    pb_claim *claim = &c->text->claim;
    size_t instances = 0, controls = 0;
    for (size_t k = 0; k < block->children; k++) {
        const pb_syntax *s = block->child[k];
        if ((s->kind == PB_AN_INSTANCE && instances == PB_MAX_INSTANCES) ||
            (s->kind == PB_A_CONTROL && controls == PB_MAX_CONTROLS))
            pb_fault_in(c, s, "a claim has at most %d instances and %d controls", PB_MAX_INSTANCES,
                        PB_MAX_CONTROLS);
        if (s->kind == PB_AN_INSTANCE)
            claim->instances[instances++] = instance_for(c, block, s);
        else if (s->kind == PB_A_CONTROL)
            claim->controls[controls++] = control_for(c, block, s);
    }
}
