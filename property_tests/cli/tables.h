/* Data files that supply cases, and case files, which may name one. Each function exits on bad
 * input. */
#ifndef PB_CLI_TABLES_H
#define PB_CLI_TABLES_H

#include "property_tests/cases/case_file.h"
#include "property_tests/cli/arguments.h"

/* clang-format off */
#define PB_ROWS_FLAG \
    {"rows", "N", "the most rows of a data file in one case, or all (all, above --effort quick)"}
/* clang-format on */

size_t pb_flag_rows(const pb_arguments *args); /* SIZE_MAX for all, and 0 if it is not given */

/* An empty list "data", and --scale, --positive and --rows where they are not the defaults. */
void pb_put_data_settings(json_t *settings, const pb_arguments *args);

/* With --positive and --scale. Returns its pb_describe_data. */
json_t *pb_load_table(pb_table *table, const pb_arguments *args, const char *path, bool binary);

/* The data file that it names is read from --data if that is given, and is kept until the process
 * ends. */
void pb_load_case_file(pb_case_file *file, const pb_arguments *args, const char *path);

#endif
