/* Losses, risks, minimisers and runs of SGD in the Gram reading. */
#include <math.h>

#include "property_tests/prove/reader.h"

enum {
    MOST_QUERIES = 400 /* new ones on a path */
};

static bool is_pairwise(const pb_gram_reader *r)
{
    return r->machine.program->loss == PB_PAIRWISE_LOSS;
}

/* A risk or one loss, as a weighted sum of losses; or why it is not known. */
typedef struct {
    pb_part_of_risk *part;
    size_t parts;
    const pb_symbolic *unknown;
} objective;

static void add_part(pb_gram_reader *r, objective *F, const pb_symbolic *z, const pb_symbolic *z2,
                     const pb_form *weight)
{
    if (z->kind == PB_UNKNOWN || z2->kind == PB_UNKNOWN)
        F->unknown = z->kind == PB_UNKNOWN ? z : z2;
    if (F->unknown || !weight)
        return;
    const size_t loss = pb_loss_on(r->model, z->example, is_pairwise(r) ? z2->example : z->example);
    size_t k = 0;
    while (k < F->parts && F->part[k].loss != loss)
        k++;
    if (k == F->parts)
        PB_PUSH(r->A->pool, F->part, F->parts, (pb_part_of_risk){.loss = loss});
    F->part[k].weight = pb_plus(r->A->pool, F->part[k].weight, weight);
}

static objective one_loss(pb_gram_reader *r, const pb_symbolic *z, const pb_symbolic *z2)
{
    objective F = {0};
    add_part(r, &F, z, z2, pb_unit(r->A->pool, 0, 0));
    return F;
}

/* A mean of losses of the class is in the class. So the pairs without the replaced row are one
 * loss, and those with it another. */
static objective merged_risk(pb_gram_reader *r, const pb_symbolic *S)
{
    const pb_symbolic *other =
        pb_symbolic_of(r->A, (pb_symbolic){PB_AN_EXAMPLE, .example = {.id = PB_ANY_OTHER_ROW}});
    const size_t n = r->model->parameters.n, rows = 1 + (size_t)is_pairwise(r);
    objective F = {0};
    if (S->example.id == PB_ANY_OTHER_ROW)
        return one_loss(r, other, other);
    if (n < rows)
        return (objective){.unknown = n ? pb_unknown(r->A, "a pair needs two rows")
                                        : pb_size_of_sample(r)};
    add_part(r, &F, other, other, pb_fraction(r->A->pool, (long)(n - rows), n));
    add_part(r, &F, S, other, pb_fraction(r->A->pool, (long)rows, n));
    return F;
}

static objective risk_on(pb_gram_reader *r, pb_register X)
{
    const pb_list *S = &r->machine.list[X];
    if (r->machine.program->facts[X].type.base == PB_OF_POPULATIONS)
        return one_loss(r, pb_read_register(r, X), pb_read_register(r, X));
    const pb_symbolic *whole = pb_whole_in_list(r, S);
    if (whole)
        return whole->kind == PB_WHOLE_SAMPLE
                   ? merged_risk(r, whole)
                   : (objective){.unknown = pb_why_no_number(r->A, whole)};
    const size_t n = S->length, terms = is_pairwise(r) ? n * (n - 1) : n;
    objective F = {
        .unknown = terms == 0 || terms > MOST_QUERIES
                       ? pb_unknown(r->A, "the risk has no terms, or more than the limit of 400")
                       : NULL};
    for (size_t i = 0; i < n && !F.unknown; i++)
        for (size_t j = 0; j < n; j++)
            if ((i != j) == is_pairwise(r))
                add_part(r, &F, pb_item_at(r, S, i), pb_item_at(r, S, j),
                         pb_fraction(r->A->pool, 1, terms));
    return F;
}

typedef struct {
    const pb_symbolic *value, *gradient;
} answer;

static answer ask(pb_gram_reader *r, objective F, const pb_symbolic *w, bool for_gradient)
{
    pb_gram_model *model = r->model;
    const pb_form *value = NULL, *gradient = NULL;
    if (F.unknown || w->kind != PB_WHOLE_VECTOR)
        return F.unknown ? (answer){F.unknown, F.unknown} : (answer){w, w};
    for (const pb_part_of_risk *part = F.part; part < F.part + F.parts; part++) {
        const size_t before = model->queries,
                     k = pb_query_at(model, part->loss, w->form, for_gradient);
        model->query[k].for_gradient = model->query[k].for_gradient || for_gradient;
        value = pb_add_multiple(r->A->pool, value, part->weight, model->query[k].value);
        gradient = pb_add_multiple(r->A->pool, gradient, part->weight, model->query[k].gradient);
        if ((r->queries += model->queries - before) > MOST_QUERIES)
            pb_cannot_read(
                r, pb_unknown(r->A, "a path is past the limit of 400 values and gradients"));
    }
    return (answer){pb_symbolic_of(r->A, (pb_symbolic){PB_LINEAR, value, .nonnegative = true}),
                    pb_as_whole_vector(r, gradient)};
}

static void minimise(pb_gram_reader *r, const pb_instruction *at)
{
    pb_algebra *A = r->A;
    objective F = risk_on(r, at->in[0]);
    const pb_symbolic *lambda = pb_require_known(r, pb_read_register(r, at->in[1])),
                      *centre = pb_read_vector(r, at->in[2]);
    if (!r->model->parameters.convex)
        F.unknown = pb_unknown(A, "argmin needs a convex loss: assume that, or add --set convex=1");
    if (!pb_is_exact(lambda) || !lambda->nonnegative)
        F.unknown = pb_unknown(A, "argmin needs a lambda that is a fraction");
    const pb_symbolic *w = F.unknown ? F.unknown
                           : centre->kind != PB_WHOLE_VECTOR
                               ? centre
                               : pb_as_whole_vector(r, pb_minimiser_of(r->model, F.part, F.parts,
                                                                       lambda->form, centre->form));
    pb_symbolic least = *ask(r, F, w, false).value;
    const pb_form *gap = least.kind == PB_LINEAR ? pb_less(A->pool, w->form, centre->form) : NULL;
    if (gap)
        least.form = pb_add_multiple(A->pool, least.form,
                                     pb_multiple(A->pool, pb_fraction(A->pool, 1, 2), lambda->form),
                                     pb_inner(A->pool, gap, gap));
    pb_fill_with_whole(r, &r->machine.list[at->to], w);
    pb_write_register(r, at->to + 1, pb_symbolic_of(A, least));
}

/* ---- SGD ---- */

static pb_list *next_list(pb_gram_reader *r, pb_list *lists)
{
    pb_resize(&r->machine, NULL, lists, lists->length + 1, 2);
    return (pb_list *)lists->item + lists->length - 1;
}

typedef struct {
    const pb_symbolic *sum, *weight;
} average;

static void add_to_average(pb_gram_reader *r, average *mean, const pb_symbolic *weight,
                           const pb_symbolic *w)
{
    mean->sum = pb_combine_vectors(r, mean->sum, weight, w);
    mean->weight = pb_symbolic_apply(r->A, PB_ADD, mean->weight,
                                     pb_is_known(weight) && isfinite(pb_middle_of(weight))
                                         ? pb_linear(r->A, pb_step_of(r->A, weight))
                                         : weight);
}

static void train(pb_gram_reader *r, const pb_instruction *at)
{
    pb_algebra *A = r->A;
    pb_list *result = &r->machine.list[at->to];
    const pb_list *S = &r->machine.list[at->in[0]], *steps = &r->machine.list[at->in[2]];
    const bool listed = pb_levels(r->machine.program->facts[at->in[2]].type) > 0;
    const double T = pb_middle_of(pb_require_known(r, pb_read_register(r, at->in[1])));
    const pb_symbolic *zero = pb_as_whole_vector(r, NULL), *w = pb_read_vector(r, at->in[3]),
                      *previous = zero, *row[2],
                      *n = pb_whole_in_list(r, S) ? pb_size_of_sample(r)
                                                  : pb_as_written(A, (double)S->length);
    average mean[] = {{zero, pb_linear(A, NULL)}, {zero, pb_linear(A, NULL)}};
    if (listed && (pb_whole_in_list(r, steps) || (double)steps->length < T))
        pb_cannot_read(r, pb_unknown(A, "each step of the run needs a known size"));
    for (pb_run_result list = PB_RUN_ITERATES; list < PB_RUN_RESULTS; list++)
        result[list].length = 0;
    for (size_t t = 0; (double)t < T; t++) {
        const pb_symbolic *eta = listed ? pb_item_at(r, steps, t) : pb_read_register(r, at->in[2]);
        pb_draw_rows(r, n, true, row);
        const answer f =
            ask(r, one_loss(r, pb_row_of(r, S, row[0]), pb_row_of(r, S, row[1])), w, true);
        pb_list *pair = next_list(r, &result[PB_RUN_PAIRS]);
        pb_set_item(r, pair, 0, row[0]);
        pb_set_item(r, pair, 1, row[1]);
        pb_set_item(r, &result[PB_RUN_LOSSES], t, f.value);
        pb_fill_with_whole(r, next_list(r, &result[PB_RUN_ITERATES]), w);
        pb_fill_with_whole(r, next_list(r, &result[PB_RUN_GRADIENTS]), f.gradient);
        add_to_average(r, &mean[0], eta, w);
        add_to_average(r, &mean[1], pb_as_written(A, (double)t + 1), w);
        previous = w;
        w = pb_combine_vectors(r, w, eta,
                               pb_combine_vectors(r, zero, pb_as_written(A, -1), f.gradient));
    }
    pb_fill_with_whole(r, next_list(r, &result[PB_RUN_ITERATES]), w);
    pb_fill_with_whole(r, &result[PB_RUN_LAST], w);
    pb_fill_with_whole(r, &result[PB_RUN_PREVIOUS], previous);
    for (size_t k = 0; k < 2; k++)
        pb_fill_with_whole(
            r, &result[PB_RUN_AVERAGE + k],
            pb_middle_of(mean[k].weight) == 0
                ? w
                : pb_combine_vectors(
                      r, zero, pb_symbolic_apply(A, PB_DIVIDE, pb_as_written(A, 1), mean[k].weight),
                      mean[k].sum));
}

void pb_read_on_losses(pb_gram_reader *r, const pb_instruction *at)
{
    if (at->code == PB_DO_TRAIN || at->code == PB_DO_ARGMIN) {
        (at->code == PB_DO_TRAIN ? train : minimise)(r, at);
        return;
    }
    const bool for_gradient = at->code == PB_DO_GRADIENT || at->code == PB_DO_RISK_GRADIENT;
    const objective F = at->code >= PB_DO_RISK ? risk_on(r, at->in[1])
                                               : one_loss(r, pb_read_register(r, at->in[1]),
                                                          pb_read_register(r, at->in[2]));
    answer f = ask(r, F, pb_read_vector(r, at->in[0]), for_gradient);
    if (at->code == PB_DO_GRADIENT && at->in[3])
        f.gradient =
            pb_combine_vectors(r, pb_read_vector(r, at->in[3]), pb_read_register(r, at->in[4]),
                               pb_combine_vectors(r, pb_as_whole_vector(r, NULL),
                                                  pb_as_written(r->A, at->sign), f.gradient));
    if (for_gradient)
        pb_fill_with_whole(r, &r->machine.list[at->to], f.gradient);
    else
        pb_write_register(r, at->to, f.value);
}
