#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/strong_descent.h"
#include "theorems/quantities/run_bounds.h"

static const pb_instance start = {"DET, before it moves", pb_det, .loss = "hinge",
                                  .with = {{"sigma", 4}, {"t", 1}, {"delta", 0.99}}};
static const pb_instance walked = {"DET, 8 steps", pb_det, .loss = "hinge",
                                   .with = {{"sigma", 4}, {"t", 8}, {"delta", 0.5}}};
/* With a weak ridge, a step that never decays leaps back and forth across the kink. */
static const pb_instance weak = {"DET, a weak ridge", pb_det, .loss = "hinge",
                                 .with = {{"sigma", 0.01}, {"t", 600}, {"delta", 0.5}},
                                 .trials = 100};

/* The labels agree in half of the pairs, and the first step leaps far to either side. */
static void mixed_labels(pb_case *c)
{
    for (size_t i = 0; i < 9; i++)
        pb_case_add_1d(c, "dataset", 0, i < 3 ? 1 : -1, 0);
}
static const pb_instance leap = {"nine labels, one leap", mixed_labels, "mkl", "hinge",
                                 .with = {{"sigma", 1e-4}, {"t", 2}}};

PB_CLAIM(lei_d1c_exp) = {
    .id = "lei.d1c.exp",
    .title = "Optimization error, strongly convex",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(c), rate (D.4); the constant is ours",
    .statement = "With steps 2/(sigma (j + 1)), the index-weighted average has a mean error of "
                 "order 1/(sigma t). No strongly convex loss is Lipschitz on R^d, so the gradients "
                 "are bounded along the run: a ridge on a G-Lipschitz loss gives G_run = 2G.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_strong_mean,
    .hypotheses = {PB_CONVEX, PB_FINITE_RUN},
    .lines = {{.lhs = "error",
               .rhs = "2*G_run^2/(sigma*(t + 1))",
               .degenerate = "t == 1",
               .trivial = "B_run"}},
    .instances = {&leap, &walked, &weak},
    .controls = {{"a negated gradient", &walked, .subject = &pb_negated_gradient},
                 {"a step that never decays", &weak, .subject = &pb_frozen_step}},
};

PB_CLAIM(lei_d1c_hp) = {
    .id = "lei.d1c.hp",
    .title = "Optimization error, strongly convex, with high probability",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(c), rate (D.5); the constants are ours",
    .statement = "With probability at least 1 - delta, the error of the index-weighted average is "
                 "of order (1 + ln(1/delta))/(sigma t). The printed rate leaves out the 1, which "
                 "matters only as delta nears 1.",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_strong_tail,
    .hypotheses = {PB_CONVEX, PB_FINITE_RUN},
    .lines = {{.lhs = "error",
               .rhs = "G_run^2*(4 + 8*ln(1/delta))/(sigma*(t + 1))",
               .degenerate = "t == 1",
               .trivial = "B_run"}},
    .instances = {&start, &walked, &weak},
    .controls = {{"a negated gradient", &walked, .subject = &pb_negated_gradient},
                 {"a step that never decays", &weak, .subject = &pb_frozen_step},
                 {"ln(1/delta) alone", &start, .rhs = "8*G_run^2*ln(1/delta)/(sigma*(t + 1))"}},
};

static const pb_instance noisy = {"NOISY", pb_noisy, .loss = "squared",
                                  .with = {{"sigma", 2}, {"t", 8}}, .trials = 1200};
static const pb_instance four = {"four points", pb_four_points, .loss = "logistic",
                                 .with = {{"sigma", 0.1}, {"t", 16}}, .trials = 100};

PB_CLAIM(lei_d1c_smooth) = {
    .id = "lei.d1c.smooth",
    .title = "The rate 1/t, strongly convex and smooth",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(c), rate (D.4); where the ladder starts and the "
              "slope asked for are ours",
    .statement = "Without a Lipschitz loss the mean error still falls as 1/t. The first steps "
                 "exceed 2/L, which can make the hidden constant exponential in L/sigma, so only "
                 "the slope is tried, from beyond t = L/sigma. A short ladder only nears -1, so we "
                 "ask for -0.9.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_RATE,
    .measure = &pb_measure_strong_rate,
    .hypotheses = {PB_CONVEX, PB_SMOOTH, {"past the long steps", "t*sigma >= 2*L"}, PB_FINITE_RUN},
    .lines = {{.lhs = "slope", .rhs = "-0.9"}},
    .instances = {&noisy},
    .controls = {{"a step that never decays", &four, .subject = &pb_frozen_step},
                 {"the last row never drawn", &four, .subject = &pb_last_row_unused}},
};
