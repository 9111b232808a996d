#include "core/model/risk.h"

#include <math.h>
#include <stdlib.h>

#include "core/data/columns.h"
#include "core/model/margins.h"

enum {
    FEW_ROWS = 16,  /* their pairs are summed sooner than they are sorted */
    CANCELLING = 16 /* how far a row's own terms may exceed a pair's score */
};

/* ---- pair by pair ---- */

/* Whether phi reads only x - x', and splits into terms of single rows that may then cancel. */
static bool splits(const pb_feature_map *phi)
{
    return phi == &pb_difference_map || phi == &pb_outer_map;
}

/* The largest term of <w, x>, or of x^T W x if W has rows of length `row`. */
static double largest_term(const double *w, size_t row, const pb_point *z)
{
    double largest = 0;
    for (size_t k = 0; k < z->count; k++) {
        const size_t at = pb_coordinate(z, k);
        const double term = fabs(z->value[k] * (row ? largest_term(w + at * row, 0, z) : w[at]));
        largest = term > largest ? term : largest;
    }
    return largest;
}

typedef struct {
    const pb_model *model;
    const double *w;
    pb_sample S;
    double *own, *size; /* [n]: each row's score against the origin, and its largest term */
    double *score;      /* [n]: of one row against each */
    double *work;       /* [d] */
} all_pairs;

/* The sum over j != i of the loss on (z_i, z_j), without the ridge. Two rows that are close to each
 * other, and far from the origin, are scored from their difference. */
static double row_loss(const all_pairs *p, size_t i)
{
    const pb_task *task = p->model->task;
    const pb_point *z = p->S.z;
    double sum = 0;
    if (task->phi->scores)
        task->phi->scores(p->score, p->w, &p->S, i, p->own, p->work);
    for (size_t j = 0; j < p->S.n; j++) {
        const pb_pairing pairing = task->pairing(&z[i], &z[j]);
        if (j == i || !pairing.active)
            continue;
        if (!task->phi->scores || !(p->size[i] + p->size[j] < CANCELLING * (1 + fabs(p->score[j]))))
            p->score[j] = task->phi->score(p->w, p->S.d, &z[i], &z[j]);
        sum += p->model->g->value(pairing.offset + pairing.sign * p->score[j]);
    }
    return sum;
}

static bool sum_all_pairs(double *total, const pb_model *model, const double *w, const pb_sample *S)
{
    const pb_feature_map *phi = model->task->phi;
    const size_t n = S->n;
    double *room = calloc(3 * n + (phi->scores ? S->d : 0), sizeof *room);
    if (!room)
        return false;
    const all_pairs p = {model, w, *S, room, room + n, room + 2 * n, room + 3 * n};
    for (size_t j = 0; phi->scores && j < n; j++) {
        p.own[j] = phi->score(w, S->d, &S->z[j], &(pb_point){0});
        p.size[j] = splits(phi) ? largest_term(w, phi == &pb_outer_map ? S->d : 0, &S->z[j]) : 0;
    }
    pb_sum sum = {0};
    for (size_t i = 0; i < n; i++)
        pb_sum_add(&sum, row_loss(&p, i));
    *total = pb_sum_total(&sum);
    free(room);
    return true;
}

/* With an offset in a column, every pair would be scored from its difference, which is slow. */
static bool sum_without_offsets(double *total, const pb_model *model, const double *w,
                                const pb_sample *S)
{
    size_t entries = 0;
    for (size_t i = 0; i < S->n; i++)
        entries += S->z[i].count;
    pb_column_range *range = pb_column_ranges(S);
    pb_point *z = range ? malloc(S->n * sizeof *z + entries * sizeof(double)) : NULL;
    double *value = z ? (double *)(z + S->n) : NULL;
    for (size_t i = 0; z && i < S->n; value += z[i++].count) {
        pb_subtract_offsets(value, &S->z[i], range);
        z[i] = (pb_point){value, S->z[i].index, S->z[i].count, S->z[i].y};
    }
    const bool done = z && sum_all_pairs(total, model, w, &(pb_sample){z, S->n, S->d});
    free(range);
    free(z);
    return done;
}

/* ---- from sorted scores ---- */

bool pb_risk_is_cheap(const pb_model *model, const pb_sample *S)
{
    const pb_task *task = model->task;
    if (!model->g->convex && model->g != pb_surrogate_named("sigmoid"))
        return false;
    for (size_t i = 0; task == pb_task_named("auc-signed") && i < S->n; i++)
        if (fabs(S->z[i].y) != 1)
            return false;
    return task == pb_task_named("auc") || task == pb_task_named("ranking") ||
           task == pb_task_named("auc-signed");
}

typedef struct {
    pb_margin_sum losses;
    double pairs;
} ranked_losses;

static void add_losses(void *context, pb_scores high, pb_scores low)
{
    ranked_losses *sum = context;
    pb_add_margins(&sum->losses, high, low);
    sum->pairs += (double)high.n * (double)low.n;
}

/* On these tasks a pair with y > y' has the margin sign <w, x - x'>. Its reverse has the same or is
 * not active, and a pair of equal labels has the margin 0 or is not active. */
static bool sum_sorted(double *total, const pb_model *model, const double *w, const pb_sample *S)
{
    const pb_point high = {.y = 1}, low = {.y = -1};
    const pb_task *task = model->task;
    const double all = (double)S->n * (double)(S->n - 1);
    ranked_losses sum = {{model->g, task->pairing(&high, &low).sign, all}};
    pb_error error;
    if (pb_compare_by_label(add_losses, &sum, w, S, &error) != PB_OK)
        return false;
    *total = pb_sum_total(&sum.losses.total) * (task->pairing(&low, &high).active ? 2 : 1);
    if (task->pairing(&high, &high).active)
        *total += (all - 2 * sum.pairs) * model->g->value(0);
    return true;
}

pb_status pb_empirical_risk(double *risk, const pb_model *model, const double *w,
                            const pb_sample *S, pb_error *error)
{
    const bool many = S->n > FEW_ROWS;
    double total = 0;
    const bool done = many && pb_risk_is_cheap(model, S) ? sum_sorted(&total, model, w, S)
                      : many && splits(model->task->phi) ? sum_without_offsets(&total, model, w, S)
                                                         : sum_all_pairs(&total, model, w, S);
    if (!done)
        return pb_out_of_memory(error);
    *risk = total / ((double)S->n * (double)(S->n - 1)) + pb_ridge(model, w);
    return PB_OK;
}

/* ---- AUC ---- */

typedef struct {
    double wins, pairs;
} concordance;

/* The pairs in which the row of `high` scores more, a tie counting 1/2. */
static void count_wins(void *context, pb_scores high, pb_scores low)
{
    concordance *count = context;
    size_t below = 0, not_above = 0;
    for (const pb_scored *z = high.row; z < high.row + high.n; z++) {
        while (below < low.n && pb_scores_less(&low.row[below], z))
            below++;
        while (not_above < low.n && !pb_scores_less(z, &low.row[not_above]))
            not_above++;
        count->wins += (double)(below + not_above) / 2;
    }
    count->pairs += (double)low.n * (double)high.n;
}

pb_status pb_auc(double *auc, const double *w, const pb_sample *S, pb_error *error)
{
    concordance count = {0};
    const pb_status status = pb_compare_by_label(count_wins, &count, w, S, error);
    if (status == PB_OK)
        *auc = count.wins / count.pairs;
    return status;
}
