/* The solver's time grows as the cube of the inequalities, and most proofs compare only points that
 * are a step apart. So the others are left out until the worst case breaks them. */
#include <gsl/gsl_multifit.h>
#include <math.h>

#include "property_tests/prove/face.h"

#define BROKEN 1e-7 /* how far below its margin an inequality must be */

enum {
    FEW = 100, /* inequalities, which are not worth leaving out */
    MOST_ROUNDS = 4
};

/* What a constraint, or past them rhs, comes to at the worst case; NaN if the solver does not say.
 */
static double level_of(const pb_face *face, const pb_estimate_of_face *e, size_t k, double margin)
{
    if (k == face->p->constraints)
        return 1 - (isnan(e->slack[k]) ? 0 : e->slack[k]);
    return face->p->constraint[k].equality ? 0
           : !isnan(e->slack[k])           ? e->slack[k]
           : e->y[k] > 0                   ? margin
                                           : NAN;
}

/* A term's part in the level of its constraint, for each unit of its unknown. */
static double rate_of(const pb_face *face, size_t k, const pb_term *t)
{
    const pb_units *u = &face->units;
    return u->column[k] / u->lhs * fmpq_get_d(&t->c) *
           (t->i ? u->vector[t->i] * u->vector[t->j] : u->scalar[t->j]);
}

bool pb_fit_scalars(double *scalar, const pb_face *face, const pb_estimate_of_face *e,
                    double margin)
{
    const pb_gram_problem *p = face->p;
    const size_t columns = p->scalars + 1, rows = p->constraints + 1 + columns;
    double *A = pb_take(face->pool, (rows + columns) * columns + rows, sizeof *A),
           *b = A + (rows + columns) * columns, residual = 0;
    for (size_t k = 0; k <= p->constraints; k++) {
        const double level = level_of(face, e, k, margin);
        b[k] = isnan(level) ? 0 : level;
        PB_EACH_TERM (t, isnan(level) ? NULL : k < p->constraints ? p->constraint[k].form : p->rhs)
            if (t->i == 0)
                A[k * columns + t->j] = rate_of(face, k, t);
            else
                b[k] -= rate_of(face, k, t) * e->X[t->i * (p->vectors + 1) + t->j];
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(A, rows, columns),
                    covariance = gsl_matrix_view_array(A + rows * columns, columns, columns);
    gsl_vector_view right = gsl_vector_view_array(b, rows),
                    solution = gsl_vector_view_array(scalar, columns);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(rows, columns);
    size_t rank = 0;
    const bool fitted =
        work && gsl_multifit_linear_tsvd(&matrix.matrix, &right.vector, 1e-11, &solution.vector,
                                         &covariance.matrix, &residual, &rank, work) == 0;
    gsl_multifit_linear_free(work);
    return fitted;
}

/* Returns how many. */
static size_t let_in_the_broken(bool *left_out, const bool *zero, const pb_face *face,
                                const pb_estimate_of_face *e, double margin)
{
    const pb_gram_problem *p = face->p;
    double *scalar = pb_take(face->pool, p->scalars + 1, sizeof *scalar);
    const bool fitted = pb_fit_scalars(scalar, face, e, margin);
    size_t count = 0;
    for (size_t k = 0; k < p->constraints; k++) {
        double level = 0;
        PB_EACH_TERM (t, p->constraint[k].form)
            level +=
                rate_of(face, k, t) * (t->i ? e->X[t->i * (p->vectors + 1) + t->j] : scalar[t->j]);
        if (left_out[k] && !(zero && zero[k]) &&
            !(fitted && level >= (margin > 0 ? margin / 2 : -BROKEN))) {
            left_out[k] = false;
            count++;
        }
    }
    return count;
}

bool pb_solve_sparingly(pb_estimate_of_face *e, pb_face *face, double margin)
{
    const pb_gram_problem *p = face->p;
    const bool *zero = face->zero;
    bool *left_out = pb_take(face->pool, p->constraints + 1, sizeof *left_out);
    size_t count = 0;
    for (size_t k = 0; k < p->constraints; k++) {
        left_out[k] = p->constraint[k].far || (zero && zero[k]);
        count += p->constraint[k].far && !(zero && zero[k]);
    }
    face->zero = left_out;
    for (size_t round = 0;
         round < MOST_ROUNDS && count > FEW && pb_open_face(face) && pb_solve_face(e, face, margin);
         round++) {
        const size_t broken = let_in_the_broken(left_out, zero, face, e, margin);
        if (broken == 0)
            return true;
        count -= broken;
    }
    face->zero = zero;
    return pb_open_face(face) && pb_solve_face(e, face, margin);
}
