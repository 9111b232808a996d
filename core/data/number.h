/* Decimal numbers, read exactly as strtod does in the C locale, and several times faster. */
#ifndef PB_NUMBER_H
#define PB_NUMBER_H

/* Returns the end of the number that starts at `text`, or `text` if there is none. Sets errno to
 * ERANGE when the number is beyond the range of a double. */
const char *pb_read_number(const char *text, double *value);

#endif
