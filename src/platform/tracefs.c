/* tracefs.c: the layouts of the running kernel's tracepoints. */
#include "platform/tracefs.h"

#include <fcntl.h>
#include <sys/mount.h>

#include "base/fd.h"
#include "platform/sysfs.h"

int wl_tracefs_open(void)
{
    static const char *const places[] = {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *events = g_strconcat(places[i], "/events/sched", NULL);
        if (access(events, X_OK) == 0)
            return open(places[i], O_PATH | O_CLOEXEC);
    }
    g_auto(wl_fd) context = fsopen("tracefs", FSOPEN_CLOEXEC);
    if (context < 0 || fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) != 0)
        return -1;
    return fsmount(context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
}

char *wl_tracefs_format(int tracefs, const char *group, const char *name)
{
    return wl_sysfs_text("", "/proc/self/fd/%d/events/%s/%s/format", tracefs, group, name);
}

/* Each line is: 0xADDRESS : "TEXT" */
GHashTable *wl_tracefs_strings(int tracefs)
{
    GHashTable *strings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree char *text = wl_sysfs_text("", "/proc/self/fd/%d/printk_formats", tracefs);
    for (char *rest = text; rest;) {
        const char *line = strsep(&rest, "\n");
        const char *first = strchr(line, '"');
        const char *last = strrchr(line, '"');
        if (first != last)
            g_hash_table_insert(strings, GSIZE_TO_POINTER(g_ascii_strtoull(line, NULL, 16)),
                                g_strndup(first + 1, (size_t)(last - first - 1)));
    }
    return strings;
}
