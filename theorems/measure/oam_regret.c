#include "theorems/measure/oam_regret.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/constants.h"
#include "theorems/quantities/stream.h"

typedef struct {
    pb_lab *lab;
    pb_stream stream;
    pb_learner *learner;
    double c;
    size_t *of_class[2]; /* the atoms of the negatives and of the positives, in order */
    double *w;           /* w_{t-1} */
    double most_loss, most_energy;
} oam_trial;

static double hinge(const double *w, const pb_point *z, const pb_point *z2)
{
    return fmax(0, 1 - z->y * pb_difference_dot(w, z, z2));
}

/* The sum over the first `count` examples of the other class. */
static double past_loss(const oam_trial *o, const double *w, const pb_point *z, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += hinge(w, z, &o->stream.atoms.z[o->of_class[z->y < 0][i]]);
    return sum;
}

/* What stands in for it: `count` times the mean over the other class's buffer. */
static double buffer_loss(const oam_trial *o, const pb_point *z, size_t count)
{
    const pb_buffer *buffer = &o->learner->memory[z->y < 0].buffer;
    double sum = 0;
    for (size_t j = 0; j < buffer->filled; j++) {
        if (buffer->slot[j] >= count)
            pb_give_up(o->lab, "a buffer names an example that has not come yet");
        sum += hinge(o->w, z, &o->stream.atoms.z[o->of_class[z->y < 0][buffer->slot[j]]]);
    }
    return sum * (double)count / fmax((double)buffer->filled, 1);
}

static void play(void *context, pb_source *source, pb_interval *out)
{
    oam_trial *o = context;
    const size_t d = o->stream.atoms.d;
    size_t seen[2] = {0};
    double loss = 0, scaled = 0, energy = 0;
    pb_start_stream(o->lab, o->learner);
    for (size_t i = 0; i < o->stream.n; i++) {
        const pb_point *z = &o->stream.atoms.z[o->stream.atom[i]];
        pb_copy(o->w, o->learner->h, d);
        loss += past_loss(o, o->w, z, seen[z->y < 0]);
        scaled += buffer_loss(o, z, seen[z->y < 0]);
        pb_feed(o->lab, o->learner, z, source);
        energy += pow(2 / o->c * pb_distance(o->w, o->learner->h, d), 2);
        seen[z->y > 0]++;
    }
    const double operations = (double)o->stream.n * (double)(d + 16);
    out[0] = pb_about(loss, pb_rounding(o->most_loss, operations));
    out[1] = pb_about(scaled, out[0].rounding);
    out[2] = pb_about(energy, pb_rounding(o->most_energy, operations));
}

/* Sorts the stream by class, and puts what does not depend on the coins. */
static double put_comparator(oam_trial *o, double kappa)
{
    pb_lab *lab = o->lab;
    const double *u = pb_numbers(lab, "u"), norm = pb_norm(u, o->stream.atoms.d);
    size_t seen[2] = {0};
    double loss = 0;
    pb_require_moderate(lab, 1 + norm);
    for (size_t i = 0; i < o->stream.n; i++) {
        const pb_point *z = &o->stream.atoms.z[o->stream.atom[i]];
        loss += past_loss(o, u, z, seen[z->y < 0]);
        o->of_class[z->y > 0][seen[z->y > 0]++] = o->stream.atom[i];
    }
    const double pairs = (double)seen[0] * (double)seen[1];
    const double operations = (double)(o->stream.n + o->stream.atoms.d);
    pb_put_interval(lab, "loss_u",
                    pb_about(loss, pb_rounding(pairs * (1 + norm * kappa), 2 * operations)));
    pb_put_interval(lab, "norm_u", pb_about(norm, pb_rounding(norm, operations)));
    return pairs;
}

static void measure(pb_lab *lab)
{
    oam_trial o = {lab, pb_stream_of(lab), .c = pb_get(lab, "c")};
    const pb_model model = pb_case_model(lab->c, lab->fields);
    const double n = (double)o.stream.n, cost = n * (100 + n * (5 + (double)model.d) / 2);
    const double kappa = pb_kappa_of(lab, &model, &o.stream.atoms);
    pb_require_moderate(lab, o.c);
    if (!model.task->binary)
        pb_inapplicable(lab, "OAM needs the labels 1 and -1");
    pb_spend(lab, cost);
    for (size_t k = 0; k < 2; k++)
        o.of_class[k] = pb_allocate(lab, o.stream.n, sizeof(size_t));
    const double pairs = put_comparator(&o, kappa);
    pb_admit(lab);

    /* Each pair moves w by at most c kappa/2, and |g_t| is at most kappa times its pairs. */
    o.most_loss = pairs * (1 + pairs * o.c * kappa * kappa / 2);
    o.most_energy = pairs * n * kappa * kappa;
    o.w = pb_vector(lab, model.d);
    o.learner =
        pb_learner_for(lab, &(pb_online){PB_OAM, model, .eta = o.c, .policy = pb_policy_named("rs"),
                                         .s = pb_count(lab, "s")});
    pb_estimate(lab, &(pb_trial){play,
                                 &o,
                                 cost,
                                 {pb_mean_of("loss", 0, o.most_loss),
                                  pb_mean_of("scaled_loss", 0, o.most_loss),
                                  pb_mean_of("energy", 0, o.most_energy)}});
}

const pb_measure pb_measure_oam_regret = {
    .name = "OAM regret",
    .fields = {{.name = "task",
                .meaning = "the task",
                .type = PB_TASK,
                .words = (const char *const[]){"auc", NULL}},
               PB_STREAM_FIELDS,
               PB_SIZED_FIELD(PB_COUNT, "s", "the slots for each class", 1, 2, 4),
               {.name = "c",
                .meaning = "twice the step size: the C of Zhao et al.",
                .type = PB_REAL,
                .domain = PB_POSITIVE,
                .from = 0.01,
                .to = 4,
                .kappa_power = -2},
               PB_WEIGHTS_FIELD("u", "the comparator", false)},
    .quantities = {{"loss", "E of the sum of the hinge of w_{t-1} over all pairs of z_t with an "
                            "earlier example of the other class"},
                   {"scaled_loss",
                    "E of the sum of the hinge of w_{t-1} over the pairs of z_t with the other "
                    "class's buffer, rescaled to the size of that class"},
                   {"energy", "E of the sum of |g_t|^2, where g_t = (2/c)(w_{t-1} - w_t)"},
                   {"loss_u", "the sum of the hinge of u over all pairs of opposite classes"},
                   {"norm_u", "|u|"}},
    .run = measure,
};
