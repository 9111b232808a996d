/* Statements, and the registers that variables live in. */
#include <string.h>

#include "theorems/language/compile/compiler.h"

/* ---- which names a statement assigns ---- */

typedef bool visitor(const pb_syntax *name, void *context); /* true stops the visit */

static bool visit_target(const pb_syntax *target, visitor *visit, void *context)
{
    if (target->kind == PB_A_NAME)
        return visit(target, context);
    const size_t count = target->kind == PB_AN_INDEX ? 1
                         : target->kind == PB_A_TUPLE || target->kind == PB_A_LIST
                             ? target->children
                             : 0;
    for (size_t k = 0; k < count; k++)
        if (visit_target(target->child[k], visit, context))
            return true;
    return false;
}

static bool visit_assigned(const pb_syntax *s, visitor *visit, void *context)
{
    if (s->kind >= PB_AN_ASSIGNMENT && s->kind <= PB_A_FOR &&
        visit_target(s->child[0], visit, context))
        return true;
    for (size_t k = 0; k < s->children; k++)
        if (s->child[k]->kind >= PB_A_BLOCK && visit_assigned(s->child[k], visit, context))
            return true;
    return false;
}

static bool is_named(const pb_syntax *name, void *wanted)
{
    return strcmp(name->name, wanted) == 0;
}

bool pb_assigns(const pb_syntax *statement, const char *name)
{
    return visit_assigned(statement, is_named, (void *)name);
}

/* ---- variables ---- */

static pb_variable *rebind(pb_compiler *c, const char *name, pb_value value)
{
    pb_variable *variable = pb_own_variable(c->frame, name);
    if (!variable)
        return pb_bind(c, name, value);
    value.temporary = false;
    *variable = (pb_variable){name, variable->value.at && value.at ? variable->meaning : NULL,
                              .value = value};
    return variable;
}

/* Gives the variable a register that may be changed in place. */
static bool own(const pb_syntax *name, void *context)
{
    pb_compiler *c = context;
    const pb_variable *before = pb_own_variable(c->frame, name->name);
    if (before && before->owned)
        return false;
    const pb_value value =
        before && (before->value.at || before->value.parts)
            ? pb_copy_of(c, name, pb_single(c, name, before->value))
            : pb_compute(c, name, (pb_value_type){0}, (pb_instruction){.code = PB_DO_UNSET});
    rebind(c, name->name, value)->owned = true;
    return false;
}

void pb_open_compound(pb_compiler *c, const pb_syntax *statement)
{
    if (c->frame->depth++ == 0)
        visit_assigned(statement, own, c);
}

void pb_close_compound(pb_compiler *c)
{
    if (--c->frame->depth == 0)
        for (size_t k = 0; k < c->frame->variables; k++)
            c->frame->variable[k].owned = false;
}

/* ---- assignments ---- */

/* The list that a target names, in a register that may be changed: the variable's own, or a copy of
 * an item that `write_back` returns to its place. */
typedef struct place {
    pb_value list;
    const struct place *outer;
    pb_value index;
} place;

static const place *place_of(pb_compiler *c, const pb_syntax *target)
{
    place *p = pb_keep(c->r, 1, sizeof *p);
    if (target->kind == PB_A_NAME) {
        pb_list_of(c, target);
        p->list = pb_own_variable(c->frame, target->name)->value;
    } else if (target->kind == PB_AN_INDEX) {
        p->outer = place_of(c, target->child[0]);
        p->index = pb_number_of(c, target->child[1]);
        p->list = pb_copy_of(c, target, pb_item_of(c, target, p->outer->list, p->index));
        if (pb_levels(pb_type_of(c, p->list)) == 0)
            pb_fault_in(c, target, "this is %s, and has no items", pb_describe(c, p->list));
    } else {
        pb_fault_in(c, target, "only a name or an item of a list can be assigned");
    }
    return p;
}

static void set_item(pb_compiler *c, const pb_syntax *at, const place *p, pb_value index,
                     pb_value item);

static void write_back(pb_compiler *c, const pb_syntax *at, const place *p)
{
    if (p->outer)
        set_item(c, at, p->outer, p->index, p->list);
}

static void set_item(pb_compiler *c, const pb_syntax *at, const place *p, pb_value index,
                     pb_value item)
{
    item = pb_single(c, at, item);
    item = item.at == p->list.at ? pb_copy_of(c, at, item) : item;
    const pb_value_type type = pb_type_of(c, item);
    pb_join_types(c, at, p->list.at, (pb_value_type){type.base, type.lists + 1});
    pb_emit(c, at, (pb_instruction){PB_DO_SET, .to = p->list.at, .in = {index.at, item.at}});
    write_back(c, at, p);
}

/* In a, b = b, a every value is taken before any is stored. */
static pb_value held_apart(pb_compiler *c, const pb_syntax *at, pb_value value)
{
    if (value.parts) {
        pb_value *part = pb_keep(c->r, value.parts, sizeof *part);
        for (size_t k = 0; k < value.parts; k++)
            part[k] = held_apart(c, at, value.part[k]);
        return pb_tuple_of(c, part, value.parts);
    }
    bool may_change = false;
    for (size_t k = 0; k < c->frame->variables; k++)
        may_change = may_change ||
                     (c->frame->variable[k].owned && c->frame->variable[k].value.at == value.at);
    for (size_t k = c->code.count; k-- > 0 && !may_change && pb_levels(pb_type_of(c, value)) > 0;)
        may_change = c->code.at[k].to == value.at && c->code.at[k].code == PB_DO_VIEW;
    return may_change ? pb_copy_of(c, at, value) : value;
}

void pb_assign(pb_compiler *c, const pb_syntax *target, pb_value value)
{
    if (target->kind == PB_A_TUPLE || target->kind == PB_A_LIST) {
        value = pb_unpack(c, target, value);
        value = c->frame->depth > 0 ? held_apart(c, target, value) : value;
        for (size_t k = 0; k < target->children; k++)
            pb_assign(c, target->child[k], value.part[k]);
    } else if (target->kind == PB_AN_INDEX) {
        pb_open_compound(
            c, pb_add_child(c->r, pb_new_syntax(c->r, PB_AN_ASSIGNMENT, target->place), target));
        const place *p = place_of(c, target->child[0]);
        set_item(c, target, p, pb_number_of(c, target->child[1]), value);
        pb_close_compound(c);
    } else if (target->kind != PB_A_NAME) {
        pb_fault_in(c, target, "only a name or an item of a list can be assigned");
    } else if (c->frame->depth > 0) {
        pb_store(
            c, target, pb_own_variable(c->frame, target->name)->value.at,
            pb_single(c, target, value),
            pb_keep_text(c->r, "in a loop or a branch a name keeps one type: '%s'", target->name));
    } else {
        rebind(c, target->name, value.parts ? value : pb_single(c, target, value));
    }
}

static void compile_assignment(pb_compiler *c, const pb_syntax *s)
{
    const pb_syntax *target = s->child[0];
    if (pb_has_summary(c, s->child[1])) {
        const pb_value summary = {.summary = pb_compile_summary(c, s)};
        rebind(c, target->name, summary);
        return;
    }
    pb_assign(c, target, pb_value_of(c, s->child[1]));
    pb_variable *variable =
        target->kind == PB_A_NAME ? pb_own_variable(c->frame, target->name) : NULL;
    if (variable && (s->title || c->frame->depth == 0 || !variable->meaning))
        variable->meaning = s->title ? s->title : pb_spell(c->r, s->child[1]);
}

/* The index of v[i] += x is evaluated once. */
static void compile_update(pb_compiler *c, const pb_syntax *s)
{
    const pb_syntax *target = s->child[0];
    if (target->kind != PB_AN_INDEX) {
        const pb_value before = pb_value_of(c, target), by = pb_value_of(c, s->child[1]);
        if (s->operation == PB_ADD && c->frame->depth > 0 && pb_type_of(c, before).lists > 0 &&
            pb_type_of(c, by).lists > 0 && by.at != before.at)
            pb_extend(c, s, before.at, by);
        else
            pb_assign(c, target, pb_arithmetic(c, s, s->operation, before, by));
        return;
    }
    pb_open_compound(c, s);
    const place *p = place_of(c, target->child[0]);
    const pb_value index = pb_number_of(c, target->child[1]),
                   before = pb_item_of(c, s, p->list, index);
    set_item(c, s, p, index,
             pb_arithmetic(c, s, s->operation, before, pb_value_of(c, s->child[1])));
    pb_close_compound(c);
}

static void compile_append(pb_compiler *c, const pb_syntax *s)
{
    const pb_value item = pb_value_of(c, s->child[1]);
    pb_open_compound(c, s);
    const place *p = place_of(c, s->child[0]);
    pb_append(c, s, p->list.at, item);
    write_back(c, s, p);
    pb_close_compound(c);
}

/* ---- the others ---- */

static void compile_if(pb_compiler *c, const pb_syntax *s)
{
    const pb_register guard = c->guard;
    const pb_value condition = pb_number_of(c, s->child[0]);
    pb_jumps done = {0};
    pb_open_compound(c, s);
    const size_t otherwise = pb_open_branch(c, s, condition);
    pb_compile_block(c, s->child[1]);
    if (s->children > 2)
        pb_jump(c, s, &done, 0);
    pb_land(c, otherwise);
    if (s->children > 2)
        pb_compile_block(c, s->child[2]);
    pb_land_all(c, &done);
    pb_close_compound(c);
    c->guard = guard;
}

static void compile_leaving(pb_compiler *c, const pb_syntax *s)
{
    pb_loop *loop = c->frame->loop;
    if (!loop)
        pb_fault_in(c, s, "this stands outside any loop");
    pb_jump(c, s, s->kind == PB_A_BREAK ? &loop->breaks : &loop->continues, loop->counter);
}

static bool is_about_a_line(const pb_syntax *s)
{
    return s->kind == PB_A_REMARK &&
           (strcmp(s->name, "trivial") == 0 || strcmp(s->name, "degenerate") == 0);
}

/* What describes a claim or a surrogate has been read already. */
static void check_declaration(pb_compiler *c, const pb_syntax *s)
{
    const bool has = s->kind == PB_A_REMARK && strcmp(s->name, "has") == 0;
    if (s->kind == PB_A_REMARK && strcmp(s->name, "statement") == 0)
        return;
    if (is_about_a_line(s))
        pb_fault_in(c, s, "`%s` follows a `check`", s->name);
    if (c->frame->depth > 0 ||
        (has ? !c->frame->def || c->frame->def->kind != PB_A_SURROGATE : c->frame != c->top))
        pb_fault_in(c, s, "this stands in a %s itself, outside any loop, branch or def",
                    has ? "surrogate" : "claim");
}

static void compile_statement(pb_compiler *c, const pb_syntax *s)
{
    /* clang-format off */
    switch (s->kind) {
    case PB_A_BLOCK:       pb_compile_block(c, s); break;
    case PB_AN_ASSIGNMENT: compile_assignment(c, s); break;
    case PB_AN_UPDATE:     compile_update(c, s); break;
    case PB_AN_APPEND:     compile_append(c, s); break;
    case PB_A_FOR:         pb_compile_for(c, s); break;
    case PB_AN_IF:         compile_if(c, s); break;
    case PB_A_RETURN:      pb_compile_return(c, s); break;
    case PB_A_BREAK:
    case PB_A_CONTINUE:    compile_leaving(c, s); break;
    case PB_AN_ASSUME:     check_declaration(c, s), pb_compile_assume(c, s); break;
    case PB_A_CALL:
        if (pb_call(c, s).at)
            pb_fault_in(c, s, "the value of this call is lost; no call changes its arguments");
        break;
    default:               check_declaration(c, s);
    }
    /* clang-format on */
}

void pb_compile_block(pb_compiler *c, const pb_syntax *block)
{
    for (size_t k = 0; k < block->children; k++) {
        const pb_syntax *const *s = &block->child[k];
        size_t remarks = 0;
        if ((*s)->kind != PB_A_CHECK && (*s)->kind != PB_AN_EXISTS) {
            compile_statement(c, *s);
            continue;
        }
        while (k + remarks + 1 < block->children && is_about_a_line(s[remarks + 1]))
            remarks++;
        pb_compile_line(c, *s, s + 1, remarks);
        k += remarks;
    }
}
