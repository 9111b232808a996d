#include "core/data/prepare.h"
#include "core/model/risk.h"
#include "core/numeric/source.h"
#include "core/numeric/vector.h"
#include "core/solver/erm.h"
#include "property_tests/suites/support.h"

SUITE(core_erm);

enum {
    ROWS = 24,
    MOST = 40 /* weights */
};

static double x[ROWS][MOST];
static pb_point rows[ROWS];

/* Two overlapping classes on the unit sphere. */
static pb_objective problem(const char *task, const char *loss, double sigma, size_t d)
{
    pb_source source = pb_source_sampling(7, 0);
    for (size_t i = 0; i < ROWS; i++) {
        rows[i] = (pb_point){x[i], NULL, d, i % 2 ? 1 : -1};
        for (size_t k = 0; k < d; k++)
            x[i][k] = pb_normal(&source) + (k == 0 ? rows[i].y / 2 : 0);
        pb_normalize(x[i], d);
    }
    return (pb_objective){{pb_task_named(task), pb_surrogate_named(loss), sigma, d},
                          .S = {rows, ROWS, d}};
}

/* The room starts as NaN, and a number past its end must stay as it is. */
static pb_erm_result solve(double *w, const pb_objective *H, double tolerance, size_t passes)
{
    const size_t room = pb_erm_room(H);
    double *work = malloc((room + 1) * sizeof *work);
    cr_assert_not_null(work);
    for (size_t k = 0; k < room; k++)
        work[k] = NAN;
    work[room] = 42;
    const pb_erm_result found = pb_erm_run(w, H, (pb_erm_limits){tolerance, passes}, work);
    cr_expect_eq(work[room], 42);
    free(work);
    return found;
}

Test(core_erm, a_tangent_rounds_off_the_kink)
{
    const pb_surrogate *hinge = pb_surrogate_named("hinge"),
                       *squared = pb_surrogate_named("squared");
    const pb_tangent across = pb_tangent_at(hinge, 0.875, 0.5),
                     before = pb_tangent_at(hinge, 0, 0.5);
    cr_expect(across.slope == -0.25 && across.slack == 0.09375);
    cr_expect(before.slope == -1 && before.slack == 0);
    const pb_tangent curved = pb_tangent_at(squared, 2, 2);
    cr_expect(curved.slope == 4 && curved.slack == 2);
}

Test(core_erm, a_pass_is_the_mean_over_the_pairs)
{
    for (size_t k = 0; pb_task_at(k); k++) {
        const pb_objective H = problem(pb_task_at(k)->name, "logistic", 0.5, 3);
        const double w[9] = {0.3, -0.2, 0.5, 0.1, -0.7, 0.4, 0.9, 0, -0.3};
        double gradient[9], wanted[9] = {0}, work[2 * ROWS + 6], risk = 0;
        pb_error error;
        cr_assert_eq(pb_objective_room(&H), PB_LENGTH(work));
        cr_assert_eq(pb_empirical_risk(&risk, &H.model, w, &H.S, &error), PB_OK);
        for (size_t i = 0; i < ROWS; i++)
            for (size_t j = 0; j < ROWS; j++)
                pb_add_gradient(wanted, (i != j) / (ROWS * (ROWS - 1.0)), &H.model, w, &rows[i],
                                &rows[j]);
        expect_close(pb_objective_at(gradient, &H, w, 0, work).value, risk, 1e-13);
        cr_expect_lt(pb_distance(gradient, wanted, pb_dimension(&H.model)), 1e-13);
    }
}

/* The pairs that count have x - x' = 1, so H = p max(0, 1 - w) + (w - c)^2/2 for their share p. */
Test(core_erm, masses_and_the_centre_move_the_minimiser)
{
    const pb_point z[] = {{&(double){1}, NULL, 1, 1}, {&(double){0}, NULL, 1, -1}};
    pb_objective H = {{pb_task_named("auc"), pb_surrogate_named("hinge"), 0, 1},
                      {z, 2, 1},
                      (const double[]){1, 3},
                      .lambda = 1,
                      .centre = &(double){-1}};
    double w = 0;
    solve(&w, &H, 1e-12, 100);
    expect_close(w, -1 + 3.0 / 12, 1e-12);
    H.independent = true;
    solve(&w, &H, 1e-12, 100);
    expect_close(w, -1 + 3.0 / 16, 1e-12);
    H.centre = NULL;
    w = 0;
    cr_expect_eq(solve(&w, &H, 1e-12, 100).passes, 2, "the first step is exact on a linear loss");
    expect_close(w, 3.0 / 16, 1e-12);
    H.centre = &(double){0.9};
    const pb_erm_result on_kink = solve(&w, &H, 1e-10, 100);
    expect_close(w, 1, 1e-9);
    cr_expect(on_kink.value >= 0.005 - 1e-15 && on_kink.value - on_kink.gap <= 0.005 + 1e-15);
    cr_expect(on_kink.slack > 0 && on_kink.width > 0 && on_kink.gap < 1e-9);
}

/* The budgets of the claims rest on these counts, which leave a tenth or so in hand. */
Test(core_erm, it_converges_within_its_usual_passes)
{
    static const struct {
        const char *task, *loss;
        double sigma, start;
        size_t d, passes;
    } runs[] = {{"auc", "logistic", 10, 0, 5, 3},        {"auc", "logistic", 1e-3, 0, 5, 12},
                {"auc", "logistic", 1e-6, 30, 30, 58},   {"ranking", "squared", 1e-4, 0, 12, 24},
                {"auc", "exponential", 1e-3, -9, 5, 47}, {"metric", "squared", 1e-4, 0, 6, 35},
                {"auc", "hinge", 1e-2, 0, 2, 56},        {"auc", "hinge", 1e-2, 0, 8, 146},
                {"metric", "hinge", 0.1, 1, 3, 116},     {"mkl", "hinge", 1e-3, 0, 2, 126}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const pb_objective H = problem(runs[k].task, runs[k].loss, runs[k].sigma, runs[k].d);
        double w[MOST];
        for (size_t a = 0; a < MOST; a++)
            w[a] = runs[k].start;
        const double target = 1e-9, first = solve(w, &H, 0, 1).value;
        const pb_erm_result found = solve(w, &H, target / first, 1000);
        cr_expect_leq(found.gap, target, "run %zu", k);
        cr_expect_leq(found.passes, runs[k].passes, "run %zu", k);
        expect_close(found.gap, found.slack + pow(found.gradient, 2) / (2 * runs[k].sigma), 1e-20);
    }
}

Test(core_erm, it_stops_at_its_limits)
{
    const pb_objective H = problem("auc", "hinge", 1e-2, 5);
    cr_expect_eq(pb_erm_room(&H), 53 * 5 + 2 * ROWS + 2 * 5);
    for (size_t passes = 1; passes <= 40; passes++)
        cr_expect_eq(solve((double[MOST]){0}, &H, 0, passes).passes, passes);
    const pb_erm_result rough = solve((double[MOST]){0}, &H, 1e-3, 1000);
    cr_expect(rough.gap <= 0.25e-3 && rough.gap > 1e-6);
    const pb_erm_result stalled = solve((double[MOST]){0}, &H, 0, 100000);
    cr_expect(stalled.passes < 1000 && stalled.gap < 1e-10);
}

Test(core_erm, without_strong_convexity_it_descends_and_certifies_nothing)
{
    const pb_objective flat = problem("auc", "logistic", 0, 5),
                       bent = problem("auc", "sigmoid", 0.1, 5);
    for (size_t k = 0; k < 2; k++) {
        const pb_erm_result found = solve((double[MOST]){0}, k ? &bent : &flat, 1e-12, 1000);
        cr_expect(found.gap == found.value && found.gradient < 1e-6 && found.passes < 30);
    }
}

Test(core_erm, without_a_ridge_the_scale_of_x_does_not_matter)
{
    const pb_objective H = problem("auc", "logistic", 0, 5);
    const pb_erm_result unit = solve((double[MOST]){0}, &H, 1e-6, 1000);
    for (size_t i = 0; i < ROWS; i++)
        pb_scale(x[i], 0x1p40, 5);
    const pb_erm_result large = solve((double[MOST]){0}, &H, 1e-6, 1000);
    cr_expect(large.passes == unit.passes && large.value == unit.value);
}

/* Ties make the risk large, so the first step flies far up a gentle slope. */
Test(core_erm, no_step_raises_a_smooth_risk)
{
    const pb_point z[] = {
        {&(double){100}, NULL, 1, 1}, {&(double){-1}, NULL, 1, 1}, {&(double){0}, NULL, 1, -1}};
    const pb_objective H = {{pb_task_named("ranking"), pb_surrogate_named("logistic"), 0, 1},
                            {z, 3, 1},
                            .mass = (const double[]){1, 1, 400}};
    for (size_t passes = 1; passes < 6; passes++)
        cr_expect_leq(solve(&(double){0}, &H, 0, passes).value, log(2) + 1e-15);
    cr_expect_lt(solve(&(double){0}, &H, 0, 8).value, log(2) - 1e-4);
}

Test(core_erm, at_the_minimiser_it_takes_one_pass)
{
    const pb_point z[] = {{&(double){1}, NULL, 1, 1}, {&(double){1}, NULL, 1, -1}};
    const pb_objective H = {{pb_task_named("auc"), pb_surrogate_named("logistic"), 1, 1},
                            .S = {z, 2, 1}};
    const pb_erm_result found = solve(&(double){0}, &H, 0, 100);
    cr_expect(found.passes == 1 && found.gap == 0);
}
