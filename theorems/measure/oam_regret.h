/* The hinge losses of OAM_gra on one stream, over the coins of its two reservoirs. */
#ifndef PB_OAM_REGRET_H
#define PB_OAM_REGRET_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_oam_regret;

#endif
