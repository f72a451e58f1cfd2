/* hwmon.c: the energy and power inputs of hardware monitors. */
#include <string.h>

#include "platform/meters/finders.h"
#include "platform/sysfs.h"

#define HWMON "/sys/class/hwmon"

enum {
    INPUT,
    RUNTIME_STATUS,
};

static wl_reading read_input(const wl_meter *meter, wl_reading_kind kind)
{
    wl_reading reading = {.kind = kind, .unit_uj = 1};
    char status[64];
    /* Reading a sensor would wake its device. */
    bool is_asleep = wl_reread_text(meter->files[RUNTIME_STATUS], status, sizeof status) &&
                     g_str_has_prefix(status, "suspend");
    reading.status =
        is_asleep ? WL_METER_ASLEEP : wl_reread_int(meter->files[INPUT], &reading.value);
    return reading;
}

static wl_reading read_energy(const wl_meter *meter)
{
    return read_input(meter, WL_READING_COUNTER);
}

static wl_reading read_power(const wl_meter *meter)
{
    return read_input(meter, WL_READING_POWER);
}

/* Best first: of the files with one number, only one is used. */
static const struct {
    const char *prefix, *suffix;
    wl_reading (*read)(const wl_meter *meter);
} inputs[] = {
    {"energy", "_input", read_energy},
    {"power", "_input", read_power},
    {"power", "_average", read_power},
};

static const char *const gpu_drivers[] = {"amdgpu", "radeon", "i915", "xe", "nouveau", NULL};

static char *unique_name(const wl_meters *found, const char *folder, const char *chip,
                         const char *label)
{
    g_autofree char *name = g_strconcat(chip, "/", label, NULL);
    for (guint i = 0; i < found->meters->len; i++)
        if (g_str_equal(((const wl_meter *)found->meters->pdata[i])->name, name))
            return g_strdup_printf("%s (%s)", name, strrchr(folder, '/') + 1);
    return g_steal_pointer(&name);
}

static bool add_input(wl_meters *found, const char *folder, const char *chip, const char *file,
                      size_t input)
{
    int fd = wl_meters_open(found, folder, file);
    if (fd < 0)
        return false;
    g_autofree char *channel = g_strndup(file, strcspn(file, "_"));
    g_autofree char *label = wl_sysfs_text(found->machine->root, "%s/%s_label", folder, channel);
    wl_meter *meter = wl_meter_new(unique_name(found, folder, chip, label ? label : channel),
                                   g_strv_contains(gpu_drivers, chip) ? "gpu" : "sensor",
                                   g_strconcat(folder, "/", file, NULL), inputs[input].read);
    meter->files[INPUT] = fd;
    meter->files[RUNTIME_STATUS] = wl_meters_open(found, folder, "device/power/runtime_status");
    g_ptr_array_add(found->meters, meter);
    return true;
}

static void add_inputs(wl_meters *found, const char *folder, const char *chip)
{
    g_autoptr(GPtrArray) files = wl_sysfs_list(found->machine->root, "%s", folder);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (size_t input = 0; input < G_N_ELEMENTS(inputs); input++) {
        for (guint i = 0; i < files->len; i++) {
            char *file = files->pdata[i];
            char *end = NULL;
            if (!g_str_has_prefix(file, inputs[input].prefix))
                continue;
            void *number =
                GUINT_TO_POINTER(g_ascii_strtoull(file + strlen(inputs[input].prefix), &end, 10));
            if (g_str_equal(end, inputs[input].suffix) && !g_hash_table_contains(taken, number) &&
                add_input(found, folder, chip, file, input))
                g_hash_table_add(taken, number);
        }
    }
}

/* Each power supply has a monitor too, which repeats it but cannot tell charge from discharge. */
static bool is_power_supply(const char *root, const char *folder, const char *chip)
{
    g_autofree char *link = g_strconcat(root, folder, "/device/subsystem", NULL);
    g_autofree char *subsystem = g_file_read_link(link, NULL);
    g_autofree char *type = wl_sysfs_text(root, "/sys/class/power_supply/%s/type", chip);
    return type || (subsystem && g_str_has_suffix(subsystem, "/power_supply"));
}

void wl_find_hwmon(wl_meters *found)
{
    const char *root = found->machine->root;
    g_autoptr(GPtrArray) monitors = wl_sysfs_list(root, HWMON);
    for (guint i = 0; i < monitors->len; i++) {
        g_autofree char *folder = g_strconcat(HWMON "/", monitors->pdata[i], NULL);
        g_autofree char *chip = wl_sysfs_text(root, "%s/name", folder);
        /* Older drivers, such as ACPI's power meter, keep their files with the device. */
        g_autofree char *device = g_strconcat(folder, "/device", NULL);
        if (!chip)
            chip = wl_sysfs_text(root, "%s/name", device);
        if (!chip || is_power_supply(root, folder, chip))
            continue;
        guint before = found->meters->len;
        add_inputs(found, folder, chip);
        if (found->meters->len == before)
            add_inputs(found, device, chip);
    }
}
