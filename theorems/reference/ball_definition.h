/* The losses written out again from their definitions, in Arb's ball arithmetic. Like definition.h,
 * this calls nothing of the core's, and reads only names from the core's tasks and surrogates. */
#ifndef PB_BALL_DEFINITION_H
#define PB_BALL_DEFINITION_H

#include <flint/flint.h>
#if __FLINT_VERSION >= 3
#include <flint/arb.h>
#else
#include <arb.h>
#endif

#include "core/model/loss.h"

enum {
    PB_COARSE_BITS = 44, /* at which a ball holds whatever doubles might have given */
    PB_UNORDERED = 2
};

/* The number as it is written: a double that 15 digits give stands for that decimal. */
void pb_ball_of(arb_t x, double number, slong bits);

/* -1, 0 or 1, or PB_UNORDERED. Above the coarse precision, numbers that agree to half of the bits
 * count as equal. */
int pb_ball_compare(const arb_t a, const arb_t b, slong bits);

/* g(u) and g'(u), with the right derivative at a kink. False if g has no definition here. */
bool pb_ball_surrogate(arb_t value, arb_t slope, const char *name, const arb_t u, slong bits);

/* The margin of the pair is offset + <w, p>, for a p of the model's dimension. */
typedef struct {
    bool defined, active;
} pb_ball_pairing;

pb_ball_pairing pb_ball_pair_features(arb_t offset, arb_ptr p, const pb_model *model,
                                      const pb_point *z, const pb_point *z2, slong bits);

#endif
