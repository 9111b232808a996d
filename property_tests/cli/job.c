#include "property_tests/cli/job.h"

#include <errno.h>
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "property_tests/cli/build.h"
#include "property_tests/report/page.h"
#include "property_tests/report/text.h"
#include "theorems/plugin.h"

#define SAVE_INTERVAL 0.1 /* seconds */

enum {
    BAR_WIDTH = 30,
    MOST_SHARDS = 100000
};

static const char *out_of(const pb_arguments *args)
{
    return pb_flag_text(args, "out", "pairbound-out");
}

json_t *pb_settings_for(const pb_job_kind *kind, const pb_arguments *args)
{
    return json_pack("{ss ss so}", "command", kind->command, "version", PB_VERSION, "seed",
                     pb_json_seed(pb_flag_seed(args)));
}

static void read_shard(pb_job *job)
{
    const char *text = pb_flag_text(job->args, "shard", NULL);
    if (!text)
        return;
    char first[32];
    uint64_t k = 0, n = 0;
    const size_t slash = strcspn(text, "/");
    snprintf(first, sizeof first, "%.*s", (int)slash, text);
    if (!text[slash] || !pb_parse_unsigned(first, &k) || !pb_parse_unsigned(text + slash + 1, &n) ||
        k < 1 || k > n || n > MOST_SHARDS)
        pb_refuse("--shard needs K/N with 1 <= K <= N <= %d, not '%s'", MOST_SHARDS, text);
    job->shard = k - 1;
    job->shards = n;
}

bool pb_job_wants(const pb_job *job, size_t part)
{
    bool wanted = false;
#pragma omp critical(pb_job)
    wanted = (job->shards == 0 || part % job->shards == job->shard) &&
             json_is_null(json_array_get(job->parts, part));
    return wanted;
}

/* ---- the start ---- */

void pb_protect_baseline(const pb_arguments *args, const char *path)
{
    static const char *const outputs[] = {"result.json", "report.html", "summary.md", "junit.xml"};
    struct stat baseline, output;
    if ((strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &baseline) : stat(path, &baseline)) != 0)
        return;
    for (size_t k = 0; k < PB_LENGTH(outputs); k++) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "%s/%s", out_of(args), outputs[k]);
        if (stat(name, &output) == 0 && output.st_dev == baseline.st_dev &&
            output.st_ino == baseline.st_ino)
            pb_refuse("the baseline is %s, which this run would overwrite. Copy it elsewhere, or "
                      "give another --out",
                      name);
    }
}

/* Runs that name no folder may only want their standard output, so they take turns. */
static int lock_out(const pb_arguments *args)
{
    pb_error error;
    pb_require(pb_folder_check(out_of(args), &error), &error);
    int lock = pb_folder_lock(out_of(args), false);
    if (lock < 0 && errno == EWOULDBLOCK) {
        if (pb_flag_given(args, "out"))
            pb_refuse("the folder %s is locked: another run is using it. Wait for that run, or "
                      "give another --out",
                      out_of(args));
        pb_notice("waiting for another run that is using the folder %s", out_of(args));
        lock = pb_folder_lock(out_of(args), true);
    }
    if (lock < 0)
        pb_notice("cannot lock %s/.lock (%s). Start no other run in that folder", out_of(args),
                  strerror(errno));
    return lock;
}

static void resume(const pb_job *job, json_t *saved)
{
    const char *key;
    json_t *result;
    size_t found = 0;
    json_object_foreach (saved, key, result) {
        const size_t part = strtoul(key, NULL, 10);
        found += pb_job_wants(job, part) && job->kind->is_part(job->settings, result) &&
                 json_array_set(job->parts, part, result) == 0;
    }
    pb_notice("resuming after %zu finished parts", found);
}

pb_job pb_job_open(const pb_job_kind *kind, const pb_arguments *args, json_t *settings,
                   size_t parts)
{
    pb_job job = {kind, args, settings, json_array(), json_object(), json_object()};
    read_shard(&job);
    job.lock = lock_out(args);
    job.started = job.recorded = omp_get_wtime();
    for (size_t part = 0; part < parts; part++)
        json_array_append_new(job.parts, json_null());
    pb_guard_commits(parts == 0 ? "\npairbound: interrupted.\n"
                                : "\npairbound: interrupted. The same command with --resume goes "
                                  "on from the finished work.\n");
    if (parts == 0)
        return job;
    json_t *identity = json_copy(settings);
    pb_json_put(identity, "shard", json_sprintf("%zu/%zu", job.shard + 1, job.shards));
    json_t *saved = pb_checkpoint_open(&job.checkpoint, out_of(args), args, identity);
    if (saved)
        resume(&job, saved);
    json_decref(saved);
    for (size_t part = 0; part < parts; part++)
        job.to_do += pb_job_wants(&job, part);
    return job;
}

/* ---- progress ---- */

static void show_progress(const pb_job *job)
{
    static const char full[] = "##############################",
                      empty[] = "..............................";
    if (!pb_is_terminal(stderr) || job->to_do == 0)
        return;
    const int filled = (int)(BAR_WIDTH * job->done / job->to_do);
    const double left =
        (omp_get_wtime() - job->started) * (double)(job->to_do - job->done) / (double)job->done;
    fprintf(stderr, "\r[%.*s%.*s] %zu/%zu, %.0f s left\033[K", filled, full, BAR_WIDTH - filled,
            empty, job->done, job->to_do, left);
}

void pb_job_record(pb_job *job, size_t part, json_t *result)
{
    json_t *batch = NULL;
#pragma omp critical(pb_job)
    {
        char key[32];
        snprintf(key, sizeof key, "%zu", part);
        json_object_set(job->unsaved, key, pb_require_memory(result));
        json_array_set_new(job->parts, part, result);
        job->done++;
        /* Threads share the claims in their order, so each has the time since the one before. */
        const double now = omp_get_wtime();
        if (*pb_json_get_text(result, "id"))
            pb_json_put(job->times, pb_json_get_text(result, "id"), json_real(now - job->recorded));
        job->recorded = now;
        if (now - job->saved > SAVE_INTERVAL) {
            batch = job->unsaved;
            job->unsaved = json_object();
            job->saved = now;
            show_progress(job);
        }
    }
    pb_checkpoint_save(&job->checkpoint, batch);
}

/* ---- the end ---- */

/* `merge` must not overwrite the baseline either, so it is told where that is. */
static json_t *shard_of(const pb_job *job)
{
    char baseline[PATH_MAX];
    json_t *shard = json_pack("{so so so}", "index", pb_json_count(job->shard + 1), "count",
                              pb_json_count(job->shards), "build", pb_build_digest());
    pb_json_put_if_given(shard, "baseline",
                         realpath(pb_flag_text(job->args, "baseline", ""), baseline));
    json_object_set(shard, "parts", job->parts);
    return shard;
}

static json_t *document_of(const pb_job *job)
{
    json_t *document = pb_json_document();
    json_object_set(document, "seed", json_object_get(job->settings, "seed"));
    json_object_set(document, "settings", job->settings);
    if (job->shards > 0)
        pb_json_put(document, "shard", shard_of(job));
    job->kind->assemble(document, job->parts);
    pb_json_put(document, "run",
                json_pack("{sf si sO}", "seconds", omp_get_wtime() - job->started, "threads",
                          omp_get_max_threads(), "times", job->times));
    return document;
}

pb_exit pb_job_close(pb_job *job)
{
    pb_folder out = {.path = out_of(job->args)};
    pb_error error;
    if (job->done > 0 && pb_is_terminal(stderr))
        fputs("\r\033[K", stderr);
    pb_checkpoint_save(&job->checkpoint, job->unsaved);
    json_t *document = document_of(job);
    FILE *result =
        pb_folder_file(&out, "result.json"); /* the first to be composed is the last to appear */
    job->kind->compose(&out, document);
    pb_write_page(pb_folder_file(&out, "report.html"), document, job->kind->page, out.path);
    pb_json_write(result, document);
    const pb_status written = pb_folder_commit(&out, &error);
    if (job->lock >= 0)
        close(job->lock);
    const pb_exit status = job->kind->status ? job->kind->status(document) : PB_EXIT_OK;
    if (written != PB_OK && json_object_get(document, "ok"))
        pb_json_put(document, "ok", json_false());
    if (!pb_print_json(job->args, document)) {
        job->kind->print(stdout, document);
        if (written == PB_OK) {
            printf("%.1f s. Report: ", omp_get_wtime() - job->started);
            pb_write_plain(stdout, out.path);
            puts("/report.html");
        }
    }
    json_decref(document);
    json_decref(job->settings);
    json_decref(job->parts);
    json_decref(job->times);
    pb_checkpoint_close(&job->checkpoint);
    pb_require(written, &error);
    return status;
}
