#include "property_tests/cli/arguments.h"

#include <errno.h>
#include <math.h>
#include <popt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/data/number.h"
#include "property_tests/report/text.h"

enum {
    MOST_FLAGS = 64
};

const pb_flag pb_common_flags[] = {
    {"json", NULL, "print one JSON document on standard output"},
    {"json-file", "FILE", "write that document to FILE, and print as usual"},
    {"seed", "N", "the seed of every random stream (1)"},
    {"threads", "N", "how many threads (all cores); results do not depend on it"},
    {"effort", "LEVEL", "quick, standard or thorough (standard)"},
    {"out", "DIR", "the folder for results and reports (pairbound-out)"},
    {"scale", "HOW", "scale data: none, unit (rows of norm 1) or standardize"},
    {"claims", "FILE.claim", "load claims and losses that are written as text; may be repeated"},
    {"plugin", "FILE.so", "load claims that are written in C; may be repeated"},
    {"shard", "K/N", "do part K of N, counted from 1, for `merge` to join"},
    {"resume", NULL, "go on from the finished work in the --out folder"},
    {"fail-fast", NULL, "stop at the first failure"},
    {"help", NULL, "show this help"},
    {0},
};

static bool leaving, leaving_early;

/* A refusal leaves its memory to the system. LeakSanitizer asks this, and checks every other run.
 */
int __lsan_is_turned_off(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return leaving_early;
}

_Noreturn void pb_leave(pb_exit status)
{
    leaving = true;
    exit((int)status);
}

static _Noreturn void leave_early(pb_exit status)
{
    leaving_early = true;
    pb_leave(status);
}

static void check_exit(void)
{
    if (leaving)
        return;
    pb_complain("a library or a plugin ended the run before it was done");
    _exit(PB_EXIT_FAILED);
}

void pb_guard_exit(void)
{
    atexit(check_exit);
}

static void say(const char *prefix, const char *format, va_list arguments)
{
    char message[2048];
    vsnprintf(message, sizeof message, format, arguments);
    fputs(prefix, stderr);
    pb_write_plain(stderr, message);
    fputc('\n', stderr);
}

_Noreturn void pb_refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("pairbound: ", format, arguments);
    va_end(arguments);
    leave_early(PB_EXIT_BAD_INPUT);
}

void pb_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("pairbound: ", format, arguments);
    va_end(arguments);
}

void pb_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("notice: ", format, arguments);
    va_end(arguments);
}

/* A message of the library's starts with its own context, such as FILE:LINE. Any further lines are
 * indented. */
_Noreturn void pb_quit(pb_status status, const pb_error *error)
{
    pb_error copy = *error;
    for (char *line = copy.message, *end; line; line = end) {
        if ((end = strstr(line, "\n  ")))
            *end++ = 0;
        pb_write_plain(stderr, line);
        fputc('\n', stderr);
    }
    leave_early(status == PB_BAD_INPUT ? PB_EXIT_BAD_INPUT : PB_EXIT_FAILED);
}

/* ---- parsing ---- */

static size_t add_options(struct poptOption *table, size_t count, const pb_flag *flags)
{
    for (; flags->name && count < MOST_FLAGS; flags++, count++)
        table[count] =
            (struct poptOption){.longName = flags->name,
                                .shortName = strcmp(flags->name, "help") == 0 ? 'h' : 0,
                                .argInfo = flags->argument ? POPT_ARG_STRING : POPT_ARG_NONE,
                                .val = (int)count + 1};
    return count;
}

/* A path need not be UTF-8, so these strings are never written as JSON. */
static void append_word(json_t *list, const char *word)
{
    json_array_append_new(list, pb_require_memory(json_string_nocheck(word)));
}

pb_arguments pb_parse_arguments(const pb_command *command, int argc, const char **argv)
{
    struct poptOption table[MOST_FLAGS + 1] = {0};
    size_t count = add_options(table, 0, pb_common_flags);
    for (const pb_flag *const *list = command->flags; *list; list++)
        count = add_options(table, count, *list);
    const pb_arguments args = {json_object(), json_array()};
    errno = 0; /* popt drops a word that it has no memory for, and says so only here */
    poptContext context =
        pb_require_memory(poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC));
    int option = 0;
    while ((option = poptGetNextOpt(context)) > 0) {
        const char *name = table[option - 1].longName;
        char *value = poptGetOptArg(context);
        if (!json_object_get(args.flags, name))
            pb_json_put(args.flags, name, json_array());
        append_word(json_object_get(args.flags, name), value ? value : "");
        free(value);
    }
    if (option < -1)
        pb_refuse("%s: %s. See `pairbound %s --help`", poptBadOption(context, 0),
                  poptStrerror(option), command->name);
    while (poptPeekArg(context))
        append_word(args.operands, poptGetArg(context));
    poptFreeContext(pb_require_memory(errno == ENOMEM ? NULL : context));
    const size_t operands = json_array_size(args.operands);
    if (!pb_flag_given(&args, "help") && (operands < command->least || operands > command->most))
        pb_refuse("usage: pairbound %s [OPTIONS] %s", command->name, command->operands);
    return args;
}

/* ---- values ---- */

const char *pb_operand(const pb_arguments *args, size_t k)
{
    return json_string_value(json_array_get(args->operands, k));
}

bool pb_flag_given(const pb_arguments *args, const char *name)
{
    return json_object_get(args->flags, name) != NULL;
}

const char *pb_flag_at(const pb_arguments *args, const char *name, size_t k)
{
    return json_string_value(json_array_get(json_object_get(args->flags, name), k));
}

const char *pb_flag_text(const pb_arguments *args, const char *name, const char *otherwise)
{
    const size_t given = json_array_size(json_object_get(args->flags, name));
    return given ? pb_flag_at(args, name, given - 1) : otherwise;
}

size_t pb_flag_count(const pb_arguments *args, const char *name, size_t otherwise, size_t least,
                     size_t most)
{
    const char *text = pb_flag_text(args, name, NULL);
    uint64_t count = otherwise;
    if (text && (!pb_parse_unsigned(text, &count) || count < least || count > most))
        pb_refuse("--%s needs a whole number from %zu to %zu, not '%s'", name, least, most, text);
    return count;
}

uint64_t pb_flag_seed(const pb_arguments *args)
{
    return pb_flag_count(args, "seed", 1, 0, UINT64_MAX);
}

double pb_flag_number(const pb_arguments *args, const char *name, double otherwise)
{
    const char *text = pb_flag_text(args, name, NULL);
    double x = otherwise;
    if (text && (!*text || *pb_read_number(text, &x) || !isfinite(x) || x < 0))
        pb_refuse("--%s needs a number that is not negative, not '%s'", name, text);
    return x;
}

size_t pb_flag_choice(const pb_arguments *args, const char *name, const char *const *words,
                      size_t otherwise)
{
    const char *text = pb_flag_text(args, name, NULL);
    pb_error error;
    if (!text)
        return otherwise;
    pb_fail(&error, PB_BAD_INPUT, "--%s '%.100s' is not one of:", name, text);
    for (size_t k = 0; words[k]; k++) {
        if (strcmp(words[k], text) == 0)
            return k;
        pb_error_list(&error, words[k]);
    }
    pb_refuse("%s", error.message);
}

static void save_json(const char *path, const json_t *document)
{
    FILE *file = fopen(path, "w");
    if (file)
        pb_json_write(file, document);
    if (!file || fflush(file) != 0 || ferror(file) || fclose(file) != 0) {
        pb_complain("cannot write %s: %s", path, strerror(errno));
        leave_early(PB_EXIT_FAILED);
    }
}

bool pb_print_json(const pb_arguments *args, const json_t *document)
{
    if (pb_flag_given(args, "json-file"))
        save_json(pb_flag_text(args, "json-file", NULL), document);
    if (pb_flag_given(args, "json"))
        pb_json_write(stdout, document);
    return pb_flag_given(args, "json");
}
