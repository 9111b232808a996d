#include "theorems/field.h"

#include <math.h>
#include <string.h>

#include "core/numeric/vector.h"
#include "theorems/losses.h"
#include "theorems/registry.h"

bool pb_is_word(const pb_field *field)
{
    return field->type <= PB_WORD;
}

bool pb_is_number(const pb_field *field)
{
    return field->type >= PB_COUNT && field->type <= PB_STEPS;
}

bool pb_is_points(const pb_field *field)
{
    return field->type >= PB_POINT;
}

const pb_field *pb_field_named(const pb_field *fields, const char *name)
{
    for (const pb_field *field = fields; field->name; field++)
        if (strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

const char *pb_field_word(const pb_field *field, size_t k)
{
    if (field->words)
        return field->words[k];
    if (field->word_at)
        return field->word_at(k);
    if (field->type == PB_TASK)
        return pb_task_at(k) ? pb_task_at(k)->name : NULL;
    return pb_loss_at(k) ? pb_loss_at(k)->name : NULL;
}

const char *pb_usual_task(const pb_field *task)
{
    return task && task->words && !task->words[1] ? task->words[0] : "auc";
}

static const char *task_of(const pb_case *c, const pb_field *fields)
{
    return pb_case_find(c, "task") ? pb_case_word(c, "task")
                                   : pb_usual_task(pb_field_named(fields, "task"));
}

static const pb_surrogate *loss_of(const pb_case *c)
{
    const char *name = pb_case_word(c, "loss");
    return strcmp(name, PB_WORST_CASE) == 0 ? &pb_worst_case_surrogate : pb_loss_named(name);
}

pb_model pb_case_model(const pb_case *c, const pb_field *fields)
{
    const char *task = task_of(c, fields);
    const pb_problem *problem = pb_problem_named(task);
    const pb_field *loss = pb_field_named(fields, "loss");
    pb_model model = {.sigma = pb_case_find(c, "sigma") ? pb_case_number(c, "sigma") : 0};
    if (pb_field_named(fields, "task")) {
        model.task = problem ? problem->task : pb_task_named(task);
        model.g = problem ? problem->g : loss_of(c);
    } else if (loss && loss->word_at == pb_pointwise_loss_at) {
        model.task = &pb_pointwise_task;
        model.g = loss_of(c);
    }
    for (const pb_field *field = fields; field->name && model.d == 0; field++)
        if (pb_is_points(field) && pb_case_find(c, field->name))
            model.d = pb_entry_features(pb_case_find(c, field->name));
    for (const pb_field *field = fields; field->name && model.d == 0 && !model.task; field++)
        if (field->type == PB_WEIGHTS && pb_case_find(c, field->name)) /* with no points */
            model.d = pb_case_find(c, field->name)->rows;
    return model;
}

size_t pb_case_dimension(const pb_case *c, const pb_field *fields)
{
    const pb_model model = pb_case_model(c, fields);
    return model.task ? pb_dimension(&model) : model.d;
}

size_t pb_case_steps(const pb_case *c)
{
    const double t = pb_case_number(c, pb_case_find(c, "t") ? "t" : "T");
    return t >= 1 && t <= PB_MAX_COUNT ? (size_t)t : 1;
}

/* ---- legal cases ---- */

static pb_status check_word(const pb_field *field, const char *word, pb_error *error)
{
    if ((field->type == PB_TASK && pb_problem_named(word)) ||
        (field->type == PB_LOSS && strcmp(word, PB_WORST_CASE) == 0))
        return PB_OK;
    for (size_t k = 0; pb_field_word(field, k); k++)
        if (strcmp(pb_field_word(field, k), word) == 0)
            return PB_OK;
    pb_fail(error, PB_BAD_INPUT, "'%s' is not one of:", word);
    for (size_t k = 0; pb_field_word(field, k); k++)
        pb_error_list(error, pb_field_word(field, k));
    return PB_BAD_INPUT;
}

const char *pb_number_fault(pb_domain domain, double x)
{
    if (!isfinite(x))
        return "must be finite";
    if (domain == PB_NONNEGATIVE && x < 0)
        return "must not be negative";
    if (domain == PB_POSITIVE && x <= 0)
        return "must be positive";
    return domain == PB_PROBABILITY && (x < 1e-300 || x >= 1)
               ? "must be at least 1e-300, and less than 1"
               : NULL;
}

static pb_status check_size(const pb_case *c, const pb_field *fields, const pb_field *field,
                            pb_error *error)
{
    const pb_entry *entry = pb_case_find(c, field->name);
    const size_t rows = entry->rows,
                 least = field->type == PB_COUNT || field->least == 0 ? 1 : field->least;
    if (field->type == PB_STEPS && rows != 1 && rows != pb_case_steps(c))
        return pb_fail(error, PB_BAD_INPUT, "lists %zu steps for a run of %zu", rows,
                       pb_case_steps(c));
    if (field->type == PB_WEIGHTS && rows != pb_case_dimension(c, fields))
        return pb_fail(error, PB_BAD_INPUT, "has %zu entries, but the model has %zu", rows,
                       pb_case_dimension(c, fields));
    if (field->type == PB_VECTOR && field->least == field->most && rows != least && !field->large)
        return pb_fail(error, PB_BAD_INPUT, "needs exactly %zu entries", least);
    if (rows < least)
        return pb_fail(error, PB_BAD_INPUT, "needs at least %zu entries", least);
    const double x = entry->value[0];
    if (field->type == PB_COUNT &&
        !(x == floor(x) && x >= (double)field->least && x <= PB_MAX_COUNT))
        return pb_fail(error, PB_BAD_INPUT,
                       "must be a whole number from %zu up to the limit of %.0f", field->least,
                       PB_MAX_COUNT);
    return PB_OK;
}

static pb_status check_probabilities(const pb_entry *atoms, pb_error *error)
{
    pb_sum total = {0};
    for (size_t i = 0; i < atoms->rows; i++) {
        if (*pb_entry_prob(atoms, i) < 0)
            return pb_fail(error, PB_BAD_INPUT, "atom %zu has a negative probability", i);
        pb_sum_add(&total, *pb_entry_prob(atoms, i));
    }
    if (fabs(pb_sum_total(&total) - 1) > 1e-9)
        return pb_fail(error, PB_BAD_INPUT, "the probabilities sum to %.10g, not to 1",
                       pb_sum_total(&total));
    return PB_OK;
}

static pb_status check_neighbour(const pb_entry *points, const pb_entry *original, pb_error *error)
{
    if (points->rows != original->rows)
        return pb_fail(error, PB_BAD_INPUT, "must have as many points as %s", original->name);
    if (pb_entry_difference(original, points, pb_entry_difference(original, points, 0) + 1) <
        points->rows)
        return pb_fail(error, PB_BAD_INPUT, "differs from %s in more than one position",
                       original->name);
    return PB_OK;
}

static pb_status check_points(const pb_case *c, const pb_field *fields, const pb_field *field,
                              pb_error *error)
{
    const pb_entry *points = pb_case_find(c, field->name);
    const pb_model model = pb_case_model(c, fields);
    if (pb_entry_features(points) != model.d || model.d == 0)
        return pb_fail(error, PB_BAD_INPUT,
                       "all points need the same number of features, at least 1");
    for (size_t i = 0; model.task && model.task->binary && i < points->rows; i++)
        if (fabs(*pb_entry_label(points, i)) != 1)
            return pb_fail(error, PB_BAD_INPUT, "the %s %s takes the labels 1 and -1, not %g",
                           model.task->name, model.task == &pb_pointwise_task ? "loss" : "task",
                           *pb_entry_label(points, i));
    if (model.task && pb_model_check(&model, error) != PB_OK)
        return PB_BAD_INPUT;
    if (field->type == PB_NEIGHBOUR)
        return check_neighbour(points, pb_case_find(c, field[-1].name), error);
    return field->type == PB_POPULATION ? check_probabilities(points, error) : PB_OK;
}

static pb_status check_field(const pb_case *c, const pb_field *fields, const pb_field *field,
                             pb_error *error)
{
    const pb_entry *entry = pb_case_find(c, field->name);
    if (!entry) {
        const bool has_default = field->type == PB_LOSS
                                     ? pb_problem_named(task_of(c, fields)) != NULL
                                     : pb_is_word(field);
        return field->optional || has_default
                   ? PB_OK
                   : pb_fail(error, PB_BAD_INPUT, "is missing (%s)", field->meaning);
    }
    if (pb_is_word(field))
        return check_word(field, entry->word, error);
    for (size_t k = 0; k < entry->rows * entry->columns; k++)
        if (pb_number_fault(field->domain, entry->value[k]))
            return pb_fail(error, PB_BAD_INPUT, "%s",
                           pb_number_fault(field->domain, entry->value[k]));
    const pb_status status = check_size(c, fields, field, error);
    return status == PB_OK && pb_is_points(field) ? check_points(c, fields, field, error) : status;
}

pb_status pb_case_check(const pb_case *c, const pb_field *fields, pb_error *error)
{
    if (c->failed)
        return pb_out_of_memory(error);
    for (const pb_field *field = fields; field->name; field++) {
        const pb_status status = check_field(c, fields, field, error);
        if (status != PB_OK)
            return pb_fail_within(error, status, field->name);
    }
    return PB_OK;
}
