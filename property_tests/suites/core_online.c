/* What the claims cannot see of the online learners: storage, growing rows and refusals. */
#include <malloc.h>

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

/* Item i has 1 + i mod 3 entries, from coordinate i on, and the first of them and its label are i.
 */
static void remember_item(pb_memory *memory, uint32_t i, pb_offer *offer, pb_source *source)
{
    const pb_point z = {(const double[]){i, -1, -2}, (const uint32_t[]){i, i + 1, i + 2}, 1 + i % 3,
                        i};
    pb_error error;
    cr_assert_eq(pb_remember(memory, &z, offer, source, &error), PB_OK, "%s", error.message);
}

static void expect_copies(const pb_memory *memory)
{
    for (size_t j = 0; j < memory->buffer.filled; j++) {
        const size_t item = memory->buffer.slot[j], last = item % 3;
        const pb_point *copy = &memory->z[j];
        cr_assert(copy->y == (double)item && copy->value[0] == (double)item);
        cr_assert(copy->count == last + 1 && copy->index[last] == item + last);
    }
}

static void offer_and_swap(pb_buffer *buffer, pb_source *source)
{
    pb_buffer_offer(buffer, source);
    const size_t j = pb_pick(source, buffer->filled), item = buffer->slot[j];
    buffer->slot[j] = buffer->slot[0];
    buffer->slot[0] = item;
}

Test(core_online, every_slot_holds_a_sparse_copy_of_its_item_even_if_items_move)
{
    for (size_t k = 0; pb_policy_at(k); k++) {
        pb_memory memory = {.buffer = {.policy = pb_policy_at(k), .size = 5}};
        pb_source source = pb_source_sampling(2, k);
        for (size_t stream = 0; stream < 4; stream++, pb_memory_forget(&memory))
            for (uint32_t i = 0; i < 200; i++) {
                remember_item(&memory, i, stream % 2 ? offer_and_swap : pb_buffer_offer, &source);
                expect_copies(&memory);
            }
        cr_expect_eq(memory.room, 8);
        pb_memory_clear(&memory);
    }
}

Test(core_online, unbounded_memory_doubles_its_room_when_it_must)
{
    pb_memory memory = {.buffer = {.size = PB_UNBOUNDED}};
    for (uint32_t i = 0; i < 70; i++) {
        remember_item(&memory, i, pb_buffer_offer, NULL);
        cr_assert_eq(memory.room, (size_t)exp2(ceil(log2(i + 2))));
    }
    expect_copies(&memory);
    pb_memory_clear(&memory);
}

/* The allocator's caches fill in the first rounds. */
Test(core_online, closing_a_learner_returns_all_its_memory)
{
    pb_online oam = settings("auc", "l2", 0);
    oam.algorithm = PB_OAM;
    size_t in_use = 0;
    for (size_t round = 0; round < 600; round++) {
        in_use = round == 100 ? mallinfo2().uordblks : in_use;
        pb_learner learner = opened(oam);
        learn_rows(&learner, false);
        pb_learner_close(&learner);
    }
    cr_expect_leq(mallinfo2().uordblks, in_use + 4096);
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

Test(core_online, the_average_is_the_start_until_a_second_hypothesis_is_used)
{
    double hbar[3];
    pb_error error;
    pb_learner learner = opened(settings("mkl", "simplex", 0));
    const double *h = learner.h;
    for (int t = 0; t <= 2; t++) {
        pb_learner_average(hbar, &learner);
        expect_close(hbar[2], 2.0 / 3, 1e-15);
        const pb_point z = {(const double[]){t}, .count = 1, .y = t == 1 ? -1 : 1};
        cr_assert_eq(pb_learn(&learner, &z, NULL, &error), PB_OK);
        cr_expect(learner.h == h && learner.online.model.d == 1, "no new feature, no move");
    }
    pb_learner_close(&learner);
}

Test(core_online, oam_takes_the_labels_0_and_1)
{
    pb_error error;
    pb_learner learner = opened((pb_online){PB_OAM, .eta = 0.5, .s = PB_UNBOUNDED});
    for (int t = 1; t <= 3; t++) {
        const pb_point z = {(const double[]){t}, .count = 1, .y = t == 2};
        cr_assert_eq(pb_learn(&learner, &z, NULL, &error), PB_OK);
        expect_close(learner.h[0], t == 2 ? 0.25 : 0, 0);
    }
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
