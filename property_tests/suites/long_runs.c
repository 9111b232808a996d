/* Shards, interruptions and full disks. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(long_runs);

#define VERIFY "verify lei.b1 lei.e1 'lei.c4*' lei.h5 --effort quick"

static json_t *result_in(const char *folder)
{
    json_t *result = shell("cat %s/result.json", folder).json;
    cr_assert(json_object_del(result, "run") == 0);
    return result;
}

Test(long_runs, merged_shards_equal_the_single_run)
{
    static const char *const commands[] = {
        VERIFY, "experiment stability --data " HEART " --synthetic 50x9x2 --repetitions 7",
        "experiment buffers --synthetic 30x3 --repetitions 2"};
    for (size_t k = 0; k < PB_LENGTH(commands); k++) {
        expect_status(shell("pairbound %s --out o", commands[k]), 0);
        const json_t *single = result_in("o");
        expect_status(
            shell("rm -r o; for k in 1 2 3; do pairbound %s --shard $k/3 --out s$k || exit; done\n"
                  "pairbound merge s3/result.json s1/result.json s2/result.json --out o && test -s "
                  "o/report.html",
                  commands[k]),
            0);
        cr_expect(json_equal(single, result_in("o")), "%s", commands[k]);
    }
}

Test(long_runs, missing_repeated_and_mismatched_shards_are_refused)
{
    expect_status(shell("run() { pairbound " VERIFY " --json \"$@\"; }\n"
                        "run --shard 1/2 >a; run --shard 2/2 >b; run --shard 2/2 --seed 2 >c; run "
                        "--shard 2/3 >d; run >e"),
                  0);
    expect_refusal(shell("pairbound merge a"), "shard 2/2 is missing");
    expect_refusal(shell("pairbound merge a b a"), "shard 1/2 is repeated");
    expect_refusal(shell("pairbound merge a c"), "differ in 'seed'");
    expect_refusal(shell("pairbound merge a d"), "different numbers of shards");
    expect_refusal(shell("pairbound merge a e"), "not the result of a run with --shard");
    expect_refusal(shell("sed 's/\"index\": 1/\"index\": 2/' a >f; sed 's/\"index\": 2/\"index\": "
                         "1/' b >g; pairbound merge f g"),
                   "lacks part");
}

Test(long_runs, an_interrupted_run_spares_the_last_result_and_resumes)
{
    static const char *const signals[] = {"INT", "TERM", "KILL"};
    const char *command = "experiment stability --synthetic 300x4 --passes 20 --repetitions 60 "
                          "--path plain --threads 1";
    expect_status(shell("pairbound %s --out whole && pairbound " VERIFY
                        " --out o && cp o/result.json earlier",
                        command),
                  0);
    for (size_t k = 0; k < PB_LENGTH(signals); k++) {
        const ran r = shell("rm -r o/.progress; pairbound %s --out o & until compgen -G "
                            "'o/.progress/*.parts'; do sleep 0.001; done\n"
                            "kill -%s $!; wait $!; cmp earlier o/result.json",
                            command, signals[k]);
        expect_status(r, 0);
        if (k < 2)
            expect_text(r.err, "--resume");
    }
    expect_refusal(shell("pairbound %s --out o --resume --seed 2", command), "differ in 'seed'");
    expect_refusal(shell("pairbound %s --out o --resume --data " HEART, command),
                   "differ in 'data'");
    expect_text(shell("pairbound %s --out o --resume", command).err, "resuming after");
    cr_expect(json_equal(result_in("whole"), result_in("o")));
}

Test(long_runs, resume_notices_a_file_that_changed)
{
    expect_text(shell("cp " HEART " f; pairbound " VERIFY " --data f --resume").err,
                "starts from the beginning");
    expect_text(shell("pairbound " VERIFY " --data f --resume").err, "resuming after 5");
    expect_refusal(shell("sed -i '9s/:1 /:0.5 /' f; pairbound " VERIFY " --data f --resume"),
                   "differ in 'data'");
}

Test(long_runs, a_full_disk_spares_the_last_result)
{
    expect_status(shell("pairbound " VERIFY " --out o && cp -r o before"), 0);
    const ran r = shell("ulimit -f 30; pairbound " VERIFY " --out o --seed 2");
    expect_status(r, 3);
    expect_text(r.err, "Earlier results are untouched");
    expect_status(shell("diff -r --exclude .progress before o"), 0);
    expect_status(shell("touch file; pairbound " VERIFY " --out file/below"), 3);
}
