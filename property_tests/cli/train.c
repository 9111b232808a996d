#include "property_tests/cli/train.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/model/risk.h"
#include "core/numeric/vector.h"
#include "core/solver/sgd.h"
#include "property_tests/cli/commands.h"
#include "property_tests/report/text.h"

#define MOST_PAIRS                                                                                 \
    4e9 /* for an exact risk; a metric's pairs count a tenth of its features each                  \
         */

enum {
    SAMPLED_PAIRS = 2000000,
    WEIGHTS_SHOWN = 8
};

static const pb_solver *const solvers[] = {
    &pb_sgd_solver,
    NULL,
};

void pb_training_load(pb_training *t)
{
    pb_error error;
    pb_load_data(&t->data, t->path);
    const pb_classes classes = pb_require_classes(&t->data, t->path, t->model.task->binary);
    t->model.d = t->data.d;
    pb_require(pb_model_check(&t->model, &error), &error);
    pb_require(pb_dataset_scale(&t->data, pb_flag_scaling(t->args, PB_SCALE_NONE), &error), &error);
    if (t->model.task->binary)
        pb_dataset_relabel(&t->data, &classes);
    t->S = pb_dataset_sample(&t->data);
    t->w = pb_require_memory(calloc(pb_dimension(&t->model), sizeof *t->w));
}

static double sampled_risk(pb_training *t)
{
    const pb_model unridged = {t->model.task, t->model.g, 0, t->model.d};
    pb_sum sum = {0};
    for (size_t k = 0; k < SAMPLED_PAIRS; k++) {
        const pb_pair pair = pb_draw_pair(&t->source, &t->S);
        pb_sum_add(&sum, pb_loss(&unridged, t->w, &t->S.z[pair.i], &t->S.z[pair.j]));
    }
    return pb_sum_total(&sum) / SAMPLED_PAIRS + pb_ridge(&t->model, t->w);
}

static void put_scores(pb_training *t)
{
    const bool linear = t->model.task->phi == &pb_difference_map;
    const bool exact =
        (double)t->S.n * (double)t->S.n * (linear ? 1 : 1 + (double)t->S.d / 10) <= MOST_PAIRS;
    double risk = NAN, auc = NAN;
    pb_error error;
    if (t->S.n > 0 && exact)
        pb_require(pb_empirical_risk(&risk, &t->model, t->w, &t->S, &error), &error);
    if (!exact) {
        pb_notice("there are too many pairs for an exact risk; it is the mean of %d drawn ones",
                  SAMPLED_PAIRS);
        risk = sampled_risk(t);
    }
    if (t->S.n > 0 && linear)
        pb_require(pb_auc(&auc, t->w, &t->S, &error), &error);
    if (t->S.n > 0 && !isfinite(risk))
        pb_quit(
            pb_fail(&error, PB_FAILED, "the risk overflowed. Try a smaller --eta, or --scale unit"),
            &error);
    pb_json_put(t->document, "risk", pb_json_number(risk));
    pb_json_put(t->document, "risk_method",
                pb_json_text(t->S.n == 0 ? NULL
                             : exact     ? "exact"
                                         : "sampled"));
    pb_json_put(t->document, "auc", pb_json_number(auc));
}

static void print_result(const pb_training *t)
{
    const size_t dimension = pb_dimension(&t->model);
    const char *key;
    json_t *value;
    json_object_foreach (t->document, key, value)
        if (json_is_string(value))
            printf("%-12s %s\n", key, json_string_value(value));
        else if (json_is_number(value) && strcmp(key, "format") != 0)
            printf("%-12s %.10g\n", key, json_number_value(value));
    printf("%-12s", "w");
    for (size_t k = 0; k < dimension && k < WEIGHTS_SHOWN; k++)
        printf(" %.6g", t->w[k]);
    if (dimension > WEIGHTS_SHOWN)
        printf(" ... (--json gives all %zu)", dimension);
    putchar('\n');
}

static const pb_solver *solver_of(const pb_arguments *args)
{
    const char *names[sizeof solvers / sizeof(const pb_solver *)] = {0};
    for (size_t k = 0; solvers[k]; k++)
        names[k] = solvers[k]->name;
    const pb_solver *solver = solvers[pb_flag_choice(args, "solver", names, 0)];
    for (const pb_flag *const *list = pb_train_command.flags + 1; *list; list++)
        for (const pb_flag *flag = *list; flag->name; flag++) {
            char word[64];
            snprintf(word, sizeof word, " %s ", flag->name);
            if (pb_flag_given(args, flag->name) && !strstr(solver->takes, word))
                pb_refuse("--solver %s takes no --%s", solver->name, flag->name);
        }
    return solver;
}

static pb_exit train(const pb_arguments *args)
{
    static pb_training t; /* it outlives an early exit */
    const pb_solver *solver = solver_of(args);
    pb_error error;
    t = (pb_training){args,
                      pb_flag_text(args, "data", NULL),
                      {pb_flag_task(args, "auc"), pb_flag_loss(args, "logistic"),
                       .sigma = pb_flag_number(args, "ridge", 0)},
                      pb_source_sampling(pb_flag_seed(args), 0),
                      .document = pb_json_document()};
    if (!t.path || pb_flag_at(args, "data", 1))
        pb_refuse("train needs one --data FILE");
    solver->run(&t);
    for (size_t k = 0; k < pb_dimension(&t.model); k++)
        if (!isfinite(t.w[k]))
            pb_quit(pb_fail(&error, PB_FAILED,
                            "the run overflowed. Try a smaller --eta, or --scale unit"),
                    &error);
    json_object_update_new(t.document, json_pack("{ss ss ss}", "solver", solver->name, "task",
                                                 t.model.task->name, "loss", t.model.g->name));
    put_scores(&t);
    if (pb_flag_given(args, "json"))
        pb_json_put(t.document, "w", pb_json_numbers(t.w, pb_dimension(&t.model)));
    if (!pb_print_json(args, t.document))
        print_result(&t);
    return PB_EXIT_OK;
}

static const pb_flag flags[] = {
    {"data", "FILE", "a LIBSVM file, or - for standard input"},
    {"solver", "SOLVER", "sgd (the default)"},
    {"task", "TASK", "auc (the default), ranking or metric"},
    {"loss", "LOSS", "logistic (the default), hinge, squared, exponential or sigmoid"},
    {"ridge", "SIGMA", "add (SIGMA/2)|w|^2 to every pair's loss (0)"},
    {0},
};

const pb_command pb_train_command = {
    "train", "", "run a solver on a LIBSVM file", 0, 0, {flags, pb_sgd_flags}, train};
