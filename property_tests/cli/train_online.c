/* `train --solver olp` and `train --solver oam` */
#include "property_tests/cli/train_online.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"

enum {
    USUAL_SLOTS = 64,
    MOST_SLOTS = 100000000,
    MOST_POLICIES = 32
};

void pb_training_learn(const pb_training *t, pb_lazy_learner *learner, const pb_point *z,
                       pb_source *source)
{
    pb_error error;
    const pb_status status = pb_learn_lazily(learner, z, source, &error);
    const double *h = learner->learner.h;
    if (status == PB_FAILED && !isfinite(pb_dot(h, h, learner->learner.online.H.dimension)))
        pb_training_overflowed(t, "the run");
    pb_require(status, &error);
}

static void choose_buffer(const pb_training *t, pb_online *online, const char *usual_policy)
{
    const char *names[MOST_POLICIES + 1] = {0};
    for (size_t k = 0; k < MOST_POLICIES && pb_policy_at(k); k++)
        names[k] = pb_policy_at(k)->name;
    const bool chosen = pb_flag_given(t->args, "policy");
    if (strcmp(pb_flag_text(t->args, "buffer", ""), "all") == 0) {
        if (chosen)
            pb_refuse("--buffer all drops no row, and takes no --policy");
        online->s = PB_UNBOUNDED;
        pb_json_put(t->document, "buffer", pb_json_text("all"));
        return;
    }
    online->s = pb_flag_count(t->args, "buffer", USUAL_SLOTS, 1, MOST_SLOTS);
    online->policy = chosen ? pb_policy_at(pb_flag_choice(t->args, "policy", names, 0))
                            : pb_policy_named(usual_policy);
    pb_json_put(t->document, "buffer", pb_json_count(online->s));
    pb_json_put(t->document, "policy", pb_json_text(online->policy->name));
}

static void learn_from_file(pb_training *t, pb_lazy_learner *learner, pb_online online)
{
    pb_error error;
    pb_training_load(t);
    if (pb_flag_given(t->args, "shuffle"))
        pb_training_shuffle(t);
    online.model = t->model;
    pb_require(pb_learner_open(&learner->learner, &online, &error), &error);
    for (const pb_point *z = t->S.z; z < t->S.z + t->S.n; z++)
        pb_training_learn(t, learner, z, &t->source);
}

/* Copies h into w, from the learner's coordinate `first` on. A stream's last features may have been
 * 0 in every row: the learner has never seen those, and their weights stay 0. */
static void take_weights(const pb_training *t, const double *h, size_t seen, size_t first)
{
    const pb_feature_map *phi = t->model.task->phi;
    const size_t d = t->model.d, kept = seen - first < d ? seen - first : d;
    if (phi == &pb_outer_map)
        for (size_t row = 0; row < kept; row++)
            pb_copy(t->w + row * d, h + (row + first) * seen + first, kept);
    else if (phi == &pb_difference_map)
        pb_copy(t->w, h + first, kept);
    else
        pb_copy(t->w, h, pb_dimension(&t->model));
}

static void learn(pb_training *t, const pb_online *online)
{
    static const char *const averages[] = {"mean", "last", NULL};
    static pb_lazy_learner l; /* kept until the process ends */
    const bool last = pb_flag_choice(t->args, "average", averages, 0) == 1;
    size_t first = 0;
    if (strcmp(t->path, "-") == 0)
        pb_training_stream(t, &l, online, &first);
    else
        learn_from_file(t, &l, *online);
    pb_lazy_close(&l.lazy);
    double *mean = l.learner.g; /* which has served */
    pb_learner_average(mean, &l.learner);
    take_weights(t, last ? l.learner.h : mean, l.learner.online.model.d, first);
    pb_json_put(t->document, "rows", pb_json_count(l.learner.t));
    pb_learner_close(&l.learner);
}

static void run_olp(pb_training *t)
{
    static const char *const schedules[] = {"sqrt", "strongly-convex", NULL};
    const bool strongly_convex = pb_flag_choice(t->args, "schedule", schedules, 0) == 1;
    pb_online online = {strongly_convex ? PB_OLP_SC : PB_OLP, t->model, t->H,
                        pb_training_positive(t, "eta", 0.1)};
    if (strongly_convex && (t->model.sigma == 0 || pb_flag_given(t->args, "eta")))
        pb_refuse("--schedule strongly-convex takes the steps 1/(SIGMA (t - 1)): it needs --ridge "
                  "SIGMA above 0, and takes no --eta");
    if (!strongly_convex)
        pb_json_put(t->document, "eta", pb_json_number(online.eta));
    choose_buffer(t, &online, "rsx");
    learn(t, &online);
}

static void run_oam(pb_training *t)
{
    pb_online online = {PB_OAM, t->model, .eta = pb_training_positive(t, "eta", 0.01)};
    if (t->model.task != pb_task_named("auc") || t->model.g != pb_surrogate_named("hinge") ||
        t->model.sigma > 0)
        pb_refuse("--solver oam is defined only for --task auc and --loss hinge, with no --ridge");
    pb_json_put(t->document, "eta", pb_json_number(online.eta));
    choose_buffer(t, &online, "rs");
    learn(t, &online);
}

const pb_solver pb_olp_solver = {"olp", "auc-signed", "hinge",
                                 " eta schedule average project radius q buffer policy shuffle ",
                                 run_olp};
const pb_solver pb_oam_solver = {"oam", "auc", "hinge", " eta average buffer policy shuffle ",
                                 run_oam};
