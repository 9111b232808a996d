/* Puts one case to one question. */
#ifndef PB_EVALUATE_H
#define PB_EVALUATE_H

#include "property_tests/engine/question.h"
#include "theorems/services.h"

/* In order of precedence: a case has the last of its lines' verdicts. */
typedef enum {
    PB_INAPPLICABLE,
    PB_HOLDS,
    PB_INCONCLUSIVE,
    PB_ERROR,
    PB_VIOLATED
} pb_verdict;

const char *pb_verdict_name(pb_verdict verdict);

#define PB_PATIENCE 1.6e10 /* the usual */

/* What may be spent, and risked, on one case. Work is counted in the rough nanoseconds that
 * measures declare, never by a clock, so results do not depend on the machine's load. */
typedef struct {
    uint64_t key;      /* of the random streams */
    double level;      /* the probability of a false alarm */
    double work;       /* for each trial that the measure hands over */
    size_t paths;      /* a trial with no more paths than this is walked, whatever the work */
    size_t trials;     /* the runs of a trial that is sampled; 0 to fit the work */
    unsigned look;     /* each look has fresh draws, and four times the runs of the one before */
    bool sampled;      /* never walk */
    double coarseness; /* for outside code: how many times wider a rounding allowance is; 0 for 1 */
    double limit;      /* on the work of the whole case, which is refused past it; 0 for none */
    double patience;   /* the most work of one look; 0 for the usual */
    size_t fewest;     /* runs of a trial that is sampled; 0 for the usual */
    bool hypotheses_only; /* it ends as `holds` once it has met them, with the first line's `values`
                           */
    bool precise;         /* a claim in text is read in ball arithmetic */
    size_t bytes;         /* of the measure, and of each reading of a text; 0 for the usual */
    bool exact_kappa;     /* on borrowed rows, where a bound is the usual */
    double doubt;         /* the level of each limit that `holds` rests on; 0 for 1% */
} pb_budget;

/* A line at its worst point. A ratio is NaN if undefined, or degenerate and not violated. */
typedef struct {
    pb_verdict verdict;
    double lhs, rhs;
    pb_range lhs_range, rhs_range;         /* what an alarm rests on */
    pb_range lhs_likely;                   /* the one-sided 99% limits that `holds` rests on */
    pb_range finite_sample[2], student[2]; /* of lhs and rhs: both kinds of such limits */
    double ratio;                          /* lhs/rhs, less rounding, gaps and one standard error */
    double closeness;           /* what a search raises: about the ratio, and over 1 if suspect */
    double probability, delta;  /* where lhs is a quantile: P(X > rhs), and what is allowed */
    bool statistical;           /* a side rests on sampling */
    bool normal;                /* `holds` rests on Student's limit */
    bool suspect, clearly_over; /* over the bound by Student's 99% limit; by 4 standard errors */
    bool decidable;             /* with all the runs that patience allows, it would be violated */
    bool degenerate, vacuous;
    double values[PB_MAX_SYMBOLS];
} pb_line_outcome;

#define PB_DECIDABLE 3 /* the least closeness of a suspect line that is decidable */

pb_line_outcome pb_blank_line(pb_verdict verdict, double lhs, double rhs);

enum {
    PB_MAX_RUNGS = 32
};

typedef struct {
    size_t slope; /* its symbol */
    double size, value, error;
} pb_ladder_rung;

typedef struct {
    pb_verdict verdict;
    char reason[400]; /* unless it holds or is violated */
    bool overflow;    /* it is inconclusive because a number is infinite or undefined */
    bool too_large;   /* it is inapplicable because it is past a limit on time or memory */
    bool sampled;     /* some trial was not walked */
    bool approximate; /* a normal approximation was used */
    bool noted[PB_NOTES];
    size_t runs; /* the most paths or samples of any trial */
    double work;
    pb_line_outcome line[PB_MAX_LINES];
    size_t lines;
    pb_ladder_rung rung[PB_MAX_RUNGS];
    size_t rungs;
    /* The condition that failed, or else `conditions`; and how far each is from its edge: the
     * logarithm of the ratio of its sides, or NaN if it compares no two finite numbers. */
    size_t unmet;
    double balance[PB_MAX_CONDITIONS];
} pb_outcome;

/* In a formula: the largest of a list of steps, and 0 if it is left out. */
double pb_key_value(const pb_case *c, const char *name);

/* The case must have passed pb_case_check. GSL's error handler must be off. */
void pb_evaluate(pb_outcome *outcome, const pb_question *q, const pb_case *c,
                 const pb_budget *budget);

enum {
    PB_LOOKS = 5
};

/* Evaluates, and looks again while a sampled line is suspect or, if `insist`, until the case is
 * violated or the looks run out. The level covers all looks. Leaves the last in budget->look. */
void pb_decide(pb_outcome *outcome, const pb_question *q, const pb_case *c, pb_budget *budget,
               bool insist);

/* The first line that shares the case's verdict. */
size_t pb_leading_line(const pb_outcome *outcome);

/* The sizes of the case. Where the measure computes n, that is n. */
pb_sizes pb_sizes_tried(const pb_question *q, const pb_case *c, const pb_outcome *outcome);

/* Whether the case is violated, or holds on some line that is not degenerate. */
bool pb_is_decided(const pb_outcome *outcome);

bool pb_is_suspect(const pb_outcome *outcome);      /* on some line */
bool pb_is_clearly_over(const pb_outcome *outcome); /* on some line, and yet undecided */
bool pb_is_alarming(const pb_outcome *outcome);     /* that, or violated, or an error */

/* The line with the largest ratio; the leading one if none has any. */
size_t pb_tightest_line(const pb_outcome *outcome);

#endif
