/* What the rules of the grammar share. There is one function a rule, with the rule above it. */
#ifndef PB_PARSER_H
#define PB_PARSER_H

#include "theorems/language/syntax.h"
#include "theorems/language/tokens.h"

typedef struct {
    pb_reading *r;
    const pb_token *at; /* the next token */
    size_t depth;
} pb_parser;

bool pb_token_is(const pb_token *token, const char *text); /* that name or sign */
bool pb_accept(pb_parser *p, const char *text);
void pb_expect(pb_parser *p, const char *text);
const char *pb_expect_name(pb_parser *p, const char *wanted);
_Noreturn void pb_unexpected(const pb_parser *p, const char *wanted);

/* A node that starts at the next token, and its end at the last one that was read. */
pb_syntax *pb_begin(const pb_parser *p, pb_syntax_kind kind);
pb_syntax *pb_finish(const pb_parser *p, pb_syntax *node);

const pb_syntax *pb_expression(pb_parser *p);
const pb_syntax *pb_expressions(pb_parser *p); /* a tuple if there are commas */
const pb_syntax *pb_argument(pb_parser *p);    /* an expression, or NAME = one */
pb_syntax *pb_for_clause(pb_parser *p);

#endif
