/* The search for multipliers that pass the exact check.
 *
 * The solver stays strictly inside its constraints, so its answer can usually be rounded as it is,
 * for a bound just above the optimum. An attained bound has no inside. Its worst cases must be
 * taken to 0 exactly, and so are guessed as simple fractions. */
#include <math.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "property_tests/prove/face.h"

#define NEAR 1e-5 /* the solver's error in a bound, at the most */

/* What counts as 0, and as a fraction. Each two of them are tried, with and without sliding. */
static const double tinies[] = {1e-6, 1e-4, 1e-2}, tolerances[] = {1e-3, 1e-5, 1e-7};

enum {
    WAYS = 18,
    FEW = 400 /* constraints, up to which a face is narrowed */
};

typedef struct {
    pb_face face;
    pb_estimate_of_face estimate;
    pb_multipliers best;
    bool found;
} search;

static bool offer(search *s, pb_multipliers y)
{
    if (pb_check_multipliers(s->face.pool, s->face.p, &y))
        return false;
    if (!s->found || pb_order(y.bound, s->best.bound) < 0)
        s->best = y;
    return s->found = true;
}

static double bound_of(const search *s, const pb_estimate_of_face *e)
{
    return e->y[s->face.p->constraints] * s->face.units.column[s->face.p->constraints];
}

/* Also sets to 0 the weights that are tiny, and less than their inequality's slack. */
static pb_face trimmed(pb_face face, const pb_estimate_of_face *e, double tiny)
{
    bool *zero = pb_take(face.pool, face.p->constraints + 1, sizeof *zero);
    for (size_t k = 0; k < face.p->constraints; k++)
        zero[k] =
            (face.zero && face.zero[k]) || (e->y[k] < tiny && !face.p->constraint[k].equality &&
                                            !(e->y[k] > 10 * e->slack[k] && e->y[k] > 0));
    face.zero = zero;
    face.prefer = e->y;
    return face;
}

/* A weight that can only be 0 leaves no inside either, so a failure is tried again without such. */
static bool solve_and_round(search *s, pb_face face, pb_estimate_of_face *first)
{
    pb_estimate_of_face e;
    for (size_t round = 0; round < 3 && pb_solve_sparingly(&e, &face, 0); round++) {
        if (first && round == 0)
            *first = e;
        if (offer(s, pb_round_on_face(&face, e.y, 0)))
            return true;
        face = trimmed(face, &e, round ? 1e-5 : 1e-7);
    }
    return false;
}

/* ---- attained bounds ---- */

/* The columns of V span the worst cases: the eigenvectors of S with an eigenvalue below `tiny`. */
static size_t find_kernel(double *V, const search *s, double tiny)
{
    const size_t n = s->face.p->vectors + 1;
    double *S = memcpy(pb_take(s->face.pool, n * n, sizeof *S), s->estimate.S, n * n * sizeof *S);
    for (size_t i = 0; i < n; i++) /* a vector that was left out is in no worst case */
        S[i * n + i] =
            pb_norm(S + i * n, n) == 0 && s->estimate.X[i * n + i] == 0 ? 1 : S[i * n + i];
    const pb_spectrum spectrum = pb_spectrum_of(s->face.pool, S, n);
    size_t rank = 0;
    while (spectrum.value && rank < n && spectrum.value[rank] < tiny)
        rank++;
    pb_copy(V, spectrum.vector, spectrum.value ? n * n : 0);
    return rank;
}

/* Changes the basis of the columns so that row i is the k-th unit vector. */
static void pivot_on(double *V, size_t n, size_t rank, size_t i, size_t k)
{
    const double *row = V + i * n;
    for (size_t l = 0; l < n; l++) {
        const double factor = V[l * n + k] / row[k];
        if (l != i) {
            pb_axpy(V + l * n, -factor, row, rank);
            V[l * n + k] = factor;
        }
    }
    pb_zero(V + i * n, rank);
    V[i * n + k] = 1;
}

/* Each row of V is rounded as a combination of a few others: of the largest, or with `sliding` of
 * the latest. The second finds a geometric decay, whose own entries are no simple fractions. */
static const pb_form *const *round_kernel(const search *s, double *V, size_t rank, double tolerance,
                                          bool sliding)
{
    pb_pool *pool = s->face.pool;
    const size_t n = s->face.p->vectors + 1;
    const double *unit = s->face.units.vector;
    const pb_form **row = pb_take(pool, n, sizeof(pb_form *)),
                  **kernel = pb_take(pool, rank + 1, sizeof(pb_form *));
    size_t *pivot = pb_take(pool, rank + 1, sizeof *pivot);
    for (size_t k = 0; k < rank; k++) {
        for (size_t i = 1; i < n; i++)
            pivot[k] = fabs(V[i * n + k]) > fabs(V[pivot[k] * n + k]) * (1 + 1e-3) ? i : pivot[k];
        pivot_on(V, n, rank, pivot[k], k);
        row[pivot[k]] = pb_unit(pool, 0, k + 1);
    }
    for (size_t i = 1; i < n; i++) {
        size_t oldest = rank;
        for (size_t k = 0, is_pivot = row[i] != NULL; k < rank && !is_pivot; k++) {
            const double ratio = unit[i] / unit[pivot[k]], x = V[i * n + k];
            row[i] = pb_add_multiple(
                pool, row[i],
                pb_fraction_near(pool, fabs(x) < tolerance ? 0 : x * ratio, tolerance * ratio),
                row[pivot[k]]);
            oldest = fabs(x) > 0.02 && (oldest == rank || pivot[k] < pivot[oldest]) ? k : oldest;
        }
        if (sliding && oldest < rank)
            pivot_on(V, n, rank, pivot[oldest] = i, oldest);
        PB_EACH_TERM (t, row[i])
            kernel[t->j - 1] = pb_add_multiple(pool, kernel[t->j - 1], pb_rational(pool, &t->c),
                                               pb_unit(pool, i, 0));
    }
    return kernel;
}

/* Adds the kernel of the estimate to the face's own. `way` counts the ways to guess it. */
static pb_face with_guessed_kernel(const search *s, pb_face face, size_t way)
{
    const size_t n = face.p->vectors + 1;
    double *V = pb_take(face.pool, n * n, sizeof *V);
    const size_t rank = find_kernel(V, s, tinies[way / 6]);
    const pb_form *const *guessed = round_kernel(s, V, rank, tolerances[way % 3], way % 6 >= 3);
    const pb_form **kernel = pb_take(face.pool, face.kernels + rank, sizeof(pb_form *));
    for (size_t k = 0; k < face.kernels + rank; k++)
        kernel[k] = k < rank ? guessed[k] : face.kernel[k - rank];
    face.kernel = kernel;
    face.kernels += rank;
    return face;
}

static void attain(search *s, const pb_form *wanted)
{
    pb_face start = s->face;
    start.fixed = true;
    start.bound = wanted;
    for (size_t way = 0; way < WAYS; way++) {
        pb_face face = trimmed(start, &s->estimate, tinies[way / 6]);
        if (way % 6 < 3 && pb_open_face(&face) &&
            offer(s, pb_round_on_face(&face, s->estimate.y, tolerances[way % 3])))
            return;
        face = with_guessed_kernel(s, face, way);
        if (pb_open_face(&face) && (offer(s, pb_round_on_face(&face, s->estimate.y, 1e-9)) ||
                                    solve_and_round(s, face, NULL)))
            return;
    }
}

/* Vectors may be free to grow together and change nothing, as a gradient and the normal that undoes
 * it are. Then no bound has an inside. At a loose bound they are the whole kernel, and so can be
 * found. */
static bool narrow_the_face(search *s, const pb_form *loose)
{
    pb_face start = s->face;
    start.fixed = true;
    start.bound = loose;
    if (!pb_open_face(&start) || !pb_solve_face(&s->estimate, &start, 0))
        return false;
    for (size_t way = 0; way < WAYS; way++) {
        pb_face face = with_guessed_kernel(s, trimmed(start, &s->estimate, tinies[way / 6]), way);
        if (solve_and_round(s, face, NULL)) {
            s->face.zero = face.zero;
            s->face.kernel = face.kernel;
            s->face.kernels = face.kernels;
            return true;
        }
    }
    return false;
}

/* ---- the whole ---- */

static bool is_within(const search *s, const pb_form *bound)
{
    return s->found && pb_order(s->best.bound, bound) <= 0;
}

/* What cannot be rounded may be attained, at the line's own bound or at a simple fraction of it. */
static void try_face(search *s, const pb_form *wanted)
{
    pb_pool *pool = s->face.pool;
    s->estimate.y = NULL;
    const bool rounded = solve_and_round(s, s->face, &s->estimate);
    if (!s->estimate.y)
        return;
    const double ratio = wanted ? bound_of(s, &s->estimate) / pb_approximately(wanted) : 0;
    const pb_form *near =
        pb_multiple(pool, wanted, pb_fraction_near(pool, ratio < NEAR ? 0 : ratio, NEAR * ratio));
    if (!rounded && !s->face.fixed && ratio < 1 - NEAR)
        attain(s, near);
    if (!is_within(s, wanted) && ratio < 1 + NEAR)
        attain(s, wanted);
}

/* The terms in one scalar must cancel, and those in |b_i|^2 must leave no less than 0. Where the
 * weights can only push one way, they are 0, and a solver that is not told so has no inside to move
 * in. */
static bool force_zeros_at(bool *zero, const pb_gram_problem *p, size_t i, size_t j)
{
    size_t pushes[3] = {0}; /* down, not at all, up */
    for (size_t k = 0; k < p->constraints; k++) {
        const int sign = zero[k] ? 0 : pb_sign_of_term(p->constraint[k].form, i, j);
        pushes[1 - sign]++;
        pushes[1 + sign] += p->constraint[k].equality;
    }
    pushes[1 + pb_sign_of_term(p->rhs, i, j)]++;
    pushes[1 - pb_sign_of_term(p->lhs, i, j)]++;
    bool forced = false;
    for (size_t k = 0; k < p->constraints && (pushes[2] == 0 || (i == 0 && pushes[0] == 0)); k++)
        if (!zero[k] && pb_sign_of_term(p->constraint[k].form, i, j) != 0)
            forced = zero[k] = true;
    return forced;
}

static bool *forced_zeros(pb_pool *pool, const pb_gram_problem *p)
{
    bool *zero = pb_take(pool, p->constraints + 1, sizeof *zero);
    for (bool more = true; more;) {
        more = false;
        for (size_t k = 0; k <= p->scalars + p->vectors; k++)
            more = (k <= p->vectors ? force_zeros_at(zero, p, k, k)
                                    : force_zeros_at(zero, p, 0, k - p->vectors)) ||
                   more;
    }
    return zero;
}

/* Where the worst case is only approached, as twin runs fly off together, the solver stalls. The
 * inequalities across steps then count for nothing, so it is tried without them too. */
bool pb_find_multipliers(pb_multipliers *y, pb_pool *pool, const pb_gram_problem *p,
                         const pb_form *wanted, bool only_wanted)
{
    search s = {.face = {pool, p, pb_units_of(pool, p), .fixed = only_wanted || !p->rhs, wanted}};
    bool *zero = forced_zeros(pool, p), any = false;
    s.face.zero = zero;
    if (!offer(&s, (pb_multipliers){only_wanted ? wanted : NULL,
                                    pb_take(pool, p->constraints, sizeof(pb_form *))}))
        try_face(&s, wanted);
    for (long loose = 2; loose <= 512 && !s.found && !s.face.fixed && p->constraints <= FEW;
         loose *= 4)
        if (narrow_the_face(&s, pb_multiple(pool, pb_fraction(pool, loose, 1), wanted)))
            try_face(&s, wanted);
    double largest = 0;
    s.face.zero = zero;
    for (size_t k = 0; k < p->constraints; k++)
        if (p->constraint[k].across_steps && !zero[k])
            any = zero[k] = true;
    for (size_t i = 0; s.estimate.y && i <= p->vectors; i++)
        largest = fmax(largest, s.estimate.X[i * (p->vectors + 2)]);
    if (any && (!s.found || (largest > 1e3 && pb_order(s.best.bound, wanted) != 0)))
        try_face(&s, wanted);
    *y = s.best;
    return s.found;
}
