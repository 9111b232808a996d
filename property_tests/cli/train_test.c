/* `train --test FILE`: held-out rows, read as the training file's were. */
#include <stdlib.h>

#include "core/data/columns.h"
#include "core/numeric/vector.h"
#include "property_tests/cli/labels.h"
#include "property_tests/cli/train.h"

/* Features past the training file's have no weight, though a kernel's distance counts them. */
static void match_features(pb_training *t)
{
    pb_dataset *test = &t->test;
    if (test->notes.zero_based && !t->data.notes.zero_based)
        pb_notice("%s has an index 0 and the training file has none, so that feature is ignored",
                  t->test_path);
    pb_dataset_renumber(test, t->data.notes.zero_based);
    if (test->d > t->model.d && t->model.task->phi == &pb_kernel_map)
        return;
    if (test->d > t->model.d)
        pb_notice("%s has %zu features, and those past the training file's %zu have no weight",
                  t->test_path, test->d, t->model.d);
    test->d = t->model.d;
    for (pb_point *z = test->z; z < test->z + test->n; z++)
        while (z->count > 0 && pb_coordinate(z, z->count - 1) >= test->d)
            z->count--;
}

static void standardize(pb_training *t)
{
    pb_error error;
    pb_status status = pb_dataset_densify(&t->data, &error);
    if (status == PB_OK)
        status = pb_dataset_densify(&t->test, &error);
    if (status != PB_OK)
        pb_quit(pb_fail_within(&error, status, "cannot standardize"), &error);
    const pb_sample S = pb_dataset_sample(&t->data);
    pb_standardizer *column = pb_require_memory(pb_standardizers(&S));
    for (size_t i = 0; i < t->test.n; i++)
        pb_standardize(pb_dataset_values(&t->test, i), column, S.d);
    free(column);
}

static void notice_new_label(const pb_training *t, const pb_sample *seen, const pb_classes *classes)
{
    double *label = pb_require_memory(calloc(seen->n, sizeof *label));
    for (size_t i = 0; i < seen->n; i++)
        label[i] = seen->z[i].y;
    const size_t labels = pb_sort_distinct(label, seen->n);
    const pb_point *z = t->test.z, *end = z + t->test.n;
    while (z < end && bsearch(&z->y, label, labels, sizeof *label, pb_ascending))
        z++;
    if (z < end)
        pb_notice("%s has the label %g, which the training file lacks; it counts as %s",
                  t->test_path, z->y, pb_binary_label(classes, z->y) > 0 ? "positive" : "negative");
    free(label);
}

static void match_labels(pb_training *t, const pb_sample *seen)
{
    const pb_label_list positive = pb_flag_positive(t->args);
    pb_classes classes;
    pb_error error;
    for (size_t i = 0; positive.count > 0 && i < t->test.n; i++)
        t->test.z[i].y = pb_listed_label(&positive, t->test.z[i].y);
    if (!t->model.task->binary)
        return;
    pb_require(pb_find_classes(&classes, seen, &error), &error);
    notice_new_label(t, seen, &classes);
    pb_dataset_relabel(&t->test, &classes);
}

void pb_training_read_test(pb_training *t)
{
    pb_load_data(&t->test, t->test_path);
    if (t->test.n < 2)
        pb_refuse("%s: the data has only one row; a pair needs two rows", t->test_path);
}

void pb_training_match_test(pb_training *t, const pb_sample *seen)
{
    const pb_scaling scaling = pb_flag_scaling(t->args, PB_SCALE_NONE);
    pb_error error;
    match_labels(t, seen);
    if (scaling == PB_SCALE_UNIT)
        pb_require(pb_dataset_scale(&t->test, scaling, &error), &error);
    match_features(t);
    if (scaling == PB_SCALE_STANDARDIZE)
        standardize(t);
}
