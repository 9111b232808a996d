/* libFuzzer's entry for case files. A small legal case is also evaluated, and must not break a true
 * claim. */
#include "property_tests/cases/case_file.h"

#include <gsl/gsl_errno.h>
#include <stdlib.h>

#include "property_tests/cases/edit.h"
#include "property_tests/engine/evaluate.h"
#include "theorems/registry.h"

enum {
    SMALL = 120
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    pb_case_file file;
    pb_question q;
    pb_error error;
    gsl_set_error_handler_off();
    if (pb_case_file_parse(&file, (const char *)bytes, size, pb_claim_named, &error) != PB_OK)
        return 0;
    json_decref(pb_case_to_json(&file.c, file.claim->measure->fields));
    if (pb_question_ask(&q, file.claim, &file.conjecture, &error) == PB_OK) {
        pb_outcome outcome = {0};
        if (file.claim->kind != PB_RATE && pb_case_size(&file.c) <= SMALL)
            pb_evaluate(&outcome, &q, &file.c, &(pb_budget){.level = 1e-15, .work = 1e4});
        if (outcome.verdict == PB_VIOLATED && pb_is_as_stated(&file.conjecture) && !q.text &&
            !file.claim->erratum)
            abort();
        pb_question_clear(&q);
    }
    pb_case_file_clear(&file);
    return 0;
}
