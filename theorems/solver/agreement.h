/* How the claims solver.* compare the core with its definition.
 *
 * Each line has a quantity that starts at 0. It takes the size of the first error that neither
 * rounding nor chance explains, and `at` says where the first of them all was found. */
#ifndef PB_AGREEMENT_H
#define PB_AGREEMENT_H

#include "theorems/quantities/constants.h"

/* clang-format off */
#define PB_AGREES(quantity) {quantity, quantity, .rhs = "0"}
#define PB_VARIANT_FIELD \
    {.name = "variant", .meaning = "any number: it names the data and the draws", \
     .type = PB_REAL, .optional = true, .from = 1, .to = 1e6}

/* Defines an instance's `build`, which sets fields to words: field, word, field, word... */
#define PB_WORDS(build, ...) \
    static void build(pb_case *c) { pb_set_words(c, (const char *const[]){__VA_ARGS__, NULL}); }
/* clang-format on */

void pb_set_words(pb_case *c, const char *const *words);

/* Checks the hypotheses, and puts 0 in each of the measure's quantities. */
void pb_start_comparing(pb_lab *lab, const pb_measure *measure);

void pb_agree(pb_lab *lab, const char *name, long double error, double allowed, size_t at);

/* For a count of events that are independent, or negatively associated, as draws without
 * replacement are. One that has the right law fails with probability below 4e-22. */
void pb_agree_in_law(pb_lab *lab, const char *name, size_t count, double expected, size_t at);

/* Whether such draws are uniform on 0..range-1: by their leading bits, their last bits, and their
 * distance from either end. If they are `independent`, also by how many values they take. */
typedef struct {
    uint64_t *x;
    size_t count;
    uint64_t range;
    bool independent;
} pb_draws;

pb_draws pb_room_for_draws(pb_lab *lab, size_t most, uint64_t range);
void pb_agree_with_uniform(pb_lab *lab, const char *name, const pb_draws *draws);
double pb_uniformity_cost(double draws, double range);

/* The draws that the case's `variant` names. */
pb_source pb_variant_source(pb_lab *lab);

/* From 1, these sizes lie on both sides of each power of two, and on it. The last is `most`. */
size_t pb_next_size(size_t size, size_t most);

#endif
