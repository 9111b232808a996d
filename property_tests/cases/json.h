/* What jansson leaves to its users. */
#ifndef PB_JSON_H
#define PB_JSON_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    PB_FORMAT = 1
};

json_t *pb_json_number(double x); /* null for NaN and infinities */
json_t *pb_json_numbers(const double *x, size_t count);
json_t *pb_json_count(size_t count);
json_t *pb_json_text(const char *text); /* null for NULL; bytes that are not UTF-8 become '?' */
json_t *pb_json_seed(uint64_t seed);    /* a string, since JSON readers round above 2^53 */
json_t *pb_json_document(void);         /* {"format": 1} */

/* Takes over `value`. */
void pb_json_put(json_t *object, const char *key, json_t *value);
void pb_json_append(json_t *object, const char *key,
                    json_t *value); /* to a list, made if missing */
void pb_json_put_if_given(json_t *object, const char *key, const char *text);

/* NaN, "", 0 and false where the key is missing or of another type. */
double pb_json_get_number(const json_t *object, const char *key);
const char *pb_json_get_text(const json_t *object, const char *key);
size_t pb_json_get_count(const json_t *object, const char *key);
double pb_json_get_at(const json_t *object, const char *key, size_t k); /* from a list of numbers */
bool pb_json_is(const json_t *object, const char *key, const char *text);
bool pb_json_get_flag(const json_t *object, const char *key);

/* How many objects in the list under that key have this "verdict". */
size_t pb_count_verdicts(const json_t *document, const char *key, const char *verdict);

/* Whether the key holds a list of that many numbers, as pb_json_numbers writes one; of strings. */
bool pb_json_has_numbers(const json_t *object, const char *key, size_t count);
bool pb_json_has_texts(const json_t *object, const char *key);

/* A key in which two objects differ; NULL if they are equal. */
const char *pb_first_difference(const json_t *a, const json_t *b);

json_t *pb_json_digest(const json_t *document); /* a string that changes with the document */

bool pb_parse_unsigned(const char *text, uint64_t *number);

/* For people: short arrays and objects stay on one line, and numbers take the fewest digits that
 * read back exactly. A list too long for people gets 17 digits. */
void pb_json_write(FILE *file, const json_t *value);
void pb_json_write_line(FILE *file, const json_t *value); /* all on one line, without its end */

#endif
