/* code_name.c: takes apart the names that V8 and Python give their code. */
#include "collect/jit/code_name.h"

#define FILE_SCHEME "file://"

static const char *const v8_function_tags[] = {
    "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Eval:", "Script:", NULL};
static const char *const v8_stub_tags[] = {
    "Builtin:", "BytecodeHandler:", "Stub:", "Handler:", NULL};
static const char *const python_tags[] = {"py::", NULL};
/* Accessors and computed names have spaces, and so may paths. */
static const char *const v8_file_starts[] = {" /", " " FILE_SCHEME, " node:", NULL};

static const char *past_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes ? text + strlen(*prefixes) : NULL;
}

char *wl_code_file_path(const char *text)
{
    g_autofree char *path = g_str_has_prefix(text, FILE_SCHEME)
                                ? g_uri_unescape_string(text + strlen(FILE_SCHEME), NULL)
                                : NULL;
    return g_utf8_make_valid(path ? path : text, -1);
}

/* Cuts ":NUMBER" off the end of `text`. */
static bool cut_number(char *text, uint32_t *number)
{
    char *colon = strrchr(text, ':');
    guint64 value = 0;
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, INT32_MAX, &value, NULL))
        return false;
    *colon = '\0';
    *number = (uint32_t)value;
    return true;
}

static char *space_before_file(char *text)
{
    for (char *space = strchr(text, ' '); space; space = strchr(space + 1, ' '))
        if (past_any(space, v8_file_starts))
            return space;
    return strrchr(text, ' ');
}

wl_code_name wl_code_name_of_javascript(const char *function, const char *script, uint32_t line)
{
    wl_code_name name = {WL_WRITER_V8, WL_JIT_COMPILED,  NULL, wl_code_file_path(script),
                         line,         g_strdup(script), false};
    /* Rows go by name, and a program has thousands of functions without one. */
    const char *slash = strrchr(name.file, '/');
    if (*function || !*name.file)
        name.function = g_strdup(*function ? function : "(anonymous)");
    else
        name.function = g_strdup_printf("(anonymous %s:%u)", slash ? slash + 1 : name.file, line);
    return name;
}

/* After the tag: a mark for the tier, the name, a space, and FILE:LINE:COLUMN. The marks are ~ for
 * the interpreter, ^ + and * for ever better compilers, and then ' for specialised code. */
static wl_code_name parse_v8_function(const char *past_tag)
{
    g_autofree char *text = g_strdup(past_tag + strspn(past_tag, "~^+*'"));
    uint32_t line = 0;
    bool has_place = cut_number(text, &line);
    cut_number(text, &line); /* unless this is Node 18, that was the column */
    char *space = has_place ? space_before_file(text) : NULL;
    if (space)
        *space = '\0';
    wl_code_name name = wl_code_name_of_javascript(text, space ? space + 1 : "", line);
    name.is_unoptimised = *past_tag == '~' || *past_tag == '^';
    if (*past_tag == '~')
        name.kind = WL_JIT_INTERPRETED;
    return name;
}

static wl_code_name parse_python(const char *past_prefix)
{
    const char *colon = strchrnul(past_prefix, ':');
    return (wl_code_name){WL_WRITER_PYTHON, WL_JIT_INTERPRETED,
                          g_strndup(past_prefix, (gsize)(colon - past_prefix)),
                          g_strdup(colon + (*colon != '\0')), .line = 0};
}

wl_code_name wl_code_name_parse(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    const char *past_tag = past_any(valid, v8_function_tags);
    /* "Function::call" is a C++ name. */
    if (past_tag && *past_tag != ':')
        return parse_v8_function(past_tag);
    past_tag = past_any(valid, python_tags);
    if (past_tag)
        return parse_python(past_tag);
    past_tag = past_any(valid, v8_stub_tags);
    bool is_stub = past_tag && *past_tag != ':';
    return (wl_code_name){is_stub ? WL_WRITER_V8 : WL_WRITER_OTHER,
                          is_stub ? WL_JIT_STUB : WL_JIT_COMPILED, g_steal_pointer(&valid),
                          g_strdup(""), .line = 0};
}

void wl_code_name_clear(wl_code_name *name)
{
    g_clear_pointer(&name->function, g_free);
    g_clear_pointer(&name->file, g_free);
    g_clear_pointer(&name->script, g_free);
}
