/* cfi.h: one binary's call-frame rules, taken from libdw and packed into a few bytes each. */
#pragma once

#include "platform/elf_file.h"
#include "unwind/state.h"

typedef enum {
    WL_RULE_NONE,    /* the code has no rules */
    WL_RULE_ENTRY,   /* a thread starts here, so there is no caller */
    WL_RULE_OFFSETS, /* nearly all code: everything is at a fixed distance from one register */
    WL_RULE_GENERAL, /* anything else, such as a PLT stub */
    WL_RULE_SIGNAL,  /* general, and the caller was interrupted rather than making a call */
} wl_rule_kind;

/* How to get from a frame to its caller's. It lives as long as its wl_cfi. */
typedef struct {
    uint8_t kind; /* wl_rule_kind */
    uint8_t cfa_register;
    /* Slots count words from the canonical frame address; 0 is "still in its register". */
    int16_t return_slot;
    int16_t kept_slots[WL_KEPT_REGISTERS];
    union {
        int64_t cfa_offset;
        void *general;
    };
} wl_rule;

typedef struct wl_cfi wl_cfi;

/* Takes `file`. Reads no rules until one is asked for. */
wl_cfi *wl_cfi_new(wl_elf_file *file);
void wl_cfi_free(wl_cfi *cfi);

/* The rule at a file offset. This is slow, so keep the result. */
wl_rule wl_cfi_rule(wl_cfi *cfi, uint64_t offset);

/* Turns a frame's registers into its caller's. The rule must not be NONE or ENTRY. */
wl_walk_status wl_rule_apply(const wl_rule *rule, wl_registers *registers,
                             const wl_stack_copy *stack);

/* Checks a guessed return address, as a file offset: does a call end there that may have led to
 * code without rules? `callee_distance` is that code's address minus the return address. */
bool wl_cfi_may_return_to(wl_cfi *cfi, uint64_t offset, int64_t callee_distance);
