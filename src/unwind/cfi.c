/* cfi.c: one binary's call-frame rules, taken from libdw and packed into a few bytes each. */
#include "unwind/cfi.h"

#include <dwarf.h>
#include <stdlib.h>

#include "unwind/expression.h"

enum {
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

/* Leaves out the first `skipped_bytes` of .plt. */
static bool is_in_plt(const wl_cfi *cfi, uint64_t address, uint64_t skipped_bytes)
{
    static const char *const names[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    GElf_Shdr header;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (wl_elf_file_section(cfi->file, names[i], &header) &&
            address - header.sh_addr < header.sh_size)
            return i > 0 || address - header.sh_addr >= skipped_bytes;
    return false;
}

/* arm64's vdso has no rules for this code, or, in older kernels, rules that lose the interrupted
 * function. `offset` is in one of the two instructions, or just before them for a handler's caller,
 * or, if `has_no_rules`, just after them, where a thread is while the kernel serves the call. */
static bool is_signal_return(const wl_cfi *cfi, uint64_t offset, bool has_no_rules)
{
    enum {
        INSTRUCTION_BYTES = 4
    };
    if (!wl_host_arch.signal_return_code)
        return false;
    bool is_caller = offset % INSTRUCTION_BYTES != 0;
    uint64_t start = offset + is_caller;
    uint64_t code = 0;
    for (int tries = is_caller ? 1 : 2 + has_no_rules; tries > 0; tries--) {
        if (wl_elf_file_read(cfi->file, start, &code, sizeof code) &&
            code == wl_host_arch.signal_return_code)
            return true;
        start -= INSTRUCTION_BYTES;
    }
    return false;
}

static wl_rule rule_for_bare_code(wl_cfi *cfi, uint64_t address)
{
    /* arm64's linkers give stubs no rules, and a guess would fail for one reached by a tail call.
     */
    if (!wl_host_arch.call_pushes && is_in_plt(cfi, address, wl_host_arch.plt_header_bytes))
        return (wl_rule){.kind = WL_RULE_OFFSETS, .cfa_register = wl_host_arch.stack_pointer};
    return (wl_rule){.kind = is_in_entry_stub(cfi, address) ? WL_RULE_ENTRY : WL_RULE_NONE};
}

/* A register with no location counts as unchanged: libdw 0.188 lists rax in place of rbx among
 * x86-64's callee-saved registers (x86_64_abi_cfi), so its "undefined" cannot be trusted for them.
 */
static bool pack_slot(Dwarf_Frame *frame, int number, int16_t *slot)
{
    wl_register_rule rule;
    if (!wl_register_rule_get(frame, number, &rule))
        return false;
    if (rule.count == 0)
        return true;
    if (rule.count != 2 || rule.ops[0].atom != DW_OP_call_frame_cfa ||
        rule.ops[1].atom != DW_OP_plus_uconst)
        return false;
    int64_t offset = (int64_t)rule.ops[1].number;
    *slot = (int16_t)(offset / WL_WORD_BYTES);
    return (int64_t)*slot * WL_WORD_BYTES == offset;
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
    wl_register_rule stack_pointer;
    if (!wl_register_rule_get(frame, wl_host_arch.stack_pointer, &stack_pointer) ||
        (stack_pointer.count > 0 &&
         (stack_pointer.count != 2 || stack_pointer.ops[1].atom != DW_OP_stack_value)))
        return false;
    return pack_slot(frame, return_column, &rule->return_slot) &&
           (rule->return_slot != 0 ||
            (!wl_host_arch.call_pushes && return_column == wl_host_arch.link_register));
}

/* glibc's _dl_runtime_resolve on arm64 leaves out of its frame the two words that the PLT pushed,
 * of which the upper is the return address. */
static wl_rule include_return_slot(wl_rule rule)
{
    enum {
        PUSHED_WORDS = 2
    };
    if (wl_host_arch.call_pushes || rule.return_slot != PUSHED_WORDS - 1)
        return rule;
    rule.cfa_offset += (int64_t)PUSHED_WORDS * WL_WORD_BYTES;
    rule.return_slot -= PUSHED_WORDS;
    for (size_t i = 0; i < WL_KEPT_REGISTERS; i++)
        if (rule.kept_slots[i])
            rule.kept_slots[i] -= PUSHED_WORDS;
    return rule;
}

wl_rule wl_cfi_rule(wl_cfi *cfi, uint64_t offset)
{
    uint64_t address = 0;
    if (!wl_elf_file_address_of(cfi->file, offset, &address))
        return (wl_rule){.kind = WL_RULE_NONE};
    g_autofree Dwarf_Frame *frame = frame_at(cfi, address);
    if (is_signal_return(cfi, offset, !frame))
        return (wl_rule){.kind = WL_RULE_SIGRETURN};
    if (!frame)
        return rule_for_bare_code(cfi, address);

    bool is_signal = false;
    int return_column = dwarf_frame_info(frame, NULL, NULL, &is_signal);
    wl_register_rule return_rule;
    if (return_column < 0 || !wl_register_rule_get(frame, return_column, &return_rule))
        return (wl_rule){.kind = WL_RULE_NONE};
    if (return_rule.count == 0 && return_rule.ops)
        return (wl_rule){.kind = WL_RULE_ENTRY};

    wl_rule rule;
    if (!is_signal && pack(frame, return_column, &rule))
        return include_return_slot(rule);
    g_ptr_array_add(cfi->general_rules, frame);
    return (wl_rule){.kind = is_signal ? WL_RULE_SIGNAL : WL_RULE_GENERAL,
                     .general = g_steal_pointer(&frame)};
}

bool wl_cfi_may_return_to(wl_cfi *cfi, uint64_t offset, int64_t callee_distance)
{
    uint8_t bytes[WL_MAX_CALL_BYTES];
    uint64_t address = 0;
    uint64_t target = 0;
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
           (address + (uint64_t)callee_distance - target < STUB_BYTES ||
            is_in_plt(cfi, target, 0) || !has_rules(cfi, target));
}
