#include "theorems/instances/populations.h"

void pb_two_labels(pb_case *c)
{
    const double p = pb_case_number(c, "prob");
    pb_case_set_word(c, "task", "mkl");
    pb_case_add_1d(c, "population", 0, 1, p);
    pb_case_add_1d(c, "population", 0, -1, 1 - p);
}

void pb_rank8(pb_case *c)
{
    pb_case_set_word(c, "task", "ranking");
    for (int y = 0; y < 4; y++) {
        pb_case_add_1d(c, "population", 0.5, y, 0.125);
        pb_case_add_1d(c, "population", -0.5, y, 0.125);
    }
}

void pb_sig16(pb_case *c)
{
    pb_case_set_word(c, "task", "ranking");
    for (uint32_t k = 0; k < 4; k++)
        for (int y = -1; y <= 1; y += 2)
            for (int s = -1; s <= 1; s += 2)
                pb_case_add_point(c, "population", &(pb_point){&(double){2 * s}, &k, 1, y}, 4,
                                  s == y ? 0.1 : 0.025);
}

void pb_line_of_atoms(pb_case *c)
{
    const size_t N = (size_t)pb_case_number(c, "N");
    for (size_t a = 0; a < N; a++)
        pb_case_add_1d(c, "population", (double)a, a == 0 ? -1 : 1, 1 / (double)N);
}
