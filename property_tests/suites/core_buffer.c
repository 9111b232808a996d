/* The buffer policies, their reference laws, and the faulty buffers of the controls. */
#include "property_tests/suites/support.h"
#include "theorems/instances/faulty_buffer.h"
#include "theorems/measure/slots.h"
#include "theorems/reference/buffer_law.h"

SUITE(core_buffer);

enum {
    ROOM = 256
};

/* The exact total variation of a subject's buffer from the reference law. */
static double distance(const pb_subject *subject, const char *policy, pb_buffer_law law)
{
    double excess[ROOM + 1] = {0}, total = 0;
    size_t slot[ROOM];
    pb_kept kept = {subject, {pb_policy_named(policy), slot, law.size}, law.offered};
    cr_assert(pb_buffer_outcomes(&law) <= ROOM && pb_buffer_reference(excess, &law));
    pb_walk walk = {0};
    do {
        pb_source source = pb_source_walking(&walk);
        pb_draw_buffer(&kept, &source);
        const size_t outcome = pb_buffer_outcome(&law, slot, kept.buffer.filled);
        excess[outcome < ROOM ? outcome : ROOM] -= pb_walk_probability(&walk);
    } while (pb_walk_next(&walk));
    for (size_t k = 0; k <= ROOM; k++)
        total += fabs(excess[k]) / 2;
    return total;
}

Test(core_buffer, policies_are_found_by_name)
{
    size_t count = 0;
    for (; pb_policy_at(count); count++)
        cr_expect_eq(pb_policy_named(pb_policy_at(count)->name), pb_policy_at(count));
    cr_expect_geq(count, 4);
    cr_expect_null(pb_policy_named("lru"));
}

Test(core_buffer, every_policy_fills_in_order_and_stays_in_its_slots)
{
    for (size_t k = 0; pb_policy_at(k); k++) {
        size_t slot[] = {0, 0, 0, 0, 0, SIZE_MAX};
        pb_buffer buffer = {pb_policy_at(k), slot, PB_LENGTH(slot) - 1};
        pb_source source = pb_source_sampling(1, k);
        for (size_t item = 0; item < buffer.size; item++) {
            pb_buffer_offer(&buffer, &source);
            cr_expect(buffer.filled == item + 1 && slot[item] == item && pb_mark(&source) == 0);
        }
        while (buffer.offered < 1000) {
            pb_buffer_offer(&buffer, &source);
            for (size_t j = 0; j < buffer.size; j++)
                cr_assert_lt(slot[j], buffer.offered);
        }
        cr_expect(buffer.filled == buffer.size && slot[buffer.size] == SIZE_MAX);
    }
}

Test(core_buffer, the_slots_have_their_reference_laws_in_order)
{
    for (const char *const *policy = pb_lawful_policies; *policy; policy++)
        for (size_t size = 1; size <= 3; size++)
            for (size_t offered = 1; offered <= 6; offered++)
                cr_expect_lt(
                    distance(&pb_core_subject, *policy, (pb_buffer_law){*policy, size, offered}),
                    1e-12);
}

Test(core_buffer, the_reference_law_of_rs_is_the_one_worked_by_hand)
{
    static const double twelfths[16] = {0, 2, 2, 2, 0, 0, 0, 0, 0, 2, 0, 1, 0, 2, 1, 0};
    double probability[16];
    cr_assert(pb_buffer_reference(probability, &(pb_buffer_law){"rs", 2, 4}));
    for (size_t k = 0; k < 16; k++)
        expect_close(probability[k], twelfths[k] / 12, 1e-15);
}

Test(core_buffer, the_reference_refuses_what_it_does_not_know)
{
    const pb_buffer_law law = {"lru", 2, 3};
    double probability[9];
    cr_expect_not(pb_buffer_reference(probability, &law));
    cr_expect_eq(pb_buffer_outcome(&law, (const size_t[]){0, 3}, 2), SIZE_MAX);
    cr_expect_eq(pb_buffer_outcome(&law, (const size_t[]){0}, 1), SIZE_MAX);
    cr_expect_eq(pb_buffer_outcomes(&(pb_buffer_law){"rs", 10, 100}), 0);
}

Test(core_buffer, the_faulty_buffers_are_as_far_off_as_exact_fractions_say)
{
    const pb_buffer_law iid = {"rsx", 2, 4}, subsets = {"rs", 2, 4, .any_order = true};
    expect_close(distance(&pb_no_repopulation, "rsx", iid), 7.0 / 16, 1e-12);
    expect_close(distance(&pb_repopulation_in_place, "rsx", iid), 1.0 / 6, 1e-12);
    expect_close(distance(&pb_clock_from_zero, "rsx", iid), 17.0 / 144, 1e-12);
    expect_close(distance(&pb_one_coin, "rsx", iid), 3.0 / 8, 1e-12);
    expect_close(distance(&pb_slots_with_replacement, "rsx2", iid), 1.0 / 32, 1e-12);
    expect_close(distance(&pb_shy_reservoir, "rs", subsets), 2.0 / 15, 1e-12);
    expect_close(distance(&pb_core_subject, "rs", (pb_buffer_law){"rsx", 2, 4, true}), 0.25, 1e-12);
}
