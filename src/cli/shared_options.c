/* shared_options.c: the options that several commands have. */
#include <errno.h>

#include "base/error.h"
#include "cli/command.h"

enum {
    LIMIT_NOT_GIVEN = G_MININT
};

void wl_output_options_init(wl_output_options *options)
{
    *options = (wl_output_options){
        .limit = LIMIT_NOT_GIVEN,
        .entries = {
            {"format", 0, 0, G_OPTION_ARG_FILENAME, &options->format,
             "text (the default), csv or json", "FORMAT"},
            {"table", 0, 0, G_OPTION_ARG_FILENAME, &options->table, "Show only this table", "NAME"},
            {"limit", 0, 0, G_OPTION_ARG_INT, &options->limit, "Show the top N rows; 0 shows all",
             "N"},
        }};
}

void wl_output_options_clear(wl_output_options *options)
{
    g_free(options->format);
    g_free(options->table);
}

bool wl_print_report(wl_report *report, const wl_output_options *options, GError **error)
{
    const wl_format *format = wl_find_format(options->format ? options->format : "text", error);
    if (!format || (options->table && !wl_report_keep_table(report, options->table, error)))
        return false;
    wl_render_options render = {wl_terminal_of(stdout), WL_NO_LIMIT};
    if (options->limit >= 0)
        render.limit = options->limit ? (size_t)options->limit : G_MAXINT;
    else if (options->limit != LIMIT_NOT_GIVEN)
        return wl_fail(error, WL_ERROR_USAGE, "--limit takes a number of rows, or 0 for all");
    format->write(report, &render, stdout, stderr);
    return wl_finish_output(error);
}

bool wl_finish_output(GError **error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           wl_fail(error, WL_ERROR_IO, "cannot write the output: %s; send it somewhere else",
                   g_strerror(errno));
}

void wl_search_options_init(wl_search_options *options)
{
    *options = (wl_search_options){
        .entries = {
            {"symbol-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->symbol_dirs,
             "Also look here for binaries and debug files", "DIR"},
            {"debuginfod", 0, 0, G_OPTION_ARG_NONE, &options->debuginfod,
             "Fetch debug files from the servers in DEBUGINFOD_URLS", NULL},
            {"source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->source_dirs,
             "Also look here, or in this jar, for source files", "DIR"},
            {"source-map", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->source_maps,
             "Source that was built in OLD is now in NEW", "OLD=NEW"},
        }};
}

void wl_search_options_clear(wl_search_options *options)
{
    g_strfreev(options->symbol_dirs);
    g_strfreev(options->source_dirs);
    g_strfreev(options->source_maps);
}

static bool check_folder(const char *option, const char *path, GError **error)
{
    return g_file_test(path, G_FILE_TEST_IS_DIR) ||
           wl_fail(error, WL_ERROR_USAGE, "%s needs a folder, and '%s' is not one", option, path);
}

static bool check_source_place(const char *option, const char *path, GError **error)
{
    bool is_archive = g_str_has_suffix(path, ".jar") || g_str_has_suffix(path, ".zip");
    return (is_archive && g_file_test(path, G_FILE_TEST_IS_REGULAR)) ||
           check_folder(option, path, error);
}

static bool check_map(const char *option, const char *map, GError **error)
{
    const char *equals = strchr(map, '=');
    if (!equals || equals == map)
        return wl_fail(error, WL_ERROR_USAGE,
                       "%s takes OLD=NEW, as in /build=/home/me/src, not '%s'", option, map);
    return check_folder(option, equals + 1, error);
}

static bool check_each(const char *option, GStrv values,
                       bool (*check)(const char *option, const char *value, GError **error),
                       GError **error)
{
    for (char **value = values; value && *value; value++)
        if (!check(option, *value, error))
            return false;
    return true;
}

bool wl_search_options_apply(const wl_search_options *options, wl_resolve_options *resolve,
                             GError **error)
{
    resolve->debug =
        (wl_debug_search){(const char *const *)options->symbol_dirs, options->debuginfod};
    resolve->source_dirs = (const char *const *)options->source_dirs;
    resolve->source_maps = (const char *const *)options->source_maps;
    const char *servers = g_getenv("DEBUGINFOD_URLS");
    if (options->debuginfod && (!servers || !*servers))
        return wl_fail(error, WL_ERROR_USAGE,
                       "--debuginfod has no server to ask; name one in DEBUGINFOD_URLS");
    return check_each("--symbol-dir", options->symbol_dirs, check_folder, error) &&
           check_each("--source-dir", options->source_dirs, check_source_place, error) &&
           check_each("--source-map", options->source_maps, check_map, error);
}
