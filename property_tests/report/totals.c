#include "property_tests/report/totals.h"

#include <stdarg.h>
#include <string.h>

#include "property_tests/cases/table.h"

/* A control's kind is read from the claim's record, where every release has it. */
static void count_controls(pb_totals *t, const json_t *claim)
{
    const json_t *controls = json_object_get(claim, "controls"),
                 *planted = json_object_get(json_object_get(claim, "record"), "controls"), *control;
    size_t k;
    t->controls += pb_json_get_count(controls, "run");
    t->caught += pb_json_get_count(controls, "caught");
    t->skipped += pb_json_get_count(controls, "skipped");
    json_array_foreach (json_object_get(controls, "each"), k, control)
        if (pb_json_is(control, "result", "caught"))
            ++*(pb_json_is(json_array_get(planted, k), "fault", "code")         ? &t->of_code
                : pb_json_is(json_array_get(planted, k), "fault", "hypothesis") ? &t->of_hypotheses
                                                                                : &t->of_formulas);
}

pb_totals pb_totals_of(const json_t *document)
{
    pb_totals t = {0};
    size_t k;
    const json_t *claim;
    json_array_foreach (json_object_get(document, "claims"), k, claim) {
        const bool ok = pb_json_get_flag(claim, "ok"), held = pb_json_is(claim, "verdict", "holds"),
                   printed = pb_json_is(json_object_get(claim, "record"), "provenance", "printed");
        t.claims++;
        t.failed += !ok;
        t.applied += !pb_json_is(claim, "verdict", "inapplicable");
        t.held += held;
        *(printed ? &t.slips : &t.readings) += ok && pb_json_is(claim, "verdict", "violated");
        t.tight += held && pb_json_get_number(claim, "tightness") > PB_TIGHT;
        t.powerless += pb_json_get_flag(claim, "powerless");
        t.probes += pb_json_get_count(claim, "probes");
        t.cases += pb_json_get_count(claim, "cases") - pb_json_get_count(claim, "probes");
        t.undecided += pb_json_get_count(claim, "undecided");
        t.undecided_probes += pb_json_get_count(claim, "undecided_probes");
        t.overflowed += pb_json_get_count(claim, "overflowed");
        t.goldens += pb_json_get_count(claim, "goldens");
        t.own_goldens += pb_json_get_count(claim, "own_goldens");
        t.skipped += pb_json_get_count(claim, "instances_skipped");
        count_controls(&t, claim);
    }
    return t;
}

size_t pb_decided_claims(const pb_totals *t)
{
    return t->held + t->slips + t->readings;
}

/* ---- sizes ---- */

static bool is_rising(const json_t *claim, const char *size)
{
    size_t k;
    const json_t *name;
    json_array_foreach (json_object_get(claim, "rising"), k, name)
        if (json_is_string(name) && strcmp(json_string_value(name), size) == 0)
            return true;
    return false;
}

__attribute__((format(printf, 2, 3))) static void add(pb_sentences *s, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->text + strlen(s->text), sizeof s->text - strlen(s->text), format, arguments);
    va_end(arguments);
}

pb_sentences pb_greatest_sizes(const json_t *claim)
{
    pb_sentences s = {""};
    json_t *sizes = json_object_get(claim, "sizes"), *ends;
    const char *name;
    json_object_foreach (sizes, name, ends)
        if (strlen(name) == 1 || json_object_size(sizes) <= 2)
            add(&s, "%s%s %.0f%s", *s.text ? ", " : "", name,
                json_number_value(json_array_get(ends, 1)), is_rising(claim, name) ? "+" : "");
    return s;
}

static void add_names(pb_sentences *s, const char *before, const json_t *names, const char *after)
{
    size_t k;
    const json_t *name;
    json_array_foreach (names, k, name)
        add(s, "%s%s%s",
            k == 0                           ? before
            : k + 1 < json_array_size(names) ? ", "
                                             : " and ",
            json_is_string(name) ? json_string_value(name) : "?",
            k + 1 == json_array_size(names) ? after : "");
}

bool pb_is_cut(const json_t *claim)
{
    size_t k;
    const json_t *one;
    bool cut = false;
    json_array_foreach (json_object_get(claim, "whole_files"), k, one)
        cut = cut || pb_json_get_flag(one, "too_large");
    return cut && !json_is_number(json_object_get(claim, "full_size_ratio"));
}

static void add_whole_file(pb_sentences *s, const json_t *one)
{
    const size_t rows = pb_json_get_count(one, "rows"),
                 pass = pb_json_get_count(one, "rows_of_a_pass");
    const bool decided = pb_json_get_flag(one, "decided"),
               full = decided && pb_json_get_flag(one, "full_size");
    add(s, " On %.200s, of %zu rows, ", pb_json_get_text(one, "data"),
        pb_json_get_count(one, "rows_of_file"));
    if (full) {
        add(s, "a pass over %zu was decided", rows);
        if (json_is_number(json_object_get(one, "ratio")))
            add(s, ", with lhs/rhs %.3g", pb_json_get_number(one, "ratio"));
    } else {
        add(s, "the full size %s",
            pb_json_get_flag(one, "too_large") ? "did not fit the budget" : "was not decided");
        if (pass > 0)
            add(s, "; a pass over %zu was decided", pass);
        if (decided && rows > pass)
            add(s, "; %zu were decided with smaller counts", rows);
    }
    add(s, ".");
}

pb_sentences pb_rows_in_cases(const json_t *document)
{
    pb_sentences s = {""};
    size_t k, whole = 0, full = 0, cut = 0;
    const json_t *claim;
    json_array_foreach (json_object_get(document, "claims"), k, claim) {
        const json_t *first = json_array_get(json_object_get(claim, "whole_files"), 0);
        whole += first != NULL;
        full += pb_json_get_flag(first, "full_size") && pb_json_get_flag(first, "decided") &&
                !pb_is_cut(claim);
        cut += pb_is_cut(claim);
    }
    const bool files =
        json_array_size(json_object_get(json_object_get(document, "settings"), "data")) > 0;
    if (files && whole > 0)
        add(&s, "Decided at full size: %zu of the %zu that can take all the rows. ", full, whole);
    if (cut > 0)
        add(&s,
            "For %zu (* in the table) the full size was too large for the budget, and the largest "
            "cases that fit were tried%s. ",
            cut, files ? "; --seconds raises the budget" : "");
    if (files)
        add(&s, "Each %scase is a seeded choice of at most %d rows (and %d features for a metric).",
            whole ? "other " : "", PB_MAX_CASE_ROWS, PB_MAX_METRIC_FEATURES);
    return s;
}

pb_sentences pb_coverage_of(const json_t *claim)
{
    size_t k;
    const json_t *one;
    pb_sentences s = {""};
    json_t *ends;
    const char *name;
    json_object_foreach (json_object_get(claim, "sizes"), name, ends)
        add(&s, "%s%s from %.0f to %.0f", *s.text ? ", " : " Decided with ", name,
            json_number_value(json_array_get(ends, 0)), json_number_value(json_array_get(ends, 1)));
    add(&s, "%s", *s.text ? "." : "");
    json_array_foreach (json_object_get(claim, "whole_files"), k, one)
        add_whole_file(&s, one);
    add_names(&s, " lhs/rhs was still rising with ", json_object_get(claim, "rising"),
              " when the budget ended, so a larger case may break it.");
    add_names(&s, " No case was decided on the line ", json_object_get(claim, "undecided_lines"),
              ".");
    if (pb_json_get_count(claim, "by_normal_limit") > 0)
        add(&s, " %zu held only by a normal approximation.",
            pb_json_get_count(claim, "by_normal_limit"));
    if (pb_json_get_count(claim, "overflowed") > 0)
        add(&s, " %zu overflowed or were undefined. The first: %s.",
            pb_json_get_count(claim, "overflowed"), pb_json_get_text(claim, "first_overflow"));
    return s;
}

/* ---- the whole ---- */

static const char *headline_of_one(const json_t *claim, const json_t *settings)
{
    const bool waived = json_object_get(settings, "waive"),
               conjecture = waived || json_object_get(settings, "bound") ||
                            json_object_get(settings, "assume");
    if (pb_json_is(claim, "verdict", "error"))
        return "The run ended in an error, and shows nothing either way";
    if (pb_json_is(claim, "verdict", "inapplicable"))
        return "No case applies, so nothing was checked";
    if (pb_json_is(claim, "verdict", "inconclusive"))
        return conjecture ? "The conjecture could not be decided"
                          : "The claim could not be decided";
    if (pb_json_get_flag(claim, "ok"))
        return conjecture ? "No case breaks the conjecture" : "The claim is as expected";
    if (!conjecture || !pb_json_is(claim, "verdict", "violated"))
        return "The claim is not as expected";
    return waived && !json_object_get(settings, "bound") ? "The claim needs what was waived"
                                                         : "The conjecture does not stand";
}

void pb_write_headline(FILE *file, const json_t *document)
{
    const pb_totals t = pb_totals_of(document);
    if (t.claims == 1)
        fputs(headline_of_one(json_array_get(json_object_get(document, "claims"), 0),
                              json_object_get(document, "settings")),
              file);
    else if (t.failed > 0)
        fprintf(file, "%zu of %zu claims %s not as expected", t.failed, t.claims,
                t.failed == 1 ? "is" : "are");
    else if (t.applied == 0)
        fputs("No claim applies", file);
    else if (pb_decided_claims(&t) == 0)
        fputs("No claim could be decided", file);
    else if (pb_decided_claims(&t) < t.claims)
        fprintf(file, "All %zu claims that could be decided, of %zu, are as expected",
                pb_decided_claims(&t), t.claims);
    else
        fprintf(file, "All %zu claims are as expected", t.claims);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

pb_sentences pb_power_of(const json_t *document)
{
    pb_sentences s = {""};
    const pb_totals t = pb_totals_of(document);
    const json_t *first = json_array_get(json_object_get(document, "claims"), 0);
    if (t.claims > 1)
        add(&s, "%zu held. ", t.held);
    if (t.claims > 1 && t.slips + t.readings > 0)
        add(&s, "Refuted as expected: %zu printed slip%s, and %zu reading%s of ours. ", t.slips,
            plural(t.slips), t.readings, plural(t.readings));
    add(&s, "Tried %zu case%s (%zu undecided)", t.cases, plural(t.cases), t.undecided);
    if (t.probes > 0)
        add(&s, " and %zu probes of a search (%zu undecided)", t.probes, t.undecided_probes);
    add(&s, ".");
    if (t.claims == 1 && !pb_json_is(first, "verdict", "violated"))
        add(&s, "%s", pb_coverage_of(first).text);
    else if (t.claims > 1 && t.overflowed > 0)
        add(&s, " Of the undecided, %zu overflowed; the report names the first of each claim.",
            t.overflowed);
    if (t.controls > 0)
        add(&s,
            " %zu of %zu controls were caught: %zu with faulty code, %zu with a wrong formula "
            "and %zu with a broken hypothesis.",
            t.caught, t.controls, t.of_code, t.of_formulas, t.of_hypotheses);
    if (t.powerless > 0)
        add(&s, " %zu claim%s no control.", t.powerless, t.powerless == 1 ? " has" : "s have");
    if (t.skipped > 0)
        add(&s, " %zu instances and controls need more effort, and were skipped.", t.skipped);
    return s;
}
