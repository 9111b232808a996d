/* Edits of any case that keep its parts consistent, for the search and the shrinker. */
#ifndef PB_EDIT_H
#define PB_EDIT_H

#include "theorems/field.h"

enum {
    PB_MAX_KNOBS = 256
};

typedef enum {
    PB_KNOB_NUMBER,
    PB_KNOB_COORDINATE,
    PB_KNOB_PROB,
    PB_KNOB_LABEL
} pb_role;

/* One number of a case, other than a count. It is valid until the case changes shape. */
typedef struct {
    const pb_field *field;
    pb_role role;
    double *at;
    double *twin; /* the same number in the neighbouring sample, or NULL */
} pb_knob;

/* Writes the first PB_MAX_KNOBS, and returns their number. The rows must not be borrowed. */
size_t pb_find_knobs(pb_knob *knobs, const pb_case *c, const pb_field *fields);
void pb_turn(const pb_knob *knob, double value);
bool pb_knob_is_positive(const pb_knob *knob); /* so that it is varied by factors */

/* Rows of a point set, or entries of a vector. Its neighbour follows. */
void pb_remove_rows(pb_case *c, const pb_field *field, size_t first, size_t count);
void pb_repeat_row(pb_case *c, const pb_field *field, size_t row);

/* Keeps the rows first, first + stride, ... before `end`, and the one that a neighbour replaces. */
void pb_keep_rows(pb_case *c, const pb_field *field, size_t first, size_t end, size_t stride);

/* In all point sets, which must not be borrowed, and in the weights. */
void pb_remove_feature(pb_case *c, const pb_field *fields, size_t feature);

/* After any edit: fits the steps to t and the weights to the model, and normalises probabilities.
 */
void pb_refit(pb_case *c, const pb_field *fields);

double pb_case_size(const pb_case *c); /* the numbers that it holds */

#endif
