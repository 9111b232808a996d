/* Risks and the AUC of rows whose last column has a large offset, as a Unix time does. */
#include <math.h>

#include "core/model/risk.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/quantities/inputs.h"
#include "theorems/reference/solver_definition.h"
#include "theorems/solver/rows.h"

#define KAPPA 5.0 /* without the offset a row is no longer than 1, and its rounding is slight */

/* Every `without`-th row lacks the last feature. */
static pb_sample shifted_rows(pb_lab *lab, const pb_model *model, size_t without)
{
    const size_t n = pb_count(lab, "n"), d = model->d;
    const double variant = pb_get(lab, "variant");
    pb_point *z = pb_allocate(lab, n, sizeof *z);
    double *x = pb_vector(lab, n * d);
    for (size_t i = 0; i < n; i++, x += d) {
        const double u = pb_noise(variant, i, d);
        for (size_t k = 0; k < d; k++)
            x[k] = k + 1 < d && (i + k) % 4 == 0 ? 0 : pb_noise(variant, i, k) / sqrt((double)d);
        x[d - 1] = without && i % without == without - 1 ? 0 : x[d - 1] + pb_get(lab, "offset");
        z[i] = (pb_point){x, NULL, d,
                          !model->task->binary       ? floor(9 * u)
                          : (i < 2 ? i == 0 : u > 0) ? 1
                                                     : -1};
    }
    return (pb_sample){z, n, d};
}

static void compare_risk(pb_lab *lab, const pb_model *model, const double *w, const pb_sample *S,
                         double defined)
{
    const double n = (double)S->n;
    double risk;
    pb_error error;
    if (pb_subject_risk(lab->subject, &risk, model, w, S, &error) != PB_OK)
        pb_give_up(lab, error.message);
    pb_agree(lab, "risk", risk - defined,
             (16 + n) * pb_loss_rounding(model, KAPPA, pb_get(lab, "R")), S->n);
}

static void compare_auc(pb_lab *lab, const double *w, const pb_sample *S, const pb_sample *dense)
{
    double auc, pairs;
    pb_error error;
    const pb_interval defined = pb_define_auc(&pairs, w, dense, NULL);
    if (pb_subject_auc(lab->subject, &auc, w, S, &error) != PB_OK)
        pb_give_up(lab, error.message);
    if (pairs > 0)
        pb_agree(lab, "auc", auc - defined.value, defined.rounding + pb_rounding(1, 4), S->n);
}

static const pb_measure shifted;

/* The allowance is that of the rows without their offset. If some lack the column, the loss is the
 * sigmoid, which is flat on the pairs that it then parts: its weight is R/3. */
static void measure(pb_lab *lab)
{
    pb_start_comparing(lab, &shifted);
    const size_t without = pb_count(lab, "without");
    pb_model model = pb_case_model(lab->c, lab->fields);
    model.d = pb_count(lab, "d");
    model.g = without ? pb_surrogate_named("sigmoid") : model.g;
    if (!pb_is_defined(&model))
        pb_inapplicable(lab, "the task or the surrogate has no reference definition");
    const size_t length = pb_dimension(&model);
    pb_spend(lab, pow(pb_get(lab, "n"), 2) * (400 + 16 * (double)(length + model.d)));
    const pb_sample dense = shifted_rows(lab, &model, without), S = pb_sparse_copy(lab, &dense);
    double *w = pb_vector(lab, length);
    long double *exact = pb_allocate(lab, 3 * length, sizeof *exact);
    for (size_t k = 0; k < length / 2; k++) /* zeros follow, so the last term stands alone */
        exact[k] = w[k] = pb_get(lab, "R") / 2 * pb_noise(0, 0, k) / sqrt((double)length);
    exact[length - 1] = w[length - 1] = pb_get(lab, "R") / 3;
    const double defined =
        pb_define_objective(exact + length, &(pb_objective){model, dense}, exact, 0).value;
    compare_risk(lab, &model, w, &S, defined);
    if (model.task->phi == &pb_difference_map)
        compare_auc(lab, w, &S, &dense);
    const pb_task unknown = *model.task; /* which the core sums pair by pair */
    compare_risk(lab, &(pb_model){&unknown, model.g, .d = model.d}, w, &S, defined);
}

static const pb_measure shifted = {
    .name = "risks with an offset",
    .fields = {PB_TASK_FIELD,
               PB_LOSS_FIELD,
               PB_SIZED_FIELD(PB_COUNT, "n", "the number of rows", 2, 6, 60),
               PB_SIZED_FIELD(PB_COUNT, "d", "the number of features", 1, 3, 8),
               {"offset", "what is added to the last feature", PB_REAL, PB_ANY, .from = 1e6,
                .to = 1e13},
               PB_OPTIONAL_FIELD("without",
                                 "one row in so many lacks it, and the loss is the sigmoid", 2, 5),
               {"R", "a bound on |w|", PB_REAL, PB_POSITIVE, .from = 0.1, .to = 30},
               PB_VARIANT_FIELD},
    .quantities = {{"risk", "the error of F_S(w)"},
                   {"auc", "the error of the AUC"},
                   {"at", "the number of rows, if there is an error"}},
    .run = measure,
};

/* clang-format off */
static const pb_instance
    seconds = {"300 Unix times", NULL, "auc", "logistic",
               .with = {{"n", 300}, {"d", 2}, {"offset", 1.7e9}, {"R", 30}}},
    graded = {"100 graded rows, in milliseconds", NULL, "ranking", "hinge",
              .with = {{"n", 100}, {"d", 3}, {"offset", -1.7e12}, {"R", 3}}},
    lacking = {"300 rows, of which the last lacks the time", NULL, "metric", "sigmoid",
               .with = {{"n", 300}, {"d", 2}, {"offset", 1e9}, {"without", 300}, {"R", 3}}},
    wide = {"a time after 400 features, in two rows of three", NULL, "auc-signed", "sigmoid",
            .with = {{"n", 20}, {"d", 401}, {"offset", 1.7e12}, {"without", 3}, {"R", 3}}},
    matrix = {"a metric with a time after 350 features", NULL, "metric", "sigmoid",
              .with = {{"n", 3}, {"d", 351}, {"offset", 1.7e9}, {"without", 3}, {"R", 3}}};
/* clang-format on */

PB_CLAIM(solver_offsets) = {
    .id = "solver.offsets",
    .title = "An offset in a column costs no accuracy",
    .source = "The definitions of lei.K, on rows that hold a date or a Unix time",
    .statement =
        "With a large constant added to a column, the empirical risk and the AUC are those "
        "that the definitions give pair by pair, within the rounding of the rows without "
        "it.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &shifted,
    .hypotheses = {{"an offset that dwarfs the rows, and keeps some of their digits",
                    "abs(offset) >= 1e6 && abs(offset) <= 1e13"},
                   {"a loss within double precision", "R >= 0.01 && R <= 100"},
                   {"a share that is a count", "without <= 1e8"}},
    .lines = {PB_AGREES("risk"), PB_AGREES("auc")},
    .instances = {&seconds, &graded, &lacking, &wide, &matrix},
    .controls = {{"the risk of the first 256 rows", &seconds, "risk", .subject = &pb_256_rows},
                 {"the AUC of the first 256 rows", &seconds, "auc", .subject = &pb_256_rows}},
};
