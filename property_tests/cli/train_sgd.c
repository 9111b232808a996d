/* `train --solver sgd` */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/lines.h"
#include "core/data/number.h"
#include "core/numeric/pages.h"
#include "core/solver/sgd.h"
#include "property_tests/cli/train.h"

#define MOST_STEPS ((size_t)1 << 48)
#define WIDE_SPREAD 16
#define SEPARATORS " \t,;"

/* A whole number in any spelling, such as NumPy's 1.000000000000000000e+00. */
static bool read_row_number(double *row, const char *word)
{
    return word && *pb_read_number(word, row) == 0 && *row == floor(*row);
}

/* False for a line with no pair on it. */
static bool read_pair(pb_pair *pair, char *line, const char *where, size_t n)
{
    double i = 0, j = 0;
    char *rest = NULL;
    line[strcspn(line, "#")] = 0;
    const char *first = strtok_r(line, SEPARATORS, &rest);
    pb_error error;
    if (!first)
        return false;
    if (!read_row_number(&i, first) || !read_row_number(&j, strtok_r(NULL, SEPARATORS, &rest)) ||
        strtok_r(NULL, SEPARATORS, &rest))
        pb_quit(pb_fail(&error, PB_BAD_INPUT, "%s: a line must hold two row numbers, `i j`", where),
                &error);
    if (fmin(i, j) < 0 || fmax(i, j) >= (double)n || i == j)
        pb_quit(pb_fail(&error, PB_BAD_INPUT, "%s: a pair needs two different rows from 0 to %zu",
                        where, n - 1),
                &error);
    *pair = (pb_pair){(size_t)i, (size_t)j};
    return true;
}

static size_t read_pairs(pb_pair **pairs, const char *path, size_t n)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        pb_refuse("%s: %s", path, strerror(errno));
    pb_lines *lines = pb_require_memory(pb_lines_open(file));
    size_t count = 0, room = 0;
    for (size_t number = 1;; number++) {
        char *line = NULL, where[512];
        pb_error error;
        snprintf(where, sizeof where, "%s:%zu", path, number);
        const pb_status status = pb_lines_next(lines, &line, &error);
        if (status != PB_OK)
            pb_quit(pb_fail_within(&error, status, where), &error);
        if (count == room)
            *pairs = pb_require_memory(realloc(*pairs, (room = 2 * room + 1024) * sizeof **pairs));
        if (!line)
            break;
        count += read_pair(*pairs + count, line, where, n);
    }
    pb_lines_close(lines);
    fclose(file);
    if (count == 0)
        pb_refuse("%s: the file is empty: it has no pairs", path);
    return count;
}

static double usual_step(const pb_training *t, pb_decay decay, size_t steps)
{
    if (decay == PB_STEPS_STRONGLY_CONVEX && t->model.sigma == 0)
        pb_refuse("--schedule strongly-convex needs --ridge or --eta");
    if (decay == PB_STEPS_STRONGLY_CONVEX)
        return 1 / t->model.sigma;
    /* A step of size eta moves a margin by about eta |phi|^2. */
    const double spread = pb_training_spread(t), eta = WIDE_SPREAD / fmax(spread, WIDE_SPREAD);
    const double step = decay == PB_STEPS_CONSTANT ? eta / sqrt(fmax((double)steps, 1)) : eta;
    /* With an unbounded slope, an overshoot feeds on itself. */
    return isinf(t->model.g->slope_bound(INFINITY)) ? fmin(step, 0.1 / spread) : step;
}

static pb_schedule schedule_of(const pb_training *t, size_t steps)
{
    const pb_decay decay =
        (pb_decay)pb_flag_choice(t->args, "schedule", pb_decay_names, PB_STEPS_CONSTANT);
    return (pb_schedule){.decay = decay,
                         .eta = pb_flag_given(t->args, "eta") ? pb_flag_number(t->args, "eta", 0)
                                                              : usual_step(t, decay, steps)};
}

static void run(pb_training *t)
{
    static const char *const averages[] = {"last", "step", "index", NULL};
    static pb_pair *pairs; /* kept until the process ends */
    const pb_arguments *args = t->args;
    const size_t average = pb_flag_choice(args, "average", averages, 0);
    if (pb_flag_given(args, "pairs") + pb_flag_given(args, "steps") +
            pb_flag_given(args, "passes") >
        1)
        pb_refuse("give only one of --pairs, --steps and --passes");
    pb_training_load(t);
    size_t steps = pb_flag_count(
        args, "steps", pb_flag_count(args, "passes", 10, 1, 1000000) * t->S.n, 0, MOST_STEPS);
    if (pb_flag_given(args, "pairs"))
        steps = read_pairs(&pairs, pb_flag_text(args, "pairs", ""), t->S.n);
    const pb_sgd sgd = {
        t->model, t->S,           schedule_of(t, steps),
        steps,    .pairs = pairs, .within = t->H.shape->body == &pb_whole_space ? NULL : &t->H};
    pb_json_put(t->document, "steps", pb_json_count(steps));
    pb_json_put(t->document, "eta", pb_json_number(sgd.schedule.eta));
    double *last = average ? pb_require_memory(pb_long_vector(pb_dimension(&t->model))) : NULL;
    const bool finished = pb_sgd_run(
        &(pb_iterates){last ? last : t->w, average == 1 ? t->w : NULL, average == 2 ? t->w : NULL},
        &sgd, &t->source);
    free(last);
    if (!finished)
        pb_training_overflowed(t, "the run");
}

const pb_solver pb_sgd_solver = {"sgd", "auc", "logistic",
                                 " eta schedule passes steps pairs average project radius q ", run};
