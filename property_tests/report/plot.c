#include "property_tests/report/plot.h"

#include <math.h>
#include <string.h>

#include "property_tests/report/page.h"
#include "property_tests/report/text.h"

enum {
    LEFT = 62,
    RIGHT = PB_PLOT_WIDTH - 22,
    TOP = 26,
    BOTTOM = PB_PLOT_HEIGHT - 78,
    MOST_DECADES = 12,
    LONGEST_TITLE = 52
};

pb_series *pb_add_series(pb_plot *plot, const char *label, size_t style, pb_stroke stroke)
{
    plot->count += plot->count < PB_MOST_SERIES;
    pb_series *series = &plot->series[plot->count - 1];
    *series = (pb_series){.style = style % 6, .stroke = stroke};
    snprintf(series->label, sizeof series->label, "%s", label);
    return series;
}

void pb_add_point(pb_series *series, double x, double y, double spread)
{
    pb_add_point_between(series, x, y, y - spread, y + spread);
}

void pb_add_point_between(pb_series *series, double x, double y, double low, double high)
{
    if (series->count == PB_MOST_POINTS || !(fabs(x) < 1e300 && fabs(y) < 1e300))
        return;
    series->x[series->count] = x;
    series->y[series->count] = y;
    series->low[series->count] = low > -1e300 ? low : y;
    series->high[series->count++] = high < 1e300 ? high : y;
}

/* ---- axes ---- */

/* `low`, `high` and `step` are powers of ten on a logarithmic axis. */
typedef struct {
    bool log;
    double low, high, step;
    double from, to; /* in pixels */
} axis;

static void take_in(axis *a, double x)
{
    if (a->log && x <= 0)
        return;
    a->low = fmin(a->low, a->log ? log10(x) : x);
    a->high = fmax(a->high, a->log ? log10(x) : x);
}

static void round_out(axis *a)
{
    if (!(a->low <= a->high))
        a->low = a->high = 0;
    if (a->high - a->low <= 1e-9 * fabs(a->high) + 1e-300)
        a->high = a->low + fmax(a->log ? 1 : fabs(a->low), a->low == 0 ? 1 : 1e-300);
    a->low = a->log ? fmax(a->low, a->high - MOST_DECADES) : a->low;
    const double rough = (a->high - a->low) / 5, unit = pow(10, floor(log10(rough)));
    a->step = a->log ? ceil(rough) : unit * (rough > 5 * unit ? 10 : rough > 2 * unit ? 5 : 2);
    a->low = floor(a->low / a->step) * a->step;
    a->high = ceil(a->high / a->step) * a->step;
}

static double place(const axis *a, double x)
{
    const double share = ((a->log ? log10(fmax(x, 1e-308)) : x) - a->low) / (a->high - a->low);
    return a->from + (a->to - a->from) * fmin(fmax(share, 0), 1);
}

static void fit(axis *x, axis *y, const pb_plot *plot)
{
    *x = (axis){plot->log_x, INFINITY, -INFINITY, 0, LEFT, RIGHT};
    *y = (axis){plot->log_y, INFINITY, -INFINITY, 0, BOTTOM, TOP};
    for (const pb_series *s = plot->series; s < plot->series + plot->count; s++)
        for (size_t k = 0; k < s->count; k++) {
            take_in(x, s->x[k]);
            take_in(y, s->y[k]);
            take_in(y, s->high[k]);
            take_in(y, s->y[k] >= 0 ? fmax(s->low[k], 0) : s->y[k]);
        }
    if (!plot->ticks_at_points || !(x->low < x->high))
        round_out(x);
    round_out(y);
}

static void write_tick(FILE *file, const axis *a, double value)
{
    const double at = place(a, value);
    if (a->from == LEFT)
        fprintf(file,
                "<path class=\"grid\" d=\"M%.1f %dV%d\"/><text x=\"%.1f\" y=\"%d\" "
                "text-anchor=\"middle\">%.6g</text>",
                at, TOP, BOTTOM, at, BOTTOM + 16, value);
    else
        fprintf(file,
                "<path class=\"grid\" d=\"M%d %.1fH%d\"/><text x=\"%d\" y=\"%.1f\" "
                "text-anchor=\"end\">%.6g</text>",
                LEFT, at, RIGHT, LEFT - 5, at + 4, value);
}

static void write_ticks(FILE *file, const axis *a)
{
    for (long k = 0; k <= lround((a->high - a->low) / a->step); k++) {
        const double value = (round(a->low / a->step) + (double)k) * a->step;
        write_tick(file, a, a->log ? pow(10, value) : value);
    }
}

/* ---- series ---- */

void pb_write_mark(FILE *file, size_t style, double x, double y)
{
    static const char *const shapes[] = {"m-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0",
                                         "m0 -4.5l4.5 4.5l-4.5 4.5l-4.5 -4.5z",
                                         "m-3 -3h6v6h-6z",
                                         "m0 -4l4 7h-8z",
                                         "m-3.5 0h7m-3.5 -3.5v7",
                                         "m-3.5 -3.5l7 7m0 -7l-7 7"};
    fprintf(file, "<path class=\"mark s%zu%s\" d=\"M%.1f %.1f%s\"/>", style,
            style == 0 ? " solid" : "", x, y, shapes[style]);
}

static void open_line(FILE *file, const pb_series *s)
{
    fprintf(file, "<path class=\"line s%zu\"%s d=\"", s->style,
            s->stroke == PB_DASHED   ? " stroke-dasharray=\"7 4\""
            : s->stroke == PB_DOTTED ? " stroke-dasharray=\"2 3\""
                                     : "");
}

static void write_series(FILE *file, const pb_series *s, const axis *x, const axis *y)
{
    if (s->stroke == PB_JOINED) {
        fprintf(file, "<path class=\"band s%zu\" d=\"", s->style);
        for (size_t k = 0; k < 2 * s->count; k++) {
            const size_t at = k < s->count ? k : 2 * s->count - 1 - k;
            fprintf(file, "%c%.1f %.1f", k ? 'L' : 'M', place(x, s->x[at]),
                    place(y, k < s->count ? s->high[at] : s->low[at]));
        }
        fputs("\"/>", file);
    }
    if (s->stroke != PB_MARKS) {
        open_line(file, s);
        for (size_t k = 0; k < s->count; k++)
            fprintf(file, "%c%.1f %.1f", k ? 'L' : 'M', place(x, s->x[k]), place(y, s->y[k]));
        fputs("\"/>", file);
    }
    for (size_t k = 0; s->stroke <= PB_JOINED && k < s->count;
         k += s->stroke == PB_JOINED ? 1 + s->count / 16 : 1)
        pb_write_mark(file, s->style, place(x, s->x[k]), place(y, s->y[k]));
}

static void write_legend(FILE *file, const pb_plot *plot)
{
    double x = 8, y = BOTTOM + 52;
    for (const pb_series *s = plot->series; s < plot->series + plot->count; s++) {
        const double width = 38 + 6.8 * (double)strlen(s->label);
        if (!*s->label || s->count == 0)
            continue;
        if (x + width > PB_PLOT_WIDTH)
            x = 8, y += 17;
        if (s->stroke != PB_MARKS) {
            open_line(file, s);
            fprintf(file, "M%.1f %.1fh20\"/>", x, y - 4);
        }
        if (s->stroke <= PB_JOINED)
            pb_write_mark(file, s->style, x + 10, y - 4);
        fprintf(file, "<text x=\"%.1f\" y=\"%.1f\">", x + 24, y);
        pb_write_between(file, "", s->label, "</text>");
        x += width;
    }
}

void pb_write_plot(FILE *file, const pb_plot *plot, const char *attributes)
{
    const size_t length = strlen(plot->title);
    const char *title = plot->title + (length > LONGEST_TITLE ? length - LONGEST_TITLE : 0);
    axis x, y;
    fit(&x, &y, plot);
    while ((*title & 0xc0) == 0x80) /* the middle of a character */
        title++;
    fprintf(file, "<svg viewBox=\"0 0 %d %d\" role=\"img\"%s>", PB_PLOT_WIDTH, PB_PLOT_HEIGHT,
            attributes);
    pb_write_between(file, "<title>", plot->title, "</title>");
    pb_write_between(file,
                     title > plot->title ? "<text class=\"title\" x=\"8\" y=\"14\">&#8230;"
                                         : "<text class=\"title\" x=\"8\" y=\"14\">",
                     title, "</text>");
    for (size_t k = 0; x.step == 0 && k < plot->series->count; k++)
        write_tick(file, &x, plot->series->x[k]);
    if (x.step > 0)
        write_ticks(file, &x);
    write_ticks(file, &y);
    fprintf(file, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">", (LEFT + RIGHT) / 2,
            BOTTOM + 32);
    pb_write_xml(file, plot->x_label);
    fputs("</text>", file);
    fprintf(file,
            "<text transform=\"translate(11 %d) rotate(-90)\" text-anchor=\"middle\">%s</text>",
            (TOP + BOTTOM) / 2, plot->y_label);
    for (const pb_series *s = plot->series; s < plot->series + plot->count; s++)
        if (s->count > 0)
            write_series(file, s, &x, &y);
    write_legend(file, plot);
    fputs("</svg>\n", file);
}

/* style.css has its colours as variables, which the tools that turn SVG into PDF do not read. */
static const char paper_style[] =
    "<style>\n"
    "text { font-size: 12px; font-family: sans-serif; fill: #57606a }\n"
    ".title { fill: #1c2128; font-weight: bold } .back { fill: #fff } .grid { stroke: #d5dae0; "
    "fill: none }\n"
    ".line { stroke: currentColor; fill: none; stroke-width: 1.6 }\n"
    ".mark { stroke: currentColor; fill: none; stroke-width: 1.3 }\n"
    ".solid { fill: currentColor } .band { fill: currentColor; opacity: .13 }\n"
    ".s0 { color: #0b62b0 } .s1 { color: #b85400 } .s2 { color: #0a7a58 }\n"
    ".s3 { color: #9a3f8c } .s4 { color: #57606a } .s5 { color: #b3261e }\n"
    "</style>\n";

void pb_open_figure(FILE *file, size_t width, size_t height)
{
    fprintf(file,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%zu\" height=\"%zu\" viewBox=\"0 0 "
            "%zu %zu\">\n",
            width, height, width, height);
    fputs(paper_style, file);
    fputs("<rect class=\"back\" width=\"100%\" height=\"100%\"/>\n", file);
}
