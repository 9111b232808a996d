/* A task turns a pair of examples into a margin:
 *
 *     f(w; z, z') = g(offset + sign <w, phi(x, x')>)   on an active pair, and 0 on any other.
 *
 * To add one, add a record to the table in task.c. */
#ifndef PB_TASK_H
#define PB_TASK_H

#include "core/data/point.h"

typedef struct {
    bool active;
    double offset, sign;
} pb_pairing;

/* phi(x, x') for x in R^d, without ever being formed. */
typedef struct {
    size_t (*dimension)(size_t d);
    double (*score)(const double *w, size_t d, const pb_point *z, const pb_point *z2);
    void (*add)(double *w, size_t d, double a, const pb_point *z,
                const pb_point *z2); /* w += a phi */
    double (*norm)(const pb_point *z, const pb_point *z2);
    /* Optional: the scores of (z_i, z_j) for every j at once. own[j] is the score of z_j against
     * the origin, and `work` has room for d numbers. */
    void (*scores)(double *score, const double *w, const pb_sample *S, size_t i, const double *own,
                   double *work);
} pb_feature_map;

extern const pb_feature_map pb_difference_map; /* x - x' */
extern const pb_feature_map pb_outer_map;      /* (x - x')(x - x')^T, row by row */
extern const pb_feature_map pb_kernel_map;     /* exp(-g |x - x'|^2) for g = 1/4, 1 and 4 */

typedef struct {
    const char *name;
    const char *formula;
    const pb_feature_map *phi;
    pb_pairing (*pairing)(const pb_point *z, const pb_point *z2);
    double c;    /* |offset| on every pair */
    bool binary; /* the labels are +1 and -1 */
} pb_task;

const pb_task *pb_task_at(size_t k);            /* NULL past the last */
const pb_task *pb_task_named(const char *name); /* NULL if there is none */

/* Writes the places of the active ones among `count` pairs, and returns their number. */
size_t pb_list_active(size_t *place, const pb_task *task, const pb_sample *S, const pb_pair *pairs,
                      size_t count);

#endif
