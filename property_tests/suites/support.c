#include "property_tests/suites/support.h"

#include <ftw.h>
#include <gsl/gsl_errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[64], top[PATH_MAX];
static json_t *kept; /* what is released at the end of the test */

void start_test(void)
{
    gsl_set_error_handler_off();
    kept = json_array();
    snprintf(folder, sizeof folder, "/tmp/pairbound-test-XXXXXX");
    cr_assert(mkdtemp(folder) && getcwd(top, sizeof top));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void end_test(void)
{
    json_decref(kept);
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_effort(void)
{
    const char *chosen = getenv("PAIRBOUND_EFFORT");
    return chosen ? chosen : "standard";
}

bool in_slow_build(void)
{
    return strcmp(test_effort(), "quick") == 0;
}

void skip_in_slow_build(void)
{
    if (in_slow_build())
        cr_skip_test("it is long, and shorter tests run the same code");
}

static json_t *keep(json_t *value)
{
    if (value)
        json_array_append_new(kept, value);
    return value;
}

static FILE *open_file(const char *name, const char *mode)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, mode);
    cr_assert(file, "cannot open %s", name);
    return file;
}

void write_file(const char *name, const char *text)
{
    FILE *file = open_file(name, "w");
    fputs(text, file);
    fclose(file);
}

const char *read_file(const char *name)
{
    FILE *file = open_file(name, "r");
    char *text = NULL;
    size_t room = 0;
    const bool empty = getdelim(&text, &room, 0, file) < 0;
    const json_t *string = keep(json_string_nocheck(empty ? "" : text));
    free(text);
    fclose(file);
    return json_string_value(string);
}

json_t *read_json(const char *name)
{
    return keep(json_loads(read_file(name), 0, NULL));
}

ran shell(const char *format, ...)
{
    FILE *script = open_file(".script", "w");
    va_list arguments;
    va_start(arguments, format);
    fputs(
        "exec >.out 2>.err </dev/null\nPATH=$(dirname \"${PAIRBOUND:?}\"):$PATH\nset -o pipefail\n",
        script);
    vfprintf(script, format, arguments);
    va_end(arguments);
    fclose(script);
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        if (chdir(folder) == 0 && setenv("TOP", top, 1) == 0)
            execlp("bash", "bash", ".script", (char *)NULL);
        _exit(127);
    }
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    return (ran){WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(".out"), read_file(".err"),
                 read_json(".out")};
}

json_t *at(const json_t *document, const char *path)
{
    while (*path) {
        const size_t length = strcspn(path, ".");
        document = json_is_array(document) ? json_array_get(document, strtoul(path, NULL, 10))
                                           : json_object_getn(document, path, length);
        path += length + (path[length] == '.');
    }
    return (json_t *)document;
}

double number_at(const json_t *document, const char *path)
{
    return json_is_number(at(document, path)) ? json_number_value(at(document, path)) : NAN;
}

const char *text_at(const json_t *document, const char *path)
{
    return json_is_string(at(document, path)) ? json_string_value(at(document, path)) : "";
}

void expect_status(ran r, int status)
{
    cr_expect(r.status == status, "status %d, not %d, of:\n%s\n%.3000s\n%.3000s", r.status, status,
              read_file(".script"), r.err, r.out);
}

void expect_text(const char *text, const char *part)
{
    cr_expect(strstr(text, part), "'%s' is not in:\n%.3000s", part, text);
}

void expect_refusal(ran r, const char *cause)
{
    expect_status(r, 2);
    expect_text(r.err, cause);
}

void expect_close(double x, double wanted, double tolerance)
{
    cr_expect(fabs(x - wanted) <= tolerance, "%.17g is not within %g of %.17g", x, tolerance,
              wanted);
}

void expect_same_result(json_t *document, json_t *wanted)
{
    json_object_del(document, "run");
    json_object_del(wanted, "run");
    cr_expect(json_equal(document, wanted), "another '%s', from:\n%s",
              pb_first_difference(document, wanted), read_file(".script"));
}
