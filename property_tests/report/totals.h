/* What a document of `verify` or `search` adds up to, in numbers and in sentences. */
#ifndef PB_TOTALS_H
#define PB_TOTALS_H

#include "property_tests/cases/json.h"

typedef struct {
    size_t claims, failed, applied, held, tight, powerless;
    size_t slips, readings; /* refuted as expected: printed statements, and ours */
    size_t cases, undecided, probes, undecided_probes, overflowed; /* probes are not cases here */
    size_t goldens, own_goldens;
    size_t controls, caught, skipped, of_code, of_formulas, of_hypotheses;
} pb_totals;

#define PB_TIGHT 0.5 /* a bound that half of it would break */

pb_totals pb_totals_of(const json_t *document);
size_t pb_decided_claims(const pb_totals *totals);

void pb_write_headline(FILE *file, const json_t *document); /* did anything fail? */

/* Plain text, which may hold a user's. */
typedef struct {
    char text[2048];
} pb_sentences;

pb_sentences pb_power_of(const json_t *document); /* how much does green mean? */
pb_sentences pb_coverage_of(const json_t *claim); /* at which sizes, and what was not decided? */

/* Whether all the rows of some table were too many for the claim's budget. */
bool pb_is_cut(const json_t *claim);
pb_sentences pb_rows_in_cases(const json_t *document); /* how many does a case on data have? */

/* Of the few that matter most: "n 64, t 900+", where + marks one that is rising. */
pb_sentences pb_greatest_sizes(const json_t *claim);

#endif
