/* Draws in the Gram reading. A draw of rows is merged into a miss and a hit of the replaced row,
 * and its rows are then known only by the draw. All else is walked, with exact probabilities. */
#include <math.h>
#include <string.h>

#include "property_tests/prove/reader.h"

/* Takes the next branch, which a coupled draw has perhaps taken already. */
static size_t choose(pb_gram_reader *r, pb_opcode code, const pb_form *const *probability,
                     size_t choices)
{
    const size_t at = (size_t)r->machine.source->position;
    if (at >= PB_WALK_DEPTH)
        pb_cannot_read(r, pb_unknown(r->A, "a path is past the limit of 96 draws"));
    const bool again = at < r->machine.drawn;
    const size_t choice = pb_pick(r->machine.source, choices);
    const pb_form *p = probability ? probability[choice] : NULL;
    if (again && (r->walk.broken || r->branch[at].code != code ||
                  !pb_same_form(r->branch[at].probability, p)))
        pb_cannot_read(r, pb_unknown(r->A, "the coupled draws have different laws"));
    r->branch[at].code = code;
    r->branch[at].probability = p;
    r->branch[at].draw = 0;
    return choice;
}

const pb_form *pb_probability_of_path(pb_gram_reader *r)
{
    const pb_form *p = pb_unit(r->A->pool, 0, 0);
    for (size_t k = 0; k < r->walk.depth; k++)
        p = pb_multiple(r->A->pool, p,
                        r->branch[k].probability
                            ? r->branch[k].probability
                            : pb_fraction(r->A->pool, 1, r->walk.branch[k].arity));
    return p;
}

static size_t count_of(pb_gram_reader *r, const pb_symbolic *x, double least)
{
    const double count = pb_middle_of(pb_require_known(r, x));
    if (!(count >= least && count <= 1e8 && count == floor(count)))
        pb_cannot_read(
            r, pb_unknown(r->A, pb_take_text(r->A->pool, "this needs a whole number from %g to 1e8",
                                             least)));
    return (size_t)count;
}

/* ---- merged draws ---- */

/* The merged draw that the branch just taken is. */
static size_t merged_draw(pb_gram_reader *r, pb_merged_draw draw)
{
    pb_gram_model *model = r->model;
    draw.depth = (size_t)r->machine.source->position;
    size_t history[PB_WALK_DEPTH], k = model->draws - 1;
    const size_t bytes = draw.depth * sizeof *history;
    for (size_t at = 0; at < draw.depth; at++)
        history[at] = r->walk.branch[at].choice;
    while (k > 0 && (model->draw[k].depth != draw.depth ||
                     memcmp(model->draw[k].history, history, bytes) != 0))
        k--;
    if (k == 0) {
        draw.history = memcpy(pb_take(r->A->pool, 1, bytes), history, bytes);
        k = PB_PUSH(r->A->pool, model->draw, model->draws, draw);
    }
    return r->branch[draw.depth - 1].draw = k;
}

static bool can_hit(const pb_gram_reader *r)
{
    return pb_has_neighbour(r->model->q) && r->model->parameters.replaced != SIZE_MAX;
}

/* Real rows for a witness: each draw takes a pair that none before it had, while there is one. */
static void take_rows_in_turn(pb_gram_reader *r, pb_merged_draw *draw)
{
    const size_t first = can_hit(r),
                 n = r->model->parameters.n ? r->model->parameters.n : PB_WALK_DEPTH + 3,
                 others = n - first;
    size_t turn = 0;
    for (size_t k = 0; k + 1 < r->machine.source->position; k++)
        turn += r->branch[k].draw && r->model->draw[r->branch[k].draw].hit == draw->hit;
    draw->row[0] = first + turn % others;
    draw->row[1] = others > 1 ? first + (turn + 1 + turn / others % (others - 1)) % others : 0;
    if (draw->hit) {
        const size_t side = r->model->parameters.detail == PB_HIT_OR_MISS && draw->of_pair
                                ? turn / others % 2
                                : draw->side_of_hit;
        draw->row[1 - side] = draw->row[0];
        draw->row[side] = 0;
    }
    for (size_t side = 0; side <= draw->of_pair; side++)
        r->model->rows = draw->row[side] < r->model->rows ? r->model->rows : draw->row[side] + 1;
}

static size_t merge(pb_gram_reader *r, bool of_pair)
{
    pb_pool *pool = r->A->pool;
    const size_t n = r->model->parameters.n, rows = 1 + (size_t)of_pair;
    const size_t hits = !can_hit(r)                                     ? 0
                        : r->model->parameters.detail == PB_SIDE_OF_HIT ? rows
                                                                        : 1,
                 misses = !hits || n != rows;
    if (n > 0 && n < rows)
        pb_cannot_read(r, pb_unknown(r->A, "a pair needs two rows"));
    const pb_form *hit = n && hits ? pb_fraction(pool, (long)(rows / hits), n) : NULL,
                  *miss = n && hits ? pb_fraction(pool, (long)(n - rows), n) : NULL;
    const size_t choice = choose(r, of_pair ? PB_DO_TRAIN : PB_DO_MARK,
                                 (const pb_form *[]){miss, hit, hit} + !misses, misses + hits);
    pb_merged_draw draw = {
        .of_pair = of_pair, choice >= misses, choice >= misses ? choice - misses : 0};
    take_rows_in_turn(r, &draw);
    return merged_draw(r, draw);
}

void pb_draw_rows(pb_gram_reader *r, const pb_symbolic *size, bool of_pair,
                  const pb_symbolic *row[2])
{
    const pb_parameters *p = &r->model->parameters;
    if (p->detail != PB_EVERY_ROW &&
        (size->is_n || (p->n > 0 && pb_middle_of(size) == (double)p->n))) {
        const size_t draw = merge(r, of_pair);
        for (size_t side = 0; side < 2; side++)
            row[side] =
                pb_symbolic_of(r->A, (pb_symbolic){PB_ROW_NUMBER, .example = {0, draw, side}});
        return;
    }
    const size_t n = count_of(r, size, 1 + of_pair), i = choose(r, PB_DO_PICK, NULL, n),
                 other = of_pair ? choose(r, PB_DO_PICK, NULL, n - 1) : 0;
    row[0] = pb_as_written(r->A, (double)i);
    row[1] = pb_as_written(r->A, (double)(other + (other >= i)));
}

/* Unless the sides of a hit are told apart, either of its rows may be the replaced one. */
const pb_symbolic *pb_row_of(pb_gram_reader *r, const pb_list *sample, const pb_symbolic *row)
{
    const pb_symbolic *whole = pb_whole_in_list(r, sample);
    if (!whole && pb_is_exact(row))
        return pb_item_at(r, sample, (size_t)pb_middle_of(row));
    if (!whole || whole->kind != PB_WHOLE_SAMPLE || row->kind != PB_ROW_NUMBER)
        return row->kind == PB_UNKNOWN ? row : pb_merged_away(r->A);
    const pb_merged_draw *draw = &r->model->draw[row->example.draw];
    const bool replaced = draw->hit && (r->model->parameters.detail == PB_HIT_OR_MISS ||
                                        draw->side_of_hit == row->example.side);
    return pb_symbolic_of(
        r->A,
        (pb_symbolic){PB_AN_EXAMPLE, .example = {replaced ? whole->example.id : PB_ANY_OTHER_ROW,
                                                 row->example.draw, row->example.side}});
}

/* Only a row and the same row of the neighbour are known to be equal, or not. */
const pb_symbolic *pb_are_same_example(pb_gram_reader *r, pb_abstract_example z,
                                       pb_abstract_example z2)
{
    const size_t row =
        PB_FIRST_ROW_ID +
        (r->model->parameters.detail == PB_EVERY_ROW ? r->model->parameters.replaced : 0);
    const bool twins = (z.id == row && z2.id == PB_THE_REPLACEMENT) ||
                       (z2.id == row && z.id == PB_THE_REPLACEMENT);
    r->model->compares_examples = true;
    if (z.draw != z2.draw || z.side != z2.side || (z.id != z2.id && !twins))
        return pb_unknown(r->A, "two examples may or may not be equal");
    if (!twins || !r->model->draw[z.draw].of_pair || r->model->parameters.detail != PB_HIT_OR_MISS)
        return pb_as_written(r->A, !twins);
    const pb_form *first = pb_new_scalar(
        r->A, (pb_scalar){PB_AN_ORDER, .a = pb_fraction(r->A->pool, (long)z.draw, 1)});
    return pb_linear(r->A,
                     z.side == 1 ? first : pb_less(r->A->pool, pb_unit(r->A->pool, 0, 0), first));
}

static void add_branch(pb_walk *path, size_t choice, size_t arity)
{
    path->broken = path->broken || path->depth == PB_WALK_DEPTH;
    if (path->broken)
        return;
    path->branch[path->depth].choice = choice;
    path->branch[path->depth++].arity = arity;
}

size_t pb_rows_of_witness(const pb_gram_model *model)
{
    const pb_field *sample = pb_sample_key(model->q);
    const size_t least = sample && sample->least > 2 ? sample->least : 2;
    return model->parameters.n                             ? model->parameters.n
           : model->parameters.path && model->rows > least ? model->rows
                                                           : least;
}

void pb_make_path_real(pb_gram_reader *r)
{
    pb_gram_model *model = r->model;
    const size_t n = pb_rows_of_witness(model);
    model->real_path = (pb_walk){0};
    for (size_t k = 0; k < r->walk.depth; k++) {
        const pb_merged_draw *draw = r->branch[k].draw ? &model->draw[r->branch[k].draw] : NULL;
        add_branch(&model->real_path, draw ? draw->row[0] : r->walk.branch[k].choice,
                   draw ? n : r->walk.branch[k].arity);
        if (draw && draw->of_pair)
            add_branch(&model->real_path, draw->row[1] - (draw->row[1] > draw->row[0]), n - 1);
    }
}

/* ---- other draws ---- */

static size_t heads(pb_gram_reader *r, const pb_instruction *at, size_t coins, const pb_symbolic *p)
{
    pb_pool *pool = r->A->pool;
    const pb_form *yes = pb_require_known(r, p)->form,
                  *no = pb_less(pool, pb_unit(pool, 0, 0), yes);
    if (!pb_is_exact(p) || pb_order(yes, NULL) < 0 || pb_order(no, NULL) < 0 || coins > 1000)
        pb_cannot_read(
            r,
            pb_unknown(r->A, "a proof takes at most 1000 coins, whose probability is a fraction"));
    if (!yes || !no)
        return choose(r, PB_DO_PICK, NULL, 1) + (yes ? coins : 0);
    const pb_form **law = pb_take(pool, coins + 1, sizeof(pb_form *));
    law[0] =
        pb_symbolic_apply(r->A, PB_POWER, pb_linear(r->A, no), pb_as_written(r->A, (double)coins))
            ->form;
    for (size_t k = 1; k <= coins; k++)
        law[k] = pb_multiple(
            pool, pb_multiple(pool, law[k - 1], pb_fraction(pool, (long)(coins + 1 - k), k)),
            pb_over(pool, yes, no));
    if (!law[0])
        pb_cannot_read(r, pb_unknown(r->A, "the probabilities have too many digits"));
    return choose(r, at->code, law, coins + 1);
}

static void draw_permutation(pb_gram_reader *r, pb_list *order, size_t n)
{
    order->length = 0;
    for (size_t i = 0; i < n; i++) {
        const size_t j = i > 0 ? choose(r, PB_DO_PICK, NULL, i + 1) : 0;
        pb_set_item(r, order, i, j < i ? pb_item_at(r, order, j) : NULL);
        ((const pb_symbolic **)order->item)[j] = pb_as_written(r->A, (double)i);
    }
}

/* Each example is a merged draw of its own, so that coupled samples share theirs row by row. */
static const pb_symbolic *draw_example(pb_gram_reader *r, const pb_instruction *at)
{
    const pb_symbolic *population = pb_read_register(r, at->in[0]);
    const size_t id = population->example.id;
    choose(r, PB_DO_ATOM, NULL, 1);
    if (population->kind != PB_AN_EXAMPLE)
        return pb_why_no_number(r->A, population);
    return pb_symbolic_of(
        r->A,
        (pb_symbolic){PB_AN_EXAMPLE, .example = {id, .draw = merged_draw(r, (pb_merged_draw){0})}});
}

void pb_read_draw(pb_gram_reader *r, const pb_instruction *at)
{
    const pb_symbolic *a = pb_read_register(r, at->in[0]), *b = pb_read_register(r, at->in[1]),
                      *row[2];
    pb_list *list = &r->machine.list[at->to];
    if (at->code == PB_DO_PICK || at->code == PB_DO_PAIR) {
        pb_draw_rows(r, a, at->code == PB_DO_PAIR, row);
        for (pb_register k = 0; k < pb_outputs(at); k++)
            pb_write_register(r, at->to + k, row[k]);
    } else if (at->code == PB_DO_COIN || at->code == PB_DO_BINOMIAL) {
        const size_t count =
            at->code == PB_DO_COIN ? heads(r, at, 1, a) : heads(r, at, count_of(r, a, 0), b);
        pb_write_register(r, at->to, pb_as_written(r->A, (double)count));
    } else if (at->code == PB_DO_PERMUTATION) {
        draw_permutation(r, list, count_of(r, a, 0));
    } else if (at->code == PB_DO_ATOM) {
        pb_write_register(r, at->to, draw_example(r, at));
    } else if (at->code == PB_DO_SAMPLE) {
        list->length = 0;
        for (size_t i = 0, n = count_of(r, b, 0); i < n; i++)
            pb_set_item(r, list, i, draw_example(r, at));
    } else {
        pb_cannot_read(r, pb_unknown(r->A, "this draw cannot be walked"));
    }
}
