#include "property_tests/prove/check.h"

#include <flint/fmpq_mat.h>

/* By symmetric elimination on the upper triangle. A pivot of 0 needs a row of zeros. */
static bool is_semidefinite(fmpq_mat_t S)
{
    const slong n = fmpq_mat_nrows(S);
    bool semidefinite = true;
    fmpq_t factor;
    fmpq_init(factor);
    for (slong k = 0; k < n && semidefinite; k++) {
        const fmpq *pivot = fmpq_mat_entry(S, k, k);
        semidefinite = fmpq_sgn(pivot) >= 0;
        for (slong i = k + 1; i < n && semidefinite; i++) {
            if (fmpq_is_zero(fmpq_mat_entry(S, k, i)) || !(semidefinite = !fmpq_is_zero(pivot)))
                continue;
            fmpq_div(factor, fmpq_mat_entry(S, k, i), pivot);
            for (slong j = i; j < n; j++)
                fmpq_submul(fmpq_mat_entry(S, i, j), factor, fmpq_mat_entry(S, k, j));
        }
    }
    fmpq_clear(factor);
    return semidefinite;
}

/* Twice the matrix of a quadratic form. */
static bool is_sum_of_squares(const pb_form *a, size_t vectors)
{
    fmpq_mat_t S;
    fmpq_mat_init(S, (slong)vectors, (slong)vectors);
    PB_EACH_TERM (t, a)
        fmpq_mul_2exp(fmpq_mat_entry(S, t->i - 1, t->j - 1), &t->c, t->i == t->j);
    const bool semidefinite = is_semidefinite(S);
    fmpq_mat_clear(S);
    return semidefinite;
}

const char *pb_check_multipliers(pb_pool *pool, const pb_gram_problem *p, const pb_multipliers *y)
{
    const pb_pool mark = *pool;
    const pb_form *rest = pb_less(pool, pb_multiple(pool, y->bound, p->rhs), p->lhs);
    bool signs = pb_order(y->bound, NULL) >= 0;
    for (size_t k = 0; k < p->constraints && signs; k++) {
        signs = p->constraint[k].equality || pb_order(y->weight[k], NULL) >= 0;
        rest = pb_less(pool, rest, pb_multiple(pool, y->weight[k], p->constraint[k].form));
    }
    const char *fault = !signs ? "a weight or a bound is negative"
                        : rest && rest->term->i == 0
                            ? "the constants or the values of the losses do not cancel"
                        : !is_sum_of_squares(rest, p->vectors) ? "what remains is no sum of squares"
                                                               : NULL;
    pb_release(pool, mark);
    return fault;
}
