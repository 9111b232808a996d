/* Whether a claim's records are fit to be run. The engine takes them on trust, so those from
 * outside the tree come here first. */
#ifndef PB_CLAIM_CHECK_H
#define PB_CLAIM_CHECK_H

#include "theorems/claim.h"

/* The message names the claim, the record and what is wrong with it. */
pb_status pb_claim_check(const pb_claim *claim, pb_error *error);

#endif
