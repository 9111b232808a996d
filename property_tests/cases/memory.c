#include "property_tests/cases/memory.h"

#include <jansson.h>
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

static void *allocate(size_t size)
{
    return pb_require_memory(malloc(size));
}

void pb_require_json_memory(void)
{
    json_set_alloc_funcs(allocate, free);
}

static ssize_t append(void *cookie, const char *bytes, size_t size)
{
    pb_text *text = cookie;
    if (text->size + size >= text->room) {
        text->room = 2 * (text->size + size);
        text->bytes = pb_require_memory(realloc(text->bytes, text->room));
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = 0;
    return (ssize_t)size;
}

FILE *pb_text_stream(pb_text *text)
{
    *text = (pb_text){pb_require_memory(calloc(1, 1)), .room = 1};
    return pb_require_memory(fopencookie(text, "w", (cookie_io_functions_t){.write = append}));
}
