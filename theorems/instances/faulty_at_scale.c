#include "theorems/instances/faulty_at_scale.h"

#include <math.h>
#include <stdlib.h>

#include "core/model/risk.h"
#include "core/numeric/vector.h"

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static pb_point first_64(pb_point z)
{
    z.count = least(z.count, 64);
    return z;
}

static double loss_of_64(const pb_subject *subject, double *gradient, const pb_model *model,
                         const double *w, const pb_point *z, const pb_point *z2)
{
    const pb_point cut[] = {first_64(*z), first_64(*z2)};
    (void)subject;
    return pb_subject_loss(&pb_core_subject, gradient, model, w, &cut[0], &cut[1]);
}

static void run_on_64(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                      pb_source *source)
{
    pb_point *z = malloc(sgd->S.n * sizeof *z);
    pb_sgd cut = *sgd;
    (void)subject;
    for (size_t i = 0; z && i < sgd->S.n; i++)
        z[i] = first_64(sgd->S.z[i]);
    cut.S.z = z ? z : sgd->S.z;
    pb_sgd_run(out, &cut, source);
    free(z);
}

const pb_subject pb_64_features = {.loss = loss_of_64, .train = run_on_64};

static void run_with_shortcut(const pb_subject *subject, const pb_iterates *out, const pb_sgd *sgd,
                              pb_source *source)
{
    pb_sgd cut = *sgd;
    if (subject == &pb_256_steps)
        cut.updates = least(sgd->updates, 256);
    else if (!sgd->observe)
        cut.within = NULL;
    pb_sgd_run(out, &cut, source);
}

const pb_subject pb_256_steps = {.train = run_with_shortcut},
                 pb_unobserved_shortcut = {.train = run_with_shortcut};

static pb_pair draw_nearby(pb_source *source, const pb_sample *S)
{
    const size_t i = pb_pick(source, S->n);
    return (pb_pair){i, (i + 1 + pb_pick(source, least(S->n - 1, 16))) % S->n};
}

const pb_subject pb_partner_window = {.draw = draw_nearby};

static pb_status learn_from_64(const pb_subject *subject, pb_learner *learner, const pb_point *z,
                               pb_source *source, pb_error *error)
{
    pb_memory *memory = learner->memory;
    const pb_sample B = {memory->z, .n = least(memory->buffer.filled, 64)};
    const pb_status status = pb_learner_step(learner, z, &B, memory->buffer.offered, error);
    (void)subject;
    return status == PB_OK ? pb_remember(memory, z, pb_buffer_offer, source, error) : status;
}

const pb_subject pb_64_slots = {.learn = learn_from_64};

static void offer_on_8_bits(pb_buffer *buffer, pb_source *source)
{
    const size_t item = buffer->offered, clock = least(item, buffer->size + 255);
    for (size_t j = 0; clock < item && j < buffer->size; j++) /* frees the number */
        buffer->slot[j] = buffer->slot[j] == clock ? SIZE_MAX : buffer->slot[j];
    buffer->offered = clock;
    pb_buffer_offer(buffer, source);
    buffer->offered = item + 1;
    for (size_t *slot = buffer->slot; clock < item && slot < buffer->slot + buffer->size; slot++)
        *slot = *slot == clock ? item : *slot == SIZE_MAX ? clock : *slot;
}

const pb_subject pb_8_bit_clock = {.offer = offer_on_8_bits};

/* ---- the routines that a subject has no member for ---- */

const pb_subject pb_256_rows = {0}, pb_2_passes = {0}, pb_diagonal_psd = {0}, pb_16_bit_picks = {0},
                 pb_float_sums = {0}, pb_last_row_unread = {0};

double pb_subject_dot(const pb_subject *subject, const double *x, const double *y, size_t d)
{
    return subject == &pb_float_sums && d > 64 ? (float)pb_dot(x, y, d) : pb_dot(x, y, d);
}

size_t pb_subject_pick(const pb_subject *subject, pb_source *source, size_t k)
{
    if (subject == &pb_16_bit_picks)
        return (size_t)((double)k * ldexp((double)pb_pick(source, 65536), -16));
    return pb_pick(source, k);
}

pb_status pb_subject_project(const pb_subject *subject, double *v, const pb_set *H, pb_error *error)
{
    const size_t side = (size_t)sqrt((double)H->dimension);
    for (size_t k = 0; subject == &pb_diagonal_psd && side > 8 && k < H->dimension; k++)
        v[k] = k % (side + 1) == 0 ? v[k] : 0;
    return pb_project(v, H, error);
}

static pb_sample seen_by(const pb_subject *subject, const pb_sample *S)
{
    return (pb_sample){S->z, subject == &pb_256_rows ? least(S->n, 256) : S->n, S->d};
}

pb_status pb_subject_risk(const pb_subject *subject, double *risk, const pb_model *model,
                          const double *w, const pb_sample *S, pb_error *error)
{
    const pb_sample seen = seen_by(subject, S);
    return pb_empirical_risk(risk, model, w, &seen, error);
}

pb_status pb_subject_auc(const pb_subject *subject, double *auc, const double *w,
                         const pb_sample *S, pb_error *error)
{
    const pb_sample seen = seen_by(subject, S);
    return pb_auc(auc, w, &seen, error);
}

pb_erm_result pb_subject_erm(const pb_subject *subject, double *w, const pb_objective *H,
                             pb_erm_limits limits, double *work)
{
    pb_objective seen = *H;
    seen.S = seen_by(subject, &H->S);
    seen.S.n -= subject == &pb_last_row_unread;
    limits.passes = subject == &pb_2_passes ? least(limits.passes, 2) : limits.passes;
    return pb_erm_run(w, &seen, limits, work);
}

pb_status pb_subject_scale(const pb_subject *subject, pb_dataset *data, pb_scaling scaling,
                           pb_error *error)
{
    const pb_sample S = pb_dataset_sample(data);
    data->n = seen_by(subject, &S).n;
    const pb_status status = pb_dataset_scale(data, scaling, error);
    data->n = S.n;
    return status;
}
