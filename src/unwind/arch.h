/* arch.h: all that the unwinder knows about one CPU architecture. Each has a file arch_NAME.c. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/cursor.h"

enum {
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
    uint8_t register_count;
    uint8_t stack_pointer;
    uint8_t frame_pointer;
    /* The callee-saved registers that real code bases a frame on. Cached rules track these. */
    uint8_t kept[WL_KEPT_REGISTERS];
    /* Whether a call pushes its return address; if not, it is in `link_register`. */
    bool call_pushes;
    uint8_t link_register;
    /* The bits of a saved return address that are the address, without any signature. */
    uint64_t address_mask;
} wl_arch;

extern const wl_arch wl_host_arch;

/* Reads the registers of perf_register_mask from a sample. */
void wl_arch_read_registers(wl_cursor *sample, wl_registers *registers);

/* Whether the bytes before `return_address` end in a call, and for a direct one, its target. */
wl_call_kind wl_arch_call_before(const uint8_t bytes[WL_MAX_CALL_BYTES], uint64_t return_address,
                                 uint64_t *target);
