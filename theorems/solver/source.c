#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>

#include "theorems/instances/faulty_at_scale.h"
#include "theorems/solver/agreement.h"

#define WIDE (UINT64_C(1) << 40)

enum {
    MOST_SHARES = 1100 /* for the routines that cost the square of their outcomes */
};

typedef struct {
    pb_lab *lab;
    pb_source source;
    size_t k, count;
    pb_draws draws; /* room */
} probe;

/* Each of these is uniform below the range that it is given. */
typedef uint64_t draw(probe *p, size_t number, uint64_t range);

static uint64_t pick(probe *p, size_t number, uint64_t range)
{
    (void)number;
    return pb_subject_pick(p->lab->subject, &p->source, range);
}

static uint64_t continuous(probe *p, size_t number, uint64_t range)
{
    const double u =
        number % 2 ? pb_uniform(&p->source) : erfc(pb_normal(&p->source) / M_SQRT2) / 2;
    return (uint64_t)(u * (double)range);
}

/* The first draw of each trial, of each key, and of each substream, and after a jump. */
static uint64_t first_of_stream(probe *p, size_t number, uint64_t range)
{
    const uint64_t key = p->source.key, far = (uint64_t)number << number / 5 % 2 * 32;
    const uint64_t keys[] = {key, key + far, pb_subkey(key, "", far), pb_subkey(far, "k", 0), key};
    pb_source source = pb_source_sampling(keys[number % 5], number % 5 ? 0 : far + 1);
    if (number % 5 == 4)
        pb_rewind(&source, far);
    return pb_pick(&source, range);
}

static void try_uniform(probe *p, const char *name, draw *next, uint64_t range)
{
    p->draws.range = range;
    for (p->draws.count = 0; p->draws.count < p->count; p->draws.count++)
        p->draws.x[p->draws.count] = next(p, p->draws.count, range);
    pb_agree_with_uniform(p->lab, name, &p->draws);
}

/* Long names that differ only at their end name different substreams. */
static void compare_names(probe *p)
{
    char *name = memset(pb_allocate(p->lab, p->k + 1, 1), 'a', p->k);
    const uint64_t key = pb_subkey(p->source.key, name, 0);
    name[p->k - 1] = 'b';
    pb_agree(p->lab, "streams", pb_subkey(p->source.key, name, 0) == key, 0, p->k);
}

static void compare_block(probe *p)
{
    const size_t ranges[] = {p->k, p->k * p->k};
    size_t *block = pb_allocate(p->lab, p->count, sizeof *block);
    pb_sign(&p->source);
    const uint64_t mark = pb_mark(&p->source);
    pb_pick_block(&p->source, block, p->count, ranges);
    const uint64_t end = pb_mark(&p->source);
    pb_rewind(&p->source, mark);
    for (size_t at = 0; at < p->count; at++)
        pb_agree(p->lab, "block", block[at] != pb_pick(&p->source, ranges[at % 2]), 0, at);
    pb_agree(p->lab, "block", pb_mark(&p->source) != end, 0, p->count);
}

/* Outcome a has (2a + 1)/k^2, so the numbers a^2 to a^2 + 2a are its share of k^2. */
static double *rising(pb_lab *lab, size_t k)
{
    double *probability = pb_vector(lab, k);
    for (size_t a = 0; a < k; a++)
        probability[a] = (double)(2 * a + 1) / (double)(k * k);
    return probability;
}

static void compare_weighted(probe *p)
{
    const double *probability = rising(p->lab, p->k);
    size_t heads = 0;
    p->draws.range = p->k * p->k;
    for (p->draws.count = 0; p->draws.count < p->count / (1 + p->k / 64); p->draws.count++) {
        const size_t a = pb_pick_weighted(&p->source, probability, p->k);
        p->draws.x[p->draws.count] = a * a + pb_pick(&p->source, 2 * a + 1);
    }
    pb_agree_with_uniform(p->lab, "weighted", &p->draws);
    for (size_t toss = 0; toss < p->count; toss++)
        heads += pb_coin(&p->source, 1 / (double)p->k);
    pb_agree_in_law(p->lab, "weighted", heads, (double)p->count / (double)p->k, p->k);
}

/* By their total, and by how many are over a standard deviation above the mean. */
static void compare_binomials(probe *p, double chance)
{
    const size_t count = p->count / 8;
    const double mean = (double)p->k * chance, high = floor(mean + sqrt(mean * (1 - chance)));
    size_t total = 0, above = 0;
    for (size_t k = 0; k < count; k++) {
        const size_t x = pb_binomial(&p->source, p->k, chance);
        total += x;
        above += (double)x > high;
    }
    pb_agree_in_law(p->lab, "counts", total, (double)count * mean, p->k);
    pb_agree_in_law(p->lab, "counts", above,
                    (double)count * gsl_cdf_binomial_Q((unsigned)high, chance, (unsigned)p->k),
                    p->k);
}

static void compare_counts(probe *p, const double *probability, size_t k)
{
    const size_t n = 1000 * (size_t)fmin((double)p->count, 1e6);
    size_t *counts = pb_allocate(p->lab, k, sizeof *counts), total = 0;
    pb_counts(&p->source, counts, n, probability, k);
    for (size_t a = 0; a < k; total += counts[a++])
        pb_agree_in_law(p->lab, "counts", counts[a],
                        (double)n * (probability ? probability[a] : 1 / (double)k), a);
    pb_agree(p->lab, "counts", total != n, 0, k);
}

/* A walk must give the exact mean of a pick, a weighted pick, a binomial, and the last of 90 coins
 * of which all but two are certain. */
static void compare_walks(probe *p, const double *probability, size_t shares)
{
    const double k = (double)p->k, m = (double)shares;
    const double mean[] = {(k - 1) / 2, (m - 1) * (4 * m + 1) / (6 * m), 0.3 * k, 0.25};
    for (size_t kind = 0; kind < PB_LENGTH(mean); kind++) {
        pb_walk walk = {0};
        double sum = 0, size = 0;
        for (bool more = true; more; more = !walk.broken && pb_walk_next(&walk)) {
            pb_source source = pb_source_walking(&walk);
            size_t x = kind == 0   ? pb_pick(&source, p->k)
                       : kind == 1 ? pb_pick_weighted(&source, probability, shares)
                       : kind == 2 ? pb_binomial(&source, p->k, 0.3)
                                   : 0;
            for (size_t coin = 0; kind == 3 && coin < 90; coin++)
                x = pb_coin(&source, coin % 89 == 0 ? 0.25 : 1);
            sum += pb_walk_probability(&walk) * (double)x;
            size = fmax(size, (double)x);
            if (kind == 0)
                pb_agree(p->lab, "walks", walk.paths - k, 0, p->k);
        }
        pb_agree(p->lab, "walks", sum - mean[kind], pb_rounding(size, k) + size * walk.rounding,
                 p->k);
    }
}

static const pb_measure drawn;

static void measure(pb_lab *lab)
{
    pb_start_comparing(lab, &drawn);
    probe p = {lab, pb_variant_source(lab), pb_count(lab, "k"), pb_count(lab, "draws")};
    const size_t shares = p.k < MOST_SHARES ? p.k : MOST_SHARES;
    pb_spend(lab, 250 * (double)(p.k + p.count) + 4 * (double)(shares * shares) +
                      5 * pb_uniformity_cost((double)p.count, (double)WIDE));
    p.draws = pb_room_for_draws(lab, p.count, 0);
    try_uniform(&p, "picks", pick, p.k);
    try_uniform(&p, "picks", pick, p.k * (WIDE >> 10));
    try_uniform(&p, "continuous", continuous, WIDE);
    try_uniform(&p, "streams", first_of_stream, WIDE);
    compare_names(&p);
    compare_block(&p);
    compare_weighted(&p);
    compare_binomials(&p, 0.3);
    compare_binomials(&p, 1 / (double)p.k);
    const double *probability = rising(lab, shares);
    compare_counts(&p, NULL, p.k);
    compare_counts(&p, probability, shares);
    compare_walks(&p, probability, shares);
}

static const pb_measure drawn = {
    .name = "source at scale",
    .fields = {PB_SIZED_FIELD(PB_COUNT, "k", "the number of outcomes", 2, 20, 300),
               PB_SIZED_FIELD(PB_COUNT, "draws", "the number of draws of each kind", 1, 100, 2000),
               PB_VARIANT_FIELD},
    .quantities = {{"picks", "by how many draws a count of picks misses its expectation"},
                   {"continuous", "the same of uniform and normal numbers"},
                   {"streams", "the same of the first draws of many keys, trials and positions"},
                   {"weighted", "the same of weighted picks and coins"},
                   {"counts", "the same of binomial and multinomial counts"},
                   {"block", "1 if a block of picks is not the picks one by one after a rewind"},
                   {"walks", "the error of a walk's mean, or of its number of paths"},
                   {"at", "the range or the position of the first error"}},
    .run = measure,
};

static const pb_instance small = {"300 outcomes", .with = {{"k", 300}, {"draws", 20000}}},
                         large = {"140000 outcomes", .with = {{"k", 140001}, {"draws", 140003}}};

PB_CLAIM(solver_source) = {
    .id = "solver.source",
    .title = "The source of randomness has its laws",
    .source = "The draws that every sampler is made of, at the sizes that users run",
    .statement = "Each kind of draw passes Chernoff's test of its law, streams do not repeat each "
                 "other, a rewind repeats its draws, and a walk gives exact means.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &drawn,
    .hypotheses = {{"outcomes that GSL's binomial law can take", "k <= 2^20"}},
    .lines = {PB_AGREES("picks"), PB_AGREES("continuous"), PB_AGREES("streams"),
              PB_AGREES("weighted"), PB_AGREES("counts"), PB_AGREES("block"), PB_AGREES("walks")},
    .instances = {&small, &large},
    .controls = {{"picks of 16 bits", &small, "picks", .subject = &pb_16_bit_picks}},
};
