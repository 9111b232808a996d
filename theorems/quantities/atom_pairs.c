#include "theorems/quantities/atom_pairs.h"

#include "core/numeric/vector.h"
#include "theorems/quantities/population.h"

pb_atom_pairs pb_atom_pairs_of(pb_lab *lab, const pb_model *model, const pb_population *population,
                               double R)
{
    const size_t atoms = population->atoms.n, count = atoms * atoms;
    pb_pair *list = pb_allocate(lab, count, sizeof *list);
    for (size_t k = 0; k < count; k++)
        list[k] = (pb_pair){k / atoms, k % atoms};
    const pb_gradients G = pb_gradients_of(lab, model, &population->atoms, list, count, R);
    double *weight = pb_vector(lab, G.groups);
    for (size_t k = 0; k < count; k++)
        if (G.group[k] != PB_NO_GRADIENT)
            weight[G.group[k]] += pb_atom_probability(population, list[k].i) *
                                  pb_atom_probability(population, list[k].j);
    return (pb_atom_pairs){*population, G, weight, pb_rounding(2, (double)count)};
}

/* Of the n (n - 1) ordered pairs of distinct positions, c_a (c_b - [a = b]) hold (z_a, z_b). */
void pb_weigh_sample(double *weight, const pb_atom_pairs *pairs, const size_t *counts, size_t n)
{
    const size_t atoms = pairs->population.atoms.n, *group = pairs->G.group;
    pb_zero(weight, pairs->G.groups);
    for (size_t a = 0; a < atoms; a++)
        for (size_t b = 0; b < atoms; b++, group++)
            if (*group != PB_NO_GRADIENT)
                weight[*group] += (double)counts[a] * ((double)counts[b] - (a == b));
    pb_scale(weight, 1 / ((double)n * (double)(n - 1)), pairs->G.groups);
}
