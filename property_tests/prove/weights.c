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

static bool attain(search *s, const pb_form *wanted)
{
    static const double tinies[] = {1e-6, 1e-4, 1e-2}, tolerances[] = {1e-3, 1e-5, 1e-7};
    const size_t n = s->face.p->vectors + 1;
    pb_face start = s->face;
    start.fixed = true;
    start.bound = wanted;
    for (size_t k = 0; k < 2 * PB_LENGTH(tinies) * PB_LENGTH(tolerances); k++) {
        const double tiny = tinies[k / 6], tolerance = tolerances[k % 3];
        pb_face face = trimmed(start, &s->estimate, tiny);
        if (k % 6 < 3 && pb_open_face(&face) &&
            offer(s, pb_round_on_face(&face, s->estimate.y, tolerance)))
            return true;
        double *V = pb_take(face.pool, n * n, sizeof *V);
        face.kernels = find_kernel(V, s, tiny);
        face.kernel = round_kernel(s, V, face.kernels, tolerance, k % 6 >= 3);
        if (pb_open_face(&face) && (offer(s, pb_round_on_face(&face, s->estimate.y, 1e-9)) ||
                                    solve_and_round(s, face, NULL)))
            return true;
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

/* Where the worst case is only approached, as twin runs fly off together, the solver stalls. The
 * inequalities across steps then count for nothing, so it is tried without them too. */
bool pb_find_multipliers(pb_multipliers *y, pb_pool *pool, const pb_gram_problem *p,
                         const pb_form *wanted, bool only_wanted)
{
    search s = {.face = {pool, p, pb_units_of(pool, p), .fixed = only_wanted || !p->rhs, wanted}};
    bool *across = pb_take(pool, p->constraints + 1, sizeof *across), any = false;
    if (!offer(&s, (pb_multipliers){only_wanted ? wanted : NULL,
                                    pb_take(pool, p->constraints, sizeof(pb_form *))}))
        try_face(&s, wanted);
    double largest = 0;
    for (size_t k = 0; k < p->constraints; k++)
        any = (across[k] = p->constraint[k].across_steps) || any;
    for (size_t i = 0; s.estimate.y && i <= p->vectors; i++)
        largest = fmax(largest, s.estimate.X[i * (p->vectors + 2)]);
    s.face.zero = across;
    if (any && (!s.found || (largest > 1e3 && pb_order(s.best.bound, wanted) != 0)))
        try_face(&s, wanted);
    *y = s.best;
    return s.found;
}
