/* The slope of a surrogate is derived from its text. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(language_slopes);

Test(language_slopes, each_function_has_the_slope_of_its_difference_quotient)
{
    static const char *const surrogates[] = {"sqrt(1 + u^2)",  "exp(tanh(u))", "expm1(2 + sin(u))",
                                             "ln(3 + cos(u))", "log1p(u*u)",   "log2(2 + u^2)",
                                             "log10(2 + u^2)", "abs(u - 1)"};
    write_file("case", "{\"format\": 1, \"claim\": \"a.b\", \"case\": {\"task\": \"auc\", "
                       "\"loss\": \"s\", \"z\": {\"x\": [1], \"y\": 1}, "
                       "\"z2\": {\"x\": [0], \"y\": -1}, \"w\": [0.3]}}");
    for (size_t k = 0; k < PB_LENGTH(surrogates); k++) {
        const ran r = shell("cat >s.claim <<END\n"
                            "surrogate s(u):\n"
                            "    return %s\n"
                            "claim a.b:\n"
                            "    given loss: pairwise, z: example, z2: example, w: weights\n"
                            "    quotient = (f(1.00001*w, z, z2) - f(0.99999*w, z, z2))/2e-5\n"
                            "    check dot(grad(w, z, z2), w) <= quotient + 1\n"
                            "END\n"
                            "pairbound replay case --claims s.claim --json",
                            surrogates[k]);
        expect_status(r, 0);
        cr_expect(fabs(number_at(r.json, "lhs")) > 1e-3, "%s", surrogates[k]);
        expect_close(number_at(r.json, "lhs"), number_at(r.json, "rhs") - 1, 1e-8);
    }
}
