/* Rows are written as LIBSVM text in memory, read by the core, scaled and relabelled. */
#include <bzlib.h>
#include <lzma.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/numeric/vector.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/solver/rows.h"

typedef enum {
    PLAIN,
    LOOSE, /* byte-order marks, falling indices, underflows, blanks, comments and CR LF */
    UTF_16,
    GZIP,
    BZIP2,
    XZ
} form;

static const char *const forms[] = {"plain", "loose", "utf-16", "gzip", "bzip2", "xz", NULL};

enum {
    ENTRY_BYTES = 48, /* at most, and as many for the rest of a row */
    BLOCK = 512       /* of a tape: the padding after a gzip stream, and the header of an archive */
};

typedef struct {
    pb_lab *lab;
    size_t n, d, stride, labels;
    double *x; /* [n x d]: what the text says, and then what each scaling should make of that */
    char *text;
    size_t size, underflows;
    pb_dataset *data;
} file;

/* ---- writing ---- */

static void append(file *f, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    f->size += (size_t)vsprintf(f->text + f->size, format, arguments);
    va_end(arguments);
}

/* The labels 0..labels-1 come in blocks, from both ends in turn. */
static size_t label_of(const file *f, size_t i)
{
    const size_t block = i * f->labels / f->n;
    return block % 2 ? block / 2 : f->labels - 1 - block / 2;
}

/* With that many decimals. Returns strtod's reading, from a form that no locale changes. */
static double write_number(file *f, double x, int decimals, int exponent)
{
    const long long unit = llround(pow(10, decimals)), digits = llroundl((long double)x * unit);
    char plain[ENTRY_BYTES];
    append(f, decimals ? "%s%lld.%0*lld" : "%s%lld", digits < 0 ? "-" : "", llabs(digits) / unit,
           decimals, llabs(digits) % unit);
    if (exponent != 0)
        append(f, "e%d", exponent);
    sprintf(plain, "%llde%d", digits, exponent - decimals);
    return strtod(plain, NULL);
}

/* In the first loose row, so that a wide one is a line of many megabytes. */
static size_t blanks_of(const file *f)
{
    return (size_t)fmin(pow((double)f->d / 16, 2), 0x1p25);
}

/* Every third column is far from centred, and the last of several is 0 until the last rows. The
 * last entry is always written, which fixes d. */
static void write_rows(file *f, bool loose)
{
    const double variant = pb_get(f->lab, "variant"), zeros = pb_get(f->lab, "zeros");
    const int exponent = (int)pb_get(f->lab, "magnitude");
    for (size_t i = 0; i < f->n; i++) {
        for (size_t mark = 0; loose && i == 0 && mark < f->d; mark++)
            append(f, "\xef\xbb\xbf");
        append(f, "%zu%*s", label_of(f, i), loose && i == 0 ? (int)blanks_of(f) : 0, "");
        for (size_t entry = 0; entry < f->d; entry++) {
            const size_t k = loose ? f->d - 1 - entry : entry;
            const double u = pb_noise(variant, i, k);
            const bool late = k + 1 == f->d && f->d > 1 && i + 1 + f->n / 64 < f->n;
            const bool zero = late || (fabs(u) < zeros && i * f->d + k + 1 < f->n * f->d);
            if (zero && loose)
                append(f, "\t%zu:1e-999", (k + 1) * f->stride), f->underflows++;
            if (zero)
                continue;
            append(f, loose ? "\t%zu:" : " %zu:", (k + 1) * f->stride);
            f->x[i * f->d + k] =
                write_number(f, u + (k % 3 ? 0 : 4), (int)((i + k) % 18), exponent);
        }
        append(f, loose ? " # 1:2\r\n\r\n" : "\n");
    }
}

static size_t gzip(uint8_t *to, size_t room, uint8_t *from, size_t size)
{
    z_stream z = {from, (uInt)size, .next_out = to, (uInt)room};
    const bool done =
        deflateInit2(&z, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK &&
        deflate(&z, Z_FINISH) == Z_STREAM_END;
    deflateEnd(&z);
    return done ? z.total_out : 0;
}

static void encode(file *f, form as)
{
    unsigned room = 2 * (unsigned)f->size + 2 * BLOCK;
    uint8_t *from = (uint8_t *)f->text, *to = pb_allocate(f->lab, room, 1);
    size_t size = 0;
    for (; as == UTF_16 && size < 2 * f->size; size += 2)
        to[size] = from[size / 2];
    if (as == GZIP)
        size = gzip(to, room, from, f->size);
    if (as == BZIP2 &&
        BZ2_bzBuffToBuffCompress((char *)to, &room, f->text, (unsigned)f->size, 1, 0, 0) == BZ_OK)
        size = room;
    if (as == XZ && lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, from, f->size, to, &size,
                                            room) != LZMA_OK)
        size = 0;
    if (size == 0)
        pb_give_up(f->lab, "out of memory");
    f->text = (char *)to;
    f->size = size + (as == GZIP ? BLOCK : 0);
}

/* ---- reading ---- */

static void release(void *data)
{
    pb_dataset_clear(data);
}

static pb_status read_rows(file *f, pb_error *error)
{
    f->data = pb_allocate(f->lab, 1, sizeof *f->data);
    pb_defer(f->lab, release, f->data);
    FILE *memory = fmemopen(f->text, f->size, "r");
    if (!memory)
        return pb_out_of_memory(error);
    const pb_status status = pb_dataset_read(f->data, memory, "text", error);
    fclose(memory);
    return status;
}

/* A bad last line must be refused by its number, and a tar archive by its mark at byte 257. */
static void compare_refusal(file *f)
{
    char start[ENTRY_BYTES];
    pb_error error = {0};
    append(f, "1 x");
    const size_t length = (size_t)sprintf(start, "text:%zu:", f->n + 1);
    pb_agree(f->lab, "read",
             read_rows(f, &error) == PB_OK || strncmp(error.message, start, length) != 0, 0,
             f->n + 1);
    f->size = BLOCK;
    f->text = pb_allocate(f->lab, f->size, 1);
    f->text[0] = 'a';
    sprintf(f->text + 257, "ustar");
    pb_agree(f->lab, "read", read_rows(f, &error) == PB_OK || !strstr(error.message, "tar "), 0, 1);
}

/* A NaN in x stands for any number. */
static void compare_entries(const file *f, const char *name, double allowed)
{
    double *row = pb_vector(f->lab, f->d);
    for (size_t i = 0; i < f->n; i++) {
        const pb_point *z = &f->data->z[i];
        double error = 0;
        pb_zero(row, f->d);
        for (size_t entry = 0; entry < z->count; entry++) {
            const size_t index = pb_coordinate(z, entry) + 1;
            if (index % f->stride == 0 && index - 1 < f->d * f->stride)
                row[index / f->stride - 1] = z->value[entry];
            else
                error += fabs(z->value[entry]);
        }
        for (size_t k = 0; k < f->d; k++)
            error += isnan(f->x[i * f->d + k]) ? 0 : fabs(row[k] - f->x[i * f->d + k]);
        pb_agree(f->lab, name, error, (double)f->d * allowed, i + 1);
    }
}

/* Centres these numbers if asked, and gives them that norm. Rounding would swamp those that nearly
 * cancel, which become NaN. */
static void define_scaling(double *x, size_t count, size_t stride, bool centre, double norm)
{
    long double mean = 0, size = 0, spread = 0;
    for (size_t k = 0; k < count; k++) {
        mean += centre ? x[k * stride] / (long double)count : 0;
        size += (long double)x[k * stride] * x[k * stride];
    }
    for (size_t k = 0; k < count; k++)
        spread += (x[k * stride] - mean) * (x[k * stride] - mean);
    const long double factor = spread > 1e-6 * size ? norm / sqrtl(spread) : NAN;
    for (size_t k = 0; k < count && size > 0; k++)
        x[k * stride] = (double)((x[k * stride] - mean) * factor);
}

static void compare_scaling(file *f, pb_scaling scaling)
{
    const bool unit = scaling == PB_SCALE_UNIT;
    pb_error error;
    if (pb_subject_scale(f->lab->subject, f->data, scaling, &error) != PB_OK)
        pb_give_up(f->lab, error.message);
    for (size_t i = 0; unit && i < f->n; i++)
        define_scaling(f->x + i * f->d, f->d, 1, false, 1);
    for (size_t k = 0; !unit && k < f->d; k++)
        define_scaling(f->x + k, f->n, f->d, true, sqrt((double)f->n));
    const double size = unit ? 1 : sqrt((double)f->n);
    compare_entries(f, "scaled", pb_rounding(size, unit ? (double)f->d : 4e3 + (double)f->n));
}

/* Of two labels the larger is positive, and of more the first half. */
static void compare_classes(const file *f)
{
    const pb_sample S = pb_dataset_sample(f->data);
    pb_classes classes;
    pb_error error;
    for (size_t i = 0; i < f->n; i++)
        pb_agree(f->lab, "read", S.z[i].y - (double)label_of(f, i), 0, i + 1);
    if (pb_find_classes(&classes, &S, &error) != PB_OK)
        pb_give_up(f->lab, error.message);
    pb_agree(f->lab, "classes", (double)classes.labels - (double)f->labels, 0, f->n);
    pb_dataset_relabel(f->data, &classes);
    for (size_t i = 0; i < f->n; i++) {
        const bool positive = f->labels == 2 ? label_of(f, i) == 1 : label_of(f, i) < f->labels / 2;
        pb_agree(f->lab, "classes", S.z[i].y != (positive ? 1 : -1), 0, i + 1);
    }
}

static const pb_measure prepared;

static void measure(pb_lab *lab)
{
    pb_start_comparing(lab, &prepared);
    const form as = (form)pb_choice(lab, "form");
    file f = {lab, pb_count(lab, "n"), pb_count(lab, "d"), pb_count(lab, "gap") + 1,
              .labels = pb_count(lab, "labels")};
    const double written =
        (double)(f.n * f.d) * (as == LOOSE ? 1 : 1 - pb_get(lab, "zeros")) + (double)f.n / 2;
    pb_spend(lab, (as > UTF_16 ? 4e5 : 1e5) + written * (as > UTF_16 ? 3000 : 800) +
                      80 * (double)(f.n * f.d * f.stride) + 2 * (double)blanks_of(&f));
    f.x = pb_vector(lab, f.n * f.d);
    f.text = pb_allocate(lab, (f.n + 1) * (f.d + 1) * ENTRY_BYTES + blanks_of(&f), 1);
    write_rows(&f, as == LOOSE);
    if (as > LOOSE)
        encode(&f, as);
    pb_error error;
    if (read_rows(&f, &error) != PB_OK)
        pb_give_up(lab, error.message);
    if (f.data->n != f.n || f.data->d != f.d * f.stride ||
        f.data->notes.underflows != f.underflows) {
        pb_agree(lab, "read", 1, 0, f.data->n);
        return;
    }
    pb_dataset_renumber(f.data, true); /* there and back */
    pb_dataset_renumber(f.data, false);
    compare_entries(&f, "read", 0);
    pb_dataset_renumber(f.data, true); /* as for a test file, and back */
    pb_dataset_renumber(f.data, false);
    compare_entries(&f, "read", 0);
    compare_classes(&f);
    compare_scaling(&f, pb_choice(lab, "scale") ? PB_SCALE_STANDARDIZE : PB_SCALE_UNIT);
    if (as == PLAIN)
        compare_refusal(&f);
}

static const char *const scalings[] = {"unit", "standardize", NULL};

static const pb_measure prepared = {
    .name = "data at scale",
    .fields = {PB_ROWS_FIELDS(2, 60),
               PB_SIZED_FIELD(PB_COUNT, "labels", "the number of labels", 2, 4, 20),
               {"form", "how the text is written", PB_WORD, .words = forms},
               {"scale", "how the rows are scaled", PB_WORD, .words = scalings}},
    .quantities = {{"read",
                    "the error of a row that is read, or 1 if a count or a refusal is wrong"},
                   {"scaled", "the error of a row that is scaled"},
                   {"classes", "the error of the number of labels, or 1 for a wrong class"},
                   {"at", "the row of the first error, from 1"}},
    .run = measure,
};

PB_WORDS(standard, "scale", "standardize")
PB_WORDS(loose, "form", "loose")
PB_WORDS(wide_text, "form", "utf-16", "scale", "standardize")
PB_WORDS(gzipped, "form", "gzip")
PB_WORDS(bzipped, "form", "bzip2")
PB_WORDS(xzipped, "form", "xz")

/* clang-format off */
static const pb_instance
    small = {"300 rows, standardized", standard, .with = {{"n", 300}, {"d", 3}, {"labels", 7}}},
    tall = {"70000 rows and labels, standardized", standard,
            .with = {{"n", 70001}, {"d", 2}, {"labels", 70001}}},
    rare = {"4200 rows of rare features, standardized", standard,
            .with = {{"n", 4200}, {"d", 5}, {"zeros", 0.998}, {"labels", 2}}},
    binary = {"140000 sparse rows, sorted in two classes", NULL,
              .with = {{"n", 140001}, {"d", 1}, {"gap", 2}, {"zeros", 0.9}, {"labels", 2}}},
    wide = {"67000 nonzeros in a row, in falling order", loose,
            .with = {{"n", 2}, {"d", 70001}, {"gap", 16}, {"zeros", 0.04}, {"labels", 2}}},
    columns = {"140000 columns in UTF-16, standardized", wide_text,
               .with = {{"n", 3}, {"d", 4200}, {"gap", 33}, {"zeros", 0.3}, {"labels", 3},
                        {"magnitude", 8}}},
    of_gzip = {"gzip", gzipped, .with = {{"n", 3}, {"d", 4200}, {"labels", 2}, {"magnitude", -8}}},
    of_bzip2 = {"bzip2", bzipped, .with = {{"n", 40}, {"d", 300}, {"labels", 10}}},
    of_xz = {"xz", xzipped, .with = {{"n", 300}, {"d", 40}, {"labels", 300}}};
/* clang-format on */

PB_CLAIM(solver_data) = {
    .id = "solver.data",
    .title = "Data are read, scaled and relabelled as defined",
    .source = "The LIBSVM format and docs/data.md, at the sizes that users run",
    .statement = "Text is read as strtod reads it. Then rows get the norm 1, or columns the mean 0 "
                 "and the variance 1. The larger of two labels is positive, and of more the first "
                 "half.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &prepared,
    .hypotheses = {PB_ORDINARY_ROWS,
                   {"a row for every label", "labels <= n"},
                   {"a text that fits in memory", "n*d*(gap + 1) <= 2^23"}},
    .lines = {PB_AGREES("read"), PB_AGREES("scaled"), PB_AGREES("classes")},
    .instances = {&small, &tall, &rare, &binary, &wide, &columns, &of_gzip, &of_bzip2, &of_xz},
    .controls = {{"only 256 rows are scaled", &small, "scaled", .subject = &pb_256_rows}},
};
