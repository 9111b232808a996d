/* A question is a claim made ready for trial: its formulas parsed, and perhaps one thing changed,
 * by a control or by a user's conjecture. Threads may share one. */
#ifndef PB_QUESTION_H
#define PB_QUESTION_H

#include "theorems/claim.h"
#include "theorems/language/formula.h"

typedef struct {
    const pb_line *line;
    pb_formula *lhs, *rhs, *when, *degenerate, *trivial; /* the last three may be NULL */
} pb_parsed_line;

typedef struct {
    const pb_claim *claim;
    const pb_subject *subject;
    pb_scope scope;                            /* the numeric fields, then the quantities */
    pb_formula *hypothesis[PB_MAX_HYPOTHESES]; /* NULL if waived */
    pb_parsed_line line[PB_MAX_LINES];
    size_t lines;
    uint64_t uses; /* the symbols that occur in any of these */
} pb_question;

pb_scope pb_measure_scope(const pb_measure *measure);

/* `change` may be NULL; its instance is not read. On failure nothing is left to clear. */
pb_status pb_question_init(pb_question *q, const pb_claim *claim, const pb_control *change,
                           pb_error *error);
void pb_question_clear(pb_question *q);

const char *pb_line_name(const pb_line *line);

#endif
