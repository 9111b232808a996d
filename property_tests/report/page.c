#include "property_tests/report/page.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/builtin.h"
#include "property_tests/report/text.h"

#define COVERAGE "build/coverage/html/index.html"

void pb_write_style(FILE *file)
{
    const pb_fixture *style = pb_fixture_under("property_tests/report/style.css", 0);
    fprintf(file, "<style>\n%.*s</style>\n", (int)style->size, (const char *)style->bytes);
}

void pb_write_between(FILE *file, const char *before, const char *text, const char *after)
{
    if (!*text)
        return;
    fputs(before, file);
    pb_write_xml(file, text);
    fputs(after, file);
}

/* The link is relative, so that it survives when both folders are moved. */
static void write_coverage_link(FILE *file, const char *folder)
{
    char from[PATH_MAX + 1], to[PATH_MAX];
    if (!realpath(folder, from) || !realpath(COVERAGE, to))
        return;
    memcpy(from + strlen(from), "/", 2);
    size_t shared = 0;
    for (size_t k = 0; from[k] && from[k] == to[k]; k++)
        shared = from[k] == '/' ? k + 1 : shared;
    fputs(" &#183; <a href=\"./", file);
    for (const char *p = from + shared; *p; p++)
        fputs(*p == '/' ? "../" : "", file);
    for (const char *p = to + shared; *p; p++)
        fprintf(file, strchr("/.-_", *p) || (*p >= 'a' && *p <= 'z') ? "%c" : "%%%02x",
                (unsigned char)*p);
    fputs("\">coverage report</a>", file);
}

static void write_settings(FILE *file, const json_t *document)
{
    static const char *const keys[] = {"seed",  "effort", "task",  "loss",
                                       "scale", "rows",   "bound", "line"};
    const json_t *settings = json_object_get(document, "settings"),
                 *shard = json_object_get(document, "shard"), *data;
    size_t k;
    pb_write_between(file, "pairbound ", pb_json_get_text(settings, "command"), "");
    for (k = 0; k < PB_LENGTH(keys); k++)
        if (json_object_get(settings, keys[k])) {
            fprintf(file, " &#183; %s ", keys[k]);
            pb_write_xml(file, pb_json_get_text(settings, keys[k]));
        }
    json_array_foreach (
        json_object_get(document, "claims") ? json_object_get(settings, "data") : NULL, k, data)
        pb_write_between(file, " &#183; data ", pb_json_get_text(data, "name"), "");
    if (shard)
        fprintf(file, " &#183; <b>only shard %zu of %zu</b>", pb_json_get_count(shard, "index"),
                pb_json_get_count(shard, "count"));
}

void pb_write_page(FILE *file, const json_t *document, void (*body)(FILE *, const json_t *),
                   const char *folder)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
          "'unsafe-inline'\">\n"
          "<title>pairbound report</title>\n",
          file);
    pb_write_style(file);
    fputs("</head>\n<body>\n<p class=\"soft\">", file);
    write_settings(file, document);
    write_coverage_link(file, folder);
    fputs("</p>\n", file);
    body(file, document);
    pb_write_between(
        file, "<footer>pairbound ",
        pb_json_get_text(json_object_get(document, "settings"), "version"),
        ". A passed check is evidence, not proof. The numbers are in result.json.</footer>\n");
    fputs("</body>\n</html>\n", file);
}
