/* Long vectors that are visited at random. */
#ifndef PB_PAGES_H
#define PB_PAGES_H

#include <stddef.h>

#define PB_LARGE_PAGE ((size_t)1 << 21)

/* Asks that fresh memory get large pages: with small ones, most of the time would go to finding
 * them. Returns `memory`, which may be NULL. */
void *pb_on_large_pages(void *memory, size_t bytes);

double *pb_long_vector(size_t length); /* zeroed, for free(); NULL when out of memory */

#endif
