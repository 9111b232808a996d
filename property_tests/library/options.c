#include "property_tests/library/options.h"

#include <string.h>

#include "core/data/number.h"
#include "theorems/losses.h"

/* What follows "NAME="; NULL if the option has another name. */
static const char *value_of(const char *option, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(option, name, length) == 0 && option[length] == '=' ? option + length + 1 : NULL;
}

static bool add_to(const char **list, const char *value)
{
    for (size_t k = 0; k < PB_MAX_ASKED && value; k++)
        if (!list[k])
            return (list[k] = value);
    return false;
}

static bool read_conjecture(pb_conjecture *c, const char *option)
{
    if (value_of(option, "bound"))
        return (c->bound = value_of(option, "bound"));
    if (value_of(option, "line"))
        return (c->line = value_of(option, "line"));
    return add_to(c->assume, value_of(option, "assume")) ||
           add_to(c->waive, value_of(option, "waive")) ||
           add_to(c->range, value_of(option, "range"));
}

static bool read_option(pb_plan *plan, const char *option)
{
    if (strcmp(option, "search") == 0)
        return (plan->mode = PB_SEARCH);
    if (value_of(option, "seed"))
        return pb_parse_unsigned(value_of(option, "seed"), &plan->seed);
    if (value_of(option, "task"))
        return pb_task_named(plan->task = value_of(option, "task"));
    if (value_of(option, "loss"))
        return pb_loss_named(plan->loss = value_of(option, "loss"));
    if (value_of(option, "seconds")) {
        const bool read = !*pb_read_number(value_of(option, "seconds"), &plan->work);
        plan->work *= 1e9;
        return read && plan->work > 0 && plan->work <= 1e15;
    }
    for (pb_effort effort = PB_QUICK; effort <= PB_THOROUGH && value_of(option, "effort"); effort++)
        if (strcmp(value_of(option, "effort"), pb_effort_names[effort]) == 0) {
            plan->effort = effort;
            return true;
        }
    return read_conjecture(&plan->conjecture, option);
}

pb_status pb_read_options(pb_plan *plan, const char *const *options, pb_error *error)
{
    *plan = (pb_plan){PB_VERIFY, 1, .effort = PB_STANDARD};
    for (; options && *options; options++)
        if (!read_option(plan, *options))
            return pb_fail(
                error, PB_BAD_INPUT,
                "the option '%.200s' is unknown, has a bad value, or is given more than %d times",
                *options, PB_MAX_ASKED);
    return PB_OK;
}
