#include "theorems/measure/finite_class.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/population.h"

enum {
    MOST_HYPOTHESES = 4,
    MOST_TAILS = 16
};

/* One number for each hypothesis. */
typedef struct {
    double of[MOST_HYPOTHESES];
} profile;

typedef struct {
    pb_population P;
    size_t hypotheses, m;
    profile *loss, *score; /* [head x tail] */
    double B, reach;       /* the largest loss, and the largest |score| */
    double loss_rounding, score_rounding;
} finite_class;

static void tabulate(pb_lab *lab, finite_class *class, const pb_model *model, const double *w)
{
    const pb_point *z = class->P.atoms.z;
    const size_t n = class->P.atoms.n, h = class->hypotheses++;
    double *gradient = pb_vector(lab, pb_dimension(model));
    pb_spend(lab, 3 * (double)(n * n) * pb_step_cost(model));
    for (size_t k = 0; k < n * n; k++) {
        class->loss[k].of[h] =
            pb_subject_loss(lab->subject, gradient, model, w, &z[k / n], &z[k % n]);
        class->score[k].of[h] = model->task->phi->score(w, model->d, &z[k / n], &z[k % n]);
        class->B = fmax(class->B, class->loss[k].of[h]);
        class->reach = fmax(class->reach, fabs(class->score[k].of[h]));
    }
}

/* Puts Y, and returns the largest |phi|. Unlike kappa, this covers the pairs that cost nothing. */
static double put_factor(pb_lab *lab, const pb_task *task, const pb_sample *S)
{
    double Y = 0, largest = 0;
    for (const pb_point *z = S->z; z < S->z + S->n; z++)
        for (const pb_point *z2 = S->z; z2 < S->z + S->n; z2++) {
            const pb_pairing pairing = task->pairing(z, z2);
            Y = fmax(Y, pairing.active ? fabs(pairing.sign) : 0);
            largest = fmax(largest, task->phi->norm(z, z2));
        }
    pb_put_exact(lab, "Y", Y);
    return largest;
}

static finite_class class_of(pb_lab *lab)
{
    static const char *const names[MOST_HYPOTHESES] = {"w1", "w2", "w3", "w4"};
    const pb_model model = pb_model_of(lab);
    finite_class class = {pb_population_of(lab, "population"), .m = pb_count(lab, "m")};
    const size_t n = class.P.atoms.n, dimension = pb_dimension(&model);
    if (class.m > MOST_TAILS)
        pb_inapplicable(lab, "the signs are enumerated, so m has a limit of 16");
    const double kappa = pb_kappa_of(lab, &model, &class.P.atoms);
    const double largest = put_factor(lab, model.task, &class.P.atoms);
    double R = 0;
    for (size_t h = 0; h < MOST_HYPOTHESES; h++)
        R = fmax(R, pb_norm(pb_numbers(lab, names[h]), pb_length(lab, names[h])));
    const double r = model.task->c + R * kappa, Lip = model.g->slope_bound(r);
    const double operations = (double)(dimension + model.d + class.m);
    if (!(pb_put_constants(lab, &model, kappa, R).B + R * largest < 1e100))
        pb_inapplicable(lab, "a loss or a score could leave double precision");
    pb_put_interval(lab, "Lip", pb_about(Lip, pb_rounding(Lip * (1 + r), operations)));
    pb_admit(lab);

    class.loss = pb_allocate(lab, n * n, sizeof(profile));
    class.score = pb_allocate(lab, n * n, sizeof(profile));
    for (size_t h = 0; h < MOST_HYPOTHESES; h++)
        if (pb_numbers(lab, names[h]))
            tabulate(lab, &class, &model, pb_numbers(lab, names[h]));
    class.loss_rounding =
        2 * pb_loss_rounding(&model, kappa, R) + pb_rounding(class.B, (double)(2 * n + class.m));
    class.score_rounding = pb_rounding(R * largest, operations);
    return class;
}

typedef struct {
    size_t head, tail[MOST_TAILS];
} draw;

static draw draw_from(const finite_class *class, pb_source *source)
{
    const pb_population *P = &class->P;
    draw atoms = {pb_pick_weighted(source, P->probability, P->atoms.n)};
    for (size_t i = 0; i < class->m; i++)
        atoms.tail[i] = pb_pick_weighted(source, P->probability, P->atoms.n);
    return atoms;
}

static double sign_at(size_t signs, size_t i)
{
    return (signs >> i) % 2 ? 1 : -1;
}

/* Rc_m of the losses or of the scores. */
static double conditional_average(const finite_class *class, const profile *table,
                                  const draw *atoms)
{
    const profile *row = table + atoms->head * class->P.atoms.n;
    const size_t patterns = (size_t)1 << class->m;
    pb_sum total = {0};
    for (size_t signs = 0; signs < patterns; signs++) {
        double best = -INFINITY;
        for (size_t h = 0; h < class->hypotheses; h++) {
            double sum = 0;
            for (size_t i = 0; i < class->m; i++)
                sum += sign_at(signs, i) * row[atoms->tail[i]].of[h];
            best = sum > best ? sum : best;
        }
        pb_sum_add(&total, best);
    }
    return pb_sum_total(&total) / (double)(patterns * class->m);
}

static double average_cost(const finite_class *class)
{
    return 20 + ldexp(6 + (double)(class->m * class->hypotheses), (int)class->m);
}

/* ---- contraction ---- */

typedef struct {
    finite_class class;
    double factor;                       /* Lip Y */
    double excess;                       /* the largest Rc_loss - Lip Y Rc_score so far, */
    pb_interval worst_loss, worst_score; /* and its terms */
} contraction;

static void both_averages(void *context, pb_source *source, pb_interval *out)
{
    contraction *c = context;
    const finite_class *class = &c->class;
    const draw atoms = draw_from(class, source);
    out[0] = pb_about(conditional_average(class, class->loss, &atoms), class->loss_rounding);
    out[1] = pb_about(conditional_average(class, class->score, &atoms), class->score_rounding);
    if (out[0].value - c->factor * out[1].value > c->excess) {
        c->excess = out[0].value - c->factor * out[1].value;
        c->worst_loss = out[0];
        c->worst_score = out[1];
    }
}

static void measure_contraction(pb_lab *lab)
{
    contraction c = {class_of(lab), .excess = -INFINITY};
    c.factor = pb_get(lab, "Lip") * pb_get(lab, "Y");
    pb_estimate(lab, &(pb_trial){both_averages,
                                 &c,
                                 2 * average_cost(&c.class),
                                 {pb_mean_of("R_loss", 0, c.class.B),
                                  pb_mean_of("R_score", 0, c.class.reach)}});
    pb_put_interval(lab, "Rc_loss", c.worst_loss);
    pb_put_interval(lab, "Rc_score", c.worst_score);
}

/* ---- symmetrization ---- */

typedef struct {
    finite_class class;
    profile *shortfall; /* [tail]: L(h) - E_z l(h, z, tail) */
    double memory;
} symmetrization;

/* What a free function u of the tail, with values in [0, 1], adds to the deviation and to Rc_m. The
 * first is largest where u marks the atoms that are drawn too seldom. For the second, u marks those
 * whose k signs have a positive sum, and E (sum)+ = (k/2) (1/2)(3/4)...((2j - 1)/(2j)), j =
 * floor(k/2), for k odd or even. */
typedef struct {
    double deviation, average;
} memorized;

static memorized memorize(const finite_class *class, const draw *atoms)
{
    const double m = (double)class->m;
    memorized u = {.deviation = 1};
    for (size_t i = 0; i < class->m; i++) {
        size_t k = 0;
        for (size_t other = 0; other < class->m; other++)
            k += atoms->tail[other] == atoms->tail[i];
        double positive = 0.5; /* like the next line, this tail's share: one k-th of its atom's */
        u.deviation -= fmin(pb_atom_probability(&class->P, atoms->tail[i]) / (double)k, 1 / m);
        for (size_t j = 1; j <= k / 2; j++)
            positive *= 1 - 0.5 / (double)j;
        u.average += positive / m;
    }
    return u;
}

static void deviation_and_average(void *context, pb_source *source, pb_interval *out)
{
    const symmetrization *s = context;
    const finite_class *class = &s->class;
    const draw atoms = draw_from(class, source);
    double deviation = -INFINITY;
    for (size_t h = 0; h < class->hypotheses; h++) {
        double sum = 0;
        for (size_t i = 0; i < class->m; i++)
            sum += s->shortfall[atoms.tail[i]].of[h];
        deviation = fmax(deviation, sum / (double)class->m);
    }
    const memorized u = memorize(class, &atoms);
    const double rounding =
        2 * class->loss_rounding + pb_rounding(s->memory, (double)(class->P.atoms.n + class->m));
    out[0] = pb_about(deviation + s->memory * u.deviation, rounding);
    out[1] =
        pb_about(conditional_average(class, class->loss, &atoms) + s->memory * u.average, rounding);
}

static void measure_symmetrization(pb_lab *lab)
{
    symmetrization s = {class_of(lab), .memory = pb_get(lab, "memory")};
    const finite_class *class = &s.class;
    const size_t n = class->P.atoms.n;
    s.shortfall = pb_allocate(lab, n, sizeof *s.shortfall);
    for (size_t h = 0; h < class->hypotheses; h++) {
        double risk = 0;
        for (size_t tail = 0; tail < n; tail++) {
            for (size_t head = 0; head < n; head++)
                s.shortfall[tail].of[h] -=
                    pb_atom_probability(&class->P, head) * class->loss[head * n + tail].of[h];
            risk -= pb_atom_probability(&class->P, tail) * s.shortfall[tail].of[h];
        }
        for (size_t tail = 0; tail < n; tail++)
            s.shortfall[tail].of[h] += risk;
    }
    const double most = class->B + s.memory;
    pb_estimate(lab, &(pb_trial){deviation_and_average,
                                 &s,
                                 40 + average_cost(class),
                                 {pb_mean_of("deviation", -class->B, most),
                                  pb_mean_of("R_loss", 0, most)}});
}

/* clang-format off */
#define CLASS_FIELDS \
    PB_TASK_FIELD, PB_LOSS_FIELD, \
    PB_SIZED_FIELD(PB_POPULATION, "population", "the law of the head and the tails", 2, 3, 5), \
    PB_SIZED_FIELD(PB_COUNT, "m", "the number of tails", 1, 3, 0), \
    PB_WEIGHTS_FIELD("w1", "a hypothesis of the class", false), \
    PB_WEIGHTS_FIELD("w2", "a second", false), \
    PB_WEIGHTS_FIELD("w3", "a third", true), \
    PB_WEIGHTS_FIELD("w4", "a fourth", true)
#define CLASS_QUANTITIES \
    PB_CONSTANTS, \
    {"Lip", "the Lipschitz constant of the surrogate, over the margins that the class can reach"}, \
    {"Y", "the largest factor that the labels put on a score"}, \
    {"R_loss", "the Rademacher average R_m of the losses, with one head and m tails"}
/* clang-format on */

const pb_measure pb_measure_contraction = {
    .name = "contraction",
    .fields = {CLASS_FIELDS},
    .quantities = {CLASS_QUANTITIES,
                   {"R_score",
                    "the Rademacher average R_m of the scores, with one head and m tails"},
                   {"Rc_loss", "the Rademacher average of the losses, on the head and tails where "
                               "it is least below its bound"},
                   {"Rc_score",
                    "the Rademacher average of the scores, on the head and tails of Rc_loss"}},
    .run = measure_contraction,
};

const pb_measure pb_measure_symmetrization = {
    .name = "symmetrization",
    .fields = {CLASS_FIELDS,
               {.name = "memory",
                .meaning = "a hypothesis may add to its loss any function of the tail with values "
                           "in [0, memory]",
                .type = PB_REAL,
                .domain = PB_NONNEGATIVE,
                .optional = true,
                .from = 0.01,
                .to = 10}},
    .quantities = {CLASS_QUANTITIES,
                   {"deviation", "E sup_h [L(h) - (1/m) sum_i E_z l(h, z, z_i)]"}},
    .run = measure_symmetrization,
};
