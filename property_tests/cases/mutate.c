#include "property_tests/cases/mutate.h"

#include <math.h>

#define FAR 1e4 /* keeps a search out of the extremes of double precision */

typedef struct {
    pb_case *c;
    const pb_recipe *recipe;
    pb_source *source;
    pb_knob knob[PB_MAX_KNOBS];
    size_t knobs;
} mutation;

bool pb_same_kind(const pb_knob *a, const pb_knob *b)
{
    return a->role == b->role && (a->role != PB_KNOB_NUMBER || a->field == b->field);
}

double pb_knob_scale(const pb_knob *knobs, size_t count, const pb_knob *knob)
{
    double scale = 0;
    for (size_t k = 0; k < count; k++)
        if (pb_same_kind(&knobs[k], knob))
            scale = fmax(scale, fabs(*knobs[k].at));
    return scale > 0 ? scale : 1;
}

void pb_nudge(const pb_knob *knob, double amount, double scale)
{
    const pb_field *field = knob->field;
    const bool positive = pb_knob_is_positive(knob);
    const bool ranged =
        knob->role == PB_KNOB_NUMBER && field->kappa_power == 0 && field->type != PB_WEIGHTS;
    const double x = *knob->at,
                 low = ranged     ? field->from
                       : positive ? 1 / (FAR * FAR)
                                  : -FAR,
                 high = ranged ? field->to : FAR;
    const double moved = positive ? x * exp(amount) : x + amount * scale;
    if (knob->role != PB_KNOB_LABEL)
        pb_turn(knob, fmin(fmax(moved, fmin(low, x)), fmax(high, x)));
}

static const pb_knob *any_knob(const mutation *m)
{
    return &m->knob[pb_pick(m->source, m->knobs)];
}

static void nudge_one(mutation *m)
{
    const pb_knob *knob = any_knob(m);
    const double amount = pb_normal(m->source) * pb_draw_between(m->source, 0.003, 3);
    if (knob->role == PB_KNOB_LABEL)
        pb_turn(knob, pb_coin(m->source, 0.2) || *knob->at == 0 ? (double)pb_pick(m->source, 3) - 1
                                                                : -*knob->at);
    else
        pb_nudge(knob, amount, pb_knob_scale(m->knob, m->knobs, knob));
}

static void nudge_all(mutation *m)
{
    const double size = pb_draw_between(m->source, 0.002, 0.5);
    double scale = 1;
    for (const pb_knob *knob = m->knob; knob < m->knob + m->knobs; knob++) {
        if (knob == m->knob || !pb_same_kind(knob, knob - 1))
            scale = pb_knob_scale(m->knob, m->knobs, knob);
        pb_nudge(knob, size * pb_normal(m->source), scale);
    }
}

static void rescale_kind(mutation *m)
{
    const pb_knob *chosen = any_knob(m);
    const double amount = pb_normal(m->source);
    for (const pb_knob *knob = m->knob; knob < m->knob + m->knobs; knob++)
        if (pb_same_kind(knob, chosen))
            pb_nudge(knob, pb_knob_is_positive(knob) ? amount : expm1(amount), *knob->at);
}

/* Extremal cases are full of zeros and of equal or opposite numbers. */
static void align(mutation *m)
{
    const pb_knob *knob = any_knob(m), *other = any_knob(m);
    if (!pb_knob_is_positive(knob) && knob->role != PB_KNOB_LABEL)
        pb_nudge(knob,
                 (pb_same_kind(knob, other) ? pb_sign(m->source) * *other->at : 0) - *knob->at, 1);
    else if (pb_same_kind(knob, other))
        pb_turn(knob, *other->at);
}

static void change_word(mutation *m, const pb_field *field)
{
    const char *fixed = field->type == PB_TASK   ? m->recipe->task
                        : field->type == PB_LOSS ? m->recipe->loss
                                                 : NULL;
    size_t count = 1;
    while (pb_field_word(field, count))
        count++;
    if (!fixed)
        pb_case_set_word(m->c, field->name, pb_field_word(field, pb_pick(m->source, count)));
}

static void change_size(mutation *m, const pb_field *field, const pb_entry *entry)
{
    const bool count = field->type == PB_COUNT;
    const size_t size = count ? (size_t)entry->value[0] : entry->rows;
    const size_t most = count && field->large > field->most ? field->large : field->most;
    const bool grow = pb_coin(m->source, 0.5);
    if (grow ? size >= most : size <= field->least || size == 1)
        return;
    if (count)
        pb_case_set(m->c, field->name, (double)(grow ? size + 1 : size - 1));
    else if (grow)
        pb_repeat_row(m->c, field, pb_pick(m->source, size));
    else
        pb_remove_rows(m->c, field, pb_pick(m->source, size), 1);
}

static void change_shape(mutation *m)
{
    const pb_field *fields = m->recipe->fields;
    size_t count = 0;
    while (fields[count].name)
        count++;
    const pb_field *field = &fields[pb_pick(m->source, count + 1)];
    const pb_entry *entry = field->name ? pb_case_find(m->c, field->name) : NULL;
    const size_t d = pb_case_model(m->c, fields).d;
    if (!field->name && d > 1)
        pb_remove_feature(m->c, fields, pb_pick(m->source, d));
    else if (field->name && pb_is_word(field))
        change_word(m, field);
    else if (entry && field->optional)
        pb_case_remove(m->c, field->name);
    else if (entry && field->most > 0)
        change_size(m, field, entry);
}

void pb_mutate(pb_case *c, const pb_recipe *recipe, pb_source *source)
{
    static void (*const moves[])(mutation *) = {change_shape, nudge_one, nudge_all, rescale_kind,
                                                align};
    static const double odds[] = {0.15, 0.45, 0.15, 0.12, 0.13};
    mutation m = {.c = c, .recipe = recipe, .source = source};
    m.knobs = pb_find_knobs(m.knob, c, recipe->fields);
    moves[m.knobs ? pb_pick_weighted(source, odds, PB_LENGTH(odds)) : 0](&m);
    pb_refit(c, recipe->fields);
}
