#include "property_tests/run/attempt.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/numeric/vector.h"

#define SHORTER 0.7
#define MOST_IDLE_WORK 3e7 /* a case that costs more has updates enough */

const char *const pb_origin_names[] = {"instance", "golden",  "random", "data",
                                       "search",   "control", NULL};

void pb_attempt_copy(pb_attempt *to, const pb_attempt *from)
{
    pb_case c = to->c;
    pb_case_copy(&c, &from->c);
    *to = *from;
    to->c = c;
}

void pb_attempt_fail(pb_attempt *attempt, const char *reason)
{
    attempt->outcome.verdict = PB_ERROR;
    if (attempt->outcome.lines == 0)
        attempt->outcome.line[0] = pb_blank_line(PB_INAPPLICABLE, NAN, NAN);
    snprintf(attempt->outcome.reason, sizeof attempt->outcome.reason, "%.*s",
             (int)sizeof attempt->outcome.reason - 1, reason);
}

void pb_decide_afresh(pb_attempt *attempt, const pb_question *q, const char *name, bool insist)
{
    attempt->budget.key = pb_subkey(attempt->budget.key, name, 0);
    attempt->budget.look = 0;
    attempt->unbiased = true;
    pb_decide(&attempt->outcome, q, &attempt->c, &attempt->budget, insist);
}

/* ---- coverage ---- */

static void cover_sizes(pb_coverage *coverage, const pb_sizes *least, const pb_sizes *most)
{
    if (coverage->least.count == 0) {
        coverage->least = *least;
        coverage->most = *most;
    }
    for (size_t k = 0; k < least->count; k++) {
        coverage->least.value[k] = fmin(coverage->least.value[k], least->value[k]);
        coverage->most.value[k] = fmax(coverage->most.value[k], most->value[k]);
    }
}

void pb_cover(pb_coverage *coverage, const pb_question *q, const pb_case *c,
              const pb_outcome *outcome)
{
    bool normal = false;
    coverage->cases++;
    coverage->undecided += outcome->verdict == PB_INCONCLUSIVE;
    if (outcome->verdict == PB_INCONCLUSIVE && outcome->overflow && coverage->overflowed++ == 0)
        memcpy(coverage->overflow, outcome->reason, sizeof coverage->overflow);
    if (!pb_is_decided(outcome)) {
        coverage->degenerate += outcome->verdict == PB_HOLDS;
        return;
    }
    for (size_t k = 0; k < outcome->lines; k++) {
        const pb_line_outcome *line = &outcome->line[k];
        normal = normal || line->normal;
        if (line->verdict == PB_HOLDS && !line->degenerate)
            coverage->lines |= UINT64_C(1) << k;
    }
    coverage->decided++;
    coverage->normal += normal;
    const pb_sizes sizes = pb_sizes_tried(q, c, outcome);
    cover_sizes(coverage, &sizes, &sizes);
}

void pb_add_coverage(pb_coverage *coverage, const pb_coverage *more)
{
    if (coverage->overflowed == 0)
        memcpy(coverage->overflow, more->overflow, sizeof coverage->overflow);
    coverage->cases += more->cases;
    coverage->degenerate += more->degenerate;
    coverage->undecided += more->undecided;
    coverage->overflowed += more->overflowed;
    coverage->decided += more->decided;
    coverage->normal += more->normal;
    coverage->lines |= more->lines;
    cover_sizes(coverage, &more->least, &more->most);
}

/* ---- lines that no update reaches ---- */

typedef struct {
    pb_subject subject; /* first, so that the two have one address */
    size_t *calls;
} shortened;

static double shortened_loss(const pb_subject *subject, double *gradient, const pb_model *model,
                             const double *w, const pb_point *z, const pb_point *z2)
{
    const double f = pb_subject_loss(&pb_core_subject, gradient, model, w, z, z2);
    ++*((const shortened *)subject)->calls;
    pb_scale(gradient, SHORTER, pb_dimension(model));
    return SHORTER * f;
}

static void shortened_run(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                          pb_source *source)
{
    pb_sgd run = *sgd;
    ++*((const shortened *)subject)->calls;
    run.schedule.eta *= SHORTER;
    pb_sgd_run(out, &run, source);
}

static bool has_updates(const pb_code *code)
{
    for (const pb_instruction *at = code->at; at < code->at + code->count; at++)
        if (at->code == PB_DO_GRADIENT || at->code == PB_DO_TRAIN || at->code == PB_DO_NATIVE_DRAW)
            return true;
    return false;
}

double pb_discount_idle_lines(pb_outcome *outcome, const pb_question *q, const pb_case *c,
                              const pb_budget *budget)
{
    if (outcome->verdict != PB_HOLDS || outcome->work > MOST_IDLE_WORK ||
        (q->text && !has_updates(&q->text->program.setup) && !has_updates(&q->text->program.body)))
        return 0;
    size_t calls = 0;
    const shortened subject = {{.loss = shortened_loss, .train = shortened_run}, &calls};
    pb_question changed = *q;
    pb_outcome other;
    changed.subject = &subject.subject;
    pb_evaluate(&other, &changed, c, budget);
    for (size_t k = 0; k < outcome->lines && calls > 0; k++) {
        pb_line_outcome *line = &outcome->line[k];
        const double slack = 1e-12 * (fabs(line->lhs) + fabs(line->rhs));
        if (line->lhs != 0 && fabs(line->lhs - other.line[k].lhs) <= slack &&
            fabs(line->rhs - other.line[k].rhs) <= slack)
            line->ratio = line->closeness = NAN;
    }
    return other.work;
}
