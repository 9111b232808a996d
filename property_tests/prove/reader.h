/* What the files of the Gram reading share. It is one more kind of number for the language's
 * machine.
 */
#ifndef PB_GRAM_READER_H
#define PB_GRAM_READER_H

#include "property_tests/cases/json.h"
#include "property_tests/prove/model.h"
#include "theorems/language/run/machine.h"

enum {
    PB_MOST_STEPS_READ = 1000
};

typedef struct {
    pb_machine machine; /* first, so that the two have one address */
    pb_gram_model *model;
    pb_algebra *A;
    pb_walk walk;
    struct {
        pb_opcode code;
        const pb_form *probability; /* NULL if each choice is as likely */
        size_t draw;                /* if it is a merged one */
    } branch[PB_WALK_DEPTH];
    size_t queries, lines; /* on this path */
    const pb_symbolic *symbol[PB_MAX_SYMBOLS];
    const pb_symbolic *on_path[PB_MAX_SYMBOLS]; /* what each mean averages */
    struct {
        const pb_observation *observation;
        const pb_symbolic *value[PB_MAX_SYMBOLS];
    } summary[PB_MAX_LINES];
    json_t *seen; /* the sightings so far, as its keys */
} pb_gram_reader;

/* ---- reading.c ---- */

const pb_symbolic *pb_read_register(pb_gram_reader *r, pb_register at);
void pb_write_register(pb_gram_reader *r, pb_register at, const pb_symbolic *value);
const pb_symbolic *pb_item_at(pb_gram_reader *r, const pb_list *list, size_t k);
const pb_symbolic *pb_whole_in_list(pb_gram_reader *r,
                                    const pb_list *list); /* NULL if it has its items */
void pb_fill_with_whole(pb_gram_reader *r, pb_list *list, const pb_symbolic *whole);
void pb_set_item(pb_gram_reader *r, pb_list *list, size_t k, const pb_symbolic *value);
const pb_symbolic *pb_as_whole_vector(pb_gram_reader *r, const pb_form *v);

/* A vector or an unknown. An empty list is 0. */
const pb_symbolic *pb_read_vector(pb_gram_reader *r, pb_register at);

/* a + factor b */
const pb_symbolic *pb_combine_vectors(pb_gram_reader *r, const pb_symbolic *a,
                                      const pb_symbolic *factor, const pb_symbolic *b);

/* Ends the reading, because of an unknown. */
_Noreturn void pb_cannot_read(pb_gram_reader *r, const pb_symbolic *unknown);
const pb_symbolic *pb_require_known(pb_gram_reader *r, const pb_symbolic *x);

/* ---- read_case.c ---- */

void pb_read_key(pb_gram_reader *r, size_t k);
const pb_symbolic *pb_read_property(pb_gram_reader *r, size_t which);
const pb_symbolic *pb_size_of_sample(pb_gram_reader *r);

/* ---- read_draws.c ---- */

void pb_read_draw(pb_gram_reader *r, const pb_instruction *at);
void pb_draw_rows(pb_gram_reader *r, const pb_symbolic *size, bool of_pair,
                  const pb_symbolic *row[2]);
const pb_symbolic *pb_row_of(pb_gram_reader *r, const pb_list *sample, const pb_symbolic *row);
const pb_symbolic *pb_are_same_example(pb_gram_reader *r, pb_abstract_example z,
                                       pb_abstract_example z2);
const pb_form *pb_probability_of_path(pb_gram_reader *r);
void pb_make_path_real(pb_gram_reader *r);

/* ---- read_losses.c ---- */

void pb_read_on_losses(pb_gram_reader *r, const pb_instruction *at);

/* ---- read_lines.c ---- */

void pb_read_observation(pb_gram_reader *r, const pb_instruction *at);
void pb_add_path_to_means(pb_gram_reader *r, const pb_symbolic **total, const pb_form *probability);
void pb_sight_summaries(pb_gram_reader *r, const pb_symbolic *const *total);

#endif
