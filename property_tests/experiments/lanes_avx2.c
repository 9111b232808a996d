/* The same kernel, which Make compiles with AVX2 and FMA on x86-64. */
#include "property_tests/experiments/kernel_dense.h"

const pb_kernel pb_avx2_kernel = {"avx2", steps, lone_step};
