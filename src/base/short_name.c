/* short_name.c: shortens demangled names in one pass, without knowing their language.
 *
 * A bracket that directly follows a name opens its arguments, which go. Any other bracket is part
 * of the name and stays: "(anonymous namespace)", "<T as Trait>", "main.(*T).f", "Foo.<init>". */
#include "base/short_name.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *at;
    GString *out;
    bool keeps_parameters;
    bool follows_operator; /* `at` is just past an operator's symbol */
    bool is_named;         /* a later space cannot be the end of a return type */
    size_t name_start;     /* in `out`: where the return type ends */
    size_t depth;          /* of the brackets that stay */
} shortener;

static bool is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$' || (unsigned char)c >= 0x80;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The length of "operator" with its symbol, if that is what `at` points to, or else 0. */
static size_t operator_length(const char *name, const char *at)
{
    /* Only those that could be taken for brackets matter. Longest first. */
    static const char *const symbols[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">"};
    size_t length = strlen("operator");
    if (!starts_with(at, "operator") || is_word(at[length]) || (at > name && is_word(at[-1])))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
        if (starts_with(at + length, symbols[i]))
            return length + strlen(symbols[i]);
    return length + strspn(at + length, "+-*/%^&|~!=,");
}

/* Just past the bracket that closes the one at `at`, or NULL. */
static const char *skip_group(const char *name, const char *at)
{
    size_t angles = 0;
    size_t others = 0;
    while (*at) {
        size_t length = operator_length(name, at);
        if (length || starts_with(at, "->")) {
            at += length ? length : 2;
            continue;
        }
        char c = *at++;
        if (strchr("([{", c))
            others++;
        else if (strchr(")]}", c) && others-- == 0)
            return NULL;
        else if (others == 0) /* inside parentheses, < and > may be comparisons */
            angles += (size_t)((c == '<') - (c == '>'));
        if (angles == 0 && others == 0)
            return at;
    }
    return NULL;
}

static const char *skip_qualifiers(const char *at)
{
    static const char *const qualifiers[] = {" const", " volatile", " &&", " &", " noexcept"};
    for (size_t i = 0; i < G_N_ELEMENTS(qualifiers); i++)
        if (starts_with(at, qualifiers[i]) && !is_word(at[strlen(qualifiers[i])]))
            at += strlen(qualifiers[i]);
    return at;
}

static bool opens_arguments(const shortener *s)
{
    if (s->at == s->name || g_str_has_suffix(s->out->str, "decltype") || starts_with(s->at, "</"))
        return false;
    char before = s->at[-1];
    if (s->follows_operator || is_word(before) || before == ']')
        return true;
    if (*s->at == '(')
        return before == '>';
    /* Rust's "f::<T>" has arguments, but its "slice::<impl [T]>::sort" names a scope. */
    return before == ':' && !starts_with(s->at, "<impl ");
}

static void copy(shortener *s, size_t length)
{
    g_string_append_len(s->out, s->at, (gssize)length);
    s->at += length;
}

static void drop_return_type(shortener *s)
{
    g_string_erase(s->out, 0, (gssize)s->name_start);
    s->name_start = 0;
    s->is_named = true;
}

static bool take_arguments(shortener *s)
{
    const char *end = skip_group(s->name, s->at);
    if (!end)
        return false;
    if (*s->at == '<') {
        g_string_append(s->out, "<>");
        s->at = end;
        return true;
    }
    end = skip_qualifiers(end);
    if (s->keeps_parameters)
        g_string_append_len(s->out, s->at, end - s->at);
    if (s->depth == 0)
        drop_return_type(s);
    s->at = end;
    return true;
}

static void take_space(shortener *s)
{
    /* "non-virtual thunk to f()" and "TLS init function for x" have no return type. */
    if (g_str_has_suffix(s->out->str, " to") || g_str_has_suffix(s->out->str, " for")) {
        s->name_start = 0;
        s->is_named = true;
    }
    copy(s, 1);
    if (s->depth == 0 && !s->is_named)
        s->name_start = s->out->len;
}

/* Takes the next token. False if the brackets do not balance. */
static bool take(shortener *s)
{
    size_t length = operator_length(s->name, s->at);
    if (length) {
        copy(s, length + starts_with(s->at + length, " <"));
        s->follows_operator = true;
        s->is_named |= s->depth == 0;
        return true;
    }
    char c = *s->at;
    bool is_arguments = (c == '(' || c == '<') && opens_arguments(s);
    s->follows_operator = false;
    if (is_arguments)
        return take_arguments(s);
    if (c == ' ') {
        take_space(s);
        return true;
    }
    if (strchr("([{<", c))
        s->depth++;
    else if (strchr(")]}>", c) && s->depth-- == 0)
        return false;
    copy(s, starts_with(s->at, "->") ? 2 : 1);
    return true;
}

static char *shorten(const char *name, bool keeps_parameters)
{
    if (!strpbrk(name, "(<"))
        return g_strdup(name);
    g_autoptr(GString) out = g_string_new(NULL);
    shortener s = {.name = name, .at = name, .out = out, .keeps_parameters = keeps_parameters};
    while (*s.at)
        if (!take(&s))
            return g_strdup(name);
    return g_strdup(s.depth == 0 && out->len ? out->str : name);
}

char *wl_short_name(const char *name)
{
    return shorten(name, false);
}

char *wl_short_signature(const char *name)
{
    return shorten(name, true);
}
