/* cfi.c: one binary's call-frame rules, taken from libdw and packed into a few bytes each. */
#include "unwind/cfi.h"

#include <dwarf.h>
#include <stdlib.h>

#include "unwind/expression.h"

enum {
    WORD_BYTES = 8,
    /* How far code without rules may lie past an entry point and still count as part of it. */
    STUB_BYTES = 128,
};

struct wl_cfi {
    wl_elf_file *file;
    bool is_loaded;
    Dwarf_CFI *eh_frame;
    Dwarf *dwarf;             /* only for a binary that has .debug_frame, as Go's do */
    GPtrArray *general_rules; /* Dwarf_Frame */
};

wl_cfi *wl_cfi_new(wl_elf_file *file)
{
    wl_cfi *cfi = g_new0(wl_cfi, 1);
    cfi->file = file;
    cfi->general_rules = g_ptr_array_new_with_free_func(free);
    return cfi;
}

void wl_cfi_free(wl_cfi *cfi)
{
    g_ptr_array_unref(cfi->general_rules);
    if (cfi->eh_frame)
        dwarf_cfi_end(cfi->eh_frame);
    dwarf_end(cfi->dwarf);
    wl_elf_file_free(cfi->file);
    g_free(cfi);
}

static void load(wl_cfi *cfi)
{
    cfi->is_loaded = true;
    if (wl_elf_file_changed(cfi->file))
        return;
    Elf *elf = wl_elf_file_handle(cfi->file);
    GElf_Shdr header;
    cfi->eh_frame = dwarf_getcfi_elf(elf);
    if (wl_elf_file_section(cfi->file, ".debug_frame", &header) ||
        wl_elf_file_section(cfi->file, ".zdebug_frame", &header))
        cfi->dwarf = dwarf_begin_elf(elf, DWARF_C_READ, NULL);
}

/* The caller frees the result. */
static Dwarf_Frame *frame_at(wl_cfi *cfi, uint64_t address)
{
    if (!cfi->is_loaded)
        load(cfi);
    Dwarf_Frame *frame = NULL;
    if (dwarf_cfi_addrframe(cfi->eh_frame, address, &frame) == 0 ||
        dwarf_cfi_addrframe(dwarf_getcfi(cfi->dwarf), address, &frame) == 0)
        return frame;
    return NULL;
}

static bool has_rules(wl_cfi *cfi, uint64_t address)
{
    g_autofree Dwarf_Frame *frame = frame_at(cfi, address);
    return frame != NULL;
}

/* The dynamic loader's _start has no rules to say that it is the outermost frame. */
static bool is_in_entry_stub(wl_cfi *cfi, uint64_t address)
{
    uint64_t entry = wl_elf_file_header(cfi->file)->e_entry;
    if (entry == 0 || address - entry >= STUB_BYTES || !cfi->eh_frame)
        return false;
    for (uint64_t at = entry; at < address; at++)
        if (has_rules(cfi, at))
            return false;
    return true;
}

typedef struct {
    Dwarf_Op storage[3];
    Dwarf_Op *ops; /* with a count of 0: NULL for "same value", else "undefined" */
    size_t count;
} register_rule;

static bool get_register_rule(Dwarf_Frame *frame, int number, register_rule *rule)
{
    return dwarf_frame_register(frame, number, rule->storage, &rule->ops, &rule->count) == 0;
}

/* A register with no location counts as unchanged: libdw 0.188 lists rax in place of rbx among
 * x86-64's callee-saved registers, so its "undefined" cannot be trusted for them. */
static bool pack_slot(Dwarf_Frame *frame, int number, int16_t *slot)
{
    register_rule rule;
    if (!get_register_rule(frame, number, &rule))
        return false;
    if (rule.count == 0)
        return true;
    if (rule.count != 2 || rule.ops[0].atom != DW_OP_call_frame_cfa ||
        rule.ops[1].atom != DW_OP_plus_uconst)
        return false;
    int64_t offset = (int64_t)rule.ops[1].number;
    *slot = (int16_t)(offset / WORD_BYTES);
    return (int64_t)*slot * WORD_BYTES == offset;
}

static bool pack(Dwarf_Frame *frame, int return_column, wl_rule *rule)
{
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    if (dwarf_frame_cfa(frame, &ops, &count) != 0 || count != 1 || ops->atom != DW_OP_bregx ||
        ops->number >= wl_host_arch.register_count)
        return false;
    *rule = (wl_rule){
        .kind = WL_RULE_OFFSETS,
        .cfa_register = (uint8_t)ops->number,
        .cfa_offset = (int64_t)ops->number2,
    };
    for (size_t i = 0; i < WL_KEPT_REGISTERS; i++)
        if (!pack_slot(frame, wl_host_arch.kept[i], &rule->kept_slots[i]))
            return false;
    /* longjmp and its kin give the stack pointer a rule of its own. */
    register_rule stack_pointer;
    if (!get_register_rule(frame, wl_host_arch.stack_pointer, &stack_pointer) ||
        (stack_pointer.count > 0 &&
         (stack_pointer.count != 2 || stack_pointer.ops[1].atom != DW_OP_stack_value)))
        return false;
    return pack_slot(frame, return_column, &rule->return_slot) &&
           (rule->return_slot != 0 ||
            (!wl_host_arch.call_pushes && return_column == wl_host_arch.link_register));
}

wl_rule wl_cfi_rule(wl_cfi *cfi, uint64_t offset)
{
    uint64_t address = 0;
    if (!wl_elf_file_address_of(cfi->file, offset, &address))
        return (wl_rule){.kind = WL_RULE_NONE};
    g_autofree Dwarf_Frame *frame = frame_at(cfi, address);
    if (!frame)
        return (wl_rule){.kind = is_in_entry_stub(cfi, address) ? WL_RULE_ENTRY : WL_RULE_NONE};

    bool is_signal = false;
    int return_column = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    register_rule return_rule;
    if (return_column < 0 || !get_register_rule(frame, return_column, &return_rule))
        return (wl_rule){.kind = WL_RULE_NONE};
    if (return_rule.count == 0 && return_rule.ops)
        return (wl_rule){.kind = WL_RULE_ENTRY};

    wl_rule rule;
    if (!is_signal && pack(frame, return_column, &rule))
        return rule;
    g_ptr_array_add(cfi->general_rules, frame);
    return (wl_rule){.kind = is_signal ? WL_RULE_SIGNAL : WL_RULE_GENERAL,
                     .general = g_steal_pointer(&frame)};
}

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
    } else if (!wl_stack_read(stack, cfa + (uint64_t)rule->return_slot * WORD_BYTES,
                              &registers->pc)) {
        return WL_WALK_PAST_COPY;
    }
    uint32_t still_known = 0;
    for (size_t i = 0; i < WL_KEPT_REGISTERS; i++) {
        still_known |= 1U << wl_host_arch.kept[i];
        if (rule->kept_slots[i])
            wl_register_restore(registers, wl_host_arch.kept[i], stack,
                                cfa + (uint64_t)rule->kept_slots[i] * WORD_BYTES);
    }
    registers->known &= still_known;
    wl_register_set(registers, wl_host_arch.stack_pointer, cfa);
    return WL_WALK_CONTINUES;
}

static void restore_general(Dwarf_Frame *frame, unsigned number, const wl_expression_input *input,
                            wl_registers *caller)
{
    register_rule rule;
    wl_expression_result result;
    bool has_rule = get_register_rule(frame, (int)number, &rule);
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

wl_walk_status wl_rule_apply(const wl_rule *rule, wl_registers *registers,
                             const wl_stack_copy *stack)
{
    return rule->kind == WL_RULE_OFFSETS ? apply_offsets(rule, registers, stack)
                                         : apply_general(rule->general, registers, stack);
}

static bool is_in_plt(const wl_cfi *cfi, uint64_t address)
{
    static const char *const names[] = {".plt", ".plt.sec", ".plt.got"};
    GElf_Shdr header;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (wl_elf_file_section(cfi->file, names[i], &header) &&
            address - header.sh_addr < header.sh_size)
            return true;
    return false;
}

bool wl_cfi_may_return_to(wl_cfi *cfi, uint64_t offset, int64_t callee_distance)
{
    uint8_t bytes[WL_MAX_CALL_BYTES];
    uint64_t address = 0, target = 0;
    if (offset < sizeof bytes || !wl_elf_file_address_of(cfi->file, offset - 1, &address) ||
        !wl_elf_file_read(cfi->file, offset - sizeof bytes, bytes, sizeof bytes))
        return false;
    address++;
    wl_call_kind kind = wl_arch_call_before(bytes, address, &target);
    if (kind != WL_DIRECT_CALL)
        return kind == WL_INDIRECT_CALL;
    /* A call to an ordinary function means that the guess skipped that function's frame, or found a
     * stale word. glibc's clone is no such function: its rules just end before its system call. */
    uint64_t target_offset = 0;
    return wl_elf_file_offset_of(cfi->file, target, &target_offset) &&
           (address + (uint64_t)callee_distance - target < STUB_BYTES || is_in_plt(cfi, target) ||
            !has_rules(cfi, target));
}
