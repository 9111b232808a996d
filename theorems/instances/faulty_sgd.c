#include "theorems/instances/faulty_sgd.h"

#include "core/numeric/vector.h"

static double scaled_loss(const pb_subject *subject, double *gradient, const pb_model *model,
                          const double *w, const pb_point *z, const pb_point *z2)
{
    const double f = pb_subject_loss(&pb_core_subject, gradient, model, w, z, z2);
    pb_scale(gradient, subject->factor, pb_dimension(model));
    return f;
}

static void scaled_run(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                       pb_source *source)
{
    pb_sgd scaled = *sgd;
    scaled.schedule.eta *= subject->factor;
    pb_sgd_run(out, &scaled, source);
}

const pb_subject pb_doubled_gradient = {.loss = scaled_loss, .train = scaled_run, .factor = 2};
const pb_subject pb_halved_gradient = {.loss = scaled_loss, .train = scaled_run, .factor = 0.5};
const pb_subject pb_negated_gradient = {.loss = scaled_loss, .train = scaled_run, .factor = -1};
const pb_subject pb_zero_gradient = {.loss = scaled_loss, .train = scaled_run, .factor = 0};

static void frozen_run(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                       pb_source *source)
{
    pb_sgd frozen = *sgd;
    frozen.schedule = (pb_schedule){.eta = subject->factor > 0 ? subject->factor
                                                               : pb_step_size(&sgd->schedule, 1)};
    pb_sgd_run(out, &frozen, source);
}

const pb_subject pb_frozen_step = {.train = frozen_run};
const pb_subject pb_step_of_an_eighth = {.train = frozen_run, .factor = 0.125};

static void swapped_run(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                        pb_source *source)
{
    (void)subject;
    pb_sgd_run(&(pb_iterates){out->last, out->index_average, out->step_average}, sgd, source);
}

const pb_subject pb_swapped_averages = {.train = swapped_run};

static pb_pair draw_with_replacement(pb_source *source, const pb_sample *S)
{
    const size_t i = pb_pick(source, S->n);
    return (pb_pair){i, pb_pick(source, S->n)};
}

const pb_subject pb_equal_rows_allowed = {.draw = draw_with_replacement};

static pb_pair draw_short(pb_source *source, const pb_sample *S)
{
    return pb_draw_pair(source, &(pb_sample){S->z, S->n - 1, S->d});
}

const pb_subject pb_last_row_unused = {.draw = draw_short};

/* Rotates the pair by the number of rows that start with a positive entry. */
static pb_pair draw_by_values(pb_source *source, const pb_sample *S)
{
    pb_pair pair = pb_draw_pair(source, S);
    for (size_t i = 0; i < S->n; i++)
        if (S->z[i].count > 0 && S->z[i].value[0] > 0)
            pair = (pb_pair){(pair.i + 1) % S->n, (pair.j + 1) % S->n};
    return pair;
}

const pb_subject pb_uncoupled_draws = {.draw = draw_by_values};
