/* plt.h: names the stubs through which a binary calls other libraries, as "name@plt". */
#pragma once

#include "symbols/symbol_table.h"

typedef struct wl_plt wl_plt;

/* Borrows both. The stubs are read when an address first falls among them. */
wl_plt *wl_plt_new(wl_binary_context *context, wl_symbol_table *symbols);
void wl_plt_free(wl_plt *plt);

/* Whether an address is in a section of stubs. Reads no file. */
bool wl_plt_covers(const wl_plt *plt, uint64_t address);

/* The stub that holds an address; all zero if there is none. */
wl_symbol wl_plt_find(wl_plt *plt, uint64_t address);
