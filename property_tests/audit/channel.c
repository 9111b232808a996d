#include "property_tests/audit/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "property_tests/audit/supervisor.h"

#define GRACE 1.0 /* seconds, for a child to exit */

static const int fatal_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static pid_t supervisor;
static volatile sig_atomic_t interruption;
static void (*handler_before[PB_LENGTH(fatal_signals)])(int);

static void on_signal(int number)
{
    interruption = number;
}

int pb_interruption(void)
{
    return interruption;
}

pb_status pb_channel_open(pb_channel *channel, char *const *argv, pb_error *error)
{
    int pipes[PB_PIPES][2], cause = 0;
    for (size_t k = 0; k < PB_PIPES; k++)
        if (pipe2(pipes[k], O_CLOEXEC) != 0)
            return pb_fail(error, PB_FAILED, "cannot make a pipe: %s", strerror(errno));
    signal(SIGPIPE, SIG_IGN);
    supervisor = pb_supervise(argv, pipes);
    if (supervisor < 0)
        return pb_fail(error, PB_FAILED, "cannot start a process: %s", strerror(errno));
    for (size_t k = 0; k < PB_LENGTH(fatal_signals); k++) {
        handler_before[k] = signal(fatal_signals[k], on_signal);
        if (handler_before[k] == SIG_IGN)
            signal(fatal_signals[k], SIG_IGN); /* as under nohup */
    }
    *channel =
        (pb_channel){pipes[PB_INPUT_PIPE][1], pipes[PB_OUTPUT_PIPE][0], pipes[PB_ERRORS_PIPE][0],
                     pipes[PB_END_PIPE][0], .reply = calloc(PB_MAX_REPLY_BYTES + 1, 1)};
    fcntl(channel->ending, F_SETFL, O_NONBLOCK);
    fcntl(channel->to, F_SETFL, O_NONBLOCK);
    fcntl(channel->errors, F_SETFL, O_NONBLOCK);
    const bool failed = read(pipes[PB_START_PIPE][0], &cause, sizeof cause) > 0;
    close(pipes[PB_START_PIPE][0]);
    if (!failed && channel->reply)
        return PB_OK;
    pb_channel_close(channel, false);
    return failed ? pb_fail(error, PB_BAD_INPUT, "cannot run %s: %s", argv[0], strerror(cause))
                  : pb_out_of_memory(error);
}

/* False once there is nothing more to read for now. */
static bool hear_errors(pb_channel *channel)
{
    char text[sizeof channel->last_words + 4096];
    const size_t held = strlen(channel->last_words);
    memcpy(text, channel->last_words, held);
    const ssize_t got = channel->errors < 0 ? -1 : read(channel->errors, text + held, 4096);
    if (got == 0) {
        close(channel->errors);
        channel->errors = -1;
    }
    const size_t size = held + (got > 0 ? (size_t)got : 0),
                 kept = size < sizeof channel->last_words ? size : sizeof channel->last_words - 1;
    memcpy(channel->last_words, text + size - kept, kept);
    channel->last_words[kept] = 0;
    return got > 0;
}

static siginfo_t wait_for_exit(pb_channel *channel, double seconds)
{
    const double until = omp_get_wtime() + seconds;
    while (channel->end.si_pid == 0 &&
           read(channel->ending, &channel->end, sizeof channel->end) < 0 && omp_get_wtime() < until)
        if (!hear_errors(channel))
            poll(NULL, 0, 2);
    for (int k = 0; k < 64 && hear_errors(channel); k++)
        continue;
    return channel->end;
}

static pb_status report_end(pb_channel *channel, pb_error *error)
{
    const siginfo_t end = wait_for_exit(channel, GRACE);
    if (end.si_pid == 0)
        return pb_fail(error, PB_FAILED, "the subject closed its pipe without replying");
    if (end.si_code == CLD_EXITED)
        return pb_fail(error, PB_FAILED, "the subject exited with status %d without replying",
                       end.si_status);
    return pb_fail(error, PB_FAILED, "the subject crashed (%s) without replying",
                   strsignal(end.si_status));
}

typedef struct {
    const char *unsent;
    size_t left, received;
    bool ended, complete;
} exchange;

static void move_bytes(pb_channel *channel, exchange *x, int milliseconds)
{
    struct pollfd ready[] = {{channel->from, POLLIN, 0},
                             {channel->errors, POLLIN, 0},
                             {x->left > 0 ? channel->to : -1, POLLOUT, 0}};
    if (poll(ready, PB_LENGTH(ready), milliseconds) == 0)
        x->ended = wait_for_exit(channel, 0).si_pid != 0; /* a descendant may hold the pipes open */
    if (ready[1].revents)
        hear_errors(channel);
    if (ready[2].revents) {
        const ssize_t sent = write(channel->to, x->unsent, x->left);
        x->unsent += sent > 0 ? sent : 0;
        x->left = sent > 0 ? x->left - (size_t)sent : errno == EPIPE ? 0 : x->left;
    }
    if (ready[0].revents) {
        const ssize_t got =
            read(channel->from, channel->reply + x->received, PB_MAX_REPLY_BYTES - x->received);
        x->ended = got == 0;
        x->complete = got > 0 && memchr(channel->reply + x->received, '\n', (size_t)got);
        x->received += got > 0 ? (size_t)got : 0;
    }
}

static bool may_come(const exchange *x, double until)
{
    return !x->ended && !interruption && x->received < PB_MAX_REPLY_BYTES &&
           omp_get_wtime() < until;
}

bool pb_channel_skip_to(pb_channel *channel, const char *start, const char *sign)
{
    const double until = omp_get_wtime() + channel->seconds;
    const size_t heard = strlen(channel->reply);
    for (exchange x = {.received = heard}; !strstr(channel->reply, sign) && may_come(&x, until);) {
        move_bytes(channel, &x, 100);
        channel->reply[x.received] = 0;
    }
    const char *found = strstr(channel->reply, start);
    if (found)
        memmove(channel->reply, found, strlen(found) + 1);
    else
        channel->reply[heard] = 0;
    return found;
}

pb_status pb_channel_ask(pb_channel *channel, const char *request, pb_error *error)
{
    const double until = omp_get_wtime() + channel->seconds;
    exchange x = {request, .left = strlen(request)};
    while (!x.complete && may_come(&x, until))
        move_bytes(channel, &x, 100);
    channel->reply[x.received] = 0;
    if (x.complete) {
        while (x.received > 0 &&
               (channel->reply[x.received - 1] == '\n' || channel->reply[x.received - 1] == '\r'))
            channel->reply[--x.received] = 0;
        return PB_OK;
    }
    if (x.ended)
        return report_end(channel, error);
    if (x.received == PB_MAX_REPLY_BYTES)
        return pb_fail(error, PB_FAILED,
                       "the subject's reply is a line longer than the limit of 16 MiB");
    return pb_fail(error, PB_FAILED, "the subject gave no reply within the time limit of %g s. %s",
                   channel->seconds, channel->advice);
}

void pb_channel_close(pb_channel *channel, bool patient)
{
    close(channel->to);
    wait_for_exit(channel, patient ? GRACE : 0);
    kill(supervisor, SIGTERM);
    waitpid(supervisor, NULL, 0); /* which ends once they are all gone */
    for (size_t k = 0; k < PB_LENGTH(fatal_signals); k++)
        signal(fatal_signals[k], handler_before[k]);
    close(channel->from);
    close(channel->ending);
    if (channel->errors >= 0)
        close(channel->errors);
    free(channel->reply);
    channel->reply = NULL;
}
