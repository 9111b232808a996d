/* The example adapters, and the plain one with a fault planted. */
#include "core/numeric/status.h"
#include "property_tests/suites/support.h"

SUITE(audit);

#define ADAPTERS "\"$TOP/property_tests/audit/adapters\""

typedef struct {
    const char *old, *planted;
    const char *message; /* a part of what the audit must say */
} fault;

/* The subject lists only `op`, so that this request alone must show the fault. One loss is
 * enough for `train`. */
static ran audit_with(const char *op, const fault *f)
{
    write_file("old", f->old);
    write_file("new", f->planted);
    return shell(
        PYTHON
        " - " ADAPTERS "/plain.py %s >subject.py <<'END' || exit 9\n"
        "import re, sys\n"
        "text, old, new = (open(name).read() for name in (sys.argv[1], 'old', 'new'))\n"
        "assert old in text\n"
        "if sys.argv[2] == 'train':\n"
        "    text = re.sub('\"losses\": .*', '\"losses\": [\"hinge\"],', text)\n"
        "print(re.sub('\"ops\": .*', f'\"ops\": [\"{sys.argv[2]}\"],', text.replace(old, new)))\n"
        "END\npairbound audit --fail-fast --effort quick --timeout 30 -- " PYTHON " subject.py",
        op);
}

static const json_t *first_failure(const json_t *document)
{
    size_t k;
    const json_t *check;
    json_array_foreach (at(document, "checks"), k, check)
        if (json_is_false(at(check, "ok")))
            return check;
    return NULL;
}

static void expect_caught(const char *op, const fault *faults, size_t count, int status)
{
    for (const fault *f = faults; f < faults + count; f++) {
        const ran r = audit_with(op, f);
        const char *message =
            text_at(first_failure(read_json("pairbound-out/result.json")), "message");
        cr_expect(r.status == status && strstr(message, f->message), "%s: status %d, '%s'",
                  f->planted, r.status, message);
        expect_text(r.out, "request  {\"op\"");
    }
}

#define SQUARED "(1 - u) ** 2, -2 * (1 - u)"
#define HINGE "max(0.0, 1 - u), -1.0 if u < 1 else 0.0"
#define LOGISTIC "max(-u, 0) + math.log1p(e)"
#define PAIR "return i, j + (j >= i)"
#define DRAW "i, j = draw_pair(rng, len(x))"
#define STEP "a - eta * g"
#define STEPS "for eta in r[\"eta\"]:"
#define ACCEPT "j = rng.randrange(t)"
#define EACH_SLOT "[item if rng.randrange(t) == 0 else held for held in slots]"
#define REPOPULATE "slots = [rng.choice(slots + [item]) for _ in slots]"

Test(audit, faults_in_a_loss)
{
    static const fault faults[] = {
        {SQUARED, "1 - u ** 2, -2 * (1 - u)", "the value is 0.75, where the definition gives 0.25"},
        {HINGE, "max(0.0, -u), -1.0 if u < 0 else 0.0",
         "the value is 0, where the definition gives 1"},
        {HINGE, "max(0.0, (1 - u) ** 2), -1.0 if u < 1 else 0.0", "the value is 0.25"},
        {SQUARED, "(1 - u) ** 2, -(1 - u)", "the gradient is 0.5 times"},
        {"-1.0 if u < 1", "1.0 if u < 1", "wrong sign"},
        {"-1.0 if u < 1 else 0.0", "-1.0", "not 0"},
        {"[slope * a for a in dx]", "[slope * dx[0] for a in dx]", "another direction"},
        {LOGISTIC, "math.log(1 + (math.exp(-u) if u > -709 else math.inf))",
         "overflows at margin -800"},
    };
    expect_caught("loss", faults, PB_LENGTH(faults), 1);
}

Test(audit, faults_in_a_sampler)
{
    static const fault faults[] = {
        {PAIR, "return i, rng.randrange(n)", "i = j is drawn"},
        {"i, j = rng.randrange(n), rng.randrange(n - 1)",
         "n = max(n - 1, 2); i, j = rng.randrange(n), rng.randrange(n - 1)",
         "row n-1 is never drawn"},
        {PAIR, "return sorted((i, j + (j >= i)))", "never drawn"},
        {PAIR, "return i + 1, j + (j >= i) + 1", "rows count from 0"},
        {PAIR, "return i, (i + 1) % n if n % 2 == 0 and rng.random() < 0.1 else j + (j >= i)",
         "too often"},
        {PAIR, "return (i % 32768, j % 32768 + 32768) if n > 70000 else (i, j + (j >= i))",
         "never drawn with n = 100000"},
        {"[draw_pair(rng, r[\"n\"]) for _ in range(r[\"count\"])]",
         "[p for _ in range(r['count'] // 2) for p in [draw_pair(rng, r['n'])] * 2]", "drawn"},
        {"rng = random.Random(r[\"seed\"])", "rng = random.Random()", "equal seeds"},
    };
    expect_caught("pairs", faults, PB_LENGTH(faults), 1);
}

Test(audit, faults_in_the_draws_of_a_black_box)
{
    static const fault faults[] = {
        {PAIR, "return i, rng.randrange(n)", "i = j"},
        {DRAW, "i, j = draw_pair(rng, max(len(x) - 1, 2))", "row n-1 is never drawn"},
        {DRAW, "i, j = sorted(draw_pair(rng, len(x)))", "never drawn"},
        {DRAW,
         "p = r.get('p') or r.setdefault('p', [1 / y.count(c) for c in y]); "
         "i = rng.choices(range(len(x)), p)[0]; j = (i + rng.randrange(1, len(x))) % len(x)",
         "drawn too"},
        {DRAW,
         "i, j = next(p for p in iter(lambda: draw_pair(rng, len(x)), 0) if y[p[0]] > y[p[1]])",
         "must still use up a step"},
        {DRAW, "i, j = [(k + sum(v[0] > 0 for v in x)) % len(x) for k in draw_pair(rng, len(x))]",
         "depend on the data's values"},
        {"rng, x, y = random.Random(r[\"seed\"])", "rng, x, y = random.Random()",
         "equal seeds give different runs"},
    };
    expect_caught("train", faults, in_slow_build() ? 4 : PB_LENGTH(faults), 1);
}

Test(audit, faults_in_the_update_of_a_black_box)
{
    static const fault faults[] = {
        {STEP, "a - eta * g / 2", "steps are 0.5 times the definition's"},
        {STEP, "a - eta * g * 2", "steps are 2 times"},
        {STEP, "a + eta * g", "wrong sign"},
        {STEPS, "for eta in r['eta'][:1] + r['eta'][:-1]:", "previous step's size"},
        {STEPS, "for eta in r['eta'][:1] * len(r['eta']):", "never decays"},
        {"w = total = [0.0]", "w = total = [0.01]", "does not start from 0"},
        {STEP, "a - eta * max(min(g, 100), -100)", "No variant near the declared one fits"},
        {STEP, "a - eta * g * (len(w) < 64)", "d = 67"},
        {STEPS, "for eta in r['eta'][:1000]:", "step"},
        {HINGE, "max(0.0, 1 - u), -1.0", "w is not the result"},
        {"for a, g in zip(w, gradient)", "* (v != 0) for a, g, v in zip(w, gradient, x[i])",
         "step"},
        {"r[\"x\"], r[\"y\"]\n", "r['x'], [v > 0 for v in r['y']]\n", "ranking"},
        {"s + eta * a", "s", "never updated"},
        {"s + eta * a", "s + a * sum(r['eta'][:9]) / len(r['eta'][:9])", "uniform weights"},
        {"s / sum(r[\"eta\"])", "s", "is a sum"},
    };
    expect_caught("train", faults, in_slow_build() ? 4 : PB_LENGTH(faults), 1);
}

Test(audit, faults_in_a_reservoir)
{
    static const fault faults[] = {
        {ACCEPT, "j = rng.randrange(t - 1)", "item 0 is never drawn"},
        {ACCEPT, "j = rng.randrange(t + 1)", "drawn too"},
        {"if j < size:", "if j < size and (j > 0 or size == 1):", "item"},
        {"if j < size:", "if j < size and t > size + 1:", "item 1 (the newest) is never drawn"},
        {"if len(slots) < size:", "if len(slots) < max(size - 1, 1):", "does not fill up"},
        {ACCEPT, "j = rng.randrange(size)", "never drawn"},
        {"{\"slots\": slots}", "{'slots': slots + [0] * (size - len(slots))}", "unfilled slots"},
        {"slots[1:] + [item]", "slots[:-1] + [item]", "FIFO keeps item 0"},
    };
    expect_caught("buffer", faults, PB_LENGTH(faults), 1);
}

Test(audit, faults_in_rs_x)
{
    static const fault faults[] = {
        {"elif t == size + 1:", "elif t == 0:", "joint law"},
        {REPOPULATE, "for k in range(size): slots[k] = rng.choice(slots + [item])", "drawn"},
        {EACH_SLOT, "[item if rng.randrange(t - 1) == 0 else held for held in slots]", "drawn too"},
        {EACH_SLOT, "[item] * size if rng.randrange(t) == 0 else slots", "joint law"},
        {EACH_SLOT,
         "slots; [slots.__setitem__(rng.randrange(size), item) for _ in slots if rng.randrange(t) "
         "== 0]",
         "drawn too"},
    };
    expect_caught("buffer", faults, PB_LENGTH(faults), 1);
}

#define REPLY "return {\"w\": w, "

Test(audit, a_broken_subject_is_status_3)
{
    static const fault faults[] = {
        {REPLY, "1 / 0; " REPLY, "exited with status 1"},
        {REPLY, "import os; os.abort(); " REPLY, "crashed"},
        {REPLY, "print('\\033[2Jdebug'); " REPLY, "not one JSON object"},
        {REPLY, "return {'w': w + [0], ", "wrong shape"},
        {REPLY, "return {'error': 'no', ", "replied with an error: no"},
        {REPLY, "[print('1' * 99999, end='') for _ in iter(int, 1)]; " REPLY, "16 MiB"},
        {"\"protocol\": 1", "'protocol': 2", "\"protocol\": 1"},
    };
    expect_caught("train", faults, PB_LENGTH(faults), 3);
    expect_text(audit_with("train", &faults[0]).out, "ZeroDivisionError");
    cr_expect(!strchr(audit_with("train", &faults[2]).out, '\033'));
    expect_refusal(shell("pairbound audit -- ./nothing"), "cannot run ./nothing");
    expect_refusal(audit_with("dance", &(fault){"plain", "plain"}), "no check applies");
}

#define FAMILY                                                                                     \
    "sh -c 'sleep 500 & echo $! >pids; setsid sleep 500 & echo $$ $! >>pids; touch ready; wait'"
#define NO_SURVIVOR "for pid in $(cat pids); do ! kill -0 $pid || exit 1; done"

Test(audit, a_hang_ends_and_leaves_no_process)
{
    const ran r = shell("pairbound audit --hello-timeout 1 -- " FAMILY);
    expect_status(r, 3);
    expect_text(r.err, "time limit of 1 s");
    expect_status(shell(NO_SURVIVOR), 0);
    expect_status(
        shell("rm ready; pairbound audit -- " FAMILY
              " & until test -e ready; do sleep 0.01; done; kill $!; wait $!;" NO_SURVIVOR),
        0);
}

Test(audit, a_killed_audit_leaves_no_process)
{
    expect_status(shell("pairbound audit -- " FAMILY
                        " & until test -e ready; do sleep 0.01; done; kill -KILL $!\n"
                        "for try in {1..500}; do (" NO_SURVIVOR ") && exit; sleep 0.01; done\n"
                        "kill $(cat pids); exit 1"),
                  0);
}

/* `exec` makes the reader of the log a child of the audit's. */
Test(audit, a_child_that_it_inherited_is_spared)
{
    expect_text(shell("(exec pairbound audit -- true > >(cat >log; touch done)) 3>&1 | cat; test "
                      "-e done && cat log")
                    .out,
                "could not finish");
}

static ran audit_listing(const char *lists)
{
    write_file("lists", lists);
    return shell(
        "sed \"/^for line in/i OPS['hello'] = lambda r: {'protocol': 1, $(<lists)}\" " ADAPTERS
        "/plain.py >subject.py\n"
        "pairbound audit --effort quick --json -- " PYTHON " subject.py");
}

Test(audit, a_name_that_leaves_something_untried_is_status_2)
{
    static const char *const slips[][2] = {
        {"'ops': ['pairs', 'train'], 'tasks': ['AUC'], 'losses': ['hinge']", "Write 'auc'"},
        {"'ops': ['loss'], 'tasks': ['auc'], 'losses': ['hinge', 'Logistic']", "Write 'logistic'"},
        {"'ops': ['loss'], 'tasks': ['auc', 'rankign'], 'losses': ['hinge']", "Write 'ranking'"},
        {"'ops': ['loss', 'fit'], 'tasks': ['auc'], 'losses': ['hinge']", "It knows: hello, loss"},
        {"'ops': ['pairs', 'train'], 'tasks': ['roc'], 'losses': ['hinge']", "no task and loss"},
        {"'ops': ['buffer'], 'policies': ['fifo', 'RS']", "Write 'rs'"},
        {"'ops': ['loss', 'buffer'], 'tasks': ['auc'], 'losses': ['hinge']", "no policy"},
        {"'ops': []", "no check applies"},
    };
    for (size_t k = 0; k < PB_LENGTH(slips); k++) {
        const ran r = audit_listing(slips[k][0]);
        expect_refusal(r, slips[k][1]);
        cr_expect(json_is_false(at(r.json, "ok")));
    }
}

Test(audit, a_loss_of_the_subjects_own_is_listed_as_untried)
{
    const ran r = audit_listing("'ops': ['loss'], 'tasks': ['auc'], 'losses': ['hinge', 'focal']");
    expect_status(r, 0);
    expect_text(text_at(r.json, "checks.1.message"), "'focal' in \"losses\" is unknown");
}

Test(audit, plain_python_passes)
{
    const ran r =
        shell("pairbound audit --effort quick --json -- " PYTHON " " ADAPTERS "/plain.py");
    expect_status(r, 0);
    cr_expect(!strstr(r.out, "inapplicable") && !strstr(r.out, "\"covered\": false"));
    expect_text(read_file("pairbound-out/report.html"), "passed every check");
}

Test(audit, c_in_single_precision_passes)
{
    expect_status(
        shell("${CC:-cc} " ADAPTERS
              "/single.c -ljansson -lm -o single && pairbound audit --effort quick -- ./single"),
        0);
    expect_status(shell("sed 's/\"single\", /\"double\", /' " ADAPTERS
                        "/single.c | ${CC:-cc} -x c - -ljansson -lm -o double && pairbound audit "
                        "--only train.support -- ./double"),
                  1);
}

Test(audit, scikit_learn_passes)
{
    skip_in_slow_build();
    expect_status(
        shell("pairbound audit --effort quick --timeout 60 -- " PYTHON " " ADAPTERS "/scikit.py"),
        0);
}
