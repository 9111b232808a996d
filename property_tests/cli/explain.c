#include <stdlib.h>
#include <string.h>

#include "property_tests/audit/audit.h"
#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/commands.h"
#include "property_tests/report/record.h"
#include "property_tests/report/text.h"
#include "property_tests/report/verdicts.h"
#include "theorems/instances/named.h"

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

static void print_lines(const json_t *record)
{
    size_t k;
    const json_t *line;
    print_heading("Lines");
    json_array_foreach (json_object_get(record, "lines"), k, line) {
        pb_error text;
        const char *when = pb_json_get_text(line, "when");
        pb_fail(&text, PB_OK, "%s%s %s %s%s%s",
                pb_json_get_flag(line, "exists") ? "on some case, " : "",
                pb_json_get_text(line, "lhs"), pb_json_get_text(line, "relation"),
                pb_json_get_text(line, "rhs"), *when ? ", where " : "", when);
        print_entry(pb_json_get_text(line, "name"), text.message);
    }
}

static void print_text(const char *text)
{
    if (*text)
        print_heading("Text");
    char *copy = pb_require_memory(strdup(text));
    for (char *rest = copy; rest && *rest;) {
        char *line = strsep(&rest, "\n");
        fputs(*line ? "  " : "", stdout);
        for (; line; fputs(line ? "    " : "\n", stdout))
            pb_write_plain(stdout, strsep(&line, "\t"));
    }
    free(copy);
}

/* What the names in capitals stand for, in the titles of its instances and controls. */
static void put_named_cases(json_t *record, const pb_claim *claim)
{
    json_t *named = json_array();
    for (size_t k = 0; pb_named_case_at(k); k++) {
        const pb_named_case *c = pb_named_case_at(k);
        bool used = false;
        for (const pb_instance *const *instance = claim->instances; *instance; instance++)
            used = used || pb_mentions((*instance)->name, c->name);
        for (const pb_control *control = claim->controls; control->name; control++)
            used = used || pb_mentions(control->on->name, c->name);
        if (used)
            json_array_append_new(named,
                                  json_pack("{ss ss}", "name", c->name, "meaning", c->meaning));
    }
    pb_json_put(record, "named_cases", named);
}

static void print_claim(const pb_claim *claim, const json_t *record)
{
    static const char *const provenances[] = {"as printed",
                                              "reconstructed by us, so the paper may say otherwise",
                                              "derived here, and not the authors' statement"};
    printf("%s: ", claim->id);
    pb_write_wrapped(stdout, claim->title, strlen(claim->id) + 2, 2);
    if (claim->source)
        pb_write_wrapped(stdout, claim->source, 0, 2);
    printf("Kind: %s. Expected: %s%s%s.\nProvenance: %s.\n", pb_json_get_text(record, "kind"),
           pb_json_get_text(record, "expected"), claim->erratum ? ", as " : "",
           claim->erratum ? pb_kind_of_erratum(record) : "", provenances[claim->provenance]);
    print_paragraph("Statement", claim->statement);
    print_lines(record);
    print_entries("Hypotheses", json_object_get(record, "hypotheses"), "", "formula");
    print_paragraph("Why it is false", claim->erratum);
    print_paragraph("Repair", claim->repair);
    print_entries("Keys of a case (a formula may use the numbers)", json_object_get(record, "keys"),
                  "", "meaning");
    print_entries("Quantities", json_object_get(record, "quantities"), "", "meaning");
    print_entries("Instances (named cases, which every run tries)",
                  json_object_get(record, "instances"), "from --effort ", "effort");
    print_entries("Controls (planted faults, which it must catch)",
                  json_object_get(record, "controls"), "on ", "on");
    print_entries("The named cases", json_object_get(record, "named_cases"), "", "meaning");
    print_paragraph("Powerless", claim->powerless);
    print_text(pb_json_get_text(record, "text"));
}

/* False unless the operand names a check of `audit` that is no claim. */
static bool explain_check(const pb_arguments *args)
{
    const pb_audit_check *check = pb_audit_check_named(pb_operand(args, 0));
    if (!check || !check->method || pb_find_claim(check->id))
        return false;
    json_t *document = pb_json_document();
    json_object_update_new(document,
                           json_pack("{ss ss ss ss ss}", "id", check->id, "kind", "audit", "op",
                                     check->op, "title", check->shows, "method", check->method));
    if (!pb_print_json(args, document)) {
        printf("%s: a check of `pairbound audit`, on the request `%s`\n", check->id, check->op);
        print_paragraph("What it shows", check->shows);
        print_paragraph("How", check->method);
    }
    json_decref(document);
    return true;
}

/* The document of one claim is its record. */
static pb_exit explain(const pb_arguments *args)
{
    if (explain_check(args))
        return PB_EXIT_OK;
    const pb_selection chosen = pb_select_named_claims(args);
    json_t *document = pb_json_document(), *records = json_array();
    for (size_t k = 0; k < chosen.count; k++) {
        json_array_append_new(records, pb_claim_record(chosen.claim[k]));
        put_named_cases(json_array_get(records, k), chosen.claim[k]);
    }
    if (chosen.count == 1)
        json_object_update(document, json_array_get(records, 0));
    else
        json_object_set(document, "claims", records);
    for (size_t k = pb_print_json(args, document) ? chosen.count : 0; k < chosen.count; k++) {
        fputs(k ? "\n" : "", stdout);
        print_claim(chosen.claim[k], json_array_get(records, k));
    }
    json_decref(records);
    json_decref(document);
    return PB_EXIT_OK;
}

const pb_command pb_explain_command = {
    "explain",
    "ID | FILE.claim",
    "show a claim's statement, quantities and controls, or an audit's check",
    1,
    1,
    .run = explain,
    true};
