#include "theorems/measure/u_statistic.h"

#include <math.h>

#include "theorems/measure/inputs.h"

typedef struct {
    const double *q; /* q(+,+), q(+,-), q(-,+), q(-,-) */
    size_t n;
    double p, mean, rounding;
} kernel;

static void deviation(void *context, pb_source *source, pb_interval *out)
{
    const kernel *k = context;
    const double n = (double)k->n, a = (double)pb_binomial(source, k->n, k->p), b = n - a;
    const double U = (a * (a - 1) * k->q[0] + a * b * (k->q[1] + k->q[2]) + b * (b - 1) * k->q[3]) /
                     (n * (n - 1));
    out[0] = pb_about(U - k->mean, k->rounding);
    out[1] = pb_about(k->mean - U, k->rounding);
    out[2] = pb_about(fabs(U - k->mean), k->rounding);
}

static void measure(pb_lab *lab)
{
    static const double product[] = {1, -1, -1, 1};
    kernel k = {pb_numbers(lab, "q") ? pb_numbers(lab, "q") : product, pb_count(lab, "n"),
                .p = pb_numbers(lab, "prob") ? pb_get(lab, "prob") : 0.5};
    if (k.q != product && pb_length(lab, "q") != 4)
        pb_inapplicable(lab, "the kernel q needs exactly four values");
    const double weight[] = {k.p * k.p, k.p * (1 - k.p), k.p * (1 - k.p), (1 - k.p) * (1 - k.p)};
    double B = 0, variance = 0;
    for (size_t a = 0; a < 4; a++) {
        k.mean += weight[a] * k.q[a];
        B = fmax(B, fabs(k.q[a]));
    }
    for (size_t a = 0; a < 4; a++)
        variance += weight[a] * pow(k.q[a] - k.mean, 2);
    k.rounding = pb_rounding(B, 16);
    pb_put_exact(lab, "prob", k.p);
    pb_put_exact(lab, "B", B);
    pb_put_interval(lab, "var", pb_squared(pb_about(sqrt(variance), k.rounding)));
    pb_put_exact(lab, "m", floor((double)k.n / 2));
    pb_admit(lab);

    const double delta = pb_get(lab, "delta");
    pb_estimate(lab, &(pb_trial){deviation,
                                 &k,
                                 200,
                                 {pb_quantile_of("above", delta), pb_quantile_of("below", delta),
                                  pb_quantile_of("apart", delta)}});
}

const pb_measure pb_measure_u_statistic = {
    .name = "U-statistic",
    .fields = {PB_SIZED_FIELD(PB_COUNT, "n", "the number of draws of z = +1 or -1", 2, 8, 500),
               PB_DELTA_FIELD,
               {.name = "prob",
                .meaning = "P(z = +1) (1/2 if left out)",
                .type = PB_REAL,
                .domain = PB_PROBABILITY,
                .optional = true,
                .from = 0.02,
                .to = 0.98},
               {.name = "q",
                .meaning = "the kernel at (+,+), (+,-), (-,+) and (-,-) (z z' if left out)",
                .type = PB_VECTOR,
                .optional = true,
                .least = 4,
                .most = 4,
                .from = -1,
                .to = 1}},
    .quantities =
        {{"m", "floor(n/2)"},
         {"B", "the largest |q|"},
         {"var", "the variance of q(z, z')"},
         {"above",
          "the (1 - delta)-quantile of U - E q, where U is the mean of q over ordered pairs"},
         {"below", "that of E q - U"},
         {"apart", "that of |U - E q|"}},
    .run = measure,
};
