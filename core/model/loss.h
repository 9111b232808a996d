/* The pairwise loss f(w; z, z'): a task, a surrogate, and (sigma/2)|w|^2 on every pair. */
#ifndef PB_LOSS_H
#define PB_LOSS_H

#include "core/model/surrogate.h"
#include "core/model/task.h"
#include "core/numeric/status.h"

#define PB_MAX_WEIGHTS ((size_t)1 << 26)

typedef struct {
    const pb_task *task;
    const pb_surrogate *g;
    double sigma; /* the ridge */
    size_t d;     /* features */
} pb_model;

/* The length of w. */
size_t pb_dimension(const pb_model *model);

/* Fails if w would have more than PB_MAX_WEIGHTS entries. */
pb_status pb_model_check(const pb_model *model, pb_error *error);

double pb_ridge(const pb_model *model, const double *w);
double pb_loss(const pb_model *model, const double *w, const pb_point *z, const pb_point *z2);

/* v += a grad f(w; z, z'). v may be w. Without a ridge the cost follows the rows' nonzeros. */
void pb_add_gradient(double *v, double a, const pb_model *model, const double *w, const pb_point *z,
                     const pb_point *z2);

/* Upper bounds over the pairs and over |w| <= R. Infinite where there is none. */
typedef struct {
    double kappa;   /* |sign phi| */
    double G;       /* |grad f| */
    double L;       /* the Lipschitz constant of grad f */
    double B;       /* f */
    double b;       /* f at w = 0 */
    double b_prime; /* |grad f| at w = 0 */
    double L_psi;   /* |g''| */
    double b_psi;   /* |g'| at w = 0 */
} pb_constants;

/* The largest |sign phi| over the active pairs (z, z') with z in S and z' in T. */
double pb_kappa(const pb_task *task, const pb_sample *S, const pb_sample *T);

/* R may be infinite. */
pb_constants pb_constants_on(const pb_model *model, double kappa, double R);

#endif
