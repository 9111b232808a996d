/* The stability experiment of Lei, Liu and Ying, section L. docs/experiments.md gives the recipe.
 */
#ifndef PB_EXPERIMENT_STABILITY_H
#define PB_EXPERIMENT_STABILITY_H

#include "core/numeric/source.h"
#include "core/numeric/status.h"
#include "property_tests/cases/json.h"
#include "property_tests/experiments/lanes.h"

enum {
    PB_CURVES = PB_LANES / 2,
    PB_MOST_PASSES = 1000
};

extern const double pb_stability_etas[PB_STEP_SIZES]; /* a step is eta/sqrt(T) */
extern const char *const pb_stability_losses[2];

typedef struct {
    pb_sample data; /* with labels +1 and -1; a kernel needs columns without offsets */
    size_t passes;
    const pb_kernel *kernel; /* NULL for the core's plain solver, on the same pairs */
} pb_stability;

/* Fails if the experiment cannot use the data. */
pb_status pb_stability_check(const pb_sample *data, pb_error *error);

size_t pb_training_rows(size_t rows);

/* After each pass: the distance on each curve, and for each step size the sum so far of the
 * logistic losses on the drawn pairs. */
typedef struct {
    double distance[PB_CURVES], losses[PB_STEP_SIZES];
} pb_pass_record;

pb_status pb_stability_repeat(pb_pass_record *records, const pb_stability *experiment,
                              pb_source *source, pb_error *error);

/* ---- stability_summary.c ---- */

json_t *pb_repetition_to_json(const pb_pass_record *records, size_t passes);
bool pb_is_stability_repetition(const json_t *repetition, size_t passes);

/* Adds "curves" and "findings" to the description of a data set, which holds its kappa, from the
 * repetitions that are not null. */
void pb_summarise_stability(json_t *description, const json_t *repetitions, size_t passes);

#endif
