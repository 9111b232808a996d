/* What a user asks in place of the claim as it is stated. */
#ifndef PB_CONJECTURE_H
#define PB_CONJECTURE_H

#include "core/numeric/status.h"
#include "property_tests/cases/json.h"

enum {
    PB_MAX_ASKED = 16 /* in each list */
};

/* Each list ends with NULL. */
typedef struct {
    const char *line;  /* the only one that counts */
    const char *bound; /* a right side, or a whole inequality */
    const char *assume[PB_MAX_ASKED + 1], *waive[PB_MAX_ASKED + 1];
    const char *range[PB_MAX_ASKED + 1]; /* NAME=LO..HI */
} pb_conjecture;

bool pb_is_as_stated(const pb_conjecture *conjecture);

/* Under the members' names, where they are given. The object holds the strings that are read. */
void pb_put_conjecture(json_t *object, const pb_conjecture *conjecture);
pb_status pb_get_conjecture(pb_conjecture *conjecture, const json_t *object, pb_error *error);

#endif
