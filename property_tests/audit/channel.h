/* A child process that answers one line for each line. */
#ifndef PB_CHANNEL_H
#define PB_CHANNEL_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

#include "core/numeric/status.h"

#define PB_MAX_REPLY_BYTES ((size_t)1 << 24)

typedef struct {
    int to, from, errors; /* its standard input, output and error */
    int ending;           /* where `end` arrives */
    siginfo_t end;        /* zero until it has ended */
    double seconds;       /* allowed for the next reply */
    const char *advice;   /* for one that comes too late */
    char *reply;
    char last_words[600]; /* the end of its standard error */
} pb_channel;

/* Runs argv, with no shell, in a process group of its own. Whatever ends this process ends the
 * child too, and all that it has started. */
pb_status pb_channel_open(pb_channel *channel, char *const *argv, pb_error *error);

/* While a channel is open, a signal to end this process only ends the wait for a reply, so
 * that what was found can be saved. This is that signal, or 0. */
int pb_interruption(void);

/* Leaves the line in channel->reply, without its end. */
pb_status pb_channel_ask(pb_channel *channel, const char *request, pb_error *error);

/* After a line that is no reply, reads on until `sign` has come. Drops what stands before `start`;
 * if that has not come too, the line stays as it was, and this is false. */
bool pb_channel_skip_to(pb_channel *channel, const char *start, const char *sign);

/* Ends the input, waits a moment if `patient`, and then kills whatever the child has started. */
void pb_channel_close(pb_channel *channel, bool patient);

#endif
