/* Small SVG plots. Each style has its own mark as well as its own colour. */
#ifndef PB_PLOT_H
#define PB_PLOT_H

#include <stdbool.h>
#include <stdio.h>

enum {
    PB_PLOT_WIDTH = 420,
    PB_PLOT_HEIGHT = 320,
    PB_MOST_SERIES = 12,
    PB_MOST_POINTS = 100
};

typedef enum {
    PB_MARKS,
    PB_JOINED,
    PB_DASHED,
    PB_DOTTED
} pb_stroke; /* the last two have no marks */

typedef struct {
    char label[32]; /* empty to stay out of the legend */
    size_t style;   /* 0 to 5 */
    pb_stroke stroke;
    size_t count;
    double x[PB_MOST_POINTS], y[PB_MOST_POINTS];
    double low[PB_MOST_POINTS], high[PB_MOST_POINTS]; /* a band */
} pb_series;

typedef struct {
    char title[256];
    const char *x_label, *y_label;
    bool log_x, log_y; /* where y <= 0, a mark lies on the bottom edge */
    bool ticks_at_points;
    size_t count;
    pb_series series[PB_MOST_SERIES];
} pb_plot;

/* Past the limits, these overwrite the last series and drop the point. NaN is dropped too. */
pb_series *pb_add_series(pb_plot *plot, const char *label, size_t style, pb_stroke stroke);
void pb_add_point(pb_series *series, double x, double y, double spread);
void pb_add_point_between(pb_series *series, double x, double y, double low, double high);

/* An <svg> element with these further attributes. */
void pb_write_plot(FILE *file, const pb_plot *plot, const char *attributes);

/* The start of an SVG file of that size, which "</svg>" ends. */
void pb_open_figure(FILE *file, size_t width, size_t height);

/* The mark of a style, about the origin of a <path>. */
void pb_write_mark(FILE *file, size_t style, double x, double y);

#endif
