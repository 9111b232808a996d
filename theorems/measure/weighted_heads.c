#include "theorems/measure/weighted_heads.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/inputs.h"

typedef struct {
    const double *c;
    size_t coins, n;
    double p, rounding;
} tosses;

static void deviation(void *context, pb_source *source, pb_interval *out)
{
    const tosses *t = context;
    double sum = 0;
    for (size_t k = 0; k < t->coins; k++)
        sum += t->c[k] * ((double)pb_binomial(source, t->n, t->p) - (double)t->n * t->p);
    out[0] = pb_about(sum, t->rounding);
}

static void measure(pb_lab *lab)
{
    tosses t = {pb_numbers(lab, "c"), pb_length(lab, "c"), pb_count(lab, "n"),
                .p = pb_get(lab, "prob")};
    const double n = (double)t.n, coins = (double)t.coins, length = pb_norm(t.c, t.coins);
    if (length > 1e50 || length < 1e-50)
        pb_inapplicable(lab, "the length of c must lie within 1e-50 and 1e50");
    const double squares = n * length * length;
    t.rounding = pb_rounding(n * sqrt(coins) * length, coins);
    pb_put_interval(lab, "sum_c2", pb_about(squares, pb_rounding(squares, coins)));
    pb_admit(lab);

    pb_estimate(
        lab,
        &(pb_trial){deviation, &t, 200 * coins, {pb_quantile_of("above", pb_get(lab, "delta"))}});
}

const pb_measure pb_measure_weighted_heads = {
    .name = "tosses",
    .fields = {PB_SIZED_FIELD(PB_COUNT, "n", "how often each coin is tossed", 1, 8, 1000),
               {.name = "c",
                .meaning = "for each coin, what a head adds to the sum g",
                .type = PB_VECTOR,
                .least = 1,
                .most = 2,
                .large = 4,
                .from = -1,
                .to = 1},
               {.name = "prob",
                .meaning = "the probability of a head",
                .type = PB_REAL,
                .domain = PB_PROBABILITY,
                .from = 0.1,
                .to = 0.9},
               PB_DELTA_FIELD},
    .quantities = {{"sum_c2", "the sum over all tosses of the squared change that one can make"},
                   {"above", "the (1 - delta)-quantile of g - E g, for the weighted count g"}},
    .run = measure,
};
