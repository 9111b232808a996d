/* Lists, and the memory that holds them. A list keeps its room when it shrinks, so after the first
 * few paths a run allocates nothing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "theorems/language/run/machine.h"

#define MOST_BYTES ((size_t)1 << 30)

struct pb_storage {
    struct pb_storage *older, **link; /* the pointer that leads here */
    size_t numbers, bytes;            /* the first are those to clear */
    max_align_t memory[];
};

static void unlink_storage(pb_machine *m, struct pb_storage *s)
{
    *s->link = s->older;
    if (s->older)
        s->older->link = s->link;
    m->bytes -= s->bytes;
    free(s);
}

static void grow(pb_machine *m, const pb_instruction *at, pb_list *list, size_t count, size_t size,
                 bool numbers)
{
    const size_t room = count > list->room + list->room / 2 ? count : list->room + list->room / 2;
    if ((double)room * (double)size >
        (double)((m->most_bytes ? m->most_bytes : MOST_BYTES) - m->bytes))
        pb_end(m, at, PB_TOO_LARGE, "the case needs more memory than %s",
               m->most_bytes ? "its budget" : "the limit of 1 GiB");
    pb_work(m, at, 0.2 * (double)((room - list->room) * size));
    struct pb_storage *s = calloc(1, sizeof *s + room * size);
    if (!s)
        pb_end(m, NULL, PB_BROKE, "out of memory");
    *s = (struct pb_storage){m->storage, &m->storage, numbers && m->kind->init ? room : 0,
                             room * size};
    if (m->storage)
        m->storage->link = &s->older;
    m->storage = s;
    m->bytes += s->bytes;
    for (size_t k = list->room; k < s->numbers; k++)
        m->kind->init((char *)s->memory + k * size);
    if (list->room > 0) {
        memcpy(s->memory, list->item, list->room * size);
        unlink_storage(
            m, (struct pb_storage *)((char *)list->item - offsetof(struct pb_storage, memory)));
    }
    list->item = s->memory;
    list->room = room;
}

void pb_machine_clear(pb_machine *m)
{
    for (struct pb_storage *s = m->storage, *older; s; s = older) {
        older = s->older;
        for (size_t k = 0; k < s->numbers; k++)
            m->kind->clear((char *)s->memory + k * m->kind->size);
        unlink_storage(m, s);
    }
}

void pb_resize(pb_machine *m, const pb_instruction *at, pb_list *list, size_t length,
               unsigned levels)
{
    if (length > list->room)
        grow(m, at, list, length, levels > 1 ? sizeof(pb_list) : m->kind->size, levels <= 1);
    list->length = length;
}

void *pb_plain_room(pb_machine *m, const pb_instruction *at, pb_list *list, size_t count,
                    size_t size)
{
    if (count > list->room)
        grow(m, at, list, count, size, false);
    list->length = count;
    return list->item;
}

/* ---- items ---- */

static void *item_at(const pb_machine *m, const pb_list *list, size_t k, unsigned levels)
{
    return levels > 1 ? (pb_list *)list->item + k : pb_number_at(m, list, k);
}

static void copy_items(pb_machine *m, const pb_instruction *at, void *to, const void *from,
                       size_t count, unsigned levels)
{
    pb_work(m, at, (double)count * (levels > 1 ? 8 : m->kind->init ? 30 : 0.15));
    if (levels <= 1 && !m->kind->init && count > 0)
        memmove(to, from, count * m->kind->size);
    for (size_t k = 0; k < count && (levels > 1 || m->kind->init); k++)
        if (levels > 1)
            pb_copy_list(m, at, (pb_list *)to + k, (const pb_list *)from + k, levels - 1);
        else
            m->kind->copy((char *)to + k * m->kind->size, (const char *)from + k * m->kind->size);
}

void pb_copy_list(pb_machine *m, const pb_instruction *at, pb_list *to, const pb_list *from,
                  unsigned levels)
{
    pb_resize(m, at, to, from->length, levels);
    copy_items(m, at, to->item, from->item, from->length, levels);
}

/* Where register r holds an item of a list with that many levels. */
static const void *item_in(const pb_machine *m, pb_register r, unsigned levels)
{
    return levels > 1 ? &m->list[r] : pb_number_in(m, r);
}

static size_t slice_end(pb_machine *m, const pb_instruction *at, pb_register r, size_t length)
{
    const double k = pb_whole_in(m, at, r), n = (double)length;
    return (size_t)fmin(fmax(k < 0 ? k + n : k, 0), n);
}

static void slice(pb_machine *m, const pb_instruction *at, unsigned levels)
{
    const pb_list *from = &m->list[at->in[0]];
    const size_t first = slice_end(m, at, at->in[1], from->length),
                 end = slice_end(m, at, at->in[2], from->length);
    pb_resize(m, at, &m->list[at->to], end > first ? end - first : 0, levels);
    if (end > first)
        copy_items(m, at, m->list[at->to].item, item_at(m, from, first, levels), end - first,
                   levels);
}

static void extend(pb_machine *m, const pb_instruction *at, const void *items, size_t count,
                   unsigned levels)
{
    pb_list *to = &m->list[at->to];
    const size_t first = to->length;
    pb_resize(m, at, to, first + count, levels);
    if (count > 0)
        copy_items(m, at, item_at(m, to, first, levels), items, count, levels);
}

static void take_rung(pb_machine *m, const pb_instruction *at)
{
    const pb_list *sizes = &m->list[at->in[0]];
    m->rungs = sizes->length;
    if (m->rungs < 2)
        pb_end(m, at, PB_OUTSIDE, "a ladder needs two sizes or more");
    m->kind->copy(pb_number_in(m, at->to),
                  pb_number_at(m, sizes, m->rung < m->rungs ? m->rung : 0));
    m->size = m->kind->middle(pb_number_in(m, at->to));
}

void pb_step_on_lists(pb_machine *m, const pb_instruction *at)
{
    const unsigned levels = pb_levels(m->program->facts[at->to].type);
    const pb_list *a = &m->list[at->in[0]];
    pb_list *to = &m->list[at->to];
    void *number = pb_number_in(m, at->to);
    switch (at->code) {
    case PB_DO_MOVE:
        m->kind->copy(number, pb_number_in(m, at->in[0]));
        break;
    case PB_DO_COPY:
        pb_copy_list(m, at, to, a, levels);
        break;
    case PB_DO_UNSET:
    case PB_DO_CLEAR:
        m->kind->set(m, number, at->code == PB_DO_UNSET ? NAN : 0, 0);
        to->length = 0;
        break;
    case PB_DO_LENGTH:
        m->kind->set(m, number, (double)a->length, 0);
        break;
    case PB_DO_GET:
        m->kind->copy(number, pb_number_at(m, a, pb_index_in(m, at, at->in[1], a->length)));
        break;
    case PB_DO_VIEW:
        *to = ((const pb_list *)a->item)[pb_index_in(m, at, at->in[1], a->length)];
        to->room = 0;
        break;
    case PB_DO_SET:
        copy_items(m, at, item_at(m, to, pb_index_in(m, at, at->in[0], to->length), levels),
                   item_in(m, at->in[1], levels), 1, levels);
        break;
    case PB_DO_APPEND:
        extend(m, at, item_in(m, at->in[0], levels), 1, levels);
        break;
    case PB_DO_EXTEND:
        extend(m, at, a->item, a->length, levels);
        break;
    case PB_DO_SLICE:
        slice(m, at, levels);
        break;
    default:
        take_rung(m, at);
    }
}
