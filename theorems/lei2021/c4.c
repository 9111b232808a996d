#include "theorems/instances/small.h"
#include "theorems/measure/u_statistic.h"

#define BERNSTEIN "2*B*ln(1/delta)/(3*m) + sqrt(2*var*ln(1/delta)/m)"

static const pb_instance far = {"the mean of 10000 signs", pb_mean_kernel,
                                .with = {{"n", 10000}, {"delta", 1e-6}}};
static const pb_instance near = {"the mean of 100 signs", pb_mean_kernel,
                                 .with = {{"n", 100}, {"delta", 0.05}}};
static const pb_instance two = {"the product of two signs", .with = {{"n", 2}, {"delta", 0.75}}};

PB_CLAIM(lei_c4) = {
    .id = "lei.c4",
    .title = "Bernstein's inequality for U-statistics",
    .source = "Lei, Liu and Ying (2021), Lemma C.4, one side at a time",
    .statement = "With probability at least 1 - delta, a U-statistic of a bounded kernel exceeds "
                 "its mean by no more than the threshold. The same holds for falling short of it.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_u_statistic,
    .lines = {{"above", "above", BERNSTEIN, .degenerate = "var == 0", .trivial = "2*B"},
              {"below", "below", BERNSTEIN, .degenerate = "var == 0", .trivial = "2*B"}},
    .instances = {&far, &near},
    .controls = {{"all n(n - 1) pairs taken as independent", &near,
                  .rhs = "2*B*ln(1/delta)/(3*n*(n - 1)) + sqrt(2*var*ln(1/delta)/(n*(n - 1)))"},
                 {"the threshold less 15%", &far, .rhs = "0.85*rhs"}},
};

PB_CLAIM(lei_c4_printed) = {
    .id = "lei.c4.printed",
    .title = "Lemma C.4, two-sided",
    .source = "Lei, Liu and Ying (2021), Lemma C.4",
    .statement =
        "With probability at least 1 - delta, |U - E q| is within the one-sided threshold.",
    .provenance = PB_PRINTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_u_statistic,
    .lines = {{.lhs = "apart", .rhs = BERNSTEIN}},
    .instances = {&two},
    .erratum =
        "False as printed, with an absolute value and ln(1/delta), though every failure that we "
        "know has delta > 2/3. For n = 2, z = +-1, q = z z' and delta = 0.75, |U - E q| is always "
        "1 and the threshold is 0.9503. If z may also be 0, with probability 0.17, it fails at "
        "delta = 0.68. Our copy shows the closing bar of the absolute value clearly, and the "
        "opening one poorly. Theorem 2 uses one side only, and is unaffected.",
    .repair = "Drop the absolute value, as in lei.c4, or put ln(2/delta) for ln(1/delta).",
};
