/* unwinder.c: walks a copied user stack from the sampled instruction to the thread's entry. */
#include "unwind/unwinder.h"

enum {
    WORD_BYTES = 8
};

static bool is_plausible(const wl_code_provider *provider, uint64_t return_address, uint64_t callee)
{
    return provider->may_return_to(provider->context, return_address & wl_host_arch.address_mask,
                                   callee);
}

/* Right for code that has not touched the stack since it was called: lld's PLT stubs, which have no
 * rules, and small assembly routines. */
static bool guess_frameless(const wl_code_provider *provider, wl_registers *registers,
                            const wl_stack_copy *stack)
{
    uint64_t *stack_pointer = &registers->values[wl_host_arch.stack_pointer];
    uint64_t return_address = 0;
    bool is_known = wl_host_arch.call_pushes
                        ? wl_stack_read(stack, *stack_pointer, &return_address)
                        : wl_register_get(registers, wl_host_arch.link_register, &return_address);
    if (!is_known || !is_plausible(provider, return_address, registers->pc))
        return false;
    registers->pc = return_address;
    *stack_pointer += wl_host_arch.call_pushes ? WORD_BYTES : 0;
    return true;
}

/* The frame pointer leads to a pair of words: the caller's frame pointer, then the return address.
 */
static bool guess_by_frame_pointer(const wl_code_provider *provider, wl_registers *registers,
                                   const wl_stack_copy *stack)
{
    uint64_t pair = 0, saved_pointer = 0, return_address = 0;
    if (!wl_register_get(registers, wl_host_arch.frame_pointer, &pair) ||
        pair < registers->values[wl_host_arch.stack_pointer] ||
        !wl_stack_read(stack, pair, &saved_pointer) ||
        !wl_stack_read(stack, pair + WORD_BYTES, &return_address) ||
        !is_plausible(provider, return_address, registers->pc))
        return false;
    registers->pc = return_address;
    registers->known = 0;
    wl_register_set(registers, wl_host_arch.frame_pointer, saved_pointer);
    wl_register_set(registers, wl_host_arch.stack_pointer, pair + WORD_BYTES + WORD_BYTES);
    return true;
}

static wl_walk_status step(const wl_code_provider *provider, const wl_rule *rule,
                           bool was_interrupted, wl_registers *registers,
                           const wl_stack_copy *stack)
{
    if (rule->kind == WL_RULE_ENTRY)
        return WL_WALK_COMPLETE;
    if (rule->kind != WL_RULE_NONE)
        return wl_rule_apply(rule, registers, stack);
    if ((was_interrupted && guess_frameless(provider, registers, stack)) ||
        guess_by_frame_pointer(provider, registers, stack))
        return WL_WALK_CONTINUES;
    return WL_WALK_NO_RULES;
}

wl_walk_status wl_unwind(const wl_code_provider *provider, wl_registers *registers,
                         const wl_stack_copy *stack, wl_walk *walk)
{
    bool was_interrupted = true;
    while (walk->count < walk->capacity) {
        /* A return address may already be in the next line, or the next function. */
        const wl_code_site *site =
            provider->site_at(provider->context, registers->pc - !was_interrupted);
        if (!site)
            return WL_WALK_BAD_FRAME;
        walk->frames[walk->count++] = site->frame;

        const wl_rule rule = site->rule;
        uint64_t callee_stack = registers->values[wl_host_arch.stack_pointer];
        wl_walk_status status = step(provider, &rule, was_interrupted, registers, stack);
        if (status != WL_WALK_CONTINUES)
            return status;
        registers->pc &= wl_host_arch.address_mask;

        /* Callers are higher on the stack, except past a handler that ran on another stack. */
        uint64_t caller_stack = registers->values[wl_host_arch.stack_pointer];
        bool is_signal = rule.kind == WL_RULE_SIGNAL;
        if (!is_signal && caller_stack < callee_stack + !was_interrupted)
            return WL_WALK_BAD_FRAME;
        was_interrupted = is_signal;
    }
    return WL_WALK_PAST_COPY;
}
