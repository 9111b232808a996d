/* A precedence-climbing parser. */
#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/number.h"
#include "theorems/language/formula.h"

enum {
    MAX_DEPTH = 64,
    UNARY = 6,
    POWER = 7
};

typedef struct {
    const char *text;
    pb_operation operation;
    int precedence;
} spelling;

/* Longer spellings come first. */
static const spelling operators[] = {
    {"||", PB_OR, 1},       {"&&", PB_AND, 2},     {"<=", PB_AT_MOST, 3}, {">=", PB_AT_LEAST, 3},
    {"==", PB_EQUAL, 3},    {"!=", PB_UNEQUAL, 3}, {"<", PB_LESS, 3},     {">", PB_GREATER, 3},
    {"+", PB_ADD, 4},       {"-", PB_SUBTRACT, 4}, {"*", PB_MULTIPLY, 5}, {"/", PB_DIVIDE, 5},
    {"^", PB_POWER, POWER},
};

static const spelling words[] = {
    {"e", PB_E, 0},       {"pi", PB_PI, 0},       {"_e", PB_E, 0},    {"_pi", PB_PI, 0},
    {"sqrt", PB_SQRT, 0}, {"exp", PB_EXP, 0},     {"ln", PB_LN, 0},   {"log", PB_LN, 0},
    {"log2", PB_LOG2, 0}, {"log10", PB_LOG10, 0}, {"abs", PB_ABS, 0}, {"floor", PB_FLOOR, 0},
    {"ceil", PB_CEIL, 0}, {"sin", PB_SIN, 0},     {"cos", PB_COS, 0}, {"min", PB_MIN, 0},
    {"max", PB_MAX, 0},
};

typedef struct {
    const pb_scope *scope;
    const char *at;
    const char *fault, *fault_at; /* the first one */
    size_t depth, count;
    uint64_t uses;
    pb_node node[PB_MAX_NODES];
} parser;

const char *pb_operation_name(pb_operation operation)
{
    for (size_t k = 0; k < PB_LENGTH(operators); k++)
        if (operators[k].operation == operation)
            return operators[k].text;
    for (size_t k = 0; k < PB_LENGTH(words); k++)
        if (words[k].operation == operation)
            return words[k].text;
    return operation == PB_NOT ? "!" : "-";
}

size_t pb_scope_find(const pb_scope *scope, const char *name)
{
    size_t k = 0;
    while (k < scope->count && (scope->name[k][0] != name[0] || strcmp(scope->name[k], name) != 0))
        k++;
    return k;
}

/* Records the fault and skips to the end, which unwinds the descent. */
static size_t refuse(parser *p, const char *fault)
{
    if (!p->fault) {
        p->fault = fault;
        p->fault_at = p->at;
    }
    p->at = "";
    return 0;
}

static size_t emit(parser *p, pb_node node)
{
    if (p->count == PB_MAX_NODES)
        return refuse(p, "the formula is longer than the limit of 256 terms");
    p->node[p->count] = node;
    return p->count++;
}

static bool next_is(parser *p, const char *text)
{
    p->at += strspn(p->at, " \t\r\n");
    return strncmp(p->at, text, strlen(text)) == 0;
}

static bool accept(parser *p, const char *text)
{
    const bool found = next_is(p, text);
    p->at += found ? strlen(text) : 0;
    return found;
}

static const char *why_unexpected(const char *at)
{
    if (*at == ',')
        return "a comma; decimals take a point";
    if (*at == '=')
        return "an assignment; a formula is one expression";
    return *at == ')' ? "a ')' that closes nothing" : "expected an operator";
}

static size_t expression(parser *p, int least);

static size_t closed(parser *p, size_t inside)
{
    return accept(p, ")") ? inside : refuse(p, *p->at ? why_unexpected(p->at) : "a ')' is missing");
}

static size_t call(parser *p, pb_operation operation)
{
    if (!accept(p, "("))
        return refuse(p, "a function needs '(' after its name");
    size_t result = expression(p, 0);
    if (operation < PB_ADD)
        return closed(p, emit(p, (pb_node){operation, .left = result, .right = result}));
    while (accept(p, ",")) {
        const size_t right = expression(p, 0);
        result = emit(p, (pb_node){operation, .left = result, .right = right});
    }
    return closed(p, result);
}

static size_t substitute(parser *p, const char *text)
{
    const char *resume = p->at;
    p->at = text;
    const size_t result = expression(p, 0);
    p->fault_at = p->fault ? resume : NULL;
    p->at = p->fault ? "" : resume;
    return result;
}

static size_t named(parser *p)
{
    const char *start = p->at;
    char name[40] = "";
    for (size_t k = 0; isalnum((unsigned char)*p->at) || *p->at == '_'; p->at++)
        if (k + 1 < sizeof name)
            name[k++] = *p->at;
    const size_t symbol = pb_scope_find(p->scope, name);
    if (symbol < p->scope->count) {
        p->uses |= UINT64_C(1) << symbol;
        return emit(p, (pb_node){PB_SYMBOL, .symbol = symbol});
    }
    if (p->scope->rhs && (strcmp(name, "lhs") == 0 || strcmp(name, "rhs") == 0))
        return substitute(p, *name == 'l' ? p->scope->lhs : p->scope->rhs);
    if (strcmp(name, "inf") == 0)
        return emit(p, (pb_node){PB_NUMBER, .number = INFINITY});
    for (const spelling *word = words; word < words + PB_LENGTH(words); word++)
        if (strcmp(word->text, name) == 0)
            return word->operation <= PB_PI ? emit(p, (pb_node){.operation = word->operation})
                                            : call(p, word->operation);
    p->at = start;
    return refuse(p, "an unknown name");
}

static size_t operand(parser *p)
{
    if (accept(p, "("))
        return closed(p, expression(p, 0));
    if (accept(p, "+"))
        return expression(p, UNARY);
    if (next_is(p, "-") || next_is(p, "!")) {
        const pb_operation operation = *p->at++ == '-' ? PB_NEGATE : PB_NOT;
        const size_t inside = expression(p, UNARY);
        return emit(p, (pb_node){operation, .left = inside, .right = inside});
    }
    if (isalpha((unsigned char)*p->at) || *p->at == '_')
        return named(p);
    double number = 0;
    const char *end = pb_read_number(p->at, &number);
    if (end == p->at)
        return refuse(p, *p->at == '*' ? "expected a number or a name; a power is written ^"
                                       : "expected a number or a name");
    p->at = end;
    return emit(p, (pb_node){PB_NUMBER, .number = number});
}

static const spelling *next_operator(parser *p)
{
    for (const spelling *o = operators; o < operators + PB_LENGTH(operators); o++)
        if (next_is(p, o->text))
            return o;
    return NULL;
}

/* Reads operators of precedence `least` and above. Only ^ groups to the right. */
static size_t expression(parser *p, int least)
{
    if (p->depth == MAX_DEPTH)
        return refuse(p, "the formula is nested deeper than the limit of 64");
    p->depth++;
    size_t left = operand(p);
    for (const spelling *o; (o = next_operator(p)) && o->precedence >= least;) {
        p->at += strlen(o->text);
        const size_t right = expression(p, o->precedence + (o->precedence != POWER));
        left = emit(p, (pb_node){o->operation, .left = left, .right = right});
    }
    p->depth--;
    return left;
}

static pb_status explain_fault(const parser *p, const char *text, pb_error *error)
{
    pb_fail(error, PB_BAD_INPUT, "formula '%.200s', position %td: %s. Names available:", text,
            p->fault_at - text + 1, p->fault);
    if (p->scope->rhs)
        pb_error_list(error, "rhs");
    for (size_t k = 0; k < p->scope->count; k++)
        pb_error_list(error, p->scope->name[k]);
    for (size_t k = 0; k < PB_LENGTH(words); k++)
        if (*words[k].text != '_')
            pb_error_list(error, words[k].text);
    return PB_BAD_INPUT;
}

pb_status pb_formula_parse(pb_formula **formula, const char *text, const pb_scope *scope,
                           pb_error *error)
{
    parser p = {.scope = scope, .at = text};
    *formula = NULL;
    expression(&p, 0);
    if (*p.at)
        refuse(&p, why_unexpected(p.at));
    if (p.fault)
        return explain_fault(&p, text, error);
    *formula = malloc(sizeof **formula + p.count * sizeof *p.node);
    if (!*formula)
        return pb_out_of_memory(error);
    **formula = (pb_formula){.uses = p.uses, .count = p.count};
    memcpy((*formula)->node, p.node, p.count * sizeof *p.node);
    return PB_OK;
}
