/* The claims that the command knows: those of the tree, then those of plugins and files. */
#ifndef PB_CATALOGUE_H
#define PB_CATALOGUE_H

#include "property_tests/cli/arguments.h"
#include "property_tests/run/plan.h"

typedef struct {
    const pb_claim *claim[PB_CLAIM_SHARES];
    size_t count;
} pb_selection;

void pb_load_plugin(const char *path);
void pb_load_claims(const char *path);

const pb_claim *pb_find_claim(const char *id);    /* NULL if there is none */
const pb_claim *pb_require_claim(const char *id); /* refuses, and suggests others */

/* Whether the id matches one of the operands, which are shell-style patterns or files of claims, or
 * there are none. */
bool pb_is_selected(const pb_arguments *args, const char *id);

/* Refuses a pattern that matches no claim. */
pb_selection pb_select_claims(const pb_arguments *args);
pb_selection pb_select_named_claims(const pb_arguments *args); /* and refuses any pattern */

#endif
