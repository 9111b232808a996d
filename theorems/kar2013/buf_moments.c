#include "theorems/instances/faulty_buffer.h"
#include "theorems/measure/buffer_mean.h"

static void four_values(pb_case *c, const char *policy)
{
    pb_case_set_word(c, "policy", policy);
    pb_case_set_vector(c, "values", (const double[]){0, 1, 2, 5}, 4);
}

static void under_rsx(pb_case *c)
{
    four_values(c, "rsx");
}

static void under_rsx2(pb_case *c)
{
    four_values(c, "rsx2");
}

static void under_rs(pb_case *c)
{
    four_values(c, "rs");
}

static void under_fifo(pb_case *c)
{
    four_values(c, "fifo");
}

static const pb_instance rsx = {"four values, RS-x", under_rsx, .with = {{"s", 2}}};
static const pb_instance rsx2 = {"four values, RS-x^2", under_rsx2, .with = {{"s", 2}}};
static const pb_instance rs = {"four values, RS", under_rs, .with = {{"s", 2}}};
static const pb_instance fifo = {"four values, FIFO", under_fifo, .with = {{"s", 2}}};
static const pb_instance sampled = {"four values, RS-x, sampled", under_rsx, .with = {{"s", 2}},
                                    .trials = 10000, .sampled = true};

PB_CLAIM(kar_buf_moments) = {
    .id = "kar.buf.moments",
    .title = "The buffer loss is unbiased, with the variance of a sample mean",
    .source = "derived for the buffers of Kar et al. (2013), poster",
    .statement = "Fix the stream, and an h that does not depend on the buffer's coins. The mean "
                 "loss over B_t is then that of a sample of s from the past: with replacement "
                 "under RS-x, and without under RS. The buffer never sees the examples, so the "
                 "losses may be any list of numbers.",
    .provenance = PB_DERIVED,
    .kind = PB_EXPECTATION,
    .measure = &pb_measure_buffer_moments,
    .hypotheses = {PB_OVERFLOWED, PB_UNIFORM_POLICY, {"values that can be squared", "B <= 1e50"}},
    .lines = {{"mean", "mean", "A", .identity = true, .degenerate = "1"},
              {"variance", "variance", "V/s*(1 - distinct*(s - 1)/(m - 1))", .identity = true,
               .degenerate = "1"},
              {"shares", "mean_v", "1/s + (1 - distinct)*(1 - 1/s)/m", .identity = true,
               .degenerate = "1"}},
    .instances = {&rsx, &rsx2, &rs, &sampled},
    .controls = {{"FIFO", &fifo, "mean", .waive = "a uniform sample"},
                 {"RS taken for a sample with replacement", &rs, "variance", .rhs = "V/s"},
                 {"one coin for all slots", &rsx, "variance", .subject = &pb_one_coin},
                 {"repopulating in place, sampled", &sampled, "shares",
                  .subject = &pb_repopulation_in_place}},
};
