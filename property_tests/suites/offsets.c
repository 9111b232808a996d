/* Nothing changes when a column is shifted by a date or a Unix time. */
#include "core/model/task.h"
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(offsets);

#define INPUTS "\"$TOP\"/fixtures/inputs/"

static const char *const shifts[] = {"1e9", "-1.7e12"};

/* Writes the file SHIFT. Its second column is a multiple of 1/8, so the shift rounds nothing. A row
 * has five more entries, which lie `gap` apart. */
static void write_rows(const char *shift, int rows, int gap)
{
    expect_status(shell("awk 'BEGIN { for (i = 0; i < %d; i++) { y = i %% 3 == 0; "
                        "printf \"%%d 2:%%.3f\", y, %s + (i * 37 %% 17 - 8 + 3 * y) / 8; "
                        "for (k = 0; k < 5; k++) printf \" %%d:%%.3f\", 3 + k * %d + i * i %% %d, "
                        "sin(i * (k + 1)) + y / 3; print \"\" } }' > ./%s",
                        rows, shift, gap, gap, shift),
                  0);
}

static void write_files(int rows, int gap)
{
    write_rows("0", rows, gap);
    for (size_t k = 0; k < PB_LENGTH(shifts); k++)
        write_rows(shifts[k], rows, gap);
}

static void expect_same(const json_t *a, const json_t *b, const char *what)
{
    const char *key;
    json_t *value;
    size_t k;
    cr_expect(b && json_typeof(a) == json_typeof(b), "%s", what);
    json_object_foreach ((json_t *)a, key, value)
        if (!json_is_string(value) || (strcmp(key, "name") != 0 && strcmp(key, "digest") != 0))
            expect_same(value, json_object_get(b, key), what);
    json_array_foreach (a, k, value)
        expect_same(value, json_array_get(b, k), what);
    const double x = json_number_value(a), y = json_number_value(b);
    cr_expect(json_is_string(a) ? json_equal(a, b) : fabs(x - y) <= 1e-11 * fabs(x) + 1e-14,
              "%s: %.17g, and %.17g with the shift", what, x, y);
}

/* The part of the result at `path`. */
static void expect_unmoved(const char *path, const char *command, const char *flags)
{
    const ran plain = shell("pairbound %s --json --data ./0 %s", command, flags);
    expect_status(plain, 0);
    for (size_t k = 0; k < PB_LENGTH(shifts); k++)
        expect_same(
            at(plain.json, path),
            at(shell("pairbound %s --json --data ./%s %s", command, shifts[k], flags).json, path),
            flags);
}

Test(offsets, a_metric_on_unix_times_has_the_right_risk)
{
    const ran two = shell("pairbound train --json --task metric --data " INPUTS "epoch2.svm"),
              four = shell("pairbound train --json --task metric --data " INPUTS "stamp4.svm");
    expect_close(number_at(two.json, "risk"), 0.29670337225072413, 1e-15);
    expect_close(number_at(four.json, "risk"), 0.0918, 5e-5);
    cr_expect_str_empty(four.err);
}

Test(offsets, every_solver_gives_the_same_weights_risk_and_auc)
{
    static const char *const solvers[] = {"train", "train --solver localized",
                                          "train --solver erm --passes 8",
                                          "train --solver olp --buffer 4"};
    for (int gap = 1; gap < 9; gap += 7) {
        write_files(40, gap);
        expect_unmoved("", "train", "--solver oam");
        expect_unmoved("", "train", "--solver erm --scale standardize");
        for (size_t task = 0; pb_task_at(task); task++)
            for (size_t k = 0; k < PB_LENGTH(solvers); k++) {
                char flags[64];
                snprintf(flags, sizeof flags, "--task %s --ridge 0.01", pb_task_at(task)->name);
                expect_unmoved("", solvers[k], flags);
            }
    }
}

Test(offsets, the_experiments_give_the_same_curves)
{
    for (int gap = 1; gap < 9; gap += 7) {
        write_files(3000, gap); /* too many for an exact kappa */
        expect_unmoved("datasets", "experiment stability",
                       "--repetitions 2 --passes 2 --scale none");
        expect_unmoved("datasets", "experiment stability",
                       "--repetitions 2 --passes 2 --scale standardize");
        write_files(30, gap);
        expect_unmoved("datasets", "experiment buffers", "--repetitions 1");
        expect_unmoved("datasets", "experiment buffers", "--repetitions 1 --scale none");
    }
}

Test(offsets, the_bound_on_kappa_is_a_bound)
{
    /* The farthest rows are (0, 3) and (4, -1), the second of which is positive. */
    static const char *const rows[] = {
        "1 1:4 2:-1\\n0 2:3\\n1 1:1\\n0 1:2 2:1",
        "1 1:1004 2:-9\\n0 1:1000 2:-5\\n1 1:1001 2:-8\\n0 1:1002 2:-7"};
    for (size_t k = 0; k < PB_LENGTH(rows); k++) {
        const ran r =
            shell("{ yes $'%s' || true; } | head -n 8000 | pairbound experiment stability "
                  "--json --scale none --repetitions 1 --passes 1 --data -",
                  rows[k]);
        cr_expect(json_is_false(at(r.json, "datasets.0.kappa_exact")));
        cr_expect_geq(number_at(r.json, "datasets.0.kappa"), sqrt(32));
        cr_expect_leq(number_at(r.json, "datasets.0.kappa"), 1.01 * sqrt(32));
    }
}

Test(offsets, no_claim_raises_an_alarm_at_any_scale)
{
    static const char *const scales[] = {"none", "unit", "standardize"};
    write_rows("1.7e12", 40, 3);
    for (size_t k = 0; k < PB_LENGTH(scales); k++) {
        expect_status(
            shell("pairbound verify lei.K --scale %s --data " INPUTS "stamp4.svm", scales[k]), 0);
        expect_status(shell("pairbound verify '%s' --effort quick --scale %s --data 1.7e12",
                            in_slow_build() ? "lei.thm3*" : "*", scales[k]),
                      0);
    }
}

Test(offsets, a_column_that_is_constant_but_for_rounding_is_not_magnified)
{
    const ran r = shell("pairbound train --json --solver erm --scale standardize --data " INPUTS
                        "near_constant.svm");
    expect_close(number_at(r.json, "auc"), 0.6311, 5e-5);
    cr_expect_eq(number_at(r.json, "w.1"), 0);
    const ran recipe = shell("pairbound experiment buffers --json --repetitions 3 --data " INPUTS
                             "near_constant.svm");
    cr_expect_lt(number_at(recipe.json, "datasets.0.curves.2.mean.6"), 0.8);
}
