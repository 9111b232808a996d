#include "theorems/quantities/localizer.h"

void pb_count_gradients(void *localizer, double *gradient, const double *w, const pb_point *z,
                        const pb_point *z2)
{
    pb_localizer *A = localizer;
    A->gradients++;
    pb_subject_loss(A->subject, gradient, &A->run.model, w, z, z2);
}

pb_localizer *pb_localizer_for(pb_lab *lab, const pb_model *model, const pb_sample *S)
{
    pb_localizer *A = pb_allocate(lab, 1, sizeof *A);
    A->run =
        (pb_localization){*model, *S, .draw = lab->subject->draw,
                          .gradient = lab->subject->loss ? pb_count_gradients : NULL, .context = A};
    A->subject = lab->subject;
    A->v = pb_vector(lab, pb_dimension(model));
    A->work = pb_vector(lab, 3 * pb_dimension(model));
    return A;
}

double pb_localizer_cost(const pb_model *model, size_t n)
{
    return (double)n * (pb_step_cost(model) + 3 * (double)pb_dimension(model));
}
