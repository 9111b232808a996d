#include "property_tests/prove/worst_file.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "property_tests/cases/case_file.h"
#include "theorems/quantities/planes.h"

enum {
    MOST_ROWS = 4096
};

/* A vector that the problem does not depend on is 0. */
static double *coordinates(const pb_solved_model *s, const pb_form *v)
{
    double *x = pb_take(s->model->A.pool, s->x.d, sizeof *x);
    PB_EACH_TERM (t, v)
        pb_axpy(x, fmpq_get_d(&t->c), s->x.vector + s->p->own_vector[t->i] * s->x.d, s->x.d);
    return x;
}

static json_t *basis_vector(const pb_solved_model *s, size_t v)
{
    return pb_json_numbers(coordinates(s, pb_unit(s->model->A.pool, v, 0)), s->x.d);
}

/* ---- the losses ---- */

/* With h = f - (sigma/2)|x|^2 and its gradient g, c = h - <g, x> + |g|^2/(2 (L - sigma)). */
static void write_plane(double *plane, const pb_solved_model *s, const pb_worst_case *class,
                        size_t k)
{
    const pb_loss_query *q = &s->model->query[s->p->point[k].query];
    const size_t d = class->d;
    const double *x = coordinates(s, q->point);
    double *g = plane + 1;
    pb_copy(g, coordinates(s, q->gradient), d);
    pb_axpy(g, -class->sigma, x, d);
    pb_scale(g, fmin(1, (1 - 1e-14) * class->G / pb_norm(g, d)), d);
    *plane = s->x.scalar[k + 1] - class->sigma * pb_dot(x, x, d) / 2 - pb_dot(g, x, d) +
             pb_dot(g, g, d) / (2 * (class->L - class->sigma));
}

/* At a minimiser the gradient must be right to the last bits. So its plane is raised by whatever
 * the solver's error has put others above it, at the point x - g/(L - sigma) where they are
 * compared. */
static void put_on_top(double *plane, const pb_planes *loss, double *x, const pb_worst_case *class)
{
    const size_t d = class->d;
    pb_axpy(x, -1 / (class->L - class->sigma), plane + 1, d);
    const double own = pb_dot(plane + 1, x, d);
    for (const double *other = loss->plane; other < loss->plane + loss->planes * (1 + d);
         other += 1 + d) {
        const double height = pb_dot(other + 1, x, d);
        *plane = other == plane
                     ? *plane
                     : fmax(*plane, *other + height - own + 1e-14 * (fabs(*other) + fabs(height)));
    }
}

static void write_planes(pb_planes *loss, const pb_solved_model *s, const pb_worst_case *class,
                         size_t number)
{
    for (size_t k = 0; k < s->p->points; k++)
        if (s->p->point[k].loss == number)
            write_plane(loss->plane + loss->planes++ * (1 + class->d), s, class, k);
    double *plane = loss->plane;
    for (const pb_problem_point *point = s->p->point; point < s->p->point + s->p->points; point++) {
        const pb_loss_query *q = &s->model->query[point->query];
        if (point->loss == number && q->minimiser)
            put_on_top(plane, loss, coordinates(s, q->point), class);
        plane += point->loss == number ? 1 + class->d : 0;
    }
}

/* Without a ridge, a last plane at 0 keeps the loss nonnegative. A loss whose level is of no
 * account is first raised clear of it; with a ridge, any loss is raised as far as it needs. */
static json_t *loss_from(const pb_solved_model *s, const pb_worst_case *class, size_t first)
{
    const pb_gram_problem *p = s->p;
    const size_t width = 1 + class->d;
    pb_planes loss = {.plane = pb_take(s->model->A.pool, p->points + 2, width * sizeof(double))};
    double rise = 0, size = 0;
    write_planes(&loss, s, class, p->point[first].loss);
    for (size_t k = 0; k < loss.planes; k++)
        size =
            fmax(size, fabs(loss.plane[k * width]) + pb_dot(loss.plane + k * width + 1,
                                                            loss.plane + k * width + 1, class->d));
    for (size_t k = first; k < p->points; k++) {
        const double *g = coordinates(s, s->model->query[p->point[k].query].gradient);
        if (p->point[k].loss == p->point[first].loss)
            rise = fmax(rise, pb_dot(g, g, class->d) / (2 * class->L) - s->x.scalar[k + 1]);
    }
    rise = class->sigma > 0
               ? fmax(1e-13 * size -
                          pb_least_of_planes(class, &loss, loss.plane + (p->points + 1) * width),
                      0)
           : p->point[first].floats ? rise + size / 16
                                    : 0;
    json_t *planes = json_array();
    for (size_t k = 0; k < loss.planes + (class->sigma == 0); k++) {
        loss.plane[k * width] += k < loss.planes ? rise : 0;
        json_array_append_new(planes, pb_json_numbers(loss.plane + k * width, width));
    }
    const pb_abstract_loss on = s->model->loss[s->model->query[p->point[first].query].loss];
    return json_pack("{s[oo] so}", "examples", pb_json_count(on.z.id), pb_json_count(on.z2.id),
                     "planes", planes);
}

static json_t *worst_case_of(const pb_solved_model *s)
{
    const pb_gram_model *model = s->model;
    const pb_parameters *p = &model->parameters;
    const pb_worst_case class = {s->x.d, pb_middle_of(p->G), pb_middle_of(p->L),
                                 .sigma = pb_middle_of(p->sigma)};
    json_t *object =
        json_pack("{so so so so s[]}", "d", pb_json_count(class.d), "G", pb_json_number(class.G),
                  "L", pb_json_number(class.L), "sigma", pb_json_number(class.sigma), "losses");
    for (size_t k = 0, losses = 0; k < s->p->points; k++)
        if (s->p->point[k].loss > losses) {
            pb_json_append(object, "losses", loss_from(s, &class, k));
            losses++;
        }
    for (size_t k = 0; k < model->queries; k++)
        if (model->query[k].minimiser && !model->query[k].vector)
            pb_json_append(object, "minimisers", basis_vector(s, model->query[k].minimiser));
    for (size_t k = 0; p->path && k < model->real_path.depth; k++)
        pb_json_append(object, "path",
                       json_pack("[oo]", pb_json_count(model->real_path.branch[k].choice),
                                 pb_json_count(model->real_path.branch[k].arity)));
    return object;
}

/* ---- the case ---- */

static size_t example_in_row(const pb_gram_model *model, size_t row, bool of_neighbour)
{
    const pb_parameters *p = &model->parameters;
    const bool replaced = pb_has_neighbour(model->q) && row == p->replaced;
    if (replaced && of_neighbour)
        return PB_THE_REPLACEMENT;
    return replaced || p->detail == PB_EVERY_ROW || p->rows == PB_ROWS_IN_TURN
               ? PB_FIRST_ROW_ID + row
               : PB_ANY_OTHER_ROW;
}

static void add_example(pb_case *c, const pb_solved_model *s, const char *name, size_t id)
{
    double *x = pb_take(s->model->A.pool, s->x.d, sizeof *x);
    *x = (double)id;
    pb_case_add_point(c, name, &(pb_point){.value = x, .count = s->x.d, .y = 1}, s->x.d, 1);
}

/* A number that is not set is of no account to the line, so any legal value will do. */
static void set_key(pb_case *c, const pb_solved_model *s, size_t k)
{
    const pb_gram_model *model = s->model;
    const pb_field *field = &model->q->claim->measure->fields[k];
    if (field->type == PB_LOSS)
        pb_case_set_word(c, field->name, PB_WORST_CASE);
    else if (pb_is_number(field) && (model->parameters.key[k] || !field->optional))
        pb_case_set(c, field->name,
                    model->parameters.key[k]  ? pb_middle_of(model->parameters.key[k])
                    : field->type == PB_COUNT ? fmax((double)field->least, 1)
                                              : 0.5);
    else if (field->type == PB_WEIGHTS)
        pb_case_set_vector(c, field->name,
                           coordinates(s, pb_unit(model->A.pool, model->key_vector[k], 0)), s->x.d);
    else if (field->type == PB_POINT || field->type == PB_POPULATION)
        add_example(c, s, field->name, PB_FIRST_KEY_ID + k);
    else if (pb_is_points(field))
        for (size_t row = 0; row < pb_rows_of_witness(model); row++)
            add_example(c, s, field->name, example_in_row(model, row, field->type == PB_NEIGHBOUR));
}

json_t *pb_worst_file(const pb_solved_model *s, const pb_conjecture *conjecture)
{
    const pb_claim *claim = s->model->q->claim;
    pb_case c = {0};
    if (pb_sample_key(s->model->q) && pb_rows_of_witness(s->model) > MOST_ROWS)
        return NULL;
    for (size_t k = 0; claim->measure->fields[k].name; k++)
        set_key(&c, s, k);
    json_t *file = pb_json_document();
    pb_json_put(file, "claim", pb_json_text(claim->id));
    pb_put_conjecture(file, conjecture);
    pb_json_put(file, "case", pb_case_to_json(&c, claim->measure->fields));
    pb_json_put(file, "worst_case", worst_case_of(s));
    pb_put_texts(file, claim, &c);
    pb_case_clear(&c);
    return file;
}
