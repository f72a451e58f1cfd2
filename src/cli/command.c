/* command.c: parses a command's options, and prints its errors. */
#include "cli/command.h"

#include "base/error.h"
#include "base/suggest.h"

static bool has_option(const wl_syntax *syntax, const char *word, GPtrArray *names)
{
    bool is_known = false;
    for (size_t i = 0; i < G_N_ELEMENTS(syntax->options) && syntax->options[i]; i++) {
        for (const GOptionEntry *entry = syntax->options[i]; entry->long_name; entry++) {
            char *name = g_strconcat("--", entry->long_name, NULL);
            is_known |= strcmp(name, word) == 0;
            g_ptr_array_add(names, name);
        }
    }
    return is_known;
}

static void explain_failure(const wl_command *command, const wl_syntax *syntax, char **argv,
                            const GError *cause, GError **error)
{
    for (char **word = argv; *word && cause->code == G_OPTION_ERROR_UNKNOWN_OPTION; word++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        g_autofree char *name = g_strndup(*word, strcspn(*word, "="));
        if (!g_str_has_prefix(name, "--") || !name[2] || has_option(syntax, name, names))
            continue;
        if (!wl_suggest(name, names))
            break;
        wl_fail_unknown(error, "option", name, names);
        return;
    }
    wl_fail(error, WL_ERROR_USAGE, "%s; see 'wattline %s --help'", cause->message, command->name);
}

GStrv wl_parse_options(const wl_command *command, const wl_syntax *syntax, char **argv,
                       GError **error)
{
    g_autofree char *program = g_strconcat("wattline ", command->name, NULL);
    g_autofree char *summary =
        g_strdup_printf("%c%s.", g_ascii_toupper(command->summary[0]), command->summary + 1);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(syntax->arguments);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context, syntax->epilogue);
    g_option_context_set_strict_posix(context, syntax->stops_at_first_word);
    for (size_t i = 0; i < G_N_ELEMENTS(syntax->options) && syntax->options[i]; i++)
        g_option_context_add_main_entries(context, syntax->options[i], NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause)) {
        explain_failure(command, syntax, argv, cause, error);
        return NULL;
    }
    /* GLib leaves "--" in place when an option-like word follows it. */
    return g_strdupv(words + (g_strcmp0(words[1], "--") == 0 ? 2 : 1));
}

const char *wl_machine_root(void)
{
    const char *root = g_getenv("WATTLINE_ROOT");
    return root ? root : "";
}

void wl_tell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = wl_printable(text);
    fprintf(stderr, "wattline: %s\n", printable);
}

int wl_complain(const GError *error)
{
    wl_tell("%s", error->message);
    return g_error_matches(error, WL_ERROR, WL_ERROR_USAGE) ? WL_EXIT_USAGE : WL_EXIT_FAILURE;
}
