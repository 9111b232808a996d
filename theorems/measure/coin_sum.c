#include "theorems/measure/coin_sum.h"

#include "theorems/quantities/inputs.h"

/* `groups` runs of `each` coins, with the odds of their group. */
typedef struct {
    const double *prob;
    size_t groups, each;
    pb_interval mu;
} coins;

static void toss(void *context, pb_source *source, pb_interval *out)
{
    const coins *c = context;
    double X = 0;
    for (size_t k = 0; k < c->groups; k++)
        X += (double)pb_binomial(source, c->each, c->prob[k]);
    out[0] = pb_about(X, 0);
    out[1] = pb_about(X - c->mu.value, c->mu.rounding + pb_rounding(X, 1));
}

static void measure(pb_lab *lab)
{
    const size_t groups = pb_length(lab, "prob");
    coins c = {pb_numbers(lab, "prob"), groups, .each = pb_count(lab, "t") / groups};
    double mu = 0;
    for (size_t k = 0; k < groups; k++)
        mu += (double)c.each * c.prob[k];
    c.mu = pb_about(mu, pb_rounding(mu, (double)groups));
    pb_put_interval(lab, "mu", c.mu);
    pb_admit(lab);

    const double delta = pb_get(lab, "delta");
    pb_estimate(lab, &(pb_trial){
                         .run = toss,
                         .context = &c,
                         .cost = 150 * (double)groups,
                         .outputs = {pb_quantile_of("X", delta), pb_quantile_of("surplus", delta)},
                     });
}

const pb_measure pb_measure_coins = {
    .name = "coins",
    .fields = {PB_SIZED_FIELD(PB_COUNT, "t", "the number of coins", 1, 8, 100),
               {.name = "prob",
                .meaning = "the probability of a 1, for all coins or for each",
                .type = PB_STEPS,
                .domain = PB_PROBABILITY,
                .from = 0.002,
                .to = 0.98},
               PB_DELTA_FIELD},
    .quantities = {{"mu", "the mean of the sum of the coins"},
                   {"X", "the (1 - delta)-quantile of the sum of the coins"},
                   {"surplus", "the (1 - delta)-quantile of the sum of the coins less its mean"}},
    .run = measure,
};
