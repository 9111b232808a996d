#include "property_tests/cases/sizes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/data/number.h"

const pb_field *pb_field_of_n(const pb_field *fields)
{
    const pb_field *field = fields;
    while (field->name && field->type != PB_POINTS)
        field++;
    return field->name && !pb_field_named(fields, "n") ? field : NULL;
}

static void add_size(pb_sizes *sizes, const char *name, double value)
{
    sizes->name[sizes->count] = name;
    sizes->value[sizes->count++] = value;
}

pb_sizes pb_sizes_of(const pb_case *c, const pb_field *fields)
{
    pb_sizes sizes = {0};
    const pb_field *of_n = pb_field_of_n(fields);
    double d = -1;
    for (const pb_field *field = fields; field->name; field++) {
        const pb_entry *entry = pb_case_find(c, field->name);
        if (field->type == PB_COUNT)
            add_size(&sizes, field->name, pb_case_number(c, field->name));
        else if (field->type == PB_POINTS || field->type == PB_POPULATION)
            add_size(&sizes, field == of_n ? "n" : field->name, entry ? (double)entry->rows : NAN);
        if ((pb_is_points(field) || field->type == PB_WEIGHTS) && !(d > 0))
            d = entry ? (double)pb_case_model(c, fields).d : NAN;
    }
    if (d != -1 && !pb_field_named(fields, "d"))
        add_size(&sizes, "d", d);
    return sizes;
}

size_t pb_size_named(const pb_sizes *sizes, const char *name)
{
    size_t k = 0;
    while (k < sizes->count && strcmp(sizes->name[k], name) != 0)
        k++;
    return k;
}

/* ---- ranges ---- */

static bool read_end(double *end, const char *from, const char *to)
{
    char text[64];
    from += strspn(from, " ");
    snprintf(text, sizeof text, "%.*s", (int)(to - from), from);
    const char *rest = *text ? pb_read_number(text, end) : text;
    return !rest[strspn(rest, " ")] && !isnan(*end);
}

static pb_status refuse_name(const char *name, const pb_field *fields, pb_error *error)
{
    const pb_sizes sizes = pb_sizes_of(&(pb_case){0}, fields);
    const pb_field *field = pb_field_named(fields, name);
    if (field ? pb_is_number(field) : pb_size_named(&sizes, name) < sizes.count)
        return PB_OK;
    pb_fail(error, PB_BAD_INPUT, "'%s' is not one of its numeric keys and sizes:", name);
    for (field = fields; field->name; field++)
        if (pb_is_number(field))
            pb_error_list(error, field->name);
    for (size_t k = 0; k < sizes.count; k++)
        if (!pb_field_named(fields, sizes.name[k]))
            pb_error_list(error, sizes.name[k]);
    return PB_BAD_INPUT;
}

pb_status pb_add_range(pb_ranges *ranges, const char *text, const pb_field *fields, pb_error *error)
{
    pb_named_range *range = &ranges->range[ranges->count++];
    const char *from = strchr(text, '='), *end = text + strlen(text),
               *dots = from ? strstr(from, "..") : NULL;
    *range = (pb_named_range){.lo = -INFINITY, .hi = INFINITY};
    snprintf(range->name, sizeof range->name, "%.*s", (int)strcspn(text, "= "), text);
    if (!from || !from[1] || !read_end(&range->lo, from + 1, dots ? dots : end) ||
        !read_end(&range->hi, dots ? dots + 2 : from + 1, end) || range->lo > range->hi)
        return pb_fail(error, PB_BAD_INPUT,
                       "--range needs NAME=LO..HI with LO <= HI, such as t=100..1000, not '%.100s'",
                       text);
    return refuse_name(range->name, fields, error);
}
