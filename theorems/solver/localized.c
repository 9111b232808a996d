#include <math.h>

#include "theorems/instances/faulty_at_scale.h"
#include "theorems/quantities/localizer.h"
#include "theorems/reference/localization_definition.h"
#include "theorems/solver/rows.h"

/* The pairs that the stages would draw. */
static const pb_pair *list_pairs(pb_lab *lab, const pb_sample *S)
{
    pb_pair *pairs = pb_allocate(lab, S->n, sizeof *pairs), *next = pairs;
    pb_source source = pb_variant_source(lab);
    pb_sample stage = {S->z, 0, S->d};
    for (size_t i = 1; i <= pb_define_stages(S->n); i++, stage.z += stage.n) {
        stage.n = pb_define_stage_size(S->n, i);
        for (size_t t = 1; t < stage.n; t++)
            *next++ = pb_subject_draw(lab->subject, &source, &stage);
    }
    return pairs;
}

static const pb_measure replayed;

/* The second run takes its pairs from a list, and its gradients through a counter. */
static void measure(pb_lab *lab)
{
    pb_start_comparing(lab, &replayed);
    const pb_model model = pb_defined_model_of(lab);
    pb_rows rows = pb_rows_of(lab, &model);
    const size_t n = pb_count(lab, "n"), dimension = pb_dimension(&rows.wide);
    pb_spend(lab, (double)n * (2 * pb_definition_cost(&rows) + 4 * pb_core_step_cost(&rows, NULL)));
    pb_make_rows(lab, &rows, n, 5, false);
    pb_localizer *A = pb_localizer_for(lab, &rows.wide, &rows.S);
    A->run.gamma = pb_get(lab, "reach") / (double)n / pow(rows.kappa, 2);
    const pb_localization dense = {rows.model, rows.dense, A->run.gamma, list_pairs(lab, &rows.S)};
    long double *v = pb_allocate(lab, 4 * rows.length, sizeof *v);
    const pb_defined_run defined = pb_define_localization(v, &dense, rows.kappa, NULL);
    if (!(defined.error * rows.kappa < 1e-6))
        pb_inapplicable(lab, "rounding could change the result");
    for (size_t run = 0; run < 2; run++) {
        pb_source source = pb_variant_source(lab);
        A->gradients = 0;
        pb_localization_run(A->v, &A->run, &source, A->work);
        pb_agree(lab, "result", pb_apart(&rows, v, A->v, dimension), defined.error, n);
        A->run.pairs = dense.pairs;
        A->run.gradient = pb_count_gradients;
    }
    pb_agree(lab, "gradients", (double)A->gradients - (double)defined.steps, 0, n);
}

static const pb_measure replayed = {
    .name = "replay of localization",
    .fields = {PB_PROBLEM_FIELDS(3, 400),
               {"reach", "gamma n, in units of 1/kappa^2", PB_REAL, PB_POSITIVE, .from = 0.05,
                .to = 4}},
    .quantities = {{"result", "how far v_k is from the definition's"},
                   {"gradients", "by how many the gradients taken differ from the definition's"},
                   {"at", "the number of rows, if there is an error"}},
    .run = measure,
};

/* clang-format off */
static const pb_instance
    small = {"300 rows of 100 features", NULL, "auc", "logistic",
             .with = {{"n", 300}, {"d", 100}, {"reach", 2}}},
    tall = {"140000 rows, nine stages", NULL, "auc-signed", "huber",
            .with = {{"n", 140001}, {"d", 2}, {"reach", 1}}},
    square = {"4096 tiny sparse rows, with a ridge", NULL, "ranking", "logistic",
              .with = {{"n", 4096}, {"d", 17}, {"gap", 15}, {"zeros", 0.7}, {"magnitude", -6},
                       {"reach", 2}, {"ridge", 0.3}}},
    dense = {"70000 dense features", NULL, "ranking", "squared",
             .with = {{"n", 9}, {"d", 70001}, {"reach", 0.5}}},
    wide = {"500 nonzeros among 70000 features", NULL, "auc-signed", "hinge",
            .with = {{"n", 65}, {"d", 1025}, {"gap", 68}, {"zeros", 0.5}, {"magnitude", 6},
                     {"reach", 4}}},
    metric = {"a metric on 33 features", NULL, "metric", "squared-hinge",
              .with = {{"n", 257}, {"d", 33}, {"reach", 1}}};
/* clang-format on */

PB_CLAIM(solver_localized) = {
    .id = "solver.localized",
    .title = "Localization is its definition",
    .source = "Lei, Liu and Ying (2021), Algorithm 2, at the sizes that users run",
    .statement = "On the sampler's pairs, the solver ends where the definition of lei.alg2 does, "
                 "and takes as many gradients.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &replayed,
    .hypotheses = {PB_ORDINARY_ROWS,
                   {"steps that keep rounding small", "reach >= 1e-8 && reach*(1 + ridge) <= 32"}},
    .lines = {PB_AGREES("result"), PB_AGREES("gradients")},
    .instances = {&small, &tall, &square, &dense, &wide, &metric},
    .controls = {{"gradients of 64 features", &small, "result", .subject = &pb_64_features}},
};
