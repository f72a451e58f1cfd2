/* procfs.c: running processes, as /proc shows them. */
#include "platform/procfs.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "base/fd.h"
#include "platform/sysfs.h"

static GArray *numbers_among(const GPtrArray *names)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < names->len; i++) {
        uint32_t number = (uint32_t)strtoul(names->pdata[i], NULL, 10);
        if (number)
            g_array_append_val(numbers, number);
    }
    return numbers;
}

GArray *wl_procfs_processes(void)
{
    g_autoptr(GPtrArray) names = wl_sysfs_list("", "/proc");
    return numbers_among(names);
}

GArray *wl_procfs_threads(uint32_t pid)
{
    g_autoptr(GPtrArray) names = wl_sysfs_list("", "/proc/%u/task", pid);
    return numbers_among(names);
}

char *wl_procfs_thread_name(uint32_t pid, uint32_t tid)
{
    return wl_sysfs_text("", "/proc/%u/task/%u/comm", pid, tid);
}

char *wl_procfs_command_line(uint32_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%u/cmdline", pid), *words = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &words, &size, NULL) || size == 0)
        return NULL;
    for (gsize i = 0; i < size; i++)
        if (!words[i])
            words[i] = ' ';
    return g_strchomp(g_steal_pointer(&words));
}

uint32_t wl_procfs_live_process(uint32_t tid)
{
    g_autofree char *status = wl_sysfs_text("", "/proc/%u/status", tid);
    g_autofree char *pid = wl_sysfs_field(status, "Tgid");
    g_autofree char *state = wl_sysfs_field(status, "State");
    g_autofree char *threads = wl_sysfs_field(status, "Threads");
    /* A main thread that has exited is a zombie for as long as the others run. */
    if (!pid || !state || (state[0] == 'Z' && g_strcmp0(threads, "1") == 0))
        return 0;
    return (uint32_t)strtoul(pid, NULL, 10);
}

uint32_t wl_procfs_inner_id(uint32_t tid)
{
    g_autofree char *status = wl_sysfs_text("", "/proc/%u/status", tid);
    g_autofree char *ids = wl_sysfs_field(status, "NSpid");
    const char *last = ids ? strrchr(ids, '\t') : NULL;
    return last ? (uint32_t)strtoul(last, NULL, 10) : tid;
}

/* "start-end permissions offset device inode   path" */
static bool parse_executable_mapping(const char *line, wl_mapping_info *mapping)
{
    char *rest = NULL;
    mapping->start = strtoull(line, &rest, 16);
    if (*rest != '-')
        return false;
    mapping->end = strtoull(rest + 1, &rest, 16);
    if (strlen(rest) < sizeof " r-xp" || rest[3] != 'x')
        return false;
    mapping->offset = strtoull(rest + sizeof " r-xp", &rest, 16);
    rest = *rest ? strchrnul(rest + 1, ' ') : rest;
    mapping->inode = strtoull(rest, &rest, 10);
    mapping->path = rest + strspn(rest, " ");
    mapping->build_id = "";
    return true;
}

/* A main thread that has exited shows no mappings, so the others are asked in turn. */
static char *read_maps(uint32_t pid)
{
    g_autoptr(GArray) threads = wl_procfs_threads(pid);
    for (guint i = 0; i < threads->len; i++) {
        g_autofree char *text =
            wl_sysfs_text("", "/proc/%u/task/%u/maps", pid, g_array_index(threads, uint32_t, i));
        if (text && *text)
            return g_steal_pointer(&text);
    }
    return NULL;
}

void wl_procfs_mappings(uint32_t pid, void (*visit)(void *context, const wl_mapping_info *mapping),
                        void *context)
{
    g_autofree char *text = read_maps(pid);
    for (char *rest = text; rest;) {
        wl_mapping_info mapping = {0};
        if (parse_executable_mapping(strsep(&rest, "\n"), &mapping))
            visit(context, &mapping);
    }
}

bool wl_procfs_has_own_pid_namespace(void)
{
    /* PROC_PID_INIT_INO in the kernel. */
    g_autofree char *name = g_file_read_link("/proc/self/ns/pid", NULL);
    return name && strcmp(name, "pid:[4026531836]") != 0;
}

void wl_touch_pages(uint32_t tid, uint64_t address, uint64_t size_bytes)
{
    char bytes[32];
    struct iovec pages[sizeof bytes];
    uint64_t page_bytes = (uint64_t)getpagesize();
    size_t count = MIN(size_bytes / page_bytes + 1, sizeof bytes);
    for (size_t i = 0; i < count; i++)
        pages[i] = (struct iovec){(void *)(uintptr_t)(address + i * page_bytes), 1};
    process_vm_readv((pid_t)tid, &(struct iovec){bytes, count}, 1, pages, count, 0);
}

static void copy_if_vdso(void *context, const wl_mapping_info *mapping)
{
    wl_fd *fd = context;
    if (strcmp(mapping->path, "[vdso]") != 0)
        return;
    size_t size = mapping->end - mapping->start;
    *fd = memfd_create("vdso", MFD_CLOEXEC);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address is in this process. */
    if (write(*fd, (const void *)(uintptr_t)mapping->start, size) != (ssize_t)size)
        wl_fd_clear(fd);
}

int wl_open_vdso(void)
{
    wl_fd fd = -1;
    wl_procfs_mappings((uint32_t)getpid(), copy_if_vdso, &fd);
    return fd;
}
