#include "property_tests/prove/symbolic.h"

#include <math.h>

#define NOT_LINEAR "this is not linear in the losses and the inner products"

/* ---- values ---- */

const pb_symbolic *pb_symbolic_of(pb_algebra *A, pb_symbolic value)
{
    pb_symbolic *kept = pb_take(A->pool, 1, sizeof *kept);
    *kept = value;
    return kept;
}

static const pb_symbolic *with_sign(pb_algebra *A, const pb_form *form, bool nonnegative)
{
    return pb_symbolic_of(A, (pb_symbolic){PB_LINEAR, form,
                                           .nonnegative = pb_is_constant(form)
                                                              ? pb_order(form, NULL) >= 0
                                                              : nonnegative});
}

const pb_symbolic *pb_linear(pb_algebra *A, const pb_form *form)
{
    return with_sign(A, form, false);
}

const pb_symbolic *pb_unknown(pb_algebra *A, const char *cause)
{
    return pb_symbolic_of(A, (pb_symbolic){PB_UNKNOWN, .cause = cause, .at = A->at});
}

const pb_symbolic *pb_merged_away(pb_algebra *A)
{
    return pb_symbolic_of(A, (pb_symbolic){PB_UNKNOWN, .cause = "this tells the rows apart",
                                           .at = A->at, .merged = true});
}

bool pb_is_exact(const pb_symbolic *x)
{
    return x->kind == PB_LINEAR && pb_is_constant(x->form);
}

bool pb_is_known(const pb_symbolic *x)
{
    return pb_is_exact(x) || x->kind == PB_IRRATIONAL;
}

double pb_middle_of(const pb_symbolic *x)
{
    return pb_is_exact(x) ? pb_approximately(x->form)
           : x->ball      ? arf_get_d(arb_midref(x->ball), ARF_RND_NEAR)
                          : NAN;
}

const pb_symbolic *pb_why_no_number(pb_algebra *A, const pb_symbolic *x)
{
    if (x->kind == PB_ROW_NUMBER)
        return pb_merged_away(A);
    if (x->kind <= PB_IRRATIONAL)
        return NULL;
    return pb_symbolic_of(A, (pb_symbolic){PB_UNKNOWN, .cause = x->cause ? x->cause : NOT_LINEAR,
                                           x->at ? x->at : A->at, x->merged});
}

/* ---- scalars ---- */

const pb_form *pb_new_scalar(pb_algebra *A, pb_scalar scalar)
{
    scalar.random = scalar.random || A->random;
    for (size_t k = A->scalars; scalar.kind > PB_A_FREE_NUMBER && k-- > 1;) {
        const pb_scalar *s = &A->scalar[k];
        if (s->kind == scalar.kind && s->averaged == scalar.averaged &&
            pb_same_form(s->a, scalar.a) && pb_same_form(s->b, scalar.b) &&
            pb_same_form(s->high, scalar.high))
            return pb_unit(A->pool, 0, k);
    }
    if (A->scalars == 0)
        PB_PUSH(A->pool, A->scalar, A->scalars, (pb_scalar){0});
    return pb_unit(A->pool, 0, PB_PUSH(A->pool, A->scalar, A->scalars, scalar));
}

static const pb_form *multiple_of(pb_algebra *A, const pb_symbolic *c, const pb_form *a,
                                  bool nonnegative)
{
    return a ? pb_new_scalar(A, (pb_scalar){PB_A_MULTIPLE, a, pb_end_of(A, c, false),
                                            pb_end_of(A, c, true), .nonnegative = nonnegative})
             : NULL;
}

const pb_form *pb_form_of(pb_algebra *A, const pb_symbolic *x)
{
    return x->kind == PB_LINEAR ? x->form : multiple_of(A, x, pb_unit(A->pool, 0, 0), true);
}

static bool is_a_step(const pb_algebra *A, const pb_symbolic *x)
{
    for (size_t k = 0; k < A->steps && x->ball; k++)
        if (arb_overlaps(A->step[k]->ball, x->ball))
            return true;
    return false;
}

const pb_form *pb_step_of(pb_algebra *A, const pb_symbolic *x)
{
    if (pb_is_exact(x))
        return x->form;
    if (!is_a_step(A, x))
        PB_PUSH(A->pool, A->step, A->steps, x);
    return pb_fraction_near(A->pool, pb_middle_of(x), 1e-12 * fabs(pb_middle_of(x)));
}

const pb_symbolic *pb_norm_of(pb_algebra *A, const pb_form *v)
{
    return pb_symbolic_of(
        A, (pb_symbolic){PB_LINEAR, v ? pb_new_scalar(A, (pb_scalar){PB_A_NORM, .a = v}) : NULL,
                         true, .length_of = v});
}

bool pb_square_of(pb_algebra *A, const pb_form **square, const pb_form *a, bool roughly)
{
    *square = NULL;
    if (!a || a->count > 1 || a->term->i != 0 || fmpq_sgn(&a->term->c) < 0)
        return !a;
    const pb_form *c = pb_rational(A->pool, &a->term->c), *c2 = pb_multiple(A->pool, c, c);
    const pb_scalar *s = a->term->j ? &A->scalar[a->term->j] : NULL;
    if (s && ((s->kind != PB_A_NORM && s->kind != PB_A_ROOT) || (s->averaged && !roughly)))
        return false;
    *square =
        !s ? c2
           : pb_multiple(A->pool, c2, s->kind == PB_A_ROOT ? s->a : pb_inner(A->pool, s->a, s->a));
    return true;
}

bool pb_depends_on_order(const pb_algebra *A, const pb_form *a)
{
    PB_EACH_TERM (t, a)
        if (t->i == 0 && t->j > 0 && A->scalar[t->j].kind == PB_AN_ORDER)
            return true;
    return false;
}

const pb_form *pb_averaged(pb_algebra *A, const pb_form *a)
{
    const pb_form *mean = a;
    PB_EACH_TERM (t, a) {
        pb_scalar s = t->i == 0 && t->j > 0 ? A->scalar[t->j] : (pb_scalar){0};
        if (s.kind <= PB_A_FREE_NUMBER || !s.random)
            continue;
        s.averaged = true;
        s.a = s.kind == PB_A_NORM ? s.a : pb_averaged(A, s.a);
        s.b = pb_averaged(A, s.b);
        mean = pb_add_multiple(A->pool, mean, pb_rational(A->pool, &t->c),
                               pb_less(A->pool, pb_new_scalar(A, s), pb_unit(A->pool, 0, t->j)));
    }
    return mean;
}

/* ---- arithmetic ---- */

static bool has_square(pb_algebra *A, const pb_form **square, const pb_symbolic *x)
{
    *square = x->form;
    return x->kind == PB_LINEAR ? pb_square_of(A, square, x->form, false) : x->form != NULL;
}

static const pb_symbolic *root(pb_algebra *A, const pb_form *a)
{
    if (pb_is_constant(a))
        return pb_apply_to_constants(A, PB_SQRT, pb_linear(A, a), pb_linear(A, a));
    return with_sign(A, pb_new_scalar(A, (pb_scalar){PB_A_ROOT, .a = a}), true);
}

/* Products of square roots stay exact, so that sqrt(2) |u| can be compared with |v| by squares. */
static const pb_symbolic *product_of_roots(pb_algebra *A, const pb_symbolic *a,
                                           const pb_symbolic *b)
{
    const pb_form *x = NULL, *y = NULL;
    if (!has_square(A, &x, a) || !has_square(A, &y, b))
        return NULL;
    if (pb_same_form(x, y))
        return pb_symbolic_of(A, (pb_symbolic){PB_LINEAR, x, true, .square_of = a->length_of});
    return pb_is_constant(x)   ? root(A, pb_multiple(A->pool, x, y))
           : pb_is_constant(y) ? root(A, pb_multiple(A->pool, y, x))
                               : NULL;
}

static const pb_symbolic *product(pb_algebra *A, const pb_symbolic *a, const pb_symbolic *b)
{
    if (pb_is_known(b) && !pb_is_known(a))
        return product(A, b, a);
    const bool nonnegative = a->nonnegative && b->nonnegative;
    if (!pb_is_known(b) && (pb_is_exact(a) || is_a_step(A, a)))
        return with_sign(A, pb_multiple(A->pool, pb_step_of(A, a), b->form), nonnegative);
    const pb_symbolic *exact = product_of_roots(A, a, b);
    if (exact || pb_is_known(b))
        return exact ? exact : pb_apply_to_constants(A, PB_MULTIPLY, a, b);
    if (pb_is_known(a))
        return with_sign(A, multiple_of(A, a, b->form, b->nonnegative), nonnegative);
    return pb_depends_on_order(A, a->form) || pb_depends_on_order(A, b->form)
               ? pb_merged_away(A)
               : pb_unknown(A, NOT_LINEAR);
}

static const pb_symbolic *inverse(pb_algebra *A, const pb_symbolic *b)
{
    if (b->ball && b->form)
        return root(A, pb_over(A->pool, pb_unit(A->pool, 0, 0), b->form));
    return pb_apply_to_constants(A, PB_DIVIDE, pb_as_written(A, 1), b);
}

static const pb_symbolic *extreme(pb_algebra *A, pb_scalar_kind kind, const pb_form *a,
                                  const pb_form *b, bool nonnegative)
{
    const pb_form *gap = pb_less(A->pool, a, b);
    if (pb_is_constant(gap))
        return with_sign(A, (pb_order(gap, NULL) > 0) == (kind == PB_A_GREATEST) ? a : b,
                         nonnegative);
    return with_sign(A, pb_new_scalar(A, (pb_scalar){kind, a, .b = b}), nonnegative);
}

/* One operand is infinite, and the other is not known. */
static const pb_symbolic *with_infinity(pb_algebra *A, pb_operation operation, const pb_symbolic *a,
                                        const pb_symbolic *b)
{
    const double x = pb_is_known(a) ? pb_middle_of(a) : 0, y = pb_is_known(b) ? pb_middle_of(b) : 0,
                 z = pb_apply(operation, x, y);
    if ((operation == PB_MIN || operation == PB_MAX) && z == 0)
        return pb_is_known(a) ? b : a;
    const bool whatever_the_other =
        operation == PB_ADD || operation == PB_SUBTRACT || operation == PB_MIN ||
        operation == PB_MAX || pb_is_comparison(operation) || (operation == PB_DIVIDE && z == 0);
    return !whatever_the_other
               ? pb_unknown(A, "a factor is infinite, as G and L are unless they are set")
               : pb_as_written(A, z);
}

static const pb_symbolic *on_forms(pb_algebra *A, pb_operation operation, const pb_symbolic *a,
                                   const pb_symbolic *b)
{
    pb_pool *pool = A->pool;
    const pb_form *x = pb_form_of(A, a), *y = pb_form_of(A, b);
    const bool both = a->nonnegative && b->nonnegative;
    /* clang-format off */
    switch (operation) {
    case PB_NEGATE:   return pb_linear(A, pb_less(pool, NULL, x));
    case PB_ADD:      return with_sign(A, pb_plus(pool, x, y), both);
    case PB_SUBTRACT: return pb_linear(A, pb_less(pool, x, y));
    case PB_SQRT:     return a->square_of ? pb_norm_of(A, a->square_of) : root(A, x);
    case PB_ABS:      return a->nonnegative ? a : extreme(A, PB_A_GREATEST, x, pb_less(pool, NULL, x), true);
    case PB_MIN:      return extreme(A, PB_A_LEAST, x, y, both);
    case PB_MAX:      return extreme(A, PB_A_GREATEST, x, y, a->nonnegative || b->nonnegative);
    default:          break;
    }
    /* clang-format on */
    if (pb_depends_on_order(A, x) || pb_depends_on_order(A, y))
        return pb_merged_away(A);
    return pb_unknown(A, pb_is_comparison(operation) ? "this comparison depends on the loss"
                                                     : NOT_LINEAR);
}

static const pb_symbolic *power(pb_algebra *A, const pb_symbolic *a, const pb_symbolic *b)
{
    const double p = pb_is_exact(b) ? pb_middle_of(b) : NAN;
    if (p == 1 || p == 2 || p == 0.5)
        return p == 1 ? a : pb_symbolic_apply(A, p == 2 ? PB_MULTIPLY : PB_SQRT, a, a);
    return pb_is_known(a) && pb_is_known(b) ? pb_apply_to_constants(A, PB_POWER, a, b)
                                            : pb_unknown(A, NOT_LINEAR);
}

const pb_symbolic *pb_symbolic_apply(pb_algebra *A, pb_operation operation, const pb_symbolic *a,
                                     const pb_symbolic *b)
{
    const double x = pb_middle_of(a), y = pb_middle_of(b);
    if ((operation == PB_AND && (x == 0 || y == 0)) ||
        (operation == PB_OR && (fabs(x) > 0 || fabs(y) > 0)))
        return pb_as_written(A, operation == PB_OR);
    if (pb_why_no_number(A, a) || pb_why_no_number(A, b))
        return pb_why_no_number(A, a->kind > PB_IRRATIONAL ? a : b);
    const bool known = pb_is_known(a) && pb_is_known(b);
    if ((pb_is_exact(a) && pb_is_exact(b)) || (known && (isinf(x) || isinf(y) || y == 0)))
        return pb_apply_to_constants(A, operation, a, b);
    if (isinf(x) || isinf(y))
        return with_infinity(A, operation, a, b);
    if (operation == PB_MULTIPLY || (operation == PB_DIVIDE && pb_is_known(b) && y != 0))
        return product(A, a, operation == PB_DIVIDE ? inverse(A, b) : b);
    if (operation == PB_POWER)
        return power(A, a, b);
    return known ? pb_apply_to_constants(A, operation, a, b) : on_forms(A, operation, a, b);
}

const pb_symbolic **pb_symbolic_formula(pb_algebra *A, const pb_formula *formula,
                                        const pb_symbolic *const *symbol)
{
    const pb_symbolic **value = pb_take(A->pool, formula->count, sizeof(pb_symbolic *)),
                      *zero = pb_linear(A, NULL);
    for (size_t k = 0; k < formula->count; k++) {
        const pb_node *node = &formula->node[k];
        const pb_operation operation = node->operation;
        if (operation == PB_NUMBER)
            value[k] = pb_as_written(A, node->number);
        else if (operation == PB_SYMBOL)
            value[k] = symbol[node->symbol]
                           ? symbol[node->symbol]
                           : pb_unknown(A, "a quantity that it names has no value here");
        else if (operation <= PB_PI)
            value[k] = pb_symbolic_apply(A, operation, zero, zero);
        else if (operation != PB_CHOOSE)
            value[k] = pb_symbolic_apply(A, operation, value[node->left], value[node->right]);
        else if (pb_is_known(value[node->condition]))
            value[k] = value[pb_middle_of(value[node->condition]) != 0 ? node->left : node->right];
        else
            value[k] = pb_symbolic_apply(A, PB_NOT, value[node->condition], value[node->condition]);
    }
    return value;
}
