/* The test problem that `prove` builds from a worst case. Each pair of examples has its own loss:
 * the greatest of some planes c + <g, w>, smoothed if L is finite, and the ridge:
 *
 *     f(w) = (sigma/2)|w|^2 + max over mixtures (c, g) of the planes of c + <g, w> - |g|^2/(2 (L -
 * sigma)).
 *
 * Whatever the planes are, f is sigma-strongly convex and L-smooth. */
#ifndef PB_PLANES_H
#define PB_PLANES_H

#include "core/model/general_loss.h"
#include "core/numeric/source.h"
#include "theorems/lab.h"
#include "theorems/losses.h"

enum {
    PB_MAX_PLANES = 512
};

/* An example is known by its first feature. */
typedef struct {
    double z, z2;
    size_t planes;
    double *plane; /* [planes][1 + d]: c, and then g */
} pb_planes;

typedef struct pb_worst_case {
    size_t d;
    double G, L, sigma;
    pb_planes *loss; /* a pair without one has that of its reverse, or else 0 */
    size_t losses;
    double *minimiser; /* [minimisers][d]: the points that argmin may return */
    size_t minimisers;
    pb_walk path; /* the only draws that are run, unless its depth is 0 */
} pb_worst_case;

/* A lower bound on the least value of a loss; -INFINITY if none is found. `room` holds d numbers.
 */
double pb_least_of_planes(const pb_worst_case *worst, const pb_planes *loss, double *room);

/* Gives the model those losses, and returns their constants. */
pb_constants pb_use_worst_case(pb_lab *lab, pb_model *model, const pb_worst_case *worst);

#endif
