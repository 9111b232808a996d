/* Expressions, by precedence climbing. The syntax is Python's, with ^ for a power. */
#include <math.h>
#include <string.h>

#include "theorems/language/parser.h"

enum {
    MOST_TERMS = 1000 /* in one chain of operators, so that no walk of a tree overruns the stack */
};

/* ---- tokens and nodes ---- */

bool pb_token_is(const pb_token *token, const char *text)
{
    return (token->kind == PB_TOKEN_NAME || token->kind == PB_TOKEN_SIGN) &&
           strcmp(token->text, text) == 0;
}

bool pb_accept(pb_parser *p, const char *text)
{
    const bool found = pb_token_is(p->at, text);
    p->at += found;
    return found;
}

static bool is_reserved(const pb_token *token)
{
    static const char *const words[] = {"and", "or", "not",    "if",  "elif", "else",
                                        "for", "in", "return", "def", "with", "while"};
    for (size_t k = 0; k < PB_LENGTH(words); k++)
        if (pb_token_is(token, words[k]))
            return true;
    return false;
}

static const char *advice_on(const pb_token *token, const char *wanted)
{
    const bool operand = token->kind <= PB_TOKEN_NUMBER && !is_reserved(token);
    if (strchr("'t", *wanted) && (operand || pb_token_is(token, "(")))
        return "; a product is written with *";
    if (pb_token_is(token, ",") && token[1].kind == PB_TOKEN_NUMBER)
        return "; decimals take a point";
    return pb_token_is(token, "=") ? "; a comparison is written <=, >= or ==" : "";
}

_Noreturn void pb_unexpected(const pb_parser *p, const char *wanted)
{
    const pb_token *token = p->at;
    const char *quote = token->kind == PB_TOKEN_NAME || token->kind == PB_TOKEN_SIGN ? "'" : "";
    pb_fault_at(p->r, token->place, "expected %s, not %s%s%s%s", wanted, quote,
                token->kind == PB_TOKEN_NEWLINE  ? "the end of the line"
                : token->kind == PB_TOKEN_STRING ? "text in quotes"
                                                 : token->text,
                quote, advice_on(token, wanted));
}

void pb_expect(pb_parser *p, const char *text)
{
    if (!pb_accept(p, text))
        pb_unexpected(p, pb_keep_text(p->r, "'%s'", text));
}

const char *pb_expect_name(pb_parser *p, const char *wanted)
{
    if (p->at->kind != PB_TOKEN_NAME || is_reserved(p->at))
        pb_unexpected(p, wanted);
    return p->at++->text;
}

pb_syntax *pb_new_syntax(pb_reading *r, pb_syntax_kind kind, pb_place place)
{
    pb_syntax *node = pb_keep(r, 1, sizeof *node);
    *node = (pb_syntax){kind, .place = place};
    return node;
}

pb_syntax *pb_add_child(pb_reading *r, pb_syntax *parent, const pb_syntax *child)
{
    if (child->height == MOST_TERMS)
        pb_fault_at(r, child->place, "the expression is longer than the limit of 1000 terms");
    parent->child = pb_keep_more(r, parent->child, parent->children, sizeof(pb_syntax *));
    parent->child[parent->children++] = child;
    parent->height = child->height < parent->height ? parent->height : child->height + 1;
    return parent;
}

pb_syntax *pb_begin(const pb_parser *p, pb_syntax_kind kind)
{
    return pb_new_syntax(p->r, kind, p->at->place);
}

pb_syntax *pb_finish(const pb_parser *p, pb_syntax *node)
{
    const pb_token *last = p->at - 1;
    while (last->kind >= PB_TOKEN_NEWLINE && last->place.start > node->place.start)
        last--;
    node->place.end = last->place.end;
    return node;
}

/* A node whose first child has been read. */
static pb_syntax *around(const pb_parser *p, pb_syntax_kind kind, const pb_syntax *first)
{
    return pb_add_child(p->r, pb_new_syntax(p->r, kind, first->place), first);
}

static pb_syntax *operation_on(const pb_parser *p, pb_operation operation, const pb_syntax *a,
                               const pb_syntax *b)
{
    pb_syntax *node = around(p, PB_AN_OPERATION, a);
    node->operation = operation;
    return pb_finish(p, b ? pb_add_child(p->r, node, b) : node);
}

static pb_syntax *call_on(const pb_parser *p, const char *name, const pb_syntax *a,
                          const pb_syntax *b)
{
    pb_syntax *node = around(p, PB_A_CALL, a);
    node->name = name;
    return pb_finish(p, b ? pb_add_child(p->r, node, b) : node);
}

static pb_syntax *number_at(const pb_parser *p, double number)
{
    pb_syntax *node = pb_begin(p, PB_A_NUMBER);
    node->number = number;
    return node;
}

/* ---- brackets ---- */

static const pb_syntax *climb(pb_parser *p, pb_binding least);

/* for_clause = "for" target {"," target} "in" expression */
pb_syntax *pb_for_clause(pb_parser *p)
{
    pb_syntax *clause = pb_begin(p, PB_A_FOR);
    pb_expect(p, "for");
    pb_syntax *targets = pb_begin(p, PB_A_TUPLE);
    do
        pb_add_child(p->r, targets, climb(p, PB_BINDS_ATOM));
    while (pb_accept(p, ","));
    pb_add_child(p->r, clause, targets->children > 1 ? pb_finish(p, targets) : targets->child[0]);
    pb_expect(p, "in");
    return pb_finish(p, pb_add_child(p->r, clause, climb(p, PB_BINDS_OR)));
}

/* argument = NAME "=" expression | expression {for_clause | "if" expression} */
const pb_syntax *pb_argument(pb_parser *p)
{
    if (p->at->kind == PB_TOKEN_NAME && pb_token_is(p->at + 1, "=")) {
        pb_syntax *keyword = pb_begin(p, PB_A_KEYWORD);
        keyword->name = p->at->text;
        p->at += 2;
        return pb_finish(p, pb_add_child(p->r, keyword, pb_expression(p)));
    }
    const pb_syntax *item = pb_expression(p);
    if (!pb_token_is(p->at, "for"))
        return item;
    pb_syntax *comprehension = around(p, PB_A_COMPREHENSION, item);
    while (pb_token_is(p->at, "for") || pb_token_is(p->at, "if")) {
        if (comprehension->children == PB_MAX_NESTING)
            pb_fault_at(p->r, p->at->place, "the loops are nested deeper than the limit of 64");
        pb_add_child(p->r, comprehension,
                     pb_accept(p, "if") ? around(p, PB_A_FILTER, climb(p, PB_BINDS_OR))
                                        : pb_for_clause(p));
    }
    return pb_finish(p, comprehension);
}

/* items = [argument {"," argument} [","]] CLOSE */
static pb_syntax *items(pb_parser *p, pb_syntax *node, const char *close)
{
    while (!pb_token_is(p->at, close)) {
        pb_add_child(p->r, node, pb_argument(p));
        if (!pb_accept(p, ","))
            break;
    }
    pb_expect(p, close);
    return pb_finish(p, node);
}

/* bracketed = "(" items ")" | "[" items "]" */
static const pb_syntax *bracketed(pb_parser *p)
{
    const bool round = pb_token_is(p->at, "(");
    pb_syntax *node = pb_begin(p, round ? PB_A_TUPLE : PB_A_LIST);
    p->at++;
    items(p, node, round ? ")" : "]");
    if (node->children != 1 || (!round && node->child[0]->kind != PB_A_COMPREHENSION))
        return node;
    const pb_place place = node->place;
    *node = *node->child[0];
    node->place = place;
    return node;
}

/* ---- operands ---- */

/* Names from Python's modules, where they mean one thing here. */
static const char *plain_name(const char *name)
{
    /* clang-format off */
    static const char *const same[][2] = {
        {"_e", "e"}, {"_pi", "pi"}, {"fabs", "abs"}, {"maximum", "max"}, {"minimum", "min"},
        {"power", "pow"}, {"inner", "dot"}, {"fsum", "sum"}, {"randrange", "pick"},
        {"randn", "normal"}, {"standard_normal", "normal"}, {"asarray", "array"}};
    /* clang-format on */
    for (size_t k = 0; k < PB_LENGTH(same); k++)
        if (strcmp(same[k][0], name) == 0)
            return same[k][1];
    return name;
}

static bool is_module(const pb_token *token)
{
    static const char *const modules[] = {"np", "numpy", "math", "linalg", "random"};
    for (size_t k = 0; k < PB_LENGTH(modules); k++)
        if (pb_token_is(token, modules[k]) && pb_token_is(token + 1, "."))
            return true;
    return false;
}

/* named = {MODULE "."} NAME ["(" items ")"] | "E" "[" expression "]" */
static const pb_syntax *named(pb_parser *p)
{
    const pb_token *first = p->at;
    pb_syntax *node = pb_begin(p, PB_A_NAME);
    while (is_module(p->at))
        p->at += 2;
    node->name = pb_expect_name(p, "a number or a name");
    if (p->at > first + 1 || *node->name == '_')
        node->name = plain_name(node->name);
    if (pb_token_is(first, "lambda") &&
        (pb_token_is(p->at, ":") ? p->at[1].kind != PB_TOKEN_NEWLINE
                                 : p->at->kind == PB_TOKEN_NAME && !is_reserved(p->at)))
        pb_fault_at(p->r, first->place, "there are no lambda functions; write a def");
    if (pb_token_is(first, "True") || pb_token_is(first, "False")) {
        *node = (pb_syntax){PB_A_NUMBER, node->place, .number = pb_token_is(first, "True")};
    } else if (pb_token_is(p->at, "(") || (pb_token_is(first, "E") && pb_token_is(p->at, "["))) {
        node->kind = PB_A_CALL;
        items(p, node, pb_token_is(p->at++, "(") ? ")" : "]");
    }
    return pb_finish(p, node);
}

/* atom = NUMBER | STRING {STRING} | bracketed | "‖" expression "‖" | "⟨" items "⟩" | named */
static const pb_syntax *atom(pb_parser *p)
{
    if (p->at->kind == PB_TOKEN_NUMBER) {
        const pb_syntax *number = number_at(p, p->at->number);
        p->at++;
        return number;
    }
    if (p->at->kind == PB_TOKEN_STRING) {
        pb_syntax *string = pb_begin(p, PB_A_STRING);
        for (string->name = p->at++->text; p->at->kind == PB_TOKEN_STRING; p->at++)
            string->name = pb_keep_text(p->r, "%s %s", string->name, p->at->text);
        return pb_finish(p, string);
    }
    if (pb_token_is(p->at, "‖") || pb_token_is(p->at, "⟨")) {
        pb_syntax *call = pb_begin(p, PB_A_CALL);
        call->name = pb_token_is(p->at++, "‖") ? "norm" : "dot";
        pb_add_child(p->r, call, pb_expression(p));
        if (pb_accept(p, ","))
            pb_add_child(p->r, call, pb_expression(p));
        pb_expect(p, *call->name == 'n' ? "‖" : "⟩");
        return pb_finish(p, call);
    }
    return pb_token_is(p->at, "(") || pb_token_is(p->at, "[") ? bracketed(p) : named(p);
}

/* subscript = "[" expression "]" | "[" [expression] ":" [expression] "]" */
static const pb_syntax *subscript(pb_parser *p, const pb_syntax *list)
{
    pb_syntax *node = around(p, PB_AN_INDEX, list);
    pb_add_child(p->r, node, pb_token_is(p->at, ":") ? number_at(p, 0) : pb_expression(p));
    if (pb_accept(p, ":")) {
        node->kind = PB_A_SLICE;
        pb_add_child(p->r, node,
                     pb_token_is(p->at, "]") ? number_at(p, INFINITY) : pb_expression(p));
    }
    pb_expect(p, "]");
    return pb_finish(p, node);
}

/* member = "." NAME ["(" items ")"], where u.dot(v) is dot(u, v) */
static const pb_syntax *member(pb_parser *p, const pb_syntax *owner)
{
    pb_syntax *node = around(p, PB_A_MEMBER, owner);
    node->name = pb_expect_name(p, "a name after the dot");
    if (!pb_accept(p, "("))
        return pb_finish(p, node);
    node->kind = PB_A_CALL;
    return items(p, node, ")");
}

/* operand = ("-" | "+" | "!" | "√" | "not") operand | atom {subscript | member} */
static const pb_syntax *operand(pb_parser *p)
{
    const pb_token *first = p->at;
    if (pb_accept(p, "+"))
        return climb(p, PB_BINDS_SIGN);
    if (pb_accept(p, "-") || pb_accept(p, "!") || pb_accept(p, "√") || pb_accept(p, "not")) {
        const pb_syntax *inside = climb(p, *first->text == 'n' ? PB_BINDS_NOT : PB_BINDS_SIGN);
        pb_syntax *node =
            pb_token_is(first, "√")
                ? call_on(p, "sqrt", inside, NULL)
                : operation_on(p, *first->text == '-' ? PB_NEGATE : PB_NOT, inside, NULL);
        node->place.start = first->place.start;
        return node;
    }
    const pb_syntax *node = atom(p);
    while (pb_token_is(p->at, "[") || pb_token_is(p->at, "."))
        node = pb_token_is(p->at++, "[") ? subscript(p, node) : member(p, node);
    return node;
}

/* ---- operators ---- */

/* PB_NUMBER if the next token is none. u @ v binds as a product does. */
static pb_operation next_operator(const pb_parser *p)
{
    for (pb_operation operation = PB_ADD; operation <= PB_OR; operation++)
        if (!pb_is_function(operation) && pb_token_is(p->at, pb_operation_name(operation)))
            return operation;
    return pb_token_is(p->at, "@") ? PB_MULTIPLY : PB_NUMBER;
}

/* chain = sum COMPARISON sum {COMPARISON sum} */
static const pb_syntax *chain(pb_parser *p, const pb_syntax *left)
{
    pb_syntax *all = pb_new_syntax(p->r, PB_A_CHAIN, left->place);
    do {
        const pb_operation operation = next_operator(p);
        p->at++;
        const pb_syntax *right = climb(p, PB_BINDS_SUM);
        pb_add_child(p->r, all, operation_on(p, operation, left, right));
        left = right;
    } while (pb_is_comparison(next_operator(p)));
    return all->children > 1 ? pb_finish(p, all) : all->child[0];
}

static void descend(pb_parser *p)
{
    if (++p->depth > 4 * (size_t)PB_MAX_NESTING)
        pb_fault_at(p->r, p->at->place, "the expression is nested deeper than the limit of 64");
}

/* Reads the operators that bind at least so tightly. Only ^ groups to the right. */
static const pb_syntax *climb(pb_parser *p, pb_binding least)
{
    descend(p);
    const pb_syntax *left = operand(p);
    for (pb_operation operation; (operation = next_operator(p)) != PB_NUMBER;) {
        const pb_binding binding = pb_binding_of_operation(operation);
        if (binding < least)
            break;
        if (pb_is_comparison(operation)) {
            left = chain(p, left);
            continue;
        }
        const bool dot = pb_token_is(p->at++, "@");
        const pb_syntax *right = climb(p, operation == PB_POWER ? PB_BINDS_SIGN : binding + 1);
        left = dot ? call_on(p, "dot", left, right) : operation_on(p, operation, left, right);
    }
    p->depth--;
    return left;
}

/* expression = disjunction ["if" disjunction "else" expression] */
const pb_syntax *pb_expression(pb_parser *p)
{
    const pb_syntax *value = climb(p, PB_BINDS_OR);
    if (!pb_accept(p, "if"))
        return value;
    const pb_syntax *condition = climb(p, PB_BINDS_OR);
    pb_expect(p, "else");
    descend(p);
    pb_syntax *choice = operation_on(p, PB_CHOOSE, value, pb_expression(p));
    p->depth--;
    return pb_add_child(p->r, choice, condition);
}

/* expressions = expression {"," expression} */
const pb_syntax *pb_expressions(pb_parser *p)
{
    const pb_syntax *first = pb_expression(p);
    if (!pb_token_is(p->at, ","))
        return first;
    pb_syntax *tuple = around(p, PB_A_TUPLE, first);
    while (pb_accept(p, ","))
        pb_add_child(p->r, tuple, pb_expression(p));
    return pb_finish(p, tuple);
}

const pb_syntax *pb_parse_formula(pb_reading *r, const pb_script *text)
{
    pb_parser p = {r, .at = pb_tokens_of(r, text)};
    const pb_syntax *formula = pb_expression(&p);
    if (p.at->kind != PB_TOKEN_END)
        pb_unexpected(&p, "the end, or an operator");
    return formula;
}
