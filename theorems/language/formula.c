#include "theorems/language/formula.h"

#include <math.h>
#include <string.h>

size_t pb_scope_find(const pb_scope *scope, const char *name)
{
    size_t k = 0;
    while (k < scope->count && (scope->name[k][0] != name[0] || strcmp(scope->name[k], name) != 0))
        k++;
    return k;
}

void pb_list_names(pb_error *error, const pb_scope *scope)
{
    const pb_error cause = *error;
    pb_fail(error, PB_BAD_INPUT, "%s%s Names available:", cause.message,
            cause.message[strlen(cause.message) - 1] == '?' ? "" : ".");
    if (scope->rhs)
        pb_error_list(error, "rhs");
    for (size_t k = 0; k < scope->count; k++)
        pb_error_list(error, scope->name[k]);
    for (pb_operation operation = PB_E; operation <= PB_MAX; operation++)
        if (operation <= PB_PI || pb_is_function(operation))
            pb_error_list(error, pb_operation_name(operation));
}

/* ---- from a syntax tree ---- */

typedef struct {
    pb_reading *r;
    const pb_scope *scope;
    bool spelled; /* some symbol is more than a name */
    size_t count;
    uint64_t uses;
    pb_node node[PB_MAX_NODES];
} builder;

const pb_syntax *pb_formula_syntax(pb_reading *r, const char *text)
{
    pb_script *kept = pb_keep(r, 1, sizeof *kept);
    kept->bytes = pb_keep_text(r, "%s", text);
    return pb_parse_formula(r, kept);
}

static pb_operation function_of(const pb_syntax *call)
{
    const pb_operation operation =
        strcmp(call->name, "pow") == 0 ? PB_POWER : pb_function_named(call->name);
    const bool fits = operation < PB_ADD      ? call->children == 1
                      : operation == PB_POWER ? call->children == 2
                                              : call->children >= 2;
    return fits ? operation : PB_NUMBER;
}

bool pb_is_arithmetic(const pb_syntax *e)
{
    return e->kind == PB_A_NUMBER || e->kind == PB_AN_OPERATION || e->kind == PB_A_CHAIN ||
           (e->kind == PB_A_CALL && function_of(e) != PB_NUMBER);
}

static size_t emit(builder *b, const pb_syntax *e, pb_node node)
{
    if (b->count == PB_MAX_NODES)
        pb_fault_at(b->r, e->place, "the formula is longer than the limit of 256 terms");
    node.syntax = e;
    b->uses |= node.operation == PB_SYMBOL ? UINT64_C(1) << node.symbol : 0;
    b->node[b->count] = node;
    return b->count++;
}

static size_t build(builder *b, const pb_syntax *e);

static size_t build_name(builder *b, const pb_syntax *e)
{
    const char *name = e->name;
    if (b->scope->rhs && (strcmp(name, "lhs") == 0 || strcmp(name, "rhs") == 0))
        return build(b, pb_formula_syntax(b->r, *name == 'l' ? b->scope->lhs : b->scope->rhs));
    if (strcmp(name, "inf") == 0)
        return emit(b, e, (pb_node){PB_NUMBER, .number = INFINITY});
    if (strcmp(name, "e") == 0 || strcmp(name, "pi") == 0)
        return emit(b, e, (pb_node){*name == 'e' ? PB_E : PB_PI, *name == 'e' ? M_E : M_PI});
    if (pb_function_named(name) != PB_NUMBER)
        pb_fault_at(b->r, e->place, "a function needs '(' after its name");
    pb_suggestion suggestion = {.typed = name};
    for (size_t k = 0; k < b->scope->count; k++)
        pb_suggest(&suggestion, b->scope->name[k]);
    pb_fault_at(b->r, e->place, "'%s' is an unknown name%s", name,
                pb_did_you_mean(b->r, &suggestion));
}

/* The operation on the children, from the left. */
static size_t build_operation(builder *b, const pb_syntax *e, pb_operation operation)
{
    size_t left = build(b, e->child[0]);
    if (operation < PB_ADD)
        return emit(b, e, (pb_node){operation, .left = left, .right = left});
    for (size_t k = 1; k < (operation == PB_CHOOSE ? 2 : e->children); k++) {
        const size_t right = build(b, e->child[k]),
                     condition = operation == PB_CHOOSE ? build(b, e->child[2]) : 0;
        left = emit(b, e, (pb_node){operation, .left = left, right, condition});
    }
    return left;
}

static size_t build(builder *b, const pb_syntax *e)
{
    const char *spelling = e->kind == PB_A_NAME ? e->name : b->spelled ? pb_spell(b->r, e) : "";
    const size_t symbol = pb_scope_find(b->scope, spelling);
    if (symbol < b->scope->count)
        return emit(b, e, (pb_node){PB_SYMBOL, .symbol = symbol});
    if (e->kind == PB_A_NAME)
        return build_name(b, e);
    if (e->kind == PB_A_NUMBER)
        return emit(b, e, (pb_node){PB_NUMBER, .number = e->number});
    if (e->kind == PB_A_CALL && !pb_is_arithmetic(e) && pb_function_named(e->name) != PB_NUMBER)
        pb_fault_at(b->r, e->place, "%s takes %s", e->name,
                    pb_function_named(e->name) < PB_ADD ? "one number; decimals take a point"
                                                        : "two numbers or more");
    if (e->kind == PB_A_TUPLE)
        pb_fault_at(b->r, e->place, "expected one number in these brackets; decimals take a point");
    if (!pb_is_arithmetic(e))
        pb_fault_at(b->r, e->place, "'%.100s' is not among the quantities", pb_spell(b->r, e));
    return build_operation(b, e,
                           e->kind == PB_A_CHAIN  ? PB_AND
                           : e->kind == PB_A_CALL ? function_of(e)
                                                  : e->operation);
}

const pb_formula *pb_formula_of(pb_reading *r, const pb_syntax *expression, const pb_scope *scope)
{
    builder b = {r, .scope = scope};
    for (size_t k = 0; k < scope->count; k++)
        b.spelled = b.spelled || strpbrk(scope->name[k], "([. -");
    build(&b, expression);
    pb_formula *formula = pb_keep(r, 1, sizeof *formula + b.count * sizeof *b.node);
    *formula = (pb_formula){.uses = b.uses, .count = b.count};
    memcpy(formula->node, b.node, b.count * sizeof *b.node);
    return formula;
}

/* ---- values ---- */

static double value_of(const pb_node *node, const double *earlier, const double *symbols)
{
    if (node->operation <= PB_PI)
        return node->operation == PB_SYMBOL ? symbols[node->symbol] : node->number;
    const double a = earlier[node->left], b = earlier[node->right];
    if (node->operation == PB_CHOOSE)
        return isnan(earlier[node->condition]) ? NAN : earlier[node->condition] != 0 ? a : b;
    if ((node->operation == PB_AND && a == 0) || (node->operation == PB_OR && fabs(a) > 0))
        return a != 0;
    return pb_apply(node->operation, a, b);
}

void pb_formula_values(double *value, const pb_formula *formula, const double *symbols)
{
    size_t k = 0;
    do
        value[k] = value_of(&formula->node[k], value, symbols);
    while (++k < formula->count);
}

double pb_formula_value(const pb_formula *formula, const double *symbols)
{
    double value[PB_MAX_NODES];
    pb_formula_values(value, formula, symbols);
    return value[formula->count - 1];
}

static pb_range range_of(const pb_node *node, const pb_range *earlier, const pb_range *symbols)
{
    const pb_range number = {node->number, node->number};
    if (node->operation <= PB_PI)
        return node->operation == PB_SYMBOL   ? symbols[node->symbol]
               : node->operation == PB_NUMBER ? number
                                              : pb_enclose(node->operation, number, number);
    const pb_range a = earlier[node->left], b = earlier[node->right];
    if (node->operation != PB_CHOOSE)
        return pb_enclose(node->operation, a, b);
    const pb_range condition = earlier[node->condition];
    return condition.lo > 0 || condition.hi < 0 ? a
           : condition.lo == condition.hi       ? b
                                                : pb_hull(a, b);
}

void pb_formula_ranges(pb_range *range, const pb_formula *formula, const pb_range *symbols)
{
    size_t k = 0;
    do
        range[k] = range_of(&formula->node[k], range, symbols);
    while (++k < formula->count);
}

pb_range pb_formula_range(const pb_formula *formula, const pb_range *symbols)
{
    pb_range range[PB_MAX_NODES];
    pb_formula_ranges(range, formula, symbols);
    return range[formula->count - 1];
}
