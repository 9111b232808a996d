#include "property_tests/report/checks.h"

#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/memory.h"
#include "property_tests/report/page.h"
#include "property_tests/report/table.h"
#include "property_tests/report/text.h"
#include "property_tests/report/verdicts.h"

enum {
    LONGEST_REQUEST = 1000
};

const json_t *pb_check_with(const json_t *document, const char *verdict, size_t k)
{
    size_t at;
    const json_t *check;
    json_array_foreach (json_object_get(document, "checks"), at, check)
        if (pb_json_is(check, "verdict", verdict) && k-- == 0)
            return check;
    return NULL;
}

static const char *headline(const json_t *document)
{
    if (pb_check_with(document, "violated", 0))
        return "The subject is not the algorithm of the definition";
    if (pb_check_with(document, "error", 0))
        return "The subject broke the protocol, and the audit could not finish";
    if (!pb_check_with(document, "holds", 1))
        return "No check applies";
    return pb_json_get_flag(document, "ok") ? "The subject passed every check that applies"
                                            : "Part of what the subject lists could not be tried";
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

static void write_exchange(FILE *file, const json_t *check, const json_t *settings)
{
    pb_text request;
    FILE *stream = pb_text_stream(&request);
    (void)settings;
    pb_json_write_line(stream, json_object_get(check, "request"));
    fclose(stream);
    fprintf(file, "  request  %.*s%s\n", LONGEST_REQUEST, request.bytes,
            request.size > LONGEST_REQUEST ? "... (whole in result.json)" : "");
    free(request.bytes);
    write_lines(file, "reply", pb_json_get_text(check, "reply"));
    write_lines(file, "stderr", pb_json_get_text(check, "stderr"));
}

void pb_print_checks(FILE *file, const json_t *document)
{
    size_t k;
    const json_t *check;
    json_array_foreach (json_object_get(document, "checks"), k, check) {
        const bool ok = pb_json_get_flag(check, "ok");
        const size_t length = strlen(pb_json_get_text(check, "id"));
        pb_write_plain(file, pb_json_get_text(check, "id"));
        pb_colour_on(file, !ok                                     ? PB_RED
                           : pb_json_is(check, "verdict", "holds") ? PB_GREEN
                                                                   : PB_YELLOW);
        fprintf(file, "%*s %-13s", length < 16 ? (int)(16 - length) : 0, "",
                pb_json_get_text(check, "verdict"));
        pb_colour_on(file, PB_NO_COLOUR);
        pb_write_wrapped(file, pb_json_get_text(check, "message"), 30, 30);
        if (!ok)
            write_exchange(file, check, NULL);
    }
    fprintf(file, "\n%s (%zu requests).\n", headline(document),
            pb_json_get_count(document, "requests"));
}

void pb_write_checks_summary(FILE *file, const json_t *document)
{
    pb_write_heading(file, headline(document), PB_MARKDOWN);
    pb_write_table(file, rows_of(document), PB_MARKDOWN);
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
    pb_write_heading(file, "All checks", PB_HTML);
    pb_write_table(file, rows_of(document), PB_HTML);
}
