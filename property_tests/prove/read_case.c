/* The keys of a case, and the constants of its loss, in the Gram reading. */
#include "property_tests/prove/reader.h"

enum {
    MOST_ROWS = 64 /* that are told apart */
};

const pb_field *pb_sample_key(const pb_question *q)
{
    const pb_field *field = q->claim->measure->fields;
    while (field->name && field->type != PB_POINTS)
        field++;
    return field->name ? field : NULL;
}

bool pb_has_neighbour(const pb_question *q)
{
    const pb_field *sample = pb_sample_key(q);
    return sample && sample[1].name && sample[1].type == PB_NEIGHBOUR;
}

static const pb_symbolic *not_set(pb_gram_reader *r, const char *name)
{
    return pb_symbolic_of(
        r->A, (pb_symbolic){PB_UNKNOWN,
                            .cause = pb_take_text(
                                r->A->pool, "%s has no value: add --set %s=NUMBER", name, name)});
}

const pb_symbolic *pb_size_of_sample(pb_gram_reader *r)
{
    pb_symbolic n = r->model->parameters.n ? *pb_as_written(r->A, (double)r->model->parameters.n)
                                           : *not_set(r, "n");
    n.is_n = true;
    return pb_symbolic_of(r->A, n);
}

static const pb_symbolic *example_with(pb_gram_reader *r, pb_symbolic_kind kind, size_t id)
{
    return pb_symbolic_of(r->A, (pb_symbolic){kind, .example = {.id = id}});
}

static void load_sample(pb_gram_reader *r, const pb_field *field, pb_list *S)
{
    const pb_parameters *p = &r->model->parameters;
    const bool twin = field->type == PB_NEIGHBOUR,
               differs = pb_has_neighbour(r->model->q) && p->replaced != SIZE_MAX;
    if (field - twin != pb_sample_key(r->model->q))
        pb_fill_with_whole(r, S, pb_unknown(r->A, "a proof takes one sample, and its neighbour"));
    else if (p->detail != PB_EVERY_ROW)
        pb_fill_with_whole(r, S,
                           example_with(r, PB_WHOLE_SAMPLE,
                                        !differs ? PB_ANY_OTHER_ROW
                                        : twin   ? PB_THE_REPLACEMENT
                                                 : PB_FIRST_ROW_ID));
    else if (p->n == 0 || p->n > MOST_ROWS)
        pb_cannot_read(
            r,
            pb_unknown(r->A,
                       "the text tells its rows apart, so it needs --set n=NUMBER, of at most 64"));
    else
        for (size_t i = 0; i < p->n; i++)
            pb_set_item(
                r, S, i,
                example_with(r, PB_AN_EXAMPLE,
                             twin && i == p->replaced ? PB_THE_REPLACEMENT : PB_FIRST_ROW_ID + i));
}

static void load_steps(pb_gram_reader *r, const pb_symbolic *eta, pb_list *steps)
{
    const pb_field *fields = r->model->q->claim->measure->fields,
                   *t = pb_field_named(fields, pb_field_named(fields, "t") ? "t" : "T");
    const pb_symbolic *count = t ? r->model->parameters.key[t - fields] : NULL;
    if (!count || pb_middle_of(count) > PB_MOST_STEPS_READ)
        pb_cannot_read(r, count ? pb_unknown(r->A, "the run is past the limit of 1000 steps")
                                : not_set(r, t ? t->name : "t"));
    for (size_t k = 0; (double)k < pb_middle_of(count); k++)
        pb_set_item(r, steps, k, eta);
}

void pb_read_key(pb_gram_reader *r, size_t k)
{
    const pb_field *field = &r->model->q->claim->measure->fields[k];
    const pb_register at = r->machine.program->key[k];
    const pb_symbolic *set = r->model->parameters.key[k], *value = set ? set
                                                                   : field->optional
                                                                       ? pb_linear(r->A, NULL)
                                                                       : not_set(r, field->name);
    pb_list *list = &r->machine.list[at];
    if (field->type == PB_WEIGHTS) {
        r->model->key_vector[k] = pb_new_vector(r->model, (pb_basis_vector){.name = field->name});
        pb_fill_with_whole(r, list,
                           pb_as_whole_vector(r, pb_unit(r->A->pool, r->model->key_vector[k], 0)));
    } else if (field->type == PB_POINTS || field->type == PB_NEIGHBOUR) {
        load_sample(r, field, list);
    } else if (field->type == PB_STEPS && field->domain != PB_PROBABILITY) {
        load_steps(r, value, list);
    } else if (pb_levels(r->machine.program->facts[at].type) > 0 || pb_is_word(field)) {
        pb_write_register(
            r, at, pb_unknown(r->A, "a proof takes no key that is a list of numbers or a word"));
        pb_fill_with_whole(r, list, pb_read_register(r, at));
    } else {
        pb_write_register(r, at,
                          pb_is_points(field) ? example_with(r, PB_AN_EXAMPLE, PB_FIRST_KEY_ID + k)
                                              : value);
    }
}

const pb_symbolic *pb_read_property(pb_gram_reader *r, size_t which)
{
    const pb_parameters *p = &r->model->parameters;
    if (which >= PB_THE_PRESENCE)
        return pb_as_written(
            r->A, p->key[which - PB_THE_PRESENCE] ||
                      !pb_is_number(&r->model->q->claim->measure->fields[which - PB_THE_PRESENCE]));
    return which == PB_THE_CONVEXITY ? pb_as_written(r->A, p->convex)
           : which == PB_THE_G       ? p->G
           : which == PB_THE_L
               ? p->L
               : pb_symbolic_of(
                     r->A, (pb_symbolic){
                               PB_UNKNOWN,
                               .cause = which == PB_THE_KAPPA
                                            ? "a class of losses has no kappa; use G or L"
                                            : "a proof is for every dimension, so there is no d"});
}
