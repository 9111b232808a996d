/* What an outcome says. */
#include <math.h>

#include "property_tests/engine/evaluate.h"

const char *pb_verdict_name(pb_verdict verdict)
{
    static const char *const names[] = {"inapplicable", "holds", "inconclusive", "error",
                                        "violated"};
    return names[verdict];
}

pb_line_outcome pb_blank_line(pb_verdict verdict, double lhs, double rhs)
{
    return (pb_line_outcome){verdict,
                             lhs,
                             rhs,
                             .lhs_likely = {NAN, NAN},
                             .ratio = NAN,
                             .closeness = NAN,
                             .probability = NAN,
                             .delta = NAN};
}

size_t pb_leading_line(const pb_outcome *outcome)
{
    const pb_verdict least = outcome->verdict >= PB_INCONCLUSIVE ? outcome->verdict : PB_HOLDS;
    for (size_t k = 0; k < outcome->lines; k++)
        if (outcome->line[k].verdict >= least)
            return k;
    return 0;
}

size_t pb_tightest_line(const pb_outcome *outcome)
{
    size_t best = pb_leading_line(outcome);
    for (size_t k = 0; k < outcome->lines; k++)
        if (!isnan(outcome->line[k].ratio) &&
            !(outcome->line[k].ratio <= outcome->line[best].ratio))
            best = k;
    return best;
}

bool pb_is_decided(const pb_outcome *outcome)
{
    for (size_t k = 0; k < outcome->lines && outcome->verdict == PB_HOLDS; k++)
        if (outcome->line[k].verdict == PB_HOLDS && !outcome->line[k].degenerate)
            return true;
    return outcome->verdict == PB_VIOLATED;
}

bool pb_is_suspect(const pb_outcome *outcome)
{
    bool suspect = false;
    for (size_t k = 0; k < outcome->lines; k++)
        suspect = suspect || outcome->line[k].suspect;
    return suspect;
}

bool pb_is_clearly_over(const pb_outcome *outcome)
{
    bool over = false;
    for (size_t k = 0; k < outcome->lines; k++)
        over = over || outcome->line[k].clearly_over;
    return over && outcome->verdict == PB_INCONCLUSIVE;
}

bool pb_is_alarming(const pb_outcome *outcome)
{
    return outcome->verdict >= PB_ERROR || pb_is_clearly_over(outcome);
}

pb_sizes pb_sizes_tried(const pb_question *q, const pb_case *c, const pb_outcome *outcome)
{
    pb_sizes sizes = pb_sizes_of(c, q->claim->measure->fields);
    const size_t n = pb_size_named(&sizes, "n"), symbol = pb_scope_find(&q->scope, "n");
    const double *values = outcome->line[pb_leading_line(outcome)].values;
    if (n < sizes.count && symbol < q->scope.count && values[symbol] > 0)
        sizes.value[n] = values[symbol];
    return sizes;
}
