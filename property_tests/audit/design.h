/* A design says what a query is to be like, whatever the problem and the reference. */
#ifndef PB_DESIGN_H
#define PB_DESIGN_H

#include "property_tests/audit/reference.h"

/* Of the steps. Those that do not matter are too small to move w. */
typedef enum {
    PB_SPREAD,     /* those that matter fall, rise and fall, from the first place to the last */
    PB_LAST,       /* the same, in the last places */
    PB_AT_JUMP,    /* the last two, in a run that ends where the schedule jumps for the `length`-th
                      time */
    PB_EVEN,       /* every pair has the same weight in w, and the stride is that of all together */
    PB_UNEVEN,     /* the same, but the weights vary and fall */
    PB_HALF_EPOCHS /* as PB_EVEN, on the first half of each epoch */
} pb_pace;

typedef enum {
    PB_DRAWN,
    PB_SPARSE, /* half of the entries are 0 */
    PB_COPIED, /* rows with the same letter of `labels` are equal */
    PB_MARKED  /* x is the label times a unit vector: of row 0, of row n-1, or of a block between */
} pb_rows;

/* How `labels` is made to fill more rows. */
typedef enum {
    PB_IN_TURN,
    PB_SORTED,
    PB_LAST_REPEATED
} pb_layout;

/* What `length` counts. */
typedef enum {
    PB_IN_STEPS,
    PB_IN_PAIRS,
    PB_IN_EPOCHS /* at least; where it is cheap, the run ends with an epoch */
} pb_unit;

/* Numbers of rows that follow the batch b. */
enum {
    PB_TWICE_THE_BATCH = -1,
    PB_PAIRS_FOR_A_BATCH = -2 /* the fewest whose pairs fill a batch and leave some over */
};

typedef struct {
    const char
        *labels; /* a sign a row, or a digit for a graded label; '=' repeats the row before */
    size_t d;    /* 0 for one feature a row */
    size_t steps, length; /* that matter, and in all */
    double scale;         /* of kappa, against one at which the ridge or the ball is felt */
    double stride;        /* the first step, times kappa^2 */
    size_t runs;          /* 0 for the usual */
    pb_pace pace;
    pb_unit unit;
    int rows; /* 0 for the length of `labels` */
    pb_layout layout;
    pb_rows features;
    bool roomy;    /* the ball and the ridge leave room to reach the kink */
    bool per_pair; /* the stride is that of one pair in a batch */
    bool batched;  /* it is only for batches of more than one pair */
    bool once;     /* it is for one problem only */
} pb_design;

/* Who is asked, and how much may be spent on it. */
typedef struct {
    const pb_reference *reference;
    const pb_model *problem;
    double batch;     /* the gradients of a step */
    double most_cost; /* of a request */
    const char *policy;
    size_t slots;
    bool average;
} pb_posing;

typedef struct {
    pb_query *query; /* NULL if the design does not suit */
    pb_runner *runner;
    pb_error cause; /* why the reference had no result, if it had none */
} pb_posed;

/* Draws a query on which rounding cannot change the reference's results, and walks it if it can. */
pb_posed pb_pose(const pb_posing *posing, const pb_design *design, pb_source *source);
void pb_clear_posed(pb_posed *posed);

/* For the reference of a def, the batch is measured. */
pb_posing pb_posing_for(pb_audit *a, const pb_reference *reference, const pb_model *problem);

#endif
