#include "theorems/losses.h"

#include <math.h>
#include <string.h>

#include "core/model/general_loss.h"

const pb_surrogate *pb_added_loss[PB_MAX_ADDED_LOSSES];

const pb_surrogate pb_worst_case_surrogate = {PB_WORST_CASE, "the greatest of some planes",
                                              pb_no_margin,  pb_no_margin,
                                              pb_no_margin,  pb_no_margin,
                                              .convex = true};

static const pb_surrogate *added_as(const char *name)
{
    for (size_t slot = 0; slot < PB_MAX_ADDED_LOSSES && pb_added_loss[slot]; slot++)
        if (strcmp(pb_added_loss[slot]->name, name) == 0)
            return pb_added_loss[slot];
    return NULL;
}

bool pb_is_added_loss(const pb_surrogate *g)
{
    return g && added_as(g->name) == g;
}

const pb_surrogate *pb_loss_named(const char *name)
{
    return added_as(name) ? added_as(name) : pb_surrogate_named(name);
}

const pb_surrogate *pb_loss_at(size_t k)
{
    size_t core = 0;
    for (; pb_surrogate_at(core); core++)
        if (core == k)
            return pb_loss_named(pb_surrogate_at(k)->name);
    for (size_t slot = 0; slot < PB_MAX_ADDED_LOSSES && pb_added_loss[slot]; slot++)
        if (!pb_surrogate_named(pb_added_loss[slot]->name) && core++ == k)
            return pb_added_loss[slot];
    return NULL;
}

/* ---- pointwise losses ---- */

const char *pb_pointwise_loss_at(size_t k)
{
    return pb_loss_at(k) ? pb_loss_at(k)->name : NULL;
}
