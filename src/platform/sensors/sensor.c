/* sensor.c: reads each kind of sensor. A reader fails with errno set. */
#include "platform/sensors/sensor.h"

#include <errno.h>

#include "base/fd.h"
#include "platform/clock.h"
#include "platform/sensors/attribute.h"

enum {
    ZERO_CELSIUS_MK = 273150,
    /* Unconnected inputs read as -273, -128, 255 and the like. */
    LEAST_MILLICELSIUS = -60000,
    MOST_MILLICELSIUS = 200000,
    TABLE_BYTES = 8192,
    WORD_BYTES = 64,
};

static wl_sensor_row *add_row(wl_sensor_reading *reading, const char *state, uint64_t number)
{
    wl_sensor_row *row = &reading->rows[reading->count++];
    *row = (wl_sensor_row){state, number, WL_NO_READING, WL_NO_READING};
    return row;
}

static bool refuse(void)
{
    errno = EINVAL;
    return false;
}

static bool read_device(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    uint64_t is_kept_on = (uint64_t)sensor->parameter;
    return wl_attribute_count(sensor->fds[0], WL_NS_PER_MS,
                              &add_row(reading, "active", is_kept_on)->time_ns) &&
           wl_attribute_count(sensor->fds[1], WL_NS_PER_MS,
                              &add_row(reading, "suspended", is_kept_on)->time_ns);
}

/* Rows start with a frequency and end with a time:
 *   cpufreq  "3600000 2089"            kHz, hundredths of a second
 *   devfreq  "* 200000000:  0  4  977" Hz, transitions, ms; between lines of headings */
static bool read_times(int fd, uint64_t per_khz, uint64_t unit_ns, wl_sensor_reading *reading)
{
    char text[TABLE_BYTES];
    char *rest = NULL;
    if (!wl_attribute_text(fd, text, sizeof text))
        return false;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *first = g_strchomp(line) + strspn(line, "* ");
        char *last = strrchr(first, ' ');
        if (!g_ascii_isdigit(*first))
            continue;
        uint64_t khz = g_ascii_strtoull(first, NULL, 10) / per_khz;
        uint64_t time = 0;
        if (!last || khz >= UINT32_MAX || reading->count == WL_SENSOR_MOST_ROWS ||
            !g_ascii_string_to_unsigned(last + 1, 10, 0, INT64_MAX / unit_ns, &time, NULL))
            return refuse();
        add_row(reading, NULL, khz)->time_ns = time * unit_ns;
    }
    return reading->count > 0 || refuse();
}

static bool read_devfreq_times(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    return read_times(sensor->fds[0], 1000, WL_NS_PER_MS, reading);
}

static bool read_cpufreq_times(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    return read_times(sensor->fds[0], 1, 10 * WL_NS_PER_MS, reading);
}

static bool read_frequency(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    int64_t per_khz = sensor->kind == WL_SENSOR_DEVFREQ ? 1000 : 1;
    int64_t value = 0;
    if (!wl_attribute_int(sensor->fds[0], per_khz, INT32_MAX * per_khz, &value))
        return false;
    add_row(reading, NULL, (uint64_t)(value / per_khz));
    return true;
}

static bool read_low_power_idle(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    const char *state = sensor->kind == WL_SENSOR_PACKAGE_C10 ? "C10" : "S0ix";
    return wl_attribute_count(sensor->fds[0], 1000,
                              &add_row(reading, state, WL_NO_READING)->time_ns);
}

static bool read_temperature(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    int64_t millicelsius = 0;
    if (!wl_attribute_int(sensor->fds[0], LEAST_MILLICELSIUS, MOST_MILLICELSIUS, &millicelsius))
        return false;
    add_row(reading, NULL, (uint64_t)(millicelsius + ZERO_CELSIUS_MK));
    return true;
}

static bool read_count_and_time(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    wl_sensor_row *row = add_row(reading, NULL, WL_NO_READING);
    return wl_attribute_count(sensor->fds[0], 1, &row->entries) &&
           (sensor->fds[1] < 0 || wl_attribute_count(sensor->fds[1], WL_NS_PER_MS, &row->time_ns));
}

static bool read_cooling(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    int64_t step = 0; /* intel_powerclamp gives -1 when it is off */
    if (!wl_attribute_int(sensor->fds[0], -1, INT32_MAX, &step))
        return false;
    add_row(reading, NULL, (uint64_t)MAX(step, 0));
    return true;
}

static bool read_backlight(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    int64_t level = 0;
    int64_t full = sensor->parameter;
    int64_t blanking = 0;
    if (full <= 0 || full > INT32_MAX)
        return refuse();
    if (!wl_attribute_int(sensor->fds[0], 0, full, &level) ||
        (sensor->fds[1] >= 0 && !wl_attribute_int(sensor->fds[1], 0, INT32_MAX, &blanking)))
        return false;
    add_row(reading, NULL, blanking ? 0 : (uint64_t)((level * 1000 + full / 2) / full));
    return true;
}

static bool read_external_power(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    int64_t online = 0; /* 2 is online with a programmable voltage */
    if (!wl_attribute_int(sensor->fds[0], 0, 2, &online))
        return false;
    add_row(reading, online ? "online" : "offline", WL_NO_READING);
    return true;
}

static bool read_battery(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    static const char *const states[] = {"Discharging", "Charging", "Not charging", "Full",
                                         "Unknown"};
    char status[WORD_BYTES];
    int64_t percent = 0; /* a worn gauge can overshoot a little */
    if (!wl_attribute_text(sensor->fds[0], status, sizeof status) ||
        (sensor->fds[1] >= 0 && !wl_attribute_int(sensor->fds[1], 0, 120, &percent)))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
        if (g_str_equal(status, states[i]))
            add_row(reading, states[i], sensor->fds[1] < 0 ? WL_NO_READING : (uint64_t)percent);
    return reading->count > 0 || refuse();
}

static bool (*const readers[WL_SENSOR_KINDS])(const wl_sensor *, wl_sensor_reading *) = {
    [WL_SENSOR_DEVICE] = read_device,
    [WL_SENSOR_DEVFREQ_TIMES] = read_devfreq_times,
    [WL_SENSOR_DEVFREQ] = read_frequency,
    [WL_SENSOR_CPUFREQ_TIMES] = read_cpufreq_times,
    [WL_SENSOR_CPUFREQ] = read_frequency,
    [WL_SENSOR_PACKAGE_C10] = read_low_power_idle,
    [WL_SENSOR_SYSTEM_S0IX] = read_low_power_idle,
    [WL_SENSOR_TEMPERATURE] = read_temperature,
    [WL_SENSOR_THROTTLE] = read_count_and_time,
    [WL_SENSOR_COOLING] = read_cooling,
    [WL_SENSOR_WAKEUP_SOURCE] = read_count_and_time,
    [WL_SENSOR_BACKLIGHT] = read_backlight,
    [WL_SENSOR_EXTERNAL_POWER] = read_external_power,
    [WL_SENSOR_BATTERY] = read_battery,
};

static wl_sensor_result result_of(int cause)
{
    if (cause == EACCES || cause == EPERM)
        return WL_SENSOR_DENIED;
    return cause == ENODEV ? WL_SENSOR_GONE : WL_SENSOR_GARBAGE;
}

wl_sensor_result wl_sensor_read(const wl_sensor *sensor, wl_sensor_reading *reading)
{
    reading->count = 0;
    if (sensor->open_error)
        return result_of(sensor->open_error);
    char status[WORD_BYTES];
    if (sensor->status_fd >= 0 && wl_attribute_text(sensor->status_fd, status, sizeof status) &&
        g_str_has_prefix(status, "suspend"))
        return WL_SENSOR_ASLEEP;
    return readers[sensor->kind](sensor, reading) ? WL_SENSOR_OK : result_of(errno);
}

wl_sensor *wl_sensor_new(wl_sensor_kind kind, const char *root, const char *folder,
                         const char *first, const char *second, const char *name, const char *role)
{
    int fd = wl_attribute_open(folder, first);
    int cause = fd < 0 ? errno : 0;
    if (cause == ENOENT || cause == ENOTDIR)
        return NULL;
    int second_fd = second ? wl_attribute_open(folder, second) : -1;
    if (second && second_fd < 0 && errno != ENOENT)
        cause = errno;
    wl_sensor *sensor = g_new(wl_sensor, 1);
    *sensor = (wl_sensor){
        .kind = kind,
        .name = g_strdup(name),
        .role = g_strdup(role ? role : ""),
        .origin = g_strconcat(folder + strlen(root), "/", first, NULL),
        .cpu = WL_NO_CPU,
        .open_error = cause,
        .fds = {fd, second_fd},
        .status_fd = -1,
    };
    return sensor;
}

void wl_sensor_free(wl_sensor *sensor)
{
    if (!sensor)
        return;
    for (size_t i = 0; i < WL_SENSOR_FILES; i++)
        wl_fd_clear(&sensor->fds[i]);
    wl_fd_clear(&sensor->status_fd);
    g_free(sensor->name);
    g_free(sensor->role);
    g_free(sensor->origin);
    g_free(sensor);
}
