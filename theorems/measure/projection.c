#include "theorems/measure/projection.h"

#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/quantities/rademacher.h"
#include "theorems/reference/set_definition.h"

typedef struct {
    pb_lab *lab;
    pb_set H;
    bool defined;
    const double *v;
    double *room;
    double radius; /* bounds the |h| that matter */
    double operations;
} probe;

static void put(const probe *s, const char *name, double value, double size)
{
    pb_put_interval(s->lab, name, pb_about(value, pb_rounding(size, s->operations)));
}

/* supp(v - h) - <v - h, h>, by the definition's support function if there is one. */
static double residual(const probe *s, const double *h)
{
    const size_t n = s->H.dimension;
    pb_copy(s->room, s->v, n);
    pb_axpy(s->room, -1, h, n);
    const double support =
        s->defined ? pb_define_set(s->lab, &s->H, s->room).support : pb_support(&s->H, s->room);
    return support - pb_dot(s->room, h, n);
}

static void put_projection(const probe *s)
{
    static const char *const names[] = {"h1", "h2", "h3"};
    const size_t n = s->H.dimension;
    const double size = pb_norm(s->v, n) + s->radius;
    double *h = pb_vector(s->lab, n);
    pb_error error;
    pb_copy(h, s->v, n);
    if (pb_subject_project(s->lab->subject, h, &s->H, &error) != PB_OK)
        pb_give_up(s->lab, error.message);
    for (size_t k = 0; k < PB_LENGTH(names); k++)
        put(s, names[k], k < n ? h[k] : 0, size);
    put(s, "h_last", h[n - 1], size);
    put(s, "residual", residual(s, h), size * s->radius);
    if (!s->defined)
        return;
    put(s, "outside", pb_define_set(s->lab, &s->H, h).outside, size);
    pb_copy(h, s->v, n);
    pb_scale(h, fmin(1, s->H.size.W / pb_define_set(s->lab, &s->H, s->v).norm), n);
    put(s, "radial", residual(s, h), size * s->radius);
}

/* The length of the shadow of H on the line through u, which is overwritten. */
static double width_along(const pb_set *H, double *u)
{
    const double length = pb_norm(u, H->dimension), ahead = pb_support(H, u);
    pb_scale(u, -1, H->dimension);
    return length > 0 ? (ahead + pb_support(H, u)) / length : 0;
}

/* Every defined set is widest along (1..1), or along the first axis less the last. */
static void put_width(const probe *s)
{
    const size_t n = s->H.dimension;
    double *u = s->room;
    pb_copy(u, s->v, n);
    double width = width_along(&s->H, u);
    for (size_t k = 0; k < n; k++)
        u[k] = 1;
    width = fmax(width, width_along(&s->H, u));
    for (size_t ends = 0; ends < 2; ends++) {
        pb_zero(u, n);
        u[n - 1] = -(double)ends;
        u[0] = 1;
        width = fmax(width, width_along(&s->H, u));
    }
    put(s, "width", width, s->radius);
}

static void judge_set(pb_lab *lab, const pb_shape *shape)
{
    const size_t length = pb_length(lab, "v"), side = (size_t)sqrt((double)length);
    const size_t n = shape->view == PB_OF_VECTOR ? length : side * side;
    const pb_size size = {pb_get(lab, "W"), pb_get(lab, "q")};
    probe s = {lab, pb_set_in(lab, shape, n, size), .v = pb_numbers(lab, "v"),
               .room = pb_vector(lab, n), .operations = 64 + 8 * (double)n};
    pb_spend(lab, (shape->body->reads_q ? 700 : 100) * pb_support_cost(&s.H));
    const double D = pb_diameter(&s.H), norm = pb_norm(s.v, n), support = pb_support(&s.H, s.v);
    if (!(norm < 1e25) || (norm < 1e-25 && pb_p_norm(s.v, n, INFINITY) > 0))
        pb_inapplicable(lab,
                        "v is beyond double precision: its norm must lie within 1e-25 and 1e25");
    s.defined = pb_set_is_defined(&s.H);
    /* The projection on a cone is no longer than v, so the cone may be cut off there. */
    s.H.size.W = isfinite(D) ? size.W : size.W + norm;
    s.radius = s.H.size.W + (isfinite(D) ? D : 0);
    pb_put_exact(lab, "defined", s.defined);
    pb_put(lab, "D", D);
    put(&s, "support", support, s.radius * norm);
    if (s.defined)
        put(&s, "support_defined", pb_define_set(lab, &s.H, s.v).support, s.radius * norm);
    put_projection(&s);
    put_width(&s);
    pb_judge(lab);
}

static void measure(pb_lab *lab)
{
    const pb_shape *only = pb_shape_named(pb_case_word(lab->c, "set"));
    pb_admit(lab);
    for (size_t k = 0; pb_shape_at(k); k++)
        if (!only || only == pb_shape_at(k)) {
            pb_put_exact(lab, "position", (double)k);
            judge_set(lab, pb_shape_at(k));
        }
}

static const char *set_name(size_t k)
{
    if (k == 0)
        return "all";
    return pb_shape_at(k - 1) ? pb_shape_at(k - 1)->name : NULL;
}

const pb_measure pb_measure_projection = {
    .name = "projection",
    .fields =
        {{.name = "set", .meaning = "the hypothesis set", .type = PB_WORD, .word_at = set_name},
         {.name = "v",
          .meaning =
              "the point; a set of matrices takes the longest square start of it, row by row",
          .type = PB_VECTOR,
          .least = 1,
          .most = 9,
          .large = 40,
          .from = -3,
          .to = 3},
         {.name = "W",
          .meaning = "the radius",
          .type = PB_REAL,
          .domain = PB_POSITIVE,
          .from = 0.05,
          .to = 20},
         {.name = "q",
          .meaning = "the exponent of the set lq",
          .type = PB_REAL,
          .domain = PB_POSITIVE,
          .from = 1,
          .to = 12}},
    .quantities =
        {{"position", "the position of the set in the core's table, from 0"},
         {"defined", "1 if the set has a reference definition"},
         {"h1", "the first entry of h = Proj(v)"},
         {"h2", "the second entry of h = Proj(v)"},
         {"h3", "the third entry of h = Proj(v)"},
         {"h_last", "the last entry of h = Proj(v)"},
         {"outside", "by how much h = Proj(v) breaks the worst constraint of the set"},
         {"residual", "supp(v - h) - <v - h, h>, for h = Proj(v)"},
         {"radial", "supp(v - h) - <v - h, h>, if h were v shrunk towards 0 until its norm is W"},
         {"support", "supp(v), the supremum of <h, v> over the set, as the core reports it"},
         {"support_defined", "supp(v) by the definition, with a cone cut off at |h| <= W + |v|"},
         {"D", "the diameter as the core reports it"},
         {"width", "the largest (supp(u) + supp(-u))/|u|, over u = v and three fixed directions"}},
    .run = measure,
};
