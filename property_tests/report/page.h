/* report.html: one file, with no script and no use of the network. */
#ifndef PB_PAGE_H
#define PB_PAGE_H

#include "property_tests/cases/json.h"

/* `folder` is where the page goes, for the link to a coverage report. */
void pb_write_page(FILE *file, const json_t *document, void (*body)(FILE *, const json_t *),
                   const char *folder);

void pb_write_style(FILE *file); /* a <style> element */

/* `before` and `after` are markup, and `text` is not. Writes nothing if the text is empty. */
void pb_write_between(FILE *file, const char *before, const char *text, const char *after);

#endif
