#include <stdlib.h>

#include "property_tests/experiments/common.h"
#include "property_tests/experiments/stability.h"
#include "property_tests/suites/support.h"

SUITE(experiments);

enum {
    PASSES = 3
};

static void repeat(pb_pass_record *records, pb_sample data, const pb_kernel *kernel)
{
    pb_source source = pb_source_sampling(5, data.d);
    pb_error error;
    cr_assert(pb_stability_repeat(records, &(pb_stability){data, PASSES, kernel}, &source,
                                  &error) == PB_OK);
}

/* True if the twins parted, which on a few rows they need not. */
static bool hold_to_the_plain_solver(pb_sample data)
{

    pb_pass_record plain[PASSES], tuned[PASSES];
    repeat(plain, data, NULL);

    for (size_t k = 0; pb_kernel_at(k); k++) {
        repeat(tuned, data, pb_kernel_at(k));
        for (size_t pass = 0; pass < PASSES; pass++)
            for (size_t curve = 0; curve < PB_CURVES; curve++) {
                const double losses = plain[pass].losses[curve % PB_STEP_SIZES];
                expect_close(tuned[pass].distance[curve], plain[pass].distance[curve], 1e-11);
                expect_close(tuned[pass].losses[curve % PB_STEP_SIZES], losses, 1e-11 * losses);
            }
    }
    return plain[PASSES - 1].distance[0] > 0;
}

/* Rows, features and nonzeros about the edges of a vector, a cache line, a tile and the queue. */
Test(experiments, the_tuned_path_is_the_plain_solver)
{
    static const size_t shapes[][3] = {{3, 1, 1},      {7, 2, 2},     {61, 3, 3},   {50, 7, 7},
                                       {50, 8, 8},     {53, 63, 63},  {53, 64, 64}, {53, 65, 65},
                                       {40, 200, 200}, {90, 130, 50}, {90, 130, 5}, {200, 1000, 1},
                                       {20001, 5, 5},  {20001, 40, 2}};
    size_t parted = 0;
    for (size_t k = 0; k < PB_LENGTH(shapes); k++) {
        pb_point *z = pb_synthetic_rows(shapes[k][0], shapes[k][1], shapes[k][2]);
        parted += hold_to_the_plain_solver((pb_sample){z, shapes[k][0], shapes[k][1]});
        for (size_t i = 0; i < shapes[k][0]; i += 3) /* short rows and empty ones */
            z[i].count = i % z[i].count;
        parted += hold_to_the_plain_solver((pb_sample){z, shapes[k][0], shapes[k][1]});
        free(z);
    }
    cr_expect(parted > PB_LENGTH(shapes));
}

/* The figures are those of an independent implementation of the recipe, with their own standard
 * errors of about 4%. */
Test(experiments, stability_on_digits_matches_the_reference)
{
    const ran r =
        shell("pairbound experiment stability --data \"$TOP/fixtures/data/digits.gz\" --json");
    const json_t *set = at(r.json, "datasets.0");
    expect_close(number_at(set, "curves.3.mean.9"), 0.0325, 0.006);
    expect_close(number_at(set, "curves.4.mean.9"), 0.00177, 0.0003);
    cr_expect(number_at(set, "curves.0.rms.0") < number_at(set, "curves.0.theorem3.0") &&
              json_is_null(at(set, "curves.4.theorem3.0")));
    expect_close(number_at(set, "curves.7.theorem6.9"),
                 4 * number_at(set, "kappa") * sqrt(4 * M_E * (1 + 40. / 1437)), 1e-12);
    cr_expect_str_eq(text_at(set, "findings.2.verdict"), "holds");
    cr_expect_str_eq(shell("wc -l <pairbound-out/stability.csv").out, "81\n");
}

Test(experiments, a_finding_that_fails_is_a_result)
{
    const ran r = shell("pairbound experiment stability --data \"$TOP/fixtures/data/digits.gz\" "
                        "--scale none --repetitions 400");
    expect_status(r, 0);
    expect_text(r.out, "logistic below hinge  fails");
}

Test(experiments, buffers_learn_and_a_larger_one_helps)
{
    const ran r =
        shell("gzip -dc \"$TOP/fixtures/data/digits.gz\" | sed -n 1,400p | pairbound experiment "
              "buffers --data - --repetitions 4 --json");
    const json_t *curves = at(r.json, "datasets.0.curves");
    for (size_t method = 0; method < 3; method++)
        cr_expect(number_at(json_array_get(curves, method), "mean.6") > 0.8);
    cr_expect(number_at(curves, "0.mean.6") > number_at(curves, "0.mean.0"));
    expect_close(number_at(curves, "0.lead_over_oam.2"),
                 number_at(curves, "0.mean.2") - number_at(curves, "1.mean.2"), 1e-12);
    cr_expect_str_eq(shell("wc -l <pairbound-out/buffers.csv").out, "22\n");
}

Test(experiments, bad_input_is_refused)
{
    expect_refusal(shell("pairbound experiment stability"), "--data");
    expect_refusal(shell("pairbound experiment stability --synthetic 5x"), "ROWSxFEATURES");
    expect_refusal(shell("pairbound experiment stability --synthetic 9000000x9000"), "limit");
    expect_refusal(shell("pairbound experiment stability --synthetic 2x2"), "three rows");
    expect_refusal(shell("pairbound experiment buffers --synthetic 3x2"), "two rows of each class");
}
