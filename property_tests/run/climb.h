/* One climb of a search: from a start, to the closest case that it can find at about one size. */
#ifndef PB_CLIMB_H
#define PB_CLIMB_H

#include "property_tests/cases/generate.h"
#include "property_tests/run/probe.h"

/* Where a climb ended. */
typedef struct {
    pb_pattern pattern;
    size_t level;   /* each has probes of four times the work of the one before */
    pb_sizes sizes; /* this and the next five are from draws that the climb had not seen */
    double closeness, ratio;
    pb_verdict verdict;
    bool statistical, suspect;
    bool pursued;
    pb_stride growth, followers; /* the best of a few ways on, */
    double gain;                 /* and the factor by which it raised the closeness */
    size_t heirs;                /* climbs that have gone on from here */
} pb_peak;

typedef struct {
    const pb_question *q;
    pb_recipe recipe; /* of the random starts */
    size_t line;      /* whose closeness it is */
    bool cold;        /* never start from a named instance */
    pb_budget budget; /* its key and level */
    size_t level;
    double work;
    const pb_peak *from; /* NULL for a fresh start */
} pb_climb;

double pb_work_of_a_probe(size_t level);

/* The peak is `inapplicable` if no case was found. The caller clears its pattern. Returns the work.
 */
double pb_run_climb(pb_peak *peak, pb_coverage *coverage, const pb_climb *climb);

#endif
