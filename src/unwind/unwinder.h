/* unwinder.h: walks a copied user stack from the sampled instruction to the thread's entry. */
#pragma once

#include "unwind/cfi.h"

/* An instruction that stacks pass through. */
typedef struct {
    wl_rule rule;
    uint32_t frame; /* the provider's own number for it */
} wl_code_site;

/* Knows the code of one process. */
typedef struct {
    /* The site at an address, or NULL if nothing executable is there. It lasts until the next
     * call. */
    const wl_code_site *(*site_at)(void *context, uint64_t address);
    /* Whether code at `callee` can have been called from just before `return_address`. */
    bool (*may_return_to)(void *context, uint64_t return_address, uint64_t callee);
    void *context;
} wl_code_provider;

typedef struct {
    uint32_t *frames; /* filled innermost first */
    size_t capacity;
    size_t count;
} wl_walk;

/* Appends to `walk` and never allocates. The registers are used up. */
wl_walk_status wl_unwind(const wl_code_provider *provider, wl_registers *registers,
                         const wl_stack_copy *stack, wl_walk *walk);
