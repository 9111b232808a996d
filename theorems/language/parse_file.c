/* Statements and files. Words such as `check` and `given` are keywords only where a statement can
 * mean nothing else, so they remain free as names. */
#include <string.h>

#include "theorems/language/parser.h"

static void statement(pb_parser *p, pb_syntax *block);

static bool accept_kind(pb_parser *p, pb_token_kind kind)
{
    const bool found = p->at->kind == kind;
    p->at += found;
    return found;
}

static const char *optional_string(pb_parser *p)
{
    return p->at->kind == PB_TOKEN_STRING ? p->at++->text : NULL;
}

static void add(pb_parser *p, pb_syntax *block, pb_syntax *node)
{
    if (!node->title && p->at->kind == PB_TOKEN_NEWLINE && *p->at->text)
        node->title = p->at->text;
    pb_add_child(p->r, block, pb_finish(p, node));
}

/* block = ":" (NEWLINE INDENT {statement} DEDENT | statement) */
static const pb_syntax *block_of(pb_parser *p)
{
    pb_expect(p, ":");
    pb_syntax *block = pb_begin(p, PB_A_BLOCK);
    if (++p->depth > 4 * (size_t)PB_MAX_NESTING)
        pb_fault_at(p->r, p->at->place, "blocks are nested deeper than the limit of 64");
    if (!accept_kind(p, PB_TOKEN_NEWLINE))
        statement(p, block);
    else if (!accept_kind(p, PB_TOKEN_INDENT))
        pb_unexpected(p, "an indented block");
    else
        while (!accept_kind(p, PB_TOKEN_DEDENT))
            statement(p, block);
    p->depth--;
    return block;
}

/* ---- what Python has ---- */

/* conditional = ("if" | "elif") expression block [conditional | "else" block] */
static pb_syntax *conditional(pb_parser *p)
{
    pb_syntax *node = pb_begin(p, PB_AN_IF);
    p->at++;
    pb_add_child(p->r, node, pb_expression(p));
    pb_add_child(p->r, pb_finish(p, node), block_of(p));
    if (pb_token_is(p->at, "elif")) {
        pb_syntax *rest = pb_begin(p, PB_A_BLOCK);
        if (++p->depth > PB_MAX_NESTING)
            pb_fault_at(p->r, p->at->place, "the branches are more than the limit of 64");
        pb_add_child(p->r, node, pb_add_child(p->r, rest, conditional(p)));
        p->depth--;
    } else if (pb_accept(p, "else")) {
        pb_add_child(p->r, node, block_of(p));
    }
    return node;
}

static pb_operation next_update(const pb_parser *p)
{
    for (pb_operation operation = PB_ADD; operation <= PB_POWER; operation++)
        if (pb_token_is(p->at, pb_keep_text(p->r, "%s=", pb_operation_name(operation))))
            return operation;
    return PB_NUMBER;
}

/* assignment = expressions "=" (assignment | expressions). a = b = x is b = x, then a = b. */
static void assignment(pb_parser *p, pb_syntax *block, const pb_syntax *target)
{
    pb_syntax *node = pb_new_syntax(p->r, PB_AN_ASSIGNMENT, target->place);
    const pb_syntax *value = pb_expressions(p);
    if (pb_accept(p, "=")) {
        if (++p->depth > PB_MAX_NESTING)
            pb_fault_at(p->r, p->at->place, "the targets are more than the limit of 64");
        assignment(p, block, value);
        p->depth--;
    }
    add(p, block, pb_add_child(p->r, pb_add_child(p->r, node, target), value));
}

/* plain = assignment | target UPDATE expression | list ".append(" expression ")" | call | STRING */
static void plain_statement(pb_parser *p, pb_syntax *block)
{
    const pb_syntax *left = pb_expressions(p);
    const pb_operation operation = p->at->kind == PB_TOKEN_SIGN ? next_update(p) : PB_NUMBER;
    pb_syntax *node = pb_new_syntax(p->r, PB_AN_UPDATE, left->place);
    if (pb_accept(p, "=")) {
        assignment(p, block, left);
        return;
    }
    if (operation != PB_NUMBER) {
        p->at++;
        node->operation = operation;
        pb_add_child(p->r, pb_add_child(p->r, node, left), pb_expression(p));
    } else if (left->kind == PB_A_CALL) {
        *node = *left;
        node->kind =
            strcmp(left->name, "append") == 0 && left->children == 2 ? PB_AN_APPEND : PB_A_CALL;
    } else if (left->kind == PB_A_STRING) {
        *node = (pb_syntax){PB_A_REMARK, left->place, .name = "statement"};
        pb_add_child(p->r, node, left);
    } else {
        pb_fault_at(p->r, left->place, "this line does nothing%s",
                    pb_binding_of(left) <= PB_BINDS_COMPARISON
                        ? "; an inequality follows `check` or `assume`"
                        : "; expected a statement such as x = ... or check ...");
    }
    add(p, block, node);
}

/* ---- what a claim has ---- */

/* given = "given" NAME {"," NAME} ":" expression {"," given} */
static void given(pb_parser *p, pb_syntax *block)
{
    do {
        const pb_token *first = p->at;
        do
            pb_expect_name(p, "the name of a key, as in `given S: sample`");
        while (pb_accept(p, ","));
        const pb_token *end = p->at;
        if (!pb_accept(p, ":") && !pb_accept(p, "in"))
            pb_unexpected(p, "a colon and a type, as in `given S: sample`");
        const pb_syntax *type = pb_expression(p);
        for (const pb_token *name = first; name < end; name += 2) {
            pb_syntax *node = pb_new_syntax(p->r, PB_A_GIVEN, name->place);
            node->name = name->text;
            add(p, block, pb_add_child(p->r, node, type));
        }
    } while (pb_accept(p, ",") && p->at->kind != PB_TOKEN_NEWLINE);
}

/* line = [(NAME | STRING) ":"] expression ["with" "probability" ["at" "least"] expression] */
static void line(pb_parser *p, pb_syntax *node)
{
    if ((p->at->kind == PB_TOKEN_NAME || p->at->kind == PB_TOKEN_STRING) &&
        pb_token_is(p->at + 1, ":")) {
        node->name = p->at->text;
        p->at += 2;
    }
    pb_add_child(p->r, node, pb_expression(p));
    if (node->kind != PB_A_CHECK || !pb_accept(p, "with"))
        return;
    pb_expect(p, "probability");
    if (!pb_accept(p, ">=") && pb_token_is(p->at, "at") && pb_token_is(p->at + 1, "least"))
        p->at += 2;
    pb_add_child(p->r, node, pb_expression(p));
}

/* instance = "instance" NAME [STRING] [":" expression] */
static void instance(pb_parser *p, pb_syntax *node)
{
    node->name = pb_expect_name(p, "a name for the instance");
    node->title = optional_string(p);
    if (pb_accept(p, ":"))
        pb_add_child(p->r, node, pb_expression(p));
    node->title = node->title ? node->title : node->name;
}

/* control = "control" STRING "on" NAME ":" argument {"," argument} */
static void control(pb_parser *p, pb_syntax *node)
{
    node->title = optional_string(p);
    if (!node->title)
        pb_unexpected(p, "a description of the fault, in quotes");
    pb_expect(p, "on");
    node->name = pb_expect_name(p, "the name of an instance");
    pb_expect(p, ":");
    do
        pb_add_child(p->r, node, pb_argument(p));
    while (pb_accept(p, ","));
}

static void use(pb_parser *p, pb_syntax *node)
{
    node->name = pb_expect_name(p, "the name of a setting");
}

static void values(pb_parser *p, pb_syntax *node)
{
    pb_add_child(p->r, node, pb_expressions(p));
}

static void remark(pb_parser *p, pb_syntax *node)
{
    node->name = p->at[-1].text;
    values(p, node);
}

/* where = "where" NAME STRING */
static void where(pb_parser *p, pb_syntax *node)
{
    pb_syntax *name = pb_begin(p, PB_A_NAME);
    node->name = "where";
    name->name = pb_expect_name(p, "a name and its meaning, as in `where r \"the distance\"`");
    pb_add_child(p->r, node, name);
    if (!(node->title = optional_string(p)))
        pb_unexpected(p, "its meaning, in quotes; a condition follows `assume` or `if`");
}

/* clang-format off */
static const struct keyword {
    const char *word;
    pb_syntax_kind kind;
    void (*read)(pb_parser *p, pb_syntax *node);
} keywords[] = {
    {"check", PB_A_CHECK, line}, {"exists", PB_AN_EXISTS, line}, {"assume", PB_AN_ASSUME, line},
    {"return", PB_A_RETURN, values}, {"break", PB_A_BREAK}, {"continue", PB_A_CONTINUE},
    {"pass", PB_A_BLOCK}, {"given", PB_A_GIVEN}, {"use", PB_A_USE, use},
    {"instance", PB_AN_INSTANCE, instance}, {"control", PB_A_CONTROL, control},
    {"source", PB_A_REMARK, remark}, {"provenance", PB_A_REMARK, remark},
    {"erratum", PB_A_REMARK, remark}, {"repair", PB_A_REMARK, remark},
    {"powerless", PB_A_REMARK, remark}, {"trivial", PB_A_REMARK, remark},
    {"degenerate", PB_A_REMARK, remark}, {"has", PB_A_REMARK, remark},
    {"where", PB_A_REMARK, where}};

static const char *const absent[][2] = {
    {"while", "there is no `while`, so that every program ends; write `for t in range(T):`"},
    {"print", "a claim prints nothing; `pairbound replay` shows the quantities of a case"},
    {"assert", "write `check` for what is claimed, and `assume` for a hypothesis"},
    {"def", "a def stands at the top level, outside any claim"},
    {"surrogate", "a surrogate stands at the top level, outside any claim"},
    {"claim", "a claim stands at the top level, with no indentation"},
    {"else", "this `else` follows no `if`"}, {"elif", "this `elif` follows no `if`"}};
/* clang-format on */

/* An `=` or a `,` after it shows that a word is a variable. */
static bool is_keyword(const pb_token *token, const char *word)
{
    const pb_token *next = token + 1;
    return pb_token_is(token, word) &&
           !(next->kind == PB_TOKEN_SIGN && (strchr(next->text, '=') || strchr(",.", *next->text)));
}

static void refuse_misspelt_keyword(pb_parser *p)
{
    pb_suggestion suggestion = {.typed = p->at->text};
    for (size_t k = 0; k < PB_LENGTH(absent); k++)
        if (is_keyword(p->at, absent[k][0]))
            pb_fault_at(p->r, p->at->place, "%s", absent[k][1]);
    if (p->at->kind == PB_TOKEN_INDENT)
        pb_fault_at(p->r, p->at->place, "this line is indented, but no ':' opens a block");
    if (p->at->kind != PB_TOKEN_NAME || p->at[1].kind == PB_TOKEN_SIGN ||
        p->at[1].kind >= PB_TOKEN_NEWLINE)
        return;
    for (size_t k = 0; k < PB_LENGTH(keywords); k++)
        pb_suggest(&suggestion, keywords[k].word);
    pb_suggest(&suggestion, "for");
    if (suggestion.nearest)
        pb_fault_at(p->r, p->at->place, "no statement begins with '%s'%s", p->at->text,
                    pb_did_you_mean(p->r, &suggestion));
}

static void simple_statement(pb_parser *p, pb_syntax *block)
{
    const struct keyword *keyword = keywords;
    while (keyword < keywords + PB_LENGTH(keywords) && !is_keyword(p->at, keyword->word))
        keyword++;
    if (keyword == keywords + PB_LENGTH(keywords)) {
        refuse_misspelt_keyword(p);
        plain_statement(p, block);
        return;
    }
    pb_syntax *node = pb_begin(p, keyword->kind);
    p->at++;
    if (keyword->kind == PB_A_GIVEN) {
        given(p, block);
        return;
    }
    if (keyword->read)
        keyword->read(p, node);
    add(p, block, node);
}

/* Nothing needs importing. */
static bool skip_import(pb_parser *p)
{
    if (!is_keyword(p->at, "import") && !is_keyword(p->at, "from"))
        return false;
    while (!accept_kind(p, PB_TOKEN_NEWLINE))
        p->at++;
    return true;
}

/* statement = for_clause block | conditional | simple {";" simple} NEWLINE */
static void statement(pb_parser *p, pb_syntax *block)
{
    if (pb_token_is(p->at, "for")) {
        pb_syntax *loop = pb_for_clause(p);
        pb_add_child(p->r, block, pb_add_child(p->r, loop, block_of(p)));
    } else if (pb_token_is(p->at, "if")) {
        pb_add_child(p->r, block, conditional(p));
    } else if (!skip_import(p)) {
        do
            simple_statement(p, block);
        while (pb_accept(p, ";") && p->at->kind != PB_TOKEN_NEWLINE);
        if (!accept_kind(p, PB_TOKEN_NEWLINE))
            pb_unexpected(p, "the end of the line, or an operator");
    }
}

/* ---- the top level ---- */

/* parameters = "(" {NAME [":" expression] ["=" expression] ","} ")" ["->" expression] */
static const pb_syntax *parameters(pb_parser *p)
{
    pb_syntax *all = pb_begin(p, PB_A_TUPLE);
    pb_expect(p, "(");
    while (!pb_token_is(p->at, ")")) {
        pb_syntax *one = pb_begin(p, PB_A_KEYWORD);
        one->name = pb_expect_name(p, "a name for the argument");
        if (pb_accept(p, ":"))
            pb_expression(p);
        if (pb_accept(p, "="))
            pb_add_child(p->r, one, pb_expression(p));
        pb_add_child(p->r, all, one);
        if (!pb_accept(p, ","))
            break;
    }
    pb_expect(p, ")");
    if (pb_accept(p, "->"))
        pb_expression(p);
    return pb_finish(p, all);
}

/* definition = ("claim" ID [STRING] | "setting" NAME | ("def" | "surrogate") NAME parameters) block
 */
static const pb_syntax *definition(pb_parser *p)
{
    static const char *const words[] = {"claim", "setting", "def", "surrogate"};
    pb_suggestion suggestion = {.typed = p->at->text};
    for (size_t k = 0; k < PB_LENGTH(words); k++) {
        pb_suggest(&suggestion, words[k]);
        if (!pb_token_is(p->at, words[k]))
            continue;
        pb_syntax *node = pb_begin(p, (pb_syntax_kind)(PB_A_CLAIM + k));
        p->at++;
        node->name =
            pb_expect_name(p, k == 0 ? "an id, as in `claim my.bound \"Title\":`" : "a name");
        node->title = k == 0 ? optional_string(p) : NULL;
        if (node->kind >= PB_A_DEF)
            pb_add_child(p->r, node, parameters(p));
        return pb_finish(p, pb_add_child(p->r, node, block_of(p)));
    }
    pb_fault_at(
        p->r, p->at->place, "%s%s",
        p->at->kind == PB_TOKEN_INDENT
            ? "this line is indented, but no `claim` or `def` opens a block"
            : "at the top level stand only `claim`, `def`, `surrogate`, `setting` and `instance`",
        p->at->kind == PB_TOKEN_NAME ? pb_did_you_mean(p->r, &suggestion) : "");
}

const pb_syntax *pb_parse_file(pb_reading *r, const pb_script *text)
{
    pb_parser p = {r, .at = pb_tokens_of(r, text)};
    pb_syntax *file = pb_begin(&p, PB_A_BLOCK);
    while (p.at->kind != PB_TOKEN_END)
        if (is_keyword(p.at, "instance") || p.at->kind == PB_TOKEN_STRING)
            statement(&p, file);
        else if (!skip_import(&p))
            pb_add_child(r, file, definition(&p));
    return file;
}
