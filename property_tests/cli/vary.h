/* --vary and --set: the points at which a command puts its question. */
#ifndef PB_CLI_VARY_H
#define PB_CLI_VARY_H

#include "property_tests/cases/assignment.h"
#include "property_tests/cli/arguments.h"

enum {
    PB_MAX_VARIED_POINTS = 100
};

extern const pb_flag pb_vary_flags[];

/* Every combination of the varied values, with the first name changing fastest. Without --vary
 * there is one point. */
typedef struct {
    pb_assignments point[PB_MAX_VARIED_POINTS];
    size_t points;
} pb_variation;

/* Formulas may use the `names`, and name k may be assigned if bit k of `assignable` is set. So may
 * a new name that a later formula uses. It exits on bad input, and its result is kept until the
 * next call. */
const pb_variation *pb_flag_variation(const pb_arguments *args, const pb_scope *names,
                                      uint64_t assignable);

#endif
