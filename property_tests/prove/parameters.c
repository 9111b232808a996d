/* From the values that a user sets to the parameters of a model. */
#include <math.h>
#include <string.h>

#include "property_tests/prove/proof.h"

enum {
    MOST_DIGITS = 2000
};

pb_scope pb_parameter_names(const pb_claim *claim)
{
    static const char *const of_class[] = {"n", "G", "L", "sigma", "convex"};
    pb_scope names = {0};
    for (const pb_field *field = claim->measure->fields; field->name; field++)
        if (pb_is_number(field))
            names.name[names.count++] = field->name;
    for (size_t k = 0; k < PB_LENGTH(of_class); k++)
        if (pb_scope_find(&names, of_class[k]) == names.count)
            names.name[names.count++] = of_class[k];
    return names;
}

/* NULL if it is no number. */
static const pb_symbolic *value_of(pb_algebra *A, const json_t *value)
{
    const char *text = json_string_value(value);
    const pb_form *x = NULL;
    if (json_is_number(value) || (text && strcmp(text, "inf") == 0))
        return pb_as_written(A, text ? INFINITY : json_number_value(value));
    return text && strlen(text) <= MOST_DIGITS && pb_read_fraction(A->pool, &x, text)
               ? pb_linear(A, x)
               : NULL;
}

static bool is_whole(const pb_symbolic *x, double least, double most)
{
    return pb_is_exact(x) && fmpz_is_one(fmpq_denref(pb_constant_term(x->form))) &&
           pb_middle_of(x) >= least && pb_middle_of(x) <= most;
}

static const char *fault_of_key(const pb_field *field, const pb_symbolic *x)
{
    const double value = pb_middle_of(x);
    if (field->type == PB_COUNT)
        return is_whole(x, (double)field->least, PB_MAX_COUNT)
                   ? NULL
                   : "must be a whole number of at most 1e8, and no less than the claim allows";
    return pb_number_fault(field->domain, value);
}

/* A key that is named G, L or n is not the constant of that name. The ridge is sigma. */
static const char *set_one(pb_parameters *p, const pb_question *q, const char *name,
                           const pb_symbolic *x)
{
    const pb_field *fields = q->claim->measure->fields, *field = pb_field_named(fields, name);
    const char *ridge = q->text->program.ridge;
    if (field && pb_is_number(field)) {
        p->key[field - fields] = x;
        p->sigma = ridge && strcmp(name, ridge) == 0 ? x : p->sigma;
        return fault_of_key(field, x);
    }
    if (strcmp(name, "n") == 0) {
        p->n = is_whole(x, 1, PB_MAX_COUNT) ? (size_t)pb_middle_of(x) : 0;
        return p->n ? NULL : "must be a whole number from 1 to 1e8";
    }
    if (strcmp(name, "convex") == 0) {
        p->convex = pb_middle_of(x) == 1;
        return is_whole(x, 0, 1) ? NULL : "must be 0 or 1";
    }
    if (strcmp(name, "sigma") == 0) {
        p->sigma = x;
        return ridge ? "is not the name of this claim's ridge"
                     : pb_number_fault(PB_NONNEGATIVE, pb_middle_of(x));
    }
    if (strcmp(name, "G") != 0 && strcmp(name, "L") != 0)
        return "is not a parameter of this claim";
    *(*name == 'G' ? &p->G : &p->L) = x;
    return pb_middle_of(x) > 0 ? NULL : "must be positive";
}

pb_status pb_read_parameters(pb_parameters *p, bool *convex_is_set, pb_proof *proof,
                             pb_error *error)
{
    pb_algebra A = {.pool = &proof->pool};
    const char *name;
    json_t *value;
    *p = (pb_parameters){
        .G = pb_as_written(&A, INFINITY), pb_as_written(&A, INFINITY), pb_linear(&A, NULL)};
    json_object_foreach ((json_t *)proof->set, name, value) {
        const pb_symbolic *x = value_of(&A, value);
        const char *fault = x ? set_one(p, &proof->q, name, x) : "must be a number";
        if (fault)
            return pb_fail(error, PB_BAD_INPUT, "%.100s %s", name, fault);
    }
    *convex_is_set = json_object_get(proof->set, "convex") &&
                     !pb_field_named(proof->claim->measure->fields, "convex");
    if (pb_is_exact(p->L) && pb_order(p->L->form, p->sigma->form) < 0)
        return pb_fail(error, PB_BAD_INPUT, "no loss has an L below its ridge");
    return PB_OK;
}
