#include "property_tests/cli/search_progress.h"

#include <math.h>
#include <omp.h>

#include "property_tests/report/text.h"

#define ON_A_TERMINAL 0.5 /* seconds between two lines */
#define IN_A_LOG 5

static struct {
    double work, done, ratio, shown_at;
    bool shown;
} search;

static void show(const pb_sizes *largest)
{
    const bool terminal = pb_is_terminal(stderr);
    if (omp_get_wtime() - search.shown_at < (terminal ? ON_A_TERMINAL : IN_A_LOG))
        return;
    search.shown_at = omp_get_wtime();
    search.shown = terminal;
    fprintf(stderr, "%ssearching: %.0f%% done, lhs/rhs up to %s", terminal ? "\r" : "",
            fmin(100 * search.done / search.work, 99), pb_figure_of(search.ratio, 3).text);
    for (size_t k = 0; k < largest->count && k < 4; k++)
        fprintf(stderr, ", %s to %.0f", largest->name[k], largest->value[k]);
    fputs(terminal ? "\033[K" : "\n", stderr);
}

static void hear(void *context, double work, double ratio, const pb_sizes *largest)
{
    (void)context;
#pragma omp critical(pb_search_progress)
    {
        search.done += work;
        search.ratio = fmax(search.ratio, ratio);
        show(largest);
    }
}

pb_progress pb_search_progress(double work)
{
    search.work = work;
    search.ratio = NAN;
    search.shown_at = omp_get_wtime();
    return (pb_progress){.hear = hear};
}

void pb_end_search_progress(void)
{
    fputs(search.shown ? "\r\033[K" : "", stderr);
}
