/* The model of a claim at fixed parameters: every point at which it asks about a loss, and its
 * lines as statements about the answers. This is the one thing that a proof trusts
 * (docs/proofs.md). */
#ifndef PB_PROVE_MODEL_H
#define PB_PROVE_MODEL_H

#include "property_tests/engine/question.h"
#include "property_tests/prove/symbolic.h"

/* The ids of examples. In merged draws, row 0 is the one that a neighbour replaces. */
enum {
    PB_ANY_OTHER_ROW = 1,
    PB_THE_REPLACEMENT,
    PB_FIRST_KEY_ID, /* plus the position of an example or a population among the keys */
    PB_FIRST_ROW_ID = PB_FIRST_KEY_ID + PB_MAX_FIELDS
};

/* How finely the draws of rows are told apart. */
typedef enum {
    PB_HIT_OR_MISS,
    PB_SIDE_OF_HIT,
    PB_EVERY_ROW
} pb_detail;

/* What the rows of merged draws are. */
typedef enum {
    PB_FRESH_ROWS,  /* new at each draw, which can only allow more: for a proof */
    PB_ROWS_ALIKE,  /* the same at each draw, which can only allow less: for a witness */
    PB_ROWS_IN_TURN /* real rows, one after another: for a witness on one path */
} pb_merged_rows;

typedef struct {
    const pb_symbolic *key[PB_MAX_FIELDS]; /* NULL where it is not set */
    size_t n;                              /* 0 if it is not set */
    const pb_symbolic *G, *L, *sigma;      /* exact; the first two may be infinite */
    bool convex;
    size_t replaced; /* the position in which a neighbour differs; SIZE_MAX if in none */
    pb_detail detail;
    pb_merged_rows rows;
    const pb_walk *path; /* the only one to follow, or NULL */
} pb_parameters;

/* The depth of a thing is the number of the path's draws up to the last merged one that it depends
 * on.
 */
typedef struct {
    const char *name; /* NULL for a gradient */
    size_t depth;
    size_t generation; /* how many gradients lead to it, one after another */
} pb_basis_vector;

typedef struct {
    const size_t *history; /* the choices up to its own */
    size_t depth;
    bool of_pair, hit;
    size_t side_of_hit, row[2];
} pb_merged_draw;

typedef struct {
    pb_abstract_example z, z2; /* for a pointwise loss, the same */
} pb_abstract_loss;

typedef struct {
    size_t loss;
    const pb_form *point, *gradient, *value;
    size_t vector;    /* the basis vector that its gradient is; 0 if that follows from others */
    size_t minimiser; /* the basis vector of the argmin that made it, or 0 */
    bool for_gradient;
    const pb_syntax *at;
} pb_loss_query;

/* A point that lies in a ball about 0. Of a projection, `normal` is what was taken off. */
typedef struct {
    const pb_form *point, *radius2, *from;
    size_t normal;
} pb_in_ball;

/* small <= large */
typedef struct {
    const pb_form *small, *large;
    const char *name;
} pb_premise;

/* A line of the question, once for each time that it is reached with other sides. */
typedef struct {
    size_t line;
    const pb_symbolic *lhs, *rhs;
    pb_premise *premise; /* the user's, at this place */
    size_t premises;
    const pb_walk *path; /* NULL for a line about means */
    size_t number;       /* how many lines its path met before */
    const pb_syntax *at;
} pb_sighting;

/* Its lists of vectors and of draws count from 1. To add to it for a while, add to a copy. */
typedef struct {
    pb_algebra A;
    const pb_question *q;
    pb_parameters parameters;
    pb_basis_vector *vector;
    pb_merged_draw *draw;
    pb_abstract_loss *loss;
    pb_loss_query *query;
    pb_in_ball *in_ball;
    pb_premise *premise;
    pb_sighting *sighting;
    size_t vectors, draws, losses, queries, in_balls, premises, sightings;
    size_t key_vector[PB_MAX_FIELDS]; /* of each key of weights */
    size_t rows;                      /* that real draws needed */
    pb_walk real_path;                /* the last path, as the draws of real rows */
    bool compares_examples;
    const pb_symbolic *failure; /* why it could not be read; else NULL */
    const char *unmet;          /* the hypothesis that the parameters fail; else NULL */
} pb_gram_model;

/* ---- reading.c ---- */

void pb_read_model(pb_gram_model *model, pb_pool *pool, const pb_question *q,
                   const pb_parameters *parameters);

/* ---- read_case.c ---- */

/* The field of the sample that n is the size of, and whether it has a neighbour. */
const pb_field *pb_sample_key(const pb_question *q);
bool pb_has_neighbour(const pb_question *q);

size_t pb_rows_of_witness(const pb_gram_model *model); /* read_draws.c */

/* ---- model.c ---- */

size_t pb_new_vector(pb_gram_model *model, pb_basis_vector vector);
pb_basis_vector pb_origin_of(const pb_gram_model *model,
                             const pb_form *v); /* the latest of its terms' */

size_t pb_loss_on(pb_gram_model *model, pb_abstract_example z, pb_abstract_example z2);
size_t pb_depth_of_loss(const pb_gram_model *model, size_t loss);

/* The loss whose mean it is, given all that was drawn before depth `from`. False if none is known.
 */
bool pb_mean_of_loss(pb_gram_model *model, size_t loss, size_t *mean, size_t *from);

/* A point that comes again has the same gradient, or twin runs would part before any hit. But at a
 * kink, the subgradient that makes a point a minimiser need not be the one that `grad` gives. */
size_t pb_query_at(pb_gram_model *model, size_t loss, const pb_form *point, bool for_gradient);

typedef struct {
    size_t loss;
    const pb_form *weight;
} pb_part_of_risk;

/* The minimiser of the parts' sum, plus (lambda/2)|w - centre|^2. */
const pb_form *pb_minimiser_of(pb_gram_model *model, const pb_part_of_risk *part, size_t parts,
                               const pb_form *lambda, const pb_form *centre);
const pb_form *pb_projection_of(pb_gram_model *model, const pb_form *y, const pb_form *radius2);

#endif
