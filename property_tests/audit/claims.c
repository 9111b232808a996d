/* Claims on the outside code: the project's own about a loss, and the user's that call `train`. */
#include <math.h>
#include <string.h>

#include "property_tests/audit/outside.h"
#include "property_tests/cases/mutate.h"
#include "property_tests/run/shrink.h"
#include "property_tests/run/witness.h"
#include "theorems/registry.h"

enum {
    POINTWISE_CASES = 60,
    SAMPLED_CASES = 40,
    RUNS = 50,
    TRIES_A_CASE = 8,
    CHANGES_A_CASE = 4,   /* of the closest one, for each that is drawn */
    LARGEST_COUNT = 64,   /* that a change may leave */
    MOST_REQUESTS = 30000 /* after which no case is begun */
};

typedef struct {
    pb_outside outside;
    pb_question q;
    pb_attempt attempt;
    size_t cases, tried;
    pb_pattern closest; /* the case that has come nearest to the bound */
    double closeness;
    pb_error why; /* the latest case was not tried */
} trial;

/* Features become multiples of 1/64 of at most 4, so that single precision holds them and their
 * differences, and their rounding is that of the differences. */
static void suit_numbers(const pb_audit *a, pb_case *c, const pb_field *fields)
{
    pb_knob knob[PB_MAX_KNOBS];
    for (size_t k = 0, knobs = pb_find_knobs(knob, c, fields); k < knobs; k++)
        if (knob[k].role == PB_KNOB_COORDINATE)
            pb_turn(&knob[k], fmin(fmax(round(64 * *knob[k].at) / 64, -4), 4));
        else if (knob[k].field->type == PB_WEIGHTS)
            pb_turn(&knob[k], fmin(fmax(*knob[k].at, -2), 2));
    for (const pb_field *field = fields; field->name && pb_has_binary_labels(&a->declared);
         field++) {
        const pb_entry *points = pb_is_points(field) ? pb_case_find(c, field->name) : NULL;
        for (size_t i = 0; points && i < points->rows; i++)
            *pb_entry_label(points, i) = *pb_entry_label(points, i) > 0 ? 1 : -1;
    }
}

/* Steps are drawn to suit the features, so they are drawn again. Long runs on a loss whose gradient
 * has no bound may overflow. */
static void draw_case(pb_audit *a, trial *t, size_t number)
{
    const pb_model *problem = &a->problem[number % a->problems];
    const pb_field *fields = t->q.claim->measure->fields;
    const pb_recipe recipe = {fields, problem->task->name, problem->g->name,
                              .large = number / a->problems % 4 == 3 &&
                                       isfinite(problem->g->slope_bound(INFINITY))};
    pb_generate(&t->attempt.c, &recipe, &a->source);
    suit_numbers(a, &t->attempt.c, fields);
    for (const pb_field *field = fields; field->name; field++)
        if (field->kappa_power == -2 && pb_case_find(&t->attempt.c, field->name))
            pb_draw_field(&t->attempt.c, &recipe, field, &a->source);
}

static bool is_listed(const pb_audit *a, const pb_model *model)
{
    for (size_t k = 0; k < a->problems; k++)
        if (a->problem[k].task == model->task && a->problem[k].g == model->g)
            return true;
    return false;
}

/* Only a loss is asked for when a case shrinks, since a smaller sample may not suit the subject. */
static void accuse(pb_audit *a, trial *t)
{
    pb_attempt *attempt = &t->attempt;
    if (!attempt->outcome.sampled && !t->outside.subject.train) {
        pb_shrink(attempt, &t->q, 2e6);
        pb_evaluate(&attempt->outcome, &t->q, &attempt->c,
                    &attempt->budget); /* to leave its request */
    }
    pb_accuse_of_claim(a, attempt, &t->q);
}

static bool is_small(const pb_case *c, const pb_field *fields)
{
    for (const pb_field *field = fields; field->name; field++)
        if (field->type == PB_COUNT && pb_key_value(c, field->name) > LARGEST_COUNT)
            return false;
    return pb_case_size(c) <= 8 * LARGEST_COUNT;
}

static void keep_if_closest(trial *t)
{
    const pb_outcome *outcome = &t->attempt.outcome;
    const double closeness = outcome->line[pb_leading_line(outcome)].closeness;
    if (closeness > t->closeness && is_small(&t->attempt.c, t->q.claim->measure->fields)) {
        t->closeness = closeness;
        pb_pattern_copy(&t->closest, &(pb_pattern){t->attempt.c});
    }
}

/* A ridge of the claim's is the declared one where the claim trains, and otherwise none. */
static void try_case(pb_audit *a, trial *t)
{
    pb_attempt *attempt = &t->attempt;
    const pb_field *fields = t->q.claim->measure->fields;
    const char *ridge = t->q.text ? t->q.text->program.ridge : "sigma";
    if (ridge)
        pb_case_remove(&attempt->c, ridge);
    if (ridge && t->outside.subject.train && a->declared.ridge > 0)
        pb_case_set(&attempt->c, ridge, a->declared.ridge);
    const pb_model model = pb_case_model(&attempt->c, fields);
    if (pb_case_check(&attempt->c, fields, &t->why) != PB_OK || !is_listed(a, &model))
        return;
    attempt->budget =
        pb_budget_for(a, (TRIES_A_CASE + CHANGES_A_CASE) * t->cases + PB_MAX_INSTANCES, RUNS);
    t->outside.unfit = NULL;
    pb_decide(&attempt->outcome, &t->q, &attempt->c, &attempt->budget, false);
    if (t->outside.subject.train && !t->outside.unable && !t->outside.unfit)
        pb_recheck_if_slight(attempt, &t->q);
    const pb_verdict verdict = attempt->outcome.verdict;
    if (t->outside.unable)
        pb_pass_over(a, "skipped", "%s", t->outside.unable);
    else if (t->outside.unfit || verdict == PB_INAPPLICABLE)
        pb_fail(&t->why, PB_OK, "%s",
                t->outside.unfit ? t->outside.unfit : attempt->outcome.reason);
    else if (verdict == PB_VIOLATED)
        accuse(a, t);
    else if (verdict == PB_ERROR)
        pb_accuse(a, "%s cannot be judged on this reply: %s", t->q.claim->title,
                  attempt->outcome.reason);
    else
        keep_if_closest(t);
    t->tried += !t->outside.unfit && verdict != PB_INAPPLICABLE;
}

/* Drawn cases are seldom near a bound. Each change is decided on fresh draws. */
static void change_closest(pb_audit *a, trial *t)
{
    const pb_field *fields = t->q.claim->measure->fields;
    const pb_model model = pb_case_model(&t->closest.small, fields);
    pb_pattern changed = {0};
    pb_pattern_copy(&changed, &t->closest);
    do
        pb_mutate(&changed, &(pb_recipe){fields, model.task->name, model.g->name}, &a->source);
    while (pb_coin(&a->source, 0.4));
    pb_case_clear(&t->attempt.c);
    t->attempt.c = changed.small;
    suit_numbers(a, &t->attempt.c, fields);
    if (is_small(&t->attempt.c, fields))
        try_case(a, t);
}

static void try_cases(pb_audit *a, trial *t)
{
    const pb_claim *claim = t->q.claim;
    const size_t last_request = a->requests + pb_at_effort(a, MOST_REQUESTS);
    t->cases = pb_at_effort(a, claim->kind == PB_POINTWISE ? POINTWISE_CASES : SAMPLED_CASES) +
               a->problems;
    for (const pb_instance *const *instance = claim->instances;
         *instance && t->outside.subject.train; instance++)
        if (pb_is_open(a) && (*instance)->effort <= a->asked.effort &&
            pb_instance_case(&t->attempt.c, *instance, claim->measure->fields, &t->why) == PB_OK)
            try_case(a, t);
    for (size_t k = 0; k < TRIES_A_CASE * t->cases && t->tried < t->cases && pb_is_open(a) &&
                       a->requests < last_request;
         k++) {
        draw_case(a, t, k);
        try_case(a, t);
    }
    const size_t changes =
        t->outside.subject.train && t->closeness > 0 ? CHANGES_A_CASE * t->cases : 0;
    for (size_t k = 0; k < changes && pb_is_open(a) && a->requests < last_request; k++)
        change_closest(a, t);
    if (t->tried == 0 && pb_is_open(a))
        pb_pass_over(a, "inapplicable", "%s", t->why.message);
    pb_json_put(a->check, "cases", pb_json_count(t->tried));
    pb_case_clear(&t->attempt.c);
    pb_case_clear(&t->closest.small);
}

static bool calls_train(const pb_text_claim *text)
{
    for (size_t k = 0; k < text->program.body.count; k++)
        if (text->program.body.at[k].code == PB_DO_TRAIN)
            return text->program.loss == PB_PAIRWISE_LOSS;
    return false;
}

void pb_check_claim(pb_audit *a)
{
    const pb_claim *const *own = a->asked.claims;
    while (*own && strcmp((*own)->id, pb_check_in_hand(a)) != 0)
        own++;
    const pb_claim *claim = *own ? *own : pb_claim_named(pb_check_in_hand(a));
    trial t = {pb_outside_code(a),
               .why = {"no case is about a task and a loss that the subject lists"}};
    pb_error error;
    if (!*own)
        t.outside.subject.train = NULL;
    if (pb_question_init(&t.q, claim, &(pb_control){.subject = &t.outside.subject}, &error) !=
        PB_OK) {
        pb_reject(a, "%s", error.message);
        return;
    }
    if (*own && !calls_train(t.q.text))
        pb_pass_over(a, "skipped", "it does not call `train` on a pairwise loss");
    else if (claim->erratum || claim->kind == PB_RATE)
        pb_pass_over(a, "skipped",
                     claim->erratum ? "it is known to be false"
                                    : "a rate needs more runs than an audit makes");
    else
        try_cases(a, &t);
    pb_question_clear(&t.q);
}
