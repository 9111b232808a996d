#include "theorems/quantities/sample_order.h"

#include "theorems/instances/faulty_sgd.h"

bool pb_ignores_order(const pb_subject *subject)
{
    const pb_subject *const known[] = {&pb_core_subject, &pb_doubled_gradient, &pb_frozen_step,
                                       &pb_swapped_averages, &pb_equal_rows_allowed};
    for (size_t k = 0; k < sizeof known / sizeof(const pb_subject *); k++)
        if (subject->train == known[k]->train && subject->draw == known[k]->draw)
            return true;
    return false;
}

void pb_draw_sample(const pb_subject *subject, pb_sampler *sampler, pb_source *source)
{
    if (pb_ignores_order(subject))
        pb_draw_multiset(sampler, source);
    else
        pb_draw_in_order(sampler, source);
}
