#include "property_tests/report/proofs.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "core/numeric/status.h"
#include "property_tests/cases/memory.h"
#include "property_tests/report/text.h"

enum {
    MOST_ON_A_TERMINAL = 12 /* inequalities of a sum */
};

__attribute__((format(printf, 3, 4))) static void say(FILE *file, pb_markup markup,
                                                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_t *text = json_vsprintf(format, arguments);
    va_end(arguments);
    pb_write_paragraph(file, text ? json_string_value(text) : "", markup);
    json_decref(text);
}

static json_t *parameters_of(const json_t *set)
{
    pb_text text;
    FILE *file = pb_text_stream(&text);
    const char *name, *separator = "";
    json_t *value;
    json_object_foreach ((json_t *)set, name, value) {
        fprintf(file, "%s%s=%s", separator, name,
                json_is_string(value) ? json_string_value(value)
                                      : pb_figure_of(json_number_value(value), 15).text);
        separator = ", ";
    }
    fputs(*separator ? "" : "any parameters", file);
    fclose(file);
    json_t *spelt = pb_json_text(text.bytes);
    free(text.bytes);
    return spelt;
}

/* Rounded away from the worst case, so that the two ends still enclose it. */
static pb_figure end_of(const json_t *proof, const char *key, double (*outward)(double))
{
    const double x = pb_json_get_number(proof, key), unit = pow(10, floor(log10(fabs(x))) - 7);
    return pb_figure_of(x == 0 || x == 1 ? x : outward(x / unit) * unit, 8);
}

static json_t *table_of(const json_t *proofs)
{
    json_t *rows = json_pack("[[ssssss]]", "claim", "line", "at", "verdict", "lower", "upper");
    size_t k;
    const json_t *proof;
    json_array_foreach (proofs, k, proof)
        json_array_append_new(rows, json_pack("[ssosss]", pb_json_get_text(proof, "claim"),
                                              pb_json_get_text(proof, "line"),
                                              parameters_of(json_object_get(proof, "exactly")),
                                              pb_json_get_text(proof, "verdict"),
                                              end_of(proof, "lower", floor).text,
                                              end_of(proof, "upper", ceil).text));
    return rows;
}

static void write_sum(FILE *file, const json_t *proof, pb_markup markup)
{
    static const char *const tables[] = {"inequalities", "points", "vectors"};
    const json_t *sum = json_object_get(proof, "sum");
    const size_t terms = json_array_size(json_object_get(sum, "inequalities")) - 1;
    if (markup == PB_PLAIN && terms > MOST_ON_A_TERMINAL) {
        say(file, markup,
            "The proof is a weighted sum of %zu inequalities, which the report lists.", terms);
        return;
    }
    if (pb_json_get_count(proof, "problems") > 1)
        say(file, markup,
            "The certificate has a proof for each of %zu problems. This is the one with the "
            "largest ratio.",
            pb_json_get_count(proof, "problems"));
    say(file, markup,
        terms == 0 ? "The difference of the two sides is a sum of squares."
                   : "Add these inequalities with their weights. What is left of the bound is a "
                     "sum of squares. From a point x to a point x', d = x' - x, "
                     "e is the change of the gradient g, and D = f(x') - f(x) - <g, d>.");
    for (size_t k = 0; k < PB_LENGTH(tables) && terms > 0; k++)
        if (json_array_size(json_object_get(sum, tables[k])) > 1)
            pb_write_table(file, json_incref(json_object_get(sum, tables[k])), markup);
}

static void write_proof(FILE *file, const json_t *proof, pb_markup markup, bool with_sum)
{
    json_t *at = parameters_of(json_object_get(proof, "exactly")),
           *title = json_sprintf("%s, line %s, at %s: %s", pb_json_get_text(proof, "claim"),
                                 pb_json_get_text(proof, "line"), json_string_value(at),
                                 pb_json_get_text(proof, "verdict"));
    pb_write_heading(file, json_string_value(title), markup);
    json_decref(at);
    json_decref(title);
    say(file, markup, "%s", pb_json_get_text(proof, "statement"));
    if (*pb_json_get_text(proof, "reason"))
        say(file, markup, "Cause: %s.", pb_json_get_text(proof, "reason"));
    if (pb_json_get_flag(proof, "rounded_steps") && !pb_json_is(proof, "verdict", "inapplicable"))
        say(file, markup,
            "An irrational factor of a vector was rounded to 12 digits. The result is about the "
            "algorithm with that factor.");
    if (with_sum && json_is_object(json_object_get(proof, "sum")))
        write_sum(file, proof, markup);
    if (*pb_json_get_text(proof, "certificate"))
        say(file, markup, "Certificate, for `pairbound prove --check`: %s",
            pb_json_get_text(proof, "certificate"));
    if (*pb_json_get_text(proof, "witness"))
        say(file, markup, "Worst case, for `pairbound replay`: %s",
            pb_json_get_text(proof, "witness"));
}

void pb_write_proofs(FILE *file, const json_t *document, pb_markup markup)
{
    const json_t *proofs = json_object_get(document, "proofs"), *proof;
    const bool all = markup != PB_PLAIN || json_array_size(proofs) == 1;
    size_t k;
    pb_write_table(file, table_of(proofs), markup);
    say(file, markup,
        "Lower and upper enclose the worst lhs/rhs over all losses of the class, in any dimension, "
        "at these parameters only.");
    json_array_foreach (proofs, k, proof)
        if (all || !pb_json_is(proof, "verdict", "proved"))
            write_proof(file, proof, markup, all);
}

void pb_print_proofs(FILE *file, const json_t *document)
{
    pb_write_proofs(file, document, PB_PLAIN);
}

void pb_write_proofs_page(FILE *file, const json_t *document)
{
    fputs("<h1>Worst cases</h1>\n", file);
    pb_write_proofs(file, document, PB_HTML);
}

void pb_print_check_of_certificate(FILE *file, const json_t *result)
{
    if (!pb_json_get_flag(result, "ok")) {
        say(file, PB_PLAIN, "The certificate is invalid: %s.", pb_json_get_text(result, "reason"));
        return;
    }
    json_t *at = parameters_of(json_object_get(result, "set"));
    say(file, PB_PLAIN, "The certificate is valid: %s, line %s, has lhs/rhs <= %s at %s.",
        pb_json_get_text(result, "claim"), pb_json_get_text(result, "line"),
        end_of(result, "upper", ceil).text, json_string_value(at));
    json_decref(at);
    if (*pb_json_get_text(result, "bound"))
        say(file, PB_PLAIN, "Its bound is %s.", pb_json_get_text(result, "bound"));
    size_t k;
    const json_t *hypothesis;
    json_array_foreach (json_object_get(result, "assume"), k, hypothesis)
        say(file, PB_PLAIN, "It also assumes %s.", json_string_value(hypothesis));
}
