#include "property_tests/audit/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "property_tests/cases/builtin.h"

#define FLOAT_NOISE 2e-8 /* what single precision may leave where terms of size 1 cancel */

/* ---- the text ---- */

static pb_status compile(pb_compiled_call *call, const pb_script *file, const char *name,
                         const char *expression, pb_error *error)
{
    char text[1024];
    snprintf(text, sizeof text,
             "setting arguments:\n"
             "    given loss: pairwise, S: sample, eta: numbers\n"
             "    given batch: real, ridge: real, momentum: real, radius: real, c: real\n"
             "    given averaged: real, size: real, policy: real\n"
             "    w = %s\n",
             expression);
    return pb_compile_call(call, *file, (pb_script){name, text, strlen(text)}, error);
}

static pb_status compile_def(pb_compiled_call *call, const pb_script *file, const char *def,
                             pb_error *error)
{
    char expression[256];
    snprintf(expression, sizeof expression, "%.200s(S, eta)", def);
    return compile(call, file, "--as", expression, error);
}

pb_status pb_check_def(const pb_script *file, const char *def, pb_error *error)
{
    pb_compiled_call call;
    const pb_status status = compile_def(&call, file, def, error);
    pb_reading_clear(&call.reading);
    return status;
}

static pb_status compile_variant(pb_compiled_call *call, const pb_variant *variant, bool online,
                                 pb_error *error)
{
    const pb_fixture *text = pb_fixture_under("property_tests/audit/variants.claim", 0);
    const pb_slip slip = variant->slip ? *variant->slip : (pb_slip){0};
    char declared[128], expression[512];
    snprintf(declared, sizeof declared, "in_batches(%s(S, batch*len(eta)), batch)",
             variant->sampling == PB_WITH_DIAGONAL ? "with_diagonal"
                                                   : pb_sampling_names[variant->sampling]);
    if (variant->short_last)
        snprintf(declared, sizeof declared, "within_epochs(S, len(eta), batch, dropped=0)");
    snprintf(expression, sizeof expression, "%s(S, %s, %s, ridge, momentum, radius, averaged%s%s)",
             slip.argument ? "mistaken" : "descend", online ? "eta[1:]" : "eta",
             online         ? "against_buffer(S, size, policy)"
             : slip.batches ? slip.batches
                            : declared,
             slip.argument ? ", " : "", slip.argument ? slip.argument : "");
    return compile(call, &(pb_script){"variants.claim", (const char *)text->bytes, text->size},
                   "\"variant\"", expression, error);
}

static bool visits_all_pairs(const pb_code *code)
{
    for (const pb_instruction *at = code->at; at < code->at + code->count; at++)
        if (at->code == PB_DO_RISK || at->code == PB_DO_RISK_GRADIENT || at->code == PB_DO_ARGMIN)
            return true;
    return false;
}

bool pb_open_reference(pb_audit *a, pb_reference *r, const pb_variant *variant, bool online)
{
    pb_error error;
    *r = (pb_reference){*variant, .loaded_margin = a->declared.margin, a->tolerance,
                        a->single ? FLOAT_NOISE : 0, .work = &a->work};
    r->shuffles = variant->sampling == PB_EPOCHS || a->declared.sampling == PB_EPOCHS;
    pb_status status = a->asked.file && !online
                           ? compile_def(&r->call, a->asked.file, a->asked.def, &error)
                           : compile_variant(&r->call, variant, online, &error);
    if (status == PB_OK)
        status = pb_steps_formula(&r->steps, &r->call.reading, variant, &error);
    if (status != PB_OK) {
        pb_reject(a, "%s", error.message);
        pb_close_reference(r);
        return false;
    }
    r->visits_all_pairs =
        visits_all_pairs(&r->call.program->setup) || visits_all_pairs(&r->call.program->body);
    return true;
}

void pb_close_reference(pb_reference *reference)
{
    pb_reading_clear(&reference->call.reading);
}

/* ---- one run ---- */

static size_t row_of(const pb_runner *r, const pb_point *z)
{
    const pb_examples *ex = &r->call.examples;
    const pb_example_set *S = &ex->set[pb_field_named(ex->lab->fields, "S") - ex->lab->fields];
    size_t row = 0;
    while (&ex->points.z[S->point[row]] != z)
        row++;
    return row;
}

static void note_pair(pb_runner *r, const pb_point *z, const pb_point *z2)
{
    const pb_point *points = r->call.examples.points.z;
    if (r->drawn.count < PB_PAIRS_KEPT && r->call.machine.source && r->call.machine.source->walk)
        r->drawn.first[r->drawn.count] = (pb_pair){row_of(r, z), row_of(r, z2)};
    r->drawn.count++;
    r->drawn.digest = (r->drawn.digest * 1000003 + (uint64_t)(z - points)) * 1000003 +
                      (uint64_t)(z2 - points) + 1;
}

/* Below a margin of -16, scikit-learn and others take the logistic slope for -1. */
static double watched_loss(const pb_subject *subject, double *gradient, const pb_model *model,
                           const double *w, const pb_point *z, const pb_point *z2)
{
    pb_runner *r = (pb_runner *)subject;
    const pb_pairing pairing = model->task->pairing(z, z2);
    const size_t dimension = r->call.examples.dimension;
    note_pair(r, z, z2);
    pb_zero(gradient, dimension);
    if (!pairing.active)
        return 0;
    const double margin =
                     pairing.offset + pairing.sign * model->task->phi->score(w, model->d, z, z2),
                 u = margin + r->shift +
                     r->nudge * (fabs(margin) + fmin(r->reference->variant.margin, 1)),
                 slope = model->g->slope(u);
    for (size_t k = 0; k < dimension; k++)
        r->scale = fabs(w[k]) > r->scale ? fabs(w[k]) : r->scale;
    r->wild = r->wild ||
              (margin < -4 && fabs(slope) > 50 * fmax(r->reference->variant.margin, 1)) ||
              (margin < -16 && strcmp(model->g->name, "hinge") != 0);
    model->task->phi->add(gradient, model->d, slope * pairing.sign, z, z2);
    return model->g->value(u);
}

static void note_ending(pb_runner *r, const pb_runner *part, pb_ending ending)
{
    if (ending != PB_RAN && r->ending == PB_RAN) {
        r->ending = ending;
        r->cause = part->call.machine.cause;
    }
}

static void load(pb_runner *r, double nudge)
{
    const pb_variant *v = &r->reference->variant;
    const pb_query *q = r->query;
    const pb_entry *eta = pb_require_memory(pb_case_shape(&r->c, "eta", q->steps, 1));
    const double lead = v->slip ? v->slip->lead : 0;
    for (size_t t = 0; t < q->steps; t++)
        eta->value[t] =
            (1 + nudge) * pb_step_by(r->reference->steps,
                                     (pb_step_terms){q->eta[t], (double)t + 1 + lead,
                                                     (double)q->steps, (double)q->S.n, v->c});
    pb_case_set(&r->c, "batch", v->batch);
    pb_case_set(&r->c, "ridge", v->ridge);
    pb_case_set(&r->c, "momentum", v->momentum);
    pb_case_set(&r->c, "radius", v->radius);
    pb_case_set(&r->c, "c", v->c);
    r->shift = pb_has_margin(q->model.g) ? r->reference->loaded_margin - v->margin : 0;
    r->nudge = nudge;
    r->drawn.count = 0;
    if (r->ending == PB_RAN)
        note_ending(r, r, pb_call_reload(&r->call));
    r->in_setup = r->drawn.count;
    if (r->twin)
        load(r->twin, nudge);
}

void pb_reload(pb_runner *runner)
{
    runner->ending = runner->call.examples.step_cost > 0 ? PB_RAN : runner->ending;
    load(runner, 0);
}

pb_runner *pb_new_runner(const pb_reference *reference, const pb_query *q)
{
    pb_runner *r = pb_require_memory(calloc(1, sizeof *r));
    r->losses.loss = watched_loss;
    r->reference = reference;
    r->query = q;
    pb_case_set_word(&r->c, "task", q->model.task->name);
    pb_case_set_word(&r->c, "loss", q->model.g->name);
    const pb_entry *S = pb_require_memory(pb_case_shape(&r->c, "S", q->S.n, q->S.d + 2));
    for (size_t i = 0; i < q->S.n; i++) {
        pb_copy(pb_entry_row(S, i), q->z[i].value, q->S.d);
        *pb_entry_label(S, i) = q->z[i].y;
    }
    pb_case_set(&r->c, "averaged", q->average);
    pb_case_set(&r->c, "size", (double)q->slots);
    pb_case_set(&r->c, "policy",
                !q->policy || *q->policy == 'f' ? 0
                : strcmp(q->policy, "rs")       ? 2
                                                : 1);
    if (pb_call_open(&r->call, &reference->call, &r->c, &r->losses, &r->cause) != PB_OK)
        r->ending = PB_OUTSIDE;
    r->twin = q->twin ? pb_new_runner(reference, q->twin) : NULL;
    load(r, 0);
    return r;
}

void pb_free_runner(pb_runner *runner)
{
    if (!runner)
        return;
    pb_free_runner(runner->twin);
    pb_call_close(&runner->call);
    pb_case_clear(&runner->c);
    pb_clear_runs(&runner->walk);
    free(runner);
}

/* A subject pays for a gradient as for 16 entries more than it has, and sums a risk pair by pair.
 */
static void note_cost(pb_runner *r)
{
    const pb_query *q = r->query;
    const double gradients = r->reference->visits_all_pairs ? (double)(q->steps * q->S.n * q->S.n)
                                                            : (double)r->drawn.count;
    *r->reference->work += r->call.machine.work;
    r->work = fmax(r->work, r->call.machine.work);
    r->cost = fmax(r->cost, fmax(gradients * (double)(pb_dimension(&q->model) + 16), r->work / 16) +
                                (double)(q->S.n * q->S.d));
}

bool pb_run_reference(pb_runner *r, double *result, pb_source *source)
{
    const size_t length = pb_result_length(r->query);
    const uint64_t mark = pb_mark(source);
    if (r->ending != PB_RAN)
        return false;
    r->drawn = (pb_drawn){r->in_setup};
    note_ending(r, r, pb_call_run(&r->call, result, r->query->average ? 2 : 1, source));
    note_cost(r);
    if (r->twin && r->ending == PB_RAN) {
        pb_rewind(source, mark);
        pb_run_reference(r->twin, result + length / 2, source);
        note_ending(r, r->twin, r->twin->ending);
        r->uncoupled =
            r->uncoupled || r->drawn.count == 0 || r->drawn.digest != r->twin->drawn.digest;
        r->wild = r->wild || r->twin->wild;
        r->scale = fmax(r->scale, r->twin->scale);
    }
    for (size_t k = 0; k < length && r->ending == PB_RAN; k++) {
        r->scale = fmax(r->scale, fabs(result[k]));
        r->wild = r->wild || !(fabs(result[k]) < 1e30);
    }
    return r->ending == PB_RAN;
}

/* ---- many runs ---- */

double pb_largest_gap(const double *x, const double *y, size_t length, double enough)
{
    double most = 0;
    for (size_t k = 0; k < length && most < enough; k++)
        if (!(fabs(x[k] - y[k]) <= most))
            most = isnan(x[k] - y[k]) ? INFINITY : fabs(x[k] - y[k]);
    return most;
}

void pb_clear_runs(pb_runs *runs)
{
    free(runs->result), free(runs->error), free(runs->probability), free(runs->drawn);
    *runs = (pb_runs){0};
}

static pb_runs room_for(const pb_runner *r, uint64_t key, size_t count)
{
    const size_t length = pb_result_length(r->query);
    return (pb_runs){0, length, key, pb_require_memory(malloc(count * length * sizeof(double))),
                     pb_require_memory(malloc(count * sizeof(double)))};
}

static void allow_tolerance(const pb_runner *r, pb_runs *runs)
{
    runs->scale = r->scale;
    for (size_t k = 0; k < runs->count; k++)
        runs->error[k] = r->reference->tolerance * runs->scale + r->reference->floor;
}

pb_runs pb_sample_reference(pb_runner *r, uint64_t key, size_t count)
{
    pb_runs runs = room_for(r, key, count);
    for (; runs.count < count && !pb_interruption(); runs.count++) {
        pb_source source = pb_source_sampling(key, runs.count);
        if (!pb_run_reference(r, runs.result + runs.count * runs.length, &source))
            break;
    }
    allow_tolerance(r, &runs);
    return runs;
}

static pb_runs walk(pb_runner *r)
{
    pb_runs runs = room_for(r, 0, PB_MOST_PATHS);
    pb_walk odometer = {0};
    runs.probability = pb_require_memory(malloc(PB_MOST_PATHS * sizeof *runs.probability));
    runs.drawn = pb_require_memory(malloc(PB_MOST_PATHS * sizeof *runs.drawn));
    for (size_t paths = 1;; paths++) {
        pb_source source = pb_source_walking(&odometer);
        if (paths > PB_MOST_PATHS ||
            !pb_run_reference(r, runs.result + runs.count * runs.length, &source) ||
            odometer.broken || (paths == 1 && odometer.paths > PB_MOST_PATHS)) {
            pb_clear_runs(&runs);
            return runs;
        }
        runs.probability[runs.count] = pb_walk_probability(&odometer);
        runs.drawn[runs.count] = r->drawn;
        runs.count += runs.probability[runs.count] > 0;
        if (!pb_walk_next(&odometer))
            break;
    }
    allow_tolerance(r, &runs);
    return runs;
}

/* The same draws run again with every step and every margin moved both ways, by more than rounding
 * would move them. A run that this changes out of proportion has met a kink, or is unstable. */
void pb_measure_errors(pb_runner *r, pb_runs *runs)
{
    const double nudge = r->reference->tolerance / 16 * (1 + (double)r->query->steps / 128);
    for (int side = -1; side <= 1; side += 2) {
        load(r, side * nudge);
        pb_runs moved = runs->key ? pb_sample_reference(r, runs->key, runs->count) : walk(r);
        for (size_t k = 0; k < runs->count; k++) {
            const double change =
                moved.count == runs->count
                    ? pb_largest_gap(pb_result_of(runs, k), pb_result_of(&moved, k), runs->length,
                                     INFINITY)
                    : INFINITY;
            runs->error[k] += change <= 64 * nudge * runs->scale ? 2 * change : INFINITY;
        }
        pb_clear_runs(&moved);
    }
    load(r, 0);
    for (size_t k = 0; k < runs->count; k++)
        runs->delicate += isinf(runs->error[k]) != 0;
}

void pb_walk_reference(pb_runner *runner)
{
    runner->walk = walk(runner);
    if (runner->walk.count > 0)
        pb_measure_errors(runner, &runner->walk);
}
