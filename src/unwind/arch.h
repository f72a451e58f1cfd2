/* arch.h: all that the unwinder knows about one CPU architecture. Each has a file arch_NAME.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cursor.h"

enum {
    WL_WORD_BYTES = 8,
    WL_MAX_REGISTERS = 32,
    WL_KEPT_REGISTERS = 6,
    WL_MAX_CALL_BYTES = 8,
};

/* Registers by their DWARF numbers. */
typedef struct {
    uint64_t pc;
    uint64_t values[WL_MAX_REGISTERS];
    uint32_t known; /* one bit a register */
} wl_registers;

typedef enum {
    WL_NOT_A_CALL,
    WL_DIRECT_CALL,
    WL_INDIRECT_CALL,
} wl_call_kind;

typedef struct {
    uint64_t perf_register_mask; /* for sample_regs_user */
    uint16_t elf_machine;
    uint8_t register_count;
    uint8_t stack_pointer;
    uint8_t frame_pointer;
    /* The callee-saved registers that real code bases a frame on, the frame pointer first.
     * Cached rules track these. */
    uint8_t kept[WL_KEPT_REGISTERS];
    /* Whether a call pushes its return address; if not, it is in `link_register`. */
    bool call_pushes;
    uint8_t link_register;
    /* For a link register: the part of .plt that, unlike the stubs after it, uses the stack. */
    uint8_t plt_header_bytes;
    /* Where the code that ends a signal handler has no usable rules: its two instructions, and how
     * far above the stack pointer the kernel saved the registers. Otherwise 0. */
    uint64_t signal_return_code;
    uint16_t signal_registers_offset;
} wl_arch;

extern const wl_arch wl_host_arch;

/* Reads the registers of perf_register_mask from a sample, or from a signal frame. */
void wl_arch_read_registers(wl_cursor *sample, wl_registers *registers);

/* Whether these are the registers that clone gives a new thread, if the rules there are the
 * parent's. */
bool wl_arch_is_new_thread(const wl_registers *registers);

/* A saved return address without any pointer authentication code. */
uint64_t wl_arch_strip_signature(uint64_t return_address);

/* Whether the bytes before `return_address` end in a call, and for a direct one, its target. */
wl_call_kind wl_arch_call_before(const uint8_t bytes[WL_MAX_CALL_BYTES], uint64_t return_address,
                                 uint64_t *target);
