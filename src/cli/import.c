/* import.c: wattline import. */
#include "import/import.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/shell.h"
#include "cli/command.h"
#include "store/folder.h"

static void confirm(const char *path, const wl_import_totals *totals)
{
    g_autofree char *word = wl_shell_words((char *[]){(char *)path, NULL});
    g_autofree char *warnings =
        g_strdup_printf(", with %u warning%s", totals->warnings, totals->warnings == 1 ? "" : "s");
    wl_tell("imported %" PRIu64 " event%s over %.4g s%s; next: wattline report %s %s",
            totals->events, totals->events == 1 ? "" : "s", (double)totals->elapsed_ns / 1e9,
            totals->warnings ? warnings : "", totals->view, word);
}

static bool import(const wl_command *command, char **argv, GError **error)
{
    g_autofree char *output = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Write the result here (default: rNNN-import.wlp)", "FILE.wlp"},
        G_OPTION_ENTRY_NULL,
    };
    wl_syntax syntax = {
        .arguments = "FILE",
        .epilogue =
            "FILE is a trace-cmd .dat file, a systrace page, or the text of ftrace, atrace\n"
            "or 'trace-cmd report'. Its kind is told from its content.",
        .options = {entries}};
    g_auto(GStrv) words = wl_parse_options(command, &syntax, argv, error);
    if (!words)
        return false;
    if (g_strv_length(words) != 1)
        return wl_fail(error, WL_ERROR_USAGE,
                       "import takes one file, as in 'wattline import trace.dat -o trace.wlp'");
    g_autoptr(wl_input) input = wl_input_open(words[0], error);
    if (!input)
        return false;
    if (output && wl_input_is_at(input, output))
        return wl_fail(error, WL_ERROR_USAGE,
                       "%s is the file to import; choose another for the result with -o", output);
    g_autoptr(wl_writer) writer = output ? wl_writer_new(output, WL_WRITE_REPLACE, error)
                                         : wl_create_numbered_result("import", error);
    wl_import_totals totals;
    if (!writer || !wl_import(input, writer, &totals, error) || !wl_writer_keep(writer, error))
        return false;
    confirm(wl_writer_path(writer), &totals);
    return true;
}

int wl_command_import(const wl_command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    return import(command, argv, &error) ? 0 : wl_complain(error);
}
