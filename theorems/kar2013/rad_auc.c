#include "theorems/instances/fans.h"
#include "theorems/measure/score_averages.h"

static const pb_instance euclidean = {"antipodes, q = 2", pb_antipodes,
                                      .with = {{"W", 1}, {"m", 1}, {"q", 2}}};
static const pb_instance pointed = {"every pattern of 6 signs, q = 8/7", pb_sign_patterns,
                                    .with = {{"W", 1}, {"q", 8.0 / 7}, {"m", 6}}};
static const pb_instance blunt = {"antipodes, q = 6", pb_antipodes,
                                  .with = {{"W", 1}, {"m", 1}, {"q", 6}}};
static const pb_instance axes = {"ten axes, q = 8", pb_axes,
                                 .with = {{"W", 1}, {"q", 8}, {"m", 10}}};
static const pb_instance antipodes = {"antipodes", pb_antipodes, .with = {{"W", 1}, {"m", 1}}};
static const pb_instance patterns = {"every pattern of 6 signs", pb_sign_patterns,
                                     .with = {{"W", 1}, {"m", 6}}};

/* One tail attains these bounds, but is degenerate. Three equal ones reach sqrt(3)/2 of them. */
static const pb_instance three = {"three equal tails, q = 2", pb_antipodes,
                                  .with = {{"W", 1}, {"m", 3}, {"q", 2}}};

PB_CLAIM(kar_rad_auc_lq) = {
    .id = "kar.rad.auc-lq",
    .title = "Rademacher average for AUC, q-norm ball with q <= 2",
    .source = "Kar et al. (2013), poster, which gives the order; the constant is ours",
    .statement = "On every sample, the scores w.(x - x') with |w|_q <= W have a Rademacher average "
                 "that does not depend on the dimension, because the p-norm has type 2.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_auc_lq,
    .hypotheses = {{"an exponent up to 2", "q > 1 && q <= 2"}},
    .lines = {{.lhs = "Rc",
               .rhs = "2*X_p*W*sqrt((p - 1)/m)",
               .degenerate = "m == 1",
               .trivial = "2*X_p*W"}},
    .instances = {&euclidean, &pointed, &three},
    .controls = {{"the bound less 0.1%", &euclidean, .rhs = "0.999*rhs"},
                 {"no factor sqrt(p - 1)", &pointed, .rhs = "2*X_p*W/sqrt(m)"},
                 {"an exponent above 2", &blunt, .waive = "an exponent up to 2"}},
};

PB_CLAIM(kar_rad_auc_lq_large) = {
    .id = "kar.rad.auc-lq-large",
    .title = "Rademacher average for AUC, q-norm ball with q >= 2",
    .source = "Ours, in place of the O(1) of Kar et al. (2013), poster",
    .statement = "On every sample, the scores w.(x - x') with |w|_q <= W and q >= 2 have a "
                 "Rademacher average that either falls more slowly than 1/sqrt(m), because the "
                 "p-norm has type p, or grows with the dimension.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_auc_lq,
    .hypotheses = {{"an exponent from 2", "q >= 2"}},
    .lines = {{.lhs = "Rc",
               .rhs = "2*X_p*W*min(m^(1/p - 1), d^(1/p - 1/2)/sqrt(m))",
               .degenerate = "m == 1",
               .trivial = "2*X_p*W"}},
    .instances = {&blunt, &axes, &three},
    .controls = {{"the bound less 0.1%", &blunt, .rhs = "0.999*rhs"},
                 {"the bound of q = 2", &axes, .rhs = "2*X_p*W/sqrt(m)"}},
};

static const pb_instance basis = {"the signed basis, q = 4",
                                  .with = {{"q", 4}, {"m", 512}, {"d", 256}}, .trials = 200};

PB_CLAIM(kar_rad_auc_lq_printed) = {
    .id = "kar.rad.auc-lq.printed",
    .title = "No dependence on the dimension, for every ball but the 1-norm's",
    .source = "Kar et al. (2013), poster",
    .statement =
        "For every exponent q > 1, R_m <= C_d/sqrt(m) with C_d = O(1). Where every norm of "
        "x is 1, R_m must then level off as d grows. The test of that, a slope of at most 0.05, is "
        "ours.",
    .provenance = PB_PRINTED,
    .kind = PB_RATE,
    .measure = &pb_measure_auc_growth,
    .hypotheses = {{"an exponent above 1", "q > 1"},
                   {"a ladder within reach", "m <= 100000 && d <= 4096"}},
    .lines = {{.lhs = "growth", .rhs = "0.05"}},
    .instances = {&basis},
    .erratum = "False as the poster abbreviates it, for exponents above 2; the full paper, which "
               "we did not have, may restrict the range. For x uniform on the +-e_j, q = 4 and m = "
               "512, sqrt(m) R_m is about 1.6, 2.2, 2.9 and 3.8 at d = 4, 16, 64 and 256. It grows "
               "as d^(1/2 - 1/q) while d is small beside m. The usual case, q = 2, is unaffected.",
    .repair =
        "Keep to 1 < q <= 2, as in kar.rad.auc-lq. Above 2, C_d is of order d^(1/2 - 1/q), as "
        "in kar.rad.auc-lq-large.",
};

PB_CLAIM(kar_rad_auc_l1) = {
    .id = "kar.rad.auc-l1",
    .title = "Rademacher average for AUC, 1-norm ball",
    .source = "Kar et al. (2013), poster, which gives the order; the constants are ours",
    .statement =
        "On every sample, the scores w.(x - x') with |w|_1 <= W have a Rademacher average "
        "that grows with the dimension only as K(d), which is at most sqrt(e ln d) from d = 4 on.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_auc_l1,
    .lines = {{"K", "Rc", "2*X_inf*W*K/sqrt(m)", .degenerate = "m == 1", .trivial = "2*X_inf*W"},
              {"log", "Rc", "2*X_inf*W*sqrt(e*ln(d)/m)", .when = "d >= 4", .degenerate = "m == 1",
               .trivial = "2*X_inf*W"}},
    .instances = {&antipodes, &patterns, &three},
    .controls = {{"the bound less 0.1%", &antipodes, "K", .rhs = "0.999*rhs"},
                 {"no factor K(d)", &patterns, "K", .rhs = "rhs/K"},
                 {"the logarithmic form at d = 1", &antipodes, "K",
                  .rhs = "2*X_inf*W*sqrt(e*ln(d)/m)"}},
};
