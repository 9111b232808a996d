/* Norms, roots, extremes and irrational factors give way to linear terms, one at a time. Each step
 * may only raise lhs, lower rhs or weaken a premise. */
#include "property_tests/prove/goal.h"

#include <string.h>

enum {
    LHS,
    RHS,
    MOST_CASES = 1024,
    MOST_FORMS = 400
};

typedef struct {
    pb_goal_visitor *visit;
    void *context;
    size_t cases;
} visitor;

/* The forms are lhs, rhs and then the premises. */
typedef struct {
    pb_gram_model model;
    pb_goal goal;
    pb_constraint *form;
    size_t forms;
} draft;

/* A term with a scalar that is not yet linear. If it is `up`, the scalar may be raised. */
typedef struct {
    size_t form, place;
    pb_scalar scalar;
    const pb_form *c;
    bool up;
} occurrence;

static bool is_root(pb_scalar s)
{
    return s.kind == PB_A_NORM || s.kind == PB_A_ROOT;
}

/* Cases come first, then the roots that need a partner, and last what needs new unknowns. */
static int urgency(const occurrence *o)
{
    if (is_root(o->scalar))
        return o->up ? 1 : 2;
    return o->scalar.kind == (o->up ? PB_A_LEAST : PB_A_GREATEST) ? 1 : 3;
}

static bool find_next(draft *d, occurrence *best)
{
    int most = 0;
    for (size_t k = 0; k < d->forms; k++)
        PB_EACH_TERM (t, d->form[k].form) {
            if (t->i != 0 || t->j == 0 || d->model.A.scalar[t->j].kind <= PB_A_FREE_NUMBER)
                continue;
            const occurrence o = {k, t->j, d->model.A.scalar[t->j],
                                  .up = (fmpq_sgn(&t->c) > 0) != (k == RHS)};
            if (urgency(&o) > most) {
                most = urgency(&o);
                *best = o;
                best->c = pb_rational(d->model.A.pool, &t->c);
            }
        }
    return most > 0;
}

static void substitute(draft *d, const occurrence *o, const pb_form *by)
{
    pb_pool *pool = d->model.A.pool;
    d->form[o->form].form = pb_add_multiple(pool, d->form[o->form].form, o->c,
                                            pb_less(pool, by, pb_unit(pool, 0, o->place)));
}

static void add_premise(draft *d, const pb_form *form, const char *name, const char *statement)
{
    PB_PUSH(d->model.A.pool, d->form, d->forms,
            (pb_constraint){form, name, .statement = statement});
}

static const pb_premise *premise_at(const pb_gram_model *model, const pb_sighting *s, size_t k)
{
    return k < model->premises ? &model->premise[k] : &s->premise[k - model->premises];
}

/* ---- roots ---- */

static const pb_form *within(draft *d, const pb_form *square, const char *statement)
{
    pb_pool *pool = d->model.A.pool;
    const pb_form *e =
        pb_unit(pool, pb_new_vector(&d->model, (pb_basis_vector){"e", .depth = SIZE_MAX}), 0);
    add_premise(d, pb_less(pool, square, pb_inner(pool, e, e)),
                "a direction that attains a norm or a root", statement);
    return e;
}

/* |v| is the largest <v, e> over |e| <= 1, and sqrt(a) the largest over |v|^2 <= a as well. min(a,
 * b) is the largest u below both. */
static void give_unknowns(draft *d, const occurrence *o)
{
    pb_pool *pool = d->model.A.pool;
    const pb_scalar s = o->scalar;
    if (is_root(s)) {
        const pb_form *v =
            s.kind == PB_A_NORM ? s.a : within(d, s.a, "|e|^2 <= what is under the root");
        substitute(d, o, pb_inner(pool, v, within(d, pb_unit(pool, 0, 0), "|e|^2 <= 1")));
        return;
    }
    const pb_form *u = pb_new_scalar(&d->model.A, (pb_scalar){.kind = PB_A_FREE_NUMBER}),
                  *both[] = {s.a, s.b};
    substitute(d, o, u);
    for (size_t k = 0; k < 2; k++)
        add_premise(d, o->up ? pb_less(pool, both[k], u) : pb_less(pool, u, both[k]),
                    o->up ? "a minimum" : "a maximum",
                    o->up ? "it is at most each of its terms" : "it is at least each of its terms");
}

static bool square_the_sides(draft *d)
{
    const pb_form *lhs = NULL, *rhs = NULL;
    if (d->goal.squared ||
        (pb_is_constant(d->form[LHS].form) && pb_is_constant(d->form[RHS].form)) ||
        !pb_square_of(&d->model.A, &lhs, d->form[LHS].form, true) ||
        !pb_square_of(&d->model.A, &rhs, d->form[RHS].form, false))
        return false;
    d->form[LHS].form = lhs;
    d->form[RHS].form = rhs;
    return d->goal.squared = d->goal.rhs_nonnegative = true;
}

/* A norm that a hypothesis sets equal to a constant is that constant. */
static bool replace_if_fixed(draft *d, const occurrence *o)
{
    const pb_sighting *s = d->goal.sighting;
    const pb_form *norm = pb_unit(d->model.A.pool, 0, o->place);
    for (size_t k = 1; k < d->model.premises + s->premises; k++) {
        const pb_premise *before = premise_at(&d->model, s, k - 1),
                         *p = premise_at(&d->model, s, k);
        const pb_form *c = pb_same_form(p->small, norm)   ? p->large
                           : pb_same_form(p->large, norm) ? p->small
                                                          : norm;
        if (pb_is_constant(c) && pb_same_form(p->small, before->large) &&
            pb_same_form(p->large, before->small)) {
            substitute(d, o, c);
            return true;
        }
    }
    return false;
}

/* a |u| - b |v| <= |a u - b v|, by the triangle inequality. */
static bool join_norms(draft *d, const occurrence *o)
{
    pb_algebra *A = &d->model.A;
    PB_EACH_TERM (t, o->scalar.kind == PB_A_NORM ? d->form[LHS].form : NULL) {
        if (t->i != 0 || t->j == 0 || A->scalar[t->j].kind != PB_A_NORM || fmpq_sgn(&t->c) < 0)
            continue;
        const occurrence u = {LHS, t->j, A->scalar[t->j], .c = pb_rational(A->pool, &t->c)};
        const pb_form *b = o->form == RHS ? pb_less(A->pool, NULL, o->c) : o->c,
                      *gap = pb_add_multiple(A->pool, pb_multiple(A->pool, u.c, u.scalar.a), b,
                                             o->scalar.a);
        const bool averaged = u.scalar.averaged || o->scalar.averaged;
        substitute(
            d, &u,
            gap ? pb_over(A->pool,
                          pb_new_scalar(A, (pb_scalar){PB_A_NORM, gap, .averaged = averaged}), u.c)
                : NULL);
        substitute(d, o, NULL);
        d->goal.moved = d->goal.moved || o->form == RHS;
        d->goal.rhs_nonnegative = d->goal.rhs_nonnegative && o->form != RHS;
        d->goal.lhs_nonnegative = false;
        return true;
    }
    return false;
}

/* A premise c sqrt(a) <= b is squared if b can be, and else left out. */
static void square_the_premise(draft *d, const occurrence *o)
{
    pb_algebra *A = &d->model.A;
    const pb_form *small = pb_multiple(A->pool, pb_less(A->pool, NULL, o->c),
                                       pb_unit(A->pool, 0, o->place)),
                  *large = pb_plus(A->pool, d->form[o->form].form, small);
    const bool squares =
        pb_square_of(A, &small, small, false) && pb_square_of(A, &large, large, true);
    d->form[o->form].form = squares ? pb_less(A->pool, large, small) : NULL;
}

/* ---- cases ---- */

static const pb_symbolic *resolve(draft d, visitor *v);

static const pb_symbolic *in_both_cases(draft *d, const occurrence *o, const pb_form *a,
                                        const pb_form *b, visitor *v)
{
    const pb_symbolic *failure = NULL;
    for (size_t k = 0; k < 2 && !failure; k++) {
        const pb_pool mark = *d->model.A.pool;
        draft one = *d;
        one.form = memcpy(pb_take(d->model.A.pool, 2 * d->forms, sizeof *d->form), d->form,
                          d->forms * sizeof *d->form);
        substitute(&one, o, k ? b : a);
        if (!(failure = resolve(one, v)))
            pb_release(d->model.A.pool, mark);
    }
    return failure;
}

static const pb_symbolic *resolve(draft d, visitor *v)
{
    pb_algebra *A = &d.model.A;
    for (occurrence o; find_next(&d, &o);) {
        const pb_scalar s = o.scalar;
        if (d.forms > MOST_FORMS || v->cases > MOST_CASES)
            return pb_unknown(
                A, "the line falls into more than the limit of 1024 cases, or of 400 terms");
        if (s.kind == PB_AN_ORDER)
            return pb_merged_away(A);
        if (s.kind == PB_A_MULTIPLE && s.nonnegative)
            substitute(&d, &o, pb_multiple(A->pool, o.up ? s.high : s.b, s.a));
        else if (s.kind == PB_A_MULTIPLE)
            return in_both_cases(&d, &o, pb_multiple(A->pool, s.b, s.a),
                                 pb_multiple(A->pool, s.high, s.a), v);
        else if (urgency(&o) == 3 && !s.averaged)
            return in_both_cases(&d, &o, s.a, s.b, v);
        else if (urgency(&o) == 3) {
            pb_symbolic failure = *pb_unknown(A, "the mean of an extreme has no bound here");
            failure.merged = true;
            return pb_symbolic_of(A, failure);
        } else if (square_the_sides(&d))
            continue;
        else if (urgency(&o) == 1)
            give_unknowns(&d, &o);
        else if (o.form > RHS)
            square_the_premise(&d, &o);
        else if (!replace_if_fixed(&d, &o) && !join_norms(&d, &o))
            return pb_unknown(
                A, "a norm or a root on the larger side needs one on the smaller side too; "
                   "square it, or assume that it equals a constant");
    }
    v->cases++;
    d.goal.lhs = d.form[LHS].form;
    d.goal.rhs = d.form[RHS].form;
    d.goal.rhs_nonnegative =
        d.goal.rhs_nonnegative || (pb_is_constant(d.goal.rhs) && pb_order(d.goal.rhs, NULL) >= 0);
    d.goal.premise = d.form + 2;
    d.goal.premises = d.forms - 2;
    return v->visit(v->context, &d.model, &d.goal);
}

const pb_symbolic *pb_each_goal(const pb_gram_model *model, const pb_sighting *sighting,
                                pb_goal_visitor *visit, void *context)
{
    const pb_symbolic *sides[] = {sighting->lhs, sighting->rhs}, *failure = NULL;
    if (sides[0]->kind == PB_UNKNOWN || sides[1]->kind == PB_UNKNOWN)
        return sides[sides[0]->kind != PB_UNKNOWN];
    for (size_t turn = 0; turn <= model->q->line[sighting->line].identity && !failure; turn++) {
        const pb_pool mark = *model->A.pool;
        draft d = {*model, .goal = {sighting, .lhs_nonnegative = sides[turn]->nonnegative,
                                    sides[!turn]->nonnegative}};
        d.model.A.at = sighting->at;
        add_premise(&d, pb_form_of(&d.model.A, sides[turn]), "", "");
        add_premise(&d, pb_form_of(&d.model.A, sides[!turn]), "", "");
        for (size_t k = 0; k < model->premises + sighting->premises; k++) {
            const pb_premise *p = premise_at(model, sighting, k);
            add_premise(&d, pb_less(model->A.pool, p->large, p->small), "a hypothesis", p->name);
        }
        if (!(failure = resolve(d, &(visitor){visit, .context = context})))
            pb_release(model->A.pool, mark);
    }
    return failure;
}
