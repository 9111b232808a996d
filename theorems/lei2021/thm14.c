#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/populations.h"
#include "theorems/measure/stationarity.h"
#include "theorems/quantities/run_bounds.h"

/* A solver that takes the step `factor`, whatever it is told. */
static void run_with_own_step(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                              pb_source *source)
{
    pb_sgd own = *sgd;
    own.schedule = (pb_schedule){.eta = subject->factor};
    pb_sgd_run(out, &own, source);
}

static const pb_subject fixed_step = {.train = run_with_own_step, .factor = 0.125};

static const pb_instance ladder = {"SIG16, T = n/d from n = 256", pb_sig16, .loss = "sigmoid",
                                   .with = {{"n", 256}, {"T", 64}, {"eta", 0.125}}, .trials = 48};

PB_CLAIM(lei_thm14) = {
    .id = "lei.thm14",
    .title = "Population gradients of nonconvex SGD",
    .source = "Lei, Liu and Ying (2021), Theorem 14 and equation (I.2)",
    .statement = "With T of order n/d and steps of order 1/sqrt(T), the iterates stay within a "
                 "radius of order T^(1/4), and their mean squared gradient of F is of order "
                 "sqrt(d/n), up to logarithms. The theorem says so with high probability; the "
                 "lines test the means, at one d. On a finite ladder the second slope nears -1/2 "
                 "from above, so -0.35 is required.",
    .provenance = PB_RECONSTRUCTED,
    .kind = PB_RATE,
    .measure = &pb_measure_stationarity_rate,
    .hypotheses = {PB_SMOOTH,
                   PB_LIPSCHITZ,
                   {"small steps", "2*eta*L <= 1"},
                   {"steps of order 1/sqrt(T)", "eta*L*sqrt(T) >= 1"},
                   {"at most one pass", "T <= n"},
                   PB_FINITE_RUN},
    .lines = {{"gradients", "A_slope", "-0.35"}, {"radius", "radius_slope", "1/4"}},
    .instances = {&ladder},
    .controls = {{"a solver that never moves", &ladder, "gradients", .subject = &pb_zero_gradient},
                 {"a step that does not shrink with T", &ladder, "radius", .subject = &fixed_step}},
};

static const pb_instance sig16 = {"SIG16, n = 256", pb_sig16, .loss = "sigmoid",
                                  .with = {{"n", 256}, {"T", 64}, {"eta", 0.125}, {"delta", 0.05}},
                                  .trials = 120};
static const pb_instance two = {
    "64 draws of two atoms", pb_two_ranks, .loss = "logistic",
    .with = {{"prob", 0.5}, {"kappa", 1}, {"n", 64}, {"T", 1024}, {"eta", 0.07}, {"delta", 0.05}},
    .trials = 24};
static const pb_instance steep = {
    "two draws of two labels, delta = 0.95", pb_two_labels, .loss = "sigmoid",
    .with = {{"prob", 0.9}, {"n", 2}, {"T", 7}, {"eta", 0.6}, {"delta", 0.95}}};
/* Only a very large sample brings the last line below the trivial bound. */
static const pb_instance vast = {
    "2^18 draws of two atoms", pb_two_ranks, .loss = "logistic",
    .with =
        {{"prob", 0.5}, {"kappa", 1}, {"n", 1 << 18}, {"T", 512}, {"eta", 0.08}, {"delta", 0.05}},
    .trials = 12};
static const pb_instance creeping = {
    "two draws of two atoms, short steps", pb_two_ranks, .loss = "sigmoid",
    .with = {{"prob", 0.5}, {"kappa", 1}, {"n", 2}, {"T", 256}, {"eta", 0.001}, {"delta", 0.1}},
    .trials = 100};
static const pb_instance leaping = {
    "four draws of two labels, long steps", pb_two_labels, .loss = "huber",
    .with = {{"prob", 0.5}, {"n", 4}, {"T", 128}, {"eta", 100}, {"delta", 0.1}}, .trials = 100};

/* Half of the samples have no gradient, though F has. */
static const pb_instance unseen = {
    "two draws of two atoms, a long run", pb_two_ranks, .loss = "huber",
    .with = {{"prob", 0.5}, {"kappa", 1}, {"n", 2}, {"T", 512}, {"eta", 0.044}, {"delta", 0.02}},
    .trials = 64};
static const pb_instance early = {
    "2048 draws of two close atoms, one step", pb_two_ranks, .loss = "huber",
    .with = {{"prob", 0.5}, {"kappa", 1e-3}, {"n", 2048}, {"T", 2}, {"eta", 1}, {"delta", 0.1}},
    .trials = 32};

PB_CLAIM(lei_thm14_explicit) = {
    .id = "lei.thm14.explicit",
    .title = "Theorem 14 with explicit constants",
    .source = "Derived from Lei, Liu and Ying (2021), proof of Theorem 14",
    .statement = "With probability at least 1 - delta, three bounds hold: on the gradients of F_S, "
                 "by the descent inequality and a supermartingale; on the iterates, by Pinelis' "
                 "inequality; and on the gradients of F, by lei.i1.step and by lei.cor13 at "
                 "delta/3. Q and R_T are the first two right sides.",
    .provenance = PB_DERIVED,
    .kind = PB_TAIL,
    .measure = &pb_measure_stationarity_tail,
    .hypotheses = {PB_SMOOTH, PB_LIPSCHITZ, PB_FINITE_RUN},
    .lines = {{"empirical", "A_S", "2*b/(eta*T) + L*eta*G^2 + 2*G^2*ln(3/delta)/T",
               .trivial = "G^2"},
              {"radius", "radius", "eta*T*sqrt(Q) + 2*eta*G*sqrt(2*T*ln(6/delta))",
               .trivial = "R_run"},
              {"population", "A_T",
               "2*Q + 2*(2*sqrt(n)/m*kappa*(2*L_psi*R_T*kappa + b_psi)"
               " + (L*R_T + b_prime)*sqrt(8*ln(3/delta)/n))^2",
               .trivial = "G^2"}},
    .instances = {&sig16, &two, &steep, &creeping, &leaping, &unseen, &early},
    .controls = {{"a solver that never moves", &two, "empirical", .subject = &pb_zero_gradient},
                 {"a negated gradient", &two, "radius", .subject = &pb_negated_gradient},
                 {"a negated gradient, on a vast sample", &vast, "population",
                  .subject = &pb_negated_gradient},
                 {"no term for the first loss", &creeping, "empirical", .rhs = "rhs - 2*b/(eta*T)"},
                 {"no term for the length of the steps", &leaping, "empirical",
                  .rhs = "rhs - L*eta*G^2"},
                 {"no term for the drift", &creeping, "radius", .rhs = "rhs - eta*T*sqrt(Q)"},
                 {"no term for the gradients of F_S", &early, "population", .rhs = "rhs - 2*Q"},
                 {"no term for the deviation", &unseen, "population", .rhs = "2*Q"}},
};
