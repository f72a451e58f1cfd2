/* sample.h: the parts of a perf sample. */
#pragma once

#include "collect/ring.h"
#include "collect/settings.h"
#include "unwind/state.h"

/* Its bytes are borrowed from the ring. */
typedef struct {
    uint64_t time_ns;
    uint32_t pid, tid;
    uint32_t cpu;
    guint cpu_index; /* in the machine's list */
    bool is_in_kernel;
    uint64_t ip;
    uint64_t period;
    wl_bytes kernel_chain; /* addresses and context markers, innermost first */
    wl_bytes raw;
    uint64_t user_abi; /* PERF_SAMPLE_REGS_ABI_NONE if the task has no user side */
    wl_registers registers;
    bool wants_stack;
    wl_bytes stack;
    bool is_stack_cut; /* the copy ended for lack of room, not at unreadable memory */
} wl_sample;

/* Asks for what wl_stacks_add needs under these settings. */
void wl_sample_request_stack(struct perf_event_attr *attr, const wl_settings *settings);

/* Fills all but the CPU. Fails if the record is shorter than `sample_type` says. */
bool wl_sample_parse(wl_sample *sample, const wl_perf_record *record, uint64_t sample_type);
