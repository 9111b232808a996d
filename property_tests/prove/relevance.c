/* Which queries and vectors a goal depends on, and where a drawn loss meets its mean. */
#include "property_tests/prove/problem.h"

static void mark(pb_relevant *live, bool *flag)
{
    live->changed = live->changed || !*flag;
    *flag = true;
}

/* Of a vector or of a number. Entry 0 of each table means nothing. */
static void mark_terms(pb_relevant *live, const pb_form *a)
{
    PB_EACH_TERM (t, a) {
        mark(live, &live->vector[t->i]);
        mark(live, t->i ? &live->vector[t->j] : &live->scalar[t->j]);
    }
}

/* Constraints see only the differences of a loss's points. */
void pb_make_relevant(pb_relevant *live, const pb_gram_model *model, size_t query)
{
    const pb_loss_query *q = &model->query[query];
    if (live->query[query])
        return;
    size_t other = 0;
    while (live->loss[q->loss] && !(live->query[other] && model->query[other].loss == q->loss))
        other++;
    if (live->loss[q->loss])
        mark_terms(live, pb_less(model->A.pool, q->point, model->query[other].point));
    mark(live, &live->query[query]);
    mark(live, &live->loss[q->loss]);
    mark(live, &live->vector[q->minimiser]);
    mark_terms(live, q->gradient);
    mark_terms(live, q->value);
    live->queries++;
}

/* A witness runs every step, so there a loss is relevant at all of its points. */
static bool is_wanted(const pb_relevant *live, const pb_gram_model *model, const pb_loss_query *q,
                      bool whole)
{
    return (q->vector && live->vector[q->vector]) || live->scalar[q->value->term->j] ||
           (q->minimiser && live->vector[q->minimiser]) ||
           ((q->minimiser || whole) && live->loss[q->loss]) || (whole && model->in_balls > 0);
}

/* ---- drawn losses ---- */

static void add_link(pb_relevant *live, pb_gram_model *model, const size_t loss[2],
                     const pb_form *point, pb_link link)
{
    if (live->queries > PB_MOST_POINTS || pb_origin_of(model, point).depth >= link.from)
        return;
    link.drawn = pb_query_at(model, loss[0], point, link.of_gradients);
    link.mean = pb_query_at(model, loss[1], point, link.of_gradients);
    pb_make_relevant(live, model, link.drawn);
    pb_make_relevant(live, model, link.mean);
    live->family[loss[0]] = live->family[loss[1]] = 1 + loss[1];
    for (pb_link *known = live->link; known < live->link + live->links; known++)
        if (known->drawn == link.drawn) {
            *known = link;
            return;
        }
    PB_PUSH(model->A.pool, live->link, live->links, link);
}

/* Where the risk is known only by its values at fixed points, those are all that need a link. */
static void link_to_mean(pb_relevant *live, pb_gram_model *model, size_t drawn)
{
    size_t loss[2] = {drawn};
    pb_link link = {0};
    if (!pb_mean_of_loss(model, drawn, &loss[1], &link.from) || !live->loss[loss[1]])
        return;
    for (size_t k = 0; k < model->queries; k++)
        if (live->query[k] && model->query[k].loss == loss[1])
            link.of_gradients = link.of_gradients || model->query[k].for_gradient ||
                                pb_origin_of(model, model->query[k].point).depth > 0;
    for (size_t k = 0; k < model->queries; k++) {
        const pb_loss_query q = model->query[k];
        if (live->query[k] &&
            (q.loss == drawn ? link.of_gradients
                             : q.loss == loss[1] && pb_origin_of(model, q.point).depth == 0))
            add_link(live, model, loss, q.point, link);
    }
}

bool pb_find_relevant(pb_relevant *live, pb_gram_model *model, const pb_goal *goal)
{
    pb_pool *pool = model->A.pool;
    const bool of_means = !goal->sighting->path, whole = model->parameters.rows != PB_FRESH_ROWS;
    *live =
        (pb_relevant){pb_take(pool, model->vectors + PB_ROOM_FOR_MORE, 1),
                      pb_take(pool, model->A.scalars + PB_ROOM_FOR_MORE, 1),
                      pb_take(pool, model->queries + PB_ROOM_FOR_MORE, 1),
                      pb_take(pool, model->losses + PB_ROOM_FOR_MORE, 1),
                      .family = pb_take(pool, model->losses + PB_ROOM_FOR_MORE, sizeof(size_t))};
    mark_terms(live, goal->lhs);
    mark_terms(live, goal->rhs);
    for (size_t k = 0; k < goal->premises; k++)
        mark_terms(live, goal->premise[k].form);
    while (live->changed && live->queries <= PB_MOST_POINTS) {
        live->changed = false;
        for (size_t k = 0; k < model->queries && live->queries <= PB_MOST_POINTS; k++)
            if (is_wanted(live, model, &model->query[k], whole))
                pb_make_relevant(live, model, k);
        for (const pb_in_ball *p = model->in_ball; p < model->in_ball + model->in_balls; p++)
            mark_terms(live, !p->normal || live->vector[p->normal] ? p->point : NULL);
        for (size_t loss = 0; of_means && !live->changed && loss < model->losses; loss++)
            if (live->loss[loss])
                link_to_mean(live, model, loss);
    }
    return live->queries <= PB_MOST_POINTS;
}
