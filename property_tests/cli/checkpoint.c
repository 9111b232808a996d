#include "property_tests/cli/checkpoint.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "property_tests/cli/build.h"
#include "property_tests/report/folder.h"

/* ---- files ---- */

static void save(const pb_checkpoint *c, const char *name, json_t *value)
{
    pb_folder folder = {c->folder, .skip_sync = true};
    pb_error error;
    json_dumpf(value, pb_folder_file(&folder, "%s", name), JSON_COMPACT);
    json_decref(value);
    pb_require(pb_folder_commit(&folder, &error), &error);
}

static _Noreturn void cannot_read(const char *path)
{
    pb_error error;
    pb_quit(pb_fail(&error, PB_FAILED, "cannot read %s: %s", path, strerror(errno)), &error);
}

/* NULL if the file is missing, or was cut short. */
static json_t *load(const pb_checkpoint *c, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", c->folder, name);
    FILE *file = fopen(path, "rb");
    if (!file && errno != ENOENT)
        cannot_read(path);
    if (!file)
        return NULL;
    json_t *value = json_loadf(file, 0, NULL);
    fclose(file);
    return value;
}

/* Adds to `parts` those of this run, and deletes every other file of parts. Without `parts`, all
 * go.
 */
static void sift_parts(const pb_checkpoint *c, json_t *parts)
{
    DIR *folder = opendir(c->folder);
    if (!folder && errno != ENOENT)
        cannot_read(c->folder);
    if (!folder)
        return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (fnmatch("+([0-9]).parts", entry->d_name, FNM_EXTMATCH) != 0 &&
            fnmatch(".+([0-9]).parts.+([0-9]).tmp", entry->d_name, FNM_EXTMATCH) != 0)
            continue;
        json_t *saved = parts ? load(c, entry->d_name) : NULL;
        if (json_equal(json_object_get(saved, "digest"), c->digest))
            json_object_update(parts, json_object_get(saved, "parts"));
        else
            unlinkat(dirfd(folder), entry->d_name, 0);
        json_decref(saved);
    }
    closedir(folder);
}

/* Parts that finish in quick succession share a file, named after the first of them. */
void pb_checkpoint_save(const pb_checkpoint *c, json_t *parts)
{
    char name[64];
    if (json_object_size(parts) > 0) {
        snprintf(name, sizeof name, "%s.parts", json_object_iter_key(json_object_iter(parts)));
        save(c, name, json_pack("{sO sO}", "digest", c->digest, "parts", parts));
    }
    json_decref(parts);
}

/* ---- whose work it is ---- */

/* Leaves the flags and the data, without what a build makes of them. Any setting that is not named
 * here counts as a flag, so a new one must be left out where it has its default. */
static void drop_what_a_build_decides(json_t *settings, const pb_arguments *args)
{
    static const char *const keys[] = {"build", "version", "claims", "vanished"};
    json_t *data;
    size_t k;
    for (k = 0; k < PB_LENGTH(keys); k++)
        json_object_del(settings, keys[k]);
    if (!pb_flag_given(args, "path"))
        json_object_del(settings, "path");
    json_array_foreach (json_object_get(settings, "data"), k, data) {
        json_object_del(data, "kappa");
        json_object_del(data, "kappa_exact");
    }
}

static bool agree(const json_t *now, const json_t *before, const char *key)
{
    return json_equal(json_object_get(now, key), json_object_get(before, key));
}

/* Changes both. Patterns count only where they choose other claims, and version 0.1.0 saved none.
 */
static bool can_resume(json_t *now, json_t *before, const char *out, const pb_arguments *args)
{
    if (!json_is_object(before)) {
        pb_notice("%s holds no finished work to resume, so the run starts from the beginning", out);
        return false;
    }
    const bool same_build = agree(now, before, "build");
    if (agree(now, before, "claims") || !json_object_get(before, "patterns")) {
        json_object_del(now, "patterns");
        json_object_del(before, "patterns");
    }
    if (!same_build) {
        drop_what_a_build_decides(now, args);
        drop_what_a_build_decides(before, args);
    }
    if (pb_first_difference(now, before))
        pb_refuse("cannot resume: the work in %s was done with other settings or data. They differ "
                  "in '%s'",
                  out, pb_first_difference(now, before));
    if (!same_build)
        pb_notice("the work in %s was done by another build of pairbound or of a plugin, so it is "
                  "redone from the beginning",
                  out);
    return same_build;
}

static json_t *patterns_of(const pb_arguments *args)
{
    json_t *patterns = json_array();
    for (size_t k = 0; pb_operand(args, k); k++)
        json_array_append_new(patterns, pb_json_text(pb_operand(args, k)));
    return patterns;
}

json_t *pb_checkpoint_open(pb_checkpoint *c, const char *out, const pb_arguments *args,
                           json_t *settings)
{
    struct stat status;
    c->folder = pb_require_memory(malloc(PATH_MAX));
    snprintf(c->folder, PATH_MAX, "%s/.progress", out);
    if (lstat(c->folder, &status) == 0 && !S_ISDIR(status.st_mode))
        pb_refuse(
            "%s is %s, and a run needs a folder of its own there. Remove it, or give another --out",
            c->folder, S_ISLNK(status.st_mode) ? "a symbolic link" : "a file");
    pb_json_put(settings, "build", pb_build_digest());
    c->digest = pb_json_digest(settings);
    pb_json_put(settings, "patterns", patterns_of(args));
    json_t *parts = NULL;
    if (pb_flag_given(args, "resume")) {
        json_t *now = json_deep_copy(settings), *before = load(c, "settings");
        parts = can_resume(now, before, out, args) ? json_object() : NULL;
        json_decref(now);
        json_decref(before);
    }
    sift_parts(c, parts);
    save(c, "settings", settings);
    return parts;
}

void pb_checkpoint_close(pb_checkpoint *c)
{
    free(c->folder);
    json_decref(c->digest);
}
