#include "property_tests/report/algorithm.h"

#include <string.h>

#include "property_tests/cases/memory.h"
#include "property_tests/report/mathml.h"
#include "property_tests/report/page.h"
#include "theorems/language/formula.h"

typedef struct {
    pb_reading reading;
    pb_script script;
    FILE *file;
    size_t depth;
} typesetting;

/* In the form, %0, %1 and %2 stand for the children, and the rest is MathML. */
static void write_step(const typesetting *t, const char *form, const pb_syntax *s)
{
    fprintf(t->file, "<div style=\"margin-left:%zuem\"><math>", 2 * t->depth);
    for (; *form; form++)
        if (*form == '%')
            pb_typeset(t->file, s->child[*++form - '0']);
        else
            fputc(*form, t->file);
    fputs("</math>", t->file);
    pb_write_between(t->file, " <span class=\"soft\">&#9657; ", s->title ? s->title : "",
                     "</span>");
    fputs("</div>\n", t->file);
}

#define WORD(text) "<mtext style=\"font-weight:bold\">" text "</mtext>"
#define GETS "<mo>&#8592;</mo>"

static void write_block(typesetting *t, const pb_syntax *block, size_t deeper);

static void write_update(typesetting *t, const pb_syntax *s)
{
    pb_syntax value = *s, assignment = *s;
    value.kind = PB_AN_OPERATION;
    assignment.child = (const pb_syntax *[]){s->child[0], &value};
    write_step(t, "%0" GETS "%1", &assignment);
}

static void write_statement(typesetting *t, const pb_syntax *s)
{
    static const char *const forms[PB_A_SURROGATE + 1] = {
        [PB_AN_ASSIGNMENT] = "%0" GETS "%1",
        [PB_AN_APPEND] = WORD("append&#160;") "%1" WORD("&#160;to&#160;") "%0",
        [PB_A_FOR] = WORD("for&#160;") "%0<mo>&#8712;</mo>%1",
        [PB_AN_IF] = WORD("if&#160;") "%0",
        [PB_A_RETURN] = WORD("return&#160;") "%0",
        [PB_A_BREAK] = WORD("break"),
        [PB_A_CONTINUE] = WORD("continue"),
        [PB_A_CHECK] = WORD("check&#160;") "%0",
        [PB_AN_EXISTS] = WORD("exists&#160;") "%0"};
    if (s->kind == PB_AN_UPDATE)
        write_update(t, s);
    else if (s->kind == PB_A_CHECK && s->children > 1)
        write_step(t, WORD("check&#160;") "%0" WORD("&#160;with probability&#160;") "%1", s);
    else if (forms[s->kind])
        write_step(t, forms[s->kind], s);
    for (size_t k = 1; k < s->children && (s->kind == PB_A_FOR || s->kind == PB_AN_IF); k++) {
        if (s->kind == PB_AN_IF && k == 2)
            write_step(t, WORD("else"), &(pb_syntax){0});
        if (s->child[k]->kind == PB_A_BLOCK)
            write_block(t, s->child[k], 1);
    }
}

static void write_block(typesetting *t, const pb_syntax *block, size_t deeper)
{
    t->depth += deeper;
    for (size_t k = 0; k < block->children; k++)
        write_statement(t, block->child[k]);
    t->depth -= deeper;
}

static void write_definitions(void *context)
{
    typesetting *t = context;
    const pb_syntax *file = pb_parse_file(&t->reading, &t->script);
    fputs("<h4>Algorithm</h4>\n<div class=\"scroll\">\n", t->file);
    for (size_t k = 0; k < file->children; k++) {
        const pb_syntax *s = file->child[k];
        if (s->kind == PB_A_DEF) {
            pb_syntax call = *s->child[0];
            call.kind = PB_A_CALL;
            call.name = s->name;
            write_step(t, WORD("def&#160;") "%0",
                       &(pb_syntax){.child = (const pb_syntax *[]){&call}});
            write_block(t, s->child[1], 1);
        } else if (s->kind == PB_A_SETTING || s->kind == PB_A_CLAIM) {
            write_block(t, s->child[0], 0);
        }
    }
    fputs("</div>\n", t->file);
}

void pb_write_algorithm(FILE *file, const char *text)
{
    typesetting t = {.script = {"", text, strlen(text)}, file};
    if (*text && pb_reading_try(&t.reading, write_definitions, &t, &(pb_error){0}) == PB_FAILED)
        pb_require_memory(NULL);
    pb_reading_clear(&t.reading);
}
