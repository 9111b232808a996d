#include "property_tests/audit/tiny_run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"

enum {
    REDRAWS = 8
};

/* Entries are odd multiples of 1/32, which single precision holds. The first sets the rows apart.
 */
static void draw_rows(pb_tiny_run *run, const pb_design *design, pb_source *source)
{
    const size_t d = design->d;
    for (size_t i = 0; i < run->sgd.S.n; i++) {
        double *x = run->x + i * d;
        for (size_t k = 0; k < d; k++)
            x[k] = design->scale * (k == 0 && run->sgd.S.n == 2
                                        ? (double)(1 - i)
                                        : (2 * (double)pb_pick(source, 32) - 31) / 32);
        for (size_t k = 0; k < d && design->sparse; k++)
            x[k] *= pb_coin(source, 0.5);
        const char label = design->labels[i];
        run->z[i] = i > 0 && label == '=' ? run->z[i - 1]
                                          : (pb_point){x, NULL, d,
                                                       label == '+'   ? 1
                                                       : label == '-' ? -1
                                                                      : label - '0'};
    }
}

/* The steps that matter fall, rise and fall, and are spread from the first place to the last. At
 * given places they halve, so that w tells which of them moved it. */
static void lay_steps(pb_tiny_run *run, const pb_design *design, double first)
{
    static const double shape[] = {1, 0.375, 0.625, 0.25, 0.75, 0.125};
    for (size_t t = 0; t < design->length; t++)
        run->eta[t] = first * PB_NEGLIGIBLE / 16;
    for (size_t k = 0; k < design->steps; k++)
        if (design->places)
            run->eta[design->places[k] - 1] = ldexp(first, -(int)k);
        else
            run->eta[design->steps > 1 ? k * (design->length - 1) / (design->steps - 1) : 0] =
                first * shape[k % PB_LENGTH(shape)];
}

bool pb_tiny_run_init(pb_tiny_run *run, const pb_model *problem, const pb_design *design,
                      pb_source *source)
{
    const pb_model model = {problem->task, problem->g, .d = design->d};
    run->sgd = (pb_sgd){model,
                        {run->z, strlen(design->labels), design->d},
                        {PB_STEPS_LISTED, 1, run->eta},
                        .updates = design->length};
    if (pb_dimension(&model) > PB_TINY_WEIGHTS ||
        (model.task->binary && strpbrk(design->labels, "0123456789")))
        return false;
    for (size_t draw = 0; draw < REDRAWS; draw++) {
        draw_rows(run, design, source);
        const double kappa = pb_kappa(model.task, &run->sgd.S, &run->sgd.S);
        if (kappa < 1e-6)
            continue;
        lay_steps(run, design, design->stride * exp2(-ceil(2 * log2(kappa))));
        run->results = pb_results_of(&run->sgd, PB_AS_DEFINED);
        if (!run->results.delicate && run->results.scale > 0)
            return true;
        pb_tiny_run_clear(run);
    }
    return false;
}

void pb_tiny_run_clear(pb_tiny_run *run)
{
    free(run->results.result);
    run->results.result = NULL;
}

/* ---- what is wrong ---- */

static bool explains(const pb_audit *a, const pb_tiny_run *run, pb_mistake mistake)
{
    const pb_results mistaken = pb_results_of(&run->sgd, mistake);
    const bool found =
        pb_find_sequence(&mistaken, run->reply, a->tolerance, 0) < mistaken.sequences;
    free(mistaken.result);
    return found;
}

/* With one step and one direction to take it in, the multiple of the definition's step that w is.
 */
static double multiple_of_a_step(const pb_audit *a, const pb_tiny_run *run)
{
    const pb_results *results = &run->results;
    for (size_t s = 0; s < results->sequences && run->sgd.updates == 1 && run->sgd.S.n == 2; s++) {
        double scaled[PB_TINY_WEIGHTS];
        const double *step = pb_last_of(results, s),
                     ratio = pb_dot(run->reply, step, results->dimension) /
                             pb_dot(step, step, results->dimension);
        pb_copy(scaled, step, results->dimension);
        pb_scale(scaled, ratio, results->dimension);
        if (pb_is_near(results, scaled, run->reply, a->tolerance * (1 + fabs(ratio))))
            return ratio;
    }
    return NAN;
}

static void diagnose(pb_audit *a, const pb_tiny_run *run)
{
    const pb_sgd *sgd = &run->sgd;
    const double ratio = multiple_of_a_step(a, run);
    char where[200];
    snprintf(where, sizeof where, "(%s, %s, n = %zu, d = %zu, %zu step%s from eta = %g)",
             sgd->model.task->name, sgd->model.g->name, sgd->S.n, sgd->S.d, sgd->updates,
             sgd->updates == 1 ? "" : "s", run->eta[0]);
    if (explains(a, run, PB_EQUAL_ROWS))
        pb_accuse(a, "a step is lost: i = j is drawn, or an update is skipped %s", where);
    else if (!isnan(ratio))
        pb_accuse(a, "steps %s %.6g times the definition's %s",
                  ratio < 0 ? "have the wrong sign: they are" : "are", ratio, where);
    else if (explains(a, run, PB_FIRST_STEP))
        pb_accuse(a,
                  sgd->updates > 2 ? "the step never decays: every step has the first one's size %s"
                                   : "the second step has the first one's size: the step never "
                                     "decays, or lags by one %s",
                  where);
    else if (explains(a, run, PB_PREVIOUS_STEP))
        pb_accuse(a, "each step has the previous step's size %s", where);
    else
        pb_accuse(a,
                  "w is not the result of any of the %zu sequences of pairs: the gradient or the "
                  "update is not the definition's %s",
                  run->results.sequences, where);
}

size_t pb_tiny_run_ask(pb_audit *a, pb_tiny_run *run, size_t seed)
{
    if (!pb_ask_train(a, run->reply, &run->sgd, seed))
        return run->results.sequences;
    const size_t sequence = pb_find_sequence(&run->results, run->reply, a->tolerance, 0);
    if (sequence == run->results.sequences)
        diagnose(a, run);
    return sequence;
}

static bool has_average(const pb_audit *a, const pb_tiny_run *run, pb_averaging averaging)
{
    const pb_results *results = &run->results;
    for (size_t s = 0;
         (s = pb_find_sequence(results, run->reply, a->tolerance, s)) < results->sequences; s++)
        if (pb_is_near(results, pb_average_of(results, s, averaging),
                       run->reply + results->dimension, a->tolerance))
            return true;
    return false;
}

void pb_check_average(pb_audit *a, const pb_tiny_run *run)
{
    static const char *const faults[PB_AVERAGES] = {
        [PB_UNIFORM] = "has uniform weights, where those of the steps are due",
        [PB_UNDIVIDED] = "is a sum: it is not divided by the sum of the steps",
        [PB_SHIFTED] = "runs over w_2..w_{t+1}, where w_1..w_t are due",
    };
    const double *average = run->reply + run->results.dimension;
    if (!pb_is_open(a) || isnan(*average) || has_average(a, run, PB_STEP_WEIGHTED))
        return;
    for (pb_averaging averaging = PB_UNIFORM; averaging < PB_AVERAGES; averaging++)
        if (has_average(a, run, averaging))
            pb_accuse(a, "the average %s", faults[averaging]);
    pb_accuse(
        a,
        pb_norm(average, run->results.dimension) == 0
            ? "the average stays 0: its running sum is never updated"
            : "the average is not the step-weighted mean of w_1..w_t of a run that ends in this w");
}
