#include "core/data/dataset.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/numeric/vector.h"

#define MAX_DENSE_ENTRIES ((size_t)1 << 29)

#define BLOCK_BYTES ((size_t)1 << 20)
#define PAGE_BYTES 4096

/* Rows are cut from blocks that never move, so reading needs no second copy of the data. */
struct pb_block {
    struct pb_block *older;
    size_t used, capacity;
    double word[];
};

/* Past the first block, all pages are asked for at once, which is quicker than a fault for each. */
static struct pb_block *new_block(size_t words, struct pb_block *older)
{
    const size_t bytes = ((sizeof *older + words * sizeof(double)) / BLOCK_BYTES + 1) * BLOCK_BYTES;
    struct pb_block *block = aligned_alloc(PAGE_BYTES, bytes);
    if (!block)
        return NULL;
#ifdef MADV_POPULATE_WRITE
    if (older)
        madvise(block, bytes, MADV_POPULATE_WRITE);
#endif
    *block =
        (struct pb_block){.older = older, .capacity = (bytes - sizeof *block) / sizeof(double)};
    return block;
}

static void *reserve(pb_dataset *data, size_t words)
{
    struct pb_block *block = data->storage;
    if (!block || block->capacity - block->used < words) {
        block = new_block(words, data->storage);
        if (!block)
            return NULL;
        data->storage = block;
    }
    block->used += words;
    return block->word + block->used - words;
}

static void free_blocks(struct pb_block *block)
{
    while (block) {
        struct pb_block *older = block->older;
        free(block);
        block = older;
    }
}

static bool store_dense(pb_dataset *data, pb_point *z, const pb_point *row, size_t length)
{
    double *value = reserve(data, length);
    if (!value)
        return false;
    pb_zero(value, length);
    pb_point_add(value, 1, row);
    *z = (pb_point){value, NULL, length, row->y};
    return true;
}

static bool store(pb_dataset *data, pb_point *z, const pb_point *row)
{
    const size_t count = row->count, length = count ? (size_t)row->index[count - 1] + 1 : 0;
    const size_t sparse_words = count + (count + 1) / 2;
    if (length <= sparse_words)
        return store_dense(data, z, row, length);
    double *value = reserve(data, sparse_words);
    if (!value)
        return false;
    memcpy(value, row->value, count * sizeof *value);
    *z = (pb_point){value, memcpy(value + count, row->index, count * sizeof *row->index), count,
                    row->y};
    return true;
}

static bool append(pb_dataset *data, const pb_point *row)
{
    if ((data->n & (data->n - 1)) == 0) { /* full at each power of two */
        pb_point *z = realloc(data->z, (data->n ? 2 * data->n : 1) * sizeof *z);
        if (!z)
            return false;
        data->z = z;
    }
    return store(data, &data->z[data->n++], row);
}

/* Coordinate k + 1 becomes k. */
static void move_down(pb_point *z)
{
    if (z->count > 0 && pb_coordinate(z, 0) == 0)
        *z = (pb_point){z->value + 1, z->index ? z->index + 1 : NULL, z->count - 1, z->y};
    for (size_t k = 0; z->index && k < z->count; k++)
        ((uint32_t *)z->index)[k]--;
}

/* Undoes that for a row without index 0. A dense one still has a 0 before its values. */
static void move_up(pb_point *z)
{
    if (z->count > 0 && !z->index)
        *z = (pb_point){z->value - 1, NULL, z->count + 1, z->y};
    for (size_t k = 0; z->index && k < z->count; k++)
        ((uint32_t *)z->index)[k]++;
}

void pb_dataset_renumber(pb_dataset *data, bool zero_based)
{
    if (data->d > 0 && zero_based != data->notes.zero_based) {
        data->d = zero_based ? data->d + 1 : data->d - 1;
        for (size_t i = 0; i < data->n; i++)
            (zero_based ? move_up : move_down)(&data->z[i]);
    }
    data->notes.zero_based = zero_based;
}

static pb_status read_rows(pb_dataset *data, pb_reader *reader, const char *name, pb_error *error)
{
    const pb_point *row = NULL;
    pb_status status;
    while ((status = pb_reader_next(reader, &row, error)) == PB_OK && row)
        if (!append(data, row))
            return pb_fail(error, PB_FAILED, "%s: out of memory at row %zu", name, data->n);
    if (status == PB_OK && data->n == 0)
        return pb_fail(error, PB_BAD_INPUT, "%s:1: the file is empty: it has no rows", name);
    return status;
}

pb_status pb_dataset_read(pb_dataset *data, FILE *file, const char *name, pb_error *error)
{
    *data = (pb_dataset){0};
    pb_reader *reader = pb_reader_open(file, name);
    if (!reader)
        return pb_out_of_memory(error);
    const pb_status status = read_rows(data, reader, name, error);
    data->notes = *pb_reader_noted(reader);
    pb_reader_close(reader);
    if (status != PB_OK) {
        pb_dataset_clear(data);
        return status;
    }
    const bool zero_based = data->notes.zero_based;
    data->d = data->notes.index_end;
    data->notes.zero_based = true; /* the rows are stored as they were written */
    pb_dataset_renumber(data, zero_based);
    return PB_OK;
}

pb_status pb_dataset_load(pb_dataset *data, const char *path, pb_error *error)
{
    *data = (pb_dataset){0};
    if (strcmp(path, "-") == 0)
        return pb_dataset_read(data, stdin, path, error);
    FILE *file = fopen(path, "rb");
    if (!file)
        return pb_fail(error, PB_BAD_INPUT, "%s: cannot open: %s", path, strerror(errno));
    const pb_status status = pb_dataset_read(data, file, path, error);
    fclose(file);
    return status;
}

void pb_dataset_clear(pb_dataset *data)
{
    free_blocks(data->storage);
    free(data->z);
    *data = (pb_dataset){0};
}

pb_sample pb_dataset_sample(const pb_dataset *data)
{
    return (pb_sample){data->z, data->n, data->d};
}

double *pb_dataset_values(pb_dataset *data, size_t i)
{
    return (double *)data->z[i].value;
}

pb_status pb_dataset_densify(pb_dataset *data, pb_error *error)
{
    if ((double)data->n * (double)data->d > (double)MAX_DENSE_ENTRIES)
        return pb_fail(error, PB_BAD_INPUT,
                       "%zu rows of %zu features would be dense, past the limit of %zu entries",
                       data->n, data->d, MAX_DENSE_ENTRIES);
    for (size_t i = 0; i < data->n; i++) {
        const pb_point row = data->z[i];
        if ((row.index || row.count < data->d) && !store_dense(data, &data->z[i], &row, data->d))
            return pb_out_of_memory(error);
    }
    return PB_OK;
}
