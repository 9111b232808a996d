#include "theorems/solver/blocks.h"

#include <math.h>

pb_blocks pb_blocks_of(pb_lab *lab, bool weighted)
{
    const pb_model model = pb_defined_model_of(lab);
    pb_blocks p = {pb_rows_of(lab, &model)};
    const size_t n = pb_count(lab, "n"), m = pb_count(lab, "distinct");
    pb_spend(lab, 20 * (double)n + (double)pb_dimension(&p.rows.wide));
    pb_make_rows(lab, &p.rows, m, 2 * m, false);
    pb_point *z = pb_allocate(lab, n, sizeof *z);
    double *mass = pb_vector(lab, n), *total = pb_vector(lab, m);
    for (size_t i = 0; i < n; i++) {
        z[i] = p.rows.S.z[i * m / n];
        total[i * m / n] += mass[i] = weighted ? (double)(1 + i % 3) : 1;
    }
    p.H = (pb_objective){p.rows.wide, {z, n, p.rows.S.d}, .mass = weighted ? mass : NULL};
    p.defined = (pb_objective){p.rows.model, p.rows.dense, .mass = total};
    p.exact = pb_allocate(lab, 3 * p.rows.length, sizeof *p.exact);
    p.gradient = p.exact + p.rows.length;
    p.R = pb_get(lab, "R") / p.rows.kappa;
    p.w = pb_some_weights(lab, p.exact, &p.rows, p.R);
    return p;
}

double *pb_defined_weights(pb_lab *lab, const pb_blocks *p)
{
    double *w = pb_vector(lab, p->rows.length);
    for (size_t k = 0; k < p->rows.length; k++)
        w[k] = (double)p->exact[k];
    return w;
}

double pb_defined_pass_cost(const pb_blocks *p)
{
    return pow((double)p->defined.S.n, 2) * pb_definition_cost(&p->rows);
}

/* The rows have their own scores, and a metric its cross terms. */
double pb_core_pass_cost(const pb_blocks *p)
{
    const double n = (double)p->H.S.n, d = (double)p->rows.model.d;
    const bool difference = p->H.model.task->phi == &pb_difference_map;
    return n * n * (15 + (difference ? 0 : 60 + 4 * d)) +
           n * 4 * (double)(p->rows.length * p->rows.stride) +
           4 * (double)pb_dimension(&p->H.model);
}

double pb_blocks_rounding(const pb_blocks *p)
{
    return (16 + (double)p->H.S.n) * pb_loss_rounding(&p->rows.model, p->rows.kappa, p->R);
}
