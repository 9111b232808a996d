/* The reference is the text that the subject is held to: a call of variants.claim, or of the user's
 * def. A runner runs it on one query. */
#ifndef PB_REFERENCE_H
#define PB_REFERENCE_H

#include "property_tests/audit/query.h"
#include "theorems/language/run/call.h"

typedef struct {
    pb_variant variant; /* its numbers may change while the reference is open */
    pb_compiled_call call;
    const pb_formula *steps;
    double loaded_margin; /* that the losses of the problems have */
    double tolerance,
        floor; /* a right number is off by at most tolerance times its scale, plus floor */
    bool visits_all_pairs; /* it takes a risk or a minimiser */
    bool shuffles;         /* the subject may shuffle all pairs for each request */
    double *work;          /* the audit's */
} pb_reference;

/* Of the subject's `train`, or of its `online`. False, with a rejection, if the text is at fault.
 */
bool pb_open_reference(pb_audit *a, pb_reference *reference, const pb_variant *variant,
                       bool online);
void pb_close_reference(pb_reference *reference);

/* Whether the def can serve as a reference. */
pb_status pb_check_def(const pb_script *file, const char *def, pb_error *error);

enum {
    PB_PAIRS_KEPT = 4,
    PB_MOST_PATHS = 1300
};

/* The pairs whose gradient one run has taken. */
typedef struct {
    size_t count;
    pb_pair first[PB_PAIRS_KEPT];
    uint64_t digest;
} pb_drawn;

/* Runs of the reference. */
typedef struct {
    size_t count, length;
    uint64_t key; /* of their draws; 0 for a walk */
    double *result;
    double *error;       /* how far rounding may move any entry of a result; infinite at a kink */
    double *probability; /* of a path of a walk */
    pb_drawn *drawn;
    double scale;    /* the largest entry of any iterate */
    size_t delicate; /* runs whose error is infinite */
} pb_runs;

typedef struct pb_runner {
    pb_subject losses; /* first, so that the two have one address */
    const pb_reference *reference;
    const pb_query *query;
    struct pb_runner *twin;
    pb_case c;
    pb_def_call call;
    double shift, nudge; /* of each margin: to the variant's, and by as much as rounding could */

    pb_drawn drawn;  /* in the latest run */
    size_t in_setup; /* of those pairs, the ones before any draw */
    double scale;
    bool wild; /* some run has met a margin at which honest code may lose digits, or overflow */
    bool uncoupled;   /* some run has drawn other pairs than its twin */
    double work;      /* of the dearest run so far, in rough nanoseconds */
    double cost;      /* the same, in operations of a subject */
    pb_ending ending; /* the first but PB_RAN, which ends all runs */
    pb_error cause;

    pb_runs walk; /* all paths, with their errors; none if there are too many */
} pb_runner;

pb_runner *pb_new_runner(const pb_reference *reference, const pb_query *query);
void pb_free_runner(pb_runner *runner);

/* After a change to the numbers of the reference's variant. */
void pb_reload(pb_runner *runner);

/* False if the run has no result. */
bool pb_run_reference(pb_runner *runner, double *result, pb_source *source);

void pb_walk_reference(pb_runner *runner); /* fills runner->walk */

/* Sampled runs, whose errors are the tolerance alone until they are measured. `key` is not 0. */
pb_runs pb_sample_reference(pb_runner *runner, uint64_t key, size_t count);
void pb_measure_errors(pb_runner *runner, pb_runs *runs);
void pb_clear_runs(pb_runs *runs);

static inline const double *pb_result_of(const pb_runs *runs, size_t k)
{
    return runs->result + k * runs->length;
}

/* The largest difference of two entries, or anything from `enough` up if it is that large. */
double pb_largest_gap(const double *x, const double *y, size_t length, double enough);

#endif
