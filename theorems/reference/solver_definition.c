#include "theorems/reference/solver_definition.h"

#include <math.h>
#include <string.h>

long double pb_define_step_size(const pb_schedule *schedule, size_t t)
{
    const long double x = t;
    const long double shape[] = {[PB_STEPS_CONSTANT] = 1,
                                 [PB_STEPS_SQRT] = 1 / sqrtl(x),
                                 [PB_STEPS_STRONGLY_CONVEX] = 2 / (x + 1),
                                 [PB_STEPS_PL] = (x + 0.5L) / (x + 1) / (x + 1),
                                 [PB_STEPS_LISTED] = schedule->list ? schedule->list[t - 1] : 0};
    return schedule->eta * shape[schedule->decay];
}

/* The hinge falls on a share of [u, u + width]. Its chord has that share of the slope, and lies at
 * most width share (1 - share) above it. */
pb_minorant pb_define_objective(long double *gradient, const pb_objective *H, const long double *w,
                                double width)
{
    const pb_model bare = {H->model.task, H->model.g, .d = H->model.d};
    const size_t length = pb_dimension(&bare);
    long double *one = gradient + length, value = 0, slack = 0, total = 0;
    memset(gradient, 0, length * sizeof *gradient);
    for (size_t i = 0; i < H->S.n; i++)
        for (size_t j = 0; j < H->S.n; j++) {
            const long double first = H->mass ? H->mass[i] : 1, second = H->mass ? H->mass[j] : 1;
            const long double mass = first * (i == j && !H->independent ? second - 1 : second);
            const pb_defined f = pb_define(one, &bare, w, &H->S.z[i], &H->S.z[j]);
            const long double share = f.from_kink < width && f.margin < 1 ? f.from_kink / width : 1;
            total += mass;
            value += mass * f.value;
            slack += mass * width * share * (1 - share);
            for (size_t k = 0; k < length; k++)
                gradient[k] += mass * share * one[k];
        }
    value /= total;
    for (size_t k = 0; k < length; k++) {
        const long double away = w[k] - (H->centre ? H->centre[k] : 0);
        value += (H->model.sigma * w[k] * w[k] + H->lambda * away * away) / 2;
        gradient[k] = gradient[k] / total + H->model.sigma * w[k] + H->lambda * away;
    }
    return (pb_minorant){(double)value, (double)(slack / total)};
}

/* The core's scores have twice the precision, so |x| counts only at second order. */
pb_interval pb_define_auc(double *pairs, const double *w, const pb_sample *S, const double *mass)
{
    const double unit = pb_rounding(2, (double)S->d);
    double wins = 0, unsure = 0;
    *pairs = 0;
    for (const pb_point *z = S->z; z < S->z + S->n; z++)
        for (const pb_point *z2 = S->z; z2 < S->z + S->n; z2++) {
            if (z->y <= z2->y)
                continue;
            double lead = 0, apart = 0, size = 0;
            for (size_t k = 0; k < S->d; k++) {
                const double dx = z->value[k] - z2->value[k];
                lead += w[k] * dx;
                apart += fabs(dx);
                size += fabs(w[k] * dx) + unit * fabs(w[k] * z->value[k]);
            }
            const double both = mass ? mass[z - S->z] * mass[z2 - S->z] : 1;
            *pairs += both;
            wins += both * (lead == 0 ? 0.5 : lead > 0);
            unsure += apart > 0 && fabs(lead) <= unit * size + pb_rounding(0, 0) ? both : 0;
        }
    return pb_about(wins / *pairs, unsure / *pairs);
}

double pb_define_online_step(long double *h, long double *g, double *eta, const pb_online *online,
                             const pb_online_step *step)
{
    static const pb_task ranking = {.name = "ranking"};
    static const pb_surrogate hinge = {.name = "hinge"};
    const bool oam = online->algorithm == PB_OAM;
    const pb_model model = oam ? (pb_model){&ranking, &hinge, .d = step->B.d} : online->model;
    const size_t length = pb_dimension(&online->model);
    const long double weight = (oam ? step->count : 1.0L) / fmaxl(step->B.n, 1);
    long double *one = g + length;
    double from_kink = INFINITY;
    memset(g, 0, length * sizeof *g);
    for (const pb_point *z2 = step->B.z; z2 < step->B.z + step->B.n; z2++) {
        from_kink = fmin(from_kink, pb_define(one, &model, h, step->z, z2).from_kink);
        for (size_t k = 0; k < length; k++)
            g[k] += weight * one[k];
    }
    *eta = oam                           ? online->eta / 2
           : online->algorithm == PB_OLP ? online->eta / sqrt((double)step->t)
                                         : 1 / model.sigma / ((double)step->t - 1);
    for (size_t k = 0; k < length; k++)
        h[k] -= *eta * g[k];
    return from_kink;
}

double pb_confine(long double *w, const pb_set *H, double *room)
{
    double size = 0;
    pb_error error;
    if (!H)
        return 0;
    for (size_t k = 0; k < H->dimension; k++) {
        room[k] = (double)w[k];
        size = fabs(room[k]) > size ? fabs(room[k]) : size;
    }
    const bool projected = pb_project(room, H, &error) == PB_OK;
    for (size_t k = 0; k < H->dimension; k++)
        w[k] = projected ? room[k] : NAN;
    return size;
}
