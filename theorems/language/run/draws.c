/* Draws. All come from the machine's source, which walks or samples. */
#include <math.h>
#include <string.h>

#include "theorems/language/run/machine.h"
#include "theorems/quantities/sample_order.h"

#define COST_OF_A_DRAW 7
#define WALKED_WHOLE 50 /* up to that many coins, pb_binomial leaves out no count */

static void put(pb_machine *m, pb_register r, double x)
{
    m->kind->set(m, pb_number_in(m, r), x, 0);
}

static size_t size_in(pb_machine *m, const pb_instruction *at, pb_register r, size_t least)
{
    const size_t size = pb_count_in(m, at, r);
    if (size < least)
        pb_end(m, at, PB_OUTSIDE, "there must be at least %zu to draw from", least);
    return size;
}

static double probability_in(pb_machine *m, const pb_instruction *at, pb_register r)
{
    const double p = m->kind->middle(pb_number_in(m, r));
    if (!(p >= -1e-12 && p <= 1 + 1e-12))
        pb_end(m, at, isnan(p) ? PB_UNDECIDED : PB_BROKE, "%.9g is not a probability", p);
    return fmin(fmax(p, 0), 1);
}

/* Coupled draws share a uniform number. A walk shares a branch, which is the same thing only if
 * both draws have the same law: where they do not, it gives way to sampling. */
static size_t weighted(pb_machine *m, const double *probability, size_t k)
{
    pb_walk *walk = m->source->walk;
    const uint64_t position = m->source->position;
    const bool again = walk && position < m->drawn && position < walk->depth;
    const double before = again ? walk->branch[position].probability : 0;
    const size_t choice = pb_pick_weighted(m->source, probability, k);
    if (again && walk->branch[position].probability != before)
        walk->broken = true;
    m->work += COST_OF_A_DRAW + (probability ? (double)k : 0);
    return choice;
}

static void admit_count(pb_machine *m, size_t trials)
{
    if (trials > UINT32_MAX / 2)
        pb_end(m, NULL, PB_TOO_LARGE, "the case needs more draws than the limit of 2^31");
    m->without_far_tails = m->without_far_tails || (m->source->walk && trials > WALKED_WHOLE);
}

static bool counts_are_quicker(const pb_machine *m, const pb_example_set *D, size_t n)
{
    return m->source->walk || n > 24 * D->count;
}

/* How often each atom comes in n draws. */
static const size_t *draw_counts(pb_machine *m, const pb_instruction *at, const pb_example_set *D,
                                 size_t n)
{
    size_t *counts = pb_plain_room(m, at, &m->scratch[3], D->count, sizeof *counts);
    if (counts_are_quicker(m, D, n)) {
        admit_count(m, n);
        pb_work(m, at, 100 * (double)D->count);
        pb_counts(m->source, counts, n, D->probability, D->count);
        return counts;
    }
    memset(counts, 0, D->count * sizeof *counts);
    for (size_t i = 0; i < n; i++)
        counts[weighted(m, D->probability, D->count)]++;
    return counts;
}

static void draw_counted_sample(pb_machine *m, const pb_instruction *at)
{
    const pb_example_set *D = pb_population_in(m, at->in[0]);
    const size_t *counts = draw_counts(m, at, D, pb_count_in(m, at, at->in[1]));
    pb_list *S = &m->list[at->to];
    pb_resize(m, at, S, m->examples->points.n, 1);
    for (size_t k = 0; k < S->length; k++)
        m->kind->set(m, pb_number_at(m, S, k), 0, 0);
    for (size_t a = 0; a < D->count; a++) {
        void *count = pb_number_at(m, S, D->point[a]);
        m->kind->set(m, count, m->kind->middle(count) + (double)counts[a], 0);
    }
}

static void draw_sample(pb_machine *m, const pb_instruction *at)
{
    const pb_example_set *D = pb_population_in(m, at->in[0]);
    const size_t n = pb_count_in(m, at, at->in[1]);
    pb_list *S = &m->list[at->to];
    pb_work(m, at, 2 * (double)n);
    pb_resize(m, at, S, n, 1);
    if (at->target && pb_ignores_order(m->subject) && counts_are_quicker(m, D, n)) {
        const size_t *counts = draw_counts(m, at, D, n);
        for (size_t a = 0, i = 0; a < D->count; a++)
            for (size_t copy = 0; copy < counts[a]; copy++)
                m->kind->set(m, pb_number_at(m, S, i++), (double)D->point[a], 0);
        return;
    }
    for (size_t i = 0; i < n; i++)
        m->kind->set(m, pb_number_at(m, S, i),
                     (double)D->point[weighted(m, D->probability, D->count)], 0);
}

/* Fisher and Yates, from the inside out. */
static void draw_permutation(pb_machine *m, const pb_instruction *at)
{
    const size_t n = pb_count_in(m, at, at->in[0]);
    pb_list *order = &m->list[at->to];
    pb_work(m, at, 2 * COST_OF_A_DRAW * (double)n);
    pb_resize(m, at, order, n, 1);
    for (size_t i = 0; i < n; i++) {
        const size_t j = i > 0 ? pb_pick(m->source, i + 1) : 0;
        m->kind->copy(pb_number_at(m, order, i), pb_number_at(m, order, j));
        m->kind->set(m, pb_number_at(m, order, j), (double)i, 0);
    }
}

static void rewind_draws(pb_machine *m, const pb_instruction *at)
{
    const double mark = m->kind->middle(pb_number_in(m, at->to)),
                 furthest =
                     fmax(m->kind->middle(pb_number_in(m, at->to + 1)), (double)pb_mark(m->source));
    put(m, at->to + 1, furthest);
    m->drawn = (uint64_t)fmax((double)m->drawn, furthest);
    pb_rewind(m->source, (uint64_t)(at->target ? furthest : mark));
}

static double binomial(pb_machine *m, const pb_instruction *at)
{
    const size_t trials = pb_count_in(m, at, at->in[0]);
    admit_count(m, trials);
    m->work += m->source->walk ? 250 : 150;
    return (double)pb_binomial(m->source, trials, probability_in(m, at, at->in[1]));
}

void pb_step_on_draws(pb_machine *m, const pb_instruction *at)
{
    m->work += COST_OF_A_DRAW;
    switch (at->code) {
    case PB_DO_MARK:
        put(m, at->to, (double)pb_mark(m->source));
        put(m, at->to + 1, 0);
        break;
    case PB_DO_REWIND:
        rewind_draws(m, at);
        break;
    case PB_DO_PICK:
        put(m, at->to, (double)pb_pick(m->source, size_in(m, at, at->in[0], 1)));
        break;
    case PB_DO_PAIR: {
        const pb_pair pair =
            pb_draw_pair(m->source, &(pb_sample){.n = size_in(m, at, at->in[0], 2)});
        put(m, at->to, (double)pair.i);
        put(m, at->to + 1, (double)pair.j);
        break;
    }
    case PB_DO_COIN: {
        const double p = probability_in(m, at, at->in[0]);
        put(m, at->to, (double)weighted(m, (const double[]){1 - p, p}, 2));
        break;
    }
    case PB_DO_BINOMIAL:
        put(m, at->to, binomial(m, at));
        break;
    case PB_DO_NORMAL:
        m->work += 30;
        put(m, at->to, pb_normal(m->source));
        break;
    case PB_DO_ATOM: {
        const pb_example_set *D = pb_population_in(m, at->in[0]);
        put(m, at->to, (double)D->point[weighted(m, D->probability, D->count)]);
        break;
    }
    case PB_DO_SAMPLE:
        (pb_is_counted(m, at->to) ? draw_counted_sample : draw_sample)(m, at);
        break;
    case PB_DO_NATIVE_DRAW:
        pb_step_on_examples(m, at);
        break;
    default:
        draw_permutation(m, at);
    }
}
