#include "theorems/registry.h"

#include <string.h>

#define CLAIM(symbol) extern PB_CLAIM(symbol);
#define PROBLEM(symbol) extern PB_PROBLEM(symbol);
#include "claims.def"
#include "problems.def"
#undef CLAIM
#undef PROBLEM

#define CLAIM(symbol) &pb_claim_##symbol,
static const pb_claim *const claims[] = {
#include "claims.def"
    NULL};

#define PROBLEM(symbol) &pb_problem_##symbol,
static const pb_problem *const problems[] = {
#include "problems.def"
    NULL};

const pb_claim *pb_claim_at(size_t k)
{
    const size_t count = sizeof claims / sizeof(const pb_claim *);
    return k < count ? claims[k] : NULL;
}

const pb_claim *pb_claim_named(const char *id)
{
    const pb_claim *const *claim = claims;
    while (*claim && strcmp((*claim)->id, id) != 0)
        claim++;
    return *claim;
}

const pb_problem *pb_problem_named(const char *name)
{
    const pb_problem *const *problem = problems;
    while (*problem && strcmp((*problem)->task->name, name) != 0)
        problem++;
    return *problem;
}
