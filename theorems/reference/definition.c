#include "theorems/reference/definition.h"

#include <math.h>
#include <string.h>

#include "theorems/losses.h"

static bool is(const char *name, const char *other)
{
    return strcmp(name, other) == 0;
}

typedef struct {
    long double value, slope;
} tangent;

/* NaN for an unknown surrogate. */
static tangent surrogate(const char *name, long double u)
{
    if (is(name, "logistic"))
        return (tangent){u < -50 ? expl(u) - u : log1pl(expl(-u)), -1 / (1 + expl(u))};
    if (is(name, "hinge"))
        return u < 1 ? (tangent){1 - u, -1} : (tangent){0, 0};
    if (is(name, "squared"))
        return (tangent){(u - 1) * (u - 1), 2 * (u - 1)};
    if (is(name, "exponential"))
        return (tangent){expl(-u), -expl(-u)};
    if (is(name, "sigmoid"))
        return (tangent){1 / (1 + expl(u)), -1 / (2 + 2 * coshl(u))};
    if (is(name, "huber"))
        return u < 0   ? (tangent){0.5L - u, -1}
               : u < 1 ? (tangent){(u - 1) * (u - 1) / 2, u - 1}
                       : (tangent){0, 0};
    if (is(name, "squared-hinge"))
        return u < 1 ? (tangent){(u - 1) * (u - 1), 2 * (u - 1)} : (tangent){0, 0};
    return (tangent){NAN, NAN};
}

/* Reads x - x' at the coordinates 0, 1, 2, ... in turn. */
typedef struct {
    const pb_point *z[2];
    size_t entry[2], coordinate;
} difference;

static long double next(difference *dx)
{
    long double x[2] = {0, 0};
    for (size_t k = 0; k < 2; k++)
        if (dx->entry[k] < dx->z[k]->count &&
            pb_coordinate(dx->z[k], dx->entry[k]) == dx->coordinate)
            x[k] = dx->z[k]->value[dx->entry[k]++];
    dx->coordinate++;
    return x[0] - x[1];
}

/* f = weight g(constant + <w, direction>). Writes the direction, and returns its length. */
typedef struct {
    long double weight, constant;
    size_t length;
} affine;

static affine task(long double *direction, const char *name, size_t d, const pb_point *z,
                   const pb_point *z2)
{
    difference dx = {{z, z2}};
    if (is(name, "metric")) {
        const long double same = z->y == z2->y ? 1 : -1;
        for (size_t a = 0; a < d; a++) {
            const long double first = next(&dx);
            difference second = {{z, z2}};
            for (size_t b = 0; b < d; b++)
                direction[a * d + b] = -same * first * next(&second);
        }
        return (affine){1, same, d * d};
    }
    if (is(name, "mkl")) {
        long double distance2 = 0;
        for (size_t a = 0; a < d; a++) {
            const long double entry = next(&dx);
            distance2 += entry * entry;
        }
        for (int j = 0; j < 3; j++)
            direction[j] = (z->y == z2->y ? 1 : -1) * expl(-ldexpl(distance2, 2 * j - 2));
        return (affine){1, 0, 3};
    }
    long double sign = 1, weight = NAN;
    if (is(name, "auc")) {
        weight = z->y == 1 && z2->y == -1;
    } else if (is(name, "ranking")) {
        weight = 1;
        sign = z->y == z2->y ? 0 : copysignl(1, (long double)z->y - z2->y);
    } else if (is(name, "auc-signed")) {
        weight = 1;
        sign = z->y == z2->y ? 0 : 2 * z->y;
    }
    for (size_t a = 0; a < d; a++)
        direction[a] = sign * next(&dx);
    return (affine){weight, 0, d};
}

bool pb_is_defined(const pb_model *model)
{
    const pb_point origin = {0};
    long double direction[3]; /* with no features, only the kernels write to it */
    return !pb_is_added_loss(model->g) && !isnan(surrogate(model->g->name, 0).value) &&
           !isnan(task(direction, model->task->name, 0, &origin, &origin).weight);
}

pb_defined pb_define(long double *gradient, const pb_model *model, const long double *w,
                     const pb_point *z, const pb_point *z2)
{
    const affine form = task(gradient, model->task->name, model->d, z, z2);
    long double u = form.constant, norm2 = 0, length2 = 0;
    for (size_t k = 0; k < form.length; k++) {
        u += w[k] * gradient[k];
        norm2 += w[k] * w[k];
        length2 += gradient[k] * gradient[k];
    }
    const bool active = form.weight != 0;
    const tangent g = active ? surrogate(model->g->name, u) : (tangent){0, 0};
    for (size_t k = 0; k < form.length; k++)
        gradient[k] = g.slope * gradient[k] + model->sigma * w[k];
    return (pb_defined){g.value + model->sigma * norm2 / 2, u,
                        active && is(model->g->name, "hinge") ? (double)fabsl(u - 1) : INFINITY,
                        active ? (double)sqrtl(length2) : 0};
}
