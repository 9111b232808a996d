/* A guess is named only if the subject passes the checks of `train` with it for its declaration.
 *
 * Each query that has refuted a guess is kept as evidence, which the next must first explain. Where
 * no single change explains it all, the one that explains the most is kept, and another is added.
 */
#include "property_tests/audit/diagnosis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/audit/compare.h"
#include "property_tests/audit/series.h"

#define MOST_WORK 1.2e10 /* after which no guess is begun; nor after twice that in the audit */

enum {
    MOST_EVIDENCE = 40,
    MOST_CHANGES = 5,
    ALL = MOST_EVIDENCE + 1
};

typedef struct {
    pb_audit *a;
    pb_query *failed;
    const pb_model *problem;
    double last_work; /* of the audit, at which a guess may begin */
    pb_query *evidence[MOST_EVIDENCE];
    size_t queries;
    pb_variant near, best;
    size_t explained; /* by the best: so many queries in order, or ALL if it passes the checks */
} inquiry;

/* ---- trying a guess ---- */

static void compare_on(pb_audit *a, const pb_reference *reference, pb_query *q)
{
    if (pb_has_binary_labels(&reference->variant) && pb_has_graded_labels(q))
        return;
    pb_runner *runner = pb_new_runner(reference, q);
    pb_walk_reference(runner);
    if (runner->ending != PB_RAN)
        pb_accuse(a, "%s", runner->cause.message);
    else
        pb_compare(a, runner, q);
    pb_free_runner(runner);
}

/* Returns the query that the subject fails, if any. With no problem, all are tried. */
static pb_query *run_checks(pb_audit *a, const pb_reference *reference, const pb_model *problem)
{
    const pb_effort effort = a->asked.effort;
    pb_series_result progress = {0};
    a->asked.effort = PB_QUICK;
    for (size_t k = 0; pb_series_at(k); k++)
        pb_go_through(a, pb_series_at(k),
                      &(pb_posing){reference, problem, reference->variant.batch}, &progress);
    a->asked.effort = effort;
    return progress.failed;
}

static size_t explained_by(inquiry *i, const pb_variant *guess)
{
    pb_audit *a = i->a;
    pb_reference reference;
    json_t *check = pb_step_aside(a);
    size_t k = 0;
    if (pb_open_reference(a, &reference, guess, false)) {
        while (k < i->queries && (compare_on(a, &reference, i->evidence[k]), pb_is_open(a)))
            k++;
        if (k == MOST_EVIDENCE)
            pb_accuse(a, "there is no room for more evidence");
        pb_query *failed =
            pb_is_open(a) && !i->failed->average ? run_checks(a, &reference, i->problem) : NULL;
        if (failed)
            i->evidence[i->queries++] = failed;
        pb_close_reference(&reference);
    }
    return pb_step_back(a, check) ? ALL : k;
}

static bool is_same(const pb_variant *one, const pb_variant *other)
{
    json_t *a = pb_variant_json(one), *b = pb_variant_json(other);
    const bool same = json_equal(a, b) && one->slip == other->slip;
    json_decref(a), json_decref(b);
    return same;
}

static bool is_spent(const inquiry *i)
{
    return i->a->work > i->last_work;
}

static bool hear(void *context, const pb_variant *guess)
{
    inquiry *i = context;
    const size_t explained = is_same(guess, &i->near) ? 0 : explained_by(i, guess);
    if (explained > i->explained)
        i->best = *guess, i->explained = explained;
    return explained == ALL || is_spent(i);
}

/* ---- the search ---- */

static void add_probes(inquiry *i, const pb_design *designs, size_t count)
{
    pb_reference reference;
    json_t *check = pb_step_aside(i->a);
    if (pb_open_reference(i->a, &reference, &i->a->declared, false)) {
        for (const pb_design *design = designs; design < designs + count; design++) {
            pb_posed posed =
                pb_pose(&(pb_posing){&reference, i->problem, i->a->declared.batch, 3e5}, design,
                        &i->a->source);
            if (posed.query) {
                posed.query->runs = design->runs ? design->runs : 12;
                posed.query->whole_law = design->runs > 0;
                i->evidence[i->queries++] = posed.query;
            }
            pb_free_runner(posed.runner);
        }
        pb_close_reference(&reference);
    }
    pb_step_back(i->a, check);
}

static void forget(inquiry *i)
{
    while (i->queries > 0)
        if (i->evidence[--i->queries] != i->failed)
            pb_free_query(i->evidence[i->queries]);
}

static bool search(inquiry *i, size_t changes)
{
    i->evidence[i->queries++] = i->failed;
    i->near = i->best = i->a->declared;
    i->explained = explained_by(i, &i->best);
    if (i->explained == ALL) { /* the accusation has not come again */
        i->explained = 0;
        return false;
    }
    for (size_t change = 0; change < changes && i->explained < i->queries && !is_spent(i);
         change++) {
        const size_t before = i->explained;
        i->near = i->best;
        explained_by(i, &i->near); /* to leave its witness */
        pb_guess(i->a, &i->near, i->evidence[before], hear, i);
        if (i->explained == before)
            break;
    }
    return i->explained == ALL;
}

/* A change that helped on the way may not be needed in the end. */
static void undo_needless_changes(inquiry *i)
{
    static const char *const keys[] = {"labels", "margin", "batch",      "ridge",   "momentum",
                                       "radius", "steps",  "last_batch", "sampling"};
    json_t *declared = pb_variant_json(&i->a->declared);
    pb_variant v = i->best;
    pb_error error;
    v.slip = NULL;
    i->best = i->best.slip && explained_by(i, &v) == ALL ? v : i->best;
    for (size_t k = 0; k < PB_LENGTH(keys); k++) {
        json_t *undone = pb_variant_json(&i->best), *value = json_object_get(declared, keys[k]);
        json_object_set_new(undone, keys[k], value ? json_incref(value) : json_null());
        const bool legal = pb_variant_read(&v, undone, &error) == PB_OK;
        v.slip = i->best.slip, v.c = i->best.c;
        if (legal && !is_same(&v, &i->best) && explained_by(i, &v) == ALL)
            i->best = v;
        json_decref(undone);
    }
    json_decref(declared);
}

/* The first probes refute most guesses cheaply. On the large rows of the second ones, w is so small
 * that no ridge, ball or margin is felt, and so the keys show one after another. */
static bool find_explanation(inquiry *i)
{
    static const pb_design cheap[] = {{"+-", 1, 1, 1, 1, 0.5},
                                      {"+-+", 2, 1, 1, 1, 0.5, 200},
                                      {"+-", 2, 2, 2, 1, 0.4375},
                                      {"+-", 1, 3, 3, 1, 0.4375},
                                      {"-+-", 2, 2, 2, 1.0 / 4, 1.75, 100}};
    const double large = i->a->single ? 0x1p5 : 0x1p14;
    const pb_design apart[] = {
        {"+-", 1, 1, 1, large, 1.0 / 64, 0},   {"+-+", 2, 1, 1, large, 1.0 / 64, 0},
        {"+-", 1, 1, 1, large, 1.0 / 64, 200}, {"+-+", 2, 1, 1, large, 1.0 / 64, 200},
        {"+-", 1, 2, 2, large, 1.0 / 64, 0},   {"+-", 1, 2, 2, large, 1.0 / 64, 200},
        {"+-", 1, 3, 3, large, 1.0 / 64, 0},   {"+-", 1, 2, 2, 1.0 / 4, 1.0 / 64, 0}};
    if (i->failed->average)
        return search(i, 1);
    add_probes(i, cheap, PB_LENGTH(cheap));
    if (search(i, 2) || is_spent(i))
        return i->explained == ALL;
    forget(i);
    add_probes(i, apart, PB_LENGTH(apart));
    add_probes(i, cheap, PB_LENGTH(cheap));
    return search(i, MOST_CHANGES);
}

/* ---- in words ---- */

static void write_change(FILE *text, const char *key, const json_t *value, size_t *changes)
{
    static const char *const plain[][2] = {
        {"margin", "margin 1"},
        {"batch", "batch 1"},
        {"sampling", "sampling uniform"},
        {"steps", "the request's own steps"},
        {"last_batch", "batches that run on into the next epoch"}};
    size_t k = 0;
    while (k < PB_LENGTH(plain) && strcmp(plain[k][0], key) != 0)
        k++;
    fputs((*changes)++ ? " and " : "this is SGD with ", text);
    if (!value && k < PB_LENGTH(plain))
        fputs(plain[k][1], text);
    else if (!value)
        fprintf(text, "no %s", key);
    else if (json_is_string(value))
        fprintf(text, "%s %s", key, json_string_value(value));
    else
        fprintf(text, "%s %.8g", key, json_number_value(value));
}

static size_t write_changes(FILE *text, json_t *declared, json_t *found)
{
    const char *key;
    json_t *value;
    size_t changes = 0;
    json_object_foreach (found, key, value)
        if (!json_equal(value, json_object_get(declared, key)))
            write_change(text, key, value, &changes);
    json_object_foreach (declared, key, value)
        if (!json_object_get(found, key))
            write_change(text, key, NULL, &changes);
    return changes;
}

static void write_slip(FILE *text, const pb_variant *declared, const pb_variant *found)
{
    char *rest = NULL;
    const double factor = strtod(found->steps, &rest);
    if (found->slip) {
        fputs(found->slip->message, text);
        if (found->slip->argument && strstr(found->slip->argument, "=c"))
            fprintf(text, " %.8g", found->c);
        fputs("; otherwise ", text);
    } else if (strcmp(found->steps, declared->steps) != 0 && rest > found->steps &&
               (*declared->steps ? strncmp(rest, "*(", 2) : strcmp(rest, "*eta")) == 0) {
        fprintf(text, "steps are %.8g times the definition's: ", factor);
    } else if (found->sampling == PB_WITH_DIAGONAL && declared->sampling != PB_WITH_DIAGONAL) {
        fputs("i = j is drawn: ", text);
    }
}

static bool suits_all_problems(inquiry *i)
{
    pb_reference reference;
    json_t *check = pb_step_aside(i->a);
    if (i->a->problems > 1 && !i->failed->average &&
        pb_open_reference(i->a, &reference, &i->best, false)) {
        pb_free_query(run_checks(i->a, &reference, NULL));
        pb_close_reference(&reference);
    }
    return pb_step_back(i->a, check);
}

static void write_explanation(FILE *text, inquiry *i)
{
    json_t *declared = pb_variant_json(&i->a->declared), *found = pb_variant_json(&i->best);
    const bool everywhere = suits_all_problems(i);
    if (!everywhere)
        fprintf(text, "on %s with the loss %s, but not on all that is listed, ",
                i->problem->task->name, i->problem->g->name);
    write_slip(text, &i->a->declared, &i->best);
    if (write_changes(text, declared, found) == 0)
        fputs("the code is as declared", text);
    if (everywhere && !i->best.slip) {
        fputs("; declare it so, if it is meant: \"variant\": ", text);
        pb_json_write_line(text, found);
        json_object_set(i->a->check, "fits", found);
    }
    json_decref(declared), json_decref(found);
}

void pb_diagnose(pb_audit *a, pb_query *failed)
{
    const double most =
        MOST_WORK * (a->asked.effort == PB_QUICK ? 0.4 : (double)pb_at_effort(a, 1));
    inquiry i = {a, failed, pb_replayed_problem(a, failed->request),
                 fmin(a->work + most, 2 * most)};
    const char *finding = pb_json_get_text(a->check, "message");
    if (is_spent(&i)) {
        pb_reword(a, "%s. It takes runs too long for other variants to be tried at this effort",
                  finding);
    } else if (find_explanation(&i)) {
        pb_text words;
        FILE *text = pb_text_stream(&words);
        undo_needless_changes(&i);
        write_explanation(text, &i);
        fclose(text);
        pb_reword(a, "%s. Against the declaration, %s", words.bytes, finding);
        free(words.bytes);
    } else if (!a->broken && !pb_interruption()) {
        pb_reword(a, "%s. No variant near the declared one fits%s", finding,
                  is_spent(&i) ? ", of those that could be tried" : "");
    }
    forget(&i);
}
