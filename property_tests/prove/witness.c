/* The lower bound. A model whose losses are shared, as real ones are, is solved for its worst case,
 * and that is written as a case file. Only what the file gives when it is replayed counts. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/cases/memory.h"
#include "property_tests/prove/proof.h"
#include "property_tests/prove/worst_file.h"
#include "property_tests/run/replay.h"
#include "property_tests/run/witness.h"

typedef struct {
    pb_proof *proof;
    pb_claim_finder *find;
    pb_worst_witness best;
    size_t goals;
} search;

enum {
    MOST_GOALS = 16,
    MOST_UNKNOWNS = 1000 /* of the solver; a line that is proved is worth a third of that */
};

/* A mean that was sampled gives no lower bound, unless it is surely over. */
static double ratio_of(const pb_line_outcome *line)
{
    if (line->statistical)
        return line->verdict == PB_VIOLATED && line->rhs_range.hi > 0
                   ? line->lhs_range.lo / line->rhs_range.hi
                   : NAN;
    return (line->verdict != PB_HOLDS && line->verdict != PB_VIOLATED) || !(line->rhs > 0) ? NAN
           : isnan(line->ratio) ? line->lhs_range.lo / line->rhs_range.hi
                                : line->ratio;
}

/* Takes over the file. */
static pb_worst_witness replayed(json_t *document, pb_claim_finder *find)
{
    pb_worst_witness w = {document, .ratio = NAN};
    pb_attempt *attempt = pb_require_memory(calloc(1, sizeof *attempt));
    char *text = document ? pb_require_memory(json_dumps(document, 0)) : NULL;
    pb_case_file file = {0};
    pb_question q = {0};
    pb_error error;
    attempt->budget.level = PB_FALSE_ALARM;
    if (text && pb_case_file_parse(&file, text, strlen(text), find, &error) == PB_OK &&
        pb_replay(attempt, &q, &file, &error) == PB_OK) {
        if (attempt->outcome.verdict == PB_VIOLATED)
            pb_recheck(attempt, &q);
        w.violated = attempt->outcome.verdict == PB_VIOLATED;
        w.ratio = attempt->outcome.lines ? ratio_of(attempt->outcome.line) : NAN;
    }
    pb_question_clear(&q);
    pb_case_file_clear(&file);
    pb_case_clear(&attempt->c);
    free(attempt);
    free(text);
    return w;
}

static bool is_near_the_upper_bound(const search *s)
{
    return s->best.ratio >= s->proof->hardest.ratio * (1 - 1e-5) &&
           (s->best.violated || s->proof->hardest.ratio <= 1);
}

/* Returns its ratio. */
static double try_point(search *s, const pb_solved_model *solved)
{
    const pb_worst_witness w = replayed(pb_worst_file(solved, &s->proof->conjecture), s->find);
    const bool better = w.violated != s->best.violated
                            ? w.violated
                            : w.ratio > s->best.ratio || (isnan(s->best.ratio) && !isnan(w.ratio));
    json_decref(better ? s->best.file : w.file);
    s->best = better ? w : s->best;
    return w.ratio;
}

/* A margin breaks the ties between planes, and costs some of the ratio. So it grows only while that
 * does more good than harm. */
static void try_margins(search *s, pb_solved_model *solved, double cap)
{
    static const double margins[] = {1e-10, 1e-8, 1e-6, 1e-4};
    const size_t most = s->proof->holds ? MOST_UNKNOWNS / 3 : MOST_UNKNOWNS;
    double before = NAN;
    for (size_t k = 0; k < PB_LENGTH(margins) && !is_near_the_upper_bound(s); k++) {
        if (!pb_find_worst_point(&solved->x, solved->model->A.pool, solved->p,
                                 (pb_room){margins[k], cap, most}))
            continue;
        const double ratio = try_point(s, solved);
        if (ratio < before && ratio > 0.99 * before)
            return;
        before = ratio;
    }
}

static const pb_symbolic *visit(void *context, pb_gram_model *model, const pb_goal *goal)
{
    static const double caps[] = {30, 3e3, 3e5};
    search *s = context;
    pb_gram_problem p;
    pb_solved_model solved = {model, &p, .x.at_the_cap = true};
    if (s->goals++ >= MOST_GOALS || pb_pose_goal(&p, model, goal))
        return NULL;
    for (size_t k = 0; k < PB_LENGTH(caps) && solved.x.at_the_cap &&
                       !(s->best.violated && isinf(s->proof->hardest.ratio));
         k++)
        try_margins(s, &solved, caps[k]);
    return NULL;
}

static void try_rows(search *s, pb_merged_rows rows)
{
    pb_proof *proof = s->proof;
    const pb_hard_place *place = &proof->hardest;
    const pb_pool mark = proof->pool;
    pb_parameters p = place->parameters;
    pb_gram_model model;
    p.rows = rows;
    p.path = place->on_path ? &place->path : NULL;
    pb_read_model(&model, &proof->pool, &proof->q, &p);
    size_t k = model.sightings;
    while (k > 1 && model.sighting[k - 1].number > place->number)
        k--;
    if (k > 0 && !model.failure)
        pb_each_goal(&model, &model.sighting[k - 1], visit, s);
    pb_release(&proof->pool, mark);
}

pb_worst_witness pb_find_witness(pb_proof *proof, pb_claim_finder *find)
{
    search s = {proof, find, .best.ratio = NAN};
    const pb_hard_place *place = &proof->hardest;
    /* No loss is both strongly convex and Lipschitz on the whole space. */
    if (isnan(place->ratio) || (place->parameters.sigma->form && pb_is_exact(place->parameters.G)))
        return s.best;
    if (place->on_path && place->path.depth > 0 && place->parameters.detail != PB_EVERY_ROW)
        try_rows(&s, PB_ROWS_IN_TURN);
    if (!is_near_the_upper_bound(&s))
        try_rows(&s, PB_ROWS_ALIKE);
    return s.best;
}
