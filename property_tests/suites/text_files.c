/* Every kind of file that users write, as their editors and shells save it. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(text_files);

static const char *const savings[] = {
    "cat <(printf '\\xef\\xbb\\xbf') -", /* Notepad */
    "sed 's/$/\\r/' | iconv -t UTF-16",  /* `>` in PowerShell */
    "iconv -t UTF-16BE",
    "tr '\\n' '\\r'",
    "gzip",
};

/* `command` reads the file f, and prints JSON. */
static void expect_same_however_saved(const char *clean, const char *command)
{
    const ran wanted = shell("%s >clean; cp clean f; %s", clean, command);
    cr_assert(wanted.json, "%s", wanted.err);
    for (size_t k = 0; k < PB_LENGTH(savings); k++) {
        const ran r = shell("(%s) <clean >f; %s", savings[k], command);
        expect_status(r, wanted.status);
        expect_same_result(r.json, wanted.json);
    }
}

Test(text_files, a_case_file)
{
    expect_same_however_saved("cat " RELEASED "/witnesses/exact-mean.json",
                              "pairbound replay f --json");
}

Test(text_files, a_baseline)
{
    expect_same_however_saved("pairbound verify lei.b1 --effort quick --json",
                              "pairbound verify lei.b1 --effort quick --baseline f --json");
}

Test(text_files, a_shard)
{
    expect_same_however_saved("cat " RELEASED "/shards/buffers-1.json",
                              "pairbound merge f " RELEASED "/shards/buffers-2.json --json");
}

Test(text_files, a_list_of_pairs)
{
    expect_same_however_saved(
        "printf '0 1\\n3 2\\n'",
        "pairbound train --data \"$TOP/fixtures/data/heart_scale\" --pairs f --json");
}

Test(text_files, what_is_not_text_is_refused_with_its_place)
{
    expect_refusal(shell("printf '{\\n\\0}' >f; pairbound replay f"), "f:2: a zero byte");
    expect_refusal(shell("pairbound merge ."), "Is a directory");
    expect_refusal(shell("pairbound merge absent"), "absent: No such file");
}
