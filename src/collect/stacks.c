/* stacks.c: turns the registers and stack bytes of a sample into a numbered stack. */
#include "collect/stacks.h"

#include "collect/jit/runtime.h"
#include "collect/stack_tree.h"

typedef enum {
    CUT_NONE,
    CUT_TOO_DEEP,
    CUT_UNREADABLE,
    CUT_NO_RULES,
    CUT_BAD_FRAME,
    CUT_OTHER_ABI,
    CUT_STACKS_OFF,
    CUT_COUNT,
} cut_reason;

static const char *const cut_names[CUT_COUNT] = {
    [CUT_TOO_DEEP] = WL_CUT_TOO_DEEP,   [CUT_UNREADABLE] = WL_CUT_UNREADABLE,
    [CUT_NO_RULES] = WL_CUT_NO_RULES,   [CUT_BAD_FRAME] = WL_CUT_BAD_FRAME,
    [CUT_OTHER_ABI] = WL_CUT_OTHER_ABI, [CUT_STACKS_OFF] = WL_CUT_STACKS_OFF,
};

struct wl_stacks {
    wl_modules *modules;
    wl_stack_tree *tree;
    wl_module *kernel, *unmapped, *cuts[CUT_COUNT];
    /* The walk in progress. */
    const wl_process *process;
    uint64_t time_ns;
    wl_mapping last_mapping;
    uint32_t frames[WL_MAX_STACK_DEPTH];
};

wl_stacks *wl_stacks_new(wl_sink sink, wl_modules *modules, guint cpu_count)
{
    wl_stacks *stacks = g_new0(wl_stacks, 1);
    stacks->modules = modules;
    stacks->tree = wl_stack_tree_new(sink, cpu_count);
    stacks->kernel = wl_modules_special(modules, WL_MODULE_KERNEL, "[kernel]");
    stacks->unmapped = wl_modules_special(modules, WL_MODULE_ANONYMOUS, "[unknown]");
    for (int reason = CUT_NONE + 1; reason < CUT_COUNT; reason++)
        stacks->cuts[reason] = wl_modules_special(modules, WL_MODULE_CUT, cut_names[reason]);
    return stacks;
}

void wl_stacks_free(wl_stacks *stacks)
{
    wl_stack_tree_free(stacks->tree);
    g_free(stacks);
}

static const wl_mapping *mapping_at(wl_stacks *stacks, uint64_t address)
{
    wl_mapping *last = &stacks->last_mapping;
    if (address - last->start < last->end - last->start)
        return last;
    const wl_mapping *found = wl_address_space_find(stacks->process->mappings, address);
    if (found)
        *last = *found;
    return found;
}

static const wl_code_site *site_at(void *context, uint64_t address)
{
    wl_stacks *stacks = context;
    const wl_mapping *mapping = mapping_at(stacks, address);
    const wl_process *process = stacks->process;
    const wl_code_site *generated =
        process->runtime && (!mapping || !wl_module_file(mapping->module))
            ? process->runtime->site_at(process->runtime_state, address, stacks->time_ns)
            : NULL;
    if (generated)
        return generated;
    return mapping ? wl_modules_site(stacks->modules, mapping->module,
                                     address - mapping->start + mapping->offset)
                   : NULL;
}

static bool may_return_to(void *context, uint64_t return_address, uint64_t callee)
{
    const wl_mapping *mapping = mapping_at(context, return_address - 1);
    return mapping && wl_module_may_return_to(mapping->module,
                                              return_address - mapping->start + mapping->offset,
                                              (int64_t)(callee - return_address));
}

static wl_walk_status step_in_runtime(void *context, const wl_step *step)
{
    const wl_process *process = ((wl_stacks *)context)->process;
    g_assert(process->runtime); /* only a runtime's sites ask for its step */
    return process->runtime->step(process->runtime_state, step);
}

static wl_code_provider provider_of(wl_stacks *stacks)
{
    return (wl_code_provider){site_at, may_return_to, step_in_runtime, stacks};
}

static void push(wl_stacks *stacks, wl_walk *walk, wl_module *module, uint64_t offset)
{
    walk->frames[walk->count++] = wl_modules_site(stacks->modules, module, offset)->frame;
}

static void push_user_address(wl_stacks *stacks, wl_walk *walk, uint64_t address)
{
    const wl_code_site *site = site_at(stacks, address);
    size_t count = walk->count;
    if (site && site->rule.kind == WL_RULE_RUNTIME) {
        wl_code_provider provider = provider_of(stacks);
        step_in_runtime(stacks, &(wl_step){&provider, &(wl_registers){.pc = address},
                                           &(wl_stack_copy){0}, true, walk});
    } else if (site) {
        walk->frames[walk->count++] = site->frame;
    }
    if (walk->count == count)
        push(stacks, walk, stacks->unmapped, 0);
}

static void walk_kernel(wl_stacks *stacks, const wl_sample *sample, wl_walk *walk)
{
    wl_cursor chain = wl_cursor_over(sample->kernel_chain.data, sample->kernel_chain.size);
    while (chain.left > 0 && walk->count < walk->capacity / 2) {
        uint64_t address = wl_cursor_u64(&chain);
        if (address < (uint64_t)PERF_CONTEXT_MAX)
            push(stacks, walk, stacks->kernel, address - (walk->count > 0));
    }
    if (walk->count == 0)
        push(stacks, walk, stacks->kernel, sample->ip);
}

/* The kernel copies a stack only up to the first page that is not present, and a large buffer that
 * is barely used leaves such a page for good. Reading it once lets later samples through. */
static void fill_hole(wl_thread *thread, const wl_stack_copy *copy)
{
    uint64_t hole = copy->start + copy->bytes.size;
    if (hole != thread->stack_hole && copy->bytes.size > 0)
        wl_touch_pages(thread->tid, hole, UINT16_MAX - copy->bytes.size);
    thread->stack_hole = hole;
}

static cut_reason walk_user(wl_stacks *stacks, wl_thread *thread, wl_sample *sample, wl_walk *walk)
{
    uint64_t pc = sample->registers.pc;
    if (sample->user_abi != PERF_SAMPLE_REGS_ABI_64) {
        push_user_address(stacks, walk, pc);
        return CUT_OTHER_ABI;
    }
    wl_stack_copy copy = {sample->registers.values[wl_host_arch.stack_pointer], sample->stack};
    wl_code_provider provider = provider_of(stacks);
    wl_walk_status status = wl_unwind(&provider, &sample->registers, &copy, walk);
    if (walk->count == 0)
        push_user_address(stacks, walk, pc);
    if (status == WL_WALK_COMPLETE)
        return CUT_NONE;
    if (status == WL_WALK_PAST_COPY && !sample->is_stack_cut)
        fill_hole(thread, &copy);
    if (status == WL_WALK_PAST_COPY)
        return sample->is_stack_cut ? CUT_TOO_DEEP : CUT_UNREADABLE;
    return status == WL_WALK_NO_RULES ? CUT_NO_RULES : CUT_BAD_FRAME;
}

static cut_reason walk_sample(wl_stacks *stacks, wl_thread *thread, wl_sample *sample,
                              wl_walk *walk)
{
    if (sample->is_in_kernel)
        walk_kernel(stacks, sample, walk);
    else
        thread->is_in_exec = false;
    if (!sample->wants_stack) {
        if (!sample->is_in_kernel)
            push_user_address(stacks, walk, sample->ip);
        return CUT_STACKS_OFF;
    }
    /* Kernel threads, exiting threads and those between two programs have no user stack, so theirs
     * is whole once it reaches the kernel's entry. */
    bool has_left_program = (thread->is_in_exec || sample->stack.size == 0) &&
                            !mapping_at(stacks, sample->registers.pc);
    if (sample->is_in_kernel && (sample->user_abi == PERF_SAMPLE_REGS_ABI_NONE || has_left_program))
        return CUT_NONE;
    return walk_user(stacks, thread, sample, walk);
}

wl_stack wl_stacks_add(wl_stacks *stacks, wl_thread *thread, wl_sample *sample)
{
    stacks->process = thread->process;
    stacks->time_ns = sample->time_ns;
    stacks->last_mapping = (wl_mapping){0};
    const wl_runtime *runtime = thread->process->runtime;
    if (runtime && runtime->see_thread)
        runtime->see_thread(thread->process->runtime_state, thread, sample->time_ns);
    wl_walk walk = {.frames = stacks->frames, .capacity = WL_MAX_STACK_DEPTH - 1};
    cut_reason reason = walk_sample(stacks, thread, sample, &walk);
    if (reason != CUT_NONE)
        push(stacks, &walk, stacks->cuts[reason], 0);
    return (wl_stack){wl_stack_tree_add(stacks->tree, sample->cpu_index, walk.frames, walk.count),
                      walk.frames[0]};
}

uint32_t wl_stacks_placeholder(wl_stacks *stacks, wl_module_kind kind)
{
    wl_module *module = wl_modules_special(
        stacks->modules, kind, kind == WL_MODULE_HIDDEN_KERNEL ? "[kernel]" : "[unsampled]");
    uint32_t frame = wl_modules_site(stacks->modules, module, 0)->frame;
    return wl_stack_tree_add(stacks->tree, 0, &frame, 1);
}
