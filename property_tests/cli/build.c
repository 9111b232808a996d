#include "property_tests/cli/build.h"

#include <dlfcn.h>
#include <link.h>
#include <lzma.h>
#include <string.h>
#include <time.h>

static uint64_t plugins_digest;

/* A file that cannot be read counts as one that was never seen before. */
static uint64_t add_file(uint64_t digest, const char *path)
{
    uint8_t block[1 << 16];
    struct timespec now;
    FILE *file = fopen(path, "rb");
    while (file && !feof(file) && !ferror(file))
        digest = lzma_crc64(block, fread(block, 1, sizeof block, file), digest);
    const bool whole = file && !ferror(file);
    if (file)
        fclose(file);
    timespec_get(&now, TIME_UTC);
    return whole ? digest : lzma_crc64((const uint8_t *)&now, sizeof now, digest);
}

void pb_add_to_build(void *plugin)
{
    const struct link_map *library = NULL;
    dlinfo(plugin, RTLD_DI_LINKMAP, (void *)&library);
    for (; library; library = library->l_next)
        plugins_digest = add_file(plugins_digest, library->l_name);
}

void pb_add_text_to_build(const char *text)
{
    plugins_digest = lzma_crc64((const uint8_t *)text, strlen(text), plugins_digest);
}

json_t *pb_build_digest(void)
{
    return pb_json_seed(add_file(plugins_digest, "/proc/self/exe"));
}
