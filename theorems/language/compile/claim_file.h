/* A file of claims, read and checked (docs/language.md). */
#ifndef PB_CLAIM_FILE_H
#define PB_CLAIM_FILE_H

#include "theorems/language/program.h"

typedef struct {
    pb_reading reading;
    pb_script script;
    const pb_claim **claim;
    size_t claims;
    const pb_surrogate **surrogate;
    size_t surrogates;
} pb_claim_file;

/* Its surrogates are loaded for the whole process (losses.h) until it is cleared, so read and clear
 * files while no claim runs. The file must not move. On failure nothing is left to clear. */
pb_status pb_claim_file_read(pb_claim_file *file, pb_script script, pb_error *error);
void pb_claim_file_clear(pb_claim_file *file);

/* `caller` is one setting, which gives keys and assigns `w` from the defs of `file`: a vector, or a
 * list of them. Unless this fails, clear call->reading. */
pb_status pb_compile_call(pb_compiled_call *call, pb_script file, pb_script caller,
                          pb_error *error);

pb_status pb_check_id(const char *id, pb_error *error);

/* The files under theorems/, which Make compiles in. The first is the prelude, and NULL ends them.
 */
extern const pb_script pb_built_in_scripts[];

#endif
