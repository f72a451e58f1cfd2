/* firings.h: says who is behind each timer, interrupt and waking of a task, and counts them. */
#pragma once

#include "base/index.h"
#include "trace/scene.h"

typedef struct {
    uint32_t cause, source; /* labels; a cause of 0 is no blame at all */
    uint32_t thread, stack;
} wl_blame;

/* How much a firing says about why an idle CPU woke. A later one may say more. */
typedef enum {
    WL_CLUE_NONE,
    WL_CLUE_IPI,          /* a task that another CPU woke may follow */
    WL_CLUE_TIMER_IRQ,    /* the timer will follow */
    WL_CLUE_TICK,         /* it may have been set for a timer of the wheel */
    WL_CLUE_DELAYED_WORK, /* the work will follow */
    WL_CLUE_FINAL,
} wl_clue;

/* What one CPU's interrupt code is doing. Zero it to start. */
typedef struct {
    wl_blame blame;
    wl_clue clue;
    uint64_t serial; /* tells one firing from the next */
    uint64_t time_ns;
    bool is_unwritten;
    bool wants_owner;     /* it is the timer of whichever task it wakes */
    uint32_t queued_work; /* the label of work that a worker is about to be woken for */
} wl_firing;

typedef struct {
    const wl_scene *scene;
    wl_index *timer_index, *task_index;
    GArray *timers;  /* wl_blame: who armed each */
    GArray *wakings; /* wl_blame: why each task that has yet to run was woken */
    bool has_waking_events;
} wl_firings;

void wl_firings_init(wl_firings *firings, const wl_scene *scene);
void wl_firings_clear(wl_firings *firings);

/* Updates the firing of the event's CPU. */
void wl_firings_take(wl_firings *firings, wl_firing *firing, const wl_trace_event *event);

/* Counts the firing, if that is still to do. */
void wl_firings_write(const wl_firings *firings, wl_firing *firing, uint32_t cpu);

/* Why a task that now runs was woken. */
wl_blame wl_firings_take_waking(wl_firings *firings, uint64_t tid);

/* After a loss, what was remembered may have been replaced unseen. */
void wl_firings_forget(wl_firings *firings);

wl_blame wl_blame_for(const wl_scene *scene, const char *cause, const char *source);

/* Puts it on a task. The collector has a row of its own. */
wl_blame wl_blame_on(const wl_scene *scene, wl_blame blame, wl_traced_task owner, uint32_t stack);

/* The callbacks of the timers that tasks set, and what to call each. The last row is NULL. */
typedef struct {
    const char *callback, *source;
} wl_user_timer;
extern const wl_user_timer wl_user_timers[];
