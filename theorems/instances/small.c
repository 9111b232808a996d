#include "theorems/instances/small.h"

#include <math.h>

#include "core/data/prepare.h"
#include "core/numeric/source.h"
#include "core/numeric/status.h"

void pb_det(pb_case *c)
{
    pb_case_set_word(c, "task", "ranking");
    pb_case_add_1d(c, "dataset", 1, 1, 0);
    pb_case_add_1d(c, "dataset", 0, -1, 0);
}

void pb_unit_pair(pb_case *c)
{
    pb_case_add_1d(c, "z", 1, 1, 0);
    pb_case_add_1d(c, "z2", 0, -1, 0);
}

void pb_flip(pb_case *c)
{
    pb_case_set_word(c, "task", "ranking");
    pb_case_add_1d(c, "dataset", 1, 1, 0);
    pb_case_add_1d(c, "dataset2", -1, 1, 0);
    for (size_t i = 1; i < (size_t)pb_case_number(c, "n"); i++) {
        pb_case_add_1d(c, "dataset", 0, 0, 0);
        pb_case_add_1d(c, "dataset2", 0, 0, 0);
    }
}

void pb_two(pb_case *c)
{
    pb_case_add_1d(c, "population", 1, 1, 0.5);
    pb_case_add_1d(c, "population", 0, -1, 0.5);
}

void pb_noisy(pb_case *c)
{
    pb_case_add_1d(c, "dataset", 1, 1, 0);
    pb_case_add_1d(c, "dataset", -1, 1, 0);
    pb_case_add_1d(c, "dataset", 0, -1, 0);
    pb_case_add_1d(c, "dataset", 0, -1, 0);
}

void pb_rare(pb_case *c)
{
    pb_case_add_1d(c, "population", 1, 1, 0.495);
    pb_case_add_1d(c, "population", -1, 1, 0.495);
    pb_case_add_1d(c, "population", 0, -1, 0.01);
}

void pb_rnd(pb_case *c)
{
    enum {
        ATOMS = 40,
        D = 5
    };
    pb_source source = pb_source_sampling(0, 0); /* a fixed table, not a draw of the run */
    for (size_t a = 0; a < ATOMS; a++) {
        const double y = a % 2 ? -1 : 1;
        double x[D];
        for (size_t k = 0; k < D; k++)
            x[k] = pb_normal(&source) + (k == 0 ? y / 2 : 0);
        pb_normalize(x, D);
        pb_case_add_point(c, "population", &(pb_point){x, NULL, D, y}, D, 1.0 / ATOMS);
    }
}

void pb_separated(pb_case *c)
{
    pb_rnd(c);
    const pb_entry *atoms = pb_case_find(c, "population");
    for (size_t a = 0; atoms && a < atoms->rows; a++)
        pb_entry_row(atoms, a)[0] = *pb_entry_label(atoms, a) / 2;
}

void pb_mean_kernel(pb_case *c)
{
    pb_case_set_vector(c, "q", (const double[]){1, 0, 0, -1}, 4);
}

void pb_four_points(pb_case *c)
{
    static const double x[][2] = {{1, 0}, {0, 0}, {0, 0.5}, {-0.5, 0.5}};
    for (size_t i = 0; i < PB_LENGTH(x); i++)
        pb_case_add_point(c, "dataset", &(pb_point){x[i], NULL, 2, i % 2 ? -1 : 1}, 2, 0);
}

/* Positives x_i = shared u_0 + own u_i, against m negatives at the origin. */
static void blocks(pb_case *c, double shared, double own)
{
    const uint32_t m = (uint32_t)pb_case_number(c, "m");
    const size_t d = own == 0 ? 1 : m + 1;
    const double value[] = {shared, own};
    for (uint32_t i = 1; i <= m; i++)
        pb_case_add_point(c, "dataset",
                          &(pb_point){value, (const uint32_t[]){0, i}, own == 0 ? 1 : 2, 1}, d, 0);
    for (uint32_t i = 1; i <= m; i++)
        pb_case_add_point(c, "dataset", &(pb_point){.y = -1}, d, 0);
}

void pb_equal_blocks(pb_case *c)
{
    blocks(c, pb_case_number(c, "kappa"), 0);
}

void pb_orthogonal_blocks(pb_case *c)
{
    blocks(c, 0, 1);
}

void pb_leaning_blocks(pb_case *c)
{
    blocks(c, M_SQRT1_2, M_SQRT1_2);
}
