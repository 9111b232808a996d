/* What the tests share. They run from the top of the tree, with the command named by $PAIRBOUND. */
#ifndef PB_SUPPORT_H
#define PB_SUPPORT_H

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "property_tests/cases/json.h"

/* Criterion mishandles tests with different time limits, so every suite has this one. */
#define SUITE(name) TestSuite(name, .init = start_test, .fini = end_test, .timeout = 600)

/* Words for `shell`. $LINK is the command that linked the library. */
#define HEART "\"$TOP/fixtures/data/heart_scale\""
#define RELEASED "\"$TOP/fixtures/released/0.1.0\""
#define LIBRARY "\"${PAIRBOUND%%/*}/libpairbound.so\""
#define PYTHON "\"${PYTHON:-python3}\""
#define MAKE "env -u MAKEFLAGS make -s -C \"$TOP\" "

void start_test(void);
void end_test(void);

/* $PAIRBOUND_EFFORT is `quick` in the builds that run slowly. They are there to watch the code run,
 * so a long test that sends many inputs down the same paths may send fewer, or be skipped. */
const char *test_effort(void);
bool in_slow_build(void);
void skip_in_slow_build(void);

/* All of it lasts until the test ends. `json` is NULL unless the output is a JSON document. */
typedef struct {
    int status;
    const char *out, *err;
    json_t *json;
} ran;

/* Runs a bash command in the test's own empty folder. There `pairbound` is the command on trial,
 * and $TOP is the top of the tree. */
ran shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Files of the test's folder. */
void write_file(const char *name, const char *text);
const char *read_file(const char *name);
json_t *read_json(const char *name);

/* By a path such as "claims.0.controls.run"; NULL, NaN or "" if there is nothing there. */
json_t *at(const json_t *document, const char *path);
double number_at(const json_t *document, const char *path);
const char *text_at(const json_t *document, const char *path);

void expect_status(ran r, int status);
void expect_refusal(ran r, const char *cause); /* status 2, and `cause` on standard error */
void expect_text(const char *text, const char *part);
void expect_close(double x, double wanted, double tolerance);
void expect_same_result(json_t *document, json_t *wanted); /* but for the key "run" */

#endif
