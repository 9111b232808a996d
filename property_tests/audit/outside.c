#include "property_tests/audit/outside.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/cases/case_file.h"
#include "property_tests/cases/memory.h"

enum {
    BUILT_IN_CLAIMS = 7
};

/* The protocol's loss has no ridge. */
static double remote_loss(const pb_subject *subject, double *gradient, const pb_model *model,
                          const double *w, const pb_point *z, const pb_point *z2)
{
    const size_t dimension = pb_dimension(model);
    double *reply = pb_require_memory(calloc(1 + dimension, sizeof *reply));
    pb_ask_loss(((const pb_outside *)subject)->a, reply, model, w, (const pb_point[]){*z, *z2});
    pb_copy(gradient, reply + 1, dimension);
    pb_axpy(gradient, model->sigma, w, dimension);
    const double value = reply[0] + pb_ridge(model, w);
    free(reply);
    return value;
}

static bool suits_labels(const pb_audit *a, const pb_sample *S)
{
    size_t positive = 0, negative = 0;
    for (const pb_point *z = S->z; z < S->z + S->n; z++)
        positive += z->y == 1, negative += z->y == -1;
    return !pb_has_binary_labels(&a->declared) ||
           (positive && negative && positive + negative == S->n);
}

/* Leaves w and the average as they are if the run has no step, or is not made. */
static void ask_run(pb_outside *o, const pb_sgd *sgd, size_t steps, size_t seed, double *w,
                    double *average)
{
    if (steps == 0 || o->unable || o->unfit)
        return;
    const size_t dimension = pb_dimension(&sgd->model);
    double *eta = pb_require_memory(calloc(steps, sizeof *eta));
    for (size_t t = 0; t < steps; t++)
        eta[t] = o->eta > 0 ? o->eta : pb_step_size(&sgd->schedule, t + 1);
    json_t *request = pb_run_request("train", &sgd->model, &sgd->S, eta, steps);
    pb_json_put(request, "seed", pb_json_count(seed));
    if (pb_ask(o->a, request, NULL) && pb_read_run(o->a, w, average, dimension) &&
        !(pb_norm(w, dimension) < 1e30))
        o->unfit = "a run overflows";
    free(eta);
}

static void ask_iterates(pb_outside *o, const pb_iterates *out, const pb_sgd *sgd, size_t seed,
                         pb_source *source)
{
    const size_t dimension = pb_dimension(&sgd->model);
    pb_source pairs = pb_source_sampling(source->key + 1, seed);
    double *w = pb_require_memory(calloc(dimension, sizeof *w)), total = 0;
    for (size_t t = 1; t <= sgd->updates; t++)
        total += pb_step_size(&sgd->schedule, t);
    for (size_t t = 1; t <= sgd->updates; t++) {
        ask_run(o, sgd, t - 1, seed, w, NULL);
        if (sgd->observe)
            sgd->observe(sgd->context, t, w, pb_draw_pair(&pairs, &sgd->S));
        if (out->step_average)
            pb_axpy(out->step_average, pb_step_size(&sgd->schedule, t) / total, w, dimension);
    }
    free(w);
}

/* Twin runs rewind the source, and so get the same seed. */
static void remote_train(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                         pb_source *source)
{
    pb_outside *o = (pb_outside *)subject;
    const size_t dimension = pb_dimension(&sgd->model), seed = pb_draw_seed(source);
    const bool watched = sgd->observe || out->index_average, averaged = out->step_average != NULL;
    pb_zero(out->last, dimension);
    pb_zero(out->step_average, averaged ? dimension : 0);
    if (sgd->pairs || (sgd->start && pb_norm(sgd->start, dimension) > 0))
        o->unable = "its `train` has a start, and a run of the protocol starts from 0";
    else if (watched && !o->by_shorter_runs)
        o->unable =
            "it reads the iterates, pairs or losses of a run, which the protocol does not give";
    if (!suits_labels(o->a, &sgd->S))
        o->unfit = "a sample lacks one of the two labels that the subject needs";
    ask_run(o, sgd, sgd->updates, seed, out->last, out->step_average);
    const bool lacks_average = averaged && isnan(*out->step_average);
    if (lacks_average && !o->by_shorter_runs)
        o->unable = "it reads the average of a run, which the subject does not give";
    if (lacks_average || (watched && averaged))
        pb_zero(out->step_average, dimension);
    if ((lacks_average || watched) && o->by_shorter_runs)
        ask_iterates(o, out, sgd, seed, source);
}

pb_outside pb_outside_code(pb_audit *a)
{
    return (pb_outside){
        {pb_subject_lists(a, "ops", "loss") ? remote_loss : NULL, .train = remote_train}, a};
}

pb_budget pb_budget_for(pb_audit *a, size_t cases, size_t runs)
{
    size_t claims = BUILT_IN_CLAIMS;
    for (const pb_claim *const *claim = a->asked.claims; *claim; claim++)
        claims++;
    return (pb_budget){pb_subkey(a->source.key, "draws", pb_draw_seed(&a->source)),
                       PB_FALSE_ALARM / 2 / (double)(claims * cases), .trials = runs,
                       .sampled = true, .coarseness = a->tolerance * 1e14};
}

void pb_accuse_of_claim(pb_audit *a, const pb_attempt *attempt, const pb_question *q)
{
    const size_t k = pb_leading_line(&attempt->outcome);
    const pb_parsed_line *line = &q->line[k];
    const double sides[] = {attempt->outcome.line[k].lhs, attempt->outcome.line[k].rhs};
    if (!pb_is_open(a))
        return;
    pb_accuse(a, "%s fails: %s is %.6g, %s %s = %.6g", q->claim->title, line->left,
              sides[line->reversed],
              line->identity   ? "and not"
              : line->reversed ? "below"
                               : "above",
              line->right, sides[!line->reversed]);
    pb_json_put(a->check, "case", pb_case_to_json(&attempt->c, q->claim->measure->fields));
}
