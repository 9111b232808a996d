#include "property_tests/audit/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void fail_to_start(int pipes[PB_PIPES][2])
{
    const int cause = errno;
    _exit(write(pipes[PB_START_PIPE][1], &cause, sizeof cause) < 0 ? 126 : 127);
}

static _Noreturn void become_subject(char *const *argv, int pipes[PB_PIPES][2],
                                     const sigset_t *mask)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    if (dup2(pipes[PB_INPUT_PIPE][0], STDIN_FILENO) >= 0 &&
        dup2(pipes[PB_OUTPUT_PIPE][1], STDOUT_FILENO) >= 0 &&
        dup2(pipes[PB_ERRORS_PIPE][1], STDERR_FILENO) >= 0)
        execvp(argv[0], argv);
    fail_to_start(pipes);
}

/* False if the system does not list a process's children. */
static bool kill_children(void)
{
    char list[4096];
    const int file = open("/proc/thread-self/children", O_RDONLY);
    if (file < 0)
        return false;
    const ssize_t size = read(file, list, sizeof list);
    pid_t child = 0;
    for (ssize_t k = 0; k < size; k++) {
        if (list[k] == ' ' && child > 0)
            kill(child, SIGKILL);
        child = list[k] == ' ' ? 0 : 10 * child + (list[k] - '0');
    }
    close(file);
    return true;
}

/* A descendant that left the group becomes our child when its parent dies. */
static void kill_descendants(pid_t subject)
{
    kill(-subject, SIGKILL);
    kill(subject, SIGKILL);
    while (waitpid(kill_children() ? -1 : -subject, NULL, 0) > 0)
        continue;
}

/* The subject stays a zombie, so that its number and its group's cannot be reused. */
static void watch(pid_t subject, int report)
{
    sigset_t awaited;
    siginfo_t end = {0};
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    while (sigwaitinfo(&awaited, NULL) != SIGTERM)
        if (end.si_pid == 0 &&
            waitid(P_PID, (id_t)subject, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
            end.si_pid != 0 && write(report, &end, sizeof end) < 0)
            return;
}

static _Noreturn void become_supervisor(char *const *argv, int pipes[PB_PIPES][2],
                                        const sigset_t *mask, pid_t parent)
{
    setpgid(0, 0); /* so that it outlives a kill of the parent's group */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    const pid_t subject = getppid() == parent ? fork() : -1;
    if (subject == 0)
        become_subject(argv, pipes, mask);
    if (subject < 0)
        fail_to_start(pipes);
    for (size_t k = 0; k < PB_END_PIPE; k++) {
        close(pipes[k][0]);
        close(pipes[k][1]);
    }
    watch(subject, pipes[PB_END_PIPE][1]);
    kill_descendants(subject);
    _exit(0);
}

pid_t pb_supervise(char *const *argv, int pipes[PB_PIPES][2])
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    const pid_t parent = getpid(), supervisor = fork();
    if (supervisor == 0)
        become_supervisor(argv, pipes, &before, parent);
    sigprocmask(SIG_SETMASK, &before, NULL);
    for (size_t k = 0; k < PB_PIPES; k++)
        close(pipes[k][k != PB_INPUT_PIPE]);
    return supervisor;
}
