/* view.c: wattline view. */
#include <errno.h>
#include <poll.h>

#include "base/error.h"
#include "cli/command.h"
#include "cli/interrupts.h"
#include "cli/model_file.h"
#include "server/job.h"
#include "server/server.h"
#include "store/folder.h"

/* Any user can read a program's arguments, so the browser is given a private file that leads on to
 * the address with its token. Returns that file's path, or NULL. */
static char *open_browser(const char *url)
{
    g_autofree char *path = NULL;
    g_auto(wl_fd) fd = g_file_open_tmp("wattline-XXXXXX.html", &path, NULL);
    if (fd < 0)
        return NULL;
    dprintf(fd, "<!doctype html><meta http-equiv=\"refresh\" content=\"0;url=%s\">\n", url);
    const char *argv[] = {"xdg-open", path, NULL};
    g_spawn_async(NULL, (char **)argv, NULL,
                  G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                  wl_prepare_child, NULL, NULL, NULL);
    return g_steal_pointer(&path);
}

static void make_absolute(GStrv folders, const char *after)
{
    for (char **folder = folders; folder && *folder; folder++) {
        g_autofree char *given = *folder;
        size_t kept = after ? strcspn(given, after) + 1 : 0;
        g_autofree char *absolute = g_canonicalize_filename(given + kept, NULL);
        *folder = g_strdup_printf("%.*s%s", (int)kept, given, absolute);
    }
}

/* Makes the results' folder the working directory. Sets `result` unless a folder was named. */
static bool enter(const char *word, char **result, GError **error)
{
    bool is_folder = word && g_file_test(word, G_FILE_TEST_IS_DIR);
    g_autofree char *path = is_folder ? NULL : wl_choose_result(word, error);
    if (!is_folder && !path)
        return false;
    g_autofree char *folder = is_folder ? g_strdup(word) : g_path_get_dirname(path);
    *result = is_folder ? NULL : g_path_get_basename(path);
    return chdir(folder) == 0 || wl_fail(error, WL_ERROR_IO, "cannot open %s: %s; check the path",
                                         word, g_strerror(errno));
}

static bool serve(const wl_server_options *options, bool opens_browser, GError **error)
{
    g_auto(wl_fd) interrupts = wl_catch_interrupts();
    g_autoptr(wl_server) server = wl_server_start(options, error);
    if (!server)
        return false;
    g_autofree char *url = wl_server_url(server);
    puts(url);
    if (!wl_finish_output(error))
        return false;
    wl_tell("open that address in a browser; Ctrl-C stops the server");
    bool has_display = g_getenv("DISPLAY") || g_getenv("WAYLAND_DISPLAY");
    g_autofree char *way_in = opens_browser && has_display ? open_browser(url) : NULL;
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = interrupts, .events = POLLIN}, 1, -1));
    if (way_in)
        unlink(way_in);
    return true;
}

static bool view(const wl_command *command, char **argv, GError **error)
{
    int port = 0;
    gboolean no_open = FALSE;
    g_autofree char *model_path = NULL;
    g_auto(wl_search_options) search = {0};
    wl_search_options_init(&search);
    const GOptionEntry entries[] = {
        {"port", 0, 0, G_OPTION_ARG_INT, &port,
         "Listen on this port of 127.0.0.1 (default: a free one)", "N"},
        {"no-open", 0, 0, G_OPTION_ARG_NONE, &no_open, "Only print the address", NULL},
        {"power-model", 0, 0, G_OPTION_ARG_FILENAME, &model_path, "Estimate joules from this model",
         "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    wl_syntax syntax = {
        "[FILE | FOLDER]",
        "Without either, the newest result here. With a folder, such as '.', the page can\n"
        "also record, import, rename and delete results.",
        {entries, search.entries},
        false};
    g_auto(GStrv) words = wl_parse_options(command, &syntax, argv, error);
    wl_server_options options = {.port = (uint16_t)port,
                                 .page_folder = g_getenv("WATTLINE_WEB_DIR")};
    if (!words || !wl_search_options_apply(&search, &options.resolve, error))
        return false;
    if (g_strv_length(words) > 1 || port != options.port)
        return wl_fail(
            error, WL_ERROR_USAGE,
            "view takes one file or folder, and a port up to 65535; see 'wattline view --help'");
    g_autoptr(wl_power_model) model = model_path ? wl_read_power_model(model_path, error) : NULL;
    if (model_path && !model)
        return false;
    options.power_model = model;
    make_absolute(search.symbol_dirs, NULL);
    make_absolute(search.source_dirs, NULL);
    make_absolute(search.source_maps, "=");
    g_autofree char *result = NULL;
    if (!enter(words[0], &result, error))
        return false;
    options.result = result;
    return serve(&options, !no_open, error);
}

int wl_command_view(const wl_command *command, char **argv)
{
    g_autoptr(GError) error = NULL;
    return view(command, argv, &error) ? 0 : wl_complain(error);
}
