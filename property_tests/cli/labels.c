#include "property_tests/cli/labels.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/number.h"

static bool read_label(double *y, const char *text)
{
    text += strspn(text, " ");
    const char *end = pb_read_number(text, y);
    return end > text && end[strspn(end, " ")] == 0 && isfinite(*y);
}

static void add_labels(pb_label_list *list, const char *text)
{
    char *copy = pb_require_memory(strdup(text));
    for (char *rest = copy; rest; list->count++) {
        char *item = strsep(&rest, ","), *dots = strstr(item, "..");
        double from = 0, to = 0;
        if (dots)
            *dots = 0;
        if (!read_label(&from, item) || !read_label(&to, dots ? dots + 2 : item) || from > to)
            pb_refuse("--positive needs labels or ranges LO..HI between commas, not '%s'", text);
        if (list->count == PB_LENGTH(list->range))
            pb_refuse("--positive takes at most %zu labels or ranges", PB_LENGTH(list->range));
        list->range[list->count].from = from;
        list->range[list->count].to = to;
    }
    free(copy);
}

pb_label_list pb_flag_positive(const pb_arguments *args)
{
    pb_label_list list = {0};
    if (pb_flag_at(args, "positive", 1))
        pb_refuse("give --positive once, with commas between its labels");
    if (pb_flag_given(args, "positive"))
        add_labels(&list, pb_flag_text(args, "positive", ""));
    return list;
}

static bool in_range(const pb_label_list *list, size_t k, double y)
{
    return list->range[k].from <= y && y <= list->range[k].to;
}

double pb_listed_label(const pb_label_list *positive, double y)
{
    for (size_t k = 0; k < positive->count; k++)
        if (in_range(positive, k, y))
            return 1;
    return -1;
}

void pb_require_both_classes(const char *path, size_t positives, size_t rows)
{
    if (positives == 0 || positives == rows)
        pb_refuse("%s: --positive names %s of its labels, and pairwise learning needs two classes",
                  path, positives ? "all" : "none");
}

void pb_apply_positive(const pb_arguments *args, pb_dataset *data, const char *path)
{
    const pb_label_list positive = pb_flag_positive(args);
    if (positive.count == 0)
        return;
    for (size_t k = 0; k < positive.count; k++) {
        size_t i = 0;
        while (i < data->n && !in_range(&positive, k, data->z[i].y))
            i++;
        if (i == data->n)
            pb_notice("%s has no label %.15g, which --positive names", path,
                      positive.range[k].from);
    }
    size_t positives = 0;
    for (pb_point *z = data->z; z < data->z + data->n; z++) {
        z->y = pb_listed_label(&positive, z->y);
        positives += z->y > 0;
    }
    pb_require_both_classes(path, positives, data->n);
}

pb_classes pb_require_classes(const pb_arguments *args, pb_dataset *data, const char *path,
                              bool binary)
{
    const pb_sample S = pb_dataset_sample(data);
    pb_classes classes;
    pb_error error;
    pb_apply_positive(args, data, path);
    const pb_status status = pb_find_classes(&classes, &S, &error);
    if (status != PB_OK)
        pb_quit(pb_fail_within(&error, status, path), &error);
    if (binary && classes.labels > 2)
        pb_notice("%s has %zu labels. On a binary task those from %g to %g are positive; "
                  "--positive LIST names others",
                  path, classes.labels, classes.from, classes.to);
    return classes;
}
