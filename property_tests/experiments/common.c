#include "property_tests/experiments/common.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/prepare.h"
#include "core/numeric/pages.h"

/* Memory that is visited at random, in whole large pages. */
static void *allocate_scattered(size_t bytes)
{
    if (bytes < PB_LARGE_PAGE)
        return malloc(bytes);
    bytes = (bytes + PB_LARGE_PAGE - 1) / PB_LARGE_PAGE * PB_LARGE_PAGE;
    return pb_on_large_pages(aligned_alloc(PB_LARGE_PAGE, bytes), bytes);
}

static size_t words_of(const pb_point *z)
{
    return z->count + (z->index ? (z->count + 1) / 2 : 0);
}

pb_point *pb_packed_rows(const pb_sample *data)
{
    size_t words = 0;
    for (size_t i = 0; i < data->n; i++)
        words += words_of(&data->z[i]);
    pb_point *z = allocate_scattered(data->n * sizeof *z + words * sizeof(double) + 1);
    double *next = z ? (double *)(z + data->n) : NULL;
    for (size_t i = 0; z && i < data->n; next += words_of(&z[i++])) {
        z[i] = data->z[i];
        z[i].value = memcpy(next, z[i].value, z[i].count * sizeof *next);
        if (z[i].index)
            z[i].index = memcpy(next + z[i].count, z[i].index, z[i].count * sizeof *z->index);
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
    pb_point *z =
        malloc(rows * (sizeof *z + nonzeros * (sizeof(double) + (sparse ? sizeof(uint32_t) : 0))));
    if (!z)
        return NULL;
    double *values = (double *)(z + rows);
    uint32_t *indices = (uint32_t *)(values + rows * nonzeros);
#pragma omp parallel for
    for (size_t i = 0; i < rows; i++) {
        pb_source source = pb_source_sampling(0, i);
        double *x = values + i * nonzeros;
        z[i] = (pb_point){x, sparse ? indices + i * nonzeros : NULL, nonzeros, i % 2 ? -1 : 1};
        for (size_t k = 0; k < nonzeros; k++) {
            const size_t from = k * features / nonzeros, to = (k + 1) * features / nonzeros;
            if (sparse)
                indices[i * nonzeros + k] = (uint32_t)(from + pb_pick(&source, to - from));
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
