#include "property_tests/report/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "property_tests/cases/memory.h"

typedef struct pb_draft {
    struct pb_draft *next;
    char path[PATH_MAX], hidden[PATH_MAX + 32];
    FILE *stream;
    pb_text text;
} draft;

/* ---- signals ---- */

static atomic_int committing, pending;
static const char *last_words;

static void on_signal(int number)
{
    pending = number;
    if (committing > 0)
        return;
    const ssize_t said = write(STDERR_FILENO, last_words, strlen(last_words));
    (void)said;
    signal(number, SIG_DFL);
    raise(number);
}

void pb_guard_commits(const char *farewell)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    last_words = farewell;
    for (size_t k = 0; k < PB_LENGTH(numbers); k++)
        if (signal(numbers[k], on_signal) == SIG_IGN && numbers[k] == SIGHUP)
            signal(SIGHUP, SIG_IGN); /* under nohup */
}

/* ---- files ---- */

FILE *pb_folder_file(pb_folder *folder, const char *format, ...)
{
    char name[NAME_MAX * 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    draft *d = pb_require_memory(calloc(1, sizeof *d));
    snprintf(d->path, sizeof d->path, "%s/%s", folder->path, name);
    d->stream = pb_text_stream(&d->text);
    d->next = folder->drafts;
    folder->drafts = d;
    return d->stream;
}

/* Makes every folder of `path` that ends in a slash. Whatever fails here fails again, with its
 * cause, when the file is opened. */
static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
}

static bool write_hidden(draft *d, bool sync)
{
    const char *name = strrchr(d->path, '/') + 1;
    snprintf(d->hidden, sizeof d->hidden, "%.*s.%.100s.%ld.tmp", (int)(name - d->path), d->path,
             name, (long)getpid());
    make_parents(d->hidden);
    unlink(d->hidden); /* a link of that name would be followed */
    FILE *file = fopen(d->hidden, "wx");
    if (!file)
        return false;
    const bool written = fwrite(d->text.bytes, 1, d->text.size, file) == d->text.size &&
                         fflush(file) == 0 && (!sync || fsync(fileno(file)) == 0);
    const int cause = errno;
    const bool closed = fclose(file) == 0;
    errno = written ? errno : cause;
    return written && closed;
}

static pb_status write_all(const pb_folder *folder, pb_error *error)
{
    for (draft *d = folder->drafts; d; d = d->next)
        if (fflush(d->stream) != 0 || ferror(d->stream) || !write_hidden(d, !folder->skip_sync))
            return pb_fail(error, PB_FAILED, "cannot write %s: %s. Earlier results are untouched",
                           d->path, strerror(errno));
    for (const draft *d = folder->drafts; d; d = d->next)
        if (rename(d->hidden, d->path) != 0)
            return pb_fail(error, PB_FAILED, "cannot write %s: %s", d->path, strerror(errno));
    return PB_OK;
}

pb_status pb_folder_commit(pb_folder *folder, pb_error *error)
{
    committing++;
    const pb_status status = write_all(folder, error);
    while (folder->drafts) {
        draft *d = folder->drafts;
        folder->drafts = d->next;
        if (status != PB_OK && *d->hidden)
            unlink(d->hidden);
        fclose(d->stream);
        free(d->text.bytes);
        free(d);
    }
    if (--committing == 0 && pending)
        on_signal(pending);
    return status;
}

pb_status pb_folder_check(const char *path, pb_error *error)
{
    char inside[PATH_MAX - 2 * NAME_MAX];
    if (!*path || snprintf(inside, sizeof inside, "%s/.", path) >= (int)sizeof inside)
        return pb_fail(error, PB_BAD_INPUT, "--out needs the path of a folder");
    make_parents(inside);
    if (access(inside, W_OK | X_OK) != 0)
        return pb_fail(error, PB_FAILED, "cannot write to the folder %s: %s", path,
                       strerror(errno));
    return PB_OK;
}

/* ---- the lock ---- */

int pb_folder_lock(const char *path, bool wait)
{
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s/.lock", path);
    /* NFS locks only a file that is open for writing, but another user's may only be readable. */
    int lock = open(name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (lock < 0 && errno == EACCES)
        lock = open(name, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0 || flock(lock, wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0)
        return lock;
    const int cause = errno;
    close(lock);
    errno = cause;
    return -1;
}
