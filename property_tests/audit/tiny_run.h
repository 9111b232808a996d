/* One small `train` request, with everything that it can return. */
#ifndef PB_TINY_RUN_H
#define PB_TINY_RUN_H

#include "property_tests/audit/audit.h"
#include "property_tests/audit/support.h"

enum {
    PB_TINY_ROWS = 40,
    PB_TINY_ENTRIES = 1040,
    PB_TINY_WEIGHTS = 520,
    PB_TINY_STEPS = 2500
};

typedef struct {
    const char
        *labels; /* a sign a row, or a digit for a graded label; '=' repeats the row before */
    size_t d;
    size_t steps, length; /* that matter, and in all: the others are negligible */
    double scale;         /* of the features */
    double stride;        /* the first step, times kappa^2 */
    bool sparse;          /* half of the entries are 0 */
    const size_t *places; /* of the steps that matter, from 1; NULL to spread them evenly */
} pb_design;

typedef struct {
    pb_sgd sgd;
    pb_results results;
    double x[PB_TINY_ENTRIES], eta[PB_TINY_STEPS];
    pb_point z[PB_TINY_ROWS];
    double reply[2 * PB_TINY_WEIGHTS]; /* w, then the average */
} pb_tiny_run;

/* Draws data of that design. False if no draw keeps clear of the kink; otherwise clear the run. */
bool pb_tiny_run_init(pb_tiny_run *run, const pb_model *problem, const pb_design *design,
                      pb_source *source);
void pb_tiny_run_clear(pb_tiny_run *run);

/* Asks for the run, and returns the first sequence of pairs that explains w. If none does, it says
 * what is wrong and returns their number. */
size_t pb_tiny_run_ask(pb_audit *a, pb_tiny_run *run, size_t seed);

/* Holds the latest reply's average to a sequence that explains its w. */
void pb_check_average(pb_audit *a, const pb_tiny_run *run);

#endif
