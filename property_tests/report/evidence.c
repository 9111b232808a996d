/* A witness or a failure, laid out to be checked by hand. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/status.h"
#include "core/numeric/vector.h"
#include "property_tests/cases/memory.h"
#include "property_tests/report/text.h"
#include "property_tests/report/verdicts.h"

enum {
    MOST_SHOWN = 12, /* points of a set, or numbers of a vector */
    DIGITS = 9       /* or more, where two numbers would look alike */
};

static const json_t *named(const json_t *array, const char *name)
{
    size_t k;
    const json_t *item;
    json_array_foreach (array, k, item)
        if (pb_json_is(item, "name", name))
            return item;
    return NULL;
}

bool pb_mentions(const char *formula, const char *name)
{
    for (const char *at = strstr(formula, name); at; at = strstr(at + 1, name)) {
        const unsigned char before = at > formula ? (unsigned char)at[-1] : ' ',
                            after = (unsigned char)at[strlen(name)];
        if (!isalnum(before) && before != '_' && !isalnum(after) && after != '_')
            return true;
    }
    return false;
}

static int digits_between(const json_t *sides, const char *key, const char *other, int least)
{
    return pb_digits_apart(pb_json_get_number(sides, key), pb_json_get_number(sides, other), least);
}

static void write_side(FILE *file, const json_t *sides, const char *side, const char *formula)
{
    const int digits = digits_between(sides, "lhs", "rhs", 12);
    fprintf(file, "  %-8s %-18s ", side,
            pb_figure_of(pb_json_get_number(sides, side), digits).text);
    pb_write_wrapped(file, formula, 30, 30);
}

static void write_quantities(FILE *file, const json_t *sides, const json_t *line, const char *bound)
{
    const char *name;
    json_t *value;
    size_t shown = 0;
    json_object_foreach (json_object_get(sides, "quantities"), name, value)
        if (pb_mentions(pb_json_get_text(line, "lhs"), name) ||
            pb_mentions(pb_json_get_text(line, "rhs"), name) || pb_mentions(bound, name) ||
            strcmp(name, "step") == 0 || strcmp(name, "i") == 0 || strcmp(name, "j") == 0) {
            fputs(shown == 0 ? "  with     " : shown % 4 == 0 ? ",\n           " : ", ", file);
            pb_write_plain(file, name);
            fprintf(file, " = %.*g", digits_between(sides, "lhs", "rhs", DIGITS),
                    json_number_value(value));
            shown++;
        }
    fputs(shown ? "\n" : "", file);
}

void pb_write_sides(FILE *file, const json_t *sides, const json_t *record, const char *bound)
{
    const json_t *line = named(json_object_get(record, "lines"), pb_json_get_text(sides, "line")),
                 *rung;
    size_t k;
    const char *left = pb_json_get_text(sides, "lhs_formula"),
               *right = pb_json_get_text(sides, "rhs_formula"); /* not in the first release's */
    write_side(file, sides, "lhs", *left ? left : pb_json_get_text(line, "lhs"));
    write_side(file, sides, "rhs", *right ? right : *bound ? bound : pb_json_get_text(line, "rhs"));
    if (pb_mentions(bound, "rhs")) {
        fputs("  where    rhs = ", file);
        pb_write_wrapped(file, pb_json_get_text(line, "rhs"), 17, 17);
    }
    write_quantities(file, sides, line, bound);
    const int digits = digits_between(sides, "probability", "delta", DIGITS);
    if (json_object_get(sides, "probability"))
        fprintf(file, "  tail     P(over the threshold) = %.*g, against delta = %.*g\n", digits,
                pb_json_get_number(sides, "probability"), digits,
                pb_json_get_number(sides, "delta"));
    json_array_foreach (json_object_get(sides, "ladder"), k, rung)
        fprintf(file, "  %-8s size %-8g %.6g +- %.2g\n", k ? "" : "ladder",
                pb_json_get_number(rung, "size"), pb_json_get_number(rung, "value"),
                pb_json_get_number(rung, "error"));
    const size_t runs = pb_json_get_count(sides, "runs");
    const bool exact = pb_json_is(sides, "method", "exact");
    fprintf(file, "  method   %s", pb_json_get_text(sides, "method"));
    if (runs > 1)
        fprintf(file, ", over %zu %s", runs, exact ? "paths" : "runs");
    fputs(pb_json_get_flag(sides, "certified") ? "; certified in ball arithmetic\n" : "\n", file);
}

typedef struct {
    double x[4096];
    size_t count;
} shown_numbers;

static void gather(shown_numbers *shown, json_t *value)
{
    const char *key;
    json_t *member;
    if (json_is_number(value) && shown->count < PB_LENGTH(shown->x))
        shown->x[shown->count++] = json_number_value(value);
    for (size_t k = 0; k < json_array_size(value) && k < MOST_SHOWN; k++)
        gather(shown, json_array_get(value, k));
    json_object_foreach (value, key, member)
        gather(shown, member);
}

/* Enough to tell any two of the numbers apart, and to show a Unix time to the second. */
static int digits_for(json_t *c)
{
    shown_numbers shown = {0};
    int digits = DIGITS;
    gather(&shown, c);
    const size_t count = pb_sort_distinct(shown.x, shown.count);
    for (size_t k = 0; k < count; k++) {
        digits = pb_digits_apart(shown.x[k], shown.x[k] + 1, digits);
        digits = pb_digits_apart(shown.x[k], shown.x[k ? k - 1 : 0], digits);
    }
    return digits;
}

static void write_numbers(FILE *file, const json_t *array, int digits)
{
    const size_t count = json_array_size(array);
    for (size_t k = 0; k < count && k < MOST_SHOWN; k++)
        fprintf(file, "%s%.*g", k ? ", " : "(", digits,
                json_number_value(json_array_get(array, k)));
    if (count > MOST_SHOWN)
        fprintf(file, ", and %zu more", count - MOST_SHOWN);
    fputs(count ? ")" : "()", file);
}

static void write_value(FILE *file, const json_t *value, int digits)
{
    if (json_object_get(value, "rows")) {
        const char *rows = pb_json_get_text(value, "rows");
        fprintf(file, "the rows %.*s%s of the data",
                (int)fmin((double)strspn(rows, "0123456789.,"), 60), rows,
                strlen(rows) > 60 ? " and more" : "");
    } else if (json_is_object(value)) {
        fputs("x = ", file);
        write_numbers(file, json_object_get(value, "x"), digits);
        fprintf(file, ", y = %.*g", digits, pb_json_get_number(value, "y"));
        if (json_object_get(value, "prob"))
            fprintf(file, ", with probability %.*g", digits, pb_json_get_number(value, "prob"));
    } else if (json_is_array(value)) {
        write_numbers(file, value, digits);
    } else if (json_is_string(value)) {
        pb_write_plain(file, json_string_value(value));
    } else {
        fprintf(file, "%.*g", digits, json_number_value(value));
    }
    fputc('\n', file);
}

static void write_case(FILE *file, json_t *c)
{
    const char *key, *label = "case";
    const int digits = digits_for(c);
    json_t *value;
    json_object_foreach (c, key, value) {
        const size_t points = json_is_object(json_array_get(value, 0)) ? json_array_size(value) : 0;
        fprintf(file, "  %-8s %-11s ", label, key);
        write_value(file, points ? json_array_get(value, 0) : value, digits);
        for (size_t i = 1; i < points && i < MOST_SHOWN; i++) {
            fprintf(file, "%23s", "");
            write_value(file, json_array_get(value, i), digits);
        }
        if (points > MOST_SHOWN)
            fprintf(file, "%23sand %zu more points\n", "", points - MOST_SHOWN);
        label = "";
    }
}

static void write_flag(FILE *file, const char *flag, const char *value)
{
    if (*value) {
        fprintf(file, " --%s ", flag);
        pb_write_shell(file, value);
    }
}

static void write_repeated(FILE *file, const char *flag, const json_t *values)
{
    size_t k;
    const json_t *value;
    json_array_foreach (values, k, value)
        write_flag(file, flag, json_is_string(value) ? json_string_value(value) : "");
}

static void write_plugins(FILE *file, const json_t *settings)
{
    write_repeated(file, "plugin", json_object_get(settings, "plugins"));
}

void pb_write_rerun(FILE *file, const json_t *claim, const json_t *settings)
{
    static const char *const flags[] = {"seed", "effort",  "bound", "line",     "task",
                                        "loss", "seconds", "scale", "positive", "rows"};
    size_t k;
    const json_t *data;
    fprintf(file, "pairbound %s ", pb_json_is(settings, "command", "search") ? "search" : "verify");
    pb_write_shell(file, pb_json_get_text(claim, "id"));
    for (k = 0; k < sizeof flags / sizeof *flags; k++)
        write_flag(file, flags[k], pb_json_get_text(settings, flags[k]));
    write_repeated(file, "assume", json_object_get(settings, "assume"));
    write_repeated(file, "waive", json_object_get(settings, "waive"));
    write_repeated(file, "range", json_object_get(settings, "range"));
    json_array_foreach (json_object_get(settings, "data"), k, data)
        write_flag(file, "data", pb_json_get_text(data, "name"));
    fputs(pb_json_get_flag(settings, "cold") ? " --cold" : "", file);
    write_repeated(file, "claims", json_object_get(settings, "claim_files"));
    write_plugins(file, settings);
}

static void write_missed_controls(FILE *file, const json_t *claim)
{
    size_t k;
    const json_t *control;
    json_array_foreach (json_object_get(json_object_get(claim, "controls"), "each"), k, control) {
        if (!pb_json_is(control, "result", "missed"))
            continue;
        fputs("  missed   the control \"", file);
        pb_write_plain(file, pb_json_get_text(control, "name"));
        fputs("\": ", file);
        if (json_object_get(control, "reason"))
            pb_write_plain(file, pb_json_get_text(control, "reason"));
        else
            fprintf(file, "lhs %.6g, rhs %.6g", pb_json_get_number(control, "lhs"),
                    pb_json_get_number(control, "rhs"));
        fputc('\n', file);
    }
}

static void write_note(FILE *file, const char *label, const char *text)
{
    if (*text) {
        fprintf(file, "  %-8s ", label);
        pb_write_wrapped(file, text, 11, 11);
    }
}

void pb_write_evidence(FILE *file, const json_t *claim, const json_t *settings)
{
    const json_t *culprit = json_object_get(claim, "counterexample"), *lost;
    const json_t *shown = json_is_object(culprit) ? culprit : json_object_get(claim, "tightest");
    const char *path =
        pb_json_get_text(claim, json_is_object(culprit) ? "witness" : "tightest_case");
    size_t k;
    write_note(file, "cause", pb_json_get_text(claim, "reason"));
    write_missed_controls(file, claim);
    json_array_foreach (json_object_get(claim, "lost"), k, lost)
        write_note(file, "lost", json_string_value(lost));
    if (json_object_get(shown, "file")) {
        fprintf(file, "  from     %s: ", pb_json_get_text(shown, "origin"));
        pb_write_plain(file, pb_json_get_text(shown, "name"));
        fputs(pb_json_get_flag(shown, "shrunk") ? ", shrunk\n" : "\n", file);
        if (json_array_size(json_object_get(json_object_get(claim, "record"), "lines")) > 1)
            write_note(file, "line", pb_json_get_text(shown, "line"));
        pb_write_sides(file, shown, json_object_get(claim, "record"),
                       pb_json_get_text(settings, "bound"));
        write_case(file, json_object_get(json_object_get(shown, "file"), "case"));
    }
    fputs(*path ? "  replay   pairbound replay " : "  rerun    ", file);
    if (*path) {
        pb_write_shell(file, path);
        write_plugins(file, settings);
    } else {
        pb_write_rerun(file, claim, settings);
    }
    fputc('\n', file);
}

void pb_write_as_xml(FILE *file, void (*write)(FILE *, const json_t *, const json_t *),
                     const json_t *claim, const json_t *settings)
{
    pb_text text;
    FILE *plain = pb_text_stream(&text);
    write(plain, claim, settings);
    fclose(plain);
    for (char *rest = text.bytes; rest;) {
        pb_write_xml(file, strsep(&rest, "\n"));
        fputs(rest ? "\n" : "", file);
    }
    free(text.bytes);
}
