/* Sixteen runs of SGD for AUC at once: two losses, two twins and four step sizes. They share their
 * pairs, so one x - x' serves all, and each coordinate of w is four SIMD vectors. */
#ifndef PB_LANES_H
#define PB_LANES_H

#include "core/data/point.h"

enum {
    PB_STEP_SIZES = 4,
    PB_LANES = 16
};

/* Lane 8 loss + 4 twin + size, with the logistic loss first and then the hinge. */
typedef struct {
    size_t d;
    double *w;    /* [padded d x PB_LANES], aligned to 64 bytes */
    double *room; /* for the dense path; NULL on the sparse one */
    double h[PB_STEP_SIZES];
    double losses[PB_STEP_SIZES]; /* the sum of the logistic losses that the first twin has met */
} pb_lanes;

typedef struct {
    const pb_point *positive, *negative;
} pb_active_pair;

typedef struct {
    const char *name;
    /* Steps that both twins take. */
    void (*steps)(pb_lanes *lanes, const pb_active_pair *pairs, size_t count);
    void (*lone_step)(pb_lanes *lanes, pb_active_pair pair, size_t twin);
} pb_kernel;

extern const pb_kernel pb_portable_kernel, pb_avx2_kernel, pb_avx512_kernel;

/* Those that this processor runs, from the quickest; NULL past the last. */
const pb_kernel *pb_kernel_at(size_t k);

/* The dense path works on blocks of steps and tiles of coordinates. */
enum {
    PB_BLOCK = 6,
    PB_TILE = 64
};

/* Zeroed. False when out of memory. */
bool pb_lanes_init(pb_lanes *lanes, size_t d, bool dense);
void pb_lanes_clear(pb_lanes *lanes);

/* |w - w'| for each loss and step size. */
void pb_lanes_distances(double distance[PB_LANES / 2], const pb_lanes *lanes);

#endif
