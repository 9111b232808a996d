#include "theorems/instances/faulty_at_scale.h"
#include "theorems/measure/projection.h"

/* As a matrix it has no symmetry, eigenvalues of both signs, and a column of zeros. */
static void lopsided(pb_case *c)
{
    const double v[] = {2, -1, 0, 0.5, -1.5, 0, 1, 0.25, 0};
    pb_case_set_vector(c, "v", v, PB_LENGTH(v));
}

static void negative(pb_case *c)
{
    pb_case_set_vector(c, "v", (const double[]){-2, -1, -1, -3}, 4);
}

static void two_one_zero(pb_case *c)
{
    pb_case_set_word(c, "set", "l1");
    pb_case_set_vector(c, "v", (const double[]){2, 1, 0}, 3);
}

static const pb_instance outside = {"a point outside every set", lopsided,
                                    .with = {{"W", 1.75}, {"q", 3}}};
static const pb_instance inside = {"a point inside the balls", lopsided,
                                   .with = {{"W", 8}, {"q", 1.25}}};
static const pb_instance far = {"a point far from a small set", lopsided,
                                .with = {{"W", 1e-6}, {"q", 1.01}}};
static const pb_instance below = {"a negative point", negative, .with = {{"W", 2}, {"q", 1}}};
static const pb_instance line = {"one dimension", .with = {{"v", 3}, {"W", 2}, {"q", 100}}};
static const pb_instance flat = {"a far point, and q near 1",
                                 .with = {{"v", 1e4}, {"W", 1}, {"q", 1.0001}}};
static const pb_instance corner = {"(2, 1, 0) and the 1-norm ball", two_one_zero,
                                   .with = {{"W", 1}, {"q", 1}}};

static void all_ones(pb_case *c)
{
    const pb_entry *v = pb_case_shape(c, "v", 81, 1);
    for (size_t k = 0; v && k < v->rows; k++)
        v->value[k] = 1;
    pb_case_set_word(c, "set", "trace-psd");
}
static const pb_instance ones = {"a 9 x 9 matrix of ones", all_ones, .with = {{"W", 1}, {"q", 1}}};

PB_CLAIM(kar_proj_cert) = {
    .id = "kar.proj.cert",
    .title = "The hypothesis sets and their projections",
    .source = "The optimality condition of a projection, for the sets of Kar et al. (2013)",
    .statement =
        "h is the projection of v on H exactly when h is in H and supp(v - h) = <v - h, h>. "
        "Every set of the core passes this test, and has the support function and the "
        "diameter of its definition.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_projection,
    .hypotheses = {{"a convex ball", "q >= 1"}},
    .lines = {{"certificate", "residual", "0", .identity = true, .when = "defined || D < inf"},
              {"member", "outside", "0", .when = "defined"},
              {"support", "support", "support_defined", .identity = true,
               .when = "defined && support < inf", .degenerate = "1"},
              {"unbounded", "D < inf", "0", .when = "support == inf"},
              {"diameter", "width", "D", .when = "D < inf", .degenerate = "1"},
              {"attained", "D", "width", .when = "defined && D < inf", .degenerate = "1"}},
    .instances = {&outside, &inside, &far, &below, &line, &flat, &corner, &ones},
    .controls = {{"radial scaling on the 1-norm ball", &corner, "certificate", .lhs = "radial"},
                 {"a support function less 0.1%", &outside, "support", .lhs = "0.999*lhs"},
                 {"a diameter of 2 W for every ball", &outside, "diameter", .rhs = "2*W"},
                 {"a projection that reads only the diagonal", &ones, "certificate",
                  .subject = &pb_diagonal_psd}},
};
