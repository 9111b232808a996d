#include <math.h>

#include "core/numeric/vector.h"
#include "core/solver/localized.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/reference/localization_definition.h"
#include "theorems/reference/solver_definition.h"
#include "theorems/solver/rows.h"

#define FAR ((size_t)1 << 40)

static void compare_sums(pb_lab *lab, const double *x, const double *y, size_t d)
{
    long double dot = 0, square = 0, apart = 0, cube = 0;
    pb_sum sum = {0};
    pb_sum_add(&sum, 0x1p60); /* a plain sum would lose every later term */
    for (size_t k = 0; k < d; k++) {
        dot += (long double)x[k] * y[k];
        square += (long double)x[k] * x[k];
        apart += ((long double)x[k] - y[k]) * ((long double)x[k] - y[k]);
        cube += (long double)x[k] * x[k] * fabs(x[k]);
        pb_sum_add(&sum, 1 + 0x1p-20);
    }
    pb_sum_add(&sum, -0x1p60);
    const double n = (double)d, allowed = pb_rounding(2 * sqrt(n), n);
    pb_agree(lab, "sums", pb_subject_dot(lab->subject, x, y, d) - dot, pb_rounding(n, n), d);
    pb_agree(lab, "sums", pb_norm(x, d) - sqrtl(square), allowed, d);
    pb_agree(lab, "sums", pb_distance(x, y, d) - sqrtl(apart), allowed, d);
    pb_agree(lab, "sums", pb_p_norm(x, d, 3) - cbrtl(cube), allowed, d);
    pb_agree(lab, "sums", pb_sum_total(&sum) - n * (1 + 0x1p-20), pb_rounding(n, 0), d);
}

/* That v is a x + b y, and that the entry after it is still 7. */
static void compare_entries(pb_lab *lab, const double *v, double a, const double *x, double b,
                            const double *y, size_t d)
{
    double error = fabs(v[d] - 7);
    for (size_t k = 0; k < d; k++)
        error += fabs(v[k] - (a * x[k] + b * y[k]));
    pb_agree(lab, "entries", error, pb_rounding((double)d, 4), d);
}

static void compare_vectors(pb_lab *lab, double *v, const double *x, const pb_point *sparse)
{
    const double *y = sparse->value;
    const size_t d = sparse->count;
    compare_sums(lab, x, y, d);
    pb_agree(lab, "sums",
             fabs(pb_point_dot(x, sparse) - pb_dot(x, y, d)) +
                 fabs(pb_point_dot(x, &(pb_point){y, NULL, d}) - pb_dot(x, y, d)),
             4 * pb_rounding((double)d, (double)d), d);
    v[d] = 7;
    pb_copy(v, x, d);
    compare_entries(lab, v, 1, x, 0, y, d);
    pb_axpy(v, -0.3, y, d);
    compare_entries(lab, v, 1, x, -0.3, y, d);
    pb_scale(v, 0.7, d);
    compare_entries(lab, v, 0.7, x, -0.21, y, d);
    pb_zero(v, d);
    compare_entries(lab, v, 0, x, 0, y, d);
    pb_point_add(v, 0.3, &(pb_point){x, NULL, d});
    pb_point_add(v, -0.7, sparse);
    compare_entries(lab, v, 0.3, x, -0.7, y, d);
    pb_zero(v, d);
    v[d - 1] = 1e200; /* its square overflows */
    pb_normalize(v, d);
    v[d - 1] -= 1;
    compare_entries(lab, v, 0, x, 0, y, d);
}

static void compare_steps(pb_lab *lab, size_t t)
{
    for (pb_decay decay = 0; decay < PB_STEPS_LISTED; decay++) {
        const pb_schedule schedule = {decay, 0.3};
        pb_agree(lab, "steps", pb_step_size(&schedule, t) / pb_define_step_size(&schedule, t) - 1,
                 pb_rounding(1, 4), t);
    }
    const size_t k = pb_define_stages(t);
    pb_agree(lab, "stages", pb_stages(t) != k, 0, t);
    for (size_t i = 1; i <= k; i++)
        pb_agree(lab, "stages", pb_stage_size(t, i) != pb_define_stage_size(t, i), 0, t);
}

/* On one feature with x - x' = kappa, at the margins u and u/2. Both are exact. */
static void compare_loss(pb_lab *lab, const pb_model *model, double kappa, double u, size_t at)
{
    const pb_point z = {&kappa, NULL, 1, 1}, origin = {&(double){0}, NULL, 1, -1};
    const double w = u / kappa;
    const pb_constants k = pb_constants_on(model, kappa, fabs(w));
    long double slope;
    double gradient, nearer;
    const pb_defined f = pb_define(&slope, model, &(long double){w}, &z, &origin);
    if (!(f.value * kappa * kappa < 1e300))
        return;
    const double value = pb_subject_loss(lab->subject, &gradient, model, &w, &z, &origin);
    pb_subject_loss(lab->subject, &nearer, model, &(double){w / 2}, &z, &origin);
    const double of_value = pb_rounding(value, 16),
                 of_slope = pb_rounding(fabs(gradient) + fabs(nearer), 16);
    pb_agree(lab, "margins", value - f.value, of_value, at);
    pb_agree(lab, "margins", gradient - slope, pb_rounding(gradient, 16), at);
    pb_agree(lab, "constants", fmax(value - k.B, 0), of_value, at);
    pb_agree(lab, "constants", fmax(fabs(gradient) - k.G, 0), of_slope, at);
    pb_agree(lab, "constants", fmax(fabs(gradient - nearer) - k.L * fabs(w) / 2, 0), of_slope, at);
}

static void compare_losses(pb_lab *lab, size_t size)
{
    const double u = (double)size, power = exp2(floor(log2(u)));
    for (size_t g = 0; pb_surrogate_at(g); g++) {
        const pb_model model = {pb_task_named("auc"), pb_surrogate_at(g), .d = 1};
        for (size_t k = 0; k < 4 && pb_is_defined(&model); k++)
            compare_loss(lab, &model, k / 2 ? power : 1 / power, k % 2 ? u : -u, size);
    }
}

static const pb_measure computed;

static void measure(pb_lab *lab)
{
    const size_t d = pb_count(lab, "d"), far = (size_t)fmin(pow((double)d, 3), (double)FAR);
    pb_start_comparing(lab, &computed);
    pb_spend(lab, 500 * (double)d + 3e4 * log2(1 + (double)far));
    const double variant = pb_get(lab, "variant");
    double *x = pb_vector(lab, d), *y = pb_vector(lab, d), *v = pb_vector(lab, d + 1);
    uint32_t *index = pb_allocate(lab, d, sizeof *index);
    for (size_t k = 0; k < d; k++) {
        index[k] = (uint32_t)k;
        x[k] = pb_noise(variant, 0, k);
        y[k] = pb_noise(variant, 1, k);
    }
    for (size_t size = 1; size <= d; size = pb_next_size(size, d))
        compare_vectors(lab, v, x, &(pb_point){y, index, size});
    for (size_t size = 1; size <= far; size = pb_next_size(size, far)) {
        compare_steps(lab, size);
        compare_losses(lab, size);
    }
}

static const pb_measure computed = {
    .name = "numbers at scale",
    .fields = {PB_SIZED_FIELD(PB_COUNT, "d",
                              "the longest vector; steps and margins reach its cube, up to 2^40", 1,
                              6, 300),
               PB_VARIANT_FIELD},
    .quantities = {{"sums", "the error of a dot product, a norm, a distance or a compensated sum"},
                   {"entries", "the error of a vector that is copied, added, scaled or cleared"},
                   {"steps", "the relative error of a step size"},
                   {"stages", "1 if the stages of localization have a wrong number or size"},
                   {"margins", "the error of a surrogate or its slope"},
                   {"constants", "by how much B, G or L fails to be a bound"},
                   {"at", "the length, step or margin of the first error"}},
    .run = measure,
};

static const pb_instance small = {"up to 100", .with = {{"d", 100}}},
                         large = {"up to 70000", .with = {{"d", 70001}}};

PB_CLAIM(solver_numbers) = {
    .id = "solver.numbers",
    .title = "Vectors, schedules and surrogates are their definitions",
    .source = "The core's arithmetic, at the sizes that users run",
    .statement = "On both sides of each power of two, the vector routines, the step sizes, the "
                 "stages of localization and every surrogate are those of the definition.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &computed,
    .lines = {PB_AGREES("sums"), PB_AGREES("entries"), PB_AGREES("steps"), PB_AGREES("stages"),
              PB_AGREES("margins"), PB_AGREES("constants")},
    .instances = {&small, &large},
    .controls = {{"single precision past 64 terms", &small, "sums", .subject = &pb_float_sums}},
};
