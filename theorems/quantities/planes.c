#include "theorems/quantities/planes.h"

#include <math.h>

#include "core/numeric/vector.h"

enum {
    MOST_EXCHANGES = 5000
};

/* The mixture that maximises c + <g, w> - softness |g|^2/2. Without w it is at 0. */
typedef struct {
    const pb_planes *of;
    size_t d;
    const double *w;
    double softness;
    double *g, share[PB_MAX_PLANES];
} mixture;

static const double *slope_of(const mixture *m, size_t k)
{
    return m->of->plane + k * (1 + m->d) + 1;
}

static double height_of(const mixture *m, size_t k)
{
    return slope_of(m, k)[-1] + (m->w ? pb_dot(slope_of(m, k), m->w, m->d) : 0);
}

static void start_at_the_best_plane(mixture *m)
{
    size_t best = 0;
    double most = -INFINITY;
    for (size_t k = 0; k < m->of->planes; k++) {
        const double value =
            height_of(m, k) - m->softness * pb_dot(slope_of(m, k), slope_of(m, k), m->d) / 2;
        best = value > most ? k : best;
        most = fmax(most, value);
    }
    m->share[best] = 1;
    pb_copy(m->g, slope_of(m, best), m->d);
}

/* Moves weight from the worst plane of the mixture to the best of all. False if nothing is gained.
 */
static bool exchange(mixture *m)
{
    size_t up = 0, down = 0;
    double most = -INFINITY, least = INFINITY, size = 0;
    for (size_t k = 0; k < m->of->planes; k++) {
        const double pull = m->softness * pb_dot(slope_of(m, k), m->g, m->d),
                     gain = height_of(m, k) - pull;
        size = fmax(size, fabs(gain) + fabs(pull));
        if (gain > most)
            most = gain, up = k;
        if (gain < least && m->share[k] > 0)
            least = gain, down = k;
    }
    if (!(most - least > 1e-13 * size))
        return false;
    const double apart = pb_distance(slope_of(m, up), slope_of(m, down), m->d),
                 moved = fmin((most - least) / (m->softness * apart * apart), m->share[down]);
    m->share[up] += moved;
    m->share[down] -= moved;
    pb_axpy(m->g, moved, slope_of(m, up), m->d);
    pb_axpy(m->g, -moved, slope_of(m, down), m->d);
    return true;
}

/* The value is that of some mixture, and so never too large. False unless it is the greatest. */
static bool maximise(double *value, mixture *m)
{
    size_t exchanges = 0;
    start_at_the_best_plane(m);
    while (m->softness > 0 && exchanges < MOST_EXCHANGES && exchange(m))
        exchanges++;
    *value = -m->softness * pb_dot(m->g, m->g, m->d) / 2;
    for (size_t k = 0; k < m->of->planes; k++)
        *value += m->share[k] > 0 ? m->share[k] * height_of(m, k) : 0;
    return exchanges < MOST_EXCHANGES;
}

/* The least of <g, w> + (sigma/2)|w|^2 is -|g|^2/(2 sigma). Without a ridge only a flat plane
 * helps. */
double pb_least_of_planes(const pb_worst_case *worst, const pb_planes *loss, double *room)
{
    mixture m = {loss, worst->d, NULL, 1 / (worst->L - worst->sigma) + 1 / worst->sigma};
    double least = -INFINITY;
    m.g = room;
    if (worst->sigma > 0)
        maximise(&least, &m);
    for (size_t k = 0; k < loss->planes; k++)
        least = pb_norm(slope_of(&m, k), m.d) == 0 ? fmax(least, height_of(&m, k)) : least;
    return least;
}

/* ---- in a model ---- */

typedef struct {
    pb_general_loss loss; /* first, so that the two have one address */
    const pb_worst_case *worst;
    pb_task task; /* under which every pair is active */
} worst_loss;

static const pb_planes *planes_of(const pb_worst_case *worst, double z, double z2)
{
    const pb_planes *reverse = NULL;
    for (const pb_planes *loss = worst->loss; loss < worst->loss + worst->losses; loss++) {
        if (loss->z == z && loss->z2 == z2)
            return loss;
        reverse = loss->z == z2 && loss->z2 == z ? loss : reverse;
    }
    return reverse;
}

static double first_feature(const pb_point *z)
{
    return z->count > 0 && pb_coordinate(z, 0) == 0 ? *z->value : 0;
}

static double loss_at(const pb_general_loss *f, const double *w, const pb_point *z,
                      const pb_point *z2)
{
    const pb_worst_case *worst = ((const worst_loss *)f)->worst;
    mixture m = {planes_of(worst, first_feature(z), first_feature(z2)), worst->d, w,
                 1 / (worst->L - worst->sigma), .g = f->gradient};
    double value = 0;
    pb_zero(m.g, m.d);
    if (!m.of || maximise(&value, &m))
        return value;
    return *m.g = NAN;
}

pb_constants pb_use_worst_case(pb_lab *lab, pb_model *model, const pb_worst_case *worst)
{
    if (!worst || worst->d != pb_dimension(model))
        pb_give_up(lab, "the loss " PB_WORST_CASE
                        " needs the key \"worst_case\", with as many dimensions as w");
    worst_loss *f = pb_allocate(lab, 1, sizeof *f);
    *f =
        (worst_loss){{pb_worst_case_surrogate, loss_at, pb_allocate(lab, worst->d, sizeof(double))},
                     worst,
                     pb_pointwise_task};
    *model = (pb_model){model->task == &pb_pointwise_task ? model->task : &f->task, &f->loss.g,
                        worst->sigma, worst->d};
    return (pb_constants){NAN, worst->sigma > 0 ? INFINITY : worst->G, worst->L, NAN, NAN, NAN, NAN,
                          NAN};
}
