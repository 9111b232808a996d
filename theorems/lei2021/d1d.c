#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/smooth_descent.h"
#include "theorems/quantities/run_bounds.h"

#define DESCENT(odds) "2*F_0 + L*G_run^2*sum_eta2 + 2*G_run^2*eta*ln(" odds ")"

static void cos_det(pb_case *c)
{
    pb_det(c);
    pb_case_set_word(c, "task", "cos");
}

/* Short steps follow the gradient flow, along which the left side is the fall of F_S. */
static const pb_instance to_rest = {"COS on DET, until it rests", cos_det,
                                    .with = {{"T", 1500}, {"eta", 0.002}, {"delta", 0.5}},
                                    .trials = 16};
static const pb_instance halfway = {"COS on DET, on its way", cos_det,
                                    .with = {{"T", 1500}, {"eta", 0.001}, {"delta", 0.5}},
                                    .trials = 48};
static const pb_instance noisy = {"four points", pb_four_points, .loss = "sigmoid",
                                  .with = {{"T", 3}, {"eta", 1}, {"delta", 0.05}}};

PB_CLAIM(lei_d1d_grad) = {
    .id = "lei.d1d.grad",
    .title = "Gradients along a run, nonconvex",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(d), rate (D.6); the constants are ours",
    .statement = "With probability at least 1 - delta, the weighted sum of the squared gradients "
                 "of F_S is of order sum_eta2 + ln(1/delta). The printed assumptions are illegible "
                 "in our copy; we take a smooth loss whose gradients are bounded along the run.",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_smooth_descent,
    .hypotheses = {PB_SMOOTH, {"small steps", "2*eta*L <= 1"}, PB_FINITE_RUN},
    .lines = {{.lhs = "gradients",
               .rhs = DESCENT("1/delta"),
               .degenerate = "T == 1",
               .trivial = "G_run^2*sum_eta"}},
    .instances = {&to_rest, &noisy},
    .controls = {{"a negated gradient", &halfway, .subject = &pb_negated_gradient}},
};

PB_CLAIM(lei_d1d_norm) = {
    .id = "lei.d1d.norm",
    .title = "How far a run strays, nonconvex",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(d), rate (D.7); the constants are ours",
    .statement = "With probability at least 1 - delta, |w_{t+1}| <= rho_t for all t <= T at once. "
                 "The right side is rho_T; rho_t has the sum of the first t steps in place of "
                 "sum_eta. The left side carries every iterate to the scale of the last.",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_smooth_descent,
    .hypotheses = {PB_SMOOTH, {"small steps", "2*eta*L <= 1"}, PB_FINITE_RUN},
    .lines = {{.lhs = "norm",
               .rhs =
                   "sqrt((" DESCENT("2/delta") ")*sum_eta) + 2*G_run*sqrt(2*ln(4/delta)*sum_eta2)",
               .trivial = "G_run*sum_eta"}},
    .instances = {&halfway, &noisy},
    .controls = {{"a negated gradient", &halfway, .subject = &pb_negated_gradient}},
};
