#include "theorems/quantities/minimiser.h"

#include <gsl/gsl_eigen.h>
#include <math.h>

#include "core/model/pointwise.h"
#include "core/numeric/vector.h"
#include "theorems/instances/faulty_at_scale.h"

enum {
    MAX_SPECTRUM = 64
};

static bool is_smooth(const pb_objective *H)
{
    return isfinite(H->model.g->curvature_bound(0));
}

double pb_pass_cost(const pb_objective *H)
{
    const double n = (double)H->S.n, step = pb_step_cost_on(&H->model, &H->S);
    const pb_feature_map *phi = H->model.task->phi;
    if (H->model.task == &pb_pointwise_task)
        return 60 + 2 * n * step;
    const double pair = phi == &pb_difference_map ? 15
                        : phi == &pb_outer_map    ? 30 + (double)H->S.d
                                                  : step;
    return 60 + n * (phi == &pb_outer_map ? 3 * step : step) + n * n * pair;
}

double pb_minimiser_cost(const pb_objective *H)
{
    const double dimension = (double)pb_dimension(&H->model);
    const double passes = fmin(2 + 4 * dimension, 20) * (is_smooth(H) ? 1 : 4);
    return passes * (pb_pass_cost(H) + 200 + 20 * dimension);
}

/* A loss of one margin can be strongly convex only on the line. */
static double least_curvature(const pb_objective *H)
{
    const pb_model *model = &H->model;
    if (!model->g->quadratic || pb_dimension(model) > 1)
        return 0;
    double least = INFINITY;
    for (const pb_point *z = H->S.z; z < H->S.z + H->S.n; z++)
        for (const pb_point *z2 = H->S.z; z2 < H->S.z + H->S.n && least > 0; z2++) {
            const pb_pairing pairing = model->task->pairing(z, z2);
            least = pairing.active ? fmin(least, fabs(pairing.sign) * model->task->phi->norm(z, z2))
                                   : 0;
        }
    return (model->g->slope(1) - model->g->slope(0)) * least * least;
}

pb_minimiser pb_minimiser_for(pb_lab *lab, const pb_objective *H, double kappa)
{
    const size_t dimension = pb_dimension(&H->model);
    const bool smooth = is_smooth(H);
    return (pb_minimiser){
        .subject = lab->subject,
        .H = *H,
        .kappa = kappa,
        .curvature = least_curvature(H),
        .limits = {.tolerance = smooth ? 1e-26 : 1e-11, .passes = 600},
        .cost = pb_minimiser_cost(H),
        .w = pb_vector(lab, dimension),
        .gradient = pb_vector(lab, dimension),
        .work = pb_vector(lab, pb_erm_room(H)),
        .mass = pb_vector(lab, H->S.n),
    };
}

typedef struct {
    double value, gradient;
} allowance;

/* A pass adds n terms n times, and scores a row against the first, which is within 3 kappa. */
static allowance rounding_at(const pb_minimiser *minimiser, const double *w)
{
    const pb_objective *H = &minimiser->H;
    const size_t dimension = pb_dimension(&H->model);
    const double R = pb_norm(w, dimension), kappa = minimiser->kappa, n = (double)H->S.n;
    const double away = R + (H->centre ? pb_norm(H->centre, dimension) : 0);
    const bool by_rows =
        H->model.task->phi == &pb_difference_map || H->model.task == &pb_pointwise_task;
    const double terms = by_rows ? n : n * (n + 4);
    return (allowance){
        (8 + n) * pb_loss_rounding(&H->model, kappa, R) +
            pb_rounding(H->lambda * away * away, (double)dimension),
        (6 + terms) * pb_gradient_rounding(&H->model, kappa, R) + pb_rounding(H->lambda * away, 4),
    };
}

static pb_erm_result solve(pb_minimiser *minimiser)
{
    const pb_objective *H = &minimiser->H;
    if (H->centre)
        pb_copy(minimiser->w, H->centre, pb_dimension(&H->model));
    else
        pb_zero(minimiser->w, pb_dimension(&H->model));
    return pb_subject_erm(minimiser->subject, minimiser->w, H, minimiser->limits, minimiser->work);
}

/* At the minimiser v, with r = |v - w|, strong convexity gives H(w) >= H(v) + s r^2/2. Added to the
 * minorant at w, that is s r^2 <= slack + |gradient| r. */
static pb_minimum certify(const pb_minimiser *minimiser, const pb_erm_result *found)
{
    const pb_objective *H = &minimiser->H;
    const allowance rounding = rounding_at(minimiser, minimiser->w);
    const double s = minimiser->curvature + H->model.sigma + H->lambda;
    const double gradient = found->gradient + rounding.gradient;
    double gap = found->value, distance = INFINITY, blur = 0;
    if (H->model.g->convex && s > 0) {
        /* A rounded margin may fall on the wrong side of a kink. */
        blur = rounding.gradient / s + (found->width > 0 ? sqrt(rounding.value / s) : 0);
        gap = fmin(gap, found->slack + gradient * gradient / (2 * s));
        distance = found->gradient / s + sqrt(found->slack / s) + blur;
    }
    return (pb_minimum){minimiser->w,
                        pb_between(found->value, found->value - gap, found->value, rounding.value),
                        distance, blur};
}

pb_minimum pb_minimise(pb_minimiser *minimiser)
{
    const pb_erm_result found = solve(minimiser);
    return certify(minimiser, &found);
}

static void release_eigen(void *workspace)
{
    gsl_eigen_symm_free(workspace);
}

/* The least eigenvalue of sum p_ij |slope_ij| (sign phi_ij)(sign phi_ij)^T, from below. */
static double least_spread(pb_lab *lab, const pb_minimiser *minimiser, double width)
{
    const pb_objective *H = &minimiser->H;
    const pb_task *task = H->model.task;
    const size_t D = pb_dimension(&H->model), n = H->S.n;
    const double total = pb_total_pair_mass(H);
    double *M = pb_vector(lab, D * D), *phi = pb_vector(lab, D), trace = 0;
    pb_spend(lab, (double)(n * n + 10 * D) * (double)(20 + D * D));
    for (size_t ij = 0; ij < n * n; ij++) {
        const pb_point *z = &H->S.z[ij / n], *z2 = &H->S.z[ij % n];
        const pb_pairing pairing = task->pairing(z, z2);
        if (!pairing.active)
            continue;
        pb_zero(phi, D);
        task->phi->add(phi, H->model.d, pairing.sign, z, z2);
        const double u = pairing.offset + pb_dot(minimiser->w, phi, D);
        /* The slope that the solver took lies between these two. */
        const double left = H->model.g->slope(u - width), right = H->model.g->slope(u + 2 * width);
        const double a = pb_pair_mass(H, ij / n, ij % n) / total * fmax(0, fmax(left, -right));
        for (size_t k = 0; k < D; k++)
            pb_axpy(M + k * D, a * phi[k], phi, D);
        trace += a * pb_dot(phi, phi, D);
    }
    gsl_eigen_symm_workspace *workspace = gsl_eigen_symm_alloc(D);
    pb_defer(lab, release_eigen, workspace);
    gsl_matrix_view matrix = gsl_matrix_view_array(M, D, D);
    gsl_vector_view spectrum = gsl_vector_view_array(phi, D);
    if (!isfinite(trace) || gsl_eigen_symm(&matrix.matrix, &spectrum.vector, workspace) != 0)
        return 0;
    return gsl_vector_min(&spectrum.vector) - pb_rounding(trace, (double)(n * n + D * D));
}

/* Without a ridge. Each loss is at least max(0, l) = (l + |l|)/2 for its tangent l at w. Summed,
 *
 *     H(v) >= (least_spread/kappa - |gradient|) |v - w|/2 - slack,
 *
 * which confines the minimiser to a ball, and on a ball the minorant has a minimum. */
static void confine(pb_lab *lab, pb_minimum *minimum, const pb_minimiser *minimiser,
                    const pb_erm_result *found)
{
    const double rounding = rounding_at(minimiser, minimiser->w).gradient;
    const double gradient = found->gradient + rounding;
    const double growth =
        least_spread(lab, minimiser, found->width) / minimiser->kappa - gradient - rounding;
    if (!(growth > 0))
        return;
    minimum->distance = 2 * (found->value + found->slack + minimum->value.rounding) / growth;
    minimum->value.lo = fmax(0, found->value - found->slack - gradient * minimum->distance);
}

pb_minimum pb_minimum_of(pb_lab *lab, const pb_objective *H, double kappa)
{
    pb_minimiser minimiser = pb_minimiser_for(lab, H, kappa);
    const bool flat = minimiser.curvature + H->model.sigma + H->lambda == 0;
    if (flat)
        minimiser.limits.tolerance = is_smooth(H) ? 1e-14 : 1e-8;
    pb_spend(lab, minimiser.cost);
    const pb_erm_result found = solve(&minimiser);
    pb_spend(lab, fmax(0, (double)found.passes * pb_pass_cost(H) - minimiser.cost));
    pb_minimum minimum = certify(&minimiser, &found);
    if (flat && H->model.g->convex && pb_dimension(&H->model) <= MAX_SPECTRUM)
        confine(lab, &minimum, &minimiser, &found);
    return minimum;
}

pb_interval pb_objective_near(pb_minimiser *minimiser, const double *w, double distance)
{
    const pb_objective *H = &minimiser->H;
    const size_t dimension = pb_dimension(&H->model);
    const double value = pb_objective_at(minimiser->gradient, H, w, 0, minimiser->work).value;
    const double R = pb_norm(w, dimension) + distance;
    const double away = R + (H->centre ? pb_norm(H->centre, dimension) : 0);
    const double G = pb_problem_constants(&H->model, minimiser->kappa, R).G + H->lambda * away;
    const double change = distance > 0 ? G * distance : 0;
    return pb_between(value, fmax(0, value - change), value + change,
                      rounding_at(minimiser, w).value);
}
