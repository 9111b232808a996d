#include "theorems/instances/faulty_buffer.h"
#include "theorems/measure/buffer_mean.h"

/* Both streams end in the head (0, +1), after m negatives. With W <= 1 the hinge is linear on them,
 * and the supremum is W times the distance between the means of the past and of the buffer. */

/* The past is +-e_j, for j up to m/2. */
static void basis(pb_case *c)
{
    const size_t m = (size_t)pb_case_number(c, "m");
    const pb_entry *stream = pb_case_shape(c, "stream", m + 1, m / 2 + 2);
    for (size_t i = 0; stream && i <= m; i++) {
        *pb_entry_label(stream, i) = i < m ? -1 : 1;
        if (i < m)
            pb_entry_row(stream, i)[i / 2] = i % 2 ? -1 : 1;
    }
}

/* The past is +1 in its first half and -1 in its second, which is all that FIFO remembers. */
static void drift(pb_case *c)
{
    const size_t m = (size_t)pb_case_number(c, "m");
    for (size_t i = 0; i < m; i++)
        pb_case_add_1d(c, "stream", 2 * i < m ? 1 : -1, -1, 0);
    pb_case_add_1d(c, "stream", 0, 1, 0);
    pb_case_set_word(c, "policy", "fifo");
}

static const pb_instance one = {"a basis, one slot", basis, .loss = "hinge",
                                .with = {{"m", 8}, {"s", 1}, {"W", 0.5}}};
static const pb_instance many = {"a basis, 16 slots", basis, .loss = "hinge",
                                 .with = {{"m", 64}, {"s", 16}, {"W", 0.5}}, .trials = 200};
static const pb_instance drifting = {"a drifting stream, FIFO", drift, .loss = "hinge",
                                     .with = {{"m", 64}, {"s", 16}, {"W", 0.5}}};

PB_CLAIM(kar_buf_dev) = {
    .id = "kar.buf.dev",
    .title = "The buffer loss is uniformly close to the all-pairs loss",
    .source = "derived for the regret bound of Kar et al. (2013), poster",
    .statement = "On any fixed stream, E sup_h [A_t(h) - F_t(h)] <= 2C/sqrt(s), where C/sqrt(s) "
                 "bounds the Rademacher average of the losses; on a ball of radius W, C = G W. "
                 "Under RS-x, B_t is an i.i.d. sample of the past, so symmetrization applies. RS "
                 "does no worse, by Hoeffding's comparison with sampling with replacement.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_buffer_deviation,
    .hypotheses = {PB_OVERFLOWED,
                   PB_UNIFORM_POLICY,
                   {"losses within double precision", "B + G*W <= 1e50"}},
    .lines = {{.lhs = "deviation", .rhs = "2*G*W/sqrt(s)", .trivial = "B"}},
    .instances = {&one, &many},
    .controls = {{"FIFO", &drifting, .waive = "a uniform sample"},
                 {"one coin for all slots", &many, .subject = &pb_one_coin},
                 {"a rate of 1/s", &many, .rhs = "2*G*W/s"}},
};
