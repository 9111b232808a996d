/* Text as tokens, with Python's rules for lines and indentation. Greek letters and pasted signs of
 * mathematics become their plain spellings here, so the parser knows only those. */
#ifndef PB_TOKENS_H
#define PB_TOKENS_H

#include "theorems/language/text.h"

typedef enum {
    PB_TOKEN_NAME,
    PB_TOKEN_NUMBER,
    PB_TOKEN_STRING,
    PB_TOKEN_SIGN,
    PB_TOKEN_NEWLINE,
    PB_TOKEN_INDENT,
    PB_TOKEN_DEDENT,
    PB_TOKEN_END
} pb_token_kind;

typedef struct {
    pb_token_kind kind;
    const char *text; /* its spelling; a string's content; at a line's end, its comment or "" */
    double number;
    pb_place place;
} pb_token;

/* The last is PB_TOKEN_END. A formula has no lines: its line ends are spaces. */
const pb_token *pb_tokens_of(pb_reading *r, const pb_script *text);

/* The letter for a name such as "eta"; NULL if there is none. */
const char *pb_greek_letter(const char *name);

#endif
