#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/mean.h"
#include "theorems/instances/small.h"
#include "theorems/measure/averaged_sgd.h"

static void mean_by_moments(pb_case *c)
{
    pb_mean(c);
    pb_case_set_word(c, "method", "moments");
}

static const pb_instance long_run = {"MEAN, n = 128, T = n^2", mean_by_moments,
                                     .with = {{"p", 0.5}, {"n", 128}, {"T", 16384}}};
static const pb_instance small = {"MEAN, n = 8, T = n^2", mean_by_moments,
                                  .with = {{"p", 0.5}, {"n", 8}, {"T", 64}}};
static const pb_instance one_step = {"MEAN, n = 16384, T = 2", mean_by_moments,
                                     .with = {{"p", 0.5}, {"n", 16384}, {"T", 2}}};
static const pb_instance run = {"MEAN, n = T = 64, by the solver", pb_mean,
                                .with = {{"p", 0.5}, {"n", 64}, {"T", 64}}, .trials = 400};
static const pb_instance even = {"even labels, n = 2, T = 3", pb_labels_only, "mkl", "hinge",
                                 .with = {{"p", 0.5}, {"sigma", 4.25}, {"n", 2}, {"T", 3}}};
static const pb_instance ridge = {"TWO, sigma = 1/5, 1/10 and 1/20", pb_two, .loss = "squared",
                                  .with = {{"sigma", 0.2}, {"rungs", 3}}};
static const pb_instance converged = {"MEAN, n = 8, T = 1024", mean_by_moments,
                                      .with = {{"p", 0.5}, {"n", 8}, {"T", 1024}}};
static const pb_instance two = {"MEAN, n = 2, T = 1024", mean_by_moments,
                                .with = {{"p", 0.5}, {"n", 2}, {"T", 1024}}};

PB_CLAIM(lei_corg2_a) = {
    .id = "lei.corg2.a",
    .title = "Excess risk of SGD, strongly convex and smooth",
    .source = "Lei, Liu and Ying (2021), Corollary G.2(a), with derived constants",
    .statement = "With steps 2/(mu (t + 1)), the mean of w_1..w_T weighted by t has an excess risk "
                 "of order 1/(n mu) + 1/(T mu^2). This is Theorem 9 with opt <= 2 G^2/(mu (T + "
                 "1)), which needs a bound G on the gradients along the run.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_averaged_sgd,
    .hypotheses = {PB_STRONGLY_CONVEX, PB_SMOOTH, PB_LIPSCHITZ, PB_ENOUGH_EXAMPLES,
                   PB_MODEST_PROBLEM},
    .lines = {{.lhs = "excess", .rhs = PB_THM9_TERM " + 4*L*G^2/(mu^2*(T + 1))", .trivial = "B"}},
    .instances = {&long_run, &one_step, &run, &converged},
    .controls = {{"no term in T", &one_step, .rhs = PB_THM9_TERM},
                 {"a negated gradient", &run, .subject = &pb_negated_gradient},
                 {"no term in n", &converged, .rhs = "4*L*G^2/(mu^2*(T + 1))"}},
};

PB_CLAIM(lei_corg2_a_printed) = {
    .id = "lei.corg2.a.printed",
    .title = "Corollary G.2(a), uniformly in sigma",
    .source = "Lei, Liu and Ying (2021), our reading of Corollary G.2(a), with no projection and "
              "with a constant that is free of sigma",
    .statement = "For a smooth loss, with n mu >= 8L and T of order n/mu, the excess risk of SGD "
                 "is O(1/(n mu)). Then n mu times it stays bounded as mu shrinks. The line asks "
                 "only that it grow no faster than 1/mu.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_RATE,
    .measure = &pb_measure_shrinking_ridge,
    .hypotheses = {PB_STRONGLY_CONVEX, PB_SMOOTH},
    .lines = {{.lhs = "growth", .rhs = "1"}},
    .instances = {&ridge},
    .erratum =
        "The rate is not uniform in sigma, for SGD without projection: the early steps are far "
        "above 2/L, and the hidden constant is exponential in L/sigma. For the squared AUC loss on "
        "two equally likely atoms a unit apart, with n = 8L/sigma and T = n/sigma, the expected "
        "excess risk is 0.001, 210 and 3.5e15 at sigma = 1/5, 1/10 and 1/20. The rate at a fixed "
        "sigma stands. We had only the appendix; the main text may project on a bounded set.",
    .repair = "Bound the gradients along the run, as in lei.corg2.a, which a projection ensures; "
              "or cap the steps at 1/L.",
};

PB_CLAIM(lei_corg2_b) = {
    .id = "lei.corg2.b",
    .title = "Excess risk of SGD, strongly convex and Lipschitz",
    .source = "Lei, Liu and Ying (2021), Corollary G.2(b), with derived constants",
    .statement = "With steps 2/(mu (t + 1)) and no smoothness, the mean of w_1..w_T weighted by t "
                 "has an excess risk of order 1/(n mu) + 1/(mu sqrt(T)). This is Theorem 10 with "
                 "opt <= 2 G^2/(mu (T + 1)).",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_averaged_sgd,
    .hypotheses = {PB_STRONGLY_CONVEX, PB_LIPSCHITZ, PB_MODEST_PROBLEM},
    .lines = {{.lhs = "excess", .rhs = PB_THM10_TERM " + 2*G^2/(mu*sqrt(T + 1))", .trivial = "B"}},
    .instances = {&even, &small, &one_step, &run, &two},
    .controls = {{"no term in T", &one_step, .rhs = PB_THM10_TERM},
                 {"a negated gradient", &run, .subject = &pb_negated_gradient},
                 {"no term in n", &two, .rhs = "2*G^2/(mu*sqrt(T + 1))"}},
};
