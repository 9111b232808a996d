#include "theorems/language/run/ranges.h"

#include <math.h>

enum {
    PATIENT_PASSES = 3 /* after which an end that still moves goes to 0, or to infinity */
};

static const pb_range nothing = {INFINITY, -INFINITY}, everything = {-INFINITY, INFINITY},
                      nonnegative = {0, INFINITY}, zero = {0, 0};

/* What no draw decides is the same on every path as on the last. */
static pb_range as_it_stands(const pb_machine *m, pb_register r)
{
    const unsigned levels = pb_levels(m->program->facts[r].type);
    const double *x = levels ? m->list[r].item : (const double *)m->number + r;
    pb_range range = nothing;
    for (size_t k = 0; levels <= 1 && k < (levels ? m->list[r].length : 1); k++)
        range = pb_hull(range, isnan(x[k]) ? everything : (pb_range){x[k], x[k]});
    return levels <= 1 ? range : everything;
}

static pb_range enclose(pb_operation operation, pb_range a, pb_range b)
{
    if (a.lo > a.hi || b.lo > b.hi)
        return nothing;
    /* A divisor that is only known not to be negative still keeps the sign. */
    if (operation == PB_DIVIDE && b.lo == 0)
        return (pb_range){a.lo >= 0 ? 0 : -INFINITY, a.hi <= 0 ? 0 : INFINITY};
    const pb_range range = pb_enclose(operation, a, b);
    return isnan(range.lo) || isnan(range.hi) ? everything : range;
}

static pb_range range_made(const pb_machine *m, const pb_instruction *at, const pb_range *in,
                           pb_register output)
{
    const bool same = at->in[0] == at->in[1];
    const pb_range *a = in, *b = in + 1, *c = in + 2;
    /* clang-format off */
    switch (at->code) {
    case PB_DO_MOVE: case PB_DO_COPY: case PB_DO_GET: case PB_DO_VIEW: case PB_DO_APPEND:
    case PB_DO_EXTEND: case PB_DO_SLICE: case PB_DO_RUNG:
                            return *a;
    case PB_DO_SET:         return *b;
    case PB_DO_MEAN:        return *c;
    case PB_DO_UNSET:
    case PB_DO_JUMP:        return nothing;
    case PB_DO_CLEAR:       return m->program->facts[at->to].type.lists ? nothing : zero;
    case PB_DO_ZEROS:       return zero;
    case PB_DO_ENTER:
    case PB_DO_NEXT:        return pb_hull(*a, *b);
    case PB_DO_PICK: case PB_DO_PAIR: case PB_DO_PERMUTATION:
                            return (pb_range){0, a->hi - 1};
    case PB_DO_BINOMIAL:    return (pb_range){0, a->hi};
    case PB_DO_COIN:        return (pb_range){0, 1};
    case PB_DO_LABEL:       return m->examples->model.task && m->examples->model.task->binary ? (pb_range){-1, 1} : everything;
    case PB_DO_LENGTH: case PB_DO_NORM: case PB_DO_PROPERTY:
                            return nonnegative;
    case PB_DO_LOSS:
    case PB_DO_RISK:        return (pb_range){0, m->examples->constants.B};
    case PB_DO_DOT:         return same ? nonnegative : everything;
    case PB_DO_TRAIN:       return output == PB_RUN_LOSSES || output == PB_RUN_PAIRS ? nonnegative : everything;
    case PB_DO_OPERATE:     return same && at->operation == PB_MULTIPLY ? enclose(PB_POWER, *a, (pb_range){2, 2})
                                   : at->operation <= PB_PI ? (pb_range){2, 4} : enclose(at->operation, *a, *b);
    default:                return everything;
    }
    /* clang-format on */
}

static bool widen(pb_range *range, pb_range more, bool patient)
{
    const pb_range before = *range;
    *range = pb_hull(before, more);
    if (!patient && before.lo <= before.hi && range->lo < before.lo)
        range->lo = range->lo >= 0 ? 0 : -INFINITY;
    if (!patient && before.lo <= before.hi && range->hi > before.hi)
        range->hi = range->hi <= 0 ? 0 : INFINITY;
    return range->lo != before.lo || range->hi != before.hi;
}

/* A register that the body has finished with, and that is not random, is known exactly. */
static bool pass_over(pb_range *range, const pb_machine *m, bool patient)
{
    const pb_program *p = m->program;
    bool changed = false;
    for (size_t k = 0; k < p->body.count; k++) {
        const pb_instruction *at = &p->body.at[k];
        pb_range in[3];
        for (size_t j = 0; j < 3; j++) {
            const pb_register_facts *facts = &p->facts[at->in[j]];
            const bool known = facts->in_body && !facts->random && facts->settled <= k &&
                               pb_levels(facts->type) == 0;
            in[j] = known ? as_it_stands(m, at->in[j]) : range[at->in[j]];
        }
        for (pb_register output = 0; output < pb_outputs(at); output++)
            changed =
                widen(&range[at->to + output], range_made(m, at, in, output), patient) || changed;
    }
    return changed;
}

void pb_infer_ranges(pb_range *range, const pb_machine *m)
{
    for (pb_register r = 0; r < m->program->registers; r++) {
        const pb_register_facts *facts = &m->program->facts[r];
        range[r] = facts->in_body                      ? nothing
                   : facts->type.base == PB_OF_NUMBERS ? as_it_stands(m, r)
                                                       : everything;
    }
    for (size_t pass = 0; pass_over(range, m, pass < PATIENT_PASSES); pass++)
        continue;
}
