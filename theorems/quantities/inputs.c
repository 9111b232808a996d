#include "theorems/quantities/inputs.h"

#include <string.h>

#include "core/numeric/vector.h"
#include "theorems/borrowed.h"

size_t pb_count(pb_lab *lab, const char *name)
{
    return (size_t)pb_get(lab, name);
}

size_t pb_choice(pb_lab *lab, const char *name)
{
    const pb_field *field = pb_field_named(lab->fields, name);
    for (size_t k = 0; field && pb_field_word(field, k); k++)
        if (strcmp(pb_field_word(field, k), pb_case_word(lab->c, name)) == 0)
            return k;
    return 0;
}

const double *pb_numbers(pb_lab *lab, const char *name)
{
    const pb_entry *entry = pb_case_find(lab->c, name);
    return entry ? entry->value : NULL;
}

size_t pb_length(pb_lab *lab, const char *name)
{
    const pb_entry *entry = pb_case_find(lab->c, name);
    return entry ? entry->rows : 0;
}

const double *pb_weights(pb_lab *lab, const char *name)
{
    const double *w = pb_numbers(lab, name);
    if (w && !(pb_norm(w, pb_length(lab, name)) < 1e50))
        pb_inapplicable(lab, "the weights are beyond double precision: |w| must lie within 1e50");
    return w;
}

pb_sample pb_points(pb_lab *lab, const char *name)
{
    const pb_entry *points = pb_case_find(lab->c, name);
    if (!points || points->columns < 2)
        pb_give_up(lab, "the measure asks for points that are not among its fields");
    pb_point *z = pb_allocate(lab, points->rows, sizeof *z);
    for (size_t i = 0; i < points->rows; i++)
        z[i] = pb_entry_point(points, i);
    return (pb_sample){z, points->rows, pb_entry_features(points)};
}

pb_population pb_population_of(pb_lab *lab, const char *name)
{
    const pb_sample atoms = pb_points(lab, name);
    const pb_entry *entry = pb_case_find(lab->c, name);
    double *probability = pb_vector(lab, atoms.n), total = 0;
    bool uniform = true;
    for (size_t a = 0; a < atoms.n; a++) {
        probability[a] = *pb_entry_prob(entry, a);
        total += probability[a];
        uniform = uniform && probability[a] == probability[0];
    }
    pb_scale(probability, 1 / total, atoms.n); /* a file may give 1/3 to ten digits */
    return (pb_population){atoms, uniform ? NULL : probability};
}

pb_model pb_model_of(pb_lab *lab)
{
    const pb_model model = pb_case_model(lab->c, lab->fields);
    if (!model.task || !model.g)
        pb_give_up(lab, "the measure asks for a model, but has no task and loss among its fields");
    return model;
}

pb_schedule pb_schedule_of(pb_lab *lab)
{
    if (pb_length(lab, "eta") > 1)
        return (pb_schedule){PB_STEPS_LISTED, 1, pb_numbers(lab, "eta")};
    return (pb_schedule){.decay = (pb_decay)pb_choice(lab, "schedule"), .eta = pb_get(lab, "eta")};
}

pb_sample pb_pair_of(pb_lab *lab)
{
    const pb_sample first = pb_points(lab, "z");
    pb_point *z = pb_allocate(lab, 2, sizeof *z);
    z[0] = first.z[0];
    z[1] = pb_points(lab, "z2").z[0];
    return (pb_sample){z, 2, first.d};
}

pb_sample pb_sparse_copy(pb_lab *lab, const pb_sample *S)
{
    if (pb_case_lender(lab->c))
        return *S;
    pb_point *z = pb_allocate(lab, S->n, sizeof *z);
    for (size_t i = 0; i < S->n; i++) {
        double *value = pb_vector(lab, S->d);
        uint32_t *index = pb_allocate(lab, S->d, sizeof *index);
        size_t count = 0;
        for (uint32_t k = 0; k < S->d; k++)
            if (S->z[i].value[k] != 0) {
                index[count] = k;
                value[count++] = S->z[i].value[k];
            }
        z[i] = count < S->d ? (pb_point){value, index, count, S->z[i].y} : S->z[i];
    }
    return (pb_sample){z, S->n, S->d};
}
