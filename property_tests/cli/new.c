#include <errno.h>
#include <string.h>

#include "property_tests/cli/catalogue.h"
#include "property_tests/cli/claim_files.h"
#include "property_tests/cli/commands.h"

#define TEMPLATE                                                                                   \
    "# A working claim, for you to make your own. The language is described in "                   \
    "docs/language.md.\n"                                                                          \
    "\n"                                                                                           \
    "# The algorithm. pick(n) draws a row; grad is the gradient of the loss on it.\n"              \
    "def sgd(S, T, eta):\n"                                                                        \
    "    w = zeros()\n"                                                                            \
    "    for t in range(T):\n"                                                                     \
    "        w -= eta*grad(w, S[pick(n)])\n"                                                       \
    "    return w\n"                                                                               \
    "\n"                                                                                           \
    "claim %s \"SGD is stable on convex, smooth losses\":\n"                                       \
    "    # What a case consists of. The search chooses all of these.\n"                            \
    "    given loss: pointwise\n"                                                                  \
    "    given S: sample, S2: neighbour(S), T: count, eta: positive\n"                             \
    "\n"                                                                                           \
    "    # The hypotheses. G and L are the Lipschitz constants of the loss and of its gradient.\n" \
    "    assume convex: convex\n"                                                                  \
    "    assume lipschitz: G < inf\n"                                                              \
    "    assume small_steps: eta*L <= 2\n"                                                         \
    "\n"                                                                                           \
    "    # The experiment, and the bound. Put 1.9 in place of the 2 to see it refuted.\n"          \
    "    w, w2 = coupled(sgd(S, T, eta), sgd(S2, T, eta))\n"                                       \
    "    check E(norm(w - w2)) <= 2*G*eta*T/n\n"

static void write_template(const char *path, const char *id)
{
    FILE *file = fopen(path, "wx");
    if (!file)
        pb_refuse("cannot create %s: %s", path, strerror(errno));
    const bool written = fprintf(file, TEMPLATE, id) > 0;
    if (fclose(file) != 0 || !written) {
        pb_error error;
        pb_fail(&error, PB_FAILED, "cannot write %s: %s", path, strerror(errno));
        remove(path);
        pb_quit(PB_FAILED, &error);
    }
}

static pb_exit start_a_claim(const pb_arguments *args)
{
    const char *word = pb_operand(args, 0);
    char id[128], path[160];
    pb_error error;
    snprintf(id, sizeof id, "%.*s",
             (int)(pb_names_a_claim_file(word) ? strrchr(word, '.') - word : 100), word);
    if (pb_check_id(id, &error) != PB_OK)
        pb_refuse("%s, such as my.stability", error.message);
    if (pb_find_claim(id))
        pb_refuse("the claim %s exists already; choose another id", id);
    snprintf(path, sizeof path, "%s.claim", id);
    write_template(path, id);
    json_t *document = pb_json_document();
    pb_json_put(document, "claim", pb_json_text(id));
    pb_json_put(document, "file", pb_json_text(path));
    if (!pb_print_json(args, document))
        printf("Wrote %s. Try it with: pairbound verify %s\n", path, path);
    json_decref(document);
    return PB_EXIT_OK;
}

const pb_command pb_new_command = {"new", "ID", "write a working claim to ID.claim, to start from",
                                   1,     1,    .run = start_a_claim};
