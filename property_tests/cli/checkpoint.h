/* The finished parts of a run, in the folder OUT/.progress. The file `settings` says which run they
 * belong to, and each file of parts carries a digest of that, so that no run takes up another's. */
#ifndef PB_CHECKPOINT_H
#define PB_CHECKPOINT_H

#include "property_tests/cli/arguments.h"

typedef struct {
    char *folder;
    json_t *digest;
} pb_checkpoint;

/* Takes over the settings. Returns the saved parts by their numbers, or NULL if the run starts from
 * the beginning. Under --resume it refuses work that was done with other flags or data. */
json_t *pb_checkpoint_open(pb_checkpoint *checkpoint, const char *out, const pb_arguments *args,
                           json_t *settings);

/* Takes over the parts, which are keyed by their numbers. Any thread may call it. */
void pb_checkpoint_save(const pb_checkpoint *checkpoint, json_t *parts);

void pb_checkpoint_close(pb_checkpoint *checkpoint);

#endif
