/* The joint law of a buffer's slots, in closed form. It shares no code with the core.
 *
 * Items count from 0. A tuple of slots is an outcome: a number with one digit, in base `offered`,
 * for each filled slot. */
#ifndef PB_BUFFER_LAW_H
#define PB_BUFFER_LAW_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PB_MAX_TUPLES = 1 << 20,
    PB_MAX_TUPLE_LENGTH = 20
};

/* The policies whose law is known: those that keep a uniform sample, then FIFO, then NULL. */
extern const char *const pb_lawful_policies[];

typedef struct {
    const char *policy;
    size_t size, offered; /* both at least 1 */
    /* Sort each tuple first. FIFO and RS are defined only as sets: their ordered laws are those of
     * code that puts a new item in the slot of the one that it evicts. */
    bool any_order;
} pb_buffer_law;

/* The number of outcomes; 0 if that is past PB_MAX_TUPLES. */
size_t pb_buffer_outcomes(const pb_buffer_law *law);

/* SIZE_MAX if there are too few or too many slots, or one holds an item that was not offered. */
size_t pb_buffer_outcome(const pb_buffer_law *law, const size_t *slot, size_t filled);

/* Writes the probability of each outcome. False if the policy's law is not known. */
bool pb_buffer_reference(double *probability, const pb_buffer_law *law);

#endif
