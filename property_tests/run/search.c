/* The work is shared equally among levels. A level's probes cost four times those of the one below,
 * so it has fewer climbs, on larger cases. Most of them go on from a peak of the level below: one
 * that is high, or one that rises. So small cases, where a bound is often attained, hide nothing.
 */
#include "property_tests/run/search.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/run/witness.h"

#define WORK_OF_A_BATCH 6e8 /* whose climbs run side by side */
#define RISING 1.02

enum {
    MOST_LEVELS = 8,
    LARGEST_BATCH = 16,
    FEWEST_PROBES = 12
};

static const double probes_of_a_climb[MOST_LEVELS] = {400, 200, 120, 80, 50, 30, 20, 16};

typedef struct {
    const pb_climb *all;
    pb_attempt *attempt;
    pb_source source;
    pb_peak *peak;
    size_t peaks, climbs, levels;
    double spent_at[MOST_LEVELS], spent, pursuit;
    size_t failures[MOST_LEVELS]; /* climbs in a row that found no case */
    pb_attempt suspect;           /* the best that was pursued and could not be decided */
} searcher;

/* ---- which climb comes next ---- */

static double work_of_a_climb(const searcher *s, size_t level)
{
    return fmin(probes_of_a_climb[level] * pb_work_of_a_probe(level),
                s->all->work / (double)s->levels);
}

static size_t batch_size(const searcher *s, size_t level)
{
    const double work = fmin(WORK_OF_A_BATCH, s->all->work / (double)s->levels / 4);
    const size_t size = (size_t)fmin(work / work_of_a_climb(s, level), LARGEST_BATCH);
    return size < 2 && s->all->work > 2 * WORK_OF_A_BATCH ? 2 : size + (size == 0);
}

/* The level that would have spent least after its batch, so that costly ones come late. One whose
 * budget fits no case gives way. */
static size_t next_level(const searcher *s)
{
    size_t next = 0;
    double least = INFINITY;
    for (size_t level = 0; level < s->levels; level++) {
        const double after = s->spent_at[level] * (1 + (double)s->failures[level]) +
                             (double)batch_size(s, level) * work_of_a_climb(s, level) / 2;
        next = after < least ? level : next;
        least = fmin(after, least);
    }
    return next;
}

/* The logarithm of the closeness that a peak would reach in so many more levels. */
static double promise(const pb_peak *peak, double levels_ahead)
{
    return log(fmax(peak->closeness, 1e-300)) + levels_ahead * log(fmin(fmax(peak->gain, 1), 16));
}

/* Each heir makes a peak less attractive. Chance parts those that are about equal. */
static pb_peak *choose_peak(searcher *s, size_t level)
{
    if (level == 0 || pb_coin(&s->source, level < 3 ? 0.35 : 0.1))
        return NULL;
    static const double horizons[] = {1, 2, 4, 12};
    const double ahead = horizons[pb_pick(&s->source, PB_LENGTH(horizons))],
                 chance = pb_draw_between(&s->source, 0.005, 0.5);
    pb_peak *best = NULL;
    double most = -INFINITY;
    for (pb_peak *peak = s->peak; peak < s->peak + s->peaks; peak++) {
        const double below = (double)level - (double)peak->level;
        const double merit = promise(peak, peak->heirs ? 0 : ahead) - 0.1 * (double)peak->heirs +
                             chance * pb_uniform(&s->source) - 0.15 * fabs(below - 1);
        if (below >= 0 && peak->closeness > 0 && peak->verdict < PB_ERROR && merit > most) {
            best = peak;
            most = merit;
        }
    }
    return best;
}

static bool run_batch(searcher *s, size_t level)
{
    const size_t count = batch_size(s, level);
    pb_peak *more = realloc(s->peak, (s->peaks + count) * sizeof *more), from[LARGEST_BATCH];
    pb_climb climb[LARGEST_BATCH];
    pb_coverage coverage[LARGEST_BATCH];
    double spent[LARGEST_BATCH];
    if (!more)
        return false;
    s->peak = more;
    for (size_t k = 0; k < count; k++) {
        pb_peak *chosen = choose_peak(s, level);
        climb[k] = *s->all;
        climb[k].budget.key = pb_subkey(s->all->budget.key, "climb", s->climbs++);
        climb[k].level = level;
        climb[k].work = work_of_a_climb(s, level);
        if (chosen) {
            from[k] = *chosen; /* which shares its pattern */
            climb[k].from = &from[k];
            chosen->heirs++;
        }
    }
    pb_peak *peak = s->peak + s->peaks;
    for (size_t k = 0; k < count; k++) {
#pragma omp task shared(climb, coverage, spent)
        spent[k] = pb_run_climb(&peak[k], &coverage[k], &climb[k]);
    }
#pragma omp taskwait
    for (size_t k = 0; k < count; k++) {
        pb_add_coverage(&s->attempt->probes, &coverage[k]);
        s->spent_at[level] += spent[k];
        s->spent += spent[k];
        s->failures[level] = peak[k].verdict == PB_INAPPLICABLE ? s->failures[level] + 1 : 0;
        if (peak[k].verdict != PB_INAPPLICABLE)
            s->peak[s->peaks++] = peak[k];
    }
    return true;
}

/* ---- suspects ---- */

static double patience_of(const searcher *s)
{
    return fmin(s->all->work / 6, PB_PATIENCE);
}

static void decide_peak(const searcher *s, pb_attempt *attempt, const pb_peak *peak, bool insist)
{
    pb_expand(&attempt->c, &peak->pattern, s->all->recipe.fields);
    attempt->budget = s->all->budget;
    attempt->budget.key = pb_subkey(attempt->budget.key, "peak", (uint64_t)(peak - s->peak));
    attempt->budget.work = fmin(pb_work_of_a_probe(peak->level + 1), PB_MOST_RECORDED_WORK);
    if (insist && peak->statistical)
        attempt->budget.work =
            fmax(attempt->budget.work, fmin(patience_of(s) / 512, PB_MOST_RECORDED_WORK));
    pb_decide_afresh(attempt, s->all->q, "found", insist && peak->verdict == PB_VIOLATED);
}

static pb_peak *best_suspect(const searcher *s, double least)
{
    pb_peak *best = NULL;
    for (pb_peak *peak = s->peak; peak < s->peak + s->peaks; peak++)
        if (!peak->pursued && (peak->suspect || peak->verdict >= PB_ERROR) &&
            peak->closeness >= least && (!best || peak->closeness > best->closeness))
            best = peak;
    return best;
}

/* True if the search is over. A suspect that proves to be none falls back to its true height. */
static bool pursue(searcher *s, pb_peak *peak)
{
    pb_attempt *attempt = s->attempt;
    const pb_line_outcome *line = &attempt->outcome.line[s->all->line];
    peak->pursued = true;
    decide_peak(s, attempt, peak, true);
    if (attempt->outcome.verdict == PB_VIOLATED)
        pb_recheck(attempt, s->all->q);
    s->pursuit += 1e6 + 4 * attempt->outcome.work / 3;
    if (attempt->outcome.verdict >= PB_ERROR)
        return true;
    peak->verdict = attempt->outcome.verdict;
    peak->closeness = isnan(line->closeness) ? 0 : fmin(line->closeness, peak->closeness);
    peak->ratio = line->ratio;
    if (line->clearly_over && !(line->closeness <= s->suspect.outcome.line[s->all->line].closeness))
        pb_attempt_copy(&s->suspect, attempt);
    return false;
}

/* While the search goes on, only those that can be decided are worth it. */
static bool pursue_suspects(searcher *s, double least, double share)
{
    for (pb_peak *peak; (peak = best_suspect(s, least));) {
        if (s->pursuit > share * s->all->work && peak->statistical && peak->verdict < PB_ERROR)
            return false;
        if (pursue(s, peak))
            return true;
    }
    return false;
}

/* ---- the result ---- */

static double best_ratio_within(const searcher *s, size_t k, double above, double up_to)
{
    double best = NAN;
    for (const pb_peak *peak = s->peak; peak < s->peak + s->peaks; peak++)
        if (peak->sizes.value[k] > above && peak->sizes.value[k] <= up_to)
            best = fmax(best, peak->ratio);
    return best;
}

/* Along a size, the best case lies in the top band, and beats all that are a quarter as large. The
 * top band spans a factor of 16, since the few climbs there have few probes. */
static uint64_t rising_sizes(const searcher *s)
{
    uint64_t rising = 0;
    for (size_t k = 0; s->peaks > 0 && k < s->peak->sizes.count; k++) {
        double top = 0;
        for (const pb_peak *peak = s->peak; peak < s->peak + s->peaks; peak++)
            top = peak->ratio > 0 ? fmax(top, peak->sizes.value[k]) : top;
        const pb_peak *best = NULL;
        for (const pb_peak *peak = s->peak; peak < s->peak + s->peaks; peak++)
            if (peak->sizes.value[k] > top / 16 && peak->ratio > (best ? best->ratio : 0))
                best = peak;
        const double size = best ? best->sizes.value[k] : 0;
        if (best && best->ratio > RISING * best_ratio_within(s, k, size / 256, size / 4))
            rising |= UINT64_C(1) << k;
    }
    return rising;
}

static const pb_peak *best_peak(const searcher *s)
{
    const pb_peak *best = NULL;
    for (const pb_peak *peak = s->peak; peak < s->peak + s->peaks; peak++)
        if (peak->verdict < PB_ERROR &&
            (!best || (isnan(best->ratio) ? !isnan(peak->ratio) || peak->closeness > best->closeness
                                          : peak->ratio > best->ratio)))
            best = peak;
    return best;
}

static void leave_best(searcher *s)
{
    pb_attempt *attempt = s->attempt;
    const pb_coverage probes = attempt->probes;
    if (s->suspect.unbiased) {
        pb_attempt_copy(attempt, &s->suspect);
    } else if (best_peak(s)) {
        decide_peak(s, attempt, best_peak(s), false);
    } else {
        attempt->outcome.verdict = PB_INAPPLICABLE;
        snprintf(attempt->outcome.reason, sizeof attempt->outcome.reason,
                 "the search found no case that meets the hypotheses within its budget");
    }
    attempt->probes = probes;
    attempt->rising = rising_sizes(s);
}

void pb_search(pb_attempt *attempt, const pb_climb *all, pb_progress progress)
{
    pb_climb shared = *all;
    searcher s = {&shared, attempt, pb_source_sampling(pb_subkey(all->budget.key, "choices", 0), 0),
                  .levels = 1};
    shared.budget.patience = patience_of(&s);
    s.suspect.outcome.line[all->line].closeness = NAN;
    while (s.levels < MOST_LEVELS &&
           FEWEST_PROBES * pb_work_of_a_probe(s.levels) <= all->work / (double)(2 * s.levels + 2))
        s.levels++;
    bool over = false, fits = true;
    while (!over && fits && s.spent + s.pursuit / 2 < all->work) {
        const double before = s.spent;
        fits = run_batch(&s, next_level(&s));
        over = pursue_suspects(&s, PB_DECIDABLE, s.spent / all->work / 2 + 0.1);
        if (progress.hear)
            progress.hear(progress.context, s.spent - before,
                          best_peak(&s) ? best_peak(&s)->ratio : NAN, &attempt->probes.most);
    }
    s.pursuit = 0;
    if (!fits)
        pb_attempt_fail(attempt, "out of memory");
    else if (!over && !pursue_suspects(&s, 0, 0.15))
        leave_best(&s);
    for (size_t k = 0; k < s.peaks; k++)
        pb_case_clear(&s.peak[k].pattern.small);
    pb_case_clear(&s.suspect.c);
    free(s.peak);
}
