#include "property_tests/cli/catalogue.h"

#include <fnmatch.h>
#include <string.h>

#include "property_tests/cli/claim_files.h"
#include "property_tests/cli/plugin.h"
#include "theorems/catalogue/built_in.h"
#include "theorems/language/run/measure.h"
#include "theorems/registry.h"

enum {
    MOST_SUGGESTIONS = 6
};

static pb_selection *catalogue(void)
{
    static pb_selection all;
    pb_error error;
    pb_require(pb_read_built_in_claims(&error), &error);
    for (; pb_claim_at(all.count); all.count++)
        all.claim[all.count] = pb_claim_at(all.count);
    return &all;
}

const pb_claim *pb_find_claim(const char *id)
{
    const pb_selection *all = catalogue();
    for (size_t k = 0; k < all->count; k++)
        if (strcmp(all->claim[k]->id, id) == 0)
            return all->claim[k];
    return NULL;
}

static _Noreturn void refuse_unknown(const char *word)
{
    const pb_selection *all = catalogue();
    pb_error similar = {". Similar:"};
    size_t found = 0;
    for (size_t k = 0; k < all->count && found < MOST_SUGGESTIONS; k++)
        if (strcasestr(all->claim[k]->id, word) || strcasestr(word, all->claim[k]->id)) {
            pb_error_list(&similar, all->claim[k]->id);
            found++;
        }
    if (strcasestr(word, ".claim."))
        pb_refuse("no claim matches '%s'. The name of a file of claims must end in .claim", word);
    pb_refuse("no claim matches '%s'%s. See `pairbound list`", word, found ? similar.message : "");
}

const pb_claim *pb_require_claim(const char *id)
{
    const pb_claim *claim = pb_find_claim(id);
    if (!claim)
        refuse_unknown(id);
    return claim;
}

static bool selects(const char *operand, const char *id)
{
    if (!pb_names_a_claim_file(operand))
        return fnmatch(operand, id, 0) == 0;
    const pb_claim_file *file = pb_load_claim_file(operand);
    for (size_t k = 0; k < file->claims; k++)
        if (strcmp(file->claim[k]->id, id) == 0)
            return true;
    return false;
}

bool pb_is_selected(const pb_arguments *args, const char *id)
{
    bool selected = !pb_operand(args, 0);
    for (size_t k = 0; pb_operand(args, k); k++)
        selected = selected || selects(pb_operand(args, k), id);
    return selected;
}

pb_selection pb_select_claims(const pb_arguments *args)
{
    const pb_selection *all = catalogue();
    pb_selection chosen = {0};
    for (size_t k = 0; k < all->count; k++)
        if (pb_is_selected(args, all->claim[k]->id))
            chosen.claim[chosen.count++] = all->claim[k];
    for (size_t p = 0; pb_operand(args, p); p++) {
        const char *operand = pb_operand(args, p);
        size_t k = 0;
        while (k < chosen.count && !selects(operand, chosen.claim[k]->id))
            k++;
        if (k == chosen.count && !pb_names_a_claim_file(operand))
            refuse_unknown(operand);
    }
    if (chosen.count == 0)
        pb_refuse(
            "%s has no claim. To try a surrogate in other claims, give --claims FILE --loss NAME",
            pb_operand(args, 0));
    return chosen;
}

pb_selection pb_select_named_claims(const pb_arguments *args)
{
    for (size_t k = 0; pb_operand(args, k); k++)
        if (!pb_names_a_claim_file(pb_operand(args, k)))
            pb_require_claim(pb_operand(args, k));
    return pb_select_claims(args);
}

/* ---- more claims ---- */

static void add_claim(const char *path, const pb_claim *claim)
{
    pb_selection *all = catalogue();
    if (pb_find_claim(claim->id))
        pb_refuse("%s: the claim %s is a duplicate: another claim has that id", path, claim->id);
    if (all->count == PB_CLAIM_SHARES)
        pb_refuse("%s: the false-alarm budget has room for only %d claims", path, PB_CLAIM_SHARES);
    all->claim[all->count++] = claim;
}

/* A file of the tree may be given too, as it was built in. */
void pb_load_claims(const char *path)
{
    const pb_claim_file *file = pb_load_claim_file(path);
    for (size_t k = 0; k < file->claims; k++) {
        const pb_claim *other = pb_find_claim(file->claim[k]->id);
        const pb_text_claim *text = other ? pb_text_of(other->measure) : NULL;
        if (!text || strcmp(text->script->bytes, file->script.bytes) != 0)
            add_claim(path, file->claim[k]);
    }
}

void pb_load_plugin(const char *path)
{
    pb_read_plugin(path, add_claim);
}
