/* A plugin's records are read here and nowhere else: the rest of the command sees copies. Text and
 * functions stay the plugin's, and so does a subject, which may begin a larger record. */
#include "property_tests/cli/plugin.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#include "property_tests/cli/arguments.h"
#include "property_tests/cli/build.h"
#include "property_tests/engine/claim_check.h"
#include "theorems/language/run/measure.h"
#include "theorems/plugin.h"

typedef struct {
    pb_claim claim;
    pb_measure measure;
    pb_instance instance[PB_MAX_INSTANCES + PB_MAX_CONTROLS];
    size_t instances;
} own_claim;

static const pb_instance *copy_instance(own_claim *own, const pb_instance *instance)
{
    if (instance->build == pb_build_from_text)
        return instance;
    pb_instance *copy = &own->instance[own->instances++];
    *copy = *instance;
    copy->name = copy->name ? copy->name : "an instance without a name";
    return copy;
}

static const pb_claim *copy_claim(const pb_claim *claim)
{
    own_claim *own = pb_require_memory(malloc(sizeof *own));
    *own = (own_claim){*claim, *claim->measure};
    own->claim.measure =
        pb_text_of(claim->measure) ? claim->measure : &own->measure; /* which is ours */
    for (pb_field *field = own->measure.fields; field->name; field++)
        field->meaning = field->meaning ? field->meaning : "";
    for (const pb_instance **instance = own->claim.instances; *instance; instance++)
        *instance = copy_instance(own, *instance);
    for (pb_control *control = own->claim.controls; control->name; control++)
        control->on = copy_instance(own, control->on);
    return &own->claim;
}

/* PB_CLAIM exports its record, so the loader knows the size that it was compiled with. */
static void check_size(const char *path, const pb_claim *claim)
{
    Dl_info found;
    const ElfW(Sym) *symbol = NULL;
    if (dladdr1(claim, &found, (void **)&symbol, RTLD_DL_SYMENT) && symbol &&
        strncmp(found.dli_sname, "pb_claim_", strlen("pb_claim_")) == 0 &&
        symbol->st_size % sizeof *claim != 0)
        pb_refuse("%s was built against headers with other limits or records: %s has %zu bytes, "
                  "not %zu. Compile it again",
                  path, found.dli_sname, (size_t)symbol->st_size, sizeof *claim);
}

static const pb_plugin *open_plugin(const char *path)
{
    char local[PATH_MAX]; /* without a slash, dlopen would search the system's folders */
    snprintf(local, sizeof local, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(local, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        pb_refuse("cannot load the plugin: %s", dlerror());
    const pb_plugin *plugin = dlsym(library, "pb_plugin_entry");
    if (!plugin)
        pb_refuse("%s is not a plugin: it has no PB_PLUGIN line", path);
    if (plugin->version != PB_PLUGIN_VERSION)
        pb_refuse("%s was built for plugin version %d, and this pairbound loads version %d. "
                  "Compile it again",
                  path, plugin->version, PB_PLUGIN_VERSION);
    if (!plugin->claims || !*plugin->claims)
        pb_refuse("%s has no claim in its PB_PLUGIN line", path);
    pb_add_to_build(library);
    return plugin;
}

void pb_read_plugin(const char *path, void (*add)(const char *path, const pb_claim *claim))
{
    for (const pb_claim *const *claim = open_plugin(path)->claims; *claim; claim++) {
        pb_error error;
        check_size(path, *claim);
        const pb_status status = pb_claim_check(*claim, &error);
        if (status != PB_OK)
            pb_quit(pb_fail_within(&error, status, path), &error);
        add(path, copy_claim(*claim));
    }
}
