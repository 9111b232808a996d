#include "property_tests/run/verify.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    pb_question question;
    size_t first_job, attempts;
    pb_attempt **attempt;
    atomic_size_t unfinished;
} claim_jobs;

/* The attempts on all claims form one list of jobs, so that no thread waits for a slow claim. */
typedef struct {
    const pb_plan *plan;
    pb_listener listener;
    claim_jobs *claim;
    size_t count, jobs;
    atomic_size_t first_failure;
    atomic_bool out_of_memory;
} job_list;

/* A claim with no attempts still has one job, which concludes it. */
static size_t jobs_of(const claim_jobs *d)
{
    return d->attempts > 0 ? d->attempts : d->question.claim != NULL;
}

static pb_status open_claim(job_list *c, claim_jobs *d, const pb_claim *claim, pb_error *error)
{
    d->first_job = c->jobs;
    if (!claim)
        return PB_OK;
    const pb_status status = pb_question_ask(&d->question, claim, &c->plan->conjecture, error);
    if (status != PB_OK)
        return status;
    d->attempts = pb_agenda_for(&d->question, c->plan).total;
    d->attempt = calloc(d->attempts + 1, sizeof(pb_attempt *));
    d->unfinished = jobs_of(d);
    c->jobs += jobs_of(d);
    return d->attempt ? PB_OK : pb_out_of_memory(error);
}

static void close_claim(claim_jobs *d)
{
    for (size_t k = 0; d->attempt && k < d->attempts; k++) {
        if (d->attempt[k])
            pb_case_clear(&d->attempt[k]->c);
        free(d->attempt[k]);
    }
    free(d->attempt);
    d->attempt = NULL;
    pb_question_clear(&d->question);
}

static void conclude(job_list *c, size_t k)
{
    claim_jobs *d = &c->claim[k];
    pb_finding finding = {&d->question, c->plan, d->attempt, .attempts = d->attempts};
    pb_conclude(&finding);
#pragma omp critical(pb_verify)
    {
        c->listener.hear(c->listener.context, k, &finding);
        if (!finding.ok && c->plan->fail_fast && k < c->first_failure)
            c->first_failure = k;
    }
    pb_case_clear(&finding.witness.c);
    close_claim(d);
}

static void run_job(job_list *c, size_t job)
{
    size_t k = c->count - 1;
    while (c->claim[k].first_job > job)
        k--;
    claim_jobs *d = &c->claim[k];
    const size_t number = job - d->first_job;
    if (k > c->first_failure || c->out_of_memory)
        return;
    if (number < d->attempts) {
        d->attempt[number] = malloc(sizeof(pb_attempt));
        if (!d->attempt[number]) {
            c->out_of_memory = true;
            return;
        }
        pb_make_attempt(d->attempt[number], &d->question, c->plan, number);
        /* That is no finding about the claim, and must not be saved as one. */
        if (strstr(d->attempt[number]->outcome.reason, "out of memory")) {
            c->out_of_memory = true;
            return;
        }
    }
    if (--d->unfinished == 0)
        conclude(c, k);
}

pb_status pb_verify(const pb_claim *const *claims, size_t count, const pb_plan *plan,
                    pb_listener listener, pb_error *error)
{
    job_list c = {plan, listener, calloc(count + 1, sizeof(claim_jobs)), count,
                  .first_failure = count};
    if (!c.claim)
        return pb_out_of_memory(error);
    pb_status status = PB_OK;
    for (size_t k = 0; k < count && status == PB_OK; k++)
        status = open_claim(&c, &c.claim[k], claims[k], error);
    const size_t jobs = status == PB_OK ? c.jobs : 0;
#pragma omp parallel for schedule(dynamic)
    for (size_t job = 0; job < jobs; job++)
        run_job(&c, job);
    for (size_t k = 0; k < count; k++)
        close_claim(&c.claim[k]);
    free(c.claim);
    return c.out_of_memory ? pb_out_of_memory(error) : status;
}
