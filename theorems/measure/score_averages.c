#include "theorems/measure/score_averages.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/constants.h"
#include "theorems/quantities/rademacher.h"

typedef struct {
    const pb_point *head;
    pb_sample tails;
} fan;

/* The largest |x|_p, and the largest |head - tail|_p. */
typedef struct {
    double X, Dx;
} extent;

static extent extent_of(pb_lab *lab, const fan *f, double p)
{
    pb_spend(lab, 40 * pb_row_width(&f->tails) * (double)f->tails.n);
    double *entry = pb_vector(lab, f->tails.d);
    extent e = {pb_p_norm(f->head->value, f->head->count, p), 0};
    for (const pb_point *tail = f->tails.z; tail < f->tails.z + f->tails.n; tail++) {
        size_t entries = 0;
        for (pb_difference dx = {.z = f->head, .z2 = tail}; pb_difference_next(&dx);)
            entry[entries++] = dx.value;
        e.X = fmax(e.X, pb_p_norm(tail->value, tail->count, p));
        e.Dx = fmax(e.Dx, pb_p_norm(entry, entries, p));
    }
    return e;
}

static fan fan_of(pb_lab *lab)
{
    const fan f = {pb_points(lab, "head").z, pb_points(lab, "tails")};
    const double X = extent_of(lab, &f, INFINITY).X;
    if (X > 1e25 || (X > 0 && X < 1e-25))
        pb_inapplicable(lab, "the scale of the features is beyond double precision: it must lie "
                             "within 1e-25 and 1e25; try --scale unit");
    pb_put_exact(lab, "m", (double)f.tails.n);
    return f;
}

static void put_norm(pb_lab *lab, const char *name, double norm, size_t d)
{
    pb_put_interval(lab, name, pb_about(norm, pb_rounding(norm, (double)d + 8)));
}

static const pb_shape *shape_of(pb_lab *lab)
{
    const pb_field *field = pb_field_named(lab->fields, "set");
    return pb_shape_named(pb_field_word(field, pb_choice(lab, "set")));
}

static void put_average(pb_lab *lab, const fan *f, const pb_feature_map *phi, pb_size size)
{
    pb_admit(lab);
    const size_t d = f->tails.d;
    const pb_score_class scores = {pb_set_in(lab, shape_of(lab), phi->dimension(d), size), phi, d};
    pb_put_conditional_rademacher(lab, "Rc", &scores, f->head, &f->tails);
}

/* clang-format off */
#define FAN_FIELDS(...) \
    {.name = "set", .meaning = "the hypothesis set", .type = PB_WORD, \
     .words = (const char *const[]){__VA_ARGS__, NULL}}, \
    {.name = "head", .meaning = "the first point x of every pair", .type = PB_POINT}, \
    PB_SIZED_FIELD(PB_POINTS, "tails", "the second points x_1..x_m", 1, 4, 8)
#define RADIUS_FIELD \
    {.name = "W", .meaning = "the radius of the set", .type = PB_REAL, .domain = PB_POSITIVE, \
     .from = 0.1, .to = 10}
#define EXPONENT_FIELD \
    {.name = "q", .meaning = "the exponent of the ball", .type = PB_REAL, .domain = PB_POSITIVE, \
     .from = 1.02, .to = 5}
#define AVERAGE \
    {"Rc", "the mean over signs of sup_h (1/m) sum_i eps_i h(x, x_i)"}, \
    {"m", "the number of tails"}
/* clang-format on */

/* ---- AUC: h(x, x') = w.(x - x') ---- */

static void auc_lq(pb_lab *lab)
{
    const fan f = fan_of(lab);
    const double q = pb_get(lab, "q"), p = pb_conjugate(fmax(q, 1));
    pb_put_exact(lab, "d", (double)f.tails.d);
    pb_put(lab, "p", p);
    put_norm(lab, "X_p", extent_of(lab, &f, p).X, f.tails.d);
    put_average(lab, &f, &pb_difference_map, (pb_size){pb_get(lab, "W"), q});
}

static void auc_l1(pb_lab *lab)
{
    const fan f = fan_of(lab);
    pb_put_exact(lab, "d", (double)f.tails.d);
    pb_put(lab, "K", pb_khintchine((double)f.tails.d));
    pb_put_exact(lab, "X_inf", extent_of(lab, &f, INFINITY).X);
    put_average(lab, &f, &pb_difference_map, (pb_size){pb_get(lab, "W")});
}

/* clang-format off */
#define AUC_TASK_FIELD \
    {.name = "task", .meaning = "a task that scores by w.(x - x'); Rc is the same for each", \
     .type = PB_TASK, .words = (const char *const[]){"auc", "ranking", "auc-signed", NULL}}
#define FEATURES \
    {"d", "the number of features"}
#define KHINTCHINE \
    {"K", "K(d) = min over whole k >= 1 of (d (2k - 1)!!)^(1/(2k))"}
/* clang-format on */

const pb_measure pb_measure_auc_lq = {
    .name = "Rademacher average, q-norm ball",
    .fields = {AUC_TASK_FIELD, FAN_FIELDS("lq"), RADIUS_FIELD, EXPONENT_FIELD},
    .quantities = {AVERAGE,
                   FEATURES,
                   {"p", "the conjugate exponent, q/(q - 1)"},
                   {"X_p", "the largest |x|_p"}},
    .run = auc_lq,
};

const pb_measure pb_measure_auc_l1 = {
    .name = "Rademacher average, 1-norm ball",
    .fields = {AUC_TASK_FIELD, FAN_FIELDS("l1"), RADIUS_FIELD},
    .quantities = {AVERAGE, FEATURES, KHINTCHINE, {"X_inf", "the largest |x|_inf"}},
    .run = auc_l1,
};

static pb_population signed_basis(pb_lab *lab, size_t d)
{
    static const double sign[] = {1, -1};
    pb_point *z = pb_allocate(lab, 2 * d, sizeof *z);
    uint32_t *index = pb_allocate(lab, d, sizeof *index);
    for (size_t a = 0; a < 2 * d; a++) {
        index[a / 2] = (uint32_t)(a / 2);
        z[a] = (pb_point){&sign[a % 2], &index[a / 2], 1, 1};
    }
    return (pb_population){{z, 2 * d, d}};
}

static void auc_growth(pb_lab *lab)
{
    const size_t m = pb_count(lab, "m");
    const pb_size size = {1, pb_get(lab, "q")};
    pb_admit(lab);
    for (size_t d = 4; d <= pb_count(lab, "d"); d *= 4) {
        const pb_population P = signed_basis(lab, d);
        const pb_score_class scores = {pb_set_in(lab, pb_shape_named("lq"), d, size),
                                       &pb_difference_map, d};
        pb_put_rademacher(lab, "R", &scores, &P, m);
        pb_rung(lab, "growth", (double)d, "R");
    }
}

const pb_measure pb_measure_auc_growth = {
    .name = "Rademacher average against the dimension",
    .fields = {EXPONENT_FIELD, PB_SIZED_FIELD(PB_COUNT, "m", "the number of tails", 1, 1024, 0),
               PB_SIZED_FIELD(PB_COUNT, "d", "the top of the ladder 4, 16, 64, ... of dimensions",
                              16, 256, 0)},
    .quantities = {{"R", "R_m of w.(x - x') over |w|_q <= 1, for x uniform on the +-e_j"},
                   {"growth", "the slope of ln R_m against ln d, for x uniform on the +-e_j"}},
    .run = auc_growth,
};

/* ---- metric learning: h(x, x') = (x - x')^T M (x - x') ---- */

static void metric(pb_lab *lab)
{
    const fan f = fan_of(lab);
    const double d = (double)f.tails.d;
    const extent ball = extent_of(lab, &f, 2), cube = extent_of(lab, &f, INFINITY);
    pb_put_exact(lab, "d", d);
    pb_put(lab, "K", pb_khintchine(d));
    pb_put(lab, "K_entries", pb_khintchine(d * (d + 1) / 2));
    put_norm(lab, "X_2", ball.X, f.tails.d);
    put_norm(lab, "Dx_2", ball.Dx, f.tails.d);
    pb_put_exact(lab, "X_inf", cube.X);
    pb_put(lab, "Dx_inf", cube.Dx);
    put_average(lab, &f, &pb_outer_map, (pb_size){pb_get(lab, "W")});
}

/* clang-format off */
#define METRIC(title, ...) { \
    .name = "Rademacher average, " title, \
    .fields = {FAN_FIELDS(__VA_ARGS__), RADIUS_FIELD}, \
    .quantities = {AVERAGE, FEATURES, KHINTCHINE, \
                   {"K_entries", "min over whole k >= 1 of (d (d + 1)/2 (2k - 1)!!)^(1/(2k))"}, \
                   {"X_2", "the largest |x|_2"}, \
                   {"X_inf", "the largest |x|_inf"}, \
                   {"Dx_2", "the largest |x - x_i|_2"}, \
                   {"Dx_inf", "the largest |x - x_i|_inf"}}, \
    .run = metric}
/* clang-format on */

const pb_measure pb_measure_metric_frobenius =
    METRIC("Frobenius ball", "frobenius", "frobenius-psd");
const pb_measure pb_measure_metric_trace = METRIC("trace ball", "trace", "trace-psd");
const pb_measure pb_measure_metric_21 = METRIC("(2,1) ball", "mixed-21");
const pb_measure pb_measure_metric_11 = METRIC("(1,1) ball", "mixed-11");

/* ---- multiple kernel learning: h(x, x') = sum_j mu_j k_j(x, x') ---- */

static size_t one_a_feature(size_t d)
{
    return d;
}

static void add_products(double *w, size_t d, double a, const pb_point *z, const pb_point *z2)
{
    for (size_t j = 0; j < d; j++)
        w[j] += a * z->value[j] * z2->value[j];
}

/* k_j(x, x') = x_j x'_j, on dense points. With a head of ones it gives any table of kernel values.
 */
static const pb_feature_map products = {.dimension = one_a_feature, .add = add_products};

static void mkl(pb_lab *lab)
{
    const fan f = fan_of(lab);
    const pb_feature_map *kernels = pb_choice(lab, "kernels") == 0 ? &pb_kernel_map : &products;
    const size_t P = kernels->dimension(f.tails.d);
    double *k = pb_vector(lab, P), largest = 0;
    for (size_t i = 0; i < f.tails.n; i++) {
        pb_zero(k, P);
        kernels->add(k, f.tails.d, 1, f.head, &f.tails.z[i]);
        largest = fmax(largest, pb_p_norm(k, P, INFINITY));
    }
    pb_put_exact(lab, "P", (double)P);
    pb_put(lab, "kappa", sqrt(largest));
    put_average(lab, &f, kernels, (pb_size){1});
}

static const char *const kernel_names[] = {"gaussian", "products", NULL};

/* clang-format off */
#define MKL(title, set) { \
    .name = "Rademacher average, " title, \
    .fields = {FAN_FIELDS(set), \
               {.name = "kernels", .type = PB_WORD, .words = kernel_names, \
                .meaning = "the three of the mkl task, or x_j x'_j for every feature j"}}, \
    .quantities = {AVERAGE, \
                   {"P", "the number of kernels"}, \
                   {"kappa", "the square root of the largest |k_j(x, x_i)|"}}, \
    .run = mkl}
/* clang-format on */

const pb_measure pb_measure_mkl_l2 = MKL("kernel weights in a ball", "l2-nonneg");
const pb_measure pb_measure_mkl_l1 = MKL("kernel weights in the simplex", "simplex");
