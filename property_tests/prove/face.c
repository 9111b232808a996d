#include "property_tests/prove/face.h"

#include <flint/fmpq_mat.h>
#include <gsl/gsl_eigen.h>
#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/prove/sdp.h"

/* What remains is the sum over the columns of sign times weight times form. Past them comes lhs,
 * whose weight is 1. */
static const pb_form *form_of(const pb_gram_problem *p, size_t k)
{
    return k < p->constraints ? p->constraint[k].form : k == p->constraints ? p->rhs : p->lhs;
}

static int sign_of(const pb_gram_problem *p, size_t k)
{
    return k == p->constraints ? 1 : -1;
}

/* ---- units ---- */

static double size_of(const pb_term *t, const pb_units *logarithm)
{
    return log2(fabs(fmpq_get_d(&t->c))) +
           (t->i ? logarithm->vector[t->i] + logarithm->vector[t->j] : logarithm->scalar[t->j]);
}

static double mean_size(const pb_form *a, const pb_units *logarithm)
{
    double mean = 0;
    PB_EACH_TERM (t, a)
        mean += size_of(t, logarithm) / (double)a->count;
    return mean;
}

/* Least squares on the logarithms: all terms of a form should be of one size. */
pb_units pb_units_of(pb_pool *pool, const pb_gram_problem *p)
{
    const size_t unknowns = p->vectors + p->scalars + 2;
    double *all = pb_take(pool, 3 * unknowns, sizeof *all), *excess = all + unknowns,
           *count = excess + unknowns;
    pb_units u = {all, all + p->vectors + 1,
                  .column = pb_take(pool, p->constraints + 1, sizeof(double))};
    for (size_t round = 0; round < 40; round++) {
        pb_zero(excess, 2 * unknowns);
        for (size_t k = 0; k < p->constraints + 2; k++) {
            const double mean = mean_size(form_of(p, k), &u);
            PB_EACH_TERM (t, form_of(p, k)) {
                const size_t places[] = {t->i, t->i ? t->j : t->j ? p->vectors + 1 + t->j : 0};
                for (size_t side = 0; side < 2; side++) {
                    excess[places[side]] += size_of(t, &u) - mean;
                    count[places[side]] += t->i ? 2 : 1;
                }
            }
        }
        for (size_t k = 1; k < unknowns; k++)
            all[k] -= excess[k] / fmax(count[k], 1);
    }
    u.lhs = exp2(round(mean_size(p->lhs, &u)));
    for (size_t k = 0; k <= p->constraints; k++)
        u.column[k] = u.lhs / exp2(round(mean_size(form_of(p, k), &u)));
    for (size_t k = 0; k < unknowns; k++)
        all[k] = exp2(round(all[k]));
    return u;
}

/* ---- the equations ---- */

typedef struct {
    double merit;
    size_t column;
} ranked;

static int by_merit(const void *one, const void *other)
{
    const ranked *a = one, *b = other;
    return a->merit != b->merit ? pb_ascending(&b->merit, &a->merit)
                                : (a->column > b->column) - (a->column < b->column);
}

/* Twice the matrix of the form, times each vector of the kernel; and before that, its scalars. */
static void write_column(fmpq_mat_t E, slong place, const pb_face *face, size_t k)
{
    const pb_gram_problem *p = face->p;
    PB_EACH_TERM (t, form_of(p, k)) {
        if (t->i == 0)
            fmpq_set(fmpq_mat_entry(E, t->j, place), &t->c);
        for (size_t v = 0; v < face->kernels && t->i > 0; v++)
            PB_EACH_TERM (entry, face->kernel[v]) {
                const slong row = (slong)(p->scalars + v * p->vectors);
                if (entry->i == t->j)
                    fmpq_addmul(fmpq_mat_entry(E, row + t->i, place), &t->c, &entry->c);
                if (entry->i == t->i)
                    fmpq_addmul(fmpq_mat_entry(E, row + t->j, place), &t->c, &entry->c);
            }
    }
    for (slong row = 0; row < fmpq_mat_nrows(E) && sign_of(p, k) < 0; row++)
        fmpq_neg(fmpq_mat_entry(E, row, place), fmpq_mat_entry(E, row, place));
    if (face->fixed && k >= p->constraints)
        fmpq_set(fmpq_mat_entry(E, fmpq_mat_nrows(E) - 1, place),
                 k > p->constraints ? pb_constant_term(face->bound) : &(fmpq){-1, 1});
}

/* Each row of the echelon form gives its first column in terms of the free ones after it. */
static bool read_echelon(pb_face *face, const fmpq_mat_t E, slong rank, const ranked *order)
{
    const slong last = fmpq_mat_ncols(E) - 1;
    slong *pivot = pb_take(face->pool, (size_t)rank + 1, sizeof *pivot), row = 0;
    for (slong place = 0; place < last; place++)
        if (row < rank && !fmpq_is_zero(fmpq_mat_entry(E, row, place))) {
            pivot[row++] = place;
        } else {
            face->free[++face->frees] = (size_t)place;
            face->column[order[place].column] = pb_unit(face->pool, 0, face->frees);
        }
    for (slong k = 0; k < row; k++) {
        pb_form *sum = pb_form_with_room(face->pool, face->frees + 1);
        for (size_t j = 0; j <= face->frees; j++)
            fmpq_neg(pb_append_term(sum, 0, j),
                     fmpq_mat_entry(E, k, j ? (slong)face->free[j] : last));
        face->column[order[pivot[k]].column] = pb_finish_form(sum);
    }
    for (size_t j = 1; j <= face->frees; j++)
        face->free[j] = order[face->free[j]].column;
    return row == rank;
}

bool pb_open_face(pb_face *face)
{
    const pb_gram_problem *p = face->p;
    ranked *order = pb_take(face->pool, p->constraints + 2, sizeof *order);
    size_t count = 0;
    for (size_t k = 0; k <= p->constraints; k++)
        if (!face->zero || !face->zero[k])
            order[count++] = (ranked){k < p->constraints && p->constraint[k].equality ? INFINITY
                                      : face->prefer ? face->prefer[k]
                                                     : 0,
                                      k};
    qsort(order, count, sizeof *order, by_merit);
    order[count].column = p->constraints + 1;
    fmpq_mat_t E;
    fmpq_mat_init(E, (slong)(p->scalars + face->kernels * p->vectors + 2), (slong)count + 1);
    for (size_t place = 0; place <= count; place++)
        write_column(E, (slong)place, face, order[place].column);
    face->column = pb_take(face->pool, p->constraints + 1, sizeof(pb_form *));
    face->free = pb_take(face->pool, count + 1, sizeof *face->free);
    face->frees = 0;
    const bool solvable = read_echelon(face, E, fmpq_mat_rref(E, E), order);
    fmpq_mat_clear(E);
    return solvable;
}

pb_multipliers pb_round_on_face(const pb_face *face, const double *y, double tolerance)
{
    pb_pool *pool = face->pool;
    const size_t m = face->p->constraints;
    const pb_form **z = pb_take(pool, face->frees + 1, sizeof(pb_form *)),
                  **weight = pb_take(pool, m + 1, sizeof(pb_form *));
    z[0] = pb_unit(pool, 0, 0);
    for (size_t j = 1; j <= face->frees; j++) {
        const double unit = face->units.column[face->free[j]], x = y[face->free[j]];
        z[j] = tolerance > 0 ? pb_fraction_near(pool, fabs(x) < tolerance ? 0 : x * unit,
                                                tolerance * unit * fmax(fabs(x), 1))
                             : pb_exactly(pool, round(x * 0x1p48) * 0x1p-48 * unit);
    }
    for (size_t k = 0; k <= m; k++)
        PB_EACH_TERM (t, face->column[k])
            weight[k] = pb_add_multiple(pool, weight[k], pb_rational(pool, &t->c), z[t->j]);
    return (pb_multipliers){weight[m], weight};
}

/* ---- in doubles ---- */

/* What one unit of free column j adds to a column, in its units. */
static double rate_of(const pb_face *face, size_t k, const pb_term *t)
{
    return fmpq_get_d(&t->c) * (t->j ? face->units.column[face->free[t->j]] : 1) /
           face->units.column[k];
}

static void add_matrix(double *M, double factor, const pb_face *face, size_t k)
{
    const pb_units *u = &face->units;
    factor *= sign_of(face->p, k) * (k <= face->p->constraints ? u->column[k] : 1) / u->lhs;
    PB_EACH_TERM (t, form_of(face->p, k))
        if (t->i > 0)
            M[pb_packed(t->i - 1, t->j - 1)] += factor * fmpq_get_d(&t->c) * u->vector[t->i] *
                                                u->vector[t->j] / (t->i == t->j ? 1 : 2);
}

static double *matrices_of(const pb_face *face)
{
    const size_t width = pb_packed(face->p->vectors, 0);
    double *M = pb_take(face->pool, (face->frees + 2) * width + 1, sizeof *M),
           *one = M + (face->frees + 1) * width;
    add_matrix(M, 1, face, face->p->constraints + 1);
    for (size_t k = 0; k <= face->p->constraints; k++) {
        pb_zero(one, width);
        add_matrix(one, 1, face, k);
        PB_EACH_TERM (t, face->column[k])
            pb_axpy(M + t->j * width, rate_of(face, k, t), one, width);
    }
    for (double *x = M; x < one; x++)
        *x = fabs(*x) < 1e-14 ? 0 : *x;
    return M;
}

/* A shift that changes nothing, such as one of all points, leaves every matrix singular. So keep
 * only vectors whose rows are independent, by a pivoted Cholesky factorisation of the sum of the
 * squares. */
static size_t keep_independent(size_t *kept, const pb_face *face, const double *M)
{
    const size_t n = face->p->vectors, width = pb_packed(n, 0);
    double *Q = pb_take(face->pool, n * n + 2 * n + 1, sizeof *Q), *size = Q + n * n,
           *row = size + n;
    for (const double *one = M; one <= M + face->frees * width && n > 0; one += width)
        for (size_t l = 0; l < n; l++) {
            for (size_t i = 0; i < n; i++)
                row[i] = one[pb_packed(l, i)];
            const double squared = pb_dot(row, row, n);
            for (size_t i = 0; i < n && squared > 1e-22; i++)
                pb_axpy(Q + i * n, row[i] / squared, row, row[i] != 0 ? n : 0);
        }
    for (size_t i = 0; i < n; i++)
        size[i] = Q[i * n + i];
    size_t count = 0;
    for (;; count++) {
        size_t best = 0;
        for (size_t i = 1; i < n; i++)
            best = Q[i * n + i] > Q[best * n + best] ? i : best;
        if (count == n || !(Q[best * n + best] > 1e-11 * fmax(size[best], 1)))
            return count;
        kept[count] = best;
        pb_copy(row, Q + best * n, n);
        for (size_t i = 0; i < n; i++)
            pb_axpy(Q + i * n, -row[i] / row[best], row, n);
    }
}

static bool has_a_sign(const pb_face *face, size_t k)
{
    return !pb_is_constant(face->column[k]) &&
           (k == face->p->constraints || !face->p->constraint[k].equality);
}

static pb_sdp program_of(const pb_face *face, const double *M, const size_t *kept, size_t side,
                         double margin)
{
    const size_t m = face->p->constraints, variables = face->frees, width = pb_packed(side, 0);
    size_t rows = 0;
    for (size_t k = 0; k <= m; k++)
        rows += has_a_sign(face, k);
    double *small = pb_take(face->pool, (variables + 1) * (width + rows + 1), sizeof *small),
           *r = small + (variables + 1) * width, *cost = r + (variables + 1) * rows;
    for (size_t j = 0; j <= variables; j++)
        for (size_t a = 0; a < side; a++)
            for (size_t b = 0; b <= a; b++)
                small[j * width + pb_packed(a, b)] =
                    M[j * pb_packed(face->p->vectors, 0) + pb_packed(kept[a], kept[b])];
    for (size_t k = 0, row = 0; k <= m; row += has_a_sign(face, k++))
        PB_EACH_TERM (t, has_a_sign(face, k) ? face->column[k] : NULL) {
            r[t->j * rows + row] = rate_of(face, k, t);
            cost[t->j] += rate_of(face, k, t) * (k == m ? 1 : -margin);
        }
    return (pb_sdp){variables, side, rows, small, r, cost};
}

bool pb_solve_face(pb_estimate_of_face *e, const pb_face *face, double margin)
{
    pb_pool *pool = face->pool;
    const size_t m = face->p->constraints, n = face->p->vectors + 1;
    if (face->most > 0 && face->frees > face->most)
        return false;
    size_t *kept = pb_take(pool, n, sizeof *kept);
    const double *M = matrices_of(face);
    const pb_sdp sdp = program_of(face, M, kept, keep_independent(kept, face, M), margin);
    pb_sdp_solution found;
    if (!pb_solve_sdp(&found, pool, &sdp))
        return false;
    *e = (pb_estimate_of_face){
        pb_take(pool, m + 1, sizeof(double)), pb_take(pool, m + 1, sizeof(double)),
        pb_take(pool, n * n, sizeof(double)), pb_take(pool, n * n, sizeof(double))};
    for (size_t k = 0, row = 0; k <= m; k++) {
        PB_EACH_TERM (t, face->column[k])
            e->y[k] += rate_of(face, k, t) * found.z[t->j];
        e->slack[k] = has_a_sign(face, k) ? found.x[row++] + (k < m ? margin : 0) : NAN;
    }
    for (size_t k = 0; k < sdp.side * sdp.side; k++) {
        const size_t place = (kept[k / sdp.side] + 1) * n + kept[k % sdp.side] + 1,
                     from = pb_packed(k / sdp.side, k % sdp.side);
        e->X[place] = found.X[from];
        for (size_t j = 0; j <= sdp.variables; j++)
            e->S[place] += found.z[j] * sdp.M[j * pb_packed(sdp.side, 0) + from];
    }
    return true;
}

pb_spectrum pb_spectrum_of(pb_pool *pool, const double *matrix, size_t n)
{
    double *room = pb_take(pool, 2 * n * n + n, sizeof *room);
    gsl_matrix_view S = gsl_matrix_view_array(room, n, n),
                    vectors = gsl_matrix_view_array(room + n * n, n, n);
    gsl_vector_view values = gsl_vector_view_array(room + 2 * n * n, n);
    pb_copy(room, matrix, n * n);
    gsl_eigen_symmv_workspace *work =
        isfinite(pb_norm(room, n * n)) ? gsl_eigen_symmv_alloc(n) : NULL;
    const bool solved =
        work && gsl_eigen_symmv(&S.matrix, &values.vector, &vectors.matrix, work) == 0 &&
        gsl_eigen_symmv_sort(&values.vector, &vectors.matrix, GSL_EIGEN_SORT_VAL_ASC) == 0;
    gsl_eigen_symmv_free(work);
    return solved ? (pb_spectrum){room + 2 * n * n, room + n * n} : (pb_spectrum){0};
}
