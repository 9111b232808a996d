#include "property_tests/cli/train.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric/pages.h"
#include "property_tests/cli/commands.h"
#include "property_tests/cli/labels.h"
#include "property_tests/report/text.h"

enum {
    WEIGHTS_SHOWN = 8,
    MOST_SETS = 32
};

static const pb_solver *const solvers[] = {
    &pb_sgd_solver, &pb_localized_solver, &pb_erm_solver, &pb_olp_solver, &pb_oam_solver, NULL,
};

/* ---- for the solvers ---- */

void pb_training_load(pb_training *t)
{
    pb_error error;
    pb_load_data(&t->data, t->path);
    const pb_classes classes =
        pb_require_classes(t->args, &t->data, t->path, t->model.task->binary);
    t->model.d = t->data.d;
    pb_require(pb_model_check(&t->model, &error), &error);
    t->S = pb_dataset_sample(&t->data);
    if (t->test_path)
        pb_training_match_test(t, &t->S);
    pb_require(pb_dataset_scale(&t->data, pb_flag_scaling(t->args, PB_SCALE_NONE), &error), &error);
    if (t->model.task->binary)
        pb_dataset_relabel(&t->data, &classes);
    t->w = pb_require_memory(pb_long_vector(pb_dimension(&t->model)));
    t->H.dimension = pb_dimension(&t->model);
    t->H.work = pb_require_memory(calloc(pb_set_work(&t->H) + 1, sizeof *t->H.work));
}

void pb_training_shuffle(pb_training *t)
{
    for (size_t i = 1; i < t->data.n; i++) {
        const size_t j = pb_pick(&t->source, i + 1);
        const pb_point z = t->data.z[i];
        t->data.z[i] = t->data.z[j];
        t->data.z[j] = z;
    }
}

double pb_training_spread(const pb_training *t)
{
    const pb_point *z = t->S.z;
    const size_t n = t->S.n;
    double spread = 0;
    for (size_t i = 0; i < n; i++)
        spread += pow(t->model.task->phi->norm(&z[i], &z[(i + n / 2) % n]), 2) / (double)n;
    if (!isfinite(spread))
        pb_training_overflowed(t, "the distances between the rows");
    return spread;
}

double pb_training_positive(const pb_training *t, const char *flag, double otherwise)
{
    const double x = pb_flag_number(t->args, flag, otherwise);
    if (x == 0)
        pb_refuse("--%s needs a number above 0", flag);
    return x;
}

void pb_training_overflowed(const pb_training *t, const char *what)
{
    pb_error error;
    pb_fail(&error, PB_FAILED, "%s overflowed. Try %s--scale unit", what,
            json_object_get(t->document, "gamma") ? "a smaller --gamma, or "
            : json_object_get(t->document, "eta") ? "a smaller --eta, or "
                                                  : "");
    pb_quit(PB_FAILED, &error);
}

/* ---- the result ---- */

static void print_result(const pb_training *t)
{
    const size_t dimension = pb_dimension(&t->model);
    const char *key;
    json_t *value;
    json_object_foreach (t->document, key, value)
        if (json_is_string(value))
            printf("%-12s %s\n", key, json_string_value(value));
        else if (json_is_number(value) && strcmp(key, "format") != 0)
            printf("%-12s %.10g%s\n", key, json_number_value(value),
                   strcmp(key, "risk") == 0 || strcmp(key, "auc") == 0 ? " (on the training rows)"
                                                                       : "");
    printf("%-12s", "w");
    for (size_t k = 0; k < dimension && k < WEIGHTS_SHOWN; k++)
        printf(" %.6g", t->w[k]);
    if (dimension > WEIGHTS_SHOWN)
        printf(" ... (--json gives all %zu)", dimension);
    putchar('\n');
}

/* ---- the command ---- */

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

static bool is_cone(const pb_shape *shape)
{
    return shape->body == &pb_whole_space || shape->body == &pb_orthant;
}

static const pb_shape *shape_of(const pb_training *t)
{
    const char *names[MOST_SETS + 1] = {0};
    for (size_t k = 0; k < MOST_SETS && pb_shape_at(k); k++)
        names[k] = pb_shape_at(k)->name;
    if (pb_flag_given(t->args, "project"))
        return pb_shape_at(pb_flag_choice(t->args, "project", names, 0));
    return pb_shape_named(pb_flag_given(t->args, "radius") ? "l2" : "whole");
}

static void choose_set(pb_training *t)
{
    const pb_shape *shape = shape_of(t);
    t->H = (pb_set){
        shape, .size = {pb_training_positive(t, "radius", 1), pb_flag_number(t->args, "q", 0)}};
    if (shape->view != PB_OF_VECTOR && t->model.task->phi != &pb_outer_map)
        pb_refuse("--project %s is a set of matrices, for --task metric", shape->name);
    if (is_cone(shape) && pb_flag_given(t->args, "radius"))
        pb_refuse("--project %s is unbounded, and takes no --radius", shape->name);
    if (shape->body->reads_q && t->H.size.q < 1)
        pb_refuse("--project %s needs --q, of at least 1", shape->name);
    if (!shape->body->reads_q && pb_flag_given(t->args, "q"))
        pb_refuse("--q is the exponent of --project lq");
}

static void put_problem(const pb_training *t, const pb_solver *solver)
{
    pb_json_put(t->document, "solver", pb_json_text(solver->name));
    pb_json_put(t->document, "task", pb_json_text(t->model.task->name));
    pb_json_put(t->document, "loss", pb_json_text(t->model.g->name));
    if (t->model.sigma > 0)
        pb_json_put(t->document, "ridge", pb_json_number(t->model.sigma));
    if (t->H.shape->body != &pb_whole_space)
        pb_json_put(t->document, "set", pb_json_text(t->H.shape->name));
    if (!is_cone(t->H.shape))
        pb_json_put(t->document, "radius", pb_json_number(t->H.size.W));
}

static bool reads_input(const pb_arguments *args, const char *flag)
{
    return strcmp(pb_flag_text(args, flag, ""), "-") == 0;
}

static pb_exit train(const pb_arguments *args)
{
    static pb_training t; /* kept until the process ends */
    const pb_solver *solver = solver_of(args);
    t = (pb_training){
        args,
        pb_flag_text(args, "data", NULL),
        {pb_flag_task(args, solver->task), pb_flag_loss(args, solver->loss),
         .sigma = pb_flag_number(args, "ridge", 0)},
        .test_path = pb_flag_text(args, "test", NULL),
        .risk = (pb_risk_method)pb_flag_choice(args, "risk", pb_risk_methods, PB_EXACT_RISK),
        .source = pb_source_sampling(pb_flag_seed(args), 0),
        .document = pb_json_document()};
    if (!t.path || pb_flag_at(args, "data", 1))
        pb_refuse("train needs one --data FILE");
    if (pb_flag_at(args, "test", 1))
        pb_refuse("train takes one --test FILE");
    if (reads_input(args, "data") + reads_input(args, "pairs") + reads_input(args, "test") > 1)
        pb_refuse("only one of --data, --pairs and --test can be standard input");
    choose_set(&t);
    if (t.test_path)
        pb_training_read_test(&t);
    put_problem(&t, solver);
    solver->run(&t);
    for (size_t k = 0; k < pb_dimension(&t.model); k++)
        if (!isfinite(t.w[k]))
            pb_training_overflowed(&t, "the run");
    pb_training_put_scores(&t);
    if (pb_flag_given(args, "json") || pb_flag_given(args, "json-file"))
        pb_json_put(t.document, "w", pb_json_numbers(t.w, pb_dimension(&t.model)));
    if (!pb_print_json(args, t.document))
        print_result(&t);
    return PB_EXIT_OK;
}

static const pb_flag flags[] = {
    {"data", "FILE",
     "a LIBSVM file, or - for standard input, which olp and oam learn from in one pass without "
     "keeping it"},
    {"test", "FILE",
     "also give test_risk and test_auc on these rows, with the scaling, index base and classes of "
     "--data. The keys risk and auc are those of the training rows"},
    {"risk", "HOW",
     "exact, sampled (the mean of two million drawn pairs) or none (exact, unless that would be "
     "slow)"},
    {"solver", "SOLVER",
     "sgd (the default), localized (iterative localization), erm (the minimiser, with a certified "
     "gap), or the online learners olp and oam"},
    {"task", "TASK", "auc (the default), auc-signed (that of olp), ranking, metric or mkl"},
    {"loss", "LOSS",
     "logistic (the default), hinge (that of olp and oam), squared, squared-hinge, huber, "
     "exponential or sigmoid"},
    {"ridge", "SIGMA", "add (SIGMA/2)|w|^2 to every pair's loss (0)"},
    PB_POSITIVE_FLAG,
    {0},
};

/* Each solver takes some of these. */
static const pb_flag solver_flags[] = {
    {"eta", "STEP",
     "the step size, before any decay. sgd: 1/SIGMA if strongly-convex; else 1, over sqrt(steps) "
     "if constant, and less on widely spread rows. olp: 0.1. oam: its constant C (0.01)"},
    {"schedule", "DECAY",
     "sgd: constant (the default), sqrt, strongly-convex or pl. olp: sqrt (the default), or "
     "strongly-convex for the steps 1/(SIGMA (t - 1))"},
    {"average", "WHICH",
     "what to return. sgd: the last iterate (last, the default), or the mean weighted by step or "
     "by "
     "index. olp, oam: mean (the default) or last"},
    {"passes", "N", "sgd: take N steps a row (10). erm: stop after N passes over the pairs (1000)"},
    {"steps", "N", "sgd: take N steps in all"},
    {"pairs", "FILE", "sgd: take one step for each line `i j` of FILE, with rows counted from 0"},
    {"project", "SET",
     "sgd, olp: keep w in l2, l1, lq, linf, l2-nonneg or simplex, or a metric in psd, frobenius, "
     "frobenius-psd, trace, trace-psd, mixed-11 or mixed-21"},
    {"radius", "W", "the size of that set (1); alone, it means --project l2"},
    {"q", "Q", "the exponent of --project lq"},
    {"gamma", "GAMMA", "localized: the scale of its steps (from the size and spread of the data)"},
    {"tolerance", "SHARE", "erm: stop at a gap of this share of the risk at w = 0 (1e-8)"},
    {"buffer", "S",
     "olp: remember S rows (64), or `all` for the whole past. oam: remember S of each class"},
    {"policy", "POLICY", "which rows: fifo, rs (the default of oam), rsx (that of olp) or rsx2"},
    {"shuffle", NULL, "olp, oam: take the rows of a file in a random order"},
    {0},
};

const pb_command pb_train_command = {
    "train", "", "run a solver on a LIBSVM file", 0, 0, {flags, solver_flags}, train};
