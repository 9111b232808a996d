/* Holds a loss to its definition, to its own finite differences and to its constants, on every
 * pair of a sample; and the sample's risk and AUC to theirs. */
#ifndef PB_CONFORMANCE_H
#define PB_CONFORMANCE_H

#include "theorems/claim.h"

extern const pb_measure pb_measure_conformance;

#endif
