/* state.h: a thread's registers and stack, as a sample copied them. */
#pragma once

#include "unwind/arch.h"

/* Why a walk ended. */
typedef enum {
    WL_WALK_CONTINUES, /* not an ending: one step succeeded */
    WL_WALK_COMPLETE,  /* it reached the thread's entry point */
    WL_WALK_PAST_COPY, /* it needed stack bytes that the sample did not copy */
    WL_WALK_NO_RULES,  /* code without call-frame rules, and no safe guess */
    WL_WALK_BAD_FRAME, /* the rules led to something that cannot be a frame */
} wl_walk_status;

typedef struct {
    uint64_t start; /* the stack pointer at the time of the sample */
    wl_bytes bytes;
} wl_stack_copy;

static inline bool wl_stack_read(const wl_stack_copy *stack, uint64_t address, uint64_t *value)
{
    uint64_t at = address - stack->start;
    if (at >= stack->bytes.size || stack->bytes.size - at < sizeof *value)
        return false;
    memcpy(value, stack->bytes.data + at, sizeof *value);
    return true;
}

/* Another CPU wrote the copy, and a walk would otherwise wait for each frame in turn. */
static inline void wl_stack_fetch(const wl_stack_copy *stack, uint64_t *fetched, uint64_t address)
{
    enum {
        LINE_BYTES = 64,
        AHEAD_BYTES = 1024,
    };
    uint64_t at = address - stack->start;
    if (*fetched < at)
        *fetched = at;
    for (; *fetched < stack->bytes.size && *fetched - at < AHEAD_BYTES; *fetched += LINE_BYTES)
        __builtin_prefetch(stack->bytes.data + *fetched);
}

static inline bool wl_register_get(const wl_registers *registers, uint64_t number, uint64_t *value)
{
    if (number >= WL_MAX_REGISTERS || !(registers->known >> number & 1))
        return false;
    *value = registers->values[number];
    return true;
}

static inline void wl_register_set(wl_registers *registers, unsigned number, uint64_t value)
{
    registers->values[number] = value;
    registers->known |= 1U << number;
}

static inline void wl_register_forget(wl_registers *registers, unsigned number)
{
    registers->known &= ~(1U << number);
}

/* Restores a register that its function saved at `address`. */
static inline void wl_register_restore(wl_registers *registers, unsigned number,
                                       const wl_stack_copy *stack, uint64_t address)
{
    /* After an epilogue pops a register, compilers' rules still point at its slot, which is now
     * below the stack pointer and so not in the copy. The register itself has the value again. */
    if (address < stack->start)
        return;
    uint64_t value = 0;
    if (wl_stack_read(stack, address, &value))
        wl_register_set(registers, number, value);
    else
        wl_register_forget(registers, number);
}
