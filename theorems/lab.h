/* The lab: all that a measure may ask of the engine.
 *
 * A measure reads its case, puts the constants, calls pb_admit, and hands trials to the engine,
 * which owns loops, seeds and statistics. What it allocates belongs to the lab. A call that cannot
 * succeed does not return: the engine ends the case, says why, and frees everything. */
#ifndef PB_LAB_H
#define PB_LAB_H

#include "theorems/field.h"
#include "theorems/subject.h"

/* A number that lies in [lo, hi], give or take `rounding`. The ends differ where a supremum or a
 * minimum is inexact, and `value` is then the best that was found. */
typedef struct {
    double value, lo, hi;
    double rounding;
} pb_interval;

pb_interval pb_about(double value, double rounding);
pb_interval pb_between(double value, double lo, double hi, double rounding);
pb_interval pb_minus(pb_interval x, pb_interval y);
pb_interval pb_squared(pb_interval x);              /* for x >= 0 */
pb_interval pb_times(double factor, pb_interval x); /* for factor >= 0 */

/* The rounding allowance for about that many operations on intermediate values of that size. */
double pb_rounding(double size, double operations);

/* ---- trials ---- */

typedef enum {
    PB_MEAN,        /* if sampled, with finite-sample limits: each needs its end of [low, high] */
    PB_NORMAL_MEAN, /* if sampled, with a normal approximation, which the report labels */
    PB_QUANTILE     /* the (1 - delta)-quantile; if sampled, with exact binomial limits */
} pb_statistic;

typedef struct {
    const char *name; /* of the quantity that receives it */
    pb_statistic statistic;
    double low, high; /* what a correct subject cannot leave; may be infinite */
    double delta;
} pb_output;

pb_output pb_mean_of(const char *name, double low, double high);
pb_output pb_normal_mean_of(const char *name);
pb_output pb_quantile_of(const char *name, double delta);

enum {
    PB_MAX_OUTPUTS = 10
};

/* `run` draws only from `source` and writes one number for each output. The engine walks all its
 * paths when they are few, and samples otherwise. A trial without outputs calls pb_judge itself. */
typedef struct {
    void (*run)(void *context, pb_source *source, pb_interval *out);
    void *context;
    double cost; /* of one run, in rough nanoseconds; it sets the number of runs */
    pb_output outputs[PB_MAX_OUTPUTS + 1];
} pb_trial;

/* `run` returns an outcome below `outcomes`, or any larger number for one that is off the support.
 */
typedef struct {
    const char *name; /* of the quantity that receives the total variation from `reference` */
    size_t (*run)(void *context, pb_source *source);
    void *context;
    double cost;
    const double *reference; /* [outcomes] */
    size_t outcomes;
} pb_law;

/* ---- the lab ---- */

typedef struct pb_lab pb_lab;

typedef struct {
    void *(*allocate)(pb_lab *lab, size_t count, size_t size);
    void (*defer)(pb_lab *lab, void (*release)(void *), void *resource);
    void (*stop)(pb_lab *lab, bool is_error, const char *reason) __attribute__((noreturn));
    void (*spend)(pb_lab *lab, double cost);
    void (*put)(pb_lab *lab, const char *name, pb_interval x);
    double (*get)(pb_lab *lab, const char *name);
    bool (*needs)(pb_lab *lab, const char *name);
    void (*admit)(pb_lab *lab);
    void (*judge)(pb_lab *lab);
    void (*estimate)(pb_lab *lab, const pb_trial *trial);
    void (*compare)(pb_lab *lab, const pb_law *law);
    void (*rung)(pb_lab *lab, const char *slope, double size, const char *of);
} pb_engine;

struct pb_lab {
    const pb_case *c;
    const pb_field *fields;
    const pb_subject *subject;
    const pb_engine *engine;
};

/* Zeroed memory, and the release of anything else (NULL counts as out of memory), at the end. */
void *pb_allocate(pb_lab *lab, size_t count, size_t size) __attribute__((returns_nonnull));
double *pb_vector(pb_lab *lab, size_t count) __attribute__((returns_nonnull));
void pb_defer(pb_lab *lab, void (*release)(void *), void *resource);

_Noreturn void pb_inapplicable(pb_lab *lab, const char *reason);
_Noreturn void pb_give_up(pb_lab *lab, const char *reason); /* the verdict is `error` */

/* Accounts for heavy work outside trials, in rough nanoseconds, so that a search keeps its budget.
 * Call it before the work: past the limit, it ends the case.
 */
void pb_spend(pb_lab *lab, double cost);

void pb_put(pb_lab *lab, const char *name, double value); /* good to a few dozen ulps */
void pb_put_exact(pb_lab *lab, const char *name, double value);
void pb_put_interval(pb_lab *lab, const char *name, pb_interval x);
double pb_get(pb_lab *lab, const char *name); /* a numeric field, or a quantity already put */

/* Whether any formula on trial uses the quantity. If not, a measure may skip the work. */
bool pb_needs(pb_lab *lab, const char *name);

/* Checks the hypotheses on the quantities so far, and ends the case if one fails. */
void pb_admit(pb_lab *lab);

/* Tries the lines on the quantities as they stand; the worst point decides. For a claim about
 * every step or every pair. If a measure never calls it, the engine does so at the end. */
void pb_judge(pb_lab *lab);

void pb_estimate(pb_lab *lab, const pb_trial *trial);
void pb_compare_law(pb_lab *lab, const pb_law *law);

/* Adds the quantity `of`, as it stands, to a ladder of sizes, and puts the least-squares slope of
 * its logarithm against that of the size in the quantity `slope`. */
void pb_rung(pb_lab *lab, const char *slope, double size, const char *of);

#endif
