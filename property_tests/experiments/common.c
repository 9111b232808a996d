#include "property_tests/experiments/common.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/prepare.h"
#include "core/numeric/pages.h"

enum {
    LINE = 64 /* bytes of a cache line */
};

static size_t rounded_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* Memory that is visited at random, in whole lines or large pages. */
static void *allocate_scattered(size_t bytes)
{
    const size_t unit = bytes < PB_LARGE_PAGE ? LINE : PB_LARGE_PAGE;
    bytes = rounded_up(bytes, unit);
    return pb_on_large_pages(aligned_alloc(unit, bytes), bytes);
}

/* A long dense row starts on a line, so that no SIMD load of it takes two. */
static size_t bytes_of(size_t count, bool sparse)
{
    return rounded_up(count * (sizeof(double) + (sparse ? sizeof(uint32_t) : 0)),
                      !sparse && count >= LINE ? LINE : sizeof(double));
}

pb_point *pb_packed_rows(const pb_sample *data)
{
    const size_t head = rounded_up(data->n * sizeof(pb_point), LINE);
    size_t bytes = head;
    for (size_t i = 0; i < data->n; i++)
        bytes += bytes_of(data->z[i].count, data->z[i].index);
    pb_point *z = allocate_scattered(bytes);
    char *next = z ? (char *)z + head : NULL;
    for (size_t i = 0; z && i < data->n; i++) {
        const size_t of_values = data->z[i].count * sizeof(double);
        z[i] = data->z[i];
        z[i].value = memcpy(next, z[i].value, of_values);
        if (z[i].index)
            z[i].index = memcpy(next + of_values, z[i].index, z[i].count * sizeof *z->index);
        next += bytes_of(z[i].count, z[i].index);
    }
    return z;
}

pb_point *pb_shuffled_rows(const pb_sample *data, pb_source *source)
{
    pb_point *z = allocate_scattered(data->n * sizeof *z);
    for (size_t i = 0; z && i < data->n; i++) {
        const size_t j = pb_pick(source, i + 1);
        z[i] = j < i ? z[j] : data->z[i];
        z[j] = data->z[i];
    }
    return z;
}

pb_point *pb_synthetic_rows(size_t rows, size_t features, size_t nonzeros)
{
    const bool sparse = nonzeros < features;
    const size_t head = rounded_up(rows * sizeof(pb_point), LINE), row = bytes_of(nonzeros, sparse);
    pb_point *z = allocate_scattered(head + rows * row);
    if (!z)
        return NULL;
#pragma omp parallel for
    for (size_t i = 0; i < rows; i++) {
        pb_source source = pb_source_sampling(0, i);
        double *x = (double *)((char *)z + head + i * row);
        uint32_t *index = sparse ? (uint32_t *)(x + nonzeros) : NULL;
        z[i] = (pb_point){x, index, nonzeros, i % 2 ? -1 : 1};
        for (size_t k = 0; k < nonzeros; k++) {
            const size_t from = k * features / nonzeros, to = (k + 1) * features / nonzeros;
            if (sparse)
                index[k] = (uint32_t)(from + pb_pick(&source, to - from));
            x[k] = 2 * pb_uniform(&source) - 1 +
                   (pb_coordinate(&z[i], k) % 3 ? 1 : -1) * z[i].y / sqrt((double)nonzeros);
        }
        pb_normalize(x, nonzeros);
    }
    return z;
}

pb_spread pb_spread_of(const double *x, size_t count)
{
    const double sd = count > 1 ? gsl_stats_sd(x, 1, count) : NAN;
    return (pb_spread){count > 0 ? gsl_stats_mean(x, 1, count) : NAN, sd, sd / sqrt((double)count)};
}
