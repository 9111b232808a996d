/* The files and flags that several commands take. Each function exits on bad input. */
#ifndef PB_CLI_INPUTS_H
#define PB_CLI_INPUTS_H

#include "core/model/loss.h"
#include "property_tests/cases/table.h"
#include "property_tests/cli/arguments.h"

pb_scaling pb_flag_scaling(const pb_arguments *args, pb_scaling otherwise);

/* NULL if the flag is absent and so is `otherwise`. */
const pb_task *pb_flag_task(const pb_arguments *args, const char *otherwise);
const pb_surrogate *pb_flag_loss(const pb_arguments *args, const char *otherwise);

/* Gives notice of query ids and of values that were too small to keep. */
void pb_load_data(pb_dataset *data, const char *path);
void pb_notice_reading(const pb_reader_notes *notes, const char *path);

/* {"name", "rows", "features", "digest"}: what tells a resumed run or a shard of other data. */
json_t *pb_describe_data(const pb_dataset *data, const char *path);

/* A JSON document of the format that this version reads. */
json_t *pb_read_result(const char *path);

#endif
