#include "theorems/instances/populations.h"

void pb_two_ranks(pb_case *c)
{
    const double p = pb_case_number(c, "prob");
    pb_case_set_word(c, "task", "ranking");
    pb_case_add_1d(c, "population", pb_case_number(c, "kappa"), 1, p);
    pb_case_add_1d(c, "population", 0, 0, 1 - p);
}

void pb_two_labels(pb_case *c)
{
    const double p = pb_case_number(c, "prob");
    pb_case_set_word(c, "task", "mkl");
    pb_case_add_1d(c, "population", 0, 1, p);
    pb_case_add_1d(c, "population", 0, -1, 1 - p);
}

void pb_rank8(pb_case *c)
{
    pb_case_set_word(c, "task", "ranking");
    for (int y = 0; y < 4; y++) {
        pb_case_add_1d(c, "population", 0.5, y, 0.125);
        pb_case_add_1d(c, "population", -0.5, y, 0.125);
    }
}

void pb_sig16(pb_case *c)
{
    pb_case_set_word(c, "task", "ranking");
    for (uint32_t k = 0; k < 4; k++)
        for (int y = -1; y <= 1; y += 2)
            for (int s = -1; s <= 1; s += 2)
                pb_case_add_point(c, "population", &(pb_point){&(double){2 * s}, &k, 1, y}, 4,
                                  s == y ? 0.1 : 0.025);
}

const pb_instance pb_typical_tail = {"RANK8, n = 256", pb_rank8, .loss = "squared",
                                     .with = {{"n", 256}, {"R", 0.001}, {"delta", 0.05}},
                                     .trials = 2000};

const pb_instance pb_far_tail = {
    "256 draws of two labels, delta = 1e-20", pb_two_labels, .loss = "squared",
    .with = {{"prob", 0.8}, {"n", 256}, {"R", 1e-8}, {"delta", 1e-20}}, .trials = 500};

/* Here grad F(0) = 0 and |grad F_S(0)| = M, whatever S is. */
const pb_instance pb_no_tail = {"two draws of two labels, delta = 0.999", pb_two_labels,
                                .loss = "squared",
                                .with = {{"prob", 0.5}, {"n", 2}, {"R", 1e-8}, {"delta", 0.999}}};
