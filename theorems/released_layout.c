/* The limits, enumerations and records of the installed headers, as release 0.1.0 had them. Plugins
 * and programs were compiled with these numbers, so none may change: what needs more room goes in a
 * private record. */
#include <stddef.h>

#include "theorems/pairbound.h"

/* clang-format off */

#define VALUES(equalities) _Static_assert(equalities, "a released value has changed")

VALUES(PB_PLUGIN_VERSION == 1);
VALUES((long)PB_MAX_COUNT == 100000000 && PB_MAX_WEIGHTS == 67108864 && PB_MAX_INDEX == 2147483647);
VALUES(PB_UNBOUNDED + 1 == 0);
VALUES(PB_SCALE_NONE == 0 && PB_SCALE_UNIT == 1 && PB_SCALE_STANDARDIZE == 2);
VALUES(PB_OF_VECTOR == 0 && PB_OF_ENTRIES == 1 && PB_OF_COLUMN_NORMS == 2 &&
       PB_OF_EIGENVALUES == 3);
VALUES(PB_WALK_DEPTH == 96);
VALUES(PB_OK == 0 && PB_BAD_INPUT == 1 && PB_FAILED == 2);
VALUES(PB_OLP == 0 && PB_OLP_SC == 1 && PB_OAM == 2);
VALUES(PB_STEPS_CONSTANT == 0 && PB_STEPS_SQRT == 1 && PB_STEPS_STRONGLY_CONVEX == 2 &&
       PB_STEPS_PL == 3 && PB_STEPS_LISTED == 4);
VALUES(PB_MAX_FIELDS == 20 && PB_NAME_SIZE == 32);
VALUES(PB_MAX_QUANTITIES == 44 && PB_MAX_HYPOTHESES == 8 && PB_MAX_LINES == 12 &&
       PB_MAX_INSTANCES == 12 && PB_MAX_CONTROLS == 12);
VALUES(PB_POINTWISE == 0 && PB_EXPECTATION == 1 && PB_TAIL == 2 && PB_RATE == 3 && PB_LAW == 4);
VALUES(PB_PRINTED == 0 && PB_RECONSTRUCTED == 1 && PB_DERIVED == 2);
VALUES(PB_QUICK == 0 && PB_STANDARD == 1 && PB_THOROUGH == 2);
VALUES(PB_TASK == 0 && PB_LOSS == 1 && PB_WORD == 2 && PB_COUNT == 3 && PB_REAL == 4 &&
       PB_STEPS == 5 && PB_VECTOR == 6 && PB_WEIGHTS == 7 && PB_POINT == 8 && PB_POINTS == 9 &&
       PB_NEIGHBOUR == 10 && PB_POPULATION == 11);
VALUES(PB_ANY == 0 && PB_NONNEGATIVE == 1 && PB_POSITIVE == 2 && PB_PROBABILITY == 3);
VALUES(PB_MEAN == 0 && PB_NORMAL_MEAN == 1 && PB_QUANTILE == 2);
VALUES(PB_MAX_OUTPUTS == 10);

/* A record's size, and each member's offset and size, in bytes on a 64-bit system. */
#define RECORD(type, size, members) \
    __attribute__((unused)) static void layout_of_##type(void) \
    { \
        typedef type record; \
        _Static_assert(sizeof(record) == (size), "the released record " #type " has changed"); \
        members \
    }
#define AT(member, offset, size) \
    _Static_assert(offsetof(record, member) == (offset) && \
                   sizeof(__typeof__(((record *)0)->member)) == (size), \
                   "the released member " #member " has changed");

#ifdef __LP64__
RECORD(pb_dataset, 56, AT(z, 0, 8) AT(n, 8, 8) AT(d, 16, 8) AT(notes, 24, 24) AT(storage, 48, 8))
RECORD(pb_reader_notes, 24, AT(index_end, 0, 8) AT(zero_based, 8, 1) AT(qid, 9, 1)
       AT(underflows, 16, 8))
RECORD(pb_point, 32, AT(value, 0, 8) AT(index, 8, 8) AT(count, 16, 8) AT(y, 24, 8))
RECORD(pb_sample, 24, AT(z, 0, 8) AT(n, 8, 8) AT(d, 16, 8))
RECORD(pb_difference, 48, AT(z, 0, 8) AT(z2, 8, 8) AT(next, 16, 8) AT(next2, 24, 8)
       AT(coordinate, 32, 8) AT(value, 40, 8))
RECORD(pb_classes, 24, AT(labels, 0, 8) AT(from, 8, 8) AT(to, 16, 8))
RECORD(pb_model, 32, AT(task, 0, 8) AT(g, 8, 8) AT(sigma, 16, 8) AT(d, 24, 8))
RECORD(pb_constants, 64, AT(kappa, 0, 8) AT(G, 8, 8) AT(L, 16, 8) AT(B, 24, 8) AT(b, 32, 8)
       AT(b_prime, 40, 8) AT(L_psi, 48, 8) AT(b_psi, 56, 8))
RECORD(pb_surrogate, 56, AT(name, 0, 8) AT(formula, 8, 8) AT(value, 16, 8) AT(slope, 24, 8)
       AT(slope_bound, 32, 8) AT(curvature_bound, 40, 8) AT(convex, 48, 1) AT(quadratic, 49, 1))
RECORD(pb_pairing, 24, AT(active, 0, 1) AT(offset, 8, 8) AT(sign, 16, 8))
RECORD(pb_feature_map, 40, AT(dimension, 0, 8) AT(score, 8, 8) AT(add, 16, 8) AT(norm, 24, 8)
       AT(scores, 32, 8))
RECORD(pb_task, 48, AT(name, 0, 8) AT(formula, 8, 8) AT(phi, 16, 8) AT(pairing, 24, 8) AT(c, 32, 8)
       AT(binary, 40, 1))
RECORD(pb_size, 16, AT(W, 0, 8) AT(q, 8, 8))
RECORD(pb_body, 32, AT(project, 0, 8) AT(support, 8, 8) AT(diameter, 16, 8) AT(reads_q, 24, 1))
RECORD(pb_shape, 32, AT(name, 0, 8) AT(formula, 8, 8) AT(view, 16, 4) AT(body, 24, 8))
RECORD(pb_set, 40, AT(shape, 0, 8) AT(dimension, 8, 8) AT(size, 16, 16) AT(work, 32, 8))
RECORD(pb_walk, 2336, AT(branch, 0, 2304) AT(branch[0].choice, 0, 8) AT(branch[0].arity, 8, 8)
       AT(branch[0].probability, 16, 8) AT(depth, 2304, 8) AT(paths, 2312, 8) AT(rounding, 2320, 8)
       AT(broken, 2328, 1))
RECORD(pb_source, 72, AT(key, 0, 8) AT(trial, 8, 8) AT(position, 16, 8) AT(cached, 24, 8)
       AT(word, 32, 32) AT(walk, 64, 8))
RECORD(pb_error, 1024, AT(message, 0, 1024))
RECORD(pb_sum, 16, AT(sum, 0, 8) AT(lost, 8, 8))
RECORD(pb_buffer, 40, AT(policy, 0, 8) AT(slot, 8, 8) AT(size, 16, 8) AT(filled, 24, 8)
       AT(offered, 32, 8))
RECORD(pb_policy, 24, AT(name, 0, 8) AT(summary, 8, 8) AT(replace, 16, 8))
RECORD(pb_erm_limits, 16, AT(tolerance, 0, 8) AT(passes, 8, 8))
RECORD(pb_erm_result, 48, AT(value, 0, 8) AT(gap, 8, 8) AT(gradient, 16, 8) AT(slack, 24, 8)
       AT(width, 32, 8) AT(passes, 40, 8))
RECORD(pb_localization, 96, AT(model, 0, 32) AT(S, 32, 24) AT(gamma, 56, 8) AT(pairs, 64, 8)
       AT(draw, 72, 8) AT(gradient, 80, 8) AT(context, 88, 8))
RECORD(pb_memory, 80, AT(buffer, 0, 40) AT(z, 40, 8) AT(row_of, 48, 8) AT(rows, 56, 8)
       AT(room, 64, 8) AT(spare, 72, 8))
RECORD(pb_objective, 88, AT(model, 0, 32) AT(S, 32, 24) AT(mass, 56, 8) AT(independent, 64, 1)
       AT(lambda, 72, 8) AT(centre, 80, 8))
RECORD(pb_minorant, 16, AT(value, 0, 8) AT(slack, 8, 8))
RECORD(pb_tangent, 16, AT(slope, 0, 8) AT(slack, 8, 8))
RECORD(pb_online, 112, AT(algorithm, 0, 4) AT(model, 8, 32) AT(H, 40, 40) AT(eta, 80, 8)
       AT(policy, 88, 8) AT(s, 96, 8) AT(offer, 104, 8))
RECORD(pb_learner, 304, AT(online, 0, 112) AT(t, 112, 8) AT(h, 120, 8) AT(g, 128, 8) AT(sum, 136, 8)
       AT(memory, 144, 160))
RECORD(pb_schedule, 24, AT(decay, 0, 4) AT(eta, 8, 8) AT(list, 16, 8))
RECORD(pb_pair, 16, AT(i, 0, 8) AT(j, 8, 8))
RECORD(pb_sgd, 136, AT(model, 0, 32) AT(S, 32, 24) AT(schedule, 56, 24) AT(updates, 80, 8)
       AT(start, 88, 8) AT(pairs, 96, 8) AT(draw, 104, 8) AT(observe, 112, 8) AT(context, 120, 8)
       AT(within, 128, 8))
RECORD(pb_iterates, 24, AT(last, 0, 8) AT(step_average, 8, 8) AT(index_average, 16, 8))
RECORD(pb_entry, 88, AT(name, 0, 32) AT(word, 32, 32) AT(rows, 64, 8) AT(columns, 72, 8)
       AT(value, 80, 8))
RECORD(pb_case, 1776, AT(entry, 0, 1760) AT(count, 1760, 8) AT(failed, 1768, 1))
RECORD(pb_quantity, 16, AT(name, 0, 8) AT(meaning, 8, 8))
RECORD(pb_measure, 2760, AT(name, 0, 8) AT(fields, 8, 2016) AT(quantities, 2024, 720)
       AT(run, 2744, 8) AT(takes_no_data, 2752, 1))
RECORD(pb_hypothesis, 16, AT(name, 0, 8) AT(formula, 8, 8))
RECORD(pb_line, 56, AT(name, 0, 8) AT(lhs, 8, 8) AT(rhs, 16, 8) AT(identity, 24, 1) AT(when, 32, 8)
       AT(degenerate, 40, 8) AT(trivial, 48, 8))
RECORD(pb_setting, 16, AT(name, 0, 8) AT(value, 8, 8))
RECORD(pb_instance, 208, AT(name, 0, 8) AT(build, 8, 8) AT(task, 16, 8) AT(loss, 24, 8)
       AT(with, 32, 160) AT(trials, 192, 8) AT(sampled, 200, 1) AT(effort, 204, 4))
RECORD(pb_control, 56, AT(name, 0, 8) AT(on, 8, 8) AT(line, 16, 8) AT(lhs, 24, 8) AT(rhs, 32, 8)
       AT(subject, 40, 8) AT(waive, 48, 8))
RECORD(pb_claim, 1776, AT(id, 0, 8) AT(title, 8, 8) AT(source, 16, 8) AT(statement, 24, 8)
       AT(provenance, 32, 4) AT(kind, 36, 4) AT(measure, 40, 8) AT(hypotheses, 48, 144)
       AT(lines, 192, 728) AT(instances, 920, 104) AT(controls, 1024, 728) AT(powerless, 1752, 8)
       AT(erratum, 1760, 8) AT(repair, 1768, 8))
RECORD(pb_field, 96, AT(name, 0, 8) AT(meaning, 8, 8) AT(type, 16, 4) AT(domain, 20, 4)
       AT(words, 24, 8) AT(optional, 32, 1) AT(least, 40, 8) AT(most, 48, 8) AT(large, 56, 8)
       AT(from, 64, 8) AT(to, 72, 8) AT(kappa_power, 80, 4) AT(word_at, 88, 8))
RECORD(pb_interval, 32, AT(value, 0, 8) AT(lo, 8, 8) AT(hi, 16, 8) AT(rounding, 24, 8))
RECORD(pb_output, 40, AT(name, 0, 8) AT(statistic, 8, 4) AT(low, 16, 8) AT(high, 24, 8)
       AT(delta, 32, 8))
RECORD(pb_trial, 464, AT(run, 0, 8) AT(context, 8, 8) AT(cost, 16, 8) AT(outputs, 24, 440))
RECORD(pb_law, 48, AT(name, 0, 8) AT(run, 8, 8) AT(context, 16, 8) AT(cost, 24, 8)
       AT(reference, 32, 8) AT(outcomes, 40, 8))
RECORD(pb_engine, 96, AT(allocate, 0, 8) AT(defer, 8, 8) AT(stop, 16, 8) AT(spend, 24, 8)
       AT(put, 32, 8) AT(get, 40, 8) AT(needs, 48, 8) AT(admit, 56, 8) AT(judge, 64, 8)
       AT(estimate, 72, 8) AT(compare, 80, 8) AT(rung, 88, 8))
RECORD(pb_lab, 32, AT(c, 0, 8) AT(fields, 8, 8) AT(subject, 16, 8) AT(engine, 24, 8))
RECORD(pb_population, 32, AT(atoms, 0, 24) AT(probability, 24, 8))
RECORD(pb_sampler, 72, AT(population, 0, 32) AT(S, 32, 24) AT(z, 56, 8) AT(counts, 64, 8))
RECORD(pb_twins, 288, AT(sgd, 0, 272) AT(position, 272, 8) AT(kappa, 280, 8))
RECORD(pb_twin_step, 40, AT(w, 0, 8) AT(w2, 8, 8) AT(next, 16, 8) AT(next2, 24, 8) AT(eta, 32, 8))
RECORD(pb_plugin, 16, AT(version, 0, 4) AT(claims, 8, 8))
RECORD(pb_problem, 24, AT(task, 0, 8) AT(g, 8, 8) AT(sharpen, 16, 8))
RECORD(pb_subject, 48, AT(loss, 0, 8) AT(draw, 8, 8) AT(train, 16, 8) AT(offer, 24, 8)
       AT(learn, 32, 8) AT(factor, 40, 8))
#endif
