/* A query is a request for a run, but for its seed, with the replies that it has had. */
#ifndef PB_QUERY_H
#define PB_QUERY_H

#include "property_tests/audit/audit.h"
#include "property_tests/cases/memory.h"

typedef struct pb_query {
    pb_model model;
    pb_sample S; /* dense */
    pb_point *z;
    double *x, *eta;
    size_t steps;
    const char *policy; /* with `slots`, of an online learner; NULL for `train` */
    size_t slots;
    bool average; /* a result is w and then the average */
    struct pb_query
        *twin; /* of the same sizes: it gets the same seed, and its w follows this one's */

    size_t runs;    /* that a first look takes */
    bool whole_law; /* is on trial, and not only its support */

    json_t *request;
    pb_text line;
    double *reply;
    size_t *seed, replies;
    size_t witness; /* the reply that has spoken most against the latest reference */
} pb_query;

/* With room for the rows and the steps. Each row has the label 0. */
pb_query *pb_new_query(pb_model model, size_t n, size_t steps);
void pb_free_query(pb_query *q); /* and its twin */

pb_query *pb_copy_query(const pb_query *q); /* its rows and its steps */

/* NULL, with a rejection, if it is no request for a run on a listed problem. */
pb_query *pb_query_of_request(pb_audit *a, const json_t *request);

size_t pb_result_length(const pb_query *q);
bool pb_has_graded_labels(const pb_query *q);

/* Reply k, which is asked for if it is new. NULL once the check has ended, as it does at a number
 * that is not finite. */
const double *pb_reply_to(pb_audit *a, pb_query *q, size_t k);

/* Makes the witness the latest request, so that an accusation shows it. */
void pb_show_witness(pb_audit *a, pb_query *q);

/* Such as "(auc, hinge, n = 2, d = 1, 1 step from eta = 0.5)". */
pb_error pb_where(const pb_query *q);

#endif
