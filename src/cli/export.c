/* export.c: wattline export. */
#include <sys/stat.h>

#include "base/error.h"
#include "base/suggest.h"
#include "cli/command.h"
#include "cli/model_file.h"
#include "export/html.h"
#include "store/folder.h"

typedef struct {
    const char *name;
    GString *(*write)(wl_answers *answers, const char *result_name);
} export_format;

static const export_format formats[] = {{"html", wl_export_html}};

static bool save(const char *output, const char *result, const GString *content, GError **error)
{
    struct stat from;
    struct stat to;
    bool exists = stat(output, &to) == 0;
    if (exists && stat(result, &from) == 0 && from.st_dev == to.st_dev && from.st_ino == to.st_ino)
        return wl_fail(error, WL_ERROR_USAGE,
                       "%s is the result itself; choose another file with -o", output);
    /* As private as the result, whose source and command lines it holds. A device or a pipe is
     * written to, not replaced. */
    GFileSetContentsFlags flags =
        exists && !S_ISREG(to.st_mode) ? G_FILE_SET_CONTENTS_NONE : G_FILE_SET_CONTENTS_CONSISTENT;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(output, content->str, (gssize)content->len, flags, 0600,
                                    &cause) ||
           wl_fail(error, WL_ERROR_IO, "cannot write %s: %s; choose another file with -o", output,
                   cause->message);
}

static bool export(const wl_command *command, char **argv, GError **error)
{
    g_autofree char *format_name = NULL, *output = NULL, *model_path = NULL;
    g_auto(wl_search_options) search = {0};
    wl_search_options_init(&search);
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "html: one page that needs no server",
         "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The file to write", "OUT"},
        {"power-model", 0, 0, G_OPTION_ARG_FILENAME, &model_path, "Estimate joules from this model",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    wl_syntax syntax = {"[FILE]",
                        "Without FILE, the newest result in this folder.",
                        {entries, search.entries},
                        false};
    g_auto(GStrv) words = wl_parse_options(command, &syntax, argv, error);
    wl_resolve_options resolve = {0};
    if (!words || !wl_search_options_apply(&search, &resolve, error))
        return false;
    if (g_strv_length(words) > 1 || !format_name || !output)
        return wl_fail(error, WL_ERROR_USAGE,
                       "export takes a result, a format and a file to write, as in 'wattline "
                       "export r000-hotspots.wlp --format html -o page.html'");
    g_autoptr(wl_power_model) model = model_path ? wl_read_power_model(model_path, error) : NULL;
    if (model_path && !model)
        return false;
    const export_format *format =
        WL_FIND_ROW(formats, G_N_ELEMENTS(formats), "format", format_name, error);
    g_autofree char *path = format ? wl_choose_result(words[0], error) : NULL;
    g_autoptr(wl_answers) answers = path ? wl_answers_open(path, &resolve, model, error) : NULL;
    if (!answers)
        return false;
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(GString) content = format->write(answers, name);
    return save(output, path, content, error);
}

int wl_command_export(const wl_command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    return export(command, argv, &error) ? 0 : wl_complain(error);
}
