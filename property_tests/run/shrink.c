#include "property_tests/run/shrink.h"

#include <math.h>
#include <stdlib.h>

#include "property_tests/cases/mutate.h"

typedef struct {
    pb_attempt *best;
    const pb_question *q;
    const pb_field *fields;
    pb_case trial;
    double work;   /* that is left */
    double excess; /* the least lhs/rhs - 1 that is worth keeping */
    bool progress;
} shrinker;

static double excess_of(const pb_outcome *outcome)
{
    const pb_line_outcome *line = &outcome->line[pb_leading_line(outcome)];
    return fabs(line->lhs - line->rhs) / fmax(fabs(line->rhs), fabs(line->lhs));
}

static bool is_degenerate(const pb_outcome *outcome)
{
    const pb_line_outcome *line = &outcome->line[pb_leading_line(outcome)];
    return line->degenerate || isnan(line->ratio);
}

static pb_case *fresh_trial(shrinker *s)
{
    pb_case_copy(&s->trial, &s->best->c);
    return &s->trial;
}

static bool keeps(shrinker *s)
{
    pb_outcome outcome;
    pb_error error;
    pb_budget budget = s->best->budget;
    if (s->work <= 0)
        return false;
    pb_refit(&s->trial, s->fields);
    s->work -= 2000 + 20 * pb_case_size(&s->trial);
    if (pb_case_check(&s->trial, s->fields, &error) != PB_OK)
        return false;
    budget.level /= PB_LOOKS;
    pb_evaluate(&outcome, s->q, &s->trial, &budget);
    s->work -= outcome.work;
    if (outcome.verdict != PB_VIOLATED || excess_of(&outcome) < s->excess ||
        is_degenerate(&outcome) > is_degenerate(&s->best->outcome))
        return false;
    pb_case_swap(&s->best->c, &s->trial);
    s->best->outcome = outcome;
    s->best->shrunk = s->progress = true;
    return true;
}

static size_t rows_of(const shrinker *s, const pb_field *field)
{
    const pb_entry *entry = pb_case_find(&s->best->c, field->name);
    return entry ? entry->rows : 0;
}

static void lower_count(shrinker *s, const pb_field *field)
{
    size_t value = (size_t)pb_case_number(&s->best->c, field->name);
    for (size_t cut = value - field->least; cut > 0 && s->work > 0;) {
        pb_case_set(fresh_trial(s), field->name, (double)(value - cut));
        const bool kept = keeps(s);
        value -= kept ? cut : 0;
        cut = kept && cut <= value - field->least ? cut
              : cut / 2 <= value - field->least   ? cut / 2
                                                  : value - field->least;
    }
}

static void remove_rows(shrinker *s, const pb_field *field)
{
    for (size_t cut = rows_of(s, field) / 2; cut > 0; cut /= 2)
        for (size_t first = 0;
             first + cut <= rows_of(s, field) && cut < rows_of(s, field) && s->work > 0;) {
            pb_remove_rows(fresh_trial(s), field, first, cut);
            first += keeps(s) ? 0 : cut;
        }
}

static void simplify_field(shrinker *s, const pb_field *field)
{
    if (field->optional) {
        pb_case_remove(fresh_trial(s), field->name);
        if (keeps(s))
            return;
    }
    if (field->type == PB_COUNT) {
        lower_count(s, field);
    } else if (field->type == PB_STEPS && rows_of(s, field) > 1) {
        pb_case_shape(fresh_trial(s), field->name, 1, 1);
        keeps(s);
    } else if (field->type == PB_POINTS || field->type == PB_POPULATION ||
               field->type == PB_VECTOR) {
        remove_rows(s, field);
    }
}

static void remove_features(shrinker *s)
{
    size_t d = pb_case_model(&s->best->c, s->fields).d;
    for (size_t k = d; k-- > 0 && d > 1 && s->work > 0;) {
        pb_remove_feature(fresh_trial(s), s->fields, k);
        d -= keeps(s);
    }
}

/* ---- round numbers ---- */

enum {
    ROUNDINGS = 8
};

/* From the roundest: 0, then 1 with the sign of x, then x to 1, 2, ... significant digits. */
static double rounded(double x, int roughness)
{
    if (roughness < 2 || x == 0)
        return roughness == 0 ? 0 : copysign(1, x);
    const int places = roughness - 2 - (int)floor(log10(fabs(x)));
    const double power = pow(10, abs(places));
    return places >= 0 ? round(x * power) / power : round(x / power) * power;
}

/* The last atom takes up the change, so that the others stay round. */
static void balance(const pb_entry *atoms)
{
    double rest = 1;
    for (size_t i = 0; i + 1 < atoms->rows; i++)
        rest -= *pb_entry_prob(atoms, i);
    *pb_entry_prob(atoms, atoms->rows - 1) = rest > 0 ? rounded(rest, 16) : 0;
}

static void round_knob(shrinker *s, size_t k)
{
    pb_knob knob[PB_MAX_KNOBS];
    for (int roughness = 0;
         roughness < ROUNDINGS && k < pb_find_knobs(knob, fresh_trial(s), s->fields); roughness++) {
        const double x = *knob[k].at, simple = rounded(x, roughness);
        if (simple == x)
            return;
        pb_turn(&knob[k], simple);
        if (knob[k].role == PB_KNOB_PROB) {
            balance(pb_case_find(&s->trial, knob[k].field->name));
            if (*knob[k].at != simple)
                return;
        }
        if (keeps(s))
            return;
    }
}

/* A search may drift to tiny or huge numbers. This takes all of one kind back towards 1. */
static void rescale(shrinker *s, size_t k)
{
    pb_knob knob[PB_MAX_KNOBS];
    for (int power = 0; power < 3; power++) {
        const size_t knobs = pb_find_knobs(knob, fresh_trial(s), s->fields);
        const double scale = pb_knob_scale(knob, knobs, &knob[k]),
                     target = pow(10, scale < 1 ? -power : power);
        if (fabs(log10(scale)) < power + 1 || (k > 0 && pb_same_kind(&knob[k], &knob[k - 1])) ||
            knob[k].role > PB_KNOB_COORDINATE)
            return;
        for (size_t other = 0; other < knobs; other++)
            if (pb_same_kind(&knob[k], &knob[other]))
                pb_turn(&knob[other], *knob[other].at / scale * target);
        if (keeps(s))
            return;
    }
}

/* ---- borrowed rows ---- */

#define MOST_OWNED 2e5 /* numbers, so that a witness stays a few megabytes */
#define HALVINGS 24    /* times the work of the case that was found */

typedef enum {
    EVERY_OTHER_ROW,
    FIRST_HALF,
    SECOND_HALF,
    ALL_ROWS
} half;

static bool keeps_half(shrinker *s, half rows, bool counts)
{
    pb_case *c = fresh_trial(s);
    bool changed = false;
    for (const pb_field *field = s->fields; field->name; field++) {
        const size_t n = rows_of(s, field);
        const double count =
            field->type == PB_COUNT ? floor(pb_case_number(c, field->name) / 2) : 0;
        if (counts && count >= 1 && count >= (double)field->least) {
            pb_case_set(c, field->name, count);
            changed = true;
        } else if ((field->type == PB_POINTS || field->type == PB_POPULATION) && rows != ALL_ROWS &&
                   n >= 4) {
            pb_keep_rows(c, field, rows == SECOND_HALF ? n / 2 : 0, rows == FIRST_HALF ? n / 2 : n,
                         rows == EVERY_OTHER_ROW ? 2 : 1);
            changed = true;
        }
    }
    return changed && keeps(s);
}

static bool halve(shrinker *s)
{
    for (int counts = 1; counts >= 0; counts--)
        for (half rows = EVERY_OTHER_ROW; rows < ALL_ROWS; rows++)
            if (keeps_half(s, rows, counts))
                return true;
    return keeps_half(s, ALL_ROWS, true);
}

/* Halves the case, and makes it an ordinary one if it is then small enough. */
static void shrink_borrowed(shrinker *s)
{
    const double work = s->work;
    s->work += HALVINGS * s->best->outcome.work;
    while (halve(s))
        continue;
    s->work = work;
    if (pb_case_size_if_owned(&s->best->c) <= MOST_OWNED) {
        pb_case_own(fresh_trial(s));
        keeps(s);
    }
}

void pb_shrink(pb_attempt *attempt, const pb_question *q, double work)
{
    shrinker s = {attempt, q, q->claim->measure->fields, .work = work, .progress = true};
    s.excess = fmin(excess_of(&attempt->outcome) / 2, 1e-3);
    if (pb_case_lender(&attempt->c) && work > 0)
        shrink_borrowed(&s);
    while (s.progress && s.work > 0 && !pb_case_lender(&attempt->c)) {
        s.progress = false;
        for (const pb_field *field = s.fields; field->name; field++)
            if (pb_case_find(&attempt->c, field->name))
                simplify_field(&s, field);
        remove_features(&s);
        pb_knob knob[PB_MAX_KNOBS];
        for (size_t k = 0, knobs = pb_find_knobs(knob, &attempt->c, s.fields);
             k < knobs && s.work > 0; k++) {
            rescale(&s, k);
            round_knob(&s, k);
        }
    }
    pb_case_clear(&s.trial);
}
