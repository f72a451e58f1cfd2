/* profile.h: a capture in memory.
 *
 * Arrays are indexed by the numbers of the capture, so element 0 of each stands for "none". Texts
 * are interned: equal texts have equal ids. Times count from the start of the recording, on a clock
 * that runs on through suspend. */
#pragma once

#include <glib.h>

#include "base/index.h"
#include "capture/record.h"

/* An unknown text id, pid, CPU, line and so on. */
#define WL_NO_VALUE UINT32_MAX

typedef struct {
    uint32_t pid, name;
    bool is_bystander;
} wl_profile_process;

typedef struct {
    uint32_t process, tid, name;
} wl_profile_thread;

typedef struct {
    wl_module_kind kind;
    uint32_t path, name;
} wl_profile_module;

/* One level of a frame's inline chain. */
typedef struct {
    uint32_t frame;
    uint32_t function, file; /* texts */
    uint32_t line;
    uint32_t declared_line; /* of the function, if it is declared in `file` */
    bool has_real_name;
    uint32_t declared_file;
    uint32_t class_name; /* a text; only methods have one */
} wl_location;

typedef struct {
    uint64_t offset;
    uint32_t module;
    uint32_t first_location, location_count; /* innermost first; never none */
    bool has_names_record;
    uint8_t jit_kind; /* wl_jit_kind, in a WL_MODULE_JIT */
} wl_frame;

typedef struct {
    uint32_t parent, frame;
    uint32_t root_module; /* a WL_MODULE_CUT if the stack is incomplete */
} wl_stack_node;

typedef struct {
    uint32_t file;   /* a text */
    uint32_t module; /* 0 if it holds for all */
    uint32_t first_line;
    bool is_newer_than_binary;
    GStrv lines;
    uint32_t line_count;
} wl_excerpt;

typedef struct {
    uint32_t distance; /* in bytes from the start of the code */
    uint32_t file, line;
} wl_code_line;

typedef struct {
    uint32_t module;
    uint16_t elf_machine;
    uint64_t offset, address;
    GBytes *bytes;
    GArray *lines; /* wl_code_line, in order */
} wl_code;

typedef enum {
    WL_EVENTS_CPU,       /* weight: CPU time in ns; count: samples; label: the sampled event */
    WL_EVENTS_OTHER_CPU, /* the same, for processes that are not the target */
    /* See wl_span_record. weight: the amount, or WL_UNKNOWN; count: entries, or WL_NO_VALUE; label:
     * the state; detail: the number; cpu: the track's. */
    WL_EVENTS_SPAN,
    /* weight: deep sleep lost, in ns; count: firings; label: the cause; detail: the source, a text.
     */
    WL_EVENTS_WAKEUP,
    WL_EVENT_KINDS,
} wl_event_kind;

/* Anything that happened. An event with a duration spreads its weight evenly over it. */
typedef struct {
    uint64_t start_ns;
    uint64_t duration_ns;
    uint64_t weight;
    uint32_t count;
    uint32_t thread, stack;
    uint32_t cpu;
    uint32_t label; /* a text */
    uint32_t detail;
    uint32_t track;
    uint32_t wakeups;
} wl_event;

typedef struct {
    wl_track_kind kind;
    uint32_t cpu;
    uint32_t name, origin, role; /* texts */
} wl_track;

/* A time in which the machine was suspended. No event is inside one. */
typedef struct {
    uint64_t start_ns, duration_ns;
} wl_suspension;

typedef struct {
    wl_note_level level;
    uint32_t code, text;
} wl_profile_note;

/* The values of the key "kind". */
typedef enum {
    WL_KIND_COMPILED = WL_JIT_COMPILED,
    WL_KIND_INTERPRETED = WL_JIT_INTERPRETED,
    WL_KIND_STUB = WL_JIT_STUB,
    WL_KIND_INLINED,
    WL_KIND_NATIVE,
    WL_KIND_KERNEL,
    WL_KINDS,
} wl_location_kind;

typedef struct wl_profile_loader wl_profile_loader;

typedef struct {
    GArray *events[WL_EVENT_KINDS]; /* wl_event, from element 0 on */
    GArray *processes, *threads, *modules, *frames, *stacks, *tracks;
    GArray *locations, *excerpts, *codes, *notes, *suspensions; /* from element 0 on */
    uint64_t elapsed_ns;
    uint64_t started_wall_ns; /* or WL_UNKNOWN */
    bool is_truncated;
    bool is_digest;                 /* see WL_PROFILE_DIGEST */
    uint64_t records_before_misfit; /* how many it took before it refused one */
    uint32_t kind_names[WL_KINDS];  /* texts */
    /* Private. */
    GStringChunk *text;
    GPtrArray *texts;
    GHashTable *text_ids, *properties, *stats;
    wl_index *symbols;
    GArray *symbol_names;
    wl_profile_loader *loader;
} wl_profile;

typedef enum {
    WL_PROFILE_WHOLE,
    /* Merges samples that differ only in their time, CPU and callers, so that memory does not grow
     * with the run. It merges spans and wake-ups likewise, and serves only the summary, with no
     * filter. */
    WL_PROFILE_DIGEST,
} wl_profile_detail;

wl_profile *wl_profile_new(wl_profile_detail detail);
void wl_profile_free(wl_profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_profile, wl_profile_free)

/* Takes a capture's records. After wl_profile_finish it takes only those that resolving adds. */
wl_sink wl_profile_sink(wl_profile *profile);
void wl_profile_finish(wl_profile *profile);

/* Renames static functions that share a name, as "work(a.c)". Call it once all frames are named. */
void wl_profile_tell_namesakes_apart(wl_profile *profile);

uint32_t wl_profile_intern(wl_profile *profile, const char *text);
bool wl_profile_has_text(const wl_profile *profile, const char *text);

/* NULL for WL_NO_VALUE. */
const char *wl_profile_text(const wl_profile *profile, uint32_t id);

/* NULL or WL_UNKNOWN if the capture has none. */
const char *wl_profile_property(const wl_profile *profile, const char *key);
uint64_t wl_profile_stat(const wl_profile *profile, const char *key);
const char *wl_profile_symbol(const wl_profile *profile, uint32_t module, uint64_t address);

/* The keys of the stats, in no order. The caller frees the list but not the keys. */
GList *wl_profile_stat_keys(const wl_profile *profile);

/* The start in ISO 8601, or NULL. The caller frees it. */
char *wl_profile_started(const wl_profile *profile);

/* The stored code that holds a frame, or NULL. */
const wl_code *wl_profile_code_of(const wl_profile *profile, const wl_frame *frame);

/* Whether some frame in code has not been through a resolver. */
bool wl_profile_lacks_names(const wl_profile *profile);

#define WL_PROFILE_ARRAY(accessor, type, member)                                                   \
    static inline const type *accessor(const wl_profile *profile, uint32_t number)                 \
    {                                                                                              \
        return &g_array_index(profile->member, type, number);                                      \
    }
WL_PROFILE_ARRAY(wl_process_at, wl_profile_process, processes)
WL_PROFILE_ARRAY(wl_thread_at, wl_profile_thread, threads)
WL_PROFILE_ARRAY(wl_module_at, wl_profile_module, modules)
WL_PROFILE_ARRAY(wl_frame_at, wl_frame, frames)
WL_PROFILE_ARRAY(wl_stack_at, wl_stack_node, stacks)
WL_PROFILE_ARRAY(wl_track_at, wl_track, tracks)
WL_PROFILE_ARRAY(wl_location_at, wl_location, locations)

static inline bool wl_profile_is_about_power(const wl_profile *profile)
{
    for (guint i = 1; i < profile->tracks->len; i++)
        if (wl_track_at(profile, i)->kind != WL_TRACK_GC_PAUSES)
            return true;
    return false;
}

static inline const wl_profile_module *wl_module_of(const wl_profile *profile,
                                                    const wl_location *location)
{
    return wl_module_at(profile, wl_frame_at(profile, location->frame)->module);
}
