#include "theorems/instances/faulty_online.h"
#include "theorems/instances/lin.h"
#include "theorems/measure/regret.h"

static const pb_instance turn = {
    "LIN, a late turn, n = 10000", pb_late_turn,
    .with = {{"down", 1}, {"idle", 4928}, {"up", 71}, {"eta", PB_LIN_STEP}}};
static const pb_instance slow_turn = {
    "LIN, a late turn with small steps, n = 100000", pb_late_turn,
    .with = {{"down", 10}, {"idle", 48013}, {"up", 1977}, {"eta", 0.01}}, .effort = PB_STANDARD};
static const pb_instance pull = {
    "LIN, a steady pull", pb_late_turn,
    .with = {{"down", 1}, {"idle", 1}, {"up", 200}, {"eta", PB_LIN_STEP}}};
static const pb_instance six = {"six examples, every path of RS-x", pb_six_examples,
                                .loss = "hinge", .with = {{"s", 2}, {"eta", 0.5}}};
static const pb_instance six_ridge = {"six examples with a ridge, unbounded memory",
                                      pb_six_examples, .loss = "logistic",
                                      .with = {{"s", 0}, {"eta", 2}, {"sigma", 0.5}}};
static const pb_instance creeping = {"LIN, a turn with short steps", pb_late_turn,
                                     .with = {{"down", 1}, {"idle", 1}, {"up", 4}, {"eta", 0.001}}};
static const pb_instance leaping = {"LIN, a turn with long steps", pb_late_turn,
                                    .with = {{"down", 1}, {"idle", 1}, {"up", 4}, {"eta", 1000}}};

PB_CLAIM(kar_olp_regret) = {
    .id = "kar.olp.regret",
    .title = "The buffer regret of OLP",
    .source = "Kar et al. (2013), poster, which gives the order 1/sqrt(n)",
    .statement =
        "For any stream, any buffers and any eta, OLP's mean regret on the losses that it sees "
        "obeys Zinkevich's bound, with the run's own gradients and hence with G. The constants are "
        "ours. The last lines hold every gradient and step to the definition of OLP.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_regret,
    .hypotheses = {PB_CONVEX},
    .lines = {{"run", "regret", "D^2*sqrt(n)/(2*eta*(n - 1)) + energy", .degenerate = "n == 2",
               .trivial = "G*D"},
              {"constants", "regret", "(D^2*sqrt(n)/(2*eta) + eta*G^2*(sqrt(n) - 1))/(n - 1)",
               .degenerate = "n == 2", .trivial = "G*D"},
              PB_OLP_LINES},
    .instances = {&turn, &slow_turn, &six, &six_ridge, &creeping, &leaping},
    .controls = {{"the gradient added", &pull, "constants", .subject = &pb_online_ascent},
                 {"a halved gradient", &six, "step", .subject = &pb_online_half_steps},
                 {"a mean over unfilled slots", &six, "gradient",
                  .subject = &pb_online_empty_slots},
                 {"the bound less 5%", &turn, "run", .rhs = "0.95*rhs"},
                 {"no term for the diameter", &creeping, "constants",
                  .rhs = "eta*G^2*(sqrt(n) - 1)/(n - 1)"},
                 {"no term for the gradients", &leaping, "constants",
                  .rhs = "D^2*sqrt(n)/(2*eta*(n - 1))"}},
};

static void unbounded(pb_case *c)
{
    pb_late_turn(c);
    pb_case_set(c, "s", 0);
}

static const pb_instance inside = {"LIN with a ridge, where no projection acts", unbounded,
                                   .with = {{"down", 8}, {"idle", 8}, {"up", 16}, {"sigma", 16}}};
static const pb_instance long_pull = {
    "LIN with a ridge, n = 1000", pb_late_turn,
    .with = {{"down", 250}, {"idle", 125}, {"up", 125}, {"sigma", 64}}};
static const pb_instance six_strong = {"six examples, every path of RS-x", pb_six_examples,
                                       .loss = "hinge", .with = {{"s", 2}, {"sigma", 0.5}}};

PB_CLAIM(kar_olp_regret_sc) = {
    .id = "kar.olp.regret-sc",
    .title = "The buffer regret of OLP, strongly convex",
    .source = "Kar et al. (2013), poster, for the setting; the steps and the bound are ours",
    .statement =
        "With the steps 1/(sigma (t - 1)), the regret is logarithmic. For a linear loss the first "
        "line is an equality, so long as no projection acts.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_strong_regret,
    .hypotheses = {PB_CONVEX},
    .lines = {{"run", "regret", "energy", .degenerate = "n == 2", .trivial = "G*D"},
              {"constants", "regret", "G^2*(1 + ln(n - 1))/(2*sigma*(n - 1))",
               .degenerate = "n == 2", .trivial = "G*D"},
              PB_OLP_LINES},
    .instances = {&inside, &six_strong},
    .controls = {{"the steps 1/sqrt(t)", &long_pull, "constants", .subject = &pb_online_sqrt_steps},
                 {"the bound less 0.1%", &inside, "run", .rhs = "0.999*rhs"}},
};
