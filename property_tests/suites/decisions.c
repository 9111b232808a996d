/* The random source, the confidence limits, and the rules that turn them into verdicts. */
#include "core/numeric/source.h"
#include "core/numeric/status.h"
#include "property_tests/engine/limits.h"
#include "property_tests/suites/calibrate/rules.h"
#include "property_tests/suites/support.h"

SUITE(decisions);

Test(decisions, a_walk_visits_every_path_with_its_probability)
{
    pb_walk walk = {0};
    double total = 0, mean = 0;
    size_t paths = 0, counts[3];
    do {
        pb_source source = pb_source_walking(&walk);
        pb_counts(&source, counts, 4, (const double[]){0.5, 0.25, 0.25}, 3);
        const double x = (double)counts[1] + pb_coin(&source, 0.125);
        total += pb_walk_probability(&walk);
        mean += pb_walk_probability(&walk) * x;
        paths++;
    } while (pb_walk_next(&walk));
    cr_expect(paths == 30 && !walk.broken);
    expect_close(total, 1, 1e-14);
    expect_close(mean, 1.125, 1e-14);
}

/* Past its depth a walk samples, and a twin must still see the same draws. */
Test(decisions, a_rewind_repeats_the_draws_even_of_a_broken_walk)
{
    pb_walk walk = {0};
    pb_source sources[] = {pb_source_sampling(7, 3), pb_source_walking(&walk)};
    for (pb_source *source = sources; source < sources + 2; source++) {
        size_t first[2 * PB_WALK_DEPTH];
        const uint64_t mark = pb_mark(source);
        for (size_t k = 0; k < PB_LENGTH(first); k++)
            first[k] = pb_pick(source, 1000);
        pb_rewind(source, mark);
        for (size_t k = 0; k < PB_LENGTH(first); k++)
            cr_assert(first[k] == pb_pick(source, 1000));
    }
    cr_expect(walk.broken);
}

Test(decisions, binomial_limits_match_closed_forms)
{
    expect_close(pb_probability_lower(20, 20, 0.05), pow(0.05, 1. / 20), 1e-12);
    expect_close(pb_probability_lower(1, 100000, 0.05), -expm1(log(0.95) / 100000), 1e-15);
    expect_close(pb_probability_lower(5000000, 10000000, 0.025), 0.5 - 1.96 * 0.5 / sqrt(1e7),
                 1e-6);
    cr_expect(pb_quantile_rank(58, 0.05, 0.05) == 0 && pb_quantile_rank(59, 0.05, 0.05) == 1);
}

/* Summed over the whole law of the count, so this is the rate itself and no estimate of it. */
Test(decisions, the_limit_on_a_mean_keeps_its_level_exactly)
{
    static const double odds[] = {0.002, 0.1, 0.5, 0.97};
    for (size_t k = 0; k < PB_LENGTH(odds); k++)
        for (size_t n = 5; n <= 5000; n *= 10) {
            double wrong = 0;
            for (size_t hits = 0; hits <= n; hits++) {
                const double mean = (double)hits / (double)n;
                if (pb_mean_lower((pb_moments){(double)n, mean, mean * (1 - mean)}, 0, 0.05) >
                    odds[k])
                    wrong +=
                        pb_binomial_tail(hits, n, odds[k]) - pb_binomial_tail(hits + 1, n, odds[k]);
            }
            cr_expect(wrong <= 0.05, "%g at p = %g, n = %zu", wrong, odds[k], n);
        }
}

/* Against the mean at the limit, one of the 32 bets must have multiplied its stake by 32/level. */
Test(decisions, the_limit_on_a_mean_pays_for_each_of_its_bets)
{
    const double n = 1e6, m = pb_mean_lower((pb_moments){n, 0.5, 0.25}, 0, 0.05);
    double best = 0;
    for (int k = 0; k < 32; k++) {
        const double bet = 0.9 * pow(M_SQRT1_2, k);
        best = fmax(best, n / 2 * (log1p(-bet) + log1p(bet * (1 / m - 1))));
    }
    cr_expect(best >= log(32 / 0.05) && best <= log(64 / 0.05), "%g", best);
}

Test(decisions, each_rule_keeps_its_level_and_catches_an_excess)
{
    skip_in_slow_build();
    for (size_t k = 0; pb_scenario_at(k); k++) {
        const size_t alarms = pb_count_alarms(&(pb_drill){k, 0, 0.05, 100});
        cr_expect(pb_scenario_at(k)->approximate ||
                      pb_probability_lower(alarms, 100, 0.001) <= 0.05,
                  "%s", pb_scenario_at(k)->variable);
        cr_expect(pb_count_alarms(&(pb_drill){k, 2, 1e-12, 2}) == 2, "%s",
                  pb_scenario_at(k)->variable);
    }
}
