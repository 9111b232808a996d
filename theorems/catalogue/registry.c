/* The claims in C are listed by Make, and those in text are read when a claim is first asked for.
 */
#include "theorems/registry.h"

#include <stdlib.h>
#include <string.h>
#include <threads.h>

#include "theorems/catalogue/built_in.h"

#define CLAIM(symbol) extern PB_CLAIM(symbol);
#define PROBLEM(symbol) extern PB_PROBLEM(symbol);
#include "claims.def"
#include "problems.def"
#undef CLAIM
#undef PROBLEM

enum {
    MOST_FILES = 256,
    MOST_CLAIMS = 512
};

#define CLAIM(symbol) &pb_claim_##symbol,
static const pb_claim *claims[MOST_CLAIMS + 1] = {
#include "claims.def"
};

#define PROBLEM(symbol) &pb_problem_##symbol,
static const pb_problem *const problems[] = {
#include "problems.def"
    NULL};

static pb_claim_file files[MOST_FILES];
static pb_status status;
static pb_error fault;

static int by_id(const void *a, const void *b)
{
    return strverscmp((*(const pb_claim *const *)a)->id, (*(const pb_claim *const *)b)->id);
}

static void read_the_files(void)
{
    size_t count = 0;
    while (claims[count])
        count++;
    for (size_t k = 0; pb_built_in_scripts[k].name && status == PB_OK; k++) {
        if (k < MOST_FILES)
            status = pb_claim_file_read(&files[k], pb_built_in_scripts[k], &fault);
        if (k == MOST_FILES || count + files[k].claims > MOST_CLAIMS)
            status = pb_fail(&fault, PB_FAILED, "the tree has more than %d files or %d claims",
                             MOST_FILES, MOST_CLAIMS);
        for (size_t j = 0; status == PB_OK && j < files[k].claims; j++)
            claims[count++] = files[k].claim[j];
    }
    qsort((void *)claims, count, sizeof(const pb_claim *), by_id);
}

pb_status pb_read_built_in_claims(pb_error *error)
{
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, read_the_files);
    *error = fault;
    return status;
}

bool pb_is_built_in(const pb_claim *claim)
{
    return pb_claim_named(claim->id) == claim;
}

const pb_claim *pb_claim_at(size_t k)
{
    return pb_read_built_in_claims(&(pb_error){0}) == PB_OK && k < MOST_CLAIMS ? claims[k] : NULL;
}

const pb_claim *pb_claim_named(const char *id)
{
    size_t k = 0;
    while (pb_claim_at(k) && strcmp(claims[k]->id, id) != 0)
        k++;
    return pb_claim_at(k);
}

const pb_problem *pb_problem_named(const char *name)
{
    const pb_problem *const *problem = problems;
    while (*problem && strcmp((*problem)->task->name, name) != 0)
        problem++;
    return *problem;
}
