/* LIBSVM text, one row at a time: `label [qid:N] index:value ... [# comment]`.
 *
 * What is unambiguous is read. Anything else is refused as "NAME:LINE: cause". */
#ifndef PB_LIBSVM_H
#define PB_LIBSVM_H

#include <stdio.h>

#include "core/data/point.h"
#include "core/numeric/status.h"

#define PB_MAX_INDEX INT32_MAX

typedef struct pb_reader pb_reader;

/* What the rows so far have shown, those entries included whose value is 0. */
typedef struct {
    size_t index_end;  /* 1 + the largest index; 0 if there was none */
    bool zero_based;   /* index 0 occurred */
    bool qid;          /* a row had a query id */
    size_t underflows; /* values too small for a double, read as 0 */
} pb_reader_notes;

/* NULL when out of memory. The file and its name must outlive the reader. */
pb_reader *pb_reader_open(FILE *file, const char *name);
void pb_reader_close(pb_reader *reader);

/* The next row, valid until the next call; NULL at the end. It is sparse and sorted, without
 * zeros, and its indices are as written: the base is known only at the end of the file. */
pb_status pb_reader_next(pb_reader *reader, const pb_point **row, pb_error *error);

const pb_reader_notes *pb_reader_noted(const pb_reader *reader);

#endif
