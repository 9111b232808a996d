#include "property_tests/cases/json.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/number.h"
#include "core/numeric/source.h"

enum {
    MOST_ON_A_LINE = 12,
    MOST_SHORTENED = 65536 /* numbers of a list: finding their fewest digits triples the time */
};

json_t *pb_json_number(double x)
{
    return isfinite(x) ? json_real(x) : json_null();
}

json_t *pb_json_numbers(const double *x, size_t count)
{
    json_t *array = json_array();
    for (size_t k = 0; k < count; k++)
        json_array_append_new(array, pb_json_number(x[k]));
    return array;
}

json_t *pb_json_count(size_t count)
{
    return json_integer((json_int_t)count);
}

json_t *pb_json_text(const char *text)
{
    json_t *string = text ? json_string(text) : json_null();
    if (string || !text)
        return string;
    string = json_string_nocheck(text);
    for (char *p = (char *)json_string_value(string); p && *p; p++)
        if ((unsigned char)*p > 127)
            *p = '?';
    return string;
}

json_t *pb_json_seed(uint64_t seed)
{
    return json_sprintf("%" PRIu64, seed);
}

json_t *pb_json_document(void)
{
    return json_pack("{si}", "format", PB_FORMAT);
}

void pb_json_put(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, value);
}

void pb_json_append(json_t *object, const char *key, json_t *value)
{
    if (!json_object_get(object, key))
        pb_json_put(object, key, json_array());
    json_array_append_new(json_object_get(object, key), value);
}

void pb_json_put_if_given(json_t *object, const char *key, const char *text)
{
    if (text)
        pb_json_put(object, key, pb_json_text(text));
}

double pb_json_get_at(const json_t *object, const char *key, size_t k)
{
    const json_t *value = json_array_get(json_object_get(object, key), k);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool pb_json_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(pb_json_get_text(object, key), text) == 0;
}

double pb_json_get_number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *pb_json_get_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

size_t pb_json_get_count(const json_t *object, const char *key)
{
    const double count = pb_json_get_number(object, key);
    return count >= 0 && count < 1e18 ? (size_t)count : 0;
}

bool pb_json_get_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

size_t pb_count_verdicts(const json_t *document, const char *key, const char *verdict)
{
    size_t k, count = 0;
    const json_t *item;
    json_array_foreach (json_object_get(document, key), k, item)
        count += pb_json_is(item, "verdict", verdict);
    return count;
}

bool pb_json_has_numbers(const json_t *object, const char *key, size_t count)
{
    size_t k;
    const json_t *item;
    json_array_foreach (json_object_get(object, key), k, item)
        if (!json_is_number(item) && !json_is_null(item))
            return false;
    return k == count;
}

bool pb_json_has_texts(const json_t *object, const char *key)
{
    size_t k;
    const json_t *item;
    json_array_foreach (json_object_get(object, key), k, item)
        if (!json_is_string(item))
            return false;
    return json_is_array(json_object_get(object, key));
}

const char *pb_first_difference(const json_t *a, const json_t *b)
{
    const json_t *both[] = {a, b};
    const char *key;
    json_t *value;
    for (size_t k = 0; k < 2; k++)
        json_object_foreach ((json_t *)both[k], key, value)
            if (!json_equal(value, json_object_get(both[1 - k], key)))
                return key;
    return NULL;
}

json_t *pb_json_digest(const json_t *document)
{
    char *text = json_dumps(document, JSON_COMPACT);
    json_t *digest = text ? pb_json_seed(pb_subkey(0, text, 0)) : NULL;
    free(text);
    return digest;
}

bool pb_parse_unsigned(const char *text, uint64_t *number)
{
    errno = 0;
    *number = strtoull(text, NULL, 10);
    return *text && text[strspn(text, "0123456789")] == 0 && errno == 0;
}

static void write_scalar(FILE *file, const json_t *value)
{
    char text[40];
    for (size_t digits = 15; json_is_real(value) && digits < 17; digits++) {
        double back = 0;
        text[json_dumpb(value, text, sizeof text - 1,
                        JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits))] = 0;
        pb_read_number(text, &back);
        if (back == json_real_value(value)) {
            fputs(text, file);
            return;
        }
    }
    json_dumpf(value, file, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
}

/* An array of numbers, or a small object of nothing deeper. */
static bool fits_a_line(const json_t *value)
{
    const char *key;
    size_t k;
    json_t *item;
    json_array_foreach (value, k, item)
        if (json_is_object(item) || json_is_array(item))
            return false;
    json_object_foreach ((json_t *)value, key, item)
        if (json_is_object(item) || !fits_a_line(item))
            return false;
    return json_object_size(value) <= MOST_ON_A_LINE;
}

static void write_value(FILE *file, const json_t *value, int indent);

/* An indent below 0 keeps to one line. */
static void write_member(FILE *file, const char *key, const json_t *item, bool first, int indent)
{
    if (indent < 0)
        fputs(first ? "" : ", ", file);
    else
        fprintf(file, "%s\n%*s", first ? "" : ",", indent, "");
    if (key) {
        json_t *name = json_string(key);
        write_scalar(file, name);
        json_decref(name);
        fputs(": ", file);
    }
    write_value(file, item, indent);
}

static void write_value(FILE *file, const json_t *value, int indent)
{
    if (!json_is_object(value) && !json_is_array(value)) {
        write_scalar(file, value);
        return;
    }
    if (json_array_size(value) > MOST_SHORTENED && fits_a_line(value)) {
        json_dumpf(value, file, JSON_ENSURE_ASCII);
        return;
    }
    const int inner = indent < 0 || fits_a_line(value) ? -1 : indent + 2;
    const char *key;
    size_t k = 0;
    json_t *item;
    fputc(json_is_object(value) ? '{' : '[', file);
    json_object_foreach ((json_t *)value, key, item)
        write_member(file, key, item, k++ == 0, inner);
    json_array_foreach (value, k, item)
        write_member(file, NULL, item, k == 0, inner);
    if (inner >= 0)
        fprintf(file, "\n%*s", indent, "");
    fputc(json_is_object(value) ? '}' : ']', file);
}

void pb_json_write(FILE *file, const json_t *value)
{
    write_value(file, value, 0);
    fputc('\n', file);
}

void pb_json_write_line(FILE *file, const json_t *value)
{
    write_value(file, value, -1);
}
