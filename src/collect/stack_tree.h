/* stack_tree.h: numbers stacks, and writes only the part of each that is new.
 *
 * It remembers a fixed number of nodes, so that its memory does not grow with the run. A forgotten
 * stack is written again under a new number, which costs a few bytes and changes no result. */
#pragma once

#include <glib.h>

#include "capture/record.h"

enum {
    WL_MAX_STACK_DEPTH = 4400 /* 64 KB of the smallest frames, and the kernel's on top */
};

typedef struct wl_stack_tree wl_stack_tree;

wl_stack_tree *wl_stack_tree_new(wl_sink sink, guint lanes);
void wl_stack_tree_free(wl_stack_tree *tree);

/* The node for frames given innermost first. Stacks that are likely to share their outer frames,
 * such as those of one CPU, should use one lane. */
uint32_t wl_stack_tree_add(wl_stack_tree *tree, guint lane, const uint32_t *frames, size_t count);
