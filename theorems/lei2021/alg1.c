#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/run_law.h"

static void decaying(pb_case *c)
{
    pb_four_points(c);
    pb_case_set_word(c, "schedule", "sqrt");
}

static void listed(pb_case *c)
{
    pb_four_points(c);
    pb_case_set_vector(c, "eta", (const double[]){1, 0.5, 0.25}, 3);
}

static void on_the_cone(pb_case *c)
{
    decaying(c);
    pb_case_set_word(c, "set", "psd");
}

static void on_the_simplex(pb_case *c)
{
    decaying(c);
    pb_case_set_word(c, "set", "simplex");
}

static void run_unprojected(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                            pb_source *source)
{
    (void)subject;
    pb_sgd loose = *sgd;
    loose.within = NULL;
    pb_sgd_run(out, &loose, source);
}

static const pb_subject unprojected = {.train = run_unprojected};

static const pb_instance walked = {"four points, steps 1/sqrt(t)", decaying, .loss = "logistic",
                                   .with = {{"t", 3}, {"eta", 1}}};
static const pb_instance sampled = {"four points, sampled", decaying,
                                    .loss = "squared",      .with = {{"t", 2}, {"eta", 0.3}},
                                    .trials = 20000,        .sampled = true};
static const pb_instance kink = {"four points, through the kink", listed, .loss = "hinge",
                                 .with = {{"t", 3}}};
static const pb_instance cone = {"a metric on the semidefinite cone", on_the_cone, "metric",
                                 "logistic", .with = {{"t", 2}, {"eta", 0.1}, {"W", 1}}};
static const pb_instance simplex = {"kernel weights on the simplex", on_the_simplex, "mkl",
                                    "squared", .with = {{"t", 2}, {"eta", 0.5}, {"W", 1}}};

PB_CLAIM(lei_alg1) = {
    .id = "lei.alg1",
    .title = "The solver is pairwise SGD",
    .source = "Lei, Liu and Ying (2021), Algorithm 1",
    .statement =
        "Each step draws an ordered pair i != j uniformly, independently of the others. The last "
        "iterate and both averages of a tiny run have the law that the definition gives them, "
        "with or without a projection after each step.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_LAW,
    .measure = &pb_measure_run_law,
    .hypotheses = {{"steps that keep rounding small", "eta*(kappa^2 + sigma) <= 4"},
                   {"steps within double precision", "eta > 1e-100 && eta < 1e100"}},
    .lines = {{"pairs", "tv_pairs", .rhs = "0"}, {"run", "tv_run", .rhs = "0"}},
    .instances = {&walked, &sampled, &kink, &cone, &simplex},
    .controls = {{"i = j allowed", &walked, "pairs", .subject = &pb_equal_rows_allowed},
                 {"the last row never drawn, sampled", &sampled, "pairs",
                  .subject = &pb_last_row_unused},
                 {"a step that never decays", &walked, "run", .subject = &pb_frozen_step},
                 {"a halved gradient", &kink, "run", .subject = &pb_halved_gradient},
                 {"wrong averaging weights", &walked, "run", .subject = &pb_swapped_averages},
                 {"no projection", &cone, "run", .subject = &unprojected}},
};
