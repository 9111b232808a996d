#include "property_tests/audit/design.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"

#define NEGLIGIBLE 0x1p-50 /* of the first step */

enum {
    ATTEMPTS = 12,
    PILOT = 2,
    MOST_WEIGHTS = 520,
    LONGEST = 2500,
    MOST_ROWS_OF_AN_EPOCH = 300,
    MOST_ROWS_FOR_A_BATCH = 512
};

typedef struct {
    const pb_posing *posing;
    const pb_design *design;
    const pb_variant *variant;
    size_t rows, length;
    double calm; /* a factor of kappa, which falls while the runs are wild or delicate */
} plan;

/* ---- sizes ---- */

static size_t rows_of(const plan *p)
{
    const size_t batch = (size_t)p->posing->batch, letters = strlen(p->design->labels);
    size_t n = p->design->rows > 0 ? (size_t)p->design->rows : letters;
    if (p->design->rows == PB_TWICE_THE_BATCH)
        n = (size_t)fmax(fmin(2 * (double)batch, MOST_ROWS_FOR_A_BATCH), (double)letters);
    if (p->design->rows == PB_PAIRS_FOR_A_BATCH)
        for (n = 3; n * (n - 1) <= batch || (batch > 2 && n * (n - 1) % batch == 0);)
            n++;
    return p->posing->reference->shuffles && n > MOST_ROWS_OF_AN_EPOCH ? MOST_ROWS_OF_AN_EPOCH : n;
}

static double step_at(const plan *p, double eta, size_t t, size_t length)
{
    return pb_step_by(p->posing->reference->steps, (pb_step_terms){eta, (double)t, (double)length,
                                                                   (double)p->rows, p->variant->c});
}

/* The step whose change from the one before is far larger than its neighbours'; 0 if there is none.
 */
static size_t jump_of_schedule(const plan *p, size_t which)
{
    double change[3] = {0};
    for (size_t t = 2; t <= LONGEST && p->posing->reference->steps; t++) {
        change[0] = change[1], change[1] = change[2];
        change[2] = fabs(log(step_at(p, 1, t, LONGEST) / step_at(p, 1, t - 1, LONGEST)));
        if (t > 3 && change[1] > 3 * fmax(change[0], change[2]) + 1e-9 && --which == 0)
            return t - 1;
    }
    return 0;
}

static size_t length_of(const plan *p)
{
    const size_t batch = (size_t)p->posing->batch, epoch = p->rows * (p->rows - 1),
                 pairs = p->design->length * (p->design->unit == PB_IN_EPOCHS ? epoch : 1);
    size_t length = p->design->unit == PB_IN_STEPS ? pairs : (pairs + batch - 1) / batch;
    for (size_t more = length; p->design->unit == PB_IN_EPOCHS && more * batch <= pairs + 20000;
         more++)
        if (more * batch % epoch == 0)
            return more;
    return p->posing->policy               ? p->rows
           : p->design->pace == PB_AT_JUMP ? jump_of_schedule(p, p->design->length)
                                           : length;
}

/* ---- rows ---- */

static size_t letter_of(const plan *p, size_t i)
{
    const size_t letters = strlen(p->design->labels);
    return p->design->layout == PB_IN_TURN  ? i % letters
           : p->design->layout == PB_SORTED ? i * letters / p->rows
           : i < letters                    ? i
                                            : letters - 1;
}

/* Entries are odd multiples of 1/32, which single precision holds. The first sets two rows apart.
 */
static void draw_row(const plan *p, double *x, size_t d, size_t i, pb_source *source)
{
    for (size_t k = 0; k < d; k++) {
        x[k] =
            k == 0 && p->rows == 2 ? (double)(1 - i) : (2 * (double)pb_pick(source, 32) - 31) / 32;
        x[k] *= p->design->features != PB_SPARSE || pb_coin(source, 0.5);
    }
}

static void draw_rows(const plan *p, pb_query *q, pb_source *source)
{
    const size_t n = p->rows, d = q->S.d;
    for (size_t i = 0; i < n; i++) {
        const char label = p->design->labels[letter_of(p, i)];
        double *x = q->x + i * d;
        size_t like = label == '=' ? i - 1 : p->design->features == PB_COPIED ? 0 : i;
        while (label != '=' && like < i && letter_of(p, like) != letter_of(p, i))
            like++;
        q->z[i].y = label == '='   ? q->z[like].y
                    : label == '+' ? 1
                    : label == '-' ? -1
                                   : label - '0';
        if (like < i)
            pb_copy(x, q->x + like * d, d);
        else if (p->design->features == PB_MARKED)
            x[i == 0 ? 0 : i == n - 1 ? d - 1 : 1 + (i - 1) * (d - 2) / (n - 2)] = q->z[i].y;
        else
            draw_row(p, x, d, i, source);
    }
}

/* On many rows, that of the first and the last few. */
static double rough_kappa(const pb_query *q)
{
    const size_t n = q->S.n, few = n < 24 ? n : 24;
    const pb_sample first = {q->z, few, q->S.d}, last = {q->z + n - few, few, q->S.d};
    return pb_kappa(q->model.task, &first, &last);
}

/* ---- steps ---- */

static double rounded(double x, int bits)
{
    int exponent = 0;
    const double fraction = frexp(x, &exponent);
    return ldexp(round(ldexp(fraction, bits)), exponent - bits);
}

static const double shape[] = {1, 0.375, 0.625, 0.25, 0.75, 0.125};

static void lay_few_steps(const plan *p, double *step)
{
    const size_t T = p->length, few = p->design->steps < T ? p->design->steps : T;
    for (size_t t = 0; t < T; t++)
        step[t] = NEGLIGIBLE;
    for (size_t k = 0; k < few; k++)
        step[p->design->pace == PB_SPREAD && few > 1 ? k * (T - 1) / (few - 1) : T - few + k] =
            shape[k % PB_LENGTH(shape)];
}

/* With momentum, the gradient of step t weighs c_t = eta_t + beta c_{t+1} in w. */
static void lay_all_steps(const plan *p, double *step)
{
    const size_t T = p->length, epoch = p->rows * (p->rows - 1);
    for (size_t t = 0; t < T; t++) {
        const double weight =
            p->design->pace == PB_UNEVEN ? 3 * shape[t % 5] / (1 + 2 * (double)t / (double)T)
            : p->design->pace == PB_HALF_EPOCHS && t * (size_t)p->posing->batch % epoch >= epoch / 2
                ? NEGLIGIBLE
                : 1;
        step[t] = weight / (double)T * (t + 1 < T ? 1 - p->variant->momentum : 1);
    }
}

/* A step stays below 1/(2 ridge), past which no one trains and some libraries clip it. */
static void size_steps(const plan *p, pb_query *q, double kappa)
{
    const pb_surrogate *g = q->model.g;
    const bool explosive = isinf(g->slope_bound(INFINITY)) && isinf(g->curvature_bound(INFINITY));
    double stride = p->design->stride * (p->design->per_pair ? p->posing->batch : 1), largest = 0;
    stride *= strcmp(g->name, "hinge") == 0 ? p->variant->margin : 1;
    (p->design->pace < PB_EVEN ? lay_few_steps : lay_all_steps)(p, q->eta);
    for (size_t t = 0; t < q->steps; t++)
        largest = fmax(largest, q->eta[t]);
    stride = explosive && p->rows > 2 ? fmin(stride, 0.5 / largest) : stride;
    pb_scale(q->eta, rounded(fmin(stride / (kappa * kappa), 0.5 / p->variant->ridge / largest), 12),
             q->steps);
}

/* Asks for the eta that the schedule turns into the steps in q->eta, as far as it follows eta.
 * Returns the sum of those steps over that of the real ones. */
static double undo_schedule(const plan *p, pb_query *q)
{
    double wanted = 0, real = 0;
    for (size_t t = 0; t < q->steps; t++) {
        const double eta = q->eta[t], factor = eta / step_at(p, eta, t + 1, q->steps);
        const bool follows =
            step_at(p, 2 * eta, t + 1, q->steps) != step_at(p, eta, t + 1, q->steps);
        q->eta[t] *= follows && factor > 0 ? fmin(fmax(factor, 1e-6), 1e6) : 1;
        wanted += eta;
        real += fabs(step_at(p, q->eta[t], t + 1, q->steps));
    }
    return wanted / real;
}

/* At this kappa the ball ends at half the margin, or the ridge is a quarter of kappa^2. */
static double natural_kappa(const plan *p)
{
    const pb_variant *v = p->variant;
    const double kappa = isfinite(v->radius) ? v->margin / 2 / v->radius
                         : v->ridge > 0      ? 2 * sqrt(v->ridge)
                                             : 1;
    const bool bounded = isfinite(v->radius) || v->ridge > 0;
    return fmin(fmax(kappa, 0x1p-12), 0x1p12) * (p->design->roomy && bounded ? 8 : 1);
}

/* Kappa goes with a power of the scale of the features, but for kernels. Where the schedule has its
 * own way, the features make up for it. */
static bool scale_query(const plan *p, pb_query *q)
{
    const pb_feature_map *phi = q->model.task->phi;
    const double power = phi == &pb_difference_map ? 1
                         : phi == &pb_outer_map    ? 2
                                                   : 0,
                 scale = p->design->scale;
    const size_t entries = q->S.n * q->S.d;
    const double drawn = rough_kappa(q);
    if (drawn < 1e-6)
        return false;
    pb_scale(q->x,
             power > 0 ? exp2(round(log2(scale * natural_kappa(p) / drawn) / power))
                       : fmin(scale, 1),
             entries);
    size_steps(p, q, rough_kappa(q) / (power > 0 ? 1 : p->calm));
    const double shortfall = undo_schedule(p, q);
    const bool fixed = fabs(log(shortfall)) > 1e-9 &&
                       step_at(p, 1, 1, q->steps) == step_at(p, 2, 1, q->steps),
               may_grow = isfinite(q->model.g->slope_bound(INFINITY));
    if (power > 0)
        pb_scale(
            q->x,
            rounded(pow(sqrt(shortfall) * p->calm * (fixed && (may_grow || scale < 1) ? scale : 1),
                        1 / power),
                    11),
            entries);
    return shortfall > 0 && shortfall < INFINITY;
}

/* ---- a query that suits ---- */

void pb_clear_posed(pb_posed *posed)
{
    pb_free_runner(posed->runner);
    pb_free_query(posed->query);
    posed->runner = NULL, posed->query = NULL;
}

static bool has_any_length(const plan *p)
{
    return p->design->pace != PB_LAST && p->design->pace != PB_AT_JUMP &&
           p->design->unit != PB_IN_EPOCHS && !p->posing->policy;
}

static bool cut_down(plan *p, double factor)
{
    const bool any_length = has_any_length(p);
    if (any_length && p->length > 8) {
        p->length = (size_t)fmax(0.9 * factor * (double)p->length, 8);
    } else if (p->rows > 16) {
        p->rows = (size_t)fmax(fmin(0.9 * sqrt(factor), 0.7) * (double)p->rows, 16);
        p->length = any_length ? p->length : length_of(p);
    } else {
        return false;
    }
    return true;
}

typedef enum {
    SUITS,
    TRY_AGAIN,
    HOPELESS
} fitness;

static fitness try_reference(plan *p, pb_runner *runner, pb_source *source)
{
    const uint64_t key = 2 * pb_draw_seed(source) + 1;
    const double most_cost = p->posing->most_cost / (has_any_length(p) && p->length > 100 ? 3 : 1);
    pb_runs pilot = pb_sample_reference(runner, key, 1);
    pb_clear_runs(&pilot);
    if (runner->ending == PB_TOO_LARGE || runner->cost > most_cost)
        return cut_down(p, runner->ending == PB_RAN ? most_cost / runner->cost : 1.0 / 16)
                   ? TRY_AGAIN
                   : HOPELESS;
    pb_walk_reference(runner);
    size_t delicate = runner->walk.delicate;
    if (runner->walk.count == 0) {
        pilot = pb_sample_reference(runner, key,
                                    (size_t)fmax(fmin(2e5 / (runner->work + 100), 64), PILOT));
        pb_measure_errors(runner, &pilot);
        delicate = 4 * pilot.delicate > pilot.count;
        pb_clear_runs(&pilot);
    }
    if (runner->ending != PB_RAN)
        return HOPELESS;
    p->calm *= runner->wild ? 0.4 : 0.91;
    return runner->wild || delicate > 0 || runner->scale == 0 ? TRY_AGAIN : SUITS;
}

pb_posed pb_pose(const pb_posing *posing, const pb_design *design, pb_source *source)
{
    plan p = {posing, design, &posing->reference->variant, .calm = 1};
    pb_posed posed = {.cause = {"every run meets a kink of the loss, or has no gradient"}};
    const bool binary = posing->problem->task->binary || pb_has_binary_labels(p.variant);
    if ((binary && strpbrk(design->labels, "0123456789")) || (design->batched && posing->batch < 2))
        return posed;
    p.rows = rows_of(&p);
    p.length = length_of(&p);
    fitness fit = p.length > 0 ? TRY_AGAIN : HOPELESS;
    for (size_t attempt = 0; attempt < ATTEMPTS && fit == TRY_AGAIN; attempt++) {
        const size_t d = design->d > 0 && (design->features != PB_MARKED || design->d < p.rows)
                             ? design->d
                             : p.rows;
        const pb_model model = {posing->problem->task, posing->problem->g, .d = d};
        if (pb_dimension(&model) > MOST_WEIGHTS)
            break;
        pb_query *q = posed.query = pb_new_query(model, p.rows, p.length);
        q->policy = posing->policy, q->slots = posing->slots, q->average = posing->average;
        draw_rows(&p, q, source);
        if (scale_query(&p, q))
            fit = try_reference(&p, posed.runner = pb_new_runner(posing->reference, q), source);
        if (posed.runner && posed.runner->ending != PB_RAN)
            posed.cause = posed.runner->cause;
        if (fit != SUITS)
            pb_clear_posed(&posed);
    }
    return posed;
}

pb_posing pb_posing_for(pb_audit *a, const pb_reference *reference, const pb_model *problem)
{
    pb_posing posing = {reference, problem, reference->variant.batch, 3e5};
    if (!a->asked.file || reference->visits_all_pairs)
        return posing;
    pb_source source = pb_source_sampling(1, 0);
    pb_posed posed = pb_pose(&posing, &(pb_design){"+-", 1, 4, 4, 1, 0.01, .rows = 16}, &source);
    if (posed.query)
        posing.batch = fmin(fmax(floor((double)posed.runner->drawn.count / 4), 1), PB_MOST_BATCH);
    pb_clear_posed(&posed);
    return posing;
}
