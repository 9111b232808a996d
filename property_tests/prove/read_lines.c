/* Hypotheses, lines and means in the Gram reading. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/memory.h"
#include "property_tests/prove/reader.h"

/* ---- hypotheses ---- */

static void add_premise(pb_gram_reader *r, pb_sighting *to, const char *name,
                        const pb_symbolic *small, const pb_symbolic *large)
{
    pb_algebra *A = r->A;
    if (small->kind > PB_IRRATIONAL || large->kind > PB_IRRATIONAL || isinf(pb_middle_of(small)) ||
        isinf(pb_middle_of(large)))
        return;
    const pb_premise premise = {pb_form_of(A, small), pb_form_of(A, large), name};
    if (to) {
        PB_PUSH(A->pool, to->premise, to->premises, premise);
        return;
    }
    for (const pb_premise *p = r->model->premise; p < r->model->premise + r->model->premises; p++)
        if (pb_same_form(p->small, premise.small) && pb_same_form(p->large, premise.large))
            return;
    PB_PUSH(A->pool, r->model->premise, r->model->premises, premise);
    const pb_symbolic *radius2 =
        small->length_of ? pb_symbolic_apply(A, PB_MULTIPLY, large, large) : large;
    if ((small->length_of || small->square_of) && pb_is_exact(radius2))
        PB_PUSH(A->pool, r->model->in_ball, r->model->in_balls,
                (pb_in_ball){small->length_of ? small->length_of : small->square_of,
                             .radius2 = radius2->form});
}

static void add_premises(pb_gram_reader *r, pb_sighting *to, const pb_condition *condition,
                         const pb_symbolic *const *value, size_t k)
{
    const pb_node *node = &condition->formula->node[k];
    const pb_operation operation = pb_is_known(value[k]) ? PB_NUMBER : node->operation;
    if (operation == PB_AND) {
        add_premises(r, to, condition, value, node->left);
        add_premises(r, to, condition, value, node->right);
    }
    if (operation == PB_LESS || operation == PB_AT_MOST || operation == PB_EQUAL)
        add_premise(r, to, condition->name, value[node->left], value[node->right]);
    if (operation == PB_GREATER || operation == PB_AT_LEAST || operation == PB_EQUAL)
        add_premise(r, to, condition->name, value[node->right], value[node->left]);
}

/* False if it is known to fail. What cannot be modelled is left out, which only claims more. */
static bool assume(pb_gram_reader *r, pb_sighting *to, const pb_condition *condition)
{
    if (!condition->formula)
        return true;
    const pb_symbolic *const *value = pb_symbolic_formula(r->A, condition->formula, r->symbol);
    add_premises(r, to, condition, value, condition->formula->count - 1);
    return pb_middle_of(value[condition->formula->count - 1]) != 0;
}

/* ---- lines ---- */

static const pb_symbolic *side_of(pb_gram_reader *r, const pb_formula *formula)
{
    const pb_symbolic *side = pb_symbolic_formula(r->A, formula, r->symbol)[formula->count - 1];
    return side->kind > PB_IRRATIONAL ? pb_why_no_number(r->A, side)
           : isinf(pb_middle_of(side))
               ? pb_unknown(r->A, "a side is infinite, as G and L are unless they are set")
               : side;
}

static bool is_new(pb_gram_reader *r, const pb_sighting *s)
{
    pb_text key;
    FILE *file = pb_text_stream(&key);
    const pb_symbolic *sides[] = {s->lhs, s->rhs};
    fprintf(file, "%zu", s->line);
    for (size_t k = 0; k < 2; k++)
        pb_write_form(file, sides[k]->kind == PB_UNKNOWN ? pb_unit(r->A->pool, UINT32_MAX, 0)
                                                         : pb_form_of(r->A, sides[k]));
    for (size_t k = 0; k < s->premises; k++)
        pb_write_form(file, pb_less(r->A->pool, s->premise[k].large, s->premise[k].small));
    fclose(file);
    const bool unseen = !json_object_get(r->seen, key.bytes);
    json_object_set_new(r->seen, key.bytes, json_true());
    free(key.bytes);
    return unseen;
}

static void sight(pb_gram_reader *r, const pb_observation *o)
{
    const pb_question *q = r->model->q;
    pb_sighting s = {.number = r->lines++, .at = r->A->at = o->syntax};
    while (s.line < q->lines && q->line[s.line].line != &q->claim->lines[o->index])
        s.line++;
    size_t own = 0;
    while (q->claim->hypotheses[own].name)
        own++;
    for (size_t k = own; k < q->conditions; k++)
        if (!assume(r, &s, &q->condition[k]))
            return;
    if (s.line == q->lines)
        return;
    s.lhs = side_of(r, q->line[s.line].lhs);
    s.rhs = side_of(r, q->line[s.line].rhs);
    if (is_new(r, &s))
        PB_PUSH(r->A->pool, r->model->sighting, r->model->sightings, s);
}

void pb_read_observation(pb_gram_reader *r, const pb_instruction *at)
{
    const pb_observation *o = &r->machine.program->observation[at->target];
    if (o->kind == PB_SEE_MEAN || o->kind == PB_SEE_TAIL) {
        r->on_path[o->index] =
            o->kind == PB_SEE_MEAN
                ? pb_read_register(r, o->binding->from)
                : pb_unknown(r->A,
                             "a proof is about every path, or about means, and not about a tail");
        return;
    }
    for (size_t k = 0; k < o->bindings; k++)
        r->symbol[o->binding[k].symbol] = pb_read_register(r, o->binding[k].from);
    if (o->kind == PB_SEE_PATH)
        sight(r, o);
    if (o->kind == PB_SEE_SUMMARY) {
        r->summary[o->index].observation = o;
        memcpy((void *)r->summary[o->index].value, (const void *)r->symbol, sizeof r->symbol);
    }
    const pb_condition *condition = &r->model->q->condition[o->index];
    if (o->kind == PB_SEE_HYPOTHESIS && !assume(r, NULL, condition)) {
        r->model->unmet = pb_take_text(r->A->pool, "the hypothesis '%s' fails: %s", condition->name,
                                       condition->text);
        pb_end(&r->machine, NULL, PB_OUTSIDE, "%s", r->model->unmet);
    }
}

/* ---- means ---- */

void pb_add_path_to_means(pb_gram_reader *r, const pb_symbolic **total, const pb_form *probability)
{
    pb_algebra *A = r->A;
    bool merged = false, unweighted = false;
    for (size_t k = 0; k < r->walk.depth; k++) {
        merged = merged || r->branch[k].draw;
        unweighted = unweighted || (r->branch[k].draw && r->walk.branch[k].arity > 1 &&
                                    !r->branch[k].probability);
    }
    for (size_t k = 0; k < PB_MAX_SYMBOLS; r->on_path[k++] = NULL) {
        if (!r->on_path[k])
            continue;
        pb_symbolic x = unweighted ? *pb_size_of_sample(r) : *r->on_path[k];
        x.form = x.kind == PB_LINEAR && merged ? pb_averaged(A, x.form) : x.form;
        total[k] = pb_symbolic_apply(
            A, PB_ADD, total[k] ? total[k] : pb_linear(A, NULL),
            pb_symbolic_apply(A, PB_MULTIPLY, pb_linear(A, probability), pb_symbolic_of(A, x)));
    }
}

void pb_sight_summaries(pb_gram_reader *r, const pb_symbolic *const *total)
{
    for (size_t line = 0; line < PB_MAX_LINES; line++) {
        for (size_t k = 0; k < PB_MAX_SYMBOLS; k++)
            r->symbol[k] = total[k] ? total[k] : r->summary[line].value[k];
        if (r->summary[line].observation)
            sight(r, r->summary[line].observation);
    }
}
