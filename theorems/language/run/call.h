/* Runs a def for what it returns, with no claim and no engine around it. */
#ifndef PB_CALL_H
#define PB_CALL_H

#include "theorems/language/run/machine.h"

typedef struct {
    pb_lab lab; /* first, so that the two have one address */
    pb_reading memory;
    struct pb_deferred *deferred;
    pb_examples examples;
    pb_machine machine; /* its `work` is that of the latest run */
} pb_def_call;

/* The case and the subject must outlast the call, which must not move. Close it even after a
 * failure. */
pb_status pb_call_open(pb_def_call *call, const pb_compiled_call *compiled, const pb_case *c,
                       const pb_subject *subject, pb_error *error);
void pb_call_close(pb_def_call *call);

/* Reads the numbers of the case again. Its examples must be as they were. */
pb_ending pb_call_reload(pb_def_call *call);

/* Writes the first `vectors` vectors of the result, each of the model's dimension. After any ending
 * but PB_RAN, machine.cause says why. */
pb_ending pb_call_run(pb_def_call *call, double *result, size_t vectors, pb_source *source);

#endif
