#include "theorems/instances/fans.h"

void pb_antipodes(pb_case *c)
{
    pb_case_add_1d(c, "head", 1, 1, 0);
    for (size_t i = 0; i < (size_t)pb_case_number(c, "m"); i++)
        pb_case_add_1d(c, "tails", -1, -1, 0);
}

/* Row 0 is the head. */
static void fill(pb_case *c, size_t m, size_t d, double (*feature)(size_t row, size_t j))
{
    const pb_entry *head = pb_case_shape(c, "head", 1, d + 2),
                   *tails = pb_case_shape(c, "tails", m, d + 2);
    for (size_t row = 0; head && tails && row <= m; row++) {
        const pb_entry *points = row == 0 ? head : tails;
        const size_t i = row == 0 ? 0 : row - 1;
        for (size_t j = 0; j < d; j++)
            pb_entry_row(points, i)[j] = feature(row, j);
        *pb_entry_label(points, i) = row == 0 ? 1 : -1;
    }
}

static double pattern(size_t row, size_t j)
{
    return (2 * j >> row) % 2 ? -1 : 1;
}

void pb_sign_patterns(pb_case *c)
{
    const size_t m = (size_t)pb_case_number(c, "m");
    fill(c, m, (size_t)1 << m, pattern);
}

static double axis(size_t row, size_t j)
{
    return row == j + 1;
}

void pb_axes(pb_case *c)
{
    const size_t m = (size_t)pb_case_number(c, "m");
    fill(c, m, m, axis);
}

enum {
    DIRECTIONS = 256
};

/* Every other row is a positive at e_k + 1e-4 e_0, for each k >= 1 in turn, and the rest are
 * negatives at 0. One long step along e_0 puts all their pairs past the kink. A hit undoes that on
 * S' alone, whose run then takes one step along each e_k. So the misses part the runs by
 * sqrt(DIRECTIONS) steps. */
void pb_fan(pb_case *c)
{
    const size_t n = (size_t)pb_case_number(c, "n");
    for (size_t twin = 0; twin < 2; twin++) {
        const pb_entry *S = pb_case_shape(c, twin ? "dataset2" : "dataset", n, DIRECTIONS + 3);
        if (!S)
            return;
        pb_entry_row(S, 0)[0] = twin ? -0.1 : 0.1;
        *pb_entry_label(S, 0) = 2;
        for (size_t i = 1; i < n; i += 2) {
            pb_entry_row(S, i)[0] = 1e-4;
            pb_entry_row(S, i)[1 + i / 2 % DIRECTIONS] = 1;
            *pb_entry_label(S, i) = 1;
        }
    }
}

/* With a step above 4 n^2, the first step on any spoke puts all of them past the hinge's kink. The
 * replaced row undoes that on S' alone, whose run then takes one step along each spoke it meets. */
void pb_spokes(pb_case *c)
{
    const size_t n = (size_t)pb_case_number(c, "n");
    for (size_t twin = 0; twin < 2; twin++) {
        const pb_entry *S = pb_case_shape(c, twin ? "S2" : "S", n, n + 2);
        for (size_t i = 0; S && i < n; i++) {
            pb_entry_row(S, i)[i] = 1;
            pb_entry_row(S, i)[0] = i > 0 ? 0.5 / (double)n : -(double)twin;
            *pb_entry_label(S, i) = 1;
        }
    }
}
