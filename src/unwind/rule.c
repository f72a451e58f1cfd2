/* rule.c: applies a call-frame rule to a frame's registers. */
#include "unwind/rule.h"

#include "unwind/expression.h"

enum {
    LARGEST_GUESSED_FRAME_BYTES = 64 << 10
};

static wl_walk_status apply_offsets(const wl_rule *rule, wl_registers *registers,
                                    const wl_stack_copy *stack)
{
    uint64_t cfa = 0;
    if (!wl_register_get(registers, rule->cfa_register, &cfa))
        return WL_WALK_BAD_FRAME;
    cfa += (uint64_t)rule->cfa_offset;
    if (rule->return_slot == 0) {
        if (!wl_register_get(registers, wl_host_arch.link_register, &registers->pc))
            return WL_WALK_BAD_FRAME;
    } else if (!wl_stack_read(stack, cfa + (uint64_t)rule->return_slot * WL_WORD_BYTES,
                              &registers->pc)) {
        return WL_WALK_PAST_COPY;
    }
    uint32_t still_known = 0;
    for (size_t i = 0; i < WL_KEPT_REGISTERS; i++) {
        still_known |= 1U << wl_host_arch.kept[i];
        if (rule->kept_slots[i])
            wl_register_restore(registers, wl_host_arch.kept[i], stack,
                                cfa + (uint64_t)rule->kept_slots[i] * WL_WORD_BYTES);
    }
    registers->known &= still_known;
    wl_register_set(registers, wl_host_arch.stack_pointer, cfa);
    return WL_WALK_CONTINUES;
}

static void restore_general(Dwarf_Frame *frame, unsigned number, const wl_expression_input *input,
                            wl_registers *caller)
{
    wl_register_rule rule;
    wl_expression_result result;
    bool has_rule = wl_register_rule_get(frame, (int)number, &rule);
    if (has_rule && rule.count == 0)
        return;
    if (!has_rule ||
        wl_expression_evaluate(rule.ops, rule.count, input, &result) != WL_WALK_CONTINUES)
        wl_register_forget(caller, number);
    else if (result.is_value)
        wl_register_set(caller, number, result.number);
    else
        wl_register_restore(caller, number, input->stack, result.number);
}

static wl_walk_status apply_general(Dwarf_Frame *frame, wl_registers *registers,
                                    const wl_stack_copy *stack)
{
    const wl_registers callee = *registers;
    wl_expression_input input = {.registers = &callee, .stack = stack};
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    if (dwarf_frame_cfa(frame, &ops, &count) != 0 || count == 0)
        return WL_WALK_NO_RULES;
    wl_expression_result cfa;
    wl_walk_status status = wl_expression_evaluate(ops, count, &input, &cfa);
    if (status != WL_WALK_CONTINUES)
        return status;
    input.cfa = cfa.number;
    wl_register_set(registers, wl_host_arch.stack_pointer, cfa.number);
    for (unsigned number = 0; number < wl_host_arch.register_count; number++)
        restore_general(frame, number, &input, registers);
    int return_column = dwarf_frame_info(frame, NULL, NULL, NULL);
    return wl_register_get(registers, (uint64_t)return_column, &registers->pc) ? WL_WALK_CONTINUES
                                                                               : WL_WALK_PAST_COPY;
}

static wl_walk_status apply_signal_frame(wl_registers *registers, const wl_stack_copy *stack)
{
    wl_cursor saved = wl_cursor_over(stack->bytes.data, stack->bytes.size);
    wl_cursor_bytes(&saved, registers->values[wl_host_arch.stack_pointer] - stack->start +
                                wl_host_arch.signal_registers_offset);
    wl_arch_read_registers(&saved, registers);
    return saved.failed ? WL_WALK_PAST_COPY : WL_WALK_CONTINUES;
}

wl_walk_status wl_rule_apply(const wl_rule *rule, wl_registers *registers,
                             const wl_stack_copy *stack)
{
    if (rule->kind == WL_RULE_OFFSETS)
        return apply_offsets(rule, registers, stack);
    return rule->kind == WL_RULE_SIGRETURN ? apply_signal_frame(registers, stack)
                                           : apply_general(rule->general, registers, stack);
}

void wl_rule_recover_stack_pointer(const wl_rule *rule, wl_registers *registers)
{
    int16_t record_slot = rule->kept_slots[0];
    uint64_t record = 0;
    if (rule->kind != WL_RULE_OFFSETS || rule->cfa_register != wl_host_arch.stack_pointer ||
        record_slot == 0 || rule->return_slot != record_slot + 1 ||
        !wl_register_get(registers, wl_host_arch.frame_pointer, &record))
        return;
    uint64_t *stack_pointer = &registers->values[wl_host_arch.stack_pointer];
    uint64_t found = record - (uint64_t)record_slot * WL_WORD_BYTES - (uint64_t)rule->cfa_offset;
    /* Without frame pointers the register holds anything at all. */
    if (found - *stack_pointer <= LARGEST_GUESSED_FRAME_BYTES)
        *stack_pointer = found;
}
