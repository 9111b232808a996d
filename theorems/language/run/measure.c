/* The setup runs once, and the body once as a pilot, which gives its cost and the ranges of its
 * means. The engine then walks or samples the body. */
#include "theorems/language/run/measure.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "theorems/language/run/pruning.h"
#include "theorems/language/run/ranges.h"
#include "theorems/language/run/second_reading.h"

#define FAR_TAILS 1e-30           /* see pb_binomial */
#define WORK_ON_SAMPLED_BALLS 1e8 /* which can give no certificate */

typedef struct {
    pb_lab *lab;
    const pb_services *engine;
    const pb_text_claim *text;
    pb_program program; /* what the question needs of the claim's */
    pb_examples examples;
    pb_machine machine;
    pb_second_reading second;
    bool too_deep; /* to walk */
    bool has_path_lines;
    struct {
        const pb_observation *observation;
        pb_range range;
        double noise, apart; /* its error on the pilot; the total distance of doubles from balls */
    } output[PB_MAX_OUTPUTS];
    size_t outputs, read_in_balls;
    double value[PB_MAX_SYMBOLS];
} experiment;

const pb_text_claim *pb_text_of(const pb_measure *measure)
{
    return measure->run == pb_run_text ? (const pb_text_claim *)measure : NULL;
}

/* ---- traces ---- */

static const pb_observation *observation_at(const experiment *e, const pb_seen *seen)
{
    return &e->text->program.observation[(size_t)seen->value];
}

static const pb_seen *after(const experiment *e, const pb_seen *seen)
{
    return seen + 1 + observation_at(e, seen)->bindings;
}

static pb_trace trace_of(const pb_machine *m)
{
    return (pb_trace){m->trace.item, m->trace.length};
}

/* A NaN that the machine let pass follows an overflow, and the engine knows that by this flag. */
static pb_interval interval_of(pb_seen x)
{
    if (isnan(x.value))
        feraiseexcept(FE_OVERFLOW);
    return pb_between(x.value, x.value, x.value + x.above, isfinite(x.value) ? x.error : 0);
}

static void put_all(const experiment *e, const pb_seen *seen, bool with_errors)
{
    const pb_observation *o = observation_at(e, seen);
    for (size_t k = 0; k < o->bindings; k++) {
        pb_seen x = seen[k + 1];
        if (!with_errors)
            x.error = x.value == floor(x.value)
                          ? 0
                          : pb_rounding(x.value, 16 + 2 * (double)e->examples.dimension);
        e->engine->put_symbol(e->lab, o->binding[k].symbol, interval_of(x));
    }
}

static void hear(void *context, const pb_seen *hypothesis, bool truth)
{
    const experiment *e = context;
    (void)truth;
    put_all(e, hypothesis, false);
    e->engine->assume(e->lab, observation_at(e, hypothesis)->index);
}

static void end_unless_it_ran(experiment *e, pb_ending ending, const pb_source *source)
{
    const char *cause = e->machine.cause.message;
    if (ending == PB_OUTSIDE)
        pb_inapplicable(e->lab, cause);
    if (ending == PB_TOO_LARGE)
        e->engine->refuse(e->lab, cause);
    if (ending == PB_UNDECIDED ||
        (ending == PB_MADE_NAN && !pb_is_nan_in_balls(&e->second, source)))
        e->engine->leave_undecided(e->lab, cause);
    if (ending != PB_RAN)
        pb_give_up(e->lab, cause);
}

/* ---- lines on a path ---- */

static bool matters(experiment *e, const pb_seen *seen)
{
    const pb_observation *o = observation_at(e, seen);
    if (o->kind != PB_SEE_PATH)
        return false;
    for (size_t k = 0; k < o->bindings; k++)
        e->value[o->binding[k].symbol] = seen[k + 1].value;
    return e->engine->matters(e->lab, o->index, e->value);
}

static bool has_what_matters(experiment *e, pb_trace trace, size_t from)
{
    for (const pb_seen *seen = trace.seen + from; seen < trace.seen + trace.length;
         seen = after(e, seen))
        if (matters(e, seen))
            return true;
    return false;
}

static void judge_path(experiment *e, pb_trace trace, size_t from)
{
    for (const pb_seen *seen = trace.seen + from; seen < trace.seen + trace.length;
         seen = after(e, seen))
        if (matters(e, seen)) {
            put_all(e, seen, true);
            e->engine->judge(e->lab, observation_at(e, seen)->index);
        }
}

/* ---- means and tails ---- */

static const pb_seen *find(experiment *e, pb_trace trace, const pb_observation *o)
{
    for (const pb_seen *seen = trace.seen; seen < trace.seen + trace.length; seen = after(e, seen))
        if (observation_at(e, seen) == o)
            return seen + 1;
    e->engine->leave_undecided(e->lab, "whether a mean is reached depends on rounding");
}

/* Once balls have become too costly, the runs that they did read say how far doubles can be
 * trusted. */
static pb_interval output_of(experiment *e, size_t k, const pb_trace *precise)
{
    const pb_observation *o = e->output[k].observation;
    const pb_seen *seen = find(e, trace_of(&e->machine), o);
    const double x = seen->value;
    if (precise) {
        const pb_seen y = *find(e, *precise, o);
        e->output[k].apart += fabs(x - y.value);
        return interval_of(y);
    }
    const double operations =
        16 + 2 * (double)e->examples.dimension + (e->too_deep ? e->machine.work / 8 : 0);
    const double apart = e->read_in_balls ? 2 * e->output[k].apart / (double)e->read_in_balls : 0;
    return interval_of(
        (pb_seen){x, (x == floor(x) ? 0 : pb_rounding(x, operations)) + e->output[k].noise + apart,
                  seen->above});
}

/* They may hold much of a high moment. Nothing is known of them where the range has no end. */
static void allow_for_far_tails(pb_interval *x, pb_range range)
{
    x->lo -= isfinite(range.lo) ? FAR_TAILS * fmax(x->value - range.lo, 0) : 0;
    x->hi += isfinite(range.hi) ? FAR_TAILS * fmax(range.hi - x->value, 0) : 0;
}

static void run_path(void *context, pb_source *source, pb_interval *out)
{
    experiment *e = context;
    if (source->walk && e->too_deep) {
        source->walk->broken = true;
        return;
    }
    end_unless_it_ran(e, pb_run_body(&e->machine, source), source);
    if (source->walk && source->walk->broken)
        return;
    const bool precise = e->second.terms.precise && e->outputs > 0;
    const bool in_balls =
        precise && pb_can_afford_balls(&e->second) &&
        (source->walk || e->read_in_balls < 4 || e->second.spent_on_balls < WORK_ON_SAMPLED_BALLS);
    pb_trace trace = trace_of(&e->machine);
    if (in_balls || (e->has_path_lines && has_what_matters(e, trace, e->machine.trace_of_setup))) {
        trace = pb_read_again(&e->second, source);
        judge_path(e, trace,
                   trace.seen == e->machine.trace.item ? e->machine.trace_of_setup
                                                       : e->second.fine.machine.trace_of_setup);
    }
    if (precise && !in_balls)
        e->engine->note(e->lab, PB_NOT_RIGOROUS);
    e->read_in_balls += in_balls;
    for (size_t k = 0; k < e->outputs; k++) {
        out[k] = output_of(e, k, in_balls ? &trace : NULL);
        if (source->walk && e->machine.without_far_tails)
            allow_for_far_tails(&out[k], e->output[k].range);
    }
}

static const char *name_of(const experiment *e, size_t symbol)
{
    for (const pb_field *field = e->text->measure.fields; field->name; field++)
        symbol -= pb_is_number(field);
    return e->text->measure.quantities[symbol].name;
}

static pb_output output_for(experiment *e, const pb_seen *seen, const pb_range *inferred)
{
    const pb_observation *o = observation_at(e, seen);
    const char *name = name_of(e, o->index);
    if (o->kind == PB_SEE_TAIL && !(seen[2].value >= 0 && seen[2].value < 1))
        pb_inapplicable(e->lab, "the probability of a tail must be above 0 and at most 1");
    if (o->kind == PB_SEE_TAIL)
        return pb_quantile_of(name, seen[2].value);
    const pb_range range = inferred[o->binding->from];
    return o->on_ladder
               ? pb_normal_mean_of(name)
               : pb_mean_of(name, fmax(seen[2].value, range.lo), fmin(seen[3].value, range.hi));
}

/* Returns a copy of the pilot's trace, with its errors. */
static pb_trace run_pilot(experiment *e, pb_trial *trial)
{
    pb_machine *m = &e->machine;
    pb_source source = pb_source_sampling(0, 0);
    m->most_work = e->engine->terms(e->lab).work / 4;
    end_unless_it_ran(e, pb_run_body(m, &source), &source);
    e->engine->charge(e->lab, m->work);
    e->engine->admit(e->lab, true);
    m->most_work *= 4;
    e->too_deep = pb_mark(&source) > PB_WALK_DEPTH;
    *trial = (pb_trial){run_path, e, .cost = 30 + m->work - m->work_once};
    pb_range *inferred = pb_allocate(e->lab, e->text->program.registers, sizeof *inferred);
    e->outputs = e->read_in_balls = 0;
    if (e->text->claim.kind == PB_POINTWISE)
        return (pb_trace){0};
    pb_infer_ranges(inferred, m);
    e->engine->charge(e->lab, 40 * (double)e->text->program.body.count);
    const pb_trace read = pb_read_again(&e->second, &source);
    pb_seen *kept = memcpy(pb_allocate(e->lab, read.length, sizeof *kept), read.seen,
                           read.length * sizeof *kept);
    for (const pb_seen *seen = kept; seen < kept + read.length; seen = after(e, seen))
        if (observation_at(e, seen)->kind == PB_SEE_MEAN ||
            observation_at(e, seen)->kind == PB_SEE_TAIL) {
            e->output[e->outputs].observation = observation_at(e, seen);
            e->output[e->outputs].noise = isfinite(seen[1].error) ? seen[1].error : 0;
            const pb_output *output = &trial->outputs[e->outputs];
            trial->outputs[e->outputs] = output_for(e, seen, inferred);
            e->output[e->outputs++].range = (pb_range){output->low, output->high};
        }
    return (pb_trace){kept, read.length};
}

/* ---- one case ---- */

static bool has_in_body(const pb_program *program, pb_observation_kind kind)
{
    for (const pb_instruction *at = program->body.at; at < program->body.at + program->body.count;
         at++)
        if (at->code == PB_DO_OBSERVE && program->observation[at->target].kind == kind)
            return true;
    return false;
}

static void run_setup(experiment *e)
{
    pb_machine *m = &e->machine;
    m->most_work = e->engine->terms(e->lab).work;
    pb_forget_setups(&e->second);
    const pb_ending ending = pb_run_setup(m);
    e->engine->charge(e->lab, fmin(m->work, m->most_work));
    end_unless_it_ran(e, ending, NULL);
    const pb_trace trace = trace_of(m);
    for (const pb_seen *seen = trace.seen; seen < trace.seen + trace.length; seen = after(e, seen))
        if (observation_at(e, seen)->kind == PB_SEE_FACTS)
            put_all(e, seen, false);
    e->engine->admit(e->lab, !has_in_body(&e->text->program, PB_SEE_HYPOTHESIS));
}

/* Takes from `left` the means and tails of one experiment. */
static uint64_t next_experiment(const pb_program *program, uint64_t *left)
{
    const pb_observation *first = NULL;
    uint64_t taken = 0, others = 0;
    for (const pb_observation *o = program->observation;
         o < program->observation + program->observations; o++) {
        const uint64_t own = *left & (UINT64_C(1) << o->index | (uint64_t)o->on_ladder << o->slope);
        if ((o->kind != PB_SEE_MEAN && o->kind != PB_SEE_TAIL) || !own)
            continue;
        first = first ? first : o;
        *(o->experiment == first->experiment ? &taken : &others) |= own;
    }
    *left = others;
    return taken;
}

static void run_fixed_path(experiment *e)
{
    pb_walk walk = e->examples.worst->path;
    pb_source source = pb_source_walking(&walk);
    if (e->outputs > 0)
        pb_give_up(e->lab, "a file that fixes its draws must name a line that is about every path");
    pb_interval unused[PB_MAX_OUTPUTS];
    run_path(e, &source, unused);
    if (walk.broken)
        pb_give_up(e->lab, "the file's path does not fit the draws of the claim");
}

static pb_trace run_experiment(experiment *e, bool is_first)
{
    pb_trial trial;
    const pb_trace pilot = run_pilot(e, &trial);
    e->machine.trace.length = e->machine.trace_of_setup;
    if (is_first && has_what_matters(e, trace_of(&e->machine), 0))
        judge_path(e, pb_read_again(&e->second, NULL), 0);
    if (e->examples.worst && e->examples.worst->path.depth > 0)
        run_fixed_path(e);
    else if (e->outputs > 0 || e->has_path_lines)
        pb_estimate(e->lab, &trial);
    for (size_t k = 0; k < e->outputs; k++)
        if (e->output[k].observation->on_ladder)
            pb_rung(e->lab, name_of(e, e->output[k].observation->slope), e->machine.size,
                    trial.outputs[k].name);
    return pilot;
}

/* Of a ladder, on one rung. Returns the last pilot. */
static pb_trace run_experiments(experiment *e)
{
    const pb_program *whole = &e->text->program;
    uint64_t left = e->second.terms.uses;
    run_setup(e);
    for (bool is_first = true;; is_first = false) {
        e->program = pb_pruned(e->lab, whole, next_experiment(whole, &left));
        const pb_trace pilot = run_experiment(e, is_first);
        if (!left)
            return pilot;
    }
}

static void release(void *context)
{
    experiment *e = context;
    pb_machine_clear(&e->machine);
    pb_second_reading_clear(&e->second);
}

void pb_run_text(pb_lab *lab)
{
    experiment *e = pb_allocate(lab, 1, sizeof *e);
    pb_defer(lab, release, e);
    e->lab = lab;
    e->engine = pb_services_of(lab);
    e->text = (const pb_text_claim *)((const char *)lab->fields - offsetof(pb_measure, fields));
    e->program = e->text->program;
    const pb_program *program = &e->program;
    e->has_path_lines = has_in_body(program, PB_SEE_PATH);
    for (size_t k = 0; k < PB_MAX_SYMBOLS; k++)
        e->value[k] = NAN;
    e->engine->admit(lab, false);
    pb_read_examples(&e->examples, lab, program);
    if (program->loss != PB_NO_LOSS && e->examples.constants.kappa == 0)
        e->engine->note(lab, PB_NO_GRADIENT);
    e->machine =
        (pb_machine){program, &pb_doubles, &e->examples, lab->subject, .hear = hear, .context = e};
    e->second.lab = lab;
    e->second.terms = e->engine->terms(lab);
    e->second.first = &e->machine;
    e->machine.most_bytes = e->second.terms.bytes;
    pb_trace pilot = run_experiments(e);
    while (++e->machine.rung < e->machine.rungs)
        pilot = run_experiments(e);
    for (size_t at = 0; at < pilot.length; at = (size_t)(after(e, pilot.seen + at) - pilot.seen))
        if (observation_at(e, pilot.seen + at)->kind == PB_SEE_SUMMARY) {
            put_all(e, pilot.seen + at, true);
            e->engine->judge(lab, observation_at(e, pilot.seen + at)->index);
        }
}

/* ---- instances ---- */

void pb_build_from_text(pb_case *c)
{
    (void)c;
}

void pb_build_instance(pb_case *c, const pb_instance *instance)
{
    const pb_text_instance *text =
        instance->build == pb_build_from_text ? (const pb_text_instance *)instance : NULL;
    void (*shape)(pb_case *) = text ? text->shape : instance->build;
    if (shape)
        shape(c);
    for (size_t k = 0; text && k < text->entries; k++) {
        pb_case_remove(c, text->entry[k].name);
        pb_case_put(c, &text->entry[k]);
    }
}
