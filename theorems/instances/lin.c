#include "theorems/instances/lin.h"

#include <math.h>

#include "theorems/instances/mean.h"
#include "theorems/registry.h"

/* ---- the problem ---- */

/* A margin of 1 is attained. So that rounding cannot switch the slope off there, it holds a little
 * further. */
#define LINEAR_UP_TO (1 + 1e-9)

static double linear(double u)
{
    return 1 - fmin(u, LINEAR_UP_TO);
}

static double linear_slope(double u)
{
    return u <= LINEAR_UP_TO ? -1 : 0;
}

static double linear_slope_bound(double r)
{
    (void)r;
    return 1;
}

static double linear_curvature_bound(double r)
{
    return r <= LINEAR_UP_TO ? 0 : INFINITY;
}

const pb_surrogate pb_linear_surrogate = {
    "linear",           "1 - u, for u <= 1",    linear,        linear_slope,
    linear_slope_bound, linear_curvature_bound, .convex = true};

static pb_pairing signed_pair(const pb_point *z, const pb_point *z2)
{
    return (pb_pairing){.active = true, .sign = z->y - z2->y};
}

static const pb_task lin = {"lin", "1 - (y - y') w.(x - x')", &pb_difference_map, signed_pair,
                            .binary = true};

PB_PROBLEM(lin) = {&lin, .g = &pb_linear_surrogate};

/* ---- cases ---- */

static void start(pb_case *c, double W)
{
    pb_case_set_word(c, "task", "lin");
    pb_case_set(c, "W", W);
}

void pb_lin(pb_case *c)
{
    const double g = pb_case_number(c, "g");
    start(c, 0.25);
    for (int y = -1; y <= 1; y += 2) {
        pb_case_add_1d(c, "population", y, y, (1 + g) / 4);
        pb_case_add_1d(c, "population", -y, y, (1 - g) / 4);
    }
}

void pb_coin_toss(pb_case *c)
{
    start(c, 0.5);
    pb_case_add_1d(c, "population", 1, 1, 0.25);
    pb_case_add_1d(c, "population", -1, 1, 0.25);
    pb_case_add_1d(c, "population", 0, -1, 0.5);
}

typedef struct {
    double x, y, x2, y2, repeats;
} couple;

static void play_couples(pb_case *c, const couple *couples, size_t count)
{
    const pb_entry *repeats = pb_case_shape(c, "repeats", count, 1);
    start(c, 0.25);
    for (size_t k = 0; repeats && k < count; k++) {
        pb_case_add_1d(c, "stream", couples[k].x, couples[k].y, 0);
        pb_case_add_1d(c, "stream", couples[k].x2, couples[k].y2, 0);
        repeats->value[k] = couples[k].repeats;
    }
    pb_case_set_word(c, "policy", "fifo");
}

void pb_late_turn(pb_case *c)
{
    const couple couples[] = {{-1, 1, 1, -1, pb_case_number(c, "down")},
                              {-1, -1, -1, -1, pb_case_number(c, "idle")},
                              {1, 1, -1, -1, pb_case_number(c, "up")}};
    play_couples(c, couples, PB_LENGTH(couples));
    pb_case_set(c, "s", 1);
}

void pb_forgotten_start(pb_case *c)
{
    const double s = pb_case_number(c, "s");
    const couple couples[] = {
        {1, 1, 1, 1, 10 * s}, {-1, 1, 1, -1, s}, {1, -1, 1, -1, s / 2}, {-1, -1, -1, -1, 8.5 * s}};
    play_couples(c, couples, PB_LENGTH(couples));
}

void pb_unlucky_mean(pb_case *c)
{
    pb_case_set(c, "p", 0.999);
    pb_mean(c);
    pb_case_set(c, "W", 0.001);
    pb_case_set(c, "eta", 1);
    pb_case_set(c, "delta", pow(0.001, pb_case_number(c, "n")) / 2);
    pb_case_set_word(c, "policy", "fifo");
}

const pb_instance pb_unlucky_stream = {"OLP on MEAN, the least likely stream of 6", pb_unlucky_mean,
                                       .with = {{"n", 6}, {"s", 4}}};
const pb_instance pb_long_steps = {
    "OLP on LIN(1, 0), long steps", pb_lin,
    .with = {{"g", 0}, {"n", 4}, {"s", 0}, {"eta", 100}, {"delta", 0.05}}};

void pb_six_examples(pb_case *c)
{
    static const double x[][2] = {{1, 0},       {0, 1},        {0.5, 0.25},
                                  {-0.25, 0.5}, {0.75, -0.25}, {0.5, -0.75}},
                        y[] = {1, -1, -1, 1, 1, -1};
    pb_case_set_word(c, "task", "auc-signed");
    pb_case_set(c, "W", 0.75);
    for (size_t i = 0; i < PB_LENGTH(y); i++)
        pb_case_add_point(c, "stream", &(pb_point){x[i], .count = 2, .y = y[i]}, 2, 0);
}

void pb_basis_stream(pb_case *c)
{
    const size_t m = (size_t)pb_case_number(c, "m");
    const pb_entry *stream = pb_case_shape(c, "stream", m + 1, (m + 1) / 2 + 2);
    for (size_t i = 0; stream && i <= m; i++) {
        *pb_entry_label(stream, i) = i < m ? -1 : 1;
        if (i < m)
            pb_entry_row(stream, i)[i / 2] = i % 2 ? -1 : 1;
    }
}
