/* What the subject lists in its reply to hello. None of it is passed over in silence. It may list a
 * task, a loss or a policy of its own, but a slip in one of ours, or a request for which there is
 * then nothing to try, must not end in green. */
#include <stdlib.h>
#include <string.h>

#include "property_tests/audit/audit.h"
#include "property_tests/cases/builtin.h"
#include "property_tests/cases/memory.h"
#include "theorems/losses.h"
#include "theorems/reference/buffer_law.h"
#include "theorems/reference/definition.h"

static const char *op_at(size_t k)
{
    static const char *const ops[] = {"hello",  "loss",   "pairs",   "train",
                                      "buffer", "online", "batches", NULL};
    return ops[k];
}

static const char *task_at(size_t k)
{
    return pb_task_at(k) ? pb_task_at(k)->name : NULL;
}

static const char *loss_at(size_t k)
{
    return pb_loss_at(k) ? pb_loss_at(k)->name : NULL;
}

static const char *policy_at(size_t k)
{
    return pb_lawful_policies[k];
}

static const struct list {
    const char *key;
    const char *(*name_at)(size_t k); /* NULL past the last */
} lists[] = {{"ops", op_at}, {"tasks", task_at}, {"losses", loss_at}, {"policies", policy_at}};

/* How far apart two words are: what is left of the longer without their common start and end,
 * whatever the case of the letters. */
static size_t letters_apart(const char *a, const char *b)
{
    while (*a && strncasecmp(a, b, 1) == 0)
        a++, b++;
    size_t m = strlen(a), n = strlen(b);
    while (m > 0 && n > 0 && strncasecmp(a + m - 1, b + n - 1, 1) == 0)
        m--, n--;
    return m > n ? m : n;
}

static const char *nearest_name(const struct list *list, const char *word)
{
    const char *nearest = list->name_at(0);
    for (size_t k = 1; list->name_at(k); k++)
        if (letters_apart(list->name_at(k), word) < letters_apart(nearest, word))
            nearest = list->name_at(k);
    return nearest;
}

static void check_word(pb_audit *a, const struct list *list, const char *word)
{
    const char *nearest = nearest_name(list, word);
    if (strcmp(nearest, word) == 0)
        return;
    pb_begin_check(a, "hello.unknown", "");
    pb_error note;
    pb_fail(&note, PB_OK,
            "'%.100s' in \"%s\" is unknown to pairbound, and was not tried. It knows:", word,
            list->key);
    for (size_t k = 0; list->name_at(k); k++)
        pb_error_list(&note, list->name_at(k));
    if (letters_apart(nearest, word) <= (strlen(nearest) > 4 ? 2 : 1))
        pb_reject(a, "%s. Write '%s' if that is meant", note.message, nearest);
    else if (list->name_at == op_at)
        pb_reject(a, "%s", note.message);
    else
        pb_pass_over(a, "inapplicable", "%s", note.message);
}

static void find_problems(pb_audit *a)
{
    for (size_t task = 0; pb_task_at(task); task++)
        for (size_t loss = 0; pb_loss_at(loss) && a->problems < PB_MOST_PROBLEMS; loss++) {
            const pb_model model = {pb_task_at(task), pb_loss_at(loss), .d = 1};
            if (pb_subject_lists(a, "tasks", model.task->name) &&
                pb_subject_lists(a, "losses", model.g->name) &&
                (pb_is_defined(&model) || pb_is_added_loss(model.g)))
                a->problem[a->problems++] = model;
        }
}

static void require(pb_audit *a, const char *op, bool listed, const char *what)
{
    if (listed || !pb_subject_lists(a, "ops", op))
        return;
    pb_begin_check(a, op, "");
    pb_reject(a, "hello lists no %s that pairbound knows", what);
}

static pb_status load_margins(pb_audit *a, pb_error *error)
{
    pb_text text;
    FILE *stream = pb_text_stream(&text);
    fprintf(stream, "%s\ndef margin():\n    return %.15g\n",
            (const char *)pb_fixture_under("property_tests/audit/margin.claim", 0)->bytes,
            a->declared.margin);
    fclose(stream);
    const pb_status status =
        pb_claim_file_read(&a->margins, (pb_script){"\"margin\"", text.bytes, text.size}, error);
    free(text.bytes);
    return status;
}

/* A def says all about the run, so beside it only the labels and the margin count. */
static void read_variant(pb_audit *a)
{
    pb_error error;
    pb_status status = pb_variant_read(&a->declared, json_object_get(a->hello, "variant"), &error);
    if (a->asked.file) {
        const pb_variant all = a->declared;
        a->declared = pb_plain_sgd;
        a->declared.binary = pb_has_binary_labels(&all);
        a->declared.margin = all.margin;
    }
    if (status == PB_OK && a->declared.margin != 1)
        status = load_margins(a, &error);
    a->undeclared = status != PB_OK;
    if (a->undeclared) {
        pb_begin_check(a, "hello.variant", "");
        pb_reject(a, "%s", error.message);
    }
}

void pb_audit_hello(pb_audit *a)
{
    a->declared = pb_plain_sgd;
    pb_begin_check(a, "hello", pb_audit_check_named("hello")->shows);
    if (!pb_ask_hello(a))
        return;
    a->single = pb_json_is(a->hello, "precision", "single");
    a->tolerance = a->single ? 1e-4 : 1e-9;
    read_variant(a);
    find_problems(a);
    size_t k;
    const json_t *word;
    for (const struct list *list = lists; list < lists + PB_LENGTH(lists); list++)
        json_array_foreach (json_object_get(a->hello, list->key), k, word)
            check_word(a, list, json_string_value(word));
    bool has_policy = false;
    for (k = 0; policy_at(k); k++)
        has_policy = has_policy || pb_subject_lists(a, "policies", policy_at(k));
    require(a, "loss", a->problems > 0, "task and loss");
    require(a, "train", a->problems > 0, "task and loss");
    require(a, "buffer", has_policy, "policy");
    require(a, "online", a->problems > 0 && has_policy, has_policy ? "task and loss" : "policy");
}
