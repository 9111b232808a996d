/* The names by which a claim in text, and `explain`, know the cases and the faulty code. */
#ifndef PB_NAMED_H
#define PB_NAMED_H

#include "theorems/case.h"
#include "theorems/subject.h"

typedef struct {
    const char *name, *meaning;
    void (*build)(pb_case *c);
} pb_named_case;

typedef struct {
    const char *name;
    const pb_subject *subject;
} pb_named_subject;

/* NULL past the last. */
const pb_named_case *pb_named_case_at(size_t k);
const pb_named_subject *pb_named_subject_at(size_t k);

#endif
