#include "core/solver/memory.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric/vector.h"

struct pb_row {
    pb_point z;
    double *storage; /* the values, and after them the indices */
    size_t bytes;
    size_t item; /* its number in the stream */
    size_t uses; /* the slots that hold it */
};

/* Returns the array as it was, and sets *status, if it cannot grow. */
static void *grown(void *array, size_t bytes, pb_status *status)
{
    void *larger = realloc(array, bytes);
    *status = larger ? *status : PB_FAILED;
    return larger ? larger : array;
}

/* Room for one more slot and a spare row. */
static pb_status make_room(pb_memory *memory)
{
    const size_t slots = memory->buffer.filled + 1, room = 2 * slots;
    pb_status status = PB_OK;
    if (slots < memory->room)
        return status;
    memory->buffer.slot = grown(memory->buffer.slot, room * sizeof(size_t), &status);
    memory->z = grown(memory->z, room * sizeof(pb_point), &status);
    memory->row_of = grown(memory->row_of, room * sizeof(size_t), &status);
    memory->rows = grown(memory->rows, room * sizeof(struct pb_row), &status);
    while (status == PB_OK && memory->room < room)
        memory->rows[memory->room++] = (struct pb_row){0};
    return status;
}

static pb_status copy_into(struct pb_row *row, const pb_point *z)
{
    const size_t of_values = z->count * sizeof(double), of_indices = z->count * sizeof(uint32_t),
                 bytes = z->index ? of_values + of_indices : of_values;
    pb_status status = PB_OK;
    if (bytes > row->bytes) {
        row->storage = grown(row->storage, bytes, &status);
        if (status != PB_OK)
            return status;
        row->bytes = bytes;
    }
    row->z = (pb_point){row->storage, .count = z->count, .y = z->y};
    pb_copy(row->storage, z->value, z->count);
    if (z->index && z->count != 0)
        row->z.index = memcpy(row->storage + z->count, z->index, of_indices);
    return status;
}

/* Points slot j at the row of the item that it names. That is the new one, except when RS-x
 * repopulates. False if no row has the item. */
static bool attach(pb_memory *memory, size_t j)
{
    const size_t item = memory->buffer.slot[j];
    size_t r = memory->spare;
    for (size_t next = 0; memory->rows[r].item != item; r = next++)
        if (next > memory->buffer.filled)
            return false;
    memory->row_of[j] = r;
    memory->z[j] = memory->rows[r].z;
    memory->rows[r].uses++;
    return true;
}

pb_status pb_remember(pb_memory *memory, const pb_point *z, pb_offer *offer, pb_source *source,
                      pb_error *error)
{
    pb_buffer *buffer = &memory->buffer;
    if (make_room(memory) != PB_OK || copy_into(&memory->rows[memory->spare], z) != PB_OK)
        return pb_out_of_memory(error);
    struct pb_row *rows = memory->rows;
    rows[memory->spare].item = buffer->offered;
    const size_t were_filled = buffer->filled;
    offer(buffer, source);
    for (size_t j = 0; j < buffer->filled; j++) {
        if (j < were_filled && rows[memory->row_of[j]].item == buffer->slot[j])
            continue;
        if (j < were_filled)
            rows[memory->row_of[j]].uses--;
        if (!attach(memory, j))
            return pb_fail(error, PB_FAILED, "the buffer names item %zu, which is not at hand",
                           buffer->slot[j]);
    }
    /* The slots use at most `filled` rows, so one of the first filled + 1 is free. */
    while (rows[memory->spare].uses > 0)
        memory->spare = (memory->spare + 1) % (buffer->filled + 1);
    return PB_OK;
}

void pb_memory_forget(pb_memory *memory)
{
    for (size_t j = 0; j < memory->buffer.filled; j++)
        memory->rows[memory->row_of[j]].uses = 0;
    memory->buffer.filled = memory->buffer.offered = memory->spare = 0;
}

void pb_memory_clear(pb_memory *memory)
{
    for (size_t r = 0; r < memory->room; r++)
        free(memory->rows[r].storage);
    free(memory->rows);
    free(memory->row_of);
    free(memory->z);
    free(memory->buffer.slot);
    *memory = (pb_memory){0};
}
