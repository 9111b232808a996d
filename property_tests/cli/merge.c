#include <stdlib.h>
#include <string.h>

#include "property_tests/cli/commands.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/cli/job.h"

static const pb_job_kind *const kinds[] = {
    &pb_verify_job,
    &pb_search_job,
    &pb_stability_job,
    &pb_buffers_job,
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

static void check_alike(const pb_arguments *args, const json_t *documents, size_t k)
{
    const json_t *first = json_array_get(documents, 0), *document = json_array_get(documents, k);
    const char *path = pb_operand(args, k),
               *key = pb_first_difference(json_object_get(first, "settings"),
                                          json_object_get(document, "settings"));
    const size_t index = pb_json_get_count(shard_of(document), "index"),
                 count = pb_json_get_count(shard_of(document), "count");
    kind_of(document, path);
    if (key)
        pb_refuse("%s and %s are shards of different runs. They differ in '%s'",
                  pb_operand(args, 0), path, key);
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

static pb_exit merge(const pb_arguments *args)
{
    static json_t *documents; /* kept until the process ends */
    documents = json_array();
    if (pb_flag_given(args, "shard"))
        pb_refuse("merge joins all shards, and takes no --shard");
    for (size_t k = 0; pb_operand(args, k); k++) {
        json_array_append_new(documents, pb_read_result(pb_operand(args, k)));
        check_alike(args, documents, k);
    }
    const json_t *first = json_array_get(documents, 0);
    json_t *settings = json_object_get(first, "settings"), *parts = json_array();
    const size_t count = pb_json_get_count(shard_of(first), "count");
    for (size_t index = 1; index <= count; index++)
        find_shard(documents, index, count);
    for (size_t part = 0; count > 0 && part < json_array_size(parts_of(first)); part++) {
        json_t *result =
            json_array_get(parts_of(find_shard(documents, part % count + 1, count)), part);
        if (!json_is_object(result) && !pb_json_get_flag(settings, "fail_fast"))
            pb_refuse("shard %zu/%zu is damaged: it lacks part %zu", part % count + 1, count, part);
        json_array_append(parts, result);
    }
    pb_job job = pb_job_open(kind_of(first, pb_operand(args, 0)), args, json_incref(settings), 0);
    json_array_extend(job.parts, parts);
    json_decref(parts);
    return pb_job_close(&job);
}

const pb_command pb_merge_command = {"merge", "RESULT.json...", "join the results of shards",
                                     1,       SIZE_MAX,         .run = merge};
