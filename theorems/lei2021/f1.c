#include "theorems/measure/coin_sum.h"

static const pb_instance many = {"Binomial(100000, 0.01)",
                                 .with = {{"t", 1e5}, {"prob", 0.01}, {"delta", 1e-6}}};
static const pb_instance rare = {"Binomial(100, 0.001)",
                                 .with = {{"t", 100}, {"prob", 0.001}, {"delta", 0.001}}};

PB_CLAIM(lei_f1) = {
    .id = "lei.f1",
    .title = "Chernoff's bound",
    .source = "Lei, Liu and Ying (2021), Lemma F.1",
    .statement = "A sum of independent coins with mean mu exceeds (1 + s) mu with probability at "
                 "most exp(-mu s^2/(2 + s)). The second line solves this for mu s. The first is "
                 "the simpler threshold that the lemma draws from it; its ratio tends to 1 merely "
                 "as mu grows.",
    .provenance = PB_PRINTED,
    .kind = PB_TAIL,
    .measure = &pb_measure_coins,
    .lines = {{"threshold", "X", "mu + ln(1/delta) + sqrt(2*mu*ln(1/delta))",
               .degenerate = "mu > ln(1/delta)", .trivial = "t"},
              {"exponent", "surplus", "ln(1/delta)/2 + sqrt(ln(1/delta)^2/4 + 2*mu*ln(1/delta))",
               .trivial = "t - mu"}},
    .instances = {&many, &rare},
    .controls = {{"no lone ln(1/delta)", &rare, "threshold", .rhs = "mu + sqrt(2*mu*ln(1/delta))"},
                 {"the surplus less 15%", &many, "exponent", .rhs = "0.85*rhs"},
                 {"no term under the root", &many, "threshold", .rhs = "mu + ln(1/delta)"}},
};
