/* Pilots of ever more runs find how many a point needs. Its figures then come from fresh draws, so
 * that the choice does not bias them. */
#include "property_tests/run/sweep.h"

#include <math.h>

#include "property_tests/run/witness.h"

#define DOUBT 0.005 /* of each limit */
#define MOST_RUNS 8e6
#define SHRINK 2e8
#define USELESS 3 /* times as far out as Student's limit */

/* Half the width of the limits, as a share of the value: */
#define SEEN 0.8     /* about ten hits of a rare event */
#define WANTED 0.05  /* what the runs are chosen for */
#define RESOLVED 0.5 /* about 25 hits */

enum {
    FEWEST_RUNS = 16
};

static bool has_sides(const pb_outcome *outcome)
{
    return outcome->line->verdict != PB_INAPPLICABLE && isfinite(outcome->line->lhs) &&
           isfinite(outcome->line->rhs);
}

/* Infinite where every run gave 0. */
static double spread_of(const pb_line_outcome *line)
{
    const double value[] = {line->lhs, line->rhs};
    double spread = 0;
    for (size_t k = 0; k < 2 && line->statistical; k++)
        if (line->student[k].hi - line->student[k].lo > 1e-300)
            spread = fmax(spread, (line->student[k].hi - line->student[k].lo) / 2 / fabs(value[k]));
    return spread;
}

static double work_of_a_pilot(pb_attempt *a, const pb_sweep *sweep, size_t runs)
{
    pb_budget budget = a->budget;
    budget.sampled = true;
    budget.trials = runs;
    budget.key = pb_subkey(budget.key, "pilot", runs);
    pb_evaluate(&a->outcome, sweep->q, &a->c, &budget);
    return a->outcome.work;
}

/* Even a steady pilot takes a share of the work, since its runs may all have missed something.
 * Reading a large sample may cost far more than a short run on it, and is done once. */
static size_t choose_runs(pb_attempt *a, const pb_sweep *sweep)
{
    const pb_outcome *pilot = &a->outcome;
    const double fixed = work_of_a_pilot(a, sweep, 2);
    double runs = FEWEST_RUNS / 4.0, work;
    do {
        runs *= 4;
        work = fmax(work_of_a_pilot(a, sweep, (size_t)runs) - fixed, runs) * runs / (runs - 2);
    } while (has_sides(pilot) && 16 * work <= sweep->work && 16 * runs <= MOST_RUNS &&
             (spread_of(pilot->line) > SEEN || 256 * work < sweep->work));
    const double most = 0.75 * sweep->work / work * runs,
                 wanted = runs * fmax(pow(spread_of(pilot->line) / WANTED, 2), 4);
    return has_sides(pilot) ? (size_t)fmax(fmin(fmin(wanted, most), MOST_RUNS), FEWEST_RUNS)
                            : FEWEST_RUNS;
}

/* A mean of rare hits that comes out small also has a small variance. So the limit away from 0 is
 * the mean m from which x lies as far, in proportion to m, as Student's limit does from x. */
static pb_range allowing_for_skew(double x, pb_range student)
{
    const double half = (student.hi - student.lo) / 2, far = x / (1 - half / fabs(x));
    return half < fabs(x) ? (pb_range){fmin(student.lo, far), fmax(student.hi, far)} : student;
}

static pb_side side_of(const pb_line_outcome *line, size_t k, bool resolved)
{
    const double x = k == 0 ? line->lhs : line->rhs;
    const pb_range finite = line->finite_sample[k],
                   student = allowing_for_skew(x, line->student[k]);
    const bool low = resolved && x - finite.lo > USELESS * (x - student.lo),
               high = resolved && finite.hi - x > USELESS * (student.hi - x);
    return (pb_side){x, fmin(low ? student.lo : finite.lo, x),
                     fmax(high ? student.hi : finite.hi, x), low || high};
}

void pb_measure_point(pb_swept *swept, const pb_sweep *sweep, size_t k)
{
    pb_attempt *a = &swept->attempt;
    const pb_line_outcome *line = a->outcome.line;
    a->budget = (pb_budget){.key = pb_subkey(sweep->seed, "sweep", k),
                            .level = PB_FALSE_ALARM / 2 / (double)sweep->points,
                            .work = fmin(sweep->work / 4, PB_MOST_RECORDED_WORK),
                            .trials = 2,
                            .patience = fmin(sweep->work, PB_PATIENCE),
                            .fewest = 2,
                            .doubt = DOUBT};
    pb_evaluate(&a->outcome, sweep->q, &a->c, &a->budget);
    if (a->outcome.sampled) {
        a->budget.trials = choose_runs(a, sweep);
        a->budget.sampled = true;
        pb_decide_afresh(a, sweep->q, "figures", false);
    }
    const bool reversed = sweep->q->line->reversed;
    swept->resolved = has_sides(&a->outcome) && spread_of(line) <= RESOLVED;
    swept->lhs = swept->rhs = (pb_side){NAN, NAN, NAN};
    if (has_sides(&a->outcome)) {
        swept->lhs = side_of(line, reversed, swept->resolved);
        swept->rhs = side_of(line, !reversed, swept->resolved);
    }
    if (a->outcome.verdict != PB_VIOLATED)
        return;
    pb_attempt_copy(&swept->witness, a);
    pb_make_witness(&swept->witness, sweep->q, SHRINK);
    a->outcome.verdict = swept->witness.outcome.verdict;
    snprintf(a->outcome.reason, sizeof a->outcome.reason, "%s", swept->witness.outcome.reason);
}

size_t pb_line_to_sweep(const pb_sweep *sweep, const pb_case *c)
{
    pb_outcome outcome;
    pb_evaluate(
        &outcome, sweep->q, c,
        &(pb_budget){
            .key = sweep->seed, .level = PB_FALSE_ALARM, .work = 1e7, .limit = sweep->work / 4});
    return pb_leading_line(&outcome);
}
