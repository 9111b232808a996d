/* The outside code as a subject of the project's own claims. */
#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/audit/audit.h"
#include "property_tests/cases/edit.h"
#include "property_tests/cases/generate.h"
#include "property_tests/cases/memory.h"
#include "property_tests/run/shrink.h"
#include "theorems/registry.h"

#define LEVEL (PB_FALSE_ALARM / 2 / 4) /* of each of the four claims */

enum {
    POINTWISE_CASES = 60,
    SAMPLED_CASES = 8,
    RUNS = 100
};

typedef struct {
    pb_subject subject; /* first, so that its address is the adapter's */
    pb_audit *a;
} adapter;

static double remote_loss(const pb_subject *subject, double *gradient, const pb_model *model,
                          const double *w, const pb_point *z, const pb_point *z2)
{
    const size_t dimension = pb_dimension(model);
    double *reply = pb_require_memory(calloc(1 + dimension, sizeof *reply)), value = NAN;
    if (pb_ask_loss(((const adapter *)subject)->a, reply, model, w, (const pb_point[]){*z, *z2})) {
        value = reply[0];
        pb_copy(gradient, reply + 1, dimension);
    }
    free(reply);
    return value;
}

static void step_by_loss(const pb_subject *subject, double *w, const pb_sgd *sgd, double *gradient)
{
    const size_t dimension = pb_dimension(&sgd->model);
    pb_copy(w, sgd->start, dimension);
    remote_loss(subject, gradient, &sgd->model, w, &sgd->S.z[sgd->pairs->i],
                &sgd->S.z[sgd->pairs->j]);
    pb_axpy(w, -sgd->schedule.eta, gradient, dimension);
}

/* A subject that gives no average is asked for the iterate w_J, with J drawn in proportion to the
 * steps. The bound on the average is proved for that, and carried over by Jensen's inequality. */
static size_t steps_before_a_random_iterate(const pb_sgd *sgd, pb_source *source)
{
    double total = 0;
    size_t chosen = 0;
    for (size_t t = 1; t <= sgd->updates; t++) {
        total += pb_step_size(&sgd->schedule, t);
        chosen = pb_coin(source, pb_step_size(&sgd->schedule, t) / total) ? t - 1 : chosen;
    }
    return chosen;
}

/* A run from a given start on a given pair is made from `loss`, and any other is asked of `train`.
 * Twin runs rewind the source, and so get the same seed. */
static void remote_train(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                         pb_source *source)
{
    pb_audit *a = ((const adapter *)subject)->a;
    const size_t dimension = pb_dimension(&sgd->model);
    double *reply = pb_require_memory(calloc(2 * dimension, sizeof *reply));
    if (sgd->pairs) {
        step_by_loss(subject, out->last, sgd, reply);
    } else {
        pb_sgd asked = *sgd;
        if (out->step_average && !a->gives_average)
            asked.updates = steps_before_a_random_iterate(sgd, source);
        if (asked.updates > 0)
            pb_ask_train(a, reply, &asked, pb_draw_seed(source));
        pb_copy(out->last, reply, dimension);
        if (out->step_average)
            pb_copy(out->step_average, reply + (a->gives_average ? dimension : 0), dimension);
    }
    free(reply);
}

/* The protocol has no ridge. Features become multiples of 1/64 of at most 4, so that single
 * precision holds them and their differences, and their rounding is that of the differences. */
static void draw_case(pb_case *c, const pb_claim *claim, const pb_model *problem, pb_source *source)
{
    const pb_field *fields = claim->measure->fields;
    pb_knob knob[PB_MAX_KNOBS];
    pb_generate(c, &(pb_recipe){fields, problem->task->name, .loss = problem->g->name}, source);
    pb_case_remove(c, "sigma");
    for (size_t k = 0, knobs = pb_find_knobs(knob, c, fields); k < knobs; k++)
        if (knob[k].role == PB_KNOB_COORDINATE)
            pb_turn(&knob[k], fmin(fmax(round(64 * *knob[k].at) / 64, -4), 4));
        else if (knob[k].field->type == PB_WEIGHTS)
            pb_turn(&knob[k], fmin(fmax(*knob[k].at, -2), 2));
}

static void accuse(pb_audit *a, pb_attempt *attempt, const pb_question *q)
{
    if (!attempt->outcome.sampled) {
        pb_shrink(attempt, q, 2e6);
        pb_evaluate(&attempt->outcome, q, &attempt->c, &attempt->budget); /* to leave its request */
    }
    const size_t line = pb_leading_line(&attempt->outcome);
    pb_accuse(a, "%s fails: %s is %.6g, above %s = %.6g", q->claim->title, q->line[line].line->lhs,
              attempt->outcome.line[line].lhs, q->line[line].line->rhs,
              attempt->outcome.line[line].rhs);
}

static void try_cases(pb_audit *a, const pb_question *q)
{
    const size_t each = q->claim->kind == PB_POINTWISE ? POINTWISE_CASES : SAMPLED_CASES,
                 cases = each > a->problems ? each : a->problems;
    pb_attempt attempt = {0};
    pb_error why = {"no case meets the hypotheses"};
    size_t tried = 0;
    for (size_t k = 0; k < 4 * cases && tried < cases && pb_is_open(a); k++) {
        attempt.budget =
            (pb_budget){pb_subkey(a->source.key, "draws", k), LEVEL / (double)cases, .trials = RUNS,
                        .sampled = true, .coarseness = a->tolerance * 1e14};
        draw_case(&attempt.c, q->claim, &a->problem[k % a->problems], &a->source);
        if (pb_case_check(&attempt.c, q->claim->measure->fields, &why) != PB_OK)
            continue;
        pb_decide(&attempt.outcome, q, &attempt.c, &attempt.budget, false);
        tried += attempt.outcome.verdict != PB_INAPPLICABLE;
        if (attempt.outcome.verdict == PB_INAPPLICABLE)
            pb_fail(&why, PB_OK, "%s", attempt.outcome.reason);
        else if (attempt.outcome.verdict == PB_VIOLATED)
            accuse(a, &attempt, q);
        else if (attempt.outcome.verdict == PB_ERROR)
            pb_accuse(a, "%s cannot be judged on this reply: %s", q->claim->title,
                      attempt.outcome.reason);
    }
    if (tried == 0)
        pb_pass_over(a, why.message);
    pb_case_clear(&attempt.c);
}

void pb_audit_claim(pb_audit *a, const char *id, const char *line)
{
    const adapter outside = {{.loss = remote_loss, .train = remote_train}, a};
    const pb_claim *claim = pb_claim_named(id);
    pb_question q;
    pb_error error;
    if (!pb_begin_check(a, id, claim->title))
        return;
    if (pb_question_init(&q, claim, &(pb_control){.line = line, .subject = &outside.subject},
                         &error) != PB_OK) {
        pb_break_off(a, "%s", error.message);
        return;
    }
    try_cases(a, &q);
    pb_question_clear(&q);
}
