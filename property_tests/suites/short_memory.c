/* Short of memory, a command gives its whole result or says that it has failed. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(short_memory);

/* AddressSanitizer needs terabytes of address space, and owns malloc. */
static void skip_if_sanitized(void)
{
    if (shell("nm \"$PAIRBOUND\" | grep __asan_init").status == 0)
        cr_skip_test("the command is built with AddressSanitizer");
}

Test(short_memory, train_prints_all_the_weights_or_fails)
{
    skip_if_sanitized();
    const ran r = shell("printf '1 1:1\\n-1 200000:1\\n' >f; run() { pairbound train --data f "
                        "--json --threads 1; }; run >whole\n"
                        "for mb in $(seq 20 2 400); do\n"
                        "  (ulimit -v ${mb}000; run >part) && { cmp whole part; exit; }\n"
                        "done; exit 1");
    expect_status(r, 0);
    expect_text(r.err, "pairbound: out of memory");
}

/* With stacks of 1 GiB there is no room for a second thread, and libgomp exits with status 1. */
Test(short_memory, a_thread_that_cannot_start_is_no_violation)
{
    skip_if_sanitized();
    expect_status(shell("unset OMP_THREAD_LIMIT; ulimit -v 500000; OMP_STACKSIZE=1G pairbound "
                        "verify lei.b1 --threads 2"),
                  3);
}

/* Fails allocation number $FAIL alone, and leaves the count of them all in the file `count`. Those
 * after `exit` are gcov's, and are spared. */
static const char failing_malloc[] =
    "#include <dlfcn.h>\n#include <errno.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, "
    "size_t);\n"
    "static long count, over;\n"
    "static int fails(void) { return !over && ++count == atol(getenv(\"FAIL\")) && (errno = "
    "ENOMEM); }\n"
    "void exit(int n) { over = 1; ((void (*)(int))dlsym(RTLD_NEXT, \"exit\"))(n); abort(); }\n"
    "void *malloc(size_t n) { return fails() ? 0 : __libc_malloc(n); }\n"
    "void *calloc(size_t m, size_t n) { return fails() ? 0 : __libc_calloc(m, n); }\n"
    "void *realloc(void *p, size_t n) { return fails() ? 0 : __libc_realloc(p, n); }\n"
    "__attribute__((destructor)) static void tell(void)\n"
    "{ FILE *f = fopen(\"count\", \"w\"); if (f) fprintf(f, \"%ld\", count), fclose(f); }\n";

Test(short_memory, no_command_goes_on_without_an_allocation)
{
    static const char *const commands[] = {
        "list",
        "explain lei.thm3",
        "data " HEART,
        "train --data " HEART " --steps 9",
        "replay " RELEASED "/witnesses/exact-mean.json",
        "verify lei.b1 --effort quick --data " HEART,
        "experiment buffers --synthetic 20x2 --repetitions 1",
        "merge " RELEASED "/shards/stability-?.json",
        "merge " RELEASED "/shards/verify-?.json",
    };
    skip_if_sanitized();
    write_file("failing.c", failing_malloc);
    expect_status(shell("${CC:-cc} -D_GNU_SOURCE -shared -fPIC failing.c -ldl -o failing.so"), 0);
    for (size_t k = 0; k < PB_LENGTH(commands); k++)
        expect_status(shell("run() {\n"
                            "  rm -rf o; FAIL=$1 LD_PRELOAD=./failing.so pairbound %s --json "
                            "--threads 1 --out o >out 2>err\n"
                            "  status=$?; grep -shvE '\"(run|seconds|times)\":' out o/report.html "
                            "o/summary.md; return $status\n"
                            "}\n"
                            "run 0 >whole; wanted=$?; all=$(<count); failed=0\n"
                            "for share in {1..24}; do\n"
                            "  run $((10 + (all - 10) * share / 25)) >part; status=$?\n"
                            "  if [[ $status = [23] ]] && grep -qi memory err out; then "
                            "failed=1; continue; fi\n"
                            "  [ $status = $wanted ] && diff whole part || exit 1\n"
                            "done; test $failed = 1",
                            commands[k]),
                      0);
}
