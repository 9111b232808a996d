#include "theorems/solver/rows.h"

#include <math.h>
#include <string.h>

#include "theorems/quantities/rademacher.h"
#include "theorems/reference/definition.h"

/* Steele, Lea and Flood's mixing function. */
static uint64_t mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

double pb_noise(double variant, uint64_t i, uint64_t k)
{
    uint64_t key;
    memcpy(&key, &variant, sizeof key);
    return ((double)(int64_t)(mix(mix(key + i + 1) + k) >> 12) + 0.5) * 0x1p-51 - 1;
}

pb_model pb_defined_model_of(pb_lab *lab)
{
    pb_model model = pb_model_of(lab);
    if (!pb_is_defined(&model))
        pb_inapplicable(lab, "the task or the surrogate has no reference definition");
    model.sigma = pb_get(lab, "ridge");
    return model;
}

pb_rows pb_rows_of(pb_lab *lab, const pb_model *model)
{
    const double d = pb_get(lab, "d"), stride = floor(pb_get(lab, "gap")) + 1;
    if (pow(d * stride, model->task->phi == &pb_outer_map ? 2 : 1) > (double)PB_MAX_WEIGHTS)
        pb_inapplicable(lab, "the model has more weights than the core's limit of 2^26");
    pb_rows rows = {*model, *model, .stride = (size_t)stride};
    rows.model.d = (size_t)d;
    rows.wide.d = rows.model.d * rows.stride;
    rows.length = pb_dimension(&rows.model);
    return rows;
}

/* ---- rows ---- */

typedef struct {
    double variant, zeros, scale;
} recipe;

/* Positives lie a little apart from the others. Returns |x|. */
static double fill_row(double *x, double y, size_t used, size_t i, recipe r)
{
    double norm2 = 0;
    for (size_t k = 0; k < used; k++) {
        const double u = pb_noise(r.variant, i, k), kept = (fabs(u) - r.zeros) / (1 - r.zeros);
        x[k] = kept > 0 ? r.scale * (copysign(kept, u) + (k % 3 == 0 && y > 0 ? 0.3 : 0)) : 0;
        norm2 += x[k] * x[k];
    }
    return sqrt(norm2);
}

/* Appends the nonzeros of x to the arrays, which it advances. */
static pb_point sparse_row(const pb_point *z, size_t stride, double **value, uint32_t **index)
{
    pb_point row = {*value, *index, .y = z->y};
    for (size_t k = 0; k < z->count; k++)
        if (z->value[k] != 0) {
            *(*value)++ = z->value[k];
            *(*index)++ = (uint32_t)((k + 1) * stride - 1);
            row.count++;
        }
    return row;
}

/* From a bound on every |x|. */
static double kappa_of(const pb_task *task, double norm)
{
    if (task->phi == &pb_kernel_map)
        return sqrt(3);
    if (task->phi == &pb_outer_map)
        return 4 * norm * norm;
    return (strcmp(task->name, "auc-signed") == 0 ? 4 : 2) * norm;
}

void pb_make_rows(pb_lab *lab, pb_rows *rows, size_t n, size_t labels, bool growing)
{
    const size_t d = rows->model.d;
    pb_spend(lab, (double)n * (60 + 20 * (double)d) + 5 * (double)rows->length);
    const double variant = pb_get(lab, "variant"), zeros = pb_get(lab, "zeros");
    const double unit = pow(10, pb_get(lab, "magnitude"));
    pb_point *z = pb_allocate(lab, 2 * n, sizeof *z);
    double *x = pb_vector(lab, n * d), *value = pb_vector(lab, n * d), longest = unit / 4;
    uint32_t *index = pb_allocate(lab, n * d, sizeof *index);
    for (size_t i = 0; i < n; i++, x += d) {
        const double along = (double)(i + 1) / (double)n, u = pb_noise(variant, i, d);
        const double y = !rows->model.task->binary    ? floor(u * (double)labels / 2)
                         : (i < 2 ? i == 0 : u > 0.3) ? 1
                                                      : -1;
        const size_t used = growing ? (size_t)ceil(along * (double)d) : d;
        const double scale = unit * (1 + along) / 2 / sqrt(1 + (double)d * (1 - zeros) / 3);
        longest = fmax(longest, fill_row(x, y, used, i, (recipe){variant, zeros, scale}));
        z[i] = (pb_point){x, NULL, d, y};
        z[n + i] = rows->stride == 1 && (zeros == 0 || i % 3 == 0)
                       ? (pb_point){x, NULL, used, y}
                       : sparse_row(&z[i], rows->stride, &value, &index);
    }
    rows->dense = (pb_sample){z, n, d};
    rows->S = (pb_sample){z + n, n, rows->wide.d};
    rows->kappa = kappa_of(rows->model.task, longest);
    rows->wide.sigma = rows->model.sigma *= rows->kappa * rows->kappa;
    rows->place = pb_allocate(lab, rows->length, sizeof *rows->place);
    pb_place_weights(rows, rows->wide.d);
}

/* ---- weights ---- */

void pb_place_weights(pb_rows *rows, size_t width)
{
    const pb_feature_map *phi = rows->model.task->phi;
    const size_t d = rows->model.d, stride = rows->stride;
    for (size_t k = 0; k < rows->length; k++) {
        const size_t column = (k % d + 1) * stride - 1,
                     row = phi == &pb_outer_map ? (k / d + 1) * stride - 1 : 0;
        rows->place[k] = phi == &pb_kernel_map           ? k
                         : row < width && column < width ? row * width + column
                                                         : SIZE_MAX;
    }
}

static double weight(const pb_rows *rows, const double *wide, size_t k)
{
    return rows->place[k] == SIZE_MAX ? 0 : wide[rows->place[k]];
}

double pb_gather(long double *w, const pb_rows *rows, const double *wide)
{
    double norm2 = 0;
    for (size_t k = 0; k < rows->length; k++) {
        const double x = weight(rows, wide, k);
        w[k] = x;
        norm2 += x * x;
    }
    return sqrt(norm2);
}

double pb_apart(const pb_rows *rows, const long double *w, const double *wide, size_t length)
{
    long double sum = 0;
    for (size_t k = 0, next = 0; k < rows->length; k++) {
        const long double error = w[k] - weight(rows, wide, k);
        sum += error * error;
        for (; next < length && next < rows->place[k] && rows->place[k] != SIZE_MAX; next++)
            sum += wide[next] * wide[next];
        next += next == rows->place[k];
    }
    return (double)sqrtl(sum);
}

double *pb_some_weights(pb_lab *lab, long double *w, const pb_rows *rows, double norm)
{
    const double variant = pb_get(lab, "variant"), scale = norm / sqrt((double)rows->length);
    double *wide = pb_vector(lab, pb_dimension(&rows->wide));
    for (size_t k = 0; k < rows->length; k++)
        w[k] = wide[rows->place[k]] = scale * pb_noise(variant, UINT32_MAX, k);
    return wide;
}

/* ---- sets and costs ---- */

const char *pb_quick_set_at(size_t k)
{
    for (size_t at = 0; pb_shape_at(at); at++)
        if (!pb_shape_at(at)->body->reads_q && k-- == 0)
            return pb_shape_at(at)->name;
    return NULL;
}

pb_set pb_set_for(pb_lab *lab, const pb_rows *rows, size_t dimension)
{
    const double W = pb_get(lab, "W");
    const pb_shape *shape =
        pb_shape_named(W > 0 ? pb_quick_set_at(pb_choice(lab, "set")) : "whole");
    if (shape->view != PB_OF_VECTOR && rows->model.task->phi != &pb_outer_map)
        pb_inapplicable(lab, "a set of matrices needs the metric task");
    if ((shape->body == &pb_simplex || shape->view == PB_OF_EIGENVALUES) &&
        rows->length != pb_dimension(&rows->wide))
        pb_inapplicable(lab,
                        "the set would put weight, or its rounding, on the unused coordinates");
    return pb_set_in(lab, shape, dimension, (pb_size){W > 0 ? W / rows->kappa : 1});
}

double pb_definition_cost(const pb_rows *rows)
{
    return (rows->model.task->phi == &pb_kernel_map ? 400 : 200) + 12 * (double)rows->length +
           2 * (double)rows->model.d;
}

double pb_core_step_cost(const pb_rows *rows, const pb_set *H)
{
    return 4 * pb_step_cost(&rows->model) + (double)pb_dimension(&rows->wide) +
           (H ? (H->shape->body == &pb_l2_ball ? 1 : 4) * pb_support_cost(H) : 0);
}
