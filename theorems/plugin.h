/* Claims out of the tree. One line makes a shared object that `--plugin` loads:
 *
 *     PB_PLUGIN(&pb_claim_first, &pb_claim_second);
 */
#ifndef PB_PLUGIN_H
#define PB_PLUGIN_H

#include "theorems/claim.h"

#define PB_VERSION "0.2.0"

/* Raised whenever the layout of a record in the installed headers changes. */
#ifndef PB_PLUGIN_VERSION
#define PB_PLUGIN_VERSION 1
#endif

typedef struct {
    int version;
    const pb_claim *const *claims; /* ends with NULL */
} pb_plugin;

#define PB_PLUGIN(...)                                                                             \
    const pb_plugin pb_plugin_entry = {PB_PLUGIN_VERSION,                                          \
                                       (const pb_claim *const[]){__VA_ARGS__, NULL}}

#endif
