/* A subject in C, in single precision, with the other subgradient at the hinge's kink.
 *
 *     cc single.c -ljansson -lm -o single && pairbound audit -- ./single
 */
#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    MOST_FEATURES = 1024
};

/* SplitMix64 */
static size_t draw(uint64_t *state, size_t below)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (size_t)((double)((z ^ z >> 31) >> 11) * 0x1p-53 * (double)below);
}

static float at(const json_t *list, size_t k)
{
    return (float)json_number_value(json_array_get(list, k));
}

static bool is(const json_t *request, const char *key, const char *word)
{
    return strcmp(json_string_value(json_object_get(request, key)), word) == 0;
}

static json_t *train(const json_t *request)
{
    const json_t *x = json_object_get(request, "x"), *y = json_object_get(request, "y"),
                 *eta = json_object_get(request, "eta");
    const size_t n = json_array_size(x), d = json_array_size(json_array_get(x, 0));
    uint64_t state = (uint64_t)json_integer_value(json_object_get(request, "seed"));
    float w[MOST_FEATURES] = {0}, dx[MOST_FEATURES];
    if (d > MOST_FEATURES)
        return json_pack("{ss}", "error", "too many features");
    for (size_t t = 0; t < json_array_size(eta); t++) {
        const size_t i = draw(&state, n), other = draw(&state, n - 1), j = other + (other >= i);
        float u = 0;
        for (size_t k = 0; k < d; k++) {
            dx[k] = at(json_array_get(x, i), k) - at(json_array_get(x, j), k);
            u += w[k] * dx[k];
        }
        const float slope = is(request, "loss", "hinge") ? -(float)(u <= 1) : -1 / (1 + expf(u));
        for (size_t k = 0; k < d && at(y, i) > at(y, j); k++)
            w[k] -= at(eta, t) * slope * dx[k];
    }
    json_t *weights = json_array();
    for (size_t k = 0; k < d; k++)
        json_array_append_new(weights, json_real(w[k]));
    return json_pack("{so}", "w", weights);
}

int main(void)
{
    for (json_t *request; (request = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, NULL));) {
        json_t *reply = is(request, "op", "train")
                            ? train(request)
                            : json_pack("{si ss ss s[s] s[s] s[ss]}", "protocol", 1, "name", "C",
                                        "precision", "single", "ops", "train", "tasks", "auc",
                                        "losses", "logistic", "hinge");
        json_dumpf(reply, stdout, JSON_COMPACT);
        puts("");
        fflush(stdout);
        json_decref(reply);
        json_decref(request);
    }
    return 0;
}
