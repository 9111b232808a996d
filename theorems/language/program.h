/* A checked program: what the compiler makes of a claim, and what each reading runs.
 *
 * It is code for a register machine. A register holds a number or a list, and a vector is a list of
 * numbers. An example is the number of a point of the case, so a sample is a list of those. Every
 * def is inlined, and all types are settled. */
#ifndef PB_PROGRAM_H
#define PB_PROGRAM_H

#include "theorems/claim.h"
#include "theorems/language/formula.h"

typedef uint32_t pb_register; /* 0 is none */

typedef enum {
    PB_OF_UNKNOWN, /* the items of [], until one is added */
    PB_OF_NUMBERS,
    PB_OF_VECTORS,
    PB_OF_EXAMPLES,
    PB_OF_POPULATIONS, /* the position of its key */
    PB_OF_WORDS        /* the position of a choice among its key's words */
} pb_base_type;

/* The base, inside that many lists. */
typedef struct {
    pb_base_type base;
    unsigned lists;
} pb_value_type;

/* 0 for a number, 1 for a list of numbers, 2 for a list of those, and so on. */
static inline unsigned pb_levels(pb_value_type type)
{
    return type.lists + (type.base == PB_OF_VECTORS);
}

#define PB_ON_A_CONSTANT (UINT32_C(1) << 30U) /* of the loss, such as L */
#define PB_ON_A_GRADIENT (UINT32_C(1) << 31U)

typedef struct {
    pb_value_type type;
    bool constant; /* it holds `number` from the start */
    double number;
    bool random;    /* it depends on a draw */
    bool in_body;   /* the body writes it */
    bool counted;   /* a sample that may be held as the count of each point */
    bool trained;   /* `train` reads it, so it may be only if the subject ignores its order */
    bool two_ended; /* the truth may lie above it, by as much as the next register holds */
    size_t settled; /* the body does not change it from this instruction on */
    uint32_t keys;  /* bit k: it depends on key k; and the two bits above */
} pb_register_facts;

/* With a, b, c, ... for the inputs. */
typedef enum {
    /* control and lists: the same in every reading */
    PB_DO_MOVE,    /* to = a, a number */
    PB_DO_COPY,    /* to = a, a list */
    PB_DO_UNSET,   /* to = NaN, or [] */
    PB_DO_CLEAR,   /* to = 0, or [], which adds to any vector as 0 does */
    PB_DO_JUMP,    /* go to `target` */
    PB_DO_UNLESS,  /* go to `target` if a is 0 */
    PB_DO_ENTER,   /* to = a; go to `target` if range(a, b, c) is empty */
    PB_DO_NEXT,    /* if range(a + c, b, c) is not empty: to = a + c, and go to `target` */
    PB_DO_REQUIRE, /* a fault, with the message `text`, if a is 0 */
    PB_DO_LENGTH,  /* to = len(a) */
    PB_DO_GET,     /* to = a[b], a number */
    PB_DO_VIEW,    /* to = a[b], a list, which is not copied */
    PB_DO_SET,     /* to[a] = b */
    PB_DO_APPEND,  /* to.append(a) */
    PB_DO_EXTEND,  /* to += a */
    PB_DO_SLICE,   /* to = a[b:c] */
    PB_DO_RUNG,    /* to = the entry of a for this rung of the ladder */
    PB_DO_OBSERVE, /* notes the values of observation `target`; a is the truth of a hypothesis */

    /* draws */
    PB_DO_MARK,     /* to and to + 1 = where the draws stand */
    PB_DO_REWIND,   /* to + 1 = the furthest that they have been; back to `to`, or on if `target` */
    PB_DO_PICK,     /* to = pick(a) */
    PB_DO_PAIR,     /* to, to + 1 = pair(a) */
    PB_DO_COIN,     /* to = coin(a) */
    PB_DO_BINOMIAL, /* to = binomial(a, b) */
    PB_DO_NORMAL,   /* to = normal() */
    PB_DO_PERMUTATION, /* to = permutation(a) */
    PB_DO_ATOM,        /* to = draw(a) */
    PB_DO_SAMPLE,      /* to = draw(a, b); `target` is 1 if its order cannot matter */
    PB_DO_NATIVE_DRAW, /* as PB_DO_NATIVE, for a function that draws */
    PB_DO_TRAIN,       /* to, ... = train(a, b, c, start=d); `target` has a bit for each result */

    /* mathematics */
    PB_DO_OPERATE,       /* to = a `operation` b */
    PB_DO_MEAN,          /* to = a/b, the mean of terms such as c */
    PB_DO_ZEROS,         /* to = zeros(a) */
    PB_DO_COMBINE,       /* to = a + sign b c, for a number b */
    PB_DO_SCALE,         /* to = a b, for a number a; `target` is 1 if b has no other use */
    PB_DO_OVER,          /* to = a/b, for a number b */
    PB_DO_DOT,           /* to = dot(a, b) */
    PB_DO_NORM,          /* to = norm(a) */
    PB_DO_PROJECT,       /* to = project(a, b) */
    PB_DO_PROPERTY,      /* to = the property `target` of the case */
    PB_DO_FEATURES,      /* to = a.x */
    PB_DO_LABEL,         /* to = a.y */
    PB_DO_ATOMS,         /* to = atoms(a) */
    PB_DO_MASSES,        /* to = masses(a) */
    PB_DO_LOSS,          /* to = f(a, b, c) */
    PB_DO_GRADIENT,      /* to = grad(a, b, c), or d + sign e grad(a, b, c) */
    PB_DO_RISK,          /* to = risk(a, b) */
    PB_DO_RISK_GRADIENT, /* to = risk_grad(a, b) */
    PB_DO_ARGMIN,        /* to, to + 1 = argmin(a) and the minimum, or with (b/2)|w - c|^2 added */
    PB_DO_NATIVE         /* to = the function `target` of natives.h on a, b, ... */
} pb_opcode;

typedef enum {
    PB_THE_FEATURES,
    PB_THE_DIMENSION,
    PB_THE_CONVEXITY,
    PB_THE_KAPPA,
    PB_THE_G,
    PB_THE_L,
    PB_THE_PRESENCE /* plus the position of a key: whether the case has it */
} pb_property;

/* The results of a run of SGD, in the registers from `to` on. */
typedef enum {
    PB_RUN_LAST,          /* w_{T+1} */
    PB_RUN_PREVIOUS,      /* w_T */
    PB_RUN_AVERAGE,       /* of w_1..w_T, weighted by the steps */
    PB_RUN_INDEX_AVERAGE, /* the same, weighted by t */
    PB_RUN_ITERATES,      /* w_1..w_{T+1} */
    PB_RUN_GRADIENTS,     /* grad f(w_t; z_i, z_j) of each step */
    PB_RUN_PAIRS,         /* [i, j] of each step */
    PB_RUN_LOSSES,        /* f(w_t; z_i, z_j) of each step */
    PB_RUN_RESULTS
} pb_run_result;

enum {
    PB_INPUTS = 5
};

typedef struct {
    pb_opcode code;
    pb_operation operation;
    pb_register to, in[PB_INPUTS];
    pb_register guard; /* the condition or the counter that decides whether it runs */
    uint32_t target;
    double sign;
    const char *text;
    const pb_syntax *syntax;
} pb_instruction;

/* It writes that many registers, from `to` on. */
static inline pb_register pb_outputs(const pb_instruction *instruction)
{
    const pb_opcode code = instruction->code;
    const bool two =
        code == PB_DO_PAIR || code == PB_DO_MARK || code == PB_DO_REWIND || code == PB_DO_ARGMIN;
    return !instruction->to ? 0 : code == PB_DO_TRAIN ? PB_RUN_RESULTS : 1 + two;
}

typedef struct {
    pb_instruction *at;
    size_t count;
} pb_code;

static inline bool pb_is_jump(const pb_instruction *at)
{
    return at->code >= PB_DO_JUMP && at->code <= PB_DO_NEXT;
}

/* A loop or a branch goes as a whole: this is where the one that starts at `first` ends. */
static inline size_t pb_end_of_unit(const pb_code *code, size_t first)
{
    size_t end = first + 1;
    for (size_t k = first; k < end; k++)
        if (pb_is_jump(&code->at[k]) && code->at[k].target > end)
            end = code->at[k].target;
    return end;
}

/* ---- what the engine is told ---- */

typedef enum {
    PB_SEE_HYPOTHESIS,
    PB_SEE_PATH,    /* a line that is judged each time that it is reached */
    PB_SEE_SUMMARY, /* a line that is judged at the end, since it has a mean or a quantile */
    PB_SEE_MEAN,    /* its bindings are the variable and the ends of its range */
    PB_SEE_TAIL,    /* its bindings are the variable and delta */
    PB_SEE_FACTS    /* the claim's numbers that are known before any draw */
} pb_observation_kind;

/* A symbol of the formulas, and the register that holds its value at this place. */
typedef struct {
    size_t symbol;
    pb_register from;
    const pb_syntax *syntax;
} pb_binding_of_symbol;

typedef struct {
    pb_observation_kind kind;
    size_t index; /* of the hypothesis or the line; for a mean or a tail, its symbol */
    pb_binding_of_symbol binding[PB_MAX_SYMBOLS];
    size_t bindings;
    bool on_ladder; /* a mean that has a slope, whose symbol is `slope` */
    size_t slope;
    pb_register experiment; /* of a mean or a tail: the same for all that share a draw */
    const pb_syntax *syntax;
} pb_observation;

typedef enum {
    PB_NO_LOSS,
    PB_PAIRWISE_LOSS,
    PB_POINTWISE_LOSS
} pb_loss_kind;

typedef struct {
    pb_code setup, body; /* what no draw touches runs once, and the rest on each path */
    pb_register_facts *facts;
    size_t registers;
    pb_register key[PB_MAX_FIELDS]; /* of each field; 0 for the task and the loss */
    pb_observation *observation;
    size_t observations;
    pb_loss_kind loss;
    const char *ridge;  /* its key; NULL if there is none */
    bool within_sets;   /* kappa is over the pairs within each set, and not across sets */
    pb_register result; /* of a call, or of a surrogate, whose argument is key[0] */
} pb_program;

/* A program that is run for its result (run/call.h). */
typedef struct {
    pb_reading reading;
    const pb_program *program;
    const pb_field *fields;
} pb_compiled_call;

/* ---- a claim in text ---- */

typedef struct {
    bool reversed; /* written with >= */
    bool exists, strict;
} pb_line_form;

/* A named case: a shape such as FLIP, and the keys that the record has no place for. */
typedef struct {
    pb_instance instance;
    void (*shape)(pb_case *c);
    pb_entry *entry;
    size_t entries;
} pb_text_instance;

/* The public records are frozen, so this one begins with one. */
typedef struct {
    pb_measure measure;
    pb_claim claim;
    pb_program program;
    pb_line_form form[PB_MAX_LINES];
    const pb_script *script;  /* its file */
    const pb_syntax **source; /* the defs and settings that it uses, and last itself */
    size_t sources;
} pb_text_claim;

#endif
