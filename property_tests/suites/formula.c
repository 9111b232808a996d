#include "theorems/language/formula.h"

#include "property_tests/certify/balls.h"
#include "property_tests/suites/support.h"

SUITE(formula);

static const pb_scope scope = {{"x", "n"}, 2, .rhs = "x + 1"};

static struct {
    pb_reading reading;
    const char *text;
    const pb_formula *formula;
    pb_error error;
} last;

static void read_last(void *unused)
{
    (void)unused;
    last.formula =
        pb_formula_of(&last.reading, pb_formula_syntax(&last.reading, last.text), &scope);
}

/* NULL if it is refused. */
static const pb_formula *parse(const char *text)
{
    last.text = text;
    return pb_reading_try(&last.reading, read_last, NULL, &last.error) == PB_OK ? last.formula
                                                                                : NULL;
}

/* At x = 2 and n = 5, in doubles, in intervals and in balls. */
Test(formula, three_readings_agree_with_the_value_by_hand)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"-x^2", -4},
        {"2^3^2", 512},
        {"n - x - 1", 2},
        {"n/x/2", 1.25},
        {"2*rhs", 6},
        {"x^-1", 0.5},
        {"sqrt(8*x)", 4},
        {"ln(e^x)", 2},
        {"log2(16) + log10(1e3)", 7},
        {"abs(x - n)", 3},
        {"floor(n/x) + ceil(n/x)", 5},
        {"min(x, n) + max(x, n)", 7},
        {"sin(pi/2) + cos(0)", 2},
        {"exp(0)", 1},
        {"x < n && n <= 5", 1},
        {"x > n || x >= 3", 0},
        {"!(x == 2) + (x != n)", 1},
        {"n < inf", 1},
        {"x**3", 8},
        {"0 < n < 1", 0},
        {"1 < x <= 2 < n", 1},
        {"not x > n and (n < 0 or x == 2)", 1},
        {"2×x² − √(8·x)", 4},
    };
    arb_ptr balls = _arb_vec_init(3);
    arb_set_d(balls, 2), arb_set_d(balls + 1, 5);
    for (size_t k = 0; k < PB_LENGTH(cases); k++) {
        const pb_formula *f = parse(cases[k].text);
        cr_assert(f, "%s", last.error.message);
        const pb_range range = pb_formula_range(f, (const pb_range[]){{1.9, 2.1}, {5, 5}});
        pb_ball_formula(balls + 2, f, balls, 256);
        expect_close(pb_formula_value(f, (const double[]){2, 5}), cases[k].value, 1e-14);
        expect_close(arf_get_d(arb_midref(balls + 2), ARF_RND_NEAR), cases[k].value, 1e-14);
        cr_expect(range.lo <= cases[k].value && cases[k].value <= range.hi, "%s", cases[k].text);
    }
    _arb_vec_clear(balls, 3);
    flint_cleanup();
}

Test(formula, a_range_encloses_every_value_inside)
{
    static const char *const texts[] = {
        "x*n - x",           "x^2", "x^3",           "1/(3 + x)",  "abs(x)*n",
        "sin(3*x) - cos(n)", "2^x", "sqrt(x + 2)/n", "max(x, -n)", "(x + 2)^n"};
    for (size_t k = 0; k < PB_LENGTH(texts); k++) {
        const pb_formula *f = parse(texts[k]);
        cr_assert(f, "%s", last.error.message);
        const pb_range range = pb_formula_range(f, (const pb_range[]){{-1.5, 1}, {0.5, 3}});
        cr_expect(isfinite(range.lo) && isfinite(range.hi), "%s", texts[k]);
        for (int x = 0; x <= 20; x++)
            for (int n = 0; n <= 20; n++) {
                const double value =
                    pb_formula_value(f, (const double[]){x / 8. - 1.5, n / 8. + 0.5});
                cr_assert(range.lo <= value && value <= range.hi, "%s", texts[k]);
            }
    }
}

Test(formula, a_bad_one_gets_its_position_and_the_names)
{
    static const char *const bad[][2] = {{"0,5*x", "position 2"}, {"n=5", "position 2"},
                                         {"2n", "position 2"},    {"x*/2", "position 3"},
                                         {"2*y", "position 3"},   {"(x", "position 3"},
                                         {"", "position 1"},      {"sqrt x", "position 6"}};
    for (size_t k = 0; k < PB_LENGTH(bad); k++) {
        cr_assert(!parse(bad[k][0]), "%s", bad[k][0]);
        expect_text(last.error.message, bad[k][1]);
    }
    expect_refusal(shell("pairbound search lei.b1 --bound 2*kapa"),
                   "'kappa'? Names available: rhs");
    expect_refusal(shell("pairbound search lei.b1 --bound \"$(printf '(%%.0s' {1..5000})\""),
                   "formula");
}

Test(formula, the_rest_of_pythons_arithmetic)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {{"-n//x", -3},
                 {"-n%x", 1},
                 {"1 if x > n else 2 if n > 9 else 3", 3},
                 {"x < 0 and ln(-x) > 0", 0},
                 {"int(-n/x)", -2},
                 {"np.log1p(math.expm1(x))", 2}};
    for (size_t k = 0; k < PB_LENGTH(cases); k++) {
        const pb_formula *f = parse(cases[k].text);
        cr_assert(f, "%s", last.error.message);
        expect_close(pb_formula_value(f, (const double[]){2, 5}), cases[k].value, 1e-14);
        const pb_range range = pb_formula_range(f, (const pb_range[]){{1.9, 2.1}, {5, 5}});
        cr_expect(range.lo <= cases[k].value && cases[k].value <= range.hi, "%s", cases[k].text);
    }
}
