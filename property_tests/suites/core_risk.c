/* The risk and the AUC of many rows, against sums over their pairs. */
#include <stdlib.h>

#include "core/model/risk.h"
#include "core/numeric/source.h"
#include "property_tests/suites/support.h"

SUITE(core_risk);

enum {
    ROWS = 300,
    FEATURES = 3
};

typedef struct {
    const char *name;
    double spread, lead; /* of the scores, and between labels that differ by 1 */
    double grid;         /* if not 0, the entries are multiples of it, so that many tie */
    double offset;       /* of the first column */
    size_t absent;       /* every so many rows lack that offset */
    size_t labels;
} sample_kind;

static const sample_kind kinds[] = {
    {"ordinary", 1, 0.3, .labels = 2},
    {"graded", 1, 0.3, .labels = 5},
    {"all labels distinct", 2, 0.01, .labels = ROWS},
    {"one point", 0, 0, .labels = 2},
    {"narrow", 1e-9, 0, .labels = 2},
    {"ties on the kinks", 1, 0.5, 0.5, .labels = 3},
    {"wide", 40, 5, .labels = 2},
    {"far apart", 3, 150, .labels = 2},
    {"far apart, the wrong way", 3, -150, .labels = 2},
    {"huge margins", 1e7, 1e6, .labels = 2},
    {"a date", 1, 0.3, .offset = 1e9, .labels = 2},
    {"milliseconds", 1, 0.3, .offset = -1.7e12, .labels = 3},
    {"a time that some rows lack", 1, 0.3, .offset = 1.7e9, .absent = 7, .labels = 2},
    {"a time that the first row lacks", 1, 0.3, .offset = 1.7e12, .absent = ROWS, .labels = 2},
};

static pb_sample draw_sample(const sample_kind *kind, bool binary, size_t n)
{
    static double x[ROWS][FEATURES];
    static pb_point z[ROWS];
    pb_source source = pb_source_sampling(1, 0);
    for (size_t i = 0; i < n; i++) {
        const double label = (double)((i * 7 + i / 3) % kind->labels);
        for (size_t k = 0; k < FEATURES; k++) {
            x[i][k] = kind->spread * pb_normal(&source) + (k == 1 ? kind->lead * label : 0);
            x[i][k] = kind->grid > 0 ? kind->grid * round(x[i][k] / kind->grid) : x[i][k];
        }
        x[i][0] += kind->absent && i % kind->absent == 0 ? 0 : kind->offset;
        z[i] = (pb_point){x[i], NULL, FEATURES, !binary ? label : label > 0 ? 1 : -1};
    }
    return (pb_sample){z, n, FEATURES};
}

static void expect_risk(const pb_model *model, const double *w, const pb_sample *S,
                        const char *name)
{
    long double sum = 0;
    for (size_t i = 0; i < S->n; i++)
        for (size_t j = 0; j < S->n; j++)
            sum += i == j ? 0 : pb_loss(model, w, &S->z[i], &S->z[j]);
    const double wanted = (double)(sum / (long double)(S->n * (S->n - 1)));
    double risk = NAN;
    pb_error error;
    cr_assert_eq(pb_empirical_risk(&risk, model, w, S, &error), PB_OK);
    cr_expect(risk == wanted || fabs(risk - wanted) <= 1e-13 * wanted,
              "%s, %s, %s, %zu rows: %.17g for %.17g", name, model->task->name, model->g->name,
              S->n, risk, wanted);
}

Test(core_risk, the_risk_is_the_mean_over_the_pairs)
{
    static const double w[] = {0.3, 1, -0.5, 0.1, 0.2, 0, 0.7, -0.1, 0.4};
    for (const sample_kind *kind = kinds; kind < kinds + PB_LENGTH(kinds); kind++)
        for (size_t task = 0; pb_task_at(task); task++)
            for (size_t g = 0; pb_surrogate_at(g); g++) {
                const pb_model model = {pb_task_at(task), pb_surrogate_at(g), 0, FEATURES};
                const pb_sample S = draw_sample(kind, model.task->binary, ROWS);
                const bool linear = model.task->phi == &pb_difference_map;
                cr_expect_eq(pb_risk_is_cheap(&model, &S), linear);
                if (linear)
                    expect_risk(&model, w, &S, kind->name);
                if (model.g == pb_surrogate_named("logistic")) {
                    expect_risk(&model, w, &(pb_sample){S.z, 9, FEATURES}, kind->name);
                    expect_risk(&model, w, &(pb_sample){S.z, 40, FEATURES}, kind->name);
                }
            }
}

static size_t calls;
static const pb_surrogate *counted;

static double count_calls(double u)
{
    calls++;
    return counted->value(u);
}

Test(core_risk, a_convex_surrogate_is_read_far_less_often_than_there_are_pairs)
{
    enum {
        MANY = 20000
    };
    static double x[MANY];
    static pb_point z[MANY];
    pb_source source = pb_source_sampling(1, 0);
    for (size_t i = 0; i < MANY; i++) {
        x[i] = pb_normal(&source) + (double)(i % 2);
        z[i] = (pb_point){&x[i], NULL, 1, i % 2 ? 1 : -1};
    }
    static const double weights[] = {0, 1e-12, 1, 30, -30, 1e6};
    for (size_t g = 0; (counted = pb_surrogate_at(g)); g++)
        for (size_t k = 0; counted->convex && k < PB_LENGTH(weights); k++) {
            const pb_surrogate own = {"own", .value = count_calls, .convex = true};
            double risk = 0;
            pb_error error;
            calls = 0;
            pb_empirical_risk(&risk, &(pb_model){pb_task_named("auc"), &own, 0, 1}, &weights[k],
                              &(pb_sample){z, MANY, 1}, &error);
            cr_expect_lt(calls, (size_t)50 * MANY, "%s at w = %g: %zu", counted->name, weights[k],
                         calls);
        }
}

static double bump(double u)
{
    return 1 + exp(-1e4 * (u - 0.37) * (u - 0.37));
}

Test(core_risk, any_other_surrogate_or_label_is_summed_pair_by_pair)
{
    static const double w[] = {0.3, 1, -0.5};
    const pb_surrogate bumpy = {"bump", .value = bump};
    const pb_sample S = draw_sample(&kinds[1], false, ROWS);
    cr_expect(!pb_risk_is_cheap(&(pb_model){pb_task_named("ranking"), &bumpy}, &S));
    cr_expect(
        !pb_risk_is_cheap(&(pb_model){pb_task_named("auc-signed"), pb_surrogate_named("hinge")},
                          &(pb_sample){(const pb_point[]){{.y = 2}, {.y = 1}}, 2}));
    expect_risk(&(pb_model){pb_task_named("ranking"), &bumpy, 0, FEATURES}, w, &S, "graded");
    expect_risk(&(pb_model){pb_task_named("auc-signed"), pb_surrogate_named("hinge"), 0, FEATURES},
                w, &S, "graded");
}

/* The hinge is 0 on all the pairs of the first row, and so no sum would have shown it. */
Test(core_risk, a_score_that_is_not_finite_is_not_passed_over)
{
    const pb_model model = {pb_task_named("auc"), pb_surrogate_named("hinge"), 0, 1};
    pb_point z[20] = {{(const double[]){1e308}, NULL, 1, 1}};
    for (size_t i = 1; i < PB_LENGTH(z); i++)
        z[i].y = i % 2 ? 1 : -1;
    double risk = 0;
    pb_error error;
    cr_assert_eq(
        pb_empirical_risk(&risk, &model, (const double[]){2}, &(pb_sample){z, 20, 1}, &error),
        PB_OK);
    cr_expect(isnan(risk));
}

/* Only the last weight is not 0. With the time, it makes a row's own term about 1e9. */
Test(core_risk, the_term_that_would_cancel_is_found_among_the_weights)
{
    const pb_sample S = draw_sample(&(sample_kind){.spread = 1, .labels = 2}, true, 9);
    for (size_t i = 0; i < S.n; i++)
        ((double *)S.z[i].value)[FEATURES - 1] += 1e9;
    static const double vector[FEATURES] = {[FEATURES - 1] = 0.3},
                        matrix[FEATURES * FEATURES] = {[FEATURES * FEATURES - 1] = 1e-9};
    const pb_surrogate *g = pb_surrogate_named("logistic");
    expect_risk(&(pb_model){pb_task_named("auc"), g, 0, FEATURES}, vector, &S, "a last time");
    expect_risk(&(pb_model){pb_task_named("metric"), g, 0, FEATURES}, matrix, &S, "a last time");
}

Test(core_risk, the_auc_is_the_share_of_the_pairs_in_order)
{
    static const double w[] = {0x1.8p-12, 0x1p-11, -0x1p-12};
    for (const sample_kind *kind = kinds; kind < kinds + PB_LENGTH(kinds); kind++) {
        const pb_sample S = draw_sample(kind, false, ROWS);
        double wins = 0, pairs = 0, auc = NAN;
        for (const pb_point *z = S.z; z < S.z + S.n; z++)
            for (const pb_point *z2 = S.z; z2 < S.z + S.n; z2++) {
                const double lead = pb_difference_dot(w, z, z2);
                pairs += z->y > z2->y;
                wins += z->y <= z2->y ? 0 : lead == 0 ? 0.5 : lead > 0;
            }
        pb_error error;
        cr_assert_eq(pb_auc(&auc, w, &S, &error), PB_OK);
        cr_expect_eq(auc, wins / pairs, "%s", kind->name);
    }
}

static double second_row_only(const double *w, size_t d, const pb_point *z, const pb_point *z2)
{
    (void)d, (void)z;
    return pb_point_dot(w, z2);
}

Test(core_risk, a_feature_map_of_the_user_s_keeps_its_offsets)
{
    const pb_feature_map phi = {pb_difference_map.dimension, second_row_only};
    const pb_task task = {"own", .phi = &phi, .pairing = pb_task_named("auc")->pairing};
    const pb_sample S =
        draw_sample(&(sample_kind){.spread = 1, .offset = 100, .labels = 2}, true, 40);
    expect_risk(&(pb_model){&task, pb_surrogate_named("squared"), 0, FEATURES},
                (const double[]){1, 2, 3}, &S, "an offset");
}
