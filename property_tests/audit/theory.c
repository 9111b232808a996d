/* Whether a theorem covers the code, and its two sides on the code whether it does or not.
 *
 * All are about Algorithm 1 of Lei, Liu and Ying: one uniform pair a step, with no momentum and no
 * projection. A margin only gives another loss with the same constants, and so does a ridge where
 * the theorem asks for no Lipschitz loss. The hypotheses on the loss are the claim's own. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/audit/outside.h"
#include "theorems/registry.h"

enum {
    ROWS = 40,
    FEATURES = 4,
    LONG_RUN = 100,
    SHORT_RUN = 12, /* if each iterate takes a request */
    STEPS_SEEN = 2500
};

typedef enum {
    ANY_STEPS,
    FALLING_STEPS,
    CONSTANT_STEPS
} steps_needed;

static const struct theorem {
    const char *id, *line;
    steps_needed steps;
    bool lipschitz, reads_iterates;
} theorems[] = {{"lei.thm3", NULL, ANY_STEPS, false, true},
                {"lei.thm6.exp", NULL, CONSTANT_STEPS, true, false},
                {"lei.thm6.hp", NULL, CONSTANT_STEPS, true, false},
                {"lei.d1a", "average", ANY_STEPS, true, true},
                {"lei.d1b.1", NULL, FALLING_STEPS, false, true}};

typedef struct {
    pb_audit *a;
    const struct theorem *theorem;
    pb_outside outside;
    pb_question q;
    const pb_formula *steps;
    pb_attempt attempt;
    pb_error needs;          /* what the algorithm lacks; empty if nothing */
    pb_error of_losses;      /* the same, of each loss that lacks something */
    json_t *losses;          /* that lack nothing */
    const pb_model *problem; /* the first with such a loss, or else the first */
} coverage;

/* ---- the case ---- */

static size_t steps_of_run(const coverage *v)
{
    const double most = v->theorem->reads_iterates ? SHORT_RUN : LONG_RUN;
    const double batch =
        v->a->asked.file ? ROWS : v->a->declared.batch; /* a def may take all pairs */
    return (size_t)fmax(most * fmin(4 / batch, 1), 4);
}

static void add_rows(pb_case *c, const pb_field *field, double scale)
{
    pb_source source = pb_source_sampling(1, 0);
    for (size_t i = 0; i < ROWS; i++) {
        const double y = i % 2 ? -1 : 1, side = field->type == PB_NEIGHBOUR && i == 0 ? -1 : 1;
        double x[FEATURES];
        for (size_t k = 0; k < FEATURES; k++)
            x[k] = side * scale * (4 * y + (double)pb_pick(&source, 25) - 12) / 64;
        pb_case_add_point(c, field->name, &(pb_point){x, NULL, FEATURES, y}, FEATURES, 1.0 / ROWS);
    }
}

/* The claim gets the steps that the declared schedule makes of the request's. Unscaled, the rows
 * have |x - x'| <= 1, so that L <= 8 on any task. They shrink if those steps are larger than was
 * asked. */
static void build_case(coverage *v, const pb_model *problem)
{
    const pb_variant *declared = &v->a->declared;
    const size_t T = steps_of_run(v);
    pb_case *c = &v->attempt.c;
    double step[LONG_RUN], largest = 0;
    v->outside.eta = 1 / (32 + 4 * declared->ridge);
    for (size_t t = 0; t < T; t++) {
        step[t] = fmax(
            pb_step_by(v->steps, (pb_step_terms){v->outside.eta, (double)t + 1, (double)T, ROWS}),
            1e-300);
        largest = fmax(largest, step[t]);
    }
    pb_case_clear(c);
    pb_case_set_word(c, "task", problem->task->name);
    pb_case_set_word(c, "loss", problem->g->name);
    for (const pb_field *field = v->q.claim->measure->fields; field->name; field++)
        if (pb_is_points(field))
            add_rows(c, field, exp2(floor(log2(fmin(v->outside.eta / largest, 1)) / 2)));
        else if (field->type == PB_COUNT)
            pb_case_set(c, field->name, strcmp(field->name, "n") == 0 ? ROWS : (double)T);
        else if (field->type == PB_STEPS)
            pb_case_set_vector(c, field->name, step, T);
        else if (strcmp(field->name, "eta") == 0 || strcmp(field->name, "delta") == 0)
            pb_case_set(c, field->name, *field->name == 'e' ? largest : 0.25);
        else if (strcmp(field->name, "sigma") == 0 && !v->theorem->lipschitz)
            pb_case_set(c, field->name, declared->ridge);
}

/* ---- what the theorem needs ---- */

static void add_need(pb_error *needs, const char *need)
{
    const size_t length = strlen(needs->message);
    snprintf(needs->message + length, sizeof needs->message - length, "%s%s", length ? "; " : "",
             need);
}

/* For a request whose own steps are all the same. */
static steps_needed kind_of_steps(const pb_formula *steps)
{
    steps_needed kind = CONSTANT_STEPS;
    for (size_t t = 1; t < STEPS_SEEN; t++) {
        const double now = pb_step_by(steps, (pb_step_terms){0.1, (double)t, STEPS_SEEN, ROWS}),
                     next =
                         pb_step_by(steps, (pb_step_terms){0.1, (double)t + 1, STEPS_SEEN, ROWS});
        kind = !(next <= now)                         ? ANY_STEPS
               : next < now && kind == CONSTANT_STEPS ? FALLING_STEPS
                                                      : kind;
    }
    return kind;
}

static void weigh_checks(coverage *v)
{
    static const char *const needed[] = {"train.support", "train.law", "train.long", "train.large"};
    const char *wrong = pb_check_so_far(v->a, "@(loss|pairs|train).*", "violated");
    if (wrong)
        pb_fail(&v->needs, PB_OK, "needs code that is what it declares, but %s is violated", wrong);
    for (size_t k = 0; k < PB_LENGTH(needed) && !*v->needs.message; k++)
        if (!pb_check_so_far(v->a, needed[k], "holds"))
            pb_fail(&v->needs, PB_OK, "needs code that is what it declares, which %s has not shown",
                    needed[k]);
}

static void weigh_algorithm(coverage *v)
{
    const pb_variant *declared = &v->a->declared;
    const struct {
        bool lacks;
        const char *need;
    } needs[] = {
        {v->a->asked.file, "needs plain SGD, and the code is held to a def of its own"},
        {declared->momentum > 0, "needs no momentum"},
        {declared->batch > 1, "needs a batch of one pair"},
        {declared->sampling != PB_UNIFORM_PAIRS,
         "needs uniform sampling: independent pairs with i != j"},
        {isfinite(declared->radius), "needs no projection on a radius"},
        {declared->ridge > 0 && v->theorem->lipschitz,
         "needs a Lipschitz loss, which one with a ridge is not"},
        {kind_of_steps(v->steps) < v->theorem->steps, v->theorem->steps == CONSTANT_STEPS
                                                          ? "needs constant steps"
                                                          : "needs steps that never grow"},
    };
    for (size_t k = 0; k < PB_LENGTH(needs); k++)
        if (needs[k].lacks)
            add_need(&v->needs, needs[k].need);
}

static void weigh_losses(coverage *v)
{
    const pb_audit *a = v->a;
    const pb_outcome *outcome = &v->attempt.outcome;
    v->q.subject = &pb_core_subject;
    for (const pb_model *p = a->problem;
         p < a->problem + a->problems && p->task == a->problem->task; p++) {
        pb_error need;
        build_case(v, p);
        pb_evaluate(&v->attempt.outcome, &v->q, &v->attempt.c,
                    &(pb_budget){.level = 1, .hypotheses_only = true});
        const char *unmet =
            outcome->unmet < v->q.conditions ? v->q.condition[outcome->unmet].name : NULL;
        if (unmet && !strstr(unmet, "never grow")) {
            pb_fail(&need, PB_OK, "needs the hypothesis \"%s\" (%s), which the loss %s fails",
                    unmet, v->q.condition[outcome->unmet].text, p->g->name);
            add_need(&v->of_losses, need.message);
            continue;
        }
        v->problem = json_array_size(v->losses) == 0 ? p : v->problem;
        json_array_append_new(v->losses, pb_json_text(p->g->name));
    }
    if (json_array_size(v->losses) == 0)
        add_need(&v->needs, v->of_losses.message);
}

static bool open_coverage(coverage *v, pb_audit *a)
{
    pb_error error;
    *v = (coverage){a, theorems, pb_outside_code(a), .problem = a->problem};
    while (strcmp(v->theorem->id, pb_check_in_hand(a)) != 0)
        v->theorem++;
    if (pb_question_init(&v->q, pb_claim_named(v->theorem->id),
                         &(pb_control){.line = v->theorem->line}, &error) != PB_OK ||
        pb_steps_formula(&v->steps, &v->q.reading, &a->declared, &error) != PB_OK) {
        pb_reject(a, "%s", error.message);
        pb_question_clear(&v->q);
        return false;
    }
    v->losses = json_array();
    weigh_checks(v);
    weigh_algorithm(v);
    weigh_losses(v);
    return true;
}

static void close_coverage(coverage *v)
{
    json_decref(v->losses);
    pb_case_clear(&v->attempt.c);
    pb_question_clear(&v->q);
}

/* ---- the sides ---- */

static void measure(coverage *v)
{
    pb_audit *a = v->a;
    pb_attempt *attempt = &v->attempt;
    const bool covered = !*v->needs.message;
    build_case(v, v->problem);
    v->outside.subject.loss = NULL;
    v->outside.by_shorter_runs =
        !(v->steps && v->steps->uses >> 2U & 1U); /* unless T is in the schedule */
    v->q.subject = &v->outside.subject;
    for (size_t k = 0; k < v->q.conditions; k++)
        v->q.condition[k].formula = NULL;
    attempt->budget =
        pb_budget_for(a, 1, pb_at_effort(a, v->theorem->reads_iterates ? 16 : 32) + 8);
    if (covered)
        pb_decide(&attempt->outcome, &v->q, &attempt->c, &attempt->budget, false);
    else
        pb_evaluate(&attempt->outcome, &v->q, &attempt->c, &attempt->budget);
    const pb_line_outcome *line = &attempt->outcome.line[0];
    const char *failure = v->outside.unable ? v->outside.unable : v->outside.unfit;
    if (!failure && pb_is_open(a))
        json_object_update_new(a->check, json_pack("{so so}", "lhs", pb_json_number(line->lhs),
                                                   "rhs", pb_json_number(line->rhs)));
    if (!covered && pb_is_open(a))
        pb_pass_over(a, "inapplicable", "it does not cover this code: it %s", v->needs.message);
    else if (failure && pb_is_open(a))
        pb_pass_over(a, "skipped", "%s", failure);
    else if (attempt->outcome.verdict == PB_VIOLATED)
        pb_accuse_of_claim(a, attempt, &v->q);
}

void pb_check_theorem(pb_audit *a)
{
    coverage v;
    if (!open_coverage(&v, a))
        return;
    measure(&v);
    close_coverage(&v);
}

/* ---- its entry ---- */

static void write_conditions(pb_error *reason, const coverage *v)
{
    size_t k;
    const json_t *loss;
    pb_fail(reason, PB_OK, "it is about this algorithm, with the losses:");
    json_array_foreach (v->losses, k, loss)
        pb_error_list(reason, json_string_value(loss));
    for (k = 0; k < v->q.conditions; k++)
        if (strstr(v->q.condition[k].name, "steps")) {
            pb_error condition;
            pb_fail(&condition, PB_OK, "given %s (%s)", v->q.condition[k].name,
                    v->q.condition[k].text);
            add_need(reason, condition.message);
        }
    if (*v->of_losses.message) {
        pb_error others;
        pb_fail(&others, PB_OK, "but not with all that are listed, since it %s",
                v->of_losses.message);
        add_need(reason, others.message);
    }
}

void pb_list_theorem(pb_audit *a)
{
    coverage v;
    if (!open_coverage(&v, a))
        return;
    const bool covered = !*v.needs.message;
    if (covered)
        write_conditions(&v.needs, &v);
    json_array_append_new(a->theory,
                          json_pack("{ss ss sb so so so so s{ss ss si si si}}", "claim",
                                    v.theorem->id, "title", v.q.claim->title, "covered", covered,
                                    "reason", pb_json_text(v.needs.message), "losses",
                                    covered ? json_incref(v.losses) : json_array(), "lhs",
                                    pb_json_number(pb_json_get_number(a->check, "lhs")), "rhs",
                                    pb_json_number(pb_json_get_number(a->check, "rhs")), "on",
                                    "task", v.problem->task->name, "loss", v.problem->g->name, "n",
                                    ROWS, "d", FEATURES, "t", (int)steps_of_run(&v)));
    close_coverage(&v);
}
