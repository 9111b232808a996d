#include "property_tests/cases/mutate.h"

#include <math.h>

#define FAR 1e7
#define RAREST 1e-22 /* a walk leaves out the tails of a binomial count, below 1e-30 */

enum {
    SPARE_ROWS = 2, /* that a small case may have beyond its field's `most` */
    MOST_FEATURES = 6
};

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

double pb_scaled(double x, pb_domain domain, double amount)
{
    if (domain == PB_PROBABILITY) {
        const double odds = fmin(fmax(x / (1 - x) * exp(amount), fmin(RAREST, x)), FAR);
        return odds / (1 + odds);
    }
    const double size = fabs(x);
    return copysign(fmin(fmax(size * exp(amount), fmin(1 / FAR, size)), fmax(FAR, size)), x);
}

void pb_nudge(const pb_knob *knob, double amount, double scale)
{
    const double x = *knob->at, far = fmax(FAR, fabs(x));
    if (pb_knob_is_positive(knob))
        pb_turn(knob, pb_scaled(x, knob->role == PB_KNOB_PROB ? PB_POSITIVE : knob->field->domain,
                                amount));
    else if (knob->role != PB_KNOB_LABEL)
        pb_turn(knob, fmin(fmax(x + amount * scale, -far), far));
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
    const bool grow = pb_coin(m->source, 0.5);
    if (grow ? !count && size >= field->most + SPARE_ROWS : size <= field->least || size == 1)
        return;
    if (count)
        pb_case_set(m->c, field->name, (double)(grow ? size + 1 : size - 1));
    else if (grow)
        pb_repeat_row(m->c, field, pb_pick(m->source, size));
    else
        pb_remove_rows(m->c, field, pb_pick(m->source, size), 1);
}

void pb_add_feature(pb_case *c, const pb_field *fields, pb_source *source)
{
    pb_pattern wider = {.log_blocks = M_LN2, .lift = PB_LIFT_PAD};
    const size_t d = pb_case_model(c, fields).d;
    pb_knob knob[PB_MAX_KNOBS];
    pb_case_swap(c, &wider.small);
    pb_expand(c, &wider, fields);
    pb_case_clear(&wider.small);
    for (size_t k = 2 * d - 1; k > d && !c->failed; k--)
        pb_remove_feature(c, fields, k);
    const size_t knobs = c->failed ? 0 : pb_find_knobs(knob, c, fields);
    for (size_t k = 1; k < knobs; k++)
        if (knob[k].role == PB_KNOB_LABEL && pb_coin(source, 0.5))
            pb_nudge(&knob[k - 1], pb_sign(source), pb_knob_scale(knob, knobs, &knob[k - 1]));
}

static void change_features(mutation *m)
{
    const size_t d = pb_case_model(m->c, m->recipe->fields).d;
    if (d > 1 && pb_coin(m->source, 0.6))
        pb_remove_feature(m->c, m->recipe->fields, pb_pick(m->source, d));
    else if (d > 0 && d < MOST_FEATURES)
        pb_add_feature(m->c, m->recipe->fields, m->source);
}

static void change_shape(mutation *m)
{
    const pb_field *fields = m->recipe->fields;
    size_t count = 0;
    while (fields[count].name)
        count++;
    const pb_field *field = &fields[pb_pick(m->source, count + 1)];
    const pb_entry *entry = field->name ? pb_case_find(m->c, field->name) : NULL;
    if (!field->name)
        change_features(m);
    else if (pb_is_word(field))
        change_word(m, field);
    else if (entry && field->optional && (field->most == 0 || pb_coin(m->source, 0.5)))
        pb_case_remove(m->c, field->name);
    else if (entry && field->most > 0)
        change_size(m, field, entry);
    else if (!pb_is_points(field) && field->type != PB_COUNT)
        pb_draw_field(m->c, m->recipe, field, m->source);
}

/* All rows are repeated, or all but one, or only one, or some. */
static void draw_single_rows(const pb_entry *points, const pb_entry *neighbour, pb_source *source)
{
    const size_t kind = pb_pick(source, 4), chosen = neighbour && kind == 1
                                                         ? pb_entry_difference(points, neighbour, 0)
                                                         : pb_pick(source, points->rows);
    for (size_t i = 0; i < points->rows; i++)
        *pb_entry_prob(points, i) = kind == 1   ? i == chosen
                                    : kind == 2 ? i != chosen
                                                : kind == 3 && pb_coin(source, 0.5);
}

void pb_draw_manner(pb_pattern *p, const pb_field *fields, pb_source *source)
{
    static const double lifts[PB_LIFTS] = {0.45, 0.3, 0.2, 0.05}, decays[] = {0, 0, 0, 0.5, 1};
    for (size_t k = 0; fields[k].name; k++) {
        const pb_entry *points = pb_case_find(&p->small, fields[k].name);
        const bool twin = fields[k + 1].name && fields[k + 1].type == PB_NEIGHBOUR;
        if (points && fields[k].type == PB_POINTS && (p->log_rows[k] == 0 || pb_coin(source, 0.3)))
            draw_single_rows(points, twin ? pb_case_find(&p->small, fields[k + 1].name) : NULL,
                             source);
    }
    if (p->log_blocks == 0 || pb_coin(source, 0.2))
        p->lift = (pb_lift)pb_pick_weighted(source, lifts, PB_LIFTS);
    if (pb_coin(source, 0.2))
        p->in_blocks = !p->in_blocks;
    if (pb_coin(source, 0.2))
        p->decay = decays[pb_pick(source, PB_LENGTH(decays))];
}

void pb_mutate(pb_pattern *p, const pb_recipe *recipe, pb_source *source)
{
    static void (*const moves[])(mutation *) = {change_shape, nudge_one, nudge_all, align};
    static const double odds[] = {0.25, 0.45, 0.12, 0.18};
    mutation m = {.c = &p->small, .recipe = recipe, .source = source};
    m.knobs = pb_find_knobs(m.knob, m.c, recipe->fields);
    moves[m.knobs ? pb_pick_weighted(source, odds, PB_LENGTH(odds)) : 0](&m);
    pb_refit(m.c, recipe->fields);
}
