#include "core/data/number.h"

#include <locale.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

static const double power_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const char *read_by_strtod(const char *text, double *value)
{
    const locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end = NULL;
    if (!c_locale || (unsigned char)*text <= ' ') /* strtod would skip white space */
        *value = 0;
    else
        *value = strtod_l(text, &end, c_locale);
    if (c_locale)
        freelocale(c_locale);
    return end ? end : text;
}

static const char *read_digits(const char *p, uint64_t *number)
{
    uint64_t sum = *number;
    for (unsigned digit; (digit = (unsigned)(*p - '0')) <= 9; p++)
        sum = 10 * sum + digit;
    *number = sum;
    return p;
}

/* Clinger: an integer up to 2^53 and a power of ten up to 1e22 are both exact, so their product or
 * quotient is correctly rounded. */
const char *pb_read_number(const char *text, double *value)
{
    const bool negative = *text == '-';
    const char *start = text + (negative | (*text == '+'));
    uint64_t mantissa = 0;
    const char *p = read_digits(start, &mantissa);
    long digits = p - start, exponent = 0;
    if (*p == '.') {
        const char *fraction = p + 1;
        p = read_digits(fraction, &mantissa);
        exponent = fraction - p;
        digits -= exponent;
    }
    if ((*p | 0x20) == 'e') {
        const char *first = p + 1 + (p[1] == '-' || p[1] == '+');
        uint64_t power = 0;
        const char *end = read_digits(first, &power);
        if (end == first || end - first > 3)
            return read_by_strtod(text, value);
        exponent += p[1] == '-' ? -(long)power : (long)power;
        p = end;
    }
    if (digits == 0 || digits > 19 || mantissa > UINT64_C(1) << 53 || labs(exponent) > 22 ||
        (*p | 0x20) == 'x')
        return read_by_strtod(text, value);
    const double whole = (double)(negative ? -(int64_t)mantissa : (int64_t)mantissa);
    *value = exponent < 0 ? whole / power_of_ten[-exponent] : whole * power_of_ten[exponent];
    return p;
}
