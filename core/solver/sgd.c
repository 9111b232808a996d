#include "core/solver/sgd.h"

#include "core/numeric/vector.h"
#include "core/solver/lazy.h"

enum {
    BLOCK = 128 /* steps */
};

/* j is the `other`-th of the rows that are not i. */
static pb_pair pair_of(size_t i, size_t other)
{
    return (pb_pair){i, other < i ? other : other + 1};
}

pb_pair pb_draw_pair(pb_source *source, const pb_sample *S)
{
    const size_t i = pb_pick(source, S->n), other = pb_pick(source, S->n - 1);
    return pair_of(i, other);
}

void pb_draw_pairs(pb_source *source, const pb_sample *S, pb_pair *pairs, size_t count)
{
    size_t picks[2 * BLOCK];
    for (size_t first = 0; first < count; first += BLOCK) {
        const size_t size = count - first < BLOCK ? count - first : BLOCK;
        pb_pick_block(source, picks, 2 * size, (const size_t[]){S->n, S->n - 1});
        for (size_t k = 0; k < size; k++)
            pairs[first + k] = pair_of(picks[2 * k], picks[2 * k + 1]);
    }
}

/* A weighted mean of the iterates, kept as a running sum. */
typedef struct {
    double *sum;
    double weight;
    size_t dimension;
} average;

static average average_start(double *sum, size_t dimension)
{
    const average mean = {.sum = sum, .dimension = sum ? dimension : 0};
    pb_zero(mean.sum, mean.dimension);
    return mean;
}

static void average_add(average *mean, double weight, const double *w)
{
    if (mean->sum)
        pb_axpy(mean->sum, weight, w, mean->dimension);
    mean->weight += weight;
}

/* With no weight at all nothing has moved, and the mean is w. */
static void average_finish(const average *mean, const double *w)
{
    if (mean->weight == 0)
        pb_copy(mean->sum, w, mean->dimension);
    else
        pb_scale(mean->sum, 1 / mean->weight, mean->dimension);
}

/* The steps of a run, a block at a time. */
typedef struct {
    const pb_sgd *sgd;
    pb_source *source;
    bool idle_pairs;                 /* a step on a pair that is not active does nothing at all */
    size_t before, after;            /* the block is the steps before + 1..after */
    const pb_pair *pair;             /* of each of them */
    size_t kept[BLOCK], count, next; /* the places in the block of those that are to be taken */
    pb_pair drawn[BLOCK];
} queue;

/* Its arrays are left as they are: to zero them would take longer than a short run. */
static void open_queue(queue *q, const pb_sgd *sgd, pb_source *source, bool idle_pairs)
{
    q->sgd = sgd;
    q->source = source;
    q->idle_pairs = idle_pairs;
    q->after = q->count = q->next = 0;
}

static void next_block(queue *q)
{
    const pb_sgd *sgd = q->sgd;
    const bool singly = !sgd->pairs && (sgd->draw || sgd->observe || q->source->walk);
    const size_t left = sgd->updates - q->after, size = singly ? 1 : left < BLOCK ? left : BLOCK;
    q->pair = sgd->pairs ? sgd->pairs + q->after : q->drawn;
    if (singly)
        *q->drawn = (sgd->draw ? sgd->draw : pb_draw_pair)(q->source, &sgd->S);
    else if (!sgd->pairs)
        pb_draw_pairs(q->source, &sgd->S, q->drawn, size);
    q->count =
        q->idle_pairs ? pb_list_active(q->kept, sgd->model.task, &sgd->S, q->pair, size) : size;
    q->before = q->after;
    q->after += size;
    q->next = 0;
}

/* The number t of the next step, and its pair; 0 after the last. */
static inline size_t next_step(queue *q, pb_pair *pair)
{
    while (q->next == q->count && q->after < q->sgd->updates)
        next_block(q);
    if (q->next == q->count)
        return 0;
    const size_t place = q->idle_pairs ? q->kept[q->next] : q->next;
    q->next++;
    *pair = q->pair[place];
    return q->before + place + 1;
}

static bool confine(double *w, const pb_set *H)
{
    pb_error error;
    return !H || pb_project(w, H, &error) == PB_OK;
}

static bool is_plain(const pb_iterates *out, const pb_sgd *sgd)
{
    return sgd->model.sigma == 0 && !sgd->within && !out->step_average && !out->index_average;
}

/* A plain step costs the rows' entries already. */
static bool can_be_lazy(const pb_iterates *out, const pb_sgd *sgd)
{
    return !sgd->observe && !is_plain(out, sgd) &&
           pb_lazy_suits_sample(&sgd->model, sgd->within, &sgd->S);
}

/* The loop of pb_sgd_run, for sparse rows. It closes w. */
static bool run_lazily(pb_lazy *w, average *by_step, average *by_index, queue *steps)
{
    const pb_sgd *sgd = steps->sgd;
    pb_error error;
    pb_pair pair;
    bool confined = true;
    for (size_t t; confined && (t = next_step(steps, &pair));) {
        const pb_point *z = &sgd->S.z[pair.i], *z2 = &sgd->S.z[pair.j];
        const double eta = pb_step_size(&sgd->schedule, t),
                     slope = pb_lazy_slope(w, z, z2, 0, NULL);
        pb_lazy_tally(w, 0, eta), by_step->weight += eta;
        pb_lazy_tally(w, 1, (double)t), by_index->weight += (double)t;
        pb_lazy_shrink(w, eta * sgd->model.sigma);
        pb_lazy_add(w, -eta * slope, z, z2);
        confined = !sgd->within || pb_lazy_project(w, sgd->within, &error) == PB_OK;
    }
    pb_lazy_close(w);
    return confined;
}

bool pb_sgd_run(const pb_iterates *out, const pb_sgd *sgd, pb_source *source)
{
    const size_t dimension = pb_dimension(&sgd->model);
    average by_step = average_start(out->step_average, dimension);
    average by_index = average_start(out->index_average, dimension);
    double *w = out->last;
    if (sgd->start)
        pb_copy(w, sgd->start, dimension);
    else
        pb_zero(w, dimension);
    bool confined = confine(w, sgd->within);
    pb_lazy lazy = {sgd->model, w, {by_step.sum, by_index.sum}};
    const bool sparse = confined && can_be_lazy(out, sgd) && pb_lazy_open(&lazy);
    queue steps;
    pb_pair pair;
    open_queue(&steps, sgd, source, is_plain(out, sgd) && !sgd->observe);
    if (sparse)
        confined = run_lazily(&lazy, &by_step, &by_index, &steps);
    for (size_t t; !sparse && confined && (t = next_step(&steps, &pair));) {
        const double eta = pb_step_size(&sgd->schedule, t);
        if (sgd->observe)
            sgd->observe(sgd->context, t, w, pair);
        average_add(&by_step, eta, w);
        average_add(&by_index, (double)t, w);
        pb_add_gradient(w, -eta, &sgd->model, w, &sgd->S.z[pair.i], &sgd->S.z[pair.j]);
        confined = confine(w, sgd->within);
    }
    average_finish(&by_step, w);
    average_finish(&by_index, w);
    return confined;
}
