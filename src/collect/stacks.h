/* stacks.h: turns the registers and stack bytes of a sample into a numbered stack. */
#pragma once

#include "collect/sample.h"
#include "collect/tasks.h"

typedef struct wl_stacks wl_stacks;

wl_stacks *wl_stacks_new(wl_sink sink, wl_modules *modules, guint cpu_count);
void wl_stacks_free(wl_stacks *stacks);

typedef struct {
    uint32_t node;
    uint32_t innermost_frame;
} wl_stack;

/* Uses up the sample's registers. A stack that does not reach the thread's entry gets a root that
 * says why. */
wl_stack wl_stacks_add(wl_stacks *stacks, wl_thread *thread, wl_sample *sample);

/* The stack that stands for time without samples: WL_MODULE_HIDDEN_KERNEL or _UNSAMPLED. */
uint32_t wl_stacks_placeholder(wl_stacks *stacks, wl_module_kind kind);
