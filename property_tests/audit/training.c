/* `train` and `online`, as black boxes. */
#include <math.h>
#include <string.h>

#include "property_tests/audit/diagnosis.h"
#include "property_tests/audit/series.h"
#include "theorems/reference/buffer_law.h"

/* Two rows of zeros have no gradient, and give rounding nothing to work on. */
static void check_start(pb_audit *a)
{
    const pb_model *problem = a->problem;
    if (a->asked.file || problem->task->phi == &pb_kernel_map)
        return;
    pb_query *q = pb_new_query(*problem, 2, 1);
    q->z[0].y = 1, q->z[1].y = -1, q->eta[0] = 0.5;
    const double *w = pb_reply_to(a, q, 0);
    if (w && fabs(*w) > a->tolerance / 2)
        pb_accuse(a,
                  "the run does not start from 0: on two rows of zeros, which have no gradient, "
                  "w[0] is %g",
                  *w);
    pb_free_query(q);
}

static void report_untried(pb_audit *a, const pb_series_result *progress)
{
    size_t tried = 0;
    for (size_t k = 0; k < a->problems; k++) {
        tried += progress->tried[k];
        if (progress->tried[k] == 0 && strcmp(pb_check_in_hand(a), "train.support") == 0)
            pb_reject(a, "nothing could be tried on %s with the loss %s: %s",
                      a->problem[k].task->name, a->problem[k].g->name, progress->cause.message);
    }
    if (tried == 0 && pb_is_open(a))
        pb_pass_over(a, "skipped", "%s",
                     strcmp(pb_check_in_hand(a), "train.labels") == 0 ? "the labels are binary"
                                                                      : progress->cause.message);
}

/* Code that is given labels which it cannot take may fail in any way. */
static void conclude(pb_audit *a, pb_series_result *progress)
{
    report_untried(a, progress);
    if (progress->failed && pb_json_is(a->check, "verdict", "error") &&
        pb_has_graded_labels(progress->failed))
        pb_reword(a, "%s. If it takes only the labels +1 and -1, declare \"labels\": \"binary\"",
                  pb_json_get_text(a->check, "message"));
    if (progress->failed && pb_json_is(a->check, "verdict", "violated") && !a->asked.file &&
        !progress->failed->policy)
        pb_diagnose(a, progress->failed);
    pb_free_query(progress->failed);
}

static void run_series(pb_audit *a, const pb_reference *reference)
{
    pb_series_result progress = {0};
    pb_posing posing = pb_posing_for(a, reference, a->problem);
    posing.problem = NULL;
    if (strcmp(pb_check_in_hand(a), "train.support") == 0)
        check_start(a);
    for (size_t k = 0; pb_series_at(k); k++)
        if (strcmp(pb_series_at(k)->check, pb_check_in_hand(a)) == 0)
            pb_go_through(a, pb_series_at(k), &posing, &progress);
    conclude(a, &progress);
}

void pb_check_training(pb_audit *a)
{
    pb_reference reference;
    if (!pb_open_reference(a, &reference, &a->declared, false))
        return;
    if (a->replayed)
        pb_replay_run(a, &reference, strcmp(pb_check_in_hand(a), "train.support") != 0, false);
    else
        run_series(a, &reference);
    pb_close_reference(&reference);
}

/* ---- the average ---- */

static bool gives_average(pb_audit *a)
{
    pb_query *q = pb_new_query(*a->problem, 2, 1);
    q->x[0] = q->z[0].y = 1, q->z[1].y = -1, q->eta[0] = 0.5;
    if (!a->gives_average && !a->replayed)
        pb_reply_to(a, q, 0);
    pb_free_query(q);
    return a->gives_average || a->replayed;
}

void pb_check_average(pb_audit *a)
{
    static const pb_design designs[] = {
        {"+-", 1, 3, 3, 1, 0.4375},      {"+-+", 3, 3, 3, 1, 0.4375},
        {"+-", 1, 4, 4, 1, 1.75},        {"-+-", 2, 3, 3, 1.0 / 4, 0.875},
        {"+-", 2, 6, 40, 1, 0.3125},     {"+-", 130, 3, 3, 1, 0.4375},
        {"+-", 2, 4, 300, 1, 0.3125, 6}, {"+-+--", 3, 0, 1200, 1, 4, 6, PB_UNEVEN, .once = true},
    };
    pb_reference reference;
    pb_series_result progress = {0};
    if (a->asked.file)
        pb_pass_over(a, "skipped", "the def of --as has no average");
    else if (!gives_average(a) && pb_is_open(a))
        pb_pass_over(a, "skipped", "the subject gives no average");
    if (!pb_is_open(a) || !pb_open_reference(a, &reference, &a->declared, false))
        return;
    if (a->replayed) {
        pb_replay_run(a, &reference, false, true);
    } else {
        pb_go_through(a, &(pb_series){"", designs, PB_LENGTH(designs), 12, true},
                      &(pb_posing){&reference, NULL, a->declared.batch, .average = true},
                      &progress);
        conclude(a, &progress);
    }
    pb_close_reference(&reference);
}

/* ---- an online learner ---- */

static void check_policy(pb_audit *a, const pb_reference *reference, const char *policy,
                         pb_series_result *progress)
{
    static const struct {
        size_t slots;
        pb_design design;
    } streams[] = {
        {1, {"-+", 2, 2, 0, 1, 0.5, 3}},
        {1, {"-+-+", 2, 4, 0, 1, 0.4375, 300}},
        {4, {"-+", 2, 2, 0, 1, 0.5, 3}},
        {8, {"+--++-", 3, 6, 0, 1, 0.4375, 3}},
        {8, {"-+-+", 3, 4, 0, 1.0 / 4, 1.75, 3}},
        {2, {"--+++", 3, 5, 0, 1, 0.4375, 600}},
        {2, {"----+", 0, 1, 0, 1, 0.5, 1000, .features = PB_MARKED}},
        {3, {"------+", 0, 1, 0, 1, 0.5, 600, .features = PB_MARKED}},
        {2, {"2031", 2, 4, 0, 1, 0.4375, 24}},
        {64, {"+--", 70, 0, 0, 1, 8, 3, PB_UNEVEN, .rows = 50}},
        {12, {"-+", 8, 0, 0, 1, 1.0 / 64, 40, PB_EVEN, .rows = 300, .features = PB_MARKED}},
    };
    for (size_t k = 0; k < PB_LENGTH(streams) && pb_is_open(a); k++) {
        const size_t slots = streams[k].slots;
        pb_go_through(a, &(pb_series){"", &streams[k].design, 1, 0, true},
                      &(pb_posing){reference, NULL, 1, .policy = policy, .slots = slots}, progress);
        if (progress->failed && progress->failed->S.n <= slots &&
            pb_json_is(a->check, "verdict", "violated"))
            pb_reword(
                a,
                "the learner is right with one slot, which is never empty, but wrong while its "
                "buffer has unfilled slots: %s",
                pb_json_get_text(a->check, "message"));
    }
}

void pb_check_online(pb_audit *a)
{
    pb_reference reference;
    pb_series_result progress = {0};
    if (!pb_open_reference(a, &reference, &a->declared, true))
        return;
    for (const char *const *policy = pb_lawful_policies; *policy && !a->replayed; policy++)
        if (pb_subject_lists(a, "policies", *policy))
            check_policy(a, &reference, *policy, &progress);
    if (a->replayed)
        pb_replay_run(a, &reference, true, false);
    else
        conclude(a, &progress);
    pb_close_reference(&reference);
}
