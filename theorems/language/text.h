/* A text that is being read: the memory of all that is made from it, and its first fault.
 *
 * A fault does not return. It writes the message and jumps back to pb_reading_try, so no rule of
 * the grammar has to pass one on. */
#ifndef PB_LANGUAGE_TEXT_H
#define PB_LANGUAGE_TEXT_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

#include "core/numeric/status.h"

#define PB_MAX_TEXT_SIZE ((size_t)1 << 20)

enum {
    PB_MAX_NESTING = 64
};

typedef struct {
    const char *name; /* of a file; NULL for a formula */
    const char *bytes;
    size_t size; /* of a file, before the 0 that ends it */
} pb_script;

/* The bytes from `start` up to `end`. */
typedef struct {
    const pb_script *text;
    size_t start, end;
} pb_place;

size_t pb_line_number(pb_place place); /* from 1 */

/* Zero it to start. */
typedef struct {
    struct pb_piece *memory;
    size_t bytes;
    pb_error *error;
    pb_status status;
    jmp_buf back;
} pb_reading;

/* Runs `work`, inside which the functions below may be called. */
pb_status pb_reading_try(pb_reading *r, void (*work)(void *context), void *context,
                         pb_error *error);
void pb_reading_clear(pb_reading *r);

/* Zeroed memory, and strings, that last until the reading is cleared. */
void *pb_keep(pb_reading *r, size_t count, size_t size) __attribute__((returns_nonnull));
char *pb_keep_text(pb_reading *r, const char *format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/* Room for one more item in a list of `count`. The list moves whenever count is a power of two. */
void *pb_keep_more(pb_reading *r, void *list, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* "FILE:LINE:COLUMN: cause", then that line with a caret. For a formula, its position. */
_Noreturn void pb_fault_at(pb_reading *r, pb_place place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Offer it the names that exist, and it keeps the one that is nearest to a mistyped one. */
typedef struct {
    const char *typed, *nearest; /* NULL while none is near */
    size_t edits;
} pb_suggestion;

void pb_suggest(pb_suggestion *suggestion, const char *name);

/* "; did you mean 'NAME'?", or "". */
const char *pb_did_you_mean(pb_reading *r, const pb_suggestion *suggestion);

#endif
