/* Random changes to a case, for the search. */
#ifndef PB_MUTATE_H
#define PB_MUTATE_H

#include "property_tests/cases/edit.h"
#include "property_tests/cases/generate.h"

/* Makes one change, small or large. The result may be illegal: check it. */
void pb_mutate(pb_case *c, const pb_recipe *recipe, pb_source *source);

/* Moves a knob by `amount`: by that factor's logarithm if it is positive, else by that share of
 * `scale`. It stays within the range that its field allows a search. */
void pb_nudge(const pb_knob *knob, double amount, double scale);

/* All coordinates are of one kind, and so are the numbers of one field. */
bool pb_same_kind(const pb_knob *a, const pb_knob *b);

/* The largest magnitude among the knobs of the same kind as `knob`; 1 if they are all 0. */
double pb_knob_scale(const pb_knob *knobs, size_t count, const pb_knob *knob);

#endif
