/* libFuzzer's entry for the parser and the compiler of claims. */
#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/json.h"
#include "property_tests/engine/claim_check.h"
#include "theorems/language/compile/claim_file.h"

/* What compiles must be a record that the engine accepts. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    json_t *utf8 = json_string(text);
    pb_claim_file file = {0};
    pb_error error;
    if (utf8)
        pb_claim_file_read(&file, (pb_script){"fuzz", text, strlen(text)}, &error);
    for (size_t k = 0; k < file.claims; k++)
        if (pb_claim_check(file.claim[k], &error) != PB_OK) {
            fputs(error.message, stderr);
            abort();
        }
    pb_claim_file_clear(&file);
    json_decref(utf8);
    free(text);
    return 0;
}
