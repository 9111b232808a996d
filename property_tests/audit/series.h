/* The designs that the checks of `train` go through. */
#ifndef PB_SERIES_H
#define PB_SERIES_H

#include "property_tests/audit/design.h"

typedef struct {
    const char *check;
    const pb_design *design;
    size_t designs;
    size_t runs;    /* of a design that names none */
    bool whole_law; /* is on trial, and not only its support */
    bool on_all;    /* problems, though the whole law is on trial */
    bool
        unless_walked; /* it repeats the designs of which a check of the support could say little */
} pb_series;

const pb_series *pb_series_at(size_t k); /* NULL past the last */

/* What a pass through a series has come to. */
typedef struct {
    pb_query *failed; /* the query on which the subject is accused, for the caller to free */
    size_t tried[PB_MOST_PROBLEMS];
    pb_error cause; /* why the latest design was left out */
} pb_series_result;

/* On each problem, or only on that one. `model` is what the posing takes beside those. */
void pb_go_through(pb_audit *a, const pb_series *series, const pb_posing *model,
                   pb_series_result *progress);

/* Compares the subject with the reference on the requests of the failure that is being replayed. */
void pb_replay_run(pb_audit *a, const pb_reference *reference, bool whole_law, bool average);

#endif
