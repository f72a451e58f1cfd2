/* rails.c: Android's on-device power monitor. One file holds a line for each rail, such as
 * "CH3(T=349894)[S2M_VDD_CPUCL2], 30203502", which ends in microjoules. */
#include <string.h>

#include "base/fd.h"
#include "platform/meters/finders.h"
#include "platform/sysfs.h"

#define DEVICES "/sys/bus/iio/devices"

/* Reading the file is a slow exchange with a chip, so a device's rails share each reading. */
typedef struct {
    wl_fd fd;
    char text[4096];
    const wl_meter *reader; /* the first rail, which is read first */
} rail_file;

static void clear_file(void *file)
{
    wl_fd_clear(&((rail_file *)file)->fd);
}

static void release_file(void *file)
{
    g_rc_box_release_full(file, clear_file);
}

/* Steps to just after the next "[NAME]," and borrows the name. */
static bool next_rail(const char **at, const char **name, size_t *length)
{
    const char *open = strchr(*at, '[');
    const char *close = open ? strstr(open, "],") : NULL;
    if (!close)
        return false;
    *name = open + 1;
    *length = (size_t)(close - *name);
    *at = close + 2;
    return true;
}

static wl_reading read_rail(const wl_meter *meter)
{
    rail_file *file = meter->shared;
    if (file->reader == meter)
        wl_reread_text(file->fd, file->text, sizeof file->text);
    const char *name = NULL;
    size_t length = 0;
    for (const char *at = file->text; next_rail(&at, &name, &length);) {
        if (length != strlen(meter->name) || strncmp(name, meter->name, length) != 0)
            continue;
        char *end = NULL;
        wl_reading reading = {
            .kind = WL_READING_COUNTER, .value = g_ascii_strtoll(at, &end, 10), .unit_uj = 1};
        if (end == at || (*end && !g_ascii_isspace(*end)))
            reading.status = WL_METER_GARBAGE;
        return reading;
    }
    return (wl_reading){.status = WL_METER_GONE};
}

static void add_rails(wl_meters *found, const char *folder)
{
    rail_file *file = g_rc_box_new0(rail_file);
    file->fd = wl_meters_open(found, folder, "energy_value");
    wl_reread_text(file->fd, file->text, sizeof file->text);
    const char *name = NULL;
    size_t length = 0;
    for (const char *at = file->text; next_rail(&at, &name, &length);) {
        wl_meter *meter = wl_meter_new(g_strndup(name, length), "rail",
                                       g_strconcat(folder, "/energy_value", NULL), read_rail);
        meter->shared = g_rc_box_acquire(file);
        meter->release_shared = release_file;
        if (!file->reader)
            file->reader = meter;
        g_ptr_array_add(found->meters, meter);
    }
    release_file(file);
}

void wl_find_rails(wl_meters *found)
{
    g_autoptr(GPtrArray) devices = wl_sysfs_list(found->machine->root, DEVICES);
    for (guint i = 0; i < devices->len; i++) {
        g_autofree char *folder = g_strconcat(DEVICES "/", devices->pdata[i], NULL);
        add_rails(found, folder);
    }
}
