/* What a run tries on a claim. */
#ifndef PB_PLAN_H
#define PB_PLAN_H

#include "property_tests/cases/table.h"
#include "property_tests/run/search.h"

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
    size_t rows;             /* the most in a case from a table; 0 for the effort's */
    const char *task, *loss; /* if not NULL, they narrow the cases that are drawn */
    pb_conjecture conjecture;
    double work; /* of the search on each claim; 0 for the effort's */
    bool fail_fast;
    pb_progress progress;
} pb_plan;

extern const char *const pb_effort_names[]; /* ends with NULL */

/* The number of attempts of each origin. */
typedef struct {
    size_t of[PB_ORIGINS], total;
    size_t whole; /* the last of those from data, which want all the rows of a table */
} pb_agenda;

/* Whether the plan asks about less than the claim as it is stated, or about something else. */
bool pb_is_narrowed(const pb_plan *plan);

double pb_work_of_the_search(const pb_plan *plan, const pb_claim *claim);
pb_agenda pb_agenda_for(const pb_question *q, const pb_plan *plan);

/* Makes attempt k of the agenda. It depends on the seed, the claim's id and k alone. */
void pb_make_attempt(pb_attempt *attempt, const pb_question *q, const pb_plan *plan, size_t k);

#endif
