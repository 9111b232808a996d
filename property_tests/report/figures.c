/* The experiments' figures. Stability has a panel for each loss, as in the paper, and below each
 * the same runs against their bounds. */
#include <stdlib.h>

#include "property_tests/cases/memory.h"
#include "property_tests/report/experiments.h"
#include "property_tests/report/page.h"
#include "property_tests/report/plot.h"

enum {
    STABILITY_PANELS = 4,
    COLUMNS = 2
};

/* `spread` may name no list. A long curve is thinned, and keeps its last point. */
static void add_curve(pb_series *series, const json_t *curve, const char *x, const char *y,
                      const char *spread)
{
    const size_t count = json_array_size(json_object_get(curve, x)),
                 stride = 1 + count / PB_MOST_POINTS;
    for (size_t k = (count + stride - 1) % stride; k < count; k += stride)
        pb_add_point(series, pb_json_get_at(curve, x, k), pb_json_get_at(curve, y, k),
                     pb_json_get_at(curve, spread, k));
}

static void plot_stability(pb_plot *plot, const json_t *dataset, size_t panel)
{
    const char *loss = panel % 2 ? "logistic" : "hinge";
    const bool bounds = panel >= 2;
    const json_t *curve;
    size_t k, style = 0;
    snprintf(plot->title, sizeof plot->title, "%.200s: %s%s", pb_json_get_text(dataset, "name"),
             loss, bounds ? ", bounds" : "");
    plot->x_label = "passes";
    plot->y_label = bounds ? "root mean square distance" : "distance: mean and s.d.";
    plot->log_y = bounds;
    json_array_foreach (json_object_get(dataset, "curves"), k, curve) {
        char label[32];
        if (!pb_json_is(curve, "loss", loss))
            continue;
        snprintf(label, sizeof label, "η = %g", pb_json_get_number(curve, "eta"));
        add_curve(pb_add_series(plot, label, style, PB_JOINED), curve, "passes",
                  bounds ? "rms" : "mean", bounds ? "" : "sd");
        if (bounds) {
            add_curve(pb_add_series(plot, style == 3 ? "Theorem 3" : "", style, PB_DOTTED), curve,
                      "passes", "theorem3", "");
            add_curve(pb_add_series(plot, style == 3 ? "Theorem 6" : "", style, PB_DASHED), curve,
                      "passes", "theorem6", "");
        }
        style++;
    }
}

static void plot_buffers(pb_plot *plot, const json_t *dataset)
{
    const json_t *curve;
    size_t k;
    snprintf(plot->title, sizeof plot->title, "%s", pb_json_get_text(dataset, "name"));
    plot->x_label = "buffer size";
    plot->y_label = "test AUC: mean and s.e.";
    plot->log_x = plot->ticks_at_points = true;
    json_array_foreach (json_object_get(dataset, "curves"), k, curve)
        add_curve(pb_add_series(plot, pb_json_get_text(curve, "method"), k, PB_JOINED), curve,
                  "sizes", "mean", "se");
}

static void write_panel(FILE *file, const json_t *dataset, bool stability, size_t panel,
                        const char *attributes)
{
    pb_plot *plot = pb_require_memory(calloc(1, sizeof *plot));
    if (stability)
        plot_stability(plot, dataset, panel);
    else
        plot_buffers(plot, dataset);
    pb_write_plot(file, plot, attributes);
    free(plot);
}

void pb_write_panels(FILE *file, const json_t *dataset, bool stability)
{
    for (size_t panel = 0; panel < (stability ? STABILITY_PANELS : 1); panel++)
        write_panel(file, dataset, stability, panel, "");
}

void pb_write_experiment_svg(FILE *file, const json_t *document)
{
    const json_t *datasets = json_object_get(document, "datasets");
    const size_t each = pb_is_stability(document) ? STABILITY_PANELS : 1,
                 panels = each * json_array_size(datasets);
    const size_t width = (panels > 1 ? COLUMNS : 1) * (size_t)PB_PLOT_WIDTH,
                 height = (panels + 1) / COLUMNS * PB_PLOT_HEIGHT;
    pb_open_figure(file, width, height);
    for (size_t k = 0; k < panels; k++) {
        char place[100];
        snprintf(place, sizeof place, " x=\"%zu\" y=\"%zu\" width=\"%d\" height=\"%d\"",
                 k % COLUMNS * PB_PLOT_WIDTH, k / COLUMNS * PB_PLOT_HEIGHT, PB_PLOT_WIDTH,
                 PB_PLOT_HEIGHT);
        write_panel(file, json_array_get(datasets, k / each), each > 1, k % each, place);
    }
    fputs("</svg>\n", file);
}
