/* pb_entry is frozen, so the lender's address stands in its `word`, after the 0 of an empty one. */
#include "theorems/borrowed.h"

#include <string.h>

enum {
    PLACE = 8
};

pb_entry *pb_case_borrow(pb_case *c, const char *name, const pb_lender *lender, size_t rows)
{
    const void *address = lender;
    pb_case_remove(c, name);
    pb_entry *points = pb_case_shape(c, name, rows, 2);
    if (points)
        memcpy(points->word + PLACE, &address, sizeof address);
    return points;
}

const pb_lender *pb_entry_lender(const pb_entry *entry)
{
    const void *address = NULL;
    if (entry->columns == 2 && !*entry->word)
        memcpy(&address, entry->word + PLACE, sizeof address);
    return address;
}

const pb_lender *pb_case_lender(const pb_case *c)
{
    for (const pb_entry *entry = c->entry; entry < c->entry + c->count; entry++)
        if (pb_entry_lender(entry))
            return pb_entry_lender(entry);
    return NULL;
}

void pb_case_own(pb_case *c)
{
    pb_case lent = {0};
    pb_case_copy(&lent, c);
    c->failed = lent.failed;
    for (const pb_entry *points = lent.entry; points < lent.entry + lent.count; points++) {
        if (!pb_entry_lender(points))
            continue;
        pb_case_remove(c, points->name);
        for (size_t i = 0; i < points->rows; i++) {
            const pb_point z = pb_entry_point(points, i);
            pb_case_add_point(c, points->name, &z, pb_entry_features(points),
                              *pb_entry_prob(points, i));
        }
    }
    pb_case_clear(&lent);
}

double pb_case_size_if_owned(const pb_case *c)
{
    double size = 0;
    for (const pb_entry *e = c->entry; e < c->entry + c->count; e++)
        size +=
            (double)e->rows * (double)(pb_entry_lender(e) ? pb_entry_features(e) + 2 : e->columns);
    return size;
}
