/* Prints the GFLOP/s of one core on independent multiply-adds of the kernel's widest vectors. */
#include <omp.h>
#include <stdio.h>

#include "property_tests/experiments/kernel_sparse.h"

enum {
    CHAINS = 12,
    ROUNDS = 50000000
};

int main(int argc, char **argv)
{
    (void)argv, (void)lone_step, (void)sparse_steps;
    const wide factor = spread(0.5 * argc), term = spread(argc);
    wide x[CHAINS], sum = {0};
    for (size_t k = 0; k < CHAINS; k++)
        x[k] = spread((double)k);
    const double start = omp_get_wtime();
    for (size_t round = 0; round < ROUNDS; round++)
        UNROLLED for (size_t k = 0; k < CHAINS; k++) x[k] = wide_madd(x[k], factor, term);
    for (size_t k = 0; k < CHAINS; k++)
        sum += x[k];
    printf("%g\n", sum[0] > 0 ? 2e-9 * WIDTH * CHAINS * ROUNDS / (omp_get_wtime() - start) : 0);
    return 0;
}
