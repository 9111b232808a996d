#include "theorems/quantities/trust_region.h"

#include <gsl/gsl_eigen.h>
#include <math.h>

#include "core/numeric/vector.h"

enum {
    HALVINGS = 52
};

static void release(void *workspace)
{
    gsl_eigen_symmv_free(workspace);
}

pb_quadratic pb_quadratic_on(pb_lab *lab, size_t d)
{
    pb_quadratic f = {d, pb_vector(lab, d * d), pb_vector(lab, d),
                      .work = pb_vector(lab, d * (d + 2))};
    f.eigen = gsl_eigen_symmv_alloc(d);
    pb_defer(lab, release, f.eigen);
    return f;
}

/* Writes the eigenvalues l of Q, and the squared coordinates of q in its eigenvectors. */
static void diagonalize(pb_quadratic *f, double *l, double *q2)
{
    const size_t d = f->d;
    double *V = f->work + 2 * d;
    gsl_matrix_view Q = gsl_matrix_view_array(f->Q, d, d), vectors = gsl_matrix_view_array(V, d, d);
    gsl_vector_view values = gsl_vector_view_array(l, d);
    gsl_eigen_symmv(&Q.matrix, &values.vector, &vectors.matrix, f->eigen);
    pb_zero(q2, d);
    for (size_t row = 0; row < d; row++)
        pb_axpy(q2, f->q[row], V + row * d, d);
    for (size_t k = 0; k < d; k++)
        q2[k] *= q2[k];
}

/* Entries far below the largest count as 0: underflow can keep GSL's QR steps from ending. */
static bool tidy(double *Q, size_t count)
{
    double size = 0;
    for (size_t k = 0; k < count; k++)
        size += fabs(Q[k]);
    for (size_t k = 0; k < count; k++)
        Q[k] = fabs(Q[k]) > 1e-20 * size ? Q[k] : 0;
    return isfinite(size);
}

/* By duality the maximum is c + min over lam >= max(l_max, 0) of lam R^2 + sum q_k^2/(lam - l_k).
 * With s = lam - max(l_max, 0), the best s lies in (0, |q|/R]. The upper end of the bisection is
 * kept, so the hard case, where q has no part along the top eigenvector, needs no branch. */
double pb_quadratic_maximum(pb_quadratic *f, double R)
{
    if (!tidy(f->Q, f->d * f->d))
        return NAN;
    if (R == 0)
        return f->c;
    double *l = f->work, *q2 = l + f->d, top = 0;
    diagonalize(f, l, q2);
    for (size_t k = 0; k < f->d; k++)
        top = fmax(top, l[k]);
    double low = 0, high = pb_norm(f->q, f->d) / R;
    for (size_t halving = 0; halving < HALVINGS && high > 0; halving++) {
        const double s = (low + high) / 2;
        double length2 = 0;
        for (size_t k = 0; k < f->d; k++)
            length2 += q2[k] / (s + (top - l[k])) / (s + (top - l[k]));
        if (length2 > R * R)
            low = s;
        else
            high = s;
    }
    double maximum = f->c + (top + high) * R * R;
    for (size_t k = 0; k < f->d && high > 0; k++)
        maximum += q2[k] / (high + (top - l[k]));
    return maximum;
}
