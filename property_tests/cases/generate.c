#include "property_tests/cases/generate.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/language/run/measure.h"
#include "theorems/losses.h"
#include "theorems/quantities/kappa.h"

/* Points on a lattice, with powers of two for the numbers, give ties, duplicates and exact kinks.
 */
typedef enum {
    GAUSSIAN,
    SPHERE,
    LATTICE,
    TERNARY, /* -1, 0 and 1, mostly in one dimension, as most extremal cases are */
    STYLES
} style;

typedef struct {
    pb_case *c;
    const pb_recipe *recipe;
    pb_source *source;
    style style;
    double kappa;
} generator;

double pb_draw_between(pb_source *source, double from, double to)
{
    const double u = pb_uniform(source);
    return from > 0 ? from * pow(to / from, u) : from + (to - from) * u;
}

static size_t draw_size(const generator *g, const pb_field *field)
{
    const size_t legal = field->type == PB_COUNT || field->least > 0 ? field->least : 1;
    const size_t least =
        field->type == PB_POINTS && (double)legal < field->from ? (size_t)field->from : legal;
    const size_t most = field->most > least ? field->most : least;
    if (!g->recipe->large || field->large <= most)
        return least + pb_pick(g->source, most - least + 1);
    return (size_t)pb_draw_between(g->source, (double)most, (double)field->large + 1);
}

static void draw_word(const generator *g, const pb_field *field)
{
    const char *word = field->type == PB_TASK   ? g->recipe->task
                       : field->type == PB_LOSS ? g->recipe->loss
                                                : NULL;
    size_t count = 1;
    while (pb_field_word(field, count))
        count++;
    pb_case_set_word(g->c, field->name,
                     word ? word : pb_field_word(field, pb_pick(g->source, count)));
}

/* ---- points ---- */

static void draw_synthetic_pool(const generator *g, pb_case *pool, const pb_task *task, size_t rows)
{
    const size_t d = g->style == TERNARY ? 1 + (size_t)pb_coin(g->source, 0.2)
                                         : 1 + pb_pick(g->source, g->recipe->large ? 8 : 3);
    const double scale =
        g->style >= LATTICE || pb_coin(g->source, 0.5) ? 1 : pb_draw_between(g->source, 0.02, 10);
    const pb_entry *points = pb_case_shape(pool, "pool", rows, d + 2);
    for (size_t i = 0; points && i < rows; i++) {
        double *x = pb_entry_row(points, i), y = pb_sign(g->source);
        if (task && !task->binary)
            y = (double)pb_pick(g->source, 3) - 1;
        if (i < 2 && pb_coin(g->source, 0.9))
            y = i == 0 ? 1 : -1; /* so that most cases have a pair with a gradient */
        for (size_t k = 0; k < d; k++)
            x[k] = g->style == TERNARY   ? (double)pb_pick(g->source, 3) - 1
                   : g->style == LATTICE ? ((double)pb_pick(g->source, 5) - 2) / 2
                                         : pb_normal(g->source) + (k == 0 ? y / 2 : 0);
        if (g->style == SPHERE)
            pb_normalize(x, d);
        pb_scale(x, scale, d);
        *pb_entry_label(points, i) = y;
    }
}

/* From the first few rows, which in a sorted file may make no pair. It only sets the scale of steps
 * and radii. */
static double rough_kappa(const pb_entry *pool, const pb_task *task)
{
    const pb_lender *lender = task == &pb_pointwise_task ? NULL : pb_entry_lender(pool);
    pb_point z[16];
    const pb_sample S = {z, pool->rows < PB_LENGTH(z) ? pool->rows : PB_LENGTH(z),
                         pb_entry_features(pool)};
    for (size_t i = 0; i < S.n; i++)
        z[i] = pb_entry_point(pool, i);
    task = task ? task : pb_task_named("ranking");
    const double kappa = lender ? pb_kappa_bound(lender, task) : pb_kappa(task, &S, &S);
    return kappa > 1e-25 && kappa < 1e25 ? kappa : 1;
}

static void draw_probabilities(const generator *g, const pb_entry *atoms)
{
    const bool equal = g->recipe->table || atoms->rows > 8 || pb_coin(g->source, 0.3);
    double total = 0;
    for (size_t i = 0; i < atoms->rows; i++)
        total += *pb_entry_prob(atoms, i) = equal ? 1 : pb_draw_between(g->source, 0.05, 1);
    for (size_t i = 0; i < atoms->rows; i++)
        *pb_entry_prob(atoms, i) /= total;
}

static void take_points(const generator *g, const pb_field *field, const double *from, size_t rows,
                        size_t columns)
{
    const pb_entry *original =
        field->type == PB_NEIGHBOUR ? pb_case_find(g->c, field[-1].name) : NULL;
    const pb_entry *points =
        pb_case_shape(g->c, field->name, original ? original->rows : rows, columns);
    if (!points)
        return;
    if (original)
        pb_copy(points->value, original->value, original->rows * columns);
    pb_copy(pb_entry_row(points, original ? pb_pick(g->source, original->rows) : 0), from,
            rows * columns);
    if (field->type == PB_POPULATION)
        draw_probabilities(g, points);
}

/* All point sets are cut from one pool, so that they share their features. */
static void draw_points(generator *g)
{
    const pb_field *fields = g->recipe->fields;
    const pb_table *table = g->recipe->table;
    const pb_task *task = pb_case_model(g->c, fields).task;
    size_t limit = table ? pb_table_row_limit(table, task, g->recipe->work) : SIZE_MAX;
    if (table && g->recipe->most_rows > 0 && g->recipe->most_rows < limit)
        limit = g->recipe->most_rows;
    size_t rows[PB_MAX_FIELDS] = {0}, total = 0;
    for (size_t k = 0; fields[k].name; k++)
        if (pb_is_points(&fields[k])) {
            rows[k] = draw_size(g, &fields[k]);
            rows[k] = rows[k] > limit && limit >= fields[k].least ? limit : rows[k];
            total += rows[k];
        }
    if (total == 0)
        return;
    pb_case pool = {0};
    if (table)
        pb_table_draw(&pool, table, task, total, g->source);
    else
        draw_synthetic_pool(g, &pool, task, total);
    g->c->failed = g->c->failed || pool.failed;
    for (size_t k = 0, used = 0; !pool.failed && fields[k].name; used += rows[k++])
        if (rows[k] > 0)
            take_points(g, &fields[k], pb_entry_row(pool.entry, used), rows[k],
                        pool.entry->columns);
    g->kappa = pool.failed ? 1 : rough_kappa(pool.entry, task);
    pb_case_clear(&pool);
}

/* ---- numbers ---- */

static double draw_number(const generator *g, const pb_field *field)
{
    if (g->recipe->plain && field->kappa_power != 0)
        return fmin(fmax(1, field->from), field->to) * pow(g->kappa, field->kappa_power);
    if (field->type == PB_REAL && field->domain == PB_NONNEGATIVE && field->kappa_power == 0 &&
        pb_coin(g->source, 0.05))
        return 0;
    const double x =
        pb_draw_between(g->source, field->from, field->to) * pow(g->kappa, field->kappa_power);
    return g->style >= LATTICE && field->kappa_power != 0 && x > 0 ? exp2(floor(log2(x))) : x;
}

/* Constant, falling as 1/sqrt(t), or in no order. */
static void draw_steps(const generator *g, const pb_field *field)
{
    const size_t shape = g->recipe->plain ? 0 : pb_pick(g->source, 4);
    const double eta = draw_number(g, field);
    const pb_entry *steps =
        pb_case_shape(g->c, field->name, shape < 2 ? 1 : pb_case_steps(g->c), 1);
    for (size_t j = 0; steps && j < steps->rows; j++)
        steps->value[j] =
            eta * (shape == 3 ? pb_draw_between(g->source, 0.1, 1) : 1 / sqrt((double)j + 1));
}

static void draw_vector(const generator *g, const pb_field *field)
{
    const bool weights = field->type == PB_WEIGHTS;
    size_t length = weights ? pb_case_dimension(g->c, g->recipe->fields) : draw_size(g, field);
    if (length == 0) /* there are no points to say */
        length = 1 + pb_pick(g->source, g->recipe->large ? 16 : 3);
    const pb_entry *vector = pb_case_shape(g->c, field->name, length, 1);
    for (size_t k = 0; vector && k < vector->rows; k++)
        vector->value[k] = weights ? pb_normal(g->source) : draw_number(g, field);
    if (vector && weights) {
        pb_normalize(vector->value, vector->rows);
        pb_scale(vector->value, draw_number(g, field), vector->rows);
    }
}

static void draw_numbers(const generator *g, const pb_field *field)
{
    if (field->type == PB_REAL)
        pb_case_set(g->c, field->name, draw_number(g, field));
    else if (field->type == PB_STEPS)
        draw_steps(g, field);
    else if (field->type == PB_VECTOR || field->type == PB_WEIGHTS)
        draw_vector(g, field);
}

static double kappa_of_last_set(const pb_case *c, const pb_field *fields)
{
    const pb_entry *last = NULL;
    for (const pb_field *set = fields; set->name; set++) {
        const pb_entry *points = pb_is_points(set) ? pb_case_find(c, set->name) : NULL;
        last = points && (set->type > PB_POINT || pb_entry_lender(points)) ? points : last;
    }
    return last ? rough_kappa(last, pb_case_model(c, fields).task) : 1;
}

void pb_draw_field(pb_case *c, const pb_recipe *recipe, const pb_field *field, pb_source *source)
{
    const generator g = {c, recipe, source, (style)pb_pick(source, STYLES),
                         kappa_of_last_set(c, recipe->fields)};
    draw_numbers(&g, field);
}

void pb_generate(pb_case *c, const pb_recipe *recipe, pb_source *source)
{
    generator g = {c, recipe, source, (style)pb_pick(source, STYLES), 1};
    pb_case_clear(c);
    for (const pb_field *field = recipe->fields; field->name; field++)
        if (pb_is_word(field))
            draw_word(&g, field);
        else if (field->type == PB_COUNT)
            pb_case_set(c, field->name, (double)draw_size(&g, field));
    if (recipe->loan) {
        pb_lend_rows(c, recipe->fields, recipe->table, recipe->loan);
        g.kappa = kappa_of_last_set(c, recipe->fields);
    } else {
        draw_points(&g);
    }
    for (const pb_field *field = recipe->fields; field->name && !c->failed; field++)
        if (!field->optional || (!recipe->plain && pb_coin(source, 0.4)))
            draw_numbers(&g, field);
}

pb_status pb_instance_case(pb_case *c, const pb_instance *instance, const pb_field *fields,
                           pb_error *error)
{
    pb_case_clear(c);
    if (instance->task)
        pb_case_set_word(c, "task", instance->task);
    if (instance->loss)
        pb_case_set_word(c, "loss", instance->loss);
    for (const pb_setting *s = instance->with;
         s < instance->with + PB_LENGTH(instance->with) && s->name; s++)
        pb_case_set(c, s->name, s->value);
    pb_build_instance(c, instance);
    for (size_t k = c->count; k-- > 0;)
        if (!pb_field_named(fields, c->entry[k].name))
            pb_case_remove(c, c->entry[k].name);
    const pb_status status = pb_case_check(c, fields, error);
    return status == PB_OK ? PB_OK : pb_fail_within(error, status, instance->name);
}
