#include "property_tests/prove/worst_point.h"

#include <math.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "property_tests/prove/face.h"

/* With a cap even an unbounded problem has a worst case. The right side is 1 there. */
static pb_gram_problem capped(pb_pool *pool, pb_gram_problem p, double cap)
{
    p.rhs = p.rhs && !pb_is_constant(p.rhs) ? p.rhs : pb_unit(pool, 0, 0);
    const pb_units u = pb_units_of(pool, &p);
    const pb_form *room = pb_multiple(
        pool, pb_exactly(pool, cap * (double)(p.vectors + 1) * u.column[p.constraints] / u.lhs),
        p.rhs);
    for (size_t i = 0; i <= p.vectors; i++)
        room =
            pb_add_multiple(pool, room, pb_exactly(pool, i ? -1 / (u.vector[i] * u.vector[i]) : -1),
                            pb_unit(pool, i, i));
    for (size_t k = 0; k < p.points; k++) /* the scalars begin with the points' values */
        room = pb_add_multiple(pool, room,
                               pb_exactly(pool, p.point[k].floats ? 0 : -1 / u.scalar[k + 1]),
                               pb_unit(pool, 0, k + 1));
    p.constraint = memcpy(pb_take(pool, p.constraints + 1, sizeof *p.constraint), p.constraint,
                          p.constraints * sizeof *p.constraint);
    p.constraint[p.constraints++] = (pb_constraint){room, "the cap", .statement = ""};
    return p;
}

static bool factor(pb_worst_point *x, const pb_face *face, const double *X, double one)
{
    const size_t n = face->p->vectors + 1;
    const pb_spectrum s = pb_spectrum_of(face->pool, X, n);
    if (!s.value)
        return false;
    for (x->d = 1; x->d < n && s.value[n - 1 - x->d] > 1e-14 * s.value[n - 1];)
        x->d++;
    x->vector = pb_take(face->pool, n * x->d, sizeof *x->vector);
    for (size_t i = 1; i < n; i++)
        for (size_t k = 0; k < x->d; k++)
            x->vector[i * x->d + k] = s.vector[i * n + n - 1 - k] *
                                      sqrt(fmax(s.value[n - 1 - k], 0) / one) *
                                      face->units.vector[i];
    return true;
}

bool pb_find_worst_point(pb_worst_point *x, pb_pool *pool, const pb_gram_problem *problem,
                         pb_room room)
{
    const pb_gram_problem p = capped(pool, *problem, room.cap);
    pb_face face = {pool, &p, .units = pb_units_of(pool, &p), .most = room.most};
    pb_estimate_of_face e;
    x->scalar = pb_take(pool, p.scalars + 1, sizeof *x->scalar);
    if (!pb_solve_sparingly(&e, &face, room.margin) ||
        !pb_fit_scalars(x->scalar, &face, &e, room.margin) || !(*x->scalar > 0) ||
        !factor(x, &face, e.X, *x->scalar))
        return false;
    x->at_the_cap = !(e.y[p.constraints - 1] < 1e-4 * e.slack[p.constraints - 1]);
    for (size_t j = p.scalars + 1; j-- > 0;)
        x->scalar[j] *= face.units.scalar[j] / *x->scalar;
    return true;
}
