/* The engine's side of a lab, shared by the files that serve a measure's requests. */
#ifndef PB_EVALUATION_H
#define PB_EVALUATION_H

#include <setjmp.h>

#include "property_tests/engine/evaluate.h"

/* Each quantity is known within several ranges. */
typedef enum {
    PB_ROUNDED, /* its value, give or take rounding */
    PB_SEEN,    /* also the gap of a supremum, and one standard error: for tightness */
    PB_NORMAL,  /* at Student's one-sided 99% limits: to suspect a case */
    PB_CLEAR,   /* at four standard errors */
    PB_LIKELY,  /* at finite-sample 99% limits: for `holds` */
    PB_SURE,    /* at the false-alarm level: for `violated` */
    PB_HOPED,   /* the same, had all the runs that patience allows given these moments */
    PB_LAYERS
} pb_layer;

#define PB_LIKELY_LEVEL 0.01
#define PB_CLEAR_LEVEL 3.2e-5

typedef struct {
    double value, weight;
} pb_atom;

/* The law of an output whose quantile was taken, from the largest value down. */
typedef struct {
    const pb_atom *atom;
    size_t count;
    double total, delta;
} pb_distribution;

typedef struct {
    pb_lab lab; /* first, so that the two have one address */
    const pb_question *question;
    const pb_budget *budget;
    pb_outcome *outcome;
    double value[PB_MAX_SYMBOLS];
    pb_range range[PB_LAYERS][PB_MAX_SYMBOLS];
    pb_distribution distribution[PB_MAX_SYMBOLS];
    uint64_t inexact, statistical; /* bit k: symbol k has more than rounding; rests on sampling */
    size_t passes, limits;         /* trials run, and confidence intervals made */
    uint64_t known;                /* bit k: symbol k has been put */
    uint64_t met;                  /* bit k: condition k has been checked */
    bool judged;
    bool at_an_edge; /* of a condition of the user's, which balls are not asked about */
    struct pb_holding *holdings;
    size_t bytes;
    jmp_buf stop;
} pb_evaluation;

static inline pb_evaluation *pb_evaluation_of(pb_lab *lab)
{
    return (pb_evaluation *)lab;
}

/* In rough nanoseconds, for one trial or one piece of work outside trials. */
#define PB_MAX_WORK 2e10

static inline double pb_patience_of(const pb_budget *budget)
{
    return budget->patience > 0 ? budget->patience : PB_PATIENCE;
}

static inline double pb_doubt_of(const pb_budget *budget)
{
    return budget->doubt > 0 ? budget->doubt : PB_LIKELY_LEVEL;
}

_Noreturn void pb_end_case(pb_evaluation *state); /* with its outcome as it stands */
_Noreturn void pb_refuse_as_too_large(pb_evaluation *state,
                                      const char *reason); /* the case is too large */
/* Ends the case as `inconclusive`, because a number has left double precision. */
_Noreturn void pb_overflowed(pb_evaluation *state, const char *reason);
void pb_afford(pb_evaluation *state, double work);

size_t pb_symbol_named(pb_evaluation *state, const char *name);

/* Records a sampled quantity. `limits` gives the layers past the first, before rounding. */
void pb_put_sampled(pb_evaluation *state, const char *name, pb_interval x,
                    const pb_range limits[PB_LAYERS]);

/* The level of each end of the next confidence interval. Over a case they sum to the budget's. */
double pb_next_level(pb_evaluation *state);

/* ---- paths.c: walks or samples a trial ---- */

typedef struct {
    void (*run)(void *context, pb_source *source);
    void (*record)(void *context, double weight); /* the run just made */
    void (*reset)(void *context);                 /* forgets all runs */
    void *context;
    double cost;
} pb_pass;

typedef struct {
    bool exact;
    size_t runs;
    double hoped;    /* the runs that patience allows */
    double rounding; /* relative, of the weights */
} pb_passed;

size_t pb_most_runs(const pb_evaluation *state, double cost); /* that pb_run_pass will record */
pb_passed pb_run_pass(pb_evaluation *state, const pb_pass *pass);

/* ---- undefined.c ---- */

/* Says why a formula is NaN or infinite, under the name `what`. NaN from finite numbers is an
 * error. Overflow, a pole, or a domain that is missed only by rounding is inconclusive. */
pb_verdict pb_explain_undefined(pb_evaluation *state, const pb_formula *formula, const char *what);

/* ---- hypotheses.c ---- */

/* Ends the case if the formula is undefined. */
bool pb_is_true(pb_evaluation *state, const pb_formula *formula, const char *what);
void pb_check_sizes(pb_evaluation *state);

void pb_check_conditions(pb_evaluation *state); /* all that are left */

/* Whether these values meet the user's conditions that are left, which are about one point. */
bool pb_is_admitted(const pb_evaluation *state, const double *value);

/* ---- the services (theorems/lab.h and theorems/services.h) ---- */

extern const pb_services pb_all_services;

void *pb_serve_allocate(pb_lab *lab, size_t count, size_t size);
void pb_serve_defer(pb_lab *lab, void (*release)(void *), void *resource);
__attribute__((noreturn)) void pb_serve_stop(pb_lab *lab, bool is_error, const char *reason);
void pb_serve_spend(pb_lab *lab, double cost);
void pb_serve_put(pb_lab *lab, size_t symbol, pb_interval x);
void pb_serve_assume(pb_lab *lab, size_t hypothesis);
void pb_serve_admit(pb_lab *lab);
void pb_serve_admit_so_far(pb_lab *lab, bool is_last);
bool pb_serve_matters(pb_lab *lab, size_t line, const double *value);
void pb_serve_judge(pb_lab *lab);
void pb_serve_judge_line(pb_lab *lab, size_t line);
void pb_serve_estimate(pb_lab *lab, const pb_trial *trial);
void pb_serve_compare(pb_lab *lab, const pb_law *law);
void pb_serve_rung(pb_lab *lab, const char *slope, double size, const char *of);

#endif
