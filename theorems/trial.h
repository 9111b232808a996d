/* Loads claims, tries one, and reports on it, from C or C++. The records are opaque, so this
 * interface can grow without a change to any program that uses it.
 *
 *     pb_claims *claims;
 *     pb_result *result;
 *     pb_error error;
 *     if (pb_claims_read(&claims, "my.claim", &error) != PB_OK ||
 *         pb_try(&result, claims, "my.stability", NULL, &error) != PB_OK)
 *         return puts(error.message);
 *     puts(pb_result_verdict(result));
 */
#ifndef PB_TRIAL_H
#define PB_TRIAL_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "core/numeric/status.h"

typedef struct pb_claims pb_claims;
typedef struct pb_result pb_result;

/* The claims of a file, or of a text with that name for messages. Its surrogates are known to the
 * whole process until it is freed. So load and free while nothing is tried, and free in the reverse
 * order. On failure *claims is NULL. */
pb_status pb_claims_read(pb_claims **claims, const char *path, pb_error *error);
pb_status pb_claims_parse(pb_claims **claims, const char *name, const char *text, pb_error *error);
const char *pb_claims_id(const pb_claims *claims, size_t k); /* NULL past the last */
void pb_claims_free(pb_claims *claims);

/* Tries the claim as `pairbound verify` does, on OpenMP's threads. It is looked for in `claims`,
 * which may be NULL, and then among the built-in ones.
 *
 * `options` is NULL, or a list that ends with NULL, of "search" and of "NAME=VALUE" for the flags
 * seed, effort, seconds, task, loss, bound, line, assume, waive and range. */
pb_status pb_try(pb_result **result, const pb_claims *claims, const char *id,
                 const char *const *options, pb_error *error);

/* The strings last until the result is freed. */
bool pb_result_ok(const pb_result *result);             /* all is as expected */
const char *pb_result_verdict(const pb_result *result); /* "holds", "violated", ... */
double pb_result_tightness(const pb_result *result);    /* the largest lhs/rhs; NaN if none */
const char *pb_result_json(const pb_result *result);    /* as one of a result's "claims" */
const char *pb_result_witness(const pb_result *result); /* a case file; NULL if there is none */
void pb_result_free(pb_result *result);

#ifdef __cplusplus
}
#endif

#endif
