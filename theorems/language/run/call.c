#include "theorems/language/run/call.h"

#include "core/numeric/vector.h"

#define MOST_WORK 1e8 /* of one run, in rough nanoseconds */

/* ---- as much of a lab as the machine needs ---- */

static void *allocate(pb_lab *lab, size_t count, size_t size)
{
    return pb_keep(&((pb_def_call *)lab)->memory, count, size);
}

static __attribute__((noreturn)) void stop(pb_lab *lab, bool is_error, const char *reason)
{
    pb_reading *memory = &((pb_def_call *)lab)->memory;
    memory->status = pb_fail(memory->error, is_error ? PB_FAILED : PB_BAD_INPUT, "%s", reason);
    longjmp(memory->back, 1);
}

typedef struct pb_deferred {
    struct pb_deferred *older;
    void (*release)(void *), *resource;
} deferred;

static void defer(pb_lab *lab, void (*release)(void *), void *resource)
{
    pb_def_call *call = (pb_def_call *)lab;
    if (!resource)
        stop(lab, true, "out of memory");
    deferred *newest = allocate(lab, 1, sizeof *newest);
    *newest = (deferred){call->deferred, release, resource};
    call->deferred = newest;
}

static void spend(pb_lab *lab, double cost)
{
    (void)lab, (void)cost;
}

static const pb_engine engine = {allocate, defer, stop, spend};

/* ---- the call ---- */

static void read_examples(void *context)
{
    pb_def_call *call = context;
    pb_read_examples(&call->examples, &call->lab, call->machine.program);
}

pb_status pb_call_open(pb_def_call *call, const pb_compiled_call *compiled, const pb_case *c,
                       const pb_subject *subject, pb_error *error)
{
    *call = (pb_def_call){.lab = {c, compiled->fields, subject, &engine}};
    call->machine = (pb_machine){compiled->program, &pb_doubles, &call->examples, subject,
                                 .most_work = MOST_WORK};
    return pb_reading_try(&call->memory, read_examples, call, error);
}

void pb_call_close(pb_def_call *call)
{
    for (; call->deferred; call->deferred = call->deferred->older)
        call->deferred->release(call->deferred->resource);
    pb_machine_clear(&call->machine);
    pb_reading_clear(&call->memory);
}

/* The setup if there is no source, and otherwise the body. */
static void run_part(void *context)
{
    pb_machine *m = context;
    if (m->source)
        pb_run_body(m, m->source);
    else
        pb_run_setup(m);
}

static pb_ending run(pb_def_call *call, pb_source *source)
{
    pb_machine *m = &call->machine;
    m->source = source;
    const pb_status status = pb_reading_try(&call->memory, run_part, m, &m->cause);
    return status == PB_OK ? m->ending : status == PB_BAD_INPUT ? PB_OUTSIDE : PB_BROKE;
}

pb_ending pb_call_reload(pb_def_call *call)
{
    return run(call, NULL);
}

pb_ending pb_call_run(pb_def_call *call, double *result, size_t vectors, pb_source *source)
{
    pb_machine *m = &call->machine;
    const pb_ending ending = run(call, source);
    const pb_list *w = &m->list[m->program->result];
    const bool listed = m->program->facts[m->program->result].type.lists > 0;
    const size_t dimension = call->examples.dimension, given = listed ? w->length : 1;
    for (size_t k = 0; k < vectors && ending == PB_RAN; k++) {
        const pb_list *v = listed ? (const pb_list *)w->item + k : w;
        if (k >= given || v->length != dimension) {
            pb_fail(&m->cause, PB_FAILED, "the def returns no vector of length %zu", dimension);
            return PB_BROKE;
        }
        pb_copy(result + k * dimension, v->item, dimension);
    }
    return ending;
}
