#include "property_tests/cases/pattern.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/borrowed.h"

void pb_pattern_copy(pb_pattern *to, const pb_pattern *from)
{
    pb_case small = to->small;
    pb_case_copy(&small, &from->small);
    *to = *from;
    to->small = small;
}

void pb_pattern_swap(pb_pattern *a, pb_pattern *b)
{
    const pb_pattern held = *a;
    *a = *b;
    *b = held;
}

static size_t times_exp(size_t count, double logarithm)
{
    return (size_t)fmin(round((double)count * exp(logarithm)), PB_MAX_COUNT);
}

size_t pb_pattern_blocks(const pb_pattern *p)
{
    return times_exp(1, p->log_blocks);
}

size_t pb_pattern_rows(const pb_pattern *p, const pb_field *fields, size_t k)
{
    const pb_entry *entry = pb_case_find(&p->small, fields[k].name);
    const bool copies_differ = p->lift == PB_LIFT_ORTHOGONAL || p->lift == PB_LIFT_SIGNS;
    if (!entry)
        return 0;
    if (fields[k].type == PB_POPULATION)
        return entry->rows * (copies_differ ? pb_pattern_blocks(p) : 1);
    if (fields[k].type == PB_STEPS && entry->rows == 1 && p->decay != 0)
        return pb_case_steps(&p->small);
    return times_exp(entry->rows, p->log_rows[k - (fields[k].type == PB_NEIGHBOUR)]);
}

double pb_pattern_numbers(const pb_pattern *p, const pb_field *fields)
{
    const double m = (double)pb_pattern_blocks(p);
    const pb_model model = pb_case_model(&p->small, fields);
    const double d = (double)model.d * m, columns = pb_case_lender(&p->small) ? 2 : d + 2;
    double numbers = model.task ? (double)model.task->phi->dimension((size_t)d) : d;
    for (size_t k = 0; fields[k].name; k++)
        numbers += (double)pb_pattern_rows(p, fields, k) * (pb_is_points(&fields[k]) ? columns : 1);
    return numbers;
}

/* ---- points ---- */

static double sign_of_block(pb_lift lift, size_t block, size_t copy, size_t m)
{
    if (lift == PB_LIFT_SIGNS)
        return __builtin_parityl(block & copy) ? -1 : 1;
    return lift == PB_LIFT_ECHO || block == (lift == PB_LIFT_PAD ? 0 : copy % m);
}

typedef struct {
    size_t row, copy;
} origin;

static void put_point(const pb_entry *large, size_t i, const pb_entry *small, origin from,
                      const pb_pattern *p)
{
    const size_t d = pb_entry_features(small), m = pb_entry_features(large) / d;
    for (size_t block = 0; block < m; block++)
        pb_axpy(pb_entry_row(large, i) + block * d, sign_of_block(p->lift, block, from.copy, m),
                pb_entry_row(small, from.row), d);
    *pb_entry_label(large, i) = *pb_entry_label(small, from.row);
}

static void expand_population(const pb_entry *large, const pb_entry *small, const pb_pattern *p)
{
    const double copies = (double)large->rows / (double)small->rows;
    for (size_t i = 0; i < large->rows; i++) {
        put_point(large, i, small, (origin){i % small->rows, i / small->rows}, p);
        *pb_entry_prob(large, i) = *pb_entry_prob(small, i % small->rows) / copies;
    }
}

/* The rows that may be repeated share the extra places. Of a neighbour's own row there is one copy.
 */
static void expand_sample(const pb_entry *large, const pb_entry *small, const pb_entry *original,
                          const pb_pattern *p)
{
    size_t repeated = 0, i = 0;
    for (size_t row = 0; row < small->rows; row++)
        repeated += *pb_entry_prob(original, row) != 1;
    const size_t sharing = repeated ? repeated : small->rows, extra = large->rows - small->rows;
    for (size_t row = 0, rank = 0; row < small->rows; row++) {
        const bool shares = repeated == 0 || *pb_entry_prob(original, row) != 1;
        const size_t copies = shares ? (extra + sharing - 1 - rank) / sharing : 0;
        put_point(large, p->in_blocks ? i++ : row, small, (origin){row, 0}, p);
        for (size_t copy = 1; copy <= copies; copy++)
            put_point(large, p->in_blocks ? i++ : small->rows + (copy - 1) * sharing + rank,
                      original, (origin){row, copy}, p);
        rank += shares;
    }
}

/* ---- numbers ---- */

/* Each block gets the small weights, shared out so that the margins stay. A matrix has its blocks
 * on the diagonal. */
static void expand_weights(const pb_entry *large, const pb_entry *small, size_t d,
                           const pb_pattern *p)
{
    const size_t m = pb_pattern_blocks(p);
    const bool matrix = large->rows > d * m;
    const double share = p->lift == PB_LIFT_ECHO || p->lift == PB_LIFT_SIGNS ? 1 / (double)m : 1;
    for (size_t block = 0; block < (p->lift == PB_LIFT_PAD ? 1 : m); block++)
        for (size_t row = 0; row < (matrix ? d : 1); row++)
            pb_axpy(large->value + (matrix ? (block * d + row) * d * m : 0) + block * d, share,
                    small->value + row * d, d);
}

static void expand_field(pb_case *large, const pb_pattern *p, const pb_field *fields, size_t k)
{
    const pb_field *field = &fields[k];
    const pb_entry *small = pb_case_find(&p->small, field->name);
    const size_t d = pb_case_model(&p->small, fields).d,
                 rows = field->type != PB_WEIGHTS        ? pb_pattern_rows(p, fields, k)
                        : pb_case_model(large, fields).d ? pb_case_dimension(large, fields)
                                                         : d * pb_pattern_blocks(p); /* no points */
    const pb_entry *entry = pb_case_shape(large, field->name, rows,
                                          pb_is_points(field) ? d * pb_pattern_blocks(p) + 2 : 1);
    if (!entry)
        return;
    if (field->type == PB_POPULATION)
        expand_population(entry, small, p);
    else if (pb_is_points(field))
        expand_sample(entry, small,
                      pb_case_find(&p->small, field[-(field->type == PB_NEIGHBOUR)].name), p);
    else if (field->type == PB_WEIGHTS && rows > small->rows)
        expand_weights(entry, small, d, p);
    else
        for (size_t j = 0; j < rows; j++)
            entry->value[j] =
                field->type == PB_STEPS && rows > small->rows
                    ? *small->value * pow((double)j + 1, -p->decay)
                    : small->value[p->in_blocks ? j * small->rows / rows : j % small->rows];
}

void pb_expand(pb_case *large, const pb_pattern *p, const pb_field *fields)
{
    pb_case_clear(large);
    large->failed = p->small.failed;
    for (int weights = 0; weights < 2; weights++) /* last, since the points settle their length */
        for (size_t k = 0; fields[k].name && !large->failed; k++) {
            const pb_entry *small = pb_case_find(&p->small, fields[k].name);
            if (!small || (fields[k].type == PB_WEIGHTS) != weights)
                continue;
            if (pb_is_word(&fields[k]) || pb_entry_lender(small))
                pb_case_put(large, small);
            else
                expand_field(large, p, fields, k);
        }
}
