/* The lines of a text file as UTF-8, whatever its compression, encoding and line ends. */
#ifndef PB_LINES_H
#define PB_LINES_H

#include <stddef.h>
#include <stdio.h>

#include "core/numeric/status.h"

#define PB_MAX_LINE_BYTES ((size_t)1 << 28)
#define PB_MAX_TEXT_BYTES (1ULL << 38)

typedef struct pb_lines pb_lines;

/* NULL when out of memory. The file stays the caller's to close. */
pb_lines *pb_lines_open(FILE *file);
void pb_lines_close(pb_lines *lines);

/* The next line as a string without its line end, valid until the next call; NULL at the end. */
pb_status pb_lines_next(pb_lines *lines, char **line, pb_error *error);

#endif
