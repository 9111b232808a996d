/* Loops, comprehensions, and sums over them. */
#include <math.h>
#include <string.h>

#include "theorems/language/compile/compiler.h"

static bool is_call(pb_compiler *c, const pb_syntax *e, const char *name)
{
    return e->kind == PB_A_CALL && strcmp(e->name, name) == 0 &&
           !pb_definition_named(c, PB_A_DEF, name);
}

typedef struct {
    pb_value from, to, step;
    pb_register counter; /* 0 for a new one */
} span;

/* `each` gets the counter. */
static void count_through(pb_compiler *c, const pb_syntax *at, span s, pb_each *each, void *context)
{
    const pb_register guard = c->guard,
                      counter = s.counter ? s.counter : pb_new_register(c, pb_a_number);
    const pb_register to = pb_copy_of(c, at, s.to).at, step = c->program->facts[s.step.at].constant
                                                                  ? s.step.at
                                                                  : pb_copy_of(c, at, s.step).at;
    const size_t enter =
        pb_emit(c, at, (pb_instruction){PB_DO_ENTER, .to = counter, .in = {s.from.at, to, step}});
    pb_loop loop = {c->frame->loop, .counter = counter};
    c->frame->loop = &loop;
    c->guard = counter;
    c->barrier = c->code.count;
    each(c, (pb_value){.at = counter}, context);
    pb_land_all(c, &loop.continues);
    pb_emit(c, at,
            (pb_instruction){PB_DO_NEXT, .to = counter, .in = {counter, to, step},
                             .target = (uint32_t)enter + 1});
    pb_land(c, enter);
    pb_land_all(c, &loop.breaks);
    c->frame->loop = loop.outer;
    c->guard = guard;
}

static span span_of(pb_compiler *c, const pb_syntax *range)
{
    const size_t count = range->children;
    if (count < 1 || count > 3)
        pb_fault_in(c, range, "range takes an end; a start and an end; or those and a step");
    span s = {.from = count > 1 ? pb_number_of(c, range->child[0]) : pb_constant(c, 0)};
    s.to = pb_number_of(c, range->child[count > 1]);
    s.step = count > 2 ? pb_number_of(c, range->child[2]) : pb_constant(c, 1);
    return s;
}

/* ---- lists, side by side ---- */

typedef struct {
    const pb_syntax *at;
    pb_value *list;
    size_t lists;
    bool numbered, zipped;
    pb_each *each;
    void *context;
} traversal;

static void visit_items(pb_compiler *c, pb_value index, void *context)
{
    const traversal *t = context;
    pb_value *item = pb_keep(c->r, t->lists + 1, sizeof *item);
    item[0] = index;
    for (size_t k = 0; k < t->lists; k++)
        item[t->numbered + k] = pb_item_of(c, t->at, t->list[k], index);
    t->each(c, t->numbered || t->zipped ? pb_tuple_of(c, item, t->numbered + t->lists) : *item,
            t->context);
}

static void traverse(pb_compiler *c, const pb_syntax *items, pb_each *each, void *context)
{
    traversal t = {items, .numbered = is_call(c, items, "enumerate"), is_call(c, items, "zip"),
                   each, context};
    t.lists = t.numbered || t.zipped ? items->children : 1;
    if (t.lists == 0 || (t.numbered && t.lists > 1))
        pb_fault_in(c, items, "%s takes %s", items->name, t.zipped ? "lists" : "one list");
    t.list = pb_keep(c->r, t.lists, sizeof *t.list);
    pb_value length = {0};
    for (size_t k = 0; k < t.lists; k++) {
        t.list[k] = pb_list_of(c, t.numbered || t.zipped ? items->child[k] : items);
        const pb_value own = pb_length_of(c, items, t.list[k]);
        length = k == 0 ? own : pb_operate(c, items, PB_MIN, length, own);
    }
    count_through(c, items, (span){pb_constant(c, 0), length, .step = pb_constant(c, 1)},
                  visit_items, &t);
}

/* ---- comprehensions ---- */

typedef struct {
    const pb_syntax *whole;
    size_t clause;
    pb_each *each;
    void *context;
} comprehension;

/* The names of a comprehension are its own, and hide any others. */
static void bind_target(pb_compiler *c, const pb_syntax *target, pb_value item)
{
    if (target->kind == PB_A_NAME) {
        pb_bind(c, target->name, item);
        return;
    }
    if (target->kind != PB_A_TUPLE)
        pb_fault_in(c, target, "expected a name after `for`");
    item = pb_unpack(c, target, item);
    for (size_t k = 0; k < target->children; k++)
        bind_target(c, target->child[k], item.part[k]);
}

static void go_on_from(pb_compiler *c, comprehension rest);

static void bind_and_go_on(pb_compiler *c, pb_value item, void *context)
{
    comprehension rest = *(const comprehension *)context;
    const size_t variables = c->frame->variables;
    bind_target(c, rest.whole->child[rest.clause++]->child[0], item);
    go_on_from(c, rest);
    c->frame->variables = variables;
}

static void go_on_from(pb_compiler *c, comprehension rest)
{
    const pb_syntax *clause =
        rest.clause < rest.whole->children ? rest.whole->child[rest.clause] : NULL;
    if (!clause) {
        rest.each(c, pb_value_of(c, rest.whole->child[0]), rest.context);
    } else if (clause->kind == PB_A_FOR) {
        pb_for_each(c, clause->child[1], bind_and_go_on, &rest);
    } else {
        const pb_register guard = c->guard;
        const size_t jump = pb_open_branch(c, clause, pb_number_of(c, clause->child[0]));
        rest.clause++;
        go_on_from(c, rest);
        pb_land(c, jump);
        c->guard = guard;
    }
}

void pb_for_each(pb_compiler *c, const pb_syntax *items, pb_each *each, void *context)
{
    if (++c->calls > 4 * (size_t)PB_MAX_NESTING)
        pb_fault_in(c, items, "loops and calls are nested deeper than the limit of 64");
    if (items->kind == PB_A_COMPREHENSION)
        go_on_from(c, (comprehension){items, 1, each, context});
    else if (is_call(c, items, "range"))
        count_through(c, items, span_of(c, items), each, context);
    else
        traverse(c, items, each, context);
    c->calls--;
}

/* ---- the statement ---- */

static void run_block(pb_compiler *c, pb_value item, void *context)
{
    const pb_syntax *loop = context;
    pb_assign(c, loop->child[0], item);
    pb_compile_block(c, loop->child[2]);
}

static bool mentions_assigned(const pb_syntax *e, const pb_syntax *loop)
{
    bool found = e->kind == PB_A_NAME && pb_assigns(loop, e->name);
    for (size_t k = 0; k < e->children && !found; k++)
        found = mentions_assigned(e->child[k], loop);
    return found;
}

/* A name that the block leaves alone is itself the counter. A list is read as it was when the loop
 * began, so a comprehension is written out first. */
void pb_compile_for(pb_compiler *c, const pb_syntax *loop)
{
    const pb_syntax *target = loop->child[0], *items = loop->child[1];
    if (is_call(c, items, "range")) {
        span s = span_of(c, items);
        pb_open_compound(c, loop);
        if (target->kind == PB_A_NAME && !pb_assigns(loop->child[2], target->name)) {
            const pb_value own = pb_own_variable(c->frame, target->name)->value;
            if (pb_has_type(c, own, pb_a_number) || pb_has_type(c, own, (pb_value_type){0}))
                c->program->facts[s.counter = own.at].type = pb_a_number;
        }
        count_through(c, items, s, run_block, (void *)loop);
    } else if (items->kind == PB_A_COMPREHENSION || mentions_assigned(items, loop)) {
        pb_syntax *kept = pb_new_syntax(c->r, PB_A_NAME, items->place);
        kept->name = pb_keep_text(c->r, "the list at %zu", items->place.start);
        pb_bind(c, kept->name, pb_collect(c, items));
        pb_open_compound(c, loop);
        pb_for_each(c, kept, run_block, (void *)loop);
    } else {
        pb_open_compound(c, loop);
        pb_for_each(c, items, run_block, (void *)loop);
    }
    pb_close_compound(c);
}

/* ---- what loops make ---- */

typedef struct {
    const pb_syntax *at;
    pb_operation operation;
    pb_value total, count, term;
} accumulation;

static void append_item(pb_compiler *c, pb_value item, void *context)
{
    const accumulation *a = context;
    pb_append(c, a->at, a->total.at, item);
}

static accumulation start(pb_compiler *c, const pb_syntax *at, unsigned lists)
{
    accumulation a = {at, .total = pb_compute(c, at, (pb_value_type){PB_OF_UNKNOWN, lists},
                                              (pb_instruction){.code = PB_DO_CLEAR})};
    a.total.temporary = false;
    return a;
}

pb_value pb_collect(pb_compiler *c, const pb_syntax *items)
{
    accumulation a = start(c, items, 1);
    pb_for_each(c, items, append_item, &a);
    return a.total;
}

static void append_all(pb_compiler *c, pb_value index, void *context)
{
    const accumulation *a = context;
    (void)index;
    pb_extend(c, a->at, a->total.at, a->term);
}

pb_value pb_repeat(pb_compiler *c, const pb_syntax *at, pb_value list, pb_value times)
{
    accumulation a = start(c, at, 1);
    a.term = list;
    count_through(
        c, at,
        (span){pb_constant(c, 0), pb_as(c, at, times, pb_a_number), .step = pb_constant(c, 1)},
        append_all, &a);
    return a.total;
}

static void accumulate(pb_compiler *c, pb_value item, void *context)
{
    accumulation *a = context;
    item = pb_single(c, a->at, item);
    const bool vector = a->operation == PB_ADD && pb_has_type(c, item, pb_a_vector);
    a->term = vector ? item : pb_as(c, a->at->child[0], item, pb_a_number);
    c->program->facts[a->total.at].type = vector ? pb_a_vector : pb_a_number;
    pb_store(c, a->at, a->total.at, pb_arithmetic(c, a->at, a->operation, a->total, a->term), "");
    if (a->count.at)
        pb_store(c, a->at, a->count.at, pb_operate(c, a->at, PB_ADD, a->count, pb_constant(c, 1)),
                 "");
}

/* A sum of m signs, or of m equal coins, is one binomial count, which has m + 1 paths and not 2^m.
 */
static bool sum_as_binomial(pb_compiler *c, accumulation *a)
{
    const pb_syntax *items = a->at->child[0];
    if (c->couples || a->operation != PB_ADD || items->kind != PB_A_COMPREHENSION ||
        items->children != 2)
        return false;
    const pb_syntax *term = items->child[0], *target = items->child[1]->child[0],
                    *range = items->child[1]->child[1];
    const bool signs = is_call(c, term, "sign") && term->children == 0,
               coins = is_call(c, term, "coin") && term->children == 1 &&
                       target->kind == PB_A_NAME &&
                       (term->child[0]->kind == PB_A_NUMBER ||
                        (term->child[0]->kind == PB_A_NAME &&
                         strcmp(term->child[0]->name, target->name) != 0));
    if (!(signs || coins) || !is_call(c, range, "range") || range->children != 1)
        return false;
    a->count = pb_operate(c, range, PB_MAX, pb_number_of(c, range->child[0]), pb_constant(c, 0));
    const pb_value p = signs ? pb_constant(c, 0.5) : pb_number_of(c, term->child[0]);
    a->total = pb_compute(c, term, pb_a_number,
                          (pb_instruction){PB_DO_BINOMIAL, .in = {a->count.at, p.at}});
    if (signs)
        a->total = pb_operate(c, term, PB_SUBTRACT, pb_operate(c, term, PB_ADD, a->total, a->total),
                              a->count);
    return true;
}

pb_value pb_reduce(pb_compiler *c, const pb_syntax *call)
{
    const bool sum = strcmp(call->name, "sum") == 0, mean = strcmp(call->name, "mean") == 0;
    accumulation a = {call, .operation = sum || mean ? PB_ADD : pb_function_named(call->name)};
    if (!sum_as_binomial(c, &a)) {
        a.total =
            sum || mean
                ? start(c, call, 0).total
                : pb_copy_of(c, call, pb_constant(c, a.operation == PB_MIN ? INFINITY : -INFINITY));
        a.count = sum ? (pb_value){0} : pb_copy_of(c, call, pb_constant(c, 0));
        a.total.temporary = a.count.temporary = false;
        pb_for_each(c, call->child[0], accumulate, &a);
    }
    if (sum)
        return a.total;
    pb_emit(c, call,
            (pb_instruction){PB_DO_REQUIRE, .in = {a.count.at},
                             .text = pb_keep_text(c->r, "this is the %s of nothing", call->name)});
    if (pb_has_type(c, a.total, pb_a_vector))
        return pb_arithmetic(c, call, PB_DIVIDE, a.total, a.count);
    return pb_compute(
        c, call, pb_a_number,
        (pb_instruction){PB_DO_MEAN,
                         .in = {a.total.at, mean ? a.count.at : pb_constant(c, 1).at, a.term.at}});
}
