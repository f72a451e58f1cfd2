/* arch_x86_64.c: x86-64 for the unwinder. Register numbers are those of the System V psABI. */
#include <asm/perf_regs.h>
#include <elf.h>

#include "unwind/arch.h"

enum {
    RAX,
    RDX,
    RCX,
    RBX,
    RSI,
    RDI,
    RBP,
    RSP,
    R8,
    R12 = 12,
    R13,
    R14,
    R15,
    RIP,
    REGISTER_COUNT,
};

const wl_arch wl_host_arch = {
    .perf_register_mask = ((1ULL << (PERF_REG_X86_IP + 1)) - 1) | (0xffULL << PERF_REG_X86_R8),
    .elf_machine = EM_X86_64,
    .register_count = REGISTER_COUNT,
    .stack_pointer = RSP,
    .frame_pointer = RBP,
    .kept = {RBP, RBX, R12, R13, R14, R15},
    .call_pushes = true,
};

void wl_arch_read_registers(wl_cursor *sample, wl_registers *registers)
{
    static const uint8_t perf_order[] = {RAX, RBX, RCX, RDX, RSI, RDI, RBP, RSP, RIP};
    for (size_t i = 0; i < sizeof perf_order; i++)
        registers->values[perf_order[i]] = wl_cursor_u64(sample);
    for (int number = R8; number <= R15; number++)
        registers->values[number] = wl_cursor_u64(sample);
    registers->pc = registers->values[RIP];
    registers->known = (1U << REGISTER_COUNT) - 1;
}

/* Here clone's rules end before its system call. */
bool wl_arch_is_new_thread(const wl_registers *registers __attribute__((unused)))
{
    return false;
}

uint64_t wl_arch_strip_signature(uint64_t return_address)
{
    return return_address;
}

/* The length of the instruction "FF /2" that starts with these ModRM and SIB bytes. */
static size_t indirect_call_length(uint8_t modrm, uint8_t sib)
{
    unsigned mode = modrm >> 6;
    unsigned base = modrm & 7;
    bool has_sib = mode != 3 && base == 4;
    bool is_absolute = mode == 0 && (has_sib ? sib & 7 : base) == 5;
    size_t displacement = mode == 2 || is_absolute ? 4 : mode == 1;
    return 2 + has_sib + displacement;
}

wl_call_kind wl_arch_call_before(const uint8_t bytes[WL_MAX_CALL_BYTES], uint64_t return_address,
                                 uint64_t *target)
{
    const uint8_t *end = bytes + WL_MAX_CALL_BYTES;
    if (end[-5] == 0xe8) {
        int32_t distance = 0;
        memcpy(&distance, end - 4, sizeof distance);
        *target = return_address + (uint64_t)(int64_t)distance;
        return WL_DIRECT_CALL;
    }
    for (size_t length = 2; length < WL_MAX_CALL_BYTES; length++) {
        const uint8_t *start = end - length;
        if (start[0] == 0xff && (start[1] & 0x38) == 0x10 &&
            indirect_call_length(start[1], length > 2 ? start[2] : 0) == length)
            return WL_INDIRECT_CALL;
    }
    return WL_NOT_A_CALL;
}
