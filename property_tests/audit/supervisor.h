/* The subject runs below a process that has no other child and adopts its orphans. So all that the
 * subject starts can be killed, and nothing else is: pairbound may have inherited children of its
 * own, such as the `tee` of `> >(tee log)`. */
#ifndef PB_SUPERVISOR_H
#define PB_SUPERVISOR_H

#include <sys/types.h>

/* The pipes to the subject. All close on exec. */
enum {
    PB_INPUT_PIPE,
    PB_OUTPUT_PIPE,
    PB_ERRORS_PIPE,
    PB_START_PIPE, /* an errno if the subject cannot be started */
    PB_END_PIPE,   /* the siginfo_t of its end */
    PB_PIPES
};

/* Runs argv, with no shell, and closes the far end of each pipe. Returns the supervisor, or -1. On
 * SIGTERM, or when this process dies, it kills all below it and exits. */
pid_t pb_supervise(char *const *argv, int pipes[PB_PIPES][2]);

#endif
