/* record.h: the records that a .wlp file holds; docs/file-format.md gives their encoding.
 *
 * Modules, frames, stack nodes, files, functions, methods, labels and tracks are numbered from 1 in
 * the order of their records, and 0 means none. A record refers only to records before it. Times
 * are on the recording machine's CLOCK_MONOTONIC. Strings are never NULL, and are borrowed, like
 * lists and bytes, for the length of the call that passes the record.
 *
 * The numbers in these enums are in users' files: add to them, never change them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/cursor.h"

#define WL_UNKNOWN UINT64_MAX
#define WL_UNKNOWN_FUNCTION "[unknown]"

typedef enum {
    WL_RECORD_PROPERTY = 1,
    WL_RECORD_STAT = 2,
    WL_RECORD_NOTE = 3,
    WL_RECORD_CLOCK = 4,
    WL_RECORD_START = 5,
    WL_RECORD_END = 6,
    WL_RECORD_LABEL = 7,
    WL_RECORD_PROCESS = 8,
    WL_RECORD_THREAD = 9,
    WL_RECORD_MODULE = 10,
    WL_RECORD_FRAME = 11,
    WL_RECORD_STACK = 12,
    WL_RECORD_SAMPLE = 13,
    WL_RECORD_CPU_TIME = 14,
    WL_RECORD_FILE = 15,
    WL_RECORD_FUNCTION = 16,
    WL_RECORD_NAMES = 17,
    WL_RECORD_SOURCE = 18,
    WL_RECORD_CODE = 19,
    WL_RECORD_SYMBOL = 20,
    WL_RECORD_TRACK = 21,
    WL_RECORD_SPAN = 22,
    WL_RECORD_WAKEUP = 23,
    WL_RECORD_METHOD = 24,
    WL_RECORD_JIT_NAMES = 25,
    WL_RECORD_SEARCH_PATH = 26,
    WL_RECORD_TYPE_END,
} wl_record_type;

typedef enum {
    WL_NOTE_INFO = 0,
    WL_NOTE_WARNING = 1,
} wl_note_level;

typedef enum {
    WL_MODULE_FILE = 0,      /* frames are offsets into an ELF file */
    WL_MODULE_KERNEL = 1,    /* frames are addresses; the build id is the boot's id */
    WL_MODULE_VDSO = 2,      /* frames are offsets into the kernel's vdso image */
    WL_MODULE_ANONYMOUS = 3, /* unmapped code, or that of an unknown JIT; frames are addresses */
    /* One process's generated code. Frames are positions in a space where each piece of code has a
     * range of its own for good, though the process reuses its address. */
    WL_MODULE_JIT = 4,
    /* The rest hold no code. Each has one frame, which stands for what was not seen. */
    WL_MODULE_CUT = 5, /* the root of incomplete stacks; the path is why they were cut */
    WL_MODULE_HIDDEN_KERNEL = 6,
    WL_MODULE_UNSAMPLED = 7,
} wl_module_kind;

/* How a frame of a WL_MODULE_JIT ran. */
typedef enum {
    WL_JIT_COMPILED = 0,
    WL_JIT_INTERPRETED = 1,
    WL_JIT_STUB = 2, /* the runtime's own glue and intrinsics */
} wl_jit_kind;

/* What a track's spans mean. Unless it says otherwise, `amount` is the nanoseconds spent in `state`
 * or at `number`, and `entries` how often that was entered. */
typedef enum {
    WL_TRACK_CPU_IDLE = 1,         /* state: WL_STATE_ACTIVE or a sleep state; number: its index */
    WL_TRACK_CPU_FREQUENCY = 2,    /* number: kHz; state: WL_STATE_ACTIVE, _IDLE or 0 for either */
    WL_TRACK_HARDWARE_IDLE = 3,    /* name: "core", "package", ...; state: "C6" and so on */
    WL_TRACK_METER = 4,            /* amount: microjoules */
    WL_TRACK_DEVICE = 5,           /* state: runtime power state; number: 1 if kept on */
    WL_TRACK_DEVICE_FREQUENCY = 6, /* number: kHz */
    WL_TRACK_TEMPERATURE = 7,      /* number: millikelvin */
    WL_TRACK_THROTTLING = 8,       /* entries: times; amount: time so; number: a cooler's step */
    WL_TRACK_WAKEUP_SOURCE = 9,    /* amount: time held; entries: times taken */
    WL_TRACK_BACKLIGHT = 10,       /* number: thousandths of full brightness */
    WL_TRACK_POWER_SUPPLY = 11,    /* state: "online", "Discharging" and so on; number: percent */
    WL_TRACK_GC_PAUSES = 12,       /* name: the process; amount: time paused */
} wl_track_kind;

#define WL_STATE_ACTIVE "active"
#define WL_STATE_IDLE "idle"

/* The causes of wake-ups. */
#define WL_CAUSE_TIMER "timer"
#define WL_CAUSE_IRQ "irq"
#define WL_CAUSE_IPI "ipi"
#define WL_CAUSE_WORKQUEUE "workqueue"
#define WL_CAUSE_SCHEDULER "scheduler"
#define WL_CAUSE_COLLECTOR "collector"
#define WL_CAUSE_UNKNOWN "unknown"

/* The paths of WL_MODULE_CUT. */
#define WL_CUT_TOO_DEEP "too-deep"
#define WL_CUT_UNREADABLE "unreadable"
#define WL_CUT_NO_RULES "no-rules"
#define WL_CUT_BAD_FRAME "bad-frame"
#define WL_CUT_OTHER_ABI "other-abi"
#define WL_CUT_STACKS_OFF "stacks-off"

/* Property keys. */
#define WL_PROPERTY_VERSION "version"
#define WL_PROPERTY_TARGET "target" /* the command line, "pid N (name)" or "whole system" */
#define WL_PROPERTY_ANALYSIS "analysis"
#define WL_PROPERTY_ARCH "arch"
#define WL_PROPERTY_KERNEL "kernel"
#define WL_PROPERTY_CPU_MODEL "cpu_model"
#define WL_PROPERTY_SAMPLER "sampler"
#define WL_PROPERTY_NAMES "names" /* "dwarf", or "symbols" if the recorder could read no DWARF */

/* Stat keys. */
#define WL_STAT_CPUS "cpus"
#define WL_STAT_SAMPLE_PERIOD_NS "sample_period_ns"
#define WL_STAT_LOST "lost"
#define WL_STAT_COLLECTOR_CPU_NS "collector_cpu_ns"
#define WL_STAT_ACCOUNTED_CPU_NS "accounted_cpu_ns" /* the kernel's own total for the target */
#define WL_STAT_EXIT_STATUS "exit_status"
#define WL_STAT_COUNT_PREFIX "count." /* then an event's name: how many of them there were */
/* Present when wake-ups from idle were traced: how much of each sleep counts as too shallow. */
#define WL_STAT_SHALLOW_SLEEP_NS "shallow_sleep_ns"

typedef struct {
    const uint32_t *items;
    size_t count;
} wl_list;

/* A later property or stat replaces an earlier one with its key. */
typedef struct {
    const char *key;
    const char *value;
} wl_property_record;

typedef struct {
    const char *key;
    uint64_t value;
} wl_stat_record;

typedef struct {
    uint64_t level; /* wl_note_level */
    const char *code;
    const char *text;
} wl_note_record;

/* Three clocks read together. Everything up to this time is in the file. */
typedef struct {
    uint64_t monotonic_ns;
    uint64_t boot_ns;
    uint64_t wall_ns;
} wl_clock_record;

/* The start or the end of the recording. A file with no end was cut off. */
typedef struct {
    uint64_t time_ns;
} wl_instant_record;

/* A label, such as an event's name, or a source file's path. */
typedef struct {
    const char *text;
} wl_text_record;

/* Processes and threads carry their number, so that a later record can rename them. An exec starts
 * a new process and thread under the same pid. */
typedef struct {
    uint64_t id;
    uint64_t pid;
    const char *name;
    uint64_t is_bystander; /* it was seen on the machine, but is not what the user asked about */
} wl_process_record;

typedef struct {
    uint64_t id;
    uint64_t process;
    uint64_t tid;
    const char *name;
} wl_thread_record;

typedef struct {
    uint64_t kind; /* wl_module_kind */
    const char *path;
    const char *build_id;
    uint64_t size_bytes; /* with modified_ns, identifies a file that has no build id */
    uint64_t modified_ns;
} wl_module_record;

/* A caller's frame points at the last byte of its call instruction, not at the return address. */
typedef struct {
    uint64_t module;
    uint64_t offset;
} wl_frame_record;

/* Adds one stack node for each frame, each called by the one before and the first by `parent`. */
typedef struct {
    uint64_t parent;
    wl_list frames;
} wl_stack_record;

typedef struct {
    uint64_t time_ns;
    uint64_t thread;
    uint64_t cpu;
    uint64_t stack;
    uint64_t cpu_ns; /* the CPU time that the sample stands for */
    uint64_t event;  /* a label */
    uint64_t period; /* in the event's own unit */
} wl_sample_record;

/* CPU time that a thread used at some point in a span, and that no sample stands for. */
typedef struct {
    uint64_t time_ns;
    uint64_t duration_ns;
    uint64_t thread;
    uint64_t cpu; /* or WL_UNKNOWN */
    uint64_t stack;
    uint64_t cpu_ns;
} wl_cpu_time_record;

/* A part of the machine whose state or reading changes with time. */
typedef struct {
    uint64_t kind; /* wl_track_kind */
    const char *name;
    uint64_t cpu;       /* or WL_UNKNOWN */
    const char *origin; /* where its data comes from: a tracepoint, a PMU or a file */
    const char *role;   /* for a meter, what it covers; for a device, what it is; else "" */
} wl_track_record;

/* Part of what a track did during a span of time. A traced state fills its span exactly; polled
 * counters give one record for each state, all with the same span. Where a track has no span,
 * nothing is known. Spans need not come in time order. */
typedef struct {
    uint64_t time_ns;
    uint64_t duration_ns;
    uint64_t track;
    uint64_t state;  /* a label, or 0 */
    uint64_t number; /* these three may be WL_UNKNOWN */
    uint64_t amount;
    uint64_t entries;
} wl_span_record;

/* Something that can wake a CPU. With a duration, it sums up that span of time. */
typedef struct {
    uint64_t time_ns;
    uint64_t duration_ns;
    uint64_t cpu;
    uint64_t cause;  /* a label: "timer", "irq", ... */
    uint64_t source; /* a label: which one */
    uint64_t thread; /* who is behind it, and from where; either may be 0 */
    uint64_t stack;
    uint64_t firings;
    uint64_t wakeups; /* how many idle periods it ended */
    uint64_t cost_ns; /* the deep sleep that they cost */
} wl_wakeup_record;

typedef struct {
    const char *name;
    uint64_t is_placeholder; /* the name is made up from an address */
    uint64_t file;           /* where it is declared */
    uint64_t line;
} wl_function_record;

enum {
    WL_NAMES_STRIDE = 3,      /* function, file, line */
    WL_CODE_LINES_STRIDE = 3, /* bytes from the code's start, file (a JIT's: method), line */
    WL_JIT_NAMES_STRIDE = 2,  /* method, line */
};

typedef struct {
    uint64_t frame;
    wl_list chain; /* innermost function first; empty when the frame has no name to find */
} wl_names_record;

/* A function of generated code. Only the running process knows these, so the recorder writes them
 * itself, apart from the files and functions that a resolver numbers. */
typedef struct {
    const char *name;
    const char *class_name; /* these two may be "" */
    const char *file;       /* a Java file goes by its package's folder: "com/example/App.java" */
    uint64_t line;          /* its first */
} wl_method_record;

typedef struct {
    uint64_t frame;
    uint64_t kind; /* wl_jit_kind */
    wl_list chain; /* innermost method first; all but the last are inlined */
} wl_jit_names_record;

#define WL_JAVA_MODULE "java.jit"

/* A folder or an archive that a JVM takes classes from, in its order; their source may be nearby.
 * Or else, by its name, a project's build file, a launched .java file or the JDK's lib/src.zip. */
typedef struct {
    uint64_t module;
    const char *path;
} wl_search_path_record;

/* Whole lines of a source file. */
typedef struct {
    uint64_t file;
    uint64_t first_line;
    uint64_t is_newer_than_binary;
    const char *text;
    uint64_t module; /* 0 for all; two JVMs may each have a file of their own at one path */
} wl_source_record;

/* The machine code of one function. */
typedef struct {
    uint64_t module;
    uint64_t offset;
    uint64_t address;
    uint64_t elf_machine;
    wl_bytes bytes;
    wl_list lines;
} wl_code_record;

/* Names an address that stored code calls. */
typedef struct {
    uint64_t module;
    uint64_t address;
    const char *name;
} wl_symbol_record;

typedef struct {
    wl_record_type type;
    union {
        wl_property_record property;
        wl_stat_record stat;
        wl_note_record note;
        wl_clock_record clock;
        wl_instant_record instant;
        wl_text_record text;
        wl_process_record process;
        wl_thread_record thread;
        wl_module_record module;
        wl_frame_record frame;
        wl_stack_record stack;
        wl_sample_record sample;
        wl_cpu_time_record cpu_time;
        wl_function_record function;
        wl_names_record names;
        wl_source_record source;
        wl_code_record code;
        wl_symbol_record symbol;
        wl_track_record track;
        wl_span_record span;
        wl_wakeup_record wakeup;
        wl_method_record method;
        wl_jit_names_record jit_names;
        wl_search_path_record search_path;
    };
} wl_record;

/* Takes records in order. `put` returns false for one that contradicts those before it. */
typedef struct {
    bool (*put)(void *context, const wl_record *record);
    void *context;
} wl_sink;

/* WL_PUT(sink, FRAME, .frame = {module, offset}) */
#define WL_PUT(sink, kind, ...)                                                                    \
    (sink).put((sink).context, &(wl_record){.type = WL_RECORD_##kind, __VA_ARGS__})
