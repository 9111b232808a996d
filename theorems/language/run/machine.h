/* The machine that runs a program. Its control, lists and draws are the same in every reading. What
 * a number is, and the mathematics, are each reading's own: doubles, balls, or Gram matrices. */
#ifndef PB_MACHINE_H
#define PB_MACHINE_H

#include <setjmp.h>

#include "theorems/language/run/examples.h"

#define PB_COST_OF_AN_INSTRUCTION 2.5 /* in rough nanoseconds */

/* Of numbers, or of lists. One with no room is a view of another's items. */
typedef struct {
    size_t length, room;
    void *item;
} pb_list;

typedef struct pb_machine pb_machine;

typedef struct pb_number_kind {
    size_t size;
    void (*init)(void *x), (*clear)(void *x); /* NULL for plain data. A number may be moved */
    void (*copy)(void *to, const void *from);
    void (*set)(pb_machine *m, void *x, double middle, double radius);
    double (*middle)(const void *x), (*radius)(const void *x);
    void (*run)(pb_machine *m, const pb_code *code);
} pb_number_kind;

extern const pb_number_kind pb_doubles, pb_balls;

typedef enum {
    PB_RAN,
    PB_OUTSIDE,       /* the case is inapplicable, as argmin is without a ridge */
    PB_TOO_LARGE,     /* past the limit on work or memory */
    PB_UNDECIDED,     /* an overflow, or a ball that is too wide for a decision */
    PB_NO_DEFINITION, /* this reading does not know the loss */
    PB_MADE_NAN,      /* from finite numbers */
    PB_BROKE          /* an index out of range, or the like */
} pb_ending;

/* What the observations saw: for each, its position in the program's list, and then its bindings.
 */
typedef struct {
    double value, error;
    double above; /* how much larger the truth may be, beyond the error */
} pb_seen;

/* The pairs of the latest run of SGD on this path, and the draws that they took. */
typedef struct {
    pb_list list;
    uint64_t from, to;
    size_t n;
} pb_drawn_pairs;

struct pb_machine {
    const pb_program *program;
    const pb_number_kind *kind;
    pb_examples *examples;
    const pb_subject *subject;
    pb_source *source;
    double work, most_work;
    size_t rung, rungs; /* of a ladder, with the size on this one */
    double size;
    long bits;    /* of a ball */
    bool shifted; /* differences and inexact minimisers are moved by what they may be off */
    bool inexact; /* there was such a minimiser */
    void (*hear)(void *context, const pb_seen *hypothesis, bool truth); /* optional */
    void *context;
    size_t most_bytes; /* optional */

    void *number;
    pb_list *list, *rows; /* of each register; and where it is a sample, room for its points */
    pb_list trace, scratch[6];
    size_t trace_of_setup;
    double work_once;       /* the part of `work` that a later run does not repeat */
    uint64_t drawn;         /* the furthest that the draws of this path have been */
    bool without_far_tails; /* a walk has left out those of a binomial count */
    pb_drawn_pairs pairs;
    struct pb_storage *storage;
    size_t bytes;
    pb_ending ending;
    pb_error cause;
    jmp_buf back;
};

/* Set the members up to `most_bytes` that are wanted, and zero the rest. The first loads the keys
 * and runs the setup, and may be called again. After any ending but PB_RAN, `cause` names the line.
 */
pb_ending pb_run_setup(pb_machine *m);
pb_ending pb_run_body(pb_machine *m, pb_source *source);
void pb_machine_clear(pb_machine *m);

/* ---- for the readings ---- */

_Noreturn void pb_end(pb_machine *m, const pb_instruction *at, pb_ending ending, const char *format,
                      ...) __attribute__((format(printf, 4, 5)));
void pb_work(pb_machine *m, const pb_instruction *at, double work);

static inline void *pb_number_in(const pb_machine *m, pb_register r)
{
    return (char *)m->number + r * m->kind->size;
}

static inline void *pb_number_at(const pb_machine *m, const pb_list *list, size_t k)
{
    return (char *)list->item + k * m->kind->size;
}

/* Gives a list that length. Its items stay, and new ones are anything. `levels` is pb_levels of its
 * type; with 0 the items are plain data of `size` bytes. */
void pb_resize(pb_machine *m, const pb_instruction *at, pb_list *list, size_t length,
               unsigned levels);
void *pb_plain_room(pb_machine *m, const pb_instruction *at, pb_list *list, size_t count,
                    size_t size);
void pb_copy_list(pb_machine *m, const pb_instruction *at, pb_list *to, const pb_list *from,
                  unsigned levels);

double pb_whole_in(pb_machine *m, const pb_instruction *at, pb_register r);
size_t pb_count_in(pb_machine *m, const pb_instruction *at, pb_register r); /* 0 if negative */
size_t pb_index_in(pb_machine *m, const pb_instruction *at, pb_register r, size_t length);
void pb_check_length(pb_machine *m, const pb_instruction *at, const pb_list *v, size_t length);

/* Does an instruction that is the same in every reading, and returns the place of the next. */
size_t pb_step(pb_machine *m, const pb_instruction *at, size_t next);
void pb_step_on_lists(pb_machine *m, const pb_instruction *at);
void pb_step_on_draws(pb_machine *m, const pb_instruction *at);
void pb_step_on_examples(pb_machine *m, const pb_instruction *at);

/* ---- case.c ---- */

void pb_load_keys(pb_machine *m);
const pb_point *pb_example_in(pb_machine *m, const pb_instruction *at, pb_register r);
const pb_example_set *pb_population_in(const pb_machine *m, pb_register r);
bool pb_is_counted(const pb_machine *m, pb_register r);
pb_sample pb_sample_in(pb_machine *m, const pb_instruction *at, pb_register r);

/* F_S or F, with repeated examples gathered. It is valid until the next. */
pb_objective pb_objective_in(pb_machine *m, const pb_instruction *at, pb_register r);

/* Checks the arguments of `train`, and returns its number of steps. */
size_t pb_steps_of_run(pb_machine *m, const pb_instruction *at);

/* The cause, after the line and the words that it is about. */
void pb_fail_in_text(pb_error *error, pb_place place, const char *cause);

#endif
