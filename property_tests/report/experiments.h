/* The document of either experiment, as tables and figures. */
#ifndef PB_REPORT_EXPERIMENTS_H
#define PB_REPORT_EXPERIMENTS_H

#include "property_tests/cases/json.h"

bool pb_is_stability(const json_t *document);

void pb_print_experiment(FILE *file, const json_t *document);
void pb_write_experiment_summary(FILE *file, const json_t *document); /* Markdown */
void pb_write_experiment_csv(FILE *file, const json_t *document);
void pb_write_experiment_page(FILE *file, const json_t *document); /* HTML */

/* ---- figures.c ---- */

void pb_write_experiment_svg(FILE *file, const json_t *document); /* a file of its own */
void pb_write_panels(FILE *file, const json_t *dataset, bool stability);

#endif
