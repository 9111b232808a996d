#include "theorems/instances/named.h"

#include "theorems/instances/cos.h"
#include "theorems/instances/fans.h"
#include "theorems/instances/faulty_at_scale.h"
#include "theorems/instances/faulty_buffer.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/instances/lin.h"
#include "theorems/instances/mean.h"
#include "theorems/instances/populations.h"
#include "theorems/instances/small.h"

static const pb_named_case cases[] = {
    {"DET",
     "a ranking dataset of two points with x_1 - x_2 = 1. Both ordered pairs cost g(w), so SGD is "
     "deterministic",
     pb_det},
    {"PAIR", "the two points of DET, as z and z2", pb_unit_pair},
    {"FLIP",
     "two ranking datasets of n points at 0, but for the first, which is at 1 in one and at -1 in "
     "the other. Every step that draws it pulls the twin runs straight apart",
     pb_flip},
    {"FAN",
     "two ranking datasets of n points in 257 dimensions. After a step that draws the replaced "
     "point, one twin run walks along 256 orthogonal directions and the other stays",
     pb_fan},
    {"SPOKES",
     "two samples S and S2 of n positives, nearly orthogonal but for the first. After a step that "
     "draws it, one twin run of pointwise SGD walks along the other rows, and its twin stays",
     pb_spokes},
    {"LABELS",
     "a population for kernel learning: one x, with the label 1 with probability `prob`, and "
     "otherwise -1. At w = 0 every pair has a gradient of full length",
     pb_two_labels},
    {"TWO",
     "an AUC population of a positive at 1 and a negative at 0, equally likely, so that F(w) = "
     "g(w)/4",
     pb_two},
    {"NOISY",
     "an AUC dataset of positives at 1 and -1 and two negatives at 0. Its gradient noise does not "
     "vanish at the minimiser",
     pb_noisy},
    {"RARE",
     "an AUC population of positives at 1 and -1, and a negative at 0 that has probability 0.01. "
     "Replacing one example can create the only pairs with a gradient",
     pb_rare},
    {"RND",
     "an AUC population of 40 equally likely Gaussian points, scaled to the unit sphere of R^5",
     pb_rnd},
    {"RANK8", "a ranking population: x = +-1/2 and y in {0, 1, 2, 3}, independent and uniform",
     pb_rank8},
    {"LINE",
     "a population of N equally likely atoms at 0, 1, 2, ..., of which only the first is negative",
     pb_line_of_atoms},
    {"BASIS", "an AUC stream of m negatives at +-e_j, for j up to m/2, and then a positive at 0",
     pb_basis_stream},
    {"SEPARATED",
     "RND with y/2 for its first coordinate, so that w = e_1 has the margin 1 on every pair",
     pb_separated},
    {"SIG16",
     "a ranking population of 16 atoms at +-2 on the axes of R^4. The label is the sign of the "
     "feature with probability 0.8",
     pb_sig16},
    {"FOUR", "a dataset of four points in the plane, two of each class", pb_four_points},
    {"MEAN",
     "a test problem: labels that are +1 with probability p, and the loss (w - (y + y')/2)^2/2, "
     "whose minimiser is the mean label",
     pb_mean},
    {"COS",
     "a nonconvex test problem with one weight and the loss 1 - cos(w - u), where u is 0.9 on a "
     "concordant pair and -0.9 on a discordant one. Its risks are gradient-dominated",
     pb_cos_population},
    {"CONCORDANT",
     "two datasets of n points for COS, and a concordant test pair. In S every pair is concordant; "
     "in S' the first point is discordant with all others",
     pb_cos_concordant},
    {"BALANCED",
     "two datasets of n points for COS, and a concordant test pair. Half of the pairs of S are "
     "concordant, if n is a multiple of 4",
     pb_cos_balanced},
};

static const pb_named_subject subjects[] = {
    {"doubled_gradient", &pb_doubled_gradient},
    {"halved_gradient", &pb_halved_gradient},
    {"negated_gradient", &pb_negated_gradient},
    {"frozen_step", &pb_frozen_step},
    {"swapped_averages", &pb_swapped_averages},
    {"equal_rows_allowed", &pb_equal_rows_allowed},
    {"last_row_unused", &pb_last_row_unused},
    {"uncoupled_draws", &pb_uncoupled_draws},
    {"zero_gradient", &pb_zero_gradient},
    {"step_of_an_eighth", &pb_step_of_an_eighth},
    {"last_row_unread", &pb_last_row_unread},
    {"one_coin", &pb_one_coin},
    {"repopulation_in_place", &pb_repopulation_in_place},
};

const pb_named_case *pb_named_case_at(size_t k)
{
    return k < PB_LENGTH(cases) ? &cases[k] : NULL;
}

const pb_named_subject *pb_named_subject_at(size_t k)
{
    return k < PB_LENGTH(subjects) ? &subjects[k] : NULL;
}
