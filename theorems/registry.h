/* Every claim and test problem in the tree, from the tables that Make generates. */
#ifndef PB_REGISTRY_H
#define PB_REGISTRY_H

#include "theorems/claim.h"

/* A loss outside the core's tasks and surrogates. A case names it as its task. */
typedef struct {
    const pb_task *task;
    const pb_surrogate *g;
    /* Optional: sharpens the constants, which start as those of pb_constants_on. */
    void (*sharpen)(pb_constants *constants, const pb_model *model, double R);
} pb_problem;

#define PB_PROBLEM(symbol) const pb_problem pb_problem_##symbol

const pb_claim *pb_claim_at(size_t k); /* NULL past the last */
const pb_claim *pb_claim_named(const char *id);
const pb_problem *pb_problem_named(const char *name);

#endif
