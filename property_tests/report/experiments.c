#include "property_tests/report/experiments.h"

#include <math.h>

#include "core/numeric/status.h"
#include "property_tests/report/table.h"
#include "property_tests/report/text.h"

bool pb_is_stability(const json_t *document)
{
    return pb_json_is(json_object_get(document, "settings"), "command", "stability");
}

static json_t *figure(double x, int digits)
{
    return json_string(pb_figure_of(x, digits).text);
}

static json_t *distances_of(const json_t *dataset)
{
    json_t *rows = json_pack("[[ssssssss]]", "loss", "eta", "pass 1", "last pass", "s.d.", "r.m.s.",
                             "Theorem 3", "Theorem 6");
    size_t k;
    const json_t *curve;
    json_array_foreach (json_object_get(dataset, "curves"), k, curve) {
        static const char *const keys[] = {"mean", "sd", "rms", "theorem3", "theorem6"};
        json_t *row = json_pack("[soo]", pb_json_get_text(curve, "loss"),
                                figure(pb_json_get_number(curve, "eta"), 3),
                                figure(pb_json_get_at(curve, "mean", 0), 3));
        for (size_t key = 0; key < PB_LENGTH(keys); key++)
            json_array_append_new(
                row, figure(pb_json_get_at(curve, keys[key],
                                           json_array_size(json_object_get(curve, "passes")) - 1),
                            3));
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *findings_of(const json_t *dataset)
{
    json_t *rows = json_pack("[[ssss]]", "finding", "verdict", "confidence", "means that agree");
    size_t k;
    const json_t *f;
    json_array_foreach (json_object_get(dataset, "findings"), k, f) {
        const double confidence = pb_json_get_number(f, "confidence");
        json_array_append_new(
            rows,
            json_pack("[ssoo]", pb_json_get_text(f, "finding"), pb_json_get_text(f, "verdict"),
                      confidence > 0.9999 ? json_string("over 0.9999") : figure(confidence, 4),
                      json_sprintf("%zu of %zu", pb_json_get_count(f, "agree"),
                                   pb_json_get_count(f, "comparisons"))));
    }
    return rows;
}

static json_t *with_error(const json_t *curve, const char *format, const char *key,
                          const char *error_key, size_t k)
{
    const double x = pb_json_get_at(curve, key, k), error = pb_json_get_at(curve, error_key, k);
    return isnan(x)       ? json_string("-")
           : isnan(error) ? json_sprintf("%.4f", x)
                          : json_sprintf(format, x, error);
}

static json_t *aucs_of(const json_t *dataset)
{
    const json_t *curves = json_object_get(dataset, "curves"), *first = json_array_get(curves, 0),
                 *curve;
    json_t *rows = json_pack("[[s]]", "buffer");
    size_t k;
    json_array_foreach (curves, k, curve)
        json_array_append_new(json_array_get(rows, 0),
                              json_string(pb_json_get_text(curve, "method")));
    json_array_append_new(json_array_get(rows, 0), json_string("RS-x less OAM_gra"));
    for (size_t size = 0; size < json_array_size(json_object_get(first, "sizes")); size++) {
        json_t *row = json_pack("[o]", figure(pb_json_get_at(first, "sizes", size), 9));
        json_array_foreach (curves, k, curve)
            json_array_append_new(row, with_error(curve, "%.4f (%.4f)", "mean", "se", size));
        json_array_append_new(row,
                              with_error(first, "%+.4f (%.4f)", "lead_over_oam", "lead_se", size));
        json_array_append_new(rows, row);
    }
    return rows;
}

static void write_dataset(FILE *file, const json_t *dataset, bool stability, pb_markup markup)
{
    char kappa[64], note[256];
    snprintf(kappa, sizeof kappa, "kappa %s %.4g. The bounds are on the r.m.s. distance",
             pb_json_get_flag(dataset, "kappa_exact") ? "=" : "<=",
             pb_json_get_number(dataset, "kappa"));
    snprintf(note, sizeof note, "%zu rows, %zu features, %zu repetitions; %s.",
             pb_json_get_count(dataset, "rows"), pb_json_get_count(dataset, "features"),
             pb_json_get_count(dataset, "repetitions"),
             stability ? kappa : "mean test AUC (standard error)");
    pb_write_heading(file, pb_json_get_text(dataset, "name"), markup);
    pb_write_paragraph(file, note, markup);
    if (stability)
        pb_write_table(file, findings_of(dataset), markup);
    if (markup == PB_HTML) {
        fputs("<div class=\"panels\">\n", file);
        pb_write_panels(file, dataset, stability);
    }
    fputs(markup == PB_HTML && stability ? "</div>\n" : "", file);
    pb_write_table(file, stability ? distances_of(dataset) : aucs_of(dataset), markup);
    fputs(markup == PB_HTML && !stability ? "</div>\n" : "", file);
}

static void write_datasets(FILE *file, const json_t *document, pb_markup markup)
{
    size_t k;
    const json_t *dataset;
    json_array_foreach (json_object_get(document, "datasets"), k, dataset)
        write_dataset(file, dataset, pb_is_stability(document), markup);
}

void pb_print_experiment(FILE *file, const json_t *document)
{
    write_datasets(file, document, PB_PLAIN);
}

void pb_write_experiment_summary(FILE *file, const json_t *document)
{
    write_datasets(file, document, PB_MARKDOWN);
}

void pb_write_experiment_page(FILE *file, const json_t *document)
{
    fputs(pb_is_stability(document)
              ? "<h1>Stability of pairwise SGD</h1>\n<p>The distance between two runs whose "
                "samples differ in one example, after Lei, Liu and Ying (2021), "
                "section L. A finding that fails on some data is a result, not an error.</p>\n"
              : "<h1>Test AUC against buffer size</h1>\n<p>Online learners with bounded memory, "
                "after Kar et al. (2013). The recipe is ours, not the authors'.</p>\n",
          file);
    write_datasets(file, document, PB_HTML);
}

/* ---- CSV: a row for each point of each curve ---- */

static void write_csv_row(FILE *file, const json_t *curve, const char *const (*columns)[2],
                          size_t k)
{
    for (; (*columns)[0]; columns++) {
        const json_t *value = json_object_get(curve, (*columns)[1]);
        value = json_is_array(value) ? json_array_get(value, k) : value;
        pb_write_csv_value(file, value, columns[1][0] ? ',' : '\n');
    }
}

void pb_write_experiment_csv(FILE *file, const json_t *document)
{
    static const char *const stability[][2] = {{"loss", "loss"},
                                               {"eta", "eta"},
                                               {"pass", "passes"},
                                               {"mean", "mean"},
                                               {"sd", "sd"},
                                               {"rms", "rms"},
                                               {"theorem3", "theorem3"},
                                               {"theorem6", "theorem6"},
                                               {0}};
    static const char *const buffers[][2] = {{"method", "method"},
                                             {"buffer", "sizes"},
                                             {"auc", "mean"},
                                             {"se", "se"},
                                             {"lead_over_oam", "lead_over_oam"},
                                             {"lead_se", "lead_se"},
                                             {0}};
    const char *const(*columns)[2] = pb_is_stability(document) ? stability : buffers;
    size_t set, c;
    const json_t *dataset, *curve;
    fputs("dataset", file);
    for (c = 0; columns[c][0]; c++)
        fprintf(file, ",%s", columns[c][0]);
    fputc('\n', file);
    json_array_foreach (json_object_get(document, "datasets"), set, dataset)
        json_array_foreach (json_object_get(dataset, "curves"), c, curve)
            for (size_t k = 0; k < json_array_size(json_object_get(curve, "mean")); k++) {
                pb_write_csv_value(file, json_object_get(dataset, "name"), ',');
                write_csv_row(file, curve, columns, k);
            }
}
