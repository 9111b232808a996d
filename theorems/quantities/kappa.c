/* On each task of the core, |phi| is monotone in |x - x'|, and the pairs that have a gradient all
 * have one |sign|. */
#include "theorems/quantities/kappa.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/quantities/constants.h"
#include "theorems/services.h"

#define CANCELLATION 1e-9 /* bounds the error of |x|^2 + |x'|^2 - 2 <x, x'>, against its terms */

static double length_of(const pb_task *task, const pb_point *z, const pb_point *z2)
{
    const pb_pairing pairing = task->pairing(z, z2);
    return pairing.active && pairing.sign != 0 ? fabs(pairing.sign) * task->phi->norm(z, z2) : 0;
}

double pb_kappa_bound(const pb_lender *lender, const pb_task *task)
{
    const pb_point far = {&lender->diameter, NULL, 1, 1}, near = {.y = 1}, origin = {.y = -1};
    return fmax(length_of(task, &far, &origin), length_of(task, &near, &origin));
}

/* An inner product with a dense x is several times faster than a difference of two sparse rows, and
 * shows that nearly every pair is nearer than the widest so far. */
static pb_found_kappa widest_pair(pb_lab *lab, const pb_task *task, const pb_sample *S,
                                  const uint32_t *sets)
{
    const pb_point *z = S->z;
    pb_spend(lab, (double)S->n * (double)S->n / 2 * (8 + pb_row_width(S)));
    double *x = pb_vector(lab, S->d), *square = pb_vector(lab, S->n), widest = 0;
    pb_found_kappa kappa = {0};
    for (size_t i = 0; i < S->n; i++) {
        square[i] = pb_dot(z[i].value, z[i].value, z[i].count);
        pb_point_add(x, 1, &z[i]);
        for (size_t j = 0; j < i; j++) {
            if ((1 + CANCELLATION) * (square[i] + square[j]) - 2 * pb_point_dot(x, &z[j]) <
                    widest ||
                (sets && !(sets[i] & sets[j])))
                continue;
            const pb_pair pair = z[i].y >= z[j].y ? (pb_pair){i, j} : (pb_pair){j, i};
            const double length = length_of(task, &z[pair.i], &z[pair.j]);
            if (length > kappa.value) {
                kappa = (pb_found_kappa){length, pair};
                widest = pb_difference_squared(&z[i], &z[j]);
            }
        }
        pb_point_add(x, -1, &z[i]);
    }
    return kappa;
}

pb_found_kappa pb_borrowed_kappa(pb_lab *lab, const pb_task *task, const pb_sample *S,
                                 const uint32_t *sets)
{
    const pb_services *engine = pb_services_of(lab);
    if (task->phi == &pb_kernel_map) /* largest on a row and itself */
        return (pb_found_kappa){length_of(task, S->z, S->z)};
    if (engine->terms(lab).exact_kappa)
        return widest_pair(lab, task, S, sets);
    engine->note(lab, PB_KAPPA_IS_A_BOUND);
    return (pb_found_kappa){pb_kappa_bound(pb_case_lender(lab->c), task), .is_bound = true};
}
