/* Dense steps, a block at a time. With D_s = x - x' of step s, and w the iterate before the block,
 *
 *     u_s = <w, D_s> + sum_{r<s} c_r <D_r, D_s>,     w += sum_s c_s D_s,
 *
 * which is exact algebra. One sweep over the coordinates adds the block before and takes the inner
 * products of this one, so w passes through the cache once for six steps. */
#ifndef PB_KERNEL_DENSE_H
#define PB_KERNEL_DENSE_H

#include <string.h>

#include "property_tests/experiments/kernel_sparse.h"

/* Six steps by two registers of lanes, with two of w and one broadcast, fit in 16 registers. */
enum {
    TRIO = 3,
    HINGE = 2, /* the first of the hinge's two vectors */
    ROWS = 2 * PB_BLOCK,
    FETCHED = ROWS / WIDES
};

typedef double tile[PB_TILE];

typedef struct {
    const pb_point *row[ROWS]; /* the positive and the negative of each step */
    const pb_point *next[ROWS];
    size_t cursor[ROWS];       /* into a sparse row */
    const double *ahead[ROWS]; /* what the next tile will read */
    each u[PB_BLOCK], c[PB_BLOCK];
    wide gram[PB_BLOCK][PB_BLOCK];
} block;

/* Coordinates start..start+length-1 of a row: in place if it holds them all, else in `spare`. */
INLINE const double *span(block *b, size_t r, size_t start, size_t length, double *spare)
{
    const pb_point *z = b->row[r];
    if (!z->index && start + length <= z->count)
        return z->value + start;
    memset(spare, 0, sizeof(tile));
    if (!z->index && start < z->count)
        memcpy(spare, z->value + start, (z->count - start) * sizeof *spare);
    size_t k = b->cursor[r];
    for (; z->index && k < z->count && z->index[k] < start + length; k++)
        spare[z->index[k] - start] = z->value[k];
    b->cursor[r] = k;
    return spare;
}

/* Writes D for three steps, and adds their inner products with each other. */
INLINE void subtract(block *b, size_t first, tile *D, size_t start, size_t length)
{
    tile spare[2 * TRIO];
    const double *x[2 * TRIO];
    for (size_t r = 0; r < PB_BLOCK; r++)
        x[r] = span(b, 2 * first + r, start, length, spare[r]);
    wide g10 = b->gram[first + 1][first], g20 = b->gram[first + 2][first],
         g21 = b->gram[first + 2][first + 1];
    for (size_t k = 0; k < length; k += WIDTH) {
        wide dx[TRIO];
        UNROLLED for (size_t s = 0; s < TRIO; s++) * (wide *)&D[first + s][k] = dx[s] =
            *(const wide *)&x[2 * s][k] - *(const wide *)&x[2 * s + 1][k];
        g10 = wide_madd(dx[1], dx[0], g10), g20 = wide_madd(dx[2], dx[0], g20),
        g21 = wide_madd(dx[2], dx[1], g21);
    }
    b->gram[first + 1][first] = g10, b->gram[first + 2][first] = g20,
                    b->gram[first + 2][first + 1] = g21;
}

INLINE void cross(block *b, tile *D, size_t length)
{
    wide g[TRIO * TRIO];
    UNROLLED for (size_t e = 0; e < sizeof g / sizeof *g; e++) g[e] =
        b->gram[TRIO + e / TRIO][e % TRIO];
    for (size_t k = 0; k < length; k += WIDTH)
        UNROLLED for (size_t e = 0; e < sizeof g / sizeof *g; e++) g[e] =
            wide_madd(*(wide *)&D[TRIO + e / TRIO][k], *(wide *)&D[e % TRIO][k], g[e]);
    UNROLLED for (size_t e = 0; e < sizeof g / sizeof *g; e++) b->gram[TRIO + e / TRIO][e % TRIO] =
        g[e];
}

/* On the registers `first` and `first` + 1 of each coordinate: with `adding`, w += sum_s held_s
 * D_s; without, held_s += <w, D_s>. Either way the loop is bound by arithmetic, so it also fetches
 * some of the next tile's rows. */
INLINE void multiply(each *w, size_t first, each *held, tile *D, size_t length,
                     const double *const *ahead, bool adding)
{
    wide a[PB_BLOCK][2];
    UNROLLED for (size_t s = 0; s < PB_BLOCK; s++) a[s][0] = held[s].wide[first],
                                                   a[s][1] = held[s].wide[first + 1];
    for (size_t line = 0; line < length; line += LINE) {
        UNROLLED for (size_t r = 0; r < FETCHED; r++) __builtin_prefetch(ahead[r] + line);
        _Pragma("GCC unroll 1") for (size_t k = line; k < line + LINE; k++)
        {
            wide w0 = w[k].wide[first], w1 = w[k].wide[first + 1];
            UNROLLED for (size_t s = 0; s < PB_BLOCK; s++)
            {
                const wide x = spread(D[s][k]);
                if (adding)
                    w0 = wide_madd(x, a[s][0], w0), w1 = wide_madd(x, a[s][1], w1);
                else
                    a[s][0] = wide_madd(x, w0, a[s][0]), a[s][1] = wide_madd(x, w1, a[s][1]);
            }
            if (adding)
                w[k].wide[first] = w0, w[k].wide[first + 1] = w1;
        }
    }
    UNROLLED for (size_t s = 0; s < PB_BLOCK; s++) if (!adding) held[s].wide[first] = a[s][0],
                                                                held[s].wide[first + 1] = a[s][1];
}

/* The hinge's twins weigh a step alike unless their margins lie on either side of 1. */
INLINE bool hinge_twins_agree(const block *b)
{
    bits differ = {0};
    UNROLLED for (size_t s = 0; s < PB_BLOCK; s++) differ |=
        b->c[s].vector[HINGE] != b->c[s].vector[HINGE + 1];
    return !(differ[0] | differ[1] | differ[2] | differ[3]);
}

/* Where they agree, one sum_s c_s D_s serves both. With AVX-512 they share a register anyway. */
INLINE void add_to_both(each *w, const each *c, tile *D, size_t length, const double *const *ahead)
{
    vector a[PB_BLOCK];
    UNROLLED for (size_t s = 0; s < PB_BLOCK; s++) a[s] = c[s].vector[HINGE];
    for (size_t line = 0; line < length; line += LINE) {
        UNROLLED for (size_t r = 0; r < FETCHED; r++) __builtin_prefetch(ahead[r] + line);
        UNROLLED for (size_t k = line; k < line + LINE; k++)
        {
            vector sum = all(0);
            UNROLLED for (size_t s = 0; s < PB_BLOCK; s++) sum = madd(all(D[s][k]), a[s], sum);
            w[k].vector[HINGE] += sum, w[k].vector[HINGE + 1] += sum;
        }
    }
}

INLINE void look_ahead(block *b, size_t start, size_t d, const double *anywhere)
{
    for (size_t r = 0; r < ROWS; r++) {
        const pb_point *z = start < d ? b->row[r] : b->next[r];
        const size_t from = start >= d ? 0 : z->index ? b->cursor[r] : start;
        b->ahead[r] = from < z->count ? z->value + from : anywhere;
    }
}

static void sweep(pb_lanes *lanes, block *b)
{
    UNROLLED for (size_t s = 0; s < PB_BLOCK; s++)
    {
        UNROLLED for (size_t v = 0; v < WIDES; v++) b->u[s].wide[v] = spread(0);
        UNROLLED for (size_t r = 0; r < s; r++) b->gram[s][r] = spread(0);
        b->cursor[2 * s] = b->cursor[2 * s + 1] = 0;
    }
    const bool agree = hinge_twins_agree(b);
    for (size_t start = 0; start < lanes->d; start += PB_TILE) {
        const size_t left = lanes->d - start,
                     length = left < PB_TILE ? (left + LINE - 1) / LINE * LINE : PB_TILE;
        each *w = (each *)lanes->w + start;
        tile *D = (tile *)(lanes->room + PB_BLOCK * start);
        look_ahead(b, start + PB_TILE, lanes->d, lanes->room);
        for (size_t first = 0; first < WIDES; first += 2)
            if (first == HINGE && agree)
                add_to_both(w, b->c, D, length, b->ahead + FETCHED);
            else
                multiply(w, first, b->c, D, length, b->ahead + first / 2 * FETCHED, true);
        for (size_t first = 0; first < PB_BLOCK; first += TRIO)
            subtract(b, first, D, start, length);
        cross(b, D, length);
        for (size_t first = 0; first < WIDES; first += 2)
            multiply(w, first, b->u, D, length, b->ahead + PB_BLOCK + first / 2 * FETCHED, false);
    }
}

static void solve(pb_lanes *lanes, block *b, size_t count, loss_total *total)
{
    for (size_t s = count; s < PB_BLOCK; s++)
        b->c[s] = (each){0};
    for (size_t s = 0; s < count; s++) {
        each u = b->u[s];
        for (size_t r = 0; r < s; r++) {
            double product = 0;
            UNROLLED for (size_t k = 0; k < WIDTH; k++) product += b->gram[s][r][k];
            UNROLLED for (size_t v = 0; v < WIDES; v++) u.wide[v] =
                wide_madd(spread(product), b->c[r].wide[v], u.wide[v]);
        }
        weigh(u.vector, lanes, total);
        b->c[s] = u;
    }
}

/* Past the last pair the rows are 0. */
INLINE void take_rows(const pb_point **row, const pb_active_pair *pairs, size_t first, size_t count)
{
    static const pb_point origin = {0};
    for (size_t s = 0; s < PB_BLOCK; s++) {
        row[2 * s] = first + s < count ? pairs[first + s].positive : &origin;
        row[2 * s + 1] = first + s < count ? pairs[first + s].negative : &origin;
        __builtin_prefetch(row[2 * s]), __builtin_prefetch(row[2 * s + 1]);
    }
}

static void steps(pb_lanes *lanes, const pb_active_pair *pairs, size_t count)
{
    if (!lanes->room) {
        sparse_steps(lanes, pairs, count);
        return;
    }
    loss_total total = {.product = all(1)};
    __attribute__((aligned(64))) block b = {0};
    for (size_t first = 0; first < count + PB_BLOCK; first += PB_BLOCK) {
        take_rows(b.row, pairs, first, count);
        take_rows(b.next, pairs, first + PB_BLOCK, count);
        sweep(lanes, &b);
        solve(lanes, &b,
              first >= count             ? 0
              : count - first < PB_BLOCK ? count - first
                                         : PB_BLOCK,
              &total);
    }
    settle(&total, lanes);
}

#endif
