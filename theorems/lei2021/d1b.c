#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/comparison.h"
#include "theorems/quantities/run_bounds.h"

/* clang-format off */
#define HYPOTHESES \
    {PB_CONVEX, PB_SMOOTH, {"small steps", "2*eta*L <= 1"}, {"steps that never grow", "!rising"}, \
     PB_FINITE_RUN}
/* clang-format on */

/* As the steps shrink, the ratio of (D.2) tends to (t + 1)/(t + 2). */
static const pb_instance short_run = {"DET, 10 short steps", pb_det, .loss = "squared",
                                      .with = {{"t", 10}, {"eta", 1e-5}}};
static const pb_instance long_run = {"DET, 100 short steps", pb_det,
                                     .loss = "squared",      .with = {{"t", 100}, {"eta", 1e-6}},
                                     .trials = 6000,         .effort = PB_STANDARD};
static const pb_instance three_steps = {"DET, three steps", pb_det, .loss = "squared",
                                        .with = {{"t", 3}, {"eta", 0.25}, {"w", 1}}};
static const pb_instance diverging = {"DET, steps past 2/L", pb_det, .loss = "squared",
                                      .with = {{"t", 6}, {"eta", 1.1}, {"w", 1}}};

/* One step is degenerate: the left side is then the risk at 0. A second that is nearly 0 comes as
 * close to the bound. */
static void two_steps(pb_case *c)
{
    pb_det(c);
    pb_case_set_vector(c, "eta", (const double[]){0.25, 0.0025}, 2);
}

static const pb_instance brief = {"DET, a long step and a short one", two_steps, .loss = "squared",
                                  .with = {{"t", 2}, {"w", 1.0 / 3}}};

PB_CLAIM(lei_d1b_1) = {
    .id = "lei.d1b.1",
    .title = "Optimization error, convex and smooth",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(b), inequality (D.2)",
    .statement = "On a fixed sample, the iterates do nearly as well as any fixed w, and the "
                 "smaller the risk of w, the more nearly. The first step is the largest, eta.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_comparison,
    .hypotheses = HYPOTHESES,
    .lines = {{.lhs = "regret",
               .rhs = "(1/2 + L*eta)*w_norm^2 + 2*L*F_w*sum_eta2",
               .degenerate = "t == 1",
               .trivial = "sum_eta*B_run"}},
    .instances = {&short_run, &long_run},
    .controls = {{"a halved gradient", &short_run, .subject = &pb_halved_gradient},
                 {"steps that are too long", &diverging, .waive = "small steps"},
                 {"no term in F_w", &short_run, .rhs = "(1/2 + L*eta)*w_norm^2"},
                 {"no term for the distance to w", &short_run, .rhs = "2*L*F_w*sum_eta2"}},
};

PB_CLAIM(lei_d1b_2) = {
    .id = "lei.d1b.2",
    .title = "The risks along a run, convex and smooth",
    .source = "Lei, Liu and Ying (2021), Lemma D.1(b), inequality (D.3)",
    .statement = "The weighted sum of the empirical risks along the run, which drives the "
                 "stability bound of Theorem 3, is bounded in terms of any fixed w.",
    .provenance = PB_PRINTED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_comparison,
    .hypotheses = HYPOTHESES,
    .lines = {{.lhs = "sum_eta2_F",
               .rhs = "eta*w_norm^2 + 2*F_w*sum_eta2",
               .degenerate = "t == 1",
               .trivial = "sum_eta2*B_run"}},
    .instances = {&brief, &three_steps},
    .controls = {{"a negated gradient", &three_steps, .subject = &pb_negated_gradient},
                 {"steps that are too long", &diverging, .waive = "small steps"},
                 {"the bound less 30%", &brief, .rhs = "0.7*rhs"},
                 {"no term in F_w", &brief, .rhs = "eta*w_norm^2"},
                 {"no term for the distance to w", &three_steps, .rhs = "2*F_w*sum_eta2"}},
};
