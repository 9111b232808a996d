/* The scales of a pattern: its sizes, and each key as a whole. Bounds are products of powers of
 * these, so a search moves them together, in logarithms. */
#ifndef PB_SCALES_H
#define PB_SCALES_H

#include "core/numeric/source.h"
#include "property_tests/cases/pattern.h"
#include "property_tests/cases/sizes.h"

enum {
    PB_MAX_SCALES = 2 * PB_MAX_FIELDS + 2
};

typedef enum {
    PB_SCALE_OF_COUNT,
    PB_SCALE_OF_ROWS,
    PB_SCALE_OF_FEATURES, /* the last that is a size */
    PB_SCALE_OF_NUMBERS,  /* of one key; for a probability, its odds */
    PB_SCALE_OF_RAREST,   /* the probability of a population's rarest atom */
    PB_SCALE_OF_POINTS    /* all coordinates */
} pb_scale_kind;

typedef struct {
    const pb_field *fields;
    struct {
        pb_scale_kind kind;
        size_t field;
    } scale[PB_MAX_SCALES];
    size_t count;
} pb_scales;

pb_scales pb_scales_of(const pb_field *fields);
bool pb_is_size(const pb_scales *scales, size_t k);
double pb_size_along(const pb_pattern *p, const pb_scales *scales, size_t k);

/* Multiplies scale k by exp(amount), within what its field allows. */
void pb_rescale(pb_pattern *p, const pb_scales *scales, size_t k, double amount);

/* An amount for each scale. */
typedef struct {
    double amount[PB_MAX_SCALES];
} pb_stride;

void pb_take_stride(pb_pattern *p, const pb_scales *scales, const pb_stride *stride, double times);

/* One to three scales, in proportions such as 1 to -1/2. */
pb_stride pb_draw_stride(const pb_scales *scales, pb_source *source);

/* A direction in which to grow, with amounts of 0, 1 and -1: sizes up, delta down, a key either
 * way. */
pb_stride pb_draw_growth(const pb_scales *scales, pb_source *source);

/* The growth, with other scales following by some power, as a step follows a longer run. */
pb_stride pb_draw_followers(const pb_stride *growth, const pb_scales *scales, pb_source *source);

/* Brings the pattern into the ranges, as far as its scales can. */
void pb_bring_into_ranges(pb_pattern *p, const pb_scales *scales, const pb_ranges *ranges,
                          pb_source *source);

#endif
