#include "core/solver/localized.h"
#include "property_tests/suites/support.h"

SUITE(core_localized);

Test(core_localized, the_stages_fit_in_the_sample)
{
    cr_expect_eq(pb_stages(1), 0);
    for (size_t n = 3; n < 20000; n++) {
        size_t rows = 0;
        const size_t k = pb_stages(n);
        for (size_t i = 1; i <= k; i++)
            rows += pb_stage_size(n, i);
        cr_assert(rows <= n && pb_stage_size(n, k) >= 2, "n = %zu", n);
        cr_assert_eq(k, (size_t)ceil(log2((double)n) / 2), "n = %zu", n);
    }
}

/* Both pairs have the gradient -1. From v = 1/4 with gamma n = 1/2, u_2 = v + 1/4, of weight 2/3.
 */
Test(core_localized, a_stage_starts_from_its_centre)
{
    const pb_point z[] = {{&(double){1}, NULL, 1, 1}, {&(double){0}, NULL, 1, -1}};
    const pb_localization stage = {
        {pb_task_named("ranking"), pb_surrogate_named("hinge"), 0, 1}, {z, 2, 1}, .gamma = 0.25};
    pb_source source = pb_source_sampling(1, 0);
    double v = 0.25, work[3];
    pb_stage_run(&v, &stage, &source, work);
    expect_close(v, 0.25 + 1.0 / 6, 1e-15);
}
