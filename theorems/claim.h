/* A claim is a constant record: the extension point. Define one with PB_CLAIM in a file under
 * theorems/, and it is listed, explained, tried, searched and tested.
 *
 * Its sides and hypotheses are formulas over the measure's numeric fields and quantities (see
 * docs/commands.md), so the text that a reader sees is the text that is evaluated. */
#ifndef PB_CLAIM_H
#define PB_CLAIM_H

#include "theorems/lab.h"

enum {
    PB_MAX_QUANTITIES = 44,
    PB_MAX_HYPOTHESES = 8,
    PB_MAX_LINES = 12,
    PB_MAX_INSTANCES = 12,
    PB_MAX_CONTROLS = 12
};

typedef enum {
    PB_POINTWISE,
    PB_EXPECTATION,
    PB_TAIL,
    PB_RATE,
    PB_LAW
} pb_kind;

typedef enum {
    PB_PRINTED,       /* the paper states it */
    PB_RECONSTRUCTED, /* rebuilt from a proof or a summary; the paper may word it differently */
    PB_DERIVED        /* worked out here, and not to be attributed to the authors */
} pb_provenance;

typedef enum {
    PB_QUICK,
    PB_STANDARD,
    PB_THOROUGH
} pb_effort;

typedef struct {
    const char *name, *meaning;
} pb_quantity;

/* What several claims measure. `run` reads the case from the lab and puts the quantities. */
typedef struct {
    const char *name;
    pb_field fields[PB_MAX_FIELDS + 1];
    pb_quantity quantities[PB_MAX_QUANTITIES + 1];
    void (*run)(pb_lab *lab);
    bool takes_no_data; /* it has points, but rows of a data file would mean nothing */
} pb_measure;

typedef struct {
    const char *name, *formula;
} pb_hypothesis;

/* clang-format off */
#define PB_CONVEX {"convex", "convex"}
#define PB_SMOOTH {"smooth", "L < inf"}
#define PB_LIPSCHITZ {"Lipschitz", "G < inf"}
/* clang-format on */

/* lhs <= rhs. For a tail, lhs is a quantile; for a law, a total variation; for a rate, a slope. */
typedef struct {
    const char *name; /* may be left out of a claim's only line */
    const char *lhs, *rhs;
    bool identity;          /* lhs = rhs */
    const char *when;       /* optional: the line applies only where this is true */
    const char *degenerate; /* optional: where this is true, the ratio is no sign of tightness */
    const char *trivial;    /* optional: a bound that needs no theorem; above it, rhs is vacuous */
} pb_line;

typedef struct {
    const char *name;
    double value;
} pb_setting;

/* A named case. The task, loss and settings are put first, and `build` adds the rest. It may read
 * settings that are not fields of the measure: they are dropped afterwards. */
typedef struct {
    const char *name;
    void (*build)(pb_case *c);
    const char *task, *loss;
    pb_setting with[10];
    size_t trials;    /* if it is too large to enumerate; 0 leaves that to the engine */
    bool sampled;     /* never enumerate it */
    pb_effort effort; /* the least at which it runs */
} pb_instance;

/* An instance with one thing wrong, which the claim's own measure and decision must catch. */
typedef struct {
    const char *name;
    const pb_instance *on;
    const char *line;          /* the only line that counts; NULL for all */
    const char *lhs, *rhs;     /* a wrong side, in which `lhs` and `rhs` are the right ones */
    const pb_subject *subject; /* or faulty code */
    const char *waive;         /* or the name of a hypothesis that the instance breaks */
} pb_control;

typedef struct {
    const char *id;
    const char *title;
    const char *source;    /* where it is printed */
    const char *statement; /* in words; the lines give the formulas */
    pb_provenance provenance;
    pb_kind kind;
    const pb_measure *measure;
    pb_hypothesis hypotheses[PB_MAX_HYPOTHESES + 1];
    pb_line lines[PB_MAX_LINES + 1];
    const pb_instance *instances[PB_MAX_INSTANCES + 1];
    pb_control controls[PB_MAX_CONTROLS + 1];
    const char *powerless; /* why there is no control */
    /* A statement that is known to be false has both of these, and is expected to be violated. */
    const char *erratum; /* what is wrong, how gravely, and the smallest counterexample */
    const char *repair;
} pb_claim;

/* Make finds these at the start of a line, and builds the registry from them. */
#define PB_CLAIM(symbol) const pb_claim pb_claim_##symbol

#endif
