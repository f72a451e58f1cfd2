/* listed_rules.c: the frames of Python's trampolines and of V8's code. */
#include "collect/jit/listed_rules.h"

#include <elf.h>

#include "platform/process_memory.h"

#define X86_ENTER "\x55\x48\x89\xe5" /* push rbp; mov rbp, rsp */
#define X86_LEAVE "\x48\x8b\xe5\x5d" /* mov rsp, rbp; pop rbp */

enum {
    PATTERN_BYTES = 4,
    MOST_BYTES_BEFORE_ENTER = 64, /* a check that the code is still valid */
    MOST_BYTES_AFTER_LEAVE = 10,  /* a check of the number of arguments */
    X86_RET = 0xc3,
    X86_RET_AND_POP = 0xc2,
    X86_ENDBR_BYTES = 4,
    BARE_TRAMPOLINE_BYTES = 11,
    BARE_TRAMPOLINE_BYTES_AFTER_SUB = 7,
};

static wl_rule above_stack_pointer(int64_t words)
{
    return (wl_rule){WL_RULE_OFFSETS, wl_host_arch.stack_pointer, .return_slot = -1,
                     .cfa_offset = words * WL_WORD_BYTES};
}

static wl_rule by_frame_pointer(void)
{
    return (wl_rule){WL_RULE_OFFSETS, wl_host_arch.frame_pointer, .return_slot = -1,
                     .kept_slots = {-2}, .cfa_offset = (int64_t)2 * WL_WORD_BYTES};
}

/* Python 3.12 has "[endbr64;] sub rsp, 8; call rcx; add rsp, 8; ret". Later ones, and arm64's,
 * keep a frame pointer, and have other sizes. */
static wl_rule python_rule(uint64_t size, uint64_t distance)
{
    if (wl_host_arch.elf_machine != EM_X86_64 ||
        (size != BARE_TRAMPOLINE_BYTES && size != BARE_TRAMPOLINE_BYTES + X86_ENDBR_BYTES))
        return (wl_rule){.kind = WL_RULE_NONE};
    bool has_padding = distance >= size - BARE_TRAMPOLINE_BYTES_AFTER_SUB && distance < size - 1;
    return above_stack_pointer(1 + has_padding);
}

/* How many words are on the stack in a prologue that has yet to set the frame pointer; else 0. */
static int words_before_enter(wl_code_place code, uint64_t distance)
{
    uint8_t bytes[MOST_BYTES_BEFORE_ENTER];
    size_t size = MIN(code.size, sizeof bytes);
    const uint8_t *enter = distance < size && wl_memory_read(code.memory, code.start, bytes, size)
                               ? memmem(bytes, size, X86_ENTER, PATTERN_BYTES)
                               : NULL;
    if (!enter || bytes + distance > enter + 1)
        return distance == 0;
    return bytes + distance <= enter ? 1 : 2;
}

static bool is_after_leave(wl_code_place code, uint64_t distance)
{
    uint8_t bytes[PATTERN_BYTES + MOST_BYTES_AFTER_LEAVE];
    size_t size = MIN(distance, sizeof bytes);
    const uint8_t *leave = wl_memory_read(code.memory, code.start + distance - size, bytes, size)
                               ? memmem(bytes, size, X86_LEAVE, PATTERN_BYTES)
                               : NULL;
    size_t left = leave ? (size_t)(bytes + size - leave) : 0;
    return leave && !memchr(leave, X86_RET, left) && !memchr(leave, X86_RET_AND_POP, left);
}

/* V8 always keeps a frame pointer, but leaves old return addresses in its frames, which would
 * mislead a guess. */
static wl_rule v8_rule(wl_code_place code, uint64_t distance)
{
    int words = 0;
    if (wl_host_arch.elf_machine == EM_X86_64)
        words = is_after_leave(code, distance) ? 1 : words_before_enter(code, distance);
    return words ? above_stack_pointer(words) : by_frame_pointer();
}

wl_rule wl_listed_rule(wl_code_writer writer, wl_code_place code, uint64_t distance)
{
    if (writer == WL_WRITER_PYTHON)
        return python_rule(code.size, distance);
    return writer == WL_WRITER_V8 ? v8_rule(code, distance) : (wl_rule){.kind = WL_RULE_NONE};
}
