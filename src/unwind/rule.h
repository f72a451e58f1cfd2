/* rule.h: a call-frame rule in a few bytes, and how to apply it. */
#pragma once

#include "unwind/state.h"

typedef enum {
    WL_RULE_NONE,      /* the code has no rules */
    WL_RULE_ENTRY,     /* a thread starts here, so there is no caller */
    WL_RULE_OFFSETS,   /* nearly all code: everything is at a fixed distance from one register */
    WL_RULE_GENERAL,   /* anything else, such as a PLT stub */
    WL_RULE_SIGNAL,    /* general, and the caller was interrupted rather than making a call */
    WL_RULE_SIGRETURN, /* the same, but the registers are read from the kernel's signal frame */
    WL_RULE_RUNTIME,   /* a language's runtime lays the frame out; see wl_code_provider.step */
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

/* Turns a frame's registers into its caller's. The rule must not be NONE, ENTRY or RUNTIME. */
wl_walk_status wl_rule_apply(const wl_rule *rule, wl_registers *registers,
                             const wl_stack_copy *stack);

/* Corrects a stack pointer that is only a lower bound, if the rule's frame has a frame record. */
void wl_rule_recover_stack_pointer(const wl_rule *rule, wl_registers *registers);
