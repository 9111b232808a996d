/* libFuzzer's entry for the readings of a claim: in doubles and in balls, on a drawn case. */
#include <gsl/gsl_errno.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/generate.h"
#include "property_tests/engine/evaluate.h"
#include "theorems/language/compile/claim_file.h"
#include "theorems/reference/ball_definition.h"

static void try_claim(const pb_claim *claim, uint64_t seed)
{
    pb_question q;
    pb_error error;
    pb_case c = {0};
    pb_outcome outcome;
    pb_source source = pb_source_sampling(seed, 0);
    if (pb_question_init(&q, claim, NULL, &error) != PB_OK)
        return;
    pb_generate(&c, &(pb_recipe){.fields = claim->measure->fields}, &source);
    const bool legal = pb_case_check(&c, claim->measure->fields, &error) == PB_OK;
    for (int precise = 0; precise < 2 && legal; precise++)
        pb_evaluate(&outcome, &q, &c,
                    &(pb_budget){seed, 1e-9, 1e4, .limit = 3e6, .fewest = 2, .precise = precise});
    pb_case_clear(&c);
    pb_question_clear(&q);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    pb_claim_file file;
    pb_error error;
    gsl_set_error_handler_off();
    pb_claim_file_read(&file, (pb_script){"fuzz", text, strlen(text)}, &error);
    for (size_t k = 0; k < file.claims && k < 3; k++)
        try_claim(file.claim[k], size);
    pb_claim_file_clear(&file);
    flint_cleanup();
    free(text);
    return 0;
}
