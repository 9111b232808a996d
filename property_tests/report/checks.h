/* The document of `audit`, for people. */
#ifndef PB_CHECKS_H
#define PB_CHECKS_H

#include "property_tests/cases/json.h"

/* The k-th check with that verdict; NULL past the last. */
const json_t *pb_check_with(const json_t *document, const char *verdict, size_t k);

void pb_print_checks(FILE *file, const json_t *document);
void pb_write_checks_summary(FILE *file, const json_t *document); /* Markdown */
void pb_write_checks_page(FILE *file, const json_t *document);    /* HTML */

#endif
