#include <stdlib.h>
#include <string.h>

#include "property_tests/cli/commands.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/cli/job.h"

static const pb_job_kind *const kinds[] = {
    &pb_verify_job, &pb_search_job, &pb_sweep_job, &pb_stability_job, &pb_buffers_job,
};

static const json_t *shard_of(const json_t *document)
{
    return json_object_get(document, "shard");
}

static json_t *parts_of(const json_t *document)
{
    return json_object_get(shard_of(document), "parts");
}

static const pb_job_kind *kind_of(const json_t *document, const char *path)
{
    for (size_t k = 0; k < sizeof kinds / sizeof(const pb_job_kind *); k++)
        if (strcmp(kinds[k]->command,
                   pb_json_get_text(json_object_get(document, "settings"), "command")) == 0 &&
            json_is_array(parts_of(document)))
            return kinds[k];
    pb_refuse("%s is not the result of a run with --shard", path);
}

/* The key of a list or a count that the reports could not take on trust; NULL if there is none. */
static const char *damage_in(const json_t *document)
{
    static const char *const lists[] = {"plugins", "claim_files", "vanished"};
    const json_t *settings = json_object_get(document, "settings");
    for (size_t k = 0; k < PB_LENGTH(lists); k++)
        if (json_object_get(settings, lists[k]) && !pb_json_has_texts(settings, lists[k]))
            return lists[k];
    size_t sets;
    const json_t *data;
    json_array_foreach (json_object_get(settings, "data"), sets, data)
        if (pb_json_get_count(data, "rows") == 0 || !json_is_string(json_object_get(data, "name")))
            return "data";
    const size_t parts = json_array_size(parts_of(document));
    const bool experiment = !json_object_get(settings, "claims");
    if (experiment && parts != sets * pb_json_get_count(settings, "repetitions"))
        return "repetitions";
    return parts == 0 ? "parts" : NULL;
}

static void check_alike(const pb_arguments *args, const json_t *documents, size_t k)
{
    const json_t *first = json_array_get(documents, 0), *document = json_array_get(documents, k);
    const char *path = pb_operand(args, k),
               *key = pb_first_difference(json_object_get(first, "settings"),
                                          json_object_get(document, "settings"));
    const size_t index = pb_json_get_count(shard_of(document), "index"),
                 count = pb_json_get_count(shard_of(document), "count");
    kind_of(document, path);
    if (damage_in(document))
        pb_refuse("%s is damaged, in '%s'", path, damage_in(document));
    if (key)
        pb_refuse("%s and %s are shards of different runs. They differ in '%s'",
                  pb_operand(args, 0), path, key);
    if (!pb_json_is(shard_of(first), "build", pb_json_get_text(shard_of(document), "build")))
        pb_refuse("%s and %s were made by different builds of pairbound or of a plugin. Run the "
                  "shards again with one build",
                  pb_operand(args, 0), path);
    if (count != pb_json_get_count(shard_of(first), "count") ||
        json_array_size(parts_of(document)) != json_array_size(parts_of(first)))
        pb_refuse("%s and %s come from different numbers of shards", pb_operand(args, 0), path);
    if (index < 1 || index > count)
        pb_refuse("%s is damaged: it is shard %zu of %zu", path, index, count);
    for (size_t other = 0; other < k; other++)
        if (index == pb_json_get_count(shard_of(json_array_get(documents, other)), "index"))
            pb_refuse("shard %zu/%zu is repeated: %s and %s", index, count, pb_operand(args, other),
                      path);
}

static const json_t *find_shard(const json_t *documents, size_t index, size_t count)
{
    size_t k;
    const json_t *document;
    json_array_foreach (documents, k, document)
        if (pb_json_get_count(shard_of(document), "index") == index)
            return document;
    pb_refuse("shard %zu/%zu is missing", index, count);
}

/* Under --fail-fast, parts may be missing after one that failed. */
static json_t *join_parts(const json_t *documents, const pb_job_kind *kind)
{
    const json_t *first = json_array_get(documents, 0),
                 *settings = json_object_get(first, "settings");
    const size_t count = pb_json_get_count(shard_of(first), "count");
    for (size_t index = 1; index <= count; index++)
        find_shard(documents, index, count);
    json_t *parts = json_array();
    bool stopped = false;
    for (size_t part = 0; count > 0 && part < json_array_size(parts_of(first)); part++) {
        const size_t index = part % count + 1;
        json_t *result = json_array_get(parts_of(find_shard(documents, index, count)), part);
        if (json_is_null(result) && !stopped)
            pb_refuse("shard %zu/%zu is damaged: it lacks part %zu", index, count, part);
        if (!json_is_null(result) && !kind->is_part(settings, result))
            pb_refuse("shard %zu/%zu is damaged: part %zu is not a result of `%s`", index, count,
                      part, kind->command);
        stopped = stopped || (pb_json_get_flag(settings, "fail_fast") &&
                              json_is_false(json_object_get(result, "ok")));
        json_array_append(parts, result);
    }
    return parts;
}

static pb_exit merge(const pb_arguments *args)
{
    static json_t *documents; /* kept until the process ends */
    documents = json_array();
    if (pb_flag_given(args, "shard"))
        pb_refuse("merge joins all shards, and takes no --shard");
    for (size_t k = 0; pb_operand(args, k); k++) {
        json_array_append_new(documents, pb_read_result(pb_operand(args, k)));
        check_alike(args, documents, k);
        pb_protect_baseline(args,
                            pb_json_get_text(shard_of(json_array_get(documents, k)), "baseline"));
    }
    const json_t *first = json_array_get(documents, 0), *document;
    const pb_job_kind *kind = kind_of(first, pb_operand(args, 0));
    json_t *parts = join_parts(documents, kind);
    pb_job job = pb_job_open(kind, args, json_incref(json_object_get(first, "settings")), 0);
    size_t k;
    json_array_foreach (documents, k, document)
        json_object_update(job.times, json_object_get(json_object_get(document, "run"), "times"));
    json_array_extend(job.parts, parts);
    json_decref(parts);
    return pb_job_close(&job);
}

const pb_command pb_merge_command = {"merge", "RESULT.json...", "join the results of shards",
                                     1,       SIZE_MAX,         .run = merge};
