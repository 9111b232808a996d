/* `train --data -` for the online learners: one pass, in memory that does not grow with the stream.
 *
 * It gives the w of the same rows in a file, though it learns three things only as it goes:
 *
 *   - the number of features. The learner widens, and the weight of a feature not yet seen is 0;
 *   - whether indices count from 0. They are taken as written, and an unused 0 is dropped last;
 *   - which label is positive. Until a second one comes, two learners follow the two guesses. */
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/cli/labels.h"
#include "property_tests/cli/train_online.h"

#define NAME "-"

typedef struct {
    pb_training *t;
    pb_lazy_learner *learner; /* guesses that the first label is the positive one */
    pb_lazy_learner rival;    /* guesses that it is not */
    pb_source rival_source;
    double label[2];
    size_t labels; /* distinct ones so far, up to 2 */
    pb_label_list positive;
    size_t positives; /* the rows that it has named */
    bool unit;
    double *scaled;
    size_t room;
} stream;

static void refuse_what_needs_a_file(const pb_training *t)
{
    if (pb_flag_scaling(t->args, PB_SCALE_NONE) == PB_SCALE_STANDARDIZE)
        pb_refuse(
            "--scale standardize needs every row before the first step, which a stream cannot "
            "give. Use --scale unit, or a file");
    if (pb_flag_given(t->args, "shuffle"))
        pb_refuse("a stream cannot be shuffled. Use a file");
    if (t->H.shape->body == &pb_simplex && t->model.task->phi != &pb_kernel_map)
        pb_refuse(
            "--project simplex starts from equal weights, so it needs the number of features, "
            "which a stream tells only at its end. Use a file");
}

/* The second label settles the guess. A third would move the classes of rows already learned. */
static void note_label(stream *s, double y)
{
    const bool binary = s->t->model.task->binary;
    for (size_t k = 0; k < s->labels; k++)
        if (s->label[k] == y)
            return;
    if (s->labels == 2 && binary)
        pb_refuse(NAME
                  ": row %zu has a third label, %g, after %g and %g. A stream cannot split many "
                  "labels into two classes. Name the positive ones with --positive, or use a file",
                  s->learner->learner.t + 1, y, s->label[0], s->label[1]);
    if (s->labels == 2)
        return;
    s->label[s->labels++] = y;
    if (binary && y > s->label[0]) {
        const pb_lazy_learner wrong = *s->learner;
        *s->learner = s->rival;
        s->rival = wrong;
        s->t->source = s->rival_source;
    }
}

static void learn_row(stream *s, pb_point z)
{
    if (s->unit && z.count > s->room)
        s->scaled = pb_require_memory(realloc(s->scaled, (s->room = z.count) * sizeof *s->scaled));
    if (s->unit) {
        pb_copy(s->scaled, z.value, z.count);
        pb_normalize(s->scaled, z.count);
        z.value = s->scaled;
    }
    if (s->positive.count > 0) {
        z.y = pb_listed_label(&s->positive, z.y);
        s->positives += z.y > 0;
    }
    note_label(s, z.y);
    if (s->t->model.task->binary && s->labels == 1) {
        z.y = -1;
        pb_training_learn(s->t, &s->rival, &z, &s->rival_source);
        z.y = 1;
    } else if (s->t->model.task->binary) {
        z.y = z.y > s->label[0] || z.y > s->label[1] ? 1 : -1;
    }
    pb_training_learn(s->t, s->learner, &z, &s->t->source);
}

/* What a file is refused for before the run, a stream can be only after it. */
static void check_whole(const stream *s, const pb_sample *seen)
{
    pb_error error;
    const size_t n = s->learner->learner.t;
    if (n == 0)
        pb_quit(pb_fail(&error, PB_BAD_INPUT, NAME ":1: the stream is empty: it has no rows"),
                &error);
    if (s->positive.count > 0)
        pb_require_both_classes(NAME, s->positives, n);
    pb_classes classes;
    const pb_status status = pb_find_classes(&classes, seen, &error);
    if (status != PB_OK)
        pb_quit(pb_fail_within(&error, status, NAME), &error);
    pb_require(pb_model_check(&s->t->model, &error), &error);
}

void pb_training_stream(pb_training *t, pb_lazy_learner *learner, const pb_online *online,
                        size_t *first)
{
    static stream s; /* kept until the process ends */
    static pb_reader *reader;
    const pb_point *row = NULL;
    pb_error error;
    refuse_what_needs_a_file(t);
    if (online->s == PB_UNBOUNDED)
        pb_notice("--buffer all keeps every row, so memory will grow with the stream");
    s = (stream){t, learner, .rival_source = t->source, .positive = pb_flag_positive(t->args),
                 .unit = pb_flag_scaling(t->args, PB_SCALE_NONE) == PB_SCALE_UNIT};
    pb_require(pb_learner_open(&learner->learner, online, &error), &error);
    pb_require(pb_learner_open(&s.rival.learner, online, &error), &error);
    reader = pb_require_memory(pb_reader_open(stdin, NAME));
    for (;;) {
        pb_require(pb_reader_next(reader, &row, &error), &error);
        if (!row)
            break;
        learn_row(&s, *row);
    }
    const pb_reader_notes notes = *pb_reader_noted(reader);
    pb_reader_close(reader);
    pb_lazy_close(&s.rival.lazy);
    pb_learner_close(&s.rival.learner);
    free(s.scaled);

    pb_notice_reading(&notes, NAME);
    *first = !notes.zero_based;
    t->model.d = notes.index_end > 0 ? notes.index_end - *first : 0;
    t->data.notes = notes;
    const pb_point labels[] = {{.y = s.label[0]}, {.y = s.label[s.labels == 2]}};
    const pb_sample seen = {labels, learner->learner.t < 2 ? 1 : 2, t->model.d};
    check_whole(&s, &seen);
    if (t->test_path)
        pb_training_match_test(t, &seen);
    t->w = pb_require_memory(calloc(pb_dimension(&t->model), sizeof *t->w));
}
