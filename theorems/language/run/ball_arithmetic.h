/* The operations of the language on balls. */
#ifndef PB_BALL_ARITHMETIC_H
#define PB_BALL_ARITHMETIC_H

#include "theorems/language/formula.h"
#include "theorems/reference/ball_definition.h"

/* z may be an operand. A truth or a whole part that the balls cannot settle is indeterminate. */
void pb_ball_apply(arb_t z, pb_operation operation, const arb_t a, const arb_t b, slong bits);

void pb_ball_formula(arb_t result, const pb_formula *formula, arb_srcptr symbols, slong bits);

#endif
