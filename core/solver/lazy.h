/* Weights kept as w = scale v, so that a step on sparse rows costs their entries and not the length
 * of w: a ridge and a ball change only the scale.
 *
 * A weighted sum of iterates waits too. Each change of v is noted, and later enters the sum once,
 * times the total of weight_t scale_t over the iterates that came after it. */
#ifndef PB_LAZY_H
#define PB_LAZY_H

#include "core/model/loss.h"
#include "core/numeric/set.h"

enum {
    PB_LAZY_SUMS = 2
};

/* Set the first three members, zero the rest, and open it. */
typedef struct {
    pb_model model;
    double *v;                 /* the caller's w, which is right again after pb_lazy_close */
    double *sum[PB_LAZY_SUMS]; /* the caller's, or NULL; likewise */
    double scale, norm2;       /* the second is |v|^2 */
    struct pb_note *note;      /* NULL if there is no sum */
    size_t notes, most_notes;
} pb_lazy;

/* Whether the form is possible and worth it, for rows of so many entries on average. H may be NULL.
 */
bool pb_lazy_suits(const pb_model *model, const pb_set *H, double entries);
bool pb_lazy_suits_sample(const pb_model *model, const pb_set *H, const pb_sample *S);

bool pb_lazy_open(pb_lazy *w); /* false when out of memory */
void pb_lazy_close(pb_lazy *w);

/* The c for which grad f = c phi(x, x'), without the ridge, at w + share u. `u` may be NULL. */
double pb_lazy_slope(const pb_lazy *w, const pb_point *z, const pb_point *z2, double share,
                     const double *u);

void pb_lazy_shrink(pb_lazy *w, double a);                                     /* w -= a w */
void pb_lazy_add(pb_lazy *w, double a, const pb_point *z, const pb_point *z2); /* w += a phi */
void pb_lazy_tally(pb_lazy *w, size_t which, double weight); /* sum[which] += weight w */

/* w += a (b g), and then g = 0, on the coordinates where phi(x, x') may not be 0. */
void pb_lazy_take(pb_lazy *w, double a, double b, double *g, const pb_point *z, const pb_point *z2);

/* As pb_project. */
pb_status pb_lazy_project(pb_lazy *w, const pb_set *H, pb_error *error);

#endif
