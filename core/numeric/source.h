/* The one source of randomness, with two back ends.
 *
 * Backed by Philox, it samples. Backed by a walk, it visits every branch of the code that draws
 * from it, one path a run, and knows the probability of each. Code that is to be walked has no
 * rejection loops and draws from nothing else. */
#ifndef PB_SOURCE_H
#define PB_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    PB_WALK_DEPTH = 96
};

/* An odometer over the draws of one path. Zero it to start. */
typedef struct {
    struct {
        size_t choice, arity;
        double probability;
    } branch[PB_WALK_DEPTH];
    size_t depth;
    double paths;    /* after the first path: their number, if the others branch as it did */
    double rounding; /* bounds the relative error of any path's probability so far */
    bool broken;     /* too deep, a continuous draw, or a rewound run that drew differently */
} pb_walk;

typedef struct {
    uint64_t key, trial;
    uint64_t position; /* draws made so far */
    uint64_t cached;   /* 1 + the number of the Philox block in `word` */
    uint64_t word[4];
    pb_walk *walk;
} pb_source;

/* Streams with different keys or trial numbers are independent. */
pb_source pb_source_sampling(uint64_t key, uint64_t trial);
pb_source pb_source_walking(pb_walk *walk);

/* The key of a named, numbered substream of `key`. */
uint64_t pb_subkey(uint64_t key, const char *name, uint64_t number);

double pb_walk_probability(const pb_walk *walk); /* of the path just run */
bool pb_walk_next(pb_walk *walk);                /* false after the last path */

/* Twin runs: after a rewind the source repeats the draws made since the mark. */
uint64_t pb_mark(const pb_source *source);
void pb_rewind(pb_source *source, uint64_t mark);

size_t pb_pick(pb_source *source, size_t k); /* uniform on 0..k-1, k >= 1 */
/* Of a sampling source: the same numbers as `count` picks, of k[0] and k[1] in turn, but sooner. */
void pb_pick_block(pb_source *source, size_t *picks, size_t count, const size_t k[2]);

bool pb_coin(pb_source *source, double p); /* true with probability p */
double pb_sign(pb_source *source);         /* +1 or -1 */

/* One of k with the given probabilities; uniform if `probability` is NULL. */
size_t pb_pick_weighted(pb_source *source, const double *probability, size_t k);

/* A walk leaves out the far tails, of total probability below 1e-30. */
size_t pb_binomial(pb_source *source, size_t n, double p);

/* The multinomial counts of n such weighted picks, as k numbers. */
void pb_counts(pb_source *source, size_t *counts, size_t n, const double *probability, size_t k);

/* Continuous draws, which cannot be walked. */
double pb_uniform(pb_source *source); /* on (0, 1) */
double pb_normal(pb_source *source);

#endif
