/* A case grows from a few rows, where keys that meet the hypotheses are cheap to find, and
 * where its cost shows how far it can go. A refusal may come only once the budget is spent. */
#include "property_tests/run/whole.h"

#include <math.h>

#include "property_tests/run/probe.h"

#define MOST_BYTES 170000000 /* of a reading. A case has two, so two cases stay within 1 GB */
#define LINEAR 1.2           /* the highest power of the size that counts as such */

/* Times the work of a case at full size: */
#define SAMPLING 0.0625 /* what buys more than the fewest runs */
#define SMALLER 0.25    /* a case that has no hope of it */
#define SPARING 0.04    /* the same, on sparing terms */
#define IN_ALL 1.25     /* after which no case is begun */

enum {
    MOST_CASES = 4096, /* bounds those of an attempt, for the level of each */
    DRAWS = 12, /* at one size, and thrice at the first; so many may be too large, or undecided: */
    REFUSALS = 3,
    UNDECIDED_DRAWS = 6,
    LEAST_SIZE = 4,
    TELLING_SIZE = 256, /* from which the growth of the cost can be trusted */
    RUNS_FOR_PATHS = 2,
    RUNS_FOR_MEANS = 16
};

typedef struct {
    pb_attempt *attempt; /* the best so far */
    pb_recipe recipe;
    pb_whole_terms terms;
    pb_prober prober;
    pb_pattern pattern;
    bool all_rows; /* whatever the size, which is then only that of the counts */
    bool turned;   /* to the other task */
    size_t draw;
    double work; /* of the latest case that applied, at its first look */
} trial;

double pb_cost_of_a_pass(const pb_table *table, size_t rows)
{
    const double width = table->width;
    return (double)rows * (200 + (width < (double)table->data.d - 0.5 ? 6 : 1.2) * width);
}

/* ---- drawing ---- */

/* Those that leave the rows alone. */
static pb_ranges ranges_of_keys(const pb_question *q)
{
    pb_ranges kept = {0};
    for (const pb_named_range *r = q->ranges.range; r < q->ranges.range + q->ranges.count; r++) {
        const pb_field *field = pb_field_named(q->claim->measure->fields, r->name);
        if (field && pb_is_number(field))
            kept.range[kept.count++] = *r;
    }
    return kept;
}

static bool has_steps_to_lose(const pb_measure *measure)
{
    const pb_field *field = measure->fields;
    while (field->name && !pb_grows_with_rows(measure, field))
        field++;
    return field->name;
}

static void draw_case(trial *t, size_t size)
{
    const pb_question *q = t->prober.q;
    const size_t rows = t->all_rows ? t->terms.rows : size;
    const uint64_t key = pb_subkey(t->attempt->budget.key, "case", 0);
    const pb_loan loan = {rows, rows, key};
    const pb_ranges ranges = ranges_of_keys(q);
    pb_recipe recipe = t->recipe;
    recipe.loan = &loan;
    recipe.plain = recipe.plain && t->draw < PB_PLAIN_DRAWS;
    recipe.task = t->turned ? t->terms.other_task : recipe.task;
    t->prober.source = pb_source_sampling(pb_subkey(key, "keys", 0), t->draw);
    pb_generate(&t->pattern.small, &recipe, &t->prober.source);
    t->pattern.decay = pb_coin(&t->prober.source, 0.3) ? 0.5 : 0;
    pb_lengthen(&t->pattern.small, q->claim->measure, size, t->pattern.decay > 0);
    pb_bring_into_ranges(&t->pattern, &t->prober.scales, &ranges, &t->prober.source);
}

/* What may be changed to meet a hypothesis. */
static pb_scales free_scales(const pb_measure *measure)
{
    pb_scales scales = pb_scales_of(measure->fields);
    size_t kept = 0;
    for (size_t k = 0; k < scales.count; k++)
        if (scales.scale[k].kind == PB_SCALE_OF_NUMBERS ||
            (scales.scale[k].kind == PB_SCALE_OF_COUNT &&
             !pb_grows_with_rows(measure, &measure->fields[scales.scale[k].field])))
            scales.scale[kept++] = scales.scale[k];
    scales.count = kept;
    return scales;
}

/* ---- one size ---- */

static bool is_statistical(const pb_outcome *outcome)
{
    bool statistical = false;
    for (size_t k = 0; k < outcome->lines; k++)
        statistical = statistical || outcome->line[k].statistical;
    return statistical;
}

/* Lines that are judged on every path need few runs. A mean that is left undecided gets four times
 * as many, twice over. */
static bool evaluate(trial *t, bool may_move)
{
    pb_prober *s = &t->prober;
    s->budget.look = 0;
    if (!pb_probe(s, &t->pattern) &&
        !(may_move && pb_meet_hypotheses(s, &t->pattern, true) && pb_probe(s, &t->pattern)))
        return false;
    if (s->budget.fewest < RUNS_FOR_MEANS && is_statistical(&s->outcome)) {
        s->budget.fewest = RUNS_FOR_MEANS;
        return evaluate(t, false);
    }
    t->work = s->outcome.work;
    while (s->outcome.verdict == PB_INCONCLUSIVE && is_statistical(&s->outcome) &&
           !pb_is_suspect(&s->outcome) && s->budget.look < 2 &&
           4 * s->outcome.work <= s->budget.limit) {
        s->budget.look++;
        if (!pb_probe(s, &t->pattern))
            return false;
    }
    pb_pursue(s);
    return true;
}

static void keep(trial *t, size_t size)
{
    pb_attempt *a = t->attempt;
    const pb_prober *s = &t->prober;
    if (pb_is_decided(&a->outcome) && !pb_is_decided(&s->outcome) && !pb_is_alarming(&s->outcome))
        return;
    pb_case_copy(&a->c, &s->c);
    a->outcome = s->outcome;
    a->budget = s->budget;
    a->reach.size = size;
    a->reach.pass = pb_is_decided(&s->outcome) && !t->all_rows ? size : a->reach.pass;
    a->reach.rows = pb_most_rows(&a->c, t->recipe.fields);
}

typedef enum {
    INAPPLICABLE,
    UNDECIDED,
    DECIDED,
    TOO_LARGE,
    ALARMING
} result;

static bool is_spared(const trial *t, size_t size)
{
    return t->terms.sparing && size < t->terms.rows && size < TELLING_SIZE / 2;
}

/* It starts from the keys that did for the size before. */
static result try_size(trial *t, size_t size)
{
    const pb_prober *s = &t->prober;
    const double before = s->spent;
    const size_t draws = t->draw == 0 ? 3 * DRAWS : DRAWS;
    size_t refused = 0, undecided = 0;
    for (size_t tried = 0; tried < draws && undecided < UNDECIDED_DRAWS; tried++, t->draw++) {
        if (s->spent > (is_spared(t, size) ? SMALLER : IN_ALL) * t->terms.work ||
            s->spent - before > s->budget.limit * (undecided ? 1 : SMALLER))
            return undecided ? UNDECIDED : TOO_LARGE;
        draw_case(t, size);
        if (evaluate(t, t->draw >= 2)) {
            keep(t, size);
            if (pb_is_alarming(&s->outcome) || pb_is_decided(&s->outcome))
                return pb_is_alarming(&s->outcome) ? ALARMING : DECIDED;
            t->turned ^= ++undecided % 2 == 0 && size >= TELLING_SIZE;
            t->recipe.plain = t->recipe.plain && (undecided < 2 || size < TELLING_SIZE);
        } else if (s->outcome.too_large && ++refused == REFUSALS) {
            break;
        }
    }
    return undecided ? UNDECIDED : refused ? TOO_LARGE : INAPPLICABLE;
}

/* ---- the largest size that fits ---- */

/* The sizes are the rows, halved so many times. */
typedef struct {
    size_t halvings;
    double work; /* 0 if it is not known */
} rung;

/* Work that grows linearly may have a large fixed part. */
static double foreseen(rung earlier, rung last, size_t halvings, double power)
{
    const double times = exp2((double)last.halvings - (double)halvings),
                 share = 1 - exp2((double)last.halvings - (double)earlier.halvings);
    return power > LINEAR || earlier.work == 0
               ? last.work * pow(times, power)
               : last.work + fmax(last.work - earlier.work, 0) / share * (times - 1);
}

/* At full size, at best. A risk of a few rows sums their pairs, and one of many sorts them; and
 * half of a small case's work may be fixed. */
static double hoped(const trial *t, rung earlier, rung last, double power)
{
    size_t halvings = last.halvings;
    while (halvings > 0 && t->terms.rows >> halvings < TELLING_SIZE / 4)
        halvings--;
    return t->terms.rows >> last.halvings >= TELLING_SIZE
               ? foreseen(earlier, last, 0, power)
               : foreseen(earlier, last, halvings, power) * exp2((double)halvings) / 2;
}

/* It is last.halvings if no larger case would fit. */
static size_t next_halvings(const trial *t, rung earlier, rung last)
{
    const bool known = earlier.work > 0 && last.work > 0;
    const double power =
        known ? log2(last.work / earlier.work) / (double)(earlier.halvings - last.halvings) : 1;
    const bool leaps = known && power <= LINEAR && t->terms.rows >> last.halvings >= TELLING_SIZE;
    const bool hopeful = leaps || hoped(t, earlier, last, power) <= t->terms.work;
    const double allowed = t->terms.work * (hopeful ? 1 : t->terms.sparing ? SPARING : SMALLER);
    size_t halvings = leaps || last.halvings < 2 ? 0 : last.halvings - 2;
    while (halvings < last.halvings && foreseen(earlier, last, halvings, power) > allowed)
        halvings++;
    return halvings;
}

/* After a leap that is refused, the size half way is tried. */
static result climb(trial *t)
{
    rung earlier = {0}, last = {0};
    size_t halvings = 0, lowest = 0;
    while (t->terms.rows >> (halvings + 1) >= LEAST_SIZE)
        halvings++;
    last.halvings = halvings + 1;
    for (bool first = true; halvings < last.halvings; first = false) {
        t->prober.budget.work =
            halvings == 0 ? fmin(SAMPLING * t->terms.work, PB_MOST_RECORDED_WORK) : 0;
        t->prober.budget.limit = t->terms.work * ((first && halvings > 0 && !t->all_rows) ||
                                                          is_spared(t, t->terms.rows >> halvings)
                                                      ? SMALLER
                                                      : 1);
        const result came = try_size(t, t->terms.rows >> halvings);
        if (came == ALARMING || (halvings == 0 && came != TOO_LARGE) ||
            (came == INAPPLICABLE && last.work > 0))
            return came;
        if (came == TOO_LARGE) {
            lowest = (halvings + last.halvings + 1) / 2;
        } else {
            earlier = last;
            last = (rung){halvings, came == INAPPLICABLE ? 0 : t->work};
        }
        halvings = next_halvings(t, earlier, last);
        halvings = halvings > lowest ? halvings : lowest;
    }
    return TOO_LARGE;
}

void pb_try_whole(pb_attempt *attempt, const pb_question *q, pb_recipe recipe, pb_whole_terms terms)
{
    pb_budget budget = attempt->budget;
    budget.level /= MOST_CASES * PB_LOOKS;
    budget.bytes = MOST_BYTES;
    budget.patience = fmin(4 * terms.work, PB_PATIENCE);
    budget.fewest = q->claim->kind == PB_POINTWISE ? RUNS_FOR_PATHS : RUNS_FOR_MEANS;
    trial t = {attempt, recipe, terms, {q, free_scales(q->claim->measure), budget}};
    const result came = climb(&t);
    attempt->reach.too_large = came == TOO_LARGE;
    if ((came == TOO_LARGE || came == INAPPLICABLE) && !terms.sparing &&
        has_steps_to_lose(q->claim->measure)) {
        t.all_rows = true;
        t.draw = 0;
        climb(&t);
    }
    if (attempt->outcome.verdict == PB_INAPPLICABLE)
        attempt->outcome = t.prober.outcome;
    attempt->unbiased = true;
    attempt->budget.level = budget.level * PB_LOOKS;
    attempt->budget.limit = 0;
    pb_case_clear(&t.pattern.small);
    pb_case_clear(&t.prober.c);
}
