#include "core/model/loss.h"

#include <math.h>

#include "core/model/general_loss.h"
#include "core/numeric/vector.h"

size_t pb_dimension(const pb_model *model)
{
    return model->task->phi->dimension(model->d);
}

pb_status pb_model_check(const pb_model *model, pb_error *error)
{
    if (pb_dimension(model) <= PB_MAX_WEIGHTS)
        return PB_OK;
    return pb_fail(error, PB_BAD_INPUT,
                   "the %s model on %zu features has %zu weights, past the limit of %zu",
                   model->task->name, model->d, pb_dimension(model), PB_MAX_WEIGHTS);
}

double pb_ridge(const pb_model *model, const double *w)
{
    return model->sigma == 0 ? 0 : model->sigma / 2 * pb_dot(w, w, pb_dimension(model));
}

static double margin(const pb_model *model, pb_pairing pairing, const double *w, const pb_point *z,
                     const pb_point *z2)
{
    return pairing.offset + pairing.sign * model->task->phi->score(w, model->d, z, z2);
}

double pb_no_margin(double u)
{
    (void)u;
    return NAN;
}

double pb_loss(const pb_model *model, const double *w, const pb_point *z, const pb_point *z2)
{
    const pb_general_loss *f = pb_as_general(model->g);
    if (f)
        return f->at(f, w, z, z2) + pb_ridge(model, w);
    const pb_pairing pairing = model->task->pairing(z, z2);
    const double value = pairing.active ? model->g->value(margin(model, pairing, w, z, z2)) : 0;
    return value + pb_ridge(model, w);
}

void pb_add_gradient(double *v, double a, const pb_model *model, const double *w, const pb_point *z,
                     const pb_point *z2)
{
    const pb_general_loss *f = pb_as_general(model->g);
    if (f) {
        f->at(f, w, z, z2);
        pb_axpy(f->gradient, model->sigma, w, pb_dimension(model));
        pb_axpy(v, a, f->gradient, pb_dimension(model));
        return;
    }
    const pb_pairing pairing = model->task->pairing(z, z2);
    const double slope = pairing.active ? model->g->slope(margin(model, pairing, w, z, z2)) : 0;
    if (model->sigma != 0)
        pb_axpy(v, a * model->sigma, w, pb_dimension(model));
    if (slope != 0)
        model->task->phi->add(v, model->d, a * slope * pairing.sign, z, z2);
}

double pb_kappa(const pb_task *task, const pb_sample *S, const pb_sample *T)
{
    double kappa = 0;
    for (const pb_point *z = S->z; z < S->z + S->n; z++)
        for (const pb_point *z2 = T->z; z2 < T->z + T->n; z2++) {
            const pb_pairing pairing = task->pairing(z, z2);
            if (pairing.active && pairing.sign != 0)
                kappa = fmax(kappa, fabs(pairing.sign) * task->phi->norm(z, z2));
        }
    return kappa;
}

/* a b, where 0 times infinity is 0: the bound on a term that is absent. */
static double times(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

pb_constants pb_constants_on(const pb_model *model, double kappa, double R)
{
    const pb_surrogate *g = model->g;
    const double c = model->task->c, sigma = model->sigma;
    const double r = c + times(R, kappa); /* Cauchy-Schwarz: |margin| <= r */
    const double L_psi = g->curvature_bound(r);
    const double b_psi = fmax(fabs(g->slope(-c)), fabs(g->slope(c)));
    return (pb_constants){
        .kappa = kappa,
        .G = times(g->slope_bound(r), kappa) + times(sigma, R),
        .L = isinf(L_psi) ? L_psi : L_psi * kappa * kappa + sigma,
        .B = g->value(-r) + times(sigma / 2, R * R),
        .b = g->value(-c),
        .b_prime = b_psi * kappa,
        .L_psi = L_psi,
        .b_psi = b_psi,
    };
}
