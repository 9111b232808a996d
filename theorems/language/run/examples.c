#include "theorems/language/run/examples.h"

#include <math.h>
#include <string.h>

#include "theorems/losses.h"
#include "theorems/quantities/distinct.h"
#include "theorems/services.h"

static void gather_points(pb_examples *ex)
{
    pb_lab *lab = ex->lab;
    pb_sample rows[PB_MAX_FIELDS] = {0};
    size_t total = 0;
    for (size_t k = 0; lab->fields[k].name; k++) {
        if (lab->fields[k].type == PB_POPULATION) {
            const pb_population D = pb_population_of(lab, lab->fields[k].name);
            rows[k] = D.atoms;
            ex->set[k].probability = D.probability;
        } else if (pb_is_points(&lab->fields[k])) {
            rows[k] = pb_points(lab, lab->fields[k].name);
        }
        total += rows[k].n;
    }
    pb_point *z = pb_allocate(lab, total, sizeof *z);
    size_t *point = pb_allocate(lab, total, sizeof *point);
    for (size_t k = 0, first = 0; lab->fields[k].name; first += rows[k++].n)
        if (rows[k].n > 0) {
            memcpy(z + first, rows[k].z, rows[k].n * sizeof *z);
            ex->set[k].point = point + first;
            ex->set[k].count = rows[k].n;
        }
    ex->points = pb_distinct_rows(lab, &(pb_sample){z, total, ex->model.d}, point);
}

/* Bit k of a point's word says that key k holds it. Single examples count as one set. */
static const uint32_t *keys_of_points(const pb_examples *ex)
{
    uint32_t *keys = pb_allocate(ex->lab, ex->points.n, sizeof *keys);
    for (size_t k = 0; k < PB_MAX_FIELDS; k++)
        for (size_t i = 0; i < ex->set[k].count; i++)
            keys[ex->set[k].point[i]] |=
                UINT32_C(1) << (ex->lab->fields[k].type == PB_POINT ? PB_MAX_FIELDS : k);
    return keys;
}

static pb_found_kappa find_kappa(const pb_examples *ex, bool within_sets)
{
    const pb_task *task = ex->model.task;
    const pb_point *z = ex->points.z;
    const size_t n = ex->points.n;
    const bool rows = task == &pb_pointwise_task;
    const uint32_t *keys = within_sets ? keys_of_points(ex) : NULL;
    pb_found_kappa kappa = {0};
    if (!rows && pb_case_lender(ex->lab->c))
        return pb_borrowed_kappa(ex->lab, task, &ex->points, keys);
    pb_spend(ex->lab, (double)n * (rows ? 1 : (double)n) * (5 + pb_row_width(&ex->points) / 2));
    for (size_t i = 0; i < n; i++)
        for (size_t j = rows ? i : 0; j < (rows ? i + 1 : n); j++) {
            const pb_pairing pairing = task->pairing(&z[i], &z[j]);
            if (!pairing.active || pairing.sign == 0 || (keys && !(keys[i] & keys[j])))
                continue;
            const double norm = fabs(pairing.sign) * task->phi->norm(&z[i], &z[j]);
            kappa = norm > kappa.value ? (pb_found_kappa){norm, {i, j}} : kappa;
        }
    return kappa;
}

void pb_read_examples(pb_examples *ex, pb_lab *lab, const pb_program *program)
{
    *ex = (pb_examples){lab, pb_case_model(lab->c, lab->fields),
                        .dimension = pb_case_dimension(lab->c, lab->fields)};
    ex->model.sigma = program->ridge && pb_case_find(lab->c, program->ridge)
                          ? pb_case_number(lab->c, program->ridge)
                          : 0;
    gather_points(ex);
    if (program->loss == PB_NO_LOSS)
        return;
    if (!ex->model.task || !ex->model.g)
        pb_give_up(lab, "the case names no known task and loss");
    if (ex->model.g == &pb_worst_case_surrogate) {
        ex->worst = pb_services_of(lab)->terms(lab).worst;
        ex->constants = pb_use_worst_case(lab, &ex->model, ex->worst);
        ex->step_cost = 4 * pb_step_cost(&ex->model);
        return;
    }
    ex->kappa = find_kappa(ex, program->within_sets);
    pb_require_moderate_kappa(lab, ex->kappa.value);
    ex->constants = pb_problem_constants(&ex->model, ex->kappa.value, INFINITY);
    ex->step_cost =
        pb_step_cost_on(&ex->model, &ex->points) + (pb_is_added_loss(ex->model.g) ? 60 : 0);
}
