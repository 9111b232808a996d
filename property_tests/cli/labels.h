/* Which labels of a file are positive: those that --positive names, or else the usual ones. Each
 * function exits on bad input. */
#ifndef PB_CLI_LABELS_H
#define PB_CLI_LABELS_H

#include "core/data/prepare.h"
#include "property_tests/cli/arguments.h"

/* clang-format off */
#define PB_POSITIVE_FLAG \
    {"positive", "LIST", "make these labels +1 and all others -1, as in 1 or 3,8 or 0..4 (the " \
     "larger of two labels; of more, on a binary task, the lower half)"}
/* clang-format on */

/* The labels and ranges of --positive. There are none without the flag. */
typedef struct {
    struct {
        double from, to;
    } range[256];
    size_t count;
} pb_label_list;

pb_label_list pb_flag_positive(const pb_arguments *args);
double pb_listed_label(const pb_label_list *positive, double y); /* +1 or -1 */

/* Refuses a list that leaves one of the classes empty. */
void pb_require_both_classes(const char *path, size_t positives, size_t rows);

/* Applies --positive, if it is given, to the labels of the data. */
void pb_apply_positive(const pb_arguments *args, pb_dataset *data, const char *path);

/* The same. It then refuses data that no pairwise task can use, and gives notice if labels will be
 * merged. */
pb_classes pb_require_classes(const pb_arguments *args, pb_dataset *data, const char *path,
                              bool binary);

#endif
