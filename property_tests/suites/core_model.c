/* Surrogates, tasks, constants, risk and AUC, against values worked out by hand. */
#include "core/model/risk.h"
#include "property_tests/suites/support.h"

SUITE(core_model);

#define TOLERANCE 1e-14
/* clang-format off */
#define POINT(label, a, b) {(const double[]){a, b}, .count = 2, .y = (label)}
/* clang-format on */

/* x - x' = (1, -1/2) */
static const pb_point positive = POINT(1, 1.5, 0.5), negative = POINT(-1, 0.5, 1);

static pb_model model_of(const char *task, const char *loss, double sigma)
{
    return (pb_model){pb_task_named(task), pb_surrogate_named(loss), sigma, 2};
}

Test(core_model, tasks_and_surrogates_are_found_by_their_names)
{
    size_t tasks = 0, surrogates = 0;
    for (; pb_task_at(tasks); tasks++)
        cr_expect_eq(pb_task_named(pb_task_at(tasks)->name), pb_task_at(tasks));
    for (; pb_surrogate_at(surrogates); surrogates++)
        cr_expect_eq(pb_surrogate_named(pb_surrogate_at(surrogates)->name),
                     pb_surrogate_at(surrogates));
    cr_expect(tasks >= 5 && surrogates >= 5);
    cr_expect(!pb_task_named("hinge") && !pb_surrogate_named("auc"));
}

Test(core_model, each_surrogate_has_its_values_and_its_sharpest_bounds)
{
    const double u = log(3); /* and r = u */
    const struct {
        const char *name;
        double value, slope, slope_bound, curvature_bound;
        bool convex, quadratic;
    } wanted[] = {{"logistic", log(4.0 / 3), -0.25, 0.75, 0.25, true, false},
                  {"hinge", 0, 0, 1, INFINITY, true, false},
                  {"squared", (u - 1) * (u - 1), 2 * u - 2, 2 * u + 2, 2, true, true},
                  {"exponential", 1.0 / 3, -1.0 / 3, 3, 3, true, false},
                  {"sigmoid", 0.25, -3.0 / 16, 0.25, sqrt(3) / 18, false, false}};
    for (size_t k = 0; k < PB_LENGTH(wanted); k++) {
        const pb_surrogate *g = pb_surrogate_named(wanted[k].name);
        expect_close(g->value(u), wanted[k].value, TOLERANCE);
        expect_close(g->slope(u), wanted[k].slope, TOLERANCE);
        expect_close(g->slope_bound(u), wanted[k].slope_bound, TOLERANCE);
        expect_close(1 / g->curvature_bound(u), 1 / wanted[k].curvature_bound, TOLERANCE);
        cr_expect(g->convex == wanted[k].convex && g->quadratic == wanted[k].quadratic);
    }
}

Test(core_model, the_hinge_is_flat_from_its_kink_on)
{
    const pb_surrogate *g = pb_surrogate_named("hinge");
    cr_expect(g->value(0.75) == 0.25 && g->slope(0.75) == -1);
    cr_expect(g->value(1) == 0 && g->slope(1) == 0);
}

Test(core_model, the_smoothed_hinges_have_their_pieces_and_their_sharpest_bounds)
{
    const pb_surrogate *huber = pb_surrogate_named("huber"),
                       *square = pb_surrogate_named("squared-hinge");
    cr_expect(huber->value(-0.5) == 1 && huber->slope(-0.5) == -1);
    cr_expect(huber->value(0.5) == 0.125 && huber->slope(0.5) == -0.5);
    cr_expect(huber->value(1.5) == 0 && huber->slope(1.5) == 0);
    cr_expect(huber->slope_bound(3) == 1 && huber->curvature_bound(3) == 1);
    cr_expect(square->value(-2) == 9 && square->slope(-2) == -6);
    cr_expect(square->value(1.5) == 0 && square->slope(1.5) == 0);
    cr_expect(square->slope_bound(3) == 8 && square->curvature_bound(3) == 2);
    cr_expect(huber->convex && square->convex && !huber->quadratic && !square->quadratic);
}

Test(core_model, the_logistic_loss_does_not_overflow)
{
    const pb_surrogate *g = pb_surrogate_named("logistic");
    cr_expect(g->value(-1000) == 1000 && g->slope(-1000) == -1);
    cr_expect(g->value(1000) == 0 && g->slope(1000) == 0);
}

Test(core_model, each_task_has_its_margin)
{
    const double w[] = {0.5, 0.25, -0.5, 2};
    const double kernels = 0.5 * exp(-1.25 / 4) + 0.25 * exp(-1.25) - 0.5 * exp(-5);
    const struct {
        const char *name;
        double margin, c;
        size_t dimension;
        bool binary;
    } wanted[] = {{"auc", 0.375, 0, 2, true},
                  {"ranking", 0.375, 0, 2, false},
                  {"auc-signed", 0.75, 0, 2, true},
                  {"metric", 0.125, 1, 4, true},
                  {"mkl", -kernels, 0, 3, true}};
    for (size_t k = 0; k < PB_LENGTH(wanted); k++) {
        const pb_model model = model_of(wanted[k].name, "hinge", 0);
        expect_close(pb_loss(&model, w, &positive, &negative), 1 - wanted[k].margin, TOLERANCE);
        cr_expect_eq(pb_dimension(&model), wanted[k].dimension);
        cr_expect(model.task->c == wanted[k].c && model.task->binary == wanted[k].binary);
    }
}

Test(core_model, an_idle_pair_pays_only_the_ridge)
{
    const pb_model model = model_of("auc", "squared", 0.5);
    double w[] = {3, 4};
    cr_expect(pb_loss(&model, w, &negative, &positive) == 6.25);
    pb_add_gradient(w, -1, &model, w, &negative, &positive);
    cr_expect(w[0] == 1.5 && w[1] == 2);
}

Test(core_model, a_step_in_place_takes_the_gradient_at_the_old_point)
{
    const pb_model model = model_of("auc-signed", "squared", 2);
    double w[] = {1, 0.5}; /* the margin is 3/2, and the gradient 2 (1, -1/2) + 2 w */
    pb_add_gradient(w, -0.125, &model, w, &positive, &negative);
    cr_expect(w[0] == 0.5 && w[1] == 0.5);
}

Test(core_model, a_model_past_the_limit_is_refused)
{
    pb_model model = model_of("metric", "hinge", 0);
    pb_error error;
    model.d = 8192;
    cr_expect_eq(pb_model_check(&model, &error), PB_OK);
    model.d++;
    cr_expect_eq(pb_model_check(&model, &error), PB_BAD_INPUT);
    expect_text(error.message, "8193 features");
}

Test(core_model, kappa_counts_only_the_pairs_that_have_a_gradient)
{
    const pb_point z[] = {POINT(1, 0, 0), POINT(-1, 3, 4), POINT(1, 6, 8), POINT(-1, 90, 0)};
    const pb_sample S = {z, 3, 2}, first = {z, 1, 2}, second = {z + 1, 1, 2};
    cr_expect(pb_kappa(pb_task_named("auc"), &S, &S) == 5);
    cr_expect(pb_kappa(pb_task_named("auc"), &second, &first) == 0);
    cr_expect(pb_kappa(pb_task_named("ranking"), &S, &S) == 5);
    cr_expect(pb_kappa(pb_task_named("auc-signed"), &S, &S) == 10);
    cr_expect(pb_kappa(pb_task_named("metric"), &S, &S) == 100);
    expect_close(pb_kappa(pb_task_named("mkl"), &S, &S), sqrt(3), TOLERANCE);
}

Test(core_model, the_constants_on_a_ball_are_those_of_their_formulas)
{
    const pb_model model = model_of("metric", "squared", 0.5);
    const pb_constants k = pb_constants_on(&model, 3, 4); /* |margin| <= 13 */
    cr_expect(k.kappa == 3 && k.G == 28 * 3 + 2 && k.L == 18.5 && k.B == 196 + 4);
    cr_expect(k.b == 4 && k.b_prime == 12 && k.L_psi == 2 && k.b_psi == 4);
}

Test(core_model, an_absent_term_adds_nothing_even_on_the_whole_space)
{
    const pb_model hinge = model_of("auc", "hinge", 0), squared = model_of("auc", "squared", 0);
    const pb_constants k = pb_constants_on(&hinge, 2, INFINITY);
    cr_expect(k.G == 2 && isinf(k.L) && isinf(k.B));
    cr_expect(isinf(pb_constants_on(&hinge, 0, 1).L));
    cr_expect(pb_constants_on(&squared, 0, INFINITY).G == 0);
    cr_expect(pb_constants_on(&squared, 0, INFINITY).B == 1);
}

Test(core_model, the_risk_is_the_mean_over_ordered_pairs)
{
    const pb_point z[] = {positive, negative, POINT(1, -1, 0.25), POINT(-1, 0, 2)};
    const double w[] = {0.5, 0.25, -0.5, 2};
    for (size_t k = 0; pb_task_at(k); k++) {
        const pb_model model = model_of(pb_task_at(k)->name, "logistic", 0.25);
        double sum = 0, risk = NAN;
        for (size_t pair = 0; pair < 16; pair++)
            sum += pair / 4 == pair % 4 ? 0 : pb_loss(&model, w, &z[pair / 4], &z[pair % 4]);
        pb_error error;
        cr_expect_eq(pb_empirical_risk(&risk, &model, w, &(pb_sample){z, 4, 2}, &error), PB_OK);
        expect_close(risk, sum / 12, TOLERANCE);
    }
}

Test(core_model, a_row_of_scores_stops_at_the_end_of_the_sample)
{
    const pb_point z[] = {positive, negative, positive};
    const pb_feature_map *maps[] = {&pb_difference_map, &pb_outer_map};
    const double w[] = {1, 2, 3, 4}, own[] = {1, 2, 3};
    for (size_t k = 0; k < PB_LENGTH(maps); k++) {
        double score[] = {NAN, NAN, NAN}, work[2];
        maps[k]->scores(score, w, &(pb_sample){z, 2, 2}, 0, own, work);
        cr_expect(!isnan(score[1]) && isnan(score[2]));
    }
}

static double auc_of(const pb_point *z, size_t n)
{
    double auc = -1;
    pb_error error;
    cr_assert_eq(pb_auc(&auc, (const double[]){1}, &(pb_sample){z, n, 1}, &error), PB_OK);
    return auc;
}

Test(core_model, the_auc_counts_a_tie_as_a_half_for_any_number_of_labels)
{
    double x[40];
    pb_point z[40];
    for (size_t labels = 2; labels <= 9; labels++) {
        double wins = 0, pairs = 0;
        for (size_t i = 0; i < PB_LENGTH(z); i++) {
            x[i] = (double)(i * i % 11);
            z[i] = (pb_point){&x[i], .count = 1, .y = (double)(i % labels)};
            for (size_t j = 0; j < i; j++) {
                const double agreement = (x[i] - x[j]) * (z[i].y - z[j].y);
                pairs += z[i].y != z[j].y;
                wins += z[i].y != z[j].y && agreement == 0 ? 0.5 : agreement > 0;
            }
        }
        expect_close(auc_of(z, PB_LENGTH(z)), wins / pairs, TOLERANCE);
    }
}

Test(core_model, the_auc_of_one_class_is_undefined)
{
    const double x[] = {1, 2};
    cr_expect(isnan(auc_of((const pb_point[]){{&x[0], .count = 1}, {&x[1], .count = 1}}, 2)));
}
