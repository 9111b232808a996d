/* Equal seeds give equal draws, so two runs with one seed have the joint law of coupled ones. */
#include <math.h>
#include <stdlib.h>

#include "core/numeric/vector.h"
#include "property_tests/audit/compare.h"
#include "property_tests/audit/series.h"

enum {
    RUNS = 12
};

static void check_same_seed(pb_audit *a, const pb_reference *reference, pb_query *q, size_t runs)
{
    const size_t length = pb_result_length(q);
    double *again = pb_require_memory(calloc(length, sizeof *again)), scale = 0;
    for (size_t k = 0; k < runs; k++) {
        const double *w = pb_reply_to(a, q, k);
        if (!w || !pb_ask(a, json_incref(a->request), NULL) || !pb_read_run(a, again, NULL, length))
            break;
        scale = fmax(scale, pb_norm(w, length));
        if (pb_largest_gap(w, again, length, INFINITY) >
            4 * a->tolerance * scale + reference->floor)
            pb_accuse(
                a,
                "equal seeds give different runs on the same data, so twin runs cannot be coupled");
    }
    free(again);
}

/* With other labels, or else with other features. */
static pb_query *twin_of(const pb_query *q, const char *labels)
{
    const size_t n = q->S.n, d = q->S.d;
    pb_query *twin = pb_copy_query(q);
    for (size_t i = 0; i < n && labels; i++)
        twin->z[i].y = labels[i] == '+' ? 1 : -1;
    for (size_t k = 0; k < n * d && !labels; k++)
        twin->x[k] = -0.75 * q->x[(k + d) % (n * d)];
    return twin;
}

/* Takes over the query. Twins count only where the reference gives them the same pairs. */
static void compare_and_free(pb_audit *a, const pb_reference *reference, pb_query *q)
{
    pb_runner *runner = pb_new_runner(reference, q);
    pb_walk_reference(runner);
    pb_runs pilot = pb_sample_reference(runner, 1, RUNS);
    pb_clear_runs(&pilot);
    q->whole_law = runner->walk.count == 0 || !q->twin;
    q->runs = q->twin ? (runner->walk.count > 0 ? RUNS : 2 * RUNS) : 20 * RUNS;
    if (runner->ending == PB_RAN && !runner->uncoupled && !runner->wild)
        pb_compare(a, runner, q);
    if (q->twin && pb_json_is(a->check, "verdict", "violated"))
        pb_json_put(a->check, "twin", json_copy(q->twin->request));
    pb_free_runner(runner);
    pb_free_query(q);
}

/* The draws are blamed only if each run alone is right, and its law shows that of the pairs. The
 * law of a run on binary labels does not tell (i_t, i_{t-1}) from (i_{t-1}, i_t). */
static void check_twins(pb_audit *a, const pb_reference *reference, const pb_query *q,
                        const char *labels)
{
    pb_query *twins = pb_copy_query(q);
    twins->twin = twin_of(q, labels);
    compare_and_free(a, reference, twins);
    if (!pb_json_is(a->check, "verdict", "violated"))
        return;
    json_t *check = pb_step_aside(a);
    compare_and_free(a, reference, pb_copy_query(q));
    compare_and_free(a, reference, twin_of(q, labels));
    const bool right_alone = pb_step_back(a, check),
               chained = reference->variant.sampling == PB_PREVIOUS_ROW;
    if (right_alone && (chained || a->asked.file))
        pb_reword(a,
                  "each run alone has the right law, but with one seed, the runs on two samples "
                  "with other "
                  "%s are not those of one sequence of the declared pairs%s %s",
                  labels ? "labels" : "values", chained ? ", which have the new row first" : "",
                  pb_where(q).message);
    else if (right_alone)
        pb_reword(a,
                  "the draws depend on the data's %s: with one seed, two samples of one size get "
                  "different pairs, which uncouples twin runs %s",
                  labels ? "labels" : "values", pb_where(q).message);
    else
        pb_reword(a,
                  "twin runs cannot be compared, since one alone is not the declared algorithm's: "
                  "see train.support and train.law %s",
                  pb_where(q).message);
}

static void check_designs(pb_audit *a, const pb_reference *reference)
{
    static const struct {
        pb_design design;
        const char *labels;
    } twins[] = {{{"+-+", 2, 2, 2, 1, 0.4375}},
                 {{"+-+-", 3, 2, 2, 1, 0.4375}},
                 {{"+-+", 2, 2, 2, 1, 0.4375}, "+--"},
                 {{"+-+-", 3, 2, 2, 1, 0.4375}, "--++"},
                 {{"+-+-", 3, 2, 2, 1, 0.4375}, "+-++"},
                 {{"+-", 4, 0, 100, 1, 2, .pace = PB_UNEVEN, PB_IN_PAIRS, 70, .once = true}}};
    const size_t rounds = a->problems > 2 ? a->problems : 2;
    for (size_t k = 0; k < rounds * PB_LENGTH(twins) && pb_is_open(a); k++) {
        const pb_design *design = &twins[k / rounds].design;
        const char *labels = twins[k / rounds].labels;
        if ((design->once && k % rounds > 0) ||
            (labels && reference->variant.sampling == PB_STRATIFIED))
            continue;
        const pb_posing posing = pb_posing_for(a, reference, &a->problem[k % a->problems]);
        pb_posed posed = pb_pose(&posing, design, &a->source);
        if (posed.query && !labels)
            check_same_seed(a, reference, posed.query, RUNS);
        if (posed.query && pb_is_open(a))
            check_twins(a, reference, posed.query, labels);
        pb_clear_posed(&posed);
    }
}

void pb_check_coupling(pb_audit *a)
{
    pb_reference reference;
    if (!pb_open_reference(a, &reference, &a->declared, false))
        return;
    if (!a->replayed) {
        check_designs(a, &reference);
    } else if (json_object_get(a->replayed, "twin")) {
        pb_replay_run(a, &reference, false, false);
    } else {
        pb_query *q = pb_query_of_request(a, json_object_get(a->replayed, "request"));
        if (q)
            check_same_seed(a, &reference, q, RUNS);
        pb_free_query(q);
    }
    pb_close_reference(&reference);
}
