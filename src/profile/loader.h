/* loader.h: what a profile needs only while it takes records. Private to this folder.
 *
 * Each function checks a record against those before it, and returns false if it does not fit. */
#pragma once

#include "profile/profile.h"

typedef struct {
    uint32_t name, file, line, class_name;
    bool is_placeholder;
} wl_loaded_function;

struct wl_profile_loader {
    GArray *labels, *files;      /* text ids by number */
    GArray *functions, *methods; /* wl_loaded_function by number */
    GArray *clocks;              /* wl_clock_record */
    uint64_t start_ns, end_ns;
    /* Unless it is a digest, these stay empty. An event's position is its number in its kind's
     * index.
     */
    wl_index *digests[WL_EVENT_KINDS], *digest_parts;
    wl_index *notes;
    bool has_refused;
};

wl_profile_loader *wl_profile_loader_new(void);
void wl_profile_loader_free(wl_profile_loader *loader);

/* The text id of a label or file number, or WL_NO_VALUE for 0. */
static inline bool wl_loader_text(const GArray *ids, uint64_t number, uint32_t *id)
{
    if (number < ids->len)
        *id = g_array_index(ids, uint32_t, number);
    return number < ids->len;
}

/* A number that must fit 32 bits, as a pid or a CPU does. */
static inline uint32_t wl_loader_value(uint64_t number)
{
    return (uint32_t)MIN(number, WL_NO_VALUE);
}

/* load_code.c */
bool wl_load_module(wl_profile *profile, const wl_record *record);
bool wl_load_frame(wl_profile *profile, const wl_record *record);
bool wl_load_stack(wl_profile *profile, const wl_record *record);
bool wl_load_function(wl_profile *profile, const wl_record *record);
bool wl_load_names(wl_profile *profile, const wl_record *record);
bool wl_load_method(wl_profile *profile, const wl_record *record);
bool wl_load_jit_names(wl_profile *profile, const wl_record *record);
bool wl_load_source(wl_profile *profile, const wl_record *record);
bool wl_load_code(wl_profile *profile, const wl_record *record);
bool wl_load_symbol(wl_profile *profile, const wl_record *record);

/* load_events.c */
bool wl_load_sample(wl_profile *profile, const wl_record *record);
bool wl_load_cpu_time(wl_profile *profile, const wl_record *record);
bool wl_load_track(wl_profile *profile, const wl_record *record);
bool wl_load_span(wl_profile *profile, const wl_record *record);
bool wl_load_wakeup(wl_profile *profile, const wl_record *record);

/* time_axis.c: moves events from the monotonic clock to the profile's axis, and sets its length. */
void wl_set_time_axis(wl_profile *profile);
