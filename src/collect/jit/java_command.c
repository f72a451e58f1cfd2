/* java_command.c: where the `java` launcher's command line says that code comes from; see java(1).
 */
#include "collect/jit/java_command.h"

#include "base/cursor.h"
#include "base/text_file.h"

typedef enum {
    UNUSED_VALUE,
    CLASS_PATH,
    MODULE_PATH,
    MAIN_JAR,
    MAIN_MODULE,
} meaning;

/* Those whose value may be the next word. */
static const struct {
    const char *name;
    meaning meaning;
} options[] = {
    {"-cp", CLASS_PATH},
    {"-classpath", CLASS_PATH},
    {"--class-path", CLASS_PATH},
    {"-Djava.class.path", CLASS_PATH},
    {"-p", MODULE_PATH},
    {"--module-path", MODULE_PATH},
    {"-jar", MAIN_JAR},
    {"-m", MAIN_MODULE},
    {"--module", MAIN_MODULE},
    {"--add-exports", UNUSED_VALUE},
    {"--add-modules", UNUSED_VALUE},
    {"--add-opens", UNUSED_VALUE},
    {"--add-reads", UNUSED_VALUE},
    {"--enable-native-access", UNUSED_VALUE},
    {"--limit-modules", UNUSED_VALUE},
    {"--patch-module", UNUSED_VALUE},
    {"--source", UNUSED_VALUE},
    {"--upgrade-module-path", UNUSED_VALUE},
};

typedef struct {
    uint32_t pid;
    wl_java_command command;
    meaning awaited;
    bool awaits_value;
    bool is_jar;
    bool is_done; /* the words that are left are the program's own */
} parser;

static void replace(char **text, const char *value)
{
    g_free(*text);
    *text = g_strdup(value);
}

static void take_value(parser *state, const char *value)
{
    if (state->awaited == CLASS_PATH)
        replace(&state->command.class_path, value);
    if (state->awaited == MODULE_PATH)
        replace(&state->command.module_path, value);
    if (state->awaited == MAIN_MODULE && !state->command.class_path)
        replace(&state->command.class_path, "");
    state->is_done = state->awaited == MAIN_MODULE;
    state->awaits_value = false;
}

static void take_option(parser *state, const char *word)
{
    const char *equals = strchr(word, '=');
    g_autofree char *name = g_strndup(word, equals ? (size_t)(equals - word) : strlen(word));
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (strcmp(name, options[i].name) != 0)
            continue;
        state->awaited = options[i].meaning;
        /* More options may come between -jar and the file. */
        state->is_jar |= state->awaited == MAIN_JAR;
        state->awaits_value = state->awaited != MAIN_JAR;
        if (equals)
            take_value(state, equals + 1);
    }
}

static void take_word(parser *state, const char *word)
{
    if (state->awaits_value) {
        take_value(state, word);
        return;
    }
    if (*word == '-') {
        take_option(state, word);
        return;
    }
    if (state->is_jar)
        replace(&state->command.class_path, word);
    else if (g_str_has_suffix(word, ".java"))
        replace(&state->command.source_file, word);
    state->is_done = true;
}

/* The launcher's quotes and comments are near enough to the shell's. */
static bool take_text(parser *state, const char *text)
{
    g_auto(GStrv) words = NULL;
    if (!text || !g_shell_parse_argv(text, NULL, &words, NULL))
        return false;
    for (char **word = words; *word && !state->is_done; word++)
        take_word(state, *word);
    return true;
}

static void take_file(parser *state, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/%s/%s", state->pid,
                                            g_path_is_absolute(name) ? "root" : "cwd", name);
    /* Reading a pipe, as in @<(...), could block, or take the program's input. */
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                ? wl_read_text_file(path, "argument file", NULL)
                                : NULL;
    /* The file may have set it, so the default must not be assumed. */
    if (!take_text(state, text) && !state->command.class_path)
        replace(&state->command.class_path, "");
}

/* The strings in a file of /proc/PID, each of which ends in NUL. */
static GStrv read_strings(uint32_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/%s", pid, name), *bytes = NULL;
    gsize size = 0;
    g_file_get_contents(path, &bytes, &size, NULL);
    g_autoptr(GStrvBuilder) strings = g_strv_builder_new();
    for (wl_cursor cursor = wl_cursor_over(bytes, size); cursor.left;)
        g_strv_builder_add(strings, wl_cursor_string(&cursor));
    return g_strv_builder_end(strings);
}

wl_java_command wl_java_command_read(uint32_t pid)
{
    g_auto(GStrv) words = read_strings(pid, "cmdline");
    if (!words[0] || (strcmp(words[0], "java") != 0 && !g_str_has_suffix(words[0], "/java")))
        return (wl_java_command){0};
    parser state = {.pid = pid};
    g_auto(GStrv) environment = read_strings(pid, "environ");
    take_text(&state, g_environ_getenv(environment, "JDK_JAVA_OPTIONS"));
    for (char **word = words + 1; *word && !state.is_done; word++) {
        if (**word == '@')
            take_file(&state, *word + 1);
        else
            take_word(&state, *word);
    }
    const char *variable = g_environ_getenv(environment, "CLASSPATH");
    if (!state.command.class_path)
        state.command.class_path = g_strdup(variable ? variable : ".");
    return state.command;
}

void wl_java_command_clear(wl_java_command *command)
{
    g_free(command->source_file);
    g_free(command->module_path);
    g_free(command->class_path);
}
