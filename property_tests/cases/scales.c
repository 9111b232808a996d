#include "property_tests/cases/scales.h"

#include <math.h>
#include <string.h>

#include "property_tests/cases/mutate.h"

enum {
    FEW_FEATURES = 8 /* up to which a range is met by new features, and not by a lift */
};

static void add_scale(pb_scales *scales, pb_scale_kind kind, size_t field)
{
    scales->scale[scales->count].kind = kind;
    scales->scale[scales->count++].field = field;
}

pb_scales pb_scales_of(const pb_field *fields)
{
    pb_scales scales = {.fields = fields};
    bool points = false, weights = false;
    for (size_t k = 0; fields[k].name; k++) {
        const pb_field *field = &fields[k];
        points = points || pb_is_points(field);
        weights = weights || field->type == PB_WEIGHTS;
        if (field->type == PB_COUNT)
            add_scale(&scales, PB_SCALE_OF_COUNT, k);
        else if (field->type == PB_POPULATION)
            add_scale(&scales, PB_SCALE_OF_RAREST, k);
        else if (!pb_is_word(field) && !pb_is_points(field))
            add_scale(&scales, PB_SCALE_OF_NUMBERS, k);
        if (field->type == PB_POINTS ||
            (field->type == PB_VECTOR && (field->most > field->least || field->large)))
            add_scale(&scales, PB_SCALE_OF_ROWS, k);
    }
    if (points || weights)
        add_scale(&scales, PB_SCALE_OF_FEATURES, 0);
    if (points)
        add_scale(&scales, PB_SCALE_OF_POINTS, 0);
    return scales;
}

static const pb_field *field_of(const pb_scales *scales, size_t k)
{
    return &scales->fields[scales->scale[k].field];
}

bool pb_is_size(const pb_scales *scales, size_t k)
{
    return scales->scale[k].kind <= PB_SCALE_OF_FEATURES;
}

double pb_size_along(const pb_pattern *p, const pb_scales *scales, size_t k)
{
    if (scales->scale[k].kind == PB_SCALE_OF_COUNT)
        return pb_case_number(&p->small, field_of(scales, k)->name);
    if (scales->scale[k].kind == PB_SCALE_OF_ROWS)
        return (double)pb_pattern_rows(p, scales->fields, scales->scale[k].field);
    return (double)(pb_case_model(&p->small, scales->fields).d * pb_pattern_blocks(p));
}

/* ---- one scale ---- */

/* A list of steps that was drawn for a short run gives way to its first. */
static void rescale_count(pb_pattern *p, const pb_field *fields, const pb_field *field,
                          double amount)
{
    const double x = pb_case_number(&p->small, field->name);
    const size_t steps = pb_case_steps(&p->small);
    double moved = round(fmax(x, 0.5) * exp(amount));
    if (moved == x && fabs(amount) > 0.1)
        moved += copysign(1, amount);
    pb_case_set(&p->small, field->name, fmin(fmax(moved, (double)field->least), PB_MAX_COUNT));
    for (const pb_field *list = fields; list->name && pb_case_steps(&p->small) != steps; list++)
        if (list->type == PB_STEPS && pb_case_find(&p->small, list->name))
            pb_case_shape(&p->small, list->name, 1, 1);
}

static void rescale_entry(const pb_entry *entry, const pb_field *field, double amount)
{
    const size_t width = pb_is_points(field) ? pb_entry_features(entry) : 1;
    for (size_t i = 0; i < entry->rows; i++)
        for (double *x = pb_entry_row(entry, i); x < pb_entry_row(entry, i) + width; x++)
            *x = pb_scaled(*x, pb_is_points(field) ? PB_ANY : field->domain, amount);
}

static void rescale_rarest(const pb_entry *atoms, double amount)
{
    size_t rarest = 0;
    for (size_t i = 1; i < atoms->rows; i++)
        rarest = *pb_entry_prob(atoms, i) < *pb_entry_prob(atoms, rarest) ? i : rarest;
    *pb_entry_prob(atoms, rarest) = pb_scaled(*pb_entry_prob(atoms, rarest), PB_POSITIVE, amount);
}

/* A lift in which the copies of a row differ needs a copy for each block. */
static void rescale_features(pb_pattern *p, const pb_field *fields, double amount)
{
    p->log_blocks = fmax(p->log_blocks + amount, 0);
    for (size_t k = 0; fields[k].name; k++)
        if (fields[k].type == PB_POINTS &&
            (p->lift == PB_LIFT_ORTHOGONAL || p->lift == PB_LIFT_SIGNS))
            p->log_rows[k] = fmax(p->log_rows[k], log((double)pb_pattern_blocks(p)));
}

void pb_rescale(pb_pattern *p, const pb_scales *scales, size_t k, double amount)
{
    const pb_field *fields = scales->fields, *field = field_of(scales, k);
    const pb_entry *entry = pb_case_find(&p->small, field->name);
    const pb_scale_kind kind = scales->scale[k].kind;
    if (kind == PB_SCALE_OF_FEATURES)
        rescale_features(p, fields, amount);
    else if (kind == PB_SCALE_OF_ROWS)
        p->log_rows[field - fields] = fmax(p->log_rows[field - fields] + amount, 0);
    else if (kind == PB_SCALE_OF_COUNT && entry)
        rescale_count(p, fields, field, amount);
    else if (kind == PB_SCALE_OF_NUMBERS && entry)
        rescale_entry(entry, field, amount);
    else if (kind == PB_SCALE_OF_RAREST && entry)
        rescale_rarest(entry, amount);
    for (field = fields; kind == PB_SCALE_OF_POINTS && field->name; field++)
        if (pb_is_points(field) && pb_case_find(&p->small, field->name))
            rescale_entry(pb_case_find(&p->small, field->name), field, amount);
    pb_refit(&p->small, fields);
}

/* ---- strides ---- */

void pb_take_stride(pb_pattern *p, const pb_scales *scales, const pb_stride *stride, double times)
{
    for (size_t k = 0; k < scales->count; k++)
        if (stride->amount[k] != 0)
            pb_rescale(p, scales, k, times * stride->amount[k]);
}

static double draw_power(pb_source *source)
{
    static const double powers[] = {1, 1, 0.5, 0.5, 2};
    return pb_sign(source) * powers[pb_pick(source, PB_LENGTH(powers))];
}

pb_stride pb_draw_stride(const pb_scales *scales, pb_source *source)
{
    pb_stride stride = {0};
    const double length = pb_draw_between(source, 0.03, 2.5);
    for (size_t moved = 1 + pb_pick(source, 5) / 2; moved > 0 && scales->count > 0; moved--)
        stride.amount[pb_pick(source, scales->count)] = length * draw_power(source);
    return stride;
}

static bool is_failure_probability(const pb_scales *scales, size_t k)
{
    return scales->scale[k].kind == PB_SCALE_OF_NUMBERS &&
           field_of(scales, k)->domain == PB_PROBABILITY;
}

pb_stride pb_draw_growth(const pb_scales *scales, pb_source *source)
{
    static const double weight[] = {6, 5, 3, 1, 0.5, 0.5};
    pb_stride growth = {0};
    double odds[PB_MAX_SCALES], total = 0;
    for (size_t k = 0; k < scales->count; k++)
        total += odds[k] = is_failure_probability(scales, k) ? 5 : weight[scales->scale[k].kind];
    for (size_t k = 0; k < scales->count; k++)
        odds[k] /= total;
    for (bool more = scales->count > 0; more; more = pb_coin(source, 0.35)) {
        const size_t k = pb_pick_weighted(source, odds, scales->count);
        growth.amount[k] = pb_is_size(scales, k)               ? 1
                           : is_failure_probability(scales, k) ? -3
                                                               : pb_sign(source);
    }
    return growth;
}

pb_stride pb_draw_followers(const pb_stride *growth, const pb_scales *scales, pb_source *source)
{
    static const double shorter[] = {-1, -1, -0.5, -0.5, -0.75, -0.25};
    pb_stride stride = *growth;
    for (size_t k = 0; k < scales->count; k++) {
        const bool step =
            scales->scale[k].kind == PB_SCALE_OF_NUMBERS && field_of(scales, k)->kappa_power == -2;
        if (stride.amount[k] != 0)
            continue;
        if (step && pb_coin(source, 0.6))
            stride.amount[k] = shorter[pb_pick(source, PB_LENGTH(shorter))];
        else if (pb_coin(source, 0.15))
            stride.amount[k] = draw_power(source);
    }
    return stride;
}

/* ---- ranges ---- */

/* With an open end, within a factor of 16 of the other. */
static double draw_within(double lo, double hi, pb_source *source)
{
    lo = isinf(lo) ? hi - fmax(16 * fabs(hi), 1) : lo;
    hi = isinf(hi) ? lo + fmax(16 * fabs(lo), 1) : hi;
    return fmin(fmax(pb_draw_between(source, lo, hi), lo), hi);
}

static void confine_key(pb_pattern *p, const pb_field *field, pb_named_range r, pb_source *source)
{
    const pb_entry *entry = pb_case_find(&p->small, field->name);
    if (field->type == PB_COUNT)
        r = (pb_named_range){"", ceil(fmax(r.lo, (double)field->least)), floor(r.hi)};
    else if (field->domain != PB_ANY)
        r = (pb_named_range){"", r.lo > 0 ? r.lo : fmin(r.hi, 1) / 1000,
                             field->domain == PB_PROBABILITY ? fmin(r.hi, 1) : r.hi};
    if (entry && entry->rows == 1 && r.lo <= *entry->value && *entry->value <= r.hi)
        return;
    const double x = draw_within(r.lo, r.hi, source);
    pb_case_set(&p->small, field->name, field->type == PB_COUNT ? round(x) : x);
}

static void confine_rows(pb_pattern *p, const pb_field *fields, size_t k, pb_named_range r,
                         pb_source *source)
{
    const pb_entry *points = pb_case_find(&p->small, fields[k].name);
    const double rows = (double)pb_pattern_rows(p, fields, k);
    if (!points || (r.lo <= rows && rows <= r.hi) || r.hi < 1)
        return;
    const double wanted = round(draw_within(ceil(fmax(r.lo, 1)), floor(r.hi), source));
    if (wanted < (double)points->rows)
        pb_remove_rows(&p->small, &fields[k], (size_t)wanted, points->rows - (size_t)wanted);
    p->log_rows[k] = fields[k].type == PB_POINTS ? log(wanted / (double)points->rows) : 0;
}

static void confine_features(pb_pattern *p, const pb_field *fields, pb_named_range r,
                             pb_source *source)
{
    size_t d = pb_case_model(&p->small, fields).d;
    const double now = (double)(d * pb_pattern_blocks(p));
    if ((r.lo <= now && now <= r.hi) || r.hi < 1)
        return;
    const size_t wanted =
        (size_t)fmin(round(draw_within(ceil(fmax(r.lo, 1)), floor(r.hi), source)), PB_MAX_COUNT);
    for (; d < wanted && wanted <= FEW_FEATURES; d++)
        pb_add_feature(&p->small, fields, source);
    for (; wanted % d != 0; d--)
        pb_remove_feature(&p->small, fields, d - 1);
    p->log_blocks = log((double)wanted / (double)d);
}

void pb_bring_into_ranges(pb_pattern *p, const pb_scales *scales, const pb_ranges *ranges,
                          pb_source *source)
{
    const pb_field *fields = scales->fields;
    for (const pb_named_range *r = ranges->range; r < ranges->range + ranges->count; r++) {
        const pb_field *field = pb_field_named(fields, r->name);
        field = field || strcmp(r->name, "n") != 0 ? field : pb_field_of_n(fields);
        if (!field)
            confine_features(p, fields, *r, source);
        else if (pb_is_number(field))
            confine_key(p, field, *r, source);
        else
            confine_rows(p, fields, (size_t)(field - fields), *r, source);
        pb_refit(&p->small, fields);
    }
}
