/* disassembler.h: machine code to text, for x86 and arm64 whatever the host is. */
#pragma once

#include <glib.h>

#include "base/cursor.h"

typedef struct wl_disassembler wl_disassembler;

typedef struct {
    size_t size_bytes; /* never 0 */
    uint64_t target;   /* where a direct call or jump leads, or 0 */
    char text[192];
} wl_instruction;

wl_disassembler *wl_disassembler_new(uint16_t elf_machine, GError **error);
void wl_disassembler_free(wl_disassembler *disassembler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(wl_disassembler, wl_disassembler_free)

/* The first instruction of `code`, which is not empty; "(bad)" if it is none. */
wl_instruction wl_disassemble(wl_disassembler *disassembler, wl_bytes code, uint64_t address);
