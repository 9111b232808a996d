/* One JUnit test case a claim, or a check of an audit. */
#include <math.h>
#include <string.h>

#include "property_tests/report/checks.h"
#include "property_tests/report/text.h"
#include "property_tests/report/verdicts.h"

static const char *element_of(const json_t *item)
{
    const char *verdict = pb_json_get_text(item, "verdict");
    if (!pb_json_get_flag(item, "ok"))
        return strcmp(verdict, "error") == 0 ? "error" : "failure";
    return strcmp(verdict, "inapplicable") == 0 || strcmp(verdict, "skipped") == 0 ||
                   strcmp(verdict, "inconclusive") == 0
               ? "skipped"
               : "";
}

/* 0 for a claim that an earlier run finished. */
static double seconds_of(const json_t *item, const json_t *document)
{
    const json_t *times = json_object_get(json_object_get(document, "run"), "times");
    return fmax(pb_json_get_number(times, pb_json_get_text(item, "id")), 0);
}

static void write_test_case(FILE *file, const json_t *item, const json_t *document)
{
    const char *element = element_of(item);
    fputs("    <testcase classname=\"pairbound\" name=\"", file);
    pb_write_xml(file, pb_json_get_text(item, "id"));
    fprintf(file, "\" time=\"%.3f", seconds_of(item, document));
    if (!*element) {
        fputs("\"/>\n", file);
        return;
    }
    fprintf(file, "\">\n      <%s message=\"", element);
    pb_write_xml(file,
                 pb_json_get_text(item, json_object_get(item, "message") ? "message" : "verdict"));
    fputs("\">", file);
    if (json_object_get(item, "record"))
        pb_write_as_xml(file, pb_write_evidence, item, json_object_get(document, "settings"));
    else if (json_object_get(item, "request"))
        pb_write_as_xml(file, pb_write_whole_exchange, item, NULL);
    fprintf(file, "</%s>\n    </testcase>\n", element);
}

void pb_write_junit(FILE *file, const json_t *document)
{
    const json_t *items = json_object_get(document, json_object_get(document, "checks") ? "checks"
                                                                                        : "claims"),
                 *item;
    size_t k, failures = 0, errors = 0, skipped = 0;
    double seconds = 0;
    json_array_foreach (items, k, item) {
        failures += strcmp(element_of(item), "failure") == 0;
        errors += strcmp(element_of(item), "error") == 0;
        skipped += strcmp(element_of(item), "skipped") == 0;
        seconds += seconds_of(item, document);
    }
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"pairbound\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
            "skipped=\"%zu\" time=\"%.3f\">\n",
            json_array_size(items), failures, errors, skipped, seconds);
    json_array_foreach (items, k, item)
        write_test_case(file, item, document);
    fputs("  </testsuite>\n</testsuites>\n", file);
}
