/* Sets a formula as mathematics, from the same tree that the engine evaluates. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/report/page.h"
#include "theorems/language/formula.h"

enum {
    OR,
    AND,
    RELATION,
    SUM,
    PRODUCT,
    FRACTION,
    POWER,
    ATOM
};

/* What stands before, between and after the operands, and how tightly each must bind. */
static const struct layout {
    int binding, left, right;
    const char *before, *between, *after;
} layouts[PB_OR + 1] = {
    [PB_E] = {ATOM, .before = "<mi>e</mi>"},
    [PB_PI] = {ATOM, .before = "<mi>&#960;</mi>"},
    [PB_NEGATE] = {SUM, PRODUCT, .before = "<mo>&#8722;</mo>", .after = ""},
    [PB_NOT] = {RELATION, ATOM, .before = "<mtext>not&#160;</mtext>", .after = ""},
    [PB_SQRT] = {POWER, OR, .before = "<msqrt>", .after = "</msqrt>"},
    [PB_ABS] = {ATOM, OR, .before = "<mo>|</mo>", .after = "<mo>|</mo>"},
    [PB_FLOOR] = {ATOM, OR, .before = "<mo>&#8970;</mo>", .after = "<mo>&#8971;</mo>"},
    [PB_CEIL] = {ATOM, OR, .before = "<mo>&#8968;</mo>", .after = "<mo>&#8969;</mo>"},
    [PB_ADD] = {SUM, SUM, SUM, "", "<mo>+</mo>", ""},
    [PB_SUBTRACT] = {SUM, SUM, PRODUCT, "", "<mo>&#8722;</mo>", ""},
    [PB_MULTIPLY] = {PRODUCT, PRODUCT, PRODUCT, "", "<mspace width=\"0.2em\"></mspace>", ""},
    [PB_DIVIDE] = {FRACTION, OR, OR, "<mfrac>", "", "</mfrac>"},
    [PB_POWER] = {POWER, ATOM, OR, "<msup>", "", "</msup>"},
    [PB_LESS] = {RELATION, SUM, SUM, "", "<mo>&lt;</mo>", ""},
    [PB_AT_MOST] = {RELATION, SUM, SUM, "", "<mo>&#8804;</mo>", ""},
    [PB_GREATER] = {RELATION, SUM, SUM, "", "<mo>&gt;</mo>", ""},
    [PB_AT_LEAST] = {RELATION, SUM, SUM, "", "<mo>&#8805;</mo>", ""},
    [PB_EQUAL] = {RELATION, SUM, SUM, "", "<mo>=</mo>", ""},
    [PB_UNEQUAL] = {RELATION, SUM, SUM, "", "<mo>&#8800;</mo>", ""},
    [PB_AND] = {AND, AND, AND, "", "<mtext>&#160;and&#160;</mtext>", ""},
    [PB_OR] = {OR, OR, OR, "", "<mtext>&#160;or&#160;</mtext>", ""},
};

static void write_letter(FILE *file, const char *word, size_t length)
{
    static const char *const greek[][2] = {
        {"alpha", "α"}, {"beta", "β"}, {"gamma", "γ"}, {"delta", "δ"},
        {"eps", "ε"},   {"eta", "η"},  {"kappa", "κ"}, {"lambda", "λ"},
        {"mu", "μ"},    {"rho", "ρ"},  {"sigma", "σ"}, {"tau", "τ"},
        {"phi", "φ"},   {"psi", "ψ"},  {"Delta", "Δ"}, {"Phi", "Φ"}};
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    const char *shown = name;
    for (size_t k = 0; k < PB_LENGTH(greek); k++)
        shown = strcmp(greek[k][0], name) == 0 ? greek[k][1] : shown;
    pb_write_between(file, "<mi>", shown, "</mi>");
}

/* A short head takes what follows its underscore as a subscript, or as a prime. */
static void write_name(FILE *file, const char *name)
{
    const size_t head = strcspn(name, "_");
    if (head == 0 || !name[head] || !name[head + 1] || strchr(name + head + 1, '_')) {
        write_letter(file, name, strlen(name));
        return;
    }
    const bool prime = strcmp(name + head, "_prime") == 0;
    fputs(prime ? "<msup>" : "<msub>", file);
    write_letter(file, name, head);
    if (!prime)
        write_letter(file, name + head + 1, strlen(name + head + 1));
    fputs(prime ? "<mo>&#8242;</mo></msup>" : "</msub>", file);
}

typedef struct {
    FILE *file;
    const pb_node *node;
    pb_scope scope;
} typesetter;

static bool starts_with_a_number(const typesetter *t, const pb_node *node)
{
    const bool leads = node->operation == PB_MULTIPLY || node->operation == PB_POWER;
    return leads ? starts_with_a_number(t, &t->node[node->left]) : node->operation == PB_NUMBER;
}

static void write_node(const typesetter *t, const pb_node *node, int least);

static void write_operation(const typesetter *t, const pb_node *node)
{
    const struct layout *layout = &layouts[node->operation];
    const bool function = !layout->before, dotted = node->operation == PB_MULTIPLY &&
                                                    starts_with_a_number(t, &t->node[node->right]);
    if (function)
        fprintf(t->file, "<mi>%s</mi><mrow><mo>(</mo>", pb_operation_name(node->operation));
    fputs(function ? "" : layout->before, t->file);
    if (node->operation < PB_NEGATE)
        return;
    write_node(t, &t->node[node->left], layout->left);
    if (node->operation >= PB_ADD) {
        fputs(function ? "<mo>,</mo>" : dotted ? "<mo>&#183;</mo>" : layout->between, t->file);
        write_node(t, &t->node[node->right], layout->right);
    }
    fputs(function ? "<mo>)</mo></mrow>" : layout->after, t->file);
}

static void write_node(const typesetter *t, const pb_node *node, int least)
{
    const bool bracketed =
        layouts[node->operation].before && layouts[node->operation].binding < least;
    fputs(bracketed ? "<mrow><mo>(</mo>" : "<mrow>", t->file);
    if (node->operation == PB_SYMBOL)
        write_name(t->file, t->scope.name[node->symbol]);
    else if (node->operation == PB_NUMBER)
        fprintf(t->file, isinf(node->number) ? "<mi>&#8734;</mi>" : "<mn>%.10g</mn>", node->number);
    else
        write_operation(t, node);
    fputs(bracketed ? "<mo>)</mo></mrow>" : "</mrow>", t->file);
}

static void add_names(pb_scope *scope, const json_t *entries)
{
    size_t k;
    const json_t *entry;
    json_array_foreach (entries, k, entry)
        if (scope->count < PB_MAX_SYMBOLS)
            scope->name[scope->count++] = pb_json_get_text(entry, "name");
}

void pb_write_mathml(FILE *file, const char *formula, const json_t *record)
{
    typesetter t = {.file = file};
    pb_formula *tree = NULL;
    pb_error error;
    add_names(&t.scope, json_object_get(record, "keys"));
    add_names(&t.scope, json_object_get(record, "quantities"));
    if (pb_formula_parse(&tree, formula, &t.scope, &error) != PB_OK) {
        pb_write_between(file, "<mtext>", formula, "</mtext>");
        return;
    }
    t.node = tree->node;
    write_node(&t, &tree->node[tree->count - 1], OR);
    free(tree);
}
