/* A climb first grows its start along some sizes, and may not fall back below those. It then keeps
 * every change that is no worse, on the same draws throughout, and ends with GSL's simplex method.
 */
#include "property_tests/run/climb.h"

#include <gsl/gsl_multimin.h>
#include <math.h>

#include "property_tests/cases/mutate.h"
#include "theorems/registry.h"

#define GROWTH 1.3863 /* ln 4: the sizes' step from one level to the next */
#define VIOLATION 1e6 /* added to the score */
#define NO_SCORE (-1e9)

enum {
    STARTS = 10,
    MOST_PROBES = 3000, /* however cheap they are */
    FEWEST_RUNS = 4,
    SIMPLEX_KNOBS = 20
};

typedef struct {
    const pb_climb *climb;
    pb_prober prober;
    pb_pattern trial, current;
    double score; /* of the current pattern */
    double floor[PB_MAX_SCALES];
    size_t probes;
    bool exact; /* the current pattern is not sampled */
    bool over;  /* it is an error, or all that a climb can make of a violation */
} climber;

double pb_work_of_a_probe(size_t level)
{
    return 6e4 * pow(4, (double)level);
}

static void set_budget(climber *s, size_t level, const char *draws)
{
    s->prober.budget.key = pb_subkey(s->climb->budget.key, draws, 0);
    s->prober.budget.work = pb_work_of_a_probe(level);
    s->prober.budget.limit = 4 * s->prober.budget.work;
}

/* Twice the bound makes a clear witness. Beyond that a search only runs to extremes. */
static double score_of(const climber *s)
{
    const pb_outcome *outcome = &s->prober.outcome;
    const pb_line_outcome *line = &outcome->line[s->climb->line];
    if (outcome->verdict >= PB_ERROR)
        return outcome->verdict == PB_ERROR
                   ? VIOLATION / 2
                   : VIOLATION + fmin(outcome->line[pb_leading_line(outcome)].closeness, 2);
    return isnan(line->closeness) || outcome->overflow ? NO_SCORE / 2 : line->closeness;
}

static bool is_above_floors(const climber *s)
{
    for (size_t k = 0; k < s->prober.scales.count; k++)
        if (s->floor[k] > 0 && pb_size_along(&s->trial, &s->prober.scales, k) < s->floor[k])
            return false;
    return true;
}

static double try_pattern(climber *s, double repair)
{
    pb_prober *prober = &s->prober;
    s->probes++;
    prober->spent += 1000;
    if (!is_above_floors(s))
        return NO_SCORE;
    const bool applies =
        pb_probe(prober, &s->trial) ||
        (pb_coin(&prober->source, repair) && pb_meet_hypotheses(prober, &s->trial, false) &&
         is_above_floors(s) && pb_probe(prober, &s->trial));
    return applies ? score_of(s) : NO_SCORE;
}

/* A case that fails a hypothesis is moved to its edge with probability `repair`. */
static double consider(climber *s, double repair)
{
    const double score = try_pattern(s, repair);
    if (score >= s->score && score > NO_SCORE) {
        pb_pattern_swap(&s->current, &s->trial);
        s->score = score;
        s->exact = !s->prober.outcome.sampled;
        s->over = score == VIOLATION / 2 || score >= VIOLATION + 2;
    }
    return score;
}

static bool has_time(const climber *s, double share)
{
    return !s->over && s->prober.spent < share * s->climb->work &&
           (double)s->probes < share * MOST_PROBES;
}

/* ---- starts ---- */

static bool draw_instance(climber *s)
{
    const pb_instance *const *instances = s->climb->q->claim->instances;
    size_t count = 0;
    pb_error error;
    while (instances[count])
        count++;
    if (count == 0 || s->climb->cold)
        return false;
    const pb_instance *instance = instances[pb_pick(&s->prober.source, count)];
    const pb_recipe *recipe = &s->climb->recipe;
    const bool built = pb_instance_case(&s->trial.small, instance, recipe->fields, &error) == PB_OK;
    s->prober.spent += 10000 + 10 * pb_case_size(&s->trial.small);
    if (recipe->task && pb_field_named(recipe->fields, "task"))
        pb_case_set_word(&s->trial.small, "task", recipe->task);
    if (recipe->loss && pb_field_named(recipe->fields, "loss"))
        pb_case_set_word(&s->trial.small, "loss", recipe->loss);
    pb_refit(&s->trial.small, recipe->fields);
    return built && !(recipe->loss && pb_problem_named(pb_case_word(&s->trial.small, "task")));
}

static void grow(climber *s, const pb_stride *stride, double times)
{
    pb_draw_manner(&s->trial, s->climb->recipe.fields, &s->prober.source);
    pb_take_stride(&s->trial, &s->prober.scales, stride, times);
    pb_bring_into_ranges(&s->trial, &s->prober.scales, &s->climb->q->ranges, &s->prober.source);
}

/* An instance may be too large for this level as it stands. */
static void shorten(climber *s)
{
    const pb_scales *scales = &s->prober.scales;
    pb_stride less = {0};
    for (size_t k = 0; k < scales->count; k++)
        less.amount[k] = pb_is_size(scales, k) && pb_size_along(&s->trial, scales, k) > 8 &&
                         pb_coin(&s->prober.source, 0.6);
    const pb_stride stride = pb_draw_followers(&less, scales, &s->prober.source);
    pb_take_stride(&s->trial, scales, &stride, -pb_draw_between(&s->prober.source, 0.5, 6));
}

/* The best of a few random cases, or of a few forms of the named instances. */
static void start_afresh(climber *s, const pb_stride *growth, double times)
{
    pb_source *source = &s->prober.source;
    const bool named = pb_coin(source, 0.3);
    for (size_t found = 0; found < STARTS && has_time(s, found ? 0.25 : 0.5);) {
        pb_case_clear(&s->trial.small);
        s->trial = (pb_pattern){0};
        if (!named || !draw_instance(s))
            pb_generate(&s->trial.small, &s->climb->recipe, source);
        else if (pb_coin(source, 0.5))
            shorten(s);
        const pb_stride stride = pb_draw_followers(growth, &s->prober.scales, source);
        grow(s, &stride, times);
        found += consider(s, 0.8) > NO_SCORE / 2;
        times *= s->prober.outcome.too_large && found == 0 ? 0.8 : 1;
    }
}

static void start_from_a_peak(climber *s, const pb_stride *growth, bool as_it_was_going)
{
    const pb_peak *from = s->climb->from;
    double times = GROWTH;
    for (size_t tried = 0; tried < STARTS && has_time(s, s->score > NO_SCORE ? 0.2 : 0.5);
         tried++) {
        pb_pattern_copy(&s->trial, &from->pattern);
        const pb_stride stride = pb_draw_followers(growth, &s->prober.scales, &s->prober.source);
        if (tried == 0 && as_it_was_going)
            pb_take_stride(&s->trial, &s->prober.scales, &from->followers, times);
        else
            grow(s, &stride, times);
        consider(s, 1);
        times *= s->prober.outcome.too_large && s->score == NO_SCORE ? 0.7 : 1;
    }
}

/* Most climbs also stay away from a count of 1, where many bounds are equalities. */
static void start(climber *s)
{
    const pb_scales *scales = &s->prober.scales;
    pb_source *source = &s->prober.source;
    const pb_peak *from = s->climb->from;
    const bool onwards = from && from->gain > 1.01 && (from->heirs == 0 || pb_coin(source, 0.3)),
               small = !from && s->climb->level == 0 && pb_coin(source, 0.4),
               beyond_one = !small || pb_coin(source, 0.5);
    const pb_stride growth = onwards ? from->growth : pb_draw_growth(scales, source);
    if (from)
        start_from_a_peak(s, &growth, onwards);
    else
        start_afresh(s, &growth,
                     small ? 0 : GROWTH * pb_draw_between(source, 1, 3 + (double)s->climb->level));
    for (size_t k = 0; k < scales->count && s->score > NO_SCORE; k++)
        if (pb_is_size(scales, k)) {
            const double size = pb_size_along(&s->current, scales, k);
            s->floor[k] = growth.amount[k] > 0 && !small                             ? size
                          : beyond_one && scales->scale[k].kind == PB_SCALE_OF_COUNT ? fmin(size, 2)
                                                                                     : 0;
        }
}

/* ---- moves ---- */

/* A stride that gains is taken again, longer each time. One that loses is tried backwards. */
static void stride_on(climber *s, double share)
{
    const pb_stride stride = pb_draw_stride(&s->prober.scales, &s->prober.source);
    for (double times = 1; has_time(s, share);) {
        const double before = s->score;
        pb_pattern_copy(&s->trial, &s->current);
        pb_take_stride(&s->trial, &s->prober.scales, &stride, times);
        const double score = consider(s, 0.4);
        if (score > before + 1e-6 * fabs(before))
            times *= fabs(times) < 4 ? 2 : 1;
        else if (times == 1 && score < before)
            times = -1;
        else
            return;
    }
}

static void ascend(climber *s, double share)
{
    pb_source *source = &s->prober.source;
    while (has_time(s, share)) {
        if (pb_coin(source, s->climb->level < 2 ? 0.25 : 0.4)) {
            stride_on(s, share);
            continue;
        }
        pb_pattern_copy(&s->trial, &s->current);
        if (pb_coin(source, 0.06))
            pb_draw_manner(&s->trial, s->climb->recipe.fields, source);
        do
            pb_mutate(&s->trial, &s->climb->recipe, source);
        while (pb_coin(source, 0.25));
        consider(s, 0.3);
    }
}

/* ---- the simplex, over the first few numbers of the small case ---- */

typedef struct {
    climber *s;
    pb_pattern origin;
} simplex;

static double simplex_value(const gsl_vector *x, void *context)
{
    const simplex *p = context;
    const pb_field *fields = p->s->climb->recipe.fields;
    pb_knob knob[PB_MAX_KNOBS];
    double scale[SIMPLEX_KNOBS];
    pb_pattern_copy(&p->s->trial, &p->origin);
    const size_t knobs = pb_find_knobs(knob, &p->s->trial.small, fields),
                 moved = knobs < x->size ? knobs : x->size;
    for (size_t k = 0; k < moved; k++)
        scale[k] = pb_knob_scale(knob, knobs, &knob[k]);
    for (size_t k = 0; k < moved; k++)
        pb_nudge(&knob[k], gsl_vector_get(x, k), scale[k]);
    pb_refit(&p->s->trial.small, fields);
    return -consider(p->s, 0);
}

static void polish(climber *s, double share)
{
    pb_knob knob[PB_MAX_KNOBS];
    const size_t knobs = pb_find_knobs(knob, &s->current.small, s->climb->recipe.fields),
                 n = knobs < SIMPLEX_KNOBS ? knobs : SIMPLEX_KNOBS;
    gsl_multimin_fminimizer *method =
        n > 0 && has_time(s, share) && s->exact && s->probes > 10 * n
            ? gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, n)
            : NULL;
    if (!method)
        return;
    double origin[SIMPLEX_KNOBS] = {0}, step[SIMPLEX_KNOBS];
    for (size_t k = 0; k < n; k++)
        step[k] = 0.05 * pb_sign(&s->prober.source);
    simplex p = {.s = s};
    pb_pattern_copy(&p.origin, &s->current);
    gsl_multimin_function f = {simplex_value, n, &p};
    const gsl_vector_view x = gsl_vector_view_array(origin, n),
                          size = gsl_vector_view_array(step, n);
    int status = gsl_multimin_fminimizer_set(method, &f, &x.vector, &size.vector);
    while (status == GSL_SUCCESS && has_time(s, share) &&
           gsl_multimin_fminimizer_size(method) > 1e-7)
        status = gsl_multimin_fminimizer_iterate(method);
    gsl_multimin_fminimizer_free(method);
    pb_case_clear(&p.origin.small);
}

/* ---- the peak ---- */

/* The best of many estimates is too large, so the peak is measured again. */
static void measure(pb_peak *peak, climber *s)
{
    pb_prober *prober = &s->prober;
    const pb_line_outcome *line = &prober->outcome.line[s->climb->line];
    set_budget(s, s->climb->level + 1, "peak");
    if (!pb_probe(prober, &s->current))
        return;
    prober->spent +=
        pb_discount_idle_lines(&prober->outcome, prober->q, &prober->c, &prober->budget);
    peak->verdict = prober->outcome.verdict;
    peak->closeness = score_of(s);
    peak->ratio = line->ratio;
    peak->statistical = line->statistical;
    peak->suspect = line->suspect;
    peak->sizes = pb_sizes_tried(prober->q, &prober->c, &prober->outcome);
    pb_pattern_copy(&peak->pattern, &s->current);
}

/* Which way would the closeness rise, with the work of the next level? */
static void look_ahead(pb_peak *peak, climber *s)
{
    const pb_scales *scales = &s->prober.scales;
    const pb_peak *from = s->climb->from;
    for (size_t tried = 0; tried < 2 || (tried < 24 && has_time(s, 1)); tried++) {
        const bool onwards = tried == 0 && from && from->gain > 1;
        const pb_stride growth = onwards ? from->growth : pb_draw_growth(scales, &s->prober.source),
                        followers = onwards ? from->followers
                                            : pb_draw_followers(&growth, scales, &s->prober.source);
        pb_pattern_copy(&s->trial, &s->current);
        pb_take_stride(&s->trial, scales, &followers, GROWTH);
        const double gain = fmin(try_pattern(s, 1), 4) / peak->closeness;
        if (gain > peak->gain) {
            peak->growth = growth;
            peak->followers = followers;
            peak->gain = gain;
        }
    }
}

double pb_run_climb(pb_peak *peak, pb_coverage *coverage, const pb_climb *climb)
{
    climber s = {climb,
                 {climb->q, pb_scales_of(climb->recipe.fields), climb->budget,
                  .source = pb_source_sampling(pb_subkey(climb->budget.key, "moves", 0), 0)},
                 .score = NO_SCORE};
    *peak = (pb_peak){.level = climb->level, .closeness = NO_SCORE, .ratio = NAN};
    s.prober.budget.fewest = FEWEST_RUNS;
    set_budget(&s, climb->level, "climb");
    start(&s);
    if (s.score > NO_SCORE) {
        ascend(&s, 0.65);
        polish(&s, 0.8);
        ascend(&s, 0.8);
        measure(peak, &s);
    }
    if (peak->closeness > 0 && peak->verdict < PB_ERROR)
        look_ahead(peak, &s);
    *coverage = s.prober.coverage;
    pb_case_clear(&s.prober.c);
    pb_case_clear(&s.trial.small);
    pb_case_clear(&s.current.small);
    return s.prober.spent;
}
