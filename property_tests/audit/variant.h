/* How a subject differs from plain pairwise SGD: the `variant` of its reply to hello. */
#ifndef PB_VARIANT_H
#define PB_VARIANT_H

#include "core/model/surrogate.h"
#include "property_tests/cases/json.h"
#include "theorems/language/formula.h"

typedef enum {
    PB_UNIFORM_PAIRS,
    PB_WITH_DIAGONAL,
    PB_STRATIFIED,
    PB_EPOCHS,
    PB_PREVIOUS_ROW,
    PB_SAMPLINGS
} pb_sampling;

extern const char *const pb_sampling_names[PB_SAMPLINGS];

enum {
    PB_MOST_BATCH = 4096
};

/* A mistake that cannot be declared, in the terms of variants.claim. */
typedef struct {
    const char *message;  /* c follows it, if the argument has one */
    const char *argument; /* of `mistaken`; NULL for none */
    const char *batches;  /* in place of the declared ones; NULL for those */
    int lead;             /* step t has the size that the schedule gives to step t + lead */
} pb_slip;

typedef struct {
    bool binary; /* labels */
    pb_sampling sampling;
    bool short_last; /* batch of an epoch */
    double batch, margin, ridge, momentum, radius;
    char steps[256]; /* a formula; empty for the request's own steps */

    const pb_slip *slip; /* only in a diagnosis, which also fits a number c in it or in `steps` */
    double c;
} pb_variant;

extern const pb_variant pb_plain_sgd;

pb_status pb_variant_read(pb_variant *variant, const json_t *declared, pb_error *error);
json_t *pb_variant_json(const pb_variant *variant); /* the keys that are not plain */

bool pb_has_binary_labels(const pb_variant *variant);
bool pb_has_margin(const pb_surrogate *g);

/* The formula of `steps`, which lasts as long as the reading; NULL if there is none. */
pb_status pb_steps_formula(const pb_formula **formula, pb_reading *reading,
                           const pb_variant *variant, pb_error *error);

/* Step t, from 1, of a run of T steps on n rows. */
typedef struct {
    double eta, t, T, n, c;
} pb_step_terms;

double pb_step_by(const pb_formula *formula, pb_step_terms x);

#endif
