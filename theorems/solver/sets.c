#include <math.h>

#include "core/numeric/vector.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/quantities/rademacher.h"
#include "theorems/reference/set_definition.h"
#include "theorems/solver/rows.h"

static void compare_projection(pb_lab *lab, const char *name, double *v, const double *h,
                               const pb_set *H, double allowed)
{
    pb_error error;
    if (pb_subject_project(lab->subject, v, H, &error) != PB_OK)
        pb_give_up(lab, error.message);
    double apart2 = 0;
    for (size_t k = 0; k < H->dimension; k++)
        apart2 += (v[k] - h[k]) * (v[k] - h[k]);
    pb_agree(lab, name, sqrt(apart2), allowed, H->dimension);
}

/* The largest of the numbers is the last. The inside of a spectral set is tried on its spectra. */
static void compare_set(pb_lab *lab, const pb_shape *shape, size_t n)
{
    const size_t dimension = shape->view == PB_OF_VECTOR ? n : n * n;
    const size_t numbers = shape->view == PB_OF_ENTRIES ? dimension : n;
    pb_set H = {shape, dimension, {1, pb_get(lab, "q")}};
    pb_spend(lab, 2000 + 80 * (double)dimension +
                      (shape->body->reads_q ? 700 : 3) * pb_support_cost(&H));
    const double variant = pb_get(lab, "variant"), size = 2 * sqrt((double)numbers);
    double *x = pb_vector(lab, numbers);
    for (size_t k = 0; k < numbers; k++)
        x[k] = k + 1 < numbers ? 0.999 * pb_noise(variant, n, k) : 1;
    pb_known_projection known = {x, pb_get(lab, "lambda"), pb_vector(lab, dimension),
                                 pb_vector(lab, dimension)};
    pb_define_projection(lab, &known, &H);
    H = pb_set_in(lab, shape, dimension, (pb_size){known.W, H.size.q});
    const double operations = 256 + 8 * (double)dimension;
    const double support = pb_support(&H, known.v), diameter = pb_diameter(&H);
    if (support != known.support)
        pb_agree(lab, "support", fmin(fabs(support - known.support), 1e100),
                 pb_rounding(size * (size + known.W), operations), dimension);
    if (diameter != known.diameter)
        pb_agree(lab, "diameter", fmin(fabs(diameter - known.diameter), 1e100),
                 pb_rounding(known.W * size, 16), dimension);
    compare_projection(lab, "outside", known.v, known.h, &H, pb_rounding(size, operations));
    if (shape->view == PB_OF_EIGENVALUES || shape->body == &pb_simplex)
        return;
    pb_scale(known.h, 0.99, dimension);
    pb_copy(known.v, known.h, dimension);
    compare_projection(lab, "inside", known.v, known.h, &H, pb_rounding(size, operations));
    pb_zero(known.v, dimension);
    known.v[dimension - 1] = 1;
    if (isinf(known.diameter)) /* along the last axis too */
        pb_agree(lab, "support", isfinite(pb_support(&H, known.v)), 0, dimension);
}

static const pb_measure projected;

static void measure(pb_lab *lab)
{
    const size_t d = pb_count(lab, "d"), family = pb_choice(lab, "set");
    pb_start_comparing(lab, &projected);
    for (size_t k = 0; pb_shape_at(k); k++) {
        const pb_shape *shape = pb_shape_at(k);
        const size_t own = shape->body->reads_q ? 1 : shape->view == PB_OF_VECTOR ? 0 : 2;
        /* No matrix that can be decomposed in time has a long spectrum. */
        const pb_shape spectra = {shape->name, .view = PB_OF_VECTOR, shape->body};
        if (family == 0 && shape->view == PB_OF_EIGENVALUES)
            shape = &spectra;
        else if (family != own && family != 3 + k)
            continue;
        if (!pb_set_is_defined(&(pb_set){shape}))
            continue;
        if (pb_get(lab, "at") == 0)
            pb_put_exact(lab, "position", (double)k);
        for (size_t n = pb_choice(lab, "sizes") ? 1 : d; n <= d; n = pb_next_size(n, d))
            compare_set(lab, shape, n);
    }
}

static const char *set_at(size_t k)
{
    static const char *const families[] = {"vectors", "q-norms", "matrices"};
    return k < 3 ? families[k] : pb_shape_at(k - 3) ? pb_shape_at(k - 3)->name : NULL;
}

static const char *const sizes[] = {"d", "up to d", NULL};

static const pb_measure projected = {
    .name = "projections at scale",
    .fields = {{"set", "a set, or every set of a kind", PB_WORD, .word_at = set_at},
               PB_SIZED_FIELD(PB_COUNT, "d", "the length of a vector, or the side of a matrix", 1,
                              6, 20),
               {"sizes", "d alone, or also both sides of each power of two below it", PB_WORD,
                .words = sizes},
               {"q", "the exponent of the set lq", PB_REAL, PB_POSITIVE, .from = 1, .to = 12},
               {"lambda", "how far outside the point lies: the multiplier of the constraint",
                PB_REAL, PB_PROBABILITY, .from = 0.01, .to = 0.99},
               PB_VARIANT_FIELD},
    .quantities = {{"outside", "how far the projection of a point outside is from the known one"},
                   {"inside", "how far a point inside is moved"},
                   {"support", "the error of the support function"},
                   {"diameter", "the error of the diameter"},
                   {"position", "the position in the core's table of the first set with an error"},
                   {"at", "the dimension of that error"}},
    .run = measure,
};

PB_WORDS(all_vectors, "set", "vectors", "sizes", "up to d")
PB_WORDS(all_q_norms, "set", "q-norms", "sizes", "up to d")
PB_WORDS(all_matrices, "set", "matrices", "sizes", "up to d")
PB_WORDS(one_q_norm, "set", "lq")
PB_WORDS(matrices, "set", "matrices")
PB_WORDS(columns, "set", "mixed-21")
PB_WORDS(trace, "set", "trace")
PB_WORDS(cone, "set", "psd")

/* clang-format off */
static const pb_instance
    vectors = {"vectors of up to 4200", all_vectors,
               .with = {{"d", 4200}, {"q", 2}, {"lambda", 0.25}}},
    long_vectors = {"vectors of 70000", .with = {{"d", 70001}, {"q", 2}, {"lambda", 0.99}}},
    q_norms = {"the 1.5-norm, up to 130", all_q_norms,
               .with = {{"d", 130}, {"q", 1.5}, {"lambda", 0.25}}},
    long_q_norm = {"the 3-norm, of 4200", one_q_norm,
                   .with = {{"d", 4200}, {"q", 3}, {"lambda", 0.25}}},
    sides = {"matrices of up to 33 x 33", all_matrices,
             .with = {{"d", 33}, {"q", 2}, {"lambda", 0.25}}},
    large = {"matrices of 70 x 70", matrices, .with = {{"d", 70}, {"q", 2}, {"lambda", 0.25}}},
    long_columns = {"the columns of 300 x 300", columns,
                    .with = {{"d", 300}, {"q", 2}, {"lambda", 0.25}}},
    small_cone = {"the cone of 9 x 9", cone, .with = {{"d", 9}, {"q", 2}, {"lambda", 0.25}}},
    spectral = {"the trace norm of 260 x 260", trace, .with = {{"d", 260}, {"q", 2}, {"lambda", 0.01}}};
/* clang-format on */

PB_CLAIM(solver_sets) = {
    .id = "solver.sets",
    .title = "Projections find the known answer",
    .source = "The sets of kar.proj.cert, at the sizes that users run",
    .statement = "A point of the boundary, moved along a normal, is projected back. A point inside "
                 "stays. The support function and the diameter are those of the definition.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &projected,
    .hypotheses = {{"a convex ball", "q >= 1 && q <= 100"},
                   {"a radius within double precision", "lambda >= 1e-6 && lambda <= 0.999"}},
    .lines = {PB_AGREES("outside"), PB_AGREES("inside"), PB_AGREES("support"),
              PB_AGREES("diameter")},
    .instances = {&vectors, &long_vectors, &q_norms, &long_q_norm, &sides, &large, &long_columns,
                  &small_cone, &spectral},
    .controls = {{"only the diagonal is read past 8 x 8", &small_cone, "outside",
                  .subject = &pb_diagonal_psd}},
};
