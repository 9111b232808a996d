#include "core/model/scores.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"

/* Adds a term to the score, and what rounding loses of it to the rest (Knuth's two-sum). */
static void add_exactly(pb_scored *z, double term)
{
    const double sum = z->score + term, taken = sum - z->score;
    z->rest += (z->score - (sum - taken)) + (term - taken);
    z->score = sum;
}

static pb_scored score_of(const double *w, const pb_point *z)
{
    pb_scored sum = {0};
    for (size_t k = 0; k < z->count; k++) {
        const double weight = w[pb_coordinate(z, k)], product = weight * z->value[k];
        add_exactly(&sum, product);
        sum.rest += fma(weight, z->value[k], -product);
    }
    pb_scored rounded = {z->y, sum.score};
    if (isfinite(sum.score))
        add_exactly(&rounded, sum.rest);
    return rounded;
}

static int by_label_then_score(const void *a, const void *b)
{
    const pb_scored *p = a, *q = b;
    return p->y != q->y ? pb_ascending(&p->y, &q->y) : pb_scores_less(q, p) - pb_scores_less(p, q);
}

static void merge(pb_scored *row, size_t middle, size_t n, pb_scored *work)
{
    for (size_t k = 0, a = 0, b = middle; k < n; k++)
        work[k] = b == n || (a < middle && pb_scores_less(&row[a], &row[b])) ? row[a++] : row[b++];
    memcpy(row, work, n * sizeof *row);
}

/* Merge sort over the labels: those of label a are row[start[a]..start[a+1]), sorted by score. */
static void compare_and_merge(pb_comparison *compare, void *context, pb_scored *row,
                              const size_t *start, size_t labels)
{
    pb_scored *work = row + start[labels];
    for (size_t width = 1; width < labels; width *= 2)
        for (size_t a = 0; a + width < labels; a += 2 * width) {
            const size_t end = start[a + 2 * width < labels ? a + 2 * width : labels];
            const size_t lows = start[a + width] - start[a], highs = end - start[a + width];
            pb_scored *low = row + start[a];
            compare(context, (pb_scores){low + lows, highs}, (pb_scores){low, lows});
            merge(low, lows, lows + highs, work);
        }
}

pb_status pb_compare_by_label(pb_comparison *compare, void *context, const double *w,
                              const pb_sample *S, pb_error *error)
{
    const size_t n = S->n;
    pb_scored *row = calloc(2 * n, sizeof *row);
    size_t *start = row ? calloc(n + 1, sizeof *start) : NULL, labels = 0;
    if (!start) {
        free(row);
        return pb_out_of_memory(error);
    }
    for (size_t i = 0; i < n; i++)
        row[i] = score_of(w, &S->z[i]);
    qsort(row, n, sizeof *row, by_label_then_score);
    for (size_t i = 0; i < n; i++)
        if (i == 0 || row[i].y != row[i - 1].y)
            start[labels++] = i;
    start[labels] = n;
    compare_and_merge(compare, context, row, start, labels);
    free(row);
    free(start);
    return PB_OK;
}
