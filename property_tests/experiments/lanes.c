/* The lanes' memory, the choice of a kernel, and the kernel that builds anywhere. */
#include "property_tests/experiments/lanes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/experiments/kernel_dense.h"

const pb_kernel pb_portable_kernel = {"portable", steps, lone_step};

const pb_kernel *pb_kernel_at(size_t k)
{
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    if (avx2 && __builtin_cpu_supports("avx512f") && k-- == 0)
        return &pb_avx512_kernel;
    if (avx2 && k-- == 0)
        return &pb_avx2_kernel;
#endif
    return k == 0 ? &pb_portable_kernel : NULL;
}

bool pb_lanes_init(pb_lanes *lanes, size_t d, bool dense)
{
    const size_t padded = (d + PB_TILE - 1) / PB_TILE * PB_TILE;
    const size_t bytes = padded * (size_t)(PB_LANES + (dense ? PB_BLOCK : 0)) * sizeof(double);
    *lanes = (pb_lanes){.d = d, .w = aligned_alloc(64, bytes)};
    if (!lanes->w)
        return false;
    memset(lanes->w, 0, bytes);
    lanes->room = dense ? lanes->w + padded * PB_LANES : NULL;
    return true;
}

void pb_lanes_clear(pb_lanes *lanes)
{
    free(lanes->w);
    *lanes = (pb_lanes){0};
}

void pb_lanes_distances(double distance[PB_LANES / 2], const pb_lanes *lanes)
{
    vector sum[2] = {{0}};
    for (size_t k = 0; k < lanes->d; k++)
        for (size_t loss = 0; loss < 2; loss++) {
            const vector *w = (const vector *)lanes->w + VECTORS * k + 2 * loss;
            sum[loss] += (w[0] - w[1]) * (w[0] - w[1]);
        }
    for (size_t curve = 0; curve < PB_LANES / 2; curve++)
        distance[curve] = sqrt(sum[curve / PB_STEP_SIZES][curve % PB_STEP_SIZES]);
}
