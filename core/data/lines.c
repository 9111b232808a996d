#include "core/data/lines.h"

#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/data/bytes.h"

/* UTF-8 takes at most 3 bytes for 2 of UTF-16, so a chunk always fits in twice its size. */
enum {
    CHUNK = 1 << 16,
    ROOM = 2 * CHUNK + 1
};

struct pb_lines {
    pb_bytes *bytes;
    const char *encoding; /* NULL for UTF-8 */
    iconv_t converter;
    char raw[CHUNK]; /* bytes not yet converted */
    size_t raw_size;
    char *text; /* text[start..size) is yet to be returned, and ends with a 0 */
    size_t start, size, capacity;
    unsigned long long total;
    bool ended, after_cr;
};

pb_lines *pb_lines_open(FILE *file)
{
    pb_lines *lines = calloc(1, sizeof *lines);
    if (!lines)
        return NULL;
    lines->bytes = pb_bytes_open(file);
    lines->capacity = (size_t)2 * ROOM;
    lines->text = calloc(lines->capacity, 1);
    if (lines->bytes && lines->text)
        return lines;
    pb_lines_close(lines);
    return NULL;
}

void pb_lines_close(pb_lines *lines)
{
    if (!lines)
        return;
    if (lines->encoding)
        iconv_close(lines->converter);
    pb_bytes_close(lines->bytes);
    free(lines->text);
    free(lines);
}

/* By the byte-order mark or, failing that, by the zero bytes of the first two characters. */
static const char *wide_encoding(const char *b, size_t size)
{
    if (size >= 4 && memcmp(b, "\xff\xfe\0\0", 4) == 0)
        return "UTF-32LE";
    if (size >= 4 && memcmp(b, "\0\0\xfe\xff", 4) == 0)
        return "UTF-32BE";
    if ((size >= 2 && memcmp(b, "\xff\xfe", 2) == 0) ||
        (size >= 4 && b[0] && !b[1] && b[2] && !b[3]))
        return "UTF-16LE";
    if ((size >= 2 && memcmp(b, "\xfe\xff", 2) == 0) ||
        (size >= 4 && !b[0] && b[1] && !b[2] && b[3]))
        return "UTF-16BE";
    return NULL;
}

static pb_status detect_encoding(pb_lines *lines, pb_error *error)
{
    const char *encoding = wide_encoding(lines->raw, lines->raw_size);
    if (!encoding)
        return PB_OK;
    lines->converter = iconv_open("UTF-8", encoding);
    if ((size_t)lines->converter == (size_t)-1)
        return pb_fail(error, PB_FAILED, "this system cannot convert %s text", encoding);
    lines->encoding = encoding;
    return PB_OK;
}

/* Moves the raw bytes to the text. A broken character is reported once the text before it has
 * been read, so that the message has its line. */
static pb_status convert(pb_lines *lines, pb_error *error)
{
    char *in = lines->raw, *out = lines->text + lines->size;
    size_t room = ROOM - 1;
    if (lines->encoding) {
        iconv(lines->converter, &in, &lines->raw_size, &out, &room);
        if (in == lines->raw && lines->raw_size > 0)
            return pb_fail(error, PB_BAD_INPUT, "%s text %s", lines->encoding,
                           errno == EINVAL ? "ends inside a character" : "is corrupt");
        memmove(lines->raw, in, lines->raw_size);
    } else {
        out = (char *)memcpy(out, in, lines->raw_size) + lines->raw_size;
        lines->raw_size = 0;
    }
    *out = 0;
    lines->size = (size_t)(out - lines->text);
    return PB_OK;
}

static pb_status make_room(pb_lines *lines, pb_error *error)
{
    lines->size -= lines->start;
    if (lines->start > 0)
        memmove(lines->text, lines->text + lines->start, lines->size + 1);
    lines->start = 0;
    if (lines->size > PB_MAX_LINE_BYTES)
        return pb_fail(error, PB_BAD_INPUT, "line is longer than the limit of %zu MiB",
                       PB_MAX_LINE_BYTES >> 20);
    if (lines->size + ROOM <= lines->capacity)
        return PB_OK;
    const size_t capacity = lines->capacity + lines->capacity / 2;
    char *text = realloc(lines->text, capacity);
    if (!text)
        return pb_fail(error, PB_FAILED,
                       "out of memory in a line of over %zu MiB (the limit is %zu MiB)",
                       lines->size >> 20, PB_MAX_LINE_BYTES >> 20);
    lines->text = text;
    lines->capacity = capacity;
    return PB_OK;
}

static pb_status read_more(pb_lines *lines, pb_error *error)
{
    size_t count = 0;
    pb_status status = make_room(lines, error);
    if (status == PB_OK)
        status = pb_bytes_read(lines->bytes, lines->raw + lines->raw_size, CHUNK - lines->raw_size,
                               &count, error);
    lines->raw_size += count;
    if (status == PB_OK && lines->total == 0)
        status = detect_encoding(lines, error);
    lines->total += count;
    lines->ended = lines->raw_size == 0;
    if (lines->total > PB_MAX_TEXT_BYTES)
        return pb_fail(error, PB_BAD_INPUT, "text is larger than the limit of %llu GiB",
                       PB_MAX_TEXT_BYTES >> 30);
    return status == PB_OK ? convert(lines, error) : status;
}

static pb_status next_line(pb_lines *lines, char **line, pb_error *error)
{
    for (size_t length = 0;;) {
        if (lines->after_cr && lines->start < lines->size) {
            lines->start += lines->text[lines->start] == '\n';
            lines->after_cr = false;
        }
        *line = lines->text + lines->start;
        length += strcspn(*line + length, "\r\n");
        if (lines->start + length < lines->size) {
            if ((*line)[length] == 0)
                return pb_fail(error, PB_BAD_INPUT,
                               "a zero byte: binary or damaged data, not text");
            lines->after_cr = (*line)[length] == '\r';
            (*line)[length] = 0;
            lines->start += length + 1;
            return PB_OK;
        }
        if (lines->ended) {
            lines->start = lines->size;
            *line = length > 0 ? *line : NULL;
            return PB_OK;
        }
        const pb_status status = read_more(lines, error);
        if (status != PB_OK)
            return status;
    }
}

/* Files that were joined carry a byte-order mark at the start of each. */
pb_status pb_lines_next(pb_lines *lines, char **line, pb_error *error)
{
    const pb_status status = next_line(lines, line, error);
    while (status == PB_OK && *line && **line == '\xef' && strncmp(*line, "\xef\xbb\xbf", 3) == 0)
        *line += 3;
    return status;
}

/* ---- a whole file ---- */

static pb_status copy_lines(FILE *to, pb_lines *lines, const char *path, size_t most_bytes,
                            pb_error *error)
{
    for (size_t number = 1, size = 0;; number++) {
        char *line = NULL;
        pb_error cause;
        const pb_status status = pb_lines_next(lines, &line, &cause);
        if (status != PB_OK)
            return pb_fail(error, status, "%s:%zu: %s", path, number, cause.message);
        if (!line)
            return PB_OK;
        size += strlen(line) + 1;
        if (size > most_bytes)
            return pb_fail(error, PB_BAD_INPUT, "%s: the text is past the limit of %g MiB", path,
                           (double)most_bytes / (1 << 20));
        if (fprintf(to, "%s\n", line) < 0)
            return pb_fail_within(error, pb_out_of_memory(error), path);
    }
}

pb_status pb_read_text(char **text, const char *path, size_t most_bytes, pb_error *error)
{
    *text = NULL;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return pb_fail(error, PB_BAD_INPUT, "%s: %s", path, strerror(errno));
    size_t size = 0;
    pb_lines *lines = pb_lines_open(file);
    FILE *copy = lines ? open_memstream(text, &size) : NULL;
    pb_status status = copy ? copy_lines(copy, lines, path, most_bytes, error) : PB_OK;
    if ((!copy || fclose(copy) != 0 || !*text) && status == PB_OK)
        status = pb_fail_within(error, pb_out_of_memory(error), path);
    pb_lines_close(lines);
    if (file != stdin)
        fclose(file);
    if (status != PB_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
