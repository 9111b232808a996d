#include <string.h>

#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/commands.h"
#include "property_tests/report/record.h"
#include "property_tests/report/text.h"

enum {
    NAME_WIDTH = 16
};

static void print_heading(const char *heading)
{
    putchar('\n');
    pb_colour_on(stdout, PB_BOLD);
    fputs(heading, stdout);
    pb_colour_on(stdout, PB_NO_COLOUR);
    putchar('\n');
}

static void print_paragraph(const char *heading, const char *text)
{
    if (text) {
        print_heading(heading);
        fputs("  ", stdout);
        pb_write_wrapped(stdout, text, 2, 2);
    }
}

static void print_entry(const char *name, const char *text)
{
    const size_t length = strlen(name) > NAME_WIDTH ? strlen(name) : NAME_WIDTH;
    fputs("  ", stdout);
    pb_write_plain(stdout, name);
    printf("%*s", *text ? (int)(length - strlen(name) + 2) : 0, "");
    pb_write_wrapped(stdout, text, length + 4, NAME_WIDTH + 4);
}

/* Each entry's name, and beside it `prefix` and its value under `key`. */
static void print_entries(const char *heading, const json_t *entries, const char *prefix,
                          const char *key)
{
    size_t k;
    const json_t *entry;
    if (json_array_size(entries) > 0)
        print_heading(heading);
    json_array_foreach (entries, k, entry) {
        pb_error text;
        pb_fail(&text, PB_OK, "%s%s", prefix, pb_json_get_text(entry, key));
        print_entry(pb_json_get_text(entry, "name"), text.message);
    }
}

static void print_lines(const pb_claim *claim)
{
    print_heading("Lines");
    for (const pb_line *line = claim->lines; line->lhs; line++) {
        pb_error text;
        pb_fail(&text, PB_OK, "%s %s %s%s%s", line->lhs, line->identity ? "=" : "<=", line->rhs,
                line->when ? ", where " : "", line->when ? line->when : "");
        print_entry(pb_line_name(line), text.message);
    }
}

static void print_claim(const pb_claim *claim, const json_t *record)
{
    static const char *const provenances[] = {"as printed",
                                              "reconstructed by us, so the paper may say otherwise",
                                              "derived here, and not the authors' statement"};
    printf("%s: ", claim->id);
    pb_write_wrapped(stdout, claim->title, strlen(claim->id) + 2, 2);
    pb_write_wrapped(stdout, pb_json_get_text(record, "source"), 0, 2);
    printf("Kind: %s. Expected: %s%s%s.\nProvenance: %s.\n", pb_json_get_text(record, "kind"),
           pb_json_get_text(record, "expected"), claim->erratum ? ", as " : "",
           claim->erratum ? pb_kind_of_erratum(record) : "", provenances[claim->provenance]);
    print_paragraph("Statement", claim->statement);
    print_lines(claim);
    print_entries("Hypotheses", json_object_get(record, "hypotheses"), "", "formula");
    print_paragraph("Why it is false", claim->erratum);
    print_paragraph("Repair", claim->repair);
    print_entries("Keys of a case (a formula may use the numbers)", json_object_get(record, "keys"),
                  "", "meaning");
    print_entries("Quantities", json_object_get(record, "quantities"), "", "meaning");
    print_entries("Instances", json_object_get(record, "instances"), "from --effort ", "effort");
    print_entries("Controls", json_object_get(record, "controls"), "on ", "on");
    print_paragraph("Powerless", claim->powerless);
}

static pb_exit explain(const pb_arguments *args)
{
    const pb_claim *claim = pb_require_claim(pb_operand(args, 0));
    json_t *document = pb_json_document();
    json_object_update_new(document, pb_claim_record(claim));
    if (!pb_print_json(args, document))
        print_claim(claim, document);
    json_decref(document);
    return PB_EXIT_OK;
}

const pb_command pb_explain_command = {
    "explain", "ID", "show a claim's statement, quantities, instances and controls",
    1,         1,    .run = explain};
