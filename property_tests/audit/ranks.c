/* Where the paths are too many to walk, replies are ranked among sampled runs of the reference.
 *
 * A first sample, the pilot, fixes some statistics of a result. If the subject is right, its
 * replies and a second sample are exchangeable. So the number of replies among the m largest values
 * of a statistic is hypergeometric, at any sample size. No statistic moves by more than the largest
 * change of an entry, so it is enough to give each sampled value the benefit of its run's error. */
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/audit/compare.h"

#define SUSPECT 0.02
#define WORK_OF_A_SAMPLE 1e6 /* cheap runs are made in greater numbers */

enum {
    LOOKS = 3,
    FEWEST_RUNS = 24,
    FEWEST_PILOT = 12,
    MOST_PILOT = 1024,
    MOST_CUTS = 50 /* the values of m that are tried */
};

enum {
    NEAREST,
    SPREAD,
    ALONG,
    ROOT_MEAN_SQUARE,
    LARGEST,
    MEAN_SIZE,
    BETWEEN_HALVES,
    ENTRIES /* and those that follow */
};

static const char *const names[] = {"the distance from w to the nearest result",
                                    "the distance from w to the mean result",
                                    "the part of w along the mean result",
                                    "the root mean square of w",
                                    "the largest entry of w",
                                    "the mean size of an entry of w",
                                    "the distance between the two vectors"};

typedef struct {
    pb_query *q;
    pb_runs pilot, sample;
    double *centre;
    size_t replies;
    double *of_sample, *of_replies, *sorted; /* the values of one statistic; room to sort both */
} ranking;

static double nearest(const pb_runs *pilot, const double *w)
{
    double least = INFINITY;
    for (size_t k = 0; k < pilot->count && least > *pilot->error / 1024; k++)
        least = fmin(least, pb_largest_gap(w, pb_result_of(pilot, k), pilot->length, least));
    return fmax(least, *pilot->error / 1024);
}

static double sum_of_sizes(const double *w, size_t length)
{
    double sum = 0;
    for (size_t k = 0; k < length; k++)
        sum += fabs(w[k]);
    return sum;
}

static double statistic(const ranking *r, size_t which, const double *w)
{
    const size_t length = r->pilot.length, half = length / 2;
    double largest = 0;
    switch (which) {
    case NEAREST:
        return nearest(&r->pilot, w);
    case SPREAD:
        return pb_distance(w, r->centre, length) / sqrt((double)length);
    case ALONG:
        return pb_dot(w, r->centre, length) / (sum_of_sizes(r->centre, length) + 1e-300);
    case ROOT_MEAN_SQUARE:
        return pb_norm(w, length) / sqrt((double)length);
    case LARGEST:
        for (size_t k = 0; k < length; k++)
            largest = fmax(largest, fabs(w[k]));
        return largest;
    case MEAN_SIZE:
        return sum_of_sizes(w, length) / (double)length;
    case BETWEEN_HALVES:
        return pb_distance(w, w + half, half) / sqrt((double)half) / 2;
    default:
        return w[which - ENTRIES];
    }
}

static bool is_tried(const ranking *r, size_t which)
{
    return !r->q->whole_law          ? which == NEAREST
           : which == BETWEEN_HALVES ? r->q->twin || r->q->average
                                     : which <= SPREAD || which >= ENTRIES || r->pilot.length > 1;
}

/* ---- the test ---- */

/* Beyond `cut`, on that side, lie so many replies and so many sampled runs. */
typedef struct {
    double p;
    size_t which;
    double side, cut;
    size_t replies, runs;
} finding;

static void rank(const ranking *r, finding *worst, size_t which, double side)
{
    const size_t M = r->replies, N = r->sample.count, stride = M / 32 + 1;
    double *reply = r->sorted, *run = r->sorted + M;
    for (size_t k = 0; k < M; k++)
        reply[k] = -side * r->of_replies[k];
    for (size_t k = 0; k < N; k++)
        run[k] =
            isfinite(r->of_sample[k]) ? -side * r->of_sample[k] - r->sample.error[k] : -INFINITY;
    qsort(reply, M, sizeof *reply, pb_ascending);
    qsort(run, N, sizeof *run, pb_ascending);
    for (size_t k = 1, beyond = 0; k <= M; k++) {
        while (beyond < N && run[beyond] <= reply[k - 1])
            beyond++;
        const double due = (double)(k + beyond) * (double)M / (double)(M + N);
        if ((k > 16 && k < M && k % stride != 0) || (double)k <= due ||
            (!r->q->whole_law && 10 * beyond > N))
            continue;
        const double p = gsl_cdf_hypergeometric_Q((unsigned)k - 1, (unsigned)M, (unsigned)N,
                                                  (unsigned)(k + beyond));
        if (p < worst->p)
            *worst = (finding){p, which, side, -side * reply[k - 1], k, beyond};
    }
}

/* Its p is multiplied by the number of statistics and sides. */
static finding worst_of(const ranking *r)
{
    finding worst = {1};
    size_t tests = 0;
    for (size_t which = 0; which < ENTRIES + r->pilot.length; which++) {
        if (!is_tried(r, which))
            continue;
        for (size_t k = 0; k < r->replies; k++)
            r->of_replies[k] = statistic(r, which, r->q->reply + k * r->pilot.length);
        for (size_t k = 0; k < r->sample.count; k++)
            r->of_sample[k] = statistic(r, which, pb_result_of(&r->sample, k));
        rank(r, &worst, which, 1);
        if (r->q->whole_law)
            rank(r, &worst, which, -1);
        tests += 2;
    }
    worst.p *= (double)tests;
    return worst;
}

static void accuse(pb_audit *a, const ranking *r, const finding *f)
{
    pb_query *q = r->q;
    char name[64];
    double furthest = -INFINITY;
    for (size_t k = 0; k < r->replies; k++) {
        const double x = f->side * statistic(r, f->which, q->reply + k * r->pilot.length);
        q->witness = x > furthest ? k : q->witness;
        furthest = fmax(furthest, x);
    }
    if (f->which < ENTRIES)
        snprintf(name, sizeof name, "%s", names[f->which]);
    else
        snprintf(name, sizeof name, "entry %zu of the result", f->which - ENTRIES);
    pb_show_witness(a, q);
    pb_accuse(a, "%s is %s %.6g in %zu of %zu replies, but in %zu of %zu runs of the definition %s",
              name, f->side > 0 ? "at least" : "at most", f->cut, f->replies, r->replies, f->runs,
              r->sample.count, pb_where(q).message);
    pb_json_put(a->check, "runs", pb_json_count(r->replies));
}

/* Returns whether another look is due. Errors can only lessen a finding, so they are measured last.
 */
static bool judge(pb_audit *a, pb_runner *runner, ranking *r)
{
    const size_t length = r->pilot.length, both = r->replies + r->sample.count;
    const double cuts = fmin((double)r->replies, MOST_CUTS);
    r->centre = pb_require_memory(calloc(length + 2 * both, sizeof *r->centre));
    r->of_replies = r->centre + length;
    r->of_sample = r->of_replies + r->replies;
    r->sorted = r->of_replies + both;
    for (size_t k = 0; k < r->pilot.count; k++)
        pb_axpy(r->centre, 1 / (double)r->pilot.count, pb_result_of(&r->pilot, k), length);
    finding worst = worst_of(r);
    if (worst.p * cuts <= pb_level(a)) {
        pb_measure_errors(runner, &r->sample);
        worst = worst_of(r);
    }
    if (worst.p * cuts <= pb_level(a))
        accuse(a, r, &worst);
    free(r->centre);
    return worst.p <= SUSPECT;
}

void pb_compare_ranks(pb_audit *a, pb_runner *runner, pb_query *q)
{
    const size_t most = q->runs << 2 * (LOOKS - 1);
    bool suspect = true;
    for (size_t M = q->replies > q->runs ? q->replies : q->runs;
         suspect && pb_reply_to(a, q, M - 1); suspect = suspect && (M *= 4) <= most) {
        const double cheap = fmin(WORK_OF_A_SAMPLE / (runner->work + 100), MOST_PILOT);
        const size_t N = (size_t)fmax(fmax(cheap, FEWEST_RUNS), 3 * (double)M),
                     pilot = (size_t)fmin(fmax(fmax(cheap, FEWEST_PILOT), (double)M), MOST_PILOT);
        const uint64_t key = pb_subkey(a->source.key, "reference", pb_draw_seed(&a->source));
        ranking r = {q, pb_sample_reference(runner, key | 1U, pilot),
                     pb_sample_reference(runner, ~key | 1U, N), .replies = M};
        suspect = r.sample.count == N && judge(a, runner, &r);
        pb_clear_runs(&r.pilot);
        pb_clear_runs(&r.sample);
    }
}
