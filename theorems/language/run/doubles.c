/* The reading in doubles, which walks and samples. Losses and runs of SGD go through the subject.
 */
#include <float.h>
#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/language/run/machine.h"
#include "theorems/quantities/risk.h"

#define COST_OF_AN_ENTRY 0.4

static inline double *sized(pb_machine *m, const pb_instruction *at, pb_register r, size_t length)
{
    pb_list *v = &m->list[r];
    if (length > v->room)
        pb_resize(m, at, v, length, 1);
    v->length = length;
    return v->item;
}

static inline const double *of_length(pb_machine *m, const pb_instruction *at, pb_register r,
                                      size_t length)
{
    if (m->list[r].length != length)
        pb_check_length(m, at, &m->list[r], length);
    return m->list[r].item;
}

static _Noreturn void end_at_nan(pb_machine *m, const pb_instruction *at, double a, double b)
{
    if (at->operation < PB_ADD)
        pb_end(m, at, PB_MADE_NAN, "%s(%.9g) is NaN", pb_operation_name(at->operation), a);
    pb_end(m, at, PB_MADE_NAN, "%.9g %s %.9g is NaN", a, pb_operation_name(at->operation), b);
}

/* Two numbers that are rounded the same way may keep their difference, however little of it is
 * right. So the second reading moves it by the last bits of the larger. */
static double shifted_difference(double a, double b)
{
    const bool exact = a == b || (a == floor(a) && b == floor(b)) || !isfinite(a - b);
    return a - b + (exact ? 0 : 2 * DBL_EPSILON * fmax(fabs(a), fabs(b)));
}

static inline double operate(pb_machine *m, const pb_instruction *at, double a, double b)
{
    /* clang-format off */
    switch (at->operation) {
    case PB_ADD:      return a + b;
    case PB_SUBTRACT: return m->shifted ? shifted_difference(a, b) : a - b;
    case PB_MULTIPLY: return a * b;
    case PB_E:        return M_E;
    case PB_PI:       return M_PI;
    default:          break;
    }
    /* clang-format on */
    const double x = pb_apply(at->operation, a, b);
    if (isnan(x) && isfinite(a) && isfinite(b))
        end_at_nan(m, at, a, b);
    m->work += at->operation < PB_ADD || at->operation == PB_POWER ? 10 : 2;
    return x;
}

/* ---- vectors ---- */

/* An empty vector is the 0 that a sum starts from. */
static void combine(pb_machine *m, const pb_instruction *at, double s)
{
    const size_t a_length = m->list[at->in[0]].length, b_length = m->list[at->in[2]].length,
                 length = a_length ? a_length : b_length;
    if (b_length)
        of_length(m, at, at->in[2], length);
    double *to = sized(m, at, at->to, length);
    const double *a = m->list[at->in[0]].item, *b = m->list[at->in[2]].item;
    for (size_t k = 0; k < length; k++)
        to[k] = (a_length ? a[k] : 0) + (b_length ? s * b[k] : 0);
    m->work += 2 + COST_OF_AN_ENTRY * (double)length;
}

static void scale(pb_machine *m, const pb_instruction *at, pb_register v, double times, double over)
{
    const size_t length = m->list[v].length;
    double *to = sized(m, at, at->to, length);
    const double *from = m->list[v].item;
    for (size_t k = 0; k < length && over == 0; k++)
        if (from[k] == 0)
            pb_end(m, at, PB_MADE_NAN, "a vector is divided by 0, and 0/0 is NaN");
    for (size_t k = 0; k < length; k++)
        to[k] = over == 1 ? times * from[k] : times * from[k] / over;
    m->work += 2 + 2 * COST_OF_AN_ENTRY * (double)length;
}

static inline double dot(pb_machine *m, const pb_instruction *at)
{
    const pb_list *u = &m->list[at->in[0]];
    m->work += 2 + COST_OF_AN_ENTRY * (double)u->length;
    return pb_dot(u->item, of_length(m, at, at->in[1], u->length), u->length);
}

static double norm(pb_machine *m, pb_register v)
{
    m->work += 5 + COST_OF_AN_ENTRY * (double)m->list[v].length;
    return pb_norm(m->list[v].item, m->list[v].length);
}

static void project(pb_machine *m, const pb_instruction *at, double R)
{
    const double length = norm(m, at->in[0]);
    if (R < 0)
        pb_end(m, at, PB_BROKE, "the radius %.9g is negative", R);
    scale(m, at, at->in[0], isinf(length) || isnan(R) ? NAN : length > R ? R / length : 1, 1);
}

/* ---- losses ---- */

static inline const pb_point *example(pb_machine *m, const pb_instruction *at, pb_register r)
{
    const double point = ((const double *)m->number)[r];
    return point >= 0 ? &m->examples->points.z[(int64_t)point] : pb_example_in(m, at, r);
}

static double *scratch(pb_machine *m, const pb_instruction *at, size_t count)
{
    return pb_plain_room(m, at, &m->scratch[4], count + 1, sizeof(double));
}

static double loss(pb_machine *m, const pb_instruction *at)
{
    const pb_examples *ex = m->examples;
    const double *w = of_length(m, at, at->in[0], ex->dimension);
    const pb_point *z = example(m, at, at->in[1]), *z2 = example(m, at, at->in[2]);
    const double f = m->subject->loss ? pb_subject_loss(m->subject, scratch(m, at, ex->dimension),
                                                        &ex->model, w, z, z2)
                                      : pb_loss(&ex->model, w, z, z2);
    if (isnan(f) && pb_norm(w, ex->dimension) < 1e100)
        pb_end(m, at, PB_MADE_NAN, "the loss is NaN");
    m->work += ex->step_cost;
    return f;
}

static void gradient(pb_machine *m, const pb_instruction *at)
{
    const pb_examples *ex = m->examples;
    const size_t dimension = ex->dimension;
    const pb_register base = m->list[at->in[3]].length ? at->in[3] : 0;
    const double factor = at->in[3] ? at->sign * ((const double *)m->number)[at->in[4]] : 1;
    const double *w = of_length(m, at, at->in[0], dimension),
                 *from = base ? of_length(m, at, base, dimension) : NULL;
    double *to = sized(m, at, at->to, dimension);
    if (!from)
        pb_zero(to, dimension);
    else if (from != to)
        pb_copy(to, from, dimension);
    const pb_point *z = example(m, at, at->in[1]), *z2 = example(m, at, at->in[2]);
    if (m->subject->loss) {
        double *g = scratch(m, at, dimension);
        pb_subject_loss(m->subject, g, &ex->model, w, z, z2);
        pb_axpy(to, factor, g, dimension);
    } else {
        pb_add_gradient(to, factor, &ex->model, w, z, z2);
    }
    m->work += ex->step_cost + (from != to ? COST_OF_AN_ENTRY * (double)dimension : 0);
}

static double risk(pb_machine *m, const pb_instruction *at)
{
    const size_t dimension = m->examples->dimension;
    const bool with_gradient = at->code == PB_DO_RISK_GRADIENT;
    const pb_objective H = pb_objective_in(m, at, at->in[1]);
    pb_work(m, at, pb_risk_cost(&H, with_gradient));
    return pb_risk_of(with_gradient ? sized(m, at, at->to, dimension) : NULL, &H,
                      of_length(m, at, at->in[0], dimension), scratch(m, at, pb_risk_room(&H)));
}

/* ---- runs of SGD ---- */

typedef struct {
    pb_machine *m;
    const pb_instruction *at;
    const pb_sgd *sgd;
} watched_run;

static pb_list *wanted(const watched_run *run, pb_run_result result)
{
    return run->at->target >> result & 1U ? &run->m->list[run->at->to + result] : NULL;
}

static void keep_item(const watched_run *run, pb_list *lists, size_t k, const double *x,
                      size_t length)
{
    if (!lists)
        return;
    pb_resize(run->m, run->at, (pb_list *)lists->item + k, length, 1);
    pb_copy(((pb_list *)lists->item)[k].item, x, length);
}

static void watch(void *context, size_t t, const double *w, pb_pair pair)
{
    const watched_run *run = context;
    const pb_sgd *sgd = run->sgd;
    const size_t dimension = run->m->examples->dimension;
    keep_item(run, wanted(run, PB_RUN_ITERATES), t - 1, w, dimension);
    keep_item(run, wanted(run, PB_RUN_PAIRS), t - 1,
              (const double[]){(double)pair.i, (double)pair.j}, 2);
    if (wanted(run, PB_RUN_GRADIENTS)) {
        double *g = scratch(run->m, run->at, dimension);
        pb_subject_loss(&pb_core_subject, g, &sgd->model, w, &sgd->S.z[pair.i], &sgd->S.z[pair.j]);
        keep_item(run, wanted(run, PB_RUN_GRADIENTS), t - 1, g, dimension);
    }
    if (wanted(run, PB_RUN_LOSSES))
        ((double *)wanted(run, PB_RUN_LOSSES)->item)[t - 1] =
            pb_loss(&sgd->model, w, &sgd->S.z[pair.i], &sgd->S.z[pair.j]);
    if (t == sgd->updates && wanted(run, PB_RUN_PREVIOUS))
        pb_copy(wanted(run, PB_RUN_PREVIOUS)->item, w, dimension);
}

static double *vector_of(const watched_run *run, pb_run_result result)
{
    const size_t dimension = run->m->examples->dimension;
    double *v = result == PB_RUN_LAST || wanted(run, result)
                    ? sized(run->m, run->at, run->at->to + result, dimension)
                    : NULL;
    pb_zero(v, v ? dimension : 0);
    return v;
}

/* Coupled runs of the core draw their pairs once. Other code must draw for itself. */
static const pb_pair *shared_pairs(pb_machine *m, const pb_instruction *at, const pb_sgd *sgd)
{
    pb_drawn_pairs *last = &m->pairs;
    if (m->subject != &pb_core_subject || m->source->walk || sgd->updates < 16 ||
        sgd->updates > 1000000)
        return NULL;
    const uint64_t from = pb_mark(m->source);
    if (from < m->drawn && from == last->from && sgd->S.n == last->n &&
        sgd->updates == last->list.length) {
        pb_rewind(m->source, last->to);
        return last->list.item;
    }
    pb_draw_pairs(m->source, &sgd->S,
                  pb_plain_room(m, at, &last->list, sgd->updates, sizeof(pb_pair)), sgd->updates);
    *last = (pb_drawn_pairs){last->list, from, pb_mark(m->source), sgd->S.n};
    return last->list.item;
}

static void train(pb_machine *m, const pb_instruction *at)
{
    const pb_examples *ex = m->examples;
    const size_t T = pb_steps_of_run(m, at);
    const bool listed = pb_levels(m->program->facts[at->in[2]].type) > 0;
    const uint32_t watched = 1U << PB_RUN_PREVIOUS | ~0U << PB_RUN_ITERATES;
    pb_sgd sgd = {ex->model, pb_sample_in(m, at, at->in[0]),
                  listed ? (pb_schedule){PB_STEPS_LISTED, 1, m->list[at->in[2]].item}
                         : (pb_schedule){.eta = ((const double *)m->number)[at->in[2]]},
                  T, .start = at->in[3] ? m->list[at->in[3]].item : NULL};
    watched_run run = {m, at, &sgd};
    sgd.observe = at->target & watched ? watch : NULL;
    sgd.context = &run;
    const uint32_t dense =
        1U << PB_RUN_AVERAGE | 1U << PB_RUN_INDEX_AVERAGE | 1U << PB_RUN_ITERATES;
    const double step = fmax(ex->step_cost, at->target & dense ? pb_step_cost(&ex->model) : 0);
    pb_work(m, at, 40 + (double)T * step * (1 + 0.3 * __builtin_popcount(at->target)));
    for (pb_run_result result = PB_RUN_ITERATES; result < PB_RUN_RESULTS; result++)
        if (at->target >> result & 1U)
            pb_resize(m, at, &m->list[at->to + result], T + (result == PB_RUN_ITERATES),
                      result == PB_RUN_LOSSES ? 1 : 2);
    vector_of(&run, PB_RUN_PREVIOUS);
    sgd.pairs = shared_pairs(m, at, &sgd);
    const pb_iterates out = {vector_of(&run, PB_RUN_LAST), vector_of(&run, PB_RUN_AVERAGE),
                             vector_of(&run, PB_RUN_INDEX_AVERAGE)};
    pb_subject_train(m->subject, &out, &sgd, m->source);
    keep_item(&run, wanted(&run, PB_RUN_ITERATES), T, out.last, ex->dimension);
}

/* ---- the loop ---- */

/* The instructions that a step of an algorithm is made of are done here. The others, and every
 * fault, are left to pb_step. */
static inline bool is_index(double k, size_t length)
{
    return k >= 0 && k < (double)(int64_t)length && k == (double)(int64_t)k;
}

static inline bool viewed(pb_list *to, const pb_list *lists, double k)
{
    if (!is_index(k, lists->length))
        return false;
    *to = ((const pb_list *)lists->item)[(int64_t)k];
    to->room = 0;
    return true;
}

static inline bool appended(const pb_machine *m, pb_list *to, pb_register item)
{
    if (to->length >= to->room || pb_levels(m->program->facts[item].type) > 0)
        return false;
    ((double *)to->item)[to->length++] = ((const double *)m->number)[item];
    return true;
}

static void run(pb_machine *m, const pb_code *code)
{
    double *x = m->number;
    pb_list *list = m->list;
    for (size_t next = 0; next < code->count;) {
        const pb_instruction *at = &code->at[next++];
        const pb_register a = at->in[0], b = at->in[1];
        /* clang-format off */
        switch (at->code) {
        case PB_DO_MOVE:          x[at->to] = x[a]; continue;
        case PB_DO_OPERATE:       x[at->to] = operate(m, at, x[a], x[b]); continue;
        case PB_DO_MEAN:          x[at->to] = x[a] / x[b]; continue;
        case PB_DO_COMBINE:       combine(m, at, at->sign * x[b]); continue;
        case PB_DO_SCALE:         scale(m, at, b, x[a], 1); continue;
        case PB_DO_OVER:          scale(m, at, a, 1, x[b]); continue;
        case PB_DO_NORM:          x[at->to] = norm(m, a); continue;
        case PB_DO_PROJECT:       project(m, at, x[b]); continue;
        case PB_DO_LOSS:          x[at->to] = loss(m, at); continue;
        case PB_DO_GRADIENT:      gradient(m, at); continue;
        case PB_DO_RISK:
        case PB_DO_RISK_GRADIENT: x[at->to] = risk(m, at); continue;
        case PB_DO_TRAIN:         train(m, at); continue;
        case PB_DO_DOT:           x[at->to] = dot(m, at); continue;
        case PB_DO_GET:
            if (!is_index(x[b], list[a].length))
                break;
            x[at->to] = ((const double *)list[a].item)[(int64_t)x[b]];
            continue;
        case PB_DO_VIEW:          if (viewed(&list[at->to], &list[a], x[b])) continue; break;
        case PB_DO_APPEND:        if (appended(m, &list[at->to], a)) continue; break;
        case PB_DO_PICK:
            if (!is_index(x[a] - 1, UINT32_MAX))
                break;
            x[at->to] = (double)pb_pick(m->source, (size_t)x[a]);
            m->work += 5;
            continue;
        case PB_DO_PAIR: {
            if (!is_index(x[a] - 2, UINT32_MAX))
                break;
            const pb_pair pair = pb_draw_pair(m->source, &(pb_sample){.n = (size_t)x[a]});
            x[at->to] = (double)pair.i, x[at->to + 1] = (double)pair.j;
            m->work += 10;
            continue;
        }
        case PB_DO_NEXT:
            if (x[at->in[2]] != 1 || m->work > m->most_work)
                break;
            m->work += PB_COST_OF_AN_INSTRUCTION * (double)(next - at->target);
            if (x[a] + 1 < x[b])
                x[a]++, next = at->target;
            continue;
        default:                  break;
        }
        /* clang-format on */
        m->work += 2 * PB_COST_OF_AN_INSTRUCTION;
        next = pb_step(m, at, next);
    }
}

static void copy(void *to, const void *from)
{
    *(double *)to = *(const double *)from;
}

static void set(pb_machine *m, void *x, double middle, double radius)
{
    (void)m, (void)radius;
    *(double *)x = middle;
}

static double middle(const void *x)
{
    return *(const double *)x;
}

const pb_number_kind pb_doubles = {sizeof(double), .copy = copy, set, middle, .run = run};
