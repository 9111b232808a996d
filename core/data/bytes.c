/* The three libraries are called directly, because libarchive accepts a gzip stream with a wrong
 * checksum, and a second stream that is cut short. */
#include "core/data/bytes.h"

#include <bzlib.h>
#include <errno.h>
#include <lzma.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum {
    INPUT_SIZE = 1 << 16,
    LONGEST_MAGIC = 6
};

#define XZ_MEMORY_LIMIT (UINT64_C(1) << 30)

/* Real data shrink less than a hundredfold, so a tiny file cannot ask for all of the memory. */
#define MOST_EXPANSION 400
#define FREE_EXPANSION_BYTES ((size_t)1 << 29)

typedef enum {
    GOING,
    ENDED,
    CORRUPT,
    NO_MEMORY
} progress;

/* What a decoder has yet to read and room left to write. */
typedef struct {
    unsigned char *in, *out;
    size_t in_left, out_left;
} flow;

typedef union {
    z_stream gzip;
    bz_stream bzip2;
    lzma_stream xz;
} decoder;

typedef struct {
    const char *name, *magic;
    size_t magic_size;
    bool (*start)(decoder *state); /* NULL for a format that is only recognised */
    progress (*decode)(decoder *state, flow *f);
    void (*stop)(decoder *state);
} codec;

struct pb_bytes {
    FILE *file;
    const codec *active; /* the stream being decoded */
    const codec *last;   /* the stream before it */
    bool plain, started;
    decoder state;
    flow f;
    size_t packed, unpacked; /* bytes so far */
    unsigned char input[INPUT_SIZE];
};

static void advance(flow *f, size_t in_left, size_t out_left)
{
    *f = (flow){f->in + (f->in_left - in_left), f->out + (f->out_left - out_left), in_left,
                out_left};
}

static bool gzip_start(decoder *state)
{
    return inflateInit2(&state->gzip, 16 + MAX_WBITS) == Z_OK;
}

static progress gzip_decode(decoder *state, flow *f)
{
    z_stream *s = &state->gzip;
    s->next_in = f->in, s->avail_in = (uInt)f->in_left;
    s->next_out = f->out, s->avail_out = (uInt)f->out_left;
    const int code = inflate(s, Z_NO_FLUSH);
    advance(f, s->avail_in, s->avail_out);
    if (code == Z_OK || code == Z_BUF_ERROR)
        return GOING;
    return code == Z_STREAM_END ? ENDED : code == Z_MEM_ERROR ? NO_MEMORY : CORRUPT;
}

static void gzip_stop(decoder *state)
{
    inflateEnd(&state->gzip);
}

static bool bzip2_start(decoder *state)
{
    return BZ2_bzDecompressInit(&state->bzip2, 0, 0) == BZ_OK;
}

static progress bzip2_decode(decoder *state, flow *f)
{
    bz_stream *s = &state->bzip2;
    s->next_in = (char *)f->in, s->avail_in = (unsigned)f->in_left;
    s->next_out = (char *)f->out, s->avail_out = (unsigned)f->out_left;
    const int code = BZ2_bzDecompress(s);
    advance(f, s->avail_in, s->avail_out);
    if (code == BZ_OK)
        return GOING;
    return code == BZ_STREAM_END ? ENDED : code == BZ_MEM_ERROR ? NO_MEMORY : CORRUPT;
}

static void bzip2_stop(decoder *state)
{
    BZ2_bzDecompressEnd(&state->bzip2);
}

static bool xz_start(decoder *state)
{
    return lzma_stream_decoder(&state->xz, XZ_MEMORY_LIMIT, 0) == LZMA_OK;
}

static progress xz_decode(decoder *state, flow *f)
{
    lzma_stream *s = &state->xz;
    s->next_in = f->in, s->avail_in = f->in_left;
    s->next_out = f->out, s->avail_out = f->out_left;
    const lzma_ret code = lzma_code(s, LZMA_RUN);
    advance(f, s->avail_in, s->avail_out);
    if (code == LZMA_OK || code == LZMA_BUF_ERROR)
        return GOING;
    return code == LZMA_STREAM_END ? ENDED : code == LZMA_MEM_ERROR ? NO_MEMORY : CORRUPT;
}

static void xz_stop(decoder *state)
{
    lzma_end(&state->xz);
}

static const codec codecs[] = {
    {"gzip", "\x1f\x8b", 2, gzip_start, gzip_decode, gzip_stop},
    {"bzip2", "BZh", 3, bzip2_start, bzip2_decode, bzip2_stop},
    {"xz", "\xfd\x37zXZ", 5, xz_start, xz_decode, xz_stop},
    {"zip", "PK\x03\x04", 4, NULL, NULL, NULL},
    {"zstd", "\x28\xb5\x2f\xfd", 4, NULL, NULL, NULL},
    {"7z", "7z\xbc\xaf\x27\x1c", 6, NULL, NULL, NULL},
    {"rar", "Rar!\x1a\x07", 6, NULL, NULL, NULL},
};

pb_bytes *pb_bytes_open(FILE *file)
{
    pb_bytes *bytes = calloc(1, sizeof *bytes);
    if (bytes) {
        bytes->file = file;
        bytes->f.in = bytes->input;
    }
    return bytes;
}

void pb_bytes_close(pb_bytes *bytes)
{
    if (bytes && bytes->active)
        bytes->active->stop(&bytes->state);
    free(bytes);
}

/* Tops up the input once less than a magic number's worth is left. */
static void refill(pb_bytes *bytes)
{
    flow *f = &bytes->f;
    if (f->in_left >= LONGEST_MAGIC)
        return;
    f->in = memmove(bytes->input, f->in, f->in_left);
    f->in_left += fread(f->in + f->in_left, 1, INPUT_SIZE - f->in_left, bytes->file);
}

/* At the start of the file or after a stream: decides what comes next. */
static pb_status begin(pb_bytes *bytes, pb_error *error)
{
    flow *f = &bytes->f;
    for (refill(bytes); bytes->last && f->in_left > 0 && *f->in == 0; refill(bytes))
        advance(f, f->in_left - 1, f->out_left); /* padding between streams */
    for (const codec *c = codecs; c < codecs + PB_LENGTH(codecs); c++) {
        if (f->in_left < c->magic_size || memcmp(f->in, c->magic, c->magic_size) != 0)
            continue;
        if (!c->start)
            return pb_fail(error, PB_BAD_INPUT, "a %s archive; unpack it first", c->name);
        memset(&bytes->state, 0, sizeof bytes->state);
        if (!c->start(&bytes->state))
            return pb_out_of_memory(error);
        bytes->active = c;
        return PB_OK;
    }
    if (bytes->last && f->in_left > 0)
        return pb_fail(error, PB_BAD_INPUT, "stray bytes after the %s stream", bytes->last->name);
    bytes->plain = true;
    return PB_OK;
}

static pb_status decode(pb_bytes *bytes, pb_error *error)
{
    const codec *c = bytes->active;
    refill(bytes);
    const flow before = bytes->f;
    const progress outcome = c->decode(&bytes->state, &bytes->f);
    if (outcome == NO_MEMORY)
        return pb_out_of_memory(error);
    if (outcome == CORRUPT)
        return pb_fail(error, PB_BAD_INPUT, "%s stream is corrupt", c->name);
    bytes->packed += before.in_left - bytes->f.in_left;
    bytes->unpacked += before.out_left - bytes->f.out_left;
    if (bytes->unpacked > FREE_EXPANSION_BYTES && bytes->unpacked / MOST_EXPANSION > bytes->packed)
        return pb_fail(error, PB_BAD_INPUT,
                       "%s stream expands past the limit of %zu MiB and %d times its size; if that "
                       "is meant, unpack it into a pipe",
                       c->name, FREE_EXPANSION_BYTES >> 20, MOST_EXPANSION);
    if (outcome == ENDED) {
        c->stop(&bytes->state);
        bytes->last = c;
        bytes->active = NULL;
    } else if (before.in_left == bytes->f.in_left && before.out_left == bytes->f.out_left) {
        return pb_fail(error, PB_BAD_INPUT, "%s stream ends early", c->name);
    }
    return PB_OK;
}

static void pass_through(pb_bytes *bytes)
{
    flow *f = &bytes->f;
    const size_t held = f->in_left < f->out_left ? f->in_left : f->out_left;
    memcpy(f->out, f->in, held);
    advance(f, f->in_left - held, f->out_left - held);
    advance(f, f->in_left, f->out_left - fread(f->out, 1, f->out_left, bytes->file));
}

/* A tar archive starts with a name and a zero byte, and has its mark at byte 257. */
static bool is_tar(const char *start, size_t size)
{
    return size >= 262 && memchr(start, 0, 257) && memcmp(start + 257, "ustar", 5) == 0;
}

pb_status pb_bytes_read(pb_bytes *bytes, char *to, size_t capacity, size_t *count, pb_error *error)
{
    pb_status status = PB_OK;
    bytes->f.out = (unsigned char *)to;
    bytes->f.out_left = capacity;
    while (status == PB_OK && !bytes->plain && bytes->f.out_left > 0)
        status = bytes->active ? decode(bytes, error) : begin(bytes, error);
    if (bytes->plain)
        pass_through(bytes);
    *count = capacity - bytes->f.out_left;
    if (ferror(bytes->file))
        return pb_fail(error, PB_BAD_INPUT, "cannot read: %s", strerror(errno));
    if (!bytes->started && is_tar(to, *count))
        return pb_fail(error, PB_BAD_INPUT, "a tar archive; unpack it first");
    bytes->started = true;
    return status;
}
