/* What release 0.1.0 wrote, and what was written against it (fixtures/released/README.md). The
 * layout of its records is pinned in theorems/released_layout.c. */
#include <stdlib.h>

#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(released);

#define CLAIMS "lei.b1 lei.e1 lei.thm3 lei.thm6.exp lei.c4.printed kar.rs.law"
#define STABILITY "experiment stability --data heart_scale --repetitions 4 --passes 2"

/* Into the folder `new`, beside the release's in `old`. */
static void install_headers(void)
{
    expect_status(shell("ln -s " RELEASED "/include old; ln -s prefix/include/pairbound new\n" MAKE
                        "install-headers PREFIX=\"$PWD/prefix\""),
                  0);
}

Test(released, every_witness_replays_as_violated)
{
    const ran r = shell("for file in " RELEASED "/witnesses/*; do\n"
                        "  pairbound replay \"$file\" | sed -n '1s/.*: //p'; test $? = 1 || exit\n"
                        "done | uniq -c");
    expect_status(r, 0);
    cr_expect_str_eq(r.out, "      6 violated\n");
}

Test(released, the_baseline_is_owed_its_verdicts_and_controls)
{
    skip_in_slow_build();
    const ran r = shell("pairbound verify " CLAIMS " --baseline " RELEASED "/baseline.json");
    expect_status(r, 0);
    expect_text(r.err, "version 0.1.0, which counted tightness differently");
#define CHANGED(edit)                                                                              \
    "sed '" edit "' " RELEASED "/baseline.json | pairbound verify lei.thm3 --baseline -"
    expect_text(shell(CHANGED("s/2 in place of 16/another/")).out, "the control \"another\"");
    expect_text(shell(CHANGED("s/\"holds\"/\"violated\"/")).out, "verdict was violated");
    expect_status(shell(CHANGED("s/0\\.14[0-9]*/0.5/")), 0);
}

/* So no control of a release may move to a higher effort. */
Test(released, a_quick_baseline_of_all_claims_still_passes)
{
    skip_in_slow_build();
    expect_status(
        shell("pairbound verify --effort quick --baseline " RELEASED "/baseline-quick.json"), 0);
}

/* Objects may have gained keys, and numbers may differ by rounding. */
static void expect_within(json_t *before, const json_t *now, const char *place)
{
    const char *key;
    size_t k;
    json_t *item;
    json_object_foreach (before, key, item)
        if (strcmp(key, "run") != 0 || !json_is_object(item))
            expect_within(item, json_object_get(now, key), key);
    json_array_foreach (before, k, item)
        expect_within(item, json_array_get(now, k), place);
    if (json_is_real(before) && json_is_real(now))
        expect_close(json_real_value(now), json_real_value(before),
                     1e-9 * fabs(json_real_value(before)));
    else if (!json_is_object(before) && !json_is_array(before))
        cr_expect(json_equal(before, now), "'%s' has changed", place);
}

Test(released, the_shards_merge_into_the_result_that_it_gave)
{
    static const char *const runs[] = {"verify", "stability", "buffers"};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const ran r = shell("rm -rf o; pairbound merge " RELEASED
                            "/shards/%s-?.json --out o --json && test -s o/report.html",
                            runs[k]);
        expect_status(r, 0);
        json_t *before = shell("cat " RELEASED "/merged/%s.json", runs[k]).json;
        cr_assert(before);
        expect_within(before, r.json, runs[k]);
    }
}

Test(released, a_checkpoint_is_redone_with_a_notice)
{
    static const char *const runs[][2] = {{"verify", "verify " CLAIMS " --effort quick"},
                                          {"stability", STABILITY}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const char *command = runs[k][1];
        const ran fresh = shell("cp " HEART " .; pairbound %s --json --out o", command);
        expect_refusal(shell("rm -r o/.progress; cp -r " RELEASED "/checkpoints/%s o/.progress\n"
                             "pairbound %s --out o --resume --seed 2",
                             runs[k][0], command),
                       "differ in 'seed'");
        const ran r = shell("pairbound %s --json --out o --resume", command);
        expect_status(r, 0);
        expect_text(r.err, "another build");
        expect_same_result(r.json, fresh.json);
    }
}

Test(released, the_plugin_holds_with_the_old_headers_and_the_new)
{
    static const char *const headers[] = {"old", "new"};
    install_headers();
    for (size_t k = 0; k < PB_LENGTH(headers); k++) {
        const ran r = shell("${CC:-cc} -std=c11 -Wall -Werror -shared -fPIC -I%s " RELEASED
                            "/plugin.c -o p.so &&\n"
                            "pairbound verify my.cocoercive --plugin p.so --effort quick --json",
                            headers[k]);
        expect_status(r, 0);
        cr_expect_str_eq(text_at(r.json, "claims.0.verdict"), "holds");
        cr_expect(number_at(r.json, "claims.0.controls.caught") == 3);
        expect_close(number_at(r.json, "claims.0.tightness"), 1, 1e-6);
    }
}

/* The same words, and numbers that differ by at most 1e-6 of their size. */
static void expect_same_print(const char *now, const char *before)
{
    while (*now && *now == *before && (*now < '0' || *now > '9'))
        now++, before++;
    if (!*now && !*before)
        return;
    char *now_rest = NULL, *before_rest = NULL;
    const double x = strtod(now, &now_rest), wanted = strtod(before, &before_rest);
    cr_assert(now_rest > now && before_rest > before, "'%s' in place of '%s'", now, before);
    expect_close(x, wanted, 1e-6 * fabs(wanted));
    expect_same_print(now_rest, before_rest);
}

Test(released, the_program_prints_the_same_with_the_old_headers_and_the_new)
{
    static const char *const headers[] = {"old", "new"};
    install_headers();
    for (size_t k = 0; k < PB_LENGTH(headers); k++) {
        const ran r = shell("ln -sf " LIBRARY " libpairbound.so.0\n"
                            "${LINK:-cc} -std=c11 -Wall -Werror -I%s " RELEASED
                            "/program.c ./libpairbound.so.0 -lgsl -lgslcblas -lm -o program &&\n"
                            "LD_LIBRARY_PATH=. ./program " HEART,
                            headers[k]);
        expect_status(r, 0);
        expect_same_print(r.out, shell("cat " RELEASED "/program.txt").out);
    }
}

Test(released, every_header_is_installed)
{
    install_headers();
    expect_status(shell("for header in $(find old/ -name '*.h' -printf '%%P\\n'); do\n"
                        "  echo \"#include <$header>\" | ${CC:-cc} -std=c11 -Inew -fsyntax-only -x "
                        "c - || exit\n"
                        "done; test -n \"$header\""),
                  0);
}

/* A plugin finds them in the command, and a program in the library. */
Test(released, every_symbol_is_exported)
{
    const ran r = shell("for file in \"$PAIRBOUND\" " LIBRARY "; do\n"
                        "  nm -D --defined-only --format=just-symbols \"$file\" >exported || exit\n"
                        "  grep -vxFf exported " RELEASED "/symbols.txt\n"
                        "done; true");
    expect_status(r, 0);
    cr_expect_str_eq(r.out, "");
}

/* gcc lists the old declarations, which must then agree with the new. */
Test(released, every_function_keeps_its_type)
{
    install_headers();
    expect_status(shell("gcc -Iold -fsyntax-only -aux-info all -x c old/pairbound.h && grep '^/. "
                        "old/' all >declared &&\n"
                        "test $(wc -l <declared) -gt 200 && gcc -Inew -fsyntax-only -include "
                        "pairbound.h -x c declared"),
                  0);
}

Test(released, a_changed_limit_or_record_does_not_compile)
{
    static const char *const edits[] = {"s/PB_MAX_LINES = 12/PB_MAX_LINES = 13/",
                                        "s/size_t trials;/int trials;/",
                                        "s/^    PB_TAIL,/PB_NEW, &/"};
    for (size_t k = 0; k < PB_LENGTH(edits); k++)
        expect_text(
            shell("mkdir -p theorems; sed '%s' \"$TOP/theorems/claim.h\" >theorems/claim.h\n"
                  "${CC:-cc} -I. -I\"$TOP\" -fsyntax-only \"$TOP/theorems/released_layout.c\"",
                  edits[k])
                .err,
            "has changed");
}

Test(released, the_plain_adapter_passes)
{
    skip_in_slow_build();
    expect_status(shell("pairbound audit -- " PYTHON " " RELEASED "/adapters/plain.py"), 0);
}

Test(released, the_adapter_in_c_passes)
{
    expect_status(
        shell("${CC:-cc} " RELEASED
              "/adapters/single.c -ljansson -lm -o single && pairbound audit -- ./single"),
        0);
}

Test(released, the_adapter_for_scikit_learn_passes)
{
    skip_in_slow_build();
    expect_status(
        shell("pairbound audit --timeout 60 -- " PYTHON " " RELEASED "/adapters/scikit.py"), 0);
}
