#include "theorems/measure/stable_learner.h"

#include <math.h>

#include "theorems/measure/moments.h"
#include "theorems/measure/u_statistic.h"

typedef struct {
    pb_sign_kernel kernel;
    double gain;
    double offset;  /* E A(S) - w, for the point w that A(S) is compared with */
    double largest; /* bounds |gap| */
    double p;
} learner;

/* clang-format off */
#define GAIN_FIELD \
    {.name = "gain", .meaning = "A(S) is a constant plus gain times the mean of z", \
     .type = PB_REAL, .from = -1, .to = 1}
#define LEARNER_QUANTITIES \
    {"eps", "the uniform stability of A, for f(w; z, z') = w q(z, z')"}, \
    {"c_n", "ceil(log2(n/2))"}, \
    {"largest", "a bound on the size of the gap"}
/* clang-format on */

static learner learner_of(pb_lab *lab, double offset)
{
    learner A = {pb_sign_kernel_of(lab), pb_get(lab, "gain"), .offset = offset};
    const double n = (double)A.kernel.n;
    A.largest = (fabs(offset) + 2 * fabs(A.gain)) * 2 * A.kernel.largest;
    pb_put(lab, "eps", 2 * fabs(A.gain) / n * A.kernel.largest);
    pb_put_exact(lab, "c_n", ceil(log2(n / 2)));
    pb_put(lab, "largest", A.largest);
    return A;
}

/* (F - F_S)(A(S)) - (F - F_S)(w). */
static pb_interval draw_gap(const learner *A, pb_source *source)
{
    const pb_sign_kernel *k = &A->kernel;
    const size_t plus = pb_binomial(source, k->n, k->prob);
    const double from_w = A->offset + 2 * A->gain * ((double)plus / (double)k->n - k->prob);
    return pb_about(-from_w * pb_u_deviation(k, plus), pb_rounding(A->largest, 32));
}

/* ---- against an independent copy ---- */

/* The loss is linear in w, so E f(A(S'); z, z') is the loss of w = E A(S). */
static void centred_gap(void *context, pb_source *source, pb_interval *out)
{
    const learner *A = context;
    out[0] = pb_moment_term(draw_gap(A, source), A->p, A->largest);
}

static void measure_centred_gap(pb_lab *lab)
{
    learner A = learner_of(lab, 0);
    pb_admit(lab);

    A.p = pb_get(lab, "p");
    pb_estimate(lab,
                &(pb_trial){centred_gap, &A, 250, {pb_mean_of("moment", 0, pow(A.largest, A.p))}});
}

const pb_measure pb_measure_centred_gap = {
    .name = "centred gap",
    .fields = {PB_KERNEL_FIELDS, GAIN_FIELD, PB_ORDER_FIELD},
    .quantities = {LEARNER_QUANTITIES,
                   {"moment", "E |xi|^p, for xi = (F - F_S)(A(S)) - E_S' (F - F_S)(A(S'))"}},
    .run = measure_centred_gap,
};

/* ---- against a fixed point ---- */

static void relative_gap(void *context, pb_source *source, pb_interval *out)
{
    out[0] = draw_gap(context, source);
}

static void measure_relative_gap(pb_lab *lab)
{
    learner A = learner_of(lab, pb_get(lab, "offset"));
    const pb_sign_kernel *k = &A.kernel;
    const double variance_of_A = 4 * A.gain * A.gain * k->prob * (1 - k->prob) / (double)k->n;
    const double spread = sqrt(A.offset * A.offset + variance_of_A);
    const pb_interval size_of_q = pb_about(sqrt(k->variance + k->mean * k->mean), k->rounding);
    pb_put(lab, "B", fabs(A.offset) * k->largest);
    pb_put_interval(lab, "s0", pb_squared(pb_times(spread, size_of_q)));
    pb_put_exact(lab, "m", floor((double)k->n / 2));
    pb_admit(lab);

    pb_estimate(lab,
                &(pb_trial){relative_gap, &A, 150, {pb_quantile_of("gap", pb_get(lab, "delta"))}});
}

const pb_measure pb_measure_relative_gap = {
    .name = "relative gap",
    .fields = {PB_KERNEL_FIELDS, GAIN_FIELD,
               PB_COEFFICIENT_FIELD("offset", "E A(S) - w, for the fixed point w (0 if left out)"),
               PB_SMALL_DELTA_FIELD},
    .quantities = {LEARNER_QUANTITIES,
                   {"m", "floor(n/2)"},
                   {"B", "the largest |E f(A(S); z, z') - f(w; z, z')|"},
                   {"s0", "E (f(A(S); Z, Z') - f(w; Z, Z'))^2"},
                   {"gap", "the (1 - delta)-quantile of (F - F_S)(A(S)) - (F - F_S)(w)"}},
    .run = measure_relative_gap,
};
