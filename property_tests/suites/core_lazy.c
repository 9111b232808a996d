/* The solvers on sparse rows, against their plain steps on dense copies of the same rows. */
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "core/solver/lazy_learner.h"
#include "core/solver/localized.h"
#include "property_tests/suites/support.h"

SUITE(core_lazy);

enum {
    ROWS = 400,
    LENGTH = 400, /* of w: a vector, or a matrix of 20 by 20 */
    ENTRIES = 3
};

typedef struct {
    pb_model model;
    pb_sample sparse, dense;
} problem;

/* The indices rise along the rows. A column holds a Unix time, and some rows have nothing else. */
static problem problem_of(const char *task, const char *loss, double sigma)
{
    static double value[ROWS][ENTRIES], x[ROWS][LENGTH];
    static uint32_t index[ROWS][ENTRIES];
    static pb_point sparse[ROWS], dense[ROWS];
    const size_t d = strcmp(task, "metric") == 0 ? 20 : LENGTH;
    pb_source source = pb_source_sampling(1, 0);
    for (size_t i = 0; i < ROWS; i++) {
        const size_t third = (d * 4 / 5 + d / 5 * i / ROWS) / ENTRIES, count = i % 9 ? ENTRIES : 1;
        const double y = pb_coin(&source, 0.4) && i > 6 ? 1 : -1;
        pb_zero(x[i], LENGTH);
        for (size_t k = 0; k < count; k++) {
            index[i][k] = k ? (uint32_t)((k + 1) * third - 1 - pb_pick(&source, third)) : 0;
            x[i][index[i][k]] = value[i][k] = pb_normal(&source) / 2 + y / 4 + (k ? 0 : 1.7e9);
        }
        sparse[i] = (pb_point){value[i], index[i], count, y};
        dense[i] = (pb_point){x[i], NULL, d, y};
    }
    const problem p = {{pb_task_named(task), pb_surrogate_named(loss), sigma, d},
                       {sparse, ROWS, d},
                       {dense, ROWS, d}};
    cr_assert(pb_lazy_suits_sample(&p.model, NULL, &p.sparse));
    cr_assert(!pb_lazy_suits_sample(&p.model, NULL, &p.dense));
    return p;
}

static void expect_equal(const double *lazy, const double *plain, const char *what, size_t run)
{
    const double size = pb_norm(plain, LENGTH), apart = pb_distance(lazy, plain, LENGTH);
    cr_expect(size > 0 && apart <= 1e-12 * size, "%s of run %zu: %g apart, of %g", what, run, apart,
              size);
}

static const char *const tasks[] = {"auc", "ranking", "auc-signed", "metric"};

Test(core_lazy, sgd_has_the_plain_iterates_and_averages)
{
    static const struct {
        double sigma, radius, eta;
        pb_decay decay;
        const char *set;
    } runs[] = {{0, 0, 0.1, PB_STEPS_SQRT},
                {0.01, 0, 0.1},
                {3, 0, 0.1},  /* the scale falls below any double */
                {10, 0, 0.1}, /* it is 0 after each step */
                {15, 0, 0.1}, /* it changes sign */
                {0.5, 0, 2, PB_STEPS_STRONGLY_CONVEX},
                {0, 0.5, 0.1, .set = "l2"},
                {0.1, 1e-3, 1, .set = "l2"},
                {12, 1e-2, 0.1, .set = "l2"},
                {0.1, 1, 0.1, .set = "whole"},
                {0.1, 0.5, 0.1, .set = "l1"}};
    for (size_t k = 0; k < PB_LENGTH(runs) * PB_LENGTH(tasks); k++) {
        const size_t r = k / PB_LENGTH(tasks);
        const problem p = problem_of(tasks[k % PB_LENGTH(tasks)], "logistic", runs[r].sigma);
        const pb_set H = {
            pb_shape_named(runs[r].set ? runs[r].set : "l2"), LENGTH, {runs[r].radius}};
        static double start[LENGTH] = {[0] = 0.5, [LENGTH - 1] = -1}, w[2][3][LENGTH];
        for (size_t dense = 0; dense < 2; dense++) {
            pb_source source = pb_source_sampling(2, 0);
            const pb_sgd sgd = {p.model,
                                dense ? p.dense : p.sparse,
                                {runs[r].decay, runs[r].eta},
                                3000,
                                .start = start,
                                .within = runs[r].set ? &H : NULL};
            cr_assert(
                pb_sgd_run(&(pb_iterates){w[dense][0], w[dense][1], w[dense][2]}, &sgd, &source));
        }
        if (pb_norm(w[1][0], LENGTH) > 0) /* a step of 1/sigma on an idle pair leaves 0 */
            expect_equal(w[0][0], w[1][0], "the last iterate", k);
        expect_equal(w[0][1], w[1][1], "the mean by step", k);
        expect_equal(w[0][2], w[1][2], "the mean by index", k);
    }
}

static void keep_iterate(void *context, size_t t, const double *w, pb_pair pair)
{
    (void)t, (void)pair;
    pb_copy(context, w, LENGTH);
}

Test(core_lazy, an_observer_sees_the_true_iterate)
{
    const problem p = problem_of("auc", "logistic", 0.1);
    static double seen[LENGTH], w[LENGTH];
    pb_source source = pb_source_sampling(2, 0), again = source;
    pb_sgd_run(
        &(pb_iterates){w},
        &(pb_sgd){p.model, p.sparse, {.eta = 0.1}, 101, .observe = keep_iterate, .context = seen},
        &source);
    pb_sgd_run(&(pb_iterates){w}, &(pb_sgd){p.model, p.sparse, {.eta = 0.1}, 100}, &again);
    expect_equal(w, seen, "the iterate", 0);
}

Test(core_lazy, a_run_that_overflows_says_so)
{
    const problem p = problem_of("ranking", "squared", 0);
    const pb_set H = {pb_shape_named("l2"), LENGTH, {1}};
    static double w[LENGTH];
    pb_source source = pb_source_sampling(2, 0);
    cr_expect(!pb_sgd_run(&(pb_iterates){w},
                          &(pb_sgd){p.model, p.sparse, {.eta = 1e200}, 50, .within = &H}, &source));
    cr_expect(pb_sgd_run(&(pb_iterates){w},
                         &(pb_sgd){p.model, p.sparse, {.eta = 1e100}, 50, .within = &H}, &source));
    expect_close(pb_norm(w, LENGTH), 1, 1e-12);
}

Test(core_lazy, localization_has_the_plain_result)
{
    for (size_t k = 0; k < 2 * PB_LENGTH(tasks); k++) {
        const problem p = problem_of(tasks[k / 2], "logistic", k % 2 ? 0.3 : 0);
        static double v[2][LENGTH], work[3 * LENGTH];
        for (size_t dense = 0; dense < 2; dense++) {
            pb_source source = pb_source_sampling(2, 0);
            pb_localization_run(v[dense],
                                &(pb_localization){p.model, dense ? p.dense : p.sparse, 0.05},
                                &source, work);
        }
        expect_equal(v[0], v[1], "the result", k);
    }
}

/* The learner's h, or its sum, for the problem's d features. */
static const double *trimmed(const pb_learner *learner, const double *h, const pb_model *model)
{
    static double w[LENGTH];
    const size_t d = learner->online.model.d, kept = d < model->d ? d : model->d;
    pb_zero(w, LENGTH);
    for (size_t row = 0; row < (model->task->phi == &pb_outer_map ? kept : 1); row++)
        pb_copy(w + row * model->d, h + row * d, kept);
    return w;
}

Test(core_lazy, an_online_learner_has_the_plain_hypothesis_and_sum)
{
    static const struct {
        pb_algorithm algorithm;
        const char *task, *set;
        double sigma, radius;
    } runs[] = {{PB_OLP, "auc-signed", "whole", 0, 1},   {PB_OLP, "auc", "l2", 0.2, 0.3},
                {PB_OLP, "ranking", "l2", 0, 1e-4},      {PB_OLP_SC, "auc-signed", "l2", 0.5, 0.4},
                {PB_OLP, "metric", "frobenius", 0.1, 1}, {PB_OLP, "auc", "l1", 0, 0.3},
                {PB_OAM, "auc", "whole", 0, 1}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const problem p = problem_of(runs[k].task, "hinge", runs[k].sigma);
        pb_online online = {runs[k].algorithm,
                            p.model,
                            {pb_shape_named(runs[k].set), .size = {runs[k].radius}},
                            0.5,
                            pb_policy_named("rsx"),
                            7};
        pb_source source = pb_source_sampling(2, 0), again = source;
        pb_lazy_learner l = {0};
        pb_learner plain;
        pb_error error;
        cr_assert_eq(pb_learner_open(&plain, &online, &error), PB_OK);
        online.model.d = 0;
        cr_assert_eq(pb_learner_open(&l.learner, &online, &error), PB_OK);
        for (size_t t = 0; t < ROWS; t++) {
            cr_assert_eq(pb_learn(&plain, &p.dense.z[t], &source, &error), PB_OK);
            cr_assert_eq(pb_learn_lazily(&l, &p.sparse.z[t], &again, &error), PB_OK);
        }
        cr_expect_eq(l.lazy.v != NULL, strcmp(runs[k].set, "l1") != 0);
        pb_lazy_close(&l.lazy);
        expect_equal(trimmed(&l.learner, l.learner.h, &p.model), plain.h, "h", k);
        expect_equal(trimmed(&l.learner, l.learner.sum, &p.model), plain.sum, "the sum", k);
        pb_learner_close(&l.learner);
        pb_learner_close(&plain);
    }
}

Test(core_lazy, the_form_suits_a_long_w_that_a_pair_barely_touches)
{
    const pb_task *auc = pb_task_named("auc"), *metric = pb_task_named("metric");
    cr_expect(pb_lazy_suits(&(pb_model){auc, .d = 256}, NULL, 32));
    cr_expect(!pb_lazy_suits(&(pb_model){auc, .d = 256}, NULL, 33));
    cr_expect(!pb_lazy_suits(&(pb_model){auc, .d = 255}, NULL, 1));
    cr_expect(pb_lazy_suits(&(pb_model){auc, .d = PB_MAX_WEIGHTS}, NULL, 1));
    cr_expect(pb_lazy_suits(&(pb_model){metric, .d = 16}, NULL, 4));
    cr_expect(!pb_lazy_suits(&(pb_model){metric, .d = 16}, NULL, 5));
    const pb_point z[] = {{.count = 33}, {.count = 32}, {.count = 32}, {.count = 1000}};
    cr_expect(pb_lazy_suits_sample(&(pb_model){auc, .d = 256}, NULL, &(pb_sample){z + 1, 2}));
    cr_expect(!pb_lazy_suits_sample(&(pb_model){auc, .d = 256}, NULL, &(pb_sample){z, 2}));
    cr_expect(!pb_lazy_suits_sample(&(pb_model){auc, .d = 255}, NULL, &(pb_sample){z + 1, 2}));
}

Test(core_lazy, a_step_touches_only_the_weights_of_its_rows)
{
    static double v[LENGTH] = {1, 1}, sum[LENGTH], g[LENGTH] = {[7] = 1};
    const pb_point z = {(const double[]){3}, (const uint32_t[]){7}, 1}, origin = {0};
    pb_lazy w = {{pb_task_named("auc"), .d = LENGTH}, v, {NULL, sum}};
    cr_assert(pb_lazy_open(&w));
    pb_lazy_shrink(&w, 0.5);
    pb_lazy_add(&w, 1, &z, &origin);
    pb_lazy_take(&w, 2, 4, g, &origin, &z);
    pb_lazy_tally(&w, 1, 10);
    cr_expect(v[0] == 1 && sum[0] == 0 && g[7] == 0);
    pb_lazy_close(&w);
    cr_expect(v[0] == 0.5 && v[7] == 11 && sum[0] == 5 && sum[7] == 110);
}
