/* The sizes of a case, and the ranges to which a user may confine its sizes and numbers. */
#ifndef PB_SIZES_H
#define PB_SIZES_H

#include "theorems/field.h"

enum {
    PB_MAX_SIZES = PB_MAX_FIELDS + 2,
    PB_MAX_RANGES = 16
};

/* The same names in the same order for every case of a measure: each count under its key; the rows
 * of the first sample as n, unless a key has that name; the rows of any other set under its key;
 * and the features as d. */
typedef struct {
    const char *name[PB_MAX_SIZES];
    double value[PB_MAX_SIZES];
    size_t count;
} pb_sizes;

pb_sizes pb_sizes_of(const pb_case *c, const pb_field *fields);
size_t pb_size_named(const pb_sizes *sizes, const char *name); /* `count` if absent */

/* The sample whose rows are the size n; NULL if there is none. */
const pb_field *pb_field_of_n(const pb_field *fields);

typedef struct {
    char name[PB_NAME_SIZE];
    double lo, hi;
} pb_named_range;

typedef struct {
    pb_named_range range[PB_MAX_RANGES];
    size_t count;
} pb_ranges;

/* From NAME=LO..HI, where an end may be left out, or NAME=VALUE. */
pb_status pb_add_range(pb_ranges *ranges, const char *text, const pb_field *fields,
                       pb_error *error);

#endif
