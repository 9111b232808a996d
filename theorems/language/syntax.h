/* The syntax tree, of a formula and of a file of claims alike (docs/language.md). */
#ifndef PB_SYNTAX_H
#define PB_SYNTAX_H

#include "theorems/language/operation.h"
#include "theorems/language/text.h"

/* After each kind, what its node holds. Children in brackets may be absent. */
typedef enum {
    PB_A_NUMBER,        /* number */
    PB_A_STRING,        /* name */
    PB_A_NAME,          /* name */
    PB_AN_OPERATION,    /* operation; its operands. For PB_CHOOSE: A, B, the condition */
    PB_A_CHAIN,         /* a < b <= c: two or more comparisons, which share their inner operands */
    PB_A_CALL,          /* name; the arguments */
    PB_A_KEYWORD,       /* name; the value of that argument */
    PB_AN_INDEX,        /* the list, the index */
    PB_A_SLICE,         /* the list, from, to */
    PB_A_MEMBER,        /* name; the value whose member it is */
    PB_A_LIST,          /* the items */
    PB_A_TUPLE,         /* the items */
    PB_A_COMPREHENSION, /* the item, and then a `for` or a filter for each clause */
    PB_A_FILTER,        /* the condition */

    PB_A_BLOCK,       /* the statements */
    PB_AN_ASSIGNMENT, /* the target, the value */
    PB_AN_UPDATE,     /* operation; the target, the value */
    PB_AN_APPEND,     /* the list, the item */
    PB_A_FOR,         /* the target, the list, [a block] */
    PB_AN_IF,         /* the condition, a block, [a block] */
    PB_A_RETURN,      /* the value */
    PB_A_BREAK,
    PB_A_CONTINUE,

    PB_A_GIVEN,     /* name; the type */
    PB_AN_ASSUME,   /* [name]; the condition */
    PB_A_CHECK,     /* [name]; the comparison, [the probability] */
    PB_AN_EXISTS,   /* [name]; the comparison */
    PB_A_REMARK,    /* name, such as "source" or "has"; what follows it */
    PB_AN_INSTANCE, /* name, [title]; [a call that builds it] */
    PB_A_CONTROL,   /* name (of its instance), title; keywords */
    PB_A_USE,       /* name (of a setting) */

    PB_A_CLAIM,    /* name, title; a block */
    PB_A_SETTING,  /* name; a block */
    PB_A_DEF,      /* name; a tuple of names and keywords, a block */
    PB_A_SURROGATE /* name; a tuple of one name, a block */
} pb_syntax_kind;

typedef struct pb_syntax {
    pb_syntax_kind kind;
    pb_place place; /* of all of it */
    const char *name;
    const char *title; /* for a statement without one, the comment at the end of its line */
    double number;
    pb_operation operation;
    const struct pb_syntax **child;
    size_t children;
    size_t height; /* of the tree below it */
} pb_syntax;

const pb_syntax *pb_parse_formula(pb_reading *r, const pb_script *text);
const pb_syntax *pb_parse_file(pb_reading *r, const pb_script *text); /* a block */

pb_syntax *pb_new_syntax(pb_reading *r, pb_syntax_kind kind, pb_place place);
pb_syntax *pb_add_child(pb_reading *r, pb_syntax *parent, const pb_syntax *child);

/* How tightly an expression binds: an operand that binds less than its place needs brackets. */
typedef enum {
    PB_BINDS_CHOICE,
    PB_BINDS_OR,
    PB_BINDS_AND,
    PB_BINDS_NOT,
    PB_BINDS_COMPARISON,
    PB_BINDS_SUM,
    PB_BINDS_PRODUCT,
    PB_BINDS_SIGN,
    PB_BINDS_POWER,
    PB_BINDS_ATOM
} pb_binding;

pb_binding pb_binding_of_operation(pb_operation operation);
pb_binding pb_binding_of(const pb_syntax *expression);

/* An expression in its one standard spelling, so that equal texts mean equal trees. */
const char *pb_spell(pb_reading *r, const pb_syntax *expression);

#endif
