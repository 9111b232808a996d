#include "theorems/quantities/kept.h"

pb_kept pb_kept_for(const pb_subject *subject, const pb_policy *policy, size_t s, size_t offered)
{
    const size_t room = s < offered ? s : offered;
    /* Only RS-x draws once a slot. */
    const double draws = policy == pb_policy_named("rsx") ? (double)room : 3;
    return (pb_kept){subject,
                     {policy, NULL, s},
                     offered,
                     .cost = 20 * ((double)room + draws * (double)(offered - room))};
}

bool pb_draw_buffer(pb_kept *kept, pb_source *source)
{
    pb_buffer *buffer = &kept->buffer;
    buffer->filled = buffer->offered = 0;
    for (size_t i = 0; i < kept->offered; i++)
        pb_subject_offer(kept->subject, buffer, source);
    for (size_t j = 0; j < buffer->filled; j++)
        if (buffer->slot[j] >= kept->offered)
            return false;
    return buffer->filled > 0;
}
