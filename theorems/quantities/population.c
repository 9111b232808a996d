#include "theorems/quantities/population.h"

#include "core/model/risk.h"
#include "core/numeric/vector.h"

pb_sampler pb_sampler_for(pb_lab *lab, const pb_population *population, size_t n)
{
    pb_point *z = pb_allocate(lab, n, sizeof *z);
    return (pb_sampler){*population,
                        {z, n, population->atoms.d},
                        z,
                        pb_allocate(lab, population->atoms.n, sizeof(size_t))};
}

pb_point pb_draw_atom(const pb_population *population, pb_source *source)
{
    return population->atoms
        .z[pb_pick_weighted(source, population->probability, population->atoms.n)];
}

void pb_draw_in_order(pb_sampler *sampler, pb_source *source)
{
    const pb_sample *atoms = &sampler->population.atoms;
    for (size_t a = 0; a < atoms->n; a++)
        sampler->counts[a] = 0;
    for (size_t i = 0; i < sampler->S.n; i++) {
        const size_t a = pb_pick_weighted(source, sampler->population.probability, atoms->n);
        sampler->z[i] = atoms->z[a];
        sampler->counts[a]++;
    }
}

void pb_draw_multiset(pb_sampler *sampler, pb_source *source)
{
    const pb_sample *atoms = &sampler->population.atoms;
    if (!source->walk) {
        pb_draw_in_order(sampler, source);
        return;
    }
    pb_counts(source, sampler->counts, sampler->S.n, sampler->population.probability, atoms->n);
    for (size_t a = 0, i = 0; a < atoms->n; a++)
        for (size_t copy = 0; copy < sampler->counts[a]; copy++)
            sampler->z[i++] = atoms->z[a];
}

double pb_atom_probability(const pb_population *population, size_t a)
{
    return population->probability ? population->probability[a] : 1 / (double)population->atoms.n;
}

double pb_population_risk(double *gradient, const pb_model *model, const double *w,
                          const pb_population *population)
{
    const pb_sample *atoms = &population->atoms;
    pb_sum risk = {0};
    if (gradient)
        pb_zero(gradient, pb_dimension(model));
    for (size_t a = 0; a < atoms->n; a++)
        for (size_t b = 0; b < atoms->n; b++) {
            const double weight =
                pb_atom_probability(population, a) * pb_atom_probability(population, b);
            pb_sum_add(&risk, weight * pb_loss(model, w, &atoms->z[a], &atoms->z[b]));
            if (gradient)
                pb_add_gradient(gradient, weight, model, w, &atoms->z[a], &atoms->z[b]);
        }
    return pb_sum_total(&risk);
}

double pb_sample_risk(pb_lab *lab, const pb_model *model, const double *w, const pb_sample *S)
{
    double risk = 0;
    pb_error error;
    if (pb_empirical_risk(&risk, model, w, S, &error) != PB_OK)
        pb_give_up(lab, error.message);
    return risk;
}
