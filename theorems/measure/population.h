/* The released path of this header. */
#include "theorems/quantities/population.h"
