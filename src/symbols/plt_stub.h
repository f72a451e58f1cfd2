/* plt_stub.h: recognises the machine code of one stub of a procedure linkage table. */
#pragma once

#include "base/cursor.h"

typedef struct {
    uint64_t slot; /* the address of the pointer that it jumps through; 0 if it is not a stub */
    uint32_t size; /* how far on the next stub may start; never 0 */
} wl_plt_stub;

/* `machine` is the file's e_machine, and `address` is where `code` is loaded. */
wl_plt_stub wl_plt_stub_decode(uint16_t machine, wl_cursor code, uint64_t address);
