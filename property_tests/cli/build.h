/* Which code is running: saved work is worth something only to the code that did it. */
#ifndef PB_BUILD_H
#define PB_BUILD_H

#include "property_tests/cases/json.h"

/* Counts a plugin, by its handle from dlopen, and the libraries that were loaded with it. */
void pb_add_to_build(void *plugin);
void pb_add_text_to_build(const char *text);

/* A string that changes with any byte of the command's file or of those. */
json_t *pb_build_digest(void);

#endif
