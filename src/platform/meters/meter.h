/* meter.h: one thing that measures energy, and the joules between two of its readings. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WL_METER_OK,
    WL_METER_WAITING, /* nothing to tell yet; a later interval takes in this time */
    /* The rest leave a gap. */
    WL_METER_GONE,
    WL_METER_GARBAGE,
    WL_METER_RESET,
    WL_METER_LATE,
    WL_METER_ASLEEP,
    WL_METER_PLUGGED_IN,
    WL_METER_SUSPENDED,
    WL_METER_STUCK,
    WL_METER_DEAD,
    WL_METER_STATUS_COUNT,
} wl_meter_status;

typedef enum {
    WL_READING_COUNTER, /* rises by one for each `unit_uj` */
    WL_READING_GAUGE,   /* likewise, but may move in steps that are many seconds apart */
    WL_READING_POWER,   /* microwatts */
    WL_READING_STANDBY, /* 0 microwatts, for certain */
} wl_reading_kind;

typedef struct {
    wl_meter_status status; /* the rest counts only with WL_METER_OK */
    wl_reading_kind kind;
    int64_t value;
    double unit_uj;
    uint64_t time_ns;
} wl_reading;

enum {
    WL_METER_FILES = 6
};

typedef struct wl_meter wl_meter;
struct wl_meter {
    char *name, *origin;
    const char *role; /* docs/meters.md lists them */
    /* These are set by the file that finds the meter. */
    wl_reading (*read)(const wl_meter *meter);
    int files[WL_METER_FILES]; /* descriptors or -1; `read` knows which is which */
    GArray *more_files;        /* likewise */
    void *shared;              /* with other meters; may be NULL */
    GDestroyNotify release_shared;
    double unit_uj;
    int64_t range;        /* where a counter wraps; 0 if it does not */
    bool never_rests;     /* what it covers always draws power, so no change means no news */
    const wl_meter *twin; /* may be the same counter under another name */
    /* Private. */
    wl_reading base, previous;
    unsigned readings; /* since the last gap */
    int64_t value_before_reset;
    bool is_in_step;
    uint64_t total_uj, total_ns;
};

/* Takes the two strings. */
wl_meter *wl_meter_new(char *name, const char *role, char *origin,
                       wl_reading (*read)(const wl_meter *meter));
void wl_meter_free(wl_meter *meter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_meter, wl_meter_free)

typedef struct {
    uint64_t start_ns, duration_ns, energy_uj;
} wl_meter_interval;

/* Reads the meter. WL_METER_OK fills `interval`, which ends at `now_ns`. */
wl_meter_status wl_meter_advance(wl_meter *meter, uint64_t now_ns, wl_meter_interval *interval);

/* Makes the next reading a first one. */
void wl_meter_restart(wl_meter *meter);

/* How long it has been read without showing any energy. */
uint64_t wl_meter_waiting_ns(const wl_meter *meter);

/* The longest time between readings in which the counter cannot wrap twice. */
uint64_t wl_meter_longest_poll_ns(const wl_meter *meter);

/* Whether it shows its twin's count. Ask once it has advanced by `advance_uj`, since two counters
 * may start alike. It can take 20 ms if the counts are close. */
bool wl_meter_is_mirror(const wl_meter *meter, uint64_t advance_uj);
