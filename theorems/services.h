/* What the engine does for a claim in text, beyond lab.h. That record is frozen, so this one begins
 * with it, and a lab's `engine` points to both. */
#ifndef PB_SERVICES_H
#define PB_SERVICES_H

#include "theorems/lab.h"

#define PB_ONLY_ROUNDING                                                                           \
    1e-9 /* a larger difference is another branch at a kink, and no rounding                       \
          */

typedef struct {
    double work;       /* that is left */
    double coarseness; /* of the subject's numbers, at least 1 */
    uint64_t uses;     /* bit k: some formula on trial has symbol k */
    uint64_t waived;   /* bit k: hypothesis k is */
    bool precise;      /* the case has raised an alarm, and is to be read in balls */
    const struct pb_number_kind *balls;
    size_t bytes;                      /* that one reading may take; 0 for the usual */
    bool exact_kappa;                  /* a bound on it will not do */
    const struct pb_worst_case *worst; /* the losses of a witness of `prove`; else NULL */
} pb_terms;

typedef enum {
    PB_NO_GRADIENT,  /* the case is degenerate */
    PB_FAR_FROM_ARB, /* the subject's values are not those of the definition */
    PB_NOT_RIGOROUS, /* part of a precise reading was in doubles */
    PB_KAPPA_IS_A_BOUND,
    PB_NOTES
} pb_note;

typedef struct {
    pb_engine released;
    pb_terms (*terms)(pb_lab *lab);
    void (*charge)(pb_lab *lab, double work); /* for work already done */
    void (*note)(pb_lab *lab, pb_note note);
    void (*refuse)(pb_lab *lab, const char *reason) __attribute__((noreturn)); /* as too large */
    void (*leave_undecided)(pb_lab *lab, const char *reason) __attribute__((noreturn));
    void (*put_symbol)(pb_lab *lab, size_t symbol, pb_interval x);
    void (*assume)(pb_lab *lab, size_t hypothesis);
    /* Checks those of the user's hypotheses whose quantities are known. */
    void (*admit)(pb_lab *lab, bool is_last);
    /* Whether these values of all the symbols could change what is known of the claim's line. */
    bool (*matters)(pb_lab *lab, size_t line, const double *value);
    void (*judge)(pb_lab *lab, size_t line);
} pb_services;

static inline const pb_services *pb_services_of(const pb_lab *lab)
{
    return (const pb_services *)lab->engine;
}

#endif
