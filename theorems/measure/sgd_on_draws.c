#include "theorems/measure/sgd_on_draws.h"

#include <math.h>

#include "core/numeric/vector.h"

pb_learning pb_learning_of(pb_lab *lab, size_t n, size_t updates)
{
    const pb_population population = pb_population_of(lab, "population");
    const pb_model model = pb_model_of(lab);
    pb_learning run = {.lab = lab,
                       .sampler = pb_sampler_for(lab, &population, n),
                       .kappa = pb_kappa_of(lab, &model, &population.atoms),
                       .last = pb_vector(lab, pb_dimension(&model))};
    run.sgd = (pb_sgd){model, run.sampler.S, pb_schedule_of(lab), .updates = updates};
    pb_put_constants(lab, &model, run.kappa, INFINITY);
    pb_spend(lab, pb_learning_cost(&run) + pb_true_risk_cost(&run));
    return run;
}

void pb_learning_run(const pb_learning *run, double *average, pb_source *source)
{
    pb_subject_train(run->lab->subject, &(pb_iterates){.last = run->last, .step_average = average},
                     &run->sgd, source);
}

/* A risk adds up to `terms` losses without compensation. */
static pb_interval risk_at(const pb_learning *run, const double *w, double risk, size_t terms)
{
    const pb_model *model = &run->sgd.model;
    return pb_about(risk, pb_loss_rounding(model, run->kappa, pb_norm(w, pb_dimension(model))) +
                              pb_rounding(risk, (double)terms));
}

pb_interval pb_true_risk(const pb_learning *run, const double *w)
{
    const pb_population *population = &run->sampler.population;
    return risk_at(run, w, pb_population_risk(NULL, &run->sgd.model, w, population),
                   population->atoms.n);
}

/* Pair by pair, since pb_sample_risk rounds as |x| does and not as |x - x'|. */
pb_interval pb_training_risk(const pb_learning *run, const double *w)
{
    const pb_sample *S = &run->sgd.S;
    pb_sum sum = {0};
    for (size_t i = 0; i < S->n; i++)
        for (size_t j = 0; j < S->n; j++)
            if (i != j)
                pb_sum_add(&sum, pb_loss(&run->sgd.model, w, &S->z[i], &S->z[j]));
    return risk_at(run, w, pb_sum_total(&sum) / ((double)S->n * (double)(S->n - 1)), 1);
}

double pb_learning_cost(const pb_learning *run)
{
    return 100 + 12 * (double)run->sgd.S.n +
           (double)run->sgd.updates * pb_step_cost(&run->sgd.model);
}

static double risk_cost(const pb_learning *run, size_t rows)
{
    return 60 + (double)rows * (double)rows * pb_step_cost(&run->sgd.model) / 2;
}

double pb_true_risk_cost(const pb_learning *run)
{
    return risk_cost(run, run->sampler.population.atoms.n);
}

double pb_training_risk_cost(const pb_learning *run)
{
    return risk_cost(run, run->sgd.S.n);
}
