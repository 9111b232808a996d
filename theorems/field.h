/* The fields of a measure: what its cases hold, which values are legal, and where to draw them. */
#ifndef PB_FIELD_H
#define PB_FIELD_H

#include "core/model/loss.h"
#include "theorems/case.h"

#define PB_MAX_COUNT 1e8

typedef enum {
    PB_TASK,      /* a task of the core, or a test problem */
    PB_LOSS,      /* a surrogate */
    PB_WORD,      /* one of `words`; the first if left out */
    PB_COUNT,     /* a whole number */
    PB_REAL,      /* a number */
    PB_STEPS,     /* one number, or one for each of the `t` (or `T`) steps */
    PB_VECTOR,    /* a list of numbers */
    PB_WEIGHTS,   /* a vector of the model's dimension */
    PB_POINT,     /* one example */
    PB_POINTS,    /* a sample */
    PB_NEIGHBOUR, /* the sample of the field before, with at most one example replaced */
    PB_POPULATION /* atoms, with probabilities that sum to 1 */
} pb_type;

typedef enum {
    PB_ANY,
    PB_NONNEGATIVE,
    PB_POSITIVE,
    PB_PROBABILITY /* in (0, 1) */
} pb_domain;

typedef struct {
    const char *name; /* NULL ends a list of fields */
    const char *meaning;
    pb_type type;
    pb_domain domain;         /* of each number */
    const char *const *words; /* ends with NULL; narrows a task or a loss */
    bool optional;            /* a number that is left out is 0 */

    /* The size: a count's value, a vector's length, a point set's rows. Sizes below `least` are
     * illegal. The search and half of the random cases stay within `most`, so keep that small
     * enough to enumerate. The other half reach `large`, where it is given. */
    size_t least, most, large;

    /* Numbers are drawn from [from, to], log-uniformly if from > 0, and then multiplied by
     * kappa^kappa_power, so that a step or a radius suits the scale of the points. */
    double from, to;
    int kappa_power;

    /* In place of `words`, for a list that follows a table: the k-th, or NULL past the last. */
    const char *(*word_at)(size_t k);
} pb_field;

/* clang-format off */
#define PB_TASK_FIELD {.name = "task", .meaning = "the task (auc if left out)", .type = PB_TASK}
#define PB_LOSS_FIELD {.name = "loss", .meaning = "the surrogate", .type = PB_LOSS}
#define PB_RIDGE_FIELD \
    {.name = "sigma", .meaning = "the ridge: every pair pays (sigma/2)|w|^2", .type = PB_REAL, \
     .domain = PB_NONNEGATIVE, .optional = true, .from = 0.01, .to = 2, .kappa_power = 2}
#define PB_STEP_FIELD(kind, text) \
    {.name = "eta", .meaning = (text), .type = (kind), .domain = PB_POSITIVE, \
     .from = 0.01, .to = 8, .kappa_power = -2}
#define PB_CONSTANT_STEP_FIELD PB_STEP_FIELD(PB_REAL, "the constant step size")
#define PB_STEPS_FIELD \
    PB_STEP_FIELD(PB_STEPS, "one step size, or one a step; in a formula, the largest")
#define PB_RADIUS_FIELD \
    {.name = "R", .meaning = "the radius of the ball of w", .type = PB_REAL, \
     .domain = PB_NONNEGATIVE, .from = 0.001, .to = 10, .kappa_power = -1}
#define PB_DELTA_FIELD \
    {.name = "delta", .meaning = "the probability of failure", .type = PB_REAL, \
     .domain = PB_PROBABILITY, .from = 0.02, .to = 0.95}

/* A field of weights has a norm drawn from [from, to]. */
#define PB_WEIGHTS_FIELD(key, text, may_be_absent) \
    {.name = (key), .meaning = (text), .type = PB_WEIGHTS, .optional = (may_be_absent), \
     .from = 0.05, .to = 5, .kappa_power = -1}
#define PB_SIZED_FIELD(kind, key, text, low, high, higher) \
    {.name = (key), .meaning = (text), .type = (kind), .least = (low), .most = (high), \
     .large = (higher)}
/* clang-format on */

bool pb_is_word(const pb_field *field);
bool pb_is_number(const pb_field *field); /* and hence a name in formulas */
bool pb_is_points(const pb_field *field);

const pb_field *pb_field_named(const pb_field *fields, const char *name); /* NULL if none */

/* The k-th word that a field draws from; NULL past the last. */
const char *pb_field_word(const pb_field *field, size_t k);

/* The task of a case that names none: auc, unless the field allows only one. It may be NULL. */
const char *pb_usual_task(const pb_field *task);

/* The model that a case names. `task` is NULL if it has no task or names an unknown one. */
pb_model pb_case_model(const pb_case *c, const pb_field *fields);

/* The length of a field of weights, and of a list of steps. */
size_t pb_case_dimension(const pb_case *c, const pb_field *fields);
size_t pb_case_steps(const pb_case *c);

const char *pb_number_fault(pb_domain domain, double x); /* NULL if it is in the domain */

/* Whether the case is legal. The message names the field and what is wrong with it. */
pb_status pb_case_check(const pb_case *c, const pb_field *fields, pb_error *error);

#endif
