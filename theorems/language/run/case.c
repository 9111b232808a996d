/* The case in the registers: its keys, its examples, and what is computed from those in doubles in
 * every reading. */
#include <math.h>
#include <string.h>

#include "core/model/risk.h"
#include "theorems/language/run/machine.h"
#include "theorems/language/run/natives.h"
#include "theorems/losses.h"
#include "theorems/quantities/sample_order.h"

#define ROUGHLY 1e-13 /* the relative error of a native function */

enum {
    MANY_POINTS = 96 /* from which a sample's repeats are not worth gathering */
};

/* ---- keys ---- */

static void load_key(pb_machine *m, size_t k)
{
    pb_lab *lab = m->examples->lab;
    const pb_field *field = &lab->fields[k];
    const pb_entry *entry = pb_case_find(lab->c, field->name);
    const pb_example_set *set = &m->examples->set[k];
    const pb_register r = m->program->key[k];
    if (pb_levels(m->program->facts[r].type) == 0) {
        m->kind->set(m, pb_number_in(m, r),
                     field->type == PB_POPULATION ? (double)k
                     : field->type == PB_POINT    ? (double)*set->point
                     : field->type == PB_WORD     ? (double)pb_choice(lab, field->name)
                     : entry                      ? *entry->value
                                                  : 0,
                     0);
        return;
    }
    const bool steps = field->type == PB_STEPS && field->domain != PB_PROBABILITY;
    const size_t length = steps                       ? pb_case_steps(lab->c)
                          : field->type == PB_WEIGHTS ? m->examples->dimension
                          : entry                     ? entry->rows
                                                      : 0;
    pb_work(m, NULL, 2 * (double)length);
    pb_resize(m, NULL, &m->list[r], length, 1);
    for (size_t i = 0; i < length; i++)
        m->kind->set(m, pb_number_at(m, &m->list[r], i),
                     set->count ? (double)set->point[i]
                     : entry    ? entry->value[entry->rows > 1 ? i : 0]
                                : 0,
                     0);
}

void pb_load_keys(pb_machine *m)
{
    const pb_program *p = m->program;
    if (!m->number) {
        pb_list numbers = {0}, lists = {0};
        pb_resize(m, NULL, &numbers, p->registers, 1);
        m->list = pb_plain_room(m, NULL, &lists, 2 * p->registers, sizeof(pb_list));
        m->rows = m->list + p->registers;
        m->number = numbers.item;
    }
    for (pb_register r = 0; r < p->registers; r++) {
        m->rows[r].length = 0;
        if (p->facts[r].constant)
            m->kind->set(m, pb_number_in(m, r), p->facts[r].number, 0);
    }
    for (size_t k = 0; k < PB_MAX_FIELDS && m->examples; k++)
        if (p->key[k])
            load_key(m, k);
}

/* ---- examples ---- */

static size_t point_at(const pb_machine *m, const pb_list *S, size_t i)
{
    return (size_t)(m->kind == &pb_doubles ? ((const double *)S->item)[i]
                                           : m->kind->middle(pb_number_at(m, S, i)));
}

const pb_point *pb_example_in(pb_machine *m, const pb_instruction *at, pb_register r)
{
    const double point = m->kind->middle(pb_number_in(m, r));
    if (isnan(point))
        pb_end(m, at, PB_BROKE, "the example has no value on this path");
    return &m->examples->points.z[(size_t)point];
}

const pb_example_set *pb_population_in(const pb_machine *m, pb_register r)
{
    return &m->examples->set[(size_t)m->kind->middle(pb_number_in(m, r))];
}

bool pb_is_counted(const pb_machine *m, pb_register r)
{
    const pb_register_facts *facts = &m->program->facts[r];
    return facts->counted && (!facts->trained || pb_ignores_order(m->subject));
}

static size_t size_of_sample(const pb_machine *m, pb_register r)
{
    size_t size = 0;
    if (!pb_is_counted(m, r))
        return m->list[r].length;
    for (size_t k = 0; k < m->list[r].length; k++)
        size += (size_t)m->kind->middle(pb_number_at(m, &m->list[r], k));
    return size;
}

/* A sample that is a key is gathered once. */
pb_sample pb_sample_in(pb_machine *m, const pb_instruction *at, pb_register r)
{
    const pb_list *S = &m->list[r];
    bool is_key = true;
    for (size_t k = 0; is_key && m->program->key[k] != r; k++)
        is_key = k + 1 < PB_MAX_FIELDS;
    const size_t n = size_of_sample(m, r);
    if (!is_key || m->rows[r].length == 0) {
        const double before = m->work;
        const bool counted = pb_is_counted(m, r);
        pb_work(m, at, 1.5 * (double)n);
        pb_point *z = pb_plain_room(m, at, &m->rows[r], n, sizeof *z);
        for (size_t i = 0; i < S->length; i++)
            for (size_t copies = counted ? point_at(m, S, i) : 1; copies > 0; copies--)
                *z++ = m->examples->points.z[counted ? i : point_at(m, S, i)];
        m->work_once += is_key && n >= MANY_POINTS ? m->work - before : 0;
    }
    return (pb_sample){m->rows[r].item, n, m->examples->model.d};
}

/* A risk is sorted in n log n, but not with masses: so many points are listed as often as they
 * count, if those counts are not far more. */
static pb_objective with_repeats(pb_machine *m, const pb_instruction *at, pb_objective H)
{
    double total = 0;
    for (size_t a = 0; a < H.S.n; a++)
        total += H.mass[a];
    if (H.S.n < MANY_POINTS || 64 * total > (double)H.S.n * (double)H.S.n)
        return H;
    pb_work(m, at, 1.5 * total);
    pb_point *z = pb_plain_room(m, at, &m->scratch[1], H.S.n + (size_t)total, sizeof *z);
    for (size_t a = 0, i = H.S.n; a < H.S.n; a++)
        for (size_t copy = 0; copy < (size_t)H.mass[a]; copy++)
            z[i++] = z[a];
    return (pb_objective){H.model, {z + H.S.n, (size_t)total, H.S.d}, .independent = H.independent};
}

/* Writes the mass that a sample, or the population D, has on each point. Returns its rows. */
static size_t weigh(double *mass, pb_machine *m, const pb_instruction *at, pb_register r,
                    const pb_example_set *D)
{
    const pb_sample *points = &m->examples->points;
    const bool counted = pb_is_counted(m, r);
    const size_t rows = D ? D->count : m->list[r].length;
    pb_work(m, at, 1.5 * (double)(rows + points->n));
    memset(mass, 0, points->n * sizeof *mass);
    for (size_t i = 0; i < rows; i++)
        if (counted)
            mass[i] = m->kind->middle(pb_number_at(m, &m->list[r], i));
        else
            mass[D ? D->point[i] : point_at(m, &m->list[r], i)] +=
                D && D->probability ? D->probability[i] : 1;
    return rows;
}

static pb_objective gathered(pb_machine *m, const pb_instruction *at, pb_register r,
                             const pb_example_set *D)
{
    const pb_sample *points = &m->examples->points;
    double *mass = pb_plain_room(m, at, &m->scratch[0], points->n, sizeof *mass);
    pb_point *z = pb_plain_room(m, at, &m->scratch[1], points->n, sizeof *z);
    const size_t rows = weigh(mass, m, at, r, D);
    size_t n = 0;
    for (size_t a = 0; a < points->n; a++)
        if (mass[a] > 0) {
            z[n] = points->z[a];
            mass[n++] = mass[a];
        }
    const bool whole = !(D && D->probability), plain = whole && n == rows && !pb_is_counted(m, r);
    const pb_objective H = {
        m->examples->model, {z, n, points->d}, plain ? NULL : mass, .independent = D};
    return whole && !plain && at->code == PB_DO_RISK && pb_risk_is_cheap(&H.model, &H.S)
               ? with_repeats(m, at, H)
               : H;
}

pb_objective pb_objective_in(pb_machine *m, const pb_instruction *at, pb_register r)
{
    const pb_examples *ex = m->examples;
    const bool rows = ex->model.task == &pb_pointwise_task;
    if (m->program->facts[r].type.base == PB_OF_POPULATIONS)
        return gathered(m, at, r, pb_population_in(m, r));
    if (size_of_sample(m, r) < (rows ? 1 : 2))
        pb_end(m, at, PB_OUTSIDE, "the sample needs at least %s",
               rows ? "one example" : "two examples");
    /* The order of the rows matters to a solver that draws them, and may to a faulty minimiser. */
    const bool in_order = (ex->points.n >= MANY_POINTS && m->list[r].length <= 2 * ex->points.n &&
                           !pb_is_counted(m, r)) ||
                          at->code == PB_DO_NATIVE_DRAW ||
                          (at->code == PB_DO_ARGMIN && m->subject != &pb_core_subject &&
                           !m->program->facts[r].random);
    pb_objective H = in_order ? (pb_objective){ex->model, .S = pb_sample_in(m, at, r)}
                              : gathered(m, at, r, NULL);
    H.independent = rows;
    return H;
}

size_t pb_steps_of_run(pb_machine *m, const pb_instruction *at)
{
    const size_t T = pb_count_in(m, at, at->in[1]);
    const bool listed = pb_levels(m->program->facts[at->in[2]].type) > 0;
    if (size_of_sample(m, at->in[0]) < 2)
        pb_end(m, at, PB_OUTSIDE, "the sample needs at least two examples");
    if (listed && m->list[at->in[2]].length < T)
        pb_end(m, at, PB_BROKE, "there are %zu step sizes for a run of %zu steps",
               m->list[at->in[2]].length, T);
    if (at->in[3])
        pb_check_length(m, at, &m->list[at->in[3]], m->examples->dimension);
    return T;
}

/* ---- functions that only C has ---- */

/* Each of the first two arguments has its own room. */
static void read_masses(pb_machine *m, const pb_instruction *at, size_t k, pb_native_argument *a)
{
    const pb_register r = at->in[k];
    const size_t n = m->examples->points.n;
    const bool population = m->program->facts[r].type.base == PB_OF_POPULATIONS;
    double *mass = (double *)pb_plain_room(m, at, &m->scratch[5], 2 * n, sizeof *mass) + k * n;
    if (!population && size_of_sample(m, r) < 2)
        pb_end(m, at, PB_OUTSIDE, "the sample needs at least two examples");
    weigh(mass, m, at, r, population ? pb_population_in(m, r) : NULL);
    *a = (pb_native_argument){.list = mass, .length = n, .H.independent = population};
}

static void read_list(pb_machine *m, const pb_instruction *at, pb_register r, pb_list *room,
                      pb_native_argument *a)
{
    double *x = pb_plain_room(m, at, room, (a->length = m->list[r].length) + 1, sizeof *x);
    for (size_t i = 0; i < a->length; i++)
        x[i] = m->kind->middle(pb_number_at(m, &m->list[r], i));
    a->list = x;
}

static void read_argument(pb_machine *m, const pb_instruction *at, size_t k, pb_native_argument *a)
{
    const pb_register r = at->in[k];
    const pb_value_type type = m->program->facts[r].type;
    if (pb_letter_of(at, k) == 'M') {
        read_masses(m, at, k, a);
    } else if (pb_letter_of(at, k) == 'r') {
        read_list(m, at, r, &m->scratch[5], a);
    } else if (type.base == PB_OF_EXAMPLES && type.lists == 0) {
        a->z = pb_example_in(m, at, r);
    } else if (type.base == PB_OF_EXAMPLES || type.base == PB_OF_POPULATIONS) {
        a->H = pb_objective_in(m, at, r);
    } else if (pb_levels(type) == 0) {
        a->number = m->kind->middle(pb_number_in(m, r));
    } else {
        read_list(m, at, r, &m->rows[r], a);
    }
}

static void put_result(pb_machine *m, void *to, double x, double radius)
{
    if (m->kind == &pb_doubles)
        *(double *)to = m->shifted ? x + radius : x;
    else
        m->kind->set(
            m, to, x,
            isfinite(x) && (x != floor(x) || radius != 0) ? fabs(radius) + ROUGHLY * fabs(x) : 0);
}

static void call_native(pb_machine *m, const pb_instruction *at, void (*function)(pb_native_call *))
{
    pb_native_call call = {m->examples, m->source, .most_work = m->most_work - m->work,
                           .length = 1};
    call.result = pb_plain_room(m, at, &m->scratch[2], m->examples->dimension + PB_MOST_RESULTS,
                                sizeof(double));
    for (size_t k = 0; k < PB_INPUTS && at->in[k]; k++)
        read_argument(m, at, k, &call.argument[k]);
    function(&call);
    pb_work(m, at, 50 + call.work);
    if (call.inapplicable)
        pb_end(m, at, PB_OUTSIDE, "%s", call.inapplicable);
    if (call.undecided || !isfinite(call.radius))
        pb_end(m, at, PB_UNDECIDED, "%s",
               call.undecided ? call.undecided : "the minimiser could not be certified");
    m->inexact = m->inexact || call.radius > 0;
    if (m->program->facts[at->to].two_ended)
        m->kind->set(m, pb_number_in(m, at->to + 1), call.above, 0);
    if (at->code == PB_DO_ARGMIN)
        put_result(m, pb_number_in(m, at->to + 1), call.minimum.value,
                   call.minimum.lo - call.minimum.value - call.minimum.rounding);
    if (pb_levels(m->program->facts[at->to].type) == 0) {
        put_result(m, pb_number_in(m, at->to), *call.result, call.radius);
        return;
    }
    pb_resize(m, at, &m->list[at->to], call.length, 1);
    for (size_t k = 0; k < call.length; k++)
        put_result(m, pb_number_at(m, &m->list[at->to], k), call.result[k],
                   k % 3 == 1 ? -call.radius : call.radius);
}

static double property(const pb_machine *m, size_t which)
{
    const pb_examples *ex = m->examples;
    const double value[] = {
        (double)ex->model.d, (double)ex->dimension, ex->model.g && ex->model.g->convex,
        ex->constants.kappa, ex->constants.G,       ex->constants.L};
    return which < PB_THE_PRESENCE
               ? value[which]
               : pb_case_find(ex->lab->c, ex->lab->fields[which - PB_THE_PRESENCE].name) != NULL;
}

static void fill_vector(pb_machine *m, const pb_instruction *at, size_t length, const pb_point *z)
{
    pb_list *v = &m->list[at->to];
    pb_work(m, at, 2 * (double)length);
    pb_resize(m, at, v, length, 1);
    for (size_t k = 0; k < length; k++)
        m->kind->set(m, pb_number_at(m, v, k), 0, 0);
    for (size_t k = 0; z && k < z->count; k++)
        m->kind->set(m, pb_number_at(m, v, pb_coordinate(z, k)), z->value[k], 0);
}

static void list_atoms(pb_machine *m, const pb_instruction *at)
{
    const pb_example_set *D = pb_population_in(m, at->in[0]);
    pb_list *list = &m->list[at->to];
    pb_work(m, at, 2 * (double)D->count);
    pb_resize(m, at, list, D->count, 1);
    for (size_t a = 0; a < D->count; a++)
        if (at->code == PB_DO_ATOMS)
            m->kind->set(m, pb_number_at(m, list, a), (double)D->point[a], 0);
        else
            put_result(m, pb_number_at(m, list, a),
                       D->probability ? D->probability[a] : 1 / (double)D->count, 0);
}

void pb_step_on_examples(pb_machine *m, const pb_instruction *at)
{
    if (at->code == PB_DO_PROPERTY)
        m->kind->set(m, pb_number_in(m, at->to), property(m, at->target), 0);
    else if (at->code == PB_DO_LABEL)
        m->kind->set(m, pb_number_in(m, at->to), pb_example_in(m, at, at->in[0])->y, 0);
    else if (at->code == PB_DO_FEATURES)
        fill_vector(m, at, m->examples->model.d, pb_example_in(m, at, at->in[0]));
    else if (at->code == PB_DO_ATOMS || at->code == PB_DO_MASSES)
        list_atoms(m, at);
    else if (at->code == PB_DO_ZEROS)
        fill_vector(m, at, pb_count_in(m, at, at->in[0]), NULL);
    else if (at->code == PB_DO_ARGMIN)
        call_native(m, at, pb_native_argmin);
    else if (pb_native_at(at->target)->uncertified && m->kind != &pb_doubles)
        pb_end(m, at, PB_NO_DEFINITION, "the function has no definition in balls");
    else
        call_native(m, at, pb_native_at(at->target)->run);
}
