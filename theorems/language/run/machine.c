/* Control, and the start and the end of a run. */
#include "theorems/language/run/machine.h"

#include <fenv.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define NEARLY_WHOLE 1e-9

void pb_fail_in_text(pb_error *error, pb_place place, const char *cause)
{
    const char *text = place.text->bytes + place.start;
    pb_fail(error, PB_FAILED, "%s:%zu: in `%.*s`, %s", place.text->name, pb_line_number(place),
            (int)fmin(fmin((double)(place.end - place.start), (double)strcspn(text, "\n")), 60),
            text, cause);
}

_Noreturn void pb_end(pb_machine *m, const pb_instruction *at, pb_ending ending, const char *format,
                      ...)
{
    char cause[300];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    m->ending = ending;
    pb_fail(&m->cause, PB_FAILED, "%s", cause);
    if (at && ending != PB_TOO_LARGE)
        pb_fail_in_text(&m->cause, at->syntax->place, cause);
    longjmp(m->back, 1);
}

void pb_work(pb_machine *m, const pb_instruction *at, double work)
{
    m->work += work;
    if (!(m->work <= m->most_work))
        pb_end(m, at, PB_TOO_LARGE,
               "the case needs more work than the limit of about 20 seconds a trial");
}

static pb_ending run(pb_machine *m, const pb_code *code, bool from_the_keys)
{
    m->ending = PB_RAN;
    m->work = PB_COST_OF_AN_INSTRUCTION * (double)code->count;
    if (setjmp(m->back) != 0)
        return m->ending;
    if (from_the_keys)
        pb_load_keys(m);
    m->kind->run(m, code);
    return PB_RAN;
}

pb_ending pb_run_setup(pb_machine *m)
{
    m->trace.length = 0;
    const pb_ending ending = run(m, &m->program->setup, true);
    m->trace_of_setup = m->trace.length;
    return ending;
}

pb_ending pb_run_body(pb_machine *m, pb_source *source)
{
    m->trace.length = m->trace_of_setup;
    m->source = source;
    m->drawn = m->pairs.n = 0;
    m->work_once = 0;
    return run(m, &m->program->body, false);
}

/* ---- numbers that steer ---- */

static double steering(pb_machine *m, const pb_instruction *at, pb_register r)
{
    const double x = m->kind->middle(pb_number_in(m, r));
    if (isnan(x))
        pb_end(m, at, PB_UNDECIDED,
               "a number is undefined after an overflow, or has no value on this path");
    return x;
}

double pb_whole_in(pb_machine *m, const pb_instruction *at, pb_register r)
{
    const double x = steering(m, at, r);
    if (fabs(x - round(x)) > NEARLY_WHOLE)
        pb_end(m, at, PB_BROKE, "%.9g is not a whole number; use //, floor or ceil", x);
    return round(x);
}

size_t pb_count_in(pb_machine *m, const pb_instruction *at, pb_register r)
{
    const double x = pb_whole_in(m, at, r);
    if (x > 1e15)
        pb_end(m, at, PB_TOO_LARGE, "the case needs a count past the limit of 1e15");
    return x > 0 ? (size_t)x : 0;
}

/* As in Python, -1 is the last. */
size_t pb_index_in(pb_machine *m, const pb_instruction *at, pb_register r, size_t length)
{
    const double k = pb_whole_in(m, at, r);
    if (!(k >= -(double)length && k < (double)length))
        pb_end(m, at, PB_BROKE, "the index %.0f is out of range for %zu item%s", k, length,
               length == 1 ? "" : "s");
    return (size_t)(k < 0 ? k + (double)length : k);
}

void pb_check_length(pb_machine *m, const pb_instruction *at, const pb_list *v, size_t length)
{
    if (v->length != length)
        pb_end(m, at, PB_BROKE, "a vector of length %zu meets one of length %zu%s", v->length,
               length,
               m->examples->dimension != m->examples->model.d
                   ? "; on the tasks metric and mkl, w is not as long as x"
                   : "");
}

/* ---- control ---- */

/* A loop that is plainly too long is refused before it starts. */
static bool enter(pb_machine *m, const pb_instruction *at)
{
    const double from = pb_whole_in(m, at, at->in[0]), to = pb_whole_in(m, at, at->in[1]),
                 step = pb_whole_in(m, at, at->in[2]);
    if (step == 0)
        pb_end(m, at, PB_BROKE, "the step of a range is 0");
    if ((to - from) / step > 1e15 || (to - from) / step > 1e3 * m->most_work)
        pb_work(m, at, INFINITY);
    m->kind->set(m, pb_number_in(m, at->in[1]), to, 0);
    if ((to - from) * step > 0)
        m->kind->set(m, pb_number_in(m, at->to), from, 0);
    return (to - from) * step > 0;
}

static bool go_round(pb_machine *m, const pb_instruction *at)
{
    const double step = pb_whole_in(m, at, at->in[2]), next = pb_whole_in(m, at, at->to) + step;
    const bool more = (pb_whole_in(m, at, at->in[1]) - next) * step > 0;
    if (more)
        m->kind->set(m, pb_number_in(m, at->to), next, 0);
    return more;
}

static void observe(pb_machine *m, const pb_instruction *at)
{
    const pb_observation *o = &m->program->observation[at->target];
    const size_t first = m->trace.length;
    pb_seen *seen =
        (pb_seen *)pb_plain_room(m, at, &m->trace, first + 1 + o->bindings, sizeof *seen) + first;
    seen[0] = (pb_seen){.value = at->target};
    for (size_t k = 0; k < o->bindings; k++) {
        const void *x = pb_number_in(m, o->binding[k].from);
        seen[k + 1] = m->kind == &pb_doubles ? (pb_seen){.value = *(const double *)x}
                                             : (pb_seen){m->kind->middle(x), m->kind->radius(x)};
        if (m->program->facts[o->binding[k].from].two_ended)
            seen[k + 1].above = m->kind->middle(pb_number_in(m, o->binding[k].from + 1));
    }
    m->work += o->kind == PB_SEE_PATH ? 70 + 4 * (double)o->bindings : 10;
    if (o->kind == PB_SEE_HYPOTHESIS && m->hear)
        m->hear(m->context, seen, m->kind->middle(pb_number_in(m, at->in[0])) != 0);
}

/* Under directed rounding the same random bits could give another count, and so another path. */
static void draw(pb_machine *m, const pb_instruction *at)
{
    if (m->shifted)
        fesetround(FE_TONEAREST);
    pb_step_on_draws(m, at);
    if (m->shifted)
        fesetround(FE_TOWARDZERO);
}

size_t pb_step(pb_machine *m, const pb_instruction *at, size_t next)
{
    switch (at->code) {
    case PB_DO_JUMP:
        return at->target;
    case PB_DO_UNLESS:
        return steering(m, at, at->in[0]) != 0 ? next : at->target;
    case PB_DO_ENTER:
        return enter(m, at) ? next : at->target;
    case PB_DO_NEXT:
        pb_work(m, at, PB_COST_OF_AN_INSTRUCTION);
        return go_round(m, at) ? at->target : next;
    case PB_DO_REQUIRE:
        if (steering(m, at, at->in[0]) == 0)
            pb_end(m, at, PB_BROKE, "%s", at->text);
        break;
    case PB_DO_OBSERVE:
        observe(m, at);
        break;
    default:
        (at->code < PB_DO_MARK    ? pb_step_on_lists
         : at->code < PB_DO_TRAIN ? draw
                                  : pb_step_on_examples)(m, at);
    }
    return next;
}
