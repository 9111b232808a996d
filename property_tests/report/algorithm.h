#ifndef PB_REPORT_ALGORITHM_H
#define PB_REPORT_ALGORITHM_H

#include <stdio.h>

/* The defs and the experiment in a claim's text, set as pseudocode in HTML. Nothing if it has none.
 */
void pb_write_algorithm(FILE *file, const char *text);

#endif
