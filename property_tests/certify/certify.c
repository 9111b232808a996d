#include <math.h>

#include "property_tests/certify/balls.h"
#include "theorems/losses.h"
#include "theorems/measure/chaos.h"
#include "theorems/measure/one_pair.h"
#include "theorems/measure/twins.h"

#define ROUNDING 1e-9 /* of the largest quantity: an excess below it is no sign of faulty code */

/* A measure is known by its `run`: a plugin may give its own any name, and ours is then a copy. */
static const struct {
    const pb_measure *measure;
    void (*read)(pb_appraisal *a);
} readings[] = {
    {&pb_measure_loss, pb_read_loss},
    {&pb_measure_step, pb_read_step},
    {&pb_measure_twin_steps, pb_read_twin_steps},
    {&pb_measure_chaos, pb_read_chaos},
};

arb_ptr pb_ball_named(pb_appraisal *a, const char *name)
{
    const size_t symbol = pb_scope_find(&a->q->scope, name);
    return a->value + (symbol < a->q->scope.count ? symbol : PB_MAX_SYMBOLS);
}

static double midpoint(const arb_t x)
{
    return arf_get_d(arb_midref(x), ARF_RND_NEAR);
}

/* False also if the truth is unknown, which the appraisal then notes. */
static bool is_true(pb_appraisal *a, const pb_formula *formula)
{
    arb_t truth;
    arb_init(truth);
    pb_ball_formula(truth, formula, a->value, PB_BITS);
    const bool yes = arb_is_nonzero(truth);
    a->undecided = a->undecided || (!yes && !arb_is_zero(truth));
    arb_clear(truth);
    return yes;
}

/* Sides that agree to half of the bits are equal: no double could show them apart. */
static void compare(pb_appraisal *a, const arb_t lhs, const arb_t rhs)
{
    arb_t excess, slack;
    arb_init(excess), arb_init(slack);
    arb_sub(excess, lhs, rhs, PB_BITS);
    if (a->q->line[a->line].identity)
        arb_abs(excess, excess);
    arb_set_d(slack, ldexp(fabs(midpoint(lhs)) + fabs(midpoint(rhs)) + 1e-100, -PB_BITS / 2));
    const bool over = arb_is_finite(excess) && arb_is_positive(excess);
    a->proved = a->proved || over;
    a->undecided = a->undecided || (!over && !arb_le(excess, slack));
    if (!(midpoint(excess) <= a->lhs - a->rhs)) {
        a->lhs = midpoint(lhs);
        a->rhs = midpoint(rhs);
    }
    arb_clear(excess), arb_clear(slack);
}

void pb_appraise(pb_appraisal *a)
{
    const pb_parsed_line *line = &a->q->line[a->line];
    for (const pb_condition *h = a->q->condition; h < a->q->condition + a->q->conditions; h++)
        a->outside = a->outside || (h->formula && !is_true(a, h->formula));
    if (a->outside || (line->when && !is_true(a, line->when)))
        return;
    arb_t lhs, rhs;
    arb_init(lhs), arb_init(rhs);
    pb_ball_formula(lhs, line->lhs, a->value, PB_BITS);
    pb_ball_formula(rhs, line->rhs, a->value, PB_BITS);
    compare(a, lhs, rhs);
    arb_clear(lhs), arb_clear(rhs);
}

/* In a formula a list of steps stands for its largest, and a number that is left out for 0. */
static void put_fields(pb_appraisal *a)
{
    for (size_t k = 0; k <= PB_MAX_SYMBOLS; k++)
        arb_indeterminate(a->value + k);
    for (const pb_field *field = a->q->claim->measure->fields; field->name; field++) {
        const pb_entry *entry = pb_is_number(field) ? pb_case_find(a->c, field->name) : NULL;
        double largest = entry ? entry->value[0] : 0;
        for (size_t k = 0; entry && k < entry->rows; k++)
            largest = fmax(largest, entry->value[k]);
        arb_set_d(pb_ball_named(a, field->name), largest);
    }
}

static pb_ruling ruling_of(const pb_appraisal *a, const pb_line_outcome *alarm)
{
    const uint64_t uses = a->q->line[a->line].lhs->uses | a->q->line[a->line].rhs->uses;
    double size = fmax(fabs(alarm->lhs), fabs(alarm->rhs));
    for (size_t k = 0; k < a->q->scope.count; k++)
        size = uses >> k & 1U ? fmax(size, fabs(alarm->values[k])) : size;
    if (a->proved || a->undecided)
        return a->proved ? PB_CERTIFIED : PB_UNCERTIFIED;
    if (fabs(alarm->lhs - alarm->rhs) <= ROUNDING * size)
        return PB_CLEARED;
    /* A hypothesis that fails by rounding explains no large excess. */
    return a->outside ? PB_UNCERTIFIED : PB_CODE_AT_FAULT;
}

pb_certificate pb_certify(const pb_question *q, const pb_case *c, const pb_outcome *outcome)
{
    pb_certificate certificate = {PB_UNCERTIFIED};
    for (size_t k = 0;
         k < PB_LENGTH(readings) && !pb_is_added_loss(pb_loss_named(pb_case_word(c, "loss")));
         k++) {
        if (q->claim->measure->run != readings[k].measure->run)
            continue;
        pb_appraisal a = {
            q,          c,         pb_leading_line(outcome), _arb_vec_init(PB_MAX_SYMBOLS + 1),
            .lhs = NAN, .rhs = NAN};
        put_fields(&a);
        readings[k].read(&a);
        certificate = (pb_certificate){ruling_of(&a, &outcome->line[a.line]), a.lhs, a.rhs};
        _arb_vec_clear(a.value, PB_MAX_SYMBOLS + 1);
        flint_cleanup();
    }
    return certificate;
}
