/* How the library reports failure: a status, and a sentence that names the cause. */
#ifndef PB_STATUS_H
#define PB_STATUS_H

typedef enum {
    PB_OK,
    PB_BAD_INPUT, /* the caller's data or arguments */
    PB_FAILED     /* anything else: memory, the disk, a numerical routine */
} pb_status;

typedef struct {
    char message[1024];
} pb_error;

/* Writes the message and returns `status`. */
pb_status pb_fail(pb_error *error, pb_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

pb_status pb_out_of_memory(pb_error *error);

/* Puts "`context`: " before the message already there, and returns `status`. */
pb_status pb_fail_within(pb_error *error, pb_status status, const char *context);

/* Adds `word` to a comma-separated list at the end of the message. */
void pb_error_list(pb_error *error, const char *word);

#define PB_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

#endif
