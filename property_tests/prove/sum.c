/* A proof for people: what its vectors and points are, and the weight of each inequality. */
#include <string.h>

#include "property_tests/prove/proof.h"

static const char *short_number(pb_pool *pool, const pb_form *c)
{
    const char *exact = pb_spell_fraction(pool, c);
    return strlen(exact) <= 12 ? exact : pb_take_text(pool, "%.7g...", pb_approximately(c));
}

/* What all points of a loss have in common plays no part, and is left out. */
static const char *spelt(pb_pool *pool, const pb_gram_problem *p, const pb_form *v)
{
    const char *text = "";
    PB_EACH_TERM (t, v) {
        const bool negative = fmpq_sgn(&t->c) < 0;
        const pb_form *c = pb_rational(pool, &t->c);
        const char *size = short_number(pool, negative ? pb_less(pool, NULL, c) : c);
        if (p->own_vector[t->i])
            text = pb_take_text(pool, "%s%s%s%sb%u", text,
                                *text      ? (negative ? " - " : " + ")
                                : negative ? "-"
                                           : "",
                                strcmp(size, "1") == 0 ? "" : size,
                                strcmp(size, "1") == 0 ? "" : " ", p->own_vector[t->i]);
    }
    return *text ? text : "0";
}

static json_t *vectors_of(const pb_gram_model *model, const pb_gram_problem *p)
{
    json_t *rows = json_pack("[[ss]]", "vector", "is");
    for (size_t v = 1; v < model->vectors; v++)
        if (p->own_vector[v] && model->vector[v].name)
            json_array_append_new(
                rows, json_pack("[so]", pb_take_text(model->A.pool, "b%u", p->own_vector[v]),
                                pb_json_text(model->vector[v].name)));
    return rows;
}

static json_t *points_of(const pb_gram_model *model, const pb_gram_problem *p)
{
    pb_pool *pool = model->A.pool;
    json_t *rows = json_pack("[[sssss]]", "point", "of loss", "line", "gradient", "is");
    for (size_t k = 0; k < p->points; k++) {
        const pb_loss_query *q = &model->query[p->point[k].query];
        json_array_append_new(rows,
                              json_pack("[sssss]", pb_take_text(pool, "x%zu", k + 1),
                                        pb_take_text(pool, "%zu", p->point[k].loss),
                                        pb_take_text(pool, "%zu", pb_line_number(q->at->place)),
                                        spelt(pool, p, q->gradient), spelt(pool, p, q->point)));
    }
    return rows;
}

json_t *pb_describe_sum(const pb_gram_model *model, const pb_gram_problem *p,
                        const pb_multipliers *y)
{
    json_t *rows = json_pack("[[sss]]", "weight", "inequality", "says");
    for (size_t k = 0; k < p->constraints; k++)
        if (y->weight[k])
            json_array_append_new(
                rows, json_pack("[sso]", short_number(model->A.pool, y->weight[k]),
                                p->constraint[k].name, pb_json_text(p->constraint[k].statement)));
    return json_pack("{so so so}", "vectors", vectors_of(model, p), "points", points_of(model, p),
                     "inequalities", rows);
}
