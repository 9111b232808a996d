/* A case is plain data: named words, numbers, vectors and point sets. Its measure's fields
 * (field.h) say what they mean, so one piece of code draws, perturbs, shrinks and saves any case.
 */
#ifndef PB_CASE_H
#define PB_CASE_H

#include "core/data/point.h"

enum {
    PB_MAX_FIELDS = 20,
    PB_NAME_SIZE = 32
};

/* A word, or a table stored row by row. A number is 1 x 1 and a vector has one column. A point set
 * has a row (x_1, ..., x_d, y, prob) a point. */
typedef struct {
    char name[PB_NAME_SIZE];
    char word[PB_NAME_SIZE];
    size_t rows, columns;
    double *value;
} pb_entry;

/* Zero it to start. A setter that runs out of room sets `failed`, which pb_case_check reports. */
typedef struct {
    pb_entry entry[PB_MAX_FIELDS];
    size_t count;
    bool failed;
} pb_case;

void pb_case_clear(pb_case *c);
void pb_case_copy(pb_case *to, const pb_case *from); /* clears `to` first */
void pb_case_swap(pb_case *a, pb_case *b);
void pb_case_remove(pb_case *c, const char *name);

void pb_case_set(pb_case *c, const char *name, double number);
void pb_case_set_word(pb_case *c, const char *name, const char *word);
void pb_case_set_vector(pb_case *c, const char *name, const double *value, size_t count);

void pb_case_put(pb_case *c, const pb_entry *entry); /* a copy of another case's */

/* Gives the entry this shape. Numbers already there stay in place and new ones are 0. */
pb_entry *pb_case_shape(pb_case *c, const char *name, size_t rows, size_t columns);

/* Appends a point of R^d to a point set. `prob` matters only in a population. */
void pb_case_add_point(pb_case *c, const char *name, const pb_point *z, size_t d, double prob);
void pb_case_add_1d(pb_case *c, const char *name, double x, double y, double prob);

/* NULL, NaN and "" when there is no such entry. */
const pb_entry *pb_case_find(const pb_case *c, const char *name);
double pb_case_number(const pb_case *c, const char *name);
const char *pb_case_word(const pb_case *c, const char *name);

double *pb_entry_row(const pb_entry *entry, size_t i);
pb_point pb_entry_point(const pb_entry *points, size_t i);
size_t pb_entry_features(const pb_entry *points);
double *pb_entry_label(const pb_entry *points, size_t i);
double *pb_entry_prob(const pb_entry *points, size_t i);

/* The first row from `from` on in which two point sets of one shape differ; `rows` if none. */
size_t pb_entry_difference(const pb_entry *a, const pb_entry *b, size_t from);

#endif
