/* What `prove` found. */
#ifndef PB_REPORT_PROOFS_H
#define PB_REPORT_PROOFS_H

#include "property_tests/report/table.h"

void pb_write_proofs(FILE *file, const json_t *document, pb_markup markup);
void pb_print_proofs(FILE *file, const json_t *document);
void pb_write_proofs_page(FILE *file, const json_t *document);

void pb_print_check_of_certificate(FILE *file, const json_t *result);

#endif
