#include "property_tests/cases/memory.h"

#include <flint/flint.h>
#include <gmp.h>
#include <jansson.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *pb_require_memory(void *memory)
{
    if (!memory) {
        fputs("pairbound: out of memory\n", stderr);
        _exit(3); /* other threads may be at work, and what is left to print is of no use */
    }
    return memory;
}

/* ---- the allocations of jansson, FLINT and GMP ---- */

static void *allocate(size_t size)
{
    return pb_require_memory(malloc(size));
}

static void *allocate_zeros(size_t count, size_t size)
{
    return pb_require_memory(calloc(count, size));
}

static void *resize(void *memory, size_t size)
{
    return pb_require_memory(realloc(memory, size));
}

static void *resize_for_gmp(void *memory, size_t old_size, size_t size)
{
    (void)old_size;
    return resize(memory, size);
}

void pb_require_memory_in_libraries(void)
{
    json_set_alloc_funcs(allocate, free);
    __flint_set_memory_functions(allocate, allocate_zeros, resize, free);
    mp_set_memory_functions(allocate, resize_for_gmp, NULL); /* NULL keeps GMP's call of free */
}

/* ---- the linker's --wrap sends our allocations through these ---- */

static atomic_bool shortage;

static void *noted(void *memory, size_t size)
{
    if (!memory && size > 0)
        shortage = true;
    return memory;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);

void *__wrap_malloc(size_t size)
{
    return noted(__real_malloc(size), size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return noted(__real_calloc(count, size), count > 0 ? size : 0);
}

void *__wrap_realloc(void *memory, size_t size)
{
    return noted(__real_realloc(memory, size), size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void pb_require_no_shortage(void)
{
    if (shortage)
        pb_require_memory(NULL);
}

/* ---- text ---- */

static ssize_t append(void *cookie, const char *bytes, size_t size)
{
    pb_text *text = cookie;
    if (text->size + size >= text->room) {
        text->room = 2 * (text->size + size);
        text->bytes = resize(text->bytes, text->room);
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = 0;
    return (ssize_t)size;
}

FILE *pb_text_stream(pb_text *text)
{
    *text = (pb_text){allocate_zeros(1, 1), .room = 1};
    return pb_require_memory(fopencookie(text, "w", (cookie_io_functions_t){.write = append}));
}
