/* finder.c: finds the platform's sensors. */
#include "platform/sensors/finder.h"

#include <errno.h>
#include <stdlib.h>

#include "base/fd.h"
#include "platform/sensors/attribute.h"
#include "platform/sensors/cpu_power.h"
#include "platform/sysfs.h"

struct wl_sensor_finder {
    const char *root;
    GHashTable *seen; /* the folders looked at, whether or not they held a sensor */
};

/* One entry of a class or a bus. */
typedef struct {
    const char *root, *parent, *folder, *name;
    GPtrArray *found;
} entry;

static wl_sensor *add(const entry *at, wl_sensor_kind kind, const char *first, const char *second,
                      const char *name, const char *role)
{
    wl_sensor *sensor = wl_sensor_new(kind, at->root, at->folder, first, second,
                                      name && *name ? name : at->name, role);
    if (sensor)
        g_ptr_array_add(at->found, sensor);
    return sensor;
}

/* For a sensor whose driver would resume the device to answer. */
static wl_sensor *guarded(const entry *at, wl_sensor *sensor)
{
    if (sensor)
        sensor->status_fd = wl_attribute_open(at->folder, "device/power/runtime_status");
    return sensor;
}

static bool holds(const entry *at, const char *file, const char *expected)
{
    g_autofree char *text = wl_sysfs_text(at->folder, "/%s", file);
    return g_strcmp0(text, expected) == 0;
}

static bool is_denied(const char *folder, const char *name)
{
    g_auto(wl_fd) fd = wl_attribute_open(folder, name);
    return fd < 0 && errno == EACCES;
}

/* The last part of where a link leads, or NULL. */
static char *link_name(const entry *at, const char *link)
{
    g_autofree char *path = g_build_filename(at->folder, link, NULL);
    g_autofree char *target = g_file_read_link(path, NULL);
    return target ? g_path_get_basename(target) : NULL;
}

/* Whether a table of times can be read; a driver may keep none, or one too long for sysfs. */
static bool is_usable(const wl_sensor *times)
{
    wl_sensor_reading reading;
    return times && wl_sensor_read(times, &reading) == WL_SENSOR_OK;
}

static void find_device(const entry *at)
{
    g_autofree char *status = wl_sysfs_text(at->folder, "/power/runtime_status");
    if (status ? g_str_equal(status, "unsupported")
               : !is_denied(at->folder, "power/runtime_status"))
        return;
    g_autofree char *bus_folder = g_path_get_dirname(at->parent);
    g_autofree char *name = g_strconcat(strrchr(bus_folder, '/') + 1, "/", at->name, NULL);
    g_autofree char *product = wl_sysfs_text(at->folder, "/product");
    g_autofree char *driver = link_name(at, "driver");
    wl_sensor *sensor = add(at, WL_SENSOR_DEVICE, "power/runtime_active_time",
                            "power/runtime_suspended_time", name, product ? product : driver);
    if (sensor)
        sensor->parameter = holds(at, "power/control", "on");
}

static void find_devfreq(const entry *at)
{
    wl_sensor *times = wl_sensor_new(WL_SENSOR_DEVFREQ_TIMES, at->root, at->folder, "trans_stat",
                                     NULL, at->name, NULL);
    if (is_usable(times)) {
        g_ptr_array_add(at->found, times);
        return;
    }
    wl_sensor_free(times);
    guarded(at, add(at, WL_SENSOR_DEVFREQ, "cur_freq", NULL, NULL, NULL));
}

static void find_thermal(const entry *at)
{
    g_autofree char *type = wl_sysfs_text(at->folder, "/type");
    wl_sensor *zone = guarded(at, add(at, WL_SENSOR_TEMPERATURE, "temp", NULL, type, at->name));
    if (zone)
        zone->is_costly = g_str_equal(zone->name, "x86_pkg_temp");
    wl_sensor *cooler = guarded(at, add(at, WL_SENSOR_COOLING, "cur_state", NULL, type, at->name));
    /* ACPI has one of these for each CPU, and runs on that CPU to read it. */
    if (cooler)
        cooler->is_intrusive = g_str_equal(cooler->name, "Processor");
}

static void add_hwmon_input(const entry *at, const char *chip, const char *file)
{
    static const char *const disks[] = {"nvme", "drivetemp", NULL};
    g_autofree char *channel = g_strndup(file, strlen(file) - strlen("_input"));
    g_autofree char *label = wl_sysfs_text(at->folder, "/%s_label", channel);
    g_autofree char *name = g_strjoin(" ", chip, label && *label ? label : channel, NULL);
    wl_sensor *sensor = guarded(at, add(at, WL_SENSOR_TEMPERATURE, file, NULL, name, at->name));
    if (!sensor)
        return;
    /* coretemp reads a register on the core itself. A disk leaves its own low-power state to
     * answer, which runtime_status does not show. */
    sensor->is_costly = g_str_equal(chip, "coretemp");
    sensor->is_intrusive = g_strv_contains(disks, chip) || g_str_has_prefix(name, "coretemp Core");
}

static void find_hwmon(const entry *at)
{
    g_autofree char *real = realpath(at->folder, NULL);
    if (!real || strstr(real, "/thermal_zone"))
        return; /* the zone's own reading, again */
    g_autofree char *chip = wl_sysfs_text(at->folder, "/name");
    /* Old drivers keep their files in the device's folder. */
    g_autofree char *old_chip = chip ? NULL : wl_sysfs_text(at->folder, "/device/name");
    const char *below = old_chip ? "device/" : "";
    const char *known_chip = old_chip ? old_chip : chip;
    g_autoptr(GPtrArray) files = wl_sysfs_list(at->folder, "/%s", below);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *file = g_strconcat(below, files->pdata[i], NULL);
        if (g_pattern_match_simple("temp*_input", files->pdata[i]))
            add_hwmon_input(at, known_chip ? known_chip : at->name, file);
    }
}

/* CPUs that share a core or a package repeat its counts, so the first of them stands for all. */
static void add_throttle(const entry *at, uint32_t cpu, const char *scope, const char *siblings)
{
    g_autofree char *list = wl_sysfs_text(at->folder, "/topology/%s", siblings);
    if (list && g_ascii_strtoull(list, NULL, 10) != cpu)
        return;
    g_autofree char *count = g_strdup_printf("thermal_throttle/%s_throttle_count", scope);
    g_autofree char *time = g_strdup_printf("thermal_throttle/%s_throttle_total_time_ms", scope);
    g_autofree char *name = g_strdup_printf("%s of %s", scope, at->name);
    add(at, WL_SENSOR_THROTTLE, count, time, name, "thermal_throttle");
}

static void find_throttles(const entry *at)
{
    uint64_t cpu = 0;
    if (!g_str_has_prefix(at->name, "cpu") ||
        !g_ascii_string_to_unsigned(at->name + strlen("cpu"), 10, 0, INT32_MAX, &cpu, NULL))
        return;
    add_throttle(at, (uint32_t)cpu, "core", "thread_siblings_list");
    add_throttle(at, (uint32_t)cpu, "package", "core_siblings_list");
}

static void find_wakeup_source(const entry *at)
{
    g_autofree char *name = wl_sysfs_text(at->folder, "/name");
    g_autofree char *device = link_name(at, "device");
    add(at, WL_SENSOR_WAKEUP_SOURCE, "active_count", "total_time_ms", name,
        device ? "device" : "wakelock");
}

static void find_backlight(const entry *at)
{
    /* Not actual_brightness, which asks the hardware. */
    wl_sensor *sensor = add(at, WL_SENSOR_BACKLIGHT, "brightness", "bl_power", NULL, NULL);
    if (sensor)
        wl_sysfs_int(&sensor->parameter, at->folder, "/max_brightness");
}

static void find_supply(const entry *at)
{
    if (holds(at, "scope", "Device"))
        return; /* a mouse or a headset, which may be asked by radio */
    g_autofree char *type = wl_sysfs_text(at->folder, "/type");
    if (g_strcmp0(type, "Battery") != 0)
        add(at, WL_SENSOR_EXTERNAL_POWER, "online", NULL, NULL, type);
    else if (!holds(at, "present", "0"))
        add(at, WL_SENSOR_BATTERY, "status", "capacity", NULL, type);
}

static const struct {
    const char *folder;
    void (*find)(const entry *at);
} classes[] = {
    {"/sys/class/devfreq", find_devfreq},      {"/sys/class/thermal", find_thermal},
    {"/sys/class/hwmon", find_hwmon},          {"/sys/devices/system/cpu", find_throttles},
    {"/sys/class/wakeup", find_wakeup_source}, {"/sys/class/backlight", find_backlight},
    {"/sys/class/power_supply", find_supply},
};

static void scan_folder(wl_sensor_finder *finder, const char *parent, void (*find)(const entry *),
                        GPtrArray *found)
{
    g_autoptr(GPtrArray) names = wl_sysfs_list(finder->root, "%s", parent);
    g_autofree char *path = g_strconcat(finder->root, parent, NULL);
    /* Android hides whole classes. A sensor that can only say so stands for what is in one. */
    if (!names->len && is_denied(path, ".") && g_hash_table_add(finder->seen, g_strdup(path)))
        add(&(entry){finder->root, parent, path, parent, found}, WL_SENSOR_DEVICE, ".", NULL, NULL,
            NULL);
    for (guint i = 0; i < names->len; i++) {
        char *folder = g_strconcat(path, "/", names->pdata[i], NULL);
        if (g_hash_table_add(finder->seen, folder))
            find(&(entry){finder->root, parent, folder, names->pdata[i], found});
    }
}

GPtrArray *wl_sensor_finder_scan(wl_sensor_finder *finder)
{
    /* These have up to thousands of entries, and no runtime power management. */
    static const char *const dull_buses[] = {"acpi",         "clockevents", "cpu",  "event_source",
                                             "machinecheck", "memory",      "node", NULL};
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++)
        scan_folder(finder, classes[i].folder, classes[i].find, found);
    g_autoptr(GPtrArray) buses = wl_sysfs_list(finder->root, "/sys/bus");
    for (guint i = 0; i < buses->len; i++) {
        g_autofree char *parent = g_strconcat("/sys/bus/", buses->pdata[i], "/devices", NULL);
        if (!g_strv_contains(dull_buses, buses->pdata[i]))
            scan_folder(finder, parent, find_device, found);
    }
    return found;
}

void wl_sensor_finder_forget(wl_sensor_finder *finder, const wl_sensor *sensor)
{
    g_autofree char *path = g_strconcat(finder->root, sensor->origin, NULL);
    for (char *slash = NULL; (slash = strrchr(path, '/'));) {
        *slash = '\0';
        if (g_hash_table_remove(finder->seen, path))
            return;
    }
}

wl_sensor_finder *wl_sensor_finder_new(const char *root)
{
    wl_sensor_finder *finder = g_new(wl_sensor_finder, 1);
    *finder =
        (wl_sensor_finder){root, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return finder;
}

void wl_sensor_finder_free(wl_sensor_finder *finder)
{
    g_hash_table_unref(finder->seen);
    g_free(finder);
}

wl_sensor *wl_find_cpufreq(const char *root, uint32_t cpu)
{
    g_autofree char *folder = g_strdup_printf("%s" WL_CPU_FOLDER "/cpufreq", root, cpu);
    g_autofree char *name = g_strdup_printf("cpu%u", cpu);
    wl_sensor *sensor = wl_sensor_new(WL_SENSOR_CPUFREQ_TIMES, root, folder, "stats/time_in_state",
                                      NULL, name, NULL);
    if (!is_usable(sensor)) {
        wl_sensor_free(sensor);
        sensor =
            wl_sensor_new(WL_SENSOR_CPUFREQ, root, folder, "scaling_cur_freq", NULL, name, NULL);
    }
    if (sensor)
        sensor->cpu = cpu;
    return sensor;
}

wl_sensor *wl_find_low_power_idle(const char *root, wl_sensor_kind kind)
{
    bool is_package = kind == WL_SENSOR_PACKAGE_C10;
    g_autofree char *folder = g_strconcat(root, "/sys/devices/system/cpu/cpuidle", NULL);
    return wl_sensor_new(kind, root, folder,
                         is_package ? "low_power_idle_cpu_residency_us"
                                    : "low_power_idle_system_residency_us",
                         NULL, is_package ? "package" : "system", NULL);
}
