/* What the claims cannot see of the online learners: storage, growing rows and refusals. */
#include "core/solver/online.h"
#include "property_tests/suites/support.h"

SUITE(core_online);

enum {
    ROWS = 40,
    FEATURES = 5
};

static pb_online settings(const char *task, const char *shape, size_t d)
{
    return (pb_online){.model = {pb_task_named(task), pb_surrogate_named("hinge"), .d = d},
                       .H = {pb_shape_named(shape), .size = {.W = 2}},
                       .eta = 0.5,
                       .policy = pb_policy_named("rsx"),
                       .s = 3};
}

static pb_learner opened(pb_online online)
{
    pb_learner learner;
    pb_error error;
    cr_assert_eq(pb_learner_open(&learner, &online, &error), PB_OK, "%s", error.message);
    return learner;
}

/* Row i has up to three entries, in the first 1 + i/8 features. Both forms live on this stack. */
static void learn_rows(pb_learner *learner, bool sparse)
{
    pb_source source = pb_source_sampling(1, 0);
    pb_error error;
    for (uint32_t i = 0; i < ROWS; i++) {
        double dense[FEATURES] = {0}, value[FEATURES];
        uint32_t index[FEATURES];
        size_t count = 0;
        for (uint32_t k = 0; k <= i / 8; k++)
            if ((i + k) % 2 == 1) {
                index[count] = k;
                dense[k] = value[count++] = sin(i + 3 * k);
            }
        const double y = i % 3 == 0 ? 1 : -1;
        const pb_point z =
            sparse ? (pb_point){value, index, count, y} : (pb_point){dense, NULL, FEATURES, y};
        cr_assert_eq(pb_learn(learner, &z, &source, &error), PB_OK, "%s", error.message);
    }
}

static void expect_growth_to_change_nothing(pb_online online)
{
    double hbar[2][FEATURES * FEATURES];
    pb_learner growing = opened(online);
    online.model.d = FEATURES;
    pb_learner fixed = opened(online);
    learn_rows(&growing, true);
    learn_rows(&fixed, false);
    cr_assert_eq(growing.online.model.d, FEATURES);
    pb_learner_average(hbar[0], &growing);
    pb_learner_average(hbar[1], &fixed);
    cr_expect_neq(hbar[1][1], 0);
    for (size_t k = 0; k < pb_dimension(&fixed.online.model); k++) {
        expect_close(growing.h[k], fixed.h[k], 1e-12);
        expect_close(hbar[0][k], hbar[1][k], 1e-12);
    }
    pb_learner_close(&growing);
    pb_learner_close(&fixed);
}

Test(core_online, features_may_arrive_with_the_rows)
{
    expect_growth_to_change_nothing(settings("auc-signed", "l1", 0));
    expect_growth_to_change_nothing(settings("metric", "frobenius", 0));
    expect_growth_to_change_nothing(settings("metric", "trace-psd", 2));
    pb_online oam = settings("auc", "l2", 0);
    oam.algorithm = PB_OAM;
    expect_growth_to_change_nothing(oam);
}

Test(core_online, every_slot_holds_a_sparse_copy_of_its_item_in_bounded_room)
{
    pb_error error;
    for (size_t k = 0; pb_policy_at(k); k++) {
        pb_memory memory = {.buffer = {.policy = pb_policy_at(k), .size = 5}};
        pb_source source = pb_source_sampling(2, k);
        for (uint32_t i = 0; i < 600; i++) {
            const uint32_t item = i % 200, index[] = {item, item + 1, item + 2};
            const double value[] = {item, -1, -2};
            if (item == 0)
                pb_memory_forget(&memory);
            const pb_point z = {value, index, 1 + item % 3, item};
            cr_assert_eq(pb_remember(&memory, &z, pb_buffer_offer, &source, &error), PB_OK);
            for (size_t j = 0; j < memory.buffer.filled; j++) {
                const size_t held = memory.buffer.slot[j], last = held % 3;
                const pb_point *copy = &memory.z[j];
                cr_assert(copy->y == (double)held && copy->value[0] == (double)held);
                cr_assert(copy->count == last + 1 && copy->index[last] == held + last);
            }
        }
        cr_expect_leq(memory.room, 14);
        pb_memory_clear(&memory);
    }
}

static void name_a_future_item(pb_buffer *buffer, pb_source *source)
{
    pb_buffer_offer(buffer, source);
    buffer->slot[0] = 7;
}

Test(core_online, a_buffer_that_names_an_unknown_item_is_refused)
{
    pb_memory memory = {.buffer = {.size = PB_UNBOUNDED}};
    pb_error error;
    cr_expect_eq(pb_remember(&memory, &(pb_point){0}, name_a_future_item, NULL, &error), PB_FAILED);
    expect_text(error.message, "item 7");
    pb_memory_clear(&memory);
}

Test(core_online, before_any_step_the_average_is_the_start)
{
    double hbar[3];
    pb_learner learner = opened(settings("mkl", "simplex", 0));
    pb_learner_average(hbar, &learner);
    expect_close(hbar[2], 2.0 / 3, 1e-15);
    pb_learner_close(&learner);
}

static void expect_not_to_open(pb_online online, const char *cause)
{
    pb_learner learner;
    pb_error error;
    cr_expect_eq(pb_learner_open(&learner, &online, &error), PB_BAD_INPUT);
    expect_text(error.message, cause);
    pb_learner_close(&learner);
}

Test(core_online, bad_settings_are_refused_with_their_cause)
{
    const pb_online good = settings("auc", "l2", 2);
    pb_online bad[] = {good, good, good};
    bad[0].s = 0;
    bad[1].eta = 0;
    bad[2].algorithm = PB_OLP_SC;
    expect_not_to_open(bad[0], "one slot");
    expect_not_to_open(bad[1], "eta must be positive");
    expect_not_to_open(bad[2], "sigma > 0");
    expect_not_to_open(settings("auc", "trace", 2), "no square");
    expect_not_to_open(settings("metric", "trace", 100000), "past the limit");
}

Test(core_online, rows_too_wide_or_too_large_end_the_run)
{
    pb_error error;
    pb_learner learner = opened(settings("metric", "frobenius", 0));
    const pb_point wide = {(const double[]){1}, (const uint32_t[]){100000}, 1, 1},
                   large = {(const double[]){1e100}, NULL, 1, -1};
    cr_expect_eq(pb_learn(&learner, &wide, NULL, &error), PB_BAD_INPUT);
    cr_expect_eq(pb_learn(&learner, &(pb_point){.y = 1}, NULL, &error), PB_OK);
    cr_expect_eq(pb_learn(&learner, &large, NULL, &error), PB_FAILED);
    expect_text(error.message, "overflowed");
    pb_learner_close(&learner);
}
