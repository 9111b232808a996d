#include "property_tests/cli/job.h"

#include <dirent.h>
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static void read_shard(pb_job *c)
{
    const char *text = pb_flag_text(c->args, "shard", NULL);
    if (!text)
        return;
    char first[32];
    uint64_t k = 0, n = 0;
    const size_t slash = strcspn(text, "/");
    snprintf(first, sizeof first, "%.*s", (int)slash, text);
    if (!text[slash] || !pb_parse_unsigned(first, &k) || !pb_parse_unsigned(text + slash + 1, &n) ||
        k < 1 || k > n || n > MOST_SHARDS)
        pb_refuse("--shard needs K/N with 1 <= K <= N <= %d, not '%s'", MOST_SHARDS, text);
    c->shard = k - 1;
    c->shards = n;
}

bool pb_job_wants(const pb_job *c, size_t part)
{
    bool wanted = false;
#pragma omp critical(pb_job)
    wanted = (c->shards == 0 || part % c->shards == c->shard) &&
             json_is_null(json_array_get(c->parts, part));
    return wanted;
}

/* ---- saved parts ---- */

static void save(const pb_job *c, const char *name, const json_t *value)
{
    pb_folder folder = {c->progress, .skip_sync = true};
    pb_error error;
    json_dumpf(value, pb_folder_file(&folder, "%s", name), JSON_COMPACT);
    pb_require(pb_folder_commit(&folder, &error), &error);
}

static json_t *load(const pb_job *c, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", c->progress, name);
    return json_load_file(path, 0, NULL);
}

/* Parts that finish in quick succession share a file, named after the first of them. */
static void save_parts(const pb_job *c, json_t *batch)
{
    char name[64];
    if (json_object_size(batch) > 0) {
        snprintf(name, sizeof name, "%s.parts", json_object_iter_key(json_object_iter(batch)));
        save(c, name, batch);
    }
    json_decref(batch);
}

static size_t load_parts(const pb_job *c, const char *name)
{
    json_t *batch = name[0] != '.' && strstr(name, ".parts") ? load(c, name) : NULL, *result;
    const char *key;
    size_t found = 0;
    json_object_foreach (batch, key, result) {
        const size_t part = strtoul(key, NULL, 10);
        found += pb_job_wants(c, part) && json_array_set(c->parts, part, result) == 0;
    }
    json_decref(batch);
    return found;
}

/* The old parts go before the new settings come, so that no kill can leave them side by side. */
static void start_afresh(const pb_job *c, const json_t *identity)
{
    DIR *folder = opendir(c->progress);
    for (const struct dirent *entry = folder ? readdir(folder) : NULL; entry;
         entry = readdir(folder))
        unlinkat(dirfd(folder), entry->d_name, 0);
    if (folder)
        closedir(folder);
    save(c, "settings", identity);
}

const char *pb_first_difference(const json_t *a, const json_t *b)
{
    const json_t *both[] = {a, b};
    const char *key;
    json_t *value;
    for (size_t k = 0; k < 2; k++)
        json_object_foreach ((json_t *)both[k], key, value)
            if (!json_equal(value, json_object_get(both[1 - k], key)))
                return key;
    return NULL;
}

static bool resume(const pb_job *c, const json_t *identity)
{
    json_t *before = load(c, "settings");
    if (!before) {
        pb_notice("%s holds no finished work to resume, so the run starts from the beginning",
                  out_of(c->args));
        return false;
    }
    if (pb_first_difference(identity, before))
        pb_refuse("cannot resume: the work in %s was done with other settings or data. They differ "
                  "in '%s'",
                  out_of(c->args), pb_first_difference(identity, before));
    json_decref(before);
    size_t found = 0;
    DIR *folder = opendir(c->progress);
    for (const struct dirent *entry = folder ? readdir(folder) : NULL; entry;
         entry = readdir(folder))
        found += load_parts(c, entry->d_name);
    if (folder)
        closedir(folder);
    pb_notice("resuming after %zu finished parts", found);
    return true;
}

pb_job pb_job_open(const pb_job_kind *kind, const pb_arguments *args, json_t *settings,
                   size_t parts)
{
    pb_job c = {kind, args, settings, json_array(), json_object(), .started = omp_get_wtime()};
    pb_error error;
    read_shard(&c);
    pb_require(pb_folder_check(out_of(args), &error), &error);
    for (size_t part = 0; part < parts; part++)
        json_array_append_new(c.parts, json_null());
    pb_guard_commits("\npairbound: interrupted. The same command with --resume goes on from the "
                     "finished work.\n");
    if (parts == 0)
        return c;
    c.progress = pb_require_memory(malloc(PATH_MAX));
    snprintf(c.progress, PATH_MAX, "%s/.progress", out_of(args));
    json_t *identity = json_copy(settings);
    pb_json_put(identity, "shard", json_sprintf("%zu/%zu", c.shard + 1, c.shards));
    if (!pb_flag_given(args, "resume") || !resume(&c, identity))
        start_afresh(&c, identity);
    json_decref(identity);
    for (size_t part = 0; part < parts; part++)
        c.to_do += pb_job_wants(&c, part);
    return c;
}

/* ---- progress ---- */

static void show_progress(const pb_job *c)
{
    static const char full[] = "##############################",
                      empty[] = "..............................";
    if (!pb_is_terminal(stderr) || c->to_do == 0)
        return;
    const int filled = (int)(BAR_WIDTH * c->done / c->to_do);
    const double left =
        (omp_get_wtime() - c->started) * (double)(c->to_do - c->done) / (double)c->done;
    fprintf(stderr, "\r[%.*s%.*s] %zu/%zu, %.0f s left\033[K", filled, full, BAR_WIDTH - filled,
            empty, c->done, c->to_do, left);
}

void pb_job_record(pb_job *c, size_t part, json_t *result)
{
    json_t *batch = NULL;
#pragma omp critical(pb_job)
    {
        char key[32];
        snprintf(key, sizeof key, "%zu", part);
        json_object_set(c->unsaved, key, pb_require_memory(result));
        json_array_set_new(c->parts, part, result);
        c->done++;
        if (omp_get_wtime() - c->saved > SAVE_INTERVAL) {
            batch = c->unsaved;
            c->unsaved = json_object();
            c->saved = omp_get_wtime();
            show_progress(c);
        }
    }
    save_parts(c, batch);
}

/* ---- the end ---- */

static json_t *document_of(const pb_job *c)
{
    json_t *document = pb_json_document();
    json_object_set(document, "seed", json_object_get(c->settings, "seed"));
    json_object_set(document, "settings", c->settings);
    c->kind->assemble(document, c->parts);
    if (c->shards > 0)
        pb_json_put(document, "shard",
                    json_pack("{so so sO}", "index", pb_json_count(c->shard + 1), "count",
                              pb_json_count(c->shards), "parts", c->parts));
    pb_json_put(document, "run",
                json_pack("{sf si}", "seconds", omp_get_wtime() - c->started, "threads",
                          omp_get_max_threads()));
    return pb_require_memory(document);
}

pb_exit pb_job_close(pb_job *c)
{
    pb_folder out = {.path = out_of(c->args)};
    pb_error error;
    if (c->done > 0 && pb_is_terminal(stderr))
        fputs("\r\033[K", stderr);
    save_parts(c, c->unsaved);
    json_t *document = document_of(c);
    FILE *result =
        pb_folder_file(&out, "result.json"); /* the first to be composed is the last to appear */
    c->kind->compose(&out, document);
    pb_write_page(pb_folder_file(&out, "report.html"), document, c->kind->page, out.path);
    pb_json_write(result, document);
    const pb_status written = pb_folder_commit(&out, &error);
    if (!pb_print_json(c->args, document)) {
        c->kind->print(stdout, document);
        if (written == PB_OK) {
            printf("%.1f s. Report: ", omp_get_wtime() - c->started);
            pb_write_plain(stdout, out.path);
            puts("/report.html");
        }
    }
    const pb_exit status = c->kind->status ? c->kind->status(document) : PB_EXIT_OK;
    json_decref(document);
    json_decref(c->settings);
    json_decref(c->parts);

    free(c->progress);
    pb_require(written, &error);
    return status;
}
