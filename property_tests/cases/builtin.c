#include "property_tests/cases/builtin.h"

#include <string.h>

#include "property_tests/cases/json.h"

const pb_fixture *pb_fixture_under(const char *prefix, size_t k)
{
    for (const pb_fixture *fixture = pb_fixtures; fixture->path; fixture++)
        if (strncmp(fixture->path, prefix, strlen(prefix)) == 0 && k-- == 0)
            return fixture;
    return NULL;
}

const pb_fixture *pb_golden_case(const char *id, size_t k)
{
    char prefix[128];
    snprintf(prefix, sizeof prefix, "golden/%s--", id);
    return pb_fixture_under(prefix, k);
}

bool pb_is_own_golden(const pb_fixture *golden)
{
    json_t *file = json_loadb((const char *)golden->bytes, golden->size, 0, NULL);
    const bool own = pb_json_is(file, "computed", "here");
    json_decref(file);
    return own;
}

pb_status pb_table_from_fixture(pb_table *table, const pb_fixture *fixture, pb_scaling scaling,
                                pb_error *error)
{
    *table = (pb_table){.name = strchr(fixture->path, '/') + 1};
    table->origin = json_pack("{ss sb ss}", "name", table->name, "built_in", true, "scale",
                              pb_scaling_names[scaling]);
    FILE *file = fmemopen((void *)fixture->bytes, fixture->size, "r");
    if (!file)
        return pb_out_of_memory(error);
    const pb_status status = pb_dataset_read(&table->data, file, table->name, error);
    fclose(file);
    return status == PB_OK ? pb_table_prepare(table, scaling, error) : status;
}
