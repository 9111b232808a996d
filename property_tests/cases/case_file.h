/* Case files: a claim's id and one case, as JSON (see docs/formats.md). */
#ifndef PB_CASE_FILE_H
#define PB_CASE_FILE_H

#include "property_tests/cases/conjecture.h"
#include "property_tests/cases/table.h"
#include "theorems/language/compile/claim_file.h"

#define PB_MAX_CASE_FILE_BYTES ((size_t)1 << 26)

/* Finds a claim by its id, or returns NULL. */
typedef const pb_claim *pb_claim_finder(const char *id);

typedef struct {
    json_t *document; /* holds the strings below */
    const pb_claim *claim;
    pb_case c;
    pb_conjecture conjecture;
    const pb_table *table;       /* whose rows it borrows, if it does */
    struct pb_worst_case *worst; /* NULL unless `prove` built its losses */
    pb_claim_file *carried[2]; /* the texts of its loss and of its claim, where they were needed */
} pb_case_file;

/* On failure nothing is left to clear. */
pb_status pb_case_file_parse(pb_case_file *file, const char *text, size_t size,
                             pb_claim_finder *find, pb_error *error);

/* The same for one that may name rows of a data file. `open` is given the value of its key "data".
 */
typedef const pb_table *pb_table_opener(const json_t *origin);
pb_status pb_case_file_parse_on_data(pb_case_file *file, const char *text, size_t size,
                                     pb_claim_finder *find, pb_table_opener *open, pb_error *error);
void pb_case_file_clear(pb_case_file *file);

/* Adds the keys "loss_text" and "text", where the loss or the claim comes from a user's file. */
void pb_put_texts(json_t *document, const pb_claim *claim, const pb_case *c);

/* The value of the key "case". */
json_t *pb_case_to_json(const pb_case *c, const pb_field *fields);

#endif
