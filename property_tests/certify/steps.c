/* A loss, a step, and every step of every path of two short twin runs. */
#include <math.h>

#include "property_tests/certify/balls.h"

enum {
    MOST_STEPS = 20000
}; /* over all paths */

/* Two iterates, and room for what a step makes of them. */
typedef struct {
    slong length;
    arb_ptr w[2], next[2];
} twins;

static twins twins_from(const pb_case *c, slong length, const char *w, const char *w2)
{
    return (twins){length,
                   {pb_ball_weights(c, w, length), pb_ball_weights(c, w2, length)},
                   {_arb_vec_init(length), _arb_vec_init(length)}};
}

static void twins_clear(twins *t)
{
    for (size_t k = 0; k < 2; k++) {
        _arb_vec_clear(t->w[k], t->length);
        _arb_vec_clear(t->next[k], t->length);
    }
}

static void put_constants(pb_appraisal *a, const char *const sets[2][2])
{
    arb_t kappa2;
    arb_init(kappa2);
    for (size_t k = 0; k < 2; k++)
        pb_ball_kappa2(kappa2, a->c, sets[k][0], sets[k][1]);
    pb_ball_constants(a, kappa2, NULL);
    arb_clear(kappa2);
}

static pb_ball_pair the_pair(pb_appraisal *a)
{
    put_constants(a, (const char *const[2][2]){{"z", "z2"}, {"z2", "z"}});
    return pb_ball_pair_of(a->c, (pb_row){pb_case_find(a->c, "z"), 0},
                           (pb_row){pb_case_find(a->c, "z2"), 0});
}

void pb_read_loss(pb_appraisal *a)
{
    pb_ball_pair pair = the_pair(a);
    twins t = twins_from(a->c, pair.length, "w", "w");
    pb_ball_loss(pb_ball_named(a, "f"), t.next[0], &pair, t.w[0]);
    pb_ball_distance(pb_ball_named(a, "grad"), t.next[0], NULL, pair.length);
    pb_appraise(a);
    twins_clear(&t);
    pb_ball_pair_clear(&pair);
}

static void appraise_step(pb_appraisal *a, const twins *t, const pb_ball_pair pair[2], double eta)
{
    arb_ptr eta_t = pb_ball_named(a, "eta_t"), size = _arb_vec_init(1);
    arb_set_d(size, -eta);
    for (size_t k = 0; k < 2; k++) {
        pb_ball_loss(pb_ball_named(a, k == 0 ? "f" : "f2"), t->next[k], &pair[k], t->w[k]);
        _arb_vec_scalar_mul(t->next[k], t->next[k], t->length, size, PB_BITS);
    }
    pb_ball_distance(pb_ball_named(a, "change"), t->next[0], t->next[1], t->length);
    for (size_t k = 0; k < 2; k++)
        _arb_vec_add(t->next[k], t->next[k], t->w[k], t->length, PB_BITS);
    pb_ball_distance(pb_ball_named(a, "r"), t->w[0], t->w[1], t->length);
    pb_ball_distance(pb_ball_named(a, "r_next"), t->next[0], t->next[1], t->length);
    arb_neg(eta_t, size);
    _arb_vec_clear(size, 1);
    pb_appraise(a);
}

void pb_read_step(pb_appraisal *a)
{
    pb_ball_pair pair = the_pair(a);
    twins t = twins_from(a->c, pair.length, "w", "w2");
    appraise_step(a, &t, (const pb_ball_pair[]){pair, pair}, pb_case_number(a->c, "eta"));
    twins_clear(&t);
    pb_ball_pair_clear(&pair);
}

static void walk_from(pb_appraisal *a, const twins *t, size_t step)
{
    const pb_entry *S[2] = {pb_case_find(a->c, "dataset"), pb_case_find(a->c, "dataset2")},
                   *eta = pb_case_find(a->c, "eta");
    const size_t n = S[0]->rows, position = pb_entry_difference(S[0], S[1], 0) % n;
    const twins later = {
        t->length, {t->next[0], t->next[1]}, {_arb_vec_init(t->length), _arb_vec_init(t->length)}};
    for (size_t draw = 0; draw < n * n && !a->proved; draw++) {
        const size_t i = draw / n, j = draw % n;
        if (i == j)
            continue;
        pb_ball_pair pair[2];
        for (size_t k = 0; k < 2; k++)
            pair[k] = pb_ball_pair_of(a->c, (pb_row){S[k], i}, (pb_row){S[k], j});
        arb_set_ui(pb_ball_named(a, "step"), step);
        arb_set_ui(pb_ball_named(a, "i"), i);
        arb_set_ui(pb_ball_named(a, "j"), j);
        arb_set_ui(pb_ball_named(a, "hit"), i == position || j == position);
        appraise_step(a, t, pair, eta->value[eta->rows > 1 ? step - 1 : 0]);
        for (size_t k = 0; k < 2; k++)
            pb_ball_pair_clear(&pair[k]);
        if (step < pb_case_steps(a->c))
            walk_from(a, &later, step + 1);
    }
    for (size_t k = 0; k < 2; k++)
        _arb_vec_clear(later.next[k], t->length);
}

void pb_read_twin_steps(pb_appraisal *a)
{
    const pb_entry *S = pb_case_find(a->c, "dataset");
    if (pow((double)(S->rows * (S->rows - 1)), (double)pb_case_steps(a->c)) > MOST_STEPS) {
        a->undecided = true;
        return;
    }
    put_constants(a, (const char *const[2][2]){{"dataset", "dataset"}, {"dataset2", "dataset2"}});
    pb_ball_pair any = pb_ball_pair_of(a->c, (pb_row){S, 0}, (pb_row){S, 1});
    twins t = twins_from(a->c, any.length, "w", "w2");
    walk_from(a, &t, 1);
    twins_clear(&t);
    pb_ball_pair_clear(&any);
}
