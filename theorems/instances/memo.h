/* MEMO(N), the problem that makes the online-to-batch bounds nearly tight.
 *
 * z is uniform on N values, H = [0, 1]^N, and the loss h[z'] looks only at the tail. So B = 1, and
 * h = 0 is best on every sample. Its learner overfits all it can: h[j] = 1 if the buffer holds less
 * than the share 1/N of the value j, and else 0. A step's gap is then the total variation between
 * the buffer and the uniform law.
 *
 * A case with the task `memo` and no population means all this. As a task like any other, `memo`
 * is the loss h.x', which is the same thing on the atoms x = e_1..e_N. */
#ifndef PB_MEMO_H
#define PB_MEMO_H

#include "theorems/lab.h"

void pb_memo(pb_case *c); /* the task, and the fields that MEMO does not read */

/* For OLP: the population e_1..e_N, with N among the settings, and the simplex for H. */
void pb_memo_atoms(pb_case *c);

/* Means over t = 2..n. */
typedef struct {
    double gap;
    double u;   /* of sqrt(v_t) */
    double Rad; /* of a bound on the Rademacher average of the buffer */
} pb_memo_result;

typedef struct pb_memo_game pb_memo_game;

/* Only the buffer's policy and size are read. *cost is that of one run. */
pb_memo_game *pb_memo_game_for(pb_lab *lab, pb_buffer buffer, size_t N, size_t n, double *cost);
pb_memo_result pb_memo_play(pb_memo_game *game, pb_source *source);

#endif
