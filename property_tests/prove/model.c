/* The vectors of a model, its losses, and what is asked of them. */
#include "property_tests/prove/model.h"

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

size_t pb_new_vector(pb_gram_model *model, pb_basis_vector vector)
{
    return PB_PUSH(model->A.pool, model->vector, model->vectors, vector);
}

pb_basis_vector pb_origin_of(const pb_gram_model *model, const pb_form *v)
{
    pb_basis_vector origin = {0};
    PB_EACH_TERM (t, v) {
        origin.depth = larger(origin.depth, model->vector[t->i].depth);
        origin.generation = larger(origin.generation, model->vector[t->i].generation);
    }
    return origin;
}

/* ---- losses ---- */

static bool is_same(pb_abstract_example a, pb_abstract_example b)
{
    return a.id == b.id && a.draw == b.draw && a.side == b.side;
}

static bool is_population(size_t id)
{
    return id >= PB_FIRST_KEY_ID && id < PB_FIRST_ROW_ID;
}

static pb_abstract_example made_real(pb_gram_model *model, pb_abstract_example z)
{
    if (!z.draw)
        return z;
    const size_t row = model->draw[z.draw].row[z.side];
    if (is_population(z.id) || (row == 0 && model->draw[z.draw].hit))
        return (pb_abstract_example){.id = z.id};
    return (pb_abstract_example){
        .id = model->parameters.rows == PB_ROWS_ALIKE ? PB_ANY_OTHER_ROW : PB_FIRST_ROW_ID + row};
}

size_t pb_loss_on(pb_gram_model *model, pb_abstract_example z, pb_abstract_example z2)
{
    if (model->parameters.rows != PB_FRESH_ROWS) {
        z = made_real(model, z);
        z2 = made_real(model, z2);
        if (z.id == PB_ANY_OTHER_ROW) /* the order of such a pair is of no account */
            z = z2, z2.id = PB_ANY_OTHER_ROW;
    }
    for (size_t k = model->losses; k-- > 0;)
        if (is_same(model->loss[k].z, z) && is_same(model->loss[k].z2, z2))
            return k;
    return PB_PUSH(model->A.pool, model->loss, model->losses, (pb_abstract_loss){z, z2});
}

size_t pb_depth_of_loss(const pb_gram_model *model, size_t loss)
{
    return larger(model->draw[model->loss[loss].z.draw].depth,
                  model->draw[model->loss[loss].z2.draw].depth);
}

/* A miss is uniform on the pairs without the replaced row, and a hit on those with it. Two draws
 * from a population are an independent pair. */
bool pb_mean_of_loss(pb_gram_model *model, size_t loss, size_t *mean, size_t *from)
{
    const pb_abstract_example z = model->loss[loss].z, z2 = model->loss[loss].z2;
    const pb_merged_draw *first = &model->draw[z.draw], *second = &model->draw[z2.draw];
    const bool pairwise = model->q->text->program.loss == PB_PAIRWISE_LOSS,
               drawn = is_population(z.id);
    if (!z.draw || !z2.draw || z.id != z2.id || (pairwise && is_same(z, z2)) ||
        (!drawn && (z.draw != z2.draw || first->of_pair != pairwise)))
        return false;
    *from = first->depth < second->depth ? first->depth : second->depth;
    *mean = pb_loss_on(model, (pb_abstract_example){.id = z.id},
                       (pb_abstract_example){.id = pairwise && !drawn ? PB_ANY_OTHER_ROW : z.id});
    return true;
}

/* ---- queries ---- */

static size_t add_query(pb_gram_model *model, pb_loss_query query)
{
    query.value = pb_new_scalar(&model->A, (pb_scalar){.kind = PB_A_LOSS_VALUE});
    query.at = model->A.at;
    return PB_PUSH(model->A.pool, model->query, model->queries, query);
}

size_t pb_query_at(pb_gram_model *model, size_t loss, const pb_form *point, bool for_gradient)
{
    const bool own = for_gradient && !pb_is_exact(model->parameters.L);
    for (size_t k = model->queries; k-- > 0;)
        if (model->query[k].loss == loss && !(own && model->query[k].minimiser) &&
            pb_same_form(model->query[k].point, point))
            return k;
    const pb_basis_vector origin = pb_origin_of(model, point);
    const size_t vector = pb_new_vector(
        model, (pb_basis_vector){NULL, larger(origin.depth, pb_depth_of_loss(model, loss)),
                                 origin.generation + 1});
    return add_query(
        model, (pb_loss_query){loss, point, pb_unit(model->A.pool, vector, 0), .vector = vector});
}

/* Some subgradients of the parts balance there, so the last follows from the others. */
const pb_form *pb_minimiser_of(pb_gram_model *model, const pb_part_of_risk *part, size_t parts,
                               const pb_form *lambda, const pb_form *centre)
{
    pb_pool *pool = model->A.pool;
    pb_basis_vector origin = pb_origin_of(model, centre);
    for (size_t k = 0; k < parts; k++)
        origin.depth = larger(origin.depth, pb_depth_of_loss(model, part[k].loss));
    origin.name = "argmin";
    const size_t vector = pb_new_vector(model, origin);
    const pb_form *w = pb_unit(pool, vector, 0),
                  *rest = pb_multiple(pool, lambda, pb_less(pool, centre, w));
    for (size_t k = 0; k < parts; k++) {
        const size_t q =
            k + 1 < parts
                ? pb_query_at(model, part[k].loss, w, false)
                : add_query(model,
                            (pb_loss_query){part[k].loss, w,
                                            .gradient = pb_over(pool, rest, part[k].weight)});
        rest = pb_less(pool, rest, pb_multiple(pool, part[k].weight, model->query[q].gradient));
        model->query[q].minimiser = vector;
        model->query[q].for_gradient = true;
    }
    return w;
}

const pb_form *pb_projection_of(pb_gram_model *model, const pb_form *y, const pb_form *radius2)
{
    for (const pb_in_ball *p = model->in_ball; p < model->in_ball + model->in_balls; p++)
        if (p->normal && pb_same_form(p->radius2, radius2) &&
            (pb_same_form(p->from, y) || pb_same_form(p->point, y)))
            return p->point;
    if (!y)
        return NULL;
    pb_basis_vector origin = pb_origin_of(model, y);
    origin.name = "normal";
    const size_t normal = pb_new_vector(model, origin);
    const pb_form *x = pb_less(model->A.pool, y, pb_unit(model->A.pool, normal, 0));
    PB_PUSH(model->A.pool, model->in_ball, model->in_balls, (pb_in_ball){x, radius2, y, normal});
    return x;
}
