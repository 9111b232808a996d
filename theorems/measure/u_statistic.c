#include "theorems/measure/u_statistic.h"

#include <math.h>

#include "theorems/quantities/inputs.h"

pb_sign_kernel pb_sign_kernel_of(pb_lab *lab)
{
    static const double product[] = {1, -1, -1, 1};
    const double p = pb_numbers(lab, "prob") ? pb_get(lab, "prob") : 0.5;
    const double weight[] = {p * p, p * (1 - p), p * (1 - p), (1 - p) * (1 - p)};
    pb_sign_kernel k = {pb_numbers(lab, "q") ? pb_numbers(lab, "q") : product, pb_count(lab, "n"),
                        .prob = p};
    for (size_t a = 0; a < 4; a++) {
        k.mean += weight[a] * k.q[a];
        k.largest = fmax(k.largest, fabs(k.q[a]));
    }
    if (k.largest > 1e100)
        pb_inapplicable(lab, "the kernel q is beyond double precision: it must lie within 1e100");
    for (size_t a = 0; a < 4; a++)
        k.variance += weight[a] * pow(k.q[a] - k.mean, 2);
    k.rounding = pb_rounding(k.largest, 16);
    pb_put_exact(lab, "prob", p);
    return k;
}

double pb_u_deviation(const pb_sign_kernel *k, size_t plus)
{
    const double n = (double)k->n, a = (double)plus, b = n - a;
    const double sum = a * (a - 1) * k->q[0] + a * b * (k->q[1] + k->q[2]) + b * (b - 1) * k->q[3];
    return sum / (n * (n - 1)) - k->mean;
}

static void deviate(void *context, pb_source *source, pb_interval *out)
{
    const pb_sign_kernel *k = context;
    const double deviation = pb_u_deviation(k, pb_binomial(source, k->n, k->prob));
    out[0] = pb_about(deviation, k->rounding);
    out[1] = pb_about(-deviation, k->rounding);
    out[2] = pb_about(fabs(deviation), k->rounding);
}

static void measure(pb_lab *lab)
{
    pb_sign_kernel k = pb_sign_kernel_of(lab);
    pb_put_exact(lab, "B", k.largest);
    pb_put_interval(lab, "var", pb_squared(pb_about(sqrt(k.variance), k.rounding)));
    pb_put_exact(lab, "m", floor((double)k.n / 2));
    pb_admit(lab);

    const double delta = pb_get(lab, "delta");
    pb_estimate(lab, &(pb_trial){deviate,
                                 &k,
                                 200,
                                 {pb_quantile_of("above", delta), pb_quantile_of("below", delta),
                                  pb_quantile_of("apart", delta)}});
}

const pb_measure pb_measure_u_statistic = {
    .name = "U-statistic",
    .fields = {PB_KERNEL_FIELDS, PB_DELTA_FIELD},
    .quantities =
        {{"m", "floor(n/2)"},
         {"B", "the largest |q|"},
         {"var", "the variance of q(z, z')"},
         {"above",
          "the (1 - delta)-quantile of U - E q, where U is the mean of q over ordered pairs"},
         {"below",
          "the (1 - delta)-quantile of E q - U, where U is the mean of q over ordered pairs"},
         {"apart",
          "the (1 - delta)-quantile of |U - E q|, where U is the mean of q over ordered pairs"}},
    .run = measure,
};
