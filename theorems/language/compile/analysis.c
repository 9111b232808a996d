/* What depends on what. Each question is answered for a register as a whole, by passing over the
 * code until nothing changes. */
#include "theorems/language/compile/compiler.h"
#include "theorems/language/run/natives.h"

static bool is_draw(const pb_instruction *at)
{
    return at->code >= PB_DO_MARK && at->code <= PB_DO_TRAIN;
}

static bool inherit(pb_register_facts *facts, const pb_instruction *at)
{
    bool random = is_draw(at) || facts[at->guard].random, changed = false;
    uint32_t keys = at->code == PB_DO_GRADIENT || at->code == PB_DO_RISK_GRADIENT ? PB_ON_A_GRADIENT
                    : at->code == PB_DO_PROPERTY && at->target >= PB_THE_KAPPA    ? PB_ON_A_CONSTANT
                                                                                  : 0;
    for (size_t k = 0; k < PB_INPUTS; k++) {
        random = random || facts[at->in[k]].random;
        keys |= facts[at->in[k]].keys;
    }
    for (pb_register_facts *to = facts + at->to; to < facts + at->to + pb_outputs(at); to++) {
        changed = changed || (random && !to->random) || (keys & ~to->keys);
        to->random = to->random || random;
        to->keys |= keys;
    }
    return changed;
}

/* The length of a sample that was drawn is not random, since it was asked for. */
static void settle_lengths(pb_compiler *c)
{
    pb_register *length = pb_keep(c->r, c->program->registers, sizeof *length);
    for (pb_instruction *at = c->code.at; at < c->code.at + c->code.count; at++)
        if (at->code == PB_DO_SAMPLE && !at->guard)
            length[at->to] = at->in[1];
        else if (at->code == PB_DO_LENGTH && length[at->in[0]])
            *at = (pb_instruction){
                PB_DO_MOVE, .to = at->to, {length[at->in[0]]}, at->guard, .syntax = at->syntax};
}

void pb_find_randomness(pb_compiler *c)
{
    pb_register_facts *facts = c->program->facts;
    settle_lengths(c);
    for (size_t k = 0; k < PB_MAX_FIELDS; k++)
        facts[c->program->key[k]].keys = c->program->key[k] ? UINT32_C(1) << k : 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (const pb_instruction *at = c->code.at; at < c->code.at + c->code.count; at++)
            changed = inherit(facts, at) || changed;
    }
}

/* ---- the setup and the body ---- */

static bool touches_the_body(const pb_program *p, const pb_instruction *at)
{
    const pb_observation *o = at->code == PB_DO_OBSERVE ? &p->observation[at->target] : NULL;
    bool found = is_draw(at) || p->facts[at->to].in_body;
    for (size_t k = 0; k < PB_INPUTS; k++)
        found = found || p->facts[at->in[k]].in_body;
    for (size_t k = 0; o && k < o->bindings; k++)
        found = found || p->facts[o->binding[k].from].in_body;
    return found;
}

static bool move_to_the_body(pb_compiler *c, bool *in_body, size_t first, size_t end)
{
    bool touches = false;
    for (size_t k = first; k < end && !in_body[first]; k++)
        touches = touches || touches_the_body(c->program, &c->code.at[k]);
    for (size_t k = first; k < end && touches; k++) {
        in_body[k] = true;
        for (pb_register r = 0; r < pb_outputs(&c->code.at[k]); r++)
            c->program->facts[c->code.at[k].to + r].in_body = true;
    }
    return touches;
}

static pb_code part_of(pb_compiler *c, const bool *in_body, bool wanted)
{
    const size_t count = c->code.count;
    pb_code part = {.at = pb_keep(c->r, count + 1, sizeof *part.at)};
    uint32_t *place = pb_keep(c->r, count + 1, sizeof *place);
    for (size_t k = 0; k <= count; k++) {
        place[k] = (uint32_t)part.count;
        if (k < count && in_body[k] == wanted)
            part.at[part.count++] = c->code.at[k];
    }
    for (pb_instruction *at = part.at; at < part.at + part.count; at++)
        at->target = pb_is_jump(at) ? place[at->target] : at->target;
    return part;
}

void pb_split_code(pb_compiler *c)
{
    pb_program *p = c->program;
    bool *in_body = pb_keep(c->r, c->code.count + 1, sizeof *in_body);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t first = 0, end; first < c->code.count; first = end)
            changed = move_to_the_body(c, in_body, first, end = pb_end_of_unit(&c->code, first)) ||
                      changed;
    }
    p->setup = part_of(c, in_body, false);
    p->body = part_of(c, in_body, true);
    for (size_t first = 0, end; first < p->body.count; first = end) {
        end = pb_end_of_unit(&p->body, first);
        for (const pb_instruction *at = p->body.at + first; at < p->body.at + end; at++)
            for (pb_register r = 0; r < pb_outputs(at); r++)
                p->facts[at->to + r].settled = end;
    }
}

/* ---- means that share no draw ---- */

static pb_register root_of(const pb_register *parent, pb_register r)
{
    while (parent[r])
        r = parent[r];
    return r;
}

static void join(const pb_program *p, pb_register *parent, pb_register one, pb_register other)
{
    one = root_of(parent, one), other = root_of(parent, other);
    if (one != other && p->facts[one].random && p->facts[other].random)
        parent[one > other ? one : other] = one > other ? other : one;
}

/* A line on the paths would be judged again in each experiment, so with one there is only one. */
void pb_separate_experiments(pb_compiler *c)
{
    pb_program *p = c->program;
    pb_register *parent = pb_keep(c->r, p->registers, sizeof *parent);
    for (const pb_instruction *at = p->body.at; at < p->body.at + p->body.count; at++) {
        if (at->code == PB_DO_OBSERVE && p->observation[at->target].kind == PB_SEE_PATH)
            return;
        for (size_t k = 0; k < PB_INPUTS; k++)
            join(p, parent, at->to, at->in[k]);
        for (pb_register r = 0; r < pb_outputs(at); r++)
            join(p, parent, at->to + r, r ? at->to : at->guard);
    }
    for (pb_observation *o = p->observation; o < p->observation + p->observations; o++)
        if (o->kind == PB_SEE_MEAN || o->kind == PB_SEE_TAIL)
            o->experiment = root_of(parent, o->binding->from);
}

/* ---- samples whose order cannot matter ----
 *
 * Let every row number be drawn uniformly from the size of one drawn sample, and be used only to
 * read or replace a row of that sample or of its copies; and let those be seen otherwise only by
 * risks, minimisers and `train`. Then permuting the sample and the row numbers together changes
 * nothing, so a walk may visit each multiset once. */

typedef enum {
    OTHER,
    A_COPY, /* of the sample */
    A_ROW
} role;

static void find_roles(const pb_code *code, role *of)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (const pb_instruction *at = code->at; at < code->at + code->count; at++) {
            const role made = at->code == PB_DO_SAMPLE                           ? A_COPY
                              : at->code == PB_DO_PICK || at->code == PB_DO_PAIR ? A_ROW
                              : at->code == PB_DO_MOVE || at->code == PB_DO_COPY ? of[at->in[0]]
                                                                                 : OTHER;
            for (pb_register r = 0; r < pb_outputs(at) && made != OTHER; r++) {
                changed = changed || of[at->to + r] == OTHER;
                of[at->to + r] = of[at->to + r] == OTHER ? made : of[at->to + r];
            }
        }
    }
}

static bool is_size_of(const pb_code *code, const role *of, pb_register r, pb_register size)
{
    size_t writes = 0, lengths = 0;
    for (const pb_instruction *at = code->at; at < code->at + code->count; at++) {
        writes += at->to == r;
        lengths += at->to == r && ((at->code == PB_DO_MOVE && at->in[0] == size) ||
                                   (at->code == PB_DO_LENGTH && of[at->in[0]] == A_COPY));
    }
    return r == size || (writes == 1 && lengths == 1);
}

static bool is_symmetric(const pb_compiler *c, const role *of, const pb_instruction *at,
                         pb_register size)
{
    const role to = of[at->to], a = of[at->in[0]], b = of[at->in[1]];
    const pb_observation *o =
        at->code == PB_DO_OBSERVE ? &c->program->observation[at->target] : NULL;
    bool untouched = to == OTHER;
    for (size_t k = 0; k < PB_INPUTS; k++)
        untouched = untouched && of[at->in[k]] == OTHER;
    for (size_t k = 0; o && k < o->bindings; k++)
        untouched = untouched && of[o->binding[k].from] == OTHER;
    /* clang-format off */
    switch (at->code) {
    case PB_DO_UNSET:         return true;
    case PB_DO_SAMPLE:        return b == OTHER;
    case PB_DO_PICK:
    case PB_DO_PAIR:          return is_size_of(&c->code, of, at->in[0], size);
    case PB_DO_MOVE:
    case PB_DO_COPY:          return to == a;
    case PB_DO_GET:           return untouched || (a == A_COPY && b == A_ROW && to == OTHER);
    case PB_DO_SET:           return untouched || (to == A_COPY && a == A_ROW && b == OTHER);
    case PB_DO_TRAIN:         return a == A_COPY && b == OTHER && !(at->target >> PB_RUN_PAIRS & 1U);
    case PB_DO_PERMUTATION:   return false;
    case PB_DO_LENGTH:
    case PB_DO_ARGMIN:
    case PB_DO_RISK:
    case PB_DO_RISK_GRADIENT: return to == OTHER;
    default:                  return untouched;
    }
    /* clang-format on */
}

/* A sample that only risks, minimisers and `train` see needs no order. Coupled samples share their
 * draws row by row, and so need one. */
static bool needs_no_order(const pb_code *code, const pb_instruction *sample)
{
    for (const pb_instruction *at = code->at; at < code->at + code->count; at++) {
        bool touches = at != sample && at->to == sample->to;
        const bool as_a_whole = at->code >= PB_DO_RISK ||
                                (at->code == PB_DO_TRAIN && !(at->target >> PB_RUN_PAIRS & 1U));
        for (size_t k = 0; k < PB_INPUTS; k++)
            touches =
                touches || (at->in[k] == sample->to && (!as_a_whole || pb_letter_of(at, k) == 'r'));
        if (touches || at->code == PB_DO_MARK)
            return false;
    }
    return true;
}

void pb_find_unordered_samples(pb_compiler *c)
{
    pb_instruction *sample = NULL;
    size_t samples = 0;
    for (pb_instruction *at = c->code.at; at < c->code.at + c->code.count; at++)
        if (at->code == PB_DO_SAMPLE) {
            c->program->facts[at->to].counted = needs_no_order(&c->code, at);
            sample = at, samples++;
        } else if (at->code == PB_DO_TRAIN) {
            c->program->facts[at->in[0]].trained = true;
        }
    if (samples != 1 || sample->guard)
        return;
    role *of = pb_keep(c->r, c->program->registers, sizeof *of);
    find_roles(&c->code, of);
    of[0] = OTHER;
    for (const pb_instruction *at = c->code.at; at < c->code.at + c->code.count; at++)
        if (!is_symmetric(c, of, at, sample->in[1]))
            return;
    sample->target = 1;
}
