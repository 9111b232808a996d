/* The document of `audit`, for people. */
#ifndef PB_CHECKS_H
#define PB_CHECKS_H

#include "property_tests/cases/json.h"

/* The k-th check that has that verdict and is not ok; NULL past the last. */
const json_t *pb_failed_check(const json_t *document, const char *verdict, size_t k);

/* The request of a failure, however long, and its reply. */
void pb_write_whole_exchange(FILE *file, const json_t *check, const json_t *settings);

void pb_print_checks(FILE *file, const json_t *document);
void pb_write_checks_summary(FILE *file, const json_t *document); /* Markdown */
void pb_write_checks_page(FILE *file, const json_t *document);    /* HTML */

#endif
