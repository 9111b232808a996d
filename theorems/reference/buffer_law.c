#include "theorems/reference/buffer_law.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/* The probability of an ordered tuple of s slots, after m > s items. */
typedef double tuple_law(const size_t *slot, size_t s, size_t m);

static double independent(const size_t *slot, size_t s, size_t m)
{
    (void)slot;
    return pow((double)m, -(double)s);
}

/* The set is one of (m choose s). An item below s can only be in its own slot, and by symmetry the
 * k later ones share the other slots in any of k! ways. */
static double reservoir(const size_t *slot, size_t s, size_t m)
{
    double p = 1, later = 0;
    for (size_t j = 0; j < s; j++) {
        p *= (double)(j + 1) / (double)(m - j);
        if (slot[j] >= s)
            p /= ++later;
        else if (slot[j] != j)
            return 0;
        for (size_t i = 0; i < j; i++)
            if (slot[i] == slot[j])
                return 0;
    }
    return p;
}

/* Item i evicts item i - s, and takes its slot. */
static double latest(const size_t *slot, size_t s, size_t m)
{
    for (size_t j = 0; j < s; j++)
        if (slot[j] + s < m || slot[j] % s != j)
            return 0;
    return 1;
}

const char *const pb_lawful_policies[] = {"rsx", "rsx2", "rs", "fifo", NULL};
static tuple_law *const laws[] = {independent, independent, reservoir, latest};

static size_t length_of(const pb_buffer_law *law)
{
    return law->offered < law->size ? law->offered : law->size;
}

/* A tuple is no longer than its base, so within this limit it is within PB_MAX_TUPLE_LENGTH. */
size_t pb_buffer_outcomes(const pb_buffer_law *law)
{
    const double outcomes = pow((double)law->offered, (double)length_of(law));
    return outcomes <= PB_MAX_TUPLES ? (size_t)round(outcomes) : 0;
}

size_t pb_buffer_outcome(const pb_buffer_law *law, const size_t *slot, size_t filled)
{
    size_t digit[PB_MAX_TUPLE_LENGTH], outcome = 0;
    if (filled != length_of(law) || filled > PB_MAX_TUPLE_LENGTH)
        return SIZE_MAX;
    for (size_t j = 0; j < filled; j++) {
        if (slot[j] >= law->offered)
            return SIZE_MAX;
        size_t place = j;
        for (; law->any_order && place > 0 && digit[place - 1] > slot[j]; place--)
            digit[place] = digit[place - 1];
        digit[place] = slot[j];
    }
    for (size_t j = 0; j < filled; j++)
        outcome = outcome * law->offered + digit[j];
    return outcome;
}

bool pb_buffer_reference(double *probability, const pb_buffer_law *law)
{
    size_t which = 0, slot[PB_MAX_TUPLE_LENGTH] = {0};
    while (pb_lawful_policies[which] && strcmp(pb_lawful_policies[which], law->policy) != 0)
        which++;
    if (!pb_lawful_policies[which])
        return false;
    const size_t outcomes = pb_buffer_outcomes(law), length = length_of(law), m = law->offered;
    /* Until it overflows, a buffer of any policy is a full FIFO of m slots. */
    tuple_law *const mass = m > law->size ? laws[which] : latest;
    memset(probability, 0, outcomes * sizeof *probability);
    for (size_t k = 0; k < outcomes; k++) {
        probability[pb_buffer_outcome(law, slot, length)] += mass(slot, length, m);
        for (size_t j = 0; j < length && ++slot[j] == m; j++)
            slot[j] = 0;
    }
    return true;
}
