/* The files of claims that a command is given. Each function exits on bad input. */
#ifndef PB_CLI_CLAIM_FILES_H
#define PB_CLI_CLAIM_FILES_H

#include "property_tests/cli/arguments.h"
#include "theorems/language/compile/claim_file.h"

bool pb_names_a_claim_file(const char *word);

/* The file is kept until the process ends. A text is loaded once, under however many names. */
const pb_claim_file *pb_load_claim_file(const char *path);

void pb_put_claim_files(json_t *settings); /* their names, if there are any */

#endif
