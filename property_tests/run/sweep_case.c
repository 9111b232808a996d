/* The case at each point of a sweep. */
#include <math.h>
#include <string.h>

#include "property_tests/cases/edit.h"
#include "property_tests/cases/pattern.h"
#include "property_tests/run/sweep.h"

#define MOST_NUMBERS 3e7 /* in a case */
#define GLANCE 2e8       /* the work to see whether a case meets the hypotheses */

enum {
    DRAWS = 48
};

pb_scope pb_sweep_names(const pb_question *q, uint64_t *assignable)
{
    const pb_field *fields = q->claim->measure->fields;
    const pb_sizes sizes = pb_sizes_of(&(pb_case){0}, fields);
    pb_scope names = {0};
    for (const pb_field *field = fields; field->name; field++)
        if (pb_is_number(field))
            names.name[names.count++] = field->name;
    for (size_t k = 0; k < sizes.count; k++)
        if (!pb_field_named(fields, sizes.name[k]))
            names.name[names.count++] = sizes.name[k];
    *assignable = (UINT64_C(1) << names.count) - 1;
    for (size_t k = 0; k < q->scope.count && names.count < PB_MAX_SYMBOLS; k++)
        if (pb_scope_find(&names, q->scope.name[k]) == names.count &&
            !strpbrk(q->scope.name[k], "([. -"))
            names.name[names.count++] = q->scope.name[k];
    return names;
}

typedef struct {
    const pb_sweep *sweep;
    const pb_field *fields;
    pb_pattern pattern;
    size_t d; /* that is wanted; 0 for the base case's */
    pb_case *c;
} builder;

/* ---- sizes ---- */

static uint64_t key_of_rows(const pb_sweep *sweep)
{
    return pb_subkey(sweep->seed, "rows", 0);
}

static pb_status borrow_rows(builder *b, size_t n, pb_error *error)
{
    pb_loan loan = {n, b->sweep->rows, key_of_rows(b->sweep)};
    if (n < 2 || n > b->sweep->rows)
        return pb_fail(error, PB_BAD_INPUT,
                       "n is the size of a sample of the data, and must lie from 2 to its %zu rows",
                       b->sweep->rows);
    for (const pb_field *field = b->fields; field->name; field++)
        if (field->type == PB_POPULATION)
            loan.population = pb_case_find(&b->pattern.small, field->name)->rows;
    pb_lend_rows(&b->pattern.small, b->fields, b->sweep->table, &loan);
    return PB_OK;
}

/* The row that a neighbour replaces stays, and is not repeated. */
static void resize_sample(pb_pattern *p, const pb_field *fields, size_t n)
{
    const pb_field *sample = pb_field_of_n(fields);
    const pb_entry *points = pb_case_find(&p->small, sample->name);
    const size_t replaced =
        sample[1].name && sample[1].type == PB_NEIGHBOUR
            ? pb_entry_difference(points, pb_case_find(&p->small, sample[1].name), 0)
            : points->rows;
    if (replaced < points->rows)
        *pb_entry_prob(points, replaced) = 1;
    if (n < points->rows)
        pb_keep_rows(&p->small, sample, 0, n - (replaced >= n && replaced < points->rows), 1);
    p->log_rows[sample - fields] = log((double)n / (double)points->rows);
}

static pb_status resize(builder *b, const char *name, size_t size, pb_error *error)
{
    if (*name == 'n' && b->sweep->table)
        return borrow_rows(b, size, error);
    if (b->sweep->table)
        return pb_fail(error, PB_BAD_INPUT,
                       "d is the number of features of the data, and cannot be changed");
    if (*name == 'n') {
        resize_sample(&b->pattern, b->fields, size);
    } else {
        b->d = size;
        b->pattern.log_blocks =
            log(ceil((double)size / (double)pb_case_model(&b->pattern.small, b->fields).d));
    }
    return PB_OK;
}

static pb_status build(builder *b, pb_error *error)
{
    const bool owns = b->sweep->table && !pb_can_borrow(b->sweep->q->claim->measure);
    if ((owns ? pb_case_size_if_owned(&b->pattern.small)
              : pb_pattern_numbers(&b->pattern, b->fields)) > MOST_NUMBERS)
        return pb_fail(error, PB_BAD_INPUT,
                       "the case would hold more numbers than the limit of %.0f", MOST_NUMBERS);
    pb_expand(b->c, &b->pattern, b->fields);
    if (owns)
        pb_case_own(b->c);
    for (size_t d = pb_case_model(b->c, b->fields).d; b->d > 0 && d > b->d && !b->c->failed; d--)
        pb_remove_feature(b->c, b->fields, d - 1);
    return pb_case_check(b->c, b->fields, error);
}

/* ---- assignments ---- */

/* Constants such as L are the claim's own, so its measure is run as far as the hypotheses. */
static pb_status read_names(double *value, builder *b, uint64_t used, pb_error *error)
{
    const pb_scope *names = &b->sweep->names;
    const pb_status status = build(b, error);
    if (status != PB_OK)
        return status;
    const pb_sizes sizes = pb_sizes_of(b->c, b->fields);
    pb_question lenient = *b->sweep->q;
    pb_outcome outcome;
    bool run = false;
    lenient.conditions = lenient.ranges.count = 0;
    while (lenient.claim->hypotheses[lenient.conditions].name)
        lenient.condition[lenient.conditions++].formula = NULL;
    for (size_t k = 0; k < names->count; k++) {
        const size_t size = pb_size_named(&sizes, names->name[k]);
        const pb_field *key = pb_field_named(b->fields, names->name[k]);
        if (!(used >> k & 1U))
            continue;
        if (size < sizes.count || (key && pb_is_number(key))) {
            value[k] = size < sizes.count ? sizes.value[size] : pb_key_value(b->c, key->name);
            continue;
        }
        if (!run)
            pb_evaluate(&outcome, &lenient, b->c,
                        &(pb_budget){.work = 1e6, .level = 1e-3, .hypotheses_only = true});
        run = true;
        if (outcome.verdict != PB_HOLDS)
            return pb_fail(error, PB_BAD_INPUT, "%s is not known: %s", names->name[k],
                           outcome.reason);
        value[k] = outcome.line->values[pb_scope_find(&lenient.scope, names->name[k])];
        if (isnan(value[k]))
            return pb_fail(error, PB_BAD_INPUT, "%s is not known before the draws", names->name[k]);
    }
    return PB_OK;
}

/* A count or a size is rounded to the nearest whole number. */
static pb_status assign(builder *b, pb_assignment *a, double *value, pb_error *error)
{
    const size_t known = b->sweep->names.count;
    const uint64_t used =
        a->formula->uses & (known < PB_MAX_SYMBOLS ? (UINT64_C(1) << known) - 1 : UINT64_MAX);
    const pb_status status = used ? read_names(value, b, used, error) : PB_OK;
    const pb_field *key = pb_field_named(b->fields, a->name);
    if (status != PB_OK)
        return status;
    a->value = pb_formula_value(a->formula, value);
    if (a->symbol < known && (!key || key->type == PB_COUNT))
        a->value = round(a->value);
    value[a->symbol] = a->value;
    if (a->symbol >= known)
        return PB_OK;
    if (!isfinite(a->value) || (!key && !(a->value >= 1 && a->value <= PB_MAX_COUNT)))
        return pb_fail(error, PB_BAD_INPUT, "%s = %.200s is %g, and must %s", a->name, a->text,
                       a->value, key ? "be finite" : "lie from 1 to 1e8");
    if (!key)
        return resize(b, a->name, (size_t)a->value, error);
    pb_case_set(&b->pattern.small, a->name, a->value);
    if (!b->pattern.small.failed)
        pb_refit(&b->pattern.small, b->fields);
    return PB_OK;
}

pb_status pb_sweep_case(pb_case *c, pb_assignments *point, const pb_sweep *sweep, pb_error *error)
{
    builder b = {sweep, sweep->q->claim->measure->fields, {.lift = PB_LIFT_ORTHOGONAL}, .c = c};
    double value[PB_MAX_SYMBOLS] = {0};
    pb_case_copy(&b.pattern.small, &sweep->base);
    pb_status status = PB_OK;
    for (pb_assignment *a = point->of; a < point->of + point->count && status == PB_OK; a++)
        status = b.pattern.small.failed ? pb_out_of_memory(error) : assign(&b, a, value, error);
    status = status == PB_OK ? build(&b, error) : status;
    pb_case_clear(&b.pattern.small);
    return status;
}

/* ---- a drawn base ---- */

/* The surrogates are taken in turn. On a table, a sample has all the rows, and a run one pass. */
static void draw(pb_sweep *sweep, pb_recipe recipe, size_t number)
{
    const pb_measure *measure = sweep->q->claim->measure;
    const pb_field *loss = pb_field_named(recipe.fields, "loss"),
                   *task = pb_field_named(recipe.fields, "task");
    const size_t rows =
        pb_can_borrow(measure) || sweep->rows < PB_MAX_CASE_ROWS ? sweep->rows : PB_MAX_CASE_ROWS;
    const pb_loan loan = {rows, rows, key_of_rows(sweep)};
    pb_source source = pb_source_sampling(pb_subkey(sweep->seed, "base", 0), number);
    size_t losses = 0;
    while (loss && pb_field_word(loss, losses))
        losses++;
    recipe.task = recipe.task || !task ? recipe.task : pb_field_word(task, 0);
    recipe.loss = recipe.loss || losses == 0 ? recipe.loss : pb_field_word(loss, number % losses);
    recipe.loan = sweep->table ? &loan : NULL;
    recipe.plain = number < PB_PLAIN_DRAWS;
    pb_generate(&sweep->base, &recipe, &source);
    for (const pb_field *field = recipe.fields; field->name; field++)
        if (field->type == PB_STEPS && pb_case_find(&sweep->base, field->name))
            pb_case_shape(&sweep->base, field->name, 1, 1);
    if (sweep->table)
        pb_lengthen(&sweep->base, measure, rows, false);
}

/* Of the first point and the last, how many apply. */
static size_t merit_of(const pb_sweep *sweep, const pb_assignments *points)
{
    pb_case c = {0};
    pb_outcome outcome;
    pb_error error;
    size_t merit = 0;
    for (size_t end = 0; end < 2; end++) {
        pb_assignments point = points[end ? sweep->points - 1 : 0];
        if (pb_sweep_case(&c, &point, sweep, &error) != PB_OK)
            continue;
        pb_evaluate(
            &outcome, sweep->q, &c,
            &(pb_budget){.work = 1e6, .level = 1e-3, .limit = GLANCE, .hypotheses_only = true});
        merit +=
            outcome.too_large || (outcome.verdict == PB_HOLDS && !outcome.noted[PB_NO_GRADIENT]);
    }
    pb_case_clear(&c);
    return merit;
}

void pb_draw_base(pb_sweep *sweep, const pb_assignments *points, const char *task, const char *loss)
{
    const pb_recipe recipe = {sweep->q->claim->measure->fields, task, loss, sweep->table};
    size_t best = 0, most = 0;
    for (size_t number = 0; number < DRAWS && most < 2; number++) {
        draw(sweep, recipe, number);
        const size_t merit = merit_of(sweep, points);
        best = merit > most ? number : best;
        most = merit > most ? merit : most;
    }
    draw(sweep, recipe, best);
}
