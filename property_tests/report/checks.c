#include "property_tests/report/checks.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric/status.h"
#include "property_tests/cases/memory.h"
#include "property_tests/report/page.h"
#include "property_tests/report/table.h"
#include "property_tests/report/text.h"
#include "property_tests/report/verdicts.h"

enum {
    LONGEST_REQUEST = 600,
    END_OF_A_REQUEST = 80 /* which holds its seed */
};

const json_t *pb_failed_check(const json_t *document, const char *verdict, size_t k)
{
    size_t at;
    const json_t *check;
    json_array_foreach (json_object_get(document, "checks"), at, check)
        if (pb_json_is(check, "verdict", verdict) && !pb_json_get_flag(check, "ok") && k-- == 0)
            return check;
    return NULL;
}

static const char *headline(const json_t *document)
{
    size_t k, known = 0;
    const json_t *check;
    json_array_foreach (json_object_get(document, "checks"), k, check)
        known += pb_json_is(check, "verdict", "violated");
    if (pb_failed_check(document, "violated", 0))
        return "The subject fails a check";
    if (pb_failed_check(document, "holds", 0))
        return "A difference that was expected has gone";
    if (pb_json_get_flag(document, "interrupted"))
        return "The audit was interrupted";
    if (pb_json_get_flag(document, "broken"))
        return "The subject broke the protocol, and the audit could not finish";
    if (pb_json_get_flag(document, "ok"))
        return known ? "The subject differs only where that is expected"
                     : "The subject passed every check that applies";
    return pb_json_get_count(document, "requests") <= 1
               ? "No check applies"
               : "Part of what the subject lists could not be tried";
}

static bool is_theorem(const json_t *document, const json_t *check)
{
    size_t k;
    const json_t *entry;
    json_array_foreach (json_object_get(document, "theory"), k, entry)
        if (pb_json_is(entry, "claim", pb_json_get_text(check, "id")))
            return true;
    return false;
}

static json_t *coverage_of(const json_t *document)
{
    json_t *rows = json_pack("[[sss]]", "claim", "covered", "why");
    size_t k;
    const json_t *entry;
    json_array_foreach (json_object_get(document, "theory"), k, entry)
        json_array_append_new(rows, json_pack("[sss]", pb_json_get_text(entry, "claim"),
                                              pb_json_get_flag(entry, "covered") ? "yes" : "no",
                                              pb_json_get_text(entry, "reason")));
    return rows;
}

static json_t *sides_of(const json_t *document)
{
    json_t *rows = json_pack("[[sssss]]", "claim", "measured", "bound", "on", "about");
    size_t k;
    const json_t *entry;
    json_array_foreach (json_object_get(document, "theory"), k, entry) {
        const json_t *on = json_object_get(entry, "on");
        json_array_append_new(rows,
                              json_pack("[sssos]", pb_json_get_text(entry, "claim"),
                                        pb_figure_of(pb_json_get_number(entry, "lhs"), 3).text,
                                        pb_figure_of(pb_json_get_number(entry, "rhs"), 3).text,
                                        json_sprintf("%s, t = %zu", pb_json_get_text(on, "loss"),
                                                     pb_json_get_count(on, "t")),
                                        pb_json_get_text(entry, "title")));
    }
    return rows;
}

#define DECLARED "Is the code what it declares?"
#define COVERED "Which theorems cover it?"
#define MEASURED "What was measured?"

static void write_theory(FILE *file, const json_t *document, pb_markup markup)
{
    if (json_array_size(json_object_get(document, "theory")) == 0)
        return;
    pb_write_heading(file, COVERED, markup);
    pb_write_table(file, coverage_of(document), markup);
    pb_write_heading(file, MEASURED, markup);
    pb_write_table(file, sides_of(document), markup);
}

static json_t *rows_of(const json_t *document)
{
    json_t *rows = json_pack("[[sss]]", "check", "verdict", "what it shows");
    size_t k;
    const json_t *check;
    json_array_foreach (json_object_get(document, "checks"), k, check)
        json_array_append_new(rows, json_pack("[sss]", pb_json_get_text(check, "id"),
                                              pb_json_get_text(check, "verdict"),
                                              pb_json_get_text(check, "message")));
    return rows;
}

static void write_lines(FILE *file, const char *label, const char *text)
{
    char *copy = pb_require_memory(strdup(text)), *rest = copy;
    for (; rest && *rest; label = "") {
        fprintf(file, "  %-8s ", label);
        pb_write_plain(file, strsep(&rest, "\n"));
        fputc('\n', file);
    }
    free(copy);
}

static void write_json(FILE *file, const json_t *check, const char *key, size_t longest)
{
    pb_text text;
    if (!json_object_get(check, key))
        return;
    FILE *stream = pb_text_stream(&text);
    pb_json_write_line(stream, json_object_get(check, key));
    fclose(stream);
    if (text.size <= longest)
        fprintf(file, "  %-8s %s\n", key, text.bytes);
    else
        fprintf(file, "  %-8s %.*s ... %s (whole in result.json)\n", key,
                (int)(longest - END_OF_A_REQUEST), text.bytes,
                text.bytes + text.size - END_OF_A_REQUEST);
    free(text.bytes);
}

static void write_within(FILE *file, const json_t *check, size_t longest)
{
    write_json(file, check, "case", longest);
    write_json(file, check, "twin", longest);
    write_json(file, check, "request", longest);
    write_lines(file, "reply", pb_json_get_text(check, "reply"));
    write_lines(file, "stderr", pb_json_get_text(check, "stderr"));
}

static void write_exchange(FILE *file, const json_t *check, const json_t *settings)
{
    (void)settings;
    write_within(file, check, LONGEST_REQUEST);
}

void pb_write_whole_exchange(FILE *file, const json_t *check, const json_t *settings)
{
    (void)settings;
    write_within(file, check, SIZE_MAX);
}

static void print_row(FILE *file, const char *id, pb_colour colour, const char *verdict,
                      const char *message)
{
    pb_write_plain(file, id);
    pb_colour_on(file, colour);
    fprintf(file, "%*s %-13s", strlen(id) < 16 ? (int)(16 - strlen(id)) : 0, "", verdict);
    pb_colour_on(file, PB_NO_COLOUR);
    pb_write_wrapped(file, message, 30, 30);
}

/* Those with one reason share a line. */
static void print_skipped(FILE *file, const json_t *document)
{
    json_t *reasons = json_object(), *ids;
    const char *reason;
    size_t k;
    const json_t *check;
    json_array_foreach (json_object_get(document, "checks"), k, check)
        if (pb_json_is(check, "verdict", "skipped"))
            pb_json_append(reasons, pb_json_get_text(check, "message"),
                           json_incref(json_object_get(check, "id")));
    json_object_foreach (reasons, reason, ids) {
        pb_error line;
        pb_fail(&line, PB_OK, json_array_size(ids) > 1 ? "%s. So are:" : "%s", reason);
        for (k = 1; k < json_array_size(ids); k++)
            pb_error_list(&line, json_string_value(json_array_get(ids, k)));
        print_row(file, json_string_value(json_array_get(ids, 0)), PB_DIM, "skipped", line.message);
    }
    json_decref(reasons);
}

void pb_print_checks(FILE *file, const json_t *document)
{
    size_t k;
    const json_t *check, *entry;
    pb_write_heading(file, DECLARED, PB_PLAIN);
    json_array_foreach (json_object_get(document, "checks"), k, check) {
        const bool ok = pb_json_get_flag(check, "ok"),
                   violated = pb_json_is(check, "verdict", "violated");
        if (pb_json_is(check, "verdict", "skipped") ||
            (ok && !violated && is_theorem(document, check)))
            continue;
        print_row(file, pb_json_get_text(check, "id"),
                  !ok                                     ? PB_RED
                  : pb_json_is(check, "verdict", "holds") ? PB_GREEN
                                                          : PB_YELLOW,
                  pb_json_get_text(check, "verdict"), pb_json_get_text(check, "message"));
        if (!ok)
            write_exchange(file, check, NULL);
    }
    print_skipped(file, document);
    json_array_foreach (json_object_get(document, "theory"), k, entry) {
        const bool covered = pb_json_get_flag(entry, "covered");
        fputs(k == 0 ? "\n" COVERED "\n" : "", file);
        print_row(file, pb_json_get_text(entry, "claim"), covered ? PB_GREEN : PB_YELLOW,
                  covered ? "covered" : "not covered", pb_json_get_text(entry, "reason"));
    }
    fputs(k > 0 ? "\n" MEASURED "\n" : "\n", file);
    if (k > 0)
        pb_write_table(file, sides_of(document), PB_PLAIN);
    fprintf(file, "%s (%zu requests).\n", headline(document),
            pb_json_get_count(document, "requests"));
}

void pb_write_checks_summary(FILE *file, const json_t *document)
{
    pb_write_heading(file, headline(document), PB_MARKDOWN);
    pb_write_table(file, rows_of(document), PB_MARKDOWN);
    write_theory(file, document, PB_MARKDOWN);
}

void pb_write_checks_page(FILE *file, const json_t *document)
{
    size_t k;
    const json_t *check;
    fprintf(file, "<h1 class=\"%s %s</h1>\n<p>",
            pb_json_get_flag(document, "ok") ? "good\">&#10003;" : "bad\">&#10007;",
            headline(document));
    pb_write_between(file, "Subject: <b>", pb_json_get_text(document, "subject"), "</b>. ");
    fprintf(file,
            "%zu requests. The audit sees only what the subject lists in its reply to hello.</p>\n",
            pb_json_get_count(document, "requests"));

    json_array_foreach (json_object_get(document, "checks"), k, check) {
        if (pb_json_get_flag(check, "ok"))
            continue;
        pb_write_heading(file, pb_json_get_text(check, "id"), PB_HTML);
        pb_write_between(file, "<p>", pb_json_get_text(check, "message"), "</p>\n<pre>");
        pb_write_as_xml(file, write_exchange, check, NULL);
        fputs("</pre>\n", file);
    }
    pb_write_heading(file, DECLARED, PB_HTML);
    pb_write_table(file, rows_of(document), PB_HTML);
    write_theory(file, document, PB_HTML);
}
