/* The risk and the AUC of what `train` has learned. */
#include <math.h>

#include "core/model/risk.h"
#include "core/numeric/vector.h"
#include "core/solver/sgd.h"
#include "property_tests/cli/train.h"

/* For a risk that visits each. Unless phi = x - x', a pair counts a tenth of its features. */
#define MOST_PAIRS 4e9

enum {
    SAMPLED_PAIRS = 2000000
};

const char *const pb_risk_methods[] = {"exact", "sampled", "none", NULL};

static bool is_linear(const pb_training *t)
{
    return t->model.task->phi == &pb_difference_map;
}

static pb_risk_method method_for(const pb_training *t, const pb_sample *S)
{
    const double pairs = (double)S->n * (double)S->n * (is_linear(t) ? 1 : 1 + (double)S->d / 10);
    if (S->n == 0)
        return PB_NO_RISK;
    if (t->risk != PB_EXACT_RISK || pairs <= MOST_PAIRS || pb_risk_is_cheap(&t->model, S))
        return t->risk;
    if (pb_flag_given(t->args, "risk")) {
        pb_notice("the exact risk visits %.2g pairs, and may be slow", (double)S->n * (double)S->n);
        return PB_EXACT_RISK;
    }
    pb_notice("there are too many pairs for an exact risk; it is the mean of %d drawn ones, unless "
              "you ask for --risk exact",
              SAMPLED_PAIRS);
    return PB_SAMPLED_RISK;
}

static double sampled_risk(pb_training *t, const pb_sample *S)
{
    const pb_model unridged = {t->model.task, t->model.g, 0, t->model.d};
    pb_sum sum = {0};
    for (size_t k = 0; k < SAMPLED_PAIRS; k++) {
        const pb_pair pair = pb_draw_pair(&t->source, S);
        pb_sum_add(&sum, pb_loss(&unridged, t->w, &S->z[pair.i], &S->z[pair.j]));
    }
    return pb_sum_total(&sum) / SAMPLED_PAIRS + pb_ridge(&t->model, t->w);
}

/* NaN where there is none. */
typedef struct {
    double risk, auc;
    const char *method; /* of the risk, or NULL */
} scores;

static scores scores_on(pb_training *t, const pb_sample *S)
{
    const pb_risk_method method = method_for(t, S);
    scores s = {NAN, NAN, method == PB_NO_RISK ? NULL : pb_risk_methods[method]};
    pb_error error;
    if (method == PB_EXACT_RISK)
        pb_require(pb_empirical_risk(&s.risk, &t->model, t->w, S, &error), &error);
    if (method == PB_SAMPLED_RISK)
        s.risk = sampled_risk(t, S);
    if (S->n > 0 && is_linear(t))
        pb_require(pb_auc(&s.auc, t->w, S, &error), &error);
    return s;
}

static void put_test_scores(pb_training *t)
{
    const pb_sample S = pb_dataset_sample(&t->test);
    const scores s = scores_on(t, &S);
    if (s.method && !isfinite(s.risk))
        pb_notice("the risk on %s overflowed", t->test_path);
    if (is_linear(t) && isnan(s.auc))
        pb_notice("%s has only one class, and so no AUC", t->test_path);
    pb_json_put(t->document, "test_risk", pb_json_number(s.risk));
    pb_json_put(t->document, "test_risk_method", pb_json_text(s.method));
    pb_json_put(t->document, "test_auc", pb_json_number(s.auc));
}

void pb_training_put_scores(pb_training *t)
{
    const scores s = scores_on(t, &t->S);
    if (s.method && !isfinite(s.risk))
        pb_training_overflowed(t, "the risk");
    if (s.risk > t->model.g->value(-t->model.task->c) * (1 + 1e-9))
        pb_notice("the risk is above that of w = 0. Try a smaller --eta, or --scale unit");
    if (!s.method && t->risk != PB_NO_RISK && pb_flag_given(t->args, "risk") && !t->test_path)
        pb_notice("a stream is not kept, so it has no risk; --test FILE gives that of other rows");
    pb_json_put(t->document, "risk", pb_json_number(s.risk));
    pb_json_put(t->document, "risk_method", pb_json_text(s.method));
    pb_json_put(t->document, "auc", pb_json_number(s.auc));
    if (t->test_path)
        put_test_scores(t);
}
