#include "theorems/instances/fans.h"
#include "theorems/measure/score_averages.h"

static void products(pb_case *c)
{
    pb_sign_patterns(c);
    pb_case_set_word(c, "kernels", "products");
}

static const pb_instance patterns = {"64 kernels, with every pattern of 6 signs", products,
                                     .with = {{"m", 6}}};

/* The kernels' values on 13 tails are the 512 words of a shortened Hamming code, the multiples of
 * x^4 + x^3 + 1. Every vector of signs is near one of them, with far fewer kernels than patterns.
 */
static void hamming(pb_case *c)
{
    enum {
        M = 13,
        P = 512,
        GENERATOR = 031
    };
    double x[P];
    for (size_t row = 0; row <= M; row++) {
        for (size_t j = 0; j < P; j++) {
            size_t word = 0;
            for (size_t bit = 1; bit < P; bit *= 2)
                word ^= (j & bit) * GENERATOR;
            x[j] = (word >> row) % 2 ? -1 : 1;
        }
        pb_case_add_point(c, row < M ? "tails" : "head", &(pb_point){x, .count = P, .y = 1}, P, 0);
    }
    pb_case_set_word(c, "kernels", "products");
}

static const pb_instance code = {"512 kernels from a Hamming code", .build = hamming,
                                 .effort = PB_STANDARD};

PB_CLAIM(kar_rad_mkl_l2) = {
    .id = "kar.rad.mkl-l2",
    .title = "Rademacher average for kernel weights in a ball",
    .source = "Kar et al. (2013), poster, which gives the order; the constants are ours",
    .statement = "On every sample, the combinations of P kernels with mu >= 0 and |mu|_2 <= 1 have "
                 "a Rademacher average of order sqrt(P/m). Only the positive part of each signed "
                 "sum counts, which saves a factor sqrt 2.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_mkl_l2,
    .lines = {{"plain", "Rc", "kappa^2*sqrt(P/m)", .degenerate = "m == 1",
               .trivial = "kappa^2*sqrt(P)"},
              {"sharp", "Rc", "kappa^2*sqrt(P/(2*m))", .degenerate = "m == 1",
               .trivial = "kappa^2*sqrt(P)"}},
    .instances = {&patterns},
    .controls = {{"no factor sqrt(P)", &patterns, "plain", .rhs = "kappa^2/sqrt(m)"},
                 {"the sharp bound less 0.1%", &patterns, "sharp", .rhs = "0.999*rhs"}},
};

PB_CLAIM(kar_rad_mkl_l1) = {
    .id = "kar.rad.mkl-l1",
    .title = "Rademacher average for kernel weights in the simplex",
    .source = "Kar et al. (2013), poster, which gives the order; the constant is Massart's",
    .statement = "On every sample, the convex combinations of P kernels have a Rademacher average "
                 "of order sqrt(ln(P)/m).",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &pb_measure_mkl_l1,
    .lines = {{.lhs = "Rc",
               .rhs = "kappa^2*sqrt(2*ln(P)/m)",
               .degenerate = "m == 1 || P == 1",
               .trivial = "kappa^2"}},
    .instances = {&patterns, &code},
    .controls = {{"ln P for 2 ln P", &patterns, .rhs = "kappa^2*sqrt(ln(P)/m)"}},
};
