/* Holds the replies to a query to the reference. Each function accuses the subject if they differ.
 */
#ifndef PB_COMPARE_H
#define PB_COMPARE_H

#include "property_tests/audit/reference.h"

/* By its walk if the runner has one, and by sampled runs otherwise. All replies so far count. */
void pb_compare(pb_audit *a, pb_runner *runner, pb_query *q);

/* ranks.c */
void pb_compare_ranks(pb_audit *a, pb_runner *runner, pb_query *q);

#endif
