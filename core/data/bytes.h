/* The bytes of a file, with gzip, bzip2 and xz undone and their checksums verified. */
#ifndef PB_BYTES_H
#define PB_BYTES_H

#include <stddef.h>
#include <stdio.h>

#include "core/numeric/status.h"

typedef struct pb_bytes pb_bytes;

/* NULL when out of memory. The file stays the caller's to close. */
pb_bytes *pb_bytes_open(FILE *file);
void pb_bytes_close(pb_bytes *bytes);

/* Reads up to `capacity` bytes. *count is 0 only at the end of sound data. */
pb_status pb_bytes_read(pb_bytes *bytes, char *to, size_t capacity, size_t *count, pb_error *error);

#endif
