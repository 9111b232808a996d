#include "theorems/quantities/distinct.h"

#include <string.h>

static uint64_t mixed(uint64_t hash, double x)
{
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    hash = (hash ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32U;
}

static uint64_t hash_of(const pb_point *z)
{
    uint64_t hash = mixed(z->count, z->y);
    for (size_t k = 0; k < z->count; k++)
        hash = mixed(hash + pb_coordinate(z, k), z->value[k]);
    return mixed(hash, 0);
}

static bool is_same(const pb_point *z, const pb_point *z2)
{
    bool same = z->y == z2->y && z->count == z2->count;
    for (size_t k = 0; same && k < z->count; k++)
        same = z->value[k] == z2->value[k] && pb_coordinate(z, k) == pb_coordinate(z2, k);
    return same;
}

pb_sample pb_distinct_rows(pb_lab *lab, const pb_sample *S, size_t *kind)
{
    const size_t slots = 2 * S->n + 1;
    size_t *slot = pb_allocate(lab, slots, sizeof *slot), count = 0; /* 1 + a row's place, or 0 */
    pb_point *z = pb_allocate(lab, S->n, sizeof *z);
    pb_spend(lab, (double)S->n * (15 + 3 * (double)(S->n > 0 ? S->z->count : 0)));
    for (size_t i = 0; i < S->n; i++) {
        size_t at = hash_of(&S->z[i]) % slots;
        while (slot[at] > 0 && !is_same(&z[slot[at] - 1], &S->z[i]))
            at = (at + 1) % slots;
        if (slot[at] == 0) {
            z[count] = S->z[i];
            slot[at] = ++count;
        }
        if (kind)
            kind[i] = slot[at] - 1;
    }
    return (pb_sample){z, count, S->d};
}
