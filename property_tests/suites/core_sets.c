/* What kar.proj.cert cannot see: refusals, infinities, and extreme sizes. */
#include "core/numeric/set.h"
#include "property_tests/suites/support.h"

SUITE(core_sets);

static pb_set set_of(const char *name, size_t dimension, double W, double q)
{
    static double work[64];
    return (pb_set){pb_shape_named(name), dimension, {W, q}, work};
}

static void expect_projection(pb_set H, double *v, const double *wanted)
{
    pb_error error;
    cr_assert_eq(pb_project(v, &H, &error), PB_OK);
    for (size_t k = 0; k < H.dimension; k++)
        expect_close(v[k], wanted[k], 1e-14);
}

static void expect_refused(pb_set H, const char *cause)
{
    pb_error error;
    cr_assert_eq(pb_set_check(&H, &error), PB_BAD_INPUT);
    expect_text(error.message, cause);
}

Test(core_sets, every_shape_is_found_by_its_name)
{
    for (size_t k = 0; pb_shape_at(k); k++)
        cr_expect_eq(pb_shape_named(pb_shape_at(k)->name), pb_shape_at(k));
    cr_expect_null(pb_shape_named("l3"));
}

Test(core_sets, a_matrix_that_underflows_is_projected)
{
    const double x[] = {3e-159, 7e-159, 1e-158};
    double v[9];
    pb_error error;
    const pb_set cone = set_of("psd", 9, 1, 0);
    for (size_t k = 0; k < 9; k++)
        v[k] = x[k / 3] * x[k % 3];
    cr_assert_eq(pb_project(v, &cone, &error), PB_OK);
    cr_expect(pb_p_norm(v, 9, INFINITY) < 1e-150);
}

Test(core_sets, a_set_that_makes_no_sense_is_refused)
{
    expect_refused(set_of("l2", 3, 0, 0), "radius");
    expect_refused(set_of("l2", 3, INFINITY, 0), "radius");
    expect_refused(set_of("lq", 3, 1, 0.5), "q >= 1");
    expect_refused(set_of("lq", 3, 1, NAN), "q >= 1");
    expect_refused(set_of("psd", 3, 1, 0), "square");
}

Test(core_sets, a_point_that_has_overflowed_is_reported_and_left_alone)
{
    const double bad[] = {NAN, INFINITY, 1e200};
    for (size_t k = 0; pb_shape_at(k); k++)
        for (size_t b = 0; b < PB_LENGTH(bad); b++) {
            const pb_set H = set_of(pb_shape_at(k)->name, 4, 1, 3);
            double v[] = {5, bad[b], 0, 1};
            pb_error error;
            cr_expect_eq(pb_project(v, &H, &error), PB_FAILED);
            cr_expect(v[0] == 5 && isnan(pb_support(&H, v)));
        }
}

Test(core_sets, the_work_space_is_not_overrun)
{
    for (size_t k = 0; pb_shape_at(k); k++) {
        const pb_set H = set_of(pb_shape_at(k)->name, 9, 1, 3);
        double v[] = {2, -1, 3, 0.5, -1.5, 1, 1, 0.25, 4}, *end = H.work + pb_set_work(&H);
        pb_error error;
        for (double *x = end; x < H.work + 64; x++)
            *x = 7;
        cr_expect_eq(pb_project(v, &H, &error), PB_OK);
        for (const double *x = end; x < H.work + 64; x++)
            cr_expect(*x == 7, "%s", H.shape->name);
    }
}

Test(core_sets, a_cone_has_a_support_of_zero_or_infinity)
{
    const pb_set whole = set_of("whole", 4, 1, 0), psd = set_of("psd", 4, 1, 0);
    const double zero[4] = {0}, negative[] = {-2, 1, 1, -2}, indefinite[] = {-1, 2, 2, -1};
    cr_expect(pb_support(&whole, zero) == 0 && isinf(pb_support(&whole, negative)));
    cr_expect(pb_support(&psd, zero) == 0 && pb_support(&psd, negative) == 0);
    cr_expect(isinf(pb_support(&psd, indefinite)) && isinf(pb_diameter(&psd)));
}

Test(core_sets, a_huge_point_does_not_hide_the_radius)
{
    expect_projection(set_of("l1", 3, 1, 0), (double[]){-1e100, 1e100, 5},
                      (double[]){-0.5, 0.5, 0});
    expect_projection(set_of("simplex", 2, 1, 0), (double[]){-1e100, -2e100}, (double[]){1, 0});
}

Test(core_sets, the_q_norm_ball_meets_its_special_cases)
{
    expect_projection(set_of("lq", 2, 1, 1), (double[]){1.5, -1}, (double[]){0.75, -0.25});
    expect_projection(set_of("lq", 2, 1, 2), (double[]){3, -4}, (double[]){0.6, -0.8});
    expect_projection(set_of("lq", 2, 1, INFINITY), (double[]){0.5, -4}, (double[]){0.5, -1});
    cr_expect(pb_conjugate(INFINITY) == 1 && isinf(pb_conjugate(1)));
}

Test(core_sets, a_high_power_does_not_overflow)
{
    expect_close(pb_p_norm((const double[]){1e10, -1e10}, 2, 100) / 1e10, pow(2, 0.01), 1e-14);
}
