#include "theorems/measure/cos_problem.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/instances/cos.h"
#include "theorems/quantities/constants.h"

/* Over the ordered pairs: the largest of each, and the sums that give F_S. */
typedef struct {
    double f, slope, change, next;
    pb_sum F, F_slope, at_zero, at_right_angle;
} survey;

static void add_pair(survey *s, pb_lab *lab, const pb_sgd *step)
{
    const pb_model *model = &step->model;
    const pb_point *z = &step->S.z[step->pairs->i], *z2 = &step->S.z[step->pairs->j];
    const double *w = step->start, *w2 = pb_numbers(lab, "w2");
    double slope = 0, slope2 = 0, next = 0;
    const double f = pb_subject_loss(lab->subject, &slope, model, w, z, z2);
    pb_subject_loss(lab->subject, &slope2, model, w2, z, z2);
    pb_subject_train(lab->subject, &(pb_iterates){.last = &next}, step, NULL);

    s->f = fmax(s->f, f);
    s->slope = fmax(s->slope, fabs(slope));
    s->change = fmax(s->change, fabs(slope2 - slope));
    s->next = fmax(s->next, fabs(next));
    pb_sum_add(&s->F, f);
    pb_sum_add(&s->F_slope, slope);
    pb_sum_add(&s->at_zero, pb_loss(model, (const double[]){0}, z, z2));
    pb_sum_add(&s->at_right_angle, pb_loss(model, (const double[]){M_PI_2}, z, z2));
}

static void measure(pb_lab *lab)
{
    const pb_sample S = pb_points(lab, "dataset");
    pb_pair pair = {0};
    const pb_sgd step = {{pb_problem_cos.task, pb_problem_cos.g, .d = S.d},
                         S,
                         {PB_STEPS_PL, .eta = 1 / PB_COS_BETA},
                         .updates = 1,
                         .start = pb_numbers(lab, "w"),
                         .pairs = &pair};
    pb_put_constants(lab, &step.model, 1, PB_COS_A);
    pb_put_exact(lab, "a", PB_COS_A);
    pb_put(lab, "beta", PB_COS_BETA);
    pb_put(lab, "eta_1", pb_step_size(&step.schedule, 1));
    pb_admit(lab);

    const double pairs = (double)S.n * (double)(S.n - 1), rounding = pb_rounding(2, 8);
    pb_spend(lab, 8 * pairs * pb_step_cost(&step.model));
    survey s = {0};
    for (pair.i = 0; pair.i < S.n; pair.i++)
        for (pair.j = 0; pair.j < S.n; pair.j++)
            if (pair.i != pair.j)
                add_pair(&s, lab, &step);
    const pb_setting found[] = {{"f", s.f},
                                {"slope", s.slope},
                                {"change", s.change},
                                {"next", s.next},
                                {"F", pb_sum_total(&s.F) / pairs},
                                {"F_slope", pb_sum_total(&s.F_slope) / pairs}};
    for (const pb_setting *q = found; q < found + PB_LENGTH(found); q++)
        pb_put_interval(lab, q->name, pb_about(q->value, rounding));
    pb_put_interval(lab, "F_min",
                    pb_cos_minimum(pb_about(pb_sum_total(&s.at_zero) / pairs, rounding),
                                   pb_about(pb_sum_total(&s.at_right_angle) / pairs, rounding)));
}

/* clang-format off */
#define POINT_OF_W(key, text) \
    {.name = (key), .meaning = (text), .type = PB_REAL, .from = -PB_COS_A, .to = PB_COS_A}
/* clang-format on */

const pb_measure pb_measure_cos_problem = {
    .name = "COS",
    .fields = {PB_SIZED_FIELD(PB_POINTS, "dataset", "the sample S", 2, 4, 24),
               POINT_OF_W("w", "a weight in W"), POINT_OF_W("w2", "a second weight in W")},
    .quantities = {PB_CONSTANTS,
                   {"a", "the end of the interval W = [-a, a]"},
                   {"beta", "the constant of gradient dominance on W"},
                   {"eta_1", "the first and longest step of Theorem 15"},
                   {"f", "the largest loss of a pair at w"},
                   {"slope", "the largest |f'(w)| over the pairs"},
                   {"change", "the largest |f'(w) - f'(w2)| over the pairs"},
                   {"next", "the largest |w| after the first and longest step of Theorem 15"},
                   {"F", "F_S(w)"},
                   {"F_slope", "the derivative of F_S at w"},
                   {"F_min", "min F_S, in closed form"}},
    .run = measure,
};
