#include "core/numeric/source.h"

#include <Random123/philox.h>
#include <float.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

pb_source pb_source_sampling(uint64_t key, uint64_t trial)
{
    return (pb_source){.key = key, .trial = trial};
}

pb_source pb_source_walking(pb_walk *walk)
{
    return (pb_source){.walk = walk};
}

static inline __attribute__((always_inline)) philox4x64_ctr_t philox(uint64_t key, uint64_t domain,
                                                                     uint64_t high, uint64_t low)
{
    const philox4x64_ctr_t counter = {{low, high, 0, 0}};
    const philox4x64_key_t full_key = {{key, domain}};
    return philox4x64(counter, full_key);
}

uint64_t pb_subkey(uint64_t key, const char *name, uint64_t number)
{
    for (; *name; name++)
        key = philox(key, 1, 0, (unsigned char)*name).v[0];
    return philox(key, 1, 1, number).v[0];
}

uint64_t pb_mark(const pb_source *source)
{
    return source->position;
}

void pb_rewind(pb_source *source, uint64_t mark)
{
    source->position = mark;
}

/* ---- sampling ---- */

static uint64_t next_word(pb_source *source)
{
    const uint64_t block = source->position / 4;
    if (source->cached != block + 1) {
        const philox4x64_ctr_t words = philox(source->key, 0, source->trial, block);
        for (size_t k = 0; k < 4; k++)
            source->word[k] = words.v[k];
        source->cached = block + 1;
    }
    return source->word[source->position++ % 4];
}

static double next_uniform(void *source)
{
    return ((double)(next_word(source) >> 12) + 0.5) * 0x1p-52;
}

static unsigned long next_32_bits(void *source)
{
    return (unsigned long)(next_word(source) >> 32);
}

static const gsl_rng_type philox_type = {
    .name = "philox4x64", .max = UINT32_MAX, .get = next_32_bits, .get_double = next_uniform};

/* ---- walking ---- */

/* Whether the next draw is a branch of a walk. A broken walk samples from there on, but repeats
 * its branches after a rewind: its last run is still a run, with its twins coupled. */
static bool walking(const pb_source *source)
{
    if (source->walk && source->position >= PB_WALK_DEPTH)
        source->walk->broken = true;
    return source->walk && (!source->walk->broken || source->position < source->walk->depth);
}

/* The choice at the next branch. The caller then gives its probability to `taken`. */
static size_t branch(pb_source *source, size_t arity)
{
    pb_walk *walk = source->walk;
    const size_t at = (size_t)source->position;
    if (at == walk->depth) {
        walk->branch[at].choice = 0;
        walk->branch[at].arity = arity;
        walk->paths = (at == 0 ? 1 : walk->paths) * (double)arity;
        walk->depth++;
    }
    if (walk->branch[at].arity != arity)
        walk->broken = true;
    return walk->branch[at].choice % arity;
}

static void taken(pb_source *source, double probability)
{
    source->walk->branch[source->position++].probability = probability;
}

double pb_walk_probability(const pb_walk *walk)
{
    double probability = 1;
    for (size_t k = 0; k < walk->depth; k++)
        probability *= walk->branch[k].probability;
    return probability;
}

bool pb_walk_next(pb_walk *walk)
{
    for (; walk->depth > 0; walk->depth--)
        if (++walk->branch[walk->depth - 1].choice < walk->branch[walk->depth - 1].arity)
            return true;
    return false;
}

/* ---- draws ---- */

size_t pb_pick(pb_source *source, size_t k)
{
    if (walking(source)) {
        const size_t choice = branch(source, k);
        taken(source, 1 / (double)k);
        return choice;
    }
    uint64_t high; /* floor(k u) for a 64-bit fraction u: the bias is below k / 2^64 */
    mulhilo64(next_word(source), k, &high);
    return (size_t)high;
}

void pb_pick_block(pb_source *source, size_t *picks, size_t count, const size_t k[2])
{
    size_t at = 0;
    for (; at < count && source->position % 4 != 0; at++)
        picks[at] = pb_pick(source, k[at % 2]);
    const uint64_t key = source->key, trial = source->trial, first = source->position / 4,
                   blocks = (count - at) / 4;
    const size_t range[] = {k[at % 2], k[1 - at % 2]};
    for (uint64_t block = first; block < first + blocks; block++, at += 4) {
        const philox4x64_ctr_t words = philox(key, 0, trial, block);
#pragma GCC unroll 4
        for (size_t word = 0; word < 4; word++) {
            uint64_t high;
            mulhilo64(words.v[word], range[word % 2], &high);
            picks[at + word] = (size_t)high;
        }
    }
    source->position += 4 * blocks;
    for (; at < count; at++)
        picks[at] = pb_pick(source, k[at % 2]);
}

static size_t walk_weighted(pb_source *source, const double *probability, size_t k)
{
    size_t possible = 0;
    for (size_t a = 0; a < k; a++)
        possible += probability[a] > 0;
    size_t skip = branch(source, possible ? possible : 1), a = 0;
    while (a + 1 < k && (probability[a] <= 0 || skip-- > 0))
        a++;
    taken(source, probability[a]);
    return a;
}

size_t pb_pick_weighted(pb_source *source, const double *probability, size_t k)
{
    if (!probability)
        return pb_pick(source, k);
    if (walking(source))
        return walk_weighted(source, probability, k);
    double u = next_uniform(source);
    size_t last = 0;
    for (size_t a = 0; a < k && u >= 0; a++)
        if (probability[a] > 0) {
            last = a;
            u -= probability[a];
        }
    return last;
}

bool pb_coin(pb_source *source, double p)
{
    return pb_pick_weighted(source, (const double[]){1 - p, p}, 2) == 1;
}

double pb_sign(pb_source *source)
{
    return pb_pick(source, 2) ? 1 : -1;
}

/* q is 1 - p, to its own last bits. */
static size_t walk_binomial(pb_source *source, size_t n, double p, double q)
{
    /* Bernstein: P(|X - mean| > 12 sd + 50) <= 2 exp(-72). */
    const double size = (double)n, mean = size * p, reach = 12 * sqrt(mean * q) + 50;
    const size_t least = (size_t)fmax(0, mean - reach), most = (size_t)fmin(size, mean + reach);
    const size_t k = least + branch(source, most - least + 1);
    /* The mass is the exponential of a sum of terms of size up to n ln n. */
    source->walk->rounding = fmax(source->walk->rounding, 8 * DBL_EPSILON * size * log(size + 2));
    taken(source, gsl_ran_binomial_pdf((unsigned)(p <= q ? k : n - k), fmin(p, q), (unsigned)n));
    return k;
}

size_t pb_binomial(pb_source *source, size_t n, double p)
{
    if (n == 0 || p <= 0 || p >= 1)
        return p >= 1 ? n : 0;
    if (walking(source))
        return walk_binomial(source, n, p, 1 - p);
    const gsl_rng rng = {&philox_type, source};
    return gsl_ran_binomial(&rng, p, (unsigned)n);
}

void pb_counts(pb_source *source, size_t *counts, size_t n, const double *probability, size_t k)
{
    const bool fresh = walking(source) && source->position == source->walk->depth;
    const double before = fresh && source->position > 0 ? source->walk->paths : 1;
    size_t left = n;
    for (size_t a = 0; a < k; a++) {
        double rest = probability ? 0 : (double)(k - a), later = probability ? 0 : rest - 1;
        for (size_t b = a; probability && b < k; b++)
            rest += probability[b], later += b > a ? probability[b] : 0;
        const double p = (probability ? probability[a] : 1) / rest;
        counts[a] = left && p > 0 && later > 0 && walking(source)
                        ? walk_binomial(source, left, p, later / rest)
                        : pb_binomial(source, left, p);
        left -= counts[a];
    }
    if (fresh) /* later counts have less left to share than on the first path */
        source->walk->paths =
            fmin(source->walk->paths,
                 before * round(exp(gsl_sf_lnchoose((unsigned)(n + k - 1), (unsigned)n))));
}

double pb_uniform(pb_source *source)
{
    if (source->walk)
        source->walk->broken = true;
    return next_uniform(source);
}

double pb_normal(pb_source *source)
{
    return gsl_cdf_ugaussian_Pinv(pb_uniform(source));
}
