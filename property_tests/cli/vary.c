#include "property_tests/cli/vary.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const pb_flag pb_vary_flags[] = {
    {"vary", "NAME=LO..HI",
     "take LO, 2 LO, 4 LO, ... HI, or the values of a list a,b,c; repeat it for a grid"},
    {"set", "NAME=FORMULA", "at each point, in order; may be repeated, or separated by commas"},
    {0},
};

/* One name of --vary or --set, with each formula that it takes. */
typedef struct {
    pb_assignment *choice;
    size_t choices;
} axis;

typedef struct {
    const pb_arguments *args;
    pb_reading reading;
    pb_scope scope; /* the caller's names, and then the user's */
    size_t known;
    uint64_t assignable, assigned, used;
    axis axis[PB_MAX_ASSIGNMENTS];
    size_t axes, varied;
    const char *flag, *typed; /* what is being read */
} parser;

/* ---- words ---- */

static char *trimmed(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = 0;
    return text + strspn(text, " \t\r\n");
}

/* As strsep, at the first comma outside brackets. */
static char *next_item(char **rest)
{
    char *item = *rest, *end = item;
    for (int depth = 0; *end && (*end != ',' || depth > 0); end++)
        depth += (*end == '(') - (*end == ')');
    *rest = *end ? end + 1 : NULL;
    *end = 0;
    return trimmed(item);
}

static bool is_name(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length > 0 && !text[length] && !isdigit((unsigned char)*text);
}

/* Cuts NAME=REST after the name, and returns the rest. */
static char *after_name(const parser *p, char *text)
{
    char *equals = strchr(text, '=');
    if (equals)
        *equals = 0;
    if (!equals || !is_name(trimmed(text)) || !*trimmed(equals + 1))
        pb_refuse("--%s needs %s, not '%s'. Decimals take a point", p->flag,
                  *p->flag == 'v' ? "NAME=LO..HI or NAME=a,b,c" : "NAME=FORMULA", p->typed);
    return trimmed(equals + 1);
}

/* ---- names ---- */

static _Noreturn void refuse_name(const parser *p, const char *name)
{
    pb_error error;
    pb_fail(&error, PB_BAD_INPUT,
            "'%.100s' is not one of the names that can be given a value:", name);
    for (size_t k = 0; k < p->known; k++)
        if (p->assignable >> k & 1U)
            pb_error_list(&error, p->scope.name[k]);
    pb_refuse("%s", error.message);
}

/* A new name comes into the scope only after its own formula. */
static void close_axis(parser *p, axis a, const char *name)
{
    const size_t symbol = pb_scope_find(&p->scope, name);
    if (p->axes == PB_MAX_ASSIGNMENTS || symbol == PB_MAX_SYMBOLS)
        pb_refuse("--vary and --set take at most %zu names here", p->axes);
    if (symbol < p->known && !(p->assignable >> symbol & 1U))
        refuse_name(p, name);
    if (p->assigned >> symbol & 1U)
        pb_refuse("--vary and --set give '%s' a value twice", name);
    p->assigned |= UINT64_C(1) << symbol;
    if (symbol == p->scope.count)
        p->scope.name[p->scope.count++] = name;
    for (size_t k = 0; k < a.choices; k++) {
        a.choice[k].name = name;
        a.choice[k].symbol = symbol;
    }
    p->axis[p->axes++] = a;
}

/* ---- values ---- */

static pb_assignment formula_from(parser *p, const char *text, const pb_scope *scope)
{
    const pb_formula *formula =
        pb_formula_of(&p->reading, pb_formula_syntax(&p->reading, text), scope);
    p->used |= formula->uses;
    return (pb_assignment){
        .text = text, formula, formula->uses ? NAN : pb_formula_value(formula, NULL)};
}

static pb_assignment number_from(parser *p, const char *text)
{
    const pb_assignment x = formula_from(p, text, &(pb_scope){0});
    if (isnan(x.value))
        pb_refuse("--vary %s: '%s' is not a number", p->typed, text);
    return x;
}

static void add_choice(parser *p, axis *a, pb_assignment x)
{
    if (a->choices == PB_MAX_VARIED_POINTS)
        pb_refuse("--vary %s has more values than the limit of %d", p->typed, PB_MAX_VARIED_POINTS);
    a->choice = pb_keep_more(&p->reading, a->choice, a->choices, sizeof x);
    a->choice[a->choices++] = x;
}

static void add_doublings(parser *p, axis *a, pb_assignment low, pb_assignment high)
{
    if (!(low.value > 0 && low.value <= high.value && isfinite(high.value)))
        pb_refuse("--vary %s doubles LO up to HI, and so needs 0 < LO <= HI. Other values go in a "
                  "list a,b,c",
                  p->typed);
    for (int k = 0; ldexp(low.value, k) < high.value * (1 - 1e-9); k++)
        add_choice(p, a,
                   k ? number_from(p, pb_keep_text(&p->reading, "2^%d*(%s)", k, low.text)) : low);
    add_choice(p, a, high);
}

static void read_varied(parser *p, char *text)
{
    axis a = {0};
    for (char *rest = after_name(p, text); rest;) {
        char *item = next_item(&rest), *dots = strstr(item, "..");
        if (dots)
            *dots = 0;
        if (dots)
            add_doublings(p, &a, number_from(p, item), number_from(p, trimmed(dots + 2)));
        else
            add_choice(p, &a, number_from(p, item));
    }
    close_axis(p, a, trimmed(text));
    p->varied++;
}

static void read_set(parser *p, char *rest)
{
    while (rest) {
        char *item = next_item(&rest);
        axis a = {0};
        add_choice(p, &a, formula_from(p, after_name(p, item), &p->scope));
        close_axis(p, a, trimmed(item));
    }
}

static void read_flags(void *context)
{
    parser *p = context;
    for (const pb_flag *flag = pb_vary_flags; (p->flag = flag->name); flag++)
        for (size_t k = 0; (p->typed = pb_flag_at(p->args, p->flag, k)); k++)
            (flag == pb_vary_flags ? read_varied
                                   : read_set)(p, pb_keep_text(&p->reading, "%s", p->typed));
}

/* ---- points ---- */

static pb_assignments point_at(const parser *p, size_t number)
{
    pb_assignments point = {.count = p->axes, .varied = p->varied};
    double value[PB_MAX_SYMBOLS];
    for (size_t k = 0; k < PB_MAX_SYMBOLS; k++)
        value[k] = NAN;
    for (size_t k = 0; k < p->axes; number /= p->axis[k++].choices) {
        pb_assignment *x = &point.of[k];
        *x = p->axis[k].choice[number % p->axis[k].choices];
        value[x->symbol] = x->value = pb_formula_value(x->formula, value);
    }
    return point;
}

const pb_variation *pb_flag_variation(const pb_arguments *args, const pb_scope *names,
                                      uint64_t assignable)
{
    static parser p;
    static pb_variation variation;
    pb_error error;
    pb_reading_clear(&p.reading);
    p = (parser){args, .scope = *names, names->count, assignable};
    const pb_status status = pb_reading_try(&p.reading, read_flags, &p, &error);
    if (status == PB_BAD_INPUT && *p.flag == 's')
        pb_list_names(&error, &p.scope);
    if (status != PB_OK)
        pb_quit(pb_fail_within(&error, status, *p.flag == 's' ? "--set" : "--vary"), &error);
    for (size_t k = p.known; k < p.scope.count; k++)
        if (!(p.used >> k & 1U))
            refuse_name(&p, p.scope.name[k]);
    variation.points = 1;
    for (size_t k = 0; k < p.axes; k++)
        if ((variation.points *= p.axis[k].choices) > PB_MAX_VARIED_POINTS)
            pb_refuse("--vary gives more points than the limit of %d", PB_MAX_VARIED_POINTS);
    for (size_t k = 0; k < variation.points; k++)
        variation.point[k] = point_at(&p, k);
    return &variation;
}
