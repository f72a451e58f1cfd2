/* attach_state.c: what /proc tells of a JVM whose memory is closed to us. */
#include "hotspot/attach_state.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>

#include "base/fd.h"
#include "hotspot/jvm.h"
#include "platform/procfs.h"
#include "platform/sysfs.h"

enum {
    /* In an hsperfdata file. The counter that we want is among the first few dozen. */
    READ_BYTES = 32 << 10,
    FIRST_ENTRY_OFFSET = 24,
    /* In an entry. */
    NAME_OFFSET = 4,
    VALUE_OFFSET = 16,
};

static char *status_field(uint32_t pid, const char *key)
{
    g_autofree char *status = wl_sysfs_text("", "/proc/%u/status", pid);
    return wl_sysfs_field(status, key);
}

static bool has_thread(uint32_t pid, const char *wanted)
{
    g_autoptr(GArray) threads = wl_procfs_threads(pid);
    for (guint i = 0; i < threads->len; i++) {
        g_autofree char *name = wl_procfs_thread_name(pid, g_array_index(threads, uint32_t, i));
        if (g_strcmp0(name, wanted) == 0)
            return true;
    }
    return false;
}

wl_attach_state wl_attach_state_of(uint32_t pid)
{
    g_autofree char *state = status_field(pid, "State");
    if (!state || !wl_procfs_live_process(pid))
        return WL_ATTACH_GONE;
    if (g_ascii_toupper(state[0]) == 'T')
        return WL_ATTACH_STOPPED;
    /* HotSpot starts this thread just after it has set up signals and attaching. */
    return has_thread(pid, "Service Thread") ? WL_ATTACH_RUNNING : WL_ATTACH_STARTING;
}

/* The field holds the real id, and then the effective one. */
static bool has_effective_id(uint32_t pid, const char *key, uint32_t id)
{
    g_autofree char *ids = status_field(pid, key);
    const char *effective = ids ? strchr(ids, '\t') : NULL;
    return effective && strtoul(effective, NULL, 10) == id;
}

bool wl_attach_is_ours(uint32_t pid)
{
    return has_effective_id(pid, "Uid", geteuid()) && has_effective_id(pid, "Gid", getegid());
}

bool wl_attach_shares_our_pids(uint32_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/ns/pid", pid);
    g_autofree char *theirs = g_file_read_link(path, NULL);
    g_autofree char *ours = g_file_read_link("/proc/self/ns/pid", NULL);
    return g_strcmp0(theirs, ours) == 0;
}

/* A program that embeds a JVM may have a handler of its own, so the thread must be there too. */
bool wl_attach_handles_quit(uint32_t pid)
{
    g_autofree char *caught = status_field(pid, "SigCgt");
    return caught && (strtoull(caught, NULL, 16) >> (SIGQUIT - 1) & 1) &&
           has_thread(pid, "Signal Dispatch");
}

/* A dead JVM with the same pid may have left such a file, so it is looked for among the mappings.
 */
static int open_counters(uint32_t pid)
{
    g_autofree char *maps = wl_sysfs_text("", "/proc/%u/maps", pid);
    g_autofree char *ending = g_strdup_printf("/%u", pid);
    for (char *rest = maps; rest;) {
        const char *path = strchr(strsep(&rest, "\n"), '/');
        if (!path || !strstr(path, "/hsperfdata_") || !g_str_has_suffix(path, ending))
            continue;
        g_autofree char *inside = g_strdup_printf("/proc/%u/root%s", pid, path);
        return open(inside, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    }
    return -1;
}

/* The first digit of a text counter says whether attaching is supported. */
static wl_attach_switch switch_by_counters(uint32_t pid)
{
    g_auto(wl_fd) file = open_counters(pid);
    g_autofree uint8_t *bytes = g_malloc(READ_BYTES);
    ssize_t size = read(file, bytes, READ_BYTES);
    wl_bytes all = {bytes, (size_t)MAX(size, 0)};
    for (uint64_t at = wl_field(all, FIRST_ENTRY_OFFSET, 4), length;
         at && (length = wl_field(all, at, 4)); at += length) {
        wl_cursor name = wl_cursor_over(all.data, all.size);
        wl_cursor_bytes(&name, at + wl_field(all, at + NAME_OFFSET, 4));
        if (strcmp(wl_cursor_string(&name), "sun.rt.jvmCapabilities") == 0)
            return wl_field(all, at + wl_field(all, at + VALUE_OFFSET, 4), 1) == '1'
                       ? WL_ATTACH_ENABLED
                       : WL_ATTACH_DISABLED;
    }
    return WL_ATTACH_UNTOLD;
}

/* The command line, and then the variables that add to it. */
static char *read_options(uint32_t pid)
{
    g_autofree char *command = wl_procfs_command_line(pid), *variables = NULL;
    g_autofree char *path = g_strdup_printf("/proc/%u/environ", pid);
    gsize size = 0;
    if (!command || !g_file_get_contents(path, &variables, &size, NULL))
        return NULL;
    GString *options = g_string_new(command);
    for (wl_cursor rest = wl_cursor_over(variables, size); rest.left;) {
        const char *variable = wl_cursor_string(&rest);
        if (g_str_has_prefix(variable, "JAVA_TOOL_OPTIONS=") ||
            g_str_has_prefix(variable, "JDK_JAVA_OPTIONS=") ||
            g_str_has_prefix(variable, "_JAVA_OPTIONS="))
            g_string_append_printf(options, " %s", strchr(variable, '=') + 1);
    }
    return g_string_free(options, FALSE);
}

static wl_attach_switch switch_by_options(uint32_t pid)
{
    static const char *const naming_a_file[] = {" @", "-XX:Flags=", "-XX:VMOptionsFile="};
    g_autofree char *options = read_options(pid);
    if (!options)
        return WL_ATTACH_UNTOLD;
    if (strstr(options, "-XX:+DisableAttachMechanism"))
        return WL_ATTACH_DISABLED;
    for (size_t i = 0; i < G_N_ELEMENTS(naming_a_file); i++)
        if (strstr(options, naming_a_file[i]))
            return WL_ATTACH_UNTOLD;
    return WL_ATTACH_ENABLED;
}

wl_attach_switch wl_attach_switch_of(uint32_t pid)
{
    wl_attach_switch told = switch_by_counters(pid);
    return told == WL_ATTACH_UNTOLD ? switch_by_options(pid) : told;
}
