/* `pairbound train`, from the outside. */
#include <stdlib.h>

#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(train);

static ran train(const char *flags)
{
    const ran r = shell("pairbound train --json --data " HEART " %s", flags);
    expect_status(r, 0);
    return r;
}

/* Its step is 0.1, its ridge 0.05, its buffer 7 and its radius 0.8. */
static json_t *numpy(const char *arguments)
{
    const ran r = shell("OPENBLAS_NUM_THREADS=1 \"${PYTHON:-/usr/bin/python3}\" "
                        "\"$TOP\"/property_tests/suites/train_reference.py " HEART " %s",
                        arguments);
    expect_status(r, 0);
    return r.json;
}

static double largest_difference(const json_t *a, const json_t *b)
{
    const json_t *w = at(a, "w"), *w2 = at(b, "w");
    double largest = 0;
    cr_assert(json_array_size(w) > 0 && json_array_size(w) == json_array_size(w2));
    for (size_t k = 0; k < json_array_size(w); k++)
        largest = fmax(largest, fabs(json_number_value(json_array_get(w, k)) -
                                     json_number_value(json_array_get(w2, k))));
    return largest;
}

static void write_pairs(void)
{
    expect_status(shell("for k in {0..599}; do i=$((k * 37 %% 270)); "
                        "echo $i $(((i + 1 + k * k %% 269) %% 270)); done > pairs"),
                  0);
}

/* ---- against NumPy ---- */

Test(train, sgd_follows_a_list_of_pairs)
{
    write_pairs();
    const json_t *ours = train("--task auc --loss logistic --eta 0.1 --pairs pairs").json,
                 *theirs = numpy("sgd pairs");
    cr_expect_lt(largest_difference(ours, theirs), 1e-12);
    expect_close(number_at(ours, "risk"), number_at(theirs, "risk"), 1e-12);
    expect_close(number_at(ours, "auc"), number_at(theirs, "auc"), 1e-12);
}

Test(train, a_metric_is_projected_on_the_cone_at_each_step)
{
    write_pairs();
    const json_t *theirs = numpy("psd pairs");
    cr_expect_lt(largest_difference(
                     train("--task metric --eta 0.1 --pairs pairs --project psd").json, theirs),
                 1e-8);
    cr_expect_gt(largest_difference(train("--task metric --eta 0.1 --pairs pairs").json, theirs),
                 0.1);
}

Test(train, erm_finds_the_minimiser_and_its_gap_is_true)
{
    const json_t *best = numpy("erm"), *ours = train("--solver erm --ridge 0.05").json;
    cr_expect_lt(largest_difference(ours, best), 1e-3);
    cr_expect_lt(number_at(ours, "gap"), 1e-8);
    const ran early = train("--solver erm --ridge 0.05 --passes 3");
    const double excess = number_at(early.json, "risk") - number_at(best, "risk");
    cr_expect(excess > 1e-6 && excess <= number_at(early.json, "gap"));
    expect_text(early.err, "short of the tolerance");
}

Test(train, the_online_learners_follow_their_definitions)
{
    static const char *const runs[][2] = {
        {"olp", "--solver olp --eta 0.1 --buffer 7 --policy fifo --radius 0.8"},
        {"olp-sc",
         "--solver olp --schedule strongly-convex --ridge 0.05 --buffer all --radius 0.8"},
        {"oam", "--solver oam --eta 0.1 --buffer 7 --policy fifo --average last"}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++)
        cr_expect_lt(largest_difference(train(runs[k][1]).json, numpy(runs[k][0])), 1e-10, "%s",
                     runs[k][0]);
}

/* ---- defaults and options ---- */

Test(train, every_solver_learns_with_its_defaults_even_on_unscaled_rows)
{
    static const char *const solvers[] = {"sgd", "localized", "erm", "olp", "oam"};
    for (size_t k = 0; k < PB_LENGTH(solvers); k++) {
        const ran r = shell("pairbound train --json --solver %s --data " HEART, solvers[k]);
        cr_expect_gt(number_at(r.json, "auc"), 0.87, "%s", solvers[k]);
        cr_expect_str_eq(text_at(r.json, "solver"), solvers[k]);
        cr_expect_str_empty(r.err);
        const ran raw = shell("pairbound train --json --solver %s --data "
                              "\"$TOP\"/fixtures/data/breast_cancer.gz",
                              solvers[k]);
        cr_expect_gt(number_at(raw.json, "auc"), 0.93, "%s", solvers[k]);
    }
}

Test(train, the_seed_settles_a_run)
{
    static const char *const runs[] = {"sgd", "localized", "olp", "oam",
                                       "olp --policy fifo --shuffle"};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const char *out[3];
        for (int run = 0; run < 3; run++)
            out[run] =
                shell("pairbound train --data " HEART " --solver %s --seed %d", runs[k], run / 2)
                    .out;
        cr_expect_str_eq(out[0], out[1]);
        cr_expect_str_neq(out[0], out[2]);
    }
}

Test(train, localization_is_not_misled_by_a_sorted_file)
{
    const ran r = shell("sort " HEART " | pairbound train --json --solver localized --data -");
    cr_expect_gt(number_at(r.json, "auc"), 0.85);
    cr_expect_eq(number_at(r.json, "stages"), 5);
    cr_expect_eq(number_at(train("--solver localized --gamma 0.25").json, "gamma"), 0.25);
}

Test(train, sgd_has_schedules_and_averages)
{
    /* Both pairs of these rows cost max(0, 1 - w), so w_1, w_2, w_3 are 0, eta_1, eta_1 + eta_2. */
    write_file("two", "1 1:1\n0\n");
    static const struct {
        const char *flags;
        double w;
    } runs[] = {{"", 0.2},
                {"--average step", 0.05},
                {"--average index", 0.2 / 3},
                {"--schedule strongly-convex", 0.1 + 0.2 / 3},
                {"--radius 0.15", 0.15},
                {"--project lq --q 3 --radius 0.15", 0.15}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const ran r = shell("pairbound train --json --data two --task ranking --loss hinge "
                            "--steps 2 --eta 0.1 %s",
                            runs[k].flags);
        expect_close(number_at(r.json, "w.0"), runs[k].w, 1e-12);
    }
}

Test(train, erm_claims_no_gap_that_it_cannot_certify)
{
    static const char *const runs[] = {"--solver erm --ridge 0",
                                       "--solver erm --loss sigmoid --passes 20"};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const ran r = train(runs[k]);
        cr_expect(json_is_null(at(r.json, "gap")));
        expect_text(r.err, "no gap is certified");
    }
}

/* ---- streams ---- */

static void expect_stream_as_file(const char *file, const char *flags)
{
    const ran whole = shell("pairbound train --json --data %s --solver %s", file, flags),
              piped = shell("cat %s | pairbound train --json --data - --solver %s", file, flags);
    expect_status(piped, 0);
    cr_expect_lt(largest_difference(whole.json, piped.json), 1e-12, "%s on %s", flags, file);
    cr_expect(json_is_null(at(piped.json, "risk")));
}

Test(train, a_stream_gives_the_weights_of_the_file)
{
    static const char *const runs[] = {
        "olp",
        "oam --buffer 5",
        "olp --task auc --policy rsx2 --buffer 3",
        "olp --scale unit --loss logistic --project l2-nonneg --average last",
        "olp --task metric --project psd --buffer 4",
        "olp --task mkl --project simplex --buffer 4",
        "olp --buffer all --schedule strongly-convex --ridge 1"};
    /* Sorted either way, one class goes on long after the buffer is full. */
    shell("sort " HEART " > up; sort -r " HEART " | sed 's/^-1/3/; s/^+1/7/' > down");
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        expect_stream_as_file(HEART, runs[k]);
        expect_stream_as_file("up", runs[k]);
        expect_stream_as_file("down", runs[k]);
    }
}

Test(train, a_stream_learns_its_shape_as_it_goes)
{
    write_file("widens", "0\n1 1:1\n0 3:2\n1 2:1 5:-1\n0 1:3\n1 7:0\n");
    write_file("late_zero", "1 1:1\n0 2:1\n1 1:2 2:1\n0 0:5\n1 1:1\n");
    write_file("all_zero", "1 2:0\n0 1:0\n");
    write_file("graded", "2 1:1\n0.5 2:1\n3 1:2 2:1\n-1 2:5\n1 1:1\n");
    static const char *const files[] = {"widens", "late_zero", "all_zero"};
    for (size_t k = 0; k < PB_LENGTH(files); k++) {
        expect_stream_as_file(files[k], "olp");
        expect_stream_as_file(files[k], "olp --task metric --project trace");
        expect_stream_as_file(files[k], "oam");
    }
    expect_stream_as_file("graded", "olp --task ranking");
}

Test(train, memory_does_not_grow_with_the_stream)
{
    double peak[2];
    for (size_t k = 0; k < 2; k++) {
        /* The kernel's high-water mark, read while the learner waits for the end of its input. */
        const ran r = shell(
            "mkfifo rows%zu; pairbound train --solver olp --buffer 4 --data - < rows%zu > w &\n"
            "{ (yes $'1 1:1 2:0.5\\n-1 2:1 3:2' || true) | head -n %d >&3\n"
            "  awk '/VmHWM/ {print $2}' /proc/$!/status; } 3> rows%zu; wait $!",
            k, k, k ? 1000000 : 100000, k);
        expect_status(r, 0);
        peak[k] = strtod(r.out, NULL);
    }
    cr_expect(peak[0] > 0 && peak[1] < peak[0] + 2048, "from %g to %g KiB", peak[0], peak[1]);
}

/* ---- refusals ---- */

Test(train, refuses_what_a_stream_cannot_do)
{
    static const char *const runs[][3] = {
        {"1 1:1\n2 1:2\n3 1:3\n", "", "row 3 has a third label"},
        {"1 1:1\n2 1:2\n", "--scale standardize", "needs every row"},
        {"1 1:1\n2 1:2\n", "--shuffle", "cannot be shuffled"},
        {"1 1:1\n2 1:2\n", "--project simplex", "number of features"},
        {"", "", "no rows"},
        {"1 1:1\n", "", "only one row"},
        {"1 1:1\n1 1:2\n", "", "only one class"},
        {"1\n2\n", "", "no features"},
        {"1 1:1\n2 1:x\n", "", "-:2: "},
        {"1 1:1\n2 2000000000:1\n", "", "past the limit"},
        {"1 1:1\n2 2000000000:0\n", "", "past the limit"}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        write_file("rows", runs[k][0]);
        const ran r = shell("pairbound train --solver olp --data - %s < rows", runs[k][1]);
        expect_refusal(r, runs[k][2]);
        cr_expect_str_empty(r.out);
    }
}

Test(train, refuses_bad_flags)
{
    static const char *const runs[][2] = {
        {"--solver newton", "not one of: sgd, localized, erm, olp, oam"},
        {"--buffer 4", "sgd takes no --buffer"},
        {"--solver erm --eta 1", "erm takes no --eta"},
        {"--solver oam --radius 1", "oam takes no --radius"},
        {"--solver oam --loss logistic", "only for --task auc and --loss hinge"},
        {"--solver olp --buffer 0", "--buffer needs a whole number"},
        {"--solver olp --policy lru", "not one of: fifo, rs, rsx, rsx2"},
        {"--solver olp --buffer all --policy rs", "takes no --policy"},
        {"--solver olp --eta 0", "above 0"},
        {"--solver olp --schedule strongly-convex", "needs --ridge"},
        {"--schedule strongly-convex", "needs --ridge or --eta"},
        {"--steps 5 --passes 1", "only one of"},
        {"--project psd", "for --task metric"},
        {"--task metric --project psd --radius 2", "takes no --radius"},
        {"--project lq", "needs --q"},
        {"--q 2", "exponent of --project lq"},
        {"--radius 0", "above 0"},
        {"--data other", "one --data FILE"},
        {"--pairs absent", "absent: "},
        {"--pairs equal", "equal:2: a pair needs two different rows"},
        {"--pairs short", "short:1: a line must hold two row numbers"}};
    write_file("equal", "0 1\n4 4\n");
    write_file("short", "0\n");
    for (size_t k = 0; k < PB_LENGTH(runs); k++)
        expect_refusal(shell("pairbound train --data " HEART " %s", runs[k][0]), runs[k][1]);
    expect_refusal(shell("pairbound train --data - --pairs -"), "can be standard input");
    expect_refusal(shell("printf '1 1:1\\n0 1:2\\n' | pairbound train --data - --solver localized"),
                   "at least 3 rows");
}

Test(train, an_overflow_is_a_failure_with_advice)
{
    static const char *const runs[][2] = {{"--eta 1e9", "smaller --eta"},
                                          {"--eta 1e200 --radius 1", "smaller --eta"},
                                          {"--solver olp --eta 1e9", "smaller --eta"},
                                          {"--solver localized --gamma 1e9", "smaller --gamma"}};
    for (size_t k = 0; k < PB_LENGTH(runs); k++) {
        const ran r = shell("pairbound train --loss squared --data " HEART " %s", runs[k][0]);
        expect_status(r, 3);
        expect_text(r.err, runs[k][1]);
        cr_expect_str_empty(r.out);
    }
}
