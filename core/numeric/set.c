#include "core/numeric/set.h"

#include <float.h>
#include <gsl/gsl_eigen.h>
#include <math.h>
#include <string.h>

#include "core/numeric/vector.h"

static const pb_shape shapes[] = {
    {"l2", "|h|_2 <= W", PB_OF_VECTOR, &pb_l2_ball},
    {"l1", "|h|_1 <= W", PB_OF_VECTOR, &pb_l1_ball},
    {"lq", "|h|_q <= W", PB_OF_VECTOR, &pb_lq_ball},
    {"linf", "every |h_j| <= W", PB_OF_VECTOR, &pb_cube},
    {"l2-nonneg", "h >= 0 and |h|_2 <= W", PB_OF_VECTOR, &pb_l2_corner},
    {"simplex", "h >= 0 and its entries sum to W", PB_OF_VECTOR, &pb_simplex},
    {"whole", "any h", PB_OF_VECTOR, &pb_whole_space},
    {"frobenius", "|M|_F <= W", PB_OF_ENTRIES, &pb_l2_ball},
    {"mixed-11", "the |entries| of M sum to at most W", PB_OF_ENTRIES, &pb_l1_ball},
    {"mixed-21", "the 2-norms of M's columns sum to at most W", PB_OF_COLUMN_NORMS, &pb_l1_ball},
    {"trace", "M is symmetric, of trace norm at most W", PB_OF_EIGENVALUES, &pb_l1_ball},
    {"frobenius-psd", "M is positive semidefinite and |M|_F <= W", PB_OF_EIGENVALUES,
     &pb_l2_corner},
    {"trace-psd", "M is positive semidefinite and tr M <= W", PB_OF_EIGENVALUES, &pb_l1_corner},
    {"psd", "M is positive semidefinite", PB_OF_EIGENVALUES, &pb_orthant},
};

const pb_shape *pb_shape_at(size_t k)
{
    return k < PB_LENGTH(shapes) ? &shapes[k] : NULL;
}

const pb_shape *pb_shape_named(const char *name)
{
    for (size_t k = 0; k < PB_LENGTH(shapes); k++)
        if (strcmp(shapes[k].name, name) == 0)
            return &shapes[k];
    return NULL;
}

static size_t side(const pb_set *H)
{
    return (size_t)sqrt((double)H->dimension);
}

/* How many numbers the body sees. */
static size_t seen(const pb_set *H)
{
    return H->shape->view <= PB_OF_ENTRIES ? H->dimension : side(H);
}

pb_status pb_set_check(const pb_set *H, pb_error *error)
{
    const char *name = H->shape->name;
    if (!(H->size.W > 0 && isfinite(H->size.W)))
        return pb_fail(error, PB_BAD_INPUT, "the set %s needs a positive, finite radius", name);
    if (H->shape->body->reads_q && !(H->size.q >= 1))
        return pb_fail(error, PB_BAD_INPUT, "the set %s needs an exponent q >= 1", name);
    if (H->shape->view != PB_OF_VECTOR && side(H) * side(H) != H->dimension)
        return pb_fail(error, PB_BAD_INPUT,
                       "the set %s holds square matrices, and %zu is no square", name,
                       H->dimension);
    return PB_OK;
}

/* What the body sees comes first. Eigenvalues are followed by the eigenvectors, a copy of the
 * matrix, and GSL's four vectors. */
size_t pb_set_work(const pb_set *H)
{
    if (H->shape->view == PB_OF_EIGENVALUES)
        return 2 * H->dimension + 5 * side(H);
    return H->shape->view == PB_OF_COLUMN_NORMS ? side(H) : 0;
}

static double column_norm(const double *M, size_t d, size_t column)
{
    double sum = 0;
    for (size_t row = 0; row < d; row++)
        sum += M[row * d + column] * M[row * d + column];
    return sqrt(sum);
}

/* Of (M + M^T)/2: the rest of M is orthogonal to every symmetric matrix. GSL fails only on
 * mismatched sizes, but it never ends on a block whose entries underflow. A multiple of the
 * identity, far below the rounding of M, leaves no such block. */
static void decompose(double *work, const double *M, size_t d)
{
    double *U = work + d, *A = U + d * d, *room = A + d * d;
    const double shift = DBL_EPSILON * DBL_EPSILON * pb_p_norm(M, d * d, INFINITY) + 0x1p-500;
    for (size_t a = 0; a < d; a++) {
        for (size_t b = 0; b < d; b++)
            A[a * d + b] = (M[a * d + b] + M[b * d + a]) / 2;
        A[a * d + a] += shift;
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(A, d, d),
                    vectors = gsl_matrix_view_array(U, d, d);
    gsl_vector_view values = gsl_vector_view_array(work, d);
    gsl_eigen_symmv_workspace workspace = {
        .size = d, .d = room, .sd = room + d, .gc = room + 2 * d, .gs = room + 3 * d};
    gsl_eigen_symmv(&matrix.matrix, &values.vector, &vectors.matrix, &workspace);
    for (size_t a = 0; a < d; a++)
        work[a] -= shift;
}

/* M = U diag(lambda) U^T, symmetric to the last bit. */
static void recompose(double *M, const double *work, size_t d)
{
    const double *lambda = work, *U = work + d;
    for (size_t a = 0; a < d; a++)
        for (size_t b = 0; b <= a; b++) {
            double sum = 0;
            for (size_t k = 0; k < d; k++)
                sum += U[a * d + k] * lambda[k] * U[b * d + k];
            M[a * d + b] = M[b * d + a] = sum;
        }
}

static void rescale_columns(double *M, const double *norm, size_t d)
{
    for (size_t column = 0; column < d; column++) {
        const double factor = norm[column] > 0 ? norm[column] / column_norm(M, d, column) : 0;
        for (size_t row = 0; row < d; row++)
            M[row * d + column] *= factor;
    }
}

/* Writes the column norms or the eigenvalues of M at the start of `work`. */
static double *summarize(const pb_set *H, const double *M)
{
    const size_t d = side(H);
    if (H->shape->view == PB_OF_EIGENVALUES)
        decompose(H->work, M, d);
    else
        for (size_t column = 0; column < d; column++)
            H->work[column] = column_norm(M, d, column);
    return H->work;
}

pb_status pb_project(double *v, const pb_set *H, pb_error *error)
{
    const pb_view view = H->shape->view;
    if (!isfinite(pb_dot(v, v, H->dimension)))
        return pb_fail(error, PB_FAILED, "cannot project on the set %s: the point has overflowed",
                       H->shape->name);
    H->shape->body->project(view <= PB_OF_ENTRIES ? v : summarize(H, v), seen(H), H->size);
    if (view == PB_OF_EIGENVALUES)
        recompose(v, H->work, side(H));
    else if (view == PB_OF_COLUMN_NORMS)
        rescale_columns(v, H->work, side(H));
    return PB_OK;
}

/* The best h has the columns' directions (Cauchy-Schwarz) or the eigenvectors (von Neumann) of v.
 */
double pb_support(const pb_set *H, const double *v)
{
    if (!isfinite(pb_dot(v, v, H->dimension)))
        return NAN;
    return H->shape->body->support(H->shape->view <= PB_OF_ENTRIES ? v : summarize(H, v), seen(H),
                                   H->size);
}

double pb_diameter(const pb_set *H)
{
    return H->shape->body->diameter(seen(H), H->size);
}
