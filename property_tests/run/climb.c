/* Each round takes the best of a few starts, keeps every mutation that is no worse, and ends with
 * GSL's simplex method. All cases are scored on the same draws. */
#include "property_tests/run/climb.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

#include "property_tests/cases/mutate.h"

#define WORK_OF_A_CASE 2e5
#define WORK_OF_A_ROUND 4e7 /* unless that leaves too few rounds */
#define VIOLATION 1e6       /* added to the score */
#define NO_SCORE (-1e9)

enum {
    STARTS = 12,
    FEWEST_ROUNDS = 3,
    SIMPLEX_KNOBS = 20
};

typedef struct {
    pb_case c;
    double score;
} candidate;

typedef struct {
    const pb_question *q;
    const pb_climb *climb;
    pb_budget budget;
    pb_source source;
    double spent;
    size_t cases;
    pb_case trial;
    candidate current, best;
} climber;

/* The ratio at the 99% limits, so that noise is not mistaken for progress. A case that overflows
 * has left what double precision can try, and gets no score. */
static double score(climber *s)
{
    const pb_field *fields = s->climb->recipe.fields;
    pb_outcome outcome;
    pb_error error;
    s->spent += 2000 + 20 * pb_case_size(&s->trial, fields);
    if (pb_case_check(&s->trial, fields, &error) != PB_OK)
        return NO_SCORE;
    pb_evaluate(&outcome, s->q, &s->trial, &s->budget);
    s->spent += outcome.work;
    if (outcome.verdict == PB_INAPPLICABLE || outcome.verdict == PB_ERROR)
        return NO_SCORE;
    s->cases++;
    const double ratio = outcome.line[s->climb->line].likely_ratio;
    /* Twice the bound makes a clear witness. Beyond that a search only runs to extremes. */
    return (isnan(ratio) ? NO_SCORE / 2 : fmin(fmax(ratio, -1e3), 2)) +
           (outcome.verdict == PB_VIOLATED ? VIOLATION - (isnan(ratio) ? NO_SCORE / 2 : 0) : 0);
}

static double consider(climber *s)
{
    const double value = score(s);
    if (value >= s->current.score && value > NO_SCORE) {
        pb_case_swap(&s->current.c, &s->trial);
        s->current.score = value;
    }
    return value;
}

static void start_at_random(climber *s, double until)
{
    for (size_t found = 0; found < STARTS && s->spent < until;) {
        pb_generate(&s->trial, &s->climb->recipe, &s->source);
        found += consider(s) > NO_SCORE;
    }
}

static void start_at_an_instance(climber *s)
{
    const pb_instance *const *instances = s->q->claim->instances;
    size_t count = 0;
    pb_error error;
    while (instances[count])
        count++;
    const pb_instance *instance = count ? instances[pb_pick(&s->source, count)] : NULL;
    if (instance && instance->effort == PB_QUICK &&
        pb_instance_case(&s->trial, instance, s->climb->recipe.fields, &error) == PB_OK)
        consider(s);
}

static void mutate(climber *s, double until)
{
    while (s->spent < until) {
        pb_case_copy(&s->trial, &s->current.c);
        do
            pb_mutate(&s->trial, &s->climb->recipe, &s->source);
        while (pb_coin(&s->source, 0.25));
        consider(s);
    }
}

/* ---- the simplex, over the first few numbers of a case ---- */

typedef struct {
    climber *s;
    pb_case origin;
} simplex;

static double simplex_value(const gsl_vector *x, void *context)
{
    const simplex *p = context;
    const pb_field *fields = p->s->climb->recipe.fields;
    pb_knob knob[PB_MAX_KNOBS];
    double scale[SIMPLEX_KNOBS];
    pb_case_copy(&p->s->trial, &p->origin);
    const size_t knobs = pb_find_knobs(knob, &p->s->trial, fields),
                 moved = knobs < x->size ? knobs : x->size;
    for (size_t k = 0; k < moved; k++)
        scale[k] = pb_knob_scale(knob, knobs, &knob[k]);
    for (size_t k = 0; k < moved; k++)
        pb_nudge(&knob[k], gsl_vector_get(x, k), scale[k]);
    pb_refit(&p->s->trial, fields);
    return -consider(p->s);
}

static void polish(climber *s, double until)
{
    pb_knob knob[PB_MAX_KNOBS];
    const size_t knobs = pb_find_knobs(knob, &s->current.c, s->climb->recipe.fields),
                 n = knobs < SIMPLEX_KNOBS ? knobs : SIMPLEX_KNOBS;
    gsl_multimin_fminimizer *method =
        n > 0 && s->spent < until
            ? gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, n)
            : NULL;
    if (!method)
        return;
    double start[SIMPLEX_KNOBS] = {0}, step[SIMPLEX_KNOBS];
    for (size_t k = 0; k < n; k++)
        step[k] = 0.05 * pb_sign(&s->source);
    simplex p = {.s = s};
    pb_case_copy(&p.origin, &s->current.c);
    gsl_multimin_function f = {simplex_value, n, &p};
    const gsl_vector_view x = gsl_vector_view_array(start, n),
                          size = gsl_vector_view_array(step, n);
    int status = gsl_multimin_fminimizer_set(method, &f, &x.vector, &size.vector);
    while (status == GSL_SUCCESS && s->spent < until && gsl_multimin_fminimizer_size(method) > 1e-7)
        status = gsl_multimin_fminimizer_iterate(method);
    gsl_multimin_fminimizer_free(method);
    pb_case_clear(&p.origin);
}

/* ---- rounds ---- */

/* The last round goes on from the best of the others. */
static void run_round(climber *s, size_t round, size_t rounds)
{
    const double from = s->spent, until = s->climb->work * (double)(round + 1) / (double)rounds;
    s->current.score = NO_SCORE;
    if (round + 1 == rounds && s->best.score > NO_SCORE) {
        pb_case_copy(&s->current.c, &s->best.c);
        s->current.score = s->best.score;
    } else if (round % 3 == 1 && !s->climb->cold) {
        start_at_an_instance(s);
    }
    if (s->current.score == NO_SCORE)
        start_at_random(s, until);
    if (s->current.score == NO_SCORE)
        return;
    mutate(s, from + 0.8 * (until - from));
    polish(s, until);
    if (s->current.score > s->best.score) {
        pb_case_swap(&s->best.c, &s->current.c);
        s->best.score = s->current.score;
    }
}

void pb_search(pb_attempt *attempt, const pb_question *q, const pb_climb *climb)
{
    climber s = {q, climb, attempt->budget,
                 pb_source_sampling(pb_subkey(attempt->budget.key, "moves", 0), 0),
                 .best.score = NO_SCORE};
    s.budget.work = WORK_OF_A_CASE;
    const size_t rounds = (size_t)fmax(climb->work / WORK_OF_A_ROUND, FEWEST_ROUNDS);
    for (size_t round = 0; round < rounds && s.best.score < VIOLATION / 2; round++)
        if (s.spent < climb->work)
            run_round(&s, round, rounds);
    if (s.best.score > NO_SCORE) {
        pb_case_swap(&attempt->c, &s.best.c);
        attempt->cases = s.cases - 1;
        pb_decide_afresh(attempt, q, "found", s.best.score >= VIOLATION / 2);
    } else {
        snprintf(attempt->outcome.reason, sizeof attempt->outcome.reason,
                 "the search found no case that meets the hypotheses");
    }
    pb_case_clear(&s.trial);
    pb_case_clear(&s.current.c);
    pb_case_clear(&s.best.c);
}
