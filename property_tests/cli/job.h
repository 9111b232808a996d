/* A long run, as numbered parts that are saved as they finish. That is all that --resume, --shard
 * and `merge` need: a document is a function of the settings and the parts. */
#ifndef PB_JOB_H
#define PB_JOB_H

#include "property_tests/cli/checkpoint.h"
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
    /* Whether a part that was read from a file has the shape that `assemble` needs. */
    bool (*is_part)(const json_t *settings, const json_t *part);
} pb_job_kind;

extern const pb_job_kind pb_verify_job, pb_search_job, pb_sweep_job, pb_stability_job,
    pb_buffers_job;

typedef struct {
    const pb_job_kind *kind;
    const pb_arguments *args;
    json_t *settings, *parts, *unsaved;
    json_t *times;        /* seconds, by the id of a claim or a check */
    size_t shard, shards; /* from 0; no shards at all is 0 */
    size_t to_do, done;
    int lock; /* of the --out folder */
    pb_checkpoint checkpoint;
    double started, recorded, saved;
} pb_job;

/* {"command", "version", "seed"}, for a command to add what else decides its result. */
json_t *pb_settings_for(const pb_job_kind *kind, const pb_arguments *args);

/* Refuses a baseline that the run's own files would replace. */
void pb_protect_baseline(const pb_arguments *args, const char *path);

/* Takes over the settings, and locks the --out folder. */
pb_job pb_job_open(const pb_job_kind *kind, const pb_arguments *args, json_t *settings,
                   size_t parts);

bool pb_job_wants(const pb_job *job, size_t part);

/* Takes over the result. Any thread may call it. */
void pb_job_record(pb_job *job, size_t part, json_t *result);

/* Writes the files, prints the document, and releases the job. */
pb_exit pb_job_close(pb_job *job);

#endif
