/* One line of a claim at fixed parameters, for all losses of a class: every problem that it falls
 * into, and the worst of them. */
#ifndef PB_PROOF_H
#define PB_PROOF_H

#include "property_tests/cases/case_file.h"
#include "property_tests/prove/check.h"

/* A line where it is hardest to prove, for a witness to start from. */
typedef struct {
    pb_parameters parameters; /* without the path */
    bool on_path;
    pb_walk path;
    size_t number; /* of the sighting */
    double ratio;  /* infinite if it has no bound */
} pb_hard_place;

typedef struct {
    /* What is asked. The conjecture names the line. */
    const pb_claim *claim;
    pb_conjecture conjecture;
    const json_t *set;   /* each name's value: a fraction in a string, "inf", or a number */
    const json_t *given; /* the multipliers of a certificate; NULL to find them */

    /* What pb_prove finds. */
    pb_error failure; /* why there is no upper bound */
    bool applicable;
    double upper;        /* NaN if there is none */
    bool holds;          /* upper <= 1, in exact arithmetic */
    bool rounded;        /* an irrational step was replaced by a fraction */
    json_t *multipliers; /* of each problem */
    json_t *sum;         /* the proof of the worst problem, for people */
    pb_hard_place hardest;

    pb_pool pool;
    pb_question q;
} pb_proof;

/* Fails on bad input. Clear the proof in any case. */
pb_status pb_prove(pb_proof *proof, pb_error *error);
void pb_proof_clear(pb_proof *proof);

/* ---- parameters.c ---- */

/* The names that may be set: the claim's numeric keys, and n, G, L, sigma and convex. */
pb_scope pb_parameter_names(const pb_claim *claim);

/* Sets `convex_is_set` if the class is not left to the hypotheses. */
pb_status pb_read_parameters(pb_parameters *p, bool *convex_is_set, pb_proof *proof,
                             pb_error *error);

/* ---- sum.c ---- */

/* {"vectors", "points", "inequalities"}: each a table of text, with its headings first. */
json_t *pb_describe_sum(const pb_gram_model *model, const pb_gram_problem *p,
                        const pb_multipliers *y);

/* ---- witness.c ---- */

typedef struct {
    json_t *file; /* NULL if none could be built */
    double ratio; /* as it replays; NaN if it has none */
    bool violated;
} pb_worst_witness;

pb_worst_witness pb_find_witness(pb_proof *proof, pb_claim_finder *find);

/* ---- certificate.c ---- */

json_t *pb_certificate_of(const pb_proof *proof);

/* Calls no solver. It fails, with the reason, unless the certificate proves what it says. */
pb_status pb_check_certificate(const json_t *certificate, pb_error *error);

#endif
