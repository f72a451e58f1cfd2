/* signature.h: spells a function's qualified name from its debug entries, as the demangler would.
 *
 * GCC records no mangled name for a function that is static, in an anonymous namespace or a lambda,
 * and once it is inlined everywhere it has no symbol either. */
#pragma once

#include <glib.h>

#include "symbols/dwarf/entry.h"

typedef struct wl_signatures wl_signatures;

wl_signatures *wl_signatures_new(void);
void wl_signatures_free(wl_signatures *signatures);

/* "scope::name(parameters)". The caller frees it. */
char *wl_signature_of(wl_signatures *signatures, Dwarf_Die function);

/* Finds the namespace, class or function that an entry is declared in. */
bool wl_signatures_scope(wl_signatures *signatures, Dwarf_Die *entry, Dwarf_Die *scope);
