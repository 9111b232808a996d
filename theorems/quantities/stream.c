#include "theorems/quantities/stream.h"

#include <math.h>

pb_stream pb_blank_stream(pb_lab *lab, const pb_sample *atoms, size_t n)
{
    return (pb_stream){*atoms, pb_allocate(lab, n, sizeof(size_t)), n};
}

static size_t repeats_of(pb_lab *lab, size_t atom)
{
    if (atom / 2 >= pb_length(lab, "repeats"))
        return 1;
    return (size_t)fmin(ceil(pb_numbers(lab, "repeats")[atom / 2]), 1e12);
}

pb_stream pb_stream_of(pb_lab *lab)
{
    const pb_sample atoms = pb_points(lab, "stream");
    size_t n = 0, t = 0;
    for (size_t a = 0; a < atoms.n; a++)
        n += repeats_of(lab, a);
    pb_spend(lab, 10 * (double)n);
    const pb_stream stream = pb_blank_stream(lab, &atoms, n);
    for (size_t first = 0; first < atoms.n; first += 2)
        for (size_t left = repeats_of(lab, first); left > 0; left--)
            for (size_t a = first; a < first + 2 && a < atoms.n; a++)
                stream.atom[t++] = a;
    return stream;
}

static void close_learner(void *learner)
{
    pb_learner_close(learner);
}

pb_learner *pb_learner_for(pb_lab *lab, const pb_online *online)
{
    pb_learner *learner = pb_allocate(lab, 1, sizeof *learner);
    pb_error error;
    pb_defer(lab, close_learner, learner);
    if (pb_learner_open(learner, online, &error) != PB_OK)
        pb_give_up(lab, error.message);
    return learner;
}

void pb_start_stream(pb_lab *lab, pb_learner *learner)
{
    pb_error error;
    if (pb_learner_restart(learner, &error) != PB_OK)
        pb_give_up(lab, error.message);
}

void pb_feed(pb_lab *lab, pb_learner *learner, const pb_point *z, pb_source *source)
{
    pb_error error;
    if (pb_subject_learn(lab->subject, learner, z, source, &error) != PB_OK)
        pb_give_up(lab, error.message);
}

void pb_require_moderate(pb_lab *lab, double x)
{
    if (!(x >= 1e-50 && x <= 1e50))
        pb_inapplicable(lab, "the case is beyond double precision: the radius, the step size and "
                             "the bounds on the loss must lie within 1e-50 and 1e50");
}
