#include "theorems/quantities/rademacher.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/borrowed.h"
#include "theorems/quantities/population.h"

pb_set pb_set_in(pb_lab *lab, const pb_shape *shape, size_t dimension, pb_size size)
{
    pb_set H = {shape, dimension, size};
    pb_error error;
    if (pb_set_check(&H, &error) != PB_OK)
        pb_inapplicable(lab, error.message);
    if (size.W < 1e-25 || size.W > 1e25)
        pb_inapplicable(lab, "W is beyond double precision: it must lie within 1e-25 and 1e25");
    H.work = pb_vector(lab, pb_set_work(&H) + 1);
    return H;
}

double pb_support_cost(const pb_set *H)
{
    const double n = (double)H->dimension;
    if (H->shape->view == PB_OF_EIGENVALUES)
        return 100 + n * (40 + 3 * sqrt(n));
    return 20 + n * (H->shape->body->reads_q ? 20 : 1.5);
}

typedef struct {
    const pb_score_class *scores;
    size_t m;
    const pb_point *head;
    const pb_point *tails; /* or, if there is no head: */
    const pb_population *P;
    double *sum; /* of eps_i phi(x, x_i) */
    double rounding;
} signed_sum;

static void supremum(void *context, pb_source *source, pb_interval *out)
{
    const signed_sum *s = context;
    const pb_score_class *scores = s->scores;
    const pb_point head = s->head ? *s->head : pb_draw_atom(s->P, source);
    pb_zero(s->sum, scores->H.dimension);
    for (size_t i = 0; i < s->m; i++) {
        const pb_point tail = s->head ? s->tails[i] : pb_draw_atom(s->P, source);
        scores->phi->add(s->sum, scores->d, pb_sign(source), &head, &tail);
    }
    out[0] = pb_about(pb_support(&scores->H, s->sum) / (double)s->m, s->rounding);
}

/* Of adding one phi(x, x') to the sum. */
static double add_cost(const pb_score_class *scores, const pb_point *z)
{
    return 25 + (z->index ? 2 : 0.6) * (double)(z->count + scores->phi->dimension(z->count));
}

/* Every h of H lies within a diameter of the one nearest 0, which is no longer than W. */
static double largest_score(const pb_set *H, double kappa)
{
    return (H->size.W + pb_diameter(H)) * kappa;
}

/* `largest` bounds the size of a mean of scores, and `kappa` every |phi|. The supremum is negative
 * only if H leaves out 0. */
static void put_average(pb_lab *lab, const char *name, signed_sum s, double largest, double kappa)
{
    const pb_set *H = &s.scores->H;
    const double m = (double)s.m, operations = m + 4 * (double)(H->dimension + s.scores->d);
    s.rounding = pb_rounding(largest_score(H, kappa), operations);
    s.sum = pb_vector(lab, H->dimension);
    const double high = largest + s.rounding, low = H->shape->body == &pb_simplex ? -high : 0;
    const double cost = m * add_cost(s.scores, s.P ? s.P->atoms.z : s.head) + pb_support_cost(H);
    pb_estimate(lab, &(pb_trial){supremum, &s, cost, {pb_mean_of(name, low, high)}});
}

static double widest_of_the_fan(pb_lab *lab, const pb_score_class *scores, const pb_point *head,
                                const pb_sample *tails)
{
    double kappa = 0;
    pb_spend(lab, (double)tails->n * add_cost(scores, head));
    for (const pb_point *tail = tails->z; tail < tails->z + tails->n; tail++)
        kappa = fmax(kappa, scores->phi->norm(head, tail));
    return kappa;
}

/* On borrowed rows the range is the plain one, since the sharper would make each row dense. */
void pb_put_conditional_rademacher(pb_lab *lab, const char *name, const pb_score_class *scores,
                                   const pb_point *head, const pb_sample *tails)
{
    const pb_set *H = &scores->H;
    const double m = (double)tails->n;
    const signed_sum sum = {scores, tails->n, head, tails->z};
    if (pb_case_lender(lab->c)) {
        const double kappa = widest_of_the_fan(lab, scores, head, tails);
        put_average(lab, name, sum, largest_score(H, kappa), kappa);
        return;
    }
    pb_spend(lab, 2 * m * (add_cost(scores, head) + pb_support_cost(H)));
    double *phi = pb_vector(lab, H->dimension), largest = 0, kappa = 0;
    for (const pb_point *tail = tails->z; tail < tails->z + tails->n; tail++) {
        pb_zero(phi, H->dimension);
        scores->phi->add(phi, scores->d, 1, head, tail);
        kappa = fmax(kappa, pb_norm(phi, H->dimension));
        const double above = pb_support(H, phi);
        pb_scale(phi, -1, H->dimension);
        largest += fmax(above, pb_support(H, phi)) / m; /* the support function is subadditive */
    }
    put_average(lab, name, sum, largest, kappa);
}

void pb_put_rademacher(pb_lab *lab, const char *name, const pb_score_class *scores,
                       const pb_population *P, size_t m)
{
    const pb_sample *atoms = &P->atoms;
    pb_spend(lab, pow((double)atoms->n, 2) * add_cost(scores, atoms->z));
    double kappa = 0;
    for (size_t a = 0; a < atoms->n; a++)
        for (size_t b = 0; b < atoms->n; b++)
            kappa = fmax(kappa, scores->phi->norm(&atoms->z[a], &atoms->z[b]));
    put_average(lab, name, (signed_sum){scores, m, .P = P}, largest_score(&scores->H, kappa),
                kappa);
}

/* The candidates fall and then rise. */
double pb_khintchine(double d)
{
    double best = sqrt(d), moment = 1;
    for (size_t k = 2;; k++) {
        moment *= (double)(2 * k - 1);
        const double next = pow(d * moment, 0.5 / (double)k);
        if (!(next < best))
            return best;
        best = next;
    }
}
