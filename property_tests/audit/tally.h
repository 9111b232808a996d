/* Frequencies against a known law, by exact binomial tests. The worst outcome is named, so that a
 * failure can be told in the user's terms. */
#ifndef PB_TALLY_H
#define PB_TALLY_H

#include "property_tests/audit/audit.h"

enum {
    PB_MOST_OUTCOMES = 1300,
    PB_MOST_TALLIES = 5
};

/* Several tallies may count the same draws. Give the outcomes of an earlier one the simpler names.
 */
typedef struct pb_tally {
    size_t outcomes, total;
    double probability[PB_MOST_OUTCOMES];
    size_t count[PB_MOST_OUTCOMES];
    /* Writes the subject of a sentence, such as "row 3". */
    void (*name)(char *text, size_t size, size_t outcome, const void *context);
} pb_tally;

typedef struct {
    pb_tally tally[PB_MOST_TALLIES];
    void (*draw)(pb_audit *a, pb_tally *tally, void *context); /* makes a request, and counts */
    void *context;
    size_t requests;   /* of the first look; each of two more has four times as many in all */
    char setting[160]; /* such as "with n = 3" */
} pb_census;

void pb_count_outcome(pb_tally *tally, size_t outcome);
void pb_make_uniform(pb_tally *tally, size_t outcomes,
                     void (*name)(char *, size_t, size_t, const void *));

/* With how many seeds the failure that is being replayed was found. */
size_t pb_runs_of_replay(const pb_audit *a, size_t otherwise);

/* Accuses the subject if some frequency is too far from its probability. */
void pb_take_census(pb_audit *a, pb_census *census);

#endif
