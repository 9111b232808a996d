/* The functions of the language. */
#include <string.h>

#include "theorems/language/compile/compiler.h"
#include "theorems/language/run/natives.h"
#include "theorems/reference/buffer_law.h"

/* A letter for each argument: a number, a vector, an example (z), a sample (S), a population (D),
 * either of those two (X), steps (h), which are a number or a list, or a buffer's policy (p). A
 * native may ask for a sample by its rows (r), and for an X by its masses (M). */
static pb_value argument_of(pb_compiler *c, const pb_syntax *e, char letter)
{
    const pb_value value = pb_single(c, e, pb_value_of(c, e));
    const pb_value_type population = {PB_OF_POPULATIONS, 0};
    switch (letter) {
    case 'v':
        return pb_as(c, e, value, pb_a_vector);
    case 'z':
        return pb_as(c, e, value, pb_an_example);
    case 'D':
        return pb_as(c, e, value, population);
    case 'S':
    case 'r':
        return pb_as(c, e, value, pb_a_sample);
    case 'X':
    case 'M':
        return pb_has_type(c, value, population) ? value : pb_as(c, e, value, pb_a_sample);
    case 'p':
        if (!value.key || value.key->words != pb_lawful_policies)
            pb_fault_in(c, e, "expected a key of the type `policy`");
        return value;
    case 'h':
        return pb_levels(pb_type_of(c, value)) == 1 ? pb_as(c, e, value, pb_a_vector)
                                                    : pb_as(c, e, value, pb_a_number);
    default:
        return pb_as(c, e, value, pb_a_number);
    }
}

static pb_instruction with_arguments(pb_compiler *c, const pb_syntax *call, pb_opcode code,
                                     const char *letters)
{
    pb_instruction instruction = {.code = code};
    for (size_t k = 0; letters[k]; k++)
        instruction.in[k] = argument_of(c, call->child[k], letters[k]).at;
    return instruction;
}

static void require_loss(pb_compiler *c, const pb_syntax *call)
{
    if (c->program->loss == PB_NO_LOSS)
        pb_fault_in(c, call,
                    "'%s' needs a loss: add `given loss: pairwise` or `given loss: pointwise`",
                    call->name);
}

static pb_value property(pb_compiler *c, const pb_syntax *at, size_t which)
{
    return pb_compute(c, at, pb_a_number,
                      (pb_instruction){PB_DO_PROPERTY, .target = (uint32_t)which});
}

/* ---- those that are more than one instruction ---- */

static pb_value zeros(pb_compiler *c, const pb_syntax *call)
{
    const pb_value length =
        call->children ? pb_number_of(c, call->child[0]) : property(c, call, PB_THE_DIMENSION);
    return pb_compute(c, call, pb_a_vector, (pb_instruction){PB_DO_ZEROS, .in = {length.at}});
}

static pb_value length(pb_compiler *c, const pb_syntax *call)
{
    return pb_length_of(c, call, pb_list_of(c, call->child[0]));
}

static pb_value same(pb_compiler *c, const pb_syntax *call)
{
    return pb_value_of(c, call->child[0]);
}

static pb_value gathered(pb_compiler *c, const pb_syntax *call)
{
    return pb_collect(c, strcmp(call->name, "list") == 0 ? call->child[0] : call);
}

static pb_value vector(pb_compiler *c, const pb_syntax *call)
{
    const pb_value list = pb_list_of(c, call->child[0]);
    if (!pb_has_type(c, list, pb_a_list_of_numbers))
        return list;
    return pb_compute(c, call, pb_a_vector, (pb_instruction){PB_DO_COPY, .in = {list.at}});
}

static pb_value sign(pb_compiler *c, const pb_syntax *call)
{
    const pb_value bit = pb_compute(c, call, pb_a_number,
                                    (pb_instruction){PB_DO_COIN, .in = {pb_constant(c, 0.5).at}});
    return pb_operate(c, call, PB_SUBTRACT, pb_operate(c, call, PB_ADD, bit, bit),
                      pb_constant(c, 1));
}

static pb_value pair(pb_compiler *c, const pb_syntax *call)
{
    const pb_value i = pb_compute(c, call, pb_a_number, with_arguments(c, call, PB_DO_PAIR, "n"));
    return pb_tuple_of(c, (const pb_value[]){i, {.at = pb_new_register(c, pb_a_number)}}, 2);
}

/* The first sample that is drawn gives n its meaning, if none was given. */
static pb_value draw_sample(pb_compiler *c, const pb_syntax *call)
{
    const pb_instruction draw = with_arguments(c, call, PB_DO_SAMPLE, "Dn");
    if (c->frame == c->top && !c->guard && c->top->depth == 0 && !pb_own_variable(c->top, "n"))
        pb_bind(c, "n", (pb_value){.at = draw.in[1]})->meaning = "the size of the first sample";
    return pb_compute(c, call, pb_a_sample, draw);
}

static pb_value coupled(pb_compiler *c, const pb_syntax *call)
{
    pb_value *value = pb_keep(c->r, call->children, sizeof *value);
    const pb_register mark =
        pb_compute(c, call, pb_a_number, (pb_instruction){.code = PB_DO_MARK}).at;
    pb_new_register(c, pb_a_number);
    for (size_t k = 0; k < call->children; k++) {
        value[k] = pb_value_of(c, call->child[k]);
        value[k] = value[k].parts ? value[k] : pb_single(c, call->child[k], value[k]);
        pb_emit(c, call,
                (pb_instruction){PB_DO_REWIND, .to = mark, .target = k + 1 == call->children});
    }
    return pb_tuple_of(c, value, call->children);
}

static pb_value loss_or_gradient(pb_compiler *c, const pb_syntax *call)
{
    const bool pairwise = c->program->loss == PB_PAIRWISE_LOSS, gradient = *call->name == 'g';
    require_loss(c, call);
    if (call->children != 2 + (size_t)pairwise)
        pb_fault_in(c, call, "the loss is %s, so write %s(w, z%s)",
                    pairwise ? "pairwise" : "pointwise", call->name, pairwise ? ", z2" : "");
    pb_instruction instruction =
        with_arguments(c, call, gradient ? PB_DO_GRADIENT : PB_DO_LOSS, pairwise ? "vzz" : "vz");
    instruction.in[2] = instruction.in[1 + pairwise];
    return pb_compute(c, call, gradient ? pb_a_vector : pb_a_number, instruction);
}

/* clang-format off */
static const struct {
    const char *name;
    pb_value_type type;
} results_of_a_run[PB_RUN_RESULTS] = {
    {"last", {PB_OF_VECTORS, 0}}, {"previous", {PB_OF_VECTORS, 0}}, {"average", {PB_OF_VECTORS, 0}},
    {"index_average", {PB_OF_VECTORS, 0}}, {"iterates", {PB_OF_VECTORS, 1}},
    {"gradients", {PB_OF_VECTORS, 1}}, {"pairs", {PB_OF_NUMBERS, 2}}, {"losses", {PB_OF_NUMBERS, 1}}};
/* clang-format on */

static pb_value train(pb_compiler *c, const pb_syntax *call)
{
    require_loss(c, call);
    pb_instruction run = with_arguments(c, call, PB_DO_TRAIN, "Snh");
    const pb_syntax *start = call->children > 3 ? call->child[3] : NULL;
    if (start && start->kind == PB_A_KEYWORD && strcmp(start->name, "start") == 0)
        start = start->child[0];
    run.in[3] = start ? argument_of(c, start, 'v').at : 0;
    run.to = pb_new_register(c, pb_a_vector);
    for (size_t k = 1; k < PB_RUN_RESULTS; k++)
        pb_new_register(c, results_of_a_run[k].type);
    return (pb_value){run.to, .run = 1 + pb_emit(c, call, run)};
}

static pb_value argmin(pb_compiler *c, const pb_syntax *call)
{
    require_loss(c, call);
    pb_instruction solve = with_arguments(c, call, PB_DO_ARGMIN, call->children > 1 ? "Xnv" : "X");
    solve.to = pb_new_register(c, pb_a_vector);
    pb_new_register(c, pb_a_number);
    return (pb_value){solve.to, .run = 1 + pb_emit(c, call, solve)};
}

/* A run keeps only the results that are asked for. */
pb_value pb_result_of_run(pb_compiler *c, const pb_syntax *member, pb_value last)
{
    pb_suggestion suggestion = {.typed = member->name};
    if (last.run && c->code.at[last.run - 1].code == PB_DO_ARGMIN) {
        if (strcmp(member->name, "value") != 0)
            pb_fault_in(c, member, "a minimiser has no part .%s, but only .value", member->name);
        return (pb_value){.at = last.at + 1};
    }
    for (pb_register k = 0; k < PB_RUN_RESULTS && last.run; k++) {
        pb_suggest(&suggestion, results_of_a_run[k].name);
        if (strcmp(results_of_a_run[k].name, member->name) != 0)
            continue;
        c->code.at[last.run - 1].target |= 1U << k;
        return (pb_value){.at = last.at + k};
    }
    pb_fault_in(c, member, "%s has no part .%s%s", last.run ? "a run" : pb_describe(c, last),
                member->name, pb_did_you_mean(c->r, &suggestion));
}

static pb_value presence(pb_compiler *c, const pb_syntax *call)
{
    const pb_field *fields = c->text->measure.fields,
                   *key = call->child[0]->kind == PB_A_NAME
                              ? pb_field_named(fields, call->child[0]->name)
                              : NULL;
    if (!key)
        pb_fault_in(c, call->child[0], "expected the name of a key");
    return property(c, call, PB_THE_PRESENCE + (size_t)(key - fields));
}

static pb_value summary(pb_compiler *c, const pb_syntax *call)
{
    pb_fault_in(c, call,
                "%s(...) is taken over the whole experiment, so it can stand only in the "
                "arithmetic of a line, or of an assignment outside any loop or def",
                call->name);
}

/* ---- the table ---- */

typedef struct {
    const char *name, *usage;
    size_t least, most; /* arguments */
    pb_value (*compile)(pb_compiler *c, const pb_syntax *call);
    const char *letters; /* in place of that, for one instruction */
    pb_opcode code;
    pb_base_type result;
    unsigned lists;
} builtin;

/* clang-format off */
static const builtin builtins[] = {
    {"zeros", "zeros() or zeros(k)", 0, 1, zeros},
    {"dot", "dot(u, v)", 2, 2, NULL, "vv", PB_DO_DOT, PB_OF_NUMBERS},
    {"norm", "norm(v)", 1, 1, NULL, "v", PB_DO_NORM, PB_OF_NUMBERS},
    {"project", "project(w, R)", 2, 2, NULL, "vn", PB_DO_PROJECT, PB_OF_VECTORS},
    {"vector", "vector(list)", 1, 1, vector}, {"array", "array(list)", 1, 1, vector},
    {"len", "len(list)", 1, 1, length},
    {"copy", "x.copy()", 1, 1, same}, {"float", "float(x)", 1, 1, same},
    {"list", "list(items)", 1, 1, gathered}, {"range", "range(k)", 1, 3, gathered},
    {"zip", "zip(a, b)", 1, SIZE_MAX, gathered}, {"enumerate", "enumerate(list)", 1, 1, gathered},
    {"sum", "sum(x for i in range(k)) or sum(list)", 1, 1, pb_reduce},
    {"mean", "mean(x for i in range(k)) or mean(list)", 1, 1, pb_reduce},
    {"max", "max(a, b) or max(list)", 1, 1, pb_reduce},
    {"min", "min(a, b) or min(list)", 1, 1, pb_reduce},
    {"atoms", "atoms(D)", 1, 1, NULL, "D", PB_DO_ATOMS, PB_OF_EXAMPLES, 1},
    {"masses", "masses(D)", 1, 1, NULL, "D", PB_DO_MASSES, PB_OF_NUMBERS, 1},
    {"f", "f(w, z) or f(w, z, z2)", 0, SIZE_MAX, loss_or_gradient},
    {"grad", "grad(w, z) or grad(w, z, z2)", 0, SIZE_MAX, loss_or_gradient},
    {"risk", "risk(w, S) or risk(w, D)", 2, 2, NULL, "vX", PB_DO_RISK, PB_OF_NUMBERS},
    {"risk_grad", "risk_grad(w, S) or risk_grad(w, D)", 2, 2, NULL, "vX", PB_DO_RISK_GRADIENT, PB_OF_VECTORS},
    {"argmin", "argmin(S), argmin(D) or argmin(S, lambda, centre)", 1, 1, argmin},
    {"argmin", "argmin(S), argmin(D) or argmin(S, lambda, centre)", 3, 3, argmin},
    {"train", "train(S, T, eta) or train(S, T, eta, start=w)", 3, 4, train},
    {"pick", "pick(k)", 1, 1, NULL, "n", PB_DO_PICK, PB_OF_NUMBERS},
    {"pair", "pair(n)", 1, 1, pair},
    {"coin", "coin(p)", 1, 1, NULL, "n", PB_DO_COIN, PB_OF_NUMBERS},
    {"sign", "sign() for a random sign, or sign(x)", 0, 0, sign},
    {"binomial", "binomial(m, p)", 2, 2, NULL, "nn", PB_DO_BINOMIAL, PB_OF_NUMBERS},
    {"normal", "normal()", 0, 0, NULL, "", PB_DO_NORMAL, PB_OF_NUMBERS},
    {"permutation", "permutation(n)", 1, 1, NULL, "n", PB_DO_PERMUTATION, PB_OF_NUMBERS, 1},
    {"draw", "draw(D) or draw(D, n)", 1, 1, NULL, "D", PB_DO_ATOM, PB_OF_EXAMPLES},
    {"draw", "draw(D) or draw(D, n)", 2, 2, draw_sample},
    {"coupled", "coupled(X, Y)", 2, SIZE_MAX, coupled},
    {"rung", "rung(list of sizes)", 1, 1, NULL, "v", PB_DO_RUNG, PB_OF_NUMBERS},
    {"is_given", "is_given(key)", 1, 1, presence},
    {"E", "", 0, SIZE_MAX, summary}, {"quantile", "", 0, SIZE_MAX, summary},
    {"slope", "", 0, SIZE_MAX, summary}};
/* clang-format on */

void pb_suggest_builtins(pb_suggestion *suggestion)
{
    for (size_t k = 0; k < PB_LENGTH(builtins); k++)
        pb_suggest(suggestion, builtins[k].name);
    for (pb_operation operation = PB_SQRT; operation < PB_ADD; operation++)
        pb_suggest(suggestion, pb_operation_name(operation));
    for (size_t k = 0; pb_native_at(k); k++)
        pb_suggest(suggestion, pb_native_at(k)->name);
}

static pb_value function_of_numbers(pb_compiler *c, const pb_syntax *call)
{
    const pb_operation operation =
        strcmp(call->name, "pow") == 0 ? PB_POWER : pb_function_named(call->name);
    pb_value value = pb_number_of(c, call->child[0]);
    for (size_t k = call->children > 1; k < call->children; k++)
        value = pb_operate(c, call, operation, value, k ? pb_number_of(c, call->child[k]) : value);
    return value;
}

static bool call_native(pb_compiler *c, const pb_syntax *call, pb_value *result)
{
    uint32_t k = 0;
    while (pb_native_at(k) && strcmp(pb_native_at(k)->name, call->name) != 0)
        k++;
    const pb_native *native = pb_native_at(k);
    if (!native)
        return false;
    if (!native->without_loss)
        require_loss(c, call);
    if (call->children != strlen(native->letters))
        pb_fault_in(c, call, "write %s", native->usage);
    pb_instruction instruction =
        with_arguments(c, call, native->draws ? PB_DO_NATIVE_DRAW : PB_DO_NATIVE, native->letters);
    instruction.target = k;
    *result = pb_compute(c, call, native->result, instruction);
    if (native->two_ended) {
        result->temporary = false;
        c->program->facts[result->at].two_ended = true;
        pb_new_register(c, pb_a_number);
    }
    return true;
}

bool pb_call_builtin(pb_compiler *c, const pb_syntax *call, pb_value *result)
{
    const builtin *named = NULL;
    if (pb_is_arithmetic(call)) {
        *result = function_of_numbers(c, call);
        return true;
    }
    for (const builtin *b = builtins; b < builtins + PB_LENGTH(builtins); b++) {
        named = strcmp(b->name, call->name) == 0 ? b : named;
        if (named != b || call->children < b->least || call->children > b->most)
            continue;
        if (!c->text && b->compile != pb_reduce)
            pb_fault_in(c, call, "a surrogate is arithmetic on one number, and cannot call '%s'",
                        b->name);
        if (!b->compile && b->code >= PB_DO_LOSS)
            require_loss(c, call);
        *result = b->compile ? b->compile(c, call)
                             : pb_compute(c, call, (pb_value_type){b->result, b->lists},
                                          with_arguments(c, call, b->code, b->letters));
        return true;
    }
    if (named || pb_function_named(call->name) != PB_NUMBER)
        pb_fault_in(c, call, "'%s' does not take %zu argument%s; write %s%s", call->name,
                    call->children, call->children == 1 ? "" : "s",
                    named ? named->usage : call->name, named ? "" : "(x)");
    return call_native(c, call, result);
}
