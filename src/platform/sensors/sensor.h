/* sensor.h: one part of the machine that sysfs describes, and how to read it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define WL_NO_READING UINT64_MAX
#define WL_NO_CPU UINT32_MAX

/* Counters give totals since boot in `time_ns` and `entries`; levels give one row, as of now. */
typedef enum {
    WL_SENSOR_DEVICE,         /* counters by state; number: 1 if it may not suspend, else 0 */
    WL_SENSOR_DEVFREQ_TIMES,  /* counters by number: kHz */
    WL_SENSOR_DEVFREQ,        /* level; number: kHz */
    WL_SENSOR_CPUFREQ_TIMES,  /* counters by number: kHz */
    WL_SENSOR_CPUFREQ,        /* level; number: kHz */
    WL_SENSOR_PACKAGE_C10,    /* counter */
    WL_SENSOR_SYSTEM_S0IX,    /* counter */
    WL_SENSOR_TEMPERATURE,    /* level; number: millikelvin */
    WL_SENSOR_THROTTLE,       /* counter */
    WL_SENSOR_COOLING,        /* level; number: the cooling step, 0 for none */
    WL_SENSOR_WAKEUP_SOURCE,  /* counter */
    WL_SENSOR_BACKLIGHT,      /* level; number: thousandths */
    WL_SENSOR_EXTERNAL_POWER, /* level; state */
    WL_SENSOR_BATTERY,        /* level; state, and number: percent */
    WL_SENSOR_KINDS,
} wl_sensor_kind;

enum {
    WL_SENSOR_FILES = 2,
    WL_SENSOR_MOST_ROWS = 256,
};

typedef struct {
    wl_sensor_kind kind;
    char *name, *role;
    char *origin; /* its first file, below the root */
    uint32_t cpu;
    int open_error;    /* an errno if it exists but cannot be opened */
    bool is_intrusive; /* reading it wakes a disk, or is one of many that each wake a CPU */
    bool is_costly;    /* reading it wakes one CPU */
    int64_t parameter; /* a backlight's full brightness; for a device, 1 if it may not suspend */
    int fds[WL_SENSOR_FILES]; /* the second may be -1 */
    int status_fd;            /* its device's runtime_status, or -1 */
} wl_sensor;

typedef struct {
    const char *state;                 /* static, or NULL */
    uint64_t number, time_ns, entries; /* each may be WL_NO_READING */
} wl_sensor_row;

typedef struct {
    size_t count;
    wl_sensor_row rows[WL_SENSOR_MOST_ROWS];
} wl_sensor_reading;

typedef enum {
    WL_SENSOR_OK,
    WL_SENSOR_ASLEEP, /* not read, since that would wake its device */
    WL_SENSOR_GONE,
    WL_SENSOR_DENIED,
    WL_SENSOR_GARBAGE,
} wl_sensor_result;

/* Opens one or two files in `folder`, which starts with `root`. NULL if the first does not exist.
 * Copies `name` and `role`; a NULL role is "". */
wl_sensor *wl_sensor_new(wl_sensor_kind kind, const char *root, const char *folder,
                         const char *first, const char *second, const char *name, const char *role);
void wl_sensor_free(wl_sensor *sensor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_sensor, wl_sensor_free)

wl_sensor_result wl_sensor_read(const wl_sensor *sensor, wl_sensor_reading *reading);
