/* plt_stub.c: recognises one stub. The file decides the architecture, not the host, because an
 * imported profile may come from another machine. */
#include "symbols/plt_stub.h"

#include <elf.h>

static bool skip(wl_cursor *code, const char *bytes)
{
    size_t size = strlen(bytes);
    if (code->left < size || memcmp(code->at, bytes, size) != 0)
        return false;
    wl_cursor_bytes(code, size);
    return true;
}

/* [endbr64] [mov $index, %r11d] [bnd] jmp *slot(%rip), then padding or the lazy-binding code. */
static wl_plt_stub decode_x86_64(wl_cursor code, uint64_t address)
{
    size_t available = code.left;
    skip(&code, "\xf3\x0f\x1e\xfa");
    if (skip(&code, "\x41\xbb"))
        wl_cursor_u32(&code);
    skip(&code, "\xf2");
    bool jumps = skip(&code, "\xff\x25");
    int64_t displacement = (int32_t)wl_cursor_u32(&code);
    if (!jumps || code.failed)
        return (wl_plt_stub){.size = 8};
    size_t used = available - code.left;
    bool is_short = used < 8 && (skip(&code, "\x66\x90") || skip(&code, "\x90"));
    return (wl_plt_stub){address + used + (uint64_t)displacement, is_short ? 8 : 16};
}

/* [bti c]; adrp x16, page; ldr x17, [x16, #offset]; add x16, x16, #offset; br x17 */
static wl_plt_stub decode_aarch64(wl_cursor code, uint64_t address)
{
    uint32_t lead = skip(&code, "\x5f\x24\x03\xd5") ? 4 : 0;
    uint32_t adrp = wl_cursor_u32(&code);
    uint32_t ldr = wl_cursor_u32(&code);
    if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211)
        return (wl_plt_stub){.size = 4};
    uint64_t pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
    pages = (pages ^ 0x100000) - 0x100000; /* 21 bits, signed */
    uint64_t page = ((address + lead) & ~UINT64_C(0xfff)) + (pages << 12);
    return (wl_plt_stub){page + (uint64_t)(ldr >> 10 & 0xfff) * 8, lead + 16};
}

wl_plt_stub wl_plt_stub_decode(uint16_t machine, wl_cursor code, uint64_t address)
{
    switch (machine) {
    case EM_X86_64:
        return decode_x86_64(code, address);
    case EM_AARCH64:
        return decode_aarch64(code, address);
    default:
        return (wl_plt_stub){.size = UINT32_MAX};
    }
}
