#include "theorems/solver/agreement.h"

#include <math.h>
#include <string.h>

enum {
    CELLS = 256,
    SURPRISE = 50,
    MOST_VALUES = 1 << 25 /* that are marked one by one */
};

void pb_set_words(pb_case *c, const char *const *words)
{
    for (; *words; words += 2)
        pb_case_set_word(c, words[0], words[1]);
}

void pb_start_comparing(pb_lab *lab, const pb_measure *measure)
{
    pb_admit(lab);
    for (const pb_quantity *quantity = measure->quantities; quantity->name; quantity++)
        pb_put_exact(lab, quantity->name, 0);
}

void pb_agree(pb_lab *lab, const char *name, long double error, double allowed, size_t at)
{
    if (fabsl(error) <= allowed || pb_get(lab, name) != 0)
        return;
    pb_put_exact(lab, name, (double)fabsl(error));
    if (pb_get(lab, "at") == 0)
        pb_put_exact(lab, "at", (double)at);
}

/* Chernoff: a count of mean m lies as far out as c with probability at most
 * exp(-(c ln(c/m) - c + m)), on either side. */
void pb_agree_in_law(pb_lab *lab, const char *name, size_t count, double expected, size_t at)
{
    const double c = (double)count, m = expected;
    if ((c > 0 ? c * log(c / m) : 0) - c + m > SURPRISE)
        pb_agree(lab, name, c - m, 0, at);
}

pb_draws pb_room_for_draws(pb_lab *lab, size_t most, uint64_t range)
{
    return (pb_draws){pb_allocate(lab, most, sizeof(uint64_t)), 0, range, .independent = true};
}

/* Of each cell: the draws that fell in it, and the values that it holds. */
typedef struct {
    size_t count[CELLS];
    uint64_t values[CELLS];
} histogram;

static void try_cell(pb_lab *lab, const char *name, const pb_draws *draws, size_t count,
                     uint64_t values)
{
    pb_agree_in_law(lab, name, count, (double)draws->count * (double)values / (double)draws->range,
                    draws->range);
}

/* Tries the cells, then halves their number, and so on. Bands merge with their neighbours, and
 * residues with those that are half of the modulus away. */
static void try_cells(pb_lab *lab, const char *name, const pb_draws *draws, histogram *h,
                      bool bands)
{
    for (size_t cells = CELLS; cells > 1; cells /= 2) {
        for (size_t k = 0; k < cells; k++)
            try_cell(lab, name, draws, h->count[k], h->values[k]);
        for (size_t k = 0; k < cells / 2; k++) {
            const size_t a = bands ? 2 * k : k, b = bands ? a + 1 : a + cells / 2;
            h->count[k] = h->count[a] + h->count[b];
            h->values[k] = h->values[a] + h->values[b];
        }
    }
}

static size_t bit_length(uint64_t x)
{
    return x ? 64 - (size_t)__builtin_clzll(x) : 0;
}

/* That a value is never drawn is negatively associated with the same of the others. A long range
 * is folded on a power of two that divides it. */
static void try_values(pb_lab *lab, const char *name, const pb_draws *draws)
{
    const uint64_t range = draws->range, enough = UINT64_C(64) << bit_length(draws->count);
    const uint64_t both = range | enough | MOST_VALUES;
    const uint64_t values = range <= MOST_VALUES ? range : both & -both;
    uint8_t *drawn = pb_allocate(lab, values / 8 + 1, 1);
    size_t distinct = 0;
    for (size_t k = 0; k < draws->count; k++) {
        const uint64_t x = values == range ? draws->x[k] : draws->x[k] & (values - 1);
        distinct += !(drawn[x / 8] >> x % 8 & 1);
        drawn[x / 8] |= (uint8_t)(1U << x % 8);
    }
    const double log_unseen = (double)draws->count * log1p(-1 / (double)values);
    pb_agree_in_law(lab, name, distinct, -(double)values * expm1(log_unseen), range);
    pb_agree_in_law(lab, name, values - distinct, (double)values * exp(log_unseen), range);
}

void pb_agree_with_uniform(pb_lab *lab, const char *name, const pb_draws *draws)
{
    const uint64_t range = draws->range;
    const size_t shift = bit_length((range - 1) / CELLS);
    histogram bands = {0}, residues = {0};
    size_t from_end[2][65] = {0};
    for (const uint64_t *x = draws->x; x < draws->x + draws->count; x++) {
        if (*x >= range) {
            pb_agree(lab, name, 1, 0, range);
            return;
        }
        bands.count[*x >> shift]++;
        residues.count[*x % CELLS]++;
        from_end[0][bit_length(*x)]++;
        from_end[1][bit_length(range - 1 - *x)]++;
    }
    for (uint64_t k = 0, left = range; k < CELLS; left -= bands.values[k++]) {
        bands.values[k] = left >> shift ? UINT64_C(1) << shift : left;
        residues.values[k] = range / CELLS + (k < range % CELLS);
    }
    try_cells(lab, name, draws, &bands, true);
    try_cells(lab, name, draws, &residues, false);
    for (size_t end = 0; end < 2; end++)
        for (size_t bits = 0, within = 0; bits < bit_length(range - 1); bits++)
            try_cell(lab, name, draws, within += from_end[end][bits], UINT64_C(1) << bits);
    if (draws->independent && draws->count > 0)
        try_values(lab, name, draws);
}

double pb_uniformity_cost(double draws, double range)
{
    return 2e4 + 15 * draws + (range > MOST_VALUES ? 0 : range / 16);
}

pb_source pb_variant_source(pb_lab *lab)
{
    const double variant = pb_get(lab, "variant");
    uint64_t key;
    memcpy(&key, &variant, sizeof key);
    return pb_source_sampling(key, 0);
}

size_t pb_next_size(size_t size, size_t most)
{
    size_t power = 1;
    while (power < size)
        power *= 2;
    const size_t next = size + 2 >= power ? size + 1 : power - 1;
    return size < most && next > most ? most : next;
}
