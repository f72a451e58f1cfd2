/* node_flags.c: the options that wattline gives Node, and the files that come of them.
 *
 * --perf-prof would give exact lines, but it writes megabytes to the working directory and, where
 * it cannot, V8's log to the program's stdout. So Node is asked only for a perf map. */
#include "collect/jit/node_flags.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>

#include "platform/procfs.h"

/* Node takes underscores too, and they tell these from the same options typed by a user. */
#define MAP_OPTION "--perf_basic_prof_only-functions"
#define FRAMES_OPTION "--interpreted_frames_native-stack"
#define OUR_OPTIONS MAP_OPTION " " FRAMES_OPTION
#define MAP_PREFIX "/tmp/perf-"

enum {
    FORESEEN_PIDS = 1000
};

struct wl_node_litter {
    wl_fd working_folder; /* -1 if the user asked for V8's log */
};

static bool mentions(const char *words, const char *option)
{
    g_autofree char *dashed = g_strdelimit(g_strdup(words), "_", '-');
    return strstr(dashed, option) != NULL;
}

/* V8 aborts if it cannot open its map, as when another user's old one is in the way. */
static bool can_write_maps(void)
{
    glob_t maps = {0};
    glob(MAP_PREFIX "*.map", GLOB_NOSORT, NULL, &maps);
    bool can_write = access("/tmp", W_OK) == 0;
    for (size_t i = 0; i < maps.gl_pathc && can_write; i++) {
        struct stat status;
        uint64_t pid = strtoull(maps.gl_pathv[i] + strlen(MAP_PREFIX), NULL, 10);
        can_write = pid - (uint64_t)getpid() > FORESEEN_PIDS ||
                    lstat(maps.gl_pathv[i], &status) != 0 ||
                    (S_ISREG(status.st_mode) && status.st_uid == geteuid());
    }
    globfree(&maps);
    return can_write;
}

/* Ours would narrow the user's own map, and a snapshot loads only with the options that made it. */
static bool clashes_with_ours(const char *words)
{
    static const char *const options[] = {"--perf-basic-prof", "--jitless", "--snapshot-blob",
                                          "--build-snapshot", "--experimental-sea-config"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (mentions(words, options[i]))
            return true;
    return false;
}

char *wl_node_options_for(char *const *command, const wl_settings *settings)
{
    if (!settings->jit_flags || !settings->jit_names ||
        !(settings->cpu_sampling || settings->sleep_data))
        return NULL;
    const char *own = g_getenv("NODE_OPTIONS");
    g_autofree char *line = g_strjoinv(" ", (char **)command);
    g_autofree char *words = g_strjoin(" ", line, own, NULL);
    /* Node 24 prints a log that it cannot write here. */
    if (clashes_with_ours(words) || access(".", W_OK) != 0 || !can_write_maps())
        return NULL;
    /* The user's come last, and so win. */
    return g_strjoin(" ", OUR_OPTIONS, own && *own ? own : NULL, NULL);
}

/* NULL if the process is gone. */
static char *node_options_of(uint32_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/environ", pid);
    g_autofree char *variables = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &variables, &size, NULL) || size == 0)
        return NULL;
    for (const char *at = variables; at < variables + size; at += strlen(at) + 1)
        if (g_str_has_prefix(at, "NODE_OPTIONS="))
            return g_strdup(at);
    return g_strdup("");
}

wl_node_litter *wl_node_litter_new(const wl_process_files *files, const char *command_line)
{
    g_autofree char *folder = g_strdup_printf("/proc/%u/cwd", files->pid);
    g_autofree char *line = wl_procfs_command_line(files->pid);
    g_autofree char *options = node_options_of(files->pid);
    bool is_gone = !line || !options;
    if (is_gone && !command_line)
        return NULL;
    g_autoptr(GString) words = g_string_new(is_gone ? command_line : line);
    if (is_gone)
        g_string_append_printf(words, " " OUR_OPTIONS " %s", g_getenv("NODE_OPTIONS") ?: "");
    else
        g_string_append_printf(words, " %s", options);
    if (!g_string_replace(words, OUR_OPTIONS, "", 0) || mentions(words->str, "--perf-basic-prof"))
        return NULL;
    wl_node_litter *litter = g_new(wl_node_litter, 1);
    bool wants_log = mentions(words->str, "--prof") || mentions(words->str, "--log") ||
                     mentions(words->str, "--perf-prof");
    litter->working_folder =
        wants_log ? -1 : open(is_gone ? "." : folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return litter;
}

void wl_node_litter_free(wl_node_litter *litter)
{
    wl_fd_clear(&litter->working_folder);
    g_free(litter);
}

void wl_node_litter_remove_logs(const wl_node_litter *litter, const wl_process_files *files)
{
    g_autofree char *pattern = g_strdup_printf("/proc/self/fd/%d/isolate-0x*-%u-v8.log",
                                               litter->working_folder, files->inner_pid);
    glob_t logs = {0};
    glob(pattern, GLOB_NOSORT, NULL, &logs);
    for (size_t i = 0; i < logs.gl_pathc; i++)
        if (wl_process_owns(files, AT_FDCWD, logs.gl_pathv[i]))
            unlink(logs.gl_pathv[i]);
    globfree(&logs);
}

void wl_node_litter_remove_map(const wl_process_files *files)
{
    g_autofree char *path = wl_process_map_path(files);
    const char *name = strrchr(path, '/') + 1;
    if (wl_process_owns(files, files->temporary_folder, name))
        unlinkat(files->temporary_folder, name, 0);
}
