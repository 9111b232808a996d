/* A long run, as numbered parts that are saved as they finish. That is all that --resume, --shard
 * and `merge` need: a document is a function of the settings and the parts. */
#ifndef PB_JOB_H
#define PB_JOB_H

#include "property_tests/cli/arguments.h"
#include "property_tests/report/folder.h"

typedef struct {
    const char *command;
    /* Adds its keys to a document that holds "settings". A part that is not there is null. */
    void (*assemble)(json_t *document, const json_t *parts);
    /* Composes every file but result.json and report.html, and may note their paths in the
     * document. */
    void (*compose)(pb_folder *out, json_t *document);
    void (*print)(FILE *file, const json_t *document);
    void (*page)(FILE *file, const json_t *document); /* the body of report.html */
    pb_exit (*status)(const json_t *document);        /* NULL for PB_EXIT_OK */
} pb_job_kind;

extern const pb_job_kind pb_verify_job, pb_search_job, pb_stability_job, pb_buffers_job;

typedef struct {
    const pb_job_kind *kind;
    const pb_arguments *args;
    json_t *settings, *parts, *unsaved;
    size_t shard, shards; /* from 0; no shards at all is 0 */
    size_t to_do, done;
    char *progress; /* the folder of saved parts */
    double started, saved;
} pb_job;

/* {"command", "version", "seed"}, for a command to add what else decides its result. */
json_t *pb_settings_for(const pb_job_kind *kind, const pb_arguments *args);

/* A key in which two objects differ; NULL if they are equal. */
const char *pb_first_difference(const json_t *a, const json_t *b);

/* Takes over the settings. */
pb_job pb_job_open(const pb_job_kind *kind, const pb_arguments *args, json_t *settings,
                   size_t parts);

bool pb_job_wants(const pb_job *job, size_t part);

/* Takes over the result. Any thread may call it. */
void pb_job_record(pb_job *job, size_t part, json_t *result);

/* Writes the files, prints the document, and releases the job. */
pb_exit pb_job_close(pb_job *job);

#endif
