/* The public interface: `make install` installs this header and those that it reaches, and no
 * other. The library never exits, prints or keeps global state. It calls GSL, whose error handler
 * aborts by default, so call gsl_set_error_handler_off() once before any thread starts. */
#ifndef PB_PAIRBOUND_H
#define PB_PAIRBOUND_H

/* Data and solvers. */
#include "core/data/prepare.h"
#include "core/model/risk.h"
#include "core/numeric/vector.h"
#include "core/solver/erm.h"
#include "core/solver/localized.h"
#include "core/solver/online.h"
#include "core/solver/sgd.h"

/* What a new claim is made of. */
#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/small.h"
#include "theorems/measure/constants.h"
#include "theorems/measure/inputs.h"
#include "theorems/measure/one_pair.h"
#include "theorems/measure/population.h"
#include "theorems/measure/stability.h"
#include "theorems/measure/twins.h"
#include "theorems/plugin.h"
#include "theorems/registry.h"

#endif
