/* battery.c: batteries, which measure the whole machine while nothing else feeds it. */
#include <stdlib.h>

#include "platform/meters/finders.h"
#include "platform/sysfs.h"

#define SUPPLIES "/sys/class/power_supply"

enum {
    STATUS,
    POWER,
    CURRENT,
    VOLTAGE,
    ENERGY,
    CHARGE,
};

enum {
    UJ_PER_UWH = 3600,
    /* No machine that is awake draws less; such a reading is 0, or in mA rather than in uA. */
    LEAST_UW = 10000,
    LEAST_UV = 1000000,
    MOST_UV = 100000000,
};

static const char *const file_names[] = {
    [STATUS] = "status",       [POWER] = "power_now",   [CURRENT] = "current_now",
    [VOLTAGE] = "voltage_now", [ENERGY] = "energy_now", [CHARGE] = "charge_now",
};

/* `more_files` has each other battery's `status` and each charger's `online`. */
static bool other_supply_is(const wl_meter *meter, const char *word)
{
    for (guint i = 0; i < meter->more_files->len; i++)
        if (wl_reread_is(g_array_index(meter->more_files, int, i), word))
            return true;
    return false;
}

/* The sign of a discharge differs between drivers. */
static int64_t magnitude(const wl_meter *meter, int file)
{
    int64_t value = 0;
    return wl_reread_int(meter->files[file], &value) == WL_METER_OK ? llabs(value) : 0;
}

/* The rate comes first: what is left in a battery is known only in coarse steps. */
static wl_reading read_discharge(const wl_meter *meter)
{
    int64_t power_uw = magnitude(meter, POWER);
    if (power_uw >= LEAST_UW)
        return (wl_reading){.kind = WL_READING_POWER, .value = power_uw};
    int64_t voltage_uv = magnitude(meter, VOLTAGE);
    double volts = voltage_uv >= LEAST_UV && voltage_uv <= MOST_UV ? (double)voltage_uv / 1e6 : 0;
    power_uw = (int64_t)MIN((double)magnitude(meter, CURRENT) * volts, 1e18);
    if (power_uw >= LEAST_UW)
        return (wl_reading){.kind = WL_READING_POWER, .value = power_uw};
    int64_t left = magnitude(meter, ENERGY);
    if (left)
        return (wl_reading){.kind = WL_READING_GAUGE, .value = -left, .unit_uj = UJ_PER_UWH};
    left = magnitude(meter, CHARGE);
    if (left && volts > 0)
        return (wl_reading){
            .kind = WL_READING_GAUGE, .value = -left, .unit_uj = UJ_PER_UWH * volts};
    return (wl_reading){.status = WL_METER_GARBAGE};
}

static wl_reading read_battery(const wl_meter *meter)
{
    char status[64];
    if (!wl_reread_text(meter->files[STATUS], status, sizeof status))
        return (wl_reading){.status = WL_METER_GONE};
    /* With a weak charger, a battery discharges, but gives only a part of the power. */
    if (g_str_equal(status, "Charging") || other_supply_is(meter, "1") ||
        other_supply_is(meter, "2"))
        return (wl_reading){.status = WL_METER_PLUGGED_IN};
    if (g_str_equal(status, "Discharging"))
        return read_discharge(meter);
    /* Of two batteries, one often waits until the other is empty. */
    return other_supply_is(meter, "Discharging") ? (wl_reading){.kind = WL_READING_STANDBY}
                                                 : (wl_reading){.status = WL_METER_PLUGGED_IN};
}

static bool has_value(const char *root, const char *supply, const char *file, const char *value)
{
    g_autofree char *text = wl_sysfs_text(root, SUPPLIES "/%s/%s", supply, file);
    return g_strcmp0(text, value) == 0;
}

static bool is_battery(const char *root, const char *supply)
{
    return has_value(root, supply, "type", "Battery") && !has_value(root, supply, "present", "0");
}

static bool is_charger(const char *root, const char *supply)
{
    g_autofree char *type = wl_sysfs_text(root, SUPPLIES "/%s/type", supply);
    return type && (g_str_equal(type, "Mains") || g_str_equal(type, "Wireless") ||
                    g_str_has_prefix(type, "USB"));
}

static void watch_supply(wl_meters *found, wl_meter *meter, const char *supply)
{
    const char *root = found->machine->root;
    bool is_peer = is_battery(root, supply);
    if (!is_peer && !is_charger(root, supply))
        return;
    g_autofree char *folder = g_strconcat(SUPPLIES "/", supply, NULL);
    int fd = wl_meters_open(found, folder, is_peer ? "status" : "online");
    g_array_append_val(meter->more_files, fd);
}

static void add_battery(wl_meters *found, const GPtrArray *supplies, const char *name)
{
    char *folder = g_strconcat(SUPPLIES "/", name, NULL);
    g_autoptr(wl_meter) meter = wl_meter_new(g_strdup(name), "battery", folder, read_battery);
    meter->never_rests = true;
    int *files = meter->files;
    for (size_t i = 0; i < G_N_ELEMENTS(file_names); i++)
        files[i] = wl_meters_open(found, folder, file_names[i]);
    if (files[CHARGE] < 0)
        files[CHARGE] = wl_meters_open(found, folder, "charge_counter");
    bool has_charge = files[VOLTAGE] >= 0 && (files[CURRENT] >= 0 || files[CHARGE] >= 0);
    if (files[STATUS] < 0 || (files[POWER] < 0 && files[ENERGY] < 0 && !has_charge))
        return;
    for (guint i = 0; i < supplies->len; i++)
        if (supplies->pdata[i] != name)
            watch_supply(found, meter, supplies->pdata[i]);
    g_ptr_array_add(found->meters, g_steal_pointer(&meter));
}

void wl_find_batteries(wl_meters *found)
{
    const char *root = found->machine->root;
    g_autoptr(GPtrArray) supplies = wl_sysfs_list(root, SUPPLIES);
    for (guint i = supplies->len; i-- > 0;)
        if (has_value(root, supplies->pdata[i], "scope", "Device")) /* a mouse or the like */
            g_ptr_array_remove_index(supplies, i);
    /* Android's own is "battery"; a second one there is the gauge chip of the same cell. */
    bool is_android = is_battery(root, "battery");
    for (guint i = 0; i < supplies->len; i++) {
        const char *name = supplies->pdata[i];
        if (is_android ? g_str_equal(name, "battery") : is_battery(root, name))
            add_battery(found, supplies, name);
    }
}
