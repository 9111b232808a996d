#include "theorems/language/compile/claim_file.h"

#include <math.h>
#include <string.h>

#include "theorems/language/compile/compiler.h"
#include "theorems/language/run/measure.h"
#include "theorems/language/run/surrogate.h"

enum {
    MOST_STATEMENTS = 20000
};

static void open_program(pb_compiler *c, pb_frame *top, pb_program *program, const pb_syntax *at)
{
    c->top = c->frame = top;
    c->program = program;
    pb_new_register(c, (pb_value_type){0});
    c->e = pb_compute(c, at, pb_a_number, (pb_instruction){PB_DO_OPERATE, .operation = PB_E}).at;
    c->pi = pb_compute(c, at, pb_a_number, (pb_instruction){PB_DO_OPERATE, .operation = PB_PI}).at;
    c->inf = pb_constant(c, INFINITY).at;
    pb_bind(c, "e", (pb_value){.at = c->e});
    pb_bind(c, "pi", (pb_value){.at = c->pi});
    pb_bind(c, "inf", (pb_value){.at = c->inf});
}

/* ---- a claim ---- */

/* `use` stands for the statements of a setting. */
static void write_out(pb_compiler *c, pb_syntax *into, const pb_syntax *block, size_t depth)
{
    for (size_t k = 0; k < block->children; k++) {
        const pb_syntax *s = block->child[k];
        const pb_syntax *setting =
            s->kind == PB_A_USE ? pb_definition_named(c, PB_A_SETTING, s->name) : NULL;
        if (s->kind == PB_A_USE && !setting)
            pb_fault_in(c, s, "no setting is named '%s'", s->name);
        if (depth > 8 || ++c->steps > MOST_STATEMENTS)
            pb_fault_in(c, s,
                        "settings use each other more than 8 deep, or for more than %d statements",
                        MOST_STATEMENTS);
        if (setting) {
            write_out(c, into, setting->child[0], depth + 1);
            pb_note_source(c, setting);
        } else {
            pb_add_child(c->r, into, s);
        }
    }
}

static void read_remark(pb_compiler *c, pb_claim *claim, const pb_syntax *s)
{
    static const char *const provenances[] = {"printed", "reconstructed", "derived", NULL};
    const struct {
        const char *name, **text;
    } texts[] = {{"source", &claim->source},
                 {"statement", &claim->statement},
                 {"erratum", &claim->erratum},
                 {"repair", &claim->repair},
                 {"powerless", &claim->powerless}};
    for (size_t k = 0; k < PB_LENGTH(texts); k++)
        if (strcmp(texts[k].name, s->name) == 0)
            *texts[k].text = pb_literal_word(c, s->child[0]);
    if (strcmp(s->name, "provenance") == 0)
        claim->provenance = (pb_provenance)pb_choice_among(c, s->child[0], provenances);
}

/* A setting may explain a name that one of its claims does without. */
static void explain_quantities(pb_measure *measure, const pb_syntax *block)
{
    for (size_t k = 0; k < block->children; k++) {
        const pb_syntax *s = block->child[k];
        for (pb_quantity *q = measure->quantities;
             q->name && s->kind == PB_A_REMARK && strcmp(s->name, "where") == 0; q++)
            q->meaning = strcmp(q->name, s->child[0]->name) == 0 ? s->title : q->meaning;
    }
}

static pb_kind kind_of(pb_compiler *c, const pb_syntax *claim)
{
    pb_kind kind = PB_POINTWISE;
    size_t rungs = 0;
    for (const pb_observation *o = c->program->observation;
         o < c->program->observation + c->program->observations; o++) {
        const pb_kind own = o->on_ladder             ? PB_RATE
                            : o->kind == PB_SEE_TAIL ? PB_TAIL
                            : o->kind == PB_SEE_MEAN ? PB_EXPECTATION
                                                     : PB_POINTWISE;
        kind = own > kind ? own : kind;
    }
    for (size_t k = 0; k < c->program->setup.count; k++)
        rungs += c->program->setup.at[k].code == PB_DO_RUNG && !c->program->setup.at[k].guard;
    for (size_t k = 0; k < c->code.count; k++)
        rungs += c->code.at[k].code == PB_DO_RUNG;
    if (rungs != (kind == PB_RATE ? 2 : 0))
        pb_fault_in(c, claim,
                    "a rate has one rung(...), on sizes that are not random, and a slope(...)");
    return kind;
}

static bool mentions_coupling(const pb_syntax *e)
{
    bool found = e->kind == PB_A_CALL && strcmp(e->name, "coupled") == 0;
    for (size_t k = e->kind == PB_A_CHAIN ? e->children : 0; k < e->children && !found; k++)
        found = mentions_coupling(e->child[k]);
    return found;
}

static bool may_couple(const pb_compiler *c, const pb_syntax *block)
{
    bool found = mentions_coupling(block);
    for (size_t k = 0; k < c->file->children && !found; k++)
        found = c->file->child[k]->kind == PB_A_DEF && mentions_coupling(c->file->child[k]);
    return found;
}

/* An id names a witness's file. */
pb_status pb_check_id(const char *id, pb_error *error)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
    if (id && *id && *id != '.' && *id != '-' && !id[strspn(id, allowed)] && strlen(id) <= 64)
        return PB_OK;
    return pb_fail(error, PB_BAD_INPUT,
                   "a claim's id must be at most 64 letters, digits, dots, dashes and underscores");
}

static const pb_claim *compile_claim(pb_compiler c, const pb_syntax *claim)
{
    pb_frame top = {0};
    pb_text_claim *text = c.text = pb_keep(c.r, 1, sizeof *text);
    pb_syntax *block = pb_new_syntax(c.r, PB_A_BLOCK, claim->place);
    pb_error error;
    if (pb_check_id(claim->name, &error) != PB_OK)
        pb_fault_in(&c, claim, "%s", error.message);
    text->script = claim->place.text;
    text->measure = (pb_measure){claim->name, .run = pb_run_text};
    text->claim = (pb_claim){claim->name, claim->title ? claim->title : claim->name,
                             .provenance = PB_DERIVED, .measure = &text->measure};
    write_out(&c, block, claim->child[0], 0);
    for (size_t k = 0; k < block->children; k++)
        if (block->child[k]->kind == PB_A_REMARK)
            read_remark(&c, &text->claim, block->child[k]);
    c.couples = may_couple(&c, block);
    open_program(&c, &top, &text->program, claim);
    pb_declare_keys(&c, block);
    pb_open_symbols(&c);
    pb_compile_block(&c, block);
    pb_observe(&c, claim, PB_SEE_FACTS, 0, pb_keep(c.r, 1, sizeof(pb_side)), 0);
    pb_name_lines(&c, claim);
    pb_find_randomness(&c);
    pb_suit_keys_to_their_use(&c);
    pb_find_unordered_samples(&c);
    pb_split_code(&c);
    pb_separate_experiments(&c);
    pb_close_symbols(&c);
    explain_quantities(&text->measure, block);
    text->claim.kind = kind_of(&c, claim);
    pb_declare_trials(&c, block);
    pb_note_source(&c, claim);
    return &text->claim;
}

/* ---- a surrogate ---- */

/* has convex, slope <= 1, curvature <= 1/4 */
static void read_properties(pb_compiler *c, pb_text_surrogate *g, const pb_syntax *has)
{
    static const char *const names[] = {"convex", "slope", "curvature", NULL};
    for (size_t k = 0; k == 0 || (has->kind == PB_A_TUPLE && k < has->children); k++) {
        const pb_syntax *e = has->kind == PB_A_TUPLE && has->children > 0 ? has->child[k] : has;
        const bool bound =
            e->kind == PB_AN_OPERATION && (e->operation == PB_AT_MOST || e->operation == PB_LESS);
        const pb_syntax *name = bound ? e->child[0] : e;
        const size_t which = name->kind == PB_A_NAME ? pb_choice_among(c, name, names) : 0;
        const double x = bound ? pb_literal_number(c, e->child[1]) : 0;
        if (name->kind != PB_A_NAME || bound != (which > 0) || !(x >= 0))
            pb_fault_in(c, e, "write `convex`, `slope <= NUMBER` or `curvature <= NUMBER`");
        g->declared[which] = e;
        g->convex = g->convex || which == 0;
        g->slope = which == 1 ? x : g->slope;
        g->curvature = which == 2 ? x : g->curvature;
    }
}

static const pb_surrogate *compile_surrogate(pb_compiler c, const pb_syntax *def)
{
    pb_frame top = {0};
    pb_text_surrogate *g = pb_keep(c.r, 1, sizeof *g);
    *g = (pb_text_surrogate){.syntax = def, .slope = INFINITY, .curvature = INFINITY};
    if (def->child[0]->children != 1 || strlen(def->name) >= PB_NAME_SIZE)
        pb_fault_in(&c, def,
                    "a surrogate has a name of at most %d bytes, and one argument: the margin",
                    PB_NAME_SIZE - 1);
    for (size_t k = 0; k < def->child[1]->children; k++)
        if (def->child[1]->child[k]->kind == PB_A_REMARK &&
            strcmp(def->child[1]->child[k]->name, "has") == 0)
            read_properties(&c, g, def->child[1]->child[k]->child[0]);
    open_program(&c, &top, &g->program, def);
    const pb_value u = {.at = g->program.key[0] = pb_new_register(&c, pb_a_number)};
    g->program.result = pb_as(&c, def, pb_compile_def(&c, def, &u, def), pb_a_number).at;
    g->program.setup = c.code;
    for (const pb_instruction *at = c.code.at; at < c.code.at + c.code.count; at++)
        if (pb_levels(g->program.facts[at->to].type) > 0)
            pb_fault_in(&c, at->syntax,
                        "a surrogate is arithmetic on one number, and has no lists");
    return pb_load_surrogate(c.r, g);
}

/* ---- the file ---- */

static void check_names(pb_compiler *c)
{
    for (size_t k = 0; k < c->file->children; k++) {
        const pb_syntax *one = c->file->child[k];
        if (k == 2000)
            pb_fault_in(c, one, "the file has more definitions than the limit of 2000");
        if (one->kind != PB_A_REMARK && !one->name)
            pb_fault_in(c, one, "text in quotes stands alone here, as a comment does");
        for (size_t j = 0; j < k && one->kind != PB_A_REMARK; j++)
            if (c->file->child[j]->kind == one->kind &&
                strcmp(c->file->child[j]->name, one->name) == 0)
                pb_fault_in(c, one, "'%s' is defined twice: also on line %zu", one->name,
                            pb_line_number(c->file->child[j]->place));
    }
}

typedef struct {
    pb_claim_file *file;
    pb_script script;
} request;

static void read_file(void *context)
{
    const request *asked = context;
    pb_claim_file *f = asked->file;
    pb_reading *r = &f->reading;
    f->script = (pb_script){pb_keep_text(r, "%s", asked->script.name),
                            pb_keep_text(r, "%s", asked->script.bytes), asked->script.size};
    pb_compiler c = {r, pb_parse_file(r, &f->script),
                     .prelude = pb_parse_file(r, pb_built_in_scripts)};
    check_names(&c);
    f->claim = pb_keep(r, c.file->children + 1, sizeof(pb_claim *));
    f->surrogate = pb_keep(r, c.file->children + 1, sizeof(pb_surrogate *));
    for (size_t k = 0; k < c.file->children; k++)
        if (c.file->child[k]->kind == PB_A_SURROGATE) {
            const pb_surrogate *g = compile_surrogate(c, c.file->child[k]);
            f->surrogate[f->surrogates++] = g;
        }
    for (size_t k = 0; k < c.file->children; k++)
        if (c.file->child[k]->kind == PB_A_CLAIM)
            f->claim[f->claims++] = compile_claim(c, c.file->child[k]);
}

pb_status pb_claim_file_read(pb_claim_file *file, pb_script script, pb_error *error)
{
    *file = (pb_claim_file){0};
    const pb_status status =
        pb_reading_try(&file->reading, read_file, &(request){file, script}, error);
    if (status != PB_OK)
        pb_claim_file_clear(file);
    return status;
}

void pb_claim_file_clear(pb_claim_file *file)
{
    while (file->surrogates > 0)
        pb_unload_surrogate(file->surrogate[--file->surrogates]);
    pb_reading_clear(&file->reading);
    *file = (pb_claim_file){0};
}

/* ---- a call of one of a file's defs ---- */

typedef struct {
    pb_compiled_call *call;
    pb_script file, caller;
} call_request;

static const pb_syntax *parse_a_copy(pb_reading *r, pb_script script)
{
    pb_script *copy = pb_keep(r, 1, sizeof *copy);
    *copy = (pb_script){pb_keep_text(r, "%s", script.name), pb_keep_text(r, "%s", script.bytes),
                        script.size};
    return pb_parse_file(r, copy);
}

static void compile_call(void *context)
{
    const call_request *asked = context;
    pb_reading *r = &asked->call->reading;
    pb_frame top = {0};
    pb_compiler c = {r, parse_a_copy(r, asked->file), pb_parse_file(r, pb_built_in_scripts),
                     .text = pb_keep(r, 1, sizeof *c.text)};
    const pb_syntax *setting = parse_a_copy(r, asked->caller)->child[0], *block = setting->child[0],
                    *last = block->child[block->children - 1];
    c.couples = may_couple(&c, block);
    open_program(&c, &top, &c.text->program, setting);
    pb_declare_keys(&c, block);
    pb_open_symbols(&c);
    pb_compile_block(&c, block);
    const pb_value w = pb_single(&c, last, pb_own_variable(&top, "w")->value);
    if (pb_type_of(&c, w).base != PB_OF_VECTORS || pb_type_of(&c, w).lists > 1)
        pb_fault_in(&c, last, "the def returns %s, where a vector is due", pb_describe(&c, w));
    c.text->program.result = w.at;
    pb_find_randomness(&c);
    pb_split_code(&c);
    asked->call->program = &c.text->program;
    asked->call->fields = c.text->measure.fields;
}

pb_status pb_compile_call(pb_compiled_call *call, pb_script file, pb_script caller, pb_error *error)
{
    *call = (pb_compiled_call){0};
    const pb_status status =
        pb_reading_try(&call->reading, compile_call, &(call_request){call, file, caller}, error);
    if (status != PB_OK)
        pb_reading_clear(&call->reading);
    return status;
}
