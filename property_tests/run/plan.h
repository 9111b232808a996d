/* What a run tries, and one attempt on a claim. */
#ifndef PB_PLAN_H
#define PB_PLAN_H

#include "property_tests/cases/table.h"
#include "property_tests/engine/evaluate.h"

#define PB_FALSE_ALARM 1e-6 /* of a run */
#define PB_CLAIM_SHARES 1024

typedef enum {
    PB_VERIFY,
    PB_VERIFY_DATA, /* only the tables' rows, the controls, and the instances of solver.* */
    PB_SEARCH,
    PB_SEARCH_COLD /* without the named instances */
} pb_mode;

typedef struct {
    pb_mode mode;
    uint64_t seed;
    pb_effort effort;
    const pb_table *tables;
    size_t table_count;
    const char *task, *loss;  /* if not NULL, they narrow the cases that are drawn */
    const char *bound, *line; /* a conjecture, and the only line that counts */
    bool fail_fast;
} pb_plan;

typedef enum {
    PB_FROM_INSTANCE,
    PB_FROM_GOLDEN,
    PB_FROM_RANDOM,
    PB_FROM_DATA,
    PB_FROM_SEARCH,
    PB_FROM_CONTROL,
    PB_ORIGINS
} pb_origin;

extern const char *const pb_effort_names[]; /* both end with NULL */
extern const char *const pb_origin_names[];

/* One case, and what came of it. */
typedef struct {
    pb_origin origin;
    char name[128];
    pb_case c;
    pb_budget budget; /* evaluating with this again gives the same outcome */
    pb_outcome outcome;
    size_t cases;  /* that met the hypotheses on the way: at most 1, but for a search */
    bool skipped;  /* it needs more effort than the plan's */
    bool unbiased; /* the case was not chosen for the luck of these draws */
} pb_attempt;

/* The number of attempts of each origin. */
typedef struct {
    size_t of[PB_ORIGINS], total;
} pb_agenda;

/* Whether the plan asks about less than the claim as it is stated, or about something else. */
bool pb_is_narrowed(const pb_plan *plan);

pb_agenda pb_agenda_for(const pb_question *q, const pb_plan *plan);

/* Makes attempt k of the agenda. It depends on the seed, the claim's id and k alone. */
void pb_make_attempt(pb_attempt *attempt, const pb_question *q, const pb_plan *plan, size_t k);

/* The same case again, on draws of the substream `name`. */
void pb_decide_afresh(pb_attempt *attempt, const pb_question *q, const char *name, bool insist);

void pb_attempt_copy(pb_attempt *to, const pb_attempt *from);
void pb_attempt_fail(pb_attempt *attempt, const char *reason); /* its verdict becomes `error` */

#endif
