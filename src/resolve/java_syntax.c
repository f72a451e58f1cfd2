/* java_syntax.c: reads just enough of Java source to tell its package and where its methods are.
 *
 * A class file has lines only for statements, so a method's signature and end come from here. */
#include "resolve/java_syntax.h"

#define TEXT_BLOCK "\"\"\""

enum {
    END = 0,
    WORD = 'w', /* any other token goes by its first character */
};

typedef struct {
    char kind;
    const char *text;
    size_t length;
    uint32_t line;
} token;

typedef struct {
    const GPtrArray *lines;
    uint32_t line;
    const char *at;
} scanner;

static bool next_line(scanner *input)
{
    bool has_more = input->line < input->lines->len;
    input->at = has_more ? input->lines->pdata[input->line++] : "";
    return has_more;
}

static void skip_comment(scanner *input)
{
    const char *end = strstr(input->at + 2, "*/");
    while (!end && next_line(input))
        end = strstr(input->at, "*/");
    if (end)
        input->at = end + 2;
}

static void skip_literal(scanner *input)
{
    const char *quote = input->at;
    size_t length = g_str_has_prefix(quote, TEXT_BLOCK) ? strlen(TEXT_BLOCK) : 1;
    input->at += length;
    while (strncmp(input->at, quote, length) != 0) {
        if (*input->at)
            input->at += input->at[0] == '\\' && input->at[1] ? 2 : 1;
        else if (length == 1 || !next_line(input))
            return;
    }
    input->at += length;
}

static bool skip_to_token(scanner *input)
{
    for (;;) {
        while (g_ascii_isspace(*input->at))
            input->at++;
        const char *at = input->at;
        if (at[0] == '/' && at[1] == '*')
            skip_comment(input);
        else if (at[0] && (at[0] != '/' || at[1] != '/'))
            return true;
        else if (!next_line(input))
            return false;
    }
}

static bool is_in_word(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || (character & 0x80);
}

static token next_token(scanner *input)
{
    if (!skip_to_token(input))
        return (token){.kind = END};
    token next = {*input->at, input->at, 1, input->line};
    if (next.kind == '"' || next.kind == '\'') {
        skip_literal(input);
        return next;
    }
    if (is_in_word(next.kind)) {
        next.kind = WORD;
        while (is_in_word(next.text[next.length]))
            next.length++;
    }
    input->at += next.length;
    return next;
}

static bool is_word(token next, const char *word)
{
    return next.kind == WORD && next.length == strlen(word) &&
           memcmp(next.text, word, next.length) == 0;
}

/* Returns the token after the name. */
static token append_package(scanner *input, GString *folder)
{
    token next;
    do {
        next = next_token(input);
        if (next.kind != WORD)
            break;
        g_string_append_len(folder, next.text, (gssize)next.length);
        g_string_append_c(folder, '/');
        next = next_token(input);
    } while (next.kind == '.');
    return next;
}

char *wl_java_package_folder(const wl_source_file *file)
{
    scanner input = {file->lines, 0, ""};
    GString *folder = g_string_new(NULL);
    token next = next_token(&input);
    while (next.kind != END && next.kind != '{' && !is_word(next, "package"))
        next = next_token(&input);
    while (is_word(next, "package")) /* Scala may have several */
        next = append_package(&input, folder);
    return g_string_free(folder, FALSE);
}

/* The text between a pair of braces or parentheses, and what its current statement has shown. */
typedef struct {
    bool is_class_body;
    uint32_t first_line; /* 0 between statements */
    bool declares_class, has_new, has_assignment;
} scope;

typedef struct {
    GArray *scopes;
    GArray *members;
    token before;
} outline;

static scope *innermost(const outline *state)
{
    return &g_array_index(state->scopes, scope, state->scopes->len - 1);
}

static void end_statement(outline *state, uint32_t line)
{
    scope *current = innermost(state);
    if (current->is_class_body && current->first_line)
        g_array_append_vals(state->members, &(wl_line_span){current->first_line, line}, 1);
    *current = (scope){.is_class_body = current->is_class_body};
}

static void take_word(outline *state, token next)
{
    scope *current = innermost(state);
    token before = state->before;
    current->has_new |= is_word(next, "new");
    /* With a name after it, since "record" may itself be a name and "class" ends a literal. */
    current->declares_class |= is_word(before, "class") || is_word(before, "interface") ||
                               is_word(before, "enum") || is_word(before, "record");
}

static void open_scope(outline *state, token next)
{
    scope *current = innermost(state);
    bool is_anonymous_class = current->has_new && state->before.kind == ')';
    scope inner = {.is_class_body =
                       next.kind == '{' && (current->declares_class || is_anonymous_class)};
    if (inner.is_class_body && current->declares_class)
        end_statement(state, next.line);
    g_array_append_val(state->scopes, inner);
}

static void close_scope(outline *state, token next)
{
    if (state->scopes->len == 1)
        return;
    end_statement(state, state->before.line); /* an enum's constants need no semicolon */
    g_array_set_size(state->scopes, state->scopes->len - 1);
    if (next.kind == '}' && !innermost(state)->has_assignment)
        end_statement(state, next.line);
}

static void take_token(outline *state, token next)
{
    scope *current = innermost(state);
    if (!current->first_line && next.kind != '}')
        current->first_line = next.line;
    if (next.kind == WORD)
        take_word(state, next);
    else if (next.kind == '{' || next.kind == '(')
        open_scope(state, next);
    else if (next.kind == '}' || next.kind == ')')
        close_scope(state, next);
    else if (next.kind == ';')
        end_statement(state, next.line);
    else if (next.kind == '=')
        current->has_assignment = true;
    state->before = next;
}

GArray *wl_java_members(const wl_source_file *file)
{
    g_autoptr(GArray) scopes = g_array_new(FALSE, FALSE, sizeof(scope));
    g_array_append_vals(scopes, &(scope){.is_class_body = true}, 1);
    outline state = {.scopes = scopes, .members = g_array_new(FALSE, FALSE, sizeof(wl_line_span))};
    scanner input = {file->lines, 0, ""};
    for (token next; (next = next_token(&input)).kind != END;)
        take_token(&state, next);
    return state.members;
}

/* Members are in the order of their ends, so an inner one comes first. A constructor also runs the
 * initialisers of fields, so its first line may be in another member. */
wl_line_span wl_java_member_at(const GArray *members, uint32_t first_line, uint32_t line)
{
    wl_line_span found = {0};
    for (guint i = 0; i < members->len; i++) {
        wl_line_span next = g_array_index(members, wl_line_span, i);
        if (wl_line_span_holds(next, line) && wl_line_span_holds(next, first_line))
            return next;
        if (wl_line_span_holds(next, line) && !found.last)
            found = next;
    }
    return found;
}
