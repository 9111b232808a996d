#include "property_tests/audit/query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROOM_FOR_A_SEED = 40,
    WORK_OF_AN_ENTRY = 300 /* of a gradient in plain Python, which costs 16 more than it has */
};

pb_query *pb_new_query(pb_model model, size_t n, size_t steps)
{
    pb_query *q = pb_require_memory(malloc(sizeof *q));
    *q = (pb_query){model, .z = pb_require_memory(calloc(n, sizeof *q->z)),
                    .x = pb_require_memory(calloc(n * model.d + steps, sizeof *q->x)),
                    .steps = steps, .runs = 1};
    q->S = (pb_sample){q->z, n, model.d};
    q->eta = q->x + n * model.d;
    for (size_t i = 0; i < n; i++)
        q->z[i] = (pb_point){q->x + i * model.d, NULL, model.d};
    return q;
}

pb_query *pb_copy_query(const pb_query *q)
{
    pb_query *copy = pb_new_query(q->model, q->S.n, q->steps);
    memcpy(copy->x, q->x, (q->S.n * q->S.d + q->steps) * sizeof *q->x);
    for (size_t i = 0; i < q->S.n; i++)
        copy->z[i].y = q->z[i].y;
    return copy;
}

void pb_free_query(pb_query *q)
{
    if (!q)
        return;
    pb_free_query(q->twin);
    json_decref(q->request);
    free(q->z), free(q->x), free(q->line.bytes), free(q->reply), free(q->seed), free(q);
}

pb_query *pb_query_of_request(pb_audit *a, const json_t *request)
{
    const pb_model *problem = pb_replayed_problem(a, request);
    const json_t *x = json_object_get(request, "x");
    const size_t n = json_array_size(x), d = json_array_size(json_array_get(x, 0)),
                 steps = json_array_size(json_object_get(request, "eta"));
    if (!problem || n < 2 || d == 0 || steps == 0 || n * d > 1000000 ||
        pb_dimension(&(pb_model){problem->task, .d = d}) > 10000 ||
        !pb_json_has_numbers(request, "y", n)) {
        pb_reject(a, "the request to replay is not one that this check sends");
        return NULL;
    }
    pb_query *q = pb_new_query((pb_model){problem->task, problem->g, .d = d}, n, steps);
    for (size_t k = 0; k < n * d; k++)
        q->x[k] = json_number_value(json_array_get(json_array_get(x, k / d), k % d));
    for (size_t i = 0; i < n; i++)
        q->z[i].y = pb_json_get_at(request, "y", i);
    for (size_t t = 0; t < steps; t++)
        q->eta[t] = pb_json_get_at(request, "eta", t);
    q->policy = json_string_value(json_object_get(request, "policy"));
    q->slots = pb_json_get_count(request, "size");
    return q;
}

size_t pb_result_length(const pb_query *q)
{
    return pb_dimension(&q->model) * (q->average || q->twin ? 2 : 1);
}

bool pb_has_graded_labels(const pb_query *q)
{
    for (size_t i = 0; i < q->S.n; i++)
        if (fabs(q->z[i].y) != 1)
            return true;
    return false;
}

pb_error pb_where(const pb_query *q)
{
    pb_error where;
    char buffer[64] = "";
    if (q->policy)
        snprintf(buffer, sizeof buffer, ", %s with %zu slot%s", q->policy, q->slots,
                 q->slots == 1 ? "" : "s");
    pb_fail(&where, PB_OK, "(%s, %s, n = %zu, d = %zu, %zu step%s from eta = %g%s)",
            q->model.task->name, q->model.g->name, q->S.n, q->S.d, q->steps,
            q->steps == 1 ? "" : "s", q->eta[0], buffer);
    return where;
}

/* ---- asking ---- */

/* The text is written once, and each seed takes the place of its closing brace. */
static void write_request(pb_query *q)
{
    q->request = pb_run_request(q->policy ? "online" : "train", &q->model, &q->S, q->eta, q->steps);
    if (q->policy)
        json_object_update_new(
            q->request, json_pack("{ss so}", "policy", q->policy, "size", pb_json_count(q->slots)));
    FILE *stream = pb_text_stream(&q->line);
    pb_json_write_line(stream, q->request);
    fprintf(stream, "%*s", ROOM_FOR_A_SEED - 1, "");
    fclose(stream);
}

static void check_finite(pb_audit *a, const pb_query *q, const double *result)
{
    const size_t dimension = pb_dimension(&q->model);
    for (size_t k = 0; k < dimension * (q->average ? 2 : 1); k++)
        if (!isfinite(result[k]))
            pb_accuse(a, "%s[%zu] is %s: the run overflows, or is undefined %s",
                      k < dimension ? "w" : "average", k % dimension,
                      isnan(result[k]) ? "NaN" : "infinite", pb_where(q).message);
}

static bool ask(pb_audit *a, pb_query *q, size_t seed, double *result)
{
    const size_t dimension = pb_dimension(&q->model);
    if (!q->request)
        write_request(q);
    snprintf(q->line.bytes + q->line.size - ROOM_FOR_A_SEED, ROOM_FOR_A_SEED, ", \"seed\": %zu}\n",
             seed);
    a->work += WORK_OF_AN_ENTRY * (double)q->steps * a->declared.batch * (double)(dimension + 16);
    pb_json_put(q->request, "seed", pb_json_count(seed));
    if (pb_ask(a, json_incref(q->request), q->line.bytes) &&
        pb_read_run(a, result, q->average ? result + dimension : NULL, dimension))
        check_finite(a, q, result);
    return pb_is_open(a);
}

const double *pb_reply_to(pb_audit *a, pb_query *q, size_t k)
{
    const size_t length = pb_result_length(q);
    while (q->replies <= k && pb_is_open(a)) {
        const size_t count = q->replies;
        if ((count & (count - 1)) == 0) {
            q->reply =
                pb_require_memory(realloc(q->reply, (2 * count + 1) * length * sizeof(double)));
            q->seed = pb_require_memory(realloc(q->seed, (2 * count + 1) * sizeof *q->seed));
        }
        double *result = q->reply + count * length;
        const size_t seed = q->seed[count] = pb_next_seed(a);
        q->replies +=
            (!q->twin || ask(a, q->twin, seed, result + length / 2)) && ask(a, q, seed, result);
    }
    return pb_is_open(a) ? q->reply + k * length : NULL;
}

void pb_show_witness(pb_audit *a, pb_query *q)
{
    const size_t seed = q->seed[q->witness];
    if (a->aside || (a->request == q->request && pb_json_get_count(q->request, "seed") == seed))
        return;
    double *again = pb_require_memory(calloc(pb_result_length(q), sizeof *again));
    if (!q->twin || ask(a, q->twin, seed, again))
        ask(a, q, seed, again);
    free(again);
}
