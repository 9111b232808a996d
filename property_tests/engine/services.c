/* What the engine does for a measure, as one table, and the services that only text needs. */
#include <math.h>

#include "property_tests/engine/evaluation.h"
#include "theorems/language/run/machine.h"

static pb_terms terms(pb_lab *lab)
{
    const pb_evaluation *state = pb_evaluation_of(lab);
    const pb_question *q = state->question;
    const pb_budget *budget = state->budget;
    pb_terms t = {budget->limit > 0 ? fmin(budget->limit - state->outcome->work, PB_MAX_WORK)
                                    : PB_MAX_WORK,
                  fmax(budget->coarseness, 1), q->uses, .precise = budget->precise, &pb_balls};
    t.bytes = budget->bytes;
    t.exact_kappa = budget->exact_kappa;
    t.worst = q->worst;
    for (size_t k = 0; k < q->conditions; k++)
        t.waived |= (uint64_t)!q->condition[k].formula << k;
    return t;
}

static void charge(pb_lab *lab, double work)
{
    pb_evaluation_of(lab)->outcome->work += work;
}

static void note(pb_lab *lab, pb_note which)
{
    pb_evaluation_of(lab)->outcome->noted[which] = true;
}

static __attribute__((noreturn)) void refuse(pb_lab *lab, const char *reason)
{
    pb_refuse_as_too_large(pb_evaluation_of(lab), reason);
}

static __attribute__((noreturn)) void leave_undecided(pb_lab *lab, const char *reason)
{
    pb_overflowed(pb_evaluation_of(lab), reason);
}

static double get(pb_lab *lab, const char *name)
{
    return pb_evaluation_of(lab)->value[pb_symbol_named(pb_evaluation_of(lab), name)];
}

static void put(pb_lab *lab, const char *name, pb_interval x)
{
    pb_serve_put(lab, pb_symbol_named(pb_evaluation_of(lab), name), x);
}

static bool needs(pb_lab *lab, const char *name)
{
    return pb_evaluation_of(lab)->question->uses >> pb_symbol_named(pb_evaluation_of(lab), name) &
           1U;
}

const pb_services pb_all_services = {
    {pb_serve_allocate, pb_serve_defer, pb_serve_stop, pb_serve_spend, put, get, needs,
     pb_serve_admit, pb_serve_judge, pb_serve_estimate, pb_serve_compare, pb_serve_rung},
    terms,
    charge,
    note,
    refuse,
    leave_undecided,
    pb_serve_put,
    pb_serve_assume,
    pb_serve_admit_so_far,
    pb_serve_matters,
    pb_serve_judge_line};
