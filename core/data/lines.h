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

/* The next line as a string without its line end or a byte-order mark, valid until the next call;
 * NULL at the end. */
pb_status pb_lines_next(pb_lines *lines, char **line, pb_error *error);

/* The whole text of a file, or of standard input for "-", with "\n" after each line. It is for
 * free(), and NULL on failure. A message starts with the path. */
pb_status pb_read_text(char **text, const char *path, size_t most_bytes, pb_error *error);

#endif
