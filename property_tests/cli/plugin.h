/* Claims from a shared object. */
#ifndef PB_CLI_PLUGIN_H
#define PB_CLI_PLUGIN_H

#include "theorems/claim.h"

/* Hands `add` a checked copy of each claim, which lasts until the process ends. Refuses a plugin
 * with any fault. */
void pb_read_plugin(const char *path, void (*add)(const char *path, const pb_claim *claim));

#endif
