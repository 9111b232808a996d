/* Sets an expression as mathematics, from the same tree that is evaluated. */
#include "property_tests/report/mathml.h"

#include <math.h>
#include <string.h>

#include "property_tests/cases/memory.h"
#include "property_tests/report/page.h"
#include "theorems/language/formula.h"
#include "theorems/language/tokens.h"

/* What stands before, between and after the children. */
typedef struct {
    const char *before, *between, *after;
} layout;

#define WORD(text) "<mtext>&#160;" text "&#160;</mtext>"
#define FENCE(sign) "<mo stretchy=\"false\">" sign "</mo>"

static const layout operators[PB_CHOOSE + 1] = {
    [PB_NEGATE] = {"<mo>&#8722;</mo>", "", ""},
    [PB_NOT] = {"<mtext>not&#160;</mtext>", "", ""},
    [PB_ADD] = {"", "<mo>+</mo>", ""},
    [PB_SUBTRACT] = {"", "<mo>&#8722;</mo>", ""},
    [PB_MULTIPLY] = {"", "<mspace width=\"0.2em\"></mspace>", ""},
    [PB_DIVIDE] = {"<mfrac>", "", "</mfrac>"},
    [PB_FLOOR_DIVIDE] = {"<mo>&#8970;</mo><mfrac>", "", "</mfrac><mo>&#8971;</mo>"},
    [PB_MODULO] = {"", WORD("mod"), ""},
    [PB_POWER] = {"<msup>", "", "</msup>"},
    [PB_LESS] = {"", "<mo>&lt;</mo>", ""},
    [PB_AT_MOST] = {"", "<mo>&#8804;</mo>", ""},
    [PB_GREATER] = {"", "<mo>&gt;</mo>", ""},
    [PB_AT_LEAST] = {"", "<mo>&#8805;</mo>", ""},
    [PB_EQUAL] = {"", "<mo>=</mo>", ""},
    [PB_UNEQUAL] = {"", "<mo>&#8800;</mo>", ""},
    [PB_AND] = {"", WORD("and"), ""},
    [PB_OR] = {"", WORD("or"), ""},
};

static const struct {
    const char *name;
    layout layout;
} calls[] = {
    {"sqrt", {"<msqrt>", "", "</msqrt>"}},
    {"abs", {"<mo>|</mo>", "", "<mo>|</mo>"}},
    {"floor", {"<mo>&#8970;</mo>", "", "<mo>&#8971;</mo>"}},
    {"ceil", {"<mo>&#8968;</mo>", "", "<mo>&#8969;</mo>"}},
    {"norm", {FENCE("&#8214;"), "", FENCE("&#8214;")}},
    {"dot", {FENCE("&#10216;"), "<mo>,</mo>", FENCE("&#10217;")}},
    {"grad", {"<mo>&#8711;</mo><mi>f</mi>" FENCE("("), "<mo>,</mo>", FENCE(")")}},
    {"E", {"<mi>&#120124;</mi><mrow><mo>[</mo>", "<mo>;</mo>", "<mo>]</mo></mrow>"}},
};

static void write_letters(FILE *file, const char *word, size_t length)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)length, word);
    const char *greek = pb_greek_letter(strcmp(name, "eps") == 0 ? "epsilon" : name);
    pb_write_between(file, "<mi>", greek ? greek : name, "</mi>");
}

/* What follows a name's one underscore is a subscript, or a prime. */
static void write_name(FILE *file, const char *name)
{
    const size_t head = strcspn(name, "_");
    if (head == 0 || !name[head] || !name[head + 1] || strchr(name + head + 1, '_')) {
        write_letters(file, name, strlen(name));
        return;
    }
    const bool prime = strcmp(name + head, "_prime") == 0;
    fputs(prime ? "<msup>" : "<msub>", file);
    write_letters(file, name, head);
    if (!prime)
        write_letters(file, name + head + 1, strlen(name + head + 1));
    fputs(prime ? "<mo>&#8242;</mo></msup>" : "</msub>", file);
}

static void write_bound(FILE *file, const pb_syntax *e, pb_binding least);

static void write_children(FILE *file, const pb_syntax *e, layout around)
{
    fputs(around.before, file);
    for (size_t k = 0; k < e->children; k++) {
        fputs(k > 0 ? around.between : "", file);
        pb_typeset(file, e->child[k]);
    }
    fputs(around.after, file);
}

static bool starts_with_a_number(const pb_syntax *e)
{
    const bool leads =
        e->kind == PB_AN_OPERATION && (e->operation == PB_MULTIPLY || e->operation == PB_POWER);
    return leads ? starts_with_a_number(e->child[0]) : e->kind == PB_A_NUMBER;
}

static void write_operation(FILE *file, const pb_syntax *e)
{
    const pb_operation operation = e->operation;
    const pb_binding binding = pb_binding_of(e);
    const layout *around = &operators[operation];
    if (operation == PB_CHOOSE) {
        for (size_t k = 0; k < 3; k++) {
            fputs(k == 0 ? "" : k == 1 ? WORD("if") : WORD("else"), file);
            write_bound(file, e->child[(3 - k) % 3], PB_BINDS_OR);
        }
    } else if (operation == PB_DIVIDE || operation == PB_FLOOR_DIVIDE) {
        write_children(file, e, *around);
    } else {
        fputs(around->before, file);
        write_bound(file, e->child[0],
                    operation == PB_POWER    ? PB_BINDS_ATOM
                    : operation == PB_NEGATE ? PB_BINDS_PRODUCT
                                             : binding);
        if (e->children > 1) {
            const bool dotted = operation == PB_MULTIPLY && starts_with_a_number(e->child[1]);
            fputs(dotted ? "<mo>&#183;</mo>" : around->between, file);
            write_bound(file, e->child[1],
                        operation == PB_POWER
                            ? PB_BINDS_CHOICE
                            : binding + (operation != PB_MULTIPLY && operation != PB_ADD));
        }
        fputs(around->after, file);
    }
}

static void write_call(FILE *file, const pb_syntax *e)
{
    for (size_t k = 0; k < PB_LENGTH(calls); k++)
        if (strcmp(calls[k].name, e->name) == 0) {
            write_children(file, e, calls[k].layout);
            return;
        }
    pb_write_between(file, "<mi>", e->name, "</mi>");
    write_children(file, e, (layout){"<mrow><mo>(</mo>", "<mo>,</mo>", "<mo>)</mo></mrow>"});
}

static void write_inside(FILE *file, const pb_syntax *e)
{
    switch (e->kind) {
    case PB_A_NUMBER:
        fprintf(file, isinf(e->number) ? "<mi>&#8734;</mi>" : "<mn>%.10g</mn>", e->number);
        break;
    case PB_A_STRING:
        pb_write_between(file, "<mtext>&#8220;", e->name, "&#8221;</mtext>");
        break;
    case PB_AN_OPERATION:
        write_operation(file, e);
        break;
    case PB_A_CHAIN:
        pb_typeset(file, e->child[0]);
        for (size_t k = 1; k < e->children; k++) {
            fputs(operators[e->child[k]->operation].between, file);
            write_bound(file, e->child[k]->child[1], PB_BINDS_SUM);
        }
        break;
    case PB_A_CALL:
        write_call(file, e);
        break;
    case PB_AN_INDEX:
        write_children(file, e, (layout){"<msub>", "", "</msub>"});
        break;
    case PB_A_SLICE:
        pb_typeset(file, e->child[0]);
        write_children(file, &(pb_syntax){.child = e->child + 1, .children = 2},
                       (layout){FENCE("["), "<mo>:</mo>", FENCE("]")});
        break;
    case PB_A_MEMBER:
        write_children(file, e, (layout){"", "", "<mtext>.</mtext>"});
        write_name(file, e->name);
        break;
    case PB_A_LIST:
        write_children(file, e, (layout){FENCE("["), "<mo>,</mo>", FENCE("]")});
        break;
    case PB_A_TUPLE:
    case PB_A_COMPREHENSION:
        write_children(file, e, (layout){"", e->kind == PB_A_TUPLE ? "<mo>,</mo>" : "", ""});
        break;
    case PB_A_FOR:
    case PB_A_FILTER:
        write_children(
            file, e,
            (layout){e->kind == PB_A_FOR ? WORD("for") : WORD("if"), "<mo>&#8712;</mo>", ""});
        break;
    default: /* a name, or a keyword and its value */
        write_name(file, e->name);
        write_children(file, e, (layout){e->children ? "<mo>=</mo>" : "", "", ""});
    }
}

/* A fraction needs brackets only under a power. */
static void write_bound(FILE *file, const pb_syntax *e, pb_binding least)
{
    const bool fraction = e->kind == PB_AN_OPERATION && e->operation == PB_DIVIDE,
               negative = e->kind == PB_AN_OPERATION && e->operation == PB_NEGATE;
    const bool bracketed = (fraction   ? PB_BINDS_POWER
                            : negative ? PB_BINDS_SUM
                                       : pb_binding_of(e)) < least;
    fputs(bracketed ? "<mrow><mo>(</mo>" : "<mrow>", file);
    write_inside(file, e);
    fputs(bracketed ? "<mo>)</mo></mrow>" : "</mrow>", file);
}

void pb_typeset(FILE *file, const pb_syntax *expression)
{
    write_bound(file, expression, PB_BINDS_CHOICE);
}

typedef struct {
    pb_reading reading;
    FILE *file;
    const char *formula;
} typesetting;

static void parse_and_typeset(void *context)
{
    typesetting *t = context;
    pb_typeset(t->file, pb_formula_syntax(&t->reading, t->formula));
}

void pb_write_mathml(FILE *file, const char *formula)
{
    typesetting t = {.file = file, .formula = formula};
    pb_error error;
    const pb_status status = pb_reading_try(&t.reading, parse_and_typeset, &t, &error);
    pb_require_memory(status == PB_FAILED ? NULL : &t);
    if (status != PB_OK)
        pb_write_between(file, "<mtext>", formula, "</mtext>");
    pb_reading_clear(&t.reading);
}
