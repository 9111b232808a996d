/* Memory for documents and reports. A document with a piece missing looks whole, so no failure is
 * returned here: the process says "out of memory", and ends with status 3. */
#ifndef PB_REQUIRED_MEMORY_H
#define PB_REQUIRED_MEMORY_H

#include <stdio.h>

void *pb_require_memory(void *memory) __attribute__((returns_nonnull));

/* Holds every later allocation of jansson, FLINT and GMP to the same rule. The last two would
 * abort. */
void pb_require_memory_in_libraries(void);

/* Ends the process in the same way if any allocation of ours has failed so far. A search that lacks
 * the memory for a case goes on to the next, so ask this before a finding is believed. */
void pb_require_no_shortage(void);

typedef struct {
    char *bytes; /* a string, for free() */
    size_t size, room;
} pb_text;

/* A stream that leaves its bytes in `text` when it is flushed or closed. Unlike open_memstream, it
 * never drops what it has no room for. */
FILE *pb_text_stream(pb_text *text);

#endif
