/* LIBSVM files as people save them. */
#include <stdlib.h>

#include "core/data/number.h"
#include "core/data/prepare.h"
#include "core/numeric/source.h"
#include "property_tests/suites/support.h"

SUITE(reader);

Test(reader, every_form_gives_its_expected_result)
{
    static const char *const keys[] = {"rows", "features", "nonzeros", "value_sum", "label_sum"};
    const char *name;
    json_t *forms = shell("cat \"$TOP/fixtures/forms/expected.json\"").json, *expected;
    cr_assert(json_object_size(forms) >= 26);
    json_object_foreach (forms, name, expected) {
        const ran r = shell("cd \"$TOP/fixtures/forms\" && pairbound data %s --json", name);
        char place[100];
        snprintf(place, sizeof place, at(expected, "line") ? "%s:%.0f: " : "%s:", name,
                 number_at(expected, "line"));
        if (!at(expected, "rows"))
            expect_refusal(r, place);
        for (size_t k = 0; at(expected, "rows") && k < PB_LENGTH(keys); k++)
            cr_expect(number_at(r.json, keys[k]) == number_at(expected, keys[k]), "%s of %s",
                      keys[k], name);
    }
}

#define PLAIN "\"$TOP/fixtures/forms/plain.svm\""

Test(reader, containers_and_encodings_change_nothing)
{
    static const char *const twice[] = {
        "cat $f $f",
        "gzip -c $f; gzip -c $f",
        "bzip2 -c $f; bzip2 -c $f",
        "xz -c $f; xz -c $f",
        "cat $f $f | tr '\\n' '\\r'",
        "for k in 1 2; do printf '\\357\\273\\277'; cat $f; done",
        "printf '\\376\\377'; cat $f $f | iconv -t UTF-16BE",
        "cat $f $f | iconv -t UTF-16LE",
        "cat $f $f | iconv -t UTF-32",
        "cat $f $f | iconv -t UTF-16 | gzip",
        "cat $f $f | sed 's/ /\\xc2\\xa0/g'",
    };
    for (size_t k = 0; k < PB_LENGTH(twice); k++) {
        const ran r = shell("f=" PLAIN "; { %s; } | pairbound data - --json", twice[k]);
        cr_expect(number_at(r.json, "rows") == 12 && number_at(r.json, "value_sum") == 25.25,
                  "%s: %s", twice[k], r.err);
    }
}

Test(reader, damaged_archives_are_refused)
{
    static const char *const programs[] = {"gzip", "bzip2", "xz"};
    for (size_t k = 0; k < PB_LENGTH(programs); k++) {
        expect_status(shell("%s -c \"$TOP/fixtures/data/heart_scale\" >whole", programs[k]), 0);
        expect_refusal(shell("head -c -3 whole >cut; pairbound data cut"), "cut:");
        expect_refusal(shell("cat whole <(head -c 5 whole) >second; pairbound data second"),
                       "second:");
        expect_refusal(shell("cat whole " PLAIN " >tail; pairbound data tail"), "tail:");
        expect_refusal(
            shell("{ head -c -7 whole; printf XY; tail -c 5 whole; } >sum; pairbound data sum"),
            "sum:");
    }
}

Test(reader, a_refusal_names_the_line_and_the_cause)
{
    static const char *const rows[][2] = {
        {"1 1:1e999", "infinite"},     {"inf 1:1", "label is NaN or infinite"},
        {"1 -3:1", "negative"},        {"1 1.5:1", "whole number"},
        {"1 3", "without an index"},   {"1 3:", "missing"},
        {"1 1:2x", "not a number"},    {"1 1:2, 2:1", "comma"},
        {"1 qid:x 1:1", "qid"},        {"1 abc", "index:value"},
        {"1 1:1\\0 2:1", "zero byte"}, {"1 2:1 1:1 2:1", "repeated"},
    };
    for (size_t k = 0; k < PB_LENGTH(rows); k++) {
        const ran r = shell("printf '1 1:1 2:1 3:1\\n%s\\n' >f; pairbound data f", rows[k][0]);
        expect_refusal(r, "f:2: ");
        expect_text(r.err, rows[k][1]);
    }
    expect_refusal(shell("pairbound data missing"), "missing: cannot open");
    expect_refusal(shell("pairbound data ."), ".:");
}

Test(reader, data_that_no_task_can_use_says_so)
{
    expect_refusal(shell(": >f; pairbound verify --data f"), "empty");
    expect_refusal(shell("echo 1 1:1 >f; pairbound verify --data f"), "one row");
    expect_refusal(shell("printf '1 1:1\\n1 1:2\\n' >f; pairbound train --data f"), "one class");
    expect_refusal(shell("printf '1\\n2\\n' >f; pairbound experiment stability --data f"),
                   "no features");
}

Test(reader, nothing_is_dropped_in_silence)
{
    const ran r = shell("printf '1 qid:1 1:1e-999\\n2 qid:1 1:1\\n' | pairbound data -");
    expect_text(r.err, "qid does not restrict");
    expect_text(r.err, "1 values too small");
    expect_text(r.out, "nonzeros     1\n");
}

Test(reader, a_huge_index_costs_no_memory)
{
    write_file("f", "1 2000000000:1\n-1 1:1\n");
    cr_expect(number_at(shell("pairbound data f --json").json, "features") == 2e9);
    expect_refusal(shell("pairbound train --data f"), "limit");
    expect_refusal(shell("pairbound data f --scale standardize"), "limit");
    expect_refusal(shell("cat f f >g; pairbound experiment stability --data g"), "limit");
    expect_refusal(shell("pairbound experiment buffers --data g"), "limit");
    expect_status(shell("pairbound verify lei.b1 --data f --effort quick"), 0);
}

Test(reader, an_endless_line_is_refused)
{
    expect_refusal(shell("pairbound data - < <(tr '\\0' 1 </dev/zero)"), "limit");
}

Test(reader, a_tiny_archive_of_endless_text_is_refused)
{
    expect_status(shell("printf '#%%1000000s\\n' '' | gzip >one; for k in {1..600}; do echo one; "
                        "done | xargs cat >bomb"),
                  0);
    expect_refusal(shell("pairbound data bomb"), "expands past the limit");
}

Test(reader, numbers_have_the_bits_of_strtod)
{
    static const char *const formats[] = {"%.6f", "%.17g", "%+.3E", "%.0f.", "%a", "%.25f", "%g"};
    pb_source source = pb_source_sampling(1, 0);
    for (size_t k = 0; k < 50000; k++) {
        char text[400];
        double x = 0;
        snprintf(text, sizeof text, formats[k % PB_LENGTH(formats)],
                 pb_normal(&source) * pow(10, 12 * pb_normal(&source)));
        cr_assert(*pb_read_number(text, &x) == 0 && x == strtod(text, NULL), "%s", text);
    }
}

Test(reader, scaling_gives_unit_rows_or_standard_columns)
{
    write_file("f", "1 1:3e200 2:4e200 3:7\n-1 1:1e-200 3:7\n-1 3:7\n");
    expect_close(number_at(shell("pairbound data f --scale unit --json").json, "value_sum"),
                 0.6 + 0.8 + 1 + 1, 1e-15);
    const ran r = shell("pairbound data f --scale standardize --json");
    expect_close(number_at(r.json, "value_sum"), 0, 1e-15);
    cr_expect(number_at(r.json, "nonzeros") == 6);
}

Test(reader, the_first_half_of_many_labels_is_positive)
{
    const pb_point z[] = {{.y = 5}, {.y = 1}, {.y = 3}, {.y = 2}, {.y = 4}};
    pb_classes classes;
    pb_error error;
    cr_assert(pb_find_classes(&classes, &(pb_sample){z, 5, 1}, &error) == PB_OK);
    cr_expect(pb_binary_label(&classes, 2) == 1 && pb_binary_label(&classes, 3) == -1);
    cr_assert(pb_find_classes(&classes, &(pb_sample){z, 2, 1}, &error) == PB_OK);
    cr_expect(pb_binary_label(&classes, 5) == 1 && pb_binary_label(&classes, 1) == -1);
}
