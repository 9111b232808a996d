/* The same kernel, which Make compiles with AVX-512 on x86-64. */
#include "property_tests/experiments/kernel_dense.h"

const pb_kernel pb_avx512_kernel = {"avx512", steps, lone_step};
