#include <math.h>

#include "theorems/instances/faulty_at_scale.h"
#include "theorems/instances/faulty_sgd.h"
#include "theorems/solver/agreement.h"

enum {
    FIRST,
    SECOND,
    GAP,
    LAG,
    PAIR,
    FEATURES
};

static const pb_measure sampled;

/* The core draws pairs singly and in blocks, so here it does each for one half. */
static const pb_pair *draw_pairs(pb_lab *lab, const pb_sample *S, size_t count)
{
    pb_pair *pairs = pb_allocate(lab, count, sizeof *pairs);
    pb_source source = pb_variant_source(lab);
    const size_t singly = lab->subject->draw ? count : count / 2;
    for (size_t k = 0; k < singly; k++)
        pairs[k] = pb_subject_draw(lab->subject, &source, S);
    pb_draw_pairs(&source, S, pairs + singly, count - singly);
    return pairs;
}

/* Under the right law each feature is uniform, and independent from one draw to the next. If i = j,
 * the gap is out of its range. The rows are sorted by label. */
static void measure(pb_lab *lab)
{
    const size_t n = pb_count(lab, "n"), count = pb_count(lab, "draws");
    const uint64_t range[FEATURES] = {n, n, n - 1, n, n * (n - 1)};
    pb_start_comparing(lab, &sampled);
    pb_spend(lab, 20 * (double)n + 60 * (double)count +
                      FEATURES * pb_uniformity_cost((double)count, (double)n));
    pb_point *z = pb_allocate(lab, n, sizeof *z);
    for (size_t i = 0; i < n; i++)
        z[i].y = 3 * i < n ? 1 : -1;
    pb_draws feature[FEATURES];
    for (size_t f = 0; f < FEATURES; f++)
        feature[f] = pb_room_for_draws(lab, count, range[f]);
    const pb_pair *drawn = draw_pairs(lab, &(pb_sample){z, n, 1}, count);
    for (size_t k = 0, last = 0; k < count; k++) {
        const pb_pair p = drawn[k];
        const size_t gap = p.j - p.i - 1 + (p.j <= p.i ? n : 0);
        const uint64_t x[FEATURES] = {p.i, p.j, gap, p.i - last + (p.i < last ? n : 0),
                                      p.i * (n - 1) + gap};
        for (size_t f = 0; f < FEATURES; f++)
            feature[f].x[feature[f].count++] = x[f];
        last = p.j;
    }
    for (size_t f = 0; f < FEATURES; f++)
        pb_agree_with_uniform(lab, sampled.quantities[f].name, &feature[f]);
}

static const pb_measure sampled = {
    .name = "sampler at scale",
    .fields = {PB_SIZED_FIELD(PB_COUNT, "n", "the number of rows", 2, 20, 5000),
               PB_SIZED_FIELD(PB_COUNT, "draws", "the number of pairs drawn", 1, 1000, 4000),
               PB_VARIANT_FIELD},
    .quantities = {[FIRST] = {"first", "by how many draws a count of i misses its expectation"},
                   [SECOND] = {"second", "the same of j"},
                   [GAP] = {"gap", "the same of j - i, modulo n"},
                   [LAG] = {"lag", "the same of i less the j before it"},
                   [PAIR] = {"pair", "the same of the pair's number, among all n (n - 1)"},
                   {"at", "how many values the first such feature has"}},
    .run = measure,
};

static const pb_instance small = {"270 rows", .with = {{"n", 270}, {"draws", 20000}}},
                         power = {"1024 rows", .with = {{"n", 1024}, {"draws", 70000}}},
                         middle = {"4097 rows", .with = {{"n", 4097}, {"draws", 300000}}},
                         large = {"70000 rows", .with = {{"n", 70001}, {"draws", 300000}}},
                         million = {"2^20 + 1 rows", .with = {{"n", 1048577}, {"draws", 140000}}};

PB_CLAIM(solver_sampler) = {
    .id = "solver.sampler",
    .title = "Pairs are uniform, up to a million rows",
    .source = "Lei, Liu and Ying (2021), Algorithm 1, at the sizes that users run",
    .statement = "The rows i and j, the gap between them, the lag from one pair to the next and "
                 "the pair itself pass Chernoff's test of being uniform, cell by cell.",
    .provenance = PB_DERIVED,
    .kind = PB_POINTWISE,
    .measure = &sampled,
    .lines = {PB_AGREES("first"), PB_AGREES("second"), PB_AGREES("gap"), PB_AGREES("lag"),
              PB_AGREES("pair")},
    .instances = {&small, &power, &middle, &large, &million},
    .controls = {{"a partner from the next 16 rows", &small, "gap", .subject = &pb_partner_window},
                 {"i = j allowed", &small, "gap", .subject = &pb_equal_rows_allowed},
                 {"the last row never drawn", &small, "first", .subject = &pb_last_row_unused}},
};
