/* A point set may borrow the rows of a data file, which then stay as sparse as they are and are not
 * copied. Its entry has a row (the row's number, prob) a point, and the functions of case.h read
 * the points through it. They are not the case's to change. */
#ifndef PB_BORROWED_H
#define PB_BORROWED_H

#include "theorems/case.h"

/* It must outlast every case that borrows from it. */
typedef struct {
    pb_sample S;
    double diameter;    /* no two rows are further apart */
    const void *origin; /* what tells a witness where the rows came from */
} pb_lender;

/* Replaces the entry by that many borrowed points, whose numbers are then to be set. */
pb_entry *pb_case_borrow(pb_case *c, const char *name, const pb_lender *lender, size_t rows);

/* NULL unless the entry borrows. In a case, all point sets borrow from one lender or none does. */
const pb_lender *pb_entry_lender(const pb_entry *entry);
const pb_lender *pb_case_lender(const pb_case *c);

/* Turns borrowed points into ordinary ones, and says how many numbers the case would then hold. */
void pb_case_own(pb_case *c);
double pb_case_size_if_owned(const pb_case *c);

#endif
