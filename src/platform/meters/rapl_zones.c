/* rapl_zones.c: RAPL's counters through powercap. */
#include <string.h>

#include "platform/meters/finders.h"
#include "platform/sysfs.h"

#define POWERCAP "/sys/class/powercap"

typedef struct {
    const char *prefix, *role;
    bool never_rests;
} zone_kind;

static const zone_kind kinds[] = {
    {"psys", "platform", true}, {"package", "package", true}, {"core", "cores", false},
    {"uncore", "gpu", false},   {"dram", "dram", true},       {"", "zone", false},
};

static wl_reading read_zone(const wl_meter *meter)
{
    wl_reading reading = {.kind = WL_READING_COUNTER, .unit_uj = 1};
    reading.status = wl_reread_int(meter->files[0], &reading.value);
    return reading;
}

static bool is_amd(const char *root)
{
    /* Vendors 2 and 9 are AMD and Hygon. /proc/cpuinfo is the slower way to tell. */
    g_autofree char *alias = wl_sysfs_text(root, "/sys/devices/system/cpu/modalias");
    if (alias)
        return strstr(alias, "ven0002") || strstr(alias, "ven0009");
    g_autofree char *info = wl_sysfs_text(root, "/proc/cpuinfo");
    return info && (strstr(info, "AuthenticAMD") || strstr(info, "HygonGenuine"));
}

/* A zone "intel-rapl:0:1" is named after its parent, as in "package-0/core". */
static char *full_name(const char *root, const char *zone, const char *name)
{
    const char *last = strrchr(zone, ':');
    g_autofree char *parent = last == strchr(zone, ':') ? NULL
                                                        : wl_sysfs_text(root, POWERCAP "/%.*s/name",
                                                                        (int)(last - zone), zone);
    return parent ? g_strconcat(parent, "/", name, NULL) : g_strdup(name);
}

/* An earlier die's zone with that package and role. Some kernels list a package's one counter for
 * each of its dies. */
static const wl_meter *find_twin(const wl_meters *found, const wl_meter *meter)
{
    const char *die = strstr(meter->name, "-die-");
    if (!die)
        return NULL;
    size_t length = (size_t)(die - meter->name) + strlen("-die-");
    for (guint i = 0; i < found->meters->len; i++) {
        const wl_meter *other = found->meters->pdata[i];
        if (g_str_equal(other->role, meter->role) && strncmp(other->name, meter->name, length) == 0)
            return other;
    }
    return NULL;
}

static void add_zone(wl_meters *found, const char *zone)
{
    const char *root = found->machine->root;
    g_autofree char *folder = g_strconcat(POWERCAP "/", zone, NULL);
    g_autofree char *name = wl_sysfs_text(root, "%s/name", folder);
    int fd = name ? wl_meters_open(found, folder, "energy_uj") : -1;
    if (fd < 0)
        return;
    const zone_kind *kind = kinds;
    while (!g_str_has_prefix(name, kind->prefix))
        kind++;
    bool is_one_core = g_str_equal(kind->role, "cores") && is_amd(root);
    wl_meter *meter =
        wl_meter_new(full_name(root, zone, name), is_one_core ? "one-core" : kind->role,
                     g_strconcat(folder, "/energy_uj", NULL), read_zone);
    meter->files[0] = fd;
    meter->never_rests = kind->never_rests;
    wl_sysfs_int(&meter->range, root, "%s/max_energy_range_uj", folder);
    meter->range = MAX(meter->range, 0);
    meter->twin = find_twin(found, meter);
    g_ptr_array_add(found->meters, meter);
}

void wl_find_rapl_zones(wl_meters *found)
{
    /* The second repeats the first. */
    static const char *const interfaces[] = {"intel-rapl:", "intel-rapl-mmio:"};
    g_autoptr(GPtrArray) zones = wl_sysfs_list(found->machine->root, POWERCAP);
    for (size_t i = 0; i < G_N_ELEMENTS(interfaces) && !found->meters->len; i++)
        for (guint zone = 0; zone < zones->len; zone++)
            if (g_str_has_prefix(zones->pdata[zone], interfaces[i]))
                add_zone(found, zones->pdata[zone]);
}
