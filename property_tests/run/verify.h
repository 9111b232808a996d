/* Tries claims, on OpenMP's threads. No finding depends on their number, or on the other claims. */
#ifndef PB_VERIFY_H
#define PB_VERIFY_H

#include "property_tests/run/finding.h"

/* Hears of claim k once it is concluded: from any thread, but never from two at once. */
typedef struct {
    void (*hear)(void *context, size_t k, const pb_finding *finding);
    void *context;
} pb_listener;

/* A NULL among the claims is passed over. Under `fail_fast`, so are claims after a failed one. */
pb_status pb_verify(const pb_claim *const *claims, size_t count, const pb_plan *plan,
                    pb_listener listener, pb_error *error);

#endif
