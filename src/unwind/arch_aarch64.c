/* arch_aarch64.c: arm64 for the unwinder. DWARF numbers x0 to x30 as 0 to 30, and sp as 31. */
#include <asm/perf_regs.h>
#include <elf.h>
#include <signal.h>
#include <sys/syscall.h>

#include "unwind/arch.h"

enum {
    X0,
    X1,
    X8 = 8,
    X19 = 19,
    X20,
    X22 = 22,
    X23,
    X28 = 28,
    X29,
    X30,
    SP,
    REGISTER_COUNT,
};

const wl_arch wl_host_arch = {
    .perf_register_mask = (1ULL << (PERF_REG_ARM64_PC + 1)) - 1,
    .elf_machine = EM_AARCH64,
    .register_count = REGISTER_COUNT,
    .stack_pointer = SP,
    .frame_pointer = X29,
    /* HotSpot's interpreter leaves a return address in x19 or x23 for some calls. */
    .kept = {X29, X19, X20, X22, X23, X28},
    .call_pushes = false,
    .link_register = X30,
    .plt_header_bytes = 32,
    .signal_return_code = 0xd4000001d2801168, /* mov x8, #__NR_rt_sigreturn; svc #0 */
    .signal_registers_offset = sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext.regs),
};

/* A sample and a signal frame both hold x0 to x30, sp and pc, in that order. */
void wl_arch_read_registers(wl_cursor *sample, wl_registers *registers)
{
    for (int number = 0; number < REGISTER_COUNT; number++)
        registers->values[number] = wl_cursor_u64(sample);
    registers->pc = wl_cursor_u64(sample);
    registers->known = UINT32_MAX;
}

/* The call's number, a child's result, and a stack pointer that is still the call's argument. */
bool wl_arch_is_new_thread(const wl_registers *registers)
{
    const uint64_t *values = registers->values;
    return values[X8] == SYS_clone && values[X0] == 0 && values[X1] == values[SP];
}

/* Which bits hold the signature depends on the kernel's address size (39 bits on most phones, 48 on
 * servers), so the CPU is asked. A CPU without pointer authentication takes xpaclri as a no-op.
 * libdw skips DW_CFA_AARCH64_negate_ra_state, so every return address comes through here. */
uint64_t wl_arch_strip_signature(uint64_t return_address)
{
    register uint64_t link_register __asm__("x30") = return_address;
    __asm__("hint #7 /* xpaclri */" : "+r"(link_register));
    return link_register;
}

wl_call_kind wl_arch_call_before(const uint8_t bytes[WL_MAX_CALL_BYTES], uint64_t return_address,
                                 uint64_t *target)
{
    uint32_t word = 0;
    memcpy(&word, bytes + WL_MAX_CALL_BYTES - sizeof word, sizeof word);
    if (return_address % sizeof word != 0)
        return WL_NOT_A_CALL;
    if ((word & 0xfc000000) == 0x94000000) { /* bl, with 26 signed bits that count words */
        *target = return_address - sizeof word + (uint64_t)((int32_t)(word << 6) >> 4);
        return WL_DIRECT_CALL;
    }
    bool is_blr = (word & 0xfffffc1f) == 0xd63f0000;
    bool is_authenticating_blr = (word & 0xfefff800) == 0xd63f0800;
    return is_blr || is_authenticating_blr ? WL_INDIRECT_CALL : WL_NOT_A_CALL;
}
