#include "property_tests/cli/claim_files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/data/lines.h"
#include "property_tests/cli/build.h"

enum {
    MOST_FILES = 1024
};

static pb_claim_file files[MOST_FILES];
static size_t count;

bool pb_names_a_claim_file(const char *word)
{
    const char *suffix = strrchr(word, '.');
    return suffix && strcasecmp(suffix, ".claim") == 0;
}

const pb_claim_file *pb_load_claim_file(const char *path)
{
    size_t k = 0;
    while (k < count && strcmp(files[k].script.name, path) != 0)
        k++;
    if (k < count)
        return &files[k];
    char *text = NULL;
    pb_error error;
    pb_require(pb_read_text(&text, path, PB_MAX_TEXT_SIZE, &error), &error);
    for (k = 0; k < count && strcmp(files[k].script.bytes, text) != 0;)
        k++;
    if (k == MOST_FILES)
        pb_refuse("%s: there may be at most %d files of claims", path, MOST_FILES);
    if (k == count) {
        pb_require(
            pb_claim_file_read(&files[count++], (pb_script){path, text, strlen(text)}, &error),
            &error);
        pb_add_text_to_build(text);
    }
    free(text);
    return &files[k];
}

void pb_put_claim_files(json_t *settings)
{
    if (count > 0)
        pb_json_put(settings, "claim_files", json_array());
    for (size_t k = 0; k < count; k++)
        json_array_append_new(json_object_get(settings, "claim_files"),
                              pb_json_text(files[k].script.name));
}
