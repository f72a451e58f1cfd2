/* unwinder.c: walks a copied user stack from the sampled instruction to the thread's entry. */
#include "unwind/unwinder.h"

static bool is_plausible(const wl_code_provider *provider, uint64_t return_address, uint64_t callee)
{
    return provider->may_return_to(provider->context, wl_arch_strip_signature(return_address),
                                   callee);
}

/* A link register can outlive its function's prologue, which then has moved the stack pointer. */
static bool is_in_frame_record(const wl_registers *registers, const wl_stack_copy *stack,
                               uint64_t return_address)
{
    uint64_t record = 0;
    uint64_t saved = 0;
    return !wl_host_arch.call_pushes &&
           wl_register_get(registers, wl_host_arch.frame_pointer, &record) &&
           wl_stack_read(stack, record + WL_WORD_BYTES, &saved) && saved == return_address;
}

/* Right for code that has not touched the stack since it was called: lld's PLT stubs and arm64's
 * vdso, which have no rules, and small assembly routines. */
static bool guess_frameless(const wl_code_provider *provider, wl_registers *registers,
                            const wl_stack_copy *stack)
{
    uint64_t *stack_pointer = &registers->values[wl_host_arch.stack_pointer];
    uint64_t return_address = 0;
    bool is_known = wl_host_arch.call_pushes
                        ? wl_stack_read(stack, *stack_pointer, &return_address)
                        : wl_register_get(registers, wl_host_arch.link_register, &return_address);
    if (!is_known || is_in_frame_record(registers, stack, return_address) ||
        !is_plausible(provider, return_address, registers->pc))
        return false;
    registers->pc = return_address;
    *stack_pointer += wl_host_arch.call_pushes ? WL_WORD_BYTES : 0;
    return true;
}

/* The frame pointer leads to a pair of words: the caller's frame pointer, then the return address.
 */
static bool guess_by_frame_pointer(const wl_code_provider *provider, wl_registers *registers,
                                   const wl_stack_copy *stack)
{
    uint64_t pair = 0;
    uint64_t saved_pointer = 0;
    uint64_t return_address = 0;
    if (!wl_register_get(registers, wl_host_arch.frame_pointer, &pair) ||
        pair < registers->values[wl_host_arch.stack_pointer] ||
        !wl_stack_read(stack, pair, &saved_pointer) ||
        !wl_stack_read(stack, pair + WL_WORD_BYTES, &return_address) ||
        !is_plausible(provider, return_address, registers->pc))
        return false;
    registers->pc = return_address;
    registers->known = 0;
    wl_register_set(registers, wl_host_arch.frame_pointer, saved_pointer);
    wl_register_set(registers, wl_host_arch.stack_pointer, pair + WL_WORD_BYTES + WL_WORD_BYTES);
    return true;
}

static wl_walk_status leave_frame(const wl_rule *rule, const wl_step *step)
{
    const wl_code_provider *provider = step->provider;
    wl_registers *registers = step->registers;
    if (rule->kind == WL_RULE_RUNTIME)
        return provider->step(provider->context, step);
    if (rule->kind == WL_RULE_ENTRY || (step->was_interrupted && wl_arch_is_new_thread(registers)))
        return WL_WALK_COMPLETE;
    if (rule->kind != WL_RULE_NONE)
        return wl_rule_apply(rule, registers, step->stack);
    if ((step->was_interrupted && guess_frameless(provider, registers, step->stack)) ||
        guess_by_frame_pointer(provider, registers, step->stack))
        return WL_WALK_CONTINUES;
    return WL_WALK_NO_RULES;
}

/* Bionic's _start has no rule to say that it is outermost; it clears both registers instead. */
static bool is_end_of_chain(const wl_registers *caller)
{
    uint64_t record = 0;
    return !wl_host_arch.call_pushes && caller->pc == 0 &&
           wl_register_get(caller, wl_host_arch.frame_pointer, &record) && record == 0;
}

wl_walk_status wl_unwind(const wl_code_provider *provider, wl_registers *registers,
                         const wl_stack_copy *stack, wl_walk *walk)
{
    bool was_interrupted = true, was_guessed = false;
    uint64_t fetched = 0;
    while (walk->count < walk->capacity) {
        wl_stack_fetch(stack, &fetched, registers->values[wl_host_arch.stack_pointer]);
        /* A return address may already be in the next line, or the next function. */
        const wl_code_site *site =
            provider->site_at(provider->context, registers->pc - !was_interrupted);
        /* Nothing called this code, so what lies before it has no bearing on its name. */
        if (site && site->rule.kind == WL_RULE_SIGRETURN)
            site = provider->site_at(provider->context, registers->pc);
        if (!site)
            return WL_WALK_BAD_FRAME;
        const wl_rule rule = site->rule;
        if (rule.kind != WL_RULE_RUNTIME)
            walk->frames[walk->count++] = site->frame;

        /* arm64 puts a frame record anywhere in its frame, so a guess leaves the size open. */
        if (was_guessed && !wl_host_arch.call_pushes)
            wl_rule_recover_stack_pointer(&rule, registers);
        uint64_t callee_stack = registers->values[wl_host_arch.stack_pointer];
        wl_walk_status status =
            leave_frame(&rule, &(wl_step){provider, registers, stack, was_interrupted, walk});
        if (status != WL_WALK_CONTINUES)
            return status;
        registers->pc = wl_arch_strip_signature(registers->pc);
        was_guessed = rule.kind == WL_RULE_NONE;
        if (is_end_of_chain(registers))
            return WL_WALK_COMPLETE;

        /* Callers are higher on the stack, except past a handler that ran on another stack. */
        uint64_t caller_stack = registers->values[wl_host_arch.stack_pointer];
        bool is_signal = rule.kind == WL_RULE_SIGNAL || rule.kind == WL_RULE_SIGRETURN;
        bool uses_stack = !was_interrupted && rule.kind != WL_RULE_RUNTIME;
        if (!is_signal && caller_stack < callee_stack + uses_stack)
            return WL_WALK_BAD_FRAME;
        was_interrupted = is_signal;
    }
    return WL_WALK_PAST_COPY;
}
