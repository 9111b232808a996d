#include "property_tests/cli/tables.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/data/lines.h"
#include "property_tests/cases/builtin.h"
#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/cli/labels.h"

size_t pb_flag_rows(const pb_arguments *args)
{
    const char *text = pb_flag_text(args, "rows", NULL);
    uint64_t rows = text ? SIZE_MAX : 0;
    if (text && strcmp(text, "all") != 0 && (!pb_parse_unsigned(text, &rows) || rows < 2))
        pb_refuse("--rows needs all, or a whole number from 2 on, not '%s'", text);
    return rows;
}

static void put_preparation(json_t *object, const pb_arguments *args)
{
    const pb_scaling scaling = pb_flag_scaling(args, PB_SCALE_UNIT);
    pb_json_put_if_given(object, "scale",
                         scaling == PB_SCALE_UNIT ? NULL : pb_scaling_names[scaling]);
    pb_json_put_if_given(object, "positive", pb_flag_text(args, "positive", NULL));
}

void pb_put_data_settings(json_t *settings, const pb_arguments *args)
{
    const bool quick = pb_flag_choice(args, "effort", pb_effort_names, PB_STANDARD) == PB_QUICK;
    if (pb_flag_given(args, "positive") && !pb_flag_given(args, "data"))
        pb_refuse("--positive names labels of a file, and needs --data");
    pb_json_put(settings, "data", json_array());
    put_preparation(settings, args);
    if (quick || pb_flag_rows(args) != SIZE_MAX)
        pb_json_put_if_given(settings, "rows", pb_flag_text(args, "rows", NULL));
}

json_t *pb_load_table(pb_table *table, const pb_arguments *args, const char *path, bool binary)
{
    char full[PATH_MAX];
    pb_error error;
    *table = (pb_table){.name = path};
    pb_load_data(&table->data, path);
    pb_require_classes(args, &table->data, path, binary);
    json_t *described = pb_describe_data(&table->data, path);
    table->origin = json_copy(described);
    pb_json_put_if_given(table->origin, "path", realpath(path, full));
    put_preparation(table->origin, args);
    pb_require(pb_table_prepare(table, pb_flag_scaling(args, PB_SCALE_UNIT), &error), &error);
    return described;
}

/* ---- case files ---- */

static const char *moved_to; /* --data */

/* A case file may be a stranger's, and so opens no pipe or device. */
static bool is_plain_file(const char *path)
{
    struct stat about;
    return strcmp(path, "-") != 0 && stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

/* The flags with which the file was read. */
static pb_arguments flags_in(const json_t *origin)
{
    static const char *const keys[] = {"scale", "positive"};
    const pb_arguments args = {json_object()};
    for (size_t k = 0; k < PB_LENGTH(keys); k++)
        if (*pb_json_get_text(origin, keys[k]))
            pb_json_append(args.flags, keys[k], pb_json_text(pb_json_get_text(origin, keys[k])));
    return args;
}

static void load_built_in(pb_table *table, const char *name, pb_scaling scaling)
{
    pb_error error;
    const pb_fixture *fixture = NULL;
    for (size_t k = 0; pb_fixture_under("data/", k); k++)
        if (strcmp(pb_fixture_under("data/", k)->path + strlen("data/"), name) == 0)
            fixture = pb_fixture_under("data/", k);
    if (!fixture)
        pb_refuse("the case names the built-in data '%s', which this version lacks", name);
    pb_require(pb_table_from_fixture(table, fixture, scaling, &error), &error);
}

static void load_again(pb_table *table, const json_t *origin, const pb_arguments *args)
{
    const char *name = pb_json_get_text(origin, "name"), *full = pb_json_get_text(origin, "path"),
               *path = moved_to              ? moved_to
                       : is_plain_file(full) ? full
                                             : name;
    if (!moved_to && !is_plain_file(path))
        pb_refuse("the case is on rows of the data file '%s', which is not there. Give its place "
                  "with --data",
                  name);
    json_t *found = pb_load_table(table, args, path, false);
    if (json_object_get(origin, "digest") &&
        !pb_json_is(found, "digest", pb_json_get_text(origin, "digest")))
        pb_refuse("%s is not the data of this case: its digest is %s, and the case's is %s", path,
                  pb_json_get_text(found, "digest"), pb_json_get_text(origin, "digest"));
    json_decref(found);
}

static const pb_table *open_table(const json_t *origin)
{
    static pb_table table;
    const pb_arguments args = flags_in(origin);
    if (pb_json_get_flag(origin, "built_in"))
        load_built_in(&table, pb_json_get_text(origin, "name"),
                      pb_flag_scaling(&args, PB_SCALE_UNIT));
    else
        load_again(&table, origin, &args);
    json_decref(args.flags);
    return &table;
}

static void notice_unknown_keys(json_t *document, const char *path)
{
    const char *key;
    json_t *value;
    json_object_foreach (document, key, value) {
        char word[64];
        snprintf(word, sizeof word, " %.50s ", key);
        if (!strstr(" format claim case bound line assume waive range computed draws expected "
                    "tolerance text loss_text worst_case data ",
                    word))
            pb_notice("%s: the key '%s' means nothing in a case file, and is ignored", path, key);
    }
}

void pb_load_case_file(pb_case_file *file, const pb_arguments *args, const char *path)
{
    pb_error error;
    char *text = NULL;
    moved_to = pb_flag_text(args, "data", NULL);
    pb_require(pb_read_text(&text, path, PB_MAX_CASE_FILE_BYTES, &error), &error);
    const pb_status status =
        pb_case_file_parse_on_data(file, text, strlen(text), pb_find_claim, open_table, &error);
    free(text);
    if (status != PB_OK)
        pb_quit(pb_fail_within(&error, status, path), &error);
    notice_unknown_keys(file->document, path);
    if (moved_to && !file->table)
        pb_notice("--data is ignored: %s holds its own points", path);
}
