#include "theorems/language/tokens.h"

#include <ctype.h>
#include <string.h>

#include "core/data/number.h"

typedef const char *const spelling[2]; /* as typed, and as read; a list ends with NULL */

/* clang-format off */
static spelling letters[] = {
    {"α", "alpha"}, {"β", "beta"}, {"γ", "gamma"}, {"δ", "delta"}, {"ε", "epsilon"},
    {"ϵ", "epsilon"}, {"ζ", "zeta"}, {"η", "eta"}, {"θ", "theta"}, {"κ", "kappa"}, {"λ", "lambda"},
    {"μ", "mu"}, {"µ", "mu"}, {"ν", "nu"}, {"ξ", "xi"}, {"π", "pi"}, {"ρ", "rho"}, {"σ", "sigma"},
    {"τ", "tau"}, {"φ", "phi"}, {"ϕ", "phi"}, {"χ", "chi"}, {"ψ", "psi"}, {"ω", "omega"},
    {"Γ", "Gamma"}, {"Δ", "Delta"}, {"Θ", "Theta"}, {"Λ", "Lambda"}, {"Φ", "Phi"}, {"Ψ", "Psi"},
    {"Ω", "Omega"}, {"ℓ", "ell"}, {"𝔼", "E"}, {"∞", "inf"}, {0}};

static spelling endings[] = {
    {"₀", "0"}, {"₁", "1"}, {"₂", "2"}, {"₃", "3"}, {"₄", "4"}, {"₅", "5"}, {"₆", "6"}, {"₇", "7"},
    {"₈", "8"}, {"₉", "9"}, {"'", "'"}, {"′", "'"}, {"’", "'"}, {0}};

static spelling superscripts[] = {
    {"⁰", "0"}, {"¹", "1"}, {"²", "2"}, {"³", "3"}, {"⁴", "4"}, {"⁵", "5"}, {"⁶", "6"}, {"⁷", "7"},
    {"⁸", "8"}, {"⁹", "9"}, {"⁻", "-"}, {0}};

/* Longer ones come first. */
static spelling signs[] = {
    {"**=", "^="}, {"//=", "//="}, {"**", "^"}, {"//", "//"}, {"<=", "<="}, {">=", ">="},
    {"==", "=="}, {"!=", "!="}, {"&&", "and"}, {"||", "or"}, {"+=", "+="}, {"-=", "-="},
    {"*=", "*="}, {"/=", "/="}, {"%=", "%="}, {"^=", "^="}, {"->", "->"},
    {"≤", "<="}, {"⩽", "<="}, {"≥", ">="}, {"⩾", ">="}, {"≠", "!="}, {"×", "*"}, {"·", "*"},
    {"⋅", "*"}, {"∗", "*"}, {"÷", "/"}, {"−=", "-="}, {"−", "-"}, {"–", "-"}, {"←", "="},
    {"∧", "and"}, {"∨", "or"}, {"¬", "not"}, {"∈", "in"}, {"√", "√"}, {"‖", "‖"}, {"∥", "‖"},
    {"⟨", "⟨"}, {"⟩", "⟩"}, {0}};

static spelling spaces[] = {
    {" ", ""}, {"\t", ""}, {"\r", ""}, {"\f", ""}, {"\u00a0", ""}, {"\u2009", ""}, {"\u202f", ""},
    {"\u200b", ""}, {"\ufeff", ""}, {0}};

/* The opening quote, and the closing one. */
static spelling quotes[] = {
    {"\"\"\"", "\"\"\""}, {"'''", "'''"}, {"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}, {0}};
/* clang-format on */

const char *pb_greek_letter(const char *name)
{
    for (spelling *letter = letters; **letter; letter++)
        if (strcmp((*letter)[1], name) == 0)
            return (*letter)[0];
    return NULL;
}

typedef struct {
    pb_reading *r;
    const pb_script *text;
    const char *at;
    pb_token *token;
    size_t count;
    const char *open[PB_MAX_NESTING]; /* the brackets */
    size_t brackets;
    const char *indent[PB_MAX_NESTING + 1]; /* of each open block */
    size_t blocks;
    const char *comment; /* the first on this line */
} lexer;

static pb_place place_from(const lexer *l, const char *start)
{
    return (pb_place){l->text, (size_t)(start - l->text->bytes), (size_t)(l->at - l->text->bytes)};
}

static pb_token *add(lexer *l, pb_token_kind kind, const char *text, const char *start)
{
    l->token = pb_keep_more(l->r, l->token, l->count, sizeof *l->token);
    l->token[l->count] = (pb_token){kind, text, .place = place_from(l, start)};
    return &l->token[l->count++];
}

/* Passes over the next character if the list has it, and returns how it is read. */
static const char *take(lexer *l, spelling *list)
{
    for (; **list; list++)
        if (*l->at == ***list && strncmp(l->at, **list, strlen(**list)) == 0) {
            l->at += strlen(**list);
            return (*list)[1];
        }
    return NULL;
}

/* ---- words ---- */

static bool read_name(lexer *l)
{
    const char *start = l->at;
    char name[64] = "";
    for (size_t length = 0;; length = strlen(name)) {
        const unsigned char c = (unsigned char)*l->at;
        const bool plain = c < 0x80 && (isalpha(c) || c == '_' || (length > 0 && isdigit(c)));
        const char *part = plain ? (const char[]){*l->at++, 0} : take(l, letters);
        part = part || length == 0 ? part : take(l, endings);
        if (!part)
            break;
        if (length + strlen(part) >= sizeof name)
            pb_fault_at(l->r, place_from(l, start), "the name is longer than the limit of 63");
        memcpy(name + length, part, strlen(part) + 1);
    }
    if (*name)
        add(l, PB_TOKEN_NAME, pb_keep_text(l->r, "%s", name), start);
    return *name;
}

/* An id such as kar.rad.auc-l1 is one word, and so is the name of a surrogate. */
static bool read_id(lexer *l)
{
    const char *start = l->at;
    const pb_token *last = l->count > 0 ? &l->token[l->count - 1] : NULL;
    if (!last || !l->text->name || l->blocks > 0 || last->kind != PB_TOKEN_NAME ||
        (strcmp(last->text, "claim") != 0 && strcmp(last->text, "surrogate") != 0))
        return false;
    l->at += strcspn(l->at, *last->text == 's' ? " \t\r\n:\"'#(" : " \t\r\n:\"'#");
    if (l->at > start)
        add(l, PB_TOKEN_NAME, pb_keep_text(l->r, "%.*s", (int)(l->at - start), start), start);
    return l->at > start;
}

static void add_number(lexer *l, double number, const char *start)
{
    add(l, PB_TOKEN_NUMBER, "a number", start)->number = number;
}

static bool read_number(lexer *l)
{
    const char *start = l->at;
    double number = 0;
    if (!isdigit((unsigned char)start[*start == '.']))
        return false;
    l->at = pb_read_number(start, &number);
    add_number(l, number, start);
    return true;
}

/* x⁻² is x^-2. */
static bool read_superscript(lexer *l)
{
    const char *start = l->at;
    double number = 0, sign = 1;
    for (const char *digit; (digit = take(l, superscripts));)
        if (*digit == '-')
            sign = -sign;
        else
            number = 10 * number + (*digit - '0');
    if (l->at == start)
        return false;
    add(l, PB_TOKEN_SIGN, "^", start);
    add_number(l, sign * number, start);
    return true;
}

/* Line ends and indentation inside a string become one space. */
static bool read_string(lexer *l)
{
    const char *start = l->at, *quote = take(l, quotes), *from = l->at;
    if (!quote)
        return false;
    const bool one_line = quote[0] != quote[1];
    for (; strncmp(l->at, quote, strlen(quote)) != 0; l->at += 1 + (*l->at == '\\' && l->at[1]))
        if (!*l->at || (*l->at == '\n' && one_line))
            pb_fault_at(l->r, place_from(l, start), "this quote is never closed");
    char *text = pb_keep(l->r, (size_t)(l->at - from) + 1, 1), *end = text;
    for (; from < l->at; from++)
        if (!isspace((unsigned char)*from))
            *end++ = *(from += *from == '\\' && strchr("\\\"'", from[1]));
        else if (end > text && end[-1] != ' ')
            *end++ = ' ';
    end[end > text && end[-1] == ' ' ? -1 : 0] = 0;
    l->at += strlen(quote);
    add(l, PB_TOKEN_STRING, text, start);
    return true;
}

static void match_bracket(lexer *l, const char *at)
{
    if (*at == '(' || *at == '[') {
        if (l->brackets == PB_MAX_NESTING)
            pb_fault_at(l->r, place_from(l, at), "brackets are nested deeper than the limit of 64");
        l->open[l->brackets++] = at;
    } else if (*at == ')' || *at == ']') {
        if (l->brackets == 0)
            pb_fault_at(l->r, place_from(l, at), "a '%c' that closes nothing", *at);
        const char *open = l->open[--l->brackets];
        if ((*open == '(') != (*at == ')'))
            pb_fault_at(l->r, place_from(l, at), "a '%c' closes the '%c' on line %zu", *at, *open,
                        pb_line_number(place_from(l, open)));
    }
}

static const char *advice_on(const char *at)
{
    static spelling advice[] = {{"{", "; blocks are marked by indentation, and lists by [ ]"},
                                {"|", "; write abs(x) or norm(v)"},
                                {"&", "; write 'and'"},
                                {"\\", "; LaTeX is not read: write sqrt(x), eta or <="},
                                {"∇", "; write grad(w, z) or risk_grad(w, S)"},
                                {"∑", "; write sum(... for i in range(n))"},
                                {"Σ", "; write sum(... for i in range(n))"},
                                {"~", "; write z = draw(D) or i = pick(n)"},
                                {0}};
    const char *found = take(&(lexer){.at = at}, advice);
    return found ? found : "";
}

static void read_sign(lexer *l)
{
    const char *start = l->at, *sign = take(l, signs);
    if (!sign && strchr("+-*/^%<>=!()[],:;.@", *start))
        sign = pb_keep_text(l->r, "%c", *l->at++);
    if (!sign) {
        int length = 1;
        while (((unsigned char)start[length] & 0xc0U) == 0x80 && length < 4)
            length++;
        pb_fault_at(l->r, place_from(l, start), "the character '%.*s' has no meaning here%s",
                    length, start, advice_on(start));
    }
    match_bracket(l, start);
    add(l, isalpha((unsigned char)*sign) ? PB_TOKEN_NAME : PB_TOKEN_SIGN, sign, start);
}

/* ---- lines ---- */

/* As in Python 3, a block is deeper if its indentation begins with that of the block around it. */
static void read_indentation(lexer *l)
{
    size_t length = 0;
    const char *line = l->at;
    while (take(l, spaces))
        continue;
    if (!*l->at || strchr("#\n", *l->at))
        return;
    char *indent = pb_keep(l->r, (size_t)(l->at - line) + 1, 1);
    for (lexer again = {.at = line}; again.at < l->at; take(&again, spaces))
        if (*again.at == '\t' || *again.at == ' ' || *again.at == *"\u00a0")
            indent[length++] = *again.at == '\t' ? '\t' : ' ';
    const size_t before = strlen(l->indent[l->blocks]);
    if (strncmp(indent, l->indent[l->blocks], length < before ? length : before) != 0)
        pb_fault_at(l->r, place_from(l, l->at),
                    "this line and the one above are indented, one by tabs and one by spaces");
    if (length > before) {
        if (l->blocks == PB_MAX_NESTING)
            pb_fault_at(l->r, place_from(l, l->at),
                        "blocks are nested deeper than the limit of 64");
        l->indent[++l->blocks] = indent;
        add(l, PB_TOKEN_INDENT, "an indented line", l->at);
    }
    for (; length < strlen(l->indent[l->blocks]); l->blocks--)
        add(l, PB_TOKEN_DEDENT, "the end of the block", l->at);
    if (length != strlen(l->indent[l->blocks]))
        pb_fault_at(l->r, place_from(l, l->at), "this line is indented like no block above it");
}

static void end_line(lexer *l)
{
    if (l->count > 0 && l->token[l->count - 1].kind < PB_TOKEN_NEWLINE)
        add(l, PB_TOKEN_NEWLINE, l->comment ? l->comment : "", l->at);
    l->comment = NULL;
}

static void read_comment(lexer *l)
{
    const char *from = l->at + strspn(l->at, "# \t");
    l->at += strcspn(l->at, "\n");
    if (!l->comment)
        l->comment = pb_keep_text(l->r, "%.*s", (int)strcspn(from, "\r\n"), from);
}

static void read_next(lexer *l)
{
    const char *after_backslash = *l->at == '\\' ? l->at + 1 + strspn(l->at + 1, " \t\r") : "";
    if (*after_backslash == '\n') {
        l->at = after_backslash + 1;
    } else if (*l->at == '#') {
        read_comment(l);
    } else if (*l->at == '\n' && (l->brackets > 0 || !l->text->name)) {
        l->at++;
    } else if (*l->at == '\n') {
        end_line(l);
        l->at++;
        read_indentation(l);
    } else if (!take(l, spaces) && !read_id(l) && !read_name(l) && !read_number(l) &&
               !read_superscript(l) && !read_string(l)) {
        read_sign(l);
    }
}

const pb_token *pb_tokens_of(pb_reading *r, const pb_script *text)
{
    lexer l = {r, text, text->bytes, .indent = {""}};
    if (strnlen(text->bytes, PB_MAX_TEXT_SIZE + 1) > PB_MAX_TEXT_SIZE)
        pb_fault_at(r, place_from(&l, l.at), "the text is longer than the limit of 1 MiB");
    if (text->name)
        read_indentation(&l);
    while (*l.at)
        read_next(&l);
    if (l.brackets > 0 && text->name)
        pb_fault_at(r, place_from(&l, l.open[l.brackets - 1]), "this '%c' is never closed",
                    *l.open[l.brackets - 1]);
    if (text->name)
        end_line(&l);
    for (; l.blocks > 0; l.blocks--)
        add(&l, PB_TOKEN_DEDENT, "the end of the block", l.at);
    add(&l, PB_TOKEN_END, "the end of the text", l.at);
    return l.token;
}
