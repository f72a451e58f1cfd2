/* symbol_table.h: the functions of a binary according to its ELF symbols, one name an address. */
#pragma once

#include "symbols/context.h"

typedef struct wl_symbol_table wl_symbol_table;

typedef struct {
    const char *name; /* demangled; NULL when only the bounds are known */
    uint64_t address;
    uint64_t size; /* 0 when nothing is known */
} wl_symbol;

/* Merges the symbols of the binary with those of `debug_file`, which may be NULL. Borrows both. */
wl_symbol_table *wl_symbol_table_new(wl_binary_context *context, const wl_elf_file *debug_file);
void wl_symbol_table_free(wl_symbol_table *table);

/* The symbol that holds an address, or else the bounds of its call-frame entry. */
wl_symbol wl_symbol_table_find(wl_symbol_table *table, uint64_t address);

/* The same, but fails if that would take reading a file. */
bool wl_symbol_table_recall(const wl_symbol_table *table, uint64_t address, wl_symbol *symbol);

/* The public name for an internal alias ("malloc" for "__libc_malloc"), or else `name` itself. */
const char *wl_symbol_table_public_name(const wl_symbol_table *table, const char *name);
