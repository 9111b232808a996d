#include "core/numeric/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

void *pb_on_large_pages(void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t skipped = -(uintptr_t)memory % PB_LARGE_PAGE;
    if (memory && bytes >= skipped + PB_LARGE_PAGE)
        madvise((char *)memory + skipped, (bytes - skipped) / PB_LARGE_PAGE * PB_LARGE_PAGE,
                MADV_HUGEPAGE);
#endif
    return memory;
}

double *pb_long_vector(size_t length)
{
    return pb_on_large_pages(calloc(length, sizeof(double)), length * sizeof(double));
}
