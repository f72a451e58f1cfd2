/* unit.h: the functions and inlined calls of one compilation unit, indexed by address. */
#pragma once

#include "symbols/context.h"
#include "symbols/dwarf/entry.h"

#define WL_NO_SCOPE UINT32_MAX

/* A function with code of its own, or one inlined call. */
typedef struct {
    Dwarf_Die entry;
    uint32_t caller; /* the scope that it is inlined into, or WL_NO_SCOPE */
    /* Left zero for the user of the unit to fill on first sight. */
    bool described;
    wl_source_location source; /* `file` and `line` are those of the call */
} wl_scope;

typedef struct {
    Dwarf_Die root;     /* in the main file, which has the lines */
    Dwarf_Die tree;     /* the same, or the root in the .dwo file */
    GArray *scopes;     /* wl_scope */
    GArray *ranges;     /* wl_range, whose value is a scope */
    GHashTable *copies; /* a declaration's `addr` -> the address of a copy that is not inlined */
    GArray *discarded;  /* Dwarf_Die: functions that the linker dropped but left at address 0 */
    uint64_t discarded_end; /* how far those reach */
} wl_unit;

wl_unit *wl_unit_new(wl_binary_context *context, Dwarf_Die root);
void wl_unit_free(wl_unit *unit);

/* The innermost scope at an address, and the one that a scope is inlined into; NULL if none. */
wl_scope *wl_unit_scope_at(const wl_unit *unit, uint64_t address);
wl_scope *wl_unit_caller(const wl_unit *unit, const wl_scope *scope);

/* Adds the entry's addresses to `ranges`, except those of code that the linker dropped. Returns the
 * first address added, or 0. */
uint64_t wl_add_live_ranges(GArray *ranges, Dwarf_Die *entry, uint32_t value);
