/* A data set of any size, made from a few numbers of the case.
 *
 * The definitions see d dense features. The core sees the same rows as a file would give them: some
 * dense and some sparse, and with `gap` unused coordinates before each feature. So a row can be
 * very wide while its definition stays cheap. */
#ifndef PB_ROWS_H
#define PB_ROWS_H

#include "theorems/solver/agreement.h"

/* clang-format off */
#define PB_OPTIONAL_FIELD(key, text, low, high) \
    {.name = (key), .meaning = (text), .type = PB_REAL, .optional = true, \
     .domain = (low) < 0 ? PB_ANY : PB_NONNEGATIVE, .from = (low), .to = (high)}
#define PB_ROWS_FIELDS(fewest, many) \
    PB_SIZED_FIELD(PB_COUNT, "n", "the number of rows", fewest, 6, many), \
    PB_SIZED_FIELD(PB_COUNT, "d", "the number of features in use", 1, 3, 12), \
    PB_OPTIONAL_FIELD("zeros", "the share of the entries that are 0", 0.05, 0.9), \
    PB_OPTIONAL_FIELD("gap", "the unused coordinates before each feature", 1, 3), \
    PB_OPTIONAL_FIELD("magnitude", "a row's norm is about 10 to this power", -3, 3), \
    PB_VARIANT_FIELD
#define PB_PROBLEM_FIELDS(fewest, many) \
    PB_TASK_FIELD, PB_LOSS_FIELD, \
    PB_OPTIONAL_FIELD("ridge", "sigma, in units of kappa^2", 1e-3, 1), \
    PB_ROWS_FIELDS(fewest, many)
#define PB_ORDINARY_ROWS {"rows within double precision", "abs(magnitude) <= 8 && zeros < 1"}
#define PB_ORDINARY_RIDGE {"a ridge within double precision", "ridge <= 1e4"}

/* For a solver that can project. */
#define PB_WITHIN_FIELDS \
    {.name = "set", .meaning = "what the iterates are projected on, if W is given", \
     .type = PB_WORD, .word_at = pb_quick_set_at}, \
    PB_OPTIONAL_FIELD("W", "the radius of the set, in units of 1/kappa", 0.05, 4)
/* clang-format on */

typedef struct {
    pb_model model, wide; /* the definition's and the core's */
    pb_sample dense, S;   /* likewise */
    size_t stride;        /* gap + 1 */
    double kappa;         /* a bound on |sign phi| */
    size_t length;        /* of the definition's w */
    size_t *place;        /* [length]: where the core keeps each weight; SIZE_MAX for nowhere yet */
} pb_rows;

/* From task, loss and ridge. The case is inapplicable if they have no definition. */
pb_model pb_defined_model_of(pb_lab *lab);

/* From d and gap. It has no rows yet, so that costs can be declared first. */
pb_rows pb_rows_of(pb_lab *lab, const pb_model *model);

/* Makes n rows. Later ones are longer, so that what is largest lies past any cap. A task that takes
 * any label gets about `labels` of them. If `growing`, new features keep arriving. */
void pb_make_rows(pb_lab *lab, pb_rows *rows, size_t n, size_t labels, bool growing);

/* Sets `place` for a core that has seen this many coordinates. */
void pb_place_weights(pb_rows *rows, size_t width);

/* The core's w as the definition's. Returns its norm. */
double pb_gather(long double *w, const pb_rows *rows, const double *wide);

/* The distance between the two over the features in use and, if `length` is not 0, over all of that
 * many weights. */
double pb_apart(const pb_rows *rows, const long double *w, const double *wide, size_t length);

/* A w of that norm for the core. Its definition's copy goes to `w`. */
double *pb_some_weights(pb_lab *lab, long double *w, const pb_rows *rows, double norm);

/* Numbers in (-1, 1) that look independent, and owe nothing to the core's source. */
double pb_noise(double variant, uint64_t i, uint64_t k);

/* Every set but lq, whose projection is too slow to repeat. */
const char *pb_quick_set_at(size_t k);

/* The case's set in that dimension, or the whole space if it gives no W. */
pb_set pb_set_for(pb_lab *lab, const pb_rows *rows, size_t dimension);

/* In rough nanoseconds: pb_define on a pair, and the core's step on it, with all its options. */
double pb_definition_cost(const pb_rows *rows);
double pb_core_step_cost(const pb_rows *rows, const pb_set *H);

#endif
