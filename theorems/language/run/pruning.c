/* One pass from the end of the body, in which a loop or a branch stays or goes as a whole. So does
 * an argument of `coupled`, whose draws must keep in step with those of the others. */
#include "theorems/language/run/pruning.h"

#include <string.h>

typedef struct {
    pb_program program;
    uint64_t uses;
    bool *needed; /* of each register */
} pruning;

static size_t end_of_part(const pb_code *code, size_t first)
{
    const pb_instruction *before = &code->at[first - (first > 0)];
    size_t end = pb_end_of_unit(code, first);
    if (first > 0 &&
        (before->code == PB_DO_MARK || (before->code == PB_DO_REWIND && !before->target)))
        for (end = first; code->at[end].code != PB_DO_REWIND || code->at[end].to != before->to;)
            end++;
    return end > first ? end : first + 1;
}

static const pb_observation *observation_of(const pruning *p, const pb_instruction *at)
{
    return at->code == PB_DO_OBSERVE ? &p->program.observation[at->target] : NULL;
}

static bool is_needed(const pruning *p, const pb_instruction *at)
{
    const pb_observation *o = observation_of(p, at);
    if (o && (o->kind == PB_SEE_MEAN || o->kind == PB_SEE_TAIL))
        return p->uses >> o->index & 1U || (o->on_ladder && p->uses >> o->slope & 1U);
    bool needed = o || at->code == PB_DO_MARK || at->code == PB_DO_REWIND;
    for (pb_register r = 0; r < pb_outputs(at); r++)
        needed = needed || p->needed[at->to + r];
    return needed;
}

static void keep(pruning *p, pb_instruction *first, const pb_instruction *end)
{
    for (const pb_instruction *at = first; at < end; at++) {
        const pb_observation *o = observation_of(p, at);
        for (size_t k = 0; k < PB_INPUTS; k++)
            p->needed[at->in[k]] = true;
        for (size_t k = 0; o && k < o->bindings; k++)
            p->needed[o->binding[k].from] = true;
    }
    for (pb_instruction *at = first; at < end; at++)
        for (pb_register r = 0; at->code == PB_DO_TRAIN && r < PB_RUN_RESULTS; r++)
            at->target &= ~((uint32_t)!p->needed[at->to + r] << r);
}

pb_program pb_pruned(pb_lab *lab, const pb_program *program, uint64_t uses)
{
    pruning p = {*program, uses, pb_allocate(lab, program->registers, sizeof(bool))};
    const size_t count = program->body.count;
    pb_instruction *code = p.program.body.at =
        memcpy(pb_allocate(lab, count + 1, sizeof *code), program->body.at, count * sizeof *code);
    size_t *start = pb_allocate(lab, count + 1, sizeof *start), parts = 0;
    for (; start[parts] < count; parts++)
        start[parts + 1] = end_of_part(&program->body, start[parts]);

    for (uint32_t next = (uint32_t)count; parts-- > 0;) {
        pb_instruction *first = code + start[parts], *end = code + start[parts + 1];
        bool needed = false;
        for (const pb_instruction *at = first; at < end; at++)
            needed = needed || is_needed(&p, at);
        for (pb_instruction *at = first; at < end && !needed; at++)
            *at = (pb_instruction){PB_DO_JUMP, .target = next, .syntax = at->syntax};
        if (needed) {
            keep(&p, first, end);
            next = (uint32_t)start[parts];
        }
    }
    return p.program;
}
