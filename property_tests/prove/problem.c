/* The inequalities of a class of losses: those of Taylor, Hendrickx and Glineur (2017), which say
 * exactly when some loss of a convex class has given values and gradients. */
#include "property_tests/prove/problem.h"

#include <math.h>
#include <stdlib.h>

#include "property_tests/cases/memory.h"

typedef struct {
    pb_gram_problem *p;
    pb_gram_model *model;
    pb_pool *pool;
    pb_relevant live;
    const pb_form *half;
    bool by_descent; /* f >= |g|^2/(2L) is to be derived, and not assumed */
} posing;

static void add(posing *s, pb_constraint constraint)
{
    constraint.form = pb_renumbered(s->pool, constraint.form, s->p->own_vector, s->p->own_scalar);
    if (constraint.form)
        PB_PUSH(s->pool, s->p->constraint, s->p->constraints, constraint);
}

static const pb_loss_query *query_of(const posing *s, size_t k)
{
    return &s->model->query[s->p->point[k].query];
}

/* |v|^2/(2 c) */
static const pb_form *half_square_over(const posing *s, const pb_form *v, const pb_form *c)
{
    return pb_inner(s->pool, v, pb_multiple(s->pool, pb_over(s->pool, s->half, c), v));
}

/* ---- one loss ---- */

/* With d = x_i - x_j, e = g_i - g_j and D = f_i - f_j - <g_j, d>. */
static void add_interpolation(posing *s, size_t i, size_t j)
{
    pb_pool *pool = s->pool;
    const pb_parameters *class = &s->model->parameters;
    const pb_loss_query *at = query_of(s, i), *from = query_of(s, j);
    const bool smooth = pb_is_exact(class->L);
    const pb_form *L = class->L->form,
                  *mu = class->convex || !smooth ? class->sigma->form : pb_less(pool, NULL, L),
                  *d = pb_less(pool, at->point, from->point),
                  *e_less_mu_d = pb_less(pool, pb_less(pool, at->gradient, from->gradient),
                                         pb_multiple(pool, mu, d)),
                  *slope = pb_add_multiple(pool, from->gradient, pb_multiple(pool, s->half, mu), d),
                  *form = pb_less(pool, pb_less(pool, at->value, from->value),
                                  pb_inner(pool, slope, d)),
                  *room = smooth ? pb_less(pool, L, mu) : NULL;
    const double apart = at->minimiser || from->minimiser
                             ? 0
                             : fabs((double)pb_origin_of(s->model, at->point).generation -
                                    (double)pb_origin_of(s->model, from->point).generation);
    pb_constraint c = {room ? pb_less(pool, form, half_square_over(s, e_less_mu_d, room)) : form,
                       pb_take_text(pool, "%s, from x%zu to x%zu",
                                    !class->convex ? "smoothness"
                                    : smooth       ? "convexity and smoothness"
                                                   : "convexity",
                                    j + 1, i + 1),
                       !class->convex ? "D >= |e + L d|^2/(4 L) - L |d|^2/2"
                       : !mu          ? (room ? "D >= |e|^2/(2 L)" : "D >= 0")
                       : room         ? "D >= sigma |d|^2/2 + |e - sigma d|^2/(2 (L - sigma))"
                                      : "D >= sigma |d|^2/2",
                       .across_steps = apart > 0,
                       apart > 1 && at->for_gradient && from->for_gradient};
    add(s, c);
    if (smooth && !room && i < j)
        add(s, (pb_constraint){pb_less(pool, NULL, pb_inner(pool, e_less_mu_d, e_less_mu_d)),
                               c.name, .statement = "|e - sigma d|^2 <= 0"});
}

static void add_bounds_at(posing *s, size_t i)
{
    pb_pool *pool = s->pool;
    const pb_parameters *class = &s->model->parameters;
    const pb_loss_query *q = query_of(s, i);
    const bool smooth = pb_is_exact(class->L) && !s->by_descent;
    if (pb_is_exact(class->G))
        add(s, (pb_constraint){pb_less(pool, pb_multiple(pool, class->G->form, class->G->form),
                                       pb_inner(pool, q->gradient, q->gradient)),
                               pb_take_text(pool, "Lipschitz, at x%zu", i + 1),
                               .statement = "|g|^2 <= G^2"});
    if (!s->p->point[i].floats)
        add(s,
            (pb_constraint){
                smooth ? pb_less(pool, q->value, half_square_over(s, q->gradient, class->L->form))
                       : q->value,
                pb_take_text(pool, "nonnegative%s, at x%zu", smooth ? " and smooth" : "", i + 1),
                .statement = smooth ? "f >= |g|^2/(2 L)" : "f >= 0"});
}

/* ---- projections and means ---- */

static void add_projection(posing *s, const pb_in_ball *x)
{
    pb_pool *pool = s->pool;
    const pb_gram_model *model = s->model;
    const pb_form *normal = pb_unit(pool, x->normal, 0);
    const char *name = pb_take_text(pool, "the projection that takes off b%u",
                                    s->p->own_vector[x->normal]),
               *obtuse = "<y - x, z - x> <= 0, for a z in the ball";
    add(s, (pb_constraint){pb_less(pool, x->radius2, pb_inner(pool, x->point, x->point)), name,
                           .statement = "|x|^2 <= R^2"});
    add(s, (pb_constraint){pb_inner(pool, normal, x->point), name, .statement = obtuse});
    for (const pb_in_ball *z = model->in_ball; z < model->in_ball + model->in_balls; z++)
        if ((!z->normal || s->live.vector[z->normal]) && pb_order(z->radius2, x->radius2) <= 0)
            add(s, (pb_constraint){pb_inner(pool, normal, pb_less(pool, x->point, z->point)), name,
                                   .statement = obtuse});
}

static size_t place_of(const posing *s, size_t query)
{
    size_t k = 0;
    while (s->p->point[k].query != query)
        k++;
    return k + 1;
}

/* Each entry of the Gram matrix is a mean over the merged draws. What was known before a draw is
 * independent of it. */
static void add_link(posing *s, const pb_link *link)
{
    pb_pool *pool = s->pool;
    const pb_loss_query *drawn = &s->model->query[link->drawn],
                        *mean = &s->model->query[link->mean];
    const char *name = pb_take_text(pool, "the draw at x%zu is unbiased, for the risk at x%zu",
                                    place_of(s, link->drawn), place_of(s, link->mean));
    const pb_form *noise = pb_less(pool, drawn->gradient, mean->gradient);
    add(s, (pb_constraint){pb_less(pool, drawn->value, mean->value), name, "E f = E F",
                           .equality = true});
    for (size_t v = 1; v < s->model->vectors && link->of_gradients; v++)
        if (s->live.vector[v] && s->model->vector[v].depth < link->from)
            add(s,
                (pb_constraint){pb_inner(pool, noise, pb_unit(pool, v, 0)), name,
                                pb_take_text(pool, "E <g - grad F, b%u> = 0", s->p->own_vector[v]),
                                .equality = true});
}

/* ---- the whole ---- */

static size_t family_of(const posing *s, size_t loss)
{
    return s->live.family[loss] ? s->live.family[loss] - 1 : loss;
}

static bool sees_the_level(const posing *s, const pb_form *a, size_t family)
{
    const pb_form *sum = NULL;
    PB_EACH_TERM (t, a)
        for (size_t k = 0; k < s->p->points && t->i == 0; k++)
            if (query_of(s, k)->value->term->j == t->j &&
                family_of(s, query_of(s, k)->loss) == family)
                sum = pb_plus(s->pool, sum, pb_rational(s->pool, &t->c));
    return sum;
}

static bool floats(const posing *s, const pb_goal *goal, size_t loss)
{
    bool seen = sees_the_level(s, goal->lhs, family_of(s, loss)) ||
                sees_the_level(s, goal->rhs, family_of(s, loss));
    for (size_t k = 0; k < goal->premises && !seen; k++)
        seen = sees_the_level(s, goal->premise[k].form, family_of(s, loss));
    return !seen;
}

/* In order of depth, so that equal problems on different paths come out equal. */
static void list_points(posing *s, const pb_goal *goal)
{
    pb_gram_problem *p = s->p;
    p->points = 0;
    for (size_t depth = 0; p->points < s->live.queries; depth++)
        for (size_t k = 0; k < s->model->queries; k++)
            if (s->live.query[k] && pb_depth_of_loss(s->model, s->model->query[k].loss) == depth)
                PB_PUSH(s->pool, p->point, p->points, (pb_problem_point){.query = k});
    for (size_t k = 0, losses = 0; k < p->points; k++) {
        size_t first = 0;
        while (query_of(s, first)->loss != query_of(s, k)->loss)
            first++;
        p->point[k].loss = first < k ? p->point[first].loss : ++losses;
        p->point[k].floats =
            first < k ? p->point[first].floats : floats(s, goal, query_of(s, k)->loss);
    }
}

static void number_the_unknowns(posing *s)
{
    pb_gram_problem *p = s->p;
    p->own_vector = pb_take(s->pool, s->model->vectors, sizeof(uint32_t));
    p->own_scalar = pb_take(s->pool, s->model->A.scalars + 1, sizeof(uint32_t));
    for (size_t v = 1; v < s->model->vectors; v++)
        if (s->live.vector[v] && s->model->vector[v].name)
            p->own_vector[v] = (uint32_t)++p->vectors;
    for (size_t k = 0; k < p->points; k++) {
        if (query_of(s, k)->vector)
            p->own_vector[query_of(s, k)->vector] = (uint32_t)++p->vectors;
        p->own_scalar[query_of(s, k)->value->term->j] = (uint32_t)++p->scalars;
    }
    for (size_t j = 1; j < s->model->A.scalars; j++)
        if (s->live.scalar[j] && !p->own_scalar[j])
            p->own_scalar[j] = (uint32_t)++p->scalars;
}

/* A goal about one point may be the self-bounding lemma itself. So it is told only that the loss is
 * nonnegative, there and one step of 1/L away. */
static void ask_one_step_away(posing *s, const pb_goal *goal)
{
    const pb_symbolic *L = s->model->parameters.L;
    s->by_descent = s->p->points == 1 && pb_is_exact(L) && !s->p->point->floats;
    if (!s->by_descent)
        return;
    const pb_loss_query q = *query_of(s, 0);
    pb_make_relevant(&s->live, s->model,
                     pb_query_at(s->model, q.loss,
                                 pb_less(s->pool, q.point, pb_over(s->pool, q.gradient, L->form)),
                                 false));
    list_points(s, goal);
}

static bool add_constraints(posing *s, const pb_goal *goal)
{
    const pb_gram_model *model = s->model;
    pb_gram_problem *p = s->p;
    const bool compared = model->parameters.convex || pb_is_exact(model->parameters.L);
    size_t pairs = 0;
    for (size_t k = 0; k < p->points * p->points; k++)
        pairs += compared && k / p->points != k % p->points &&
                 p->point[k / p->points].loss == p->point[k % p->points].loss;
    if (pairs > PB_MOST_CONSTRAINTS || p->vectors > PB_MOST_VECTORS)
        return false;
    add(s, (pb_constraint){pb_unit(s->pool, 0, 0), "slack", .statement = "1 >= 0"});
    for (size_t k = 0; k < goal->premises; k++)
        add(s, goal->premise[k]);
    for (size_t i = 0; i < p->points; i++) {
        add_bounds_at(s, i);
        for (size_t j = 0; j < p->points && compared; j++)
            if (i != j && p->point[i].loss == p->point[j].loss)
                add_interpolation(s, i, j);
    }
    for (const pb_in_ball *x = model->in_ball; x < model->in_ball + model->in_balls; x++)
        if (x->normal && s->live.vector[x->normal])
            add_projection(s, x);
    for (size_t k = 0; k < s->live.links; k++)
        add_link(s, &s->live.link[k]);
    return p->constraints <= PB_MOST_CONSTRAINTS;
}

const pb_symbolic *pb_pose_goal(pb_gram_problem *p, pb_gram_model *model, const pb_goal *goal)
{
    posing s = {p, model, model->A.pool, .half = pb_fraction(model->A.pool, 1, 2)};
    *p = (pb_gram_problem){0};
    bool fits = pb_find_relevant(&s.live, model, goal);
    if (fits) {
        list_points(&s, goal);
        ask_one_step_away(&s, goal);
        number_the_unknowns(&s);
        fits = add_constraints(&s, goal);
    }
    if (!fits)
        return pb_unknown(
            &model->A,
            "the problem is past the limit of 96 vectors, 200 points or 2000 inequalities");
    p->scale = pb_is_constant(goal->rhs) && pb_order(goal->rhs, NULL) > 0 ? goal->rhs
                                                                          : pb_unit(s.pool, 0, 0);
    p->lhs = pb_renumbered(s.pool, goal->lhs, p->own_vector, p->own_scalar);
    p->rhs =
        pb_renumbered(s.pool, pb_over(s.pool, goal->rhs, p->scale), p->own_vector, p->own_scalar);
    return NULL;
}

char *pb_key_of_problem(const pb_gram_problem *p)
{
    pb_text key;
    FILE *file = pb_text_stream(&key);
    pb_write_form(file, p->lhs);
    pb_write_form(file, p->rhs);
    for (const pb_constraint *c = p->constraint; c < p->constraint + p->constraints; c++) {
        fputc(c->equality ? '=' : '>', file);
        pb_write_form(file, c->form);
    }
    fclose(file);
    return key.bytes;
}
