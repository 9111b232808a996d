#include "property_tests/cli/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/data/lines.h"
#include "theorems/losses.h"

#define MAX_RESULT_BYTES ((size_t)1 << 28)

enum {
    MOST_NAMES = 32 + PB_MAX_ADDED_LOSSES
};

pb_scaling pb_flag_scaling(const pb_arguments *args, pb_scaling otherwise)
{
    return (pb_scaling)pb_flag_choice(args, "scale", pb_scaling_names, otherwise);
}

const pb_task *pb_flag_task(const pb_arguments *args, const char *otherwise)
{
    const char *names[MOST_NAMES + 1] = {0};
    for (size_t k = 0; k < MOST_NAMES && pb_task_at(k); k++)
        names[k] = pb_task_at(k)->name;
    if (pb_flag_given(args, "task"))
        return pb_task_at(pb_flag_choice(args, "task", names, 0));
    return otherwise ? pb_task_named(otherwise) : NULL;
}

const pb_surrogate *pb_flag_loss(const pb_arguments *args, const char *otherwise)
{
    const char *names[MOST_NAMES + 1] = {0};
    for (size_t k = 0; k < MOST_NAMES && pb_loss_at(k); k++)
        names[k] = pb_loss_at(k)->name;
    if (strcmp(pb_flag_text(args, "loss", ""), "squared_hinge") == 0 &&
        !pb_loss_named("squared_hinge")) /* scikit-learn's spelling */
        return pb_loss_named("squared-hinge");
    if (pb_flag_given(args, "loss"))
        return pb_loss_at(pb_flag_choice(args, "loss", names, 0));
    return otherwise ? pb_loss_named(otherwise) : NULL;
}

/* ---- data ---- */

void pb_notice_reading(const pb_reader_notes *notes, const char *path)
{
    if (notes->qid)
        pb_notice("%s has query ids. The papers pair all rows, so qid does not restrict the pairs",
                  path);
    if (notes->underflows > 0)
        pb_notice("%s has %zu values too small for a double, read as 0", path, notes->underflows);
}

void pb_load_data(pb_dataset *data, const char *path)
{
    pb_error error;
    pb_require(pb_dataset_load(data, path, &error), &error);
    pb_notice_reading(&data->notes, path);
}

static uLong add_bytes(uLong digest, const void *bytes, size_t size)
{
    return bytes ? crc32_z(digest, bytes, size) : digest;
}

json_t *pb_describe_data(const pb_dataset *data, const char *path)
{
    uLong digest = 0;
    for (const pb_point *z = data->z; z < data->z + data->n; z++) {
        digest = add_bytes(digest, &z->y, sizeof z->y);
        digest = add_bytes(digest, z->index, z->count * sizeof *z->index);
        digest = add_bytes(digest, z->value, z->count * sizeof *z->value);
    }
    return json_pack("{so so so so}", "name", pb_json_text(path), "rows", pb_json_count(data->n),
                     "features", pb_json_count(data->d), "digest", json_sprintf("%08lx", digest));
}

/* ---- other files ---- */

json_t *pb_read_result(const char *path)
{
    char *text = NULL;
    pb_error error;
    json_error_t fault;
    pb_require(pb_read_text(&text, path, MAX_RESULT_BYTES, &error), &error);
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &fault);
    free(text);
    if (!document)
        pb_refuse("%s:%d: not valid JSON: %s", path, fault.line, fault.text);
    if (pb_json_get_number(document, "format") != PB_FORMAT)
        pb_refuse("%s: not a result that this version reads: it needs \"format\": %d", path,
                  PB_FORMAT);
    return document;
}
