/* Files that appear whole or not at all. They are composed in memory, written under hidden names,
 * and renamed only once every one of them is on the disk. */
#ifndef PB_FOLDER_H
#define PB_FOLDER_H

#include <stdbool.h>
#include <stdio.h>

#include "core/numeric/status.h"

/* Start with {.path = ...}. The folder is made if it is missing. */
typedef struct {
    const char *path;
    bool skip_sync; /* for files that are cheap to lose in a power cut */
    struct pb_draft *drafts;
} pb_folder;

/* The stream of a file, whose name may hold a subfolder. It is the folder's to close. */
FILE *pb_folder_file(pb_folder *folder, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Writes the files and releases them. */
pb_status pb_folder_commit(pb_folder *folder, pb_error *error);

/* Makes the folder, and fails if nothing could be written there. */
pb_status pb_folder_check(const char *path, pb_error *error);

/* A descriptor that holds the folder until it is closed or the process ends. On failure it is -1,
 * and errno is EWOULDBLOCK if another process holds the folder. */
int pb_folder_lock(const char *path, bool wait);

/* From now on SIGINT, SIGTERM and SIGHUP wait for a commit to end, and write `farewell` (which must
 * last) to standard error before they end the process. */
void pb_guard_commits(const char *farewell);

#endif
