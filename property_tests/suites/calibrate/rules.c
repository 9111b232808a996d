#include "property_tests/suites/calibrate/rules.h"

#include <math.h>

#include "property_tests/engine/evaluate.h"

enum {
    COIN,
    RARE,
    SKEWED,
    HEAVY,
    ON_THE_RIGHT,
    SMOOTH_TAIL,
    FAR_TAIL,
    TIED_TAIL,
    UNIFORM_LAW,
    RARE_LAW,
    NORMAL_SKEWED,
    NORMAL_RARE,
    SLOPE,
    SCENARIOS
};

/* Every mean is 1 + excess, and every tail beyond 1 has probability delta (1 + excess). */
static const pb_scenario scenarios[SCENARIOS] = {
    [COIN] = {"mean", "a fair coin", "x", "1"},
    [RARE] = {"mean", "an event of probability 0.002", "x", "1"},
    [SKEWED] = {"mean", "u^8 for a uniform u", "x", "1"},
    [HEAVY] = {"mean", "log-normal, with no upper bound", "x", "1"},
    [ON_THE_RIGHT] = {"mean", "the rare event, on the right side", "(1 + excess)^2", "x"},
    [SMOOTH_TAIL] = {"tail", "continuous, delta = 0.05", "x", "1"},
    [FAR_TAIL] = {"tail", "continuous, delta = 0.001", "x", "1"},
    [TIED_TAIL] = {"tail", "two atoms, delta = 0.05", "x", "1"},
    [UNIFORM_LAW] = {"law", "uniform on 12 outcomes", "x", "0"},
    [RARE_LAW] = {"law", "an outcome of probability 0.002", "x", "0"},
    [NORMAL_SKEWED] = {"normal mean", "u^8 for a uniform u", "x", "1", true},
    [NORMAL_RARE] = {"normal mean", "the rare event, on the right side", "(1 + excess)^2", "x",
                     true},
    [SLOPE] = {"rate", "u^8/sqrt(n), n = 16, 64, 256", "slope", "-0.5", true},
};

const pb_scenario *pb_scenario_at(size_t k)
{
    return k < SCENARIOS ? &scenarios[k] : NULL;
}

typedef struct {
    size_t scenario;
    double factor, delta;
} variable;

static double draw(const variable *v, pb_source *source)
{
    switch (v->scenario) {
    case COIN:
        return 2 * v->factor * pb_coin(source, 0.5);
    case RARE:
    case ON_THE_RIGHT:
    case NORMAL_RARE:
        return 500 * v->factor * pb_coin(source, 0.002);
    case HEAVY:
        return v->factor * exp(1.5 * pb_normal(source) - 1.125);
    case SMOOTH_TAIL:
    case FAR_TAIL:
        return v->factor * v->delta / pb_uniform(source);
    case TIED_TAIL:
        return 1 + pb_coin(source, v->factor * v->delta);
    default:
        return 9 * v->factor * pow(pb_uniform(source), 8);
    }
}

static void run(void *context, pb_source *source, pb_interval *out)
{
    out[0] = pb_about(draw(context, source), 0);
}

enum {
    OUTCOMES = 12
};

static size_t pick(void *context, pb_source *source)
{
    const variable *v = context;
    return pb_coin(source, v->factor * v->delta) ? 0 : 1 + pb_pick(source, OUTCOMES - 1);
}

static void compare(pb_lab *lab, variable *v)
{
    double reference[OUTCOMES] = {v->delta = v->scenario == RARE_LAW ? 0.002 : 1.0 / OUTCOMES};
    for (size_t k = 1; k < OUTCOMES; k++)
        reference[k] = (1 - v->delta) / (OUTCOMES - 1);
    pb_compare_law(lab, &(pb_law){"x", pick, v, 30, reference, OUTCOMES});
}

static pb_output output_of(const variable *v)
{
    if (v->scenario >= NORMAL_SKEWED)
        return pb_normal_mean_of("x");
    if (v->scenario >= SMOOTH_TAIL)
        return pb_quantile_of("x", v->delta);
    const double high[] = {
        [COIN] = 2, [RARE] = 500, [SKEWED] = 9, [HEAVY] = INFINITY, [ON_THE_RIGHT] = 500};
    return pb_mean_of("x", 0, v->factor * high[v->scenario]);
}

static void measure(pb_lab *lab)
{
    const size_t scenario = (size_t)pb_get(lab, "scenario");
    const double excess = pb_get(lab, "excess");
    variable v = {scenario, 1 + excess, scenario == FAR_TAIL ? 0.001 : 0.05};
    if (scenario == UNIFORM_LAW || scenario == RARE_LAW)
        compare(lab, &v);
    else if (scenario != SLOPE)
        pb_estimate(lab, &(pb_trial){run, &v, 30, {output_of(&v)}});
    for (size_t n = 16; scenario == SLOPE && n <= 256; n *= 4) {
        v.factor = pow((double)n, excess - 0.5);
        pb_estimate(lab, &(pb_trial){run, &v, 30, {output_of(&v)}});
        pb_rung(lab, "slope", (double)n, "x");
    }
}

static const pb_measure synthetic = {
    .name = "calibration",
    .fields = {{.name = "scenario", .type = PB_COUNT}, {.name = "excess", .type = PB_REAL}},
    .quantities = {{.name = "x"}, {.name = "slope"}},
    .run = measure,
};

size_t pb_count_alarms(const pb_drill *drill)
{
    const pb_scenario *scenario = &scenarios[drill->scenario];
    const pb_claim claim = {.id = "calibration",
                            .measure = &synthetic,
                            .lines = {{.lhs = scenario->lhs, .rhs = scenario->rhs}}};
    pb_question q;
    pb_error error;
    pb_case c = {0};
    size_t alarms = 0;
    if (pb_question_init(&q, &claim, NULL, &error) != PB_OK)
        return SIZE_MAX;
    pb_case_set(&c, "scenario", (double)drill->scenario);
    pb_case_set(&c, "excess", drill->excess);
#pragma omp parallel for schedule(dynamic) reduction(+ : alarms)
    for (size_t k = 0; k < drill->repetitions; k++) {
        pb_budget budget = {pb_subkey(1, scenario->variable, k), drill->level,
                            .trials = PB_DRILL_RUNS, .sampled = true};
        pb_outcome outcome;
        pb_decide(&outcome, &q, &c, &budget, drill->excess > 0);
        alarms += outcome.verdict == PB_VIOLATED;
    }
    pb_case_clear(&c);
    pb_question_clear(&q);
    return alarms;
}
