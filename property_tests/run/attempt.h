/* An attempt on a claim: one case, and what came of it. */
#ifndef PB_ATTEMPT_H
#define PB_ATTEMPT_H

#include "property_tests/cases/table.h"
#include "property_tests/engine/evaluate.h"

typedef enum {
    PB_FROM_INSTANCE,
    PB_FROM_GOLDEN,
    PB_FROM_RANDOM,
    PB_FROM_DATA,
    PB_FROM_SEARCH,
    PB_FROM_CONTROL,
    PB_ORIGINS
} pb_origin;

extern const char *const pb_origin_names[]; /* ends with NULL */

#define PB_FALSE_ALARM 1e-6       /* of a run */
#define PB_MOST_RECORDED_WORK 1e9 /* of a budget that a case file may hold */

/* What some cases that met the hypotheses have covered. Zero it to start. */
typedef struct {
    size_t cases, degenerate, undecided, overflowed;
    size_t decided,
        normal;           /* and not degenerate; of those, the ones that rest on Student's limit */
    uint64_t lines;       /* bit k: line k was decided */
    pb_sizes least, most; /* among the decided */
    char overflow[sizeof(pb_outcome){0}.reason]; /* the first of its reasons */
} pb_coverage;

void pb_cover(pb_coverage *coverage, const pb_question *q, const pb_case *c,
              const pb_outcome *outcome);
void pb_add_coverage(pb_coverage *coverage, const pb_coverage *more);

/* How far an attempt on all the rows of a table came. Any other on data has only `rows`. */
typedef struct {
    const pb_table *table; /* NULL for any other attempt */
    size_t wanted;         /* rows */
    size_t size;           /* of its case's counts, or of its pass: `wanted` at full size */
    size_t pass;           /* the most rows that were decided with a step for each */
    size_t rows;           /* that its case holds; of single examples, those that were decided */
    bool too_large;        /* at full size, for the budget */
} pb_reach;

typedef struct {
    pb_origin origin;
    char name[128];
    pb_case c;
    pb_budget budget; /* evaluating with this again gives the same outcome */
    pb_outcome outcome;
    bool skipped;       /* it needs more effort than the plan's */
    bool caught;        /* of a control */
    bool unbiased;      /* the case was not chosen for the luck of these draws */
    bool shrunk;        /* it is a smaller case than the one that was found */
    pb_coverage probes; /* of a search */
    uint64_t rising;    /* of a search; bit k: lhs/rhs was still growing with size k */
    pb_reach reach;
    pb_coverage others; /* of a pass over single examples: all its cases, this one too */
} pb_attempt;

/* The same case again, on draws of the substream `name`. */
void pb_decide_afresh(pb_attempt *attempt, const pb_question *q, const char *name, bool insist);

void pb_attempt_copy(pb_attempt *to, const pb_attempt *from);
void pb_attempt_fail(pb_attempt *attempt, const char *reason); /* its verdict becomes `error` */

/* Takes the ratio from each line that no update of the solver reaches: one whose sides stay as they
 * are when every step is made shorter. Returns the work that it took. */
double pb_discount_idle_lines(pb_outcome *outcome, const pb_question *q, const pb_case *c,
                              const pb_budget *budget);

#endif
