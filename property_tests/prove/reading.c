/* Runs a claim's program on symbols, along each of its paths. */
#include <math.h>
#include <string.h>

#include "property_tests/prove/reader.h"
#include "theorems/language/run/natives.h"

#define MOST_BYTES ((size_t)1 << 29)

enum {
    MOST_PATHS = 4096
};

/* ---- registers ---- */

static const pb_symbolic *held_in(const void *slot)
{
    static const pb_symbolic zero = {PB_LINEAR, .nonnegative = true};
    const pb_symbolic *value = *(const pb_symbolic *const *)slot;
    return value ? value : &zero;
}

const pb_symbolic *pb_read_register(pb_gram_reader *r, pb_register at)
{
    return held_in(pb_number_in(&r->machine, at));
}

void pb_write_register(pb_gram_reader *r, pb_register at, const pb_symbolic *value)
{
    *(const pb_symbolic **)pb_number_in(&r->machine, at) = value;
}

const pb_symbolic *pb_item_at(pb_gram_reader *r, const pb_list *list, size_t k)
{
    return held_in(pb_number_at(&r->machine, list, k));
}

void pb_set_item(pb_gram_reader *r, pb_list *list, size_t k, const pb_symbolic *value)
{
    pb_resize(&r->machine, NULL, list, k + 1, 1);
    ((const pb_symbolic **)list->item)[k] = value;
}

const pb_symbolic *pb_whole_in_list(pb_gram_reader *r, const pb_list *list)
{
    return list->length == 1 && pb_item_at(r, list, 0)->kind >= PB_WHOLE_VECTOR
               ? pb_item_at(r, list, 0)
               : NULL;
}

void pb_fill_with_whole(pb_gram_reader *r, pb_list *list, const pb_symbolic *whole)
{
    pb_symbolic copy = *whole;
    copy.kind = copy.kind < PB_WHOLE_VECTOR ? PB_WHOLE_UNKNOWN : copy.kind;
    pb_set_item(r, list, 0, pb_symbolic_of(r->A, copy));
}

_Noreturn void pb_cannot_read(pb_gram_reader *r, const pb_symbolic *unknown)
{
    r->model->failure = unknown;
    pb_end(&r->machine, NULL, PB_NO_DEFINITION, "%s", unknown->cause);
}

const pb_symbolic *pb_require_known(pb_gram_reader *r, const pb_symbolic *x)
{
    if (!pb_is_known(x))
        pb_cannot_read(r, pb_symbolic_apply(r->A, PB_UNEQUAL, x, pb_linear(r->A, NULL)));
    return x;
}

/* ---- vectors ---- */

const pb_symbolic *pb_as_whole_vector(pb_gram_reader *r, const pb_form *v)
{
    return pb_symbolic_of(r->A, (pb_symbolic){PB_WHOLE_VECTOR, .form = v});
}

static const pb_symbolic *by_coordinates(pb_gram_reader *r, const pb_symbolic *whole)
{
    return whole && whole->kind == PB_WHOLE_SAMPLE ? pb_merged_away(r->A)
           : whole && whole->kind == PB_WHOLE_UNKNOWN
               ? pb_why_no_number(r->A, whole)
               : pb_unknown(r->A, "a proof is for every dimension, so vectors have no coordinates");
}

const pb_symbolic *pb_read_vector(pb_gram_reader *r, pb_register at)
{
    const pb_symbolic *whole = pb_whole_in_list(r, &r->machine.list[at]);
    if (r->machine.list[at].length == 0)
        return pb_as_whole_vector(r, NULL);
    return whole && whole->kind == PB_WHOLE_VECTOR ? whole : by_coordinates(r, whole);
}

const pb_symbolic *pb_combine_vectors(pb_gram_reader *r, const pb_symbolic *a,
                                      const pb_symbolic *factor, const pb_symbolic *b)
{
    if (a->kind != PB_WHOLE_VECTOR || b->kind != PB_WHOLE_VECTOR)
        return a->kind != PB_WHOLE_VECTOR ? a : b;
    if (!isfinite(pb_middle_of(factor)))
        return factor->kind > PB_IRRATIONAL ? pb_why_no_number(r->A, factor)
               : factor->kind == PB_LINEAR && pb_depends_on_order(r->A, factor->form)
                   ? pb_merged_away(r->A)
                   : pb_unknown(r->A, "the factor of a vector must be a finite constant");
    return pb_as_whole_vector(
        r, pb_add_multiple(r->A->pool, a->form, pb_step_of(r->A, factor), b->form));
}

static const pb_symbolic *vector_result(pb_gram_reader *r, const pb_instruction *at)
{
    pb_algebra *A = r->A;
    const pb_symbolic *zero = pb_as_whole_vector(r, NULL), *b = pb_read_register(r, at->in[1]),
                      *u = pb_read_vector(r, at->in[at->code == PB_DO_SCALE]);
    if (at->code == PB_DO_COMBINE)
        return pb_combine_vectors(r, u, at->sign < 0 ? pb_symbolic_apply(A, PB_NEGATE, b, b) : b,
                                  pb_read_vector(r, at->in[2]));
    if (at->code != PB_DO_PROJECT)
        return pb_combine_vectors(r, zero,
                                  at->code == PB_DO_SCALE
                                      ? pb_read_register(r, at->in[0])
                                      : pb_symbolic_apply(A, PB_DIVIDE, pb_as_written(A, 1), b),
                                  u);
    const pb_symbolic *radius2 = pb_symbolic_apply(A, PB_MULTIPLY, b, b);
    if (u->kind != PB_WHOLE_VECTOR || pb_middle_of(b) == INFINITY)
        return u;
    if (!(pb_middle_of(b) >= 0))
        return b->kind == PB_UNKNOWN ? b : pb_unknown(A, "the radius must be a constant");
    return pb_as_whole_vector(r, pb_projection_of(r->model, u->form, pb_step_of(A, radius2)));
}

static const pb_symbolic *inner_product(pb_gram_reader *r, const pb_instruction *at)
{
    const pb_symbolic *u = pb_read_vector(r, at->in[0]),
                      *v = at->code == PB_DO_DOT ? pb_read_vector(r, at->in[1]) : u;
    if (u->kind != PB_WHOLE_VECTOR || v->kind != PB_WHOLE_VECTOR)
        return u->kind != PB_WHOLE_VECTOR ? u : v;
    if (at->code == PB_DO_NORM)
        return pb_norm_of(r->A, u->form);
    const bool square = pb_same_form(u->form, v->form);
    return pb_symbolic_of(r->A, (pb_symbolic){PB_LINEAR, pb_inner(r->A->pool, u->form, v->form),
                                              square, .square_of = square ? u->form : NULL});
}

/* ---- instructions ---- */

static void make_unknown(pb_gram_reader *r, const pb_instruction *at, const pb_symbolic *unknown)
{
    for (pb_register to = at->to; to < at->to + pb_outputs(at); to++) {
        if (pb_levels(r->machine.program->facts[to].type) > 1)
            pb_cannot_read(r, unknown);
        pb_write_register(r, to, unknown);
        pb_fill_with_whole(r, &r->machine.list[to], unknown);
    }
}

/* Of the functions that only C has, the sums of the steps are known. */
static void call_native(pb_gram_reader *r, const pb_instruction *at)
{
    const char *name = pb_native_at(at->target)->name;
    const pb_symbolic *unknown = pb_unknown(
                          r->A, pb_take_text(r->A->pool, "%s is computed from the case", name)),
                      *T = pb_read_register(r, at->in[0]), *sum = pb_linear(r->A, NULL),
                      *squares = sum;
    const pb_list *steps = &r->machine.list[at->in[1]];
    const bool listed = pb_levels(r->machine.program->facts[at->in[1]].type) > 0;
    make_unknown(r, at, unknown);
    if (strcmp(name, "run_bounds") != 0 ||
        !(pb_middle_of(T) <= (listed ? (double)steps->length : PB_MOST_STEPS_READ)))
        return;
    for (size_t t = 0; (double)t < pb_middle_of(T); t++) {
        const pb_symbolic *eta = listed ? pb_item_at(r, steps, t) : pb_read_register(r, at->in[1]);
        sum = pb_symbolic_apply(r->A, PB_ADD, sum, eta);
        squares = pb_symbolic_apply(r->A, PB_ADD, squares,
                                    pb_symbolic_apply(r->A, PB_MULTIPLY, eta, eta));
    }
    const pb_symbolic *result[] = {unknown, unknown, unknown, unknown, sum, squares};
    for (size_t k = 0; k < PB_LENGTH(result); k++)
        pb_set_item(r, &r->machine.list[at->to], k, result[k]);
}

static const pb_symbolic *operate(pb_gram_reader *r, const pb_instruction *at)
{
    const pb_symbolic *a = pb_read_register(r, at->in[0]), *b = pb_read_register(r, at->in[1]);
    if (a->kind != PB_AN_EXAMPLE || b->kind != PB_AN_EXAMPLE)
        return pb_symbolic_apply(r->A, at->code == PB_DO_MEAN ? PB_DIVIDE : at->operation, a, b);
    const pb_symbolic *same = pb_are_same_example(r, a->example, b->example);
    return at->operation == PB_EQUAL
               ? same
               : pb_symbolic_apply(r->A, PB_SUBTRACT, pb_as_written(r->A, 1), same);
}

/* A list that has no items of its own can be copied, and little else. True if this was such a case.
 */
static bool step_on_whole(pb_gram_reader *r, const pb_instruction *at)
{
    const pb_register_facts *facts = r->machine.program->facts;
    const pb_register of = at->code >= PB_DO_SET && at->code <= PB_DO_EXTEND ? at->to : at->in[0];
    const pb_symbolic *whole =
        pb_levels(facts[of].type) == 1 ? pb_whole_in_list(r, &r->machine.list[of]) : NULL;
    if (!whole && at->code == PB_DO_EXTEND && pb_levels(facts[of].type) == 1)
        whole = pb_whole_in_list(r, &r->machine.list[at->in[0]]);
    if (!whole)
        return false;
    if (whole->kind == PB_WHOLE_SAMPLE && at->code <= PB_DO_GET)
        pb_write_register(r, at->to,
                          at->code == PB_DO_LENGTH
                              ? pb_size_of_sample(r)
                              : pb_row_of(r, &r->machine.list[of], pb_read_register(r, at->in[1])));
    else
        make_unknown(r, at, by_coordinates(r, whole));
    return true;
}

/* A branch or a loop that an unknown decides leaves unknown all that it might write. It must not
 * draw, meet a line, or leave a loop around it. Returns where it ends. */
static size_t pass_over(pb_gram_reader *r, size_t first, const pb_symbolic *decider)
{
    const pb_code *code = r->A->random ? &r->machine.program->body : &r->machine.program->setup;
    const pb_symbolic *unknown =
        pb_symbolic_apply(r->A, PB_UNEQUAL, decider, pb_linear(r->A, NULL));
    const size_t end = pb_end_of_unit(code, first);
    for (const pb_instruction *at = code->at + first; at < code->at + end; at++) {
        if ((at->code >= PB_DO_OBSERVE && at->code <= PB_DO_TRAIN) ||
            (pb_is_jump(at) && at->target <= first))
            pb_cannot_read(r, unknown);
        make_unknown(r, at, unknown);
    }
    return end;
}

/* What else steers the machine must be known. A requirement that is not can only exclude cases. */
static size_t steer(pb_gram_reader *r, const pb_instruction *at, size_t next)
{
    const pb_opcode code = at->code;
    if ((code >= PB_DO_LENGTH && code <= PB_DO_SLICE && step_on_whole(r, at)) ||
        (code == PB_DO_REQUIRE && !pb_is_known(pb_read_register(r, at->in[0]))))
        return next;
    const size_t first = code == PB_DO_GET || code == PB_DO_VIEW || code == PB_DO_SLICE,
                 end = code == PB_DO_ENTER || code == PB_DO_SLICE  ? 3
                       : code == PB_DO_UNLESS || code == PB_DO_SET ? 1
                                                                   : 2 * first;
    for (size_t k = first; k < end; k++) {
        const pb_symbolic *x = pb_read_register(r, at->in[k]);
        if (pb_is_jump(at) && !pb_is_known(x))
            return pass_over(r, next - 1, x);
        pb_require_known(r, x);
    }
    return pb_step(&r->machine, at, next);
}

static size_t step(pb_gram_reader *r, const pb_instruction *at, size_t next)
{
    pb_list *to = &r->machine.list[at->to];
    /* clang-format off */
    switch (at->code) {
    case PB_DO_OBSERVE:  pb_read_observation(r, at); break;
    case PB_DO_OPERATE:
    case PB_DO_MEAN:     pb_write_register(r, at->to, operate(r, at)); break;
    case PB_DO_COMBINE: case PB_DO_SCALE: case PB_DO_OVER:
    case PB_DO_PROJECT:  pb_fill_with_whole(r, to, vector_result(r, at)); break;
    case PB_DO_DOT:
    case PB_DO_NORM:     pb_write_register(r, at->to, inner_product(r, at)); break;
    case PB_DO_PROPERTY: pb_write_register(r, at->to, pb_read_property(r, at->target)); break;
    case PB_DO_NATIVE:   call_native(r, at); break;
    case PB_DO_LOSS: case PB_DO_GRADIENT: case PB_DO_RISK: case PB_DO_RISK_GRADIENT: case PB_DO_ARGMIN:
    case PB_DO_TRAIN:    pb_read_on_losses(r, at); break;
    case PB_DO_ZEROS:
        if (pb_middle_of(pb_read_register(r, at->in[0])) <= PB_MOST_STEPS_READ)
            return pb_step(&r->machine, at, next);
        pb_fill_with_whole(r, to, pb_as_whole_vector(r, NULL));
        break;
    default:
        if (at->code <= PB_DO_REWIND)
            return steer(r, at, next);
        if (at->code < PB_DO_TRAIN)
            pb_read_draw(r, at);
        else
            make_unknown(r, at, pb_unknown(r->A, "a proof is for every loss of a class, so examples have no features or labels"));
    }
    /* clang-format on */
    return next;
}

/* ---- the kind of number ---- */

static void run(pb_machine *m, const pb_code *code)
{
    pb_gram_reader *r = (pb_gram_reader *)m;
    r->A->random = code == &m->program->body;
    for (size_t k = 0; k < PB_MAX_FIELDS && !r->A->random; k++)
        if (m->program->key[k])
            pb_read_key(r, k);
    for (size_t next = 0; next < code->count;) {
        const pb_instruction *at = &code->at[next++];
        r->A->at = at->syntax;
        if (r->A->pool->bytes > MOST_BYTES)
            pb_cannot_read(r, pb_unknown(r->A, "the model is past the limit of 512 MiB"));
        next = step(r, at, next);
    }
}

static void copy(void *to, const void *from)
{
    *(const pb_symbolic **)to = *(const pb_symbolic *const *)from;
}

static void set(pb_machine *m, void *x, double middle, double radius)
{
    (void)radius;
    *(const pb_symbolic **)x = pb_as_written(((pb_gram_reader *)m)->A, middle);
}

static double middle(const void *x)
{
    return pb_middle_of(held_in(x));
}

static const pb_number_kind symbols = {sizeof(pb_symbolic *), .copy = copy, set, middle,
                                       .run = run};

/* ---- the paths ---- */

static pb_ending run_paths(pb_gram_reader *r)
{
    const pb_symbolic *total[PB_MAX_SYMBOLS] = {0};
    const pb_walk *only = r->model->parameters.path;
    pb_ending ending = pb_run_setup(&r->machine);
    pb_add_path_to_means(r, total, pb_unit(r->A->pool, 0, 0));
    r->walk = only ? *only : r->walk;
    const size_t lines_of_setup = r->lines;
    for (size_t paths = 1; ending == PB_RAN; paths++) {
        pb_source source = pb_source_walking(&r->walk);
        const size_t first = r->model->sightings;
        r->queries = 0;
        r->lines = lines_of_setup;
        if ((ending = pb_run_body(&r->machine, &source)) != PB_RAN)
            break;
        if (r->walk.broken ||
            (!only && fmax((double)paths, paths == 1 ? r->walk.paths : 0) > MOST_PATHS)) {
            r->model->failure = pb_symbolic_of(
                r->A,
                (pb_symbolic){
                    PB_UNKNOWN,
                    .cause = "the draws are past the limit of 96 on a path, or of 4096 paths"});
            return PB_TOO_LARGE;
        }
        const pb_walk *path =
            first < r->model->sightings
                ? memcpy(pb_take(r->A->pool, 1, sizeof r->walk), &r->walk, sizeof r->walk)
                : NULL;
        for (size_t k = first; k < r->model->sightings; k++)
            r->model->sighting[k].path = path;
        pb_add_path_to_means(r, total, pb_probability_of_path(r));
        pb_make_path_real(r);
        if (only || !pb_walk_next(&r->walk))
            break;
    }
    r->A->random = false;
    if (ending == PB_RAN && !only)
        pb_sight_summaries(r, total);
    return ending;
}

void pb_read_model(pb_gram_model *model, pb_pool *pool, const pb_question *q,
                   const pb_parameters *parameters)
{
    *model = (pb_gram_model){{.pool = pool}, q, .parameters = *parameters};
    pb_new_vector(model, (pb_basis_vector){0});
    PB_PUSH(pool, model->draw, model->draws, (pb_merged_draw){0});
    pb_gram_reader r = {
        {&q->text->program, &symbols, .most_work = 1e8}, model, &model->A, .seen = json_object()};
    if (run_paths(&r) != PB_RAN && !model->failure && !model->unmet)
        model->failure = pb_symbolic_of(
            &model->A,
            (pb_symbolic){PB_UNKNOWN, .cause = pb_take_text(pool, "%s", r.machine.cause.message)});
    json_decref(r.seen);
    pb_machine_clear(&r.machine);
}
