/* Random changes to a pattern, for the search. */
#ifndef PB_MUTATE_H
#define PB_MUTATE_H

#include "property_tests/cases/edit.h"
#include "property_tests/cases/generate.h"
#include "property_tests/cases/pattern.h"

/* Makes one change, small or large. The result may be illegal: check it. */
void pb_mutate(pb_pattern *p, const pb_recipe *recipe, pb_source *source);

/* Draws afresh how rows are repeated, features lifted and steps decayed. */
void pb_draw_manner(pb_pattern *p, const pb_field *fields, pb_source *source);

/* Gives every point one more coordinate, like those that it has. */
void pb_add_feature(pb_case *c, const pb_field *fields, pb_source *source);

/* x exp(amount), or the same for the odds of a probability, but no further into the extremes of
 * double precision than a search should go. */
double pb_scaled(double x, pb_domain domain, double amount);

/* Moves a knob by `amount`: by that factor's logarithm if it is positive, else by that share of
 * `scale`. */
void pb_nudge(const pb_knob *knob, double amount, double scale);

/* All coordinates are of one kind, and so are the numbers of one field. */
bool pb_same_kind(const pb_knob *a, const pb_knob *b);

/* The largest magnitude among the knobs of the same kind as `knob`; 1 if they are all 0. */
double pb_knob_scale(const pb_knob *knobs, size_t count, const pb_knob *knob);

#endif
