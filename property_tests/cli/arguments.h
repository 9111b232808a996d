/* The command line. Unlike the library, this layer prints, and exits on bad input. */
#ifndef PB_ARGUMENTS_H
#define PB_ARGUMENTS_H

#include "core/numeric/status.h"
#include "property_tests/cases/json.h"
#include "property_tests/cases/memory.h"

typedef enum {
    PB_EXIT_OK,
    PB_EXIT_UNEXPECTED,
    PB_EXIT_BAD_INPUT,
    PB_EXIT_FAILED
} pb_exit;

typedef struct {
    const char *name;     /* NULL ends a list of flags */
    const char *argument; /* NULL for a switch */
    const char *help;
} pb_flag;

/* Parsed flags, as {"name": [each value given]}, and the words that are left. */
typedef struct {
    json_t *flags, *operands;
} pb_arguments;

enum {
    PB_FLAG_LISTS = 6
};

typedef struct {
    const char *name, *operands, *summary;
    size_t least, most;                      /* operands */
    const pb_flag *flags[PB_FLAG_LISTS + 1]; /* beside the common ones */
    pb_exit (*run)(const pb_arguments *args);
    bool takes_claim_files; /* among its operands */
} pb_command;

extern const pb_flag pb_common_flags[];

/* argv[0] is the command's last word. */
pb_arguments pb_parse_arguments(const pb_command *command, int argc, const char **argv);

_Noreturn void pb_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));
void pb_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
void pb_notice(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void pb_quit(pb_status status, const pb_error *error);

/* The only way out of the process. libgomp and popt exit with status 1 when they are short of
 * memory, which would read as a verdict, so pb_guard_exit turns any other exit into a failure. */
_Noreturn void pb_leave(pb_exit status);
void pb_guard_exit(void);

static inline void pb_require(pb_status status, const pb_error *error)
{
    if (status != PB_OK)
        pb_quit(status, error);
}

const char *pb_operand(const pb_arguments *args, size_t k); /* NULL past the last */

/* Of a repeated flag these take the last. They refuse a value that is not of their kind. */
bool pb_flag_given(const pb_arguments *args, const char *name);
const char *pb_flag_text(const pb_arguments *args, const char *name, const char *otherwise);
const char *pb_flag_at(const pb_arguments *args, const char *name,
                       size_t k); /* NULL past the last */
size_t pb_flag_count(const pb_arguments *args, const char *name, size_t otherwise, size_t least,
                     size_t most);
double pb_flag_number(const pb_arguments *args, const char *name,
                      double otherwise); /* finite, >= 0 */
size_t pb_flag_choice(const pb_arguments *args, const char *name, const char *const *words,
                      size_t otherwise);
uint64_t pb_flag_seed(const pb_arguments *args);

/* Saves the document if --json-file was given. Prints it if --json was, and says whether it did. */
bool pb_print_json(const pb_arguments *args, const json_t *document);

#endif
