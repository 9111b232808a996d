#include "property_tests/cases/worst_case.h"

#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"

/* A list of lists of `width` numbers, and room for one more. */
static pb_status read_rows(double **to, const json_t *rows, size_t width, pb_error *error)
{
    size_t k, j;
    const json_t *row, *x;
    json_array_foreach (rows, k, row)
        if (json_array_size(row) != width)
            return pb_fail(error, PB_BAD_INPUT, "a plane needs 1 + d numbers, and a minimiser d");
    if (!(*to = calloc((json_array_size(rows) + 1) * width, sizeof **to)))
        return pb_out_of_memory(error);
    json_array_foreach (rows, k, row)
        json_array_foreach (row, j, x) {
            if (!json_is_number(x))
                return pb_fail(error, PB_BAD_INPUT, "planes and minimisers are lists of numbers");
            (*to)[k * width + j] = json_number_value(x);
        }
    return PB_OK;
}

static pb_status read_loss(pb_planes *loss, const pb_worst_case *worst, const json_t *object,
                           pb_error *error)
{
    const json_t *planes = json_object_get(object, "planes");
    const size_t width = 1 + worst->d;
    *loss = (pb_planes){pb_json_get_at(object, "examples", 0),
                        pb_json_get_at(object, "examples", 1), .planes = json_array_size(planes)};
    if (!pb_json_has_numbers(object, "examples", 2) || loss->planes < 1 ||
        loss->planes > PB_MAX_PLANES)
        return pb_fail(error, PB_BAD_INPUT,
                       "a loss needs two \"examples\", and from 1 to %d \"planes\"", PB_MAX_PLANES);
    const pb_status status = read_rows(&loss->plane, planes, width, error);
    if (status != PB_OK)
        return status;
    for (size_t k = 0; k < loss->planes; k++)
        if (pb_norm(loss->plane + k * width + 1, worst->d) > worst->G)
            return pb_fail(error, PB_BAD_INPUT, "a plane is steeper than G");
    return pb_least_of_planes(worst, loss, loss->plane + loss->planes * width) >= 0
               ? PB_OK
               : pb_fail(
                     error, PB_BAD_INPUT,
                     "a loss may be negative; without a ridge it needs a flat plane at 0 or above");
}

static pb_status read_path(pb_walk *path, const json_t *draws, pb_error *error)
{
    const json_t *draw;
    json_array_foreach (draws, path->depth, draw) {
        const double choice = json_number_value(json_array_get(draw, 0)),
                     arity = json_number_value(json_array_get(draw, 1));
        if (path->depth == PB_WALK_DEPTH ||
            !(choice >= 0 && choice < arity && arity <= PB_MAX_COUNT))
            return pb_fail(error, PB_BAD_INPUT,
                           "a path is a list of at most %d pairs [choice, number of choices]",
                           PB_WALK_DEPTH);
        path->branch[path->depth].choice = (size_t)choice;
        path->branch[path->depth].arity = (size_t)ceil(arity);
    }
    return PB_OK;
}

static double constant(const json_t *object, const char *name, double otherwise)
{
    return json_is_number(json_object_get(object, name)) ? pb_json_get_number(object, name)
                                                         : otherwise;
}

pb_status pb_read_worst_case(pb_worst_case **to, const json_t *object, pb_error *error)
{
    const json_t *losses = json_object_get(object, "losses"),
                 *minimisers = json_object_get(object, "minimisers");
    const double d = pb_json_get_number(object, "d");
    pb_worst_case *worst = *to = calloc(1, sizeof *worst);
    if (!worst || !(worst->loss = calloc(json_array_size(losses) + 1, sizeof *worst->loss)))
        return pb_out_of_memory(error);
    worst->G = constant(object, "G", INFINITY);
    worst->L = constant(object, "L", INFINITY);
    worst->sigma = constant(object, "sigma", 0);
    if (!(d >= 1 && d <= PB_MAX_PLANES && worst->G >= 0 && worst->sigma >= 0 &&
          worst->L > worst->sigma))
        return pb_fail(error, PB_BAD_INPUT, "it needs 1 <= d <= %d, G >= 0 and L > sigma >= 0",
                       PB_MAX_PLANES);
    worst->d = (size_t)d;
    worst->minimisers = json_array_size(minimisers);
    pb_status status = read_rows(&worst->minimiser, minimisers, worst->d, error);
    for (; status == PB_OK && worst->losses < json_array_size(losses); worst->losses++)
        status = read_loss(&worst->loss[worst->losses], worst,
                           json_array_get(losses, worst->losses), error);
    return status == PB_OK ? read_path(&worst->path, json_object_get(object, "path"), error)
                           : status;
}

void pb_free_worst_case(pb_worst_case *worst)
{
    if (!worst)
        return;
    for (size_t k = 0; k < worst->losses; k++)
        free(worst->loss[k].plane);
    free(worst->loss);
    free(worst->minimiser);
    free(worst);
}
