/* A question is a claim made ready for trial: its formulas parsed, and perhaps something changed,
 * by a control or by a user's conjecture. Threads may share one. */
#ifndef PB_QUESTION_H
#define PB_QUESTION_H

#include "property_tests/cases/conjecture.h"
#include "property_tests/cases/sizes.h"
#include "theorems/claim.h"
#include "theorems/language/program.h"

enum {
    PB_MAX_CONDITIONS = PB_MAX_HYPOTHESES + 2 * PB_MAX_ASKED
};

/* lhs <= rhs, or lhs = rhs. */
typedef struct {
    const pb_line *line;
    const pb_formula *lhs, *rhs, *when, *degenerate, *trivial; /* the last three may be NULL */
    const char *left, *right;                                  /* the sides as they are written */
    bool identity;
    bool without_ratio; /* the claim says "degenerate" of every case: it means only the ratio */
    bool reversed;      /* it is written with >=, so that lhs is its right side */
    /* Some case is to have lhs >= rhs. Such a line holds on a case that shows it, and is otherwise
     * inconclusive. A search hunts for that case as it would for a violation. */
    bool exists, strict, hunted;
} pb_parsed_line;

typedef struct {
    const char *name, *text;
    const pb_formula *formula; /* NULL if it is waived */
} pb_condition;

typedef struct {
    const pb_claim *claim;
    const pb_text_claim *text; /* NULL for a claim in C */
    const pb_subject *subject;
    const struct pb_worst_case *worst;         /* of a case file that has one */
    pb_scope scope;                            /* the numeric fields, then the quantities */
    pb_condition condition[PB_MAX_CONDITIONS]; /* the claim's hypotheses, then the user's */
    size_t conditions;
    pb_parsed_line line[PB_MAX_LINES];
    size_t lines;
    pb_ranges ranges;
    size_t kappa;  /* the symbol that is 0 where no pair has a gradient; scope.count if none is */
    uint64_t uses; /* the symbols that occur in any formula */
    pb_reading reading;
} pb_question;

pb_scope pb_measure_scope(const pb_measure *measure);

/* The control may be NULL; its instance is not read. On failure nothing is left to clear. */
pb_status pb_question_init(pb_question *q, const pb_claim *claim, const pb_control *control,
                           pb_error *error);
pb_status pb_question_ask(pb_question *q, const pb_claim *claim, const pb_conjecture *conjecture,
                          pb_error *error);
void pb_question_clear(pb_question *q);

const char *pb_line_name(const pb_line *line);

#endif
