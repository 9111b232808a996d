#include "core/model/risk.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"

/* The sum over j != i of the loss on (z_i, z_j), without the ridge. */
static double row_loss(const pb_model *model, const pb_sample *S, size_t i, const double *score)
{
    double sum = 0;
    for (size_t j = 0; j < S->n; j++) {
        const pb_pairing pairing = model->task->pairing(&S->z[i], &S->z[j]);
        if (j != i && pairing.active)
            sum += model->g->value(pairing.offset + pairing.sign * score[j]);
    }
    return sum;
}

pb_status pb_empirical_risk(double *risk, const pb_model *model, const double *w,
                            const pb_sample *S, pb_error *error)
{
    const pb_feature_map *phi = model->task->phi;
    const size_t n = S->n;
    double *own = calloc(2 * n + S->d, sizeof *own);
    if (!own)
        return pb_out_of_memory(error);
    double *score = own + n, *work = score + n;
    for (size_t j = 0; phi->scores && j < n; j++)
        own[j] = phi->score(w, S->d, &S->z[j], &(pb_point){0});
    pb_sum sum = {0};
    for (size_t i = 0; i < n; i++) {
        if (phi->scores)
            phi->scores(score, w, S, i, own, work);
        else
            for (size_t j = 0; j < n; j++)
                score[j] = phi->score(w, S->d, &S->z[i], &S->z[j]);
        pb_sum_add(&sum, row_loss(model, S, i, score));
    }
    free(own);
    *risk = pb_sum_total(&sum) / ((double)n * (double)(n - 1)) + pb_ridge(model, w);
    return PB_OK;
}

typedef struct {
    double y, score;
} scored;

static int by_label_then_score(const void *a, const void *b)
{
    const scored *p = a, *q = b;
    return p->y != q->y ? pb_ascending(&p->y, &q->y) : pb_ascending(&p->score, &q->score);
}

/* The pairs of one row of `low` and one of `high` in which `high` scores more, a tie counting 1/2.
 * Both are sorted by score. */
static double count_wins(const scored *low, size_t lows, const scored *high, size_t highs)
{
    double wins = 0;
    size_t below = 0, not_above = 0;
    for (size_t k = 0; k < highs; k++) {
        while (below < lows && low[below].score < high[k].score)
            below++;
        while (not_above < lows && low[not_above].score <= high[k].score)
            not_above++;
        wins += (double)(below + not_above) / 2;
    }
    return wins;
}

static void merge(scored *row, size_t middle, size_t n, scored *work)
{
    for (size_t k = 0, a = 0, b = middle; k < n; k++)
        work[k] = b == n || (a < middle && row[a].score < row[b].score) ? row[a++] : row[b++];
    for (size_t k = 0; k < n; k++)
        row[k] = work[k];
}

/* Merge sort over the classes: class a is row[start[a]..start[a+1]), sorted by score. */
static double concordance(scored *row, const size_t *start, size_t classes, scored *work)
{
    double wins = 0, pairs = 0;
    for (size_t width = 1; width < classes; width *= 2)
        for (size_t a = 0; a + width < classes; a += 2 * width) {
            const size_t end = start[a + 2 * width < classes ? a + 2 * width : classes];
            const size_t lows = start[a + width] - start[a], highs = end - start[a + width];
            scored *low = row + start[a];
            wins += count_wins(low, lows, low + lows, highs);
            pairs += (double)lows * (double)highs;
            merge(low, lows, lows + highs, work);
        }
    return wins / pairs;
}

pb_status pb_auc(double *auc, const double *w, const pb_sample *S, pb_error *error)
{
    const size_t n = S->n;
    scored *row = calloc(2 * n, sizeof *row);
    size_t *start = calloc(n + 1, sizeof *start), classes = 0;
    const pb_status status = row && start ? PB_OK : pb_out_of_memory(error);
    if (row && start) {
        for (size_t i = 0; i < n; i++)
            row[i] = (scored){S->z[i].y, pb_point_dot(w, &S->z[i])};
        qsort(row, n, sizeof *row, by_label_then_score);
        for (size_t i = 0; i < n; i++)
            if (i == 0 || row[i].y != row[i - 1].y)
                start[classes++] = i;
        start[classes] = n;
        *auc = concordance(row, start, classes, row + n);
    }
    free(row);
    free(start);
    return status;
}
