#include <math.h>

#include "core/model/risk.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/reference/solver_definition.h"
#include "theorems/solver/blocks.h"

enum {
    MOST_ROWS = 5000 /* in a second risk, pair by pair or of rows that all differ */
};

/* The last distinct row against the first few, and against all n for kappa. */
static void compare_pairs(pb_lab *lab, pb_blocks *p)
{
    const pb_rows *rows = &p->rows;
    const size_t m = rows->S.n, dimension = pb_dimension(&rows->wide);
    pb_spend(lab, 2 * (double)m * pb_definition_cost(rows) + 12 * (double)dimension +
                      2 * (double)p->H.S.n * pb_step_cost(&rows->model));
    double *gradient = pb_vector(lab, dimension), kappa[2] = {0};
    for (size_t k = 0; k < 2 * m; k++) {
        const size_t i = k % 2 ? k / 2 : 0, j = k % 2 ? 0 : k / 2;
        const pb_defined f =
            pb_define(p->gradient, &rows->model, p->exact, &rows->dense.z[i], &rows->dense.z[j]);
        kappa[k % 2] = fmax(kappa[k % 2], f.length);
        if (k >= 6)
            continue;
        const double value = pb_subject_loss(lab->subject, gradient, &rows->wide, p->w,
                                             &rows->S.z[i], &rows->S.z[j]);
        pb_agree(lab, "loss", value - f.value, pb_loss_rounding(&rows->model, rows->kappa, p->R),
                 k / 2);
        if (f.from_kink > pb_rounding(1 + p->R * rows->kappa, (double)rows->length))
            pb_agree(lab, "gradient", pb_apart(rows, p->gradient, gradient, dimension),
                     pb_gradient_rounding(&rows->model, rows->kappa, p->R), k / 2);
    }
    const pb_sample first = {rows->S.z, 1, rows->S.d};
    const double allowed = pb_rounding(rows->kappa, 16 + 2 * (double)rows->model.d);
    pb_agree(lab, "kappa", pb_kappa(rows->wide.task, &first, &p->H.S) - kappa[0], allowed, m);
    pb_agree(lab, "kappa", pb_kappa(rows->wide.task, &p->H.S, &first) - kappa[1], allowed, m);
}

static double risk_of(pb_lab *lab, const pb_model *model, const double *w, const pb_sample *S)
{
    double risk;
    pb_error error;
    if (pb_subject_risk(lab->subject, &risk, model, w, S, &error) != PB_OK)
        pb_give_up(lab, error.message);
    return risk;
}

static void compare_risk(pb_lab *lab, pb_blocks *p)
{
    const double n = (double)p->H.S.n;
    const bool cheap = pb_risk_is_cheap(&p->H.model, &p->H.S);
    pb_spend(lab, pb_defined_pass_cost(p) +
                      (cheap ? n * (300 + 5 * (double)p->rows.model.d) : pb_core_pass_cost(p)));
    const pb_minorant defined = pb_define_objective(p->gradient, &p->defined, p->exact, 0);
    pb_agree(lab, "risk", risk_of(lab, &p->H.model, p->w, &p->H.S) - defined.value,
             pb_blocks_rounding(p), p->H.S.n);
    /* A task that the core does not know, as a user's is, gets no shortcut. */
    const pb_task unknown = *p->H.model.task;
    pb_model model = p->H.model;
    model.task = &unknown;
    if (!cheap || n > MOST_ROWS)
        return;
    pb_spend(lab, pb_core_pass_cost(p));
    pb_agree(lab, "risk", risk_of(lab, &model, p->w, &p->H.S) - defined.value,
             pb_blocks_rounding(p), p->H.S.n);
}

static double auc_of(pb_lab *lab, const double *w, const pb_sample *S)
{
    double auc;
    pb_error error;
    pb_spend(lab, (double)S->n * (20 * log2((double)S->n) + (double)S->z->count));
    if (pb_subject_auc(lab->subject, &auc, w, S, &error) != PB_OK)
        pb_give_up(lab, error.message);
    return auc;
}

static void compare_auc(pb_lab *lab, const pb_blocks *p)
{
    double pairs;
    const pb_interval defined =
        pb_define_auc(&pairs, pb_defined_weights(lab, p), &p->defined.S, p->defined.mass);
    if (pairs > 0)
        pb_agree(lab, "auc", auc_of(lab, p->w, &p->H.S) - defined.value,
                 defined.rounding + pb_rounding(1, (double)p->defined.S.n), p->H.S.n);
}

/* Row i has the label i and the feature i - r, modulo n. So no two rows are alike, and yet the
 * pairs with y > y' can be counted by x - x'. */
static void compare_distinct_rows(pb_lab *lab, const pb_blocks *p)
{
    const size_t n = p->H.S.n, r = n / 3;
    const pb_model model = {pb_task_named("ranking"), p->H.model.g, .d = 1};
    const bool summed = n <= MOST_ROWS;
    pb_spend(lab, (double)n * (summed ? 4000 : 20));
    pb_point *z = pb_allocate(lab, n, sizeof *z);
    double *x = pb_vector(lab, n), w = pb_get(lab, "R") / (double)n;
    for (size_t i = 0; i < n; i++) {
        x[i] = (double)((i + n - r) % n);
        z[i] = (pb_point){x + i, NULL, 1, (double)i};
    }
    const double pairs = (double)n * (double)(n - 1) / 2, first = (double)r, rest = (double)(n - r);
    pb_agree(lab, "auc",
             auc_of(lab, &(double){1}, &(pb_sample){z, n, 1}) - (1 - first * rest / pairs),
             pb_rounding(1, 4), n);
    long double sum = 0, slope, exact = w;
    for (size_t lag = 1; summed && lag < n; lag++) {
        const double dx = (double)lag;
        const pb_point high = {&dx, NULL, 1, 1}, low = {&dx, NULL, 1, -1},
                       origin = {&(double){0}, NULL, 1, 0};
        sum += (fmax(first - dx, 0) + fmax(rest - dx, 0)) *
                   pb_define(&slope, &model, &exact, &high, &origin).value +
               fmin(fmin(dx, first), (double)n - dx) *
                   pb_define(&slope, &model, &exact, &low, &origin).value;
    }
    if (summed)
        pb_agree(lab, "risk", risk_of(lab, &model, &w, &(pb_sample){z, n, 1}) - sum / pairs,
                 (16 + (double)n) * pb_loss_rounding(&model, (double)n, w), n);
}

static const pb_measure scored;

static void measure_scores(pb_lab *lab)
{
    pb_start_comparing(lab, &scored);
    pb_blocks p = pb_blocks_of(lab, false);
    compare_pairs(lab, &p);
    compare_risk(lab, &p);
    if (p.H.model.task->phi == &pb_difference_map)
        compare_auc(lab, &p);
    compare_distinct_rows(lab, &p);
}

static const pb_measure scored = {
    .name = "risks at scale",
    .fields = {PB_BLOCKS_FIELDS(100)},
    .quantities = {{"loss", "the error of the loss on a pair"},
                   {"gradient", "the error of its gradient"},
                   {"kappa", "the error of kappa, over the pairs that hold the first row"},
                   {"risk", "the error of F_S(w)"},
                   {"auc", "the error of the AUC"},
                   {"at", "the row, or the number of rows, of the first error"}},
    .run = measure_scores,
};

/* clang-format off */
static const pb_instance
    small = {"300 rows of 100 features", NULL, "ranking", "logistic",
             .with = {{"n", 300}, {"distinct", 30}, {"d", 100}, {"R", 20}, {"ridge", 0.1}}},
    tall = {"4200 rows", NULL, "auc", "hinge",
            .with = {{"n", 4200}, {"distinct", 129}, {"d", 3}, {"R", 10}}},
    varied = {"300 distinct rows, with large margins", NULL, "auc-signed", "logistic",
              .with = {{"n", 1025}, {"distinct", 300}, {"d", 2}, {"R", 100}, {"magnitude", 6}}},
    taller = {"140000 rows", NULL, "auc", "sigmoid",
              .with = {{"n", 140001}, {"distinct", 129}, {"d", 2}, {"R", 30}}},
    labels = {"8192 sparse rows with 100 labels", NULL, "ranking", "huber",
              .with = {{"n", 8192}, {"distinct", 129}, {"d", 5}, {"zeros", 0.5}, {"R", 10}}},
    dense = {"70000 dense features", NULL, "auc-signed", "squared",
             .with = {{"n", 17}, {"distinct", 3}, {"d", 70001}, {"R", 100}, {"ridge", 0.001}}},
    wide = {"70000 nonzeros among 160000 features", NULL, "ranking", "huber",
            .with = {{"n", 3}, {"distinct", 3}, {"d", 80000}, {"gap", 1}, {"zeros", 0.1},
                     {"R", 100}}},
    sparse = {"300 rows of 2100 nonzeros", NULL, "auc", "logistic",
              .with = {{"n", 300}, {"distinct", 9}, {"d", 4200}, {"gap", 1}, {"zeros", 0.5},
                       {"R", 100}}},
    metric = {"a metric on 1100 rows", NULL, "metric", "squared-hinge",
              .with = {{"n", 1100}, {"distinct", 33}, {"d", 5}, {"zeros", 0.3}, {"R", 10}}},
    matrix = {"a metric on 260 features", NULL, "metric", "logistic",
              .with = {{"n", 17}, {"distinct", 3}, {"d", 260}, {"zeros", 0.005}, {"R", 100}}},
    kernels = {"kernels on 300 rows", NULL, "mkl", "exponential",
               .with = {{"n", 300}, {"distinct", 33}, {"d", 17}, {"R", 3}}},
    wide_kernels = {"kernels of 70000 features", NULL, "mkl", "sigmoid",
                    .with = {{"n", 3}, {"distinct", 3}, {"d", 70001}, {"zeros", 0.01}, {"R", 3}}};
/* clang-format on */

PB_CLAIM(solver_risk) = {
    .id = "solver.risk",
    .title = "Losses, risks and the AUC are their definitions",
    .source = "The definitions of lei.K, at the sizes that users run",
    .statement = "The loss of a pair, its gradient, kappa, the empirical risk and the AUC are "
                 "those that the definitions give pair by pair.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &scored,
    .hypotheses = {PB_ORDINARY_BLOCKS},
    .lines = {PB_AGREES("loss"), PB_AGREES("gradient"), PB_AGREES("kappa"), PB_AGREES("risk"),
              PB_AGREES("auc")},
    .instances = {&small, &tall, &varied, &taller, &labels, &dense, &wide, &sparse, &metric,
                  &matrix, &kernels, &wide_kernels},
    .controls = {{"gradients of 64 features", &small, "gradient", .subject = &pb_64_features},
                 {"the risk of the first 256 rows", &small, "risk", .subject = &pb_256_rows},
                 {"the AUC of the first 256 rows", &small, "auc", .subject = &pb_256_rows}},
};
