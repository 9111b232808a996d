/* The document of `verify` and `search`, for people and for CI systems. */
#ifndef PB_VERDICTS_H
#define PB_VERDICTS_H

#include "property_tests/report/totals.h"

/* A few words beside a claim's verdict, or none. */
void pb_write_remarks(FILE *file, const json_t *claim);

/* Why a claim is not as expected, or its witness: both sides, the case, and the command that
 * replays it. Plain text, with outside text made harmless. */
void pb_write_evidence(FILE *file, const json_t *claim, const json_t *settings);
void pb_write_sides(FILE *file, const json_t *sides, const json_t *record, const char *bound);
void pb_write_rerun(FILE *file, const json_t *claim, const json_t *settings);
bool pb_mentions(const char *formula, const char *name);

void pb_print_verdicts(FILE *file, const json_t *document);
void pb_write_verdicts_page(FILE *file, const json_t *document); /* HTML */
void pb_write_claim_page(FILE *file, const json_t *claim, const json_t *settings);
void pb_write_junit(FILE *file, const json_t *document);
void pb_write_verdicts_summary(FILE *file, const json_t *document); /* Markdown */

/* Writes what `write` would, as the text of an XML or HTML element. */
void pb_write_as_xml(FILE *file, void (*write)(FILE *, const json_t *, const json_t *),
                     const json_t *claim, const json_t *settings);

#endif
