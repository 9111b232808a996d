#include "property_tests/run/plan.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "property_tests/cases/builtin.h"
#include "property_tests/cases/generate.h"
#include "property_tests/run/replay.h"
#include "property_tests/run/whole.h"
#include "property_tests/run/witness.h"
#include "theorems/catalogue/built_in.h"
#include "theorems/language/run/measure.h"
#include "theorems/losses.h"

const char *const pb_effort_names[] = {"quick", "standard", "thorough", NULL};

#define INSTANCE_WORK 3e8
#define MOST_NUMBERS 1e7 /* in a drawn case that a range has enlarged */

enum {
    REDRAWS = 12
};

static const struct {
    size_t random, data_rounds; /* a round tries every task with every surrogate */
    double work;                /* of each of these cases */
    double short_search, own_search,
        long_search; /* in `verify`; there, of a user's text; in `search` */
} efforts[] = {
    [PB_QUICK] = {16, 1, 4e5, 0, 2e8, 2e9},
    [PB_STANDARD] = {64, 3, 1.5e6, 1.2e8, 2e9, 2.4e10},
    [PB_THOROUGH] = {512, 12, 5e6, 2e9, 2.4e10, 2.4e11},
};

/* Attempts on all the rows of each table, for a built-in claim and for a user's. A case may cost
 * that many passes over the rows, but at least `least` and at most `most`. */
static const struct {
    size_t built_in, own;
    double passes, least, most;
} whole_efforts[] = {
    [PB_QUICK] = {1, 1, 200, 1e8, 4e9},
    [PB_STANDARD] = {1, 2, 200, 4e8, 1e10},
    [PB_THOROUGH] = {5, 5, 600, 2e9, 2e10},
};

#define OWN_CLAIM 8       /* times the work, for a user's */
#define BUILT_IN_SET 0.1  /* times the least work of a file */
#define SINGLE_EXAMPLES 3 /* times the work, for a case on each row */

/* ---- the agenda ---- */

static const pb_field *field_of_type(const pb_measure *measure, pb_type type)
{
    const pb_field *field = measure->fields;
    while (field->name && field->type != type)
        field++;
    return field->name ? field : NULL;
}

/* The words of a field, or only the one that the plan names. A measure without the field has one
 * choice, which is NULL. */
typedef struct {
    const char *word[32 + PB_MAX_ADDED_LOSSES];
    size_t count;
} choices;

static choices choices_of(const pb_measure *measure, pb_type type, const char *only)
{
    const pb_field *field = field_of_type(measure, type);
    choices all = {.count = !field};
    for (size_t k = 0; field && pb_field_word(field, k) && all.count < PB_LENGTH(all.word); k++)
        if (!only || strcmp(only, pb_field_word(field, k)) == 0)
            all.word[all.count++] = pb_field_word(field, k);
    return all;
}

bool pb_is_narrowed(const pb_plan *plan)
{
    return !pb_is_as_stated(&plan->conjecture) || plan->task || plan->loss;
}

static bool is_users_text(const pb_claim *claim)
{
    return pb_text_of(claim->measure) && !pb_is_built_in(claim);
}

/* A user's claim has no named instance to stand on. */
double pb_work_of_the_search(const pb_plan *plan, const pb_claim *claim)
{
    const bool own = is_users_text(claim);
    return plan->mode == PB_VERIFY_DATA ? 0
           : plan->work > 0             ? plan->work
           : plan->mode >= PB_SEARCH    ? efforts[plan->effort].long_search
           : own                        ? efforts[plan->effort].own_search
                                        : efforts[plan->effort].short_search;
}

static void count_named(pb_agenda *agenda, const pb_claim *claim, const pb_plan *plan)
{
    const bool as_stated = pb_is_as_stated(&plan->conjecture);
    /* A verdict on a user's rows relies on the solver being right at such sizes. */
    const bool of_solver = plan->mode == PB_VERIFY_DATA && strncmp(claim->id, "solver.", 7) == 0;
    while ((plan->mode == PB_VERIFY || plan->mode == PB_SEARCH || of_solver) &&
           claim->instances[agenda->of[PB_FROM_INSTANCE]])
        agenda->of[PB_FROM_INSTANCE]++;
    while (plan->mode == PB_VERIFY && !pb_is_narrowed(plan) &&
           pb_golden_case(claim->id, agenda->of[PB_FROM_GOLDEN]))
        agenda->of[PB_FROM_GOLDEN]++;
    while (plan->mode < PB_SEARCH && as_stated && claim->controls[agenda->of[PB_FROM_CONTROL]].name)
        agenda->of[PB_FROM_CONTROL]++;
}

static bool takes_single_examples(const pb_claim *claim)
{
    return !field_of_type(claim->measure, PB_POINTS) &&
           !field_of_type(claim->measure, PB_POPULATION) &&
           (pb_is_built_in(claim) || is_users_text(claim));
}

static size_t count_whole(const pb_claim *claim, const pb_plan *plan)
{
    const size_t each = is_users_text(claim) ? whole_efforts[plan->effort].own
                                             : whole_efforts[plan->effort].built_in;
    if (plan->effort == PB_QUICK && plan->rows == 0)
        return 0;
    return plan->table_count *
           (pb_can_borrow(claim->measure) ? each : takes_single_examples(claim));
}

pb_agenda pb_agenda_for(const pb_question *q, const pb_plan *plan)
{
    const pb_measure *measure = q->claim->measure;
    const size_t problems = choices_of(measure, PB_TASK, plan->task).count *
                            choices_of(measure, PB_LOSS, plan->loss).count;
    pb_agenda agenda = {0};
    count_named(&agenda, q->claim, plan);
    /* A correct solver can show any slope away from the named instances. */
    if (q->claim->kind != PB_RATE && problems > 0 && measure->fields->name) {
        if (plan->mode == PB_VERIFY)
            agenda.of[PB_FROM_RANDOM] = efforts[plan->effort].random;
        if (plan->mode < PB_SEARCH && plan->table_count > 0 && pb_takes_data(measure)) {
            agenda.whole = count_whole(q->claim, plan);
            agenda.of[PB_FROM_DATA] = agenda.whole + (problems < 8 ? 8 : problems) *
                                                         efforts[plan->effort].data_rounds *
                                                         ((plan->table_count + 2) / 3);
        }
        if (pb_work_of_the_search(plan, q->claim) > 0)
            agenda.of[PB_FROM_SEARCH] = q->lines;
    }
    for (size_t origin = 0; origin < PB_ORIGINS; origin++)
        agenda.total += agenda.of[origin];
    return agenda;
}

/* ---- attempts ---- */

static bool is_excluded(const pb_case *c, const pb_field *fields, const pb_plan *plan)
{
    const pb_model model = pb_case_model(c, fields);
    return (plan->task && model.task && strcmp(plan->task, model.task->name) != 0) ||
           (plan->loss && model.g && strcmp(plan->loss, model.g->name) != 0);
}

/* A named case of ours is about our loss of that name, and not about a user's that hides it. */
static bool has_hidden_loss(const pb_case *c, const pb_claim *claim)
{
    return pb_is_added_loss(pb_loss_named(pb_case_word(c, "loss"))) && pb_is_built_in(claim);
}

static void try_instance(pb_attempt *attempt, const pb_question *q, const pb_instance *instance,
                         const pb_plan *plan)
{
    pb_error error;
    attempt->skipped = instance->effort > plan->effort;
    attempt->unbiased = true;
    attempt->budget.work = INSTANCE_WORK;
    attempt->budget.trials = instance->trials;
    attempt->budget.sampled = instance->sampled;
    if (attempt->skipped)
        return;
    if (pb_instance_case(&attempt->c, instance, q->claim->measure->fields, &error) != PB_OK)
        pb_attempt_fail(attempt, error.message);
    else if (has_hidden_loss(&attempt->c, q->claim))
        attempt->skipped = true;
    else if (attempt->origin == PB_FROM_CONTROL ||
             !is_excluded(&attempt->c, q->claim->measure->fields, plan))
        pb_decide(&attempt->outcome, q, &attempt->c, &attempt->budget,
                  attempt->origin == PB_FROM_CONTROL);
}

/* A lower bound is never violated. Its control is caught by falling short of it, which is to say
 * that the line's denial holds. */
static bool is_caught(const pb_outcome *outcome, const pb_question *q)
{
    bool caught = outcome->verdict == PB_VIOLATED;
    for (size_t k = 0; k < outcome->lines; k++) {
        const pb_line_outcome *line = &outcome->line[k];
        caught = caught ||
                 (q->line[k].exists && line->verdict == PB_INCONCLUSIVE && line->lhs < line->rhs);
    }
    return caught;
}

static void try_control(pb_attempt *attempt, const pb_claim *claim, const pb_control *control,
                        const pb_plan *plan)
{
    pb_question changed;
    pb_error error;
    snprintf(attempt->name, sizeof attempt->name, "%s", control->name);
    if (pb_question_init(&changed, claim, control, &error) != PB_OK) {
        pb_attempt_fail(attempt, error.message);
        return;
    }
    try_instance(attempt, &changed, control->on, plan);
    pb_recheck_if_slight(attempt, &changed);
    attempt->caught = is_caught(&attempt->outcome, &changed);
    pb_question_clear(&changed);
}

/* Data cases take the tasks, the surrogates and the tables in turn. */
static pb_recipe recipe_for(const pb_attempt *attempt, const pb_measure *measure,
                            const pb_plan *plan, size_t k)
{
    pb_recipe recipe = {
        measure->fields, plan->task, plan->loss, .large = k % 2 == 1, .work = attempt->budget.work,
        plan->rows};
    if (attempt->origin == PB_FROM_DATA) {
        const choices tasks = choices_of(measure, PB_TASK, plan->task),
                      losses = choices_of(measure, PB_LOSS, plan->loss);
        const size_t problems = tasks.count * losses.count, problem = problems ? k % problems : 0,
                     round = problems ? k / problems : 0;
        recipe.task = tasks.word[losses.count ? problem / losses.count : 0];
        recipe.loss = losses.word[losses.count ? problem % losses.count : 0];
        recipe.table = &plan->tables[(problem + round) % plan->table_count];
        recipe.large = (problem + round) % 4 != 3;
    }
    return recipe;
}

/* Draws until a case meets the hypotheses. Later draws are small, since sizes
 * can fail them too, and are moved to the edge of a hypothesis that they fail. */
static void try_drawn(pb_attempt *attempt, const pb_question *q, pb_recipe recipe)
{
    const uint64_t key = pb_subkey(attempt->budget.key, "case", 0);
    pb_prober prober = {q, pb_scales_of(recipe.fields), .budget = attempt->budget};
    pb_pattern drawn = {0};
    pb_error error;
    for (size_t draw = 0; draw < REDRAWS && attempt->outcome.verdict == PB_INAPPLICABLE; draw++) {
        prober.source = pb_source_sampling(key, draw);
        recipe.large = recipe.large && draw < REDRAWS / 2;
        pb_case_clear(&drawn.small);
        drawn = (pb_pattern){.lift = PB_LIFT_SIGNS};
        pb_generate(&drawn.small, &recipe, &prober.source);
        pb_bring_into_ranges(&drawn, &prober.scales, &q->ranges, &prober.source);
        prober.budget.hypotheses_only = true;
        if (draw >= 2 && !pb_probe(&prober, &drawn))
            pb_meet_hypotheses(&prober, &drawn, recipe.table != NULL);
        if (pb_pattern_numbers(&drawn, recipe.fields) > MOST_NUMBERS)
            continue;
        pb_expand(&attempt->c, &drawn, recipe.fields);
        if (pb_case_check(&attempt->c, recipe.fields, &error) == PB_OK)
            pb_decide(&attempt->outcome, q, &attempt->c, &attempt->budget, false);
        else if (q->ranges.count == 0 || attempt->c.failed)
            pb_attempt_fail(attempt, error.message);
    }
    pb_case_clear(&drawn.small);
    pb_case_clear(&prober.c);
    if (recipe.table) /* a case may repeat rows */
        attempt->reach.rows = (size_t)fmin((double)pb_most_rows(&attempt->c, recipe.fields),
                                           (double)recipe.table->data.n);
    snprintf(attempt->name, sizeof attempt->name, "%s",
             recipe.table ? recipe.table->name : "synthetic");
}

static size_t rows_wanted(const pb_question *q, const pb_plan *plan, const pb_table *table)
{
    double rows =
        plan->rows > 0 ? fmin((double)plan->rows, (double)table->data.n) : (double)table->data.n;
    for (const pb_named_range *r = q->ranges.range; r < q->ranges.range + q->ranges.count; r++) {
        const pb_field *field = pb_field_named(q->claim->measure->fields, r->name);
        if (field ? pb_is_points(field) : strcmp(r->name, "n") == 0)
            rows = fmin(rows, fmax(r->hi, 2));
    }
    return (size_t)rows;
}

static double work_on_all_rows(const pb_claim *claim, const pb_plan *plan, const pb_reach *reach)
{
    const double least = whole_efforts[plan->effort].least *
                         (plan->mode == PB_VERIFY ? BUILT_IN_SET : 1),
                 passes = whole_efforts[plan->effort].passes *
                          pb_cost_of_a_pass(reach->table, reach->wanted);
    if (plan->work > 0 && plan->mode == PB_VERIFY_DATA)
        return plan->work / (double)count_whole(claim, plan);
    return fmin(fmax(passes, least) * (is_users_text(claim) ? OWN_CLAIM : 1) *
                    (takes_single_examples(claim) ? SINGLE_EXAMPLES : 1),
                whole_efforts[plan->effort].most);
}

/* The tables take turns, and so do the tasks. The first case has the keys of an ordinary run. */
static void try_all_rows(pb_attempt *attempt, const pb_question *q, const pb_plan *plan, size_t k)
{
    const pb_measure *measure = q->claim->measure;
    const pb_table *table = &plan->tables[k % plan->table_count];
    const choices tasks = choices_of(measure, PB_TASK, plan->task);
    const size_t turn = k / plan->table_count, count = tasks.count ? tasks.count : 1;
    pb_recipe recipe = {measure->fields, plan->task, plan->loss, table,
                        .work = attempt->budget.work};
    attempt->reach = (pb_reach){table, rows_wanted(q, plan, table)};
    const pb_whole_terms terms = {
        attempt->reach.wanted, work_on_all_rows(q->claim, plan, &attempt->reach),
        plan->mode == PB_VERIFY && !is_users_text(q->claim), tasks.word[(turn + 1) % count]};
    snprintf(attempt->name, sizeof attempt->name, "%s", table->name);
    if (takes_single_examples(q->claim)) {
        pb_try_each_row(attempt, q, recipe, terms);
        return;
    }
    recipe.task = tasks.word[turn % count];
    recipe.plain = turn == 0;
    pb_try_whole(attempt, q, recipe, terms);
}

/* A lower bound is hunted alone. The case that is found then answers the whole question. */
static void try_search(pb_attempt *attempt, const pb_question *q, const pb_plan *plan, size_t k)
{
    pb_question hunt = *q;
    hunt.line[0] = q->line[k];
    hunt.line->hunted = true;
    hunt.lines = 1;
    const bool exists = q->line[k].exists;
    const pb_climb all = {
        .q = exists ? &hunt : q,
        .recipe = {q->claim->measure->fields, plan->task, plan->loss},
        .line = exists ? 0 : k,
        .cold = plan->mode == PB_SEARCH_COLD,
        .budget = attempt->budget,
        .work = pb_work_of_the_search(plan, q->claim) / (double)q->lines,
    };
    pb_search(attempt, &all, plan->progress);
    snprintf(attempt->name, sizeof attempt->name, "synthetic");
    if (exists && attempt->outcome.verdict != PB_INAPPLICABLE) {
        attempt->probes = (pb_coverage){attempt->probes.cases};
        pb_decide(&attempt->outcome, q, &attempt->c, &attempt->budget, false);
    }
}

void pb_make_attempt(pb_attempt *attempt, const pb_question *q, const pb_plan *plan, size_t k)
{
    const pb_claim *claim = q->claim;
    const pb_agenda agenda = pb_agenda_for(q, plan);
    pb_origin origin = PB_FROM_INSTANCE;
    for (; origin < PB_FROM_CONTROL && k >= agenda.of[origin]; origin++)
        k -= agenda.of[origin];
    /* Each attempt may be decided once more, when its tightness is estimated afresh. */
    const pb_budget budget = {
        .key = pb_subkey(pb_subkey(plan->seed, claim->id, 0), pb_origin_names[origin], k),
        .level = PB_FALSE_ALARM / PB_CLAIM_SHARES / (2 * (double)agenda.total),
        .work = efforts[plan->effort].work,
    };
    *attempt = (pb_attempt){.origin = origin, .budget = budget};
    if (origin == PB_FROM_INSTANCE) {
        snprintf(attempt->name, sizeof attempt->name, "%s", claim->instances[k]->name);
        try_instance(attempt, q, claim->instances[k], plan);
        /* It was chosen to meet the hypotheses. If it does not, a constant is wrong. */
        if ((attempt->outcome.verdict == PB_INAPPLICABLE || attempt->outcome.overflow) &&
            !attempt->skipped && !pb_is_narrowed(plan))
            attempt->outcome.verdict = PB_ERROR;
    } else if (origin == PB_FROM_GOLDEN) {
        pb_try_golden(attempt, claim, pb_golden_case(claim->id, k));
        if (has_hidden_loss(&attempt->c, claim))
            attempt->outcome = (pb_outcome){PB_INAPPLICABLE};
    } else if (origin == PB_FROM_CONTROL) {
        try_control(attempt, claim, &claim->controls[k], plan);
    } else if (origin == PB_FROM_SEARCH) {
        try_search(attempt, q, plan, k);
    } else if (origin == PB_FROM_DATA && k + agenda.whole >= agenda.of[origin]) {
        try_all_rows(attempt, q, plan, k + agenda.whole - agenda.of[origin]);
    } else {
        try_drawn(attempt, q, recipe_for(attempt, claim->measure, plan, k));
    }
}
