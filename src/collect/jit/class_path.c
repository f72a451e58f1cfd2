/* class_path.c: tells the capture where a JVM takes its classes from. */
#include "collect/jit/class_path.h"

struct wl_class_path {
    wl_jit *jit;
    wl_module *module;
    uint32_t pid;
    bool is_written;
};

wl_class_path *wl_class_path_new(wl_jit *jit, wl_module *module, uint32_t pid,
                                 const char *library G_GNUC_UNUSED,
                                 const wl_jvm_counters *counters G_GNUC_UNUSED)
{
    wl_class_path *class_path = g_new(wl_class_path, 1);
    *class_path = (wl_class_path){jit, module, pid, false};
    return class_path;
}

void wl_class_path_free(wl_class_path *class_path)
{
    g_free(class_path);
}

void wl_class_path_update(wl_class_path *class_path)
{
    g_autofree char *link = g_strdup_printf("/proc/%u/cwd", class_path->pid);
    g_autofree char *folder = class_path->is_written ? NULL : g_file_read_link(link, NULL);
    if (folder)
        wl_jit_put_search_path(class_path->jit, class_path->module, folder);
    class_path->is_written = true;
}
