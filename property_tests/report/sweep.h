/* The document of `sweep`, and its tables and figure. */
#ifndef PB_REPORT_SWEEP_H
#define PB_REPORT_SWEEP_H

#include "property_tests/cases/json.h"
#include "property_tests/run/sweep.h"

/* ---- sweep_points.c ---- */

/* A violated point has its witness under the key "file". */
json_t *pb_point_to_json(const pb_swept *swept, const pb_assignments *point, const pb_question *q,
                         const pb_conjecture *conjecture);

/* Adds "curves", one for each value of the varied names after the first, and "slope", which is
 * common to them, to a document that has "settings" and "points". */
void pb_put_slopes(json_t *document);

bool pb_is_on_curve(const json_t *point, const json_t *curve);
const char *pb_swept_name(const json_t *document); /* the first that is varied */

/* ---- sweep.c ---- */

void pb_print_sweep(FILE *file, const json_t *document);
void pb_write_sweep_summary(FILE *file, const json_t *document); /* Markdown */
void pb_write_sweep_page(FILE *file, const json_t *document);    /* HTML */
void pb_write_sweep_svg(FILE *file, const json_t *document);
void pb_write_sweep_csv(FILE *file, const json_t *document);
void pb_write_sweep_latex(FILE *file, const json_t *document);

#endif
