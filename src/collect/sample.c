/* sample.c: the parts of a perf sample, in the order of perf_event_open(2). */
#include "collect/sample.h"

enum {
    /* A record's size has 16 bits; the kernel shortens the copy further to fit the other parts. */
    MOST_STACK_BYTES = 65528
};

void wl_sample_request_stack(struct perf_event_attr *attr, const wl_settings *settings)
{
    if (!settings->stacks)
        return;
    attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
    attr->sample_regs_user = wl_host_arch.perf_register_mask;
    attr->sample_stack_user = MIN((uint32_t)settings->stack_size_kb * 1024, MOST_STACK_BYTES);
    if (settings->kernel_stacks && !attr->exclude_kernel) {
        attr->sample_type |= PERF_SAMPLE_CALLCHAIN;
        attr->exclude_callchain_user = 1;
    }
}

static void read_stack(wl_cursor *body, wl_sample *sample)
{
    sample->stack = wl_cursor_bytes(body, sample->wants_stack ? wl_cursor_u64(body) : 0);
    uint64_t copied = sample->stack.size ? wl_cursor_u64(body) : 0;
    sample->is_stack_cut = copied > 0 && copied == sample->stack.size;
    sample->stack.size = MIN(sample->stack.size, copied);
}

bool wl_sample_parse(wl_sample *sample, const wl_perf_record *record, uint64_t sample_type)
{
    wl_cursor body = record->body;
    sample->time_ns = record->time_ns;
    sample->pid = record->pid;
    sample->tid = record->tid;
    sample->ip = record->ip;
    sample->is_in_kernel = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;
    sample->period = sample_type & PERF_SAMPLE_PERIOD ? wl_cursor_u64(&body) : 0;
    uint64_t depth = sample_type & PERF_SAMPLE_CALLCHAIN ? wl_cursor_u64(&body) : 0;
    sample->kernel_chain = wl_cursor_bytes(&body, depth * sizeof(uint64_t));
    sample->raw = wl_cursor_bytes(&body, sample_type & PERF_SAMPLE_RAW ? wl_cursor_u32(&body) : 0);
    sample->wants_stack = sample_type & PERF_SAMPLE_STACK_USER;
    sample->user_abi = sample->wants_stack ? wl_cursor_u64(&body) : PERF_SAMPLE_REGS_ABI_NONE;
    if (sample->user_abi != PERF_SAMPLE_REGS_ABI_NONE)
        wl_arch_read_registers(&body, &sample->registers);
    read_stack(&body, sample);
    return !body.failed;
}
