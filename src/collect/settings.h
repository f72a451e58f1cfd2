/* settings.h: the knobs of a recording. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WL_SAMPLER_AUTO,
    WL_SAMPLER_CYCLES,
    WL_SAMPLER_CPU_CLOCK,
} wl_sampler;

typedef struct {
    bool cpu_sampling;
    double sampling_interval_ms;
    int sampler; /* wl_sampler */
    bool stacks;
    bool kernel_stacks;
    double stack_size_kb;
    bool jit_names;
    bool jit_flags;
    bool sleep_data;
    bool frequency_data;
    bool meters;
    bool platform_data;
    bool timeline;
    double poll_interval_ms;
} wl_settings;

/* Whether the recording is about power, and so must not itself keep an idle CPU awake. */
static inline bool wl_settings_watch_power(const wl_settings *settings)
{
    return settings->sleep_data || settings->frequency_data || settings->meters ||
           settings->platform_data;
}

typedef enum {
    WL_KNOB_SWITCH,
    WL_KNOB_NUMBER,
    WL_KNOB_CHOICE,
} wl_knob_type;

typedef struct {
    const char *name;
    const char *description;
    wl_knob_type type;
    size_t offset; /* in wl_settings */
    const char *initial;
    double least, most;
    const char *const *choices; /* ends in NULL */
} wl_knob;

extern const wl_knob wl_knobs[];
extern const size_t wl_knob_count;

void wl_settings_init(wl_settings *settings);

/* Takes each knob that `other` has moved from its initial value. */
void wl_settings_merge(wl_settings *settings, const wl_settings *other);

/* Applies "KNOB=VALUE". */
bool wl_settings_assign(wl_settings *settings, const char *assignment, GError **error);

/* The knob's value as a user would type it. The caller frees it. */
char *wl_knob_value(const wl_knob *knob, const wl_settings *settings);
