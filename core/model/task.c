#include "core/model/task.h"

#include <string.h>

#include "core/numeric/status.h"

static pb_pairing auc(const pb_point *z, const pb_point *z2)
{
    return (pb_pairing){.active = z->y > z2->y, .sign = 1};
}

/* A tie costs the constant g(0). */
static pb_pairing ranking(const pb_point *z, const pb_point *z2)
{
    return (pb_pairing){.active = true, .sign = (z->y > z2->y) - (z->y < z2->y)};
}

static pb_pairing metric(const pb_point *z, const pb_point *z2)
{
    const double same = z->y * z2->y;
    return (pb_pairing){.active = true, .offset = same, .sign = -same};
}

/* As for ranking, equal labels cost g(0). */
static pb_pairing auc_signed(const pb_point *z, const pb_point *z2)
{
    return (pb_pairing){.active = true, .sign = z->y - z2->y};
}

static pb_pairing alignment(const pb_point *z, const pb_point *z2)
{
    return (pb_pairing){.active = true, .sign = z->y * z2->y};
}

static const pb_task tasks[] = {
    {"auc", "g(w.(x - x')) 1[y = +1, y' = -1]", &pb_difference_map, auc, .binary = true},
    {"ranking", "g(sign(y - y') w.(x - x'))", &pb_difference_map, ranking, .binary = false},
    {"metric", "g(y y' (1 - (x - x')^T W (x - x')))", &pb_outer_map, metric, .c = 1,
     .binary = true},
    {"auc-signed", "g((y - y') w.(x - x'))", &pb_difference_map, auc_signed, .binary = true},
    {"mkl", "g(y y' sum_j w_j exp(-4^(j-2) |x - x'|^2)), j = 1..3", &pb_kernel_map, alignment,
     .binary = true},
};

const pb_task *pb_task_at(size_t k)
{
    return k < PB_LENGTH(tasks) ? &tasks[k] : NULL;
}

const pb_task *pb_task_named(const char *name)
{
    for (size_t k = 0; k < PB_LENGTH(tasks); k++)
        if (strcmp(tasks[k].name, name) == 0)
            return &tasks[k];
    return NULL;
}

/* Which are active cannot be foreseen, so no branch depends on it. AUC's rule is called by name, so
 * that it is inlined. */
size_t pb_list_active(size_t *place, const pb_task *task, const pb_sample *S, const pb_pair *pairs,
                      size_t count)
{
    const bool is_auc = task->pairing == auc;
    size_t found = 0;
    for (size_t k = 0; k < count; k++) {
        const pb_point *z = &S->z[pairs[k].i], *z2 = &S->z[pairs[k].j];
        place[found] = k;
        found += is_auc ? auc(z, z2).active : task->pairing(z, z2).active;
    }
    return found;
}
