/* The natives that are suprema of gradients over a ball. Each is a weighted sum over the pairs of
 * the case's points, so all share one table of their gradients. */
#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/language/run/natives.h"
#include "theorems/losses.h"
#include "theorems/quantities/supremum.h"

struct pb_pair_suprema {
    pb_gradients G; /* pair a n + b is (z_a, z_b), for the n points */
    pb_supremum *sup;
    double *c; /* [groups] */
};

static struct pb_pair_suprema *lay_out(pb_examples *ex, double R)
{
    const size_t n = ex->points.n;
    struct pb_pair_suprema *s = pb_allocate(ex->lab, 1, sizeof *s);
    pb_pair *pairs = pb_allocate(ex->lab, n * n, sizeof *pairs);
    for (size_t k = 0; k < n * n; k++)
        pairs[k] = (pb_pair){k / n, k % n};
    s->G = pb_gradients_of(ex->lab, &ex->model, &ex->points, pairs, n * n, R);
    s->sup = pb_supremum_of(ex->lab, &s->G);
    s->c = pb_vector(ex->lab, s->G.groups);
    return s;
}

/* With every weight 0, for the radius in the last argument. NULL if the case is inapplicable. */
static struct pb_pair_suprema *suprema_for(pb_native_call *call)
{
    pb_examples *ex = call->examples;
    const double R = call->argument[2].number;
    if (ex->model.task == &pb_pointwise_task || ex->model.sigma > 0 || !(R >= 0)) {
        call->inapplicable = "a supremum needs a pairwise loss, no ridge, and a radius >= 0";
        return NULL;
    }
    if (!ex->suprema || ex->suprema->G.R != R) {
        pb_require_moderate_ball(ex->lab, pb_problem_constants(&ex->model, ex->constants.kappa, R),
                                 R);
        ex->suprema = lay_out(ex, R);
    }
    pb_zero(ex->suprema->c, ex->suprema->G.groups);
    call->work = pb_supremum_cost(ex->suprema->sup);
    return ex->suprema;
}

static void give(pb_native_call *call, pb_interval x)
{
    *call->result = x.value;
    call->above = x.hi - x.value;
    call->radius = x.rounding;
}

/* ---- between two risks ---- */

/* Of the ordered pairs of distinct rows of a sample, c_a (c_b - [a = b]) hold (z_a, z_b). */
static void add_risk(struct pb_pair_suprema *s, double sign, const pb_native_argument *X)
{
    const size_t n = X->length, *group = s->G.group;
    const double own = !X->H.independent;
    double total = 0;
    for (size_t a = 0; a < n; a++)
        total += X->list[a];
    for (size_t a = 0; a < n; a++)
        for (size_t b = 0; b < n; b++, group++)
            if (*group != PB_NO_GRADIENT)
                s->c[*group] +=
                    sign * X->list[a] * (X->list[b] - (a == b ? own : 0)) / (total * (total - own));
}

void pb_native_sup_deviation(pb_native_call *call)
{
    struct pb_pair_suprema *s = suprema_for(call);
    if (!s)
        return;
    const double pairs = pow((double)call->examples->points.n, 2);
    add_risk(s, 1, &call->argument[0]);
    add_risk(s, -1, &call->argument[1]);
    call->work += 6 * pairs;
    give(call, pb_sup_norm(s->sup, s->c));
    call->radius += pb_rounding(2, pairs) * pb_largest_gradient(s->sup); /* of the weights */
}

/* ---- over signed blocks ---- */

static struct pb_pair_suprema *weigh_blocks(pb_native_call *call)
{
    const pb_native_argument *rows = &call->argument[0], *signs = &call->argument[1];
    const size_t m = rows->length / 2, n = call->examples->points.n;
    bool fit = m > 0 && signs->length == m;
    for (size_t i = 0; i < m && fit; i++)
        fit = fabs(signs->list[i]) == 1;
    if (!fit)
        call->inapplicable = "a sample of 2m or 2m + 1 rows needs m signs, each 1 or -1, and m > 0";
    struct pb_pair_suprema *s = fit ? suprema_for(call) : NULL;
    for (size_t k = 0; s && k < s->G.groups; k++)
        s->G.copies[k] = 0;
    for (size_t i = 0; s && i < m; i++) {
        const size_t group = s->G.group[(size_t)rows->list[i] * n + (size_t)rows->list[i + m]];
        if (group != PB_NO_GRADIENT) {
            s->c[group] += signs->list[i];
            s->G.copies[group]++;
        }
    }
    call->work += 12 * (double)m;
    return s;
}

void pb_native_sup_signed_sum(pb_native_call *call)
{
    struct pb_pair_suprema *s = weigh_blocks(call);
    if (s)
        give(call, pb_sup_norm(s->sup, s->c));
}

void pb_native_sup_chaos(pb_native_call *call)
{
    struct pb_pair_suprema *s = weigh_blocks(call);
    if (s)
        give(call, pb_times(1 / (double)call->argument[1].length, pb_sup_chaos(s->sup, s->c)));
}
