#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/reference/solver_definition.h"
#include "theorems/solver/blocks.h"

#define TOLERANCE 1e-8
#define STALL                                                                                      \
    1e-8 /* rounding ends a run at a gap of about 1e-11, however small H was at the start */

static const pb_measure minimised;

/* The certificate at the result, from the definition. */
static void compare_certificate(pb_lab *lab, pb_blocks *p, const pb_erm_result *result)
{
    const pb_rows *rows = &p->rows;
    const size_t n = p->H.S.n;
    const double convexity = rows->model.sigma + p->H.lambda;
    p->R += pb_gather(p->exact, rows, p->w);
    const pb_minorant defined =
        pb_define_objective(p->gradient, &p->defined, p->exact, result->width);
    long double norm2 = 0;
    for (size_t k = 0; k < rows->length; k++)
        norm2 += p->gradient[k] * p->gradient[k];
    /* Rounding a margin moves the slope of a rounded kink by that over the width. */
    const double margin = pb_rounding(1 + p->R * rows->kappa, 16 + (double)rows->length);
    const double of_value =
        pb_blocks_rounding(p) + pb_rounding(p->H.lambda * p->R * p->R, (double)rows->length);
    const double of_gradient =
        (16 + (double)n) * pb_gradient_rounding(&rows->model, rows->kappa, p->R) +
        margin *
            (p->H.lambda / rows->kappa + (result->width > 0 ? rows->kappa / result->width : 0));
    pb_agree(lab, "value", result->value - defined.value, of_value, n);
    pb_agree(lab, "gradient", result->gradient - sqrtl(norm2), of_gradient, n);
    pb_agree(lab, "certificate", result->slack - defined.slack, of_value + margin, n);
    const double gap = result->slack + pow(result->gradient, 2) / (2 * convexity);
    pb_agree(lab, "certificate",
             result->gap - fmin(rows->model.g->convex ? gap : INFINITY, result->value),
             pb_rounding(result->value, 16), n);
}

/* A count that has stuck or wrapped is too small, so a second run with that limit ends elsewhere.
 */
static pb_erm_result minimise(pb_lab *lab, const pb_blocks *p, size_t most)
{
    const size_t dimension = pb_dimension(&p->H.model);
    double *again = pb_vector(lab, dimension), *work = pb_vector(lab, pb_erm_room(&p->H));
    pb_copy(again, p->w, dimension);
    const pb_erm_result result =
        pb_subject_erm(lab->subject, p->w, &p->H, (pb_erm_limits){TOLERANCE, most}, work);
    if (result.passes >= 64 && result.passes <= 1100 && 2 * result.passes <= most) {
        pb_subject_erm(lab->subject, again, &p->H, (pb_erm_limits){TOLERANCE, result.passes}, work);
        pb_agree(lab, "count", pb_distance(again, p->w, dimension), 0, result.passes);
    }
    pb_agree(lab, "count", result.passes > most, 0, result.passes);
    return result;
}

static void measure_minimiser(pb_lab *lab)
{
    pb_start_comparing(lab, &minimised);
    pb_blocks p = pb_blocks_of(lab, pb_choice(lab, "rows") > 0);
    const size_t dimension = pb_dimension(&p.H.model), most = pb_count(lab, "passes");
    pb_spend(lab, 2 * pb_defined_pass_cost(&p) +
                      (double)most * (pb_core_pass_cost(&p) + 60 * (double)dimension));
    p.H.independent = p.defined.independent = pb_choice(lab, "rows") == 2;
    p.H.lambda = p.defined.lambda = pb_get(lab, "lambda") * pow(p.rows.kappa, 2);
    p.H.centre = pb_some_weights(lab, p.exact, &p.rows, -p.R / 2);
    p.defined.centre = pb_defined_weights(lab, &p);
    pb_gather(p.exact, &p.rows, p.w);
    const double start =
        most > 1 ? pb_define_objective(p.gradient, &p.defined, p.exact, 0).value : 0;
    const pb_erm_result result = minimise(lab, &p, most);
    compare_certificate(lab, &p, &result);
    pb_put_exact(lab, "convex", p.H.model.g->convex);
    pb_put_exact(lab, "smooth", isfinite(p.H.model.g->curvature_bound(0)));
    pb_put_exact(lab, "used", (double)result.passes);
    pb_agree(lab, "short", fmax(result.gap - TOLERANCE * start, 0), STALL, result.passes);
}

static const char *const weights[] = {"sample", "counts", "population", NULL};

static const pb_measure minimised = {
    .name = "minimiser at scale",
    .fields = {PB_BLOCKS_FIELDS(20),
               {"rows", "what the rows stand for", PB_WORD, .words = weights},
               {"lambda", "the pull to a centre, in units of kappa^2", PB_REAL, PB_POSITIVE,
                .from = 1e-3, .to = 1},
               PB_SIZED_FIELD(PB_COUNT, "passes", "the most passes over the pairs", 1, 30, 200)},
    .quantities = {{"value", "the error of H at the result"},
                   {"gradient", "the error of the norm of the minorant's gradient there"},
                   {"certificate",
                    "the error of the minorant's slack, or of the gap that they certify"},
                   {"convex", "1 if the loss is convex"},
                   {"smooth", "1 if it has no kink"},
                   {"used", "the passes that were taken"},
                   {"count",
                    "1 if those are too many, or how far a run that is given just those ends"},
                   {"short", "by how much the gap exceeds 1e-8 of H at the start"},
                   {"at", "the number of rows, or of passes, at the first error"}},
    .run = measure_minimiser,
};

PB_WORDS(counts, "rows", "counts")
PB_WORDS(population, "rows", "population")

/* clang-format off */
static const pb_instance
    solved = {"300 rows of 100 features", NULL, "auc", "logistic",
              .with = {{"n", 300}, {"distinct", 20}, {"d", 100}, {"R", 1}, {"lambda", 0.1},
                       {"passes", 200}}},
    counted = {"one pass over 4200 counted rows", counts, "auc", "hinge",
               .with = {{"n", 4200}, {"distinct", 129}, {"d", 3}, {"R", 10}, {"lambda", 0.01},
                        {"passes", 1}}},
    kinked = {"a metric with the hinge, over a thousand passes", NULL, "metric", "hinge",
              .with = {{"n", 40}, {"distinct", 40}, {"d", 9}, {"R", 1}, {"lambda", 1e-5},
                       {"passes", 20000}}},
    wide_kink = {"the hinge, on 1100 features", NULL, "auc-signed", "hinge",
                 .with = {{"n", 9}, {"distinct", 9}, {"d", 1100}, {"R", 1}, {"lambda", 1e-3},
                          {"passes", 3000}}},
    solved_dense = {"70000 dense features", population, "ranking", "squared",
                    .with = {{"n", 3}, {"distinct", 3}, {"d", 70001}, {"R", 1}, {"lambda", 0.1},
                             {"ridge", 0.1}, {"passes", 200}}},
    solved_wide = {"500 nonzeros among 4200 features", NULL, "auc-signed", "huber",
                   .with = {{"n", 17}, {"distinct", 17}, {"d", 1050}, {"gap", 3}, {"zeros", 0.5},
                            {"magnitude", -6}, {"lambda", 0.01}, {"passes", 400}}},
    tall_metric = {"one pass of a metric over 1100 rows", population, "metric", "squared",
                   .with = {{"n", 1100}, {"distinct", 33}, {"d", 3}, {"R", 10}, {"lambda", 0.1},
                            {"passes", 1}}},
    wide_metric = {"one pass of a metric on 260 features", NULL, "metric", "logistic",
                   .with = {{"n", 4}, {"distinct", 4}, {"d", 260}, {"zeros", 0.005}, {"R", 10},
                            {"lambda", 1e-3}, {"passes", 1}}},
    tall_kernels = {"one pass of kernels over 300 rows", counts, "mkl", "sigmoid",
                    .with = {{"n", 300}, {"distinct", 17}, {"d", 9}, {"R", 3}, {"lambda", 0.1},
                             {"passes", 1}}};
/* clang-format on */

PB_CLAIM(solver_erm) = {
    .id = "solver.erm",
    .title = "The minimiser's certificate is true",
    .source = "The minorant of a regularised risk, at the sizes that users run",
    .statement = "The value, the gradient and the gap that the minimiser reports are those of the "
                 "definition at its result. On a convex loss it stops early only at its tolerance. "
                 "That it gets there in the passes of the last line is observed, not proved.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &minimised,
    .hypotheses = {PB_ORDINARY_BLOCKS,
                   {"a problem that rounding does not stall",
                    "lambda >= 1e-5 && lambda <= 1e4 && R <= 10"}},
    .lines = {PB_AGREES("value"),
              PB_AGREES("gradient"),
              PB_AGREES("certificate"),
              PB_AGREES("count"),
              {"stops", "short", "0", .when = "convex && used < passes"},
              {"arrives", "short", "0",
               .when = "convex && passes >= 1000 - 900*smooth + (60 - 40*smooth)/sqrt(lambda)"}},
    .instances = {&solved, &counted, &kinked, &wide_kink, &solved_dense, &solved_wide, &tall_metric,
                  &wide_metric, &tall_kernels},
    .controls = {{"the minimiser of the first 256 rows", &solved, "value", .subject = &pb_256_rows},
                 {"a run that ends after 2 passes", &solved, "stops", .subject = &pb_2_passes}},
};
