/* One pass over the rows, for a claim about single examples. A case has only the columns that its
 * rows use, so it costs their entries however wide the file is. */
#include <math.h>

#include "core/data/prepare.h"
#include "core/numeric/vector.h"
#include "property_tests/cases/edit.h"
#include "property_tests/run/probe.h"
#include "property_tests/run/whole.h"
#include "property_tests/run/witness.h"

#define COST_OF_AN_ENTRY 80 /* to copy it into a case */

enum {
    TRIES = 160, /* of one row */
    KEPT = 64,   /* rows, at most, on the same keys */
    HOPELESS = 8 /* rows at the start that are not decided */
};

typedef struct {
    pb_attempt *worst;
    pb_recipe recipe;
    pb_prober prober;
    pb_case keys;               /* a whole drawn case, whose points give way to each row's */
    double lean[PB_MAX_FIELDS]; /* of each field of weights */
    size_t uses;                /* of these keys */
    pb_pattern pattern;
} pass;

static void draw_keys(pass *p)
{
    pb_generate(&p->keys, &p->recipe, &p->prober.source);
    for (size_t k = 0; k < PB_MAX_FIELDS; k++)
        p->lean[k] = pb_normal(&p->prober.source);
    p->uses = 0;
}

/* In many dimensions a drawn w is nearly orthogonal to every row, and all margins would be 0. So it
 * leans towards x - x', or x. */
static void lean_weights(const pass *p, const pb_case *c, const pb_entry *pool)
{
    const size_t d = pb_entry_features(pool);
    double *x = pb_entry_row(pool, 0);
    if (pool->rows > 1)
        pb_axpy(x, -1, pb_entry_row(pool, 1), d);
    pb_normalize(x, d);
    for (size_t k = 0; p->recipe.fields[k].name; k++) {
        const pb_entry *w = pb_case_find(c, p->recipe.fields[k].name);
        if (w && p->recipe.fields[k].type == PB_WEIGHTS && w->rows == d)
            pb_axpy(w->value, p->lean[k] * pb_norm(w->value, d), x, d);
    }
}

/* The classes take turns, with the positive one first, as an active pair has them. */
static void put_row(pass *p, size_t row)
{
    const pb_field *fields = p->recipe.fields;
    const pb_table *table = p->recipe.table;
    pb_case *c = &p->pattern.small, pool = {0};
    size_t chosen[PB_MAX_FIELDS], count = 0;
    for (const pb_field *field = fields; field->name; field++)
        if (field->type == PB_POINT) {
            chosen[count] = pb_table_pick(table, count % 2 == 0, &p->prober.source);
            count++;
        }
    chosen[count > 1 && !pb_table_is_positive(table, row)] = row;
    pb_case_copy(c, &p->keys);
    pb_table_copy(&pool, table, pb_case_model(c, fields).task, chosen, count, &p->prober.source);
    c->failed = c->failed || pool.failed;
    count = 0;
    for (const pb_field *field = fields; field->name && !c->failed; field++)
        if (field->type == PB_POINT) {
            const pb_entry *z = pb_case_shape(c, field->name, 1, pool.entry->columns);
            pb_copy(z ? z->value : NULL, pb_entry_row(pool.entry, count++), z ? z->columns : 0);
        }
    if (!c->failed) {
        pb_refit(c, fields);
        lean_weights(p, c, pool.entry);
    }
    p->prober.spent += COST_OF_AN_ENTRY * table->width * (double)count;
    pb_case_clear(&pool);
}

static double ratio_of(const pb_outcome *outcome)
{
    const double ratio = outcome->line[pb_tightest_line(outcome)].ratio;
    return !pb_is_decided(outcome) ? -2 : isnan(ratio) ? -1 : ratio;
}

static void keep_if_worse(pass *p)
{
    const pb_prober *s = &p->prober;
    if (!pb_is_alarming(&s->outcome) && p->worst->c.count > 0 &&
        ratio_of(&s->outcome) <= ratio_of(&p->worst->outcome))
        return;
    pb_case_copy(&p->worst->c, &s->c);
    p->worst->outcome = s->outcome;
    p->worst->budget = s->budget;
    p->worst->budget.level *= PB_LOOKS;
    pb_recheck_if_slight(p->worst, s->q);
}

/* Whether a case on the row was decided. */
static bool try_row(pass *p, size_t row)
{
    pb_prober *s = &p->prober;
    for (size_t tries = 0; tries < TRIES && !pb_is_alarming(&p->worst->outcome); tries++) {
        if (tries > 0 || p->uses >= KEPT)
            draw_keys(p);
        put_row(p, row);
        pb_bring_into_ranges(&p->pattern, &s->scales, &s->q->ranges, &s->source);
        s->budget.look = 0;
        s->budget.key = pb_subkey(s->budget.key, "", 0);
        if (!pb_probe(s, &p->pattern) &&
            !(tries >= 2 && pb_meet_hypotheses(s, &p->pattern, true) && pb_probe(s, &p->pattern)))
            continue;
        p->uses++;
        pb_pursue(s);
        pb_cover(&p->worst->others, s->q, &s->c, &s->outcome);
        keep_if_worse(p);
        if (pb_is_decided(&s->outcome))
            return true;
    }
    return false;
}

/* Rows that are this far apart visit them all, and a part of the visit is spread over the file. */
static size_t stride_for(size_t n)
{
    for (size_t stride = (size_t)(0.618 * (double)n);; stride++) {
        size_t a = stride, b = n;
        while (b > 0) {
            const size_t rest = a % b;
            a = b, b = rest;
        }
        if (a == 1)
            return stride;
    }
}

void pb_try_each_row(pb_attempt *attempt, const pb_question *q, pb_recipe recipe,
                     pb_whole_terms terms)
{
    const size_t n = recipe.table->data.n, stride = stride_for(n);
    pb_budget budget = attempt->budget;
    pb_reach *reach = &attempt->reach;
    budget.level /= (double)terms.rows * TRIES * PB_LOOKS;
    budget.work = fmin(budget.work, terms.work / (double)terms.rows / 4);
    budget.patience = fmin(terms.work, PB_PATIENCE);
    pass p = {attempt,
              recipe,
              {q, pb_scales_of(recipe.fields), budget, pb_source_sampling(budget.key, 0)},
              .uses = KEPT};
    for (size_t row = 0;
         reach->size < terms.rows && !reach->too_large && !pb_is_alarming(&attempt->outcome) &&
         (reach->rows > 0 || reach->size < HOPELESS);
         row = (row + stride) % n) {
        reach->rows += try_row(&p, row);
        reach->pass = reach->rows;
        reach->too_large = ++reach->size < terms.rows && p.prober.spent > terms.work;
    }
    if (attempt->c.count == 0)
        attempt->outcome = p.prober.outcome;
    pb_case_clear(&p.keys);
    pb_case_clear(&p.pattern.small);
    pb_case_clear(&p.prober.c);
}
