/* The problems are gone through twice: first only posed, so that what cannot be modelled or is too
 * large is refused at once, and then solved. */
#include "property_tests/prove/proof.h"

#include <math.h>
#include <stdlib.h>

#include "property_tests/prove/face.h"
#include "theorems/language/run/machine.h"

#define MOST_WORK 2e10 /* the sum over the problems of the cube of their inequalities */
#define NEARLY 1.0001  /* a ratio below which the bound may be attained */

enum {
    MOST_PROBLEMS = 5000,
    MOST_GOALS = 100000,
    MOST_FAILURES = 4 /* problems without a bound, after which the rest is not tried */
};

typedef struct {
    pb_proof *proof;
    bool solving, met;
    json_t *bounds; /* by the key of each problem so far: its bound, or null if it has none */
    size_t goals, failures;
    double work;
    const pb_symbolic *failure;
    const char *unmet;
} pass;

/* ---- the multipliers of one problem ---- */

static json_t *multipliers_to_json(pb_pool *pool, const pb_gram_problem *p, const pb_multipliers *y)
{
    json_t *weights = json_array();
    for (size_t k = 0; k < p->constraints; k++)
        json_array_append_new(weights, json_string(pb_spell_fraction(pool, y->weight[k])));
    return json_pack("{ss so}", "bound", pb_spell_fraction(pool, y->bound), "weights", weights);
}

/* Why the certificate's next entry does not do for this problem; NULL if it does. */
static const char *take_given(pb_multipliers *y, pb_pool *pool, const pb_gram_problem *p,
                              const pb_proof *proof)
{
    const json_t *entry = json_array_get(proof->given, json_array_size(proof->multipliers)),
                 *weights = json_object_get(entry, "weights");
    bool read = json_array_size(weights) == p->constraints &&
                pb_read_fraction(pool, &y->bound, pb_json_get_text(entry, "bound"));
    y->weight = pb_take(pool, p->constraints, sizeof(pb_form *));
    for (size_t k = 0; k < p->constraints && read; k++)
        read = pb_read_fraction(pool, &y->weight[k], json_string_value(json_array_get(weights, k)));
    return read ? pb_check_multipliers(pool, p, y)
                : "it needs a bound, and a fraction for each inequality of the model";
}

typedef struct {
    const char *fault; /* NULL if there is a bound */
    pb_multipliers y;  /* without weights, if the problem came before */
} outcome;

/* With `exactly`, only the line's own bound will do. Paths share most of their problems. */
static outcome bound_of(pass *s, pb_pool *pool, const pb_gram_problem *p, bool exactly)
{
    char *problem = pb_key_of_problem(p);
    const char *key =
        pb_take_text(pool, "%s %s", problem, exactly ? pb_spell_fraction(pool, p->scale) : "");
    const json_t *known = json_object_get(s->bounds, key);
    outcome o = {"no multipliers were found that pass the exact check, so it may be unbounded"};
    free(problem);
    if (known)
        o.fault = pb_read_fraction(pool, &o.y.bound, json_string_value(known)) ? NULL : o.fault;
    else if (s->proof->given)
        o.fault = take_given(&o.y, pool, p, s->proof);
    else if (pb_find_multipliers(&o.y, pool, p, p->scale, exactly))
        o.fault = NULL;
    if (!o.fault && exactly && pb_order(o.y.bound, p->scale) != 0)
        o.fault = "its bound is not the claim's";
    if (!known && !o.fault)
        json_array_append_new(s->proof->multipliers, multipliers_to_json(pool, p, &o.y));
    json_object_set_new(s->bounds, key,
                        o.fault ? json_null() : json_string(pb_spell_fraction(pool, o.y.bound)));
    return o;
}

/* ---- one goal ---- */

/* lhs <= b rhs with b < 1 gives lhs <= rhs only if rhs >= 0, as it is if 0 <= lhs and 0 < b. */
static outcome best_bound(pass *s, pb_pool *pool, const pb_gram_problem *p, const pb_goal *goal)
{
    const outcome o = bound_of(s, pool, p, false);
    const int order = o.fault ? 0 : pb_order(o.y.bound, p->scale);
    if (order < 0 && !goal->rhs_nonnegative && !(goal->lhs_nonnegative && o.y.bound)) {
        const outcome whole = bound_of(s, pool, p, true);
        return whole.fault ? whole : o;
    }
    if (order > 0 && pb_approximately(o.y.bound) < NEARLY * pb_approximately(p->scale)) {
        const outcome attained = bound_of(s, pool, p, true);
        return attained.fault ? o : attained;
    }
    return o;
}

/* Rounded up, and on the same side of 1 as the fraction. */
static double ratio_of(pb_pool *pool, const pb_goal *goal, const pb_form *fraction)
{
    const int order = pb_order(fraction, pb_unit(pool, 0, 0));
    double x = pb_approximately(fraction);
    while (isfinite(x) && pb_order(pb_exactly(pool, x), fraction) < 0)
        x = nextafter(x, INFINITY);
    x = goal->squared && x > 0 ? nextafter(sqrt(x), INFINITY) : x;
    return order > 0 ? x : goal->moved ? 1 : fmin(x, 1);
}

static void keep_if_hardest(pb_proof *proof, const pb_gram_model *model, const pb_sighting *s,
                            double ratio)
{
    if (model->parameters.convex && !(ratio <= proof->hardest.ratio))
        proof->hardest =
            (pb_hard_place){model->parameters, s->path != NULL,
                            s->path ? *s->path : (pb_walk){.depth = 0}, s->number, ratio};
}

static const pb_symbolic *solve(pass *s, pb_gram_model *model, const pb_goal *goal,
                                const pb_gram_problem *p)
{
    pb_proof *proof = s->proof;
    const outcome o = best_bound(s, model->A.pool, p, goal);
    const double ratio =
        o.fault ? INFINITY
                : ratio_of(model->A.pool, goal, pb_over(model->A.pool, o.y.bound, p->scale));
    keep_if_hardest(proof, model, goal->sighting, ratio);
    if (o.fault && s->failures++ == 0)
        pb_fail(&proof->failure, PB_FAILED, "problem %zu: %s",
                json_array_size(proof->multipliers) + 1, o.fault);
    if (o.y.weight && !o.fault &&
        (ratio > proof->upper || !proof->sum || (ratio == proof->upper && p->constraints < 40))) {
        json_decref(proof->sum);
        proof->sum = pb_describe_sum(model, p, &o.y);
    }
    proof->upper = fmax(proof->upper, ratio);
    return NULL;
}

static const pb_symbolic *weigh(pass *s, pb_gram_model *model, const pb_gram_problem *p)
{
    char *key = pb_key_of_problem(p);
    s->work += json_object_get(s->bounds, key) ? 0 : pow((double)p->constraints, 3);
    json_object_set_new(s->bounds, key, json_null());
    free(key);
    return s->work > MOST_WORK || json_object_size(s->bounds) > MOST_PROBLEMS ||
                   ++s->goals > MOST_GOALS
               ? pb_unknown(&model->A, "the line is past the limit of 5000 problems, or of four "
                                       "with 1700 inequalities")
               : NULL;
}

static const pb_symbolic *visit(void *context, pb_gram_model *model, const pb_goal *goal)
{
    pass *s = context;
    pb_gram_problem p;
    if (s->failures >= MOST_FAILURES &&
        !(model->parameters.convex && isnan(s->proof->hardest.ratio)))
        return NULL;
    const pb_symbolic *failure = pb_pose_goal(&p, model, goal);
    return failure ? failure : s->solving ? solve(s, model, goal, &p) : weigh(s, model, &p);
}

/* ---- every model ---- */

/* Returns whether the text asks if two examples are equal. */
static bool go_through_model(pass *s, const pb_parameters *parameters)
{
    pb_proof *proof = s->proof;
    const pb_pool mark = proof->pool;
    pb_gram_model model;
    pb_read_model(&model, &proof->pool, &proof->q, parameters);
    s->failure = model.failure;
    s->unmet = s->unmet ? s->unmet : model.unmet;
    s->met = s->met || !model.unmet;
    proof->rounded = proof->rounded || model.A.steps > 0;
    for (size_t k = 0; k < model.sightings && !s->failure && !model.unmet; k++)
        s->failure = pb_each_goal(&model, &model.sighting[k], visit, s);
    if (!s->failure && !model.unmet)
        pb_release(&proof->pool, mark);
    return model.compares_examples;
}

/* Merged rows are alike, so there one replaced position stands for all. Equal samples are a case of
 * their own only if the text can tell. */
static void go_through_neighbours(pass *s, pb_parameters p)
{
    const bool twins = pb_has_neighbour(&s->proof->q);
    bool compares = false;
    for (p.replaced = 0; !s->failure && (p.replaced == 0 ||
                                         (twins && p.detail == PB_EVERY_ROW && p.replaced < p.n));
         p.replaced++)
        compares = go_through_model(s, &p) || compares;
    p.replaced = SIZE_MAX;
    if (twins && compares && !s->failure)
        go_through_model(s, &p);
}

static pass go_through(pb_proof *proof, pb_parameters p, bool convex_is_set, bool solving)
{
    pass s = {proof, solving, .bounds = json_object()};
    const bool both = !convex_is_set && proof->q.text->program.loss != PB_NO_LOSS;
    p.convex = p.convex || !convex_is_set;
    go_through_neighbours(&s, p);
    p.convex = false;
    if (both && !s.failure)
        go_through_neighbours(&s, p);
    json_decref(s.bounds);
    return s;
}

static void explain(pb_proof *proof, const pb_symbolic *failure)
{
    pb_fail(&proof->failure, PB_FAILED, "%s", failure->cause);
    if (failure->at)
        pb_fail_in_text(&proof->failure, failure->at->place, failure->cause);
}

/* At the coarsest detail at which the text can be read. */
static bool can_be_modelled(pb_proof *proof, pb_parameters *p, bool convex_is_set)
{
    p->detail = pb_sample_key(&proof->q) ? PB_HIT_OR_MISS : PB_EVERY_ROW;
    pass s = go_through(proof, *p, convex_is_set, false);
    while (s.failure && s.failure->merged && p->detail < PB_EVERY_ROW) {
        p->detail++;
        s = go_through(proof, *p, convex_is_set, false);
    }
    if (s.failure)
        explain(proof, s.failure);
    else if (!s.met)
        pb_fail(&proof->failure, PB_FAILED,
                "%s. G and L are infinite, and sigma is 0, unless --set gives them a value",
                s.unmet);
    else if (s.goals == 0)
        pb_fail(&proof->failure, PB_FAILED, "no path reaches the line at these parameters");
    return !s.failure && s.goals > 0;
}

pb_status pb_prove(pb_proof *proof, pb_error *error)
{
    pb_parameters p;
    bool convex_is_set = false;
    proof->upper = proof->hardest.ratio = NAN;
    proof->multipliers = json_array();
    pb_status status = pb_question_ask(&proof->q, proof->claim, &proof->conjecture, error);
    if (status != PB_OK)
        return status;
    if (!proof->q.text || proof->q.line->exists || proof->claim->kind == PB_RATE) {
        pb_fail(&proof->failure, PB_FAILED, "%s",
                !proof->q.text
                    ? "the claim is written in C, and only a text can be read for every loss"
                    : "a proof is of a bound on every case, and not of a rate or of `exists`");
        return PB_OK;
    }
    status = pb_read_parameters(&p, &convex_is_set, proof, error);
    if (status != PB_OK || !(proof->applicable = can_be_modelled(proof, &p, convex_is_set)))
        return status;
    go_through(proof, p, convex_is_set, true);
    proof->holds = proof->upper <= 1;
    proof->upper = isfinite(proof->upper) ? proof->upper : NAN;
    return PB_OK;
}

void pb_proof_clear(pb_proof *proof)
{
    json_decref(proof->multipliers);
    json_decref(proof->sum);
    pb_question_clear(&proof->q);
    pb_release(&proof->pool, (pb_pool){0});
}
