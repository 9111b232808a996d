/* What the command asks of the registry, beyond its installed header. */
#ifndef PB_BUILT_IN_H
#define PB_BUILT_IN_H

#include "theorems/language/compile/claim_file.h"

/* If it fails, as when memory is short, the registry has no claims. */
pb_status pb_read_built_in_claims(pb_error *error);

bool pb_is_built_in(const pb_claim *claim);

#endif
