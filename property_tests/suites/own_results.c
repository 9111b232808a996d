/* A run reports its own results, and no other's: locks, checkpoints, shards and the recipes. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(own_results);

#define TRUE_BOUND "verify lei.b1 --effort quick --bound 2*rhs"
#define FALSE_BOUND "verify lei.b1 --effort quick --bound 0.5*rhs"
#define ANOTHER_BUILD "cp \"$PAIRBOUND\" other; echo >>other\n"

/* An audit whose subject waits keeps its folder until the file `go` appears. */
#define HOLD(flags)                                                                                \
    "pairbound audit " flags                                                                       \
    " -- sh -c 'touch held; until test -e go; do sleep 0.01; done' &>/dev/null &\n"                \
    "until test -e held; do sleep 0.01; done\n"

Test(own_results, a_second_run_in_one_folder_is_refused)
{
    expect_refusal(shell(HOLD("--out o") "pairbound " TRUE_BOUND
                                         " --out ./o/; status=$?; touch go; wait; exit $status"),
                   "locked");
    expect_status(
        shell("rm go held;" HOLD(
            "--out o") "kill -KILL $!; wait; flock -w 60 o/.lock true; pairbound " TRUE_BOUND
                       " --out o"),
        0);
}

Test(own_results, runs_that_name_no_folder_take_turns)
{
    expect_status(
        shell(
            HOLD("") "pairbound " TRUE_BOUND
                     " 2>err & until grep -q waiting err; do kill -0 $! || exit; sleep 0.01; done\n"
                     "touch go; wait $! && grep -q lei.b1 pairbound-out/result.json"),
        0);
}

/* As two runs leave a folder on a file system without locks. */
Test(own_results, resume_passes_over_the_parts_of_another_run)
{
    const ran r = shell("pairbound " TRUE_BOUND " --out a; pairbound " FALSE_BOUND
                        " --out b; cp a/.progress/*.parts b/.progress\n"
                        "pairbound " FALSE_BOUND " --out b --resume");
    expect_status(r, 1);
    expect_text(r.err, "resuming after 0");
}

Test(own_results, resume_redoes_a_damaged_part)
{
    const ran r = shell("pairbound " FALSE_BOUND
                        " --out o; sed -i 's/\"verdict\"/\"v\"/' o/.progress/*.parts\n"
                        "pairbound " FALSE_BOUND " --out o --resume");
    expect_status(r, 1);
    expect_text(r.err, "resuming after 0");
}

Test(own_results, the_work_of_another_build_is_redone_but_other_flags_are_refused)
{
    expect_status(shell(ANOTHER_BUILD "./other verify 'lei.b*' --effort quick"), 0);
    expect_refusal(shell("pairbound verify 'lei.b*' --resume"), "differ in 'effort'");
    expect_refusal(shell("pairbound verify lei.e1 --effort quick --resume"),
                   "differ in 'patterns'");
    expect_refusal(shell("pairbound verify 'lei.b*' --effort quick --resume --data " HEART),
                   "differ in 'data'");
    expect_text(shell("pairbound verify 'lei.b*' --effort quick --resume").err, "another build");
    expect_text(shell("pairbound verify lei.b1 --effort quick --resume").err, "resuming after 1");
}

static ran with_plugin(const char *edit, const char *flags)
{
    return shell("sed '%s' " RELEASED
                 "/plugin.c | ${CC:-cc} -shared -fPIC -I\"$TOP\" -x c - -o p.so || exit 9\n"
                 "pairbound verify 'my.*' lei.b1 --plugin p.so --effort quick %s",
                 edit, flags);
}

#define BROKEN_CODE "s/pb_axpy(g, -1,/pb_axpy(g, 1,/"

Test(own_results, a_rebuilt_plugin_is_another_build)
{
    static const char *const edits[] = {BROKEN_CODE, "s/L.inner/L*inner\\/2/",
                                        "s/my[.]cocoercive/my.other/; s/L.inner/0/"};
    for (size_t k = 0; k < PB_LENGTH(edits); k++) {
        expect_status(with_plugin("", ""), 0);
        const ran r = with_plugin(edits[k], "--resume");
        expect_status(r, 1);
        expect_text(r.err, "another build");
    }
    expect_text(with_plugin(edits[2], "--resume").err, "resuming after 2");
}

Test(own_results, a_rebuilt_library_of_a_plugin_is_another_build)
{
    const ran r = shell(
        "solver() { echo \"int step = $1;\" | ${CC:-cc} -shared -fPIC -x c - -o solver.so; }\n"
        "run() { pairbound verify my.cocoercive --plugin p.so --effort quick --resume; }\n"
        "solver 1; ${CC:-cc} -shared -fPIC -I\"$TOP\" " RELEASED
        "/plugin.c -Wl,--no-as-needed ./solver.so -o p.so\n"
        "run; solver 2; run");
    expect_text(r.err, "another build");
}

Test(own_results, shards_of_different_builds_are_refused)
{
    with_plugin("", "--shard 2/2 --out b");
    with_plugin(BROKEN_CODE, "--shard 1/2 --out a");
    expect_refusal(shell("pairbound merge a/result.json b/result.json"), "different builds");
}

Test(own_results, a_damaged_shard_is_refused)
{
    static const char *const damages[][3] = {
        {"buffers", "parts[0] = {}", "part 0 is not a result of `buffers`"},
        {"buffers", "parts[2]['auc'].pop()", "part 2 is not"},
        {"stability", "parts[0] = {}", "part 0 is not a result of `stability`"},
        {"stability", "parts[0]['records'][3] = 'x'", "part 0 is not"},
        {"stability", "parts.clear()", "is damaged"},
        {"stability", "settings['repetitions'] = 5", "damaged, in 'repetitions'"},
        {"stability", "settings['data'] = [1]", "damaged, in 'data'"},
        {"verify", "parts[0] = {'ok': True}", "part 0 is not a result of `verify`"},
        {"verify", "settings['fail_fast'] = True; parts[0] = None", "lacks part 0"},
        {"verify", "settings['plugins'] = [1]", "damaged, in 'plugins'"},
        {"verify", "settings['vanished'] = [None]", "damaged, in 'vanished'"},
    };
    for (size_t k = 0; k < PB_LENGTH(damages); k++)
        expect_refusal(shell("for k in 1 2; do " PYTHON
                             " -c \"import json, sys; d = json.load(sys.stdin)\n"
                             "settings, parts = d['settings'], d['shard']['parts']\n"
                             "if $k == 1 or 'settings' in '''%s ''': %s\n"
                             "json.dump(d, sys.stdout)\" <" RELEASED
                             "/shards/%s-$k.json >$k; done; pairbound merge 1 2",
                             damages[k][1], damages[k][1], damages[k][0]),
                       damages[k][2]);
}

Test(own_results, a_run_deletes_only_its_own_files)
{
    expect_refusal(shell("mkdir o notes; echo mine | tee notes/thesis >notes/settings; ln -s "
                         "../notes o/.progress\n"
                         "pairbound " TRUE_BOUND " --out o"),
                   "symbolic link");
    cr_expect_str_eq(shell("cat notes/*").out, "mine\nmine\n");
    expect_status(shell("rm o/.progress; mv notes o/.progress; pairbound " TRUE_BOUND
                        " --out o && test -s o/.progress/thesis"),
                  0);
}

/* ---- the recipes ---- */

/* Runs the tasks of `sbatch --wait --array=1-N --output=LOG SCRIPT...` in turn. */
static const char sbatch[] =
    "#!/bin/bash\n"
    "export SLURM_ARRAY_TASK_COUNT=${2#*=1-} SLURM_ARRAY_TASK_ID; log=${3#*=}; shift 3; worst=0\n"
    "for SLURM_ARRAY_TASK_ID in $(seq $SLURM_ARRAY_TASK_COUNT); do\n"
    "    sh \"$@\" &>\"${log/\\%a/$SLURM_ARRAY_TASK_ID}\" || worst=$?\n"
    "done; exit $worst\n";

static void try_recipe(const char *name)
{
    write_file("sbatch", sbatch);
    shell("chmod +x sbatch; cp \"$TOP/docs/recipes/%s\" recipe", name);
#define RECIPE "HOME=$PWD PATH=$PWD:$PATH sh recipe "
    expect_status(shell(RECIPE "3 'an out' " TRUE_BOUND), 0);
    const ran r = shell(RECIPE "3 'an out' " FALSE_BOUND);
    expect_refusal(r, "differ in 'bound'");
    cr_expect_str_eq(r.out, "");
    expect_refusal(shell(RECIPE "3 'an out' verify --nonsense"), "--nonsense");
    expect_status(shell("rm -r 'an out'/shard-[12];" RECIPE "2 'an out' " FALSE_BOUND), 1);
}

Test(own_results, the_recipe_for_gnu_parallel)
{
    try_recipe("parallel.sh");
}

Test(own_results, the_recipe_for_slurm)
{
    try_recipe("slurm.sh");
    expect_status(shell("echo 'exit 1' >sbatch;" RECIPE "2 'an out' " TRUE_BOUND), 2);
}
