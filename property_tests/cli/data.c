#include "core/numeric/vector.h"
#include "property_tests/cli/commands.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/cli/labels.h"
#include "property_tests/report/text.h"

static json_t *describe(const pb_dataset *data)
{
    pb_sum values = {0}, labels = {0};
    size_t nonzeros = 0;
    for (const pb_point *z = data->z; z < data->z + data->n; z++) {
        double row = 0;
        for (size_t k = 0; k < z->count; k++) {
            nonzeros += z->value[k] != 0;
            row += z->value[k];
        }
        pb_sum_add(&values, row);
        pb_sum_add(&labels, z->y);
    }
    json_t *document = pb_json_document();
    pb_json_put(document, "rows", pb_json_count(data->n));
    pb_json_put(document, "features", pb_json_count(data->d));
    pb_json_put(document, "nonzeros", pb_json_count(nonzeros));
    pb_json_put(document, "value_sum", pb_json_number(pb_sum_total(&values)));
    pb_json_put(document, "label_sum", pb_json_number(pb_sum_total(&labels)));
    pb_json_put(document, "first_index", pb_json_count(data->notes.zero_based ? 0 : 1));
    return document;
}

static void put_classes(json_t *document, const pb_dataset *data, const char *path)
{
    const pb_sample S = pb_dataset_sample(data);
    pb_classes classes;
    pb_error error;
    const pb_status status = pb_find_classes(&classes, &S, &error);
    if (status == PB_FAILED)
        pb_quit(status, &error);
    if (status != PB_OK) {
        pb_notice("%s: %s", path, error.message);
        return;
    }
    size_t positives = 0;
    for (size_t i = 0; i < S.n; i++)
        positives += pb_binary_label(&classes, S.z[i].y) > 0;
    pb_json_put(document, "labels", pb_json_count(classes.labels));
    pb_json_put(document, "positives", pb_json_count(positives));
}

static pb_exit run(const pb_arguments *args)
{
    static pb_dataset data; /* kept until the process ends */
    const char *key;
    json_t *value;
    pb_error error;
    pb_load_data(&data, pb_operand(args, 0));
    pb_apply_positive(args, &data, pb_operand(args, 0));
    pb_require(pb_dataset_scale(&data, pb_flag_scaling(args, PB_SCALE_NONE), &error), &error);
    json_t *document = describe(&data);
    put_classes(document, &data, pb_operand(args, 0));
    if (!pb_print_json(args, document)) {
        json_object_del(document, "format");
        json_object_foreach (document, key, value)
            printf("%-12s %s\n", key, pb_figure_of(pb_json_get_number(document, key), 15).text);
    }
    json_decref(document);
    pb_dataset_clear(&data);
    return PB_EXIT_OK;
}

static const pb_flag flags[] = {PB_POSITIVE_FLAG, {0}};

const pb_command pb_data_command = {"data", "FILE", "describe a LIBSVM file", 1, 1, {flags}, run};
