/* Borrowed points in a case file: {"rows": "1..100,205"}, counted from 1. */
#ifndef PB_ROW_NUMBERS_H
#define PB_ROW_NUMBERS_H

#include "property_tests/cases/json.h"
#include "theorems/borrowed.h"
#include "theorems/field.h"

json_t *pb_rows_to_json(const pb_entry *points);

/* The atoms of a population are equally likely. */
pb_status pb_rows_from_json(pb_case *c, const pb_field *field, const pb_lender *lender,
                            const json_t *value, pb_error *error);

#endif
