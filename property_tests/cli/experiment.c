/* `experiment stability` and `experiment buffers`. A part is one repetition on one data set. */
#include <stdlib.h>
#include <string.h>

#include "core/data/columns.h"
#include "property_tests/cli/commands.h"
#include "property_tests/cli/inputs.h"
#include "property_tests/cli/job.h"
#include "property_tests/cli/labels.h"
#include "property_tests/experiments/buffers.h"
#include "property_tests/experiments/common.h"
#include "property_tests/experiments/kappa.h"
#include "property_tests/experiments/stability.h"
#include "property_tests/report/experiments.h"

#define MOST_SYNTHETIC_ENTRIES 1e9
#define MOST_PACKED_ENTRIES 8e6

enum {
    MOST_SETS = 64,
    MOST_REPETITIONS = 100000
};

typedef struct {
    const pb_arguments *args;
    pb_dataset data[MOST_SETS];
    size_t sets, repetitions;
    bool stability, standardize;
    pb_stability twins; /* but for its data */
    json_t *settings;
} experiment;

static json_t *make_synthetic(pb_dataset *data, const char *shape)
{
    uint64_t size[3] = {0};
    char *copy = pb_require_memory(strdup(shape)), *rest = copy;
    bool legal = true;
    for (size_t k = 0; k < PB_LENGTH(size) && rest; k++)
        legal = pb_parse_unsigned(strsep(&rest, "x"), &size[k]) && size[k] > 0 && legal;
    legal = legal && !rest && size[0] > 1 && size[1] > 0 && size[1] <= PB_MAX_INDEX &&
            size[2] <= size[1];
    free(copy);
    const size_t nonzeros = size[2] ? size[2] : size[1];
    if (!legal)
        pb_refuse("--synthetic needs ROWSxFEATURES or ROWSxFEATURESxNONZEROS, not '%s'", shape);
    if ((double)size[0] * (double)(nonzeros + 4) > MOST_SYNTHETIC_ENTRIES)
        pb_refuse("--synthetic %s is past the limit of %g entries", shape, MOST_SYNTHETIC_ENTRIES);
    *data = (pb_dataset){pb_require_memory(pb_synthetic_rows(size[0], size[1], nonzeros)),
                         .n = size[0], .d = size[1]};
    return json_pack("{so so so sb}", "name", json_sprintf("synthetic %s", shape), "rows",
                     pb_json_count(data->n), "features", pb_json_count(data->d), "synthetic", true);
}

static pb_scaling scaling_of(const experiment *e)
{
    return pb_flag_scaling(e->args, e->stability ? PB_SCALE_UNIT : PB_SCALE_NONE);
}

/* The kernels score each row of a sparse pair by itself. This changes no x - x'. */
static void subtract_offsets(pb_dataset *data)
{
    const pb_sample S = pb_dataset_sample(data);
    pb_column_range *range = pb_require_memory(pb_column_ranges(&S));
    for (size_t i = 0; i < S.n; i++)
        pb_subtract_offsets(pb_dataset_values(data, i), &S.z[i], range);
    free(range);
}

static json_t *load(const experiment *e, pb_dataset *data, const char *path)
{
    pb_error error;
    pb_load_data(data, path);
    const pb_classes classes = pb_require_classes(e->args, data, path, true);
    json_t *description = pb_describe_data(data, path);
    pb_dataset_relabel(data, &classes);
    pb_require(pb_dataset_scale(data, scaling_of(e), &error), &error);
    return description;
}

/* Only data of which a second copy can be afforded. */
static void pack(pb_dataset *data)
{
    const pb_sample S = pb_dataset_sample(data);
    double entries = 0;
    for (size_t i = 0; i < S.n; i++)
        entries += (double)S.z[i].count;
    pb_point *z = entries <= MOST_PACKED_ENTRIES ? pb_packed_rows(&S) : NULL;
    if (z) {
        pb_dataset_clear(data);
        *data = (pb_dataset){z, .n = S.n, .d = S.d};
    }
}

static void add_sets(experiment *e, const char *flag)
{
    for (size_t k = 0; pb_flag_at(e->args, flag, k); k++) {
        if (e->sets == MOST_SETS)
            pb_refuse("an experiment takes at most %d data sets", MOST_SETS);
        const char *name = pb_flag_at(e->args, flag, k);
        pb_dataset *data = &e->data[e->sets++];
        json_t *description =
            strcmp(flag, "data") == 0 ? load(e, data, name) : make_synthetic(data, name);
        pack(data);
        const pb_sample S = pb_dataset_sample(data);
        pb_error error;
        pb_json_append(e->settings, "data", description);
        if ((e->stability ? pb_stability_check(&S, &error)
                          : pb_buffers_check(&S, e->standardize, &error)) != PB_OK)
            pb_quit(pb_fail_within(&error, PB_BAD_INPUT, name), &error);
        const bool unit = strcmp(flag, "data") != 0 || scaling_of(e) == PB_SCALE_UNIT;
        if (e->stability && !unit)
            subtract_offsets(data);
        if (e->stability)
            pb_require(pb_describe_kappa(description, &S, unit, &error), &error);
    }
}

/* The draws depend on the seed and the repetition, and not on which other sets are given. */
static json_t *repeat(const experiment *e, size_t part)
{
    pb_source source = pb_source_sampling(pb_subkey(pb_flag_seed(e->args), "repetition", 0),
                                          part % e->repetitions);
    pb_stability twins = e->twins;
    pb_error error;
    json_t *result = NULL;
    twins.data = pb_dataset_sample(&e->data[part / e->repetitions]);
    if (!e->stability) {
        pb_require(pb_buffers_repeat(&result, &twins.data, e->standardize, &source, &error),
                   &error);
        return result;
    }
    pb_pass_record *records = pb_require_memory(calloc(twins.passes, sizeof *records));
    pb_require(pb_stability_repeat(records, &twins, &source, &error), &error);
    result = pb_repetition_to_json(records, twins.passes);
    free(records);
    return result;
}

static pb_exit run(experiment *e, const pb_job_kind *kind)
{
    pb_json_put(e->settings, "repetitions", pb_json_count(e->repetitions));
    pb_json_put(e->settings, "scale",
                pb_json_text(pb_flag_text(e->args, "scale", e->stability ? "unit" : "recipe")));
    pb_json_put_if_given(e->settings, "positive", pb_flag_text(e->args, "positive", NULL));
    add_sets(e, "data");
    add_sets(e, "synthetic");
    if (e->sets == 0)
        pb_refuse("the experiment needs --data FILE or --synthetic ROWSxFEATURES");
    const size_t parts = e->sets * e->repetitions;
    pb_job job = pb_job_open(kind, e->args, e->settings, parts);
#pragma omp parallel for schedule(dynamic)
    for (size_t part = 0; part < parts; part++)
        if (pb_job_wants(&job, part))
            pb_job_record(&job, part, repeat(e, part));
    return pb_job_close(&job);
}

static experiment the_experiment; /* kept until the process ends */

static pb_exit stability(const pb_arguments *args)
{
    const char *paths[8] = {0};
    size_t kernels = 0;
    for (; pb_kernel_at(kernels); kernels++)
        paths[kernels] = pb_kernel_at(kernels)->name;
    paths[kernels] = "plain";
    experiment *e = &the_experiment;
    *e = (experiment){args,
                      .repetitions = pb_flag_count(args, "repetitions", 100, 1, MOST_REPETITIONS),
                      .stability = true,
                      .twins = {.passes = pb_flag_count(args, "passes", 10, 1, PB_MOST_PASSES),
                                .kernel = pb_kernel_at(pb_flag_choice(args, "path", paths, 0))},
                      .settings = pb_settings_for(&pb_stability_job, args)};
    pb_json_put(e->settings, "passes", pb_json_count(e->twins.passes));
    pb_json_put(e->settings, "path",
                pb_json_text(e->twins.kernel ? e->twins.kernel->name : "plain"));
    return run(e, &pb_stability_job);
}

static pb_exit buffers(const pb_arguments *args)
{
    the_experiment = (experiment){
        args, .repetitions = pb_flag_count(args, "repetitions", 30, 1, MOST_REPETITIONS),
        .standardize = !pb_flag_given(args, "scale"),
        .settings = pb_settings_for(&pb_buffers_job, args)};
    return run(&the_experiment, &pb_buffers_job);
}

static void assemble(json_t *document, const json_t *parts)
{
    const json_t *settings = json_object_get(document, "settings"), *data;
    const size_t count = pb_json_get_count(settings, "repetitions"),
                 passes = pb_json_get_count(settings, "passes");
    size_t set;
    json_array_foreach (json_object_get(settings, "data"), set, data) {
        json_t *description = json_deep_copy(data), *repetitions = json_array();
        for (size_t k = set * count; k < (set + 1) * count && k < json_array_size(parts); k++)
            json_array_append(repetitions, json_array_get(parts, k));
        if (pb_json_is(settings, "command", "stability"))
            pb_summarise_stability(description, repetitions, passes);
        else
            pb_summarise_buffers(description, repetitions);
        json_decref(repetitions);
        pb_json_append(document, "datasets", description);
    }
}

static void compose(pb_folder *out, json_t *document)
{
    const char *name = pb_is_stability(document) ? "stability" : "buffers";
    pb_write_experiment_csv(pb_folder_file(out, "%s.csv", name), document);
    pb_write_experiment_svg(pb_folder_file(out, "%s.svg", name), document);
    pb_write_experiment_summary(pb_folder_file(out, "summary.md"), document);
}

static bool is_part(const json_t *settings, const json_t *part)
{
    return pb_json_is(settings, "command", "stability")
               ? pb_is_stability_repetition(part, pb_json_get_count(settings, "passes"))
               : pb_is_buffers_repetition(part);
}

const pb_job_kind pb_stability_job = {
    "stability",       assemble, compose, pb_print_experiment, .page = pb_write_experiment_page,
    .is_part = is_part};
const pb_job_kind pb_buffers_job = {
    "buffers",         assemble, compose, pb_print_experiment, .page = pb_write_experiment_page,
    .is_part = is_part};

static const pb_flag data_flags[] = {
    {"data", "FILE", "a LIBSVM file; may be repeated"},
    {"synthetic", "SHAPE",
     "synthetic data of ROWSxFEATURES, or ROWSxFEATURESxNONZEROS; may be repeated"},
    PB_POSITIVE_FLAG,
    {0},
};

static const pb_flag stability_flags[] = {
    {"repetitions", "N", "how many random splits (100)"},
    {"passes", "N", "the steps of a run, in units of the training rows (10)"},
    {"path", "PATH",
     "avx512, avx2, portable (the quickest that the processor runs), or plain: the core's solver"},
    {0},
};

static const pb_flag buffers_flags[] = {{"repetitions", "N", "how many random splits (30)"}, {0}};

const pb_command pb_stability_command = {
    "experiment stability",
    "",
    "the distance between twin runs of SGD, against its bounds",
    0,
    0,
    {data_flags, stability_flags},
    stability};
const pb_command pb_buffers_command = {"experiment buffers",
                                       "",
                                       "test AUC against buffer size, for three online learners",
                                       0,
                                       0,
                                       {data_flags, buffers_flags},
                                       buffers};
