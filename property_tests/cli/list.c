#include <string.h>

#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/commands.h"
#include "property_tests/report/record.h"
#include "property_tests/report/text.h"

static void print_table(const json_t *claims)
{
    size_t k, width = strlen("claim");
    const json_t *claim;
    json_array_foreach (claims, k, claim)
        if (strlen(pb_json_get_text(claim, "id")) > width)
            width = strlen(pb_json_get_text(claim, "id"));
    printf("%-*s  %-11s  %-8s  %-13s  title\n", (int)width, "claim", "kind", "expected",
           "provenance");
    json_array_foreach (claims, k, claim) {
        printf("%-*s  %-11s  %-8s  %-13s  ", (int)width, pb_json_get_text(claim, "id"),
               pb_json_get_text(claim, "kind"), pb_json_get_text(claim, "expected"),
               pb_json_get_text(claim, "provenance"));
        pb_write_plain(stdout, pb_json_get_text(claim, "title"));
        if (pb_json_is(claim, "expected", "violated"))
            printf(" (%s)", pb_kind_of_erratum(claim));
        putchar('\n');
    }
}

static size_t count_of(const json_t *claims, const char *provenance)
{
    size_t k, count = 0;
    const json_t *claim;
    json_array_foreach (claims, k, claim)
        count += pb_json_is(claim, "provenance", provenance);
    return count;
}

/* On standard error, so that every line of the output is a row of the table. */
static void print_counts(const json_t *claims)
{
    fflush(stdout);
    fprintf(stderr, "%zu printed, %zu reconstructed and %zu derived.\n",
            count_of(claims, "printed"), count_of(claims, "reconstructed"),
            count_of(claims, "derived"));
}

static pb_exit list(const pb_arguments *args)
{
    const pb_selection chosen = pb_select_claims(args);
    json_t *document = pb_json_document(), *claims = json_array();
    for (size_t k = 0; k < chosen.count; k++)
        json_array_append_new(
            claims,
            (pb_flag_given(args, "full") ? pb_claim_record : pb_claim_summary)(chosen.claim[k]));
    pb_json_put(document, "claims", claims);
    if (!pb_print_json(args, document)) {
        print_table(claims);
        print_counts(claims);
    }
    json_decref(document);
    return PB_EXIT_OK;
}

static const pb_flag flags[] = {{"full", NULL, "with --json, give all that `explain` gives"}, {0}};

const pb_command pb_list_command = {
    "list", "[PATTERN | FILE.claim]...", "list the claims", 0, SIZE_MAX, {flags}, list, true};
