#include "theorems/instances/cos.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/dominance.h"
#include "theorems/quantities/run_bounds.h"

/* It starts at the minimiser, so all its error is noise, and the ridge brings L close to beta. */
static const pb_instance noisy = {"NOISY, a strong ridge", pb_noisy, .loss = "squared",
                                  .with = {{"sigma", 1000}, {"T", 5}}};
static const pb_instance brief = {"NOISY, three steps", pb_noisy, .loss = "squared",
                                  .with = {{"sigma", 1000}, {"T", 4}}};
static const pb_instance det = {"DET, a strong ridge", pb_det, .loss = "squared",
                                .with = {{"sigma", 1e4}, {"T", 2}}};
static const pb_instance nonconvex = {"COS", pb_cos_balanced, .with = {{"n", 4}, {"T", 4}}};

PB_CLAIM(lei_d1e) = {
    .id = "lei.d1e",
    .title = "Optimization error, gradient-dominated",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(e), rate (D.8); the constant is ours",
    .statement = "With steps (2t + 1)/(2 beta (t + 1)^2), the last iterate has a mean error of "
                 "order 1/(T beta^2): by the descent lemma, t^2 times the error grows by at most "
                 "L E|grad f(w_t)|^2/(2 beta^2) a step.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_dominated_error,
    .hypotheses = {PB_DOMINATED, PB_SMOOTH, PB_FINITE_RUN},
    .lines = {{.lhs = "error",
               .rhs = "(F_0 - F_min)/T^2 + (T - 1)*L*mean_g2/(2*beta^2*T^2)",
               .trivial = "B_run"}},
    .instances = {&noisy, &det, &nonconvex},
    .controls = {{"a step that never decays", &brief, .subject = &pb_frozen_step},
                 {"a doubled gradient", &brief, .subject = &pb_doubled_gradient}},
};
