#include "theorems/measure/entropy.h"

enum {
    KERNELS = 8
};

/* Point i has the signs (-1)^<bits, k> over the features k. */
static void add_signs(pb_case *c, unsigned bits)
{
    double x[KERNELS];
    for (unsigned k = 0; k < KERNELS; k++)
        x[k] = __builtin_parity(bits & k) ? -1 : 1;
    pb_case_add_point(c, "dataset", &(pb_point){x, NULL, KERNELS, 0}, KERNELS, 0);
}

/* On four points, the kernels s_i s_j for every vector s of signs. */
static void all_signs(pb_case *c)
{
    for (unsigned i = 0; i < 4; i++)
        add_signs(c, 1U << i >> 1);
}

static void orthogonal_signs(pb_case *c)
{
    for (unsigned i = 0; i < 256; i++)
        add_signs(c, i);
}

static const pb_instance four = {"all products of signs on four points", .build = all_signs};
static const pb_instance many = {"eight orthogonal products of signs on 256 points",
                                 orthogonal_signs, .trials = 500};

PB_CLAIM(lei_h3) = {
    .id = "lei.h3",
    .title = "The entropy integral for a Rademacher chaos",
    .source = "Lei, Liu and Ying (2021), Lemma H.3, quoted from earlier work",
    .statement = "On every sample, the chaos of a class of kernels is bounded by an integral of "
                 "the logarithms of its covering numbers. The factor 1/m in the chaos is illegible "
                 "in our copy, and is inferred from its use.",
    .provenance = PB_PRINTED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_entropy,
    .lines = {{.lhs = "U",
               .rhs = "24*e*entropy",
               .degenerate = "D == 0",
               .trivial = "D*sqrt(m*(m - 1)/2)"}},
    .instances = {&four, &many},
    .controls = {{"a chaos without its 1/m", &many, .lhs = "m*U"},
                 {"1 in place of 24 e", &four, .rhs = "entropy"}},
};
