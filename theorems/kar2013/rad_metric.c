#include "theorems/instances/fans.h"
#include "theorems/measure/score_averages.h"

static const pb_instance antipodes = {"antipodes", pb_antipodes, .with = {{"W", 1}, {"m", 1}}};
static const pb_instance axes = {"six axes", pb_axes, .with = {{"W", 1}, {"m", 6}}};
static const pb_instance patterns = {"every pattern of 5 signs", pb_sign_patterns,
                                     .with = {{"W", 1}, {"m", 5}}};
static const pb_instance three = {"three equal tails", pb_antipodes, .with = {{"W", 1}, {"m", 3}}};

PB_CLAIM(kar_rad_metric_fro) = {
    .id = "kar.rad.metric-fro",
    .title = "Rademacher average for metric learning, Frobenius ball",
    .source = "Kar et al. (2013), poster, which gives the order; the constant is ours",
    .statement = "On every sample, the squared distances (x - x')^T M (x - x') with |M|_F <= W, "
                 "positive semidefinite or not, have a Rademacher average that does not depend on "
                 "the dimension.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_metric_frobenius,
    .lines =
        {{.lhs = "Rc", .rhs = "Dx_2^2*W/sqrt(m)", .degenerate = "m == 1", .trivial = "Dx_2^2*W"}},
    .instances = {&antipodes, &axes},
    .controls = {{"the bound less 0.1%", &axes, .rhs = "0.999*rhs"},
                 {"the radius of the data for its diameter", &antipodes, .rhs = "X_2^2*W/sqrt(m)"}},
};

PB_CLAIM(kar_rad_metric_trace) = {
    .id = "kar.rad.metric-trace",
    .title = "Rademacher average for metric learning, trace ball",
    .source =
        "Kar et al. (2013), poster, which gives the order sqrt(log d); the constants are ours",
    .statement =
        "On every sample, the squared distances with |M|_tr <= W obey the bound for the "
        "Frobenius ball, which contains them. The factor sqrt(log d) is true, and not needed.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_metric_trace,
    .lines = {{"sharp", "Rc", "Dx_2^2*W/sqrt(m)", .degenerate = "m == 1", .trivial = "Dx_2^2*W"},
              {"log", "Rc", "Dx_2^2*W*sqrt(e*ln(d)/m)", .when = "d >= 2", .degenerate = "m == 1",
               .trivial = "Dx_2^2*W"}},
    .instances = {&antipodes, &axes, &three},
    .controls = {{"the bound less 0.1%", &antipodes, "sharp", .rhs = "0.999*rhs"},
                 {"the radius of the data for its diameter", &antipodes, "sharp",
                  .rhs = "X_2^2*W/sqrt(m)"}},
};

PB_CLAIM(kar_rad_metric_21) = {
    .id = "kar.rad.metric-21",
    .title = "Rademacher average for metric learning, (2,1) ball",
    .source = "Ours, in the setting of Kar et al. (2013); it is not on the poster",
    .statement =
        "On every sample, if the 2-norms of the columns of M sum to at most W, the squared "
        "distances have a Rademacher average that grows with the dimension as K(d).",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_metric_21,
    .lines = {{"K", "Rc", "Dx_2*Dx_inf*W*K/sqrt(m)", .degenerate = "m == 1",
               .trivial = "Dx_2*Dx_inf*W"},
              {"log", "Rc", "Dx_2*Dx_inf*W*sqrt(e*ln(d)/m)", .when = "d >= 4",
               .degenerate = "m == 1", .trivial = "Dx_2*Dx_inf*W"}},
    .instances = {&antipodes, &patterns, &three},
    .controls = {{"the bound less 0.1%", &antipodes, "K", .rhs = "0.999*rhs"},
                 {"the radii of the data for its diameters", &antipodes, "K",
                  .rhs = "X_2*X_inf*W*K/sqrt(m)"}},
};

PB_CLAIM(kar_rad_metric_11) = {
    .id = "kar.rad.metric-11",
    .title = "Rademacher average for metric learning, (1,1) ball",
    .source = "Ours, in the setting of Kar et al. (2013); it is not on the poster",
    .statement = "On every sample, if the |entries| of M sum to at most W, the squared distances "
                 "have a Rademacher average that grows with the dimension as K(d (d + 1)/2).",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_metric_11,
    .lines = {{"K", "Rc", "Dx_inf^2*W*K_entries/sqrt(m)", .degenerate = "m == 1",
               .trivial = "Dx_inf^2*W"},
              {"log", "Rc", "Dx_inf^2*W*sqrt(2*e*ln(d)/m)", .when = "d >= 2",
               .degenerate = "m == 1", .trivial = "Dx_inf^2*W"}},
    .instances = {&antipodes, &patterns, &three},
    .controls = {{"the bound less 0.1%", &antipodes, "K", .rhs = "0.999*rhs"},
                 {"no factor K", &patterns, "K", .rhs = "rhs/K_entries"}},
};
