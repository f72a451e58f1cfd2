/* row_types.h: the table of what a row of the timeline can show. Private to this folder. */
#pragma once

#include "analysis/timeline/timeline.h"

/* An event as a row sees it: an amount spread evenly over a time. */
typedef struct {
    double start_ns, end_ns;
    double amount;
    double base; /* of a level, which is the sum of amounts over the sum of these */
} wl_piece;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): few rows, in the order that reads best
typedef struct {
    const char *id, *group;
    wl_row_kind kind;
    /* Sets the amount and the base, and may move the times. Fails if the event tells nothing. */
    bool (*measure)(const wl_event *event, wl_piece *piece);
    const char *series; /* the name of the only one; NULL makes one for each label */
    const char *unit;
    wl_track_kind track;   /* 0 for rows that are not tracks */
    double scale, offset;  /* from a level to the unit */
    bool hides_if_nothing; /* there are many such tracks, and most never do anything */
} wl_row_type;

/* In the order shown. */
typedef enum {
    WL_ROWS_THREAD,
    WL_ROWS_MORE_THREADS,
    WL_ROWS_GC_PAUSES,
    WL_ROWS_WAKEUPS,
    WL_ROWS_FIRINGS,
    WL_ROWS_IDLE,
    WL_ROWS_HARDWARE_IDLE,
    WL_ROWS_FREQUENCY,
    WL_ROWS_POWER,
    WL_ROWS_TEMPERATURE,
    WL_ROWS_THROTTLING,
    WL_ROWS_DEVICE,
    WL_ROWS_DEVICE_FREQUENCY,
    WL_ROWS_WAKEUP_SOURCE,
    WL_ROWS_BACKLIGHT,
    WL_ROWS_SUPPLY,
    WL_ROWS_OTHER_THREAD,
    WL_ROWS_MORE_OTHER_THREADS,
    WL_ROWS_SUSPEND,
    WL_ROW_TYPES,
} wl_row_type_number;

extern const wl_row_type wl_row_types[WL_ROW_TYPES];

/* The labels of the suspend row's events, which are no texts of the profile. */
enum {
    WL_LABEL_AWAKE,
    WL_LABEL_SUSPENDED
};

static inline bool wl_measure(const wl_row_type *type, const wl_event *event, wl_piece *piece)
{
    piece->start_ns = (double)event->start_ns;
    piece->end_ns = piece->start_ns + (double)MAX(event->duration_ns, 1);
    piece->base = 0;
    return type->measure(event, piece) && piece->end_ns > piece->start_ns;
}

/* A level in its unit; NAN without a base. */
double wl_level(const wl_row_type *type, double amount, double base);

const char *wl_series_name(const wl_profile *profile, const wl_row_type *type, uint32_t label);
