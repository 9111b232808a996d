/* Expressions back to text. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/data/number.h"
#include "theorems/language/syntax.h"

pb_binding pb_binding_of_operation(pb_operation operation)
{
    switch (operation) {
    case PB_CHOOSE:
        return PB_BINDS_CHOICE;
    case PB_OR:
        return PB_BINDS_OR;
    case PB_AND:
        return PB_BINDS_AND;
    case PB_NOT:
        return PB_BINDS_NOT;
    case PB_ADD:
    case PB_SUBTRACT:
        return PB_BINDS_SUM;
    case PB_NEGATE:
        return PB_BINDS_SIGN;
    case PB_POWER:
        return PB_BINDS_POWER;
    default:
        return pb_is_comparison(operation) ? PB_BINDS_COMPARISON : PB_BINDS_PRODUCT;
    }
}

pb_binding pb_binding_of(const pb_syntax *e)
{
    return e->kind == PB_AN_OPERATION                ? pb_binding_of_operation(e->operation)
           : e->kind == PB_A_CHAIN                   ? PB_BINDS_COMPARISON
           : e->kind == PB_A_NUMBER && e->number < 0 ? PB_BINDS_SIGN
                                                     : PB_BINDS_ATOM;
}

/* The text is measured in one pass, and written in a second. */
typedef struct {
    char *text;
    size_t length;
} speller;

static void put(speller *s, const char *text)
{
    if (s->text)
        memcpy(s->text + s->length, text, strlen(text));
    s->length += strlen(text);
}

static void put_number(speller *s, double x)
{
    char text[32];
    double back = NAN;
    for (int digits = 15; back != x && digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, x);
        if (strchr(text, ',')) /* in another locale */
            *strchr(text, ',') = '.';
        pb_read_number(text, &back);
    }
    put(s, text);
}

static void put_expression(speller *s, const pb_syntax *e, pb_binding least);

static void put_items(speller *s, const char *open, const pb_syntax *e, const char *close)
{
    put(s, open);
    for (size_t k = 0; k < e->children; k++) {
        put(s, k > 0 ? ", " : "");
        put_expression(s, e->child[k], PB_BINDS_CHOICE);
    }
    put(s, close);
}

static void put_operator_and_right(speller *s, const pb_syntax *e)
{
    const pb_binding binding = pb_binding_of(e);
    const char *space = binding <= PB_BINDS_SUM ? " " : "";
    put(s, space);
    put(s, pb_operation_name(e->operation));
    put(s, space);
    put_expression(s, e->child[1], e->operation == PB_POWER ? PB_BINDS_SIGN : binding + 1);
}

static void put_operation(speller *s, const pb_syntax *e)
{
    const pb_binding binding = pb_binding_of(e);
    if (e->children == 1) {
        put(s, e->operation == PB_NOT ? "not " : "-");
        put_expression(s, e->child[0], binding);
    } else if (e->operation == PB_CHOOSE) {
        put_expression(s, e->child[0], PB_BINDS_OR);
        put(s, " if ");
        put_expression(s, e->child[2], PB_BINDS_OR);
        put(s, " else ");
        put_expression(s, e->child[1], PB_BINDS_CHOICE);
    } else {
        const bool groups_left = binding != PB_BINDS_POWER && binding != PB_BINDS_COMPARISON;
        put_expression(s, e->child[0], binding + !groups_left);
        put_operator_and_right(s, e);
    }
}

static void put_comprehension(speller *s, const pb_syntax *e)
{
    put_expression(s, e->child[0], PB_BINDS_CHOICE);
    for (size_t k = 1; k < e->children; k++) {
        const pb_syntax *clause = e->child[k];
        put(s, clause->kind == PB_A_FOR ? " for " : " if ");
        put_expression(s, clause->child[0], PB_BINDS_OR);
        if (clause->kind == PB_A_FOR) {
            put(s, " in ");
            put_expression(s, clause->child[1], PB_BINDS_OR);
        }
    }
}

static void put_call(speller *s, const pb_syntax *e)
{
    put(s, e->name);
    if (e->children == 1 && e->child[0]->kind == PB_A_COMPREHENSION) {
        put(s, "(");
        put_comprehension(s, e->child[0]);
        put(s, ")");
    } else {
        put_items(s, "(", e, ")");
    }
}

static void put_postfix(speller *s, const pb_syntax *e)
{
    put_expression(s, e->child[0], PB_BINDS_ATOM);
    for (size_t k = 1; k < e->children; k++) {
        put(s, k == 1 ? "[" : ":");
        put_expression(s, e->child[k], PB_BINDS_CHOICE);
    }
    put(s, e->name ? "." : "]");
    put(s, e->name ? e->name : "");
}

static void put_expression(speller *s, const pb_syntax *e, pb_binding least)
{
    put(s, pb_binding_of(e) < least ? "(" : "");
    /* clang-format off */
    switch (e->kind) {
    case PB_A_NUMBER:        put_number(s, e->number); break;
    case PB_A_STRING:        put(s, "\""), put(s, e->name), put(s, "\""); break;
    case PB_A_NAME:          put(s, e->name); break;
    case PB_AN_OPERATION:    put_operation(s, e); break;
    case PB_A_CALL:          put_call(s, e); break;
    case PB_A_KEYWORD:       put(s, e->name), put_items(s, "=", e, ""); break;
    case PB_A_LIST:          put_items(s, "[", e, "]"); break;
    case PB_A_TUPLE:         put_items(s, "(", e, ")"); break;
    case PB_A_COMPREHENSION: put(s, "["), put_comprehension(s, e), put(s, "]"); break;
    case PB_A_CHAIN:
        put_operation(s, e->child[0]);
        for (size_t k = 1; k < e->children; k++)
            put_operator_and_right(s, e->child[k]);
        break;
    default:                 put_postfix(s, e);
    }
    /* clang-format on */
    put(s, pb_binding_of(e) < least ? ")" : "");
}

const char *pb_spell(pb_reading *r, const pb_syntax *expression)
{
    speller s = {0};
    put_expression(&s, expression, PB_BINDS_CHOICE);
    s = (speller){.text = pb_keep(r, s.length + 1, 1)};
    put_expression(&s, expression, PB_BINDS_CHOICE);
    return s.text;
}
