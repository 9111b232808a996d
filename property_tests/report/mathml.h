/* Expressions as mathematics. Each function writes the content of a <math> element. */
#ifndef PB_MATHML_H
#define PB_MATHML_H

#include <stdio.h>

#include "theorems/language/syntax.h"

void pb_typeset(FILE *file, const pb_syntax *expression);
void pb_write_mathml(FILE *file, const char *formula); /* as plain text if it is no formula */

#endif
