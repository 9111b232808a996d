/* The reading in doubles against the reading in balls, on seeded random programs. */
#include <gsl/gsl_errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "property_tests/cases/generate.h"
#include "property_tests/run/witness.h"
#include "property_tests/suites/support.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/language/compile/claim_file.h"

SUITE(language_readings);

typedef struct {
    char text[1 << 14];
    size_t length;
    pb_source source;
} program;

/* In a form, # stands for a number and $ for a vector. The first three of each have neither. */
static const char *const numbers[] = {"a",
                                      "b",
                                      "0.3",
                                      "(# + #)",
                                      "(# - #)",
                                      "#*#",
                                      "#/(1 + (#)^2)",
                                      "sqrt(1 + abs(#))",
                                      "tanh(#)",
                                      "ln(2 + sin(#))",
                                      "exp(-abs(#))",
                                      "max(#, #)",
                                      "dot($, $)",
                                      "norm($)",
                                      "f($, S[pick(n)], S[0])",
                                      "risk($, S)",
                                      "mean(cos(k*#) for k in range(3))",
                                      "(# if coin(0.25) else #)",
                                      "($)[0]",
                                      "sign()*#"};
static const char *const vectors[] = {"u",
                                      "v",
                                      "zeros()",
                                      "($ + $)",
                                      "($ - tanh(#)*$)",
                                      "($)/(2 + cos(#))",
                                      "project($, 0.7)",
                                      "grad($, S[0], S[1])",
                                      "risk_grad($, S)",
                                      "train(S, 2, 0.1, start=$)",
                                      "train(S, 2, 0.2).average",
                                      "mean([$, $])"};
static const char *const statements[] = {
    "    a = #\n",
    "    b += #\n",
    "    u, v = $, $\n",
    "    v[0] = #\n",
    "    for t in range(3):\n        u -= 0.1*$\n        a = tanh(#)\n",
    "    if a > 0.123:\n        v = $\n    else:\n        b = #\n",
    "    a, b = coupled(#, #)\n"};

static void write_form(program *p, const char *form, size_t depth)
{
    for (; *form; form++) {
        const size_t choices = depth == 0     ? 3
                               : *form == '#' ? PB_LENGTH(numbers)
                                              : PB_LENGTH(vectors);
        if (*form == '#' || *form == '$')
            write_form(p, (*form == '#' ? numbers : vectors)[pb_pick(&p->source, choices)],
                       depth - 1);
        else
            p->text[p->length++] = *form;
    }
}

static void write_program(program *p)
{
    write_form(
        p,
        "claim a.b:\n    given loss: pairwise(losses=[logistic, sigmoid, huber]), sigma: ridge\n"
        "    given S: sample(most=2), u: weights, v: weights, a: real, b: real\n",
        0);
    for (size_t k = 0; k < 4; k++)
        write_form(p, statements[pb_pick(&p->source, PB_LENGTH(statements))], 2);
    write_form(p, "    check E(a + b + norm(u) + norm(v)) <= 0\n", 0);
}

Test(language_readings, doubles_and_balls_agree_on_random_programs)
{
    size_t compared = 0;
    gsl_set_error_handler_off();
    for (uint64_t seed = 0; seed < 400; seed++) {
        program p = {.source = pb_source_sampling(seed, 0)};
        pb_claim_file file;
        pb_question q;
        pb_error error;
        pb_case c = {0};
        pb_outcome doubles, balls;
        write_program(&p);
        cr_assert(pb_claim_file_read(&file, (pb_script){"random", p.text, p.length}, &error) ==
                      PB_OK,
                  "%s", error.message);
        cr_assert(pb_question_init(&q, *file.claim, NULL, &error) == PB_OK);
        pb_generate(&c, &(pb_recipe){.fields = q.claim->measure->fields}, &p.source);
        pb_budget budget = {seed, 1e-9, .work = 1e4, .paths = 64};
        pb_evaluate(&doubles, &q, &c, &budget);
        budget.precise = true;
        pb_evaluate(&balls, &q, &c, &budget);
        cr_expect(doubles.verdict != PB_ERROR && balls.verdict != PB_ERROR, "%s\n%s", p.text,
                  doubles.reason);
        if (!balls.overflow && !balls.noted[PB_NOT_RIGOROUS]) {
            compared++;
            cr_expect(!balls.noted[PB_FAR_FROM_ARB] && doubles.runs == balls.runs, "%s", p.text);
            cr_expect(fabs(doubles.line->lhs - balls.line->lhs) <=
                          1e-11 * (1 + fabs(balls.line->lhs)),
                      "%.17g against %.17g for\n%s", doubles.line->lhs, balls.line->lhs, p.text);
        }
        pb_case_clear(&c);
        pb_question_clear(&q);
        pb_claim_file_clear(&file);
    }
    cr_expect(compared > 360, "%zu", compared);
}

static pb_attempt recheck(const char *body, const pb_subject *subject, pb_certificate *certificate)
{
    char text[400];
    static pb_claim_file file;
    pb_question q;
    pb_error error;
    pb_attempt attempt = {.budget = {1, 1e-9, .work = 1e6}};
    snprintf(text, sizeof text,
             "claim a.b:\n given loss: pairwise, z: example, z2: example, w: weights\n %s\n"
             " instance i: PAIR(loss=logistic, w=0.1)\n",
             body);
    cr_assert(pb_claim_file_read(&file, (pb_script){"text", text, strlen(text)}, &error) == PB_OK,
              "%s", error.message);
    cr_assert(pb_question_init(&q, *file.claim, &(pb_control){.subject = subject}, &error) ==
              PB_OK);
    cr_assert(pb_instance_case(&attempt.c, *q.claim->instances, q.claim->measure->fields, &error) ==
              PB_OK);
    pb_decide(&attempt.outcome, &q, &attempt.c, &attempt.budget, false);
    cr_assert(attempt.outcome.verdict == PB_VIOLATED, "%s raises no alarm in doubles", body);
    *certificate = pb_recheck(&attempt, &q);
    pb_case_clear(&attempt.c);
    pb_question_clear(&q);
    pb_claim_file_clear(&file);
    return attempt;
}

Test(language_readings, balls_clear_rounding_and_nothing_else)
{
    pb_certificate certificate;
    /* The map doubles each error, and in doubles it ends at 0. In truth it has period 4. */
    const pb_attempt cleared = recheck(
        "x = 1/5\n for t in range(80):\n  x = 2*x % 1\n check 1/10 <= x", NULL, &certificate);
    cr_expect(cleared.outcome.verdict == PB_HOLDS && isnan(cleared.outcome.line->ratio));
    cr_expect(recheck("check norm(grad(w, z, z2)) <= 0.4", NULL, &certificate).outcome.verdict ==
              PB_VIOLATED);
    cr_expect(certificate.ruling == PB_CERTIFIED);
    cr_expect(recheck("check norm(grad(w, z, z2)) <= 0.5", &pb_doubled_gradient, &certificate)
                  .outcome.verdict == PB_VIOLATED);
    cr_expect(certificate.ruling == PB_UNCERTIFIED);
}
