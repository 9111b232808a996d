#include "property_tests/cases/conjecture.h"

bool pb_is_as_stated(const pb_conjecture *c)
{
    return !c->line && !c->bound && !*c->assume && !*c->waive && !*c->range;
}

static void put_list(json_t *object, const char *key, const char *const *list)
{
    for (; *list; list++)
        pb_json_append(object, key, pb_json_text(*list));
}

void pb_put_conjecture(json_t *object, const pb_conjecture *c)
{
    pb_json_put_if_given(object, "bound", c->bound);
    pb_json_put_if_given(object, "line", c->line);
    put_list(object, "assume", c->assume);
    put_list(object, "waive", c->waive);
    put_list(object, "range", c->range);
}

/* One text stands for a list of one. */
static bool get_list(const char **list, const json_t *value)
{
    size_t k;
    const json_t *item;
    *list = json_string_value(value);
    json_array_foreach (value, k, item)
        if (k == PB_MAX_ASKED || !(list[k] = json_string_value(item)))
            return false;
    return !value || *list || json_is_array(value);
}

pb_status pb_get_conjecture(pb_conjecture *c, const json_t *object, pb_error *error)
{
    const json_t *bound = json_object_get(object, "bound"), *line = json_object_get(object, "line");
    *c = (pb_conjecture){json_string_value(line), .bound = json_string_value(bound)};
    if ((bound && !c->bound) || (line && !c->line))
        return pb_fail(error, PB_BAD_INPUT, "\"bound\" and \"line\" must be text in quotes");
    if (!get_list(c->assume, json_object_get(object, "assume")) ||
        !get_list(c->waive, json_object_get(object, "waive")) ||
        !get_list(c->range, json_object_get(object, "range")))
        return pb_fail(error, PB_BAD_INPUT,
                       "\"assume\", \"waive\" and \"range\" must be lists of at most %d texts",
                       PB_MAX_ASKED);
    return PB_OK;
}
