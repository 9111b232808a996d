/* From a syntax tree to a checked program, in one pass over it.
 *
 * Outside any loop or branch, an assignment only gives the name to a new register, which never
 * changes. A loop or a branch first copies the variables that it assigns to registers of its own.
 * So no value is shared between two names, and whatever no draw touches can be told from the rest.
 */
#ifndef PB_COMPILER_H
#define PB_COMPILER_H

#include "theorems/language/program.h"

/* What an expression comes to. */
typedef struct pb_value {
    pb_register at;
    bool temporary;              /* no name refers to it, so its instruction may be changed */
    const struct pb_value *part; /* of a tuple, in place of `at` */
    size_t parts;
    size_t run;          /* 1 + the place of the `train` or `argmin` whose result it is */
    pb_register largest; /* of a key of steps, which stands for this where a number is wanted */
    const pb_field *key; /* of a choice */
    const struct pb_side *summary; /* of a name for a formula over means, in place of `at` */
} pb_value;

typedef struct {
    const char *name, *meaning;
    pb_value value;
    bool owned; /* its register is the present loop's or branch's, and is assigned in place */
} pb_variable;

typedef struct {
    size_t *at;
    size_t count;
} pb_jumps;

typedef struct pb_loop {
    struct pb_loop *outer;
    pb_register counter;
    pb_jumps breaks, continues;
} pb_loop;

/* The names of a claim, or of one call of a def. */
typedef struct pb_frame {
    struct pb_frame *caller;
    const pb_syntax *def;
    pb_variable *variable;
    size_t variables;
    size_t depth; /* of loops and branches */
    pb_loop *loop;
    bool returned;
    pb_value result;
    pb_jumps returns;
} pb_frame;

/* What the program must supply for some formulas of the engine's: the atoms, whose names are
 * symbols. */
typedef struct pb_side {
    const pb_syntax *formula; /* of a name for it */
    struct pb_atom_of_side {
        const char *name, *meaning;
        pb_register from;
        bool drawn; /* evaluating it again would give another value */
        const pb_syntax *syntax;
    } atom[PB_MAX_SYMBOLS];
    size_t atoms;
    bool summary; /* it has a mean or a quantile */
} pb_side;

typedef struct {
    pb_reading *r;
    const pb_syntax *file, *prelude;
    pb_text_claim *text;
    pb_program *program;
    pb_code code;
    size_t barrier; /* a jump lands here, so no instruction before it may be changed */
    pb_register guard;
    pb_frame *frame, *top;
    size_t calls, draws, steps;
    bool couples;
    const pb_syntax *inside; /* the call by which the prelude was entered, for messages */
    struct pb_symbols *symbols;
    struct pb_mean *mean; /* the means and quantiles so far */
    size_t means, lines, hypotheses;
    const pb_syntax *check[PB_MAX_LINES]; /* the comparison of each line */
    pb_register e, pi, inf;
} pb_compiler;

/* ---- emit.c ---- */

extern const pb_value_type pb_a_number, pb_a_vector, pb_an_example, pb_a_sample,
    pb_a_list_of_numbers;

_Noreturn void pb_fault_in(pb_compiler *c, const pb_syntax *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

pb_register pb_new_register(pb_compiler *c, pb_value_type type);
pb_value pb_constant(pb_compiler *c, double number);
pb_value_type pb_type_of(const pb_compiler *c, pb_value value);
bool pb_has_type(const pb_compiler *c, pb_value value, pb_value_type type);
const char *pb_describe(pb_compiler *c, pb_value value); /* "a number", "a list of vectors" */

size_t pb_emit(pb_compiler *c, const pb_syntax *at, pb_instruction instruction); /* its place */
pb_value pb_compute(pb_compiler *c, const pb_syntax *at, pb_value_type type, pb_instruction);
pb_value pb_operate(pb_compiler *c, const pb_syntax *at, pb_operation, pb_value a, pb_value b);

/* The instruction that has just made a temporary value, if it may still be changed; or NULL. */
pb_instruction *pb_last_made(pb_compiler *c, pb_value value);

void pb_land(pb_compiler *c, size_t jump); /* here */
void pb_land_all(pb_compiler *c, const pb_jumps *jumps);
void pb_jump(pb_compiler *c, const pb_syntax *at, pb_jumps *jumps, pb_register decides);

/* Opens code that runs only if the condition is true. Returns the jump past it. */
size_t pb_open_branch(pb_compiler *c, const pb_syntax *at, pb_value condition);

/* Writes the value to a register, whose type it settles or must have. `what` is for the message. */
void pb_store(pb_compiler *c, const pb_syntax *at, pb_register to, pb_value value,
              const char *what);
pb_value pb_copy_of(pb_compiler *c, const pb_syntax *at, pb_value value);
void pb_append(pb_compiler *c, const pb_syntax *at, pb_register list, pb_value item);
void pb_extend(pb_compiler *c, const pb_syntax *at, pb_register list, pb_value more);
void pb_join_types(pb_compiler *c, const pb_syntax *at, pb_register list, pb_value_type type);

/* ---- expressions.c ---- */

pb_variable *pb_find_variable(const pb_compiler *c, const char *name); /* NULL if there is none */
pb_variable *pb_own_variable(const pb_frame *frame, const char *name);
pb_variable *pb_bind(pb_compiler *c, const char *name, pb_value value);

pb_value pb_value_of(pb_compiler *c, const pb_syntax *e);

/* These refuse a value that is not of their kind. A tuple becomes a list. */
pb_value pb_single(pb_compiler *c, const pb_syntax *at, pb_value value);
pb_value pb_as(pb_compiler *c, const pb_syntax *at, pb_value value, pb_value_type type);
pb_value pb_number_of(pb_compiler *c, const pb_syntax *e);
pb_value pb_list_of(pb_compiler *c, const pb_syntax *e);

pb_value pb_tuple_of(pb_compiler *c, const pb_value *part, size_t parts);
pb_value pb_unpack(pb_compiler *c, const pb_syntax *targets, pb_value value); /* into a tuple */
pb_value pb_item_of(pb_compiler *c, const pb_syntax *at, pb_value list, pb_value index);
pb_value pb_length_of(pb_compiler *c, const pb_syntax *at, pb_value list);

/* ---- arithmetic.c ---- */

pb_value pb_operation_of(pb_compiler *c, const pb_syntax *e);
pb_value pb_arithmetic(pb_compiler *c, const pb_syntax *at, pb_operation, pb_value a, pb_value b);

/* Of one of several branches. The first gives `result`, which is zeroed, its registers. */
void pb_store_result(pb_compiler *c, const pb_syntax *at, pb_value *result, pb_value value);

/* ---- loops.c ---- */

typedef void pb_each(pb_compiler *c, pb_value item, void *context);

/* Runs `each` on the items of a list, a range or a comprehension. */
void pb_for_each(pb_compiler *c, const pb_syntax *items, pb_each *each, void *context);
void pb_compile_for(pb_compiler *c, const pb_syntax *loop);
pb_value pb_collect(pb_compiler *c, const pb_syntax *items); /* into a list */
pb_value pb_reduce(pb_compiler *c, const pb_syntax *call);   /* sum, mean, max or min */
pb_value pb_repeat(pb_compiler *c, const pb_syntax *at, pb_value list, pb_value times);

/* ---- calls.c and builtins.c ---- */

const pb_syntax *pb_definition_named(const pb_compiler *c, pb_syntax_kind kind, const char *name);
void pb_note_source(pb_compiler *c, const pb_syntax *definition); /* that the claim uses */
pb_value pb_call(pb_compiler *c, const pb_syntax *call);
void pb_compile_return(pb_compiler *c, const pb_syntax *statement);
pb_value pb_compile_def(pb_compiler *c, const pb_syntax *def, const pb_value *argument,
                        const pb_syntax *at);

bool pb_call_builtin(pb_compiler *c, const pb_syntax *call, pb_value *result);
void pb_suggest_builtins(pb_suggestion *suggestion);
pb_value pb_result_of_run(pb_compiler *c, const pb_syntax *member, pb_value last);

/* ---- statements.c ---- */

void pb_compile_block(pb_compiler *c, const pb_syntax *block);
void pb_assign(pb_compiler *c, const pb_syntax *target, pb_value value);
bool pb_assigns(const pb_syntax *statement, const char *name);
void pb_open_compound(pb_compiler *c, const pb_syntax *statement);
void pb_close_compound(pb_compiler *c);

/* ---- symbols.c ---- */

void pb_open_symbols(pb_compiler *c);
bool pb_is_symbol(const pb_compiler *c, const char *name);
bool pb_is_summary_symbol(const pb_compiler *c, const char *name);
const pb_scope *pb_symbols_of(const pb_compiler *c);
size_t pb_symbol_for(pb_compiler *c, const pb_syntax *at, const char *name, const char *meaning);
size_t pb_summary_symbol(pb_compiler *c, const pb_syntax *at, const char *name,
                         const char *meaning);

/* Emits an observation of the side's atoms. Those of a line, and the facts, are later joined by the
 * other numbers that have names here, so that a conjecture may use them. */
pb_observation *pb_observe(pb_compiler *c, const pb_syntax *at, pb_observation_kind kind,
                           size_t index, const pb_side *side, pb_register truth);
void pb_close_symbols(pb_compiler *c); /* once it is known what is random */

/* ---- sides.c ---- */

bool pb_has_summary(const pb_compiler *c, const pb_syntax *e);
const pb_syntax *pb_formula_for(pb_compiler *c, pb_side *side, const pb_syntax *e);
const pb_side *pb_compile_summary(pb_compiler *c, const pb_syntax *assignment);

/* The symbol, as a name, for the quantile of X at the probability P. */
const pb_syntax *pb_quantile_for(pb_compiler *c, const pb_syntax *x, pb_value X,
                                 const pb_syntax *P);

/* ---- lines.c ---- */

void pb_compile_assume(pb_compiler *c, const pb_syntax *statement);
void pb_compile_line(pb_compiler *c, const pb_syntax *statement, const pb_syntax *const *remarks,
                     size_t count);
void pb_name_lines(pb_compiler *c, const pb_syntax *claim);

/* ---- keys.c ---- */

void pb_declare_keys(pb_compiler *c, const pb_syntax *block);
void pb_suit_keys_to_their_use(pb_compiler *c);

/* ---- instances.c ---- */

void pb_declare_trials(pb_compiler *c, const pb_syntax *block);

/* A number written as a formula over no names, and a word with or without quotes. */
double pb_literal_number(pb_compiler *c, const pb_syntax *e);
const char *pb_literal_word(pb_compiler *c, const pb_syntax *e);
size_t pb_choice_among(pb_compiler *c, const pb_syntax *e, const char *const *words);

/* ---- analysis.c ---- */

void pb_find_randomness(pb_compiler *c);
void pb_find_unordered_samples(pb_compiler *c);
void pb_split_code(pb_compiler *c); /* into the setup and the body */
void pb_separate_experiments(pb_compiler *c);

#endif
