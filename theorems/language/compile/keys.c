/* `given`: the keys of a case, as the fields of a measure. */
#include <string.h>

#include "theorems/language/compile/compiler.h"
#include "theorems/losses.h"
#include "theorems/reference/buffer_law.h"
#include "theorems/registry.h"

/* clang-format off */
static const struct type {
    const char *name;
    pb_field field;
    pb_value_type holds;
} types[] = {
    {"count", {.meaning = "a whole number", .type = PB_COUNT, .least = 1, .most = 4, .large = 64}, {PB_OF_NUMBERS}},
    {"real", {.meaning = "a number", .type = PB_REAL, .from = -3, .to = 3}, {PB_OF_NUMBERS}},
    {"positive", {.meaning = "a positive number", .type = PB_REAL, .domain = PB_POSITIVE, .from = 0.01, .to = 10}, {PB_OF_NUMBERS}},
    {"nonnegative", {.meaning = "a number that is not negative", .type = PB_REAL, .domain = PB_NONNEGATIVE, .from = 0.01, .to = 10}, {PB_OF_NUMBERS}},
    {"probability", {.meaning = "a probability", .type = PB_REAL, .domain = PB_PROBABILITY, .from = 0.02, .to = 0.95}, {PB_OF_NUMBERS}},
    {"ridge", PB_RIDGE_FIELD, {PB_OF_NUMBERS}},
    {"steps", PB_STEPS_FIELD, {PB_OF_NUMBERS, 1}},
    {"probabilities", {.meaning = "one probability, or one a step", .type = PB_STEPS, .domain = PB_PROBABILITY, .from = 0.002, .to = 0.98}, {PB_OF_NUMBERS, 1}},
    {"numbers", {.meaning = "a list of numbers", .type = PB_VECTOR, .most = 4, .large = 32, .from = -3, .to = 3}, {PB_OF_NUMBERS, 1}},
    {"weights", PB_WEIGHTS_FIELD("", "a vector of the model's dimension", false), {PB_OF_VECTORS}},
    {"example", {.meaning = "an example", .type = PB_POINT}, {PB_OF_EXAMPLES}},
    {"sample", {.meaning = "a sample", .type = PB_POINTS, .least = 2, .most = 4, .large = 32, .from = 2, .to = 2}, {PB_OF_EXAMPLES, 1}},
    {"neighbour", {.meaning = "the sample before it, with one example replaced", .type = PB_NEIGHBOUR}, {PB_OF_EXAMPLES, 1}},
    {"population", {.meaning = "the law of an example", .type = PB_POPULATION, .least = 1, .most = 3, .large = 32}, {PB_OF_POPULATIONS}},
    {"choice", {.meaning = "a word", .type = PB_WORD}, {PB_OF_WORDS}},
    {"policy", {.meaning = "the buffer's policy", .type = PB_WORD, .words = pb_lawful_policies}, {PB_OF_WORDS}},
    {"pairwise", PB_LOSS_FIELD}, {"pointwise", PB_POINTWISE_LOSS_FIELD}};
/* clang-format on */

static const struct type *type_of(pb_compiler *c, const pb_syntax *e)
{
    if (e->kind != PB_A_NAME && e->kind != PB_A_CALL)
        pb_fault_in(c, e, "expected a type, such as count, positive or sample");
    const char *name = strcmp(e->name, "neighbor") == 0 ? "neighbour" : e->name;
    pb_suggestion suggestion = {.typed = name};
    pb_error all = {". The types:"};
    for (const struct type *type = types; type < types + PB_LENGTH(types); type++) {
        if (strcmp(type->name, name) == 0)
            return type;
        pb_suggest(&suggestion, type->name);
        pb_error_list(&all, type->name);
    }
    pb_fault_in(c, e, "'%s' is no type%s", name,
                suggestion.nearest ? pb_did_you_mean(c->r, &suggestion) : all.message);
}

/* ---- options, as in count(least=2) ---- */

static const char *const *words_of(pb_compiler *c, const pb_syntax *list)
{
    const char **word = pb_keep(c->r, list->children + 1, sizeof *word);
    for (size_t k = 0; k < list->children; k++)
        word[k] = pb_literal_word(c, list->child[k]);
    if (list->children == 0 || (list->kind != PB_A_LIST && list->kind != PB_A_CALL))
        pb_fault_in(c, list, "expected a list of words");
    return word;
}

static const char *const *known_words(pb_compiler *c, const pb_syntax *list, bool tasks)
{
    const char *const *words = words_of(c, list);
    for (size_t k = 0; words[k]; k++)
        if (tasks ? !pb_task_named(words[k]) && !pb_problem_named(words[k])
                  : !pb_loss_named(words[k]))
            pb_fault_in(c, list->child[k], "there is no %s of this name", tasks ? "task" : "loss");
    return words;
}

static void narrow_tasks(pb_compiler *c, pb_field *task, const pb_syntax *list)
{
    task->words = known_words(c, list, true);
    task->meaning = pb_keep_text(c->r, "the task (%s if left out)", pb_usual_task(task));
}

static double within(pb_compiler *c, const pb_syntax *e, double least, double most)
{
    const double x = pb_literal_number(c, e);
    if (!(x >= least && x <= most))
        pb_fault_in(c, e, "this must lie from %g to %g", least, most);
    return x;
}

static void read_size(pb_compiler *c, pb_field *field, const pb_syntax *option)
{
    const size_t size = (size_t)within(c, option->child[0], field->type != PB_COUNT,
                                       field->type == PB_COUNT ? 1e6 : 4096);
    *(option->name[1] == 'e'   ? &field->least
      : option->name[1] == 'o' ? &field->most
                               : &field->large) = size;
}

static void read_option(pb_compiler *c, pb_field *field, const pb_syntax *option)
{
    const pb_syntax *value = option->child[0];
    const char *name = option->name;
    const bool loss = field->type == PB_LOSS, pairwise = loss && !field->word_at,
               sized = field->most > 0, drawn = field->to > 0 && !pb_is_points(field);
    if (sized &&
        (strcmp(name, "least") == 0 || strcmp(name, "most") == 0 || strcmp(name, "large") == 0))
        read_size(c, field, option);
    else if (drawn && (strcmp(name, "low") == 0 || strcmp(name, "high") == 0))
        *(*name == 'l' ? &field->from : &field->to) =
            within(c, value,
                   field->domain == PB_ANY           ? -1e30
                   : field->domain == PB_NONNEGATIVE ? 0
                                                     : 1e-30,
                   field->domain == PB_PROBABILITY ? 0.999999 : 1e30);
    else if (drawn && field->domain != PB_PROBABILITY && strcmp(name, "kappa_power") == 0)
        field->kappa_power = (int)within(c, value, -4, 4);
    else if (drawn && field->type != PB_STEPS && strcmp(name, "optional") == 0)
        field->optional = within(c, value, 0, 1) != 0;
    else if (field->type == PB_VECTOR && strcmp(name, "positive") == 0 &&
             within(c, value, 1, 1) == 1)
        field->domain = PB_POSITIVE, field->from = 0.01;
    else if (field->type == PB_VECTOR && strcmp(name, "length") == 0)
        field->least = field->most = (size_t)within(c, value, 1, 4096), field->large = 0;
    else if (field->name == c->program->ridge && strcmp(name, "positive") == 0 &&
             within(c, value, 1, 1) == 1)
        field->domain = PB_POSITIVE, field->optional = false;
    else if (pb_is_points(field) && strcmp(name, "data") == 0)
        c->text->measure.takes_no_data = within(c, value, 0, 1) == 0;
    else if (loss && strcmp(name, "losses") == 0)
        field->words = known_words(c, value, false);
    else if (pairwise && strcmp(name, "tasks") == 0)
        narrow_tasks(c, &field[-1], value);
    else if (pairwise && strcmp(name, "across_sets") == 0)
        c->program->within_sets = within(c, value, 0, 1) == 0;
    else
        pb_fault_in(c, option, "this type has no option '%s'", name);
}

/* ---- fields ---- */

static size_t count_of(const pb_field *fields)
{
    size_t count = 0;
    while (fields[count].name)
        count++;
    return count;
}

static pb_field *add_field(pb_compiler *c, const pb_syntax *given, pb_field field, size_t place)
{
    pb_field *fields = c->text->measure.fields;
    const size_t count = count_of(fields);
    if (pb_field_named(fields, field.name))
        pb_fault_in(c, given, "the key '%s' is given twice", field.name);
    if (count == PB_MAX_FIELDS || strlen(field.name) >= PB_NAME_SIZE)
        pb_fault_in(c, given, "a claim has at most %d keys, with names of at most %d bytes",
                    PB_MAX_FIELDS, PB_NAME_SIZE - 1);
    place = place < count ? place : count;
    memmove(&fields[place + 1], &fields[place], (count - place) * sizeof field);
    memmove(&c->program->key[place + 1], &c->program->key[place],
            (count - place) * sizeof(pb_register));
    fields[place] = field;
    c->program->key[place] = 0;
    return &fields[place];
}

/* A neighbour's field follows its sample's. */
static size_t place_of_neighbour(pb_compiler *c, const pb_syntax *type)
{
    const pb_field *fields = c->text->measure.fields,
                   *of = type->children == 1 && type->child[0]->kind == PB_A_NAME
                             ? pb_field_named(fields, type->child[0]->name)
                             : NULL;
    if (!of || of->type != PB_POINTS)
        pb_fault_in(c, type, "write neighbour(S), for a sample S that is given before it");
    if (of[1].name && of[1].type == PB_NEIGHBOUR)
        pb_fault_in(c, type, "a sample has one neighbour; make others with replace(S, i, z)");
    return (size_t)(of - fields) + 1;
}

static pb_field *add_loss(pb_compiler *c, const pb_syntax *given, const struct type *type)
{
    const bool pairwise = !type->field.word_at;
    if (c->program->loss != PB_NO_LOSS)
        pb_fault_in(c, given, "a claim has one loss");
    c->program->loss = pairwise ? PB_PAIRWISE_LOSS : PB_POINTWISE_LOSS;
    if (pairwise)
        add_field(c, given, (pb_field)PB_TASK_FIELD, SIZE_MAX);
    return add_field(c, given, type->field, SIZE_MAX);
}

static pb_field *add_key(pb_compiler *c, const pb_syntax *given, const struct type *type)
{
    pb_field field = type->field;
    field.name = given->name;
    field.meaning = given->title ? given->title : field.meaning;
    if (strcmp(field.name, "task") == 0 || strcmp(field.name, "loss") == 0)
        pb_fault_in(
            c, given,
            "the keys 'task' and 'loss' are those of `given loss: pairwise` or `pointwise`");
    if (strcmp(type->name, "ridge") == 0 && c->program->ridge)
        pb_fault_in(c, given, "a claim has one ridge");
    if (strcmp(type->name, "ridge") == 0)
        c->program->ridge = field.name;
    if (field.type == PB_WORD && !field.words)
        field.words = words_of(c, given->child[0]);
    pb_field *added =
        add_field(c, given, field,
                  field.type == PB_NEIGHBOUR ? place_of_neighbour(c, given->child[0]) : SIZE_MAX);
    c->program->key[added - c->text->measure.fields] = pb_new_register(c, type->holds);
    return added;
}

static void declare(pb_compiler *c, const pb_syntax *given)
{
    const pb_syntax *e = given->child[0];
    const struct type *type = type_of(c, e);
    pb_field *field = (type->field.type == PB_LOSS ? add_loss : add_key)(c, given, type);
    for (size_t k = 0; k < e->children && field->type != PB_NEIGHBOUR && field->type != PB_WORD;
         k++) {
        if (e->child[k]->kind != PB_A_KEYWORD)
            pb_fault_in(c, e->child[k], "a type takes only options, as in count(least=2)");
        read_option(c, field, e->child[k]);
    }
    if (field->from > field->to && field->to != 0)
        pb_fault_in(c, e, "`low` is above `high`");
    field->most = field->most > 0 && field->most < field->least ? field->least + 2 : field->most;
}

/* ---- names ---- */

static void bind_property(pb_compiler *c, const pb_syntax *at, const char *name, pb_property which,
                          const char *meaning)
{
    if (!pb_own_variable(c->top, name))
        pb_bind(c, name,
                pb_compute(c, at, pb_a_number, (pb_instruction){PB_DO_PROPERTY, .target = which}))
            ->meaning = meaning;
}

static void bind_key(pb_compiler *c, const pb_syntax *at, const pb_field *field, pb_register from)
{
    pb_value value = {from, .key = field->type == PB_WORD ? field : NULL};
    if (field->type == PB_STEPS) {
        pb_syntax *name = pb_new_syntax(c->r, PB_A_NAME, at->place),
                  *call = pb_new_syntax(c->r, PB_A_CALL, at->place);
        name->name = field->name;
        call->name = "max";
        pb_bind(c, field->name, value);
        value.largest = pb_reduce(c, pb_add_child(c->r, call, name)).at;
        c->top->variables--;
    }
    pb_bind(c, field->name, value)->meaning = field->meaning;
}

static void bind_names(pb_compiler *c, const pb_syntax *at)
{
    pb_field *fields = c->text->measure.fields;
    bool vectors = false;
    for (size_t k = 0; fields[k].name; k++) {
        vectors = vectors || pb_is_points(&fields[k]) || fields[k].type == PB_WEIGHTS;
        if (c->program->key[k])
            bind_key(c, at, &fields[k], c->program->key[k]);
        if (fields[k].type == PB_POINTS && fields[k].least == 2 &&
            c->program->loss != PB_PAIRWISE_LOSS)
            fields[k].least = 1;
    }
    for (size_t k = 0; fields[k].name && !pb_own_variable(c->top, "n"); k++)
        if (fields[k].type == PB_POINTS)
            pb_bind(c, "n", pb_length_of(c, at, (pb_value){.at = c->program->key[k]}))->meaning =
                "the size of the first sample";
    if (vectors)
        bind_property(c, at, "d", PB_THE_FEATURES, "the number of features");
    if (c->program->loss == PB_NO_LOSS)
        return;
    bind_property(c, at, "convex", PB_THE_CONVEXITY, "1 if the loss is convex in w, else 0");
    bind_property(c, at, "kappa", PB_THE_KAPPA,
                  c->program->loss == PB_PAIRWISE_LOSS
                      ? "the largest |phi(x, x')| over the pairs with a gradient"
                      : "the largest |x|");
    bind_property(c, at, "G", PB_THE_G, "a bound on |grad f|");
    bind_property(c, at, "L", PB_THE_L, "the Lipschitz constant of grad f");
}

void pb_declare_keys(pb_compiler *c, const pb_syntax *block)
{
    const pb_syntax *first = block, *steps = NULL;
    bool points = false;
    for (size_t k = 0; k < block->children; k++) {
        const pb_syntax *s = block->child[k];
        if (s->kind != PB_A_GIVEN)
            continue;
        first = first == block ? s : first;
        declare(c, s);
        points = points || pb_is_points(&type_of(c, s->child[0])->field);
        steps = type_of(c, s->child[0])->field.type == PB_STEPS ? s : steps;
    }
    const pb_field *fields = c->text->measure.fields,
                   *t = pb_field_named(fields, pb_field_named(fields, "t") ? "t" : "T");
    if (steps && !(t && t->type == PB_COUNT))
        pb_fault_in(c, steps, "steps need their number: give `t: count` or `T: count`");
    if (c->program->loss != PB_NO_LOSS && !points)
        pb_fault_in(c, first,
                    "a loss needs examples: give an `example`, a `sample` or a `population`");
    bind_names(c, first);
}

/* ---- scales ---- */

/* If the register depends on one plain positive key and on no constant of the loss, that key is
 * drawn like the given field. */
static void suit(pb_compiler *c, pb_register r, const pb_field *like)
{
    const uint32_t keys = c->program->facts[r].keys;
    pb_field *only = NULL;
    size_t found = 0;
    for (size_t k = 0; k < PB_MAX_FIELDS; k++) {
        pb_field *field = &c->text->measure.fields[k];
        if (keys >> k & 1U && field->type == PB_REAL && field->kappa_power == 0 &&
            field->from == 0.01 && field->to == 10)
            only = field, found++;
    }
    if (found != 1 || keys & PB_ON_A_CONSTANT)
        return;
    only->from = like->from;
    only->to = like->to;
    only->kappa_power = like->kappa_power;
}

/* What multiplies a gradient is a step, and what a projection takes is a radius. */
void pb_suit_keys_to_their_use(pb_compiler *c)
{
    static const pb_field step = PB_CONSTANT_STEP_FIELD, radius = PB_RADIUS_FIELD;
    for (const pb_instruction *at = c->code.at; at < c->code.at + c->code.count; at++) {
        const pb_register *in = at->in;
        if (at->code == PB_DO_PROJECT)
            suit(c, in[1], &radius);
        else if (at->code == PB_DO_TRAIN || at->code == PB_DO_GRADIENT)
            suit(c, in[at->code == PB_DO_TRAIN ? 2 : 4], &step);
        else if (at->code == PB_DO_COMBINE && at->sign < 0 &&
                 c->program->facts[in[2]].keys & PB_ON_A_GRADIENT)
            suit(c, in[1], &step);
    }
}
