/* The reading in Arb's balls, which certifies. It takes the losses from their definitions and
 * writes SGD out again, so nothing here goes through the subject. */
#include <math.h>

#include "theorems/language/run/ball_arithmetic.h"
#include "theorems/language/run/machine.h"
#include "theorems/language/run/surrogate.h"
#include "theorems/losses.h"

/* Room for intermediate balls, in the lists of register 0, which holds nothing else. */
enum {
    OFFSET,
    MARGIN,
    VALUE,
    SLOPE,
    FACTOR,
    WEIGHT,
    TERM,
    SIGMA,
    TOTAL,
    FEATURES /* and the rest of them */
};

static arb_ptr spare(pb_machine *m, const pb_instruction *at)
{
    pb_resize(m, at, m->rows, FEATURES + (m->examples ? m->examples->dimension : 0) + 1, 1);
    return m->rows->item;
}

static arb_ptr ball(const pb_machine *m, pb_register r)
{
    return pb_number_in(m, r);
}

static void charge(pb_machine *m, const pb_instruction *at, double operations)
{
    const double limbs = (double)m->bits / 64;
    pb_work(m, at, operations * (40 + limbs * (4 + sqrt(limbs))));
}

/* ---- vectors ---- */

static arb_ptr sized(pb_machine *m, const pb_instruction *at, pb_list *v, size_t length)
{
    charge(m, at, (double)length);
    pb_resize(m, at, v, length, 1);
    return v->item;
}

static arb_srcptr of_length(pb_machine *m, const pb_instruction *at, pb_register r, size_t length)
{
    pb_check_length(m, at, &m->list[r], length);
    return m->list[r].item;
}

static void combine(pb_machine *m, const pb_instruction *at)
{
    const size_t a_length = m->list[at->in[0]].length, b_length = m->list[at->in[2]].length;
    const size_t length = a_length ? a_length : b_length;
    arb_ptr term = spare(m, at) + TERM, to = sized(m, at, &m->list[at->to], length);
    arb_srcptr a = m->list[at->in[0]].item,
               b = b_length ? of_length(m, at, at->in[2], length) : NULL;
    for (size_t k = 0; k < length; k++) {
        arb_zero(term);
        if (b)
            (at->sign < 0 ? arb_submul : arb_addmul)(term, ball(m, at->in[1]), b + k, m->bits);
        if (a_length)
            arb_add(term, term, a + k, m->bits);
        arb_swap(to + k, term);
    }
}

static void scale(pb_machine *m, const pb_instruction *at, pb_register v, const arb_t factor)
{
    const size_t length = m->list[v].length;
    arb_ptr to = sized(m, at, &m->list[at->to], length);
    for (size_t k = 0; k < length; k++)
        (at->code == PB_DO_OVER ? arb_div : arb_mul)(to + k, (arb_srcptr)m->list[v].item + k,
                                                     factor, m->bits);
}

static void dot(pb_machine *m, const pb_instruction *at, arb_t z, pb_register u, pb_register v)
{
    const size_t length = m->list[u].length;
    charge(m, at, (double)length);
    arb_dot(z, NULL, 0, m->list[u].item, 1, of_length(m, at, v, length), 1, (slong)length, m->bits);
}

static void norm(pb_machine *m, const pb_instruction *at, arb_t z)
{
    dot(m, at, z, at->in[0], at->in[0]);
    pb_ball_apply(z, PB_SQRT, z, z, m->bits);
}

/* The factor R/max(R, |w|) is continuous, so no decision is needed. */
static void project(pb_machine *m, const pb_instruction *at)
{
    arb_ptr factor = spare(m, at) + FACTOR;
    arb_srcptr R = ball(m, at->in[1]);
    norm(m, at, factor);
    if (arb_le(factor, R) || arb_is_zero(R)) {
        arb_set_si(factor, !arb_is_zero(R));
    } else {
        arb_max(factor, factor, R, m->bits);
        arb_div(factor, R, factor, m->bits);
    }
    scale(m, at, at->in[0], factor);
}

/* ---- losses ---- */

static void run(pb_machine *m, const pb_code *code);

static bool value_of_text(pb_machine *inner, arb_t value, const arb_t u)
{
    arb_set(ball(inner, inner->program->key[0]), u);
    const bool ran = pb_run_setup(inner) == PB_RAN;
    arb_set(value, ball(inner, inner->program->result));
    return ran;
}

/* A user's surrogate is differentiated by a difference to the right, at twice the precision. */
static bool text_surrogate(pb_machine *m, const pb_text_surrogate *g, arb_ptr x)
{
    const slong bits = m->bits > 128 ? m->bits : 128;
    pb_machine inner = {&g->program, &pb_balls, .most_work = INFINITY, .bits = 4 * bits};
    pb_run_setup(&inner);
    bool ran = inner.number && value_of_text(&inner, x + VALUE, x + MARGIN);
    for (int side = -1; side <= 1 && ran; side += 2) {
        arb_get_rad_arb(x + TERM, x + MARGIN);
        arb_get_mid_arb(x + OFFSET, x + MARGIN);
        if (m->bits == PB_COARSE_BITS || mag_cmp_2exp_si(arb_radref(x + MARGIN), -bits / 2) > 0)
            arb_addmul_si(x + OFFSET, x + TERM, side, 4 * bits);
        else /* past a kink that it ties with */
            arb_addmul_si(x + OFFSET, x + TERM, 2, 4 * bits);
        ran = value_of_text(&inner, x + TERM, x + OFFSET);
        arb_mul_2exp_si(x + OFFSET, x + OFFSET, bits);
        arb_add_si(x + OFFSET, x + OFFSET, 1, 4 * bits);
        arb_mul_2exp_si(x + OFFSET, x + OFFSET, -bits);
        ran = ran && value_of_text(&inner, x + OFFSET, x + OFFSET);
        arb_sub(x + TERM, x + OFFSET, x + TERM, 4 * bits);
        arb_mul_2exp_si(x + TERM, x + TERM, bits);
        arb_add_error_2exp_si(x + TERM, 20 - bits);
        arb_union(x + SLOPE, side < 0 ? x + TERM : x + SLOPE, x + TERM, m->bits);
    }
    pb_machine_clear(&inner);
    return ran;
}

/* Adds FACTOR times the pair's loss to `f`, and FACTOR times its gradient to `gradient`, without
 * the ridge. Either may be NULL. */
static void add_pair(pb_machine *m, const pb_instruction *at, arb_ptr f, arb_ptr gradient,
                     arb_srcptr w, const pb_point *const z[2])
{
    const pb_model *model = &m->examples->model;
    const slong length = (slong)m->examples->dimension;
    const pb_text_surrogate *text = pb_text_of_surrogate(model->g);
    arb_ptr x = spare(m, at);
    charge(m, at, (text ? 600 : 20) + 8 * (double)length + 6 * (double)model->d);
    const pb_ball_pairing pairing =
        pb_ball_pair_features(x + OFFSET, x + FEATURES, model, z[0], z[1], m->bits);
    arb_dot(x + MARGIN, x + OFFSET, 0, w, 1, x + FEATURES, 1, length, m->bits);
    if (pairing.defined && !pairing.active)
        return;
    if (text && !text_surrogate(m, text, x))
        pb_end(m, at, PB_UNDECIDED, "the balls are too wide for the surrogate");
    if (!pairing.defined ||
        (!text && !pb_ball_surrogate(x + VALUE, x + SLOPE, model->g->name, x + MARGIN, m->bits)))
        pb_end(m, at, PB_NO_DEFINITION, "the loss has no definition in balls");
    arb_mul(x + SLOPE, x + SLOPE, x + FACTOR, m->bits);
    if (f)
        arb_addmul(f, x + VALUE, x + FACTOR, m->bits);
    if (gradient)
        _arb_vec_scalar_addmul(gradient, x + FEATURES, length, x + SLOPE, m->bits);
}

static void add_ridge(pb_machine *m, const pb_instruction *at, arb_ptr f, arb_ptr gradient,
                      arb_srcptr w)
{
    const slong length = (slong)m->examples->dimension;
    arb_ptr x = spare(m, at);
    pb_ball_of(x + SIGMA, m->examples->model.sigma, m->bits);
    if (gradient)
        _arb_vec_scalar_addmul(gradient, w, length, x + SIGMA, m->bits);
    if (!f)
        return;
    arb_dot(x + TERM, NULL, 0, w, 1, w, 1, length, m->bits);
    arb_mul_2exp_si(x + TERM, x + TERM, -1);
    arb_addmul(f, x + TERM, x + SIGMA, m->bits);
}

/* f(w; z, z'), and its gradient in the list of register 0. */
static arb_srcptr loss_at(pb_machine *m, const pb_instruction *at, arb_t f, arb_srcptr w,
                          const pb_point *const z[2])
{
    arb_ptr gradient = sized(m, at, m->list, m->examples->dimension);
    _arb_vec_zero(gradient, (slong)m->examples->dimension);
    arb_zero(f);
    arb_one(spare(m, at) + FACTOR);
    add_pair(m, at, f, gradient, w, z);
    add_ridge(m, at, f, gradient, w);
    return gradient;
}

static void loss(pb_machine *m, const pb_instruction *at)
{
    const size_t dimension = m->examples->dimension;
    const pb_point *const z[] = {pb_example_in(m, at, at->in[1]), pb_example_in(m, at, at->in[2])};
    arb_ptr x = spare(m, at);
    arb_srcptr gradient = loss_at(m, at, x + TOTAL, of_length(m, at, at->in[0], dimension), z);
    if (at->code == PB_DO_LOSS) {
        arb_set(ball(m, at->to), x + TOTAL);
        return;
    }
    const bool based = at->in[3] && m->list[at->in[3]].length > 0;
    arb_ptr to = sized(m, at, &m->list[at->to], dimension);
    if (based)
        _arb_vec_set(to, of_length(m, at, at->in[3], dimension), (slong)dimension);
    else
        _arb_vec_zero(to, (slong)dimension);
    arb_one(x + FACTOR);
    if (at->in[3])
        arb_mul_si(x + FACTOR, ball(m, at->in[4]), (slong)at->sign, m->bits);
    _arb_vec_scalar_addmul(to, gradient, (slong)dimension, x + FACTOR, m->bits);
}

static void risk(pb_machine *m, const pb_instruction *at)
{
    const slong length = (slong)m->examples->dimension;
    const pb_objective H = pb_objective_in(m, at, at->in[1]);
    const bool rows = H.model.task == &pb_pointwise_task;
    arb_srcptr w = of_length(m, at, at->in[0], (size_t)length);
    arb_ptr x = spare(m, at), f = ball(m, at->to),
            gradient =
                at->code == PB_DO_RISK ? NULL : sized(m, at, &m->list[at->to], (size_t)length);
    arb_zero(f), arb_zero(x + TOTAL), _arb_vec_zero(gradient, gradient ? length : 0);
    for (size_t i = 0; i < H.S.n; i++)
        for (size_t j = rows ? i : 0; j < (rows ? i + 1 : H.S.n); j++) {
            pb_ball_of(x + FACTOR, H.mass ? H.mass[i] : 1, m->bits);
            pb_ball_of(x + WEIGHT, rows ? 1 : (H.mass ? H.mass[j] : 1) - (i == j && !H.independent),
                       m->bits);
            arb_mul(x + FACTOR, x + FACTOR, x + WEIGHT, m->bits);
            arb_add(x + TOTAL, x + TOTAL, x + FACTOR, m->bits);
            add_pair(m, at, f, gradient, w, (const pb_point *[]){&H.S.z[i], &H.S.z[j]});
        }
    arb_div(f, f, x + TOTAL, m->bits);
    _arb_vec_scalar_div(gradient, gradient, gradient ? length : 0, x + TOTAL, m->bits);
    add_ridge(m, at, f, gradient, w);
}

/* G and L are multiples of kappa and of its square, where they are finite. */
static void constant(pb_machine *m, const pb_instruction *at)
{
    const pb_examples *ex = m->examples;
    const pb_constants *k = &ex->constants;
    arb_ptr x = spare(m, at), z = ball(m, at->to);
    pb_step_on_examples(m, at);
    if (at->target < PB_THE_KAPPA || at->target > PB_THE_L || k->kappa == 0 || !arb_is_finite(z) ||
        ex->kappa.is_bound ||
        !pb_ball_pair_features(x + OFFSET, x + FEATURES, &ex->model,
                               &ex->points.z[ex->kappa.widest.i], &ex->points.z[ex->kappa.widest.j],
                               m->bits)
             .defined)
        return;
    arb_dot(z, NULL, 0, x + FEATURES, 1, x + FEATURES, 1, (slong)ex->dimension, m->bits);
    if (at->target != PB_THE_L)
        arb_sqrt(z, z, m->bits);
    pb_ball_of(x + FACTOR,
               at->target == PB_THE_L   ? k->L_psi
               : at->target == PB_THE_G ? ex->model.g->slope_bound(INFINITY)
                                        : 1,
               m->bits);
    arb_mul(z, z, x + FACTOR, m->bits);
    pb_ball_of(x + SIGMA, at->target == PB_THE_L ? ex->model.sigma : 0, m->bits);
    arb_add(z, z, x + SIGMA, m->bits);
}

/* ---- SGD ---- */

static void note_step(pb_machine *m, const pb_instruction *at, size_t t, pb_pair pair)
{
    pb_list *result = &m->list[at->to];
    if (at->target >> PB_RUN_ITERATES & 1U)
        pb_copy_list(m, at, (pb_list *)result[PB_RUN_ITERATES].item + t, result, 1);
    if (t + 1 == result[PB_RUN_ITERATES].length)
        return;
    pb_copy_list(m, at, &result[PB_RUN_PREVIOUS], result, 1);
    arb_ptr both = sized(m, at, (pb_list *)result[PB_RUN_PAIRS].item + t, 2);
    arb_set_ui(both, pair.i), arb_set_ui(both + 1, pair.j);
}

static void train(pb_machine *m, const pb_instruction *at)
{
    const size_t T = pb_steps_of_run(m, at);
    const slong length = (slong)m->examples->dimension;
    const pb_sample S = pb_sample_in(m, at, at->in[0]);
    const bool listed = pb_levels(m->program->facts[at->in[2]].type) > 0;
    pb_list *result = &m->list[at->to];
    charge(m, at, 10 * (double)T);
    for (pb_run_result k = 0; k < PB_RUN_RESULTS; k++)
        if (k < PB_RUN_ITERATES)
            _arb_vec_zero(sized(m, at, &result[k], (size_t)length), length);
        else
            pb_resize(m, at, &result[k], T + (k == PB_RUN_ITERATES), k == PB_RUN_LOSSES ? 1 : 2);
    arb_ptr w = result->item, x = spare(m, at), by_step = result[PB_RUN_AVERAGE].item,
            by_index = result[PB_RUN_INDEX_AVERAGE].item;
    if (at->in[3])
        _arb_vec_set(w, m->list[at->in[3]].item, length);
    arb_zero(x + TOTAL);
    for (size_t t = 0; t < T; t++) {
        const pb_pair pair = pb_draw_pair(m->source, &S);
        arb_srcptr eta = listed ? pb_number_at(m, &m->list[at->in[2]], t) : ball(m, at->in[2]);
        note_step(m, at, t, pair);
        arb_srcptr gradient = loss_at(m, at, pb_number_at(m, &result[PB_RUN_LOSSES], t), w,
                                      (const pb_point *[]){&S.z[pair.i], &S.z[pair.j]});
        if (at->target >> PB_RUN_GRADIENTS & 1U)
            pb_copy_list(m, at, (pb_list *)result[PB_RUN_GRADIENTS].item + t, m->list, 1);
        arb_add(x + TOTAL, x + TOTAL, eta, m->bits);
        for (slong k = 0; k < length; k++) {
            arb_addmul(by_step + k, w + k, eta, m->bits);
            arb_addmul_ui(by_index + k, w + k, t + 1, m->bits);
            arb_submul(w + k, gradient + k, eta, m->bits);
        }
    }
    note_step(m, at, T, (pb_pair){0});
    for (slong k = 0; k < length; k++) {
        arb_div(by_step + k, by_step + k, x + TOTAL, m->bits);
        arb_div_ui(by_index + k, by_index + k, T * (T + 1) / 2, m->bits);
    }
    if (arb_is_zero(x + TOTAL))
        _arb_vec_set(by_step, w, length), _arb_vec_set(by_index, w, length);
}

/* ---- the loop ---- */

static void operate(pb_machine *m, const pb_instruction *at)
{
    const pb_operation operation = at->code == PB_DO_MEAN ? PB_DIVIDE : at->operation;
    arb_srcptr a = ball(m, at->in[0]), b = ball(m, at->in[1]);
    const bool outside = (operation == PB_DIVIDE && arb_is_zero(a) && arb_is_zero(b)) ||
                         (operation == PB_MODULO && arb_is_zero(b)) ||
                         (operation == PB_FLOOR_DIVIDE && arb_is_zero(b)) ||
                         (arb_is_negative(a) && (operation == PB_SQRT || operation == PB_POWER ||
                                                 (operation >= PB_LN && operation <= PB_LOG10)));
    charge(m, at, operation < PB_ADD || operation == PB_POWER ? 10 : 1);
    pb_ball_apply(ball(m, at->to), operation, a, b, m->bits);
    if (outside && !arb_is_finite(ball(m, at->to)))
        pb_end(m, at, PB_MADE_NAN, "the result is NaN");
}

static void run(pb_machine *m, const pb_code *code)
{
    for (size_t next = 0; next < code->count;) {
        const pb_instruction *at = &code->at[next++];
        /* clang-format off */
        switch (at->code) {
        case PB_DO_OPERATE:
        case PB_DO_MEAN:          operate(m, at); break;
        case PB_DO_COMBINE:       combine(m, at); break;
        case PB_DO_SCALE:         scale(m, at, at->in[1], ball(m, at->in[0])); break;
        case PB_DO_OVER:
            if (arb_is_zero(ball(m, at->in[1])))
                pb_end(m, at, PB_MADE_NAN, "a vector is divided by 0");
            scale(m, at, at->in[0], ball(m, at->in[1]));
            break;
        case PB_DO_DOT:           dot(m, at, ball(m, at->to), at->in[0], at->in[1]); break;
        case PB_DO_NORM:          norm(m, at, ball(m, at->to)); break;
        case PB_DO_PROJECT:       project(m, at); break;
        case PB_DO_PROPERTY:      constant(m, at); break;
        case PB_DO_LOSS:
        case PB_DO_GRADIENT:      loss(m, at); break;
        case PB_DO_RISK:
        case PB_DO_RISK_GRADIENT: risk(m, at); break;
        case PB_DO_TRAIN:         train(m, at); break;
        default:                  charge(m, at, 1), next = pb_step(m, at, next);
        }
        /* clang-format on */
    }
}

static void init(void *x)
{
    arb_init(x);
}

static void clear(void *x)
{
    arb_clear(x);
}

static void copy(void *to, const void *from)
{
    arb_set(to, from);
}

static void set(pb_machine *m, void *x, double middle, double radius)
{
    pb_ball_of(x, middle, m->bits);
    if (radius == 0)
        return;
    mag_t error;
    mag_init(error);
    mag_set_d(error, radius);
    arb_add_error_mag(x, error);
    mag_clear(error);
}

static double middle(const void *x)
{
    return mag_is_inf(arb_radref((arb_srcptr)x))
               ? NAN
               : arf_get_d(arb_midref((arb_srcptr)x), ARF_RND_NEAR);
}

/* With what is lost in rounding the middle to a double. */
static double radius(const void *x)
{
    const bool exact = arf_bits(arb_midref((arb_srcptr)x)) <= 53;
    return mag_get_d(arb_radref((arb_srcptr)x)) + (exact ? 0 : 0x1p-52 * fabs(middle(x)) + 1e-300);
}

const pb_number_kind pb_balls = {sizeof(arb_struct), init, clear, copy, set, middle, radius, run};
