/* meters.c: finds the machine's energy meters, and reads the files that they keep open. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "platform/meters/finders.h"

int wl_meters_open(wl_meters *found, const char *folder, const char *name)
{
    g_autofree char *path = g_strconcat(found->machine->root, folder, "/", name, NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    int cause = errno;
    if (fd >= 0 || cause == ENOENT || cause == ENOTDIR || found->refusal)
        return fd;
    found->refusal = g_strdup_printf("%s cannot be read (%s)", path, g_strerror(cause));
    found->remedy = cause == EACCES || cause == EPERM
                        ? g_strdup("run as root, or have root make that file readable")
                        : g_strdup("see whether 'dmesg' shows a fault in its driver");
    return -1;
}

bool wl_reread_text(int fd, char *text, size_t size)
{
    ssize_t length = fd < 0 ? 0 : pread(fd, text, size - 1, 0);
    text[MAX(length, 0)] = '\0';
    return *g_strchomp(text) != '\0';
}

bool wl_reread_is(int fd, const char *word)
{
    char text[64];
    return wl_reread_text(fd, text, sizeof text) && g_ascii_strcasecmp(text, word) == 0;
}

wl_meter_status wl_reread_int(int fd, int64_t *value)
{
    char text[64];
    if (!wl_reread_text(fd, text, sizeof text))
        return WL_METER_GONE;
    return g_ascii_string_to_signed(g_strchug(text), 10, -INT64_MAX, INT64_MAX, value, NULL)
               ? WL_METER_OK
               : WL_METER_GARBAGE;
}

static wl_meters *find_with(const wl_machine *machine, void (*find)(wl_meters *found))
{
    wl_meters *found = g_new0(wl_meters, 1);
    found->machine = machine;
    found->meters = g_ptr_array_new_with_free_func((GDestroyNotify)wl_meter_free);
    find(found);
    return found;
}

/* The PMU and powercap show the same counters, so only one is used. The PMU's never wrap, but
 * virtual machines list a PMU that has no package, and nothing behind it. */
static wl_meters *find_rapl(const wl_machine *machine)
{
    g_autoptr(wl_meters) events = find_with(machine, wl_find_rapl_events);
    for (guint i = 0; i < events->meters->len && !events->refusal; i++)
        if (g_str_equal(((const wl_meter *)events->meters->pdata[i])->role, "package"))
            return g_steal_pointer(&events);
    g_autoptr(wl_meters) zones = find_with(machine, wl_find_rapl_zones);
    return zones->meters->len || zones->refusal ? g_steal_pointer(&zones)
                                                : g_steal_pointer(&events);
}

wl_meters *wl_meters_find(const wl_machine *machine)
{
    wl_meters *found = find_rapl(machine);
    /* A sum that lacks one of its packages would pass for the whole. */
    if (found->refusal)
        g_ptr_array_set_size(found->meters, 0);
    wl_find_rails(found);
    wl_find_batteries(found);
    wl_find_hwmon(found);
    return found;
}

void wl_meters_free(wl_meters *found)
{
    g_ptr_array_unref(found->meters);
    g_free(found->refusal);
    g_free(found->remedy);
    g_free(found);
}
