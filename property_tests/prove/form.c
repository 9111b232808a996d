#include "property_tests/prove/form.h"

#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/memory.h"

/* ---- memory ---- */

struct pb_block {
    struct pb_block *older;
    void (*clear)(void *);
    max_align_t memory[];
};

void *pb_take_with(pb_pool *pool, size_t size, void (*clear)(void *))
{
    struct pb_block *block = pb_require_memory(calloc(1, sizeof *block + size));
    *block = (struct pb_block){pool->latest, clear};
    *pool = (pb_pool){block, pool->bytes + sizeof *block + size};
    return block->memory;
}

void *pb_take(pb_pool *pool, size_t count, size_t size)
{
    return pb_take_with(pool, count * size, NULL);
}

char *pb_take_text(pb_pool *pool, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    pb_require_memory(length < 0 ? NULL : text);
    char *kept = memcpy(pb_take(pool, (size_t)length + 1, 1), text, (size_t)length);
    free(text);
    return kept;
}

void *pb_take_more(pb_pool *pool, const void *list, size_t count, size_t size)
{
    if (list && (count & (count - 1)) != 0)
        return (void *)list;
    void *longer = pb_take(pool, 2 * count + 1, size);
    return list ? memcpy(longer, list, count * size) : longer;
}

void pb_release(pb_pool *pool, pb_pool mark)
{
    for (struct pb_block *block = pool->latest, *older; block != mark.latest; block = older) {
        older = block->older;
        if (block->clear)
            block->clear(block->memory);
        free(block);
    }
    *pool = mark;
}

/* ---- terms ---- */

static void clear_form(void *memory)
{
    pb_form *a = memory;
    for (size_t k = 0; k < a->count; k++)
        fmpq_clear(&a->term[k].c);
}

pb_form *pb_form_with_room(pb_pool *pool, size_t terms)
{
    return pb_take_with(pool, sizeof(pb_form) + terms * sizeof(pb_term), clear_form);
}

fmpq *pb_append_term(pb_form *a, size_t i, size_t j)
{
    a->term[a->count] = (pb_term){(uint32_t)i, (uint32_t)j, {0, 1}};
    return &a->term[a->count++].c;
}

static int by_place(const void *one, const void *other)
{
    const pb_term *s = one, *t = other;
    return s->i != t->i ? (s->i > t->i) - (s->i < t->i) : (s->j > t->j) - (s->j < t->j);
}

/* Joins like terms of a sorted form, and drops those that are 0. */
static const pb_form *joined(pb_form *a)
{
    size_t kept = 0;
    for (pb_term *t = a->term, *end = t + a->count; t < end; t++) {
        const bool like = t + 1 < end && by_place(t, t + 1) == 0;
        if (like)
            fmpq_add(&t[1].c, &t[1].c, &t->c);
        if (like || fmpq_is_zero(&t->c))
            fmpq_clear(&t->c);
        else
            a->term[kept++] = *t;
    }
    a->count = kept;
    return kept > 0 ? a : NULL;
}

const pb_form *pb_finish_form(pb_form *a)
{
    qsort(a->term, a->count, sizeof *a->term, by_place);
    return joined(a);
}

static size_t count_of(const pb_form *a)
{
    return a ? a->count : 0;
}

const pb_form *pb_unit(pb_pool *pool, size_t i, size_t j)
{
    pb_form *a = pb_form_with_room(pool, 1);
    fmpq_one(pb_append_term(a, i, j));
    return a;
}

/* ---- constants ---- */

const pb_form *pb_rational(pb_pool *pool, const fmpq *c)
{
    pb_form *a = pb_form_with_room(pool, 1);
    fmpq_set(pb_append_term(a, 0, 0), c);
    return joined(a);
}

const pb_form *pb_fraction(pb_pool *pool, long p, unsigned long q)
{
    pb_form *a = pb_form_with_room(pool, 1);
    fmpq_set_si(pb_append_term(a, 0, 0), p, q);
    return joined(a);
}

const pb_form *pb_exactly(pb_pool *pool, double x)
{
    int exponent = 0;
    pb_form *a = pb_form_with_room(pool, 1);
    fmpq *c = pb_append_term(a, 0, 0);
    fmpq_set_si(c, (long)ldexp(frexp(x, &exponent), 53), 1);
    (exponent > 53 ? fmpq_mul_2exp : fmpq_div_2exp)(c, c, (unsigned long)abs(exponent - 53));
    return joined(a);
}

const pb_form *pb_fraction_near(pb_pool *pool, double x, double tolerance)
{
    long double p = 1, q = 0, p_before = 0, q_before = 1, rest = x;
    while (isfinite(rest) && fabsl(p) < 0x1p62L && q < 0x1p62L) {
        if (q > 0 && fabsl(p / q - x) <= tolerance)
            return pb_fraction(pool, (long)p, (unsigned long)q);
        const long double whole = floorl(rest), p_next = whole * p + p_before,
                          q_next = whole * q + q_before;
        p_before = p, q_before = q, p = p_next, q = q_next;
        rest = rest > whole ? 1 / (rest - whole) : 0x1p64L;
    }
    return pb_exactly(pool, x);
}

bool pb_is_constant(const pb_form *a)
{
    return !a || (a->count == 1 && a->term->i == 0 && a->term->j == 0);
}

const fmpq *pb_constant_term(const pb_form *a)
{
    static const fmpq zero = {0, 1};
    return a && a->term->i == 0 && a->term->j == 0 ? &a->term->c : &zero;
}

double pb_approximately(const pb_form *a)
{
    return fmpq_get_d(pb_constant_term(a));
}

int pb_order(const pb_form *a, const pb_form *b)
{
    return fmpq_cmp(pb_constant_term(a), pb_constant_term(b));
}

/* ---- arithmetic ---- */

static const pb_form *combined(pb_pool *pool, const pb_form *a, const fmpq *c, const pb_form *b)
{
    if (!b || fmpq_is_zero(c))
        return a;
    pb_form *sum = pb_form_with_room(pool, count_of(a) + b->count);
    for (size_t k = 0, l = 0; k < count_of(a) || l < b->count;)
        if (l == b->count || (k < count_of(a) && by_place(&a->term[k], &b->term[l]) <= 0)) {
            fmpq_set(pb_append_term(sum, a->term[k].i, a->term[k].j), &a->term[k].c);
            k++;
        } else {
            fmpq_mul(pb_append_term(sum, b->term[l].i, b->term[l].j), c, &b->term[l].c);
            l++;
        }
    return joined(sum);
}

const pb_form *pb_add_multiple(pb_pool *pool, const pb_form *a, const pb_form *c, const pb_form *b)
{
    return combined(pool, a, pb_constant_term(c), b);
}

const pb_form *pb_plus(pb_pool *pool, const pb_form *a, const pb_form *b)
{
    return combined(pool, a, &(fmpq){1, 1}, b);
}

const pb_form *pb_less(pb_pool *pool, const pb_form *a, const pb_form *b)
{
    return combined(pool, a, &(fmpq){-1, 1}, b);
}

const pb_form *pb_multiple(pb_pool *pool, const pb_form *c, const pb_form *a)
{
    return combined(pool, NULL, pb_constant_term(c), a);
}

const pb_form *pb_over(pb_pool *pool, const pb_form *a, const pb_form *c)
{
    pb_form *inverse = pb_form_with_room(pool, 1);
    fmpq_inv(pb_append_term(inverse, 0, 0), pb_constant_term(c));
    return pb_multiple(pool, inverse, a);
}

const pb_form *pb_inner(pb_pool *pool, const pb_form *u, const pb_form *v)
{
    pb_form *product = pb_form_with_room(pool, count_of(u) * count_of(v));
    PB_EACH_TERM (s, u)
        PB_EACH_TERM (t, v)
            fmpq_mul(s->i < t->i ? pb_append_term(product, s->i, t->i)
                                 : pb_append_term(product, t->i, s->i),
                     &s->c, &t->c);
    return pb_finish_form(product);
}

int pb_sign_of_term(const pb_form *a, size_t i, size_t j)
{
    const pb_term *t = a ? bsearch(&(pb_term){(uint32_t)i, .j = (uint32_t)j}, a->term, a->count,
                                   sizeof *t, by_place)
                         : NULL;
    return t ? fmpq_sgn(&t->c) : 0;
}

bool pb_same_form(const pb_form *a, const pb_form *b)
{
    bool same = count_of(a) == count_of(b);
    for (size_t k = count_of(a); same && a != b && k-- > 0;)
        same = by_place(&a->term[k], &b->term[k]) == 0 && fmpq_equal(&a->term[k].c, &b->term[k].c);
    return same;
}

const pb_form *pb_renumbered(pb_pool *pool, const pb_form *a, const uint32_t *vector,
                             const uint32_t *scalar)
{
    pb_form *b = pb_form_with_room(pool, count_of(a));
    PB_EACH_TERM (t, a) {
        const size_t i = vector[t->i], j = t->i ? vector[t->j] : scalar[t->j];
        fmpq_set(j == 0 || i <= j ? pb_append_term(b, i, j) : pb_append_term(b, j, i), &t->c);
    }
    return pb_finish_form(b);
}

/* ---- text ---- */

bool pb_read_fraction(pb_pool *pool, const pb_form **c, const char *text)
{
    pb_form *a = pb_form_with_room(pool, 1);
    fmpq *x = pb_append_term(a, 0, 0);
    if (!text || fmpq_set_str(x, text, 10) != 0 || fmpz_sgn(fmpq_denref(x)) <= 0)
        return false;
    fmpq_canonicalise(x);
    *c = joined(a);
    return true;
}

const char *pb_spell_fraction(pb_pool *pool, const pb_form *constant)
{
    const fmpq *c = pb_constant_term(constant);
    const size_t digits = fmpz_sizeinbase(fmpq_numref(c), 10) + fmpz_sizeinbase(fmpq_denref(c), 10);
    return fmpq_get_str(pb_take(pool, digits + 4, 1), 10, c);
}

void pb_write_form(FILE *file, const pb_form *a)
{
    PB_EACH_TERM (t, a) {
        fprintf(file, " %u,%u:", t->i, t->j);
        fmpq_fprint(file, &t->c);
    }
    fputc(';', file);
}
