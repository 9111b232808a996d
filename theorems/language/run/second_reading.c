#include "theorems/language/run/second_reading.h"

#include <fenv.h>
#include <math.h>

#define SAFETY 8 /* times the difference that directed rounding makes */
#define FAR 1e-6
#define WORK_IN_BALLS 3e9 /* on one case; its first path may take up to `terms.work` */
#define SLOWER 60         /* balls than doubles, at the least */

enum {
    COARSE_BITS = 44,
    FEWEST_BITS = 256,
    MOST_BITS = 65536
};

void pb_forget_setups(pb_second_reading *s)
{
    s->directed.ready = s->fine.ready = s->coarse.ready = false;
}

void pb_second_reading_clear(pb_second_reading *s)
{
    pb_machine_clear(&s->directed.machine);
    pb_machine_clear(&s->fine.machine);
    pb_machine_clear(&s->coarse.machine);
}

/* On a copy of the source, so the same draws come again. Returns the work in `work`. */
static pb_ending run_again(pb_second_reading *s, pb_other_reading *other, const pb_source *source,
                           double *work)
{
    pb_machine *m = &other->machine;
    pb_ending ending = PB_RAN;
    m->program = s->first->program;
    m->examples = s->first->examples;
    m->subject = s->first->subject;
    m->rung = s->first->rung;
    m->most_work = s->terms.work;
    m->most_bytes = s->terms.bytes;
    if (!other->ready) {
        ending = pb_run_setup(m);
        other->ready = ending == PB_RAN;
        *work += m->work;
    }
    m->trace.length = m->trace_of_setup;
    if (!source || ending != PB_RAN)
        return ending;
    pb_walk walk = source->walk ? *source->walk : (pb_walk){0};
    pb_source again =
        source->walk ? pb_source_walking(&walk) : pb_source_sampling(source->key, source->trial);
    ending = pb_run_body(m, &again);
    *work += m->work;
    return ending;
}

static const pb_observation *observation_at(const pb_second_reading *s, const pb_seen *seen)
{
    return &s->first->program->observation[(size_t)seen->value];
}

/* How much of two traces has the same observations in the same order. */
static size_t shared_length(const pb_second_reading *s, const pb_list *one, const pb_list *other)
{
    const pb_seen *a = one->item, *b = other->item;
    size_t k = 0;
    while (k < one->length && k < other->length && a[k].value == b[k].value)
        k += 1 + observation_at(s, &a[k])->bindings;
    return k;
}

/* ---- in doubles ---- */

/* A whole number that no rounding moves is exact: an interval around it could not settle t < 500.
 */
static pb_trace read_directed(pb_second_reading *s, const pb_source *source)
{
    pb_machine *first = s->first, *m = &s->directed.machine;
    const bool twice = first->subject == &pb_core_subject;
    double work = 0;
    size_t shared = 0;
    if (twice) {
        m->kind = &pb_doubles;
        m->shifted = true;
        fesetround(FE_TOWARDZERO);
        run_again(s, &s->directed, source, &work);
        fesetround(FE_TONEAREST);
        pb_services_of(s->lab)->charge(s->lab, work);
        shared = shared_length(s, &first->trace, &m->trace);
    }
    const double operations =
        16 + 2 * (double)first->examples->dimension + (twice ? 0 : first->work / 8);
    pb_seen *seen = first->trace.item;
    for (size_t k = 0; k < first->trace.length; k++) {
        const double x = seen[k].value,
                     most = first->inexact ? INFINITY : PB_ONLY_ROUNDING * fmax(1, fabs(x));
        const double moved = k < shared ? fabs(x - ((const pb_seen *)m->trace.item)[k].value) : 0;
        seen[k].error = !isfinite(x) || (x == floor(x) && moved == 0)
                            ? 0
                            : pb_rounding(x, operations) + fmin(SAFETY * moved, most);
    }
    return (pb_trace){seen, first->trace.length};
}

/* ---- in balls ---- */

bool pb_can_afford_balls(const pb_second_reading *s)
{
    return s->spent_on_balls == 0 ? SLOWER * s->first->work <= s->terms.work
                                  : s->spent_on_balls + SLOWER * s->first->work <= WORK_IN_BALLS;
}

static void hear(void *context, const pb_seen *hypothesis, bool truth)
{
    pb_second_reading *s = context;
    s->past_an_edge = s->past_an_edge ||
                      (!truth && !(s->terms.waived >> observation_at(s, hypothesis)->index & 1U));
}

static bool is_used(const pb_second_reading *s, const pb_observation *o, size_t k)
{
    return o->kind == PB_SEE_MEAN || o->kind == PB_SEE_TAIL ? k == 0
           : o->kind == PB_SEE_PATH || o->kind == PB_SEE_SUMMARY
               ? s->terms.uses >> o->binding[k].symbol & 1U
               : false;
}

/* The widest of the balls that a line uses, against what a double could tell apart. */
static double widest(const pb_second_reading *s, const pb_list *trace)
{
    const pb_seen *seen = trace->item;
    double width = 0;
    for (size_t at = 0; at < trace->length; at += 1 + observation_at(s, &seen[at])->bindings)
        for (size_t k = 0; k < observation_at(s, &seen[at])->bindings; k++) {
            const pb_seen x = seen[at + 1 + k];
            if (is_used(s, observation_at(s, &seen[at]), k) && !isinf(x.value))
                width = isnan(x.value) ? INFINITY
                                       : fmax(width, x.error / (1e-15 * fabs(x.value) + 1e-30));
        }
    return width;
}

/* The precision rises until the balls are narrow, or no longer shrink, or cost too much. */
static pb_ending run_finely(pb_second_reading *s, const pb_source *source)
{
    pb_machine *m = &s->fine.machine;
    m->kind = s->terms.balls;
    m->hear = hear;
    m->context = s;
    m->bits = m->bits ? m->bits : FEWEST_BITS;
    for (double before = INFINITY;; m->bits *= 4, s->fine.ready = false) {
        const double spent = s->spent_on_balls;
        const pb_ending ending = run_again(s, &s->fine, source, &s->spent_on_balls);
        const double width = ending == PB_RAN ? widest(s, &m->trace) : INFINITY;
        pb_services_of(s->lab)->charge(s->lab, s->spent_on_balls - spent);
        if (isfinite(before) && width > before / 2) {
            s->narrow = fmax(s->narrow, 16 * before);
            m->bits /= 4, s->fine.ready = false;
            return ending;
        }
        if ((ending != PB_RAN && ending != PB_UNDECIDED) || width <= fmax(s->narrow, 1) ||
            (m->inexact && m->bits > FEWEST_BITS) || m->bits == MOST_BITS ||
            8 * (s->spent_on_balls - spent) > WORK_IN_BALLS)
            return ending;
        before = width;
    }
}

/* The core is at fault only where its numbers lie outside the balls of a coarse reading, which hold
 * all that rounding and kinks could do. Other code gets no such benefit of the doubt. */
static bool is_far(pb_second_reading *s, const pb_source *source)
{
    const pb_list *first = &s->first->trace, *fine = &s->fine.machine.trace,
                  *coarse = &s->coarse.machine.trace;
    const pb_seen *x = first->item, *y = fine->item;
    const bool core = s->first->subject == &pb_core_subject;
    const size_t shared = shared_length(s, first, fine);
    size_t enclosed = SIZE_MAX;
    for (size_t at = 0; at < shared; at += 1 + observation_at(s, &x[at])->bindings)
        for (size_t k = at + 1; k <= at + observation_at(s, &x[at])->bindings; k++) {
            const double apart = fabs(x[k].value - y[k].value) - y[k].error;
            if (!is_used(s, observation_at(s, &x[at]), k - at - 1) ||
                !(apart > PB_ONLY_ROUNDING * s->terms.coarseness * fabs(y[k].value)))
                continue;
            if (!core && apart > FAR * fmax(1, fabs(y[k].value)) * sqrt(s->terms.coarseness))
                return true;
            if (enclosed == SIZE_MAX) {
                s->coarse.machine.kind = s->terms.balls;
                s->coarse.machine.bits = COARSE_BITS;
                run_again(s, &s->coarse, source, &s->spent_on_balls);
                enclosed = shared_length(s, first, coarse);
            }
            if (k < enclosed &&
                apart > 4 * s->terms.coarseness * ((const pb_seen *)coarse->item)[k].error + 1e-100)
                return true;
        }
    return !core && (shared < first->length || shared < fine->length);
}

pb_trace pb_read_again(pb_second_reading *s, const pb_source *source)
{
    const pb_services *engine = pb_services_of(s->lab);
    if (!s->terms.precise)
        return read_directed(s, source);
    const pb_ending ending = pb_can_afford_balls(s) ? run_finely(s, source) : PB_TOO_LARGE;
    if (ending == PB_TOO_LARGE || ending == PB_NO_DEFINITION) {
        s->spent_on_balls = WORK_IN_BALLS;
        engine->note(s->lab, PB_NOT_RIGOROUS);
        return read_directed(s, source);
    }
    if (ending != PB_RAN)
        engine->leave_undecided(
            s->lab, "it is over the bound in doubles, but ball arithmetic cannot decide it");
    if (is_far(s, source))
        engine->note(s->lab, PB_FAR_FROM_ARB);
    pb_list *trace = &s->fine.machine.trace;
    for (pb_seen *x = trace->item; s->past_an_edge && x < (pb_seen *)trace->item + trace->length;
         x++)
        x->error += x->value == floor(x->value) ? 0 : PB_ONLY_ROUNDING * fmax(1, fabs(x->value));
    /* How far a minimiser may be off was computed in doubles. */
    if (s->past_an_edge || s->fine.machine.inexact)
        engine->note(s->lab, PB_NOT_RIGOROUS);
    return (pb_trace){trace->item, trace->length};
}

bool pb_is_nan_in_balls(pb_second_reading *s, const pb_source *source)
{
    if (s->first->subject != &pb_core_subject || !pb_can_afford_balls(s))
        return true;
    const pb_ending ending = run_finely(s, source);
    return ending != PB_RAN && ending != PB_UNDECIDED;
}
