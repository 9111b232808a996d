/* Cases for any measure, from its fields alone. */
#ifndef PB_GENERATE_H
#define PB_GENERATE_H

#include "property_tests/cases/loan.h"
#include "theorems/claim.h"

enum {
    PB_PLAIN_DRAWS = 16 /* after which a claim that no plain case meets gets others */
};

typedef struct {
    const pb_field *fields;
    const char *task, *loss; /* NULL to draw them */
    const pb_table *table;   /* NULL for synthetic points */
    bool large;              /* sizes up to the fields' `large` rather than `most` */
    double work;             /* limits the rows taken from wide data */
    size_t most_rows;        /* so does this, unless it is 0 */
    const pb_loan *loan;     /* if not NULL, the table's rows are borrowed and not copied */
    bool plain; /* optional keys are left out, and steps and radii are 1 in units of kappa */
} pb_recipe;

/* Clears `c` first. The case is legal, but need not meet any hypothesis. */
void pb_generate(pb_case *c, const pb_recipe *recipe, pb_source *source);

/* Draws one key that holds numbers again, to suit the points of the case. */
void pb_draw_field(pb_case *c, const pb_recipe *recipe, const pb_field *field, pb_source *source);

/* Uniform on [from, to], or log-uniform if from > 0. */
double pb_draw_between(pb_source *source, double from, double to);

/* Clears `c` first, and checks the result. */
pb_status pb_instance_case(pb_case *c, const pb_instance *instance, const pb_field *fields,
                           pb_error *error);

#endif
