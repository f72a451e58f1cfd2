/* unwinder.h: walks a copied user stack from the sampled instruction to the thread's entry. */
#pragma once

#include "unwind/cfi.h"

/* An instruction that stacks pass through. */
typedef struct {
    wl_rule rule;
    uint32_t frame; /* the provider's own number for it */
} wl_code_site;

typedef struct {
    uint32_t *frames; /* filled innermost first */
    size_t capacity;
    size_t count;
} wl_walk;

typedef struct wl_code_provider wl_code_provider;

/* One frame that a runtime is to step out of. */
typedef struct {
    const wl_code_provider *provider;
    wl_registers *registers; /* to become the caller's */
    const wl_stack_copy *stack;
    bool was_interrupted; /* if not, the pc is a return address */
    wl_walk *walk;        /* has room for one frame */
} wl_step;

/* Knows the code of one process. */
struct wl_code_provider {
    /* The site at an address, or NULL if nothing executable is there. It lasts until the next
     * call. */
    const wl_code_site *(*site_at)(void *context, uint64_t address);
    /* Whether code at `callee` can have been called from just before `return_address`. */
    bool (*may_return_to)(void *context, uint64_t return_address, uint64_t callee);
    /* For a site with WL_RULE_RUNTIME, whose frame may depend on more than the address: adds the
     * frame to the walk, if there is one, and steps to its caller. */
    wl_walk_status (*step)(void *context, const wl_step *step);
    void *context;
};

/* Appends to `walk` and never allocates. The registers are used up. */
wl_walk_status wl_unwind(const wl_code_provider *provider, wl_registers *registers,
                         const wl_stack_copy *stack, wl_walk *walk);
