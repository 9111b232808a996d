#include "core/solver/buffer.h"

#include <string.h>

#include "core/numeric/status.h"

/* The slots form a ring, in which the new item lands on the oldest. */
static void fifo(size_t *slot, size_t s, size_t t, pb_source *source)
{
    (void)source;
    slot[(t - 1) % s] = t - 1;
}

/* With probability s/t the item takes a uniform slot. */
static void rs(size_t *slot, size_t s, size_t t, pb_source *source)
{
    const size_t j = pb_pick(source, t);
    if (j < s)
        slot[j] = t - 1;
}

/* At the first overflow all s + 1 items are still at hand, and each slot draws one afresh. */
static void repopulate(size_t *slot, size_t s, pb_source *source)
{
    for (size_t j = 0; j < s; j++)
        slot[j] = pb_pick(source, s + 1);
}

/* A slot that is uniform on t - 1 items, and takes the next with probability 1/t, is uniform on t.
 */
static void rsx(size_t *slot, size_t s, size_t t, pb_source *source)
{
    if (t == s + 1) {
        repopulate(slot, s, source);
        return;
    }
    for (size_t j = 0; j < s; j++)
        if (pb_coin(source, 1 / (double)t))
            slot[j] = t - 1;
}

/* Draws how many of the coins of RS-x come up, and then which: a uniform set of k distinct slots,
 * by Floyd's method. The slots chosen so far are those that hold the new item. */
static void rsx2(size_t *slot, size_t s, size_t t, pb_source *source)
{
    if (t == s + 1) {
        repopulate(slot, s, source);
        return;
    }
    const size_t k = pb_binomial(source, s, 1 / (double)t);
    for (size_t last = s - k; last < s; last++) {
        const size_t j = pb_pick(source, last + 1);
        slot[slot[j] == t - 1 ? last : j] = t - 1;
    }
}

static const pb_policy policies[] = {
    {"fifo", "the latest s items", fifo},
    {"rs", "reservoir sampling: s items without replacement", rs},
    {"rsx", "RS-x: s independent uniform items", rsx},
    {"rsx2", "RS-x^2: the law of RS-x, from fewer draws", rsx2},
};

const pb_policy *pb_policy_at(size_t k)
{
    return k < PB_LENGTH(policies) ? &policies[k] : NULL;
}

const pb_policy *pb_policy_named(const char *name)
{
    for (size_t k = 0; k < PB_LENGTH(policies); k++)
        if (strcmp(policies[k].name, name) == 0)
            return &policies[k];
    return NULL;
}

void pb_buffer_offer(pb_buffer *buffer, pb_source *source)
{
    const size_t t = ++buffer->offered;
    if (buffer->filled < buffer->size)
        buffer->slot[buffer->filled++] = t - 1;
    else
        buffer->policy->replace(buffer->slot, buffer->size, t, source);
}
