/* The public interface: `make install` installs this header and those that it reaches, and no
 * other. The library never exits or prints. Its only global state is the built-in claims and the
 * surrogates that files have added (trial.h). It calls GSL, whose error handler
 * aborts by default, so call gsl_set_error_handler_off() once before any thread starts. */
#ifndef PB_PAIRBOUND_H
#define PB_PAIRBOUND_H

/* Claims in text: load, try, report. */
#include "theorems/trial.h"

#ifdef __cplusplus
#pragma push_macro("_Noreturn")
#undef _Noreturn
#define _Noreturn [[noreturn]]
extern "C" {
#endif

/* Data and solvers. */
#include "core/data/prepare.h"
#include "core/model/risk.h"
#include "core/numeric/vector.h"
#include "core/solver/erm.h"
#include "core/solver/localized.h"
#include "core/solver/online.h"
#include "core/solver/sgd.h"

/* What a claim in C is made of. */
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

#ifdef __cplusplus
}
#pragma pop_macro("_Noreturn")
#endif

#endif
